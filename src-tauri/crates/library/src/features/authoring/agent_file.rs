//! A listed file of any format, read in order to be changed.

use std::path::Path;

use rolecall_formats::discovery::{Layout, Owner};
use rolecall_formats::edit::agent::AgentText;
use rolecall_formats::format::Scope;
use rolecall_formats::{digest, source};

use crate::agents::rows::Row;
use crate::sources::switches::SwitchedOff;
use crate::store::disk::{describe_problem, path_text};
use crate::store::write::{self, Change, Staged, Writer, layout};
use crate::{Error, ErrorCode, Result};

pub(super) struct AgentFile<'r> {
    row: &'r Row,
    bytes: Vec<u8>,
    /// Of the file as it was read.
    pub digest: String,
    /// With the changes so far.
    pub text: String,
}

/// Why the file of `row` is not the user's to change, unless it is.
pub(super) fn why_not_writable(row: &Row) -> Option<String> {
    let reason = match &row.source.owner {
        _ if row.writable => return None,
        _ if row.scope == Scope::BuiltIn => "it is built in".to_owned(),
        Owner::Plugin(name) => {
            format!("it comes with the plugin {name}, whose files are never changed")
        }
        Owner::Collection(_) => "it lies in a collection, and is not installed".to_owned(),
        _ => "its file is managed by someone else".to_owned(),
    };
    Some(reason)
}

pub(super) fn require_writable(row: &Row, action: &str) -> Result<()> {
    why_not_writable(row).map_or(Ok(()), |reason| {
        let message = format!("cannot {action} `{}`: {reason}", row.reference);
        Err(Error::new(ErrorCode::Blocked, message))
    })
}

/// Another file from which the tool of `row` takes a part of the agent, finding it by its name.
pub(super) fn configured_elsewhere<'a>(
    row: &'a Row,
    settings: &'a SwitchedOff,
) -> Option<&'a Path> {
    let own = Path::new(&row.source_path);
    let adapter = row.tool?.adapter();
    let mut parts = row.parts.iter().map(Path::new);
    let namesake = parts.find(|part| *part != own && !adapter.is_configuration(part));
    namesake.or_else(|| settings.configuring(row.tool?, &row.name, own))
}

impl<'r> AgentFile<'r> {
    pub fn read(row: &'r Row) -> Result<Self> {
        let path = &row.source_path;
        let gone = || Error::new(ErrorCode::NotFound, format!("{path} is no longer there"));
        let bytes = write::read_existing(Path::new(path))?.ok_or_else(gone)?;
        let decoded = source::decode(&bytes);
        if let Some(problem) = decoded.problem {
            let message = format!("{path}: {}", describe_problem(&problem));
            return Err(Error::new(ErrorCode::Invalid, message));
        }
        Ok(Self {
            row,
            text: decoded.text.into_owned(),
            digest: digest::of_bytes(&bytes),
            bytes,
        })
    }

    /// The part of the row's path that its reader wants.
    pub fn relative_path(row: &Row) -> String {
        path_text(row.source.relative(Path::new(&row.source_path)))
    }

    pub fn path(&self) -> &'r Path {
        Path::new(&self.row.source_path)
    }

    /// The agent of `row`, which lies in this file at its [`relative_path`](Self::relative_path).
    pub fn agent<'a>(&self, row: &'a Row, relative_path: &'a str) -> AgentText<'a> {
        AgentText {
            format: row.format,
            tool: row.tool,
            path: relative_path,
            name: &row.name,
            text: self.text.clone(),
        }
    }

    /// The text, stored the way the file was.
    pub fn content(&self) -> Vec<u8> {
        layout::encoded_like(&self.bytes, &self.text)
    }

    pub fn is_configuration(&self) -> bool {
        self.row.source.layout == Layout::Configuration
    }

    pub fn stage_in_place(&self, writer: &Writer<'_>) -> Result<Staged> {
        writer.stage(Change {
            name: Some(&self.row.name),
            path: self.path(),
            expected: Some(&self.digest),
            content: Some(&self.content()),
        })
    }
}
