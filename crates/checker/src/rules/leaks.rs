//! One walk over every value and member name, for what must not be in a document (6.4).

use agent_descriptor_json::{Member, Node, Span, Value, parse_with_limit};

use super::{access, bytes, evidence, hidden, position::Position};
use crate::{
    findings::{Findings, quoted},
    rule::declare_rules,
    scan::{self, Class, Hit, Name},
};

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
    CREDENTIAL("credential", Error, "6.4") => "remove it, and revoke it if the file has been shared or committed";

    /// The Descriptor holds an address, an endpoint or an account identifier.
    ///
    /// A Descriptor carries shapes only; connection facts go in the deployment file. Addresses are allowed
    /// in `handling_ref`, `price_ref`, `samples_ref`, `can_use[].schema`, an attestation's `url` and a
    /// processor's `domain`, and `subject.handle` may look like an e-mail address.
    ///
    /// Example: `"systems": [{"name": "archive", "needs": "to read db.mail.example:5432"}]`
    ///
    /// Use instead: `"systems": [{"name": "archive", "needs": "to read past letters"}]`
    ADDRESS("address", Error, "6.4") => "say what is reached, not where; addresses belong in the deployment file";

    /// Prose holds what looks like a host name.
    ///
    /// Three or more labels under a common suffix are usually an endpoint. A site's own name is fine.
    ///
    /// Example: `"refusals": "Reads nothing but api.example.com."`
    ///
    /// Use instead: `"refusals": "Reads nothing but example.com."`
    HOST_NAME("host-name", Warning, "6.4") => "name the service, not its host";

    /// The Descriptor has a top-level `$schema`.
    ///
    /// It is an address, so stricter checkers refuse the document.
    ///
    /// Example: `"$schema": "https://mail.example/descriptor.schema.json"`
    ///
    /// Use instead: an editor setting that maps the file's name to the schema.
    SCHEMA_MEMBER("schema-member", Warning, "6.4") => "remove it, and map the file to the schema in your editor's settings";
}

/// What a walk knows about a value from the way that led to it.
#[derive(Clone, Copy)]
struct Context {
    position: Position,
    /// The name of the nearest member, which the entries of a list inherit.
    name: Name,
}

impl Context {
    const ROOT: Self = Self { position: Position::Root, name: Name::Other };
    const MEMBER_NAME: Self = Self { position: Position::Elsewhere, name: Name::Other };

    fn member(self, object: &Node<'_>, member: &Member<'_>) -> Self {
        let is_access = self.position == Position::Access;
        let name = match member.name() {
            _ if self.name == Name::Scopes => Name::Other,
            key if is_access && (access::is_key_member(key) || self.name == Name::Secret) => {
                Name::Secret
            }
            "value" if self.name == Name::Secret => Name::Secret,
            // A setting, or a `{name, value}` pair, says in `name` what its value is.
            "default" | "allowed" | "value" => object.text("name").map_or(Name::Other, Name::of),
            name => Name::of(name),
        };
        Self { position: self.position.member(member.name()), name }
    }
}

/// What a walk meets.
enum Visit<'n> {
    /// A string, or a member's name that is not plain.
    Text(&'n str, Span),
    Member(&'n Member<'n>),
    /// A number or an object.
    Other(&'n Node<'n>),
}

fn walk<'n>(node: &'n Node<'n>, context: Context, visit: &mut impl FnMut(Visit<'n>, Context)) {
    match node.value() {
        Value::String(text) => visit(Visit::Text(text, node.span()), context),
        Value::Array(entries) => {
            let context = Context { position: context.position.entry(), ..context };
            for entry in entries {
                walk(entry, context, visit);
            }
        }
        Value::Object(object) => {
            visit(Visit::Other(node), context);
            for member in object.members() {
                let inner = context.member(node, member);
                visit(Visit::Member(member), inner);
                if !scan::is_plain_name(member.name()) {
                    visit(Visit::Text(member.name(), member.name_span()), Context::MEMBER_NAME);
                }
                walk(member.value(), inner, visit);
            }
        }
        Value::Number(_) => visit(Visit::Other(node), context),
        Value::Null | Value::Bool(_) => {}
    }
}

/// What one string holds: the first hit of each sort.
fn hits(text: &str, context: Context) -> Vec<Hit> {
    let whole = |class, what| Hit { range: 0..text.len(), class, what };
    let is_blank = || text.trim().is_empty();
    if context.name == Name::Secret && !is_blank()
        || context.name == Name::PerhapsSecret && scan::is_opaque(text)
    {
        return vec![whole(Class::Credential, "a value under a secret's name")];
    }
    let mut hits = Vec::<Hit>::new();
    scan::scan(text, &mut |hit| {
        if hits.iter().all(|earlier| earlier.what != hit.what) {
            hits.push(hit);
        }
    });
    if hits.iter().all(|hit| hit.class == Class::Host) {
        if context.name == Name::Account && !is_blank() {
            return vec![whole(Class::Address, "an account identifier")];
        }
        if (context.name == Name::Address
            || context.name == Name::PerhapsAddress && !hits.is_empty())
            && let Some(length) = scan::leading_host(text)
        {
            return vec![Hit { range: 0..length, class: Class::Address, what: "an endpoint" }];
        }
        if matches!(context.position, Position::Region | Position::HostedIn)
            && scan::is_host(text.trim())
        {
            return vec![whole(Class::Address, "a host name where a region belongs")];
        }
    }
    hits
}

fn is_allowed(hit: &Hit, text: &str, context: Context) -> bool {
    match (hit.class, context.position) {
        (Class::Credential, _) => false,
        (_, Position::Pointer | Position::SchemaMember) => true,
        (class, Position::Handle) => {
            (class == Class::Host || hit.what == scan::EMAIL)
                && text.trim_start_matches('@').len() == hit.range.len()
        }
        _ => context.name == Name::Version && hit.what == scan::IPV4,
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

fn report(hit: &Hit, text: &str, span: Span, findings: &mut Findings<'_>) {
    let found = || quoted(&without_private_parts(&text[hit.range.clone()]));
    match hit.class {
        Class::Credential => {
            findings.report(&CREDENTIAL, span, format_args!("this is a credential: {}", hit.what))
        }
        Class::Address => findings.report(
            &ADDRESS,
            span,
            format_args!("the text holds {}, {}", hit.what, found()),
        ),
        Class::Host => {
            findings.report(&HOST_NAME, span, format_args!("{} looks like {}", found(), hit.what))
        }
    };
}

/// Applies every rule that looks at each value of a Descriptor.
pub(crate) fn check_descriptor(is_signed: bool, findings: &mut Findings<'_>) {
    walk(findings.root(), Context::ROOT, &mut |visit, context| match visit {
        Visit::Text(text, span) => {
            hidden::check(text, span, findings);
            for hit in hits(text, context).iter().filter(|hit| !is_allowed(hit, text, context)) {
                report(hit, text, span, findings);
            }
        }
        Visit::Member(member) if context.position == Position::SchemaMember => {
            findings.report(
                &SCHEMA_MEMBER,
                member,
                "`$schema` is an address, which a Descriptor should not hold",
            );
        }
        Visit::Member(member)
            if context.name == Name::Verdict && context.position != Position::RunConfig =>
        {
            evidence::report_verdict(member, findings);
        }
        Visit::Member(_) => {}
        Visit::Other(node) => match node.as_number() {
            Some(_) if context.name == Name::Account => {
                findings.report(&ADDRESS, node, "the number is an account identifier");
            }
            Some(number) => bytes::check_number(node, number, is_signed, findings),
            None if matches!(context.position, Position::Root | Position::SignatureEntry) => {}
            None => evidence::check_object(node, findings),
        },
    });
}

fn each_credential<'n>(
    root: &'n Node<'n>,
    context: Context,
    found: &mut impl FnMut(&Hit, &str, Span),
) {
    walk(root, context, &mut |visit, context| {
        if let Visit::Text(text, span) = visit {
            hits(text, context)
                .iter()
                .filter(|hit| hit.class == Class::Credential)
                .for_each(|hit| found(hit, text, span));
        }
    });
}

/// Whether the value of a member called `name` has a credential anywhere in it.
pub(crate) fn holds_a_credential(name: &str, value: &Node<'_>) -> bool {
    let mut any = false;
    each_credential(
        value,
        Context { name: Name::of(name), ..Context::MEMBER_NAME },
        &mut |_, _, _| any = true,
    );
    any
}

/// Reports the credentials in any document.
pub fn check_credentials(findings: &mut Findings<'_>) {
    each_credential(findings.root(), Context::ROOT, &mut |hit, text, span| {
        report(hit, text, span, findings);
    });
}

/// Reports what keeps any document from being signed: a credential, or an integer that would be rounded.
pub fn check_signable(findings: &mut Findings<'_>) {
    check_credentials(findings);
    walk(findings.root(), Context::ROOT, &mut |visit, _| {
        if let Visit::Other(node) = visit
            && let Some(number) = node.as_number()
        {
            bytes::check_number(node, number, true, findings);
        }
    });
}

/// The parts of a source that must not be shown, in order and without overlap.
pub fn secret_spans(source: &str) -> Vec<Span> {
    let Ok(root) = parse_with_limit(source.as_bytes(), usize::MAX) else {
        return scan::unparsed_secret_spans(source);
    };
    let mut spans = Vec::new();
    walk(&root, Context::ROOT, &mut |visit, context| match visit {
        Visit::Text(text, span)
            if hits(text, context).iter().any(|hit| hit.class == Class::Credential) =>
        {
            spans.push(Span::new(span.start() + 1, span.end() - 1));
        }
        Visit::Other(node) if context.name == Name::Secret && node.as_number().is_some() => {
            spans.push(node.span());
        }
        _ => {}
    });
    spans
}
