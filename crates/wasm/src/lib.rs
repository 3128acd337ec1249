//! The operations, for JavaScript. `npm/src/instance.ts` is the only caller.
//!
//! Documents cross as bytes, and arguments and answers as JSON. Nothing is decided here.

#![allow(clippy::float_cmp, reason = "wasm-bindgen compares the number of an enum as a float")]

#[cfg(feature = "full")]
mod guard;

use std::collections::VecDeque;

use agent_descriptor_operations::{self as operations, Error};
#[cfg(feature = "full")]
pub use guard::{Guard, Judged, Site};
use wasm_bindgen::prelude::wasm_bindgen;

/// The documents of a call, which are handed over one by one.
#[wasm_bindgen]
#[derive(Default)]
pub struct Call {
    documents: Vec<(String, Vec<u8>)>,
}

#[wasm_bindgen]
impl Call {
    /// A call with no documents yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a document. A name is repeated for a list.
    pub fn add(&mut self, name: String, bytes: Vec<u8>) {
        self.documents.push((name, bytes));
    }

    /// `arguments` is a JSON object or empty, and `clock` is the time in seconds since 1970.
    pub fn perform(self, operation: &str, arguments: &[u8], clock: i64) -> Reply {
        let mut call = operations::Call::new(operation, arguments).with_clock(clock);
        for (name, bytes) in self.documents {
            call = call.with_document(name, bytes);
        }
        let answer = if cfg!(feature = "full") { call.perform() } else { call.judge() };
        let (outcome, text, documents) = match answer {
            Ok(reply) => (Outcome::Answered, reply.answer, reply.documents),
            // A report holds only strings, numbers and lists, which always serialize.
            Err(Error::Refused(report)) => {
                (Outcome::Refused, serde_json::to_string(&report).unwrap_or_default(), Vec::new())
            }
            Err(error) => (Outcome::Misused, error.to_string(), Vec::new()),
        };
        Reply { outcome, text, documents: documents.into() }
    }
}

/// What the text of a [`Reply`] is.
#[wasm_bindgen]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The answer, as JSON.
    Answered,
    /// The report that says why nothing was produced, as JSON.
    Refused,
    /// A message about the programmer's mistake.
    Misused,
}

/// What came of a [`Call`].
#[wasm_bindgen]
pub struct Reply {
    outcome: Outcome,
    text: String,
    documents: VecDeque<(&'static str, Vec<u8>)>,
}

#[wasm_bindgen]
impl Reply {
    /// What the text is.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Takes the text out.
    #[wasm_bindgen(js_name = takeText)]
    pub fn take_text(&mut self) -> String {
        std::mem::take(&mut self.text)
    }

    /// The name of the next document that was produced, if any is left.
    #[wasm_bindgen(js_name = nextName)]
    pub fn next_name(&self) -> Option<String> {
        self.documents.front().map(|(name, _)| (*name).to_owned())
    }

    /// Takes that document out.
    #[wasm_bindgen(js_name = takeDocument)]
    pub fn take_document(&mut self) -> Vec<u8> {
        self.documents.pop_front().map(|(_, bytes)| bytes).unwrap_or_default()
    }
}

/// Whether the client's address policy forbids this IP address. Text that is none counts as private.
#[cfg(feature = "full")]
#[wasm_bindgen(js_name = isPrivateAddress)]
pub fn is_private_address(address: &str) -> bool {
    address.parse().map_or(true, operations::checker::scan::is_private_ip)
}

/// The size of the instance's memory, in pages of 64 KiB.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen(js_name = memoryPages)]
pub fn memory_pages() -> usize {
    std::arch::wasm32::memory_size::<0>()
}
