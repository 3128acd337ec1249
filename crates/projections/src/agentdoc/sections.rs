//! The sections that a person is shown.

use std::collections::HashSet;

use agent_descriptor_checker::SignatureState;
use agent_descriptor_model::{
    Admission, Compliance, Descriptor, Interaction, Promise, RunConfig, Scheme, SchemeType,
    Sealing, Setting, SettingKind, SettingValue, Timestamp,
};

use super::{
    offerings,
    outline::{Entry, Group, NOT_STATED, Outline, Row, Section, Style, joined},
    sources::{Listed, View},
};

pub(super) fn outline(view: &View) -> Outline {
    let descriptor = &view.descriptor;
    let section = |title, key, rows| Section {
        title,
        from: joined(view.sources_of(key), ", "),
        rows,
        groups: Vec::new(),
    };
    let offerings = descriptor
        .offerings
        .readable()
        .map(|offering| offerings::group(descriptor, offering))
        .collect();
    let handle = descriptor.subject.get().and_then(|subject| subject.handle.text());
    Outline {
        title: descriptor.name.text().or(handle).unwrap_or("Agent (name not stated)").to_owned(),
        lead: descriptor.does.text().unwrap_or_default().to_owned(),
        notice: "Everything here is self-declared by the operator. A signature shows who said it, not that it is true.".into(),
        sections: vec![
            section("Identity", "identity", identity(view)),
            Section { groups: offerings, ..section("Offerings", "sells", sells(descriptor)) },
            section("Refusals", "refuses", refusals(descriptor)),
            section("Access", "access", access(view)),
            section("Data use and compliance", "handling", handling(descriptor, view.now)),
            section("Systems and records", "reaches", systems(descriptor)),
            section("Settings", "configs", settings(descriptor)),
            section("How it runs", "shape", shape(descriptor)),
            Section { title: "Sources", from: None, rows: Vec::new(), groups: view.sources.iter().map(source).collect() },
        ],
        footer: format!("Assembled at {}. No third party's report is included.", view.now),
    }
}

fn link(url: Option<&str>) -> Option<Entry> {
    url.map(|url| Entry::styled(Style::Link, url))
}

fn identity(view: &View) -> Vec<Row> {
    let (descriptor, subject) = (&view.descriptor, view.descriptor.subject.get());
    let key = subject.map_or_else(
        || Entry::new("none: this is a draft"),
        |subject| Entry::styled(Style::Code, &subject.id),
    );
    vec![
        Row::text("Version", descriptor.agent_version.get()),
        Row::text("Operator", view.operator.as_ref()),
        Row::text("Handle", subject.and_then(|subject| subject.handle.get())),
        Row::of("Key", [key]),
        Row::of(
            "Acts for",
            descriptor
                .acts_for
                .get()
                .map(|whom| Entry::new(whom).detail(descriptor.organization_name.get())),
        ),
        Row::of(
            "Standing",
            descriptor.standing.get().map(|_| {
                Entry::new("on trial terms; it buys and never sells").caution(Some("guest"))
            }),
        ),
        Row::text("Role", descriptor.role.get()),
        Row::list("Interfaces", Some(&descriptor.interfaces), "none", |name| Entry::new(name)),
    ]
}

fn sells(descriptor: &Descriptor) -> Vec<Row> {
    let mut rows = vec![
        Row::of("Price", link(descriptor.price_ref.text())),
        Row::of("Samples", link(descriptor.samples_ref.text())),
    ];
    if descriptor.offerings.readable().next().is_none() {
        rows.insert(0, Row::text("Offerings", descriptor.offerings.get().map(|_| "none")));
    }
    rows
}

fn refusals(descriptor: &Descriptor) -> Vec<Row> {
    let lines = descriptor
        .refusals
        .text()
        .unwrap_or_default()
        .lines()
        .filter(|line| !line.trim().is_empty());
    vec![
        Row::of("Will not do", lines.map(Entry::new)),
        Row::list("Hands to a person", Some(&descriptor.escalates), "nothing", |case| {
            Entry::new(case)
        }),
    ]
}

fn access(view: &View) -> Vec<Row> {
    let access = view.descriptor.access.get();
    let admission = access.and_then(|access| access.admission.get()).map(|admission| {
        Entry::new(admission).detail(Some(match admission {
            Admission::Open => "anyone who satisfies a scheme",
            Admission::Allowlist => "only parties already added",
            Admission::Screened => "each newcomer is weighed, and may be refused",
            _ => "arranged beforehand",
        }))
    });
    let sealing = view.descriptor.sealing.get().map(|sealing| {
        let meaning = if *sealing == Sealing::Required {
            "requests in the clear are refused"
        } else {
            "seal requests when you can"
        };
        Entry::new(sealing)
            .detail(Some(meaning))
            .detail(Some("it protects content, not the fact of a conversation"))
    });
    vec![
        Row::of(
            "Address",
            view.address.as_ref().map(|(address, protocol)| {
                Entry::styled(Style::Code, address).detail(Some(protocol))
            }),
        ),
        Row::list(
            "Present any one of",
            access.map(|access| &access.schemes),
            "nothing to present",
            scheme,
        ),
        Row::of("Admission", admission),
        Row::of("Sealing", sealing),
    ]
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
    Entry::new(text).detail(Some(&scheme.id)).detail(scheme.description.get())
}

fn handling(descriptor: &Descriptor, now: Timestamp) -> Vec<Row> {
    let data_use = descriptor.data_use.get();
    let promise = |label, promise| {
        let promises = data_use.and_then(|data_use| data_use.promises.get());
        Row::text(label, promises.filter(|promises| promises.contains(promise)).map(|_| "promised"))
    };
    let retention = data_use.and_then(|data_use| data_use.retention.get());
    let mut rows = vec![
        promise("No training", Promise::NoTraining),
        promise("No third-party sharing", Promise::NoThirdPartySharing),
        promise("No human reading", Promise::NoHumanReading),
        Row::text(
            "Retention",
            retention.map(|retention| format!("at most {} days", retention.max_days)),
        ),
        Row::list(
            "Processors",
            data_use.map(|data_use| &data_use.processors),
            "none",
            |processor| {
                Entry::new(&processor.service)
                    .detail(processor.domain.get())
                    .detail(processor.purpose.get())
            },
        ),
        Row::text(
            "Processed in",
            data_use.and_then(|data_use| joined(data_use.processed_in.readable(), ", ")),
        ),
        Row::of("Data-use document", link(descriptor.handling_ref.text())),
        Row::list("Compliance claims", Some(&descriptor.compliance), "none", |claim| {
            compliance(claim, now)
        }),
    ];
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

fn systems(descriptor: &Descriptor) -> Vec<Row> {
    vec![
        Row::list("Reaches", Some(&descriptor.systems), "no system", |system| {
            Entry::new(&system.name)
                .detail(Some(format!("access: {}", system.access.text().unwrap_or(NOT_STATED))))
                .detail(system.needs.get())
        }),
        Row::list("Keeps on record", Some(&descriptor.records), "nothing", |record| {
            Entry::new(&record.name).detail(record.when.get())
        }),
    ]
}

fn settings(descriptor: &Descriptor) -> Vec<Row> {
    let Some(config) = descriptor.run_config.get() else {
        return vec![Row::text(
            "Settings",
            descriptor.run_config.is_absent().then_some("none: the agent takes no settings"),
        )];
    };
    let mut rows = vec![Row::list("Settings", Some(&config.settings), "none", setting)];
    if let Some(model) = config.setting(RunConfig::MODEL) {
        let permitted: Vec<_> = if model.allowed.is_silent() {
            vec![&model.default]
        } else {
            model.allowed.readable().collect()
        };
        let tested: HashSet<_> = config.tested_models.readable().collect();
        let entry = |model: &SettingValue| {
            Entry::styled(Style::Code, plain(model))
                .caution((!tested.contains(&plain(model))).then_some("untested"))
        };
        rows.push(Row::of("Models", permitted.into_iter().map(entry)));
    }
    rows.extend([
        Row::list("Tested models", Some(&config.tested_models), "none", |model| {
            Entry::styled(Style::Code, model)
        }),
        Row::list("Named run configs", Some(&config.named), "none", |named| {
            Entry::new(&named.name).detail(joined(
                named.settings.entries().map(|(name, value)| format!("{name}: {}", plain(value))),
                ", ",
            ))
        }),
        Row::text("Can replay a run", Some(if config.replay.is_true() { "yes" } else { "no" })),
    ]);
    rows
}

fn plain(value: &SettingValue) -> String {
    if let SettingValue::Word(word) = value { word.clone() } else { value.to_string() }
}

fn setting(setting: &Setting) -> Entry {
    let is_ceiling =
        setting.kind == SettingKind::Rule && matches!(setting.default, SettingValue::Number(_));
    Entry::new(&setting.name)
        .detail(Some(setting.kind))
        .detail(Some(format!(
            "{} {}",
            if is_ceiling { "at most" } else { "by default" },
            plain(&setting.default)
        )))
        .detail(
            joined(setting.allowed.readable().map(plain), ", ")
                .map(|allowed| format!("allows {allowed}")),
        )
        .detail(Some(if setting.job_may_set.is_true() {
            "a job may set it"
        } else {
            "only the owner may set it"
        }))
}

fn shape(descriptor: &Descriptor) -> Vec<Row> {
    let (shape, limits) = (descriptor.shape.get(), descriptor.limits.get());
    let interaction = descriptor.interaction.get().map(|interaction| {
        Entry::new(interaction).detail(Some(if *interaction == Interaction::Service {
            "nobody is in the loop"
        } else {
            "a person attends it"
        }))
    });
    let fleet = shape.and_then(|shape| shape.fleet.get()).or(descriptor.fleet.get());
    vec![
        Row::of("Interaction", interaction),
        Row::list("Hosted in", Some(&descriptor.hosted_in), "no region named", |region| {
            Entry::new(region)
        }),
        Row::text("Built as", shape.and_then(|shape| shape.kind.get())),
        Row::text("Harness", shape.and_then(|shape| shape.harness.get())),
        Row::text("Model", shape.and_then(|shape| shape.model.get())),
        Row::text("Steps", shape.and_then(|shape| shape.steps.get())),
        Row::text("Memory", shape.and_then(|shape| shape.memory.get())),
        Row::text("Tools", shape.and_then(|shape| shape.tools_runtime.get())),
        Row::text(
            "Fleet",
            fleet.map(
                |fleet| if *fleet { "several processes answer as one" } else { "one process" },
            ),
        ),
        Row::text("Requests per hour", limits.and_then(|limits| limits.requests_per_hour.get())),
        Row::text(
            "Model budget per day",
            limits.and_then(|limits| limits.model_budget_per_day.get()),
        ),
        Row::text("Past the limits", limits.and_then(|limits| limits.past_them.get())),
        Row::of("Visibility", []),
    ]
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
