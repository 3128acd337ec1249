//! Picks out the words that are not plain prose.
//!
//! Four patterns are sought at once, by the shift-and method. Each has one bit for each of its places,
//! which is set while the latest bytes match the pattern up to that place.

use crate::blocks::every;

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
    byte_by_byte(bytes, from + plain_words(&bytes[from..]))
}

/// The length of the words at the start that have none of the patterns, as far as whole blocks show it.
fn plain_words(bytes: &[u8]) -> usize {
    const BLOCK: usize = 16;
    let (mut passed, mut word_start) = (0, 0);
    while let Some(window) = bytes[passed..].first_chunk::<{ BLOCK + 1 }>() {
        let (mut patterns, mut spaces) = ([0; BLOCK], [0; BLOCK]);
        for at in 0..BLOCK {
            patterns[at] = u8::from(starts_a_pattern(window[at], window[at + 1])).wrapping_neg();
            spaces[at] = u8::from(window[at] <= b' ').wrapping_neg();
        }
        let spaces = u128::from_le_bytes(spaces);
        let word_end = passed + spaces.trailing_zeros() as usize / 8;
        if patterns != [0; BLOCK] || spaces == 0 || word_end - word_start >= LONG_WORD as usize {
            break;
        }
        passed += BLOCK;
        word_start = passed - spaces.leading_zeros() as usize / 8;
    }
    word_start
}

/// The three short patterns, without a branch or a table, so that a block of bytes is tested at once.
#[inline]
#[expect(clippy::needless_bitwise_bool, reason = "a branch would keep it from vector instructions")]
fn starts_a_pattern(byte: u8, next: u8) -> bool {
    let is_within = |byte: u8, first: u8, last: u8| byte.wrapping_sub(first) <= last - first;
    let is_a_letter = |byte: u8| is_within(byte | 0x20, b'a', b'z');
    let is_a_mark = is_within(byte, b'0', b':') | (byte == b'=') | (byte == b'@') | (byte == b'\\');
    is_a_mark
        | (is_a_letter(byte) & is_within(next, b'A', b'Z'))
        | (is_within(byte, b'-', b'/') & is_a_letter(next))
}

fn byte_by_byte(bytes: &[u8], from: usize) -> Option<usize> {
    let mut matched = 0;
    let ends_a_pattern = |byte: &u8| {
        // No last place is set, so no bit is shifted onto a first one, and adding is a quicker `|`.
        matched = (matched * 2 + FIRST_PLACES) & PLACES[usize::from(*byte)];
        matched & LAST_PLACES != 0
    };
    bytes[from..].iter().position(ends_a_pattern).map(|offset| from + offset)
}

/// Whether this is a short name in lower case, as nearly all are. No rule about text can fault one.
#[expect(clippy::needless_bitwise_bool, reason = "a branch would keep it from vector instructions")]
pub fn is_plain_name(name: &str) -> bool {
    name.len() < LONG_WORD as usize
        && every(name.as_bytes(), |byte| byte.is_ascii_lowercase() | (byte == b'_'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_agree(bytes: &[u8]) {
        assert_eq!(next(bytes, 0), byte_by_byte(bytes, 0), "{}", bytes.escape_ascii());
    }

    #[test]
    fn blocks_pass_over_no_pair_of_bytes_that_is_a_pattern() {
        for pair in 0..=u16::MAX {
            // Inside a block, and across two.
            for place in [3, 15] {
                let mut bytes = [b' '; 50];
                bytes[place..place + 2].copy_from_slice(&pair.to_le_bytes());
                assert_agree(&bytes);
            }
        }
    }

    #[test]
    fn blocks_pass_over_no_long_word() {
        for before in 0..40 {
            for length in 0..40 {
                let text = [" ".repeat(before), "a".repeat(length), " so".repeat(20)].concat();
                assert_agree(text.as_bytes());
                assert_eq!(next(text.as_bytes(), 0).is_some(), length >= 20);
            }
        }
    }
}
