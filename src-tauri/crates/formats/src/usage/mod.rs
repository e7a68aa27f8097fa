//! How a tool's records of its sessions are found and read, to count the calls of its agents.
//!
//! An adapter describes its records with these types. The library walks the folders, and hands each new
//! line to the adapter, which notes in a [`Transcript`] what it says.

mod transcript;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use memchr::memmem::Finder;
use serde::Deserialize;

pub use self::transcript::{Call, Transcript};

/// A folder in which a tool keeps records, or one such file. It need not exist.
pub struct RecordFolder {
    pub root: PathBuf,
    pub visit: fn(&Entry<'_>) -> Visit,
}

/// A file or folder below a [`RecordFolder`].
pub struct Entry<'a> {
    pub name: &'a str,
    /// 0 for what lies in the root itself.
    pub depth: usize,
    pub is_folder: bool,
}

pub enum Visit {
    Skip,
    Enter,
    /// Goes straight to this subfolder, whose entries then lie one level below the folder.
    EnterAt(&'static str),
    Read(RecordFormat),
}

#[derive(Clone, Copy)]
pub enum RecordFormat {
    /// JSON Lines that the tool appends to.
    Log(&'static Reader),
    /// One JSON document, which the tool may rewrite.
    Document(&'static Reader),
    /// A document that names the call of the log with the same base name, and never changes. It is read once,
    /// and only if that log is missing.
    Label(&'static Reader),
    /// A SQLite database, and a query for the sessions that have changed since the time `?1`.
    ///
    /// Its columns are an ID, the agent (null in a session without one), the working folder, the first and
    /// last time in milliseconds, the model and the tokens.
    Database(&'static str),
}

pub struct Reader {
    /// Notes what follows from the record's path, before its first line.
    pub open: fn(&Path, &dyn Neighbours, &mut Transcript),
    /// Notes what one line, or the whole of a document, says.
    pub read: fn(&[u8], &mut Transcript) -> Result<(), Unreadable>,
    /// Fills in what the lines of a log so far have left out.
    pub close: fn(&Path, &dyn Neighbours, &mut Transcript) -> Result<(), Unreadable>,
}

impl Reader {
    /// Notes nothing.
    pub const DEFAULT: Self = Self {
        open: |_, _, _| {},
        read: |_, _| Ok(()),
        close: |_, _, _| Ok(()),
    };
}

/// The files around a record, for one that does not say which project it belongs to.
pub trait Neighbours {
    /// The text of a file, or the start of a long one.
    fn start_of(&self, file: &Path) -> Option<String>;
    /// Any one file in `folder` with this extension.
    fn any_file(&self, folder: &Path, extension: &str) -> Option<PathBuf>;
}

/// A record that is not what its tool is known to write. It holds no cause, since a parser's message would
/// quote the record.
#[derive(Debug)]
pub struct Unreadable;

pub fn parse<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Result<T, Unreadable> {
    // Checking the text once is quicker than `from_slice`, which checks each string by itself.
    let json = str::from_utf8(json).map_err(|_| Unreadable)?;
    serde_json::from_str(json).map_err(|_| Unreadable)
}

/// Most lines say nothing of agents, and looking for a word is many times faster than parsing them.
pub struct Word {
    text: &'static str,
    finder: OnceLock<Finder<'static>>,
}

impl Word {
    pub const fn new(text: &'static str) -> Self {
        Self {
            text,
            finder: OnceLock::new(),
        }
    }

    pub fn is_in(&self, line: &[u8]) -> bool {
        self.rest_after(line).is_some()
    }

    /// What follows its first occurrence.
    pub fn rest_after<'a>(&self, line: &'a [u8]) -> Option<&'a [u8]> {
        let finder = self.finder.get_or_init(|| Finder::new(self.text));
        Some(&line[finder.find(line)? + self.text.len()..])
    }
}

/// An RFC 3339 time, in milliseconds since 1970.
#[derive(Clone, Copy)]
pub struct Time(pub i64);

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let time: jiff::Timestamp = <&str>::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)?;
        Ok(Self(time.as_millisecond()))
    }
}

/// The name of `file` up to its first dot.
pub fn base_name(file: &Path) -> &str {
    let name = file.file_prefix().and_then(|name| name.to_str());
    name.unwrap_or_default()
}

/// The name of the folder that holds `file`.
pub fn folder_name(file: &Path) -> &str {
    let name = file.parent().and_then(Path::file_name);
    name.and_then(|name| name.to_str()).unwrap_or_default()
}
