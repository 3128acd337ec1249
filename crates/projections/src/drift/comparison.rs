//! The steps that every kind of comparison is made of. `theirs` is a place in the projection, and
//! `ours` a pointer into the Descriptor.

use std::collections::{HashMap, HashSet};

use agent_descriptor_checker::{
    Conforming, Severity,
    json::{Digest, Node, Pointer, Value},
};
use agent_descriptor_diagnostics::{Document, Findings, quoted, shown};
use agent_descriptor_model::{Descriptor, Offering};

use super::{DIGEST_STALE, DRIFT, NOT_COMPARED};

pub(crate) struct Comparison<'c, 'f> {
    pub(crate) conforming: &'c Conforming,
    pub(crate) descriptor: &'c Descriptor,
    /// The Descriptor's document.
    pub(crate) document: &'c Document<'c>,
    /// The findings on the projection.
    pub(crate) findings: &'c mut Findings<'f>,
}

/// An offering and the entry of a projection that stands for it.
pub(crate) struct Pair<'c, 'f> {
    pub(crate) index: usize,
    pub(crate) offering: &'c Offering,
    pub(crate) entry: &'f Node<'f>,
}

impl Pair<'_, '_> {
    pub(crate) fn ours(&self, member: &str) -> String {
        format!("/offerings/{}/{member}", self.index)
    }
}

impl<'c, 'f> Comparison<'c, 'f> {
    pub(crate) fn root(&self) -> &'f Node<'f> {
        self.findings.root()
    }

    pub(crate) fn disagree(
        &mut self,
        severity: Severity,
        theirs: &Node<'_>,
        ours: &str,
        message: impl std::fmt::Display,
    ) {
        self.findings
            .report_as(severity, &DRIFT, theirs, message)
            .related(self.document.place(ours));
    }

    pub(crate) fn not_compared(&mut self, theirs: &Node<'_>, message: impl std::fmt::Display) {
        self.findings.report(&NOT_COMPARED, theirs, message);
    }

    /// A member that the projection must have, with the Descriptor's text.
    pub(crate) fn text(&mut self, parent: &Node<'_>, member: &str, ours: &str, expected: &str) {
        self.member(Severity::Error, parent, member, ours, Some(&expected.into()));
    }

    /// A member of the projection against the value derived for it. `one_sided` is how much it matters
    /// when only one of the two states it.
    pub(crate) fn member(
        &mut self,
        one_sided: Severity,
        parent: &Node<'_>,
        member: &str,
        ours: &str,
        expected: Option<&Node<'_>>,
    ) {
        let found = parent.get(member).filter(|found| *found.value() != Value::Null);
        match (found, expected) {
            (Some(found), Some(expected)) => self.value(member, found, ours, expected),
            (None, None) => {}
            _ => self.differ(one_sided, member, found.unwrap_or(parent), found, ours, expected),
        }
    }

    fn differ(
        &mut self,
        severity: Severity,
        what: &str,
        at: &Node<'_>,
        found: Option<&Node<'_>>,
        ours: &str,
        expected: Option<&Node<'_>>,
    ) {
        let [found, expected] = [found, expected]
            .map(|value| value.map_or("not stated".into(), |value| shown(what, value)));
        self.disagree(
            severity,
            at,
            ours,
            format_args!("`{what}` is {found} here, and {expected} in the Descriptor"),
        );
    }

    /// Descends to the smallest parts that differ. The order of a list is no fact.
    fn value(&mut self, what: &str, found: &Node<'_>, ours: &str, expected: &Node<'_>) {
        // A copy may also carry the Descriptor's own spelling, unknown members and all.
        let verbatim = || {
            ours.parse().ok().and_then(|pointer: Pointer| self.document.root().resolve(&pointer))
        };
        if found == expected || found.as_str().is_none() && verbatim() == Some(found) {
            return;
        }
        match (found.value(), expected.value()) {
            (Value::Object(theirs), Value::Object(derived)) => {
                let extra =
                    theirs.members().iter().filter(|member| derived.get(member.name()).is_none());
                for name in derived
                    .members()
                    .iter()
                    .chain(extra)
                    .map(agent_descriptor_checker::json::Member::name)
                {
                    self.member(
                        Severity::Error,
                        found,
                        name,
                        &format!("{ours}{}", Pointer::root().child(name)),
                        derived.get(name),
                    );
                }
            }
            (Value::Array(theirs), Value::Array(derived)) => {
                let theirs_by_key: HashMap<_, _> =
                    theirs.iter().map(|entry| (key(entry), entry)).collect();
                let derived_keys: HashSet<_> = derived.iter().map(key).collect();
                let same_keys = theirs_by_key.len() == derived_keys.len()
                    && derived_keys.iter().all(|key| theirs_by_key.contains_key(key));
                if !same_keys || theirs.len() != derived.len() {
                    return self.differ(
                        Severity::Error,
                        what,
                        found,
                        Some(found),
                        ours,
                        Some(expected),
                    );
                }
                for (index, entry) in derived.iter().enumerate() {
                    if let Some(found) = theirs_by_key.get(&key(entry)) {
                        self.value(what, found, &format!("{ours}/{index}"), entry);
                    }
                }
            }
            _ => self.differ(Severity::Error, what, found, Some(found), ours, Some(expected)),
        }
    }

    /// Pairs the entries of a projection's list with offerings, and reports those on one side only.
    /// `ids` gives the offering ids that an entry's id could stand for, the likeliest first.
    pub(crate) fn pair(
        &mut self,
        parent: &'f Node<'f>,
        list: &str,
        ids: impl Fn(&str) -> Vec<&str>,
    ) -> Vec<Pair<'c, 'f>> {
        let by_id: HashMap<_, _> = self
            .descriptor
            .offerings
            .indexed()
            .map(|(index, offering)| (&*offering.id, (index, offering)))
            .collect();
        let (mut pairs, mut paired) = (Vec::new(), HashSet::new());
        for entry in parent.items(list) {
            let id = entry.text("id").unwrap_or_default();
            match ids(id).into_iter().find_map(|id| by_id.get(id)) {
                Some(&(index, offering)) if paired.insert(index) => {
                    pairs.push(Pair { index, offering, entry });
                }
                Some((index, _)) => self.disagree(
                    Severity::Error,
                    entry,
                    &format!("/offerings/{index}"),
                    format_args!(
                        "{} is offered again here, and once in the Descriptor",
                        quoted(id)
                    ),
                ),
                None => self.disagree(
                    Severity::Error,
                    entry,
                    "/offerings",
                    format_args!("{} is offered here, and not in the Descriptor", quoted(id)),
                ),
            }
        }
        for (index, offering) in
            self.descriptor.offerings.indexed().filter(|(index, _)| !paired.contains(index))
        {
            let message =
                format!("{} is offered in the Descriptor, and not here", quoted(&offering.id));
            self.disagree(
                Severity::Error,
                parent.get(list).unwrap_or(parent),
                &format!("/offerings/{index}"),
                message,
            );
        }
        pairs
    }

    /// An offering's sentence, or its name where it has none.
    pub(crate) fn sentence(&mut self, pair: &Pair<'_, '_>) {
        let ours = pair.ours(if pair.offering.does.is_silent() { "name" } else { "does" });
        self.text(
            pair.entry,
            "description",
            &ours,
            pair.offering.does.get().unwrap_or(&pair.offering.name),
        );
    }

    /// The `digest` of a pointer to the Descriptor.
    pub(crate) fn digest(&mut self, pointer: Option<&Node<'_>>) {
        let Some(pointer) = pointer else {
            return self.not_compared(
                self.root(),
                "there is no pointer to a Descriptor, so which version this came from is unknown",
            );
        };
        self.digest_at(pointer.text("digest"), pointer.get("digest").unwrap_or(pointer));
    }

    /// The digest that is stated at a place.
    pub(crate) fn digest_at(&mut self, stated: Option<&str>, at: &Node<'_>) {
        let actual = self.conforming.digest();
        if stated.and_then(|digest| digest.parse::<Digest>().ok()) != Some(actual) {
            let message = format!(
                "the digest is {} here, and the Descriptor's is {actual}",
                stated.map_or("not stated".into(), quoted)
            );
            self.findings.report(&DIGEST_STALE, at, message).related(self.document.place(""));
        }
    }

    /// A member that holds the subject's key.
    pub(crate) fn subject(&mut self, parent: &Node<'_>, member: &str) {
        match self.descriptor.subject.get() {
            Some(subject) => self.text(parent, member, "/subject/id", &subject.id),
            None => self.not_compared(
                parent,
                format_args!(
                    "the Descriptor is a draft, so `{member}` has nothing to be compared with"
                ),
            ),
        }
    }
}

/// What tells one entry of a list from the others.
fn key(entry: &Node<'_>) -> String {
    ["id", "standard", "service"]
        .iter()
        .find_map(|member| entry.get(member))
        .unwrap_or(entry)
        .to_canonical()
}
