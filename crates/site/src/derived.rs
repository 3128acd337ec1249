//! The files of a site that are derived from its Descriptor.

use agent_descriptor_checker::{
    Bound, Conforming, Finding, Report, SignatureState, json, signing::PublicKey,
};
use agent_descriptor_diagnostics::{Place, declare_rules};
use agent_descriptor_projections::{
    DocumentKind, Jwks, Projection, Projector, Source, is_impossible,
    refusal::{DEPLOYMENT_FACT_MISSING, PROJECTION_IMPOSSIBLE},
};
use jiff::Timestamp;

use crate::{
    error::Error,
    layout,
    listing::Lister,
    manifest,
    note::Note,
    release::Release,
    source::{Reader, Site},
};

declare_rules! {
    /// A build removes a published file, such as the card.
    ///
    /// Clients that rely on it stop working. A section of the deployment file may be missing by mistake.
    ///
    /// Example: a deployment file without its `a2a` section, for a site that has a card.
    ///
    /// Use instead: the same deployment facts as before.
    PUBLISHED_FILE_LOST("published-file-lost", "agent-descriptor", Warning, Decides::Never)
        => "if that is not meant, build with the deployment facts that the site was built with";

    /// A build would replace a signed Descriptor or card with an unsigned one, or cannot sign a changed listing.
    ///
    /// Every client that verifies it would stop working. The key is most likely missing by mistake.
    ///
    /// Example: a build with no key, into a site whose card is signed.
    ///
    /// Use instead: the agent's key, or `--allow-unsigned` if you mean to drop the signature.
    pub SIGNATURE_DROPPED("signature-dropped", "agent-descriptor", Error, Decides::Always)
        => "build with the agent's key";
}

/// These are added afterwards, since a person's own files may lie at their paths.
const DISCOVERY: [DocumentKind; 2] = [DocumentKind::ServerCard, DocumentKind::Catalog];

/// What the files are made from.
pub(crate) struct Inputs<'a> {
    pub(crate) release: &'a Release<'a>,
    pub(crate) descriptor: &'a Bound,
    pub(crate) replaced: Option<&'a Conforming>,
    /// The folder being built, then the previous site if there is one.
    pub(crate) sites: Vec<&'a Site>,
    pub(crate) reader: Reader<'a>,
}

#[derive(Default)]
pub(crate) struct Derived {
    /// Each file's path and text, or `None` where the site is to have no such file.
    pub(crate) files: Vec<(&'static str, Option<String>)>,
    pub(crate) findings: Vec<Finding>,
    /// Whether an endpoint or the sign-in changes in a way that may break a caller.
    pub(crate) breaks: bool,
}

impl Derived {
    pub(crate) fn of(inputs: &Inputs<'_>, notes: &mut Vec<Note>) -> Result<Self, Error> {
        let Inputs { release, descriptor, .. } = *inputs;
        let Release { deployment, key, .. } = *release;
        let mut derived = Self::default();

        let jwks_path = inputs.jwks_path()?;
        if let Some(subject) = descriptor.subject_key() {
            derived.files.push((jwks_path, Some(Jwks::json_of(&subject))));
        }
        let jwks_url = deployment.site_url().map(|base| format!("{base}{jwks_path}"));
        let now = release.policy.options.now.unwrap_or_else(now);
        let projector =
            Projector::new(deployment, now).with_key(key).with_jwks_url(jwks_url.as_deref());

        let mut sources = Vec::new();
        // The AgentDoc draws on the card, so it comes after it.
        let apart = [DocumentKind::AgentDoc, DocumentKind::Listing];
        let others = DocumentKind::projections()
            .filter(|kind| !apart.contains(kind) && !DISCOVERY.contains(kind));
        for (kind, path) in others.filter_map(|kind| Some((kind, layout::path_of(kind)?))) {
            let projection = match release.card_version.filter(|_| kind == DocumentKind::Card) {
                Some(version) => projector.card(descriptor, version),
                None => projector.write(kind, descriptor),
            };
            let mut text = derived.unless_skipped(path, projection, &|_| true, inputs, notes)?;
            match (kind, &mut text) {
                (DocumentKind::Manifest, Some(text)) => {
                    let stated = deployment.facts().manifest.get().and_then(|it| it.version.get());
                    let (followed, warning) =
                        manifest::follow(text, &inputs.published(path)?, stated.is_some());
                    *text = followed;
                    derived.findings.extend(warning);
                }
                (DocumentKind::Card, Some(text)) => {
                    notes.extend((key.is_some() && jwks_url.is_none()).then_some(Note::NoJku));
                    if key.is_none() && inputs.published(path)?.iter().any(|card| is_signed(card)) {
                        derived.drops_the_signature_of("card", release);
                    }
                    sources.push((path, text.clone()));
                }
                _ => {}
            }
            derived.files.push((path, text));
        }
        let is_verified = |version: &Conforming| version.signature() == SignatureState::Verified;
        if inputs.replaced.is_some_and(is_verified) && !is_verified(descriptor) {
            derived.drops_the_signature_of("Descriptor", release);
        }

        let own = sources.iter().map(|(path, text)| Source::new(path, text.as_bytes()));
        let given = release.sources.iter().map(|source| Source::new(&source.name, &source.bytes));
        let agentdoc = projector.agentdoc(descriptor, &own.chain(given).collect::<Vec<_>>())?;
        derived.findings.extend_from_slice(agentdoc.warnings());
        let json = layout::path_of(DocumentKind::AgentDoc)
            .map(|path| (path, Some(agentdoc.json().into())));
        derived.files.extend(json.into_iter().chain([(layout::PAGE, Some(agentdoc.html()))]));

        let (replaced, sites, reader) = (inputs.replaced, &*inputs.sites, &inputs.reader);
        let listed =
            Lister { release, descriptor, replaced, sites, reader, now }.list(&projector, notes)?;
        if listed.is_left_wrong {
            derived.drops_the_signature_of("listing", release);
        }
        derived.files.push((layout::LISTING, listed.text));
        derived.findings.extend(listed.findings);
        Ok(Self { breaks: listed.breaks, ..derived })
    }

    fn drops_the_signature_of(&mut self, what: &str, release: &Release<'_>) {
        if !release.allow_unsigned {
            let message =
                format!("the published {what} is signed, and without a key the new one is not");
            self.findings.push(Finding::new(&SIGNATURE_DROPPED, Place::whole(None), message));
        }
    }

    pub(crate) fn loses(&mut self, path: &str) {
        let message = format!("{path} is published, and this build leaves it out");
        self.findings.push(Finding::new(&PUBLISHED_FILE_LOST, Place::whole(None), message));
    }

    /// Skips a projection that the agent cannot have, or that only lacks deployment facts. `is_ours` says whether
    /// a file at its path is that projection.
    pub(crate) fn unless_skipped(
        &mut self,
        path: &'static str,
        projection: Result<Projection, Report>,
        is_ours: &dyn Fn(&[u8]) -> bool,
        inputs: &Inputs<'_>,
        notes: &mut Vec<Note>,
    ) -> Result<Option<String>, Error> {
        let refusal = match projection {
            Ok(projection) => {
                self.findings.extend_from_slice(projection.warnings());
                return Ok(Some(projection.text().to_owned()));
            }
            Err(refusal) => refusal,
        };
        let (reasons, others): (Vec<_>, Vec<_>) = refusal.findings.iter().partition(|finding| {
            [&PROJECTION_IMPOSSIBLE, &DEPLOYMENT_FACT_MISSING].contains(&finding.rule)
        });
        let is_published = inputs.published(path)?.iter().any(|bytes| is_ours(bytes));
        // A fact that was dropped by mistake must not take a published file down.
        let may_skip = is_impossible(&refusal)
            || !(others.into_iter().any(Finding::is_decisive)
                || inputs.release.deny_warnings
                || is_published);
        if !may_skip {
            return Err(refusal.into());
        }
        if is_published {
            self.loses(path);
        }
        let messages = |is_needed| {
            let chosen = reasons.iter().filter(|finding| finding.is_decisive() == is_needed);
            chosen.map(|finding| finding.message.clone()).collect()
        };
        notes.push(Note::Skipped { path, needed: messages(true), wanted: messages(false) });
        Ok(None)
    }
}

fn is_signed(card: &[u8]) -> bool {
    json::parse(card).is_ok_and(|card| !card.items("signatures").is_empty())
}

/// The clock, in whole seconds.
pub(crate) fn now() -> Timestamp {
    let now = Timestamp::now();
    Timestamp::from_second(now.as_second()).unwrap_or(now)
}

impl Inputs<'_> {
    /// The copies of a file that the sites have, in their order.
    pub(crate) fn published(&self, path: &str) -> Result<Vec<Vec<u8>>, Error> {
        let copy = |site: &&Site| self.reader.read_if_public(site, path).transpose();
        self.sites.iter().filter_map(copy).collect()
    }

    /// A set of keys that no build wrote is neither replaced nor added to: others may trust all that is in it.
    fn jwks_path(&self) -> Result<&'static str, Error> {
        let is_ours = |bytes: &Vec<u8>| {
            json::parse(bytes).is_ok_and(|root| match root.items("keys") {
                [only] => only.text("kid").is_some_and(|kid| kid.parse::<PublicKey>().is_ok()),
                _ => false,
            })
        };
        let is_free = self.published(layout::JWKS)?.iter().all(is_ours);
        Ok(if is_free { layout::JWKS } else { layout::SECOND_JWKS })
    }
}
