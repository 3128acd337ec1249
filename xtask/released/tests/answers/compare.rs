//! Whether a later answer still holds all of a released one.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

/// What differs, by pointer into the released answer.
pub(crate) type Differences = BTreeMap<String, String>;

/// Strings that must stay, but may change: the operation, and the place. `*` stands for any.
const MAY_CHANGE: [(&str, &str); 8] = [
    // Wording.
    ("*", "/findings/*/message"),
    ("*", "/findings/*/help"),
    ("meets", "/requirements/*/declared"),
    ("project-a2a", "/document/capabilities/extensions/*/description"),
    ("project-agentdoc", "/document/sources/*/disagreements/*"),
    ("project-manifest", "/document/evidence/attestation"),
    // Signatures over a document that may grow.
    ("project-a2a", "/document/signatures/*/signature"),
    ("project-sow", "/document/signatures/*/sig"),
];

/// Lists in any order, which may gain entries.
const SETS: [(&str, &str); 1] = [("project-agentdoc", "/document/not_stated")];

pub(crate) struct Comparison<'a> {
    operation: &'a str,
    differences: Differences,
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(operation: &'a str) -> Self {
        Self { operation, differences: Differences::new() }
    }

    pub(crate) fn finish(self) -> Differences {
        self.differences
    }

    pub(super) fn report(&mut self, pointer: &str, difference: String) {
        self.differences.entry(pointer.into()).or_insert(difference);
    }

    /// A new finding has no place in the released answer, so it goes by its rule.
    pub(super) fn report_gained(&mut self, finding: &Value) {
        let rule = finding["rule"].as_str().unwrap_or_default();
        self.report(&format!("/findings/-/{rule}"), format!("is new: {finding}"));
    }

    /// Compares what the two answers have at `pointer`.
    pub(crate) fn hold(&mut self, pointer: &str, released: &Value, today: Option<&Value>) {
        let Some(today) = today else {
            return self.report(pointer, format!("was {released}, and is gone"));
        };
        match (released, today) {
            (Value::Object(released), Value::Object(today)) => {
                for (name, value) in released {
                    let escaped = name.replace('~', "~0").replace('/', "~1");
                    self.hold(&format!("{pointer}/{escaped}"), value, today.get(name));
                }
            }
            (Value::Array(released), Value::Array(today)) => {
                self.hold_list(pointer, released, today);
            }
            (Value::String(_), Value::String(_)) if self.is_among(&MAY_CHANGE, pointer) => {}
            _ if released == today => {}
            _ => self.report(pointer, format!("was {released}, and is {today}")),
        }
    }

    fn hold_list(&mut self, pointer: &str, released: &[Value], today: &[Value]) {
        if pointer == "/findings" {
            return self.hold_findings(released, today);
        }
        let is_set = self.is_among(&SETS, pointer);
        for (index, entry) in released.iter().enumerate() {
            let same =
                if is_set { today.iter().find(|one| *one == entry) } else { today.get(index) };
            self.hold(&format!("{pointer}/{index}"), entry, same);
        }
        if !is_set {
            for (index, entry) in today.iter().enumerate().skip(released.len()) {
                self.report(&format!("{pointer}/{index}"), format!("is new: {entry}"));
            }
        }
    }

    /// Each released finding takes one of today's for its own. Of the rest, none may be an error.
    fn hold_findings(&mut self, released: &[Value], today: &[Value]) {
        let mut unmatched: HashMap<_, Vec<_>> = HashMap::new();
        for finding in today {
            unmatched.entry(identity(finding)).or_default().push(finding);
        }
        for (index, finding) in released.iter().enumerate() {
            let pointer = format!("/findings/{index}");
            let alike = unmatched.entry(identity(finding)).or_default();
            let closest = (0..alike.len()).min_by_key(|&candidate| {
                let mut trial = Self::new(self.operation);
                trial.hold(&pointer, finding, Some(alike[candidate]));
                trial.differences.len()
            });
            self.hold(&pointer, finding, closest.map(|candidate| alike.remove(candidate)));
        }
        for finding in unmatched.into_values().flatten() {
            if finding["severity"] != "warning" && finding["severity"] != "note" {
                self.report_gained(finding);
            }
        }
    }

    fn is_among(&self, places: &[(&str, &str)], pointer: &str) -> bool {
        let fits = |(pattern, text): (&str, &str)| pattern == "*" || pattern == text;
        places.iter().any(|(operation, place)| {
            fits((operation, self.operation))
                && place.split('/').count() == pointer.split('/').count()
                && place.split('/').zip(pointer.split('/')).all(fits)
        })
    }
}

pub(super) fn findings_of(result: &Value) -> &[Value] {
    result["findings"].as_array().map_or(&[], Vec::as_slice)
}

/// What makes a finding the same finding.
pub(super) fn identity(finding: &Value) -> [Option<&str>; 3] {
    ["rule", "severity", "pointer"].map(|member| finding[member].as_str())
}

mod tests {
    use serde_json::{Value, json};

    use super::Comparison;

    fn differing(operation: &str, released: &Value, today: &Value) -> Vec<String> {
        let mut comparison = Comparison::new(operation);
        comparison.hold("", released, Some(today));
        comparison.finish().into_keys().collect()
    }

    #[test]
    fn only_objects_may_grow() {
        let released = json!({"a/b": 1, "list": [{"c": null}]});
        let differing = |today| differing("read", &released, &today);
        assert!(differing(json!({"a/b": 1, "list": [{"c": null, "d": 1}], "e": 1})).is_empty());
        assert_eq!(differing(json!({"a/b": 2, "list": [{}]})), ["/a~1b", "/list/0/c"]);
        assert_eq!(differing(json!({"a/b": 1, "list": []})), ["/list/0"]);
        assert_eq!(differing(json!({"a/b": 1, "list": [{"c": null}, 2]})), ["/list/1"]);
    }

    #[test]
    fn wording_is_free_only_in_its_own_place() {
        let answer = |text| json!({"requirements": [{"declared": text}], "message": text});
        let (released, today) = (answer("a"), answer("b"));
        assert_eq!(differing("meets", &released, &today), ["/message"]);
        assert_eq!(differing("read", &released, &today), ["/message", "/requirements/0/declared"]);
    }

    #[test]
    fn a_set_may_gain_and_not_lose() {
        let answer = |names: &[&str]| json!({"document": {"not_stated": names}});
        let differing = |today| differing("project-agentdoc", &answer(&["a", "b"]), &today);
        assert!(differing(answer(&["c", "b", "a"])).is_empty());
        assert_eq!(differing(answer(&["b", "c"])), ["/document/not_stated/0"]);
    }

    #[test]
    fn findings_stay_and_gain_no_error() {
        let answer = |findings: &[(&str, &str)]| {
            let finding = |&(rule, severity)| json!({"rule": rule, "severity": severity});
            json!({"findings": findings.iter().map(finding).collect::<Value>()})
        };
        let old = ("old", "warning");
        let differing = |today: &[_]| differing("check", &answer(&[old, old]), &answer(today));
        assert!(differing(&[("new", "note"), old, ("new", "warning"), old]).is_empty());
        assert_eq!(differing(&[old]), ["/findings/1"]);
        assert_eq!(differing(&[old, ("old", "note")]), ["/findings/1"]);
        assert_eq!(differing(&[old, old, ("new", "error")]), ["/findings/-/new"]);
    }
}
