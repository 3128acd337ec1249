//! Tests of many bytes at once. A fold has no early exit, so the compiler turns it into vector instructions.

/// Whether every byte passes.
#[inline]
pub(crate) fn every(bytes: &[u8], passes: impl Fn(u8) -> bool + Copy) -> bool {
    (in_blocks::<16>(bytes, passes))
        .or_else(|| in_blocks::<8>(bytes, passes))
        .or_else(|| in_blocks::<4>(bytes, passes))
        .unwrap_or_else(|| bytes.iter().all(|byte| passes(*byte)))
}

/// `None` if there is not one whole block. The last block overlaps the one before it.
#[inline]
fn in_blocks<const N: usize>(bytes: &[u8], passes: impl Fn(u8) -> bool) -> Option<bool> {
    let all = |block: &[u8; N]| block.iter().fold(true, |all, byte| all & passes(*byte));
    Some(all(bytes.last_chunk()?) && bytes.as_chunks().0.iter().all(all))
}

/// Whether the text is nothing but printable ASCII and line feeds.
#[expect(clippy::needless_bitwise_bool, reason = "a branch would keep it from vector instructions")]
pub fn is_printable_ascii(text: &str) -> bool {
    every(text.as_bytes(), |byte| (byte.wrapping_sub(b' ') <= b'~' - b' ') | (byte == b'\n'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_that_fails_is_seen_at_every_place_of_every_length() {
        for length in 0..70 {
            assert!(every(&vec![0; length], |byte| byte == 0));
            for place in 0..length {
                let mut bytes = vec![0; length];
                bytes[place] = 1;
                assert!(!every(&bytes, |byte| byte == 0), "{place} of {length}");
            }
        }
    }
}
