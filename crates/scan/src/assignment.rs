//! Credentials that are known by what they are assigned to: `password=…`, `token: …`, `user:…@host`.

use crate::{
    Class, Hit, Name,
    placeholder::{is_placeholder, stands_in},
    tables::words,
    texture::{SHORTEST_OPAQUE, has_both_cases, looks_generated},
    word::{QUOTES, Word},
};

/// More of a value than this settles nothing, and looking at it all could take quadratic time.
const LONGEST_LOOK: usize = 128;

const BLANKS: [char; 2] = [' ', '\t'];

pub(crate) fn find(word: Word<'_>) -> Option<Hit> {
    if !word.has(b':') && !word.has(b'=') {
        return told(word);
    }
    let text = word.as_str();
    if has_login(word) {
        return Some(word.hit(0..text.len(), Class::Credential, "a user's name and password"));
    }
    memchr::memchr2_iter(b'=', b':', text.as_bytes())
        .find_map(|sign| assigned(word, word.start + sign))
        .or_else(|| told(word))
}

/// `user:password@host`, in a URL or not, and curl's `-u user:password`.
fn has_login(word: Word<'_>) -> bool {
    let text = word.as_str();
    let Some((login, _)) = text.rsplit_once('@') else {
        return matches!(word.earlier().next(), Some("-u" | "--user"))
            && text.split_once(':').is_some_and(|(_, password)| {
                let password = password.trim_end_matches(['.', ',']).trim_end_matches(QUOTES);
                !is_placeholder(password) && is_a_password(password)
            });
    };
    let in_url = login.split("://").skip(1).any(|rest| {
        // Git hosts and Sentry take a token as the user's name.
        if !rest.contains([':', '/', '.']) {
            return rest.len() >= SHORTEST_OPAQUE
                && !stands_in(rest)
                && (looks_generated(rest) || !rest.contains(['-', '_']));
        }
        // Digits up to a slash are a port, and the `@` is somewhere in the path.
        let is_port = |after: &str| {
            after.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok())
        };
        rest.split_once(':').is_some_and(|(user, password)| {
            !user.contains(['/', '[']) && !is_port(password) && is_a_password(password)
        })
    });
    // `mailto:ops@…` and `contact:ops@…` have the same shape, so without a URL the password must look like one.
    in_url
        || !login.contains('/')
            && login.split_once(':').is_some_and(|(user, password)| {
                // `(?:` opens a group in a regular expression, such as one for e-mail addresses.
                let is_a_user = user != "mailto" && !user.ends_with("(?");
                is_a_user && looks_generated(password) && is_a_password(password)
            })
}

/// Manuals write a login as `user:pass@host`.
fn is_a_password(text: &str) -> bool {
    !stands_in(text) && !words::PASSWORD_NAMES.iter().any(|name| text.eq_ignore_ascii_case(name))
}

/// How sure it is that a variable holds a secret.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Variable {
    Password,
    Secret,
    /// Its name ends in "token", as `pad_token` does too.
    Token,
}

impl Variable {
    pub(crate) fn of(name: &str) -> Option<Self> {
        let letters = || name.bytes().rev().filter(|byte| !matches!(byte, b'_' | b'-'));
        let ends_with = |words: &[&str]| {
            words.iter().any(|word| {
                let ending = letters().take(word.len()).map(|byte| byte.to_ascii_lowercase());
                ending.eq(word.bytes().rev())
            })
        };
        if ends_with(&["password", "passwd", "passphrase"]) {
            Some(Self::Password)
        } else if Name::of(name) == Name::Secret
            || ends_with(&["secret", "apikey", "secretkey", "accesskey", "privatekey"])
        {
            Some(Self::Secret)
        } else {
            (ends_with(&["token", "sessionid", "sessid"]) || name.ends_with("_PASS"))
                .then_some(Self::Token)
        }
    }
}

/// `sign` is the offset of `=` or `:` in the whole text.
fn assigned(word: Word<'_>, sign: usize) -> Option<Hit> {
    let before =
        word.text[..sign].trim_end_matches(BLANKS).trim_end_matches(QUOTES).trim_end_matches('*');
    let stem = before
        .trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter));
    let name = &before[stem.len()..];
    let is_equals = word.text.as_bytes()[sign] == b'=';
    let in_query = is_equals && stem.ends_with(['?', '&']);
    let variable = match Variable::of(name) {
        Some(variable) => variable,
        None if in_query && is_signing_parameter(name)
            || name.eq_ignore_ascii_case("key") && names_a_secret_key(stem) =>
        {
            Variable::Secret
        }
        None if in_query && name == "code" || is_equals && name == "session" => Variable::Token,
        None if has_a_weak_label(word, before, name) => Variable::Token,
        None => return None,
    };

    // `=>` assigns too, and Markdown closes its bold after the colon.
    let after = &word.text[sign + 1..];
    let after = after
        .strip_prefix('>')
        .or(after.strip_prefix("** "))
        .unwrap_or(after)
        .trim_start_matches(BLANKS);
    let rest = after.trim_start_matches(QUOTES);
    let is_quoted = rest.len() < after.len();
    let ends = |letter: char| {
        QUOTES.contains(&letter)
            || letter == '\n'
            || !is_quoted && (letter.is_whitespace() || ";&,".contains(letter))
    };
    let look = &rest[..rest.floor_char_boundary(LONGEST_LOOK)];
    let (value, following) = look.split_at(look.find(ends).unwrap_or(look.len()));
    // After a colon, prose is likelier than a secret: "one token: the unit of text".
    let is_last = following.is_empty() || following.starts_with('\n');
    let ends_a_sentence = value.ends_with('.');
    let is_elided = value.ends_with("...") && value.len() < SHORTEST_OPAQUE;
    let value = value.trim_end_matches(['.', ')']);
    // So is a plain word that ends a sentence, unless it follows a user's name.
    let is_no_prose = || {
        value.get(1..).is_some_and(has_both_cases)
            || value.contains(['!', '#', '$', '%', '@', '_'])
            || word.earlier().take(3).any(names_a_user)
                && word.earlier().take(3).any(|label| label.contains([':', '=']))
    };
    let stands_alone = value.len() >= 6 && if ends_a_sentence { is_no_prose() } else { is_last };
    let is_secret = looks_generated(value)
        || variable != Variable::Token && (is_equals || is_quoted)
        || variable == Variable::Password && stands_alone;
    let what = if in_query {
        "a URL with a signing parameter"
    } else {
        "a value assigned to a secret's name"
    };
    (is_secret && !is_elided && !is_placeholder(value)).then(|| {
        let end = word.text.len() - rest.len() + rest.find(ends).unwrap_or(rest.len());
        Hit::new(word.start..end, Class::Credential, what)
    })
}

/// "The password is hunter2", and `--password hunter2`.
fn told(word: Word<'_>) -> Option<Hit> {
    if !word.has_a_digit() {
        return None;
    }
    let mut earlier = word.earlier();
    let is_secret = match earlier.next()? {
        "is" => earlier.next().is_some_and(|noun| {
            Name::of(noun) == Name::Secret
                || noun.eq_ignore_ascii_case("key")
                    && earlier.next().is_some_and(names_a_secret_key)
        }),
        flag if flag.contains('-') => {
            flag.rsplit_once("--").is_some_and(|(_, name)| Variable::of(name).is_some())
        }
        _ => false,
    };
    let value = word.as_str().trim_matches(|mark| QUOTES.contains(&mark) || ".,;".contains(mark));
    (is_secret && looks_generated(value) && !is_placeholder(value))
        .then(|| word.hit(0..word.as_str().len(), Class::Credential, "a password or token"))
}

/// Whether the word before "key" makes it a secret's name: "API key", "secret key".
fn names_a_secret_key(before: &str) -> bool {
    let word =
        before.trim_end_matches(' ').rsplit(|letter: char| !letter.is_ascii_alphabetic()).next();
    word.is_some_and(|word| {
        ["api", "secret", "access", "private"].iter().any(|kind| word.eq_ignore_ascii_case(kind))
    })
}

/// "Password" in another language, where we do not know the words that describe one, or "pass" after a user.
fn has_a_weak_label(word: Word<'_>, before: &str, name: &str) -> bool {
    let ends_with = |label: &&str| {
        let mut letters = before.chars().rev().flat_map(char::to_lowercase);
        label.chars().rev().all(|letter| letters.next() == Some(letter))
            && !letters.next().is_some_and(char::is_alphabetic)
    };
    let opens_the_word = before.len() - name.len() <= word.start;
    words::PASSWORD_LABELS.iter().any(ends_with)
        || name.eq_ignore_ascii_case("pass")
            && opens_the_word
            && word.earlier().take(3).any(names_a_user)
}

fn names_a_user(word: &str) -> bool {
    let word = word.trim_start_matches(['(', '*']);
    ["login", "user"]
        .iter()
        .any(|label| word.get(..label.len()).is_some_and(|start| start.eq_ignore_ascii_case(label)))
}

fn is_signing_parameter(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    matches!(&*name, "sig" | "key" | "auth" | "jwt" | "hmac")
        || name.ends_with("signature")
        || name.ends_with("-credential")
}
