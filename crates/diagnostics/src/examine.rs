//! Runs a check over bytes, even where they are a slip away from JSON.

use agent_descriptor_json::{Cause, Node, ParseError, Span, parse_with_limit};
use agent_descriptor_model::Edition;
use agent_descriptor_scan::{has_credential, redact, secret_spans};

use crate::{
    Applicability, Document, Edit, Finding, Findings, Fix, JSON_SYNTAX, commitments, slips, syntax,
};

/// How bytes are examined.
#[derive(Clone, Copy, Debug)]
#[expect(clippy::exhaustive_structs, reason = "it is hidden, and serves the workspace alone")]
pub struct Examination {
    /// The edition that settles which rules decide.
    pub edition: Edition,
    /// The largest document that is read.
    pub max_bytes: usize,
    /// Whether findings carry their fixes.
    pub offers_fixes: bool,
}

/// What an examination found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Examined<T> {
    /// The findings in the order of the source, after those about its syntax.
    pub findings: Vec<Finding>,
    /// What the check returned, if it could run.
    pub value: Option<T>,
    /// Whether the bytes are JSON as they stand.
    pub is_json: bool,
}

impl Examination {
    /// Runs `check` on the document. A comment, a trailing comma or a code fence is an error, and does not
    /// hide the other findings.
    pub fn run<T>(self, bytes: &[u8], check: impl FnOnce(&mut Findings<'_>) -> T) -> Examined<T> {
        let error = match parse_with_limit(bytes, self.max_bytes) {
            Ok(root) => return self.of_tree(bytes, root, &[], check),
            Err(error) => error,
        };
        if matches!(error.cause(), Cause::Comment | Cause::TrailingComma | Cause::CodeFence) {
            let (slips, blanked) = slips::find(bytes);
            if let Ok(root) = parse_with_limit(&blanked, self.max_bytes) {
                return self.of_tree(bytes, root, &slips, check);
            }
        }
        let mut finding = syntax::finding(None, bytes, &error);
        finding.fix = self.conversion(bytes, &error).map(Box::new);
        Examined { findings: vec![finding], value: None, is_json: false }
    }

    fn of_tree<T>(
        self,
        bytes: &[u8],
        root: Node<'_>,
        slips: &[slips::Slip],
        check: impl FnOnce(&mut Findings<'_>) -> T,
    ) -> Examined<T> {
        let document = Document::of_tree(None, bytes, root);
        let mut findings =
            Findings::under(self.edition, &document).offering_fixes(self.offers_fixes);
        for slip in slips {
            let help = syntax::help(&slip.cause);
            let edits = slip.removals.iter().map(|span| Edit::replace(*span, ""));
            findings
                .report(&JSON_SYNTAX, slip.span, &slip.cause)
                .help(help)
                .fix(|_| Some(Fix::of_layout(help, edits).unsafe_if(slip.has_words)));
        }
        let value = Some(check(&mut findings));
        let mut findings = findings.finish();
        if !slips.is_empty() {
            findings.sort_by_key(|finding| *finding.rule != JSON_SYNTAX);
        }
        if findings.iter().any(|finding| finding.fix.is_some()) {
            withhold_secrets(&mut findings, &document);
            weigh_meaning(&mut findings, &document, slips);
            weigh_signatures(&mut findings, &document);
            self.keep_within_the_limit(&mut findings, bytes);
        }
        Examined { findings, value, is_json: slips.is_empty() }
    }

    /// Withdraws the fixes that make the document longer, if together they would take it past the size limit.
    fn keep_within_the_limit(self, findings: &mut [Finding], bytes: &[u8]) {
        let growth = |fix: &Fix| {
            let added: usize = fix.edits.iter().map(|edit| edit.text.len()).sum();
            added.saturating_sub(fix.edits.iter().map(|edit| edit.end - edit.start).sum())
        };
        let mut room = self.max_bytes.saturating_sub(bytes.len());
        for applicability in [Applicability::Safe, Applicability::Unsafe] {
            let grows = |fix: &Fix| fix.applicability == applicability && growth(fix) > 0;
            let fixes = findings.iter().filter_map(|finding| finding.fix.as_deref());
            let needed = fixes.filter(|fix| grows(fix)).map(growth).sum();
            if let Some(left) = room.checked_sub(needed) {
                room = left;
                continue;
            }
            for finding in &mut *findings {
                if finding.fix.take_if(|fix| grows(fix)).is_some() {
                    let (help, most) = (finding.help.clone(), self.max_bytes);
                    finding.set_help(format_args!(
                        "{help}; there is no fix, because the fixes would take the document past {most} bytes"
                    ));
                }
            }
        }
    }

    /// The fix's text is the whole document, so there is none for one that may hold a secret.
    fn conversion(self, bytes: &[u8], error: &ParseError) -> Option<Fix> {
        let text = (self.offers_fixes && *error.cause() == Cause::Utf16)
            .then(|| slips::from_utf16(bytes))??;
        let (_, blanked) = slips::find(text.as_bytes());
        let is_signed = is_signed(&parse_with_limit(&blanked, self.max_bytes).ok()?);
        let is_shown_whole = masked(text.as_bytes()) == text;
        let edit = Edit::replace(Span::new(0, bytes.len()), text);
        is_shown_whole.then(|| Fix::of_layout("save it as UTF-8", [edit]).unsafe_if(is_signed))
    }
}

fn is_signed(root: &Node<'_>) -> bool {
    !root.items("signatures").is_empty()
}

/// Whether the edit changes any of `spans`, which are in order and apart.
fn touches(edit: &Edit, spans: &[Span]) -> bool {
    let next = spans.partition_point(|span| span.end() <= edit.start);
    spans.get(next).is_some_and(|span| span.start() < edit.end)
}

/// A fix is unsafe if it takes a comment with it, or if it touches or writes a promise or a permission.
fn weigh_meaning(findings: &mut [Finding], document: &Document<'_>, slips: &[slips::Slip]) {
    let comments = slips.iter().filter(|slip| slip.cause == Cause::Comment);
    let comments: Vec<_> = comments.map(|comment| comment.span).collect();
    let commitments = commitments::spans(document.root());
    let changes_the_meaning = |edit: &Edit| {
        touches(edit, &comments) || touches(edit, &commitments) || commitments::is_written_by(edit)
    };
    for fix in findings.iter_mut().filter_map(|finding| finding.fix.as_deref_mut()) {
        if !fix.is_layout && fix.edits.iter().any(changes_the_meaning) {
            fix.applicability = Applicability::Unsafe;
        }
    }
}

/// A fix that moves a value repeats it.
fn withhold_secrets(findings: &mut [Finding], document: &Document<'_>) {
    let (_, blanked) = slips::find(document.bytes());
    let secrets = secret_spans(&String::from_utf8_lossy(&blanked));
    let repeats_a_secret = |edit: &Edit| touches(edit, &secrets) || has_credential(&edit.text);
    for finding in findings {
        finding.fix.take_if(|fix| {
            fix.edits.iter().any(|edit| !edit.text.is_empty())
                && fix.edits.iter().any(repeats_a_secret)
        });
    }
}

/// Any edit gives a signed document another digest, and one to a value breaks its signatures.
fn weigh_signatures(findings: &mut [Finding], document: &Document<'_>) {
    let root = document.root();
    let signatures = root.as_object().and_then(|object| object.member("signatures"));
    let Some(removal) =
        signatures.filter(|_| is_signed(root)).and_then(|member| document.removal(root, member))
    else {
        return;
    };
    for finding in findings {
        let Some(mut fix) = finding.fix.take().map(|fix| fix.unsafe_if(true)) else { continue };
        if fix.is_layout {
            fix.message.push_str("; the signature holds, and the digest changes");
        } else {
            // An edit that touches the signatures is offered again once they are gone.
            let touches = |edit: &Edit| edit.start <= removal.end && removal.start <= edit.end;
            let edits = if fix.edits.iter().any(touches) { Vec::new() } else { fix.edits };
            let message = format!(
                "{}, and take out the signature that this breaks; then sign again",
                fix.message
            );
            fix = Fix::new(message, edits.into_iter().chain([removal.clone()])).unsafe_if(true);
        }
        finding.fix = Some(Box::new(fix));
    }
}

/// The text of a document with every credential hidden, and its lines kept. A slip does not make it hide more.
pub fn masked(bytes: &[u8]) -> String {
    let text =
        slips::from_utf16(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes).into_owned());
    let (slips, blanked) = slips::find(text.as_bytes());
    let secrets = secret_spans(&String::from_utf8_lossy(&blanked))
        .into_iter()
        .map(|span| (span, "[redacted]".into()));
    let comments = slips.iter().filter(|slip| slip.cause == Cause::Comment);
    let mut parts: Vec<_> = comments
        .filter_map(|comment| Some((comment.span, redact(text.get(comment.span.range())?))))
        .chain(secrets)
        .collect();
    parts.sort_by_key(|(span, _)| span.start());
    let (mut shown, mut copied) = (String::new(), 0);
    for (span, replacement) in parts {
        shown.push_str(text.get(copied..span.start()).unwrap_or_default());
        shown.push_str(&replacement);
        copied = span.end().max(copied);
    }
    shown + text.get(copied..).unwrap_or_default()
}
