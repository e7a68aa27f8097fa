//! Changes to several files that are made all together or not at all.

use std::fs;
use std::path::PathBuf;

use rolecall_formats::digest;

use super::{Change, Staged, Writer, read_existing};
use crate::store::disk;
use crate::{Error, Result};

/// A file as it was before a change, so that the change can be taken back.
struct Original {
    path: PathBuf,
    bytes: Option<Vec<u8>>,
    mode: Option<u32>,
    link: Option<PathBuf>,
}

impl Writer<'_> {
    /// Makes every change, or none. If one fails after others were made, those are taken back.
    pub fn commit_together(&self, batch: Vec<Staged>) -> Result<()> {
        let originals: Vec<Original> = batch.iter().map(Original::of).collect::<Result<_>>()?;
        let mut changed = Vec::new();
        let mut failure = None;
        for (original, outcome) in originals.into_iter().zip(self.commit(batch)?) {
            match outcome {
                Ok(()) => changed.push(original),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        let Some(mut failure) = failure else {
            return Ok(());
        };
        for original in changed.iter().rev() {
            if let Err(error) = self.roll_back(original) {
                failure.message += &format!("; a change could not be taken back: {error}");
            }
        }
        Err(failure)
    }

    fn roll_back(&self, original: &Original) -> Result<()> {
        let path = &original.path;
        if let Some(target) = &original.link {
            return disk::create_link(target, path)
                .map_err(|cause| Error::io("create the link", path, &cause));
        }
        let expected = read_existing(path)?.map(digest::of_bytes);
        let change = Change {
            name: None,
            path,
            expected: expected.as_deref(),
            content: original.bytes.as_deref(),
        };
        self.commit_one(self.stage_with_mode(change, original.mode)?)
    }
}

impl Original {
    fn of(staged: &Staged) -> Result<Self> {
        let is_deletion = matches!(staged.step, super::Step::Delete);
        Ok(Self {
            path: staged.path.clone(),
            bytes: staged.check()?,
            mode: disk::mode(&staged.target),
            link: fs::read_link(&staged.target).ok().filter(|_| is_deletion),
        })
    }
}
