//! Where one copy goes, and what is there now.

use std::path::{Path, PathBuf};

use super::item::Found;
use super::target::Target;
use crate::Result;
use crate::features::convert::lock::Lock;
use crate::sources::copies::Exported;
use crate::store::existing::Existing;
use crate::store::lock::text_digest;
use crate::store::write::real_path;

pub(super) struct Destination<'a> {
    /// What the target calls the agent.
    pub name: &'a str,
    pub path: &'a Path,
    pub real_path: PathBuf,
    pub existing: Option<Existing>,
    /// The existing file's [`text_digest`].
    digest: Option<String>,
    /// Of several, the one that describes the file.
    pub record: Option<&'a Exported>,
    records: &'a [Exported],
}

impl<'a> Destination<'a> {
    pub fn read(
        lock: &'a Lock,
        target: &Target<'_>,
        name: &'a str,
        path: &'a Path,
    ) -> Result<Self> {
        let existing = Existing::read(path)?;
        let digest = existing.as_ref().map(|file| text_digest(&file.text));
        let is_link = existing.is_some() && path.is_symlink();
        Ok(Self {
            name,
            path,
            real_path: if is_link {
                real_path(path)
            } else {
                target.real_path(name)
            },
            record: lock.exported(target.tool, name, digest.as_deref()),
            records: lock.export_records(target.tool, name),
            existing,
            digest,
        })
    }

    pub fn found(&self) -> Found {
        match (&self.existing, self.record) {
            (None, _) => Found::Nothing,
            (Some(_), None) => Found::OtherFile,
            (Some(_), Some(record)) if self.holds(&record.digest) => Found::UntouchedCopy,
            (Some(_), Some(_)) => Found::EditedCopy,
        }
    }

    /// Whether the file is just as Rolecall wrote it.
    pub fn is_untouched(&self) -> bool {
        self.found() == Found::UntouchedCopy
    }

    pub fn holds(&self, digest: &str) -> bool {
        self.digest.as_deref() == Some(digest)
    }

    /// Whether this gain was accepted, on either side of a merge.
    pub fn accepts(&self, gain: &String) -> bool {
        self.records.iter().any(|it| it.accepted.contains(gain))
    }
}
