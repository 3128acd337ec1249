//! Every public item of `agent_descriptor_caller` 0.1.0.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::{Debug, Display},
    hash::Hash,
};

use agent_descriptor_caller::{
    Advice, Assessment, Change, CredentialNeed, Decision, Diff, DiffOptions, Grant, Job, Layer,
    Layers, Payload, Quote, Reason, Refusal, Requirement, Requirements, Resolution, Resolved,
    Revision, Seal, Verdict, diff, meets, parse_data_use, preflight, quote, resolve, rules,
};
use agent_descriptor_checker as checker;
use agent_descriptor_json as json;
use agent_descriptor_kinds as kinds;
use agent_descriptor_model as model;
use jiff::Timestamp;
use serde::Serialize;

fn pin_top_level() {
    let _: fn(&checker::Conforming, &checker::Conforming, DiffOptions) -> Decision<Diff> = diff;
    let _: fn(
        &checker::Conforming,
        &Requirements,
        Option<&model::DataUse>,
        Timestamp,
    ) -> Decision<Assessment> = meets;
    let _: fn(Option<&str>, &[u8], &checker::Options) -> Result<model::DataUse, checker::Report> =
        parse_data_use;
    let _: fn(&checker::Conforming, &str, &[(&str, Payload)]) -> Decision<Advice> = preflight;
    let _: fn(&checker::Conforming, &Revision<'_>, Timestamp) -> Decision<Quote> = quote;
    let _: fn(&checker::Conforming, &Job) -> Decision<Resolution> = resolve;
    fn call_rules() -> impl Iterator<Item = &'static checker::Rule> {
        rules()
    }
}

fn pin_advice() {
    fn fields(value: Advice) {
        let _: Vec<kinds::MediaType> = value.input_modes;
        let _: Vec<kinds::MediaType> = value.output_modes;
        let _: Seal = value.seal;
        let _: model::Interaction = value.interaction;
        let _: Vec<&'static str> = value.assumed;
        let _: Vec<CredentialNeed> = value.credentials;
        let _: Vec<Grant> = value.grants;
    }
    fn traits(value: Advice) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_assessment() {
    fn fields(value: Assessment) {
        let _: Vec<Requirement> = value.requirements;
    }
    fn traits(value: Assessment) -> impl Clone + Debug + Eq + Serialize + Send + Sync {
        value
    }
}

fn pin_change() {
    fn fields(value: Change) {
        let _: String = value.path;
        let _: Option<json::Node<'static>> = value.old;
        let _: Option<json::Node<'static>> = value.new;
    }
    fn traits(value: Change) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_credential_need() {
    fn fields(value: CredentialNeed) {
        let _: String = value.service;
        let _: Option<String> = value.scope;
    }
    fn traits(value: CredentialNeed) -> impl Clone + Debug + Eq + Serialize + Send + Sync {
        value
    }
}

fn pin_decision() {
    fn fields<T>(value: Decision<T>) {
        let _: checker::Report = value.report;
        let _: Option<T> = value.answer;
    }
    fn is_send<T: Send>(value: Decision<T>) -> impl Send {
        value
    }
    fn is_sync<T: Sync>(value: Decision<T>) -> impl Sync {
        value
    }
    fn is_clone<T: Clone>(value: Decision<T>) -> impl Clone {
        value
    }
    fn is_debug<T: Debug>(value: Decision<T>) -> impl Debug {
        value
    }
}

fn pin_diff() {
    fn fields(value: Diff) {
        let _: json::Digest = value.old_digest;
        let _: bool = value.may_succeed;
        let _: bool = value.breaking;
        let _: bool = value.weakened;
        let _: Vec<Change> = value.changes;
    }
    fn traits(value: Diff) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_diff_options() {
    fn fields(value: DiffOptions) {
        let _: checker::Succession = value.succession;
        let _: bool = value.deny_breaking;
    }
    fn traits(value: DiffOptions) -> impl Copy + Debug + Default + Eq + Send + Sync {
        value
    }
}

fn pin_grant() {
    fn fields(value: Grant) {
        let _: String = value.input;
        let _: Vec<String> = value.via;
    }
    fn traits(value: Grant) -> impl Clone + Debug + Eq + Serialize + Send + Sync {
        value
    }
}

fn pin_job() {
    fn fields(value: Job) {
        let _: Option<String> = value.named;
        let _: Layers = value.layers;
        let _: Vec<(String, String)> = value.set;
        let _: bool = value.not_owner;
    }
    fn traits(value: Job) -> impl Clone + Debug + Default + Send + Sync {
        value
    }
}

fn pin_layer() {
    let _: &'static [&'static str] = Layer::WORDS;
    let _: fn(Layer) -> &'static str = Layer::as_str;
    let _: fn(&str) -> Option<Layer> = Layer::from_word;
    fn variants(value: Layer) {
        match value {
            Layer::Author
            | Layer::SolutionAuthor
            | Layer::Organization
            | Layer::Team
            | Layer::Person
            | Layer::Run => {}
            _ => {}
        }
    }
    fn traits(
        value: Layer,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_layers() {
    let _: fn(Option<&str>, &[u8], &checker::Options) -> Result<Layers, checker::Report> =
        Layers::parse;
    let _: fn() -> String = Layers::schema;
    fn traits(value: Layers) -> impl Clone + Debug + Default + PartialEq + Send + Sync {
        value
    }
}

fn pin_payload() {
    fn variants(value: Payload) {
        let _: fn(String) -> Payload = Payload::Value;
        let _: fn(String) -> Payload = Payload::Grant;
        match value {
            Payload::Value(..) => {}
            Payload::File { size, media_type } => {
                let _: u64 = size;
                let _: Option<kinds::MediaType> = media_type;
            }
            Payload::Grant(..) => {}
            _ => {}
        }
    }
    fn traits(value: Payload) -> impl Clone + Debug + Eq + Send + Sync {
        value
    }
}

fn pin_quote() {
    fn fields(value: Quote) {
        let _: u64 = value.amount_micro;
        let _: Option<model::Currency> = value.currency;
        let _: u64 = value.included_left;
        let _: Option<Timestamp> = value.window_ends;
    }
    fn traits(value: Quote) -> impl Clone + Debug + Eq + Serialize + Send + Sync {
        value
    }
}

fn pin_reason() {
    let _: &'static [&'static str] = Reason::WORDS;
    let _: fn(Reason) -> &'static str = Reason::as_str;
    let _: fn(&str) -> Option<Reason> = Reason::from_word;
    fn variants(value: Reason) {
        match value {
            Reason::NotDeclared | Reason::NotSettable | Reason::NotAllowed | Reason::Locked => {}
            _ => {}
        }
    }
    fn traits(
        value: Reason,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_refusal() {
    fn fields(value: Refusal) {
        let _: Reason = value.reason;
        let _: String = value.setting;
        let _: Layer = value.layer;
        let _: Option<model::SettingValue> = value.value;
        let _: Option<Vec<model::SettingValue>> = value.allowed;
    }
    fn traits(value: Refusal) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_requirement() {
    fn fields(value: Requirement) {
        let _: String = value.requirement;
        let _: Verdict = value.result;
        let _: Option<String> = value.declared;
    }
    fn traits(value: Requirement) -> impl Clone + Debug + Eq + Serialize + Send + Sync {
        value
    }
}

fn pin_requirements() {
    let _: fn(Option<&str>, &[u8], &checker::Options) -> Result<Requirements, checker::Report> =
        Requirements::parse;
    let _: fn() -> String = Requirements::schema;
    fn traits(value: Requirements) -> impl Clone + Debug + PartialEq + Send + Sync {
        value
    }
}

fn pin_resolution() {
    fn fields(value: Resolution) {
        let _: Option<BTreeMap<String, Resolved>> = value.settings;
        let _: Vec<Refusal> = value.refusals;
    }
    fn traits(value: Resolution) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_resolved() {
    fn fields(value: Resolved) {
        let _: model::SettingValue = value.value;
        let _: Layer = value.from;
        let _: bool = value.locked;
        let _: Option<Layer> = value.locked_by;
        let _: bool = value.untested;
    }
    fn traits(value: Resolved) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_revision() {
    fn fields<'a>(value: Revision<'a>) {
        let _: &'a str = value.offering;
        let _: Timestamp = value.delivered;
        let _: u64 = value.used;
        let _: BTreeSet<&'a str> = value.steps;
    }
    fn new<'a>(
        offering: &'a str,
        delivered: Timestamp,
        used: u64,
        steps: impl IntoIterator<Item = &'a str>,
    ) -> Revision<'a> {
        Revision::new(offering, delivered, used, steps)
    }
    fn traits<'a>(value: Revision<'a>) -> impl Clone + Debug + Eq + Send + Sync {
        value
    }
}

fn pin_seal() {
    let _: &'static [&'static str] = Seal::WORDS;
    let _: fn(Seal) -> &'static str = Seal::as_str;
    let _: fn(&str) -> Option<Seal> = Seal::from_word;
    fn variants(value: Seal) {
        match value {
            Seal::Must | Seal::Should | Seal::MustNot => {}
            _ => {}
        }
    }
    fn traits(
        value: Seal,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_verdict() {
    let _: &'static [&'static str] = Verdict::WORDS;
    let _: fn(Verdict) -> &'static str = Verdict::as_str;
    let _: fn(&str) -> Option<Verdict> = Verdict::from_word;
    fn variants(value: Verdict) {
        match value {
            Verdict::NotMet | Verdict::NotStated | Verdict::Met => {}
            _ => {}
        }
    }
    fn traits(
        value: Verdict,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}
