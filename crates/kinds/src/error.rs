use crate::{Kind, MediaType};

/// Text that is not a kind, with the kind its author probably meant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault}")]
pub struct KindError {
    fault: KindFault,
    suggestion: Option<String>,
}

/// Why text is not a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KindFault {
    /// A word with no slash that is not a value kind.
    #[error("it is neither a media type nor one of `text`, `identifier`, `url` and `document`")]
    Unknown,
    /// A range such as `image/*`, which names no one type.
    #[error("a wildcard is not a media type")]
    Wildcard,
    /// Not `type/subtype` with optional `; name=value` parameters.
    #[error("a media type is `type/subtype`, with optional `; name=value` parameters")]
    Malformed,
}

impl KindError {
    pub(crate) fn for_media_type(fault: KindFault, text: &str) -> Self {
        let trimmed = text.trim().trim_end_matches([';', ' ']);
        let suggestion = MediaType::read(trimmed)
            .ok()
            .or_else(|| MediaType::from_extension(trimmed.trim_start_matches('.')))
            .or_else(|| trimmed.eq_ignore_ascii_case("text").then(MediaType::text))
            .map(|media_type| media_type.to_string());
        Self { fault, suggestion }
    }

    pub(crate) fn for_kind(fault: KindFault, text: &str) -> Self {
        let value_kind = match text.trim().to_ascii_lowercase().as_str() {
            "text" | "string" | "str" | "prose" | "number" | "integer" | "boolean" => Kind::Text,
            "identifier" | "id" | "handle" | "name" => Kind::Identifier,
            "url" | "uri" | "link" | "address" => Kind::Url,
            "document" | "file" | "binary" | "any" => Kind::Document,
            _ if fault == KindFault::Wildcard => Kind::Document,
            _ => return Self::for_media_type(fault, text),
        };
        Self { fault, suggestion: Some(value_kind.to_string()) }
    }

    /// What is wrong with the text.
    pub fn fault(&self) -> KindFault {
        self.fault
    }

    /// A valid spelling of what was probably meant, such as `application/pdf` for `pdf`.
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.as_deref()
    }
}
