//! `build`.

use std::path::PathBuf;

use agent_descriptor_checker::{
    self as checker, Bound, Conforming, Finding, Report, Succession, Verified, json,
    signing::SecretKey,
};
use agent_descriptor_projections::{
    Deployment, Projection, Projector, Source, is_impossible, refusal::PROJECTION_IMPOSSIBLE,
};

use super::{
    project::{A2aVersion, SourceArgs, as_sources},
    sign::PrincipalArgs,
};
use crate::{
    context::{Context, Input},
    key::KeyArgs,
    outcome::{Outcome, Status},
    output,
    site::{self, Site},
};

#[derive(Debug, clap::Args)]
pub(crate) struct Build {
    /// A draft, which needs a key, or a bound Descriptor
    file: PathBuf,
    /// The connection facts that a Descriptor may not hold
    #[arg(long, value_name = "FILE")]
    deployment: PathBuf,
    /// The folder to publish. Keep it: it holds every version ever built
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    key: KeyArgs,
    /// The name that the agent goes by. Without it, a draft keeps the one already published
    #[arg(long)]
    handle: Option<String>,
    #[command(flatten)]
    principal: PrincipalArgs,
    /// Let the handle differ from the one already published
    #[arg(long)]
    allow_handle_change: bool,
    /// The card's layout [default: the deployment file's `a2a.card_version`, else 1.0]
    #[arg(long, value_enum, value_name = "VERSION")]
    a2a_version: Option<A2aVersion>,
    #[command(flatten)]
    sources: SourceArgs,
}

impl Build {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let key = self.key.available()?;
        let (input, sources) = (context.read(&self.file)?, self.sources.read(context)?);
        let deployment = context.parse(&self.deployment, Deployment::parse)?;
        let mut site = Site::new(&self.out);
        let published = site.current(context)?;
        let descriptor = self.bind(context, &input, key.as_ref(), published.as_ref())?;

        let mut report = descriptor.report().clone();
        let same_version = site.first_of_version(&descriptor, published.as_ref(), context)?;
        if let Some(current) = published.as_ref().or(same_version.as_ref()) {
            let succession = Succession::new().allow_handle_change(self.allow_handle_change);
            report.findings.extend(succession.check_with_history(
                current,
                same_version.as_ref(),
                &descriptor,
            ));
        }

        let projector = |now| Projector::new(&deployment, now).with_key(key.as_ref());
        let mut skipped = Vec::new();
        let mut possible = |path: &str, projection: Result<Projection, Report>| match projection {
            Ok(projection) => {
                report.findings.extend_from_slice(projection.warnings());
                Ok(Some(projection.text().to_owned()))
            }
            Err(refusal) if is_impossible(&refusal) => {
                let reason = refusal.find(&PROJECTION_IMPOSSIBLE);
                skipped.push(format!(
                    "Skipped {path}: {}",
                    reason.map_or("", |finding| &finding.message)
                ));
                Ok(None)
            }
            Err(refusal) => Err(refusal),
        };
        let card_version =
            self.a2a_version.map_or(projector(context.now).card_version(), Into::into);
        let card = possible(site::CARD, projector(context.now).card(&descriptor, card_version))?;
        // `updatedAt` says when the manifest last changed, so an unchanged one keeps its time.
        let unchanged = site.read(site::MANIFEST)?.and_then(|earlier| {
            let updated = json::parse(&earlier).ok()?.text("updatedAt")?.parse().ok()?;
            projector(updated)
                .manifest(&descriptor)
                .ok()
                .filter(|again| again.text().as_bytes() == earlier)
        });
        let manifest = possible(
            site::MANIFEST,
            unchanged.map_or_else(|| projector(context.now).manifest(&descriptor), Ok),
        )?;

        let mut all_sources: Vec<_> =
            card.iter().map(|card| Source::new(site::CARD, card.as_bytes())).collect();
        all_sources.extend(as_sources(&sources));
        let agentdoc = projector(context.now).agentdoc(&descriptor, &all_sources)?;
        report.findings.extend_from_slice(agentdoc.warnings());
        keep_first_of_each(&mut report.findings);
        context.admit_made_from(&self.file, &report)?;

        // History goes first and the current Descriptor last, so that no reader finds a digest too early.
        for version in published.iter().chain([&*descriptor]) {
            site.keep(version);
        }
        site.set(site::CARD, card.map(String::into_bytes));
        site.set(site::MANIFEST, manifest.map(String::into_bytes));
        site.set(site::AGENTDOC, Some(agentdoc.json().into()));
        site.set(site::PAGE, Some(agentdoc.html().into()));
        site.set(site::DESCRIPTOR, Some(descriptor.bytes().into()));
        site.commit()?;

        for line in skipped {
            output::remark(&line);
        }
        output::remark(&format!(
            "Built {} for version {}",
            self.out.display(),
            descriptor.agent_version()
        ));
        output::print(&format!("{}\n", descriptor.digest()))?;
        Ok(Status::Fine)
    }

    /// The Descriptor to publish. One that is already signed keeps its exact bytes.
    fn bind(
        &self,
        context: &Context,
        input: &Input,
        key: Option<&SecretKey>,
        published: Option<&Conforming>,
    ) -> Outcome<Bound> {
        let Some(key) = key else {
            let descriptor =
                Bound::try_from(context.conforming(input)?).map_err(|mut report| {
                    for finding in report.findings.iter_mut().filter(|finding| finding.is_error()) {
                        finding.help = "pass `--key FILE`, and `build` binds and signs it".into();
                    }
                    report
                })?;
            if let Some(member) =
                self.principal.binding(self.handle.as_deref()).differs_from(&descriptor)
            {
                let message = format!("{} is already bound, and not to that {member}", input.name);
                return Err(anyhow::anyhow!(message).into());
            }
            return Ok(descriptor);
        };
        let is_draft =
            checker::check(&input.bytes, &context.options).state == Some(checker::State::Draft);
        let inherited = published
            .filter(|_| is_draft)
            .and_then(|published| published.descriptor().subject.get()?.handle.text());
        let binding = self.principal.binding(self.handle.as_deref().or(inherited));
        let signed = binding
            .sign(&input.bytes, key, &context.options)
            .map_err(|report| report.with_path(&input.name))?;
        let as_given = Verified::check(&*input.bytes, &context.options);
        if as_given.is_ok_and(|given| binding.differs_from(&given).is_none()) {
            return Ok(context.conforming(input)?.try_into()?);
        }
        let signed = context.remember(format!("{} (as signed)", input.name), signed.bytes());
        Ok(context.conforming(&signed)?.try_into()?)
    }
}

/// Several projections warn of the same missing fact.
fn keep_first_of_each(findings: &mut Vec<Finding>) {
    let mut seen = std::collections::HashSet::new();
    findings.retain(|finding| {
        seen.insert((finding.place.document.clone(), finding.place.span, finding.message.clone()))
    });
}
