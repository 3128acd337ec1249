//! What a job may set (6.2, 5.8).

use std::{borrow::Cow, fmt};

use agent_descriptor_json::{ConvertError, Digest, Node, Number, Object, Value, to_node};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;

use crate::{
    Fault, List, Map, Stated,
    macros::{record, vocabulary},
    reader::{Read, Reader},
};

record! {
    /// What a run config may set for this agent.
    pub struct RunConfig as "run config" {
        optional {
            /// The settings. Nothing else can be set, at any layer.
            settings: List<Setting> {
                diff: InCode,
                shown: drawn(Drawing::Settings).at(Section::Configs, "settings"),
            },
            /// The models that the author tested. They should be among those that `model` allows.
            tested_models: List<String> {
                diff: Wording,
                shown: drawn(Drawing::TestedModels).at(Section::Configs, "tested_models"),
            },
            /// The author's named run configs.
            named: List<NamedConfig> {
                diff: Breaks(Lost),
                version: Free,
                shown: drawn(Drawing::NamedConfigs).at(Section::Configs, "named"),
            },
            /// Whether a saved run's step can be replayed without calling a model. Absent means no.
            replay: bool {
                diff: Review,
                version: Free,
                shown: drawn(Drawing::Replay).at(Section::Configs, "replay"),
            },
        }
    }
}

impl RunConfig {
    /// The name of the setting that chooses the AI model.
    pub const MODEL: &'static str = "model";

    /// The setting with this name.
    pub fn setting(&self, name: &str) -> Option<&Setting> {
        self.settings.readable().find(|setting| setting.name == name)
    }

    /// Whether `model` is one that the author tested.
    pub fn is_tested(&self, model: &SettingValue) -> bool {
        matches!(model, SettingValue::Word(model) if self.tested_models.readable().any(|tested| tested == model))
    }
}

record! {
    /// A choice that is made for each job. Never a credential, key, address or account.
    pub struct Setting as "setting" {
        required {
            /// The setting's name. Unique in the block.
            name: String { diff: Key, shown: BY_PARENT, rule: BadValue::Setting },
            /// How closer layers may change it.
            kind: SettingKind { diff: InCode, shown: BY_PARENT, rule: BadValue::Setting },
            /// The value when no layer gives one. For a rule, a number is also the ceiling.
            default: SettingValue => read_default {
                diff: InCode,
                shown: BY_PARENT,
                rule: BadValue::Setting,
            },
        }
        optional {
            /// The values that the agent can use. A rule whose values are words must have it.
            allowed: List<SettingValue> { diff: InCode, commits: true, shown: BY_PARENT },
            /// Whether a sender who does not own the agent may set it. Absent means no.
            job_may_set: bool { diff: InCode, commits: true, shown: BY_PARENT },
            /// The numbers that it takes, at every layer. It counts only where the default is a number.
            range: Range { diff: InCode, shown: BY_PARENT, since: V0_42, rule: BadValue::Must },
            /// True when a value is a list drawn from `allowed`. The default is then a list too.
            multiple: bool { diff: InCode, shown: BY_PARENT, since: V0_42, rule: BadValue::Must },
            /// What a page calls the setting.
            label: String { diff: Wording, shown: BY_PARENT, since: V0_42, rule: BadValue::Must },
            /// What a page calls each of the `allowed` values.
            value_labels: Map<String> {
                diff: Wording,
                shown: BY_PARENT,
                since: V0_42,
                rule: BadValue::Must,
            },
            /// What it is, in one sentence for a person.
            about: String { diff: Wording, shown: BY_PARENT, since: V0_42, rule: BadValue::Must },
        }
        settle { without_members_that_do_not_apply }
    }
}

impl Setting {
    fn without_members_that_do_not_apply(mut self) -> Self {
        if !matches!(self.default, SettingValue::Number(_)) {
            self.range = Stated::Absent;
        }
        if self.multiple.is_true() && (self.allowed.is_silent() || self.default.entries().is_none())
        {
            self.multiple = Stated::Unreadable;
        }
        self
    }
}

record! {
    /// The numbers that a setting takes.
    pub struct Range as "range" {
        optional {
            /// The lowest.
            #[schemars(with = "f64")]
            min: Number<'static> { diff: InCode, shown: BY_PARENT },
            /// The highest.
            #[schemars(with = "f64")]
            max: Number<'static> { diff: InCode, shown: BY_PARENT },
            /// The distance between one value and the next.
            #[schemars(with = "f64", extend("exclusiveMinimum" = 0))]
            step: Number<'static> { diff: InCode, shown: BY_PARENT },
        }
        check { is_sound }
    }
}

impl Range {
    /// Whether `value` is from `min` to `max`.
    pub fn contains(&self, value: f64) -> bool {
        self.min.get().is_none_or(|min| value >= min.as_f64())
            && self.max.get().is_none_or(|max| value <= max.as_f64())
    }

    /// Whether `value` is a whole number of steps from `min`, or without one from `default`.
    pub fn is_on_a_step(&self, value: f64, default: f64) -> bool {
        /// Tenths have no exact binary form, so 0.3 is a hair off three steps of 0.1.
        const HAIR: f64 = 1e-9;
        self.step.get().is_none_or(|step| {
            let steps = (value - self.min.get().map_or(default, Number::as_f64)) / step.as_f64();
            (steps - steps.round()).abs() <= HAIR
        })
    }

    /// A bound that was lost would pass for no bound, so it voids the range.
    fn is_sound(&self) -> Result<(), &'static str> {
        let [min, max, step] =
            [&self.min, &self.max, &self.step].map(|member| member.get().map(Number::as_f64));
        if [&self.min, &self.max, &self.step].into_iter().any(Stated::is_unreadable) {
            Err("a number in each of `min`, `max` and `step` that is given")
        } else if min.zip(max).is_some_and(|(min, max)| min > max) {
            Err("a `min` that is not above `max`")
        } else if step.is_some_and(|step| step <= 0.0) {
            Err("a `step` above zero")
        } else {
            Ok(())
        }
    }
}

/// For people: `from 1 to 10, in steps of 2`.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.min.get(), self.max.get()) {
            (Some(min), Some(max)) => write!(f, "from {min} to {max}"),
            (Some(min), None) => write!(f, "from {min} up"),
            (None, Some(max)) => write!(f, "up to {max}"),
            (None, None) => f.write_str("of any size"),
        }?;
        self.step.get().map_or(Ok(()), |step| write!(f, ", in steps of {step}"))
    }
}

fn read_default(node: &Node<'_>, reader: &mut Reader) -> Option<SettingValue> {
    match node.value() {
        Value::Null => reader.refuse(node, Fault::WrongType { expected: "a value", found: "null" }),
        _ => Some(node.into()),
    }
}

vocabulary! {
    /// How closer layers may change a setting.
    pub enum SettingKind {
        /// The closest layer's value wins.
        Preference = "preference",
        /// A closer layer may only tighten it.
        Rule = "rule",
    }
}

record! {
    /// A set of values that the author has named.
    pub struct NamedConfig as "named run config" {
        required {
            /// The run config's name. Unique in the block.
            name: String { diff: Key, shown: BY_PARENT, rule: BadValue::Setting },
            /// A value for each of some declared settings.
            settings: Map<SettingValue> {
                diff: Review,
                shown: BY_PARENT,
                rule: BadValue::Setting,
            },
        }
        optional {
            /// `sha256:` and the hash of this entry's RFC 8785 form without `digest`. `check` prints it.
            digest: String { diff: Wording, shown: JSON_ONLY },
        }
    }
}

impl NamedConfig {
    /// The digest that belongs to an entry of `named`, unknown members included.
    pub fn digest_of(entry: &Object<'_>) -> Digest {
        let mut canonical = String::new();
        entry.write_canonical_without("digest", &mut canonical);
        Digest::of(canonical.as_bytes())
    }

    /// The same entry with its right `digest`, for a draft that is built in code.
    pub fn digested(mut self) -> Result<Self, ConvertError> {
        self.digest =
            to_node(&self)?.as_object().map(|entry| Self::digest_of(entry).to_string()).into();
        Ok(self)
    }
}

/// The value of a setting.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum SettingValue {
    /// A string.
    Word(String),
    /// A number.
    Number(Number<'static>),
    /// `true` or `false`.
    Flag(bool),
    /// A list, an object or `null`. No rule can be of this type.
    Other(Node<'static>),
}

impl SettingValue {
    /// The entries, if the value is a list.
    pub fn entries(&self) -> Option<impl Iterator<Item = Self>> {
        let Self::Other(node) = self else { return None };
        Some(node.as_array()?.iter().map(Self::from))
    }

    /// The value's JSON type in words. Values of one type have the same words.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Word(_) => "a string",
            Self::Number(_) => "a number",
            Self::Flag(_) => "a boolean",
            Self::Other(node) => node.type_name(),
        }
    }
}

impl From<&Node<'_>> for SettingValue {
    fn from(node: &Node<'_>) -> Self {
        match node.value() {
            Value::String(word) => Self::Word(word.to_string()),
            Value::Number(number) => Self::Number(number.clone().into_owned()),
            Value::Bool(flag) => Self::Flag(*flag),
            _ => Self::Other(node.clone().into_owned()),
        }
    }
}

impl From<&str> for SettingValue {
    fn from(word: &str) -> Self {
        Self::Word(word.to_owned())
    }
}

impl From<u64> for SettingValue {
    fn from(number: u64) -> Self {
        Self::Number(number.into())
    }
}

impl From<bool> for SettingValue {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

/// The canonical JSON of the value, so two values display alike exactly when they are equal.
impl fmt::Display for SettingValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Word(word) => Node::from(word.as_str()).to_canonical(),
            Self::Number(number) => Node::from(number.clone()).to_canonical(),
            Self::Flag(flag) => flag.to_string(),
            Self::Other(node) => node.to_canonical(),
        })
    }
}

impl Read for SettingValue {
    const SHAPE: &str = "\"…\" | NUMBER | true | false";

    fn read(node: &Node<'_>, _: &mut Reader) -> Option<Self> {
        Some(node.into())
    }
}

impl JsonSchema for SettingValue {
    fn schema_name() -> Cow<'static, str> {
        "SettingValue".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "description": "A setting's value: usually a string, a number, or true or false." })
    }
}
