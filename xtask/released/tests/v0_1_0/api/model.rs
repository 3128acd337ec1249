//! Every public item of `agent_descriptor_model` 0.1.0.

use std::{
    fmt::{Debug, Display},
    hash::Hash,
    num::NonZeroU64,
};

use agent_descriptor_json as json;
use agent_descriptor_kinds as kinds;
use agent_descriptor_model::{
    Access, ActsFor, Admission, AgentKind, Attestation, Ceiling, Compliance, Currency, DataUse,
    Delivers, Descriptor, EncryptionKey, Expiry, Fault, Flow, Flows, Format, Included, Input,
    Interaction, Interval, Jurisdiction, KeyLocation, Limits, List, Location, Map, Mechanism,
    Memory, ModeSource, Modes, NamedConfig, Need, Offering, Output, Price, PriceModel, Problem,
    Processor, Promise, Promises, Reading, Record, Reporting, ReportingLevel, ResourceAccess,
    Retention, Revisions, RunConfig, Scheme, SchemeType, Sealing, Setting, SettingKind,
    SettingValue, Shape, Standard, Standing, Stated, Step, StepChoice, StepPrice, Subject, System,
    SystemAccess, Tier, ToolsRuntime, Transport, When,
};
use jiff::Timestamp;
use serde::{Serialize, de::DeserializeOwned};

fn pin_top_level() {
    let _: fn(agent_descriptor_model::Timestamp) -> jiff::Timestamp = |same| same;
}

fn pin_access() {
    let _: fn() -> Access = Access::new;
    fn fields(value: Access) {
        let _: Stated<Admission> = value.admission;
        let _: Stated<List<Scheme>> = value.schemes;
    }
    fn traits(value: Access) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_acts_for() {
    let _: &'static [&'static str] = ActsFor::WORDS;
    let _: fn(ActsFor) -> &'static str = ActsFor::as_str;
    let _: fn(&str) -> Option<ActsFor> = ActsFor::from_word;
    fn variants(value: ActsFor) {
        match value {
            ActsFor::Person | ActsFor::Organization | ActsFor::Anyone => {}
            _ => {}
        }
    }
    fn traits(
        value: ActsFor,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_admission() {
    let _: &'static [&'static str] = Admission::WORDS;
    let _: fn(Admission) -> &'static str = Admission::as_str;
    let _: fn(&str) -> Option<Admission> = Admission::from_word;
    fn variants(value: Admission) {
        match value {
            Admission::Open
            | Admission::Allowlist
            | Admission::Screened
            | Admission::Negotiated => {}
            _ => {}
        }
    }
    fn traits(
        value: Admission,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_agent_kind() {
    let _: &'static [&'static str] = AgentKind::WORDS;
    let _: fn(AgentKind) -> &'static str = AgentKind::as_str;
    let _: fn(&str) -> Option<AgentKind> = AgentKind::from_word;
    fn variants(value: AgentKind) {
        match value {
            AgentKind::BareHarness
            | AgentKind::PluginOnHarness
            | AgentKind::MeshCoded
            | AgentKind::ThirdPartyFramework => {}
            _ => {}
        }
    }
    fn traits(
        value: AgentKind,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_attestation() {
    let _: fn() -> Attestation = Attestation::new;
    fn fields(value: Attestation) {
        let _: Stated<String> = value.by;
        let _: Stated<String> = value.url;
        let _: Stated<Expiry> = value.expires_at;
    }
    fn traits(value: Attestation) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_ceiling() {
    fn fields(value: Ceiling) {
        let _: json::Number<'static> = value.most;
        let _: Stated<String> = value.decided_by;
    }
    fn traits(
        value: Ceiling,
    ) -> impl Clone + Debug + Display + From<u64> + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_compliance() {
    let _: fn(&Compliance, Timestamp) -> Option<&Expiry> = Compliance::expired;
    fn fields(value: Compliance) {
        let _: Standard = value.standard;
        let _: Stated<String> = value.scope;
        let _: Stated<Attestation> = value.attestation;
    }
    fn new(standard: impl Into<Standard>) -> Compliance {
        Compliance::new(standard)
    }
    fn traits(value: Compliance) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_currency() {
    let _: fn(&str) -> Option<Currency> = Currency::new;
    let _: fn(&Currency) -> &str = Currency::as_str;
    let _: fn(&Currency, u64) -> String = Currency::amount;
    fn traits(
        value: Currency,
    ) -> impl AsRef<str> + Clone + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_data_use() {
    let _: fn() -> DataUse = DataUse::new;
    let _: fn(&json::Node<'_>) -> Reading<DataUse> = DataUse::read;
    fn fields(value: DataUse) {
        let _: Stated<Promises> = value.promises;
        let _: Stated<Retention> = value.retention;
        let _: Stated<List<Processor>> = value.processors;
        let _: Stated<List<Jurisdiction>> = value.processed_in;
    }
    fn traits(value: DataUse) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_delivers() {
    let _: fn() -> Delivers = Delivers::new;
    fn fields(value: Delivers) {
        let _: Stated<String> = value.deliverable;
        let _: Stated<bool> = value.interim;
        let _: Stated<bool> = value.in_resource;
    }
    fn traits(value: Delivers) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_descriptor() {
    let _: fn(&json::Node<'_>) -> Reading<Descriptor> = Descriptor::read;
    let _: fn() -> String = Descriptor::schema;
    let _: for<'s> fn(&'s Descriptor, &str) -> Option<(usize, &'s Offering)> = Descriptor::offering;
    let _: fn(&Descriptor, &Offering) -> Option<Modes> = Descriptor::input_modes;
    let _: fn(&Descriptor, &Offering) -> Option<Modes> = Descriptor::output_modes;
    fn fields(value: Descriptor) {
        let _: Stated<Format> = value.format;
        let _: Stated<String> = value.agent_version;
        let _: Stated<String> = value.does;
        let _: Stated<Subject> = value.subject;
        let _: Stated<List<Offering>> = value.offerings;
        let _: Stated<Interaction> = value.interaction;
        let _: Stated<String> = value.refusals;
        let _: Stated<String> = value.role;
        let _: Stated<List<String>> = value.interfaces;
        let _: Stated<Shape> = value.shape;
        let _: Stated<List<String>> = value.hosted_in;
        let _: Stated<List<System>> = value.systems;
        let _: Stated<Limits> = value.limits;
        let _: Stated<Location> = value.handling_ref;
        let _: Stated<Location> = value.price_ref;
        let _: Stated<Location> = value.samples_ref;
        let _: Stated<RunConfig> = value.run_config;
        let _: Stated<Standing> = value.standing;
        let _: Stated<List<kinds::MediaType>> = value.default_input_modes;
        let _: Stated<List<kinds::MediaType>> = value.default_output_modes;
        let _: Stated<Sealing> = value.sealing;
        let _: Stated<EncryptionKey> = value.encryption_key;
        let _: Stated<DataUse> = value.data_use;
        let _: Stated<List<Compliance>> = value.compliance;
        let _: Stated<Access> = value.access;
        let _: Stated<String> = value.name;
        let _: Stated<ActsFor> = value.acts_for;
        let _: Stated<String> = value.organization_name;
        let _: Stated<List<Record>> = value.records;
        let _: Stated<List<String>> = value.escalates;
        let _: Stated<bool> = value.fleet;
    }
    fn new(
        format: impl Into<Format>,
        agent_version: impl Into<String>,
        does: impl Into<String>,
    ) -> Descriptor {
        Descriptor::new(format, agent_version, does)
    }
    fn traits(
        value: Descriptor,
    ) -> impl Clone + Debug + DeserializeOwned + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_encryption_key() {
    let _: fn(&str) -> Option<EncryptionKey> = EncryptionKey::new;
    let _: fn(&EncryptionKey) -> &str = EncryptionKey::as_str;
    fn traits(
        value: EncryptionKey,
    ) -> impl AsRef<str> + Clone + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_expiry() {
    let _: fn(&str) -> Option<Expiry> = Expiry::new;
    let _: fn(&Expiry, Timestamp) -> bool = Expiry::has_passed;
    fn traits(
        value: Expiry,
    ) -> impl AsRef<str> + Clone + Debug + Display + Eq + Serialize + Send + Sync {
        value
    }
}

fn pin_fault() {
    fn variants(value: Fault) {
        let _: fn(kinds::KindError) -> Fault = Fault::Kind;
        match value {
            Fault::Missing | Fault::Blank => {}
            Fault::WrongType { expected, found } => {
                let _: &'static str = expected;
                let _: &'static str = found;
            }
            Fault::NotARecord { record, found } => {
                let _: &'static str = record;
                let _: &'static str = found;
            }
            Fault::OutsideVocabulary { words, nearest } => {
                let _: &'static [&'static str] = words;
                let _: Option<&'static str> = nearest;
            }
            Fault::Unfamiliar { words, nearest } => {
                let _: &'static [&'static str] = words;
                let _: Option<&'static str> = nearest;
            }
            Fault::UnregisteredType { nearest } => {
                let _: Option<&'static str> = nearest;
            }
            Fault::Kind(..) => {}
            Fault::Invalid { expected } => {
                let _: &'static str = expected;
            }
            Fault::Misspelt { known } => {
                let _: &'static str = known;
            }
            Fault::Unknown { known } => {
                let _: &'static [&'static str] = known;
            }
            _ => {}
        }
    }
    fn traits(value: Fault) -> impl Clone + Debug + Eq + Send + Sync {
        value
    }
}

fn pin_flow() {
    fn fields(value: Flow) {
        let _: String = value.token_url;
        let _: Stated<String> = value.authorization_url;
        let _: Stated<String> = value.device_authorization_url;
        let _: Stated<String> = value.refresh_url;
        let _: Stated<Map<String>> = value.scopes;
    }
    fn new(token_url: impl Into<String>) -> Flow {
        Flow::new(token_url)
    }
    fn traits(value: Flow) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_flows() {
    let _: fn() -> Flows = Flows::new;
    fn fields(value: Flows) {
        let _: Stated<Flow> = value.authorization_code;
        let _: Stated<Flow> = value.client_credentials;
        let _: Stated<Flow> = value.device_code;
    }
    fn traits(value: Flows) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_format() {
    let _: &'static [&'static str] = Format::WORDS;
    let _: fn(Format) -> &'static str = Format::as_str;
    let _: fn(&str) -> Option<Format> = Format::from_word;
    fn variants(value: Format) {
        match value {
            Format::V1 => {}
            _ => {}
        }
    }
    fn traits(
        value: Format,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_included() {
    fn fields(value: Included) {
        let _: u64 = value.count;
        let _: u64 = value.window_days;
    }
    fn new(count: impl Into<u64>, window_days: impl Into<u64>) -> Included {
        Included::new(count, window_days)
    }
    fn traits(value: Included) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_input() {
    let _: fn(&Input) -> bool = Input::is_grant;
    fn fields(value: Input) {
        let _: String = value.name;
        let _: kinds::Kind = value.kind;
        let _: Stated<bool> = value.required;
        let _: Stated<bool> = value.external;
        let _: Stated<List<Mechanism>> = value.via;
        let _: Stated<String> = value.one_of;
        let _: Stated<u64> = value.max_bytes;
        let _: Stated<List<String>> = value.fields;
    }
    fn new(name: impl Into<String>, kind: impl Into<kinds::Kind>) -> Input {
        Input::new(name, kind)
    }
    fn traits(value: Input) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_interaction() {
    let _: &'static [&'static str] = Interaction::WORDS;
    let _: fn(Interaction) -> &'static str = Interaction::as_str;
    let _: fn(&str) -> Option<Interaction> = Interaction::from_word;
    fn variants(value: Interaction) {
        match value {
            Interaction::Service | Interaction::Interactive => {}
            _ => {}
        }
    }
    fn traits(
        value: Interaction,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_interval() {
    let _: fn(&str) -> Option<Interval> = Interval::new;
    let _: fn(&Interval) -> &str = Interval::as_str;
    fn traits(
        value: Interval,
    ) -> impl AsRef<str> + Clone + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_jurisdiction() {
    let _: fn(&str) -> Option<Jurisdiction> = Jurisdiction::new;
    let _: fn(&Jurisdiction) -> &str = Jurisdiction::as_str;
    fn traits(
        value: Jurisdiction,
    ) -> impl AsRef<str> + Clone + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_key_location() {
    let _: &'static [&'static str] = KeyLocation::WORDS;
    let _: fn(KeyLocation) -> &'static str = KeyLocation::as_str;
    let _: fn(&str) -> Option<KeyLocation> = KeyLocation::from_word;
    fn variants(value: KeyLocation) {
        match value {
            KeyLocation::Header | KeyLocation::Query | KeyLocation::Cookie => {}
            _ => {}
        }
    }
    fn traits(
        value: KeyLocation,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_limits() {
    let _: fn() -> Limits = Limits::new;
    fn fields(value: Limits) {
        let _: Stated<Ceiling> = value.requests_per_hour;
        let _: Stated<Ceiling> = value.model_budget_per_day;
        let _: Stated<String> = value.past_them;
    }
    fn traits(value: Limits) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_list() {
    fn methods<T>() {
        let _: fn(&List<T>) -> usize = List::<T>::lost;
        let _: fn(&List<T>) -> bool = List::<T>::is_empty;
        let _: fn(&mut List<T>, T) = List::<T>::push;
    }
    fn readable<T>(this: &List<T>) -> impl Iterator<Item = &T> + Clone {
        List::<T>::readable(this)
    }
    fn indexed<T>(this: &List<T>) -> impl Iterator<Item = (usize, &T)> + Clone {
        List::<T>::indexed(this)
    }
    fn is_send<T: Send>(value: List<T>) -> impl Send {
        value
    }
    fn is_sync<T: Sync>(value: List<T>) -> impl Sync {
        value
    }
    fn is_clone<T: Clone>(value: List<T>) -> impl Clone {
        value
    }
    fn is_debug<T: Debug>(value: List<T>) -> impl Debug {
        value
    }
    fn is_partial_eq<T: PartialEq>(value: List<T>) -> impl PartialEq {
        value
    }
    fn is_eq<T: Eq>(value: List<T>) -> impl Eq {
        value
    }
    fn is_from_iterator<T>(value: List<T>) -> impl FromIterator<T> {
        value
    }
    fn is_serialize<T: Serialize>(value: List<T>) -> impl Serialize {
        value
    }
}

fn pin_location() {
    let _: fn(&str) -> Option<Location> = Location::new;
    let _: fn(&Location) -> &str = Location::as_str;
    fn traits(
        value: Location,
    ) -> impl AsRef<str> + Clone + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_map() {
    fn methods<T>() {
        let _: for<'s> fn(&'s Map<T>, &str) -> Option<&'s T> = Map::<T>::get;
    }
    fn entries<T>(this: &Map<T>) -> impl Iterator<Item = (&str, &T)> {
        Map::<T>::entries(this)
    }
    fn is_send<T: Send>(value: Map<T>) -> impl Send {
        value
    }
    fn is_sync<T: Sync>(value: Map<T>) -> impl Sync {
        value
    }
    fn is_clone<T: Clone>(value: Map<T>) -> impl Clone {
        value
    }
    fn is_debug<T: Debug>(value: Map<T>) -> impl Debug {
        value
    }
    fn is_partial_eq<T: PartialEq>(value: Map<T>) -> impl PartialEq {
        value
    }
    fn is_eq<T: Eq>(value: Map<T>) -> impl Eq {
        value
    }
    fn is_from_iterator<N: Into<String>, T>(value: Map<T>) -> impl FromIterator<(N, T)> {
        value
    }
    fn is_serialize<T: Serialize>(value: Map<T>) -> impl Serialize {
        value
    }
}

fn pin_mechanism() {
    let _: &'static [&'static str] = Mechanism::WORDS;
    fn new(word: impl Into<String>) -> Mechanism {
        Mechanism::new(word)
    }
    fn traits(value: Mechanism) -> impl AsRef<str> + Clone + Debug + Eq + Serialize + Send + Sync {
        value
    }
}

fn pin_memory() {
    let _: &'static [&'static str] = Memory::WORDS;
    let _: fn(Memory) -> &'static str = Memory::as_str;
    let _: fn(&str) -> Option<Memory> = Memory::from_word;
    fn variants(value: Memory) {
        match value {
            Memory::Keeps | Memory::StartsClean => {}
            _ => {}
        }
    }
    fn traits(
        value: Memory,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_mode_source() {
    fn variants(value: ModeSource) {
        match value {
            ModeSource::Offering | ModeSource::Kinds | ModeSource::Agent => {}
            _ => {}
        }
    }
    fn traits(value: ModeSource) -> impl Copy + Debug + Eq + Send + Sync {
        value
    }
}

fn pin_modes() {
    fn fields(value: Modes) {
        let _: Vec<kinds::MediaType> = value.types;
        let _: ModeSource = value.source;
        let _: bool = value.complete;
    }
    fn traits(value: Modes) -> impl Clone + Debug + Eq + Send + Sync {
        value
    }
}

fn pin_named_config() {
    let _: fn(&json::Object<'_>) -> json::Digest = NamedConfig::digest_of;
    let _: fn(NamedConfig) -> Result<NamedConfig, json::ConvertError> = NamedConfig::digested;
    fn fields(value: NamedConfig) {
        let _: String = value.name;
        let _: Map<SettingValue> = value.settings;
        let _: Stated<String> = value.digest;
    }
    fn new(name: impl Into<String>, settings: impl Into<Map<SettingValue>>) -> NamedConfig {
        NamedConfig::new(name, settings)
    }
    fn traits(value: NamedConfig) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_need() {
    let _: fn() -> Need = Need::new;
    fn fields(value: Need) {
        let _: Stated<String> = value.resource;
        let _: Stated<ResourceAccess> = value.access;
        let _: Stated<kinds::MediaType> = value.file;
        let _: Stated<String> = value.credential;
        let _: Stated<String> = value.scope;
        let _: Stated<String> = value.text;
        let _: Stated<String> = value.description;
    }
    fn traits(value: Need) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_offering() {
    fn fields(value: Offering) {
        let _: String = value.id;
        let _: String = value.name;
        let _: Stated<String> = value.does;
        let _: Stated<List<Input>> = value.inputs;
        let _: Stated<List<Output>> = value.outputs;
        let _: Stated<List<Step>> = value.steps;
        let _: Stated<Revisions> = value.revisions;
        let _: Stated<List<String>> = value.tags;
        let _: Stated<List<kinds::MediaType>> = value.input_modes;
        let _: Stated<List<kinds::MediaType>> = value.output_modes;
        let _: Stated<List<Need>> = value.needs;
        let _: Stated<Delivers> = value.delivers;
        let _: Stated<Reporting> = value.reporting;
        let _: Stated<String> = value.scope;
    }
    fn new(id: impl Into<String>, name: impl Into<String>) -> Offering {
        Offering::new(id, name)
    }
    fn traits(value: Offering) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_output() {
    fn fields(value: Output) {
        let _: String = value.name;
        let _: kinds::Kind = value.kind;
        let _: Stated<When> = value.when;
        let _: Stated<bool> = value.working;
    }
    fn new(name: impl Into<String>, kind: impl Into<kinds::Kind>) -> Output {
        Output::new(name, kind)
    }
    fn traits(value: Output) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_price() {
    fn fields(value: Price) {
        let _: PriceModel = value.model;
        let _: Stated<u64> = value.amount_micro;
        let _: Stated<Currency> = value.currency;
        let _: Stated<String> = value.meter;
        let _: Stated<NonZeroU64> = value.per;
        let _: Stated<NonZeroU64> = value.size;
        let _: Stated<String> = value.period;
        let _: Stated<List<Tier>> = value.tiers;
    }
    fn new(model: impl Into<PriceModel>) -> Price {
        Price::new(model)
    }
    fn traits(value: Price) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_price_model() {
    let _: &'static [&'static str] = PriceModel::WORDS;
    let _: fn(PriceModel) -> &'static str = PriceModel::as_str;
    let _: fn(&str) -> Option<PriceModel> = PriceModel::from_word;
    fn variants(value: PriceModel) {
        match value {
            PriceModel::Free
            | PriceModel::Flat
            | PriceModel::PerUnit
            | PriceModel::Package
            | PriceModel::Tiered => {}
            _ => {}
        }
    }
    fn traits(
        value: PriceModel,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_problem() {
    fn fields(value: Problem) {
        let _: json::Span = value.span;
        let _: &'static str = value.record;
        let _: &'static str = value.member;
        let _: Option<&'static str> = value.drops;
        let _: Fault = value.fault;
    }
    fn traits(value: Problem) -> impl Clone + Debug + Eq + Send + Sync {
        value
    }
}

fn pin_processor() {
    fn fields(value: Processor) {
        let _: String = value.service;
        let _: Stated<String> = value.domain;
        let _: Stated<String> = value.purpose;
    }
    fn new(service: impl Into<String>) -> Processor {
        Processor::new(service)
    }
    fn traits(value: Processor) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_promise() {
    let _: &'static [&'static str] = Promise::WORDS;
    let _: fn(Promise) -> &'static str = Promise::as_str;
    let _: fn(&str) -> Option<Promise> = Promise::from_word;
    fn variants(value: Promise) {
        match value {
            Promise::NoTraining | Promise::NoThirdPartySharing | Promise::NoHumanReading => {}
            _ => {}
        }
    }
    fn traits(
        value: Promise,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
    fn is_from_iterator(value: Promises) -> impl FromIterator<Promise> {
        value
    }
}

fn pin_promises() {
    let _: fn(&Promises, Promise) -> bool = Promises::contains;
    fn made(this: &Promises) -> impl Iterator<Item = Promise> {
        Promises::made(this)
    }
    fn traits(value: Promises) -> impl Clone + Debug + Eq + Serialize + Send + Sync {
        value
    }
}

fn pin_reading() {
    fn fields<T>(value: Reading<T>) {
        let _: Option<T> = value.value;
        let _: Vec<Problem> = value.problems;
    }
    fn is_send<T: Send>(value: Reading<T>) -> impl Send {
        value
    }
    fn is_sync<T: Sync>(value: Reading<T>) -> impl Sync {
        value
    }
    fn is_clone<T: Clone>(value: Reading<T>) -> impl Clone {
        value
    }
    fn is_debug<T: Debug>(value: Reading<T>) -> impl Debug {
        value
    }
    fn is_partial_eq<T: PartialEq>(value: Reading<T>) -> impl PartialEq {
        value
    }
}

fn pin_record() {
    fn fields(value: Record) {
        let _: String = value.name;
        let _: Stated<When> = value.when;
        let _: Stated<String> = value.file;
    }
    fn new(name: impl Into<String>) -> Record {
        Record::new(name)
    }
    fn traits(value: Record) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_reporting() {
    fn fields(value: Reporting) {
        let _: ReportingLevel = value.level;
        let _: Stated<Interval> = value.every;
    }
    fn new(level: impl Into<ReportingLevel>) -> Reporting {
        Reporting::new(level)
    }
    fn traits(value: Reporting) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_reporting_level() {
    let _: &'static [&'static str] = ReportingLevel::WORDS;
    let _: fn(ReportingLevel) -> &'static str = ReportingLevel::as_str;
    let _: fn(&str) -> Option<ReportingLevel> = ReportingLevel::from_word;
    fn variants(value: ReportingLevel) {
        match value {
            ReportingLevel::RecordsOnly | ReportingLevel::OnChange | ReportingLevel::CheckIns => {}
            _ => {}
        }
    }
    fn traits(
        value: ReportingLevel,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_resource_access() {
    let _: &'static [&'static str] = ResourceAccess::WORDS;
    let _: fn(ResourceAccess) -> &'static str = ResourceAccess::as_str;
    let _: fn(&str) -> Option<ResourceAccess> = ResourceAccess::from_word;
    fn variants(value: ResourceAccess) {
        match value {
            ResourceAccess::Read | ResourceAccess::ReadWrite => {}
            _ => {}
        }
    }
    fn traits(
        value: ResourceAccess,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_retention() {
    fn fields(value: Retention) {
        let _: NonZeroU64 = value.max_days;
    }
    fn new(max_days: impl Into<NonZeroU64>) -> Retention {
        Retention::new(max_days)
    }
    fn traits(value: Retention) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_revisions() {
    let _: fn() -> Revisions = Revisions::new;
    fn fields(value: Revisions) {
        let _: Stated<Included> = value.included;
        let _: Stated<List<StepPrice>> = value.steps;
        let _: Stated<Price> = value.flat;
    }
    fn traits(value: Revisions) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_run_config() {
    let _: fn() -> RunConfig = RunConfig::new;
    let _: &'static str = RunConfig::MODEL;
    let _: for<'s> fn(&'s RunConfig, &str) -> Option<&'s Setting> = RunConfig::setting;
    let _: fn(&RunConfig, &SettingValue) -> bool = RunConfig::is_tested;
    fn fields(value: RunConfig) {
        let _: Stated<List<Setting>> = value.settings;
        let _: Stated<List<String>> = value.tested_models;
        let _: Stated<List<NamedConfig>> = value.named;
        let _: Stated<bool> = value.replay;
    }
    fn traits(value: RunConfig) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_scheme() {
    fn fields(value: Scheme) {
        let _: String = value.id;
        let _: Transport = value.transport;
        let _: SchemeType = value.kind;
        let _: Stated<String> = value.description;
        let _: Stated<KeyLocation> = value.location;
        let _: Stated<String> = value.name;
        let _: Stated<String> = value.scheme;
        let _: Stated<String> = value.bearer_format;
        let _: Stated<Flows> = value.flows;
        let _: Stated<String> = value.open_id_connect_url;
    }
    fn new(
        id: impl Into<String>,
        transport: impl Into<Transport>,
        kind: impl Into<SchemeType>,
    ) -> Scheme {
        Scheme::new(id, transport, kind)
    }
    fn traits(value: Scheme) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_scheme_type() {
    let _: &'static [&'static str] = SchemeType::WORDS;
    let _: fn(SchemeType) -> &'static str = SchemeType::as_str;
    let _: fn(&str) -> Option<SchemeType> = SchemeType::from_word;
    fn variants(value: SchemeType) {
        match value {
            SchemeType::MeshIdentity
            | SchemeType::ApiKey
            | SchemeType::Http
            | SchemeType::OAuth2
            | SchemeType::OpenIdConnect
            | SchemeType::MutualTls => {}
            _ => {}
        }
    }
    fn traits(
        value: SchemeType,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_sealing() {
    let _: &'static [&'static str] = Sealing::WORDS;
    let _: fn(Sealing) -> &'static str = Sealing::as_str;
    let _: fn(&str) -> Option<Sealing> = Sealing::from_word;
    fn variants(value: Sealing) {
        match value {
            Sealing::Preferred | Sealing::Required => {}
            _ => {}
        }
    }
    fn traits(
        value: Sealing,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_setting() {
    fn fields(value: Setting) {
        let _: String = value.name;
        let _: SettingKind = value.kind;
        let _: SettingValue = value.default;
        let _: Stated<List<SettingValue>> = value.allowed;
        let _: Stated<bool> = value.job_may_set;
    }
    fn new(
        name: impl Into<String>,
        kind: impl Into<SettingKind>,
        default: impl Into<SettingValue>,
    ) -> Setting {
        Setting::new(name, kind, default)
    }
    fn traits(value: Setting) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_setting_kind() {
    let _: &'static [&'static str] = SettingKind::WORDS;
    let _: fn(SettingKind) -> &'static str = SettingKind::as_str;
    let _: fn(&str) -> Option<SettingKind> = SettingKind::from_word;
    fn variants(value: SettingKind) {
        match value {
            SettingKind::Preference | SettingKind::Rule => {}
            _ => {}
        }
    }
    fn traits(
        value: SettingKind,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_setting_value() {
    let _: fn(&SettingValue) -> &'static str = SettingValue::type_name;
    fn variants(value: SettingValue) {
        let _: fn(String) -> SettingValue = SettingValue::Word;
        let _: fn(json::Number<'static>) -> SettingValue = SettingValue::Number;
        let _: fn(bool) -> SettingValue = SettingValue::Flag;
        let _: fn(json::Node<'static>) -> SettingValue = SettingValue::Other;
        match value {
            SettingValue::Word(..) => {}
            SettingValue::Number(..) => {}
            SettingValue::Flag(..) => {}
            SettingValue::Other(..) => {}
        }
    }
    fn traits(
        value: SettingValue,
    ) -> impl Clone + Debug + Display + From<bool> + From<u64> + PartialEq + Serialize + Send + Sync
    {
        value
    }
    fn is_from<'r>(value: SettingValue) -> impl From<&'r json::Node<'r>> + From<&'r str> {
        value
    }
}

fn pin_shape() {
    let _: fn() -> Shape = Shape::new;
    fn fields(value: Shape) {
        let _: Stated<String> = value.harness;
        let _: Stated<String> = value.model;
        let _: Stated<StepChoice> = value.steps;
        let _: Stated<Memory> = value.memory;
        let _: Stated<ToolsRuntime> = value.tools_runtime;
        let _: Stated<bool> = value.fleet;
        let _: Stated<AgentKind> = value.kind;
    }
    fn traits(value: Shape) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_standard() {
    let _: fn(&str) -> Option<Standard> = Standard::new;
    let _: fn(&Standard) -> &str = Standard::as_str;
    fn traits(
        value: Standard,
    ) -> impl AsRef<str> + Clone + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_standing() {
    let _: &'static [&'static str] = Standing::WORDS;
    let _: fn(Standing) -> &'static str = Standing::as_str;
    let _: fn(&str) -> Option<Standing> = Standing::from_word;
    fn variants(value: Standing) {
        match value {
            Standing::Guest => {}
            _ => {}
        }
    }
    fn traits(
        value: Standing,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_stated() {
    let _: fn(&Stated<bool>) -> bool = Stated::is_true;
    fn variants<T>(value: Stated<T>) {
        let _: fn(T) -> Stated<T> = Stated::Is;
        match value {
            Stated::Absent | Stated::Unreadable => {}
            Stated::Is(..) => {}
        }
    }
    fn methods<T>() {
        let _: fn(&Stated<T>) -> Option<&T> = Stated::<T>::get;
        let _: fn(&Stated<T>) -> bool = Stated::<T>::is_silent;
        let _: fn(&Stated<T>) -> bool = Stated::<T>::is_unreadable;
        let _: fn(&Stated<T>) -> bool = Stated::<T>::is_absent;
        let _: fn(&Stated<List<T>>) -> Option<&List<T>> = Stated::<List<T>>::complete;
        let _: fn(&Stated<List<T>>) -> bool = Stated::<List<T>>::lost_any;
    }
    fn methods_2<T: AsRef<str>>() {
        let _: fn(&Stated<T>) -> Option<&str> = Stated::<T>::text;
    }
    fn readable<T>(this: &Stated<List<T>>) -> impl Iterator<Item = &T> + Clone {
        Stated::<List<T>>::readable(this)
    }
    fn indexed<T>(this: &Stated<List<T>>) -> impl Iterator<Item = (usize, &T)> + Clone {
        Stated::<List<T>>::indexed(this)
    }
    fn is_send<T: Send>(value: Stated<T>) -> impl Send {
        value
    }
    fn is_sync<T: Sync>(value: Stated<T>) -> impl Sync {
        value
    }
    fn is_clone<T: Clone>(value: Stated<T>) -> impl Clone {
        value
    }
    fn is_debug<T: Debug>(value: Stated<T>) -> impl Debug {
        value
    }
    fn traits<T>(value: Stated<T>) -> impl Default + From<Option<T>> + From<T> {
        value
    }
    fn is_partial_eq<T: PartialEq>(value: Stated<T>) -> impl PartialEq {
        value
    }
    fn is_eq<T: Eq>(value: Stated<T>) -> impl Eq {
        value
    }
    fn is_from<'r>(value: Stated<String>) -> impl From<&'r str> {
        value
    }
    fn is_from_2<T, const N: usize>(value: Stated<List<T>>) -> impl From<[T; N]> {
        value
    }
    fn is_from_iterator<T>(value: Stated<List<T>>) -> impl FromIterator<T> {
        value
    }
    fn is_serialize<T: Serialize>(value: Stated<T>) -> impl Serialize {
        value
    }
}

fn pin_step() {
    fn fields(value: Step) {
        let _: String = value.id;
        let _: Stated<String> = value.name;
        let _: Stated<String> = value.does;
        let _: Stated<List<Input>> = value.inputs;
        let _: Stated<List<Output>> = value.outputs;
    }
    fn new(id: impl Into<String>, name: impl Into<String>) -> Step {
        Step::new(id, name)
    }
    fn traits(value: Step) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_step_choice() {
    let _: &'static [&'static str] = StepChoice::WORDS;
    let _: fn(StepChoice) -> &'static str = StepChoice::as_str;
    let _: fn(&str) -> Option<StepChoice> = StepChoice::from_word;
    fn variants(value: StepChoice) {
        match value {
            StepChoice::Fixed | StepChoice::Chosen => {}
            _ => {}
        }
    }
    fn traits(
        value: StepChoice,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_step_price() {
    fn fields(value: StepPrice) {
        let _: String = value.id;
        let _: Stated<Price> = value.price;
    }
    fn new(id: impl Into<String>, price: impl Into<Price>) -> StepPrice {
        StepPrice::new(id, price)
    }
    fn traits(value: StepPrice) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_subject() {
    fn fields(value: Subject) {
        let _: String = value.id;
        let _: Stated<String> = value.handle;
    }
    fn new(id: impl Into<String>) -> Subject {
        Subject::new(id)
    }
    fn traits(value: Subject) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_system() {
    fn fields(value: System) {
        let _: String = value.name;
        let _: Stated<SystemAccess> = value.access;
        let _: Stated<String> = value.needs;
    }
    fn new(name: impl Into<String>) -> System {
        System::new(name)
    }
    fn traits(value: System) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_system_access() {
    let _: &'static [&'static str] = SystemAccess::WORDS;
    let _: fn(SystemAccess) -> &'static str = SystemAccess::as_str;
    let _: fn(&str) -> Option<SystemAccess> = SystemAccess::from_word;
    fn variants(value: SystemAccess) {
        match value {
            SystemAccess::Read | SystemAccess::Write | SystemAccess::Trigger => {}
            _ => {}
        }
    }
    fn traits(
        value: SystemAccess,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_tier() {
    fn fields(value: Tier) {
        let _: u64 = value.amount_micro;
        let _: Stated<Option<u64>> = value.up_to;
    }
    fn new(amount_micro: impl Into<u64>) -> Tier {
        Tier::new(amount_micro)
    }
    fn traits(value: Tier) -> impl Clone + Debug + PartialEq + Serialize + Send + Sync {
        value
    }
}

fn pin_tools_runtime() {
    let _: &'static [&'static str] = ToolsRuntime::WORDS;
    let _: fn(ToolsRuntime) -> &'static str = ToolsRuntime::as_str;
    let _: fn(&str) -> Option<ToolsRuntime> = ToolsRuntime::from_word;
    fn variants(value: ToolsRuntime) {
        match value {
            ToolsRuntime::Fixed | ToolsRuntime::Discovered => {}
            _ => {}
        }
    }
    fn traits(
        value: ToolsRuntime,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_transport() {
    let _: &'static [&'static str] = Transport::WORDS;
    let _: fn(Transport) -> &'static str = Transport::as_str;
    let _: fn(&str) -> Option<Transport> = Transport::from_word;
    fn variants(value: Transport) {
        match value {
            Transport::Mesh | Transport::Http => {}
            _ => {}
        }
    }
    fn traits(
        value: Transport,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_when() {
    let _: &'static [&'static str] = When::WORDS;
    let _: fn(When) -> &'static str = When::as_str;
    let _: fn(&str) -> Option<When> = When::from_word;
    fn variants(value: When) {
        match value {
            When::PerTask | When::Standing => {}
            _ => {}
        }
    }
    fn traits(
        value: When,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}
