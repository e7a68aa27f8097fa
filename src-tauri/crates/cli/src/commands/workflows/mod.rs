//! `rolecall workflows`, with `runs` and `kinds` beside it.

pub mod kinds;
pub mod render;
mod run;
pub mod runs;

use std::path::PathBuf;

use clap::{Subcommand, ValueHint};
use rolecall_formats::source;
use rolecall_library::features::validate::Input;
use rolecall_sessions::workflows::{WorkflowReport, Workflows};
use serde_json::json;

use crate::context::{Context, Outcome};
use crate::output::style::{ERROR, GOOD, PLAIN, STRONG};
use crate::output::{Line, Page};

#[derive(Subcommand)]
pub enum Command {
    /// List the project's workflows and the built-in ones
    #[command(after_help = "Example:\n  rolecall workflows list")]
    List,
    /// Show which step waits for which
    #[command(after_help = "Example:\n  rolecall workflows plan scan-patch-summarize")]
    Plan(Name),
    /// Run a workflow; the exit code is 0 only if it completes
    #[command(
        after_help = "Example:\n  rolecall workflows run scan-patch-summarize --fail-on high"
    )]
    Run(Box<run::Arguments>),
    /// Check a workflow file against the project's agents
    #[command(after_help = "Example:\n  rolecall workflows validate audit.yaml")]
    Validate(File),
    /// Check a workflow file, store it in the project and register its kinds
    #[command(after_help = "Example:\n  rolecall workflows save audit.yaml")]
    Save(File),
    /// Delete a workflow's file; its runs stay
    #[command(after_help = "Example:\n  rolecall workflows delete audit")]
    Delete(Name),
}

#[derive(clap::Args)]
pub struct Name {
    /// The workflow's name
    name: String,
}

#[derive(clap::Args)]
pub struct File {
    /// A YAML file with name, description and steps
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        let project = context.project()?;
        match self {
            Self::List => {
                let workflows = Workflows::new(&project).list()?;
                context.answer(&workflows, |page| list(page, &workflows))
            }
            Self::Plan(Name { name }) => {
                let workflow = Workflows::new(&project).plan(&name)?;
                context.answer(&workflow, |page| {
                    page.block_after(
                        Line::styled(STRONG, &workflow.name).then(PLAIN, ": "),
                        &workflow.description,
                    );
                    render::plan(page, &workflow.steps);
                })
            }
            Self::Run(arguments) => arguments.run(context, &project),
            Self::Validate(File { file }) => {
                let input = Input::read(&file)?;
                let workflow = Workflows::new(&project).validate(&input)?;
                context.verdict(workflow.valid, &workflow, |page| {
                    verdict(page, &workflow, &input)
                })
            }
            Self::Save(File { file }) => {
                let workflow = Workflows::new(&project).save(&Input::read(&file)?)?;
                context.answer(&workflow, |page| {
                    page.line(format!("Saved {}", workflow.source_path));
                    render::plan(page, &workflow.steps);
                    page.blank();
                    page.note(format!(
                        "Run it with `rolecall workflows run {}`.",
                        workflow.name
                    ));
                })
            }
            Self::Delete(Name { name }) => {
                let path = Workflows::new(&project).delete(&name)?;
                context.answer(&json!({"name": name, "sourcePath": path}), |page| {
                    page.line(format!("Deleted {path}"));
                    page.note(format!(
                        "`rolecall agents history workflow:{name}` still has it."
                    ));
                })
            }
        }
    }
}

fn list(page: &mut Page, workflows: &[WorkflowReport]) {
    let row = |workflow: &WorkflowReport| {
        let agents: Vec<_> = workflow
            .steps
            .iter()
            .map(|step| step.agent.as_str())
            .collect();
        let steps = match workflow
            .diagnostics
            .iter()
            .find(|found| found.diagnostic.is_error())
        {
            Some(first) => Line::styled(ERROR, "invalid: ").then(PLAIN, &first.diagnostic.message),
            None => agents.join(", ").into(),
        };
        let source = if workflow.built_in {
            "built-in"
        } else {
            "project"
        };
        [Line::styled(STRONG, &workflow.name), source.into(), steps]
    };
    page.table(["NAME", "SOURCE", "STEPS"], workflows.iter().map(row));
}

fn verdict(page: &mut Page, workflow: &WorkflowReport, input: &Input) {
    let diagnostics: Vec<_> = workflow
        .diagnostics
        .iter()
        .map(|found| found.diagnostic.clone())
        .collect();
    page.diagnostics_in(&source::decode(&input.bytes).text, &diagnostics);
    let (style, word) = if workflow.valid {
        (GOOD, "valid")
    } else {
        (ERROR, "invalid")
    };
    page.line(Line::from(format!("{} is ", input.label)).then(style, word));
}
