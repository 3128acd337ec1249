//! Reads the files that are plain text and not JSON.

use std::path::Path;

use agent_descriptor_checker::json::{self, Cause};
use anyhow::{Context, bail, ensure};
use zeroize::Zeroizing;

use crate::input::{cannot_read, read_limited};

/// Room for a quarter of a million keys.
const MAX_BYTES: usize = 16 << 20;

/// The file's text, without a byte-order mark. It may hold secrets.
pub(crate) fn read(path: &Path) -> anyhow::Result<Zeroizing<String>> {
    let bytes = Zeroizing::new(read_limited(path, MAX_BYTES)?);
    let decode = || {
        ensure!(bytes.len() <= MAX_BYTES, "it is larger than {MAX_BYTES} bytes");
        refuse_spoiled(&bytes)?;
        Ok(str::from_utf8(&bytes)?.trim_start_matches('\u{FEFF}').to_owned().into())
    };
    decode().with_context(|| cannot_read(path))
}

/// Names the way in which an editor or a chat window spoiled a text, if one did.
pub(crate) fn refuse_spoiled(bytes: &[u8]) -> anyhow::Result<()> {
    match json::parse_with_limit(bytes, usize::MAX).as_ref().map_err(json::ParseError::cause) {
        Err(cause @ (Cause::Utf16 | Cause::Utf32 | Cause::NotUtf8)) => bail!("{cause}"),
        Err(Cause::CodeFence) => bail!("it is wrapped in a Markdown code fence"),
        _ => Ok(()),
    }
}
