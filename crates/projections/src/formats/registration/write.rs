use agent_descriptor_checker::{Bound, Report, Severity, json::Node};
use agent_descriptor_model::{Descriptor, List, Need, Offering, Stated};

use super::{
    key_claim, limits,
    wire::{Provider, Public, RegisteredOffering, Registration},
};
use crate::projector::{INEXACT, KEY_WRONG, Projection, Projector, text_of, tree};

impl Projector<'_> {
    /// The registration manifest, with a key claim if the projector has a key. An agent with an
    /// `encryption_key` needs one.
    pub fn registration(&self, descriptor: &Bound) -> Result<Projection, Report> {
        self.run(descriptor, |writing| {
            let mut manifest = from_descriptor(writing.descriptor);
            limits::check(&mut writing.on_descriptor);
            limits::check(&mut writing.on_deployment);
            // A registry requires the list, even of an agent that states none.
            if manifest.offerings.is_silent() {
                manifest.offerings = Stated::<List<RegisteredOffering>>::from_iter([]);
            }
            manifest.name = writing.name().into();
            manifest.descriptor = writing.pointer(descriptor.digest().to_hex()).into();
            if semver::Version::parse(descriptor.agent_version()).is_err() {
                writing
                    .on_descriptor
                    .report(
                        &INEXACT,
                        "/agent_version",
                        "a registry expects a semantic version, such as `1.2.0`",
                    )
                    .help("use three numbers for `agent_version`");
            }
            if let Some(operator) =
                writing.facts.operator.get().filter(|operator| !operator.name.is_silent())
            {
                manifest.provider =
                    Provider { name: operator.name.clone(), url: text_of(&operator.url) }.into();
            }
            if let Some(access) = writing.facts.access.get() {
                manifest.public = Public { access: access.clone().into() }.into();
            }

            manifest.capabilities = Stated::<List<Node<'_>>>::from_iter([]);
            if let Some(mesh) = writing.facts.mesh.get() {
                (manifest.protocol_version, manifest.node) =
                    (mesh.protocol_version.clone(), mesh.node.clone());
                manifest.capabilities = mesh.capabilities.readable().cloned().collect();
                manifest.visibility = mesh.visibility.get().map(ToString::to_string).into();
            }
            for (member, lacks) in [
                ("mesh.protocol_version", manifest.protocol_version.is_silent()),
                ("mesh.node", manifest.node.is_silent()),
            ] {
                if lacks {
                    writing.lacks(Severity::Warning, member, "which a registry requires");
                }
            }

            match writing.subject_key() {
                Some(key) => {
                    manifest.trust =
                        key_claim::sign(key, manifest.encryption_key.text(), self.now).into();
                }
                None if manifest.encryption_key.is_silent() => {}
                None => drop(writing.on_descriptor.report(
                    &KEY_WRONG,
                    "/encryption_key",
                    "an encryption key is registered only with a signed key claim",
                )),
            }
            tree(&manifest)
        })
    }
}

fn inbox(id: &str) -> String {
    format!("mesh.agent.{id}.inbox")
}

/// The members that come from the Descriptor alone.
pub(crate) fn from_descriptor(descriptor: &Descriptor) -> Registration {
    let id = descriptor.subject.get().map(|subject| subject.id.clone());
    let shape = descriptor.shape.get();
    let access = descriptor.access.get().cloned().map(|mut access| {
        access.schemes = readable(&access.schemes);
        Public { access: access.into() }
    });
    Registration {
        endpoint: id.as_deref().map(inbox).into(),
        id: id.into(),
        name: Stated::Absent,
        description: descriptor.does.clone(),
        version: descriptor.agent_version.clone(),
        interaction: descriptor.interaction.clone(),
        harness: shape.map(|shape| shape.harness.clone()).unwrap_or_default(),
        model: shape.map(|shape| shape.model.clone()).unwrap_or_default(),
        standing: descriptor.standing.clone(),
        offerings: descriptor
            .offerings
            .get()
            .map(|all| {
                all.readable().map(|offering| register(descriptor, offering)).collect::<List<_>>()
            })
            .into(),
        default_input_modes: readable(&descriptor.default_input_modes),
        default_output_modes: readable(&descriptor.default_output_modes),
        sealing: descriptor.sealing.clone(),
        encryption_key: descriptor.encryption_key.clone(),
        data_use: descriptor.data_use.clone(),
        compliance: descriptor.compliance.clone(),
        public: access.into(),
        ..Registration::new("", "", "", "", "")
    }
}

fn register(descriptor: &Descriptor, offering: &Offering) -> RegisteredOffering {
    let mut needs = readable(&offering.needs);
    // Without this, what is left would pass for everything that the offering needs.
    if let (Stated::Is(needs), true) = (&mut needs, offering.needs.lost_any()) {
        let mut unknown = Need::new();
        unknown.text = "something more, which could not be read from the Descriptor".into();
        needs.push(unknown);
    }
    RegisteredOffering {
        tags: readable(&offering.tags),
        input_modes: descriptor
            .input_modes(offering)
            .map(|modes| List::from_iter(modes.types))
            .into(),
        output_modes: descriptor
            .output_modes(offering)
            .map(|modes| List::from_iter(modes.types))
            .into(),
        needs,
        delivers: offering.delivers.clone(),
        reporting: offering.reporting.clone(),
        ..RegisteredOffering::new(
            &offering.id,
            &offering.name,
            offering.does.get().unwrap_or(&offering.name),
        )
    }
}

/// The entries that could be read. A list that lost all of them is not stated, never empty.
fn readable<T: Clone>(list: &Stated<List<T>>) -> Stated<List<T>> {
    let says_something =
        list.get().filter(|list| list.is_empty() || list.readable().next().is_some());
    says_something.map(|list| list.readable().cloned().collect::<List<_>>()).into()
}
