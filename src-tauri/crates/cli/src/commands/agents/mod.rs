//! `rolecall agents`.

pub(super) mod convert;
mod explain;
mod fix;
mod history;
mod input;
mod list;
mod search;
mod switch;
mod usage;
mod validate;
pub(super) mod values;
mod write;

use clap::Subcommand;

use crate::context::{Context, Outcome};

#[derive(Subcommand)]
pub enum Command {
    /// List your agents in every tool, with who loads each
    List(list::Arguments),
    /// Find agents by name, by keywords or by what you need done
    Search(search::Arguments),
    /// Show an agent as its own tool treats it: who loads it, what it may do, and what it shadows
    Explain(explain::Arguments),
    /// Switch agents on for this project, in Rolecall and in each tool's own settings
    Enable(switch::Arguments),
    /// Switch agents off for this project, in Rolecall and in each tool's own settings
    Disable(switch::Arguments),
    /// Convert another tool's agents into definitions, narrowing what cannot be said exactly
    Import(convert::import::Arguments),
    /// Bring an imported definition up to date with its source
    Refresh(convert::refresh::Arguments),
    /// Write definitions into other tools' folders, unless an agent would gain authority there
    Export(convert::export::Arguments),
    /// Check files, folders or the whole project: syntax, clashes and references
    Validate(validate::Arguments),
    /// Make the repairs that have one right answer. Every other byte stays
    Fix(fix::Arguments),
    /// Count how often each agent was called, from the tools' own records
    Usage(usage::Arguments),
    #[command(flatten)]
    Write(write::Command),
    #[command(flatten)]
    History(history::Command),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::List(arguments) => arguments.run(context),
            Self::Search(arguments) => arguments.run(context),
            Self::Explain(arguments) => arguments.run(context),
            Self::Enable(arguments) => arguments.run(context, true),
            Self::Disable(arguments) => arguments.run(context, false),
            Self::Import(arguments) => arguments.run(context),
            Self::Refresh(arguments) => arguments.run(context),
            Self::Export(arguments) => arguments.run(context),
            Self::Validate(arguments) => arguments.run(context),
            Self::Fix(arguments) => arguments.run(context),
            Self::Usage(arguments) => arguments.run(context),
            Self::Write(command) => command.run(context),
            Self::History(command) => command.run(context),
        }
    }
}
