//! Which agents the tools' own settings switch off.

use std::path::{Path, PathBuf};

use rolecall_formats::discovery::Places;
use rolecall_formats::format::Tool;
use rolecall_formats::switch::{HeaderSwitch, Start, ToolSwitches};

use crate::Project;
use crate::store::disk;

/// The switches of each tool that has any, when it is started in the working folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SwitchedOff(Vec<(Tool, ToolSwitches)>);

impl SwitchedOff {
    pub fn read(project: &Project) -> Self {
        let read = |path: &Path| disk::read_text(path).ok();
        let of_tool = |tool| {
            let switches = of_tool(project, tool, project.working_folder(), &read)?;
            Some((tool, switches))
        };
        Self(Tool::all().filter_map(of_tool).collect())
    }

    /// Every settings file that counts, whether or not it exists.
    pub fn files(project: &Project) -> Vec<PathBuf> {
        let folder = project.working_folder();
        let mut files = Vec::new();
        for switches in Tool::all().filter_map(|tool| of_tool(project, tool, folder, &|_| None)) {
            files.extend(switches.files().map(Path::to_owned));
        }
        files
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
        let (_, switches) = self.0.iter().find(|(other, _)| *other == tool)?;
        switches.off_by(name, headers)
    }
}

/// What `tool` makes of its settings when it is started in `folder`. `None` if it has no switch.
pub(crate) fn of_tool(
    project: &Project,
    tool: Tool,
    folder: &Path,
    read: &dyn Fn(&Path) -> Option<String>,
) -> Option<ToolSwitches> {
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
    Some(ToolSwitches::read(tool.adapter().switch()?, &start, read))
}
