//! One walk over every value and member name, for what must not be in a document (6.4).

use std::{collections::HashSet, net::Ipv4Addr};

use agent_descriptor_diagnostics::{Findings, Words, declare_rules, quoted};
use agent_descriptor_json::{Member, Node, Object, Span, Value};
use agent_descriptor_scan::{self as scan, Class, Context, Hit, Name};

use super::{bytes, evidence, example, hidden, position::Position, random, table::Holds};

declare_rules! {
    /// The document holds a credential.
    ///
    /// It is published, copied and kept for ever by digest. The scan knows providers' tokens, private
    /// keys, JWTs, nkey seeds, bearer and basic values, password assignments, URLs with a password or a
    /// signing parameter, and any string under a secret's name. No report repeats what it found.
    ///
    /// Example: `"systems": [{"name": "archive", "password": "not-a-real-one"}]`
    ///
    /// Use instead: `"systems": [{"name": "archive", "access": "read"}]`
    pub CREDENTIAL("credential", "6.4", Error, Decides::Always)
        => "remove it, and revoke it if the file has been shared or committed";

    /// The Descriptor holds an address, an endpoint or an account identifier.
    ///
    /// A Descriptor carries shapes only; connection facts go in the deployment file. Addresses are allowed
    /// in `handling_ref`, `price_ref`, `samples_ref`, `can_use[].schema`, an attestation's `url` and a
    /// processor's `domain`; in an `example`, as a file's `url` and as the value of a `url` input. `subject.handle`
    /// may look like an e-mail address.
    ///
    /// Example: `"systems": [{"name": "archive", "needs": "to read db.mail.example:5432"}]`
    ///
    /// Use instead: `"systems": [{"name": "archive", "needs": "to read past letters"}]`
    pub ADDRESS("address", "6.4", Error, Decides::Always)
        => "say what is reached, not where; addresses belong in the deployment file";

    /// Prose holds what looks like a host name.
    ///
    /// Three or more labels under a common suffix are usually an endpoint. A site's own name is fine.
    ///
    /// Example: `"refusals": "Reads nothing but api.example.com."`
    ///
    /// Use instead: `"refusals": "Reads nothing but example.com."`
    HOST_NAME("host-name", "6.4", Warning, Decides::Never)
        => "name the service, not its host";

    /// An example's value looks like an e-mail address.
    ///
    /// An agent's handle is fine there. A person's address is not, since anyone may read and run an example.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "example": {"inputs": {"to": "ito@mail.example"}}}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "example": {"inputs": {"to": "the archive"}}}]`
    EXAMPLE_HANDLE("example-handle", "6.13 of 0.42", Warning, Decides::Never)
        => "make sure that it is an agent's public handle, and no person's address";

    /// The Descriptor has a top-level `$schema`.
    ///
    /// It is an address, so stricter checkers refuse the document.
    ///
    /// Example: `"$schema": "https://mail.example/descriptor.schema.json"`
    ///
    /// Use instead: an editor setting that maps the file's name to the schema.
    SCHEMA_MEMBER("schema-member", "6.4", Warning, Decides::Never)
        => "remove it, and map the file to the schema in your editor's settings";
}

/// Applies every rule that looks at each value of a Descriptor.
pub(crate) fn check_descriptor(is_signed: bool, findings: &mut Findings<'_>) {
    let root = findings.root();
    let mut walk = Walk { is_signed, example_links: None, findings };
    for member in root.as_object().map(Object::members).unwrap_or_default() {
        let context = Context::ROOT.member(root, member);
        walk.name(member, context, Position::ELSEWHERE);
        match (member.name(), member.value().as_array()) {
            ("$schema", _) => {
                let message = "`$schema` is an address, which a Descriptor should not hold";
                walk.findings.report(&SCHEMA_MEMBER, member, message);
                walk.value(member.value(), context, Position::POINTER);
            }
            // Here, and nowhere else, a signed entry is not evidence.
            ("signatures", Some(entries)) => {
                for entry in entries {
                    walk.inside(entry, context, Position::ELSEWHERE);
                }
            }
            (name, _) => walk.value(member.value(), context, Position::root().member(name)),
        }
    }
}

struct Walk<'f, 'd> {
    is_signed: bool,
    /// Where the examples' links start. Few documents have any, so they are found when first needed.
    example_links: Option<HashSet<usize>>,
    findings: &'f mut Findings<'d>,
}

impl Walk<'_, '_> {
    fn value(&mut self, node: &Node<'_>, context: Context, position: Position) {
        if node.as_object().is_some() {
            evidence::check_object(node, self.findings);
        }
        self.inside(node, context, position);
    }

    fn inside(&mut self, node: &Node<'_>, context: Context, position: Position) {
        match node.value() {
            // Half of all values are one plain word, such as `text` or `per_task`.
            Value::String(text)
                if context.name() == Name::Other
                    && position.holds != Holds::Regions
                    && scan::is_plain_name(text) => {}
            Value::String(text) => self.text(text, node.span(), context, position.holds),
            Value::Array(entries) => {
                for entry in entries {
                    self.value(entry, context, position.entry());
                }
            }
            Value::Object(object) => {
                for member in object.members() {
                    let context = context.member(node, member);
                    self.name(member, context, position);
                    self.value(member.value(), context, position.member(member.name()));
                }
            }
            Value::Number(_) if context.name() == Name::Account => {
                self.findings.report(&ADDRESS, node, "the number is an account identifier");
            }
            Value::Number(number) => {
                bytes::check_number(node, number, self.is_signed, self.findings);
            }
            Value::Null | Value::Bool(_) => {}
        }
    }

    /// `position` is that of the object which has the member.
    fn name(&mut self, member: &Member<'_>, context: Context, position: Position) {
        if context.name() == Name::Verdict && !position.has_authors_names() {
            evidence::report_verdict(member, self.findings);
        }
        if !scan::is_plain_name(member.name()) {
            self.text(member.name(), member.name_span(), Context::NONE, Holds::Shapes);
        }
    }

    fn is_an_example_link(&mut self, span: Span) -> bool {
        let root = self.findings.root();
        self.example_links.get_or_insert_with(|| example::links(root)).contains(&span.start())
    }

    fn text(&mut self, text: &str, span: Span, context: Context, holds: Holds) {
        hidden::check(text, span, self.findings);
        let hits = context.hits(text);
        let is_a_link =
            holds == Holds::Samples && !hits.is_empty() && self.is_an_example_link(span);
        let holds = if is_a_link { Holds::Pointer } else { holds };
        let is_a_host_for_a_region = holds == Holds::Regions
            && hits.iter().all(|hit| hit.class == Class::Host)
            && scan::is_host(text.trim());
        if is_a_host_for_a_region {
            let message =
                format!("the text holds a host name where a region belongs, {}", quoted(text));
            self.findings.report(&ADDRESS, span, message);
            return;
        }
        let mut words = Words::new(self.findings.document().bytes(), span, text);
        for hit in hits.iter().filter(|hit| !is_allowed(hit, text, holds)) {
            let span = words.span(&hit.range);
            let found = || quoted(&without_private_parts(&text[hit.range.clone()]));
            let (rule, message) = match hit.class {
                Class::Credential => (&CREDENTIAL, credential_message(hit)),
                Class::Random => {
                    random::report(hit, span, self.findings);
                    continue;
                }
                Class::Host => (&HOST_NAME, format!("{} looks like {}", found(), hit.what)),
                _ if holds == Holds::Samples && hit.is_email() && is_all_of(hit, text) => {
                    (&EXAMPLE_HANDLE, format!("{} is a handle or an e-mail address", found()))
                }
                _ => (&ADDRESS, format!("the text holds {}, {}", hit.what, found())),
            };
            let reported = self.findings.report(rule, span, message);
            if let Some(help) = rewording(hit, &text[hit.range.clone()]) {
                reported.help(format_args!("{}; {help}", rule.help));
            }
        }
    }
}

/// Nothing waives a finding that decides, so where the scan may be wrong, this says what to write.
fn rewording(hit: &Hit, found: &str) -> Option<String> {
    match hit.class {
        Class::Credential => {
            Some("if it is only a sample, write a placeholder such as `<token>`".into())
        }
        Class::Host => None,
        _ if found.parse::<Ipv4Addr>().is_ok() => {
            Some(format!("if it is a version, write `v{found}`"))
        }
        _ if found.contains("://") => {
            Some("if it only names a site, leave out the scheme and the path".into())
        }
        _ => None,
    }
}

fn is_all_of(hit: &Hit, text: &str) -> bool {
    text.trim_start_matches('@').len() == hit.range.len()
}

fn is_allowed(hit: &Hit, text: &str, holds: Holds) -> bool {
    match holds {
        _ if hit.class == Class::Credential => false,
        Holds::Pointer => true,
        Holds::Handle => (hit.class == Class::Host || hit.is_email()) && is_all_of(hit, text),
        Holds::Shapes | Holds::Regions | Holds::AuthorsNames | Holds::Samples => false,
    }
}

/// A URL's user, path or query, or a connection string's later values, may hold a secret of no known shape.
fn without_private_parts(address: &str) -> String {
    let (scheme, rest) =
        address.split_at(address.find("://").map_or(0, |scheme| scheme + "://".len()));
    let (authority, tail) = match rest.find(['/', '?', ';']) {
        Some(cut) if cut + 1 < rest.len() => (&rest[..=cut], "…"),
        _ => (rest, ""),
    };
    match authority.rsplit_once('@').filter(|_| !scheme.is_empty()) {
        Some((_, host)) => format!("{scheme}…@{host}{tail}"),
        None => format!("{scheme}{authority}{tail}"),
    }
}

fn credential_message(hit: &Hit) -> String {
    format!("this is a credential: {}", hit.what)
}

/// Reports the credentials in any JSON document.
pub fn check_credentials(findings: &mut Findings<'_>) {
    for (span, hit) in scan::suspects(findings.root(), Context::ROOT) {
        match hit.class {
            Class::Random => random::report(&hit, span, findings),
            _ => drop(findings.report(&CREDENTIAL, span, credential_message(&hit))),
        }
    }
}

/// Reports what keeps any document from being signed: a credential, or an integer that would be rounded.
pub fn check_signable(findings: &mut Findings<'_>) {
    check_credentials(findings);
    check_numbers(findings.root(), findings);
}

fn check_numbers(node: &Node<'_>, findings: &mut Findings<'_>) {
    match node.value() {
        Value::Number(number) => bytes::check_number(node, number, true, findings),
        Value::Array(entries) => entries.iter().for_each(|entry| check_numbers(entry, findings)),
        Value::Object(object) => {
            object.members().iter().for_each(|member| check_numbers(member.value(), findings));
        }
        _ => {}
    }
}
