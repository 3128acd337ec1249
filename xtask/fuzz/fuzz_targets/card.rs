//! Importing a card gives a conforming draft or a refusal, and inspecting one points into it.
#![no_main]

mod places;

use std::sync::LazyLock;

use agent_descriptor_checker::{Conforming, Finding, Options, check};
use agent_descriptor_projections::{Inspector, draft_from_card};

static EXAMPLE: LazyLock<Conforming> = LazyLock::new(|| {
    let bytes = include_bytes!("../../../docs/examples/clause-reviewer.json");
    Conforming::check(bytes, &Options::new()).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options::new().with_now("2026-01-01T00:00:00Z".parse().unwrap());
    let inspector = Inspector::new(&options);
    places::assert_inside(&inspector.card(bytes).findings, bytes);
    // Drift has places in two documents, so it is only required to give a report.
    serde_json::to_string(&inspector.drift(&EXAMPLE, bytes)).unwrap();

    match draft_from_card(bytes, &options) {
        Ok((draft, guesses)) => {
            assert!(check(draft.bytes(), &options).ok());
            assert!(!guesses.iter().any(Finding::is_error));
            places::assert_inside(&guesses, bytes);
            serde_json::to_string(&inspector.drift(&draft, bytes)).unwrap();
        }
        Err(refusal) => {
            assert!(!refusal.ok());
            places::assert_inside(&refusal.findings, bytes);
        }
    }
});
