//! The members of a revocation.

use agent_descriptor_model::__private::{record, schema_of, vocabulary};

use crate::statement::KeyText;

pub(super) fn schema() -> String {
    schema_of::<Members>()
}

vocabulary! {
    /// The name of the format, which is also the tag of its signature.
    pub(super) enum RevocationTag {
        /// The first version.
        V1 = "agent-revocation-v1",
    }
}

record! {
    /// The end of a key, which signs it under the tag `agent-revocation-v1`. It has no date, so that it
    /// can be made in advance.
    #[schemars(title = "Agent revocation")]
    pub(super) struct Members as "revocation" {
        required {
            /// The format.
            format: RevocationTag,
            /// The public key that is revoked.
            subject: KeyText,
        }
        also { "signatures" }
    }
}
