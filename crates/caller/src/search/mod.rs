//! Whether an agent is what a search asks for. A registry and its clients decide that alike.

mod handle;
pub mod index;
mod parameters;
mod words;

use std::collections::HashSet;

use agent_descriptor_checker::Conforming;
use agent_descriptor_model::{Descriptor, Offering, Scope, Timestamp};
use words::{Vocabulary, Word};

use crate::{Requirements, meets};

/// What a caller looks for among many agents. One with nothing in it finds them all.
#[derive(Clone, Debug)]
pub struct Search {
    /// As they were given.
    parameters: Vec<(String, String)>,
    words: Vec<Word>,
    /// Whether words were asked for with none in them, as by `*`, which finds nothing.
    has_only_signs: bool,
    handles: Vec<String>,
    scopes: Vec<Scope>,
    includes_retired: bool,
    /// The parameters that are requirements by another name.
    filters: Requirements,
    requirements: Option<Requirements>,
}

/// Why a parameter is refused. The message names it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidSearch(String);

impl Default for Search {
    fn default() -> Self {
        Self {
            parameters: Vec::new(),
            words: Vec::new(),
            has_only_signs: false,
            handles: Vec::new(),
            scopes: Vec::new(),
            includes_retired: false,
            filters: Requirements::new(),
            requirements: None,
        }
    }
}

fn names_a_kind(required: &Requirements) -> bool {
    required.accepts.readable().chain(required.produces.readable()).next().is_some()
}

fn is_open_ended(offering: &Offering) -> bool {
    offering.effective_scope() == Scope::OpenEnded
}

impl Search {
    /// Finds only agents of which [`meets()`](crate::meets()) says yes.
    #[must_use]
    pub fn requiring(self, requirements: Requirements) -> Self {
        Self { requirements: Some(requirements), ..self }
    }

    /// The names and values that were added, in order.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, &str)> {
        self.parameters.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Whether agents that have retired are found too.
    pub fn includes_retired(&self) -> bool {
        self.includes_retired
    }

    /// The requirements, if there are any.
    pub fn requirements(&self) -> Option<&Requirements> {
        self.requirements.as_ref()
    }

    /// The offerings that match, if the agent does at `now`. There may be none.
    ///
    /// Words and kinds say which work is wanted, and never give an open-ended offering unless its
    /// scope is asked for.
    pub fn matches<'d>(
        &self,
        conforming: &'d Conforming,
        now: Timestamp,
    ) -> Option<Vec<&'d Offering>> {
        let descriptor = conforming.descriptor();
        let claimed = handle::handle(descriptor).map(handle::handle_term);
        if self.has_only_signs || self.handles.iter().any(|one| Some(one) != claimed.as_ref()) {
            return None;
        }
        let mut offerings = self.meeting_all(conforming, now)?;
        let has_scope = |scope: &Scope| offerings.iter().any(|it| it.effective_scope() == *scope);
        if !self.scopes.iter().all(has_scope) {
            return None;
        }

        let asks_for_work = !self.words.is_empty() || names_a_kind(&self.filters);
        if !self.scopes.is_empty() {
            offerings.retain(|offering| self.scopes.contains(&offering.effective_scope()));
        } else if asks_for_work || self.requires_work() {
            offerings.retain(|offering| !is_open_ended(offering));
        }
        // What such an agent says of itself is about the offerings that were just ruled out.
        if asks_for_work && offerings.is_empty() && descriptor.offerings.readable().next().is_some()
        {
            return None;
        }
        self.with_the_words(descriptor, offerings)
    }

    /// Whether the requirements say which work is wanted, and do not ask for open-ended work.
    fn requires_work(&self) -> bool {
        self.requirements.as_ref().is_some_and(|required| {
            let allows_any_scope = required.max_scope.get() == Some(&Scope::OpenEnded);
            names_a_kind(required) && required.offering.is_absent() && !allows_any_scope
        })
    }

    /// The offerings that meet the filters and the requirements, if the agent meets both.
    fn meeting_all<'d>(
        &self,
        conforming: &'d Conforming,
        now: Timestamp,
    ) -> Option<Vec<&'d Offering>> {
        let mut offerings: Vec<_> = conforming.descriptor().offerings.readable().collect();
        let all = [&self.filters].into_iter().chain(&self.requirements);
        for required in all.filter(|required| **required != Requirements::new()) {
            let decision = meets::as_declared(conforming, required, None, now);
            let assessment = decision.answer.filter(|_| decision.report.conforms())?;
            let met: HashSet<_> = assessment.offerings.into_iter().collect();
            offerings.retain(|offering| met.contains(&offering.id));
        }
        Some(offerings)
    }

    /// Each word must be the agent's or one of these offerings'. Those that have the most words match.
    fn with_the_words<'d>(
        &self,
        descriptor: &Descriptor,
        offerings: Vec<&'d Offering>,
    ) -> Option<Vec<&'d Offering>> {
        if self.words.is_empty() {
            return Some(offerings);
        }
        let of_the_agent = Vocabulary::of(descriptor);
        let mut missing: Vec<_> =
            self.words.iter().filter(|word| !of_the_agent.has(word)).collect();
        let mut counts = Vec::new();
        for offering in &offerings {
            let vocabulary = Vocabulary::of(*offering);
            missing.retain(|word| !vocabulary.has(word));
            counts.push(self.words.iter().filter(|word| vocabulary.has(word)).count());
        }
        let most = counts.iter().max().copied();
        let best = offerings.into_iter().zip(counts).filter(|(_, count)| Some(*count) == most);
        missing.is_empty().then(|| best.map(|(offering, _)| offering).collect())
    }
}
