//! Guesses at what a misspelt word was meant to be.

/// The letters and digits of a name, in lower case: `agentVersion` and `agent_version` agree.
fn letters(name: &str) -> impl DoubleEndedIterator<Item = char> + Clone {
    name.chars()
        .filter(|letter| !matches!(letter, '_' | '-' | ' '))
        .map(|letter| letter.to_ascii_lowercase())
}

/// The first and the last byte of those letters.
fn ends(name: &str) -> (Option<u8>, Option<u8>) {
    let is_kept = |byte: &u8| !matches!(byte, b'_' | b'-' | b' ');
    let lower = |byte: u8| byte.to_ascii_lowercase();
    (name.bytes().find(is_kept).map(lower), name.bytes().rfind(is_kept).map(lower))
}

/// Whether `name` is `known` but for its case and separators, or one wrong, missing, extra or
/// swapped letter.
pub fn is_slip(name: &str, known: &str) -> bool {
    /// Shorter names are one edit from too many honest words.
    const SHORTEST: usize = 4;
    // One slip cannot change both ends.
    let ((first, last), (known_first, known_last)) = (ends(name), ends(known));
    if first != known_first && last != known_last {
        return false;
    }
    let (name_length, known_length) = (letters(name).count(), letters(known).count());
    if known_length < SHORTEST || name_length.abs_diff(known_length) > 1 {
        return letters(name).eq(letters(known));
    }
    strsim::osa_distance(&letters(name).collect::<String>(), &letters(known).collect::<String>())
        <= 1
}

/// The word of a closed list that `given` misspells. A longer word that has one of them in it, such as
/// `read-write` or `unverified`, means something else.
pub(crate) fn meant<'w>(given: &str, words: &[&'w str]) -> Option<&'w str> {
    let is_close = |word: &&str| {
        let is_as_long = letters(given).count().abs_diff(letters(word).count()) <= 2;
        is_as_long && letters(given).next() == letters(word).next()
    };
    let slip = words.iter().copied().find(|word| is_slip(given, word));
    slip.or_else(|| nearest(given, words.iter().copied().filter(is_close)))
}

/// The one of `words` that is most like `given`, if any is much like it: a guess for a message.
pub fn nearest<'w>(given: &str, words: impl IntoIterator<Item = &'w str>) -> Option<&'w str> {
    const LIKE_ENOUGH: f64 = 0.75;
    const LONGEST_WORD: usize = 64;
    let given: String = letters(given).take(LONGEST_WORD).collect();
    words
        .into_iter()
        .map(|word| {
            (
                strsim::jaro_winkler(&given, &letters(word).take(LONGEST_WORD).collect::<String>()),
                word,
            )
        })
        .filter(|(likeness, _)| *likeness >= LIKE_ENOUGH)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, word)| word)
}
