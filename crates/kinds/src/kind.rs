use std::{fmt, str::FromStr};

use crate::{KindError, MediaType};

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

    /// Whether an input of this kind takes a file of the given type. Parameters are not compared.
    pub fn accepts_file(&self, file: &MediaType) -> bool {
        match self {
            Self::Document => true,
            Self::File(media_type) => media_type.essence() == file.essence(),
            Self::Text | Self::Identifier | Self::Url => false,
        }
    }

    /// Whether everything of kind `other` is also of this kind.
    pub fn accepts(&self, other: &Self) -> bool {
        match other {
            Self::File(media_type) => self.accepts_file(media_type),
            _ => self == other,
        }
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
