//! Which of a folder's files an import takes.

use rolecall_formats::format::Scope;

use super::destination::Installed;
use super::gather::Found;
use super::{ImportSource, Importer, SkippedFile};
use crate::features::convert::export::Exporter;
use crate::features::convert::lock::Lock;
use crate::sources::discovery::{self, Source};

impl Importer<'_> {
    /// The files to convert, and those that only their extension keeps out. A folder that holds tools' own
    /// places, such as a project or `.claude`, stands for just those.
    pub(super) fn files_in(&self, folder: &ImportSource) -> (Vec<ImportSource>, Vec<ImportSource>) {
        let real = dunce::canonicalize(&folder.path).unwrap_or_else(|_| folder.path.clone());
        let mut places = Source::all(self.project);
        places.retain(|place| {
            place
                .tool()
                .is_some_and(|tool| folder.tool.is_none_or(|wanted| wanted == tool))
                && place.root.starts_with(&real)
                && place.root.exists()
        });
        if places.is_empty() {
            // The path as it was given may name a tool that its real path does not.
            places.push(Source::to_import(folder.tool, &folder.path));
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
                    tool: place.tool(),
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
            let tool = found.document.source_tool.importer();
            found.is_from_folder
                && Exporter::new(self.project)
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
