//! The files of a site that are derived from its Descriptor.

use agent_descriptor_checker::{
    Bound, Finding, Report, json,
    signing::{PublicKey, SecretKey},
};
use agent_descriptor_diagnostics::{Place, declare_rules};
use agent_descriptor_projections::{
    CardVersion, Deployment, Jwks, Projection, Projector, Source, is_impossible,
    refusal::{DEPLOYMENT_FACT_MISSING, PROJECTION_IMPOSSIBLE},
};

use super::manifest;
use crate::{
    context::Context,
    outcome::Outcome,
    site::{Site, layout},
};

declare_rules! {
    /// A build removes a published card or manifest, or the card's signature.
    ///
    /// Clients that rely on it stop working. A key or a section of the deployment file may be missing by mistake.
    ///
    /// Example: building a signed Descriptor with no key, into a site whose card is signed.
    ///
    /// Use instead: the same key and deployment facts as before.
    PUBLISHED_FILE_LOST("published-file-lost", "agent-descriptor", Warning, Decides::Never)
        => "if that is not meant, build with the key and the deployment facts that the site was built with";
}

/// What the files are made from.
pub(super) struct Inputs<'a> {
    pub(super) descriptor: &'a Bound,
    pub(super) deployment: &'a Deployment,
    pub(super) key: Option<&'a SecretKey>,
    pub(super) card_version: Option<CardVersion>,
    pub(super) sources: Vec<Source<'a>>,
    pub(super) out: &'a Site,
    pub(super) previous: Option<&'a Site>,
}

#[derive(Default)]
pub(super) struct Derived {
    /// Each file's path and text, or `None` where the site is to have no such file.
    pub(super) files: Vec<(&'static str, Option<String>)>,
    pub(super) warnings: Vec<Finding>,
    /// Lines that say what was left out, and why.
    pub(super) remarks: Vec<String>,
}

impl Derived {
    pub(super) fn of(inputs: &Inputs<'_>, context: &Context) -> Outcome<Self> {
        let Inputs { descriptor, deployment, key, .. } = *inputs;
        let mut derived = Self::default();

        let jwks_path = inputs.jwks_path(context)?;
        if let Ok(subject) = descriptor.subject().id.parse() {
            derived.files.push((jwks_path, Some(Jwks::json_of(&subject))));
        }
        let jwks_url = layout::base_url(deployment).map(|base| format!("{base}{jwks_path}"));
        let projector = Projector::new(deployment, context.now)
            .with_key(key)
            .with_jwks_url(jwks_url.as_deref());

        let card =
            projector.card(descriptor, inputs.card_version.unwrap_or(projector.card_version()));
        let card = derived.unless_skipped(layout::CARD, card, inputs, context)?;
        let is_signed = |card: &Vec<u8>| {
            json::parse(card).is_ok_and(|card| !card.items("signatures").is_empty())
        };
        if card.is_some()
            && key.is_none()
            && inputs.published(layout::CARD, context)?.iter().any(is_signed)
        {
            derived
                .takes_away("the published card is signed, and without a key the new one is not");
        }
        if card.is_some() && key.is_some() && jwks_url.is_none() {
            derived.remarks.push(format!(
                "The card's signature has no `jku`, because the site's URL is unknown: state a \
                `descriptor_url` that ends in /{}",
                layout::DESCRIPTOR
            ));
        }

        let manifest = projector.manifest(descriptor);
        let mut manifest = derived.unless_skipped(layout::MANIFEST, manifest, inputs, context)?;
        if let Some(text) = &mut manifest {
            let stated = deployment.facts().manifest.get().and_then(|facts| facts.version.get());
            let earlier = inputs.published(layout::MANIFEST, context)?;
            let (followed, warning) = manifest::follow(text, &earlier, stated.is_some());
            *text = followed;
            derived.warnings.extend(warning);
        }

        let own_card = card.iter().map(|card| Source::new(layout::CARD, card.as_bytes()));
        let sources: Vec<_> = own_card.chain(inputs.sources.iter().copied()).collect();
        let agentdoc = projector.agentdoc(descriptor, &sources)?;
        derived.warnings.extend_from_slice(agentdoc.warnings());
        derived.files.extend([
            (layout::CARD, card),
            (layout::MANIFEST, manifest),
            (layout::AGENTDOC, Some(agentdoc.json().into())),
            (layout::PAGE, Some(agentdoc.html())),
        ]);
        Ok(derived)
    }

    fn takes_away(&mut self, message: &str) {
        self.warnings.push(Finding::new(&PUBLISHED_FILE_LOST, Place::whole(None), message));
    }

    /// Skips a projection that the agent cannot have, or that only lacks deployment facts.
    fn unless_skipped(
        &mut self,
        path: &str,
        projection: Result<Projection, Report>,
        inputs: &Inputs<'_>,
        context: &Context,
    ) -> Outcome<Option<String>> {
        let refusal = match projection {
            Ok(projection) => {
                self.warnings.extend_from_slice(projection.warnings());
                return Ok(Some(projection.text().to_owned()));
            }
            Err(refusal) => refusal,
        };
        let (reasons, others): (Vec<_>, Vec<_>) = refusal.findings.iter().partition(|finding| {
            [&PROJECTION_IMPOSSIBLE, &DEPLOYMENT_FACT_MISSING].contains(&finding.rule)
        });
        // A fact that was dropped by mistake must not take a published file down.
        let may_skip = is_impossible(&refusal)
            || (!others.into_iter().any(Finding::is_decisive)
                && !context.deny_warnings
                && inputs.published(path, context)?.is_empty());
        if !may_skip {
            return Err(refusal.into());
        }
        if !inputs.published(path, context)?.is_empty() {
            self.takes_away(&format!("{path} is published, and this build leaves it out"));
        }
        let (needed, wanted): (Vec<_>, Vec<_>) =
            reasons.into_iter().partition(|finding| finding.is_decisive());
        let needed: Vec<_> = needed.iter().map(|finding| &*finding.message).collect();
        self.remarks.push(format!("Skipped {path}: {}", needed.join("; ")));
        self.remarks.extend(wanted.iter().map(|finding| format!("  also, {}", finding.message)));
        Ok(None)
    }
}

impl Inputs<'_> {
    /// The copies of a file that the output folder and the previous site have, in that order.
    fn published(&self, path: &str, context: &Context) -> anyhow::Result<Vec<Vec<u8>>> {
        let sites = [Some(self.out), self.previous].into_iter().flatten();
        sites.filter_map(|site| site.read(path, context).transpose()).collect()
    }

    /// A set of keys that no build wrote is neither replaced nor added to: others may trust all that is in it.
    fn jwks_path(&self, context: &Context) -> anyhow::Result<&'static str> {
        let is_ours = |bytes: &Vec<u8>| {
            json::parse(bytes).is_ok_and(|root| match root.items("keys") {
                [only] => only.text("kid").is_some_and(|kid| kid.parse::<PublicKey>().is_ok()),
                _ => false,
            })
        };
        let is_free = self.published(layout::JWKS, context)?.iter().all(is_ours);
        Ok(if is_free { layout::JWKS } else { layout::SECOND_JWKS })
    }
}
