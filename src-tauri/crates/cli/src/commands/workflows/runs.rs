//! `rolecall runs`.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::thread;
use std::time::Instant;

use clap::{ArgGroup, Subcommand};
use rolecall_library::{Project, Result};
use rolecall_sessions::records::short_id;
use rolecall_sessions::runs::{Run, RunSummary, Runs};
use serde_json::json;

use super::render;
use crate::commands::sessions::{CANCEL_POLL, CANCEL_TIMEOUT};
use crate::context::{Context, Outcome};
use crate::output::style::STRONG;
use crate::output::{Line, Page, without_controls, written};

#[derive(Subcommand)]
pub enum Command {
    /// List the project's runs, newest first
    #[command(after_help = "Example:\n  rolecall runs list")]
    List,
    /// Show a run's steps, findings and patches
    #[command(after_help = "Example:\n  rolecall runs show 8d20c4e1")]
    Show(Target),
    /// Stop a run, whichever process drives it; what it recorded stays
    #[command(after_help = "Example:\n  rolecall runs cancel 8d20c4e1")]
    Cancel(Target),
    /// Apply a run's patches to the checkout: all of those chosen, or none
    #[command(after_help = "Example:\n  rolecall runs apply 8d20c4e1 patch-1")]
    Apply(Patches),
    /// Print a run's findings as SARIF, or its patches as a diff
    #[command(group = ArgGroup::new("form").required(true))]
    #[command(after_help = "Example:\n  rolecall runs export 8d20c4e1 --sarif")]
    Export {
        #[command(flatten)]
        chosen: Patches,
        /// The findings, as SARIF 2.1.0
        #[arg(long, group = "form", conflicts_with = "patches")]
        sarif: bool,
        /// The patches, as a diff for `git apply`
        #[arg(long, group = "form")]
        patch: bool,
    },
    /// Delete a run and its artifacts; its sessions stay, as does a worktree that holds changes
    #[command(after_help = "Example:\n  rolecall runs delete 8d20c4e1")]
    Delete(Target),
}

#[derive(clap::Args)]
pub struct Target {
    /// The run's id, or the start of it
    id: String,
}

#[derive(clap::Args)]
pub struct Patches {
    #[command(flatten)]
    run: Target,
    /// Patches by id, such as patch-1 [default: all]
    #[arg(value_name = "PATCH")]
    patches: Vec<String>,
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        let project = context.project()?;
        match self {
            Self::List => {
                let runs = Runs::new(&project).list()?;
                context.answer(&runs, |page| list(page, &runs))
            }
            Self::Show(Target { id }) => {
                let run = Runs::new(&project).get(&id)?;
                context.answer(&run, |page| render::run(page, &run))
            }
            Self::Cancel(Target { id }) => {
                let run = cancel(&project, &id)?;
                let RunSummary { id, status, .. } = &run.summary;
                context.verdict(status.has_ended(), &run, |page| {
                    page.line(format!("Run {} is {status}", short_id(id)))
                })
            }
            Self::Apply(chosen) => apply(context, &project, &chosen),
            Self::Export {
                chosen,
                sarif: true,
                ..
            } => {
                let log = Runs::new(&project).get(&chosen.run.id)?.sarif();
                export(context, &log, &format!("{log:#}\n"))
            }
            Self::Export { chosen, .. } => {
                let diff = Runs::new(&project)
                    .get(&chosen.run.id)?
                    .diff(&chosen.patches)?;
                export(context, &json!({"diff": diff}), &diff)
            }
            Self::Delete(Target { id }) => {
                let Run {
                    summary, worktree, ..
                } = Runs::new(&project).delete(&id)?;
                context.answer(
                    &json!({"deleted": summary.id, "keptWorktree": worktree}),
                    |page| {
                        page.line(format!("Deleted run {}", short_id(&summary.id)));
                        worktree.inspect(|kept| {
                            page.note(format!(
                                "Kept {}: it may hold changes.",
                                kept.path.display()
                            ))
                        });
                    },
                )
            }
        }
    }
}

fn list(page: &mut Page, runs: &[RunSummary]) {
    if runs.is_empty() {
        return page.note("No runs yet. Start one with `rolecall workflows run NAME`.");
    }
    let zone = jiff::tz::TimeZone::system();
    let row = |run: &RunSummary| {
        let started = jiff::Timestamp::from_millisecond(run.started_at).unwrap_or_default();
        [
            short_id(&run.id).into(),
            render::then_status(Line::default(), run.status),
            started
                .to_zoned_datetime(zone.clone())
                .strftime("%Y-%m-%d %H:%M")
                .to_string()
                .into(),
            run.finding_count.to_string().into(),
            run.patch_count.to_string().into(),
            Line::styled(STRONG, &run.workflow),
        ]
    };
    page.table(
        ["ID", "STATUS", "STARTED", "FINDINGS", "PATCHES", "WORKFLOW"],
        runs.iter().map(row),
    );
}

fn cancel(project: &Project, id: &str) -> Result<Run> {
    let runs = Runs::new(project);
    let (mut run, asked) = (runs.cancel(id)?, Instant::now());
    while !run.summary.status.has_ended() && asked.elapsed() < CANCEL_TIMEOUT {
        thread::sleep(CANCEL_POLL);
        run = runs.get(&run.summary.id)?;
    }
    Ok(run)
}

fn apply(context: &Context, project: &Project, chosen: &Patches) -> Outcome {
    let outcome = Runs::new(project).apply_patches(&chosen.run.id, &chosen.patches)?;
    context.answer(&outcome, |page| {
        outcome
            .applied
            .iter()
            .for_each(|id| page.line(format!("Applied {id}")));
        outcome
            .already_applied
            .iter()
            .for_each(|id| page.note(format!("The checkout already holds {id}")));
        if let Some(path) = &outcome.kept_worktree {
            page.note(format!("The worktree at {path} stays: it holds changes that are in no patch, such as ignored files."));
        }
        if outcome.applied.is_empty() && outcome.already_applied.is_empty() {
            page.note("The run recorded no patch.");
        }
    })
}

/// A file or a pipe gets `text` byte for byte. Only a terminal needs it made inert.
fn export(context: &Context, result: &serde_json::Value, text: &str) -> Outcome {
    if context.json {
        return context.answer(result, |_| {});
    }
    let mut stdout = io::stdout().lock();
    let text = if stdout.is_terminal() {
        &without_controls(text)
    } else {
        text
    };
    written(
        stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush()),
    )
    .map(|()| ExitCode::SUCCESS)
}
