//! Reads the editor's messages. `lsp-server`'s own reader stops at the first that is malformed.

use std::io::{self, BufRead, Read};

use lsp_server::Message;

/// Room for a text far past the size limit, so that it still gets its finding.
const MOST_BYTES: u64 = 256 << 20;

const LENGTH: &str = "content-length:";

/// A message, or why it could not be read.
pub(super) type Frame = Result<Message, String>;

/// `None` once the input has ended.
pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Frame>> {
    let Some(length) = length(input)? else { return Ok(None) };
    if length > MOST_BYTES {
        // If its body does follow, that is passed over as any text before a header is.
        return Ok(Some(Err(format!("a message may have at most {MOST_BYTES} bytes"))));
    }
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    let text = String::from_utf8_lossy(&body);
    let message =
        serde_json::from_str(&text).or_else(|_| serde_json::from_str(&without_half_pairs(&text)));
    Ok(Some(message.map_err(|error| format!("a message is not JSON-RPC: {error}"))))
}

/// An editor's text may hold half an emoji. Its escape becomes that of U+FFFD, which is as wide.
fn without_half_pairs(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), json);
    while let Some(start) = rest.find('\\') {
        let (plain, escape) = rest.split_at(start);
        let (length, is_half) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, false),
            (Some(0xD800..=0xDFFF), _) => (6, true),
            _ => (escape.ceil_char_boundary(2), false),
        };
        mended.extend([plain, if is_half { "\\uFFFD" } else { &escape[..length] }]);
        rest = &escape[length..];
    }
    mended + rest
}

/// Reads up to the end of the next header that states a length.
fn length(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let (mut length, mut line) = (None, Vec::new());
    loop {
        line.clear();
        if input.take(MOST_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once(LENGTH) {
            length = number.trim().parse().ok();
        } else if line.trim().is_empty() && length.is_some() {
            return Ok(length);
        }
    }
}
