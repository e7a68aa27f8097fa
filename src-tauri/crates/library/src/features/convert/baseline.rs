//! A definition as its import wrote it, which is the base for merging local edits with a changed source.

use std::path::Path;

use rolecall_formats::definition::Definition;
use rolecall_formats::format::Format;
use rolecall_formats::{digest, native, v1};

use crate::store::git::Git;
use crate::store::threads::pipeline;
use crate::{Project, Result};

#[derive(Clone, Copy)]
pub(super) struct Baselines<'a> {
    project: &'a Project,
}

impl<'a> Baselines<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// Keeps freshly converted definitions, each under the `baselineDigest` of its provenance.
    pub fn remember(&self, definitions: &[&Definition]) -> Result<()> {
        /// Their texts are made this many at a time, since all of them together can be large.
        const BATCH: usize = 128;

        if definitions.is_empty() {
            return Ok(());
        }
        let entry =
            |it: &&Definition| Some((it.import.as_ref()?.baseline_digest.clone(), v1::write(it)));
        let entries_of = |batch: &[&Definition]| Vec::from_iter(batch.iter().filter_map(entry));
        self.project.store().write(|db| {
            let mut insert = db.prepare_cached(
                "INSERT OR IGNORE INTO import_baseline (digest, text) VALUES (?, ?)",
            )?;
            Ok(pipeline(definitions, BATCH, entries_of, |_, entries| {
                let mut entries = entries.into_iter();
                entries.try_for_each(|entry| insert.execute(entry).map(drop))
            })?)
        })
    }

    /// The definition with this `baselineDigest`: kept here, or else from the git history of `file`, as in a clone.
    pub fn find(&self, baseline_digest: &str, file: &Path) -> Result<Option<Definition>> {
        let matching = |text: String| {
            let definition = native::read(Format::Openwaggle, "", &text).definition?;
            (digest::baseline(&definition) == baseline_digest).then_some(definition)
        };
        let sql = "SELECT text FROM import_baseline WHERE digest = ?";
        let kept: Vec<String> = self
            .project
            .store()
            .query(sql, [baseline_digest], |row| row.get(0))?;
        let found = kept.into_iter().find_map(matching);
        Ok(found.or_else(|| committed_versions(file).find_map(matching)))
    }
}

/// The latest first. There are none outside a git repository.
fn committed_versions(file: &Path) -> impl Iterator<Item = String> {
    const MAX_VERSIONS: &str = "--max-count=100";

    let folder = file.parent().unwrap_or(file);
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let log = Git::new(folder).args(&[
        "--literal-pathspecs",
        "rev-list",
        MAX_VERSIONS,
        "HEAD",
        "--",
        &name,
    ]);
    let commits: Vec<String> = log
        .text()
        .unwrap_or_default()
        .lines()
        .map(Into::into)
        .collect();
    let read = move |commit: String| {
        Git::new(folder)
            .args(&["cat-file", "blob", &format!("{commit}:./{name}")])
            .text()
            .ok()
    };
    commits.into_iter().filter_map(read)
}
