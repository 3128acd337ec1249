//! The members from which a page for people is drawn (edition 0.42, 6.13).

use agent_descriptor_json::Node;
use agent_descriptor_kinds::MediaType;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    Fault, List, Map, Stated,
    macros::{formatted_text, record, vocabulary},
    reader::{Read, Reader},
    table::Form,
};

vocabulary! {
    /// Who starts an offering.
    pub enum Starter {
        /// A person, from a page.
        Person = "person",
        /// Another agent, as a step of its own work.
        Agent = "agent",
    }
}

vocabulary! {
    /// How an offering is used once it is started.
    pub enum WorksAs {
        /// Turn by turn.
        Conversation = "conversation",
        /// Inputs go in, and outputs come back.
        Job = "job",
    }
}

vocabulary! {
    /// Who supplies an input.
    pub enum Giver {
        /// A person.
        Person = "person",
        /// Another agent.
        Agent = "agent",
        /// Whichever has it.
        Either = "either",
    }
}

vocabulary! {
    /// The viewer or picker that suits an input or output.
    pub enum Presentation {
        /// Questions and their answers.
        Quiz = "quiz",
        /// Something to read.
        Document = "document",
        /// Statements with their sources.
        Facts = "facts",
        /// A grid of values.
        Table = "table",
        /// Pictures or film.
        Media = "media",
        /// Something to listen to.
        Audio = "audio",
        /// Several files together.
        Package = "package",
    }
}

record! {
    /// A whole request that works, for a person to start from.
    pub struct Example as "example" {
        expected {
            /// A value for each of some of the offering's inputs, by name.
            inputs: Map<Sample> { diff: Wording, shown: BY_PARENT, holds: Holds::Samples },
            /// What a good result looks like, in one sentence.
            good_result: String { diff: Wording, shown: BY_PARENT },
        }
    }
}

/// What an example gives for one input.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Sample {
    /// The value of a `text`, `url` or `identifier` input.
    Text(String),
    /// A file.
    File(SampleFile),
}

impl Read for Sample {
    const FORM: Form = SampleFile::FORM;

    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        if node.as_object().is_some() {
            return SampleFile::read(node, reader).map(Self::File);
        }
        reader.expect(node, node.as_str(), "a string or an object")?;
        String::read(node, reader).map(Self::Text)
    }
}

record! {
    /// A file of an example: `file` and `digest` in the agent's package, or a public `url`.
    pub struct SampleFile as "example's file" {
        required {
            /// What the file is.
            #[schemars(with = "String")]
            media_type: MediaType { diff: Wording, shown: BY_PARENT },
        }
        optional {
            /// Where it is in the package.
            file: PackagePath { diff: Wording, shown: BY_PARENT },
            /// Where anyone can fetch it.
            url: HttpsUrl { diff: Wording, shown: BY_PARENT },
            /// The hash of its bytes.
            digest: FileDigest { diff: Wording, shown: JSON_ONLY },
            /// The file name that it is sent under.
            name: String { diff: Wording, shown: BY_PARENT },
        }
        check { has_one_source }
    }
}

impl SampleFile {
    fn has_one_source(&self) -> Result<(), &'static str> {
        match (self.file.is_silent(), self.url.is_silent()) {
            (false, true) if !self.digest.is_silent() => Ok(()),
            (true, false) => Ok(()),
            _ => Err("either `file` and `digest`, or `url`"),
        }
    }
}

record! {
    /// A small program in the agent's package that draws an output, or the form for an offering.
    pub struct View as "view" {
        required {
            /// The view's name. Unique among the views.
            id: String { diff: Key, shown: BY_PARENT },
            /// What it draws.
            draws as "for": ViewTarget { diff: Review, shown: BY_PARENT },
            /// Where it is in the package.
            file: PackagePath { diff: Wording, shown: NEVER },
            /// The hash of that file.
            digest: FileDigest { diff: Review, shown: BY_PARENT },
        }
        optional {
            /// What it may ask of the page around it.
            requests: List<ViewRequest> { diff: Review, commits: true, shown: NEVER },
        }
    }
}

record! {
    /// What a view draws.
    pub struct ViewTarget as "view's `for`" {
        required {
            /// An offering's id.
            offering: String { diff: Review, shown: BY_PARENT },
        }
        optional {
            /// The name of one of its outputs. Without it, the view draws the form.
            output: String { diff: Review, shown: BY_PARENT },
        }
    }
}

vocabulary! {
    /// What a view may ask of the page around it.
    pub enum ViewRequest {
        /// Another height.
        Resize = "resize",
        /// Values for the form.
        ProposeInputs = "propose-inputs",
        /// A download.
        SaveFile = "save-file",
        /// Text for the clipboard.
        CopyText = "copy-text",
    }
}

formatted_text! {
    /// A place inside the agent's package.
    pub struct PackagePath {
        expected: "a relative path with forward slashes, no `..` and no scheme",
        pattern: "^[^/\\\\][^\\\\]*$",
        valid: |text| {
            let has_a_scheme = text.split('/').next().is_some_and(|first| first.contains(':'));
            let leaves = text.starts_with('/') || text.split('/').any(|step| step == "..");
            !has_a_scheme && !leaves && !text.contains('\\')
        },
    }
}

formatted_text! {
    /// The SHA-256 of a file.
    pub struct FileDigest {
        expected: "`sha256:` and 64 lower-case hex digits",
        pattern: "^sha256:[0-9a-f]{64}$",
        valid: |text| {
            let is_hex = |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
            text.strip_prefix("sha256:").is_some_and(|hex| hex.len() == 64 && hex.bytes().all(is_hex))
        },
    }
}

formatted_text! {
    /// An address that starts with `https://`.
    pub struct HttpsUrl {
        expected: "an absolute https URL",
        pattern: "^[Hh][Tt][Tt][Pp][Ss]://[^/?#]",
        valid: |text| {
            text.split_once("://").is_some_and(|(scheme, rest)| {
                scheme.eq_ignore_ascii_case("https")
                    && rest.starts_with(|first| !matches!(first, '/' | '?' | '#'))
                    && !rest.contains(char::is_whitespace)
            })
        },
    }
}

record! {
    /// A sort of the organization's material that the agent reads.
    pub struct CanUse as "`can_use` entry" {
        required {
            /// The address that names the material's schema. It is never fetched.
            schema: HttpsUrl { diff: Key, shown: BY_PARENT, holds: Holds::Pointer },
        }
        expected {
            /// The parts of it that are read.
            #[schemars(length(min = 1))]
            reads: List<String> => read_at_least_one { diff: Review, shown: detail("reads {}") },
            /// What the agent does with it.
            does: String { diff: Wording, shown: detail("{}") },
            /// What the agent does when there is none.
            without: String { diff: Wording, shown: detail("without it: {}") },
        }
        optional {
            /// Whether a job without it is refused. Absent means no.
            required: bool {
                diff: InCode,
                shown: detail("{}").styled(Style::Flag("required", "optional")),
            },
        }
    }
}

/// A list that would say nothing if it were empty.
pub(crate) fn read_at_least_one<T: Read>(node: &Node<'_>, reader: &mut Reader) -> Option<List<T>> {
    match node.as_array() {
        Some([]) => reader.refuse(node, Fault::Invalid { expected: "one entry or more" }),
        _ => List::read(node, reader),
    }
}
