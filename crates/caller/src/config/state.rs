//! One setting on its way through the layers.

use std::collections::HashSet;

use agent_descriptor_checker::redact;
use agent_descriptor_diagnostics::listed;
use agent_descriptor_model::{List, Setting, SettingKind, SettingValue};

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
        let is_listed = self.allowed.as_ref().is_none_or(|allowed| allowed.contains(value));
        if let Some(locker) = self.locked_by.filter(|_| *value != self.value || !is_listed) {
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
            _ if !is_listed => format!("give one of: {}", allowed()),
            (SettingValue::Number(value), SettingValue::Number(ceiling))
                if is_rule && value.as_f64() > ceiling.as_f64() =>
            {
                format!("give at most {ceiling}, the ceiling that the `{}` layer set", self.from)
            }
            (SettingValue::Flag(true), SettingValue::Flag(false)) if is_rule => {
                format!("the `{}` layer has turned it off, and a rule only tightens", self.from)
            }
            _ => return None,
        })
    }
}
