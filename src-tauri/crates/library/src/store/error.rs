//! The one error type: a code to branch on, a cause and a next step.

use std::io;
use std::path::Path;

use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::message::Message;
use serde::Serialize;
use ts_rs::TS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The same in the window, `--json` and MCP.
#[derive(Debug, Clone, thiserror::Error, Serialize, TS)]
#[error("{message}")]
#[ts(rename = "Failure", optional_fields)]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<Message>,
    /// What is wrong with the file, when a file is the cause.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Diagnostic>>")]
    pub diagnostics: Vec<Diagnostic>,
}

rolecall_formats::keywords! {
    pub enum ErrorCode {
        /// The request itself is malformed.
        Usage = "usage",
        NotFound = "not-found",
        Invalid = "invalid",
        Disabled = "disabled",
        /// Going on would overwrite something.
        Conflict = "conflict",
        /// It needs a decision first.
        Blocked = "blocked",
        /// The caller lacks the authority.
        Forbidden = "forbidden",
        Limit = "limit",
        Io = "io",
        Database = "database",
        Runtime = "runtime",
        Network = "network",
    }
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            hint: None,
            diagnostics: Vec::new(),
        }
    }

    /// A failure to `action` (such as "read") the file or folder at `path`.
    pub fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        let (code, hint) = match cause.kind() {
            io::ErrorKind::NotFound => (ErrorCode::NotFound, Some("check the path")),
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                (ErrorCode::Io, Some(MAKE_WRITABLE))
            }
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                (ErrorCode::Io, Some(FREE_SPACE))
            }
            _ => (ErrorCode::Io, None),
        };
        let error = Self::new(code, format!("cannot {action} {}: {cause}", path.display()));
        Self {
            hint: hint.map(Into::into),
            ..error
        }
    }

    pub fn with_hint(self, hint: impl Into<Message>) -> Self {
        Self {
            hint: Some(hint.into()),
            ..self
        }
    }

    pub fn with_diagnostics(self, diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            diagnostics,
            ..self
        }
    }
}

const FREE_SPACE: &str = "free some disk space and try again";
const MAKE_WRITABLE: &str = "check the permissions of the file and its folder";

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::*;

        let (message, hint) = match cause.sqlite_error_code() {
            Some(DatabaseCorrupt | NotADatabase) => (
                format!(
                    "rolecall.db in the data folder is damaged, and has been left as it is: {cause}"
                ),
                "restore it from a backup, or move it away to start afresh",
            ),
            Some(DiskFull | SystemIoFailure) => (
                format!("cannot write to the data folder: {cause}"),
                FREE_SPACE,
            ),
            Some(ReadOnly | CannotOpen | PermissionDenied) => (
                format!("cannot write to the data folder: {cause}"),
                MAKE_WRITABLE,
            ),
            _ => (
                format!("the database failed: {cause}"),
                "try again; `rolecall doctor` shows the data folder",
            ),
        };
        Self::new(ErrorCode::Database, message).with_hint(hint)
    }
}

/// Stored JSON that does not fit its type.
impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        Self::new(
            ErrorCode::Database,
            format!("a stored value cannot be read: {cause}"),
        )
    }
}
