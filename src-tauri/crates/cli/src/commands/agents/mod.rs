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
    /// List your agents in every tool, and which tools load each
    List(list::Arguments),
    /// Find agents by name, by keywords or by what you need done
    #[command(after_help = "Examples:
  rolecall agents search slow sql queries
  rolecall agents search collection:all access:read-only security")]
    Search(search::Arguments),
    /// Show which tools load an agent, what it may do, and what it costs
    #[command(after_help = "Examples:
  rolecall agents explain reviewer
  rolecall agents explain claude-code:reviewer")]
    Explain(explain::Arguments),
    /// Switch agents on for this project, in each tool's own settings
    Enable(switch::Arguments),
    /// Switch agents off for this project, in each tool's own settings
    Disable(switch::Arguments),
    /// Copy agents into Rolecall's own format. No other command needs this first
    #[command(
        after_help = "Example:\n  rolecall agents import .claude/agents --scope project --dry-run"
    )]
    Import(convert::import::Arguments),
    /// Bring an imported agent up to date with its source
    #[command(after_help = "Examples:
  rolecall agents refresh --all
  rolecall agents refresh reviewer --merge")]
    Refresh(convert::refresh::Arguments),
    /// Copy agents to other tools. One that could do more there needs --allow-wider
    Export(convert::export::Arguments),
    /// Check agents for mistakes, risks and missing references
    #[command(after_help = "Examples:
  rolecall agents validate
  rolecall agents validate .claude/agents --portable --sarif")]
    Validate(validate::Arguments),
    /// Repair the mistakes that have one right answer
    #[command(after_help = "Example:\n  rolecall agents fix --dry-run")]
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
