//! How A2A names its versions and its bindings.

/// `1.0` of `1.0.1`. A2A versions differ only by these two numbers.
pub fn major_minor(version: &str) -> Option<&str> {
    let mut parts = version.split('.');
    let (major, minor) = (parts.next()?, parts.next()?);
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    (is_number(major) && is_number(minor)).then(|| &version[..=major.len() + minor.len()])
}

pub(crate) fn is_binding(text: &str) -> bool {
    matches!(text, "JSONRPC" | "GRPC" | "HTTP+JSON") || url::Url::parse(text).is_ok()
}
