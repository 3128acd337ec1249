//! `lsp`.

use crate::{context::Context, lsp, outcome::Outcome};

#[derive(Debug, clap::Args)]
pub(crate) struct Lsp {
    /// Speak over stdin and stdout, as it always does. Some editors pass this
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    #[expect(clippy::unused_self, reason = "its one flag changes nothing")]
    pub(crate) fn run(self, context: &Context) -> Outcome {
        Ok(lsp::serve(context)?)
    }
}
