//! Whether the `jsonschema` crate can compare schemas that have `multipleOf`.
//!
//! It moves each bound to the nearest common multiple, and panics if that is no 64-bit integer.

use std::collections::BTreeSet;

use serde_json::Value;

/// Half of the range, so that rounding cannot matter.
const ROOM: f64 = 4.6e18;

/// Whether no bound of these documents can be moved out of that range.
pub(crate) fn stay_in_range(documents: [&Value; 2]) -> bool {
    let mut seen = Seen::default();
    for document in documents {
        seen.add(document);
    }
    // No common multiple is larger than the product of the steps' digits.
    let digits = |step: &String| step.replace('.', "").parse().unwrap_or(f64::INFINITY);
    seen.steps.is_empty() || seen.bound + seen.steps.iter().map(digits).product::<f64>() < ROOM
}

#[derive(Default)]
struct Seen {
    /// Each `multipleOf`, written without an exponent.
    steps: BTreeSet<String>,
    /// The number that is farthest from zero. One in `const` or `enum` becomes a bound when it is negated.
    bound: f64,
}

impl Seen {
    fn add(&mut self, value: &Value) {
        match value {
            Value::Number(number) => {
                self.bound = self.bound.max(number.as_f64().map_or(f64::INFINITY, f64::abs));
            }
            Value::Array(entries) => entries.iter().for_each(|entry| self.add(entry)),
            Value::Object(object) => {
                let step = object.get("multipleOf").and_then(Value::as_f64);
                self.steps.extend(step.map(|step| step.to_string()));
                object.values().for_each(|inner| self.add(inner));
            }
            _ => {}
        }
    }
}
