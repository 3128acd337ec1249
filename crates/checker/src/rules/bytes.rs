//! The document as bytes and as JSON.

use agent_descriptor_json::{BYTE_ORDER_MARK, Cause, Node, Number, ParseError, Position, Span};

use crate::{Finding, Severity, document::place, findings::Findings, rule::declare_rules};

/// The largest Descriptor that the reference registry stores.
const REGISTRY_MAX_BYTES: usize = 65_536;

declare_rules! {
    /// The file is not UTF-8.
    ///
    /// JSON that travels between systems is UTF-8, and a digest is over the bytes, so no other encoding
    /// is converted. PowerShell's `>` and Notepad's "Unicode" write UTF-16.
    ///
    /// Example: a file saved as UTF-16 or Latin-1.
    ///
    /// Use instead: the same text saved as UTF-8.
    JSON_ENCODING("json-encoding", Error, "6.2") => "save the file as UTF-8";

    /// The file is not JSON.
    ///
    /// Other readers would refuse it too. The message names the usual causes: a comment, a trailing
    /// comma, curly quotes, a code fence, an empty file.
    ///
    /// Example: `"hosted_in": ["de",]`
    ///
    /// Use instead: `"hosted_in": ["de"]`
    JSON_SYNTAX("json-syntax", Error, "6.2") => "correct the JSON at this place";

    /// The JSON has a duplicate key, a lone surrogate or a number beyond a double.
    ///
    /// Parsers read these differently, so a signature over them would not settle what was signed.
    ///
    /// Example: `"shape": {"fleet": true, "fleet": false}`
    ///
    /// Use instead: `"shape": {"fleet": false}`
    JSON_AMBIGUOUS("json-ambiguous", Error, "6.6") => "write the value so that every parser reads it alike";

    /// The document is over 1 MiB, or nested deeper than 64 levels.
    ///
    /// The limits keep a stranger's document from taking the reader's memory or stack.
    ///
    /// Example: a data file given in place of a Descriptor.
    ///
    /// Use instead: a smaller document, or `--max-bytes` to raise the size limit.
    JSON_LIMIT("json-limit", Error, "6.2") => "check that this is the right file; `--max-bytes` raises the size limit";

    /// The file starts with a byte-order mark.
    ///
    /// Many parsers refuse one, and it is part of the bytes that the digest covers.
    ///
    /// Example: a file saved as "UTF-8 with BOM".
    ///
    /// Use instead: plain UTF-8. `sign` drops the mark.
    BYTE_ORDER("byte-order-mark", Warning, "6.5") => "save the file as UTF-8 without a byte-order mark";

    /// The document is over 65,536 bytes.
    ///
    /// The reference registry refuses a larger one.
    ///
    /// Example: samples pasted into the Descriptor.
    ///
    /// Use instead: a `samples_ref` that points at them.
    DOCUMENT_LARGE("document-large", Warning, "6.7") => "shorten the prose, and point at samples with `samples_ref`";

    /// An integer has more digits than the canonical form keeps.
    ///
    /// A signature would cover the rounded number and so hold for its neighbours too. That makes it an
    /// error in a signed document, and `sign` refuses it.
    ///
    /// Example: `"serial": 9007199254740993`
    ///
    /// Use instead: `"serial": "9007199254740993"`
    pub(crate) INTEGER_ROUNDED("integer-rounded", Warning, "6.6") => "write it as a string";
}

pub(crate) fn check(findings: &mut Findings<'_>) {
    let bytes = findings.document().bytes();
    if bytes.starts_with(BYTE_ORDER_MARK) {
        findings.report(
            &BYTE_ORDER,
            Span::default(),
            "the file starts with a UTF-8 byte-order mark",
        );
    }
    if bytes.len() > REGISTRY_MAX_BYTES {
        let message = format!(
            "the document has {} bytes, and the reference registry takes {REGISTRY_MAX_BYTES}",
            bytes.len()
        );
        findings.report(&DOCUMENT_LARGE, Span::default(), message);
    }
}

pub(crate) fn check_number(
    node: &Node<'_>,
    number: &Number<'_>,
    is_signed: bool,
    findings: &mut Findings<'_>,
) {
    if number.is_rounded() {
        let severity = if is_signed { Severity::Error } else { Severity::Warning };
        let message =
            "the canonical form rounds this integer, so a signature cannot cover it exactly";
        findings.report_as(severity, &INTEGER_ROUNDED, node, message);
    }
}

/// The finding for bytes that could not be parsed.
pub(crate) fn unparsed(name: Option<&str>, bytes: &[u8], error: &ParseError) -> Finding {
    let (rule, help) = match error.cause() {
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
        Cause::TrailingContent => (
            &JSON_SYNTAX,
            "keep one document in a file; for JSON Lines, name it `.jsonl` or pass `--jsonl`",
        ),
        _ => (&JSON_SYNTAX, JSON_SYNTAX.help),
    };
    let place =
        |span: Span| place(name, Position::of(bytes, span.start()), span, error.pointer().steps());
    let mut finding = Finding::new(rule, place(error.span()), error);
    finding.help = help.into();
    if let Cause::DuplicateKey { first } = error.cause() {
        finding.related = Some(Box::new(place(*first)));
    }
    finding
}
