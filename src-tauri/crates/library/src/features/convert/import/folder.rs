//! Which of a folder's files an import takes.

use std::collections::HashSet;

use super::gather::Found;
use super::{ImportSource, Importer, SkippedFile};
use crate::agents::rows::Row;
use crate::sources::copies::Copies;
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

    /// An untouched copy says nothing that its original does not, and may allow more.
    pub(super) fn leave_out_copies(
        &self,
        found: &mut Vec<Found>,
        rows: &[Row],
    ) -> Vec<SkippedFile> {
        let copies = Copies::read(self.project);
        let originals: HashSet<_> = rows
            .iter()
            .filter(|row| row.claims_name)
            .map(|row| (row.tool, &*row.name))
            .collect();
        let is_copy = |found: &mut Found| {
            let record = found
                .is_from_folder
                .then(|| copies.untouched(&found.real_path))
                .flatten();
            record.is_some_and(|record| originals.contains(&record.original()))
        };
        let skip = |found: Found| SkippedFile {
            source_path: found.document.source_path,
            reason: "it is a copy that Rolecall made".to_owned(),
        };
        found.extract_if(.., is_copy).map(skip).collect()
    }
}
