//! Where in a registry's events a watch has got to.

use std::collections::HashSet;

use agent_descriptor_checker::json::Digest;

use crate::event_stream::Event;

/// The id that stands before a registry's first event.
const START: &str = "0";

/// Servers and proxies refuse a long header.
const MAX_ID_BYTES: usize = 1024;

/// Past this many events without an id to resume from, one may be told twice.
const MAX_REMEMBERED: usize = 10_000;

pub(super) struct Position {
    /// The id to resume from.
    id: Option<String>,
    /// The events since then, which will come again after a reconnection.
    passed: HashSet<Digest>,
}

/// Whether an id comes back unchanged when it is sent in a header.
pub(super) fn can_resume_from(id: &str) -> bool {
    (1..=MAX_ID_BYTES).contains(&id.len())
        && id.trim() == id
        && id.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic())
}

fn fingerprint(event: &Event) -> Option<Digest> {
    Some(Digest::of(format!("{}\n{}", event.id.as_ref()?, event.data).as_bytes()))
}

impl Position {
    pub(super) fn new(id: Option<String>) -> Self {
        Self { id, passed: HashSet::new() }
    }

    pub(super) fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    pub(super) fn has_passed(&self, event: &Event) -> bool {
        fingerprint(event).is_some_and(|event| self.passed.contains(&event))
    }

    pub(super) fn pass(&mut self, event: &Event) {
        match &event.id {
            Some(id) if self.id.as_ref() == Some(id) => {}
            Some(id) if can_resume_from(id) => *self = Self::new(Some(id.clone())),
            _ if self.passed.len() < MAX_REMEMBERED => self.passed.extend(fingerprint(event)),
            _ => {}
        }
    }

    /// Gives up an id that the registry refuses, and says what follows.
    pub(super) fn fall_back(&mut self) -> &'static str {
        if self.id() == Some(START) {
            self.id = None;
            "only events from now on will come"
        } else {
            self.id = Some(START.into());
            "starting again from its first event"
        }
    }
}
