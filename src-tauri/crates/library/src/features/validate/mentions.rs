//! Whether the agents, skills and files that another tool's agent names exist.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::keyword::nearest;
use rolecall_formats::semantics::{Mention, Mentioned};
use rolecall_formats::{foreign, native};

use crate::Project;
use crate::agents::rows::{Agents, Row};
use crate::sources::discovery::Sources;
use crate::store::disk::read_text;

rolecall_formats::codes! {
    /// Another tool's agent names an agent, a skill or a file that is not there.
    DANGLING_REFERENCE = Warning "dangling-reference";
}

pub(super) struct Mentions<'a> {
    project: &'a Project,
    /// The rows that are being checked, which need not be the project's.
    checked: &'a [&'a Row],
    /// Few agents mention another, so the names are gathered only when one does.
    names: HashMap<Tool, OnceCell<HashSet<String>>>,
}

impl<'a> Mentions<'a> {
    pub fn new(project: &'a Project, checked: &'a [&'a Row]) -> Self {
        let names = Tool::all().map(|tool| (tool, OnceCell::new())).collect();
        Self {
            project,
            checked,
            names,
        }
    }

    pub fn check(&self, row: &Row, tool: Tool, mention: &Mention) -> Option<Diagnostic> {
        let (value, file) = (mention.value.as_str(), Path::new(&row.source_path));
        let (message, hint) = match mention.kind {
            Mentioned::Agent => {
                let names = self.names[&tool].get_or_init(|| self.agent_names(tool));
                if names.contains(&value.to_lowercase()) {
                    return None;
                }
                let close = nearest(value, names.iter().map(String::as_str));
                let hint = close.map_or("add that agent, or remove this".to_owned(), |it| {
                    format!("did you mean `{it}`?")
                });
                (
                    format!("no agent of {} is called `{value}`", tool.title()),
                    hint,
                )
            }
            Mentioned::Skill if self.may_have_skill(tool, file, value) => return None,
            Mentioned::Skill => {
                let hint = "add the skill, or remove its name: the agent starts without it";
                (
                    format!("{} has no skill called `{value}`", tool.title()),
                    hint.to_owned(),
                )
            }
            Mentioned::File if self.has_file(file, value) => return None,
            Mentioned::File => {
                let hint = "correct the path, which is relative to this file's folder";
                (
                    format!(
                        "{} cannot read `{value}`, which does not exist",
                        tool.title()
                    ),
                    hint.to_owned(),
                )
            }
        };
        Some(
            Diagnostic::new(&DANGLING_REFERENCE, message)
                .with_hint(hint)
                .at(mention.at),
        )
    }

    /// In lower case. An agent answers to its file's name and to the one in its frontmatter, and a tool may
    /// load the agents of other tools' folders.
    fn agent_names(&self, tool: Tool) -> HashSet<String> {
        let listed = Agents::new(self.project).recent_rows().unwrap_or_default();
        let is_loaded = |row: &&Row| {
            row.tool == Some(tool) || row.loaded_by.iter().any(|it| it.tool() == Some(tool))
        };
        let mut names = HashSet::new();
        for row in listed
            .iter()
            .chain(self.checked.iter().copied())
            .filter(is_loaded)
        {
            let text = read_text(Path::new(&row.source_path)).unwrap_or_default();
            names.extend(native::salvage::value(&text, "name").map(|name| name.to_lowercase()));
            names.insert(foreign::file_stem(&row.source_path).to_lowercase());
        }
        names
    }

    /// False only when no place that the tool takes skills from can hold it.
    fn may_have_skill(&self, tool: Tool, agent_file: &Path, name: &str) -> bool {
        let sources = Sources::new(self.project);
        let own = [Scope::Project, Scope::User].map(|scope| sources.tool_folder(tool, scope));
        let mut folders = agent_file
            .ancestors()
            .skip(1)
            .chain(own.iter().map(|it| it.as_path()));
        folders.any(|folder| {
            let mut places = tool.adapter().skill_places(name).into_iter();
            places.any(|place| folder.join(place).exists())
        })
    }

    fn has_file(&self, agent_file: &Path, path: &str) -> bool {
        match path.strip_prefix("~/") {
            Some(below_home) => self.project.environment().home.join(below_home).exists(),
            None => agent_file.with_file_name("").join(path).exists(),
        }
    }
}
