//! The count of one group of the corpus.

/// Counts one kind of case, and prints each mismatch.
#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) cases: usize,
    pub(crate) mismatches: usize,
}

impl Tally {
    pub(crate) fn compare<T: PartialEq + std::fmt::Debug>(
        &mut self,
        name: &str,
        found: &T,
        expected: &T,
    ) {
        self.cases += 1;
        if found != expected {
            self.mismatches += 1;
            println!("{name}: expected {expected:?}, found {found:?}");
        }
    }
}
