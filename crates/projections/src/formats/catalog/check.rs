//! Checks a catalog on its own. No address in it is fetched.

use std::collections::HashMap;

use agent_descriptor_checker::{
    Severity,
    json::{Digest, Node},
};
use agent_descriptor_diagnostics::{Edit, Findings, Fix, listed, quoted};

use super::{
    entry::{MOST_NESTED_CATALOGS, PREFIX, kind_of},
    layout::{ARD_ENTRY, ENTRY, TOP, is_an_air_name},
    rules::{INVALID, NO_ENTRIES, NOT_A_CATALOG, PARTIAL},
};
use crate::{
    discovery::{
        LEGACY,
        leads::Target,
        shape::{Survey, renaming},
        version,
    },
    formats::DocumentKind,
    scrutiny::Scrutiny,
};

const OLD_PREFIX: &str = "urn:ai:";

/// The members that an early draft had under other names.
const RENAMED: [(&str, &str); 2] = [("mediaType", "type"), ("inline", "data")];

struct Checker<'f, 'd> {
    findings: &'f mut Findings<'d>,
    scrutiny: &'f Scrutiny,
    private: Severity,
}

pub(super) fn check(scrutiny: &Scrutiny, findings: &mut Findings<'_>) {
    let root = findings.root();
    Checker { findings, scrutiny, private: scrutiny.private }.catalog(root, 0);
}

impl<'d> Checker<'_, 'd> {
    fn catalog(&mut self, catalog: &'d Node<'d>, level: usize) {
        let Some(entries) = catalog.get("entries").and_then(Node::as_array) else {
            self.findings.report(
                &NOT_A_CATALOG,
                catalog.get("entries").unwrap_or(catalog),
                NO_ENTRIES,
            );
            return;
        };
        let top = Survey::of(catalog, "the catalog", TOP);
        // A file must meet one standard or the other.
        let against_ard = if catalog.get("specVersion").is_some() {
            top.report((Severity::Error, &INVALID), self.private, self.findings);
            Severity::Warning
        } else {
            top.report((Severity::Warning, &PARTIAL), self.private, self.findings);
            let message = "there is no `specVersion`, so only readers of ARD take this file";
            self.findings
                .report_as(Severity::Note, &PARTIAL, catalog, message)
                .help("for readers of AI Catalog, add `\"specVersion\": \"0.9\"`");
            Severity::Error
        };
        self.old_members(entries);
        self.old_prefixes(entries, against_ard);
        self.repeats(entries);
        for entry in entries {
            self.entry(entry, level);
            if entry.as_object().is_some() {
                self.for_ard(entry, against_ard);
            }
        }
    }

    fn entry(&mut self, entry: &'d Node<'d>, level: usize) {
        let mut survey = Survey::of(entry, "the entry", ENTRY);
        survey.missing.retain(|(name, ..)| *name != "type" || entry.get("mediaType").is_none());
        survey.report((Severity::Error, &INVALID), self.private, self.findings);
        version::check(entry, self.findings);
        self.digest(entry);
        let (at, fault) = match (entry.get("url"), entry.get("data").or(entry.get("inline"))) {
            (Some(_), Some(data)) => {
                (data, "the entry has both `url` and `data`, and may have one")
            }
            (None, None) if entry.as_object().is_some() => {
                (entry, "the entry has neither `url` nor `data`")
            }
            (None, Some(data)) if kind_of(entry) == Some(Target::Catalog) => {
                if level < MOST_NESTED_CATALOGS {
                    return self.catalog(data, level + 1);
                }
                (
                    data,
                    "catalogs are nested more than four deep here, and readers stop before this one",
                )
            }
            (None, Some(data)) => return self.inline_card(entry, data),
            _ => return,
        };
        self.findings.report(&INVALID, at, fault);
    }

    /// A card or a server card that an entry holds is judged as it would be in a file of its own.
    fn inline_card(&mut self, entry: &Node<'_>, data: &'d Node<'d>) {
        let kind = match (kind_of(entry), DocumentKind::of(data)) {
            (Some(Target::ServerCard), Some(DocumentKind::ServerJson)) => DocumentKind::ServerJson,
            (Some(kind), _) => kind.into(),
            (None, _) => return,
        };
        if let Some(format) = kind.format() {
            self.findings.within(data, |findings| {
                format.check(self.scrutiny, findings);
            });
        }
    }

    /// A digest by another algorithm cannot be judged.
    fn digest(&mut self, entry: &Node<'_>) {
        let Some(node) = entry.get("digest") else { return };
        let text = node.as_str().unwrap_or_default();
        let digest = text.parse::<Digest>().ok();
        let is_right = match text.split_once(':') {
            Some(("sha256", _)) => digest.is_some(),
            Some((algorithm, hash)) => algorithm.starts_with("sha") && !hash.is_empty(),
            None => false,
        };
        if !is_right {
            let message = "`digest` is not `sha256:` and 64 lower-case hex digits";
            self.findings.report(&INVALID, node, message).fix(|_| {
                let edit = Edit::replace(node.span(), format!("\"{}\"", digest?));
                Some(Fix::new("put `sha256:` before it", [edit]))
            });
        }
    }

    fn for_ard(&mut self, entry: &Node<'_>, severity: Severity) {
        let survey = Survey::of(entry, "the entry", ARD_ENTRY);
        survey.report((severity, &PARTIAL), self.private, self.findings);
        if entry.get("displayName").is_none() {
            let message = "the entry has no `displayName`, which ARD requires";
            self.findings.report_as(severity, &PARTIAL, entry, message);
        }
        if let (Some(node), Some(text)) = (entry.get("identifier"), entry.text("identifier"))
            && !is_an_air_name(text)
            && !text.starts_with(OLD_PREFIX)
        {
            let message = format!("{} is not a `{PREFIX}` name, which ARD requires", quoted(text));
            self.findings
                .report_as(severity, &PARTIAL, node, message)
                .help("write `urn:air:<domain>:<name>`, in ASCII and without a port");
        }
        let queries = entry.items("representativeQueries").len();
        if !(2..=5).contains(&queries) {
            let at = entry.get("representativeQueries").unwrap_or(entry);
            let message =
                format!("the entry has {queries} `representativeQueries`, and ARD advises 2 to 5");
            self.findings
                .report(&PARTIAL, at, message)
                .help("give requests, in a user's words, that a search should find this entry by");
        }
    }

    fn repeats(&mut self, entries: &[Node<'_>]) {
        let mut first = HashMap::new();
        for entry in entries {
            let (Some(node), Some(text)) = (entry.get("identifier"), entry.text("identifier"))
            else {
                continue;
            };
            let earlier = *first.entry((text, entry.text("version"))).or_insert(node.span());
            if earlier != node.span() {
                let earlier = self.findings.document().place(earlier);
                let message =
                    format!("the identifier {} is used twice for one version", quoted(text));
                self.findings
                    .report(&INVALID, node, message)
                    .help("give each entry its own identifier, or its own `version`")
                    .related(earlier);
            }
        }
    }

    fn old_members(&mut self, entries: &[Node<'_>]) {
        let objects = entries.iter().filter_map(Node::as_object);
        let old: Vec<_> = objects
            .flat_map(|entry| {
                let lacking = RENAMED.into_iter().filter(|(_, new)| entry.get(new).is_none());
                lacking.filter_map(|(old, new)| Some((entry.member(old)?, new)))
            })
            .collect();
        let Some((first, _)) = old.first() else { return };
        let is_used = |name: &&str| old.iter().any(|(member, _)| member.name() == *name);
        let names = listed(RENAMED.map(|(old, _)| old).into_iter().filter(is_used));
        let message = format!("this catalog has the layout of an early draft, with {names}");
        self.findings
            .report_as(Severity::Error, &LEGACY, *first, message)
            .help("in each entry, write `type` for `mediaType` and `data` for `inline`")
            .fix(|_| {
                Some(Fix::new("rename them", old.iter().map(|(member, new)| renaming(member, new))))
            });
    }

    fn old_prefixes(&mut self, entries: &[Node<'_>], severity: Severity) {
        let identifiers = entries.iter().filter_map(|entry| entry.get("identifier"));
        let old: Vec<_> = identifiers
            .filter_map(|node| Some((node, node.as_str()?.strip_prefix(OLD_PREFIX)?)))
            .collect();
        let Some((first, _)) = old.first() else { return };
        let message = format!(
            "{} identifier(s) have the older prefix `{OLD_PREFIX}`, which ARD refuses",
            old.len()
        );
        self.findings
            .report_as(severity, &LEGACY, *first, message)
            .help(format_args!("start each with `{PREFIX}`"))
            .fix(|_| {
                let edits = old.iter().map(|(node, rest)| {
                    Edit::replace(node.span(), Node::from(format!("{PREFIX}{rest}")).to_canonical())
                });
                // Whoever has stored an identifier would take the entry for a new one.
                Some(Fix::new(format!("write `{PREFIX}`"), edits).unsafe_if(true))
            });
    }
}
