//! `explain`, `schema` and `completions`: what the tool says about itself.

use std::fmt::Write;

use agent_descriptor_checker::model::Descriptor;
use anyhow::Context as _;
use clap::builder::PossibleValuesParser;

use crate::{
    catalog::{self, SCHEMAS},
    context::{Context, OutputArgs},
    outcome::{Outcome, Status},
    output,
    render::citation,
    values,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Explain {
    /// A rule's name, as a finding shows it
    rule: Option<String>,
}

impl Explain {
    pub(crate) fn run(self) -> Outcome {
        output::print(&self.rule.as_deref().map_or_else(|| Ok(list()), page)?)?;
        Ok(Status::Fine)
    }
}

fn list() -> String {
    let width = catalog::rules().map(|rule| rule.name.len()).max().unwrap_or_default();
    catalog::rules().fold(String::new(), |mut list, rule| {
        let _ = writeln!(
            list,
            "{:width$}  {:7}  {}",
            rule.name,
            rule.severity.to_string(),
            rule.summary()
        );
        list
    })
}

fn page(name: &str) -> anyhow::Result<String> {
    let rule = values::rule(name)?;
    Ok(format!(
        "{name} ({}, {})\n\n{}\n",
        rule.severity,
        citation(rule.section),
        rule.explanation()
    ))
}

#[derive(Debug, clap::Args)]
pub(crate) struct Schema {
    /// Which schema. The Descriptor's is that of `--edition`
    #[arg(default_value = SCHEMAS[0].name)]
    #[arg(value_parser = PossibleValuesParser::new(SCHEMAS.iter().map(|schema| schema.name)))]
    name: String,
    #[command(flatten)]
    output: OutputArgs,
}

impl Schema {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        if self.name == SCHEMAS[0].name {
            return self.output.write(Descriptor::schema_under(context.options.edition).as_bytes());
        }
        let schema = SCHEMAS
            .iter()
            .find(|schema| schema.name == self.name)
            .context("there is no such schema")?;
        self.output.write((schema.text)().as_bytes())
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub(crate) fn run(self, mut program: clap::Command) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "agent-descriptor", &mut script);
        output::print_document(&script)?;
        Ok(Status::Fine)
    }
}
