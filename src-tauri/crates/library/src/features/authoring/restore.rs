//! Bringing back what history holds.

use std::path::Path;

use rolecall_formats::format::Scope;
use rolecall_formats::{digest, native};

use super::{Authoring, History, WriteOperation, Written};
use crate::sources::discovery::{self, Source, Sources};
use crate::store::history::Version;
use crate::store::identity::FileId;
use crate::store::write::{self, Change, Reason, Staged, Writer};
use crate::{Error, ErrorCode, Result};

impl History<'_> {
    /// Puts a version into its file, byte for byte, even if it was not valid. What the file holds goes to
    /// history. Another file that has taken its place is never replaced.
    pub fn restore(self, file: FileId, number: u32) -> Result<Written> {
        self.put_back(file, number, true)
    }

    /// Brings deleted files back, replacing nothing. Every one is tried before the first failure is reported.
    pub fn undo_deletions(self, deleted: &[Version]) -> Result<Vec<Written>> {
        let mut deleted: Vec<&Version> = deleted.iter().collect();
        // A link's target may be among the others.
        deleted.sort_by_key(|version| version.link_target.is_some());
        let undo = |version: &Version| self.put_back(version.file, version.version, false);
        let outcomes: Vec<_> = deleted.into_iter().map(undo).collect();
        outcomes.into_iter().collect()
    }

    fn put_back(self, file: FileId, number: u32, may_replace: bool) -> Result<Written> {
        let writer = Writer::begin(self.project, Reason::Restore)?.for_file(file);
        let (version, bytes) = self.version(file, number)?;
        let path = Path::new(&version.source_path);
        let is_occupied = path.symlink_metadata().is_ok();
        if is_occupied && !(may_replace && self.file(file)?.is_present()) {
            return Err(place_taken(&version));
        }
        let source = Sources::new(self.project).containing(path);
        if let Some(source) = &source {
            self.require_name_free(source, path, &bytes)?;
        }
        let staged = stage(&writer, &version, &bytes, is_occupied)?;
        writer.commit_one(staged)?;

        let outside_locations = if self.project.contains_path(path) {
            Scope::Project
        } else {
            Scope::User
        };
        Ok(Written {
            operation: WriteOperation::Restore,
            name: version.name,
            scope: source.map_or(outside_locations, |it| it.scope),
            destination_path: version.source_path,
            content_digest: Some(version.content_digest),
            warnings: Vec::new(),
        })
    }

    fn require_name_free(self, source: &Source, path: &Path, bytes: &[u8]) -> Result<()> {
        if source.tool().is_some() {
            return Ok(());
        }
        let fallback_name = discovery::fallback_name(path);
        let name = native::read_bytes(source.format, &fallback_name, bytes).name;
        Authoring::new(self.project).require_free(&name, source.scope, Some(path))
    }
}

/// A file that is gone comes back as it was: a link as a link, and a plain file with its mode.
fn stage(writer: &Writer<'_>, version: &Version, bytes: &[u8], exists: bool) -> Result<Staged> {
    let path = Path::new(&version.source_path);
    let expected = write::read_existing(path)?.map(digest::of_bytes);
    let change = Change {
        name: Some(&version.name),
        path,
        expected: expected.as_deref(),
        content: Some(bytes),
    };
    if exists {
        return writer.stage(change);
    }
    // If the link's target has gone since, only a plain file can bring the text back.
    let is_usable = |target: &&Path| bytes.is_empty() || path.with_file_name(target).exists();
    match version.link_target.as_deref().map(Path::new) {
        Some(target) if is_usable(&target) => writer.stage_link(change, target),
        _ => writer.stage_with_mode(change, version.mode),
    }
}

fn place_taken(version: &Version) -> Error {
    let message = format!(
        "`{}` was not restored, because another file is now at {}",
        version.name, version.source_path
    );
    Error::new(ErrorCode::Conflict, message)
        .with_hint("history still holds it: rename or delete that file, then restore it")
}
