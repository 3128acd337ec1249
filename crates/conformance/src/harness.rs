//! This toolkit's own answers, through the same protocol as anyone's. It only translates between the
//! protocol and the operations.

use agent_descriptor_checker::json::parse_with_limit;
use agent_descriptor_operations::{Call, Error, Reply};
use data_encoding::BASE64;
use serde_json::{Value, json};

use crate::{Operation, protocol::Request};

/// Answers one request line, without a line end.
pub fn answer(line: &[u8]) -> String {
    let request: Request = match serde_json::from_slice(line) {
        Ok(request) => request,
        Err(error) => {
            return json!({"id": null, "error": format!("the request cannot be read: {error}")})
                .to_string();
        }
    };
    let id = &request.id;
    let answer = match Operation::from_word(&request.operation)
        .map(|operation| perform(operation, &request))
    {
        None => json!({"id": id, "unsupported": true}),
        Some(Ok(result)) => json!({"id": id, "result": result}),
        Some(Err(Error::Missing(name) | Error::Invalid { name, .. })) => {
            json!({"id": id, "error": format!("the request has no valid `{name}`")})
        }
        Some(Err(error)) => json!({"id": id, "error": error.to_string()}),
    };
    answer.to_string()
}

fn perform(operation: Operation, request: &Request) -> Result<Value, Error> {
    let name = match operation {
        Operation::Bind => "sign",
        Operation::Sign => "signature",
        Operation::Schema => "fits-schema",
        Operation::CheckProjection => "check",
        same => same.as_str(),
    };
    let arguments = json!(request.arguments).to_string();
    let mut call = Call::new(name, arguments.as_bytes());
    for (role, text) in &request.documents {
        let bytes = BASE64.decode(text.as_bytes()).map_err(|_| Error::Missing(role.clone()))?;
        call = call.with_document(if role == "source" { "sources" } else { role }, bytes);
    }
    Ok(match (operation, call.perform_for_a_harness()) {
        (Operation::Canonical, Ok(reply)) => {
            let text = reply.documents.first().map(|(_, bytes)| String::from_utf8_lossy(bytes));
            json!({"ok": true, "canonical": text})
        }
        (Operation::Canonical, Err(Error::Refused(_))) => json!({"ok": false, "canonical": null}),
        (Operation::Sign, Ok(reply)) => json!({"ok": true, "sig": result(&reply)["sig"]}),
        (Operation::Sign, Err(Error::Refused(_))) => json!({"ok": false, "sig": null}),
        (_, Ok(reply)) => result(&reply),
        (_, Err(Error::Refused(report))) => json!(report),
        (_, Err(error)) => return Err(error),
    })
}

/// The answer, with each document that was written among its members.
fn result(reply: &Reply) -> Value {
    let as_json = |bytes: &[u8]| json!(parse_with_limit(bytes, usize::MAX).ok());
    let mut result: Value = serde_json::from_str(&reply.answer).unwrap_or_default();
    if let Some(members) = result.as_object_mut() {
        members
            .extend(reply.documents.iter().map(|(name, bytes)| ((*name).into(), as_json(bytes))));
    }
    result
}
