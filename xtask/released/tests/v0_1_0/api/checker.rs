//! Every public item of `agent_descriptor_checker` 0.1.0.

use std::{
    borrow::Cow,
    cmp::Ordering,
    fmt::{Debug, Display},
    hash::Hash,
    ops::Deref,
};

use agent_descriptor_checker::{
    Bound, Conforming, Finding, Options, Pins, Place, Profile, Report, Rule, Severity,
    SignatureState, State, Succession, Verified, bind, check, compare_versions, read, redact,
    rules, sign,
};
use agent_descriptor_json as json;
use agent_descriptor_model as model;
use agent_descriptor_signing as signing;
use jiff::Timestamp;
use serde::Serialize;

fn pin_top_level() {
    let _: fn(&[u8], &signing::PublicKey, Option<&str>, &Options) -> Result<Bound, Report> = bind;
    let _: fn(&[u8], &Options) -> Report = check;
    let _: fn(&str, &str) -> Ordering = compare_versions;
    let _: fn(&[u8], &Options) -> (Report, Option<model::Descriptor>) = read;
    let _: fn(&str) -> Cow<'_, str> = redact;
    let _: fn(&[u8], &signing::SecretKey, Option<&str>, &Options) -> Result<Verified, Report> =
        sign;
    fn call_rules() -> impl Iterator<Item = &'static Rule> {
        rules()
    }
}

fn pin_bound() {
    let _: fn(&Bound) -> &model::Subject = Bound::subject;
    fn check(bytes: impl Into<Vec<u8>>, options: &Options) -> Result<Bound, Report> {
        Bound::check(bytes, options)
    }
    fn traits(
        value: Bound,
    ) -> impl Clone
    + Debug
    + Deref<Target = Conforming>
    + From<Verified>
    + TryFrom<Conforming, Error = Report>
    + Send
    + Sync {
        value
    }
    fn is_from(value: Conforming) -> impl From<Bound> {
        value
    }
    fn is_try_from(value: Verified) -> impl TryFrom<Bound, Error = Report> {
        value
    }
}

fn pin_conforming() {
    let _: fn(Conforming, &str) -> Conforming = Conforming::named;
    let _: fn(&Conforming) -> &[u8] = Conforming::bytes;
    let _: fn(&Conforming) -> json::Digest = Conforming::digest;
    let _: fn(&Conforming) -> &model::Descriptor = Conforming::descriptor;
    let _: fn(&Conforming) -> &Report = Conforming::report;
    let _: fn(&Conforming) -> SignatureState = Conforming::signature;
    let _: fn(&Conforming) -> &str = Conforming::agent_version;
    let _: fn(&Conforming) -> &str = Conforming::does;
    fn check(bytes: impl Into<Vec<u8>>, options: &Options) -> Result<Conforming, Report> {
        Conforming::check(bytes, options)
    }
    fn traits(value: Conforming) -> impl Clone + Debug + Send + Sync {
        value
    }
}

fn pin_finding() {
    let _: fn(&Finding) -> bool = Finding::is_error;
    fn fields(value: Finding) {
        let _: &'static Rule = value.rule;
        let _: Severity = value.severity;
        let _: &'static str = value.section;
        let _: Place = value.place;
        let _: Option<Box<Place>> = value.related;
        let _: String = value.message;
        let _: Cow<'static, str> = value.help;
    }
    fn traits(value: Finding) -> impl Clone + Debug + Display + Eq + Serialize + Send + Sync {
        value
    }
}

fn pin_options() {
    let _: fn() -> Options = Options::new;
    let _: fn(Options, Profile) -> Options = Options::with_profile;
    let _: fn(Options, usize) -> Options = Options::with_max_bytes;
    let _: fn(Options, Timestamp) -> Options = Options::with_now;
    fn fields(value: Options) {
        let _: Profile = value.profile;
        let _: usize = value.max_bytes;
        let _: Option<Timestamp> = value.now;
    }
    fn traits(value: Options) -> impl Clone + Debug + Default + Eq + Send + Sync {
        value
    }
}

fn pin_pins() {
    let _: fn(Option<json::Digest>, Option<signing::PublicKey>) -> Pins = Pins::new;
    let _: fn(&Pins, &[u8]) -> Vec<Finding> = Pins::check;
    fn fields(value: Pins) {
        let _: Option<json::Digest> = value.digest;
        let _: Option<signing::PublicKey> = value.subject;
    }
    fn traits(value: Pins) -> impl Copy + Debug + Default + Eq + Send + Sync {
        value
    }
}

fn pin_place() {
    fn fields(value: Place) {
        let _: Option<String> = value.document;
        let _: json::Pointer = value.pointer;
        let _: usize = value.line;
        let _: usize = value.column;
        let _: json::Span = value.span;
    }
    fn traits(value: Place) -> impl Clone + Debug + Eq + Serialize + Send + Sync {
        value
    }
}

fn pin_profile() {
    fn variants(value: Profile) {
        match value {
            Profile::Chapter | Profile::Floor => {}
            _ => {}
        }
    }
    fn traits(value: Profile) -> impl Copy + Debug + Default + Eq + Send + Sync {
        value
    }
}

fn pin_report() {
    let _: fn(&Report) -> bool = Report::ok;
    let _: fn(&Report, Severity) -> usize = Report::count;
    let _: fn(Report, &str) -> Report = Report::with_path;
    let _: fn() -> String = Report::schema;
    fn fields(value: Report) {
        let _: Option<String> = value.path;
        let _: Option<State> = value.state;
        let _: Option<SignatureState> = value.signature;
        let _: Option<json::Digest> = value.digest;
        let _: Vec<Finding> = value.findings;
    }
    fn traits(
        value: Report,
    ) -> impl Clone
    + Default
    + From<Vec<Finding>>
    + PartialEq
    + Serialize
    + std::error::Error
    + Send
    + Sync {
        value
    }
}

fn pin_rule() {
    let _: fn(&Rule) -> &'static str = Rule::summary;
    let _: fn(&Rule) -> String = Rule::explanation;
    fn fields(value: Rule) {
        let _: &'static str = value.name;
        let _: Severity = value.severity;
        let _: &'static str = value.section;
        let _: &'static str = value.help;
    }
    fn traits(value: Rule) -> impl Debug + Eq + Send + Sync {
        value
    }
}

fn pin_severity() {
    fn variants(value: Severity) {
        match value {
            Severity::Note | Severity::Warning | Severity::Error => {}
        }
    }
    fn traits(value: Severity) -> impl Copy + Debug + Display + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_signature_state() {
    let _: &'static [&'static str] = SignatureState::WORDS;
    let _: fn(SignatureState) -> &'static str = SignatureState::as_str;
    let _: fn(&str) -> Option<SignatureState> = SignatureState::from_word;
    fn variants(value: SignatureState) {
        match value {
            SignatureState::Verified
            | SignatureState::Unsigned
            | SignatureState::Failed
            | SignatureState::NotChecked => {}
            _ => {}
        }
    }
    fn traits(
        value: SignatureState,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_state() {
    let _: &'static [&'static str] = State::WORDS;
    let _: fn(State) -> &'static str = State::as_str;
    let _: fn(&str) -> Option<State> = State::from_word;
    fn variants(value: State) {
        match value {
            State::Draft | State::Bound => {}
            _ => {}
        }
    }
    fn traits(
        value: State,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_succession() {
    let _: fn() -> Succession = Succession::new;
    let _: fn(Succession, bool) -> Succession = Succession::allow_handle_change;
    let _: fn(Succession, &Conforming, &Conforming) -> Vec<Finding> = Succession::check;
    let _: fn(Succession, &Conforming, Option<&Conforming>, &Conforming) -> Vec<Finding> =
        Succession::check_with_history;
    fn traits(value: Succession) -> impl Copy + Debug + Default + Eq + Send + Sync {
        value
    }
}

fn pin_verified() {
    let _: fn(&Verified) -> signing::PublicKey = Verified::key;
    fn check(bytes: impl Into<Vec<u8>>, options: &Options) -> Result<Verified, Report> {
        Verified::check(bytes, options)
    }
    fn traits(value: Verified) -> impl Clone + Debug + Deref<Target = Bound> + Send + Sync {
        value
    }
}
