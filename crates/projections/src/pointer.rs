use agent_descriptor_checker::json::Digest;
use agent_descriptor_model::{__private::record, Stated};

record! {
    /// Where a Descriptor is, and which bytes are meant (6.5).
    pub struct DescriptorPointer as "Descriptor pointer" {
        required {
            /// The SHA-256 of the exact bytes, with or without `sha256:` in front.
            #[schemars(pattern("^(sha256:)?[0-9a-f]{64}$"))]
            digest: String,
        }
        optional {
            /// Where the current Descriptor is served.
            url: String,
        }
        check { has_a_digest }
    }
}

impl DescriptorPointer {
    fn has_a_digest(&self) -> Result<(), &'static str> {
        self.digest
            .parse::<Digest>()
            .map(drop)
            .map_err(|_| "a `digest` of 64 lower-case hex digits")
    }
}
