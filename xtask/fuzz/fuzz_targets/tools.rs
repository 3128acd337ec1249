//! A list of MCP tools gives a conforming draft or a refusal, and the draft breaks no caller of itself.
#![no_main]

mod places;

use agent_descriptor_caller::{DiffOptions, diff};
use agent_descriptor_checker::{Options, check};
use agent_descriptor_projections::Adoption;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options::new();
    match Adoption::from_tools(bytes, &options) {
        Ok(Adoption { draft, guesses, .. }) => {
            assert!(check(draft.bytes(), &options).ok());
            places::assert_inside(&guesses, bytes);
            let mut strictly = DiffOptions::default();
            strictly.deny_breaking = true;
            assert!(diff(&draft, &draft, strictly).report.ok());
        }
        Err(refusal) => {
            assert!(!refusal.ok());
            places::assert_inside(&refusal.findings, bytes);
        }
    }
});
