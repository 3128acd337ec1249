//! The lines between a runner and a harness.

use std::collections::BTreeMap;

use data_encoding::BASE64;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::Case;

#[derive(Deserialize)]
pub(crate) struct Request {
    pub(crate) id: Value,
    pub(crate) operation: String,
    /// Each in base64, so that bytes which are not JSON, or not text, arrive as they are.
    #[serde(default)]
    pub(crate) documents: BTreeMap<String, String>,
    #[serde(default)]
    pub(crate) arguments: Map<String, Value>,
}

impl Case {
    /// The line that asks a harness about this case, without a line end. The case goes by a number,
    /// because its name could give the answer away.
    pub fn request(&self, number: usize) -> String {
        let documents: BTreeMap<_, _> =
            self.documents.iter().map(|(role, bytes)| (role, BASE64.encode(bytes))).collect();
        let request = json!({
            "id": number,
            "operation": self.operation,
            "documents": documents,
            "arguments": self.arguments,
        });
        request.to_string()
    }
}

/// The number of the request that a harness's line answers, unless the line is garbage.
pub fn answered_number(line: &str) -> Option<usize> {
    serde_json::from_str::<Value>(line).ok()?.get("id")?.as_u64()?.try_into().ok()
}
