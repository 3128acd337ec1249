//! Credentials that are known by their own shape.

use data_encoding::BASE64_NOPAD;

use crate::{
    Class, Hit,
    assignment::looks_generated,
    tables::providers::{Body, PROVIDERS, SHORTEST, WEBHOOKS},
    word::{Word, runs},
};

/// More of a body than this settles nothing, and looking at it all could take quadratic time.
const LONGEST_LOOK: usize = 256;

pub(crate) fn find(word: Word<'_>) -> Option<Hit> {
    let text = word.as_str();
    if text.ends_with("-BEGIN")
        && word.text[word.end..]
            .bytes()
            .take(40)
            .collect::<Vec<_>>()
            .windows(11)
            .any(|label| label == b"PRIVATE KEY")
    {
        return Some(Hit::new(word.start..word.text.len(), Class::Credential, "a private key"));
    }
    let what = shaped(word).or_else(|| presented(word))?;
    Some(word.hit(0..text.len(), Class::Credential, what))
}

fn shaped(word: Word<'_>) -> Option<&'static str> {
    let text = word.as_str();
    if text.len() < SHORTEST {
        return None;
    }
    if word.has(b'.') && word.has(b'/') && WEBHOOKS.iter().any(|webhook| text.contains(webhook)) {
        return Some("a webhook's secret URL");
    }
    let leaves_room = |(start, _): &(usize, &str)| start + SHORTEST <= text.len();
    runs(text, |byte| byte.is_ascii_alphanumeric()).take_while(leaves_room).find_map(
        |(start, run)| {
            let rest = &text[start..];
            if is_seed(run) {
                return Some("an nkey seed");
            }
            if is_bot_token(run, rest) {
                return Some("a Telegram bot token");
            }
            let starts_a_part = !text[..start].ends_with(['-', '_']);
            if starts_a_part && is_jwt(rest) {
                return Some("a JSON Web Token");
            }
            PROVIDERS.iter().find_map(|&(prefix, shortest, body, what)| {
                (rest.as_bytes()[0] == prefix.as_bytes()[0]
                    && has_body(rest.strip_prefix(prefix)?, shortest, body))
                .then_some(what)
            })
        },
    )
}

fn is_dashed(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}

fn has_body(text: &str, shortest: usize, body: Body) -> bool {
    let belongs = |byte: &u8| match body {
        Body::Plain => byte.is_ascii_alphanumeric(),
        Body::Capitals => byte.is_ascii_uppercase() || byte.is_ascii_digit(),
        Body::Dashed | Body::Random => is_dashed(*byte),
    };
    let length = text.bytes().take(LONGEST_LOOK).take_while(belongs).count();
    let looks_random = || {
        let text = &text[..length];
        let has = |class: fn(&u8) -> bool| text.as_bytes().iter().any(class);
        text.split(['-', '_']).any(|part| part.len() >= shortest)
            || has(u8::is_ascii_digit) && has(u8::is_ascii_uppercase)
    };
    length >= shortest && (!matches!(body, Body::Random) || looks_random())
}

/// The checksum is not tested: a seed with one wrong character has still leaked.
fn is_seed(run: &str) -> bool {
    run.len() == 58
        && matches!(run.as_bytes(), [b'S', b'A' | b'C' | b'N' | b'O' | b'U' | b'X', ..])
        && run.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'2'..=b'7'))
}

/// The bot's number, a colon and the secret.
fn is_bot_token(run: &str, rest: &str) -> bool {
    rest[run.len()..].strip_prefix(":AA").is_some_and(|secret| has_body(secret, 30, Body::Dashed))
        && run.bytes().all(|byte| byte.is_ascii_digit())
}

/// Three parts, of which the first is a JSON object in base64url.
fn is_jwt(text: &str) -> bool {
    fn after_part(text: &str) -> Option<&str> {
        let length = text.bytes().take_while(|&byte| is_dashed(byte)).count();
        text[length..].strip_prefix('.').filter(|_| length >= 3)
    }
    text.strip_prefix("eyJ").and_then(after_part).and_then(after_part).is_some()
}

/// The value of an `Authorization` header, which is known by the word before it.
fn presented(word: Word<'_>) -> Option<&'static str> {
    let before = word.text.as_bytes()[..word.start].trim_ascii_end();
    let scheme = before.rsplit(|byte| !byte.is_ascii_alphabetic()).next()?;
    let is = |name: &str| scheme.eq_ignore_ascii_case(name.as_bytes());
    if !is("bearer") && !is("basic") && !is("token") {
        return None;
    }
    let (start, value) =
        runs(word.as_str(), |byte| is_dashed(byte) || b".~+/".contains(&byte)).next()?;
    let value = value.trim_end_matches('.');
    if !word.as_str()[..start].trim_start_matches(['"', '\'', '`']).is_empty() {
        return None;
    }
    if is("basic") {
        let pair = BASE64_NOPAD.decode(value.as_bytes()).ok()?;
        let is_pair = pair.len() >= 5
            && pair.contains(&b':')
            && pair.iter().all(|byte| (b' '..=b'~').contains(byte));
        return is_pair.then_some("a basic authorization value");
    }
    let is_long = value.split(['-', '_', '/']).any(|part| part.len() >= 20);
    let is_token = if is("token") {
        is_long && looks_generated(value)
    } else {
        is_long || looks_generated(value)
    };
    is_token.then_some("a bearer token")
}
