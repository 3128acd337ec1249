//! `preflight`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use agent_descriptor_caller::{Payload, Resource};
use agent_descriptor_checker::{
    kinds::MediaType,
    model::{Currency, Money, ResourceAccess},
};
use agent_descriptor_operations::PreflightRequest;
use anyhow::{Context as _, ensure};

use crate::{
    beside::{ListingArgs, Published},
    context::Context,
    input::cannot_read,
    outcome::Outcome,
    render::{FormatArgs, answers},
    trust::TrustArgs,
    values::assignment,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Preflight {
    /// The Descriptor
    file: PathBuf,
    /// The offering's id
    #[arg(long, value_name = "ID", required_unless_present = "request")]
    offering: Option<String>,
    /// A whole request as JSON, or `-` for stdin; see `schema request`. Inputs and resources
    /// given by flags are added to it, and any other flag takes the place of its member
    #[arg(long, value_name = "FILE")]
    request: Option<PathBuf>,
    /// A value, or with `@PATH` a file, of which only the size is read. `@@` is a literal `@`.
    /// Where the input's schema takes a number, a list or an object, write it as JSON
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    input: Vec<(String, String)>,
    /// A file's media type, where its extension does not say it
    #[arg(long, value_name = "NAME=TYPE", value_parser = assignment)]
    media_type: Vec<(String, String)>,
    /// An input that you will grant, and how: a mechanism such as `oauth`, or `identity` or `key`
    #[arg(long, value_name = "NAME=VIA", value_parser = assignment)]
    grant: Vec<(String, String)>,
    /// A resource for the agent to work in, such as `git=read-write` or `folder=read`
    #[arg(long, value_name = "KIND=ACCESS", value_parser = resource)]
    resource: Vec<Resource>,
    /// What the agent may do, such as `reads-files,writes-files`. Without it, all that the offering
    /// declares; `--authority=` allows nothing
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    authority: Option<Vec<String>>,
    /// The most that the agent may pay to others, such as `12.50USD`
    #[arg(long, value_name = "AMOUNT", value_parser = money)]
    spend_limit: Option<Money>,
    #[command(flatten)]
    listing: ListingArgs,
    #[command(flatten)]
    trust: TrustArgs,
    #[command(flatten)]
    format: FormatArgs,
}

fn resource(text: &str) -> Result<Resource, &'static str> {
    let parts = text
        .rsplit_once('=')
        .and_then(|(kind, access)| Some((kind, ResourceAccess::from_word(access)?)));
    let (kind, access) = parts.ok_or("expected KIND=read or KIND=read-write")?;
    Ok(Resource::new(kind, access))
}

fn money(text: &str) -> Result<Money, &'static str> {
    const PLACES: usize = 6;
    let exactly = || {
        let (amount, currency) =
            text.split_at(text.find(|mark: char| !mark.is_ascii_digit() && mark != '.')?);
        let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
        let micro = format!("{whole}{fraction:0<PLACES$}").parse::<u64>().ok();
        let micro = micro.filter(|_| !whole.is_empty() && fraction.len() <= PLACES)?;
        Some(Money::new(micro, Currency::new(currency.trim_start())?))
    };
    exactly().ok_or(
        "expected an amount with at most six decimals and a currency's code, such as `12.50USD`",
    )
}

impl Preflight {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let without_blanks =
            |words: Vec<String>| words.into_iter().filter(|word| !word.is_empty()).collect();
        let inputs = self.inputs()?;
        let Published { descriptor, listing, revocation } =
            self.listing.read(&self.file, context)?;
        let decision = context.ask(PreflightRequest {
            inputs,
            descriptor,
            listing,
            revocation,
            offering: self.offering,
            request: context.read_optional(self.request.as_ref())?,
            resources: self.resource,
            authority: self.authority.map(without_blanks),
            spend_limit: self.spend_limit,
            subject: self.trust.subject,
            allow_unsigned: self.trust.allow_unsigned,
        });
        context.judge(self.format.format, decision.map(answers::preflight))
    }

    fn inputs(&self) -> anyhow::Result<Vec<(String, Payload)>> {
        let mut inputs = Vec::new();
        for (name, value) in &self.input {
            let payload = match value.strip_prefix('@') {
                Some(path) if !path.starts_with('@') => self.file_payload(name, Path::new(path))?,
                literal => Payload::Untyped(literal.unwrap_or(value).to_owned()),
            };
            inputs.push((name.clone(), payload));
        }
        let grants =
            self.grant.iter().map(|(name, via)| (name.clone(), Payload::Grant(via.clone())));
        inputs.extend(grants);
        Ok(inputs)
    }

    fn file_payload(&self, name: &str, path: &Path) -> anyhow::Result<Payload> {
        let metadata = fs::metadata(path).with_context(|| {
            format!("{}; for a value that starts with `@`, write `@@`", cannot_read(path))
        })?;
        ensure!(
            metadata.is_file(),
            "{} is not a regular file, so its size is unknown",
            path.display()
        );
        let media_type = match self.media_type.iter().find(|(input, _)| input == name) {
            Some((_, stated)) => {
                let invalid = || format!("`--media-type {name}={stated}` is not valid");
                Some(stated.parse().with_context(invalid)?)
            }
            None => path
                .extension()
                .and_then(|extension| MediaType::from_extension(extension.to_str()?)),
        };
        Ok(Payload::File { size: metadata.len(), media_type })
    }
}
