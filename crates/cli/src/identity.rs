//! Who an agent is, by the flags and the project file, and the refusal of any other key.

use std::path::Path;

use agent_descriptor_checker::{
    Binding, Bound, Finding, Place, Report,
    model::ActsFor,
    refusal::{ALREADY_BOUND, SUBJECT_MISMATCH},
    signing::PublicKey,
};

use crate::{agents, context::Context, project_file::Agent, values::acts_for};

// No doc comment: clap would show it as the summary of each command that has these arguments.
#[derive(Debug, Default, clap::Args)]
pub(crate) struct IdentityArgs {
    /// The agent's public key. Any other key is refused
    #[arg(long, value_name = "KEY")]
    pub(crate) subject: Option<PublicKey>,
    /// The name that the agent goes by. Give it the first time: it can never be added or changed later. `build` keeps the published one
    #[arg(long)]
    pub(crate) handle: Option<String>,
    /// Whom the agent works for. Edition 0.42 needs it, here or in the document
    #[arg(long, value_name = "WHOM", value_parser = acts_for())]
    acts_for: Option<ActsFor>,
    /// The organization that it works for, with `--acts-for organization`
    #[arg(long, value_name = "NAME")]
    organization_name: Option<String>,
}

pub(crate) struct Identity<'a> {
    pub(crate) subject: Option<PublicKey>,
    pub(crate) binding: Binding<'a>,
    /// The keys of the project's other agents, each with that agent's Descriptor.
    taken: Vec<(PublicKey, &'a Path)>,
}

impl IdentityArgs {
    /// A flag wins over what the project file says of `agent`.
    pub(crate) fn of<'a>(&'a self, agent: Option<&'a Agent>, context: &'a Context) -> Identity<'a> {
        let subject = self.subject.or(agent.and_then(|agent| agent.subject));
        let handle = self.handle.as_deref().or(agent.and_then(|agent| agent.handle.as_deref()));
        let mut binding = Binding::new(handle);
        binding.acts_for = self.acts_for.or(agent.and_then(|agent| agent.acts_for));
        let keeps_its_organization = self.acts_for.is_none_or(|whom| whom == ActsFor::Organization);
        let listed_organization = agent
            .filter(|_| keeps_its_organization)
            .and_then(|agent| agent.organization_name.as_deref());
        binding.organization_name = self.organization_name.as_deref().or(listed_organization);

        let is_another = |other: &&Agent| {
            agent.is_some_and(|own| {
                (&own.descriptor, &own.handle) != (&other.descriptor, &other.handle)
            })
        };
        let key_of = |other: &'a Agent| {
            // A pin outweighs a site, which may have been built with the wrong key.
            let built =
                || agents::built_subject(other.out.as_deref().filter(|_| subject.is_none())?);
            Some((other.subject.or_else(built)?, other.descriptor.as_path()))
        };
        let taken = agents::listed(context).iter().filter(is_another).filter_map(key_of).collect();
        Identity { subject, binding, taken }
    }
}

impl Identity<'_> {
    /// Refuses to let `key` be the subject of the document `name`, unless it may be this agent's.
    pub(crate) fn admit_key(&self, key: PublicKey, name: &str) -> Result<(), Report> {
        if let Some(pinned) = self.subject.filter(|pinned| *pinned != key) {
            return Err(refusal(
                name,
                &format!("this agent's key is pinned as {pinned}, not {key}"),
            ));
        }
        match self.taken.iter().find(|(taken, _)| *taken == key) {
            Some((_, owner)) => Err(refusal(
                name,
                &format!(
                    "{key} is the key of the project's agent in {}, which this one would replace",
                    owner.display()
                ),
            )),
            None => Ok(()),
        }
    }

    /// Refuses a document that is bound to another key than this agent's.
    pub(crate) fn admit_subject(&self, descriptor: &Bound) -> Result<(), Report> {
        let name = descriptor.report().path.as_deref().unwrap_or_default();
        match (descriptor.subject().id.parse(), self.subject) {
            (Ok(key), _) => self.admit_key(key, name),
            (Err(_), Some(pinned)) => Err(refusal(name, &format!("the subject is not {pinned}"))),
            (Err(_), None) => Ok(()),
        }
    }

    /// Refuses a document that is bound with another handle than this agent's.
    pub(crate) fn admit_handle(&self, descriptor: &Bound) -> Result<(), Report> {
        if Binding::new(self.binding.handle).differs_from(descriptor).is_none() {
            return Ok(());
        }
        let place = descriptor.document().place("/subject/handle");
        let finding = Finding::new(&ALREADY_BOUND, place, "this is not the handle that is pinned")
            .with_help("build the agent again, or correct `handle` in the project file");
        Err(descriptor.report_with(vec![finding]))
    }
}

fn refusal(name: &str, message: &str) -> Report {
    let finding = Finding::new(&SUBJECT_MISMATCH, Place::whole(None), message).with_help(
        "give each agent its own key; `agent-descriptor pubkey` shows which one a file holds",
    );
    Report::from(vec![finding]).with_path(name)
}
