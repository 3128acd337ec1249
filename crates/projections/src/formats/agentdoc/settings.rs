//! The settings, as a person is shown them.

use std::collections::{HashMap, HashSet};

use agent_descriptor_model::{Descriptor, Map, RunConfig, Setting, SettingKind, SettingValue};

use super::{
    outline::{Entry, Row, Style, joined},
    rows::details,
};
use crate::{placement::table, projector::tree};

pub(super) fn settings(descriptor: &Descriptor) -> Vec<Row> {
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
    rows
}

pub(super) fn plain(value: &SettingValue) -> String {
    if let SettingValue::Word(word) = value { word.clone() } else { value.to_string() }
}

fn setting(setting: &Setting) -> Entry {
    let labels: HashMap<_, _> =
        setting.value_labels.get().into_iter().flat_map(Map::entries).collect();
    let labelled = |value: &SettingValue| {
        let word = plain(value);
        labels.get(&*word).map(|label| format!("{word} “{label}”")).unwrap_or(word)
    };
    let default = match setting.default.entries().filter(|_| setting.multiple.is_true()) {
        Some(chosen) => joined(chosen.map(|one| plain(&one)), ", ").unwrap_or("none".into()),
        None => plain(&setting.default),
    };
    let is_ceiling =
        setting.kind == SettingKind::Rule && matches!(setting.default, SettingValue::Number(_));
    let allows = if setting.multiple.is_true() { "allows any number of" } else { "allows" };
    let allowed = joined(setting.allowed.readable().map(labelled), ", ");
    let setter = if setting.job_may_set.is_true() {
        "a job may set it"
    } else {
        "only the owner may set it"
    };
    Entry::new(&setting.name)
        .detail(setting.label.get().map(|label| format!("“{label}”")))
        .detail(Some(setting.kind))
        .detail(Some(format!("{} {default}", if is_ceiling { "at most" } else { "by default" })))
        .detail(setting.range.get())
        .detail(allowed.map(|allowed| format!("{allows} {allowed}")))
        .detail(Some(setter))
        .detail(setting.about.get())
        .with_details(details(table::of::<Setting>(), &tree(setting)))
        .caution(setting.range.is_unreadable().then_some("its range could not be read"))
}
