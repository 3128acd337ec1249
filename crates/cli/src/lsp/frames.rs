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
    let message = serde_json::from_str(&String::from_utf8_lossy(&body));
    Ok(Some(message.map_err(|error| format!("a message is not JSON-RPC: {error}"))))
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
