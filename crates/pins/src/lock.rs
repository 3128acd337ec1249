//! `agents.lock`.

use std::collections::BTreeMap;

use agent_descriptor_caller::Requirements;
use agent_descriptor_checker::{
    Finding, Place, Report,
    json::{Node, Object},
    signing::PublicKey,
};
use agent_descriptor_diagnostics::{Document, declare_rules, listed, quoted};

use crate::{
    judge::Expectation,
    pin::Pin,
    source::{Source, unusable},
};

declare_rules! {
    /// The lock file cannot be read, or a pin in it does not verify.
    ///
    /// Each pin holds the agent's signed Descriptor and listing, so an edit by hand or a bad merge shows.
    ///
    /// Example: an endpoint that was changed in `agents.lock`.
    ///
    /// Use instead: `pin update`, which takes the endpoint that the agent signed.
    pub LOCK_INVALID("lock-invalid", "agent-descriptor", Error, Decides::Always)
        => "restore the file from version control, or remove the pin and add it again";
}

const FORMAT: &str = "agents-lock-v1";
const LONGEST_NAME: usize = 100;

/// The pins, by name. A pin is verified when it is asked for, so a damaged one does not hold up the others.
#[derive(Clone, Debug, Default)]
pub struct Lock {
    /// What findings call the file.
    name: String,
    entries: BTreeMap<String, Node<'static>>,
}

impl Lock {
    /// The file's usual name.
    pub const FILE: &str = "agents.lock";

    /// The size of the largest lock file, in bytes.
    pub const MAX_BYTES: usize = 64 << 20;

    /// Reads a lock file, which findings call `name`.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Report> {
        let document =
            Document::parse(Some(name), bytes, Self::MAX_BYTES).map_err(|it| it.with_path(name))?;
        let invalid = |at: &str, message: String| {
            Report::from(vec![Finding::new(&LOCK_INVALID, document.place(at), message)])
                .with_path(name)
        };
        let root = document.root();
        if root.text("format") != Some(FORMAT) {
            let message = format!(
                "its `format` is not `{FORMAT}`, so a later release or another program wrote it"
            );
            return Err(invalid("/format", message));
        }
        let agents = root.get("agents").and_then(Node::as_object);
        let agents =
            agents.ok_or_else(|| invalid("/agents", "`agents` is not an object".into()))?;
        let entries =
            agents.members().iter().map(|it| (it.name().into(), it.value().clone().into_owned()));
        Ok(Self { name: name.into(), entries: entries.collect() })
    }

    /// The file's text. It is refused if it could not be read again.
    pub fn to_text(&self) -> Result<String, Report> {
        let agents =
            self.entries.iter().fold(Object::new(), |all, (name, pin)| all.with(name, pin.clone()));
        let root = Node::from(Object::new().with("format", FORMAT).with("agents", agents));
        let text = format!("{}\n", root.to_pretty().trim_end());
        Self::parse(Self::FILE, text.as_bytes())?;
        Ok(text)
    }

    /// The names of the pins, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// The pin of this name.
    pub fn get(&self, name: &str) -> Result<Pin, Report> {
        let entry = self.entries.get(name).ok_or_else(|| self.unknown(name))?;
        Pin::read(entry).map_err(|fault| {
            let message = format!("the pin {} is damaged: {fault}", quoted(name));
            let place = Place::whole(Some(&self.name));
            Report::from(vec![Finding::new(&LOCK_INVALID, place, message)]).with_path(&self.name)
        })
    }

    /// What the agent called `name` is held to. A new name needs a `source`. For one that is there already, the
    /// source and the key must be the pin's, and the requirements take the place of the pin's.
    pub fn expect(
        &self,
        name: &str,
        source: Option<Source>,
        subject: Option<PublicKey>,
        requirements: Option<Requirements>,
    ) -> Result<Expectation, Report> {
        if let Some(source) = source.clone().filter(|_| !self.entries.contains_key(name)) {
            let is_plain = |letter: char| letter.is_alphanumeric() || "-_.@/".contains(letter);
            if name.is_empty() || name.len() > LONGEST_NAME || !name.chars().all(is_plain) {
                return Err(unusable(format_args!(
                    "a pin's name has up to {LONGEST_NAME} letters, digits and the signs `-_.@/`"
                )));
            }
            return Ok(Expectation::new(source, subject, requirements));
        }
        let mut pin = self.get(name)?;
        if source.is_some_and(|it| it != pin.source)
            || subject.is_some_and(|key| key != pin.subject)
        {
            let (name, url, key) = (quoted(name), pin.source.url(), pin.subject);
            return Err(unusable(format_args!(
                "{name} is pinned already, to {key} at {url}; remove that pin first, or take another name"
            )));
        }
        pin.requirements = requirements.or(pin.requirements);
        Ok(pin.into())
    }

    /// Adds a pin, or moves one.
    pub fn insert(&mut self, name: &str, pin: &Pin) {
        self.entries.insert(name.into(), pin.write());
    }

    /// Takes a pin out.
    pub fn remove(&mut self, name: &str) -> Result<(), Report> {
        self.entries.remove(name).map(drop).ok_or_else(|| self.unknown(name))
    }

    /// Whether both hold the same under `name`.
    pub fn agrees_on(&self, name: &str, other: &Self) -> bool {
        let text = |lock: &Self| lock.entries.get(name).map(Node::to_canonical);
        text(self) == text(other)
    }

    fn unknown(&self, name: &str) -> Report {
        let mut refusal = unusable(format_args!("no agent is pinned as {}", quoted(name)));
        for finding in &mut refusal.findings {
            finding.help =
                format!("the pins are: {}; `pin add` makes one", listed(self.names())).into();
        }
        refusal
    }
}
