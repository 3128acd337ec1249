use std::{fmt, str::FromStr};

use crate::{KindError, KindFault, alias, extension};

/// One media type, never a range.
///
/// It is held in a normal form (names in lower case, parameters sorted), so two spellings of one
/// type are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MediaType(String);

impl MediaType {
    /// `text/plain`.
    pub fn text() -> Self {
        Self("text/plain".into())
    }

    /// `application/octet-stream`.
    pub fn octet_stream() -> Self {
        Self("application/octet-stream".into())
    }

    /// The type of a file with this extension (no dot), for the common ones that settle it.
    pub fn from_extension(extension: &str) -> Option<Self> {
        extension::media_type(extension).map(|name| Self(name.into()))
    }

    /// The type in normal form, with its parameters.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// `type/subtype` alone.
    pub fn essence(&self) -> &str {
        self.0.split_once(';').map_or(&self.0, |(essence, _)| essence)
    }

    /// `type/subtype` under the format's usual name: `application/xml` for `text/xml` too.
    pub fn usual_name(&self) -> &str {
        alias::usual_name(self.essence())
    }

    /// The usual name of each type that covers this one: its own, and `application/octet-stream`.
    pub fn covered_by(&self) -> [&str; 2] {
        [self.usual_name(), "application/octet-stream"]
    }

    /// Whether every file of this type is also of the type `wide`. Parameters are not compared.
    pub fn is_covered_by(&self, wide: &Self) -> bool {
        self.covered_by().contains(&wide.usual_name())
    }

    /// The name and the value of each parameter, in order.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.split("; ").skip(1).filter_map(|parameter| parameter.split_once('='))
    }

    /// The same type with no parameters.
    #[must_use]
    pub fn without_parameters(&self) -> Self {
        Self(self.essence().into())
    }

    pub(crate) fn read(text: &str) -> Result<Self, KindFault> {
        let essence = text.split_once(';').map_or(text, |(essence, _)| essence).trim_end();
        if essence.contains('*') {
            return Err(KindFault::Wildcard);
        }
        let (top, subtype) = essence.split_once('/').ok_or(KindFault::Unknown)?;
        // `mediatype` tolerates a dangling space or `;`, and any character inside quotes.
        let well_formed = is_name(top)
            && is_name(subtype)
            && !text.ends_with([' ', ';'])
            && text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
        if !well_formed {
            return Err(KindFault::Malformed);
        }
        let mut normal = essence.to_ascii_lowercase();
        if essence.len() < text.len() {
            normal.push_str(&normal_parameters(text)?);
        }
        Ok(Self(normal))
    }
}

/// RFC 6838, section 4.2.
fn is_name(name: &str) -> bool {
    const MAX_LENGTH: usize = 127;
    name.len() <= MAX_LENGTH
        && name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$&-^_.+".contains(&byte))
}

fn normal_parameters(text: &str) -> Result<String, KindFault> {
    let parsed = mediatype::MediaType::parse(text).map_err(|_| KindFault::Malformed)?;
    let mut parameters = Vec::new();
    for (name, value) in parsed.params.iter() {
        let name = name.as_str().to_ascii_lowercase();
        let unquoted = value.unquoted_str();
        let value = match value.as_str() {
            "" => return Err(KindFault::Malformed),
            // RFC 2046: a charset's name ignores case. Other values may not.
            _ if is_name(&unquoted) && name == "charset" => unquoted.to_ascii_lowercase(),
            _ if is_name(&unquoted) => unquoted.into_owned(),
            as_written => as_written.to_owned(),
        };
        parameters.push(format!("; {name}={value}"));
    }
    parameters.sort();
    Ok(parameters.concat())
}

impl FromStr for MediaType {
    type Err = KindError;

    fn from_str(text: &str) -> Result<Self, KindError> {
        Self::read(text).map_err(|fault| {
            let fault = if fault == KindFault::Unknown { KindFault::Malformed } else { fault };
            KindError::for_media_type(fault, text)
        })
    }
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
}

impl fmt::Display for MediaType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl AsRef<str> for MediaType {
    fn as_ref(&self) -> &str {
        &self.0
    }
}
