//! From a name to the definition that it stands for, read from the disk at that moment.

use std::path::Path;

use rolecall_formats::definition::Definition;
use rolecall_formats::format::Scope;
use rolecall_formats::message::Message;
use rolecall_formats::native::{self, Reading};
use rolecall_formats::{digest, name, source};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::agents::foreign;
use crate::agents::rows::{Agents, PLACE_MARK, Row};
use crate::agents::unknown_name;
use crate::sources::{built_in, discovery};
use crate::store::disk;
use crate::{Error, ErrorCode, Project, Result};

/// A definition as it was at one moment, with where it came from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    #[serde(flatten)]
    pub definition: Definition,
    pub scope: Scope,
    pub source_path: String,
    pub content_digest: String,
    /// Set in the snapshot of a session whose agent is another tool's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub converted: Option<foreign::Converted>,
}

/// A valid definition with the file that it was read from.
#[derive(Debug, Clone)]
pub struct Resolved {
    pub row: Row,
    pub snapshot: Snapshot,
    pub bytes: Vec<u8>,
    pub reading: Reading,
}

/// Reads the definition that a name or a row stands for.
#[derive(Clone, Copy)]
pub struct Resolver<'a> {
    project: &'a Project,
}

impl<'a> Resolver<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// The definition that `reference` names, whether or not it is switched on.
    pub fn resolve(&self, reference: &str) -> Result<Resolved> {
        self.read_row(find(
            &Agents::new(self.project).rows_for(&[reference])?,
            reference,
        )?)
    }

    /// The definition that a new session gets. A disabled, invalid or unknown name refuses.
    pub fn launchable(&self, reference: &str) -> Result<Snapshot> {
        self.launchable_among(
            &Agents::new(self.project).rows_for(&[reference])?,
            reference,
        )
    }

    /// [`launchable`](Self::launchable) for a caller that has several names to resolve at one moment.
    pub fn launchable_among(&self, rows: &[Row], reference: &str) -> Result<Snapshot> {
        let Resolved { row, snapshot, .. } = self.read_row(find(rows, reference)?)?;
        row.require_enabled()?;
        let converted = row
            .tool
            .map(|tool| foreign::Converted::read(self.project, &row, tool));
        Ok(Snapshot {
            converted: converted.transpose()?,
            ..snapshot
        })
    }

    /// Reads the definition behind `row`, which need not be the effective one.
    pub fn read_row(&self, row: &Row) -> Result<Resolved> {
        if !row.valid {
            return Err(invalid(row));
        }
        if let Some(tool) = row.tool.filter(|_| row.is_built_into_tool()) {
            let message = format!(
                "`{}` is built into {}, and has no file",
                row.name,
                tool.title()
            );
            return Err(Error::new(ErrorCode::Invalid, message).with_hint("use it in that tool"));
        }
        let bytes = read_source(&row.source_path)?;
        let fallback_name = discovery::fallback_name(Path::new(&row.source_path));
        let reading = match row.tool {
            None => native::read_bytes(row.format, &fallback_name, &bytes),
            Some(tool) => foreign::read_foreign(self.project, row, tool)?,
        };
        let Some(definition) = reading
            .definition
            .clone()
            .filter(|_| reading.name == row.name)
        else {
            let message = format!("{} changed while it was being read", row.source_path);
            return Err(Error::new(ErrorCode::Conflict, message).with_hint("try again"));
        };
        let snapshot = Snapshot {
            content_digest: digest::of_definition(&definition),
            definition,
            scope: row.scope,
            source_path: row.source_path.clone(),
            converted: None,
        };
        Ok(Resolved {
            row: row.clone(),
            snapshot,
            bytes,
            reading,
        })
    }
}

impl Row {
    pub fn require_enabled(&self) -> Result<()> {
        if self.enabled {
            return Ok(());
        }
        let name = self.qualified_name();
        let message = format!("`{name}` is disabled in this project");
        Err(
            Error::new(ErrorCode::Disabled, message).with_hint(Message::either(
                format!("run `rolecall agents enable {name}`"),
                "switch it on in the list of agents",
            )),
        )
    }
}

/// The row that holds `reference`, valid or not: the effective one, or for `TOOL:NAME` that tool's first.
pub fn find<'a>(rows: &'a [Row], reference: &str) -> Result<&'a Row> {
    let own_name = reference.strip_prefix("rolecall:").unwrap_or(reference);
    let native = rows
        .iter()
        .find(|row| row.effective && row.name == own_name);
    let exact = || {
        let is_named = |row: &&Row| row.reference == reference;
        // A file that is never loaded must not take the place of a missing definition.
        rows.iter()
            .find(is_named)
            .filter(|row| row.name != reference)
    };
    // A row answers to its place even where it needs none, so that a reference holds in any folder.
    let placed = || {
        let (name, place) = reference.rsplit_once(PLACE_MARK)?;
        let is_named = |row: &&Row| row.place() == place && row.qualified_name() == name;
        rows.iter().find(is_named)
    };
    let foreign = || {
        let (tool, name) = reference.split_once(':')?;
        let tool = tool.parse().ok()?;
        let mut of_tool = rows
            .iter()
            .filter(|row| row.tool == Some(tool) && row.collection().is_none());
        // A display name also answers to the portable name that an import would give it.
        let portable =
            |row: &&Row| name::derive(&row.name).is_some_and(|portable| portable == name);
        of_tool
            .clone()
            .find(|row| row.name == name)
            .or_else(|| of_tool.find(portable))
    };
    native
        .or_else(exact)
        .or_else(placed)
        .or_else(foreign)
        .ok_or_else(|| unknown_name::error(rows, reference))
}

/// The bytes at a row's `sourcePath`, up to one past the largest limit.
pub fn read_source(source_path: &str) -> Result<Vec<u8>> {
    let path = Path::new(source_path);
    match built_in::text_at(source_path) {
        Some(text) => Ok(text.into()),
        None => disk::read_limited(path, source::MAX_FILE_BYTES)
            .map_err(|cause| Error::io("read", path, &cause)),
    }
}

fn invalid(row: &Row) -> Error {
    let cause = row.diagnostics.first().map_or_else(String::new, |first| {
        format!(
            ": {} ({}:{}:{})",
            first.message, first.path, first.line, first.column
        )
    });
    Error::new(
        ErrorCode::Invalid,
        format!("`{}` is invalid{cause}", row.qualified_name()),
    )
    .with_hint("fix or delete the file: until then, no other agent of that name is used")
    .with_diagnostics(row.diagnostics.clone())
}
