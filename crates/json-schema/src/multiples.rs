//! Whether the `jsonschema` crate can compare schemas that have `multipleOf`.
//!
//! It moves each bound to the nearest common multiple, and panics if that is no 64-bit integer.

use std::collections::BTreeSet;

use serde_json::Value;

const BOUNDS: [&str; 4] = ["minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"];

/// Half of the range, so that rounding cannot matter.
const ROOM: f64 = 4.6e18;

/// Whether no bound of these documents can be moved out of that range.
pub(crate) fn stay_in_range(documents: [&Value; 2]) -> bool {
    let mut seen = Seen::default();
    documents.into_iter().for_each(|document| seen.add(document));
    // No common multiple is larger than the product of the steps' digits.
    let digits = |step: &String| step.replace('.', "").parse().unwrap_or(f64::INFINITY);
    seen.steps.is_empty() || seen.bound + seen.steps.iter().map(digits).product::<f64>() < ROOM
}

#[derive(Default)]
struct Seen {
    /// Each `multipleOf`, written without an exponent.
    steps: BTreeSet<String>,
    /// The bound that is farthest from zero.
    bound: f64,
}

impl Seen {
    fn add(&mut self, value: &Value) {
        match value {
            Value::Array(entries) => entries.iter().for_each(|entry| self.add(entry)),
            Value::Object(object) => {
                let number = |keyword| object.get(keyword).and_then(Value::as_f64);
                self.steps.extend(number("multipleOf").map(|step| step.to_string()));
                let bounds = BOUNDS.into_iter().filter_map(number).map(f64::abs);
                self.bound = bounds.fold(self.bound, f64::max);
                object.values().for_each(|inner| self.add(inner));
            }
            _ => {}
        }
    }
}
