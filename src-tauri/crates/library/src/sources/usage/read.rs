//! Reads what is new in one record, through its adapter.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rolecall_formats::source::{self, MAX_FILE_BYTES};
use rolecall_formats::usage::{Neighbours, Reader, RecordFormat, Transcript};
use serde::{Deserialize, Serialize};

use super::database::{self, Session};
use super::lines::{self, Lines, Position};
use super::walk::{self, Record};
use crate::store::disk;

const BOM: &[u8] = "\u{feff}".as_bytes();
/// A database is asked again for this much of what it gave before, since rows are not committed in order.
const OVERLAP_MILLISECONDS: i64 = 60 * 60 * 1000;

/// What is stored of a record, in order to go on from there.
#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    position: Position,
    /// The time of a database's latest row.
    latest: i64,
    transcript: Transcript,
    /// The lines before `position` that could not be understood.
    bad_lines: u32,
}

/// What one read of a record found.
#[derive(Default)]
pub struct Reading {
    pub progress: Progress,
    pub sessions: Vec<Session>,
    pub withdrawn: Vec<String>,
    pub modified_at: i64,
    /// Only its start was read.
    pub is_skimmed: bool,
    /// How many of its entries cannot be understood, those of earlier reads included.
    pub unreadable: u32,
    /// It could not be read at all, and has to be tried again even if it does not change.
    pub has_failed: bool,
}

/// Goes on from `progress`. With `may_skim`, it stops once the adapter has seen enough.
pub fn read(record: &Record, progress: Progress, may_skim: bool, buffer: &mut Vec<u8>) -> Reading {
    let mut reading = Reading {
        progress,
        modified_at: record.modified_at.unwrap_or_default(),
        ..Reading::default()
    };
    let outcome = match record.format {
        Some(RecordFormat::Log(reader)) => reading.read_log(&record.path, reader, may_skim, buffer),
        Some(RecordFormat::Document(reader) | RecordFormat::Label(reader)) => {
            reading.read_document(&record.path, reader)
        }
        Some(RecordFormat::Database(query)) => reading.read_database(&record.path, query),
        None => Err(ErrorKind::PermissionDenied.into()),
    };
    if let Err(cause) = outcome {
        reading.has_failed = true;
        // A record that the tool has just deleted is no fault.
        reading.unreadable = u32::from(cause.kind() != ErrorKind::NotFound);
    }
    reading.unreadable += reading.progress.bad_lines;
    reading
}

impl Reading {
    /// The working folder of the one session that the record is about.
    pub fn folder(&self) -> Option<&str> {
        self.progress.transcript.folder.as_deref()
    }

    fn read_log(
        &mut self,
        path: &Path,
        reader: &Reader,
        may_skim: bool,
        buffer: &mut Vec<u8>,
    ) -> io::Result<()> {
        let mut file = File::open(path)?;
        if !self.progress.position.is_valid_in(&mut file) {
            self.progress = Progress::default();
        }
        let from = self.progress.position;
        if from.offset == 0 {
            (reader.open)(path, &Disk, &mut self.progress.transcript);
        }
        let mut log = Log {
            reader,
            progress: &mut self.progress,
            may_skim,
        };
        let outcome = lines::read(&mut file, from, buffer, &mut log);
        // After a failure the transcript is ahead of the position, so the next read starts afresh.
        let (position, is_at_end) = outcome.inspect_err(|_| self.progress = Progress::default())?;
        self.progress.position = position;
        self.is_skimmed = !is_at_end;
        let closed = (reader.close)(path, &Disk, &mut self.progress.transcript);
        self.unreadable = u32::from(closed.is_err());
        self.take_calls();
        Ok(())
    }

    fn read_document(&mut self, path: &Path, reader: &Reader) -> io::Result<()> {
        let metadata = fs::metadata(path)?;
        self.modified_at = walk::modified_at(&metadata);
        let bytes = disk::read_sized(path, metadata.len(), MAX_FILE_BYTES)?;
        let transcript = &mut self.progress.transcript;
        *transcript = Transcript::default();
        (reader.open)(path, &Disk, transcript);
        (reader.read)(bytes.strip_prefix(BOM).unwrap_or(&bytes), transcript)
            .map_err(|_| ErrorKind::InvalidData)?;
        self.take_calls();
        Ok(())
    }

    fn read_database(&mut self, path: &Path, query: &str) -> io::Result<()> {
        let since = self.progress.latest - OVERLAP_MILLISECONDS;
        self.sessions = database::sessions(path, query, since).ok_or(ErrorKind::InvalidData)?;
        let calls = self.sessions.iter().flat_map(|session| &session.calls);
        if let Some(latest) = calls.filter_map(|call| call.at).max() {
            // A row from a clock that ran ahead must not hide those that follow it.
            self.progress.latest = latest.min(crate::now());
        }
        for session in &mut self.sessions {
            session.calls.retain(|call| call.agent.is_some());
        }
        Ok(())
    }

    fn take_calls(&mut self) {
        let transcript = &mut self.progress.transcript;
        let mut calls = std::mem::take(&mut transcript.calls);
        calls.extend(transcript.own_call.clone());
        calls.retain(|call| !call.id.is_empty());
        self.withdrawn = std::mem::take(&mut transcript.withdrawn);
        self.sessions.push(Session {
            folder: transcript.folder.clone(),
            started_at: transcript.started_at,
            calls,
        });
    }
}

struct Log<'a> {
    reader: &'a Reader,
    progress: &'a mut Progress,
    may_skim: bool,
}

impl Lines for Log<'_> {
    fn take(&mut self, line: Option<&[u8]>) {
        let line = line.map(|line| line.strip_prefix(BOM).unwrap_or(line).trim_ascii());
        let is_understood = match line {
            Some([]) => true,
            // An adapter parses few lines, so this is all that the others are checked for.
            Some(line @ [b'{', .., b'}']) => {
                (self.reader.read)(line, &mut self.progress.transcript).is_ok()
            }
            _ => false,
        };
        self.progress.bad_lines += u32::from(!is_understood);
    }

    fn has_enough(&self) -> bool {
        self.may_skim && self.progress.transcript.is_rest_redundant
    }
}

struct Disk;

impl Neighbours for Disk {
    fn start_of(&self, file: &Path) -> Option<String> {
        const BYTES: usize = 128 << 10;

        let bytes = disk::read_limited(file, BYTES).ok()?;
        Some(source::decode(&bytes).text.into_owned())
    }

    fn any_file(&self, folder: &Path, extension: &str) -> Option<PathBuf> {
        let mut files = fs::read_dir(folder).ok()?.flatten().map(|it| it.path());
        files.find(|file| file.extension().is_some_and(|it| it == extension))
    }
}
