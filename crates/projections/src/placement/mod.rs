//! Where an AgentDoc has each fact of a Descriptor, as the member table decides. The JSON, the page,
//! the named silences and drift all start here.

pub(crate) mod offering;
pub(crate) mod paths;
pub(crate) mod value;

use agent_descriptor_checker::json::{Node, Object};
pub(crate) use agent_descriptor_model::__private::table::{
    self, Diff, Drawing, Form, Home, Look, Member, Section, Shown, Style, Table,
};
use agent_descriptor_model::{Descriptor, Edition, JobMemory};

use crate::projector::tree;

/// The tag of an assembler's signature. It is ours.
pub(crate) const ASSEMBLY_TAG: &str = "agentdoc-assembly-v1";

/// A member of a Descriptor that has a place of its own in an AgentDoc.
pub(crate) struct Fact {
    pub(crate) member: &'static Member,
    /// The members that lead to it, outermost first. It is the last.
    pub(crate) path: Vec<&'static Member>,
    pub(crate) home: Home,
    /// As the model reads it, with `null` for a lost entry. `None` when it is not stated.
    pub(crate) read: Option<Node<'static>>,
}

/// Every such member in an edition's layout, stated or not, in the order of the table.
pub(crate) fn facts(descriptor: &Descriptor, layout: Edition) -> Vec<Fact> {
    let mut facts = Vec::new();
    gather(table::of::<Descriptor>(), Some(&tree(descriptor)), &[], layout, &mut facts);
    facts
}

fn gather(
    table: &Table,
    object: Option<&Node<'static>>,
    outer: &[&'static Member],
    layout: Edition,
    facts: &mut Vec<Fact>,
) {
    for member in table.members.iter().filter(|member| !member.is_retired_in(layout)) {
        let read = object.and_then(|object| object.get(member.name()));
        let (path, shown) = ([outer, &[member]].concat(), &member.decided.shown);
        let home = if layout.at_least(Edition::V0_42) { shown.later_home } else { shown.home };
        if let Some(home) = home {
            let fact = Fact { member, path: path.clone(), home, read: read.cloned() };
            // Of two members with one place, the first has it only if it is stated.
            match facts.iter_mut().find(|earlier| earlier.home == home) {
                Some(earlier) if earlier.read.is_none() => *earlier = fact,
                Some(_) => {}
                None => facts.push(fact),
            }
        }
        if let Form::Record(parts) = member.form {
            gather(parts, read, &path, layout, facts);
        }
    }
}

/// Whether the agent says that it remembers across jobs.
pub(crate) fn remembers(descriptor: &Descriptor) -> bool {
    let memory = descriptor.data_use.get().and_then(|data_use| data_use.memory.get());
    memory == Some(&JobMemory::RemembersAcrossJobs)
}

impl Fact {
    pub(crate) fn shown(&self) -> &'static Shown {
        &self.member.decided.shown
    }

    pub(crate) fn is_drawn_as(&self, drawing: Drawing) -> bool {
        matches!(self.shown().look, Look::Drawn(own) if own == drawing)
    }

    pub(crate) fn is_retired_in(&self, edition: Edition) -> bool {
        self.path.iter().any(|member| member.is_retired_in(edition))
    }

    pub(crate) fn has_other_sources(&self) -> bool {
        self.path.iter().any(|member| member.decided.shown.has_other_sources)
    }

    /// The value that the JSON has, and whether a list in it lost an entry.
    pub(crate) fn json(&self, descriptor: &Descriptor) -> (Option<Node<'static>>, bool) {
        // The chapter gives this absence a meaning, so it is no silence.
        if self.is_drawn_as(Drawing::Settings) && descriptor.run_config.is_absent() {
            return (Some(Vec::new().into()), false);
        }
        let Some(read) = &self.read else { return (None, false) };
        if self.is_drawn_as(Drawing::Retention) {
            return (read.get("max_days").cloned(), false);
        }
        if self.is_drawn_as(Drawing::Offerings) {
            let offerings = descriptor.offerings.readable();
            let (entries, losses): (Vec<_>, Vec<_>) =
                offerings.map(|one| offering::entry(descriptor, one)).unzip();
            return (Some(entries.into()), losses.contains(&true));
        }
        let mut is_incomplete = false;
        let value = value::written(self.member.form, read, &mut is_incomplete);
        (value.map(|value| self.styled(value)), is_incomplete)
    }

    fn styled(&self, value: Node<'static>) -> Node<'static> {
        let restyle: fn(&Node<'static>) -> Object<'static> = match self.shown().style {
            Style::Names => |name| Object::new().with("name", name.clone()),
            Style::Declared => {
                |entry| entry.as_object().cloned().unwrap_or_default().with("state", "declared")
            }
            _ => return value,
        };
        let entries = value.as_array().unwrap_or_default();
        entries.iter().map(|entry| restyle(entry).into()).collect::<Vec<_>>().into()
    }
}
