//! The list of released answers that were wrong.

pub(super) struct Corrections<'a>(Vec<Correction<'a>>);

struct Correction<'a> {
    line: usize,
    /// The release, the vector and the pointer.
    place: [&'a str; 3],
    is_used: bool,
}

impl<'a> Corrections<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, String> {
        let entries =
            (1..).zip(text.lines()).filter(|(_, text)| !text.is_empty() && !text.starts_with('#'));
        let parse = |(line, text): (usize, &'a str)| match text.split('\t').collect::<Vec<_>>()[..]
        {
            [release, vector, pointer, reason] if !reason.trim().is_empty() => {
                Ok(Correction { line, place: [release, vector, pointer], is_used: false })
            }
            _ => Err(format!(
                "corrections.tsv:{line} needs a release, a vector, a pointer and a reason, between tabs"
            )),
        };
        entries.map(parse).collect::<Result<_, _>>().map(Self)
    }

    /// Whether an entry names exactly this place. That entry then counts as used.
    pub(super) fn excuse(&mut self, release: &str, vector: &str, pointer: &str) -> bool {
        let entry = self.0.iter_mut().find(|entry| entry.place == [release, vector, pointer]);
        entry.map(|entry| entry.is_used = true).is_some()
    }

    /// The lines of the entries that have excused nothing.
    pub(super) fn unused(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter(|entry| !entry.is_used).map(|entry| entry.line)
    }
}

#[test]
fn an_entry_excuses_one_place_and_must_be_used() {
    let text = "# A comment.\nv1\tcheck/a\t/x\tWhy.\nv1\tcheck/b\t/x\tWhy.\n";
    let mut corrections = Corrections::parse(text).unwrap();
    assert!(!corrections.excuse("v2", "check/a", "/x"));
    assert!(!corrections.excuse("v1", "check/c", "/x"));
    assert!(!corrections.excuse("v1", "check/a", "/x/y"));
    assert!(corrections.excuse("v1", "check/a", "/x"));
    assert_eq!(corrections.unused().collect::<Vec<_>>(), [3]);
}

#[test]
fn an_entry_needs_a_reason() {
    assert!(Corrections::parse("v1\tcheck/a\t/x").is_err());
    assert!(Corrections::parse("v1\tcheck/a\t/x\t ").is_err());
}
