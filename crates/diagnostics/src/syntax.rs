//! Bytes that are not strict JSON.

use agent_descriptor_json::{Cause, ParseError, Position, Span};

use crate::{Finding, Place, Rule, declare_rules};

declare_rules! {
    /// The file is not UTF-8.
    ///
    /// JSON that travels between systems is UTF-8, and a digest is over the bytes, so no other encoding
    /// is converted. PowerShell's `>` and Notepad's "Unicode" write UTF-16.
    ///
    /// Example: a file saved as UTF-16 or Latin-1.
    ///
    /// Use instead: the same text saved as UTF-8.
    ///
    /// Fix: converts UTF-16 that starts with a byte-order mark, unless the text may hold a secret.
    pub JSON_ENCODING("json-encoding", "6.2", Error, Decides::Always)
        => "save the file as UTF-8";

    /// The file is not JSON.
    ///
    /// Other readers would refuse it too. The message names the usual causes: a comment, a trailing
    /// comma, curly quotes, a code fence, an empty file.
    ///
    /// Example: `"hosted_in": ["de",]`
    ///
    /// Use instead: `"hosted_in": ["de"]`
    ///
    /// Fix: removes a trailing comma or a code fence. Removing a comment is unsafe. None of the three hides
    /// another finding.
    pub JSON_SYNTAX("json-syntax", "6.2", Error, Decides::Always)
        => "correct the JSON at this place";

    /// The JSON has a duplicate key, a lone surrogate or a number beyond a double.
    ///
    /// Parsers read these differently, so a signature over them would not settle what was signed.
    ///
    /// Example: `"shape": {"fleet": true, "fleet": false}`
    ///
    /// Use instead: `"shape": {"fleet": false}`
    pub JSON_AMBIGUOUS("json-ambiguous", "6.6", Error, Decides::Always)
        => "write the value so that every parser reads it alike";

    /// The document is over 1 MiB, or nested deeper than 64 levels.
    ///
    /// The limits keep a stranger's document from taking the reader's memory or stack.
    ///
    /// Example: a data file given in place of a Descriptor.
    ///
    /// Use instead: a smaller document, or `--max-bytes` to raise the size limit.
    pub JSON_LIMIT("json-limit", "6.2", Error, Decides::Always)
        => "check that this is the right file, or raise the size limit";
}

fn rule_and_help(cause: &Cause) -> (&'static Rule, &'static str) {
    match cause {
        Cause::Utf16 | Cause::Utf32 | Cause::NotUtf8 => (&JSON_ENCODING, JSON_ENCODING.help),
        Cause::TooLarge { .. } => (&JSON_LIMIT, JSON_LIMIT.help),
        Cause::TooDeep { .. } => (&JSON_LIMIT, "flatten the structure"),
        Cause::DuplicateKey { .. } => (&JSON_AMBIGUOUS, "keep one of the two members"),
        Cause::LoneSurrogate => {
            (&JSON_AMBIGUOUS, "write the whole character, or remove the escape")
        }
        Cause::NumberOutOfRange => {
            (&JSON_AMBIGUOUS, "use a smaller number, or write it as a string")
        }
        Cause::Empty => (&JSON_SYNTAX, "check that whatever wrote the file succeeded"),
        Cause::Comment => (&JSON_SYNTAX, "remove the comment"),
        Cause::TrailingComma => (&JSON_SYNTAX, "remove the comma"),
        Cause::CurlyQuote | Cause::SingleQuote => (&JSON_SYNTAX, "use straight double quotes: \""),
        Cause::CodeFence => (&JSON_SYNTAX, "keep only the JSON between the two lines of backticks"),
        Cause::Markup => (&JSON_SYNTAX, "save the raw file, not the page that shows it"),
        Cause::MergeConflict => (&JSON_SYNTAX, "finish the merge"),
        Cause::InvisibleCharacter(_) => {
            (&JSON_SYNTAX, "delete it, or type a plain space in its place")
        }
        Cause::ControlCharacter => {
            (&JSON_SYNTAX, "close the string, or write a line break as `\\n` and a tab as `\\t`")
        }
        Cause::InvalidEscape => (&JSON_SYNTAX, "write a backslash as `\\\\`"),
        Cause::UnexpectedEnd => (&JSON_SYNTAX, "check that the file was saved whole"),
        Cause::TrailingContent => {
            (&JSON_SYNTAX, "keep one document in a file, or one a line in a `.jsonl` file")
        }
        _ => (&JSON_SYNTAX, JSON_SYNTAX.help),
    }
}

pub(crate) fn help(cause: &Cause) -> &'static str {
    rule_and_help(cause).1
}

/// The finding for bytes that could not be parsed.
pub(crate) fn finding(name: Option<&str>, bytes: &[u8], error: &ParseError) -> Finding {
    let (rule, help) = rule_and_help(error.cause());
    let place = |span: Span| {
        Place::at(name, |offset| Position::of(bytes, offset), span, error.pointer().steps())
    };
    let mut finding = Finding::new(rule, place(error.span()), error).with_help(help);
    if let Cause::DuplicateKey { first } = error.cause() {
        finding.related = Some(Box::new(place(*first)));
    }
    finding
}
