//! The flags that say which Descriptor a decision may rest on.

use agent_descriptor_checker::signing::PublicKey;

// No doc comment: clap would show it as the summary of each command that has these arguments.
#[derive(Debug, clap::Args)]
pub(crate) struct TrustArgs {
    /// The agent's public key. Any other key's Descriptor is refused, and so is a draft
    #[arg(long, value_name = "KEY")]
    pub(crate) subject: Option<PublicKey>,
    /// Accept a Descriptor that names a subject and has no signature. Anyone could have written it
    #[arg(long)]
    pub(crate) allow_unsigned: bool,
}
