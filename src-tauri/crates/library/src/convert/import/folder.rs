//! Which of a folder's files an import takes.

use rolecall_formats::format::{Scope, Tool};

use super::destination::Installed;
use super::gather::Found;
use super::{ImportSource, SkippedFile};
use crate::Project;
use crate::convert::lock::Lock;
use crate::convert::origin::tool_of;
use crate::discovery::{self, Layout, Location};

impl Project {
    /// The files to convert, and those that only their extension keeps out. A folder that holds tools' own
    /// places, such as a project or `.claude`, stands for just those.
    pub(super) fn files_in(&self, folder: &ImportSource) -> (Vec<ImportSource>, Vec<ImportSource>) {
        let real = dunce::canonicalize(&folder.path).unwrap_or_else(|_| folder.path.clone());
        let mut places = self.locations();
        places.retain(|place| {
            place
                .tool
                .is_some_and(|tool| folder.tool.is_none_or(|wanted| wanted == tool))
                && place.root.starts_with(&real)
                && place.root.exists()
        });
        if places.is_empty() {
            let extensions: &[&str] = match folder.tool {
                Some(Tool::Codex) => &["toml"],
                Some(Tool::Opencode) => &["md", "json", "jsonc"],
                Some(_) => &["md", "mdc", "markdown"],
                None => &["md", "mdc", "markdown", "toml", "json", "jsonc"],
            };
            let layout = Layout::Files {
                extensions,
                subfolders: true,
            };
            // The path as it was given may name a tool that its real path does not.
            places.push(Location {
                scope: Scope::Project,
                tool: folder.tool,
                root: folder.path.clone(),
                layout,
            });
        }
        let (mut files, mut misnamed) = (Vec::new(), Vec::new());
        for place in places {
            for found in discovery::walk(&place).found {
                let list = if found.is_misnamed() {
                    &mut misnamed
                } else {
                    &mut files
                };
                let path = place.source_path(&found.path);
                list.push(ImportSource {
                    path,
                    tool: place.tool,
                    source_name: folder.source_name.clone(),
                });
            }
        }
        for list in [&mut files, &mut misnamed] {
            list.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        }
        (files, misnamed)
    }

    /// An untouched export says nothing that its definition does not, and may allow more.
    pub(super) fn leave_out_exports(
        &self,
        found: &mut Vec<Found>,
        scope: Scope,
        lock: &Lock,
        installed: &Installed<'_>,
    ) -> Vec<SkippedFile> {
        let is_export = |found: &mut Found| {
            let tool = tool_of(found.document.source_tool);
            found.is_from_folder
                && self
                    .untouched_export_at(&found.real_path, tool, scope, lock)
                    .is_some_and(|export| installed.is_defined(&export.name))
        };
        let skip = |found: Found| SkippedFile {
            source_path: found.document.source_path,
            reason: "Rolecall exported it".to_owned(),
        };
        found.extract_if(.., is_export).map(skip).collect()
    }
}
