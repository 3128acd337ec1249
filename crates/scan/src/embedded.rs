//! Credentials in other languages than prose: an XML element, and a command's short option.

use crate::{
    Class, Hit,
    assignment::Variable,
    placeholder::is_placeholder,
    tables::words,
    texture::looks_generated,
    word::{QUOTES, Word},
};

/// How far from a word its element may open, or its value end.
const NEAR: usize = 256;

pub(crate) fn find(word: Word<'_>) -> Option<Hit> {
    if word.has(b'<') {
        let mut closing_tags = word.as_str().match_indices("</");
        return closing_tags.find_map(|(offset, _)| element(word, word.start + offset));
    }
    if word.as_str().starts_with('-') { option(word) } else { None }
}

/// `<password>hunter2</password>`, whose closing tag starts at `close`.
fn element(word: Word<'_>, close: usize) -> Option<Hit> {
    let text = word.text;
    let (name, _) = text[close + 2..text.floor_char_boundary(close + NEAR)].split_once('>')?;
    let variable = Variable::of(name)?;
    let from = text.floor_char_boundary(close.saturating_sub(NEAR));
    let open = from + text[from..close].rfind(&format!("<{name}"))?;
    let content = text[open..close].split_once('>')?.1.trim();
    let value = content.trim_start_matches("<![CDATA[").trim_end_matches("]]>");
    // Markup for language has tokens too.
    let may_be_a_word = variable == Variable::Token || name.eq_ignore_ascii_case("token");
    let is_secret = !value.contains(char::is_whitespace)
        && !value.eq_ignore_ascii_case(name)
        && !is_placeholder(value)
        && (!may_be_a_word || looks_generated(value));
    is_secret.then(|| Hit::new(open..word.end, Class::Credential, "a value in a secret's element"))
}

/// `mysql -phunter2` and `sshpass -p hunter2`.
fn option(word: Word<'_>) -> Option<Hit> {
    const MOST_ARGUMENTS: usize = 12;
    let (flag, attached) = word.as_str().split_at_checked(2)?;
    let arguments = word.earlier().take(MOST_ARGUMENTS);
    let &(_, password_flag, may_stand_apart) = arguments
        .take_while(|earlier| !earlier.ends_with(['.', ',', ';', '|', '&']))
        .filter_map(|earlier| earlier.rsplit(['/', '`', '"', '\'', '(']).next())
        .find_map(|name| words::PASSWORD_OPTIONS.iter().find(|(command, ..)| *command == name))?;
    if flag != password_flag || attached.is_empty() && !may_stand_apart {
        return None;
    }
    let start = word.start + flag.len();
    let rest =
        word.text[start..word.text.floor_char_boundary(start + NEAR)].trim_start_matches(' ');
    let quote = rest.chars().next().filter(|first| "\"'".contains(*first));
    let quoted = quote.and_then(|quote| rest[1..].split_once(quote)).map(|(inside, _)| inside);
    let written = quoted.or(rest.split_ascii_whitespace().next())?;
    let value = written.trim_end_matches(|mark| QUOTES.contains(&mark) || ".,;)".contains(mark));
    // Standing apart, it could be the next word of a sentence about the option.
    let is_an_argument = || {
        let next = rest[written.len()..].split_ascii_whitespace().next();
        next.is_some_and(|next| next.starts_with('-') || next == "ssh")
    };
    let is_secret =
        !attached.is_empty() || quoted.is_some() || looks_generated(value) || is_an_argument();
    let is_another_option = value.starts_with('-') || matches!(value, "assword" | "rotocol");
    let end = start + word.text[start..].find(written)? + written.len();
    (is_secret && !is_another_option && !is_placeholder(value))
        .then(|| Hit::new(word.start..end, Class::Credential, "a password on a command line"))
}
