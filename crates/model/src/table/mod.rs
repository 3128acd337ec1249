//! The member table: all that the other crates need to know about each member of a Descriptor.
//!
//! `record!` builds it from the decisions that stand in braces after each member:
//!
//! | Decision | Says | Without it |
//! |---|---|---|
//! | `diff` | What a change means to a caller: a [`Diff`] | The build fails |
//! | `shown` | Where an AgentDoc has it: a [`Shown`] | The build fails |
//! | `version` | Whether it may change within one `agent_version`: a [`Version`] | Only wording may |
//! | `commits` | Whether it makes a promise or grants something, so that no fix to it is safe | It does not |
//! | `since` | The edition that brought it, and all that is inside it | The first |
//! | `until` | The edition that retired it | None has |
//! | `rule` | The rule that a bad value breaks: a [`BadValue`] | It is read as not stated |
//! | `holds` | What it may hold that looks like an address: a [`Holds`] | Nothing |
//! | `searched` | Whether a search by words reads its text | It does not |

mod diff;
mod shown;
mod version;

pub use diff::{Diff, Move};
pub use shown::{Drawing, Home, Look, Section, Shown, Style, WhenOpen};
pub use version::Version;

use crate::Edition;

/// The members of one sort of object.
#[derive(Debug)]
pub struct Table {
    /// The name of its Rust type, which is also its name in a schema.
    pub type_name: &'static str,
    /// What a message calls such an object.
    pub noun: &'static str,
    /// The required members come first.
    pub members: &'static [Member],
    /// Every name that the object may have, aliases and members without a field included.
    pub names: &'static [&'static str],
}

impl Table {
    /// The member that a document spells this way.
    pub fn member(&self, name: &str) -> Option<&'static Member> {
        self.members.iter().find(|member| member.names.contains(&name))
    }

    /// The members that tell one such object from the others in a list.
    pub fn keys(&self) -> impl Iterator<Item = &'static Member> {
        self.members.iter().filter(|member| matches!(member.decided.diff, Diff::Key))
    }
}

/// One member of an object.
#[derive(Debug)]
pub struct Member {
    /// The name that is written, then any other that is read.
    pub names: &'static [&'static str],
    /// What its value is.
    pub form: Form,
    /// Whether any member at or below it has a `holds` decision, so that a walk may skip the others.
    pub leads_to_an_address: bool,
    /// What is decided about it.
    pub decided: Decided,
}

impl Member {
    /// The entry for a member.
    pub const fn new(names: &'static [&'static str], form: Form, decided: Decided) -> Self {
        let mut leads_to_an_address = !matches!(decided.holds, Holds::Shapes);
        if let Some(table) = form.table() {
            let mut index = 0;
            while index < table.members.len() {
                leads_to_an_address |= table.members[index].leads_to_an_address;
                index += 1;
            }
        }
        Self { names, form, leads_to_an_address, decided }
    }

    /// The name that is written.
    pub const fn name(&self) -> &'static str {
        self.names[0]
    }

    /// Whether it may change within one `agent_version`. It is never [`Version::ByDiff`].
    pub fn version(&self) -> Version {
        match (self.decided.version, self.decided.diff) {
            (Version::ByDiff, Diff::Wording | Diff::Identity) => Version::Free,
            (Version::ByDiff, _) => Version::Fixed,
            (decided, _) => decided,
        }
    }

    /// Whether `edition` or an earlier one has retired it.
    pub fn is_retired_in(&self, edition: Edition) -> bool {
        self.decided.until.is_some_and(|retired| edition.at_least(retired))
    }
}

/// What a value is, as far as code that follows the table must know.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// Text, a number, a flag, or anything that is only compared whole.
    Plain,
    /// A media type, whose parameters do not make it another.
    MediaType,
    /// One of these words, which are ordered as they are listed.
    Word(&'static [&'static str]),
    /// A JSON Schema, in which `null` is a value and every name is the author's own.
    Schema,
    /// A list.
    List(&'static Form),
    /// An object whose member names are the author's own.
    Map(&'static Form),
    /// An object with known members.
    Record(&'static Table),
}

impl Form {
    /// The members of the object, or of each object in the list.
    pub const fn table(self) -> Option<&'static Table> {
        match self {
            Self::Record(table) => Some(table),
            Self::List(entry) | Self::Map(entry) => entry.table(),
            _ => None,
        }
    }
}

/// The decisions about one member. The module's page lists them.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the module's page has them in one table")]
pub struct Decided {
    pub diff: Diff,
    pub shown: Shown,
    pub version: Version,
    pub commits: bool,
    pub since: Edition,
    pub until: Option<Edition>,
    pub rule: BadValue,
    pub holds: Holds,
    pub searched: bool,
}

impl Decided {
    /// What holds where a member says nothing. Only formats other than the Descriptor may leave it so.
    pub const NOTHING: Self = Self {
        diff: Diff::Undecided,
        shown: Shown::UNDECIDED,
        version: Version::ByDiff,
        commits: false,
        since: Edition::V0_26,
        until: None,
        rule: BadValue::Unreadable,
        holds: Holds::Shapes,
        searched: false,
    };
}

/// The rule that is broken when a member is missing or cannot be read. The checker has one for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BadValue {
    /// The member is read as not stated, and the document still conforms.
    #[default]
    Unreadable,
    /// Every Descriptor must have the member.
    Required,
    /// The same, but another word names another format.
    Format,
    /// The document is neither a draft nor bound.
    Subject,
    /// Nothing can refer to the offering.
    OfferingName,
    /// Nothing can refer to the input or output.
    InputOutputName,
    /// Nothing can be checked against the kind.
    Kind,
    /// No layer's value can be resolved.
    Setting,
    /// No value can be checked against the schema.
    Schema,
    /// The edition that brought the member requires it, and all that is inside it, to be well formed.
    Must,
}

/// What a member may hold that the scan would otherwise report. A credential is never allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// Shapes only.
    Shapes,
    /// An address, by design.
    Pointer,
    /// An agent's handle, which may look like an e-mail address or a host.
    Handle,
    /// Regions. Here even a site's name is an address.
    Regions,
    /// At any depth, member names of the author's own, which may read like a verdict's.
    AuthorsNames,
    /// An example's values, under the names of inputs. The input's kind says which may be addresses.
    Samples,
}

/// Stops the build at the first member, at any depth, that lacks a decision. `is_placed` says
/// whether the object has a place in an AgentDoc.
///
/// A constant's panic can print only the member's name, so each line's comment says the rest.
#[expect(clippy::panic, reason = "it runs only in the compiler")]
#[expect(clippy::match_same_arms, reason = "the compiler quotes the line that stops it")]
pub(crate) const fn require_decisions(form: Form, is_placed: bool) {
    let Some(table) = form.table() else { return };
    let mut index = 0;
    while index < table.members.len() {
        let member = &table.members[index];
        let Decided { diff, shown, .. } = member.decided;
        let is_placed = is_placed || shown.home.is_some() || matches!(shown.look, Look::Never);
        match (diff, shown.look) {
            (Diff::Undecided, _) => panic!("{}", member.name()), // This member lacks `diff`.
            (_, Look::Undecided) => panic!("{}", member.name()), // This member lacks `shown`.
            (_, Look::Row(_) | Look::Detail(_) | Look::Drawn(_) | Look::JsonOnly) if !is_placed => {
                panic!("{}", member.name()) // This member's `shown` lacks `.at(section, name)`.
            }
            _ => require_decisions(member.form, is_placed),
        }
        index += 1;
    }
}

/// The names that decisions are written with.
pub mod words {
    pub use super::{
        BadValue,
        Diff::*,
        Drawing, Holds,
        Move::*,
        Section, Style,
        Version::*,
        shown::{BY_PARENT, JSON_ONLY, NEVER, PARTS, detail, drawn, row},
    };
    pub use crate::Edition::V0_42;
}
