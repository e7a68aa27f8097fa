//! `rolecall agents create`, `update`, `duplicate`, `delete`, `move`, `set` and `rename`.

mod rename;
mod set;

use std::path::PathBuf;

use clap::builder::TypedValueParser;
use clap::{Args, Subcommand};
use rolecall_formats::format::Scope;
use rolecall_formats::keyword::Keyword;
use rolecall_library::Project;
use rolecall_library::agents::folders::Folders;
use rolecall_library::features::authoring::{Authoring, Written};

use super::input::read_input;
use super::values::{scopes, sha256};
use crate::context::{Context, Outcome};
use crate::output::{Line, counted, project_path, style};

#[derive(Subcommand)]
pub enum Command {
    /// Check a Rolecall agent and add it. Nothing is overwritten
    #[command(after_help = "Example:\n  rolecall agents create reviewer.md --scope project")]
    Create {
        /// The agent's file, or - for stdin
        file: PathBuf,
        #[command(flatten)]
        place: Place,
    },
    /// Check a Rolecall agent and replace the one of that name
    #[command(after_help = "Example:\n  rolecall agents update reviewer.md --scope project")]
    Update {
        /// The agent's file, or - for stdin
        file: PathBuf,
        #[command(flatten)]
        place: Place,
        #[command(flatten)]
        expected: ExpectedDigest,
    },
    /// Copy an agent. A copy that keeps the name of a built-in is used in its place
    #[command(
        after_help = "A copy keeps its format. Rolecall's built-ins are in Amplify's, so they go to an amplify scope.

Examples:
  rolecall agents duplicate reviewer api-reviewer --scope user
  rolecall agents duplicate code-reviewer strict-reviewer --scope amplify-project"
    )]
    Duplicate {
        /// A name or a reference
        from: String,
        /// The copy's name
        to: String,
        #[command(flatten)]
        place: Place,
    },
    /// Delete an agent's file. History keeps it
    #[command(after_help = "Example:\n  rolecall agents delete strict-reviewer")]
    Delete {
        /// A name or a reference
        name: String,
        /// Where the file is kept [default: the one in use]
        #[arg(long, value_parser = writable_scopes())]
        scope: Option<Scope>,
        #[command(flatten)]
        expected: ExpectedDigest,
    },
    /// Give agents a model or a set of tools
    Set(set::Arguments),
    /// Rename an agent, with its file, switches, history and copies
    Rename(rename::Arguments),
    /// Put agents in a folder. Folders are labels, so no file moves
    #[command(
        after_help = "Example:\n  rolecall agents move reviewer auditor --folder Review/Security"
    )]
    Move {
        /// Names, or TOOL:NAME for other tools' files
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
        /// Such as Review/Security, or / for none
        #[arg(long, value_name = "A/B")]
        folder: String,
    },
}

#[derive(Args)]
pub struct Place {
    /// Where the file is kept. For a Rolecall agent, project is .openwaggle/agents, portable-project is
    /// .agents/agents and user is ~/.openwaggle/agents. The amplify scopes hold Amplify's AGENT.md files
    #[arg(long, value_parser = writable_scopes())]
    scope: Scope,
}

#[derive(Args)]
pub struct ExpectedDigest {
    /// Stop unless the file's SHA-256 is this. `explain` gives it as fileDigest
    #[arg(long = "expected-digest", value_name = "DIGEST", value_parser = sha256)]
    digest: Option<String>,
}

fn writable_scopes() -> impl TypedValueParser<Value = Scope> {
    scopes(
        Scope::ALL
            .iter()
            .copied()
            .filter(|&scope| scope < Scope::BuiltIn),
    )
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        let project = context.project()?;
        let authoring = Authoring::new(&project);
        let (verb, written) = match self {
            Self::Create { file, place } => {
                let input = read_input(&file)?;
                ("Created", authoring.create(&input, place.scope))
            }
            Self::Update {
                file,
                place,
                expected,
            } => {
                let input = read_input(&file)?;
                (
                    "Updated",
                    authoring.update(&input, place.scope, expected.digest.as_deref()),
                )
            }
            Self::Duplicate { from, to, place } => {
                ("Created", authoring.duplicate(&from, &to, place.scope))
            }
            Self::Delete {
                name,
                scope,
                expected,
            } => (
                "Deleted",
                authoring.delete(&name, scope, expected.digest.as_deref()),
            ),
            Self::Set(arguments) => return arguments.run(context, &project),
            Self::Rename(arguments) => return arguments.run(context, &project),
            Self::Move { names, folder } => {
                let moved = Folders::new(&project).move_agents(&names, &folder)?;
                let folder = moved.folder.as_deref().unwrap_or("no folder");
                let summary = format!("Moved {} to {folder}", counted(moved.names.len(), "agent"));
                return context.answer(&moved, |page| page.line(summary));
            }
        };
        report(context, &project, verb, &written?)
    }
}

pub(super) fn report(
    context: &Context,
    project: &Project,
    verb: &str,
    written: &Written,
) -> Outcome {
    context.answer(written, |page| {
        page.project_diagnostics(project, &written.warnings);
 let path = project_path(project, &written.destination_path);
        let named = Line::from(format!("{verb} ")).then(style::STRONG, &written.name);
        page.line(named.then(style::MUTED, format!(" ({path})")));
        if written.content_digest.is_none() {
            page.note(format!(
                "`rolecall undo` brings it back, and `rolecall agents history {}` keeps it after that.",
                written.name
            ));
        }
    })
}
