use std::{fmt, str::FromStr};

use crate::{KindError, KindFault, MediaType};

/// What an input or output is (6.3).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A string given inline.
    Text,
    /// The name of something, such as a handle or a record's id.
    Identifier,
    /// An address that the agent uses as an address.
    Url,
    /// A file of any media type.
    Document,
    /// A file of one media type.
    File(MediaType),
}

impl Kind {
    /// The kind as a Descriptor spells it.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Text => "text",
            Self::Identifier => "identifier",
            Self::Url => "url",
            Self::Document => "document",
            Self::File(media_type) => media_type.as_str(),
        }
    }

    /// The input or output mode that this kind coarsens to on an A2A card (6.8).
    pub fn mode(&self) -> MediaType {
        match self {
            Self::Text | Self::Identifier | Self::Url => MediaType::text(),
            Self::Document => MediaType::octet_stream(),
            Self::File(media_type) => media_type.without_parameters(),
        }
    }

    /// Whether a thing of this kind is a file rather than an inline value.
    pub fn is_file(&self) -> bool {
        matches!(self, Self::Document | Self::File(_))
    }

    /// The kind's one name: a media type goes by its usual name, without parameters.
    pub fn usual_name(&self) -> &str {
        if let Self::File(media_type) = self { media_type.usual_name() } else { self.as_str() }
    }

    /// The usual name of each kind that covers this one, the narrowest first.
    pub fn covered_by(&self) -> impl Iterator<Item = &str> {
        let file = if let Self::File(media_type) = self { Some(media_type) } else { None };
        let last = if file.is_some() { &Self::Document } else { self };
        file.into_iter().flat_map(MediaType::covered_by).chain([last.as_str()])
    }

    /// Whether everything of this kind is also of the kind `wide`. Parameters are not compared.
    ///
    /// An input takes what it covers, and an output serves a caller whose wish covers it.
    pub fn is_covered_by(&self, wide: &Self) -> bool {
        self.covered_by().any(|name| name == wide.usual_name())
    }

    /// Whether an input of this kind takes a file of the given type.
    pub fn accepts_file(&self, file: &MediaType) -> bool {
        Self::File(file.clone()).is_covered_by(self)
    }
}

impl FromStr for Kind {
    type Err = KindError;

    fn from_str(text: &str) -> Result<Self, KindError> {
        match text {
            "text" => Ok(Self::Text),
            "identifier" => Ok(Self::Identifier),
            "url" => Ok(Self::Url),
            "document" => Ok(Self::Document),
            _ => MediaType::read(text)
                .map(Self::File)
                .map_err(|fault| KindError::for_kind(fault, text)),
        }
    }
}

impl KindError {
    fn for_kind(fault: KindFault, text: &str) -> Self {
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
}

impl From<MediaType> for Kind {
    fn from(media_type: MediaType) -> Self {
        Self::File(media_type)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
