//! The command tree. Each group's arguments, call and rendering share one file.

mod agents;
mod catalog;
mod collections;
mod completions;
mod doctor;
mod help;
mod index;
mod manual;
mod mcp;
mod model;
mod profiles;
mod projects;
#[cfg(test)]
mod reference;
mod sessions;
mod settings;
mod status;
mod undo;
mod workflows;

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueHint};

pub use self::help::parse;
use crate::context::{Context, Outcome};

/// One library for your AI agents, in every tool that you use
#[derive(Parser)]
#[command(name = "rolecall", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print JSON: the result on stdout, or the error on stderr
    #[arg(long, global = true, help_heading = "Global options")]
    pub json: bool,
    /// The project's folder [default: the nearest git repository, else the working directory]
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Global options")]
    pub project: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show what your agents cost, which you use, and what to do about it
    Status(status::Arguments),
    /// List, search, switch, check, edit and convert agents
    #[command(subcommand)]
    Agents(agents::Command),
    /// Keep a set of switched-on agents, and use it in any project
    #[command(subcommand, after_help = profiles::EXAMPLES)]
    Profiles(profiles::Command),
    /// Revert the files that the last command changed
    #[command(after_help = undo::EXAMPLES)]
    Undo(undo::Arguments),
    /// Add git repositories of agents, to search and install from
    #[command(subcommand)]
    Collections(collections::Command),
    /// Put agents from a collection into your tools, and pin their versions
    Install(collections::install::InstallArguments),
    /// Bring installed agents up to date, keeping your edits
    Upgrade(collections::install::UpgradeArguments),
    /// Delete agents that you installed from a collection. History keeps them
    Uninstall(collections::install::UninstallArguments),
    /// Copy your agents from one tool to others, and keep the copies up to date
    Sync(agents::convert::sync::Arguments),
    /// Run an agent on a task, in a new session
    #[command(after_help = "Examples:
  rolecall run reviewer 'Review my change'
  rolecall run claude-code:scout 'Map the modules' --tools read,grep")]
    Run(sessions::turn::RunArguments),
    /// Create, follow up, inspect and stop sessions
    #[command(subcommand)]
    Sessions(sessions::Command),
    /// Chain agents by what they produce and consume, and run the chain
    #[command(subcommand)]
    Workflows(workflows::Command),
    /// Follow workflow runs, and export or apply what they recorded
    #[command(subcommand)]
    Runs(workflows::runs::Command),
    /// Show the kinds of result that agents can record
    #[command(subcommand)]
    Kinds(workflows::kinds::Command),
    /// List the models, tools, skills and MCP servers that agents can name
    #[command(after_help = "Example:\n  rolecall catalog models")]
    Catalog(catalog::Arguments),
    /// Read and change defaults and limits
    #[command(subcommand)]
    Settings(settings::Command),
    /// List known projects, and follow one that moved
    #[command(subcommand)]
    Projects(projects::Command),
    /// Scan every agent now, and prepare search by meaning
    #[command(after_help = "Example:\n  rolecall index")]
    Index,
    /// Install or remove the model that searches by meaning
    #[command(subcommand)]
    Model(model::Command),
    /// Run an MCP server on stdio, so that other agents can search yours
    #[command(after_help = "Example:\n  rolecall mcp --project .")]
    Mcp,
    /// Check the folders, runtimes and search model, and say what is missing
    #[command(after_help = "Example:\n  rolecall doctor")]
    Doctor,
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  rolecall completions zsh")]
    Completions(completions::Arguments),
    /// Write the manual pages
    #[command(hide = true)]
    Manual(manual::Arguments),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Status(arguments) => arguments.run(context),
            Self::Agents(command) => command.run(context),
            Self::Profiles(command) => command.run(context),
            Self::Undo(arguments) => arguments.run(context),
            Self::Collections(command) => command.run(context),
            Self::Install(arguments) => arguments.run(context),
            Self::Upgrade(arguments) => arguments.run(context),
            Self::Uninstall(arguments) => arguments.run(context),
            Self::Sync(arguments) => arguments.run(context),
            Self::Run(arguments) => arguments.run(context),
            Self::Sessions(command) => command.run(context),
            Self::Workflows(command) => command.run(context),
            Self::Runs(command) => command.run(context),
            Self::Kinds(command) => command.run(context),
            Self::Catalog(arguments) => arguments.run(context),
            Self::Settings(command) => command.run(context),
            Self::Projects(command) => command.run(context),
            Self::Index => index::run(context),
            Self::Model(command) => command.run(context),
            Self::Mcp => mcp::run(context),
            Self::Doctor => doctor::run(context),
            Self::Completions(arguments) => arguments.run(context),
            Self::Manual(arguments) => arguments.run(context),
        }
    }
}
