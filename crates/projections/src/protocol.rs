//! How A2A names its versions, its bindings and its modes.

use agent_descriptor_checker::kinds::MediaType;

/// `1.0` of `1.0.1`. A2A versions differ only by these two numbers.
pub fn major_minor(version: &str) -> Option<&str> {
    let mut parts = version.split('.');
    let (major, minor) = (parts.next()?, parts.next()?);
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    (is_number(major) && is_number(minor)).then(|| &version[..=major.len() + minor.len()])
}

/// The binding of A2A's own that the text means, in any letter case.
pub(crate) fn core_binding(text: &str) -> Option<&'static str> {
    ["JSONRPC", "GRPC", "HTTP+JSON"].into_iter().find(|core| core.eq_ignore_ascii_case(text))
}

/// Whether a binding is named as A2A advises: exactly as one of its own, or by a URI.
pub(crate) fn is_well_named(binding: &str) -> bool {
    core_binding(binding) == Some(binding) || url::Url::parse(binding).is_ok()
}

/// The media type that a mode means, also where it is a bare `text` or `json`.
pub(crate) fn mode(text: &str) -> Option<MediaType> {
    let media_type =
        text.parse::<MediaType>().or_else(|error| error.suggestion().unwrap_or_default().parse());
    media_type.ok().map(|media_type| media_type.without_parameters())
}
