//! Which agents the tools' own settings switch off.

use std::path::{Path, PathBuf};

use rolecall_formats::adapter::ReadFile;
use rolecall_formats::discovery::Places;
use rolecall_formats::format::Tool;
use rolecall_formats::switch::{HeaderSwitch, Start, Switch, ToolSwitches};

use crate::Project;
use crate::store::disk;

/// The switches of each tool that has any, when it is started in the working folder.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SwitchedOff(Vec<(Tool, ToolSwitches)>);

impl SwitchedOff {
    pub fn read(project: &Project) -> Self {
        Self::from_files(project, &|path| disk::read_text(path).ok())
    }

    /// Every settings file that counts, whether or not it exists.
    pub fn files(project: &Project) -> Vec<PathBuf> {
        let Self(tools) = Self::from_files(project, &|_| None);
        let files = tools.iter().flat_map(|(_, switches)| switches.files());
        files.map(Path::to_owned).collect()
    }

    fn from_files(project: &Project, read: ReadFile<'_>) -> Self {
        let of_tool = |tool: Tool| {
            let (switch, folder) = (tool.adapter().switch()?, project.working_folder());
            Some((tool, started_in(project, switch, folder, read)))
        };
        Self(Tool::all().filter_map(of_tool).collect())
    }

    /// The settings that their tool takes nothing from, each with the reason.
    pub fn unusable(&self) -> impl Iterator<Item = (Tool, &Path, &str)> {
        self.0.iter().flat_map(|(tool, switches)| {
            let files = switches.unusable();
            files.map(|(path, cause)| (*tool, path, cause))
        })
    }

    /// Whether `tool` has a rule against `name` itself that Rolecall may remove.
    pub fn has_rule_against(&self, tool: Tool, name: &str) -> bool {
        self.of_tool(tool)
            .is_some_and(|it| it.has_rule_against(name))
    }

    /// A file other than `own` that sets more than a switch for the agent that `tool` calls `name`.
    pub fn configuring(&self, tool: Tool, name: &str, own: &Path) -> Option<&Path> {
        self.of_tool(tool)?.configuring(name).find(|it| *it != own)
    }

    fn of_tool(&self, tool: Tool) -> Option<&ToolSwitches> {
        let found = self.0.iter().find(|(other, _)| *other == tool);
        found.map(|(_, switches)| switches)
    }

    /// Whether `tool` has switched off the agent that it calls `name`.
    pub fn contains(&self, tool: Tool, name: &str) -> bool {
        self.off_by(tool, name, &[]).is_some()
    }

    /// The file that keeps that agent off. `headers` are the switches that its own files set.
    pub fn off_by<'a>(
        &'a self,
        tool: Tool,
        name: &str,
        headers: &[HeaderSwitch<'a>],
    ) -> Option<&'a Path> {
        self.of_tool(tool)?.off_by(name, headers)
    }
}

/// What a tool makes of its settings when it is started in `folder`.
pub(crate) fn started_in(
    project: &Project,
    switch: &dyn Switch,
    folder: &Path,
    read: ReadFile<'_>,
) -> ToolSwitches {
    let repository = project.repository();
    // A bare repository has worktrees, but no main checkout.
    let has_main_checkout = repository != project.root() && repository.join(".git").is_dir();
    let start = Start {
        places: project,
        folder,
        main_checkout: if has_main_checkout {
            repository
        } else {
            project.root()
        },
        exists: &Path::exists,
    };
    ToolSwitches::read(switch, &start, read)
}
