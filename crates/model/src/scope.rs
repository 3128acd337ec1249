//! How widely an offering applies, and what it may do on the way (edition 0.42, 6.11).

use agent_descriptor_json::Node;

use crate::{
    Ceiling, Currency, DecidedBy, ResourceAccess, Stated,
    macros::{record, vocabulary},
    reader::{Read, Reader},
};

vocabulary! {
    /// How widely an offering applies, narrowest first.
    pub enum Scope {
        /// It does the one job that it describes.
        TaskSpecific = "task-specific",
        /// It follows instructions within one field of work.
        OpenWithFocus = "open-with-focus",
        /// It follows any instruction, within its authority and ceilings.
        OpenEnded = "open-ended",
    }
}

/// An unknown word is reported and kept, since the field is text.
pub(crate) fn read_scope(node: &Node<'_>, reader: &mut Reader) -> Option<String> {
    let word = reader.text(node)?;
    Some(Scope::read(node, reader).map_or(word, |scope| scope.as_str()).to_owned())
}

vocabulary! {
    /// The field of work of an `open-with-focus` offering.
    pub enum Focus {
        /// Code.
        Software = "software",
        /// Written material.
        Documents = "documents",
        /// Tables and records.
        Data = "data",
        /// Finding things out.
        Research = "research",
        /// Running systems.
        Operations = "operations",
    }
}

vocabulary! {
    /// Something that an offering may do beyond taking inputs and returning outputs.
    pub enum Authority {
        /// It reads files in its workspace.
        ReadsFiles = "reads-files",
        /// It changes files in its workspace.
        WritesFiles = "writes-files",
        /// It looks into a declared system.
        ReadsSystems = "reads-systems",
        /// It changes data in a declared system.
        UpdatesSystems = "updates-systems",
        /// It sets off actions in a declared system.
        TriggersSystems = "triggers-systems",
        /// It runs programs.
        RunsCommands = "runs-commands",
        /// It makes network requests.
        ReachesNetwork = "reaches-network",
        /// It writes to people or agents other than the caller.
        SendsMessages = "sends-messages",
        /// It pays for things.
        SpendsMoney = "spends-money",
    }
}

record! {
    /// Something that an offering works in: a sort of resource, or one of the agent's systems.
    pub struct Workspace as "workspace entry" {
        optional {
            /// The sort of resource, such as `git` or `folder`. Never its address.
            kind: String { diff: InCode, shown: BY_PARENT },
            /// The name of one of the agent's `systems`, whose access then applies.
            system: String { diff: InCode, shown: BY_PARENT },
            /// The most that is done to the resource.
            access: ResourceAccess { diff: InCode, shown: BY_PARENT },
            /// What it is used for.
            purpose as "for": String { diff: Wording, shown: BY_PARENT },
        }
        check { names_something }
    }
}

impl Workspace {
    fn names_something(&self) -> Result<(), &'static str> {
        let is_unnamed = self.kind.is_silent() && self.system.is_silent();
        if is_unnamed { Err("an entry with a `kind` or a `system`") } else { Ok(()) }
    }
}

record! {
    /// The most that one job may take.
    pub struct JobCeilings as "ceilings" {
        optional {
            /// The longest that it runs, in seconds.
            job_seconds: Ceiling {
                diff: All(&[Breaks(Lowered), Weakens(Raised)]),
                version: NeverRaised,
                shown: BY_PARENT,
            },
            /// The most messages that it sends.
            messages_per_job: Ceiling {
                diff: All(&[Breaks(Lowered), Weakens(Raised)]),
                version: NeverRaised,
                shown: BY_PARENT,
            },
            /// The most that it costs to run.
            cost_per_job: MoneyCeiling {
                diff: All(&[Breaks(Lowered), Weakens(Raised)]),
                version: NeverRaised,
                shown: BY_PARENT,
            },
            /// The most that it pays to others.
            spend_per_job: MoneyCeiling {
                diff: All(&[Breaks(Lowered), Weakens(Raised)]),
                version: NeverRaised,
                shown: BY_PARENT,
            },
        }
    }
}

record! {
    /// A ceiling on an amount of money.
    pub struct MoneyCeiling as "ceiling" {
        required {
            /// The highest amount allowed.
            most: Money { diff: InCode, shown: BY_PARENT },
        }
        optional {
            /// What holds the agent to it.
            decided_by: DecidedBy { diff: Weakens(Ceases("rule")), shown: BY_PARENT },
        }
    }
}

record! {
    /// An amount of money.
    pub struct Money as "amount" {
        required {
            /// The amount, in millionths of the currency's unit.
            amount_micro: u64 { diff: InCode, shown: BY_PARENT },
            /// The currency.
            currency: Currency { diff: InCode, shown: BY_PARENT },
        }
    }
}

impl Money {
    /// Whether this is no more than `most`. An amount in another currency never is.
    pub fn is_within(&self, most: &Self) -> bool {
        self.currency == most.currency && self.amount_micro <= most.amount_micro
    }
}

impl std::fmt::Display for Money {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.currency.amount(self.amount_micro))
    }
}

record! {
    /// A permission that a caller can be given for an offering.
    pub struct Permission as "`scopes` entry" {
        required {
            /// What a grant calls it.
            id: String { diff: Key, shown: BY_PARENT },
        }
        optional {
            /// What it permits.
            description: String { diff: Wording, shown: detail("{}") },
        }
    }
}
