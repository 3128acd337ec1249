//! A request's body, as the agent would read it.

use std::{borrow::Cow, io::Read};

use flate2::read::{MultiGzDecoder, ZlibDecoder};
use mediatype::{MediaType, ReadParams, names::CHARSET};

use crate::{
    guard::Request,
    refusal::{Code, Fault},
};

/// What the guard cannot read is refused, because the agent might read it.
pub(crate) fn decoded<'r>(request: &Request<'r>, most: usize) -> Result<Cow<'r, [u8]>, Fault> {
    let too_large =
        || Fault::new(Code::BodyTooLarge, format_args!("the request is larger than {most} bytes"));
    if request.body.len() > most {
        return Err(too_large());
    }
    if !is_utf8(request.content_type) {
        return Err(Fault::new(Code::Encoding, "send the request as `application/json`, in UTF-8"));
    }
    let decoder: Box<dyn Read> = match &*request.content_encoding.trim().to_ascii_lowercase() {
        "" | "identity" => return Ok(Cow::Borrowed(request.body)),
        "gzip" | "x-gzip" => Box::new(MultiGzDecoder::new(request.body)),
        "deflate" => Box::new(ZlibDecoder::new(request.body)),
        _ => {
            return Err(Fault::new(
                Code::Encoding,
                "send the request uncompressed, or as gzip or deflate",
            ));
        }
    };
    let mut bytes = Vec::new();
    match decoder.take((most as u64).saturating_add(1)).read_to_end(&mut bytes) {
        Ok(length) if length > most => Err(too_large()),
        Ok(_) => Ok(Cow::Owned(bytes)),
        Err(_) => Err(Fault::new(
            Code::Unreadable,
            "the body is not compressed as its `Content-Encoding` says",
        )),
    }
}

fn is_utf8(content_type: &str) -> bool {
    match content_type.to_ascii_lowercase().matches("charset").count() {
        0 => true,
        1 => MediaType::parse(content_type).is_ok_and(|it| {
            it.get_param(CHARSET).is_some_and(|it| it.unquoted_str().eq_ignore_ascii_case("utf-8"))
        }),
        _ => false,
    }
}

/// A value takes far more memory once it is read than its few bytes, so their number has a limit of its own.
pub(crate) fn refuse_a_crowd(body: &[u8], max_body_bytes: usize) -> Result<(), Fault> {
    let most = (max_body_bytes / 16).max(1024);
    if body.len() <= most {
        return Ok(());
    }
    let (mut values, mut is_in_a_string, mut is_escaped) = (0, false, false);
    for &byte in body {
        is_in_a_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        values += usize::from(!is_in_a_string && matches!(byte, b',' | b'[' | b'{'));
    }
    if values > most {
        return Err(Fault::new(
            Code::BodyTooLarge,
            format_args!("the body has more than {most} values"),
        ));
    }
    Ok(())
}
