//! `rolecall install`, `rolecall upgrade` and `rolecall uninstall`.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rolecall_formats::format::{Scope, Tool};
use rolecall_library::Project;
use rolecall_library::features::convert::summary::ModelChoice;
use rolecall_library::features::install::{
    InstallRequest, Installer, Item, Status, UpgradeRequest,
};
use serde::Serialize;

use super::attended;
use super::render::{self, Mood};
use crate::commands::agents::values::scopes;
use crate::context::{Context, Outcome};

const SCOPES: [Scope; 2] = [Scope::Project, Scope::User];

#[derive(Args)]
#[command(after_help = "Examples:
  rolecall install volt/code-reviewer --to claude-code,cursor
  rolecall install        # in a clone: restore what the lock file names")]
pub struct InstallArguments {
    /// Agents, each as COLLECTION/NAME [default: those in the lock file]
    #[arg(value_name = "REFERENCE")]
    references: Vec<String>,
    /// The tools to install for
    #[arg(long, value_name = "TOOL", value_delimiter = ',', value_parser = target())]
    to: Vec<Tool>,
    /// With `user`, install into the tools' home folders, for every project
    #[arg(long, default_value = "project", value_parser = scopes(SCOPES))]
    scope: Scope,
    /// The model to write for a tool that lacks the agent's. Upgrades keep to it
    #[arg(long, value_name = "FROM=TOOL:MODEL", value_delimiter = ',')]
    model_map: Vec<String>,
    /// Overwrite a file that is in the way, or your edits. History keeps them
    #[arg(long)]
    replace: bool,
    /// Install an agent even if the tool cannot enforce its limits, so that it can do more there
    #[arg(long)]
    allow_wider: bool,
    /// Accept hooks, inline MCP servers, skipped approvals, secrets and invisible characters
    #[arg(long)]
    accept_risks: bool,
    /// Show the plan, and write nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Args)]
#[command(after_help = "Examples:
  rolecall upgrade --dry-run
  rolecall upgrade code-reviewer --allow-wider")]
pub struct UpgradeArguments {
    /// Installed agents, each as NAME or TOOL:NAME [default: all]
    names: Vec<String>,
    /// Only the project's agents, or only your own [default: both]
    #[arg(long, value_parser = scopes(SCOPES))]
    scope: Option<Scope>,
    /// Write nothing, and exit 1 if an agent has an update
    #[arg(long)]
    check: bool,
    /// Show the changes, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Take upstream's side of a conflict. History keeps yours
    #[arg(long)]
    replace: bool,
    /// Keep your side of a conflict, and take upstream's other changes
    #[arg(long, conflicts_with = "replace")]
    keep_mine: bool,
    /// Accept a version that may do more than the installed one
    #[arg(long)]
    allow_wider: bool,
    /// Accept new hooks, inline MCP servers, skipped approvals, secrets and invisible characters
    #[arg(long)]
    accept_risks: bool,
}

#[derive(Args)]
#[command(after_help = "Example:\n  rolecall uninstall code-reviewer")]
pub struct UninstallArguments {
    /// Installed agents, each as NAME for every tool, or TOOL:NAME for one
    #[arg(required = true)]
    names: Vec<String>,
    /// The project's agent, or your own [default: the project's, if it has one]
    #[arg(long, value_parser = scopes(SCOPES))]
    scope: Option<Scope>,
}

fn target() -> impl TypedValueParser<Value = Tool> {
    PossibleValuesParser::new(Tool::export_targets().map(Tool::as_str))
        .try_map(|word| word.parse::<Tool>())
}

#[derive(Serialize)]
struct Report<'a> {
    operation: &'static str,
    items: &'a [Item],
}

impl InstallArguments {
    pub fn run(self, context: &Context) -> Outcome {
        let request = InstallRequest {
            references: self.references,
            to: self.to,
            model_map: self.model_map,
            scope: Some(self.scope),
            replace: self.replace,
            allow_wider: self.allow_wider,
            accept_risks: self.accept_risks,
            dry_run: self.dry_run,
            reviewed: None,
        };
        let project = context.project()?;
        let items = attended(context, |attendant| {
            Installer::new(&project).install(&request, attendant)
        })?;
        let mood = if self.dry_run {
            Mood::DryRun
        } else {
            Mood::Done
        };
        report(context, &project, "install", &items, mood)
    }
}

impl UpgradeArguments {
    pub fn run(self, context: &Context) -> Outcome {
        let mood = match (self.check, self.dry_run) {
            (true, _) => Mood::Check,
            (_, true) => Mood::DryRun,
            _ => Mood::Done,
        };
        let request = UpgradeRequest {
            names: self.names,
            scope: self.scope,
            replace: self.replace,
            keep_mine: self.keep_mine,
            allow_wider: self.allow_wider,
            accept_risks: self.accept_risks,
            dry_run: mood != Mood::Done,
            reviewed: None,
        };
        let project = context.project()?;
        let items = attended(context, |attendant| {
            Installer::new(&project).upgrade(&request, Some(attendant))
        })?;
        report(context, &project, "upgrade", &items, mood)
    }
}

impl UninstallArguments {
    pub fn run(self, context: &Context) -> Outcome {
        let project = context.project()?;
        let items = Installer::new(&project).uninstall(&self.names, self.scope)?;
        report(context, &project, "uninstall", &items, Mood::Done)
    }
}

fn report(
    context: &Context,
    project: &Project,
    operation: &'static str,
    items: &[Item],
    mood: Mood,
) -> Outcome {
    let fails = |item: &Item| match mood {
        Mood::Check => !matches!(item.status, Status::UpToDate | Status::Gone),
        Mood::DryRun | Mood::Done => item.status.is_failure(),
    };
    let model_choice = match operation {
        "install" => ModelChoice::Offered,
        _ => ModelChoice::NotOffered,
    };
    context.verdict(
        !items.iter().any(fails),
        &Report { operation, items },
        |page| render::items(page, project.root(), items, mood, model_choice),
    )
}
