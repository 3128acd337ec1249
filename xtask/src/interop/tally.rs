//! Counts a suite's cases, so that one run shows every failure.

use anyhow::ensure;

#[derive(Default)]
pub(super) struct Tally {
    unproven: usize,
}

impl Tally {
    /// Prints how many cases bear a claim out, and each error. A claim with no cases is unproven.
    pub(super) fn claim(
        &mut self,
        claim: &str,
        cases: impl IntoIterator<Item = anyhow::Result<()>>,
    ) {
        let cases: Vec<_> = cases.into_iter().collect();
        let errors: Vec<_> = cases.iter().filter_map(|case| case.as_ref().err()).collect();
        let holds = errors.is_empty() && !cases.is_empty();
        let (mark, passed) = (if holds { "ok  " } else { "FAIL" }, cases.len() - errors.len());
        println!("  {mark} {claim}: {passed} of {}", cases.len());
        for error in errors {
            println!("       {error:#}");
        }
        self.unproven += usize::from(!holds);
    }

    pub(super) fn finish(self) -> anyhow::Result<()> {
        ensure!(self.unproven == 0, "{} claim(s) do not hold", self.unproven);
        Ok(())
    }
}
