//! Finds the records in one of a tool's folders, without opening any.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use rayon::prelude::*;
use rolecall_formats::usage::{Entry, RecordFolder, RecordFormat, Visit, base_name};
use xxhash_rust::xxh3::xxh3_64;

use super::database;
use crate::sources::discovery::stamp;

/// Deeper than any tool keeps a record, and the end of a cycle of links.
const MAX_DEPTH: usize = 6;

pub struct Record {
    /// A digest of its path.
    pub id: i64,
    pub path: PathBuf,
    /// `None` for a folder that cannot be listed.
    pub format: Option<RecordFormat>,
    /// Changes when the record does. `None` if it is too fresh to tell.
    pub stamp: Option<i64>,
    /// Not known of a label.
    pub modified_at: Option<i64>,
}

pub fn records_in(folder: &RecordFolder) -> Vec<Record> {
    let walk = Walk {
        visit: folder.visit,
        started: SystemTime::now(),
    };
    if !folder.root.is_file() {
        return walk.folder(&folder.root, 0);
    }
    let entry = Entry {
        name: &folder
            .root
            .file_name()
            .unwrap_or_default()
            .to_string_lossy(),
        depth: 0,
        is_folder: false,
    };
    let Visit::Read(format) = (folder.visit)(&entry) else {
        return Vec::new();
    };
    Vec::from_iter(walk.record(folder.root.clone(), format, || folder.root.metadata()))
}

/// When a file was last written, in milliseconds.
pub fn modified_at(metadata: &Metadata) -> i64 {
    let since_epoch = metadata
        .modified()
        .ok()
        .and_then(|it| it.duration_since(UNIX_EPOCH).ok());
    since_epoch.map_or(0, |it| it.as_millis() as i64)
}

struct Walk {
    visit: fn(&Entry<'_>) -> Visit,
    started: SystemTime,
}

impl Walk {
    fn folder(&self, folder: &Path, depth: usize) -> Vec<Record> {
        let (mut records, mut subfolders) = (Vec::new(), Vec::new());
        match self.list(folder, depth, &mut records, &mut subfolders) {
            Err(cause) if !is_absent(&cause) => records.push(Record::new(folder.to_owned(), None)),
            _ => {}
        }
        join_labels_to_logs(&mut records);
        if depth < MAX_DEPTH && !subfolders.is_empty() {
            let below = subfolders.par_iter();
            records.par_extend(below.flat_map_iter(|it| self.folder(it, depth + 1)));
        }
        records
    }

    fn list(
        &self,
        folder: &Path,
        depth: usize,
        records: &mut Vec<Record>,
        subfolders: &mut Vec<PathBuf>,
    ) -> io::Result<()> {
        for found in fs::read_dir(folder)? {
            let found = found?;
            let is_link = found.file_type()?.is_symlink();
            let metadata = || {
                if is_link {
                    found.path().metadata()
                } else {
                    found.metadata()
                }
            };
            let kind = if is_link {
                metadata().map(|it| it.file_type())
            } else {
                found.file_type()
            };
            let Ok(kind) = kind else {
                continue;
            };
            let name = found.file_name();
            let entry = Entry {
                name: &name.to_string_lossy(),
                depth,
                is_folder: kind.is_dir(),
            };
            match (self.visit)(&entry) {
                Visit::Enter => subfolders.push(found.path()),
                Visit::EnterAt(name) => subfolders.push(found.path().join(name)),
                Visit::Read(format) if kind.is_file() => {
                    records.extend(self.record(found.path(), format, metadata));
                }
                Visit::Read(_) | Visit::Skip => {}
            }
        }
        Ok(())
    }

    /// `None` if it has just been deleted.
    fn record(
        &self,
        path: PathBuf,
        format: RecordFormat,
        metadata: impl FnOnce() -> io::Result<Metadata>,
    ) -> Option<Record> {
        let mut record = Record::new(path, Some(format));
        if let RecordFormat::Label(_) = format {
            record.stamp = Some(0);
            return Some(record);
        }
        let metadata = match metadata() {
            Ok(metadata) => metadata,
            Err(cause) => return (!is_absent(&cause)).then_some(record),
        };
        let stamp = match format {
            RecordFormat::Database(_) => database::stamp(&record.path, self.started),
            _ => stamp::of(&metadata, self.started),
        };
        record.stamp = stamp.map(u64::cast_signed);
        record.modified_at = Some(modified_at(&metadata));
        Some(record)
    }
}

impl Record {
    fn new(path: PathBuf, format: Option<RecordFormat>) -> Self {
        Self {
            id: xxh3_64(path.as_os_str().as_encoded_bytes()).cast_signed(),
            path,
            format,
            stamp: None,
            modified_at: None,
        }
    }
}

/// A log is read together with its label, and so again when that appears. `records` are those of one folder.
fn join_labels_to_logs(records: &mut Vec<Record>) {
    let is_label = |record: &Record| matches!(record.format, Some(RecordFormat::Label(_)));
    let labels = Vec::from_iter(records.extract_if(.., |it| is_label(it)));
    if labels.is_empty() {
        return;
    }
    let named = |label: Record| (base_name(&label.path).to_owned(), label);
    let mut alone: HashMap<_, _> = labels.into_iter().map(named).collect();
    for log in records.iter_mut() {
        if alone.remove(base_name(&log.path)).is_some() {
            log.stamp = log.stamp.map(|stamp| stamp ^ 1);
        }
    }
    records.extend(alone.into_values());
}

fn is_absent(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}
