//! The text that `a2a-sdk` 0.3 signs for a card of A2A 0.3.
//!
//! That SDK reads the card into its own types, drops every default and empty value, and writes the rest
//! with Python's `json.dumps`. The result is close to RFC 8785, but escapes all text outside ASCII.

use std::fmt::Write;

use Shape::{Any, Defaults, List, Map, Members, Scheme};
use agent_descriptor_checker::json::{Node, Number, Span, Value};

/// What the SDK knows of a value.
#[derive(Clone, Copy)]
enum Shape {
    Any,
    /// Text that is dropped when it is this default.
    Defaults(&'static str),
    List(&'static Shape),
    Map(&'static Shape),
    /// An object of which only these members are kept: those of any shape, then the others.
    Members(&'static [&'static str], &'static [(&'static str, Shape)]),
    /// A security scheme, whose `type` decides its members.
    Scheme,
}

const CARD: Shape = Members(
    &[
        "name",
        "description",
        "version",
        "url",
        "documentationUrl",
        "iconUrl",
        "defaultInputModes",
        "defaultOutputModes",
        "security",
        "supportsAuthenticatedExtendedCard",
    ],
    &[
        ("protocolVersion", Defaults("0.3.0")),
        ("preferredTransport", Defaults("JSONRPC")),
        ("additionalInterfaces", List(&Members(&["url", "transport"], &[]))),
        ("provider", Members(&["organization", "url"], &[])),
        ("capabilities", CAPABILITIES),
        ("securitySchemes", Map(&Scheme)),
        ("skills", List(&SKILL)),
    ],
);

const CAPABILITIES: Shape = Members(
    &["streaming", "pushNotifications", "stateTransitionHistory"],
    &[("extensions", List(&Members(&["uri", "description", "required", "params"], &[])))],
);

const SKILL: Shape = Members(
    &["id", "name", "description", "tags", "examples", "inputModes", "outputModes", "security"],
    &[],
);

const TOKEN_FLOW: Shape = Members(&["tokenUrl", "refreshUrl", "scopes"], &[]);

const FLOWS: Shape = Members(
    &[],
    &[
        (
            "authorizationCode",
            Members(&["authorizationUrl", "tokenUrl", "refreshUrl", "scopes"], &[]),
        ),
        ("implicit", Members(&["authorizationUrl", "refreshUrl", "scopes"], &[])),
        ("clientCredentials", TOKEN_FLOW),
        ("password", TOKEN_FLOW),
    ],
);

fn scheme(kind: Option<&str>) -> Shape {
    match kind {
        Some("apiKey") => Members(&["description", "in", "name"], &[("type", Defaults("apiKey"))]),
        Some("http") => {
            Members(&["description", "scheme", "bearerFormat"], &[("type", Defaults("http"))])
        }
        Some("oauth2") => Members(
            &["description", "oauth2MetadataUrl"],
            &[("type", Defaults("oauth2")), ("flows", FLOWS)],
        ),
        Some("openIdConnect") => {
            Members(&["description", "openIdConnectUrl"], &[("type", Defaults("openIdConnect"))])
        }
        Some("mutualTLS") => Members(&["description"], &[("type", Defaults("mutualTLS"))]),
        _ => Any,
    }
}

/// The signed text, and the parts of the card that mean something and are not in it.
pub(super) fn of(card: &Node<'_>) -> (String, Vec<Span>) {
    let mut uncovered = Vec::new();
    let text = written(card, CARD, &mut uncovered).unwrap_or_else(|| "null".into());
    let signatures = card.get("signatures").map(Node::span);
    uncovered.retain(|span| Some(*span) != signatures);
    (text, uncovered)
}

/// `None` when the SDK drops the whole value.
fn written(node: &Node<'_>, shape: Shape, uncovered: &mut Vec<Span>) -> Option<String> {
    let shape = if let Scheme = shape { scheme(node.text("type")) } else { shape };
    match (node.value(), shape) {
        (Value::Null, _) => None,
        (Value::String(text), Defaults(default)) if text == default => None,
        (Value::String(text), _) => (!text.is_empty()).then(|| in_ascii(text)),
        (Value::Bool(flag), _) => Some(flag.to_string()),
        (Value::Number(number), _) => Some(as_python_writes(number)),
        (Value::Array(entries), _) => {
            let shape = if let List(entry) = shape { *entry } else { Any };
            let kept = entries.iter().filter_map(|one| entry(one, shape, uncovered));
            enclosed('[', &kept.collect::<Vec<_>>(), ']')
        }
        (Value::Object(object), _) => {
            let mut members: Vec<_> = object.members().iter().collect();
            members.sort_unstable_by_key(|member| member.name());
            let kept = members.into_iter().filter_map(|member| {
                let text = of_member(shape, member.name(), member.value(), uncovered)?;
                Some(format!("{}:{text}", in_ascii(member.name())))
            });
            enclosed('{', &kept.collect::<Vec<_>>(), '}')
        }
    }
}

fn of_member(
    owner: Shape,
    name: &str,
    value: &Node<'_>,
    uncovered: &mut Vec<Span>,
) -> Option<String> {
    match owner {
        Members(plain, _) if plain.contains(&name) => written(value, Any, uncovered),
        Members(_, shaped) => {
            let Some((_, shape)) = shaped.iter().find(|(known, _)| *known == name) else {
                uncovered.push(value.span());
                return None;
            };
            written(value, *shape, uncovered)
        }
        Map(shape) => entry(value, *shape, uncovered),
        _ => entry(value, Any, uncovered),
    }
}

/// An entry of a list or a map says something even when it is empty, as `{"bearer": []}` does.
fn entry(node: &Node<'_>, shape: Shape, uncovered: &mut Vec<Span>) -> Option<String> {
    let before = uncovered.len();
    let text = written(node, shape, uncovered);
    if text.is_none() {
        uncovered.truncate(before);
        uncovered.push(node.span());
    }
    text
}

fn enclosed(open: char, parts: &[String], close: char) -> Option<String> {
    (!parts.is_empty()).then(|| format!("{open}{}{close}", parts.join(",")))
}

fn in_ascii(text: &str) -> String {
    let mut out = String::new();
    for unit in Node::from(text).to_canonical().encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..=b'~') => out.push(byte.into()),
            _ => drop(write!(out, "\\u{unit:04x}")),
        }
    }
    out
}

/// Python keeps every digit of an integer, and keeps `1.0` apart from `1`.
fn as_python_writes(number: &Number<'_>) -> String {
    match number.literal() {
        "-0" => "0".into(),
        whole if !whole.contains(['.', 'e', 'E']) => whole.into(),
        _ => {
            // Rust turns to an exponent at the same sizes as Python, but writes `1e-7` for `1e-07`.
            let text = format!("{:?}", number.as_f64());
            let Some((digits, exponent)) = text.split_once('e') else { return text };
            format!("{digits}e{:+03}", exponent.parse::<i32>().unwrap_or_default())
        }
    }
}

#[cfg(test)]
mod tests {
    use agent_descriptor_checker::json;

    /// The expected text is what `canonicalize_agent_card` of `a2a-sdk` 0.3.26 gives.
    #[test]
    fn the_text_is_that_of_the_sdk() {
        let card = r#"{
            "protocolVersion": "0.3.0", "preferredTransport": "JSONRPC", "url": "https://a.example",
            "name": "é\u007f📄\n", "description": "", "version": "1", "extra": 1,
            "defaultInputModes": [], "defaultOutputModes": ["text/plain"], "skills": [],
            "capabilities": {"streaming": false, "extensions": [{"uri": "u", "params":
                {"📄": [1.0, 1e16, 1e-7, 0.0001, 12345678901234567890, -0], "\uffff": 0, "a": null}}]},
            "securitySchemes": {"b": {"type": "http", "scheme": "bearer"}, "m": {"type": "mutualTLS"}},
            "security": [{"b": []}], "signatures": []
        }"#;
        let (text, uncovered) = super::of(&json::parse(card.as_bytes()).unwrap());
        assert_eq!(
            text,
            r#"{"capabilities":{"extensions":[{"params":{"\uffff":0,"\ud83d\udcc4":[1.0,1e+16,1e-07,0.0001,12345678901234567890,0]},"uri":"u"}],"streaming":false},"defaultOutputModes":["text/plain"],"name":"\u00e9\u007f\ud83d\udcc4\n","securitySchemes":{"b":{"scheme":"bearer"}},"url":"https://a.example","version":"1"}"#
        );
        let uncovered: Vec<_> = uncovered.iter().map(|span| &card[span.range()]).collect();
        assert_eq!(uncovered, ["null", "1", r#"{"b": []}"#, r#"{"type": "mutualTLS"}"#]);
    }
}
