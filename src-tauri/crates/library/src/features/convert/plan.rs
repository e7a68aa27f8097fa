//! The plan of one import or refresh, and the writing of such plans.

use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;
use rolecall_formats::convert::FieldFate;
use rolecall_formats::definition::Definition;
use rolecall_formats::format::{Format, Scope};
use rolecall_formats::message::Message;
use rolecall_formats::{digest, v1};
use serde::Serialize;
use ts_rs::TS;

use super::{files, review};
use crate::agents::foreign::Reach;
use crate::store::write::{self, Change, Staged, WriteCheck, Writer, layout};
use crate::{Error, ErrorCode, Result};

rolecall_formats::keywords! {
    pub enum PlanStatus {
        /// It was imported before, and the source has not changed.
        UpToDate = "up-to-date",
        Ready = "ready",
        Conflict = "conflict",
        Blocked = "blocked",
    }
}

/// What an import or a refresh of one agent would do, or did.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ImportPlan {
    pub schema_version: u32,
    pub name: String,
    pub source_tool: Format,
    pub source_path: String,
    pub source_digest: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_name: Option<String>,
    pub target_scope: Scope,
    pub destination_path: String,
    pub status: PlanStatus,
    pub fields: Vec<FieldFate>,
    /// Why it is a conflict, or blocked.
    pub diagnostics: Vec<Message>,
    pub warnings: Vec<String>,
    /// What OpenWaggle itself would refuse. These join the `warnings` of whoever needs them.
    #[serde(skip)]
    pub(super) openwaggle_warnings: Vec<String>,
    /// What it would add to the authority of the definition that it replaces.
    pub gains: Vec<String>,
    /// Whether `before` describes a definition that the import replaces, instead of the source.
    pub replaces: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Reach>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Reach>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document: Option<Definition>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub existing_content_digest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// The file digest of what was written. Absent while nothing is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content_digest: Option<String>,
    /// Identifies the change that a ready plan makes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// The file's new text, when that is not its document written afresh.
    #[serde(skip)]
    pub(super) text: Option<String>,
}

impl ImportPlan {
    /// The error for a single plan that was to be applied and was not.
    pub fn refusal(&self) -> Error {
        let (code, verb) = match self.status {
            PlanStatus::Conflict => (ErrorCode::Conflict, "is in conflict"),
            _ => (ErrorCode::Blocked, "is blocked"),
        };
        Error::new(
            code,
            format!(
                "`{}` {verb}: {}",
                self.name,
                Message::join(&self.diagnostics, "; ")
            ),
        )
        .with_hint("nothing was written; --dry-run shows the whole plan")
    }

    pub(super) fn raise(&mut self, status: PlanStatus, why: impl Into<Message>) {
        self.status = self.status.max(status);
        self.diagnostics.push(why.into());
    }

    pub(super) fn fail(&mut self, error: &Error) {
        self.content_digest = None;
        let status = if error.code == ErrorCode::Conflict {
            PlanStatus::Conflict
        } else {
            PlanStatus::Blocked
        };
        self.raise(status, files::describe_error(error));
    }

    /// The last step of planning, so that a dry run is refused wherever the write would be.
    pub(super) fn confirm(&mut self, check: &WriteCheck<'_>, reviewed: Option<&HashSet<String>>) {
        if self.status != PlanStatus::Ready {
            return;
        }
        let change = (
            &self.destination_path,
            &self.existing_content_digest,
            &self.source_digest,
            self.document.as_ref().map(digest::baseline),
        );
        let confirmed = review::fingerprint(&change).and_then(|fingerprint| {
            review::require_reviewed(reviewed, &fingerprint)?;
            check.write(Path::new(&self.destination_path))?;
            Ok(fingerprint)
        });
        match confirmed {
            Ok(fingerprint) => self.fingerprint = Some(fingerprint),
            Err(error) => self.fail(&error),
        }
    }

    fn stage(&mut self, writer: &Writer<'_>, text: &str) -> Result<Staged> {
        let (path, expected) = (
            Path::new(&self.destination_path),
            self.existing_content_digest.as_deref(),
        );
        let replaced = if expected.is_some() {
            write::read_existing(path)?
        } else {
            None
        };
        let content = layout::like(&replaced.unwrap_or_default(), text);
        self.content_digest = Some(digest::of_bytes(&content));
        writer.stage(Change {
            name: Some(&self.name),
            path,
            expected,
            content: Some(&content),
        })
    }
}

/// Writes the plans that are ready, as one batch.
pub(super) fn apply(writer: &Writer<'_>, plans: &mut [ImportPlan]) -> Result<()> {
    let stage = |plan: &mut ImportPlan| {
        let text = plan
            .text
            .take()
            .or_else(|| plan.document.as_ref().map(v1::write))?;
        plan.stage(writer, &text)
            .map_err(|error| plan.fail(&error))
            .ok()
    };
    let staged = plans
        .par_iter_mut()
        .filter(|plan| plan.status == PlanStatus::Ready)
        .filter_map(stage)
        .collect();
    let waiting = plans
        .iter_mut()
        .filter(|plan| plan.content_digest.is_some());
    for (plan, outcome) in waiting.zip(writer.commit(staged)?) {
        if let Err(error) = outcome {
            plan.fail(&error);
        }
    }
    Ok(())
}
