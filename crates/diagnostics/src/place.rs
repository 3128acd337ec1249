use std::borrow::Cow;

use agent_descriptor_json::{Pointer, Position, Span};
use agent_descriptor_scan::{has_credential, redact};
use schemars::JsonSchema;
use serde::Serialize;

/// Every finding under a member repeats its name, so a huge name would multiply into the report.
const MAX_POINTER_BYTES: usize = 512;

/// A place in a document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Place {
    /// The document's name, where a command reads several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub document: Option<String>,
    /// An RFC 6901 pointer into that document.
    #[schemars(with = "String")]
    pub pointer: Pointer,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The line on which it ends. A report that states no end is read as ending where it starts.
    #[schemars(with = "Option<usize>", extend("type" = "integer"))]
    pub end_line: usize,
    /// The column just after its last character.
    #[schemars(with = "Option<usize>", extend("type" = "integer"))]
    pub end_column: usize,
    /// The bytes of the source.
    #[serde(skip)]
    pub span: Span,
}

impl Place {
    /// A document as a whole.
    pub fn whole(document: Option<&str>) -> Self {
        Self {
            document: document.map(|name| redact(name).into_owned()),
            pointer: Pointer::root(),
            line: 1,
            column: 1,
            end_line: 1,
            end_column: 1,
            span: Span::default(),
        }
    }

    /// The bytes at `span`, which `steps` lead to. The pointer stops short of a member whose name is
    /// a credential, or would make it too long.
    pub(crate) fn at<'s>(
        document: Option<&str>,
        position_of: impl Fn(usize) -> Position,
        span: Span,
        steps: impl Iterator<Item = Cow<'s, str>>,
    ) -> Self {
        let mut length = 0;
        let shown = steps.take_while(|step| {
            length += step.len();
            length <= MAX_POINTER_BYTES && !has_credential(step)
        });
        let pointer = shown.fold(Pointer::root(), Pointer::child);
        let (start, end) = (position_of(span.start()), position_of(span.end()));
        Self {
            pointer,
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            span,
            ..Self::whole(document)
        }
    }
}
