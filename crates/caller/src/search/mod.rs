//! Whether an agent is what a search asks for. A registry and its clients decide that alike.

mod english;
mod entry;
mod folding;
mod handle;
pub mod index;
mod parameters;
mod passage;
mod words;

use std::collections::HashSet;

use agent_descriptor_checker::Conforming;
use agent_descriptor_model::{Descriptor, Offering, Scope, Timestamp};
use passage::Passage;
use words::Word;

use crate::{Requirements, meets};

/// What a caller looks for among many agents. One with nothing in it finds them all.
#[derive(Clone, Debug)]
pub struct Search {
    /// As they were given.
    parameters: Vec<(String, String)>,
    /// The text of every `q`. It may have no words, as `*` has none.
    query: String,
    words: Vec<Word<'static>>,
    handles: Vec<String>,
    scopes: Vec<Scope>,
    includes_retired: bool,
    /// The parameters that are requirements by another name.
    filters: Requirements,
    requirements: Option<Requirements>,
    /// What its listing calls the one agent that is being judged.
    listed_name: Option<String>,
}

/// Why a parameter is refused. The message names it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidSearch(String);

impl Default for Search {
    fn default() -> Self {
        Self {
            parameters: Vec::new(),
            query: String::new(),
            words: Vec::new(),
            handles: Vec::new(),
            scopes: Vec::new(),
            includes_retired: false,
            filters: Requirements::new(),
            requirements: None,
            listed_name: None,
        }
    }
}

fn names_a_kind(required: &Requirements) -> bool {
    required.accepts.readable().chain(required.produces.readable()).next().is_some()
}

fn is_open_ended(offering: &Offering) -> bool {
    offering.effective_scope() == Scope::OpenEnded
}

fn with_the_most<T>(counted: Vec<(T, usize)>) -> Vec<T> {
    let most = counted.iter().map(|(_, count)| *count).max();
    counted.into_iter().filter(|(_, count)| Some(*count) == most).map(|(one, _)| one).collect()
}

impl Search {
    /// Finds only agents of which [`meets()`](crate::meets()) says yes.
    #[must_use]
    pub fn requiring(self, requirements: Requirements) -> Self {
        Self { requirements: Some(requirements), ..self }
    }

    /// The same search, to judge an agent whose listing gives this name. That counts if its Descriptor has none.
    #[must_use]
    pub fn for_one_listed_as(&self, name: Option<&str>) -> Self {
        Self { listed_name: name.map(String::from), ..self.clone() }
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
    /// The agent must pass every filter, and have one of the words unless they are its key, handle or
    /// name. Words and kinds say which work is wanted, and never give an open-ended offering unless its
    /// scope is asked for.
    pub fn matches<'d>(
        &self,
        conforming: &'d Conforming,
        now: Timestamp,
    ) -> Option<Vec<&'d Offering>> {
        let descriptor = conforming.descriptor();
        self.admits(conforming, now).filter(|offerings| {
            self.query.is_empty()
                || self.names(descriptor)
                || !self.words_in(descriptor, offerings).is_empty()
        })
    }

    /// As [`Self::matches`], for an agent that need have none of the words. A registry with a model
    /// finds such agents by their meaning.
    pub fn admits<'d>(
        &self,
        conforming: &'d Conforming,
        now: Timestamp,
    ) -> Option<Vec<&'d Offering>> {
        let descriptor = conforming.descriptor();
        let claimed = handle::handle(descriptor).map(handle::handle_term);
        if self.handles.iter().any(|one| Some(one) != claimed.as_ref()) {
            return None;
        }
        let mut offerings = self.meeting_all(conforming, now)?;
        let has_scope = |scope: &Scope| offerings.iter().any(|it| it.effective_scope() == *scope);
        if !self.scopes.iter().all(has_scope) {
            return None;
        }

        let asks_for_work = self.asks_for_work();
        if !self.scopes.is_empty() {
            offerings.retain(|offering| self.scopes.contains(&offering.effective_scope()));
        } else if (asks_for_work || self.requires_work()) && !self.names(descriptor) {
            offerings.retain(|offering| !is_open_ended(offering));
        }
        // What such an agent says of itself is about the offerings that were just ruled out.
        if asks_for_work && offerings.is_empty() && descriptor.offerings.readable().next().is_some()
        {
            return None;
        }
        if self.words.is_empty() {
            return Some(offerings);
        }
        let count = |offering| (offering, self.found_in(&[Passage::of_offering(offering)]).len());
        Some(with_the_most(offerings.into_iter().map(count).collect()))
    }

    /// The words, as they were typed, that the agent itself or one of these offerings has.
    pub fn words_in(&self, descriptor: &Descriptor, offerings: &[&Offering]) -> Vec<&str> {
        if self.words.is_empty() {
            return Vec::new();
        }
        let of_offerings = offerings.iter().map(|offering| Passage::of_offering(offering));
        let own = Passage::of_agent(descriptor, self.listed_name.as_deref());
        self.found_in(&of_offerings.chain([own]).collect::<Vec<_>>())
    }

    fn found_in(&self, passages: &[Passage]) -> Vec<&str> {
        let terms: HashSet<_> = passages.iter().flat_map(Passage::terms).collect();
        let found = self.words.iter().filter(|word| terms.contains(word.term.as_str()));
        found.map(|word| &*word.text).collect()
    }

    fn naming_terms(&self) -> [String; 2] {
        [handle::title_term(&self.query), handle::key_term(&self.query)]
    }

    /// Whether the query is the agent's key, handle or name.
    fn names(&self, descriptor: &Descriptor) -> bool {
        let asked = self.naming_terms();
        let mut own = handle::naming_terms(descriptor, self.listed_name.as_deref());
        !self.query.is_empty() && own.any(|it| asked.contains(&it))
    }

    fn asks_for_work(&self) -> bool {
        !self.query.is_empty() || names_a_kind(&self.filters)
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
}
