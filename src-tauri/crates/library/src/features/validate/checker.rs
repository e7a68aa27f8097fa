//! Every check of one definition, in one place for validation, `explain`, the editor and writes.

use std::cell::LazyCell;
use std::path::Path;

use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::foreign::UNENFORCED_RESTRICTION;
use rolecall_formats::format::Format;
use rolecall_formats::kind::Kinds;
use rolecall_formats::native::{self, Reading};
use rolecall_formats::semantics::Semantics;
use rolecall_formats::source;

use super::mentions::Mentions;
use super::{Checked, Input};
use crate::agents::resolve;
use crate::agents::rows::Row;
use crate::sources::catalog::Catalog;
use crate::sources::copies::Copies;
use crate::sources::kinds::KindRegistry;
use crate::sources::{discovery, index};
use crate::{Project, Result};

pub(crate) struct Checker {
    project: Project,
    pub catalog: Catalog,
    kinds: Kinds,
}

impl Checker {
    pub(crate) fn load(project: &Project) -> Result<Checker> {
        Ok(Checker {
            project: project.clone(),
            catalog: Catalog::load(project)?,
            kinds: KindRegistry::new(project).schemas()?,
        })
    }
}

impl Checker {
    pub fn portable(self, portable: bool) -> Self {
        Self {
            catalog: self.catalog.portable(portable),
            ..self
        }
    }

    /// What reading `text` found, then what only the project can tell.
    pub fn check(&self, reading: &Reading, text: &str) -> Vec<Diagnostic> {
        [
            reading.diagnostics.clone(),
            self.check_meaning(reading, text),
        ]
        .concat()
    }

    pub fn check_meaning(&self, reading: &Reading, text: &str) -> Vec<Diagnostic> {
        [
            self.catalog.check(&reading.semantics),
            self.kinds.check_file(reading, text),
        ]
        .concat()
    }

    /// Each definition in `input`. `relative` is its path below its tool's agents folder.
    pub fn check_input(&self, input: &Input, reader: Format, relative: &Path) -> Vec<Checked> {
        let checked = |name, format, tool, diagnostics: Vec<Diagnostic>| Checked {
            source_path: input.label.clone(),
            name,
            format,
            tool,
            diagnostics: diagnostics
                .into_iter()
                .map(|found| found.in_file(&input.label))
                .collect(),
        };
        match reader.tool() {
            None => {
                let fallback_name = discovery::fallback_name(Path::new(&input.label));
                let reading = native::read_bytes(reader, &fallback_name, &input.bytes);
                let diagnostics = self.check(&reading, &source::decode(&input.bytes).text);
                vec![checked(reading.name, reading.format, None, diagnostics)]
            }
            Some(tool) => discovery::summarize_foreign(tool, relative, &input.bytes)
                .into_iter()
                .map(|summary| {
                    checked(
                        summary.name,
                        summary.format,
                        Some(tool),
                        summary.diagnostics,
                    )
                })
                .collect(),
        }
    }

    /// Checks listed files from the index, so that an unchanged one is not opened.
    pub fn check_rows(&self, rows: &[&Row]) -> Result<Vec<Checked>> {
        // An Amplify file's contract is not in the index.
        let is_indexed = |row: &Row| row.format != Format::Amplify;
        let stored = self.project.cache().with(|db| {
            let db = db.transaction_with_behavior(rusqlite::TransactionBehavior::Deferred)?;
            let load = |row: &&Row| {
                if is_indexed(row) {
                    index::semantics(&db, row.id, &row.source_path)
                } else {
                    Ok(None)
                }
            };
            rows.iter().map(load).collect::<rusqlite::Result<Vec<_>>>()
        })?;
        let mentions = Mentions::new(&self.project, rows);
        let copies = LazyCell::new(|| Copies::read(&self.project));
        let check = |(row, semantics): (&&Row, Option<Semantics>)| {
            let meaning = match (row.tool, semantics) {
                _ if !row.claims_name => Vec::new(),
                (Some(tool), semantics) => {
                    let named = semantics.map(|it| it.mentions).unwrap_or_default();
                    named
                        .iter()
                        .filter_map(|it| mentions.check(row, tool, it))
                        .collect()
                }
                (None, Some(semantics)) => self.catalog.check(&semantics),
                (None, None) => self.reread(row),
            };
            let meaning = meaning
                .into_iter()
                .map(|found| found.in_file(&row.source_path));
            // That a copy's tool does not enforce a limit was said, and accepted, when the copy was written.
            let is_accepted = |found: &Diagnostic| {
                found.code == UNENFORCED_RESTRICTION.id
                    && copies.untouched(Path::new(&row.source_path)).is_some()
            };
            let own = row.diagnostics.iter().filter(|found| !is_accepted(found));
            Checked {
                source_path: row.source_path.clone(),
                name: row.name.clone(),
                format: row.format,
                tool: row.tool,
                diagnostics: own.cloned().chain(meaning).collect(),
            }
        };
        Ok(rows.iter().zip(stored).map(check).collect())
    }

    /// Why a file cannot be read is already among its row's diagnostics.
    fn reread(&self, row: &Row) -> Vec<Diagnostic> {
        let bytes = resolve::read_source(&row.source_path).unwrap_or_default();
        let reading = native::read_bytes(row.format, &row.name, &bytes);
        self.check_meaning(&reading, &source::decode(&bytes).text)
    }
}
