//! The output formats, one to a file.

pub(crate) mod answers;
pub(crate) mod github;
pub(crate) mod junit;
mod location;
pub(crate) mod sarif;

pub(crate) use agent_descriptor_diagnostics::render::{
    Source, citation, colored_text, count, json_line, printable, printable_json, printable_lines,
    summary, without_ci_commands,
};

/// The formats of every command that judges something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For people, with source snippets
    #[default]
    Text,
    /// One JSON object a line, one line a document
    Json,
}

#[derive(Debug, clap::Args)]
pub(crate) struct FormatArgs {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: Format,
}
