//! What can be asked of a kind of document, whichever it is.

use std::{cmp::Reverse, fmt};

use agent_descriptor_checker::{
    Conforming, Finding, Options, Place, Report,
    json::{self, Node},
};
use agent_descriptor_diagnostics::Document;
use agent_descriptor_model as model;

use crate::{
    adopt::{Adoption, importer::IMPORT_IMPOSSIBLE, other_files},
    discovery::leads::{Leads, Target},
    format::{Format, Likeness, Schema, cannot_import, has_any},
    formats::DocumentKind,
    projector::{IMPOSSIBLE, Projection, Projector},
};

impl DocumentKind {
    /// The kind that a word such as `card` names.
    pub fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.as_str() == word)
    }

    /// Whether it is derived from a Descriptor. A deployment file and a revocation are not.
    pub fn is_projection(self) -> bool {
        self.format().is_some_and(Format::is_derived)
    }

    /// Every kind that is derived from a Descriptor.
    pub fn projections() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|kind| kind.is_projection())
    }

    /// Recognises a document by its members.
    pub fn of(root: &Node<'_>) -> Option<Self> {
        let alike = Self::ALL.iter().filter_map(|kind| Some((*kind, kind.likeness(root)?)));
        alike.min_by_key(|(_, likeness)| Reverse(*likeness)).map(|(kind, _)| kind)
    }

    /// Whether the bytes are a document of this kind, or a JSON object that is too broken to tell.
    pub fn may_be(self, bytes: &[u8]) -> bool {
        let text = bytes.strip_prefix(json::BYTE_ORDER_MARK).unwrap_or(bytes).trim_ascii_start();
        json::parse_with_limit(text, usize::MAX)
            .map_or(text.starts_with(b"{"), |root| Self::of(&root) == Some(self))
    }

    /// Recognises the document at a path or URL. `root` is `None` if it is not JSON.
    ///
    /// At a well-known path it must be what readers look for there. Elsewhere its members decide, and a usual
    /// name such as `ai-catalog.json` only where they say nothing.
    pub fn of_file(name: &str, root: Option<&Node<'_>>) -> Option<Self> {
        let name = format!("/{}", name.replace('\\', "/"));
        let by_path = |ending: fn(&'static str) -> &'static str| {
            let has_it = |kind: &Self| kind.paths().iter().any(|path| name.ends_with(ending(path)));
            Self::ALL.iter().copied().find(has_it)
        };
        let by_members = root.and_then(Self::of);
        match by_path(|path| path) {
            // A catalog may give either as an MCP server's card.
            Some(Self::ServerCard)
                if by_members == Some(Self::ServerJson)
                    && root.is_some_and(|root| has_any(root, &["packages"])) =>
            {
                by_members
            }
            Some(kind) => Some(kind),
            // It is the usual name of a draft, as well as a card's older one.
            None if name.ends_with("/agent.json") => by_members,
            None => by_members
                .or_else(|| by_path(|path| &path[path.rfind('/').unwrap_or_default()..]))
                .or(name.ends_with("/server.json").then_some(Self::ServerJson)),
        }
    }

    /// As [`Self::of_file`], for a file that nobody has asked about, and that is most likely another program's.
    pub fn beyond_doubt(name: &str, root: &Node<'_>) -> Option<Self> {
        let count = |names: &[&str]| names.iter().filter(|name| root.get(name).is_some()).count();
        let own = count(&["agent_version", "does", "offerings"]);
        let is_begun = root.as_object().is_some_and(|object| {
            own > 0 || object.members().len() == count(&["format", "name", "summary", "$schema"])
        });
        let is_a_draft = is_begun && Self::is_the_name_of_a_descriptor(name);
        let Some(kind) = Self::of_file(name, Some(root)) else {
            return is_a_draft.then_some(Self::Descriptor);
        };
        let has_inside = |outer, inner| root.get(outer).is_some_and(|node| has_any(node, &[inner]));
        let is_sure = match kind {
            _ if Self::of_file(name, None) == Some(kind) && kind != Self::ServerJson => true,
            Self::Descriptor => {
                root.text("format").is_some_and(Self::is_the_format_of_a_descriptor)
                    || own >= 2
                    || is_a_draft
            }
            Self::Deployment => {
                count(&["descriptor_url"]) > 0
                    || has_inside("a2a", "interfaces")
                    || has_inside("mcp", "endpoint")
                    || name.ends_with("deployment.json")
            }
            _ => {
                kind.likeness(root) == Some(Likeness::Declared)
                    || count(kind.format()?.telltales()) >= 2
            }
        };
        if is_sure { Some(kind) } else { is_a_draft.then_some(Self::Descriptor) }
    }

    /// Whether a `format` is that of a Descriptor, in any version.
    pub fn is_the_format_of_a_descriptor(format: &str) -> bool {
        let version = format.strip_prefix("agent-descriptor-v");
        version.is_some_and(|version| version.starts_with(|first: char| first.is_ascii_digit()))
    }

    /// Whether bytes that are not JSON state a Descriptor's `format`, past curly quotes, a lost brace or UTF-16.
    pub fn states_the_format_of_a_descriptor(bytes: &[u8]) -> bool {
        let is_kept = |byte: &&u8| byte.is_ascii_graphic() && !b"\"'".contains(byte);
        let text: String = bytes.iter().filter(is_kept).map(|byte| char::from(*byte)).collect();
        text.split("format:").skip(1).any(Self::is_the_format_of_a_descriptor)
    }

    /// Whether a path ends in a name that authors give to a Descriptor, such as `agent.json`.
    pub fn is_the_name_of_a_descriptor(path: &str) -> bool {
        let path = format!("/{}", path.replace('\\', "/").to_lowercase());
        // Older A2A cards are served under this name.
        let is_a_card = path.ends_with("/.well-known/agent.json");
        (path.ends_with("/agent.json") && !is_a_card) || path.ends_with("descriptor.json")
    }

    fn likeness(self, root: &Node<'_>) -> Option<Likeness> {
        match self {
            Self::Descriptor if root.text("format") == Some(model::Format::V1.as_str()) => {
                Some(Likeness::Declared)
            }
            Self::Descriptor => {
                // A registration has `offerings` too, but says `description` for `does`.
                let is_a_first_draft = has_any(root, &["does"])
                    && has_any(root, &["offerings"])
                    && !has_any(root, &["id", "description", "agentdoc"]);
                (is_a_first_draft || has_any(root, &["format", "agent_version"]))
                    .then_some(Likeness::Marked)
            }
            Self::Deployment => {
                let own = ["descriptor_url", "a2a", "mcp", "mesh", "manifest", "operator"];
                let foreign = ["description", "does", "skills", "url", "version"];
                (has_any(root, &own) && !has_any(root, &foreign)).then_some(Likeness::Resembles)
            }
            _ => self.format()?.recognise(root),
        }
    }

    /// The well-known paths at which a site serves it, the current one first.
    pub fn paths(self) -> &'static [&'static str] {
        match self {
            Self::Descriptor => &["/.well-known/agent-descriptor.json"],
            _ => self.format().map(Format::paths).unwrap_or_default(),
        }
    }

    /// The media type under which a site serves it.
    pub fn media_type(self) -> &'static str {
        self.format().map_or("application/json", Format::media_type)
    }

    /// The JSON Schema of a projection, if the toolkit publishes one.
    pub fn schema(self) -> Option<Schema> {
        self.format()?.schema()
    }

    /// Makes a draft and a deployment file from a document of this kind.
    pub fn import(self, bytes: &[u8], options: &Options) -> Result<Adoption, Report> {
        self.format().ok_or_else(cannot_import)?.import(bytes, options)
    }
}

impl Adoption {
    /// Adopts whatever the bytes hold: a card, or an MCP server's saved answer to `tools/list`. The refusal
    /// of any other file says what it is.
    pub fn from_document(bytes: &[u8], options: &Options) -> Result<Self, Report> {
        let document = Document::parse(None, bytes, options.max_bytes)?;
        let root = document.root();
        let lists_tools = |node: &&Node<'_>| {
            node.get("tools").is_some_and(|tools| tools.as_array().is_some())
                && !has_any(node, &["name", "skills", "format"])
        };
        if let Some(list) = [root].into_iter().chain(root.get("result")).find(lists_tools) {
            return Self::from_tools(&bytes[list.span().range()], options);
        }
        let message = match (other_files::sort_of(root), DocumentKind::of(root)) {
            (None, Some(DocumentKind::Descriptor)) => "this is a Descriptor already".into(),
            (None, Some(kind)) if kind.is_projection() => return kind.import(bytes, options),
            (Some(sort), _) => {
                format!("this is {sort}, and not an A2A card or a list of MCP tools")
            }
            (None, _) => "this is neither an A2A card nor a list of MCP tools".into(),
        };
        Err(vec![Finding::new(&IMPORT_IMPOSSIBLE, document.place(""), message)].into())
    }
}

impl Leads {
    /// Where the document leads, or `None` if it is of no kind that leads elsewhere. `name` is its path or URL.
    pub fn of(name: &str, bytes: &[u8], options: &Options) -> Result<Option<Self>, Report> {
        let document = Document::parse(None, bytes, options.max_bytes)?;
        let format =
            DocumentKind::of_file(name, Some(document.root())).and_then(DocumentKind::format);
        format.map_or(Ok(None), |format| format.leads(&document))
    }
}

impl From<Target> for DocumentKind {
    fn from(target: Target) -> Self {
        match target {
            Target::Descriptor => Self::Descriptor,
            Target::Card => Self::Card,
            Target::ServerCard => Self::ServerCard,
            Target::Catalog => Self::Catalog,
        }
    }
}

impl fmt::Display for DocumentKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Projector<'_> {
    /// Derives a projection of any kind, with that kind's default settings.
    pub fn write(&self, kind: DocumentKind, descriptor: &Conforming) -> Result<Projection, Report> {
        let Some(format) = kind.format() else {
            let message = format!("a `{kind}` is written by its operator, and is not derived");
            return Err(vec![Finding::new(&IMPOSSIBLE, Place::whole(None), message)].into());
        };
        format.write(self, descriptor)
    }
}
