//! What a session of another tool's agent takes along besides its definition.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use rolecall_formats::convert::{Cause, FieldFate};
use rolecall_formats::discovery::Places;
use rolecall_formats::format::Tool;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::read::{draft_for_session, read_agent};
use crate::agents::rows::Row;
use crate::store::disk::{read_text, with_forward_slashes};
use crate::store::settings::Settings;
use crate::{Project, Result};

/// Context files can name each other without end.
const MAX_CONTEXT_FILES: usize = 32;

/// Part of the snapshot of a session whose agent was converted from another tool's file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Converted {
    pub tool: Tool,
    /// How the session differs from the agent in its own tool.
    pub differences: Vec<Difference>,
    /// The project's instructions that its own tool would give it.
    pub context_files: Vec<ContextFile>,
    /// Those that it does not get, because the project is not trusted.
    pub withheld_files: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "SessionDifference")]
pub struct Difference {
    pub cause: Cause,
    pub subjects: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ContextFile {
    /// Relative to the project's root.
    pub path: String,
    pub text: String,
}

impl Converted {
    pub(crate) fn read(project: &Project, row: &Row, tool: Tool) -> Result<Self> {
        let draft = draft_for_session(project, row, tool)?;
        let mut converted = Self {
            tool,
            differences: differences(draft.fields),
            context_files: Vec::new(),
            withheld_files: Vec::new(),
        };
        let paths = if read_agent(row)?.omits_context() {
            Vec::new()
        } else {
            context_paths(project, tool)
        };
        if Settings::load(project)?.trusted {
            converted.context_files = read_context(project, tool, paths)?;
        } else {
            converted.withheld_files = paths.iter().map(|path| relative(project, path)).collect();
        }
        Ok(converted)
    }

    /// The text that follows the agent's own instructions.
    pub fn context(&self) -> String {
        let section = |ContextFile { path, text }: &ContextFile| {
            format!(
                "\n\n# The project's instructions, from {path}\n\n{}",
                text.trim()
            )
        };
        self.context_files.iter().map(section).collect()
    }

    /// What to tell the user before the session starts. An option that they gave settles its own subject.
    pub fn notices(&self, has_chosen_model: bool) -> Vec<String> {
        let title = self.tool.title();
        let is_settled =
            |cause| has_chosen_model && matches!(cause, Cause::ModelLost | Cause::ModelResolved);
        let mut notices = Vec::new();
        for Difference { cause, subjects } in
            self.differences.iter().filter(|it| !is_settled(it.cause))
        {
            let separator = if subjects.is_empty() { "" } else { ": " };
            notices.push(format!(
                "Unlike in {title}, {}{separator}{}.",
                cause.summary(),
                subjects.join(", ")
            ));
        }
        if !self.withheld_files.is_empty() {
            notices.push(format!(
                "Unlike in {title}, it does not get {}, since this project is not trusted. To trust it, run `rolecall settings set trusted true`.",
                self.withheld_files.join(", ")
            ));
        }
        notices
    }
}

/// One for each cause that bears on how the agent behaves, the most serious first.
fn differences(fates: Vec<FieldFate>) -> Vec<Difference> {
    use Cause::{DescriptionAdded, KeyDropped, LinkRewritten, NameChanged};

    let mut by_cause = BTreeMap::<_, Vec<_>>::new();
    for fate in fates {
        match fate.cause {
            None | Some(DescriptionAdded | KeyDropped | LinkRewritten | NameChanged) => {}
            Some(cause) => by_cause.entry(cause).or_default().extend(fate.subjects),
        }
    }
    let difference = |(cause, subjects)| Difference { cause, subjects };
    by_cause.into_iter().map(difference).collect()
}

/// The tool's context files in each folder from the project's root down to the working folder.
fn context_paths(project: &Project, tool: Tool) -> Vec<PathBuf> {
    let root = project.root();
    let below_root = project
        .working_folder()
        .ancestors()
        .take_while(|it| it.starts_with(root) && *it != root);
    let mut folders: Vec<_> = below_root.chain([root]).collect();
    folders.reverse();
    let mut paths = Vec::new();
    for folder in folders {
        for choices in tool.profile().files.context_files {
            paths.extend(
                choices
                    .iter()
                    .map(|name| folder.join(name))
                    .find(|it| it.is_file()),
            );
        }
    }
    paths
}

/// The files at `paths`, and those that they import from inside the project.
fn read_context(project: &Project, tool: Tool, paths: Vec<PathBuf>) -> Result<Vec<ContextFile>> {
    let (mut files, mut seen) = (Vec::new(), Vec::new());
    let mut waiting = VecDeque::from(paths);
    while let Some(path) = waiting
        .pop_front()
        .filter(|_| files.len() < MAX_CONTEXT_FILES)
    {
        let real = dunce::canonicalize(&path).unwrap_or_else(|_| path.clone());
        if seen.contains(&real) {
            continue;
        }
        let text = read_text(&path)?;
        for import in tool.profile().files.imports_in_context(&text) {
            let imported = dunce::canonicalize(real.with_file_name("").join(import)).ok();
            waiting.extend(
                imported
                    .filter(|it| it.starts_with(project.root()) && it.is_file() && !is_hidden(it)),
            );
        }
        seen.push(real);
        files.push(ContextFile {
            path: relative(project, &path),
            text,
        });
    }
    Ok(files)
}

fn relative(project: &Project, path: &Path) -> String {
    with_forward_slashes(path.strip_prefix(project.root()).unwrap_or(path))
}

/// A hidden file, such as `.env`, may hold secrets.
fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
