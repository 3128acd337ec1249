//! What sets an agent to work when nobody has asked (edition 0.42, 6.2).

use crate::{
    List, Stated,
    list::read_every_entry,
    macros::{record, vocabulary},
};

record! {
    /// What sets the agent to work unasked. Each member is stated, or not, on its own.
    pub struct Triggers as "triggers" {
        optional {
            /// The happenings in its systems that it reacts to.
            events: List<Event> {
                diff: Weakens(Widened),
                shown: row("Reacts to")
                    .styled(Style::Declared)
                    .if_empty("no event")
                    .at(Section::Triggers, "events"),
            },
            /// The work that it does by the clock.
            schedules: List<Schedule> {
                diff: InCode,
                shown: row("Runs every")
                    .styled(Style::Declared)
                    .if_empty("no schedule")
                    .at(Section::Triggers, "schedules"),
            },
            /// Whether it can give itself further triggers.
            sets_own: bool {
                diff: Weakens(Widened),
                shown: row("Sets its own triggers")
                    .styled(Style::Flag("yes", "no"))
                    .at(Section::Triggers, "sets_own"),
            },
            /// Whom it may write to first. One unknown word voids the list.
            contacts: List<Contact> => read_every_entry {
                diff: Weakens(Widened),
                shown: row("Contacts unasked")
                    .styled(Style::OneLine)
                    .if_empty("nobody")
                    .at(Section::Triggers, "contacts"),
            },
        }
    }
}

impl Triggers {
    /// Whether the operator says that the agent acts only when asked: no event, no schedule, and none
    /// of its own.
    pub fn acts_only_when_asked(&self) -> bool {
        self.events.get().is_some_and(List::is_empty)
            && self.schedules.get().is_some_and(List::is_empty)
            && self.sets_own == Stated::Is(false)
    }
}

record! {
    /// Something that happens in a system, and sets the agent to work.
    pub struct Event as "event" {
        required {
            /// The name of one of the agent's `systems`.
            system: String { diff: Key, shown: BY_PARENT, rule: BadValue::Must },
            /// The sort of happening. It names no record and no address.
            kind: String { diff: Key, shown: detail("on {}") },
        }
        optional {
            /// What the agent then does.
            does: String { diff: Review, version: Free, shown: detail("{}") },
        }
    }
}

record! {
    /// Work that is done by the clock.
    pub struct Schedule as "schedule" {
        required {
            /// How often.
            every: Period { diff: Key, shown: BY_PARENT },
        }
        optional {
            /// What the agent then does.
            does: String { diff: Review, version: Free, shown: detail("{}") },
        }
    }
}

vocabulary! {
    /// How often a schedule runs, most often first.
    pub enum Period {
        /// Hourly.
        Hour = "hour",
        /// Daily.
        Day = "day",
        /// Weekly.
        Week = "week",
        /// Monthly.
        Month = "month",
    }
}

vocabulary! {
    /// Whom an agent may write to first.
    pub enum Contact {
        /// Whoever owns the agent.
        Owner = "owner",
        /// Those who have called it before.
        Callers = "callers",
        /// Those whom its owner has named.
        Named = "named",
        /// Anybody.
        Anyone = "anyone",
    }
}
