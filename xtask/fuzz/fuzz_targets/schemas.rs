//! The input is a list of two schemas and some values. No value disproves that one schema contains the other.
#![no_main]

use agent_descriptor_json_schema::{Comparer, Containment, Vetter, json};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(root) = json::parse(bytes) else { return };
    let Some([outer, inner, values @ ..]) = root.as_array() else { return };
    let mut vetter = Vetter::default();
    let (Ok(outer), Ok(inner)) = (vetter.vet(outer), vetter.vet(inner)) else { return };
    let is_contained = Comparer::default().contains(&outer, &inner) == Containment::Yes;
    for value in values.iter().filter_map(|value| serde_json::to_value(value).ok()) {
        if let (Ok(wide), Ok(narrow)) = (outer.misfits(&value), inner.misfits(&value)) {
            assert!(!is_contained || wide.is_empty() || !narrow.is_empty(), "{value} disproves it");
        }
    }
});
