//! A folder that belongs to no tool, whose files may be in any format, or no agents at all.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rolecall_formats::discovery::{NotAnAgent, Source, format_of_path, require_agent};
use rolecall_formats::format::{Format, Tool};
use rolecall_formats::native::openwaggle::VERSION_KEY;
use rolecall_formats::native::salvage;

use super::{Checked, Checker, Skipped, Validator};
use crate::Result;
use crate::agents::foreign::evident_tool;
use crate::agents::rows::{Agents, Row};
use crate::sources::discovery;
use crate::store::disk::{path_text, read_text};

struct LooseFile {
    path: PathBuf,
    /// What its path or its text shows, if either does.
    format: Option<Format>,
    other_kind: Option<NotAnAgent>,
}

impl Validator<'_> {
    /// Reads each file as the format that it shows itself to be in, and the rest as most of those are.
    /// `fallback` reads the whole folder when no file shows a tool.
    pub(super) fn check_loose_folder(
        &self,
        checker: &Checker,
        folder: &Path,
        fallback: Format,
        skipped: &mut Vec<Skipped>,
    ) -> Result<Vec<Checked>> {
        let agents = Agents::new(self.project);
        let files = loose_files(folder);
        let mut counts = BTreeMap::<Format, usize>::new();
        for format in files
            .iter()
            .filter(|it| it.other_kind.is_none())
            .filter_map(|it| it.format)
        {
            *counts.entry(format).or_default() += 1;
        }
        if fallback == Format::Amplify || counts.keys().all(|&format| format == fallback) {
            let rows = agents.rows_in(&Source::of_folder(fallback, folder), |_| true)?;
            return checker.check_rows(&rows.iter().collect::<Vec<_>>());
        }
        let commonest = counts
            .iter()
            .max_by_key(|&(_, count)| count)
            .map_or(fallback, |(&format, _)| format);

        let mut readers = HashMap::new();
        for LooseFile {
            path,
            format,
            other_kind,
        } in files
        {
            match other_kind {
                Some(kind) => skipped.push(Skipped {
                    source_path: path_text(&path),
                    reason: kind.to_string(),
                }),
                None => drop(readers.insert(path_text(&path), format.unwrap_or(commonest))),
            }
        }
        let mut rows: Vec<Row> = Vec::new();
        for &format in counts.keys() {
            let is_own = |row: &Row| readers.get(&row.source_path) == Some(&format);
            rows.extend(agents.rows_in(&Source::of_folder(format, folder), is_own)?);
        }
        rows.sort_by(|a, b| a.source_path.cmp(&b.source_path));
        checker.check_rows(&rows.iter().collect::<Vec<_>>())
    }
}

fn loose_files(folder: &Path) -> Vec<LooseFile> {
    let source = Source::to_import(None, folder);
    let found = discovery::walk(&source).found;
    let paths = found
        .par_iter()
        .filter(|it| !it.is_misnamed())
        .map(|it| source.source_path(&it.path));
    let judge = |path: PathBuf| {
        // Why a file cannot be read is for its row to say.
        let text = read_text(&path).ok();
        let relative = path
            .strip_prefix(folder.parent().unwrap_or(folder))
            .unwrap_or(&path);
        let other_kind = text
            .as_deref()
            .and_then(|text| require_agent(relative, text).err());
        let of_text = || {
            let text = text.as_deref().filter(|_| other_kind.is_none())?;
            match salvage::value(text, VERSION_KEY) {
                Some(_) => Some(Format::Openwaggle),
                None => evident_tool(&path, text).map(Tool::format),
            }
        };
        LooseFile {
            format: format_of_path(relative).or_else(of_text),
            other_kind,
            path,
        }
    };
    paths.map(judge).collect()
}
