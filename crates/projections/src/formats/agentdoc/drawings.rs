//! The rows of the agent's own members that take code to word.

use agent_descriptor_model::{
    Compliance, Descriptor, LearnsFrom, Promise, Scheme, SchemeType, Sealing, Timestamp,
};

use super::{
    outline::{Entry, NOT_STATED, Row, Style, joined},
    rows::details,
    settings::{plain, settings},
    view::View,
};
use crate::{
    placement::{Drawing, remembers, table},
    projector::tree,
};

pub(super) fn draw(drawing: Drawing, view: &View) -> Vec<Row> {
    let descriptor = &view.descriptor;
    let (data_use, config) = (descriptor.data_use.get(), descriptor.run_config.get());
    let row = match (drawing, config) {
        (Drawing::Subject, _) => return subject(view),
        (Drawing::Promises, _) => return promises(descriptor),
        (Drawing::Compliance, _) => return claims(descriptor, view.now),
        (Drawing::Settings, _) => return settings(descriptor),
        (Drawing::Standing, _) => {
            let guest =
                || Entry::new("on trial terms; it buys and never sells").caution(Some("guest"));
            Row::of("Standing", descriptor.standing.get().map(|_| guest()))
        }
        // Each offering is a group of its own.
        (Drawing::Offerings, _) if descriptor.offerings.readable().next().is_none() => {
            Row::text("Offerings", descriptor.offerings.get().map(|_| "none"))
        }
        (Drawing::Schemes, _) => {
            let schemes = descriptor.access.get().map(|access| &access.schemes);
            Row::list("Sign-in (any one)", schemes, "nothing to present", scheme)
        }
        (Drawing::Sealing, _) => Row::of("Sealing", descriptor.sealing.get().copied().map(sealing)),
        (Drawing::Retention, _) => {
            let retention = data_use.and_then(|data_use| data_use.retention.get());
            Row::text(
                "Retention",
                retention.map(|retention| format!("at most {} days", retention.max_days)),
            )
        }
        (Drawing::Learning, _) if remembers(descriptor) => {
            let learns_from = data_use.and_then(|data_use| data_use.learns_from.get());
            Row::of("Learns from", learns_from.copied().map(learning))
        }
        (Drawing::Views, _) => Row::list("Views", Some(&descriptor.views), "none", own_view),
        (Drawing::TestedModels, Some(config)) => {
            Row::list("Tested models", Some(&config.tested_models), "none", |model| {
                Entry::styled(Style::Code, model)
            })
        }
        (Drawing::NamedConfigs, Some(config)) => {
            Row::list("Named run configs", Some(&config.named), "none", |named| {
                let values = named
                    .settings
                    .entries()
                    .map(|(name, value)| format!("{name}: {}", plain(value)));
                Entry::new(&named.name).detail(joined(values, ", "))
            })
        }
        (Drawing::Replay, Some(config)) => {
            Row::text("Can replay a run", Some(if config.replay.is_true() { "yes" } else { "no" }))
        }
        _ => return Vec::new(),
    };
    vec![row]
}

pub(super) fn link(url: Option<&str>) -> Option<Entry> {
    url.map(|url| Entry::styled(Style::Link, url))
}

fn subject(view: &View) -> Vec<Row> {
    let subject = view.descriptor.subject.get();
    let key = subject.map_or_else(
        || Entry::new("none: this is a draft"),
        |subject| Entry::styled(Style::Code, &subject.id),
    );
    vec![
        Row::text("Operator", view.operator.as_ref()),
        Row::text("Handle", subject.and_then(|subject| subject.handle.get())),
        Row::of("Key", [key]),
    ]
}

fn sealing(sealing: Sealing) -> Entry {
    let meaning = if sealing == Sealing::Required {
        "requests in the clear are refused"
    } else {
        "seal requests when you can"
    };
    Entry::new(sealing)
        .detail(Some(meaning))
        .detail(Some("it protects content, not the fact of a conversation"))
}

fn scheme(scheme: &Scheme) -> Entry {
    let text =
        match (scheme.kind, scheme.scheme.get(), scheme.name.get().zip(scheme.location.get())) {
            (SchemeType::Http, Some(name), _) => format!("HTTP {name} authentication"),
            (SchemeType::ApiKey, _, Some((name, location))) => {
                format!("an API key in the {location} {name}")
            }
            (SchemeType::MeshIdentity, ..) => "your identity on the mesh".into(),
            (SchemeType::MutualTls, ..) => "a client certificate".into(),
            (kind, ..) => kind.to_string(),
        };
    Entry::new(text)
        .detail(Some(&scheme.id))
        .with_details(details(table::of::<Scheme>(), &tree(scheme)))
}

fn promises(descriptor: &Descriptor) -> Vec<Row> {
    let made = descriptor.data_use.get().and_then(|data_use| data_use.promises.get());
    // "No training" reads as a promise even beside "not stated", so it is never a label.
    let row = |promise, words, label| {
        let entry = if made.is_some_and(|made| made.contains(promise)) {
            Entry::new(words).detail(Some("promised"))
        } else {
            Entry::new(NOT_STATED).detail(Some("there is no promise against it"))
        };
        Row::of(label, [entry])
    };
    vec![
        row(Promise::NoTraining, "No training", "Training on your data"),
        row(Promise::NoThirdPartySharing, "No third-party sharing", "Sharing your data"),
        row(Promise::NoHumanReading, "No human reading", "People reading your data"),
    ]
}

fn claims(descriptor: &Descriptor, now: Timestamp) -> Vec<Row> {
    let claim = |claim: &Compliance| compliance(claim, now);
    let mut rows =
        vec![Row::list("Compliance claims", Some(&descriptor.compliance), "none", claim)];
    let reports: Vec<_> = descriptor
        .compliance
        .readable()
        .filter_map(|claim| {
            Some(link(claim.attestation.get()?.url.text())?.detail(Some(&claim.standard)))
        })
        .collect();
    if !reports.is_empty() {
        rows.push(Row::of("Audit reports", reports));
    }
    rows
}

fn compliance(claim: &Compliance, now: Timestamp) -> Entry {
    let attestation = claim.attestation.get();
    let expiry = attestation.and_then(|attestation| attestation.expires_at.get());
    Entry::new(&claim.standard)
        .detail(Some("self-declared"))
        .detail(claim.scope.get())
        .detail(
            attestation
                .and_then(|attestation| attestation.by.get())
                .map(|auditor| format!("names {auditor} as auditor")),
        )
        .detail(
            expiry.filter(|expiry| !expiry.has_passed(now)).map(|expiry| format!("until {expiry}")),
        )
        .caution(claim.expired(now).map(|expiry| format!("stale: expired {expiry}")))
}

fn learning(learns_from: LearnsFrom) -> Entry {
    let meaning = if learns_from == LearnsFrom::EachCaller {
        "your jobs bear only on your own"
    } else {
        "your jobs can bear on those of other callers"
    };
    Entry::new(learns_from).detail(Some(meaning))
}

fn own_view(view: &agent_descriptor_model::View) -> Entry {
    let drawn = view
        .draws
        .output
        .get()
        .map_or("the form".into(), |output| format!("the output “{output}”"));
    Entry::new(&view.id)
        .detail(Some(format!("draws {drawn} of “{}”", view.draws.offering)))
        .detail(Some(&view.digest))
}
