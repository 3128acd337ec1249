//! What the toolkit must be able to do with a format. Each folder of `formats` implements it once.

use agent_descriptor_checker::{
    Conforming, Finding, Options, Place, Report, SignatureState, json::Node,
};
use agent_descriptor_diagnostics::{Document, Findings};

use crate::{
    adopt::{Adoption, importer::IMPORT_IMPOSSIBLE},
    discovery::leads::Leads,
    drift::comparison::Comparison,
    projector::{Projection, Projector},
    scrutiny::Scrutiny,
};

/// How much a document looks like a format. The format with the highest likeness is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    /// It has the format's common members, such as `name` and `url`.
    Resembles,
    /// It has a member that only this format has.
    Marked,
    /// It names the format, as `"format": "agent-descriptor-v1"` does.
    Declared,
}

/// A JSON Schema that the toolkit publishes.
#[derive(Clone, Copy, Debug)]
pub struct Schema {
    /// The name by which it is asked for.
    pub name: &'static str,
    /// The name of its file.
    pub file: &'static str,
    /// Writes it as indented JSON.
    pub text: fn() -> String,
}

/// A kind of document that is derived from a Descriptor.
pub(crate) trait Format {
    /// Whether `project` and `build` write it.
    fn is_derived(&self) -> bool {
        true
    }

    /// Where a site serves it, the current path first. Each starts with `/.well-known/`.
    fn paths(&self) -> &'static [&'static str] {
        &[]
    }

    /// The media type under which a site serves it.
    fn media_type(&self) -> &'static str {
        "application/json"
    }

    /// Its schema, unless its own standard publishes one.
    fn schema(&self) -> Option<Schema> {
        None
    }

    /// How much a document looks like this format, if at all.
    fn recognise(&self, root: &Node<'_>) -> Option<Likeness>;

    /// Members that other JSON seldom has. A recognised document with two of them is surely of this format.
    fn telltales(&self) -> &'static [&'static str] {
        &[]
    }

    /// Checks a document on its own. Returns the state of its signature, if that was looked at.
    fn check(&self, scrutiny: &Scrutiny, findings: &mut Findings<'_>) -> Option<SignatureState>;

    /// Derives the document from a Descriptor and the projector's deployment.
    fn write(
        &self,
        projector: &Projector<'_>,
        descriptor: &Conforming,
    ) -> Result<Projection, Report>;

    /// Reports where a document disagrees with the Descriptor. Returns the state of its signature, if
    /// the format has one.
    fn compare(
        &self,
        scrutiny: &Scrutiny,
        comparison: &mut Comparison<'_, '_>,
    ) -> Option<SignatureState>;

    /// Makes a draft and a deployment file from a document.
    fn import(&self, _bytes: &[u8], _options: &Options) -> Result<Adoption, Report> {
        Err(cannot_import())
    }

    /// Where the agent is, for a format that says only that and has too little to make a draft from.
    fn leads(&self, _document: &Document<'_>) -> Result<Option<Leads>, Report> {
        Ok(None)
    }
}

pub(crate) fn cannot_import() -> Report {
    let message = "no draft can be made from a document of this kind";
    vec![Finding::new(&IMPORT_IMPOSSIBLE, Place::whole(None), message)].into()
}

/// Whether an object has any of these members.
pub(crate) fn has_any(root: &Node<'_>, names: &[&str]) -> bool {
    names.iter().any(|name| root.get(name).is_some())
}

/// Turns the list of formats into `DocumentKind`. A line has the variant, the word for it, a summary
/// for help texts, and the [`Format`] if it is a projection.
macro_rules! document_kinds {
    ($($kind:ident($word:literal, $summary:literal) $(=> $format:expr)?,)*) => {
        /// The kinds of document that the toolkit reads.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[non_exhaustive]
        pub enum DocumentKind {
            $(#[doc = $summary] #[serde(rename = $word)] $kind,)*
        }

        impl DocumentKind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// The word for it in reports and arguments, such as `card`.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$kind => $word,)* }
            }

            /// What it is, in one sentence.
            pub fn summary(self) -> &'static str {
                match self { $(Self::$kind => $summary,)* }
            }

            pub(crate) fn format(self) -> Option<&'static dyn $crate::format::Format> {
                match self {
                    $($(Self::$kind => Some(&$format),)?)*
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use document_kinds;
