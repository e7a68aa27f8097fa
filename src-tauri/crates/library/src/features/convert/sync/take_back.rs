//! Finds the copies that were edited by hand, and moves their edits into the source.
//!
//! This is the only write that a sync makes to its source, and a person has to ask for it.

use std::collections::HashMap;
use std::path::Path;

use rayon::prelude::*;
use rolecall_formats::agent::Agent;
use rolecall_formats::convert::export::target_name;
use rolecall_formats::convert::models::Models;
use rolecall_formats::discovery::{self, Layout};
use rolecall_formats::format::Tool;
use rolecall_formats::message::{Message, RequestOption};
use rolecall_formats::source::normalize_newlines;
use rolecall_formats::{message, source};
use serde::Serialize;
use ts_rs::TS;

use super::edits::{self, EditedCopy, SourceText};
use crate::agents::rows::Row;
use crate::features::convert::export::coverage::{Coverage, is_copy_of};
use crate::features::convert::export::subject::Subject;
use crate::features::convert::export::{ExportItem, ExportRequest, ExportStatus, Exporter, Hold};
use crate::features::convert::lock::Lock;
use crate::features::convert::{files, review};
use crate::sources::copies::Exported;
use crate::store::disk::{self, read_text};
use crate::store::lock::text_digest;
use crate::store::write::{self, Change, WriteCheck, Writer, layout};
use crate::{Error, ErrorCode, Project, Result};

/// A source that takes the edits of its copies.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TakenBack {
    pub name: String,
    pub source_path: String,
    /// The tools whose copies were edited.
    pub from: Vec<Tool>,
    pub diff: String,
    /// What the edits let the agent do that it could not.
    pub gains: Vec<String>,
    /// Identifies the change to the file.
    pub fingerprint: String,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub taken: Vec<TakenBack>,
    /// Why an edit stays in its copy, by the copy's path.
    refusals: HashMap<String, Error>,
}

/// A copy whose text is not what its record says.
struct Edited {
    tool: Tool,
    name: String,
    path: String,
    text: String,
    record: Exported,
}

struct Taker<'a> {
    project: &'a Project,
    request: &'a ExportRequest,
    models: Models,
    check: WriteCheck<'a>,
    writer: Option<&'a Writer<'a>>,
}

/// Gives `coverage` the agents as they are afterwards, and makes `lock` count the copies as untouched.
///
/// Of an agent that is among `named_copies`, only those copies are taken.
pub(super) fn run(
    project: &Project,
    coverage: &mut Coverage<'_>,
    named_copies: &[(&Row, Tool)],
    lock: &mut Lock,
    writer: Option<&Writer<'_>>,
) -> Result<Outcome> {
    let edited_copies = |row: &Row| {
        let named = named_copies.iter().filter(|(it, _)| std::ptr::eq(*it, row));
        let named: Vec<_> = named.map(|(_, tool)| *tool).collect();
        let tools = if named.is_empty() {
            &coverage.tools
        } else {
            &named
        };
        let read = |&tool: &Tool| Edited::read(project, &coverage.request, lock, row, tool);
        tools.iter().filter_map(read).collect::<Vec<_>>()
    };
    let found = coverage
        .agents
        .par_iter()
        .map(|&row| (row, edited_copies(row)));
    let found: Vec<_> = found.filter(|(_, copies)| !copies.is_empty()).collect();

    let taker = Taker {
        project,
        request: &coverage.request,
        models: lock.models(),
        check: WriteCheck::new(project)?,
        writer,
    };
    let mut outcome = Outcome::default();
    for (row, copies) in found {
        let subject = Subject::read(project, row, None);
        match subject.and_then(|subject| taker.take(&subject, &copies, lock)) {
            Ok(None) => {}
            Ok(Some((agent, taken))) => {
                coverage.revised.insert(row.id, agent);
                outcome.taken.push(taken);
                for copy in copies {
                    let digest = text_digest(&copy.text);
                    lock.record_export(
                        copy.tool,
                        &copy.name,
                        Exported {
                            digest,
                            ..copy.record
                        },
                    );
                }
            }
            Err(error) => outcome
                .refusals
                .extend(copies.into_iter().map(|it| (it.path, error.clone()))),
        }
    }
    Ok(outcome)
}

impl Outcome {
    /// Gives each copy that is still in conflict the reason why its edit was not taken.
    pub fn explain_refusals(&self, items: &mut [ExportItem]) {
        for item in items.iter_mut().filter(|it| it.status.is_failure()) {
            if let Some(error) = self.refusals.get(&item.destination_path) {
                item.status = match error.code {
                    ErrorCode::Blocked => ExportStatus::Blocked,
                    _ => ExportStatus::Conflict,
                };
                item.hold = Some(Hold::Other);
                item.detail = Some(message![
                    "the edit was not taken back, since ",
                    files::describe_error(error)
                ]);
            }
        }
    }
}

impl Edited {
    fn read(
        project: &Project,
        request: &ExportRequest,
        lock: &Lock,
        row: &Row,
        tool: Tool,
    ) -> Option<Self> {
        let name = target_name(&row.name, tool)?;
        let path = discovery::export_path(tool, request.scope, &name, project);
        let text = normalize_newlines(&read_text(&path).ok()?).into_owned();
        let digest = text_digest(&text);
        let record = lock.exported(tool, &name, Some(&digest))?;
        (is_copy_of(record, row) && record.digest != digest).then(|| Self {
            record: record.clone(),
            path: disk::path_text(&path),
            tool,
            name,
            text,
        })
    }
}

impl Taker<'_> {
    /// The agent with the edits of all its `copies`. `None` if it has them already.
    fn take(
        &self,
        subject: &Subject<'_>,
        copies: &[Edited],
        lock: &Lock,
    ) -> Result<Option<(Agent, TakenBack)>> {
        let (row, path) = (subject.row, subject.path());
        let bytes = write::read_existing(path)?.unwrap_or_default();
        let text = normalize_newlines(&source::decode(&bytes).text).into_owned();
        let original = SourceText {
            row,
            agent: &subject.agent,
            text: &text,
        };

        let (mut revised, mut from) = (text.clone(), Vec::new());
        for copy in copies {
            let write = |agent: &Agent| {
                Exporter::new(self.project).text_of_copy(
                    row,
                    agent,
                    copy.tool,
                    self.request.scope,
                    lock,
                )
            };
            let unedited = write(&subject.agent);
            if unedited == copy.text {
                continue;
            }
            if row.source.layout == Layout::Configuration || subject.names_other_files() {
                return Err(refusal("its source is not a file of its own"));
            }
            if text_digest(&unedited) != copy.record.digest {
                return Err(refusal("its source has changed too"));
            }
            let edited = EditedCopy {
                tool: copy.tool,
                unedited: &unedited,
                edited: &copy.text,
            };
            let with_edit = edits::carry(&original, &edited, &self.models, &write)
                .map_err(|why| refusal(&why))?;
            revised = edits::merge(&text, &revised, &with_edit)
                .ok_or_else(|| rival_edits(row, copies))?;
            from.push(copy.tool);
        }
        if from.is_empty() {
            return Ok(None);
        }
        let agent = original.read(&revised).map_err(|why| refusal(&why))?;
        let gains = edits::gains(&subject.agent, &agent);
        if !gains.is_empty() && !self.request.allow_wider {
            let message = format!("the source would gain {}", gains.join(", "));
            let hint = message![RequestOption::AllowWider, " accepts that"];
            return Err(Error::new(ErrorCode::Blocked, message).with_hint(hint));
        }
        let taken = TakenBack {
            name: row.name.clone(),
            source_path: row.source_path.clone(),
            fingerprint: review::fingerprint(&(&row.source_path, &text, &revised))?,
            diff: files::diff(Some(&text), &revised),
            from,
            gains,
        };
        review::require_reviewed(self.request.reviewed.as_ref(), &taken.fingerprint)?;
        self.save(row, &bytes, &revised)?;
        Ok(Some((agent, taken)))
    }

    fn save(&self, row: &Row, old: &[u8], text: &str) -> Result<()> {
        let path = Path::new(&row.source_path);
        let Some(writer) = self.writer else {
            return self.check.write(path);
        };
        writer.apply(Change {
            name: Some(&row.name),
            path,
            expected: Some(&rolecall_formats::digest::of_bytes(old)),
            content: Some(&layout::like(old, text)),
        })
    }
}

fn refusal(why: &str) -> Error {
    let hint = message![
        "make it in the source, then overwrite the copy with ",
        RequestOption::Replace
    ];
    Error::new(ErrorCode::Conflict, why).with_hint(hint)
}

fn rival_edits(row: &Row, copies: &[Edited]) -> Error {
    let command = format!(
        "rolecall sync --take-back {}:{}",
        copies[0].tool, copies[0].name
    );
    let hint = Message::either(
        format!("name the one to take, as in `{command}`"),
        "make the edit in the source",
    );
    let message = format!("the copies of `{}` were edited in the same place", row.name);
    Error::new(ErrorCode::Conflict, message).with_hint(hint)
}
