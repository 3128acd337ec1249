//! Picks out the words that are not plain prose.
//!
//! Four patterns are sought at once, by the shift-and method. Each has one bit for each of its places,
//! which is set while the latest bytes match the pattern up to that place.

/// No word of prose is this long, and some tokens are nothing but lower-case letters.
const LONG_WORD: u32 = 20;

/// A digit, `:`, `=`, `@` or a backslash.
const MARK: u32 = 1;
/// A letter, then a capital.
const CAPITAL: [u32; 2] = [1 << 1, 1 << 2];
/// `.`, `/` or `-`, then a letter or a digit.
const JOINT: [u32; 2] = [1 << 3, 1 << 4];
/// Every place of a long word.
const LONG: u32 = ((1 << LONG_WORD) - 1) << 5;

const FIRST_PLACES: u32 = MARK | CAPITAL[0] | JOINT[0] | 1 << LONG.trailing_zeros();
const LAST_PLACES: u32 = MARK | CAPITAL[1] | JOINT[1] | 1 << LONG.ilog2();

/// The places at which each byte may stand.
const PLACES: [u32; 256] = {
    let mut table = [0; 256];
    let mut byte = u8::MAX;
    while byte > b' ' {
        table[byte as usize] = LONG
            | match byte {
                b'0'..=b'9' | b':' | b'=' | b'@' | b'\\' => MARK,
                b'A'..=b'Z' => CAPITAL[0] | CAPITAL[1] | JOINT[1],
                b'a'..=b'z' => CAPITAL[0] | JOINT[1],
                b'.' | b'/' | b'-' => JOINT[0],
                _ => 0,
            };
        byte -= 1;
    }
    table
};

/// An offset within the next such word.
pub(crate) fn next(bytes: &[u8], from: usize) -> Option<usize> {
    let mut matched = 0;
    let ends_a_pattern = |byte: &u8| {
        // No last place is set, so no bit is shifted onto a first one, and adding is a quicker `|`.
        matched = (matched * 2 + FIRST_PLACES) & PLACES[usize::from(*byte)];
        matched & LAST_PLACES != 0
    };
    bytes[from..].iter().position(ends_a_pattern).map(|offset| from + offset)
}

/// Whether this is a short name in lower case, as nearly all are. No rule about text can fault one.
pub fn is_plain_name(name: &str) -> bool {
    name.len() < LONG_WORD as usize && name.bytes().all(|byte| matches!(byte, b'_' | b'a'..=b'z'))
}
