//! Resolves a run config through its layers (5.8). A value is used exactly or refused, never clamped.

mod layers;
mod state;

use std::collections::{BTreeMap, HashMap};

use agent_descriptor_checker::{Conforming, Trust, json};
use agent_descriptor_diagnostics::{Findings, declare_rules, listed, quoted, shown};
use agent_descriptor_model::{Map, RunConfig, SettingValue};
pub use layers::{LayerError, Layers, Statement};
use schemars::JsonSchema;
use serde::Serialize;
use state::State;

use crate::{
    Decision, Layer, Reason, bearing,
    decision::{decide, if_trusted},
};

declare_rules! {
    /// A layer's value for a setting is refused.
    ///
    /// The reason is `not_declared`, `not_settable` (the sender does not own the agent), `not_allowed` (outside
    /// the list, the range or the ceiling in force) or `locked`.
    ///
    /// Example: `--set max_pages=500` under a ceiling of 200.
    ///
    /// Use instead: `--set max_pages=200`.
    pub SETTING_REFUSED("setting-refused", "5.8", Error, Decides::Always)
        => "give a value that the layers before allow";

    /// The agent has no named run config of that name.
    ///
    /// Only the author's own are in the Descriptor.
    ///
    /// Example: `--named Strict` for `Strict review`.
    ///
    /// Use instead: the whole name.
    pub NAMED_UNKNOWN("named-config-unknown", "6.2", Error, Decides::Always)
        => "use the name of one that the Descriptor has";

    /// The resolved model is permitted, and its author has not tested it.
    ///
    /// The run may go ahead, but the caller must be told.
    ///
    /// Example: a model that is in `allowed` and not in `tested_models`.
    ///
    /// Use instead: a tested model, where the result matters.
    MODEL_UNTESTED("model-untested", "6.2", Warning, Decides::Never)
        => "choose one of `tested_models`, or accept the risk";
}

/// What one job asks for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Job {
    /// One of the author's named run configs.
    pub named: Option<String>,
    /// What the closer layers say.
    pub layers: Layers,
    /// More values for the run layer, as text. Each is read by its setting's type, and takes the place of
    /// that layer's value in `layers`.
    pub set: Vec<(String, String)>,
    /// True when the sender does not own the agent.
    pub not_owner: bool,
}

/// The settings of a run, or why it has none.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Resolution {
    /// Every declared setting, unless anything was refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<BTreeMap<String, Resolved>>,
    /// Every refusal.
    pub refusals: Vec<Refusal>,
}

/// One setting of a run.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Resolved {
    /// The value.
    pub value: SettingValue,
    /// The layer that gave it.
    pub from: Layer,
    /// Whether a layer locked it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub locked: bool,
    /// The layer that did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locked_by: Option<Layer>,
    /// True for a model that its author has not tested.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub untested: bool,
}

/// One value that is refused.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "SettingRefusal")]
#[non_exhaustive]
pub struct Refusal {
    /// Why.
    pub reason: Reason,
    /// The setting's name.
    pub setting: String,
    /// The layer at fault.
    pub layer: Layer,
    /// The value, unless the layer gave none or it is a credential.
    pub value: Option<SettingValue>,
    /// The list in force, where there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed: Option<Vec<SettingValue>>,
}

/// The value of each setting for `job`, and the layer that it comes from.
pub fn resolve(descriptor: &impl Trust, job: &Job) -> Decision<Resolution> {
    if_trusted(descriptor, |descriptor| settings_of(descriptor, job))
}

fn settings_of(descriptor: &Conforming, job: &Job) -> Decision<Resolution> {
    decide(descriptor, |findings| {
        bearing::recall(descriptor, &["/run_config"], findings);
        let nothing = RunConfig::new();
        let config = descriptor.descriptor().run_config.get().unwrap_or(&nothing);
        let states = config
            .settings
            .indexed()
            .map(|(index, setting)| (setting.name.as_str(), State::new(index, setting)))
            .collect();
        let mut resolver =
            Resolver { config, states, not_owner: job.not_owner, refusals: Vec::new(), findings };
        if let Some(name) = &job.named {
            resolver.choose(name)?;
        }
        let mut run = Statement::new();
        for (layer, statement) in job.layers.each() {
            if layer == Layer::Run {
                run = statement.clone();
            } else {
                resolver.apply(layer, statement);
            }
        }
        let stated = run
            .values
            .get()
            .into_iter()
            .flat_map(Map::entries)
            .map(|(name, value)| (name, value.clone()));
        run.values = stated
            .chain(job.set.iter().map(|(name, text)| (name.as_str(), resolver.typed(name, text))))
            .collect::<Map<_>>()
            .into();
        resolver.apply(Layer::Run, &run);
        resolver.hold_the_author_to_their_own_bounds();
        Some(resolver.finish())
    })
}

struct Resolver<'c, 'f, 'd> {
    config: &'c RunConfig,
    states: HashMap<&'c str, State<'c>>,
    not_owner: bool,
    refusals: Vec<Refusal>,
    findings: &'f mut Findings<'d>,
}

impl Resolver<'_, '_, '_> {
    fn choose(&mut self, name: &str) -> Option<()> {
        let Some(named) = self.config.named.readable().find(|named| named.name == name) else {
            let names = listed(self.config.named.readable().map(|named| &named.name));
            self.findings
                .report(
                    &NAMED_UNKNOWN,
                    "/run_config/named",
                    format_args!("the agent has no named run config {}", quoted(name)),
                )
                .help(format_args!("its named run configs are: {names}"));
            return None;
        };
        // The check has already held these values to their settings.
        for (setting, value) in named.settings.entries() {
            if let Some(state) = self.states.get_mut(setting) {
                state.value = value.clone();
            }
        }
        Some(())
    }

    /// Text that is not of the setting's type stays a word, and is refused as one.
    fn typed(&self, name: &str, text: &str) -> SettingValue {
        let takes_several = self.states.get(name).filter(|state| state.setting.multiple.is_true());
        if let Some(state) = takes_several.filter(|_| !text.trim_start().starts_with('[')) {
            return state.choices_between_commas(text);
        }
        let takes_words =
            self.states.get(name).is_none_or(|state| matches!(state.value, SettingValue::Word(_)));
        json::parse(text.as_bytes())
            .ok()
            .filter(|_| !takes_words)
            .map_or_else(|| text.into(), |node| SettingValue::from(&node))
    }

    fn apply(&mut self, layer: Layer, statement: &Statement) {
        let mut said = BTreeMap::<_, (Option<_>, Option<_>, bool)>::new();
        for (name, value) in statement.values.get().into_iter().flat_map(Map::entries) {
            said.entry(name).or_default().0 = Some(value);
        }
        for (name, allowed) in statement.allowed.get().into_iter().flat_map(Map::entries) {
            said.entry(name).or_default().1 = Some(allowed);
        }
        for name in statement.locks.readable() {
            said.entry(name).or_default().2 = true;
        }
        let is_a_strangers =
            self.not_owner && matches!(layer, Layer::SolutionAuthor | Layer::Person | Layer::Run);
        for (name, (value, allowed, locks)) in said {
            let refused = match self.states.get_mut(name) {
                None => {
                    let names =
                        listed(self.config.settings.readable().map(|setting| &setting.name));
                    Err((Reason::NotDeclared, format!("the agent's settings are: {names}")))
                }
                Some(state) if is_a_strangers && !state.setting.job_may_set.is_true() => Err((
                    Reason::NotSettable,
                    "leave it out; only the agent's owner may set it".into(),
                )),
                Some(state) => state.apply(layer, value, allowed, locks),
            };
            if let Err((reason, help)) = refused {
                self.refuse(reason, name, layer, value, &help);
            }
        }
    }

    fn refuse(
        &mut self,
        reason: Reason,
        name: &str,
        layer: Layer,
        value: Option<&SettingValue>,
        help: &str,
    ) {
        let state = self.states.get(name);
        let value = value.or(state.map(|state| &state.value));
        let text =
            value.and_then(|value| json::to_node(value).ok()).map(|value| shown(name, &value));
        let message = format!(
            "{reason}: {} cannot be {} in the `{layer}` layer",
            quoted(name),
            text.as_deref().unwrap_or("set")
        );
        let at = state
            .map_or("/run_config".into(), |state| format!("/run_config/settings/{}", state.index));
        self.findings.report(&SETTING_REFUSED, &at, message).help(help);
        self.refusals.push(Refusal {
            reason,
            setting: agent_descriptor_checker::redact(name).into_owned(),
            layer,
            value: value
                .filter(|_| text.as_ref().is_some_and(|text| !text.contains("[redacted]")))
                .cloned(),
            allowed: state.and_then(|state| state.allowed.clone()),
        });
    }

    /// Under the default edition a Descriptor conforms with a default outside its own range or choices.
    fn hold_the_author_to_their_own_bounds(&mut self) {
        for setting in self.config.settings.readable() {
            let state =
                self.states.get(setting.name.as_str()).filter(|state| state.from == Layer::Author);
            if state.is_some_and(State::is_out_of_bounds) {
                let help = "the author's own value is outside what the setting takes; give one that is inside";
                self.refuse(Reason::NotAllowed, &setting.name, Layer::Author, None, help);
            }
        }
    }

    fn finish(self) -> Resolution {
        if !self.refusals.is_empty() {
            return Resolution { settings: None, refusals: self.refusals };
        }
        let resolved = |(name, state): (&str, State<'_>)| {
            let untested = name == RunConfig::MODEL && !self.config.is_tested(&state.value);
            if untested {
                self.findings.report(
                    &MODEL_UNTESTED,
                    "/run_config/tested_models",
                    format_args!("the model {} is permitted and untested", state.value),
                );
            }
            let State { value, from, locked_by, .. } = state;
            (
                name.to_owned(),
                Resolved { value, from, locked: locked_by.is_some(), locked_by, untested },
            )
        };
        Resolution {
            settings: Some(self.states.into_iter().map(resolved).collect()),
            refusals: Vec::new(),
        }
    }
}
