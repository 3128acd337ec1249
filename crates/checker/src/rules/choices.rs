//! What edition 0.42 adds to a setting: `range`, `multiple` and words for people (6.13.4).

use std::collections::HashSet;

use agent_descriptor_diagnostics::{Findings, declare_rules, quoted};
use agent_descriptor_json::{Node, Object};
use agent_descriptor_model::{Edition, Setting, SettingValue};

use super::{inputs::MEMBER_NOT_STANDARD, prose};

declare_rules! {
    /// A `range` is on a setting that is no number, or leaves out its default or a named value.
    ///
    /// The range binds every layer, the author's included.
    ///
    /// Example: `"run_config": {"settings": [{"name": "n", "kind": "rule", "default": 20, "range": {"max": 9}}]}`
    ///
    /// Use instead: `"run_config": {"settings": [{"name": "n", "kind": "rule", "default": 9, "range": {"max": 9}}]}`
    pub(super) RANGE_UNMET("range-unmet", "6.13 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "correct the value or the range";

    /// A default or a named value lies between two steps of its `range`.
    ///
    /// A slider cannot show it, and a job could not ask for it.
    ///
    /// Example: `"run_config": {"settings": [{"name": "n", "kind": "rule", "default": 4,
    /// "range": {"min": 1, "step": 2}}]}`
    ///
    /// Use instead: `"run_config": {"settings": [{"name": "n", "kind": "rule", "default": 5,
    /// "range": {"min": 1, "step": 2}}]}`
    VALUE_BETWEEN_STEPS("value-between-steps", "6.13 of 0.42", Warning, Decides::Never)
        => "correct the value, `min` or `step`";

    /// A `multiple` setting has no `allowed`, or a value that is not a list drawn from it.
    ///
    /// Such a setting picks several of a fixed set.
    ///
    /// Example: `"run_config": {"settings": [{"name": "n", "kind": "preference", "multiple": true,
    /// "allowed": ["a"], "default": "a"}]}`
    ///
    /// Use instead: `"run_config": {"settings": [{"name": "n", "kind": "preference", "multiple": true,
    /// "allowed": ["a"], "default": ["a"]}]}`
    pub(super) MULTIPLE_UNMET("multiple-unmet", "6.13 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "list the choices in `allowed`, and make each value a list of them";

    /// `value_labels` has a label for a value that is not in `allowed`.
    ///
    /// No page would show it. A setting with choices to label must list them.
    ///
    /// Example: `"run_config": {"settings": [{"name": "n", "kind": "preference", "default": "a",
    /// "value_labels": {"a": "Calm"}}]}`
    ///
    /// Use instead: `"run_config": {"settings": [{"name": "n", "kind": "preference", "default": "a",
    /// "allowed": ["a"], "value_labels": {"a": "Calm"}}]}`
    LABEL_UNUSED("label-unused", "6.13 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "add the value to `allowed`, or remove the label";
}

pub(super) fn check_setting(setting: &Setting, node: &Node<'_>, findings: &mut Findings<'_>) {
    let name = || quoted(&setting.name);
    let is_a_number = matches!(setting.default, SettingValue::Number(_));
    for member in node.as_object().map(Object::members).unwrap_or_default() {
        match member.name() {
            "range" if !is_a_number => {
                findings.report(&RANGE_UNMET, member, format_args!("{} is not a number", name()));
            }
            "multiple"
                if member.value().as_bool() == Some(true) && setting.multiple.is_unreadable() =>
            {
                let lacking =
                    if setting.allowed.is_silent() { "`allowed`" } else { "a list as its default" };
                findings.report(
                    &MULTIPLE_UNMET,
                    member,
                    format_args!("{} needs {lacking}", name()),
                );
            }
            bound @ ("min" | "max" | "step") if is_a_number => {
                findings
                    .report(
                        &MEMBER_NOT_STANDARD,
                        member,
                        format_args!("`{bound}` bounds nothing here"),
                    )
                    .help("move it into `range`")
                    .fix(|document| {
                        let figure = member
                            .value()
                            .as_number()
                            .map(|_| document.source(member.value().span()))?;
                        document.relocate((node, member), (node, &["range", bound]), figure)
                    });
            }
            "value_labels" => check_labels(setting, member.value(), findings),
            "about" => prose::check_about(node, findings),
            _ => {}
        }
    }
}

fn check_labels(setting: &Setting, labels: &Node<'_>, findings: &mut Findings<'_>) {
    // A member's name is text, so a number's label stands under its digits.
    let as_a_name = |value: &SettingValue| match value {
        SettingValue::Word(word) => word.clone(),
        other => other.to_string(),
    };
    let allowed: HashSet<_> = setting.allowed.readable().map(as_a_name).collect();
    let labels = labels.as_object().map(Object::members).unwrap_or_default();
    for label in labels.iter().filter(|label| !allowed.contains(label.name())) {
        let message = format!(
            "{} is not in the `allowed` of {}",
            quoted(label.name()),
            quoted(&setting.name)
        );
        findings.report(&LABEL_UNUSED, label, message);
    }
}

/// Holds a default or a named value to the setting's range.
pub(super) fn check_range(setting: &Setting, node: &Node<'_>, findings: &mut Findings<'_>) {
    let (Some(range), Some(value), SettingValue::Number(default)) =
        (setting.range.get(), node.as_number(), &setting.default)
    else {
        return;
    };
    let rule = if !range.contains(value.as_f64()) {
        &RANGE_UNMET
    } else if !range.is_on_a_step(value.as_f64(), default.as_f64()) {
        &VALUE_BETWEEN_STEPS
    } else {
        return;
    };
    findings.report(
        rule,
        node,
        format_args!("this value for {} is not {range}", quoted(&setting.name)),
    );
}

/// Holds a default or a named value of a `multiple` setting to the choices that `is_allowed` knows.
pub(super) fn check_several(
    setting: &Setting,
    node: &Node<'_>,
    is_allowed: impl Fn(&SettingValue) -> bool,
    findings: &mut Findings<'_>,
) {
    let name = quoted(&setting.name);
    let Some(entries) = node.as_array() else {
        findings.report(&MULTIPLE_UNMET, node, format_args!("this value for {name} is not a list"));
        return;
    };
    for entry in entries.iter().filter(|entry| !is_allowed(&SettingValue::from(*entry))) {
        findings.report(
            &MULTIPLE_UNMET,
            entry,
            format_args!("this choice for {name} is not in its `allowed` list"),
        );
    }
}
