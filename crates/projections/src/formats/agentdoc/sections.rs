//! The sections that a person is shown.

use agent_descriptor_checker::{Edition, SignatureState};
use agent_descriptor_model::Triggers;

use super::{
    calling,
    drawings::{draw, link},
    endpoint::Endpoint,
    glance, offerings,
    outline::{self, Entry, Group, Outline, Row, Style, joined},
    rows,
    view::{Listed, View},
    words,
};
use crate::placement::{Section, facts};

const NOTICE: &str = "Everything here is self-declared by the operator. \
    A signature shows who said it, not that it is true.";

/// Each heading, and the sections of the JSON that stand under it.
const HEADINGS: [(&str, &[Section]); 9] = [
    ("Identity", &[Section::Identity, Section::Role, Section::Asked, Section::Standing]),
    ("Offerings", &[Section::Sells]),
    ("Refusals", &[Section::Refuses]),
    ("Access", &[Section::Access]),
    ("Data use and compliance", &[Section::Handling]),
    ("Systems and records", &[Section::Reaches, Section::Leaves]),
    ("Unasked work", &[Section::Triggers]),
    ("Settings", &[Section::Configs]),
    ("How it runs", &[Section::Shape]),
];

const _: () = {
    let (mut index, mut placed) = (0, 0);
    while index < HEADINGS.len() {
        placed += HEADINGS[index].1.len();
        index += 1;
    }
    assert!(placed == Section::ALL.len(), "each section needs a heading");
};

pub(super) fn outline(view: &View) -> Outline {
    let view = &as_published(view);
    let descriptor = &view.descriptor;
    // The page has one layout, whatever the edition.
    let mut facts = facts(descriptor, Edition::V0_26);
    facts.retain(|fact| !fact.is_retired_in(view.edition));
    let under_heading = |(title, sections): (_, &[Section])| {
        let placed = facts.iter().filter(|fact| sections.contains(&fact.home.section));
        let draw = |drawing| draw(drawing, view);
        let rows = placed.flat_map(|fact| rows::of_member(fact.member, fact.read.as_ref(), &draw));
        let mut shown = outline::Section {
            title,
            from: joined(
                view.sources_of(sections[0])
                    .into_iter()
                    .map(str::to_owned)
                    .chain(from_the_deployment(sections[0], view)),
                ", ",
            ),
            rows: rows.collect(),
            groups: Vec::new(),
        };
        complete(&mut shown, sections[0], view);
        shown
    };
    let sources = outline::Section {
        title: "Sources",
        from: None,
        rows: Vec::new(),
        groups: view.sources.iter().map(source).collect(),
    };
    let handle = descriptor.subject.get().and_then(|subject| subject.handle.text());
    let does = descriptor.does.text().unwrap_or_default();
    let shorter = descriptor.summary.get().cloned().or_else(|| words::opening(does));
    let mut sections: Vec<_> = HEADINGS.into_iter().map(under_heading).chain([sources]).collect();
    let after_the_offerings = 2;
    sections.splice(after_the_offerings..after_the_offerings, calling::section(view));
    Outline {
        retired: view.published.notice(true),
        title: descriptor.name.text().or(handle).unwrap_or("Agent (name not stated)").to_owned(),
        in_full: shorter.as_ref().filter(|lead| *lead != does).map(|_| does.to_owned()),
        lead: shorter.unwrap_or_else(|| does.to_owned()),
        alerts: glance::alerts(view),
        at_a_glance: glance::rows(view),
        notice: NOTICE.into(),
        sections,
        footer: format!("Assembled at {}. No third party's report is included.", view.now),
    }
}

/// The view, with the silences filled that the deployment's own documents fill.
fn as_published(view: &View) -> View {
    let mut view = view.clone();
    if let Some(published) = view.published.access.clone() {
        let mut access = view.descriptor.access.get().cloned().unwrap_or_else(|| published.clone());
        access.admission = access.admission.get().or(published.admission.get()).copied().into();
        view.descriptor.access = access.into();
    }
    view.operator = view.operator.or(view.published.operator().map(str::to_owned));
    view
}

/// Adds what is not a row of one of the Descriptor's members.
fn complete(shown: &mut outline::Section, section: Section, view: &View) {
    match section {
        Section::Sells => {
            let offerings = view.descriptor.offerings.readable();
            shown.groups = offerings.map(|offering| offerings::group(view, offering)).collect();
        }
        Section::Identity => shown.rows.extend(view.published.contact()),
        Section::Access => {
            let endpoints = view.address.iter().chain(deployed_endpoints(view));
            shown.rows.insert(0, Row::of("Address", endpoints.map(Endpoint::entry)));
        }
        Section::Triggers
            if view.descriptor.triggers.get().is_some_and(Triggers::acts_only_when_asked) =>
        {
            shown.rows.insert(0, Row::text("In short", Some("it acts only when asked")));
        }
        // Only a deployment record could say, and we hold none.
        Section::Shape => shown.rows.push(Row::of("Visibility", [])),
        _ => {}
    }
}

/// The deployment's endpoints. Its A2A endpoint is left out where a source gives an address.
fn deployed_endpoints(view: &View) -> impl Iterator<Item = &Endpoint> {
    view.published.a2a.iter().filter(|_| view.address.is_none()).chain(&view.published.mcp)
}

fn from_the_deployment(section: Section, view: &View) -> Option<String> {
    let published = &view.published;
    let adds_to_it = match section {
        Section::Identity => published.operator().is_some() || published.contact().is_some(),
        Section::Access => published.access.is_some() || deployed_endpoints(view).next().is_some(),
        Section::Sells => !published.retirements.is_empty(),
        _ => false,
    };
    adds_to_it.then(|| published.origin())
}

fn source(source: &Listed) -> Group {
    let signature = match source.signature {
        SignatureState::Verified => "holds",
        SignatureState::Unsigned => "unsigned",
        SignatureState::Failed => "failed",
        _ => "not checked",
    };
    let rows = vec![
        Row::text("Kind", Some(source.kind)),
        Row::of("Served at", link(source.url.as_deref())),
        Row::of("Digest", [Entry::styled(Style::Code, source.digest)]),
        Row::text("Signature", Some(signature)),
    ];
    let unused = (!source.is_used).then(|| "Nothing from this source is used.".to_owned());
    let drift = source
        .disagreements
        .iter()
        .map(|disagreement| format!("Disagrees with the Descriptor {disagreement}"));
    Group {
        title: source.id.clone(),
        lead: None,
        alerts: unused.into_iter().chain(drift).collect(),
        rows,
    }
}
