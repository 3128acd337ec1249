//! A command's words, as they are shown.

use std::path::Path;

use agent_descriptor_checker::scan::{has_credential, may_be_secret};

/// The words, with `[redacted]` for each that may be a credential, as in `--token WORD` or `API_KEY=WORD`.
pub(crate) fn without_secrets(words: &[String]) -> Vec<String> {
    let before = [""].into_iter().chain(words.iter().map(String::as_str));
    let shown = words.iter().zip(before).map(|(word, before)| {
        let (name, value) = word
            .split_once('=')
            .unwrap_or((if before.starts_with('-') { before } else { "" }, word));
        let is_plain = Path::new(value).exists() || value.starts_with('-');
        let is_secret = has_credential(word)
            || !is_plain && may_be_secret(name.trim_start_matches('-'), &value.into());
        if is_secret { "[redacted]".into() } else { word.clone() }
    });
    shown.collect()
}

/// The words as a POSIX shell must be given them, so that none of a stranger's becomes a command of its own.
pub(crate) fn for_a_shell<'w>(words: impl IntoIterator<Item = &'w str>) -> Option<String> {
    shlex::try_join(words).ok()
}
