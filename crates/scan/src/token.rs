//! Credentials that are known by their own shape.

use data_encoding::BASE64_NOPAD;

use crate::{
    Class, Hit,
    label::is_ledger_address,
    placeholder::{is_dummy_body, is_placeholder},
    tables::{
        layouts::{LAYOUTS, Piece, SHORTEST_LAYOUT},
        providers::{Body, PROVIDERS, SHORTEST, WEBHOOKS},
    },
    texture::{has_both_cases, is_mostly_gibberish, looks_generated, looks_random},
    word::{Word, runs},
};

/// More of a body than this settles nothing, and looking at it all could take quadratic time.
const LONGEST_LOOK: usize = 256;

/// How deep in a name such as `prod-eu-…` a prefix is sought. Each try may look at a whole body.
const MOST_JOINTS: usize = 8;

/// For each first byte of a provider's prefix, a bit for each second byte. Few words pass this.
static OPENINGS: [u128; 128] = {
    let (mut table, mut index) = ([0; 128], 0);
    while index < PROVIDERS.len() {
        let prefix = PROVIDERS[index].0.as_bytes();
        table[prefix[0] as usize] |= 1 << prefix[1];
        index += 1;
    }
    table
};

pub(crate) fn find(word: Word<'_>) -> Option<Hit> {
    shaped(word).map(|what| whole(word, what)).or_else(|| presented(word))
}

fn whole(word: Word<'_>, what: &'static str) -> Hit {
    word.hit(0..word.as_str().len(), Class::Credential, what)
}

fn shaped(word: Word<'_>) -> Option<&'static str> {
    let text = word.as_str();
    if text.len() < SHORTEST {
        return None;
    }
    if word.has(b'.') && word.has(b'/') && is_a_webhook(text) {
        return Some("a webhook's secret URL");
    }
    let may_have_a_layout = word.may_be_generated(SHORTEST_LAYOUT);
    let mut joints = 0;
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
            joints = if starts_a_part { 0 } else { joints + 1 };
            if joints > MOST_JOINTS {
                return None;
            }
            if starts_a_part && is_jwt(rest) {
                return Some("a JSON Web Token");
            }
            let may_start_one = may_have_a_layout && starts_a_part && rest.len() >= SHORTEST_LAYOUT;
            prefixed(rest).or_else(|| may_start_one.then(|| laid_out(run, rest))?)
        },
    )
}

/// The URL must go on to its secret, and not to a placeholder for one.
fn is_a_webhook(text: &str) -> bool {
    WEBHOOKS
        .iter()
        .filter(|webhook| text.contains(**webhook))
        .filter_map(|webhook| text.split_once(webhook))
        .any(|(_, path)| {
            let parts = path.trim_end_matches(['.', ',', ')', '"', '\'', '`']).split(['/', ':']);
            let mut parts =
                parts.filter(|part| !part.starts_with("send") && !part.starts_with("get"));
            parts.rfind(|part| !part.is_empty()).is_some_and(|last| !is_placeholder(last))
        })
}

fn prefixed(text: &str) -> Option<&'static str> {
    let [first, second, ..] = *text.as_bytes() else { return None };
    if OPENINGS.get(usize::from(first))? & 1_u128.unbounded_shl(second.into()) == 0 {
        return None;
    }
    PROVIDERS.iter().find_map(|&(prefix, shortest, body, what)| {
        (prefix.as_bytes()[0] == first && has_body(text.strip_prefix(prefix)?, shortest, body))
            .then_some(what)
    })
}

/// `run` is the letters and digits that `text` starts with.
fn laid_out(run: &str, text: &str) -> Option<&'static str> {
    let may_fit = |pieces: &[Piece]| match pieces.first() {
        Some(Piece::Text(literal)) => literal.as_bytes().first() == text.as_bytes().first(),
        Some(Piece::Hex(least) | Piece::Plain(least, _)) => run.len() >= *least,
        _ => true,
    };
    LAYOUTS.iter().filter(|(pieces, _)| may_fit(pieces)).find_map(|(pieces, what)| {
        let rest = pieces.iter().try_fold(text, after_piece)?;
        let token = &text[..text.len() - rest.len()];
        let is_whole = !rest.bytes().next().is_some_and(is_dashed);
        (is_whole && is_mostly_gibberish(token) && !is_dummy_body(token)).then_some(*what)
    })
}

/// What is left of `text`, if it starts with the piece.
fn after_piece<'t>(text: &'t str, piece: &Piece) -> Option<&'t str> {
    fn take(
        text: &str,
        least: usize,
        most: usize,
        belongs: impl Fn(&u8) -> bool,
    ) -> Option<(&str, &str)> {
        let length = text.bytes().take(most).take_while(belongs).count();
        (length >= least).then(|| text.split_at(length))
    }
    let (_, rest) = match *piece {
        Piece::Text(literal) => return text.strip_prefix(literal),
        Piece::Hex(length) => take(text, length, length, u8::is_ascii_hexdigit),
        Piece::Plain(least, most) => take(text, least, most, u8::is_ascii_alphanumeric),
        Piece::Random(least, most) => take(text, least, most, u8::is_ascii_alphanumeric)
            .filter(|(run, _)| has_both_cases(run) && looks_random(run)),
        Piece::Dashed(least, most) => {
            take(text, least, most, |byte| is_dashed(*byte) || *byte == b'~')
        }
    }?;
    Some(rest)
}

fn is_dashed(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}

fn has_body(text: &str, shortest: usize, body: Body) -> bool {
    let belongs = |byte: &u8| match body {
        Body::Plain => byte.is_ascii_alphanumeric(),
        Body::Capitals => byte.is_ascii_uppercase() || byte.is_ascii_digit(),
        Body::Dashed | Body::Random | Body::Mixed => is_dashed(*byte),
        Body::Dotted => is_dashed(*byte) || b".+/=".contains(byte),
    };
    let length = text.bytes().take(LONGEST_LOOK).take_while(belongs).count();
    let text = &text[..length];
    let is_of_its_sort = || match body {
        Body::Random => {
            text.split(['-', '_']).any(|part| part.len() >= shortest) || is_mostly_gibberish(text)
        }
        Body::Mixed => has_both_cases(text) && is_mostly_gibberish(text) && looks_random(text),
        Body::Plain | Body::Capitals | Body::Dashed | Body::Dotted => true,
    };
    length >= shortest && is_of_its_sort() && !is_dummy_body(text)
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
pub(crate) fn presented(word: Word<'_>) -> Option<Hit> {
    let before = word.text.as_bytes()[..word.start].trim_ascii_end();
    if !matches!(before.last()?.to_ascii_lowercase(), b'c' | b'n' | b'r') {
        return None;
    }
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
        return is_pair.then(|| whole(word, "a basic authorization value"));
    }
    let is_long = value.split(['-', '_', '/']).any(|part| part.len() >= 20);
    let is_token = if is("token") {
        is_long && looks_generated(value) && !is_ledger_address(value)
    } else {
        is_long || looks_generated(value)
    };
    (is_token && !is_placeholder(value)).then(|| whole(word, "a bearer token"))
}
