//! The commands, each with its arguments.

mod audit;
mod build;
mod bytes;
mod caller;
mod check;
mod conformance;
mod diff;
mod drift;
mod init;
mod lsp;
mod network;
mod pin;
mod preflight;
mod project;
mod publish;
mod reference;
mod revoke;
mod search;
mod serve;
mod show;
mod sign;
mod store;
mod sync;
mod takedown;
mod verify;
mod watch;

use clap::CommandFactory;

use crate::{
    context::{Context, GlobalArgs},
    outcome::Outcome,
};

/// Check, sign, project and serve Agent Descriptors.
#[derive(Debug, clap::Parser)]
#[command(name = "agent-descriptor", version, after_help = AFTER_HELP)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) global: GlobalArgs,
}

const AFTER_HELP: &str = "Exit status: 0 fine, 1 the input has an error or was refused, \
    2 the command could not run. `-` is stdin.";

// `help.rs` puts the commands in groups by this order.
#[derive(Debug, clap::Subcommand)]
// Only the command that runs has its arguments built, which a commit hook would otherwise wait for.
#[command(defer = true)]
pub(crate) enum Command {
    /// Start a project: a starter draft, or one adopted from a running agent
    Init(init::Init),
    /// Update each agent's files from its MCP server or A2A card
    Sync(sync::Sync),
    /// Check a project, or files, folders and JSON Lines streams
    Check(check::Check),
    /// Serve an editor with findings, fixes and completion, over the Language Server Protocol
    Lsp(lsp::Lsp),
    /// Print a Descriptor for a person
    Show(show::Show),
    /// Compare two versions, and say what breaks callers
    Diff(diff::Diff),
    /// Make a key: write its seed to a file and print its public key
    Keygen(sign::Keygen),
    /// Write the folder that an operator publishes
    Build(build::Build),
    /// Send a signed Descriptor and its listing to a registry
    Publish(publish::Publish),
    /// End a key for good: write its revocation, or publish that
    Revoke(revoke::Revoke),
    /// Compare a capability manifest with the live A2A and MCP interfaces
    Audit(audit::Audit),
    /// Find agents in a registry, and verify each
    Search(search::Search),
    /// Record the agents that you rely on, and learn when one changes
    #[command(subcommand)]
    Pin(pin::Pin),
    /// Fetch a Descriptor, check it, and write its exact bytes
    Fetch(network::Fetch),
    /// Check a Descriptor's signature, and its key or digest if you give one
    Verify(verify::Verify),
    /// Say whether declarations meet a buyer's requirements
    Meets(caller::Meets),
    /// Say whether a request fits an offering, before anything is sent
    Preflight(preflight::Preflight),
    /// Work out the settings that one run gets
    Config(caller::Config),
    /// Say what a revision costs
    Quote(caller::Quote),
    /// Print each new version, moved endpoint and revocation of an agent
    Watch(watch::Watch),
    /// Run a registry
    Serve(serve::Serve),
    /// Stop serving an agent or a version, or serve it again
    Takedown(takedown::Takedown),
    /// Write a registry's whole store, history included
    Export(store::Export),
    /// Read an export into a registry's store
    Import(store::Import),
    /// Bind a draft to a key, and sign it
    Sign(sign::Sign),
    /// Print the public half of a key
    Pubkey(sign::Pubkey),
    /// Derive a card, a manifest, a SoW reference or an AgentDoc
    #[command(subcommand)]
    Project(project::Project),
    /// Report where a card or another derived file disagrees with its Descriptor
    Drift(drift::Drift),
    /// Print the digest of a file's exact bytes
    Digest(bytes::Digest),
    /// Print the RFC 8785 form of any JSON value
    Canonical(bytes::Canonical),
    /// Run the conformance suite against any implementation
    #[command(subcommand)]
    Conformance(conformance::Conformance),
    /// Explain a rule, or list them all
    Explain(reference::Explain),
    /// Print a JSON Schema
    Schema(reference::Schema),
    /// Print a shell's completion script
    Completions(reference::Completions),
}

impl Command {
    /// The project file is an author's. The answer that a caller gets never depends on the working folder.
    pub(crate) fn reads_the_project(&self) -> bool {
        matches!(
            self,
            Self::Check(_)
                | Self::Sync(_)
                | Self::Sign(_)
                | Self::Project(_)
                | Self::Drift(_)
                | Self::Build(_)
                | Self::Show(_)
                | Self::Diff(_)
                | Self::Publish(_)
                | Self::Audit(_)
        )
    }

    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Init(command) => command.run(context),
            Self::Sync(command) => command.run(context),
            Self::Check(command) => command.run(context),
            Self::Lsp(command) => command.run(context),
            Self::Keygen(command) => command.run(),
            Self::Pubkey(command) => command.run(context),
            Self::Sign(command) => command.run(context),
            Self::Verify(command) => command.run(context),
            Self::Digest(command) => command.run(context),
            Self::Canonical(command) => command.run(context),
            Self::Project(command) => command.run(context),
            Self::Drift(command) => command.run(context),
            Self::Build(command) => command.run(context),
            Self::Show(command) => command.run(context),
            Self::Diff(command) => command.run(context),
            Self::Preflight(command) => command.run(context),
            Self::Meets(command) => command.run(context),
            Self::Config(command) => command.run(context),
            Self::Quote(command) => command.run(context),
            Self::Serve(command) => command.run(context),
            Self::Publish(command) => command.run(context),
            Self::Revoke(command) => command.run(context),
            Self::Takedown(command) => command.run(),
            Self::Pin(command) => command.run(context),
            Self::Fetch(command) => command.run(context),
            Self::Search(command) => command.run(context),
            Self::Watch(command) => command.run(context),
            Self::Export(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::Audit(command) => command.run(context),
            Self::Conformance(command) => command.run(context),
            Self::Explain(command) => command.run(),
            Self::Schema(command) => command.run(context),
            Self::Completions(command) => command.run(Cli::command()),
        }
    }
}
