//! `init`.

use std::path::PathBuf;

use agent_descriptor_checker::{
    Report, json,
    kinds::Kind,
    model::{Descriptor, Format, Input, Offering, Output, When},
};
use agent_descriptor_client::DocumentKind;
use agent_descriptor_projections::draft_from_card;
use anyhow::anyhow;

use crate::{
    context::{Context, OutputArgs},
    outcome::Outcome,
    output,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Init {
    /// Start from an A2A card: a file, its URL, or the agent's. Every guess is listed, and no address is carried over
    #[arg(long, value_name = "CARD")]
    from_card: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    /// Write over an existing file
    #[arg(long)]
    force: bool,
}

impl Init {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let path = self.output.output.as_deref();
        if let Some(path) = path.filter(|path| {
            !self.force && path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
        }) {
            return Err(anyhow!(
                "{} already exists; pass `--force` to write over it",
                path.display()
            )
            .into());
        }
        let draft = match &self.from_card {
            None => json::to_node(&starter()).map_err(anyhow::Error::new)?.to_pretty().into_bytes(),
            Some(card) => {
                let card = context.find(card, DocumentKind::Card)?;
                let (draft, guesses) = draft_from_card(&card.bytes, &context.options)
                    .map_err(|report| report.with_path(&card.name))?;
                context.tell(&Report::from(guesses).with_path(&card.name));
                draft.bytes().to_vec()
            }
        };
        let status = self.output.write(&draft)?;
        if let Some(path) = path {
            output::remark(&format!(
                "Wrote a draft to {}. Edit it, then run `agent-descriptor check` on it.",
                path.display()
            ));
        }
        Ok(status)
    }
}

/// It states only what an operator is sure to rewrite, and so makes no claim on their behalf.
fn starter() -> Descriptor {
    let mut request = Input::new("request", Kind::Text);
    request.required = true.into();
    let mut answer = Output::new("answer", Kind::Text);
    answer.when = When::PerTask.into();

    let mut offering = Offering::new("answer", "Answer a request");
    offering.does = "Say in one sentence what this offering does.".into();
    offering.inputs = [request].into();
    offering.outputs = [answer].into();

    let mut draft =
        Descriptor::new(Format::V1, "0.1.0", "Say in one sentence what the agent does.");
    draft.offerings = [offering].into();
    draft.refusals = "Say what the agent will not do.".into();
    draft
}
