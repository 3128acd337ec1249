//! Needs and delivers (6.9).

use agent_descriptor_kinds::MediaType;

use crate::{
    Stated,
    macros::{record, vocabulary},
};

record! {
    /// One thing that must be in hand before work starts. It has exactly one of `resource`, `file`,
    /// `credential` and `text`.
    pub struct Need as "need" {
        optional {
            /// The sort of shared resource that is needed, such as a repository.
            resource: String { diff: InCode, shown: BY_PARENT },
            /// The access that is needed to the resource.
            access: ResourceAccess { diff: InCode, shown: BY_PARENT },
            /// The media type of a file that is needed.
            #[schemars(with = "String")]
            file: MediaType { diff: Review, shown: BY_PARENT },
            /// The name of a third party's service that the caller must sign in to. Never the credential.
            credential: String { diff: InCode, shown: BY_PARENT },
            /// The narrowest scope of that sign-in which does the job.
            scope: String { diff: InCode, shown: BY_PARENT },
            /// A need in words.
            text: String { diff: Review, shown: BY_PARENT },
            /// Why or when it is needed.
            description: String { diff: Wording, shown: detail("{}") },
        }
        check { has_one_form }
    }
}

impl Need {
    fn has_one_form(&self) -> Result<(), &'static str> {
        let silent = [
            self.resource.is_silent(),
            self.file.is_silent(),
            self.credential.is_silent(),
            self.text.is_silent(),
        ];
        match silent.iter().filter(|silent| !**silent).count() {
            1 => Ok(()),
            _ => Err("a need with exactly one of `resource`, `file`, `credential` and `text`"),
        }
    }
}

vocabulary! {
    /// The access that an offering needs to a shared resource.
    pub enum ResourceAccess {
        /// The agent only reads it.
        Read = "read",
        /// The agent also changes it.
        ReadWrite = "read-write",
    }
}

record! {
    /// What the caller gets.
    pub struct Delivers as "delivers" {
        optional {
            /// The final deliverable, in words.
            deliverable as "final": String { diff: Wording, shown: BY_PARENT },
            /// Whether checkpoints arrive as task updates.
            interim: bool { diff: Review, shown: BY_PARENT },
            /// Whether the deliverable lands in the caller's resource instead of being sent back.
            in_resource: bool { diff: Review, shown: BY_PARENT },
        }
    }
}
