//! One setting on its way through the layers.

use std::collections::HashSet;

use agent_descriptor_checker::{
    json::{self, Node},
    redact,
};
use agent_descriptor_diagnostics::listed;
use agent_descriptor_model::{List, Setting, SettingKind, SettingValue, Stated};

use crate::{Layer, Reason};

pub(super) struct State<'c> {
    pub(super) index: usize,
    pub(super) setting: &'c Setting,
    /// For a rule, a number or a flag here is also the most that a closer layer may give.
    pub(super) value: SettingValue,
    pub(super) from: Layer,
    /// `None` allows any value of the type.
    pub(super) allowed: Option<Vec<SettingValue>>,
    pub(super) locked_by: Option<Layer>,
}

impl<'c> State<'c> {
    pub(super) fn new(index: usize, setting: &'c Setting) -> Self {
        let allowed = setting.allowed.get().map(|allowed| allowed.readable().cloned().collect());
        Self {
            index,
            setting,
            value: setting.default.clone(),
            from: Layer::Author,
            allowed,
            locked_by: None,
        }
    }

    /// Applies what one layer says, or gives the reason against it and what to do.
    pub(super) fn apply(
        &mut self,
        layer: Layer,
        given: Option<&SettingValue>,
        narrowed: Option<&List<SettingValue>>,
        locks: bool,
    ) -> Result<(), (Reason, String)> {
        if let Some(narrowed) = narrowed {
            let kept: HashSet<_> = narrowed.readable().map(ToString::to_string).collect();
            self.allowed
                .get_or_insert_with(|| narrowed.readable().cloned().collect())
                .retain(|value| kept.contains(&value.to_string()));
        }
        let value = given.unwrap_or(&self.value);
        let is_listed = self.lists(value);
        if let Some(locker) = self.locked_by.filter(|_| !self.is_in_force(value) || !is_listed) {
            return Err((
                Reason::Locked,
                format!("the `{locker}` layer has locked it at {}", self.value),
            ));
        }
        if let Some(help) = self.objection(value, is_listed, given.is_none()) {
            return Err((Reason::NotAllowed, help));
        }
        // Repeating a locked value is fine, and does not make it this layer's.
        if let (Some(given), None) = (given, self.locked_by) {
            (self.value, self.from) = (given.clone(), layer);
        }
        if locks {
            self.locked_by.get_or_insert(layer);
        }
        Ok(())
    }

    /// The list that `a,b` stands for. Each part is a word, unless only a number or a flag is spelt so.
    pub(super) fn choices_between_commas(&self, text: &str) -> SettingValue {
        let choice = |part: &str| {
            let is_a_word =
                self.setting.allowed.readable().any(|one| *one == SettingValue::from(part));
            let parsed = json::parse(part.as_bytes()).ok().filter(|_| !is_a_word);
            parsed.map_or_else(|| Node::from(part.to_owned()), Node::into_owned)
        };
        let parts = text.split(',').map(str::trim).filter(|part| !part.is_empty());
        SettingValue::Other(parts.map(choice).collect::<Vec<_>>().into())
    }

    /// What a value picks: the entries of a `multiple` setting's list, or else the value itself.
    fn picks(&self, value: &SettingValue) -> HashSet<String> {
        match value.entries().filter(|_| self.setting.multiple.is_true()) {
            Some(entries) => entries.map(|entry| entry.to_string()).collect(),
            None => HashSet::from([value.to_string()]),
        }
    }

    pub(super) fn is_out_of_bounds(&self) -> bool {
        let is_no_choice = self.setting.multiple.is_true() && !self.lists(&self.value);
        is_no_choice || self.outside_the_range(&self.value).is_some()
    }

    fn is_in_force(&self, value: &SettingValue) -> bool {
        value.type_name() == self.value.type_name() && self.picks(value) == self.picks(&self.value)
    }

    fn lists(&self, value: &SettingValue) -> bool {
        let Some(allowed) = &self.allowed else { return true };
        self.picks(value).is_subset(&allowed.iter().map(ToString::to_string).collect())
    }

    /// What to give instead, if the setting's range does not have the number.
    fn outside_the_range(&self, value: &SettingValue) -> Option<String> {
        let (SettingValue::Number(number), SettingValue::Number(default)) =
            (value, &self.setting.default)
        else {
            return None;
        };
        let (number, default) = (number.as_f64(), default.as_f64());
        match &self.setting.range {
            Stated::Absent => None,
            Stated::Unreadable => (*value != self.value).then(|| {
                "its `range` cannot be read, so only the value in force is known to fit".into()
            }),
            Stated::Is(range) => {
                let is_on_a_step = *value == self.value || range.is_on_a_step(number, default);
                (!range.contains(number) || !is_on_a_step).then(|| format!("give a number {range}"))
            }
        }
    }

    fn objection(
        &self,
        value: &SettingValue,
        is_listed: bool,
        is_inherited: bool,
    ) -> Option<String> {
        let is_rule = self.setting.kind == SettingKind::Rule;
        let allowed = || listed(self.allowed.iter().flatten().map(ToString::to_string));
        Some(match (value, &self.value) {
            _ if value.type_name() != self.value.type_name() => {
                format!("give {}", self.value.type_name())
            }
            _ if redact(&value.to_string()) != value.to_string() => {
                "a setting is never a credential; bind that at install".into()
            }
            _ if !is_listed && is_inherited => format!(
                "the layer narrows away the value it inherits, so it must give one of: {}",
                allowed()
            ),
            _ if !is_listed && self.setting.multiple.is_true() => {
                format!("give any of: {}", allowed())
            }
            _ if !is_listed => format!("give one of: {}", allowed()),
            (SettingValue::Number(value), SettingValue::Number(ceiling))
                if is_rule && value.as_f64() > ceiling.as_f64() =>
            {
                format!("give at most {ceiling}, the ceiling that the `{}` layer set", self.from)
            }
            (SettingValue::Flag(true), SettingValue::Flag(false)) if is_rule => {
                format!("the `{}` layer has turned it off, and a rule only tightens", self.from)
            }
            _ => return self.outside_the_range(value).filter(|_| !is_inherited),
        })
    }
}
