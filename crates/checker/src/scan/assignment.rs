//! Credentials that are known by what they are assigned to: `password=…`, `token: …`, `user:…@host`.

use super::{Class, Hit, Name, Word};

/// More of a value than this settles nothing, and looking at it all could take quadratic time.
const LONGEST_LOOK: usize = 128;

const QUOTES: [char; 4] = ['"', '\'', '`', '\\'];

/// Words that describe a secret and are not one.
#[rustfmt::skip]
const DESCRIPTIONS: &[&str] = &[
    "absent", "always", "bearer", "disabled", "empty", "enabled", "encrypted", "expired", "false", "hashed", "hidden",
    "ignored", "invalid", "masked", "missing", "needed", "never", "none", "nothing", "null", "optional", "provided",
    "redacted", "refused", "rejected", "removed", "required", "rotated", "string", "supplied", "true", "unknown", "unset",
    "unused",
];

pub(super) fn find(word: Word<'_>) -> Option<Hit> {
    let text = word.as_str();
    if has_url_password(text) {
        return Some(word.hit(0..text.len(), Class::Credential, "a URL with a password"));
    }
    memchr::memchr2_iter(b'=', b':', text.as_bytes())
        .find_map(|sign| assigned(word, word.start + sign))
        .or_else(|| told(word))
}

fn has_url_password(text: &str) -> bool {
    text.contains('@')
        && text.split("://").skip(1).any(|rest| {
            let authority = rest.split(['/', '?']).next().unwrap_or(rest);
            let user = authority.rsplit_once('@').and_then(|(user, _)| user.split_once(':'));
            user.is_some_and(|(_, password)| !password.is_empty())
        })
}

/// `sign` is the offset of `=` or `:` in the whole text.
fn assigned(word: Word<'_>, sign: usize) -> Option<Hit> {
    let before = word.text[..sign].trim_end_matches(' ').trim_end_matches(QUOTES);
    let stem = before
        .trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || "_-.".contains(letter));
    let variable = &before[stem.len()..];
    let is_equals = word.text.as_bytes()[sign] == b'=';
    let in_query = is_equals && stem.ends_with(['?', '&']);
    let is_secret = Name::ends_like_a_secret(variable)
        || in_query && is_signing_parameter(variable)
        || variable.eq_ignore_ascii_case("key") && names_a_secret_key(stem);
    if !is_secret {
        return None;
    }

    let after = word.text[sign + 1..].trim_start_matches(' ');
    let rest = after.trim_start_matches(QUOTES);
    let is_quoted = rest.len() < after.len();
    let ends = |letter: char| {
        QUOTES.contains(&letter)
            || letter == '\n'
            || !is_quoted && (letter.is_whitespace() || ";&,".contains(letter))
    };
    let look = &rest[..rest.floor_char_boundary(LONGEST_LOOK)];
    let (value, following) = look.split_at(look.find(ends).unwrap_or(look.len()));
    let value = value.trim_end_matches(['.', ')']);
    if is_placeholder(value) {
        return None;
    }
    // After a colon, prose is likelier than a secret: "one token: the unit of text".
    let stands_alone = following.is_empty() || following.starts_with('\n');
    let is_password =
        variable.to_ascii_lowercase().contains("pass") && stands_alone && value.len() >= 6;
    (is_equals || is_quoted || is_password || looks_generated(value)).then(|| Hit {
        range: word.start..word.text.len() - rest.len() + rest.find(ends).unwrap_or(rest.len()),
        class: Class::Credential,
        what: if in_query {
            "a URL with a signing parameter"
        } else {
            "a value assigned to a secret's name"
        },
    })
}

/// "The password is hunter2."
fn told(word: Word<'_>) -> Option<Hit> {
    let mut earlier = word.earlier();
    earlier.next().filter(|verb| *verb == "is")?;
    let noun = earlier.next()?;
    let is_secret = Name::of(noun) == Name::Secret
        || noun == "key" && earlier.next().is_some_and(names_a_secret_key);
    let value = word.as_str().trim_matches(|mark| QUOTES.contains(&mark) || ".,;".contains(mark));
    (is_secret && looks_generated(value) && !value.contains('-') && !is_placeholder(value))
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

fn is_signing_parameter(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    matches!(&*name, "sig" | "key" | "auth" | "jwt" | "hmac")
        || name.ends_with("signature")
        || name.ends_with("-credential")
}

fn is_placeholder(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_variable =
        value.strip_prefix('$').is_some_and(|name| !name.contains(char::is_lowercase));
    value.chars().count() < 4
        || is_variable
        || value.starts_with(['<', '{', '[', '(', '…', '/', '='])
        || value.chars().all(|mask| "*.•".contains(mask))
        || lower.starts_with("your")
        || DESCRIPTIONS.contains(&&*lower)
}

/// Letters mixed with digits, which few words of prose are.
fn looks_generated(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let is_algorithm =
        ["sha", "ed25519", "rsa", "aes", "base64", "oauth", "hs256", "rs256", "es256", "x25519"]
            .iter()
            .any(|name| value.len() < 16 && value.to_ascii_lowercase().starts_with(name));
    value.len() >= 6 && has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic) && !is_algorithm
}
