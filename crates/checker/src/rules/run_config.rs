//! The `run_config` block (6.2).

use std::{
    cell::LazyCell,
    collections::{HashMap, HashSet},
};

use agent_descriptor_diagnostics::{Edit, Findings, Fix, declare_rules, listed, quoted};
use agent_descriptor_json::{Digest, Node};
use agent_descriptor_model::{
    Descriptor, NamedConfig, RunConfig, Setting, SettingKind, SettingValue,
};
use agent_descriptor_scan::Name;

use super::{
    choices,
    offerings::{NAME_REPEATED, check_unique},
};

declare_rules! {
    /// A rule's values are words, and it has no `allowed` list.
    ///
    /// That list is what a closer layer narrows. Only a number or a boolean can be a rule without one.
    ///
    /// Example: `"run_config": {"settings": [{"name": "tone", "kind": "rule", "default": "calm"}]}`
    ///
    /// Use instead: `"run_config": {"settings": [{"name": "tone", "kind": "rule", "default": "calm",
    /// "allowed": ["calm"]}]}`
    RULE_WITHOUT_ALLOWED("rule-without-allowed", "6.2", Error, Decides::Always)
        => "list its values in `allowed`, or make it a `preference`";

    /// A default or a named value is outside `allowed`, above the ceiling, or of another type.
    ///
    /// The agent would have to refuse its own author's value.
    ///
    /// Example: `"run_config": {"settings": [{"name": "tone", "kind": "rule", "default": "curt",
    /// "allowed": ["calm"]}]}`
    ///
    /// Use instead: `"run_config": {"settings": [{"name": "tone", "kind": "rule", "default": "calm",
    /// "allowed": ["calm"]}]}`
    SETTING_VALUE_INVALID("setting-value-invalid", "6.2", Error, Decides::Always)
        => "use a value that the setting allows";

    /// A named run config gives a value to a setting that is not declared.
    ///
    /// Only a declared setting can be set, at any layer.
    ///
    /// Example: `"run_config": {"named": [{"name": "Calm", "settings": {"tone": "calm"}}]}`
    ///
    /// Use instead: a declaration of `tone` under `settings`.
    SETTING_UNDECLARED("setting-undeclared", "6.2", Error, Decides::Always)
        => "declare it under `settings`, or remove the value";

    /// A named run config's `digest` is absent or wrong.
    ///
    /// Jobs pin a run config by this digest: the SHA-256 of the entry's RFC 8785 form without `digest`.
    ///
    /// Example: `"run_config": {"named": [{"name": "Plain", "settings": {}, "digest": "sha256:0"}]}`
    ///
    /// Use instead: the digest that the finding's help gives.
    ///
    /// Fix: writes it. That is unsafe if a note in words stands in its place.
    NAMED_DIGEST_WRONG("named-digest-wrong", "6.2", Error, Decides::Always)
        => "compute it over the entry without `digest`";

    /// A setting is a credential, a key, an address or an account.
    ///
    /// A setting is a choice made for each job. What an install binds belongs in the install file.
    ///
    /// Example: `"run_config": {"settings": [{"name": "base_url", "kind": "preference", "default": ""}]}`
    ///
    /// Use instead: an entry in `systems` that names what is reached.
    SETTING_IS_BINDING("setting-is-binding", "6.2", Error, Decides::Always)
        => "move it to the install file, and name what it reaches under `systems`";

    /// A tested model is not one that the `model` setting allows.
    ///
    /// No job can choose it, so the test says nothing about a run.
    ///
    /// Example: `"run_config": {"settings": [{"name": "model", "kind": "rule", "default": "a",
    /// "allowed": ["a"]}], "tested_models": ["b"]}`
    ///
    /// Use instead: `"run_config": {"settings": [{"name": "model", "kind": "rule", "default": "a",
    /// "allowed": ["a"]}], "tested_models": ["a"]}`
    TESTED_MODEL_NOT_ALLOWED("tested-model-not-allowed", "6.2", Warning, Decides::Never)
        => "add it to the `model` setting's `allowed`, or remove it";
}

/// A setting, with its `allowed` list ready for many look-ups.
struct Declared<'m> {
    setting: &'m Setting,
    allowed: Option<HashSet<String>>,
}

impl<'m> Declared<'m> {
    fn new(setting: &'m Setting) -> Self {
        let allowed = setting
            .allowed
            .get()
            .map(|allowed| allowed.readable().map(ToString::to_string).collect());
        Self { setting, allowed }
    }

    fn lists(&self, value: &SettingValue) -> bool {
        self.allowed.as_ref().is_none_or(|allowed| allowed.contains(&value.to_string()))
    }

    /// No message shows a value: the setting might be a secret's.
    fn check_value(&self, node: &Node<'_>, findings: &mut Findings<'_>) {
        let (setting, value) = (self.setting, SettingValue::from(node));
        if setting.multiple.is_true() {
            return choices::check_several(setting, node, |choice| self.lists(choice), findings);
        }
        choices::check_range(setting, node, findings);
        let fault = match (&value, &setting.default) {
            (value, default) if value.type_name() != default.type_name() => {
                format!("is {}, and its default is {}", value.type_name(), default.type_name())
            }
            (SettingValue::Number(value), SettingValue::Number(ceiling))
                if setting.kind == SettingKind::Rule && value.as_f64() > ceiling.as_f64() =>
            {
                "is above the ceiling that its default sets".into()
            }
            _ if !self.lists(&value) => "is not in its `allowed` list".into(),
            _ => return,
        };
        findings.report(
            &SETTING_VALUE_INVALID,
            node,
            format_args!("this value for {} {fault}", quoted(&setting.name)),
        );
    }
}

pub(crate) fn check(descriptor: &Descriptor, findings: &mut Findings<'_>) {
    let (Some(config), Some(block)) =
        (descriptor.run_config.get(), findings.root().get("run_config"))
    else {
        return;
    };
    let (settings, named) = (block.items("settings"), block.items("named"));
    check_unique(&NAME_REPEATED, settings, "name", findings);
    check_unique(&NAME_REPEATED, named, "name", findings);

    // A setting that could not be read is still declared, and has its own finding.
    let mut declared: HashMap<_, _> =
        settings.iter().filter_map(|node| Some((node.text("name")?, None))).collect();
    for (index, setting) in config.settings.indexed() {
        let entry = Declared::new(setting);
        if let Some(node) = settings.get(index) {
            check_setting(&entry, node, findings);
        }
        declared.insert(&setting.name, Some(entry));
    }
    let names =
        LazyCell::new(|| listed(settings.iter().filter_map(|setting| setting.text("name"))));
    for entry in named {
        check_digest(entry, findings);
        for member in entry
            .get("settings")
            .and_then(Node::as_object)
            .into_iter()
            .flat_map(agent_descriptor_json::Object::members)
        {
            match declared.get(member.name()) {
                Some(Some(setting)) => setting.check_value(member.value(), findings),
                Some(None) => {}
                None => {
                    findings
                        .report(
                            &SETTING_UNDECLARED,
                            member,
                            format_args!("{} is not a declared setting", quoted(member.name())),
                        )
                        .help(format_args!(
                            "declare it under `settings`; those declared are: {}",
                            *names
                        ));
                }
            }
        }
    }
    if let Some(Some(model)) = declared.get(RunConfig::MODEL) {
        for node in block.items("tested_models") {
            if let Some(tested) = node.as_str().filter(|_| !model.lists(&node.into())) {
                findings.report(
                    &TESTED_MODEL_NOT_ALLOWED,
                    node,
                    format_args!("the `model` setting does not allow {}", quoted(tested)),
                );
            }
        }
    }
}

fn check_setting(declared: &Declared<'_>, node: &Node<'_>, findings: &mut Findings<'_>) {
    let setting = declared.setting;
    let name = || quoted(&setting.name);
    let needs_list = matches!(setting.default, SettingValue::Word(_) | SettingValue::Other(_));
    if setting.kind == SettingKind::Rule && needs_list && setting.allowed.is_silent() {
        findings.report(
            &RULE_WITHOUT_ALLOWED,
            node,
            format_args!("the rule {} has no `allowed` list", name()),
        );
    }
    if let Some(default) = node.get("default") {
        declared.check_value(default, findings);
    }
    choices::check_setting(setting, node, findings);
    let binding = match (Name::of(&setting.name), &setting.default) {
        (_, SettingValue::Flag(_)) => return,
        (Name::Secret, _) => "a credential",
        (Name::Account, _) => "an account",
        (Name::Address, _) => "an address",
        _ => return,
    };
    findings.report(&SETTING_IS_BINDING, node, format_args!("the setting {} is {binding}", name()));
}

fn check_digest(entry: &Node<'_>, findings: &mut Findings<'_>) {
    let Some(right) = entry.as_object().map(NamedConfig::digest_of) else { return };
    let (place, message) = match entry.get("digest") {
        Some(given)
            if given.as_str().and_then(|text| text.parse::<Digest>().ok()) == Some(right) =>
        {
            return;
        }
        Some(given) => (given, "the digest is not that of this named run config"),
        None => (entry, "the named run config has no `digest`"),
    };
    findings
        .report(&NAMED_DIGEST_WRONG, place, message)
        .help(format_args!("write `\"digest\": \"{right}\"`"))
        .fix(|document| {
            let text = format!("\"{right}\"");
            let edit = match entry.get("digest") {
                Some(given) => Edit::replace(given.span(), text),
                None => document.insertion(entry, &format!("\"digest\": {text}"))?,
            };
            let has_words = entry.text("digest").is_some_and(|text| text.trim().contains(' '));
            Some(Fix::new("write the right digest", [edit]).unsafe_if(has_words))
        });
}
