//! Every public item of `agent_descriptor_client` 0.1.0.

use std::{
    fmt::{Debug, Display},
    hash::Hash,
    ops::ControlFlow,
    time::Duration,
};

use agent_descriptor_checker as checker;
use agent_descriptor_client::{
    Audit, Check, CheckOutcome, Client, Credential, Error, Exchange, Policy, Published, Registry,
    Replacement, Wanted, Watched, rules,
};
use agent_descriptor_json as json;
use agent_descriptor_signing as signing;
use serde::Serialize;
use url::Url;

fn pin_top_level() {
    let _: fn(agent_descriptor_client::Url) -> url::Url = |same| same;
    fn call_rules() -> impl Iterator<Item = &'static checker::Rule> {
        rules()
    }
}

fn pin_audit() {
    fn fields(value: Audit) {
        let _: checker::Report = value.report;
        let _: Vec<Check> = value.checks;
    }
    fn traits(value: Audit) -> impl Clone + Debug + Send + Sync {
        value
    }
}

fn pin_check() {
    fn fields(value: Check) {
        let _: &'static str = value.check;
        let _: CheckOutcome = value.outcome;
        let _: String = value.detail;
        let _: Vec<Exchange> = value.exchanges;
    }
    fn traits(value: Check) -> impl Clone + Debug + Eq + Serialize + Send + Sync {
        value
    }
}

fn pin_check_outcome() {
    let _: &'static [&'static str] = CheckOutcome::WORDS;
    let _: fn(CheckOutcome) -> &'static str = CheckOutcome::as_str;
    let _: fn(&str) -> Option<CheckOutcome> = CheckOutcome::from_word;
    fn variants(value: CheckOutcome) {
        match value {
            CheckOutcome::Passed
            | CheckOutcome::Failed
            | CheckOutcome::Inconclusive
            | CheckOutcome::NotChecked => {}
            _ => {}
        }
    }
    fn traits(
        value: CheckOutcome,
    ) -> impl AsRef<str> + Copy + Debug + Display + Hash + Ord + Serialize + Send + Sync {
        value
    }
}

fn pin_client() {
    let _: fn(&Client, &Url) -> Result<Audit, Error> = Client::audit_url;
    let _: fn(&Client, &str, &[u8]) -> Audit = Client::audit;
    let _: fn(&Client, &Url, &Wanted) -> Result<checker::Conforming, Error> = Client::fetch;
    let _: fn(&Client, &Url, &Registry, &Wanted) -> Result<checker::Conforming, Error> =
        Client::fetch_confirmed;
    let _: fn(&Client, &[u8], Option<&Registry>, &Wanted) -> Result<checker::Conforming, Error> =
        Client::fetch_registered;
    let _: fn(&Client, &Registry, &Wanted) -> Result<checker::Conforming, Error> =
        Client::fetch_stored;
    let _: fn(Policy) -> Client = Client::new;
    let _: fn(&Client, &Url) -> Result<Vec<u8>, Error> = Client::get;
    let _: fn(&Client, &Registry, &checker::Bound, Credential<'_>) -> Result<Published, Error> =
        Client::publish;
    fn watch(
        this: &Client,
        watched: Watched,
        poll_every: Duration,
        on_change: impl FnMut(Result<Replacement, Error>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        Client::watch(this, watched, poll_every, on_change)
    }
    fn traits(value: Client) -> impl Debug + Send + Sync {
        value
    }
}

fn pin_credential() {
    fn variants<'a>(value: Credential<'a>) {
        let _: fn(&'a signing::SecretKey) -> Credential<'a> = Credential::Key;
        let _: fn(&'a str) -> Credential<'a> = Credential::Token;
        match value {
            Credential::Key(..) => {}
            Credential::Token(..) => {}
            _ => {}
        }
    }
    fn traits<'a>(value: Credential<'a>) -> impl Copy + Debug + Send + Sync {
        value
    }
}

fn pin_error() {
    let _: fn(&Error) -> checker::Report = Error::to_report;
    fn variants(value: Error) {
        let _: fn(checker::Report) -> Error = Error::Refused;
        match value {
            Error::Refused(..) => {}
            Error::NotPermitted { url, reason, .. } => {
                let _: String = url;
                let _: &'static str = reason;
            }
            Error::Status { url, status, detail, .. } => {
                let _: String = url;
                let _: u16 = status;
                let _: String = detail;
            }
            Error::Unreachable { url, reason, .. } => {
                let _: String = url;
                let _: String = reason;
            }
            _ => {}
        }
    }
    fn traits(value: Error) -> impl From<checker::Report> + std::error::Error + Send + Sync {
        value
    }
}

fn pin_exchange() {
    fn fields(value: Exchange) {
        let _: String = value.sent;
        let _: String = value.received;
    }
    fn traits(value: Exchange) -> impl Clone + Debug + Eq + Serialize + Send + Sync {
        value
    }
}

fn pin_policy() {
    fn fields(value: Policy) {
        let _: bool = value.allow_private;
        let _: Duration = value.timeout;
        let _: Vec<(String, String)> = value.headers;
        let _: checker::Options = value.options;
    }
    fn traits(value: Policy) -> impl Clone + Debug + Default + Send + Sync {
        value
    }
}

fn pin_published() {
    fn fields(value: Published) {
        let _: bool = value.replaced;
    }
    fn traits(value: Published) -> impl Copy + Debug + Eq + Serialize + Send + Sync {
        value
    }
}

fn pin_registry() {
    let _: fn(Url) -> Registry = Registry::new;
    fn traits(value: Registry) -> impl Clone + Debug + Eq + Send + Sync {
        value
    }
}

fn pin_replacement() {
    fn fields(value: Replacement) {
        let _: Option<String> = value.event_id;
        let _: Option<signing::PublicKey> = value.subject;
        let _: json::Digest = value.digest;
        let _: Result<checker::Conforming, Error> = value.descriptor;
    }
    fn traits(value: Replacement) -> impl Debug + Send + Sync {
        value
    }
}

fn pin_wanted() {
    fn fields(value: Wanted) {
        let _: checker::Pins = value.pins;
        let _: bool = value.allow_unsigned;
    }
    fn traits(value: Wanted) -> impl Copy + Debug + Default + Send + Sync {
        value
    }
}

fn pin_watched() {
    fn variants(value: Watched) {
        match value {
            Watched::Registry { registry, subject, after } => {
                let _: Registry = registry;
                let _: Option<signing::PublicKey> = subject;
                let _: Option<String> = after;
            }
            Watched::Url { url, subject } => {
                let _: Url = url;
                let _: Option<signing::PublicKey> = subject;
            }
            _ => {}
        }
    }
    fn traits(value: Watched) -> impl Clone + Debug + Send + Sync {
        value
    }
}
