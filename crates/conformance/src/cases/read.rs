//! What a consumer must take each member to say. The result's `document` holds only statements, and
//! `null` for an entry of a list that was lost.

use serde_json::{Value, json};

use super::fixtures::{draft, input, offering};
use crate::{
    Case, Operation,
    clauses::{
        ACCESS_SHAPES, ADMISSION, COMPLIANCE, DATA_USE, INPUTS, OFFERINGS, REPORTING, SILENCE,
        SYSTEM_NAME, THREE_STATES, UNKNOWN_MEMBERS,
    },
};

#[rustfmt::skip]
pub(super) fn cases() -> Vec<Case> {
    let read = |name, clause, members| Case::new(Operation::Read, name, clause).with("document", draft(members)).gives("/document/does", "Sorts mail.");
    let dropped = |name, flaw: Value| read(name, &DATA_USE, json!({"data_use": flaw})).lacks("/document/data_use").extension();
    let access = |name, clause, access: Value| read(name, clause, json!({"access": access})).extension();
    let mesh = || json!({"id": "m", "transport": "mesh", "type": "mesh-identity"});
    vec![
        read("absent-is-no-default", &SILENCE, input(json!({}))).lacks("/document/interaction").lacks("/document/offerings/0/inputs/0/required"),
        read("unreadable-is-not-the-safe-value", &SILENCE, json!({"interaction": "Service", "standing": "resident"})).lacks("/document/interaction").lacks("/document/standing"),
        read("empty-list-is-a-statement", &SILENCE, json!({"systems": []})).gives("/document/systems", json!([])),
        read("list-that-lost-an-entry", &SILENCE, json!({"hosted_in": ["de", 7]})).gives("/document/hosted_in", json!(["de", null])).interpretation(),
        read("one-bad-member-spares-the-others", &SILENCE, json!({"shape": {"memory": "forever", "steps": "fixed"}})).gives("/document/shape", json!({"steps": "fixed"})),
        read("unknown-member-is-passed-over", &UNKNOWN_MEMBERS, json!({"limits": {"requests_per_hour": 5, "x": 1}})).gives("/document/limits", json!({"requests_per_hour": 5})),
        read("role-is-read-as-name", &SYSTEM_NAME, json!({"systems": [{"role": "archive"}]})).gives("/document/systems", json!([{"name": "archive"}])),
        read("name-wins-over-role", &SYSTEM_NAME, json!({"systems": [{"role": "old", "name": "new"}]})).gives("/document/systems", json!([{"name": "new"}])),
        read("description-is-read-as-does", &OFFERINGS, json!({"offerings": [{"id": "a", "name": "A", "description": "Sorts."}]})).gives("/document/offerings/0/does", "Sorts.").interpretation(),
        read("via-is-a-list", &INPUTS, input(json!({"via": "pigeon"}))).gives("/document/offerings/0/inputs/0/via", json!(["pigeon"])).interpretation(),
        read("size-in-words", &INPUTS, input(json!({"max_bytes": "5MB"}))).lacks("/document/offerings/0/inputs/0/max_bytes"),
        read("no-processors-is-a-statement", &DATA_USE, json!({"data_use": {"processors": []}})).gives("/document/data_use", json!({"processors": []})).extension(),
        dropped("unknown-promise-drops-all", json!({"promises": {"no_training": true, "no_selling": true}})),
        dropped("zero-retention-drops-all", json!({"promises": {"no_training": true}, "retention": {"max_days": 0}})),
        dropped("empty-jurisdictions-drop-all", json!({"promises": {"no_training": true}, "processed_in": []})),
        read("one-bad-claim-drops-all", &COMPLIANCE, json!({"compliance": [{"standard": "soc2"}, {"standard": "ISO 27001"}]})).lacks("/document/compliance").extension(),
        read("interval-on-another-level", &REPORTING, offering(json!({"reporting": {"level": "on_change", "every": "P1D"}}))).lacks("/document/offerings/0/reporting").extension(),
        access("unknown-admission-is-not-open", &ADMISSION, json!({"admission": "public", "schemes": [mesh()]})).gives("/document/access", json!({"schemes": [mesh()]})),
        access("schemes-unsaid", &THREE_STATES, json!({"admission": "open"})).lacks("/document/access/schemes"),
        access("schemes-empty", &THREE_STATES, json!({"schemes": []})).gives("/document/access/schemes", json!([])),
        access("only-bad-schemes-are-not-empty", &THREE_STATES, json!({"schemes": [{"id": "k", "transport": "http", "type": "magic"}]})).lacks("/document/access/schemes"),
        access("secret-drops-the-whole-block", &ACCESS_SHAPES, json!({"admission": "open", "token": "not-a-real-one"})).lacks("/document/access"),
    ]
}
