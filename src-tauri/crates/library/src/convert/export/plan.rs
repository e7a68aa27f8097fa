//! Decides what happens to each exported file, and stages it at once so that no text is kept in memory.

use std::path::{Path, PathBuf};

use rolecall_formats::convert::export::{self, Export};
use rolecall_formats::definition::Definition;
use rolecall_formats::foreign;
use rolecall_formats::format::Tool;

use super::item::{Planned, Record};
use super::target::{Target, is_same_file};
use super::{ExportMode, ExportPreview, ExportRequest, ExportStatus};
use crate::convert::Reach;
use crate::convert::files::{self, Existing};
use crate::convert::lock::{Exported, Lock, export_digest};
use crate::rows::Row;
use crate::write::{Change, Writer};
use crate::{Project, Result};

pub(super) struct Planner<'a> {
    pub project: &'a Project,
    pub request: &'a ExportRequest,
    pub targets: Vec<Target<'a>>,
    pub lock: &'a Lock,
    /// Absent in a dry run.
    pub writer: Option<&'a Writer<'a>>,
}

/// A definition that is being exported.
struct Subject<'a> {
    row: &'a Row,
    definition: &'a Definition,
    /// The real path of the file that it was imported or converted from.
    source: Option<PathBuf>,
}

impl Planner<'_> {
    pub fn plan(&self, row: &Row) -> Vec<Planned> {
        let resolved = self.project.read_row(row);
        let subject = resolved.as_ref().map(|resolved| {
            let definition = &resolved.snapshot.definition;
            let origin = definition.import.as_ref().map(|origin| &origin.source_path);
            let source = row.tool.map(|_| &row.source_path).or(origin);
            Subject {
                row,
                definition,
                source: source
                    .and_then(|it| dunce::canonicalize(self.project.root().join(it)).ok()),
            }
        });
        let plan_for = |target: &Target<'_>| {
            let target_name = export::target_name(&row.name, target.tool);
            let path = target_name.as_ref().map(|name| {
                self.project
                    .export_path(target.tool, self.request.scope, name)
            });
            let mut planned = Planned::new(
                &row.name,
                target.tool,
                path.as_deref(),
                ExportStatus::Written,
            );
            match (&subject, target_name.zip(path)) {
                (Err(error), _) => planned.fail(error),
                (_, None) => planned.settle(
                    ExportStatus::Blocked,
                    "no portable name can be made from its name: rename it",
                ),
                (Ok(subject), Some((name, path))) => {
                    if let Err(error) = self.decide(&mut planned, subject, target, name, &path) {
                        planned.fail(&error);
                    }
                }
            }
            planned
        };
        self.targets.iter().map(plan_for).collect()
    }

    fn decide(
        &self,
        planned: &mut Planned,
        subject: &Subject<'_>,
        target: &Target<'_>,
        name: String,
        path: &Path,
    ) -> Result<()> {
        let existing = Existing::read(path)?;
        if self.would_touch_source(subject, target, &name, existing.as_ref().map(|_| path)) {
            let original = subject.source.as_deref().unwrap_or(path);
            let original = self.project.stored_path(original, self.request.scope);
            planned.settle(
                ExportStatus::Source,
                format!("it came from {original}, which is left alone"),
            );
            return Ok(());
        }
        let mut export = export::export(subject.definition, &name, target.tool);
        target.account_for_merge(&mut export, &name, path);
        let Export {
            text,
            fields,
            gains,
        } = export;
        if self.request.mode == ExportMode::Preview {
            planned.item.preview =
                preview(subject.definition, target.tool, existing.as_ref(), &text);
        }
        let record = self.lock.exported(target.tool, &name);
        let is_accepted = |gain: &String| {
            self.request.allow_wider || record.is_some_and(|it| it.accepted.contains(gain))
        };
        let unaccepted: Vec<_> = gains
            .iter()
            .filter(|gain| !is_accepted(gain))
            .map(String::as_str)
            .collect();
        let digest = export_digest(&text);
        let found_digest = existing.as_ref().map(|file| export_digest(&file.text));
        let is_edited = found_digest
            .as_ref()
            .is_some_and(|found| *found != digest && record.is_none_or(|it| it.digest != *found));

        if !unaccepted.is_empty() {
            let stale = if record.is_some() && existing.is_some() {
                ". Until then the earlier export stays"
            } else {
                ""
            };
            let why = format!(
                "it would gain {}: --allow-wider writes the closest restriction there is{stale}",
                unaccepted.join(", ")
            );
            planned.settle(ExportStatus::Blocked, why);
        } else if let Some(rival) = target.rival(subject.row, &name, path) {
            planned.settle(
                ExportStatus::Conflict,
                format!(
                    "{} has the same name there: rename one of them",
                    rival.source_path
                ),
            );
        } else if is_edited && !self.request.replace {
            let why = if record.is_some() {
                "it was edited after it was exported"
            } else {
                "Rolecall did not write this file"
            };
            planned.settle(
                ExportStatus::Conflict,
                format!("{why}: --replace overwrites it, and keeps it in history"),
            );
        } else {
            if found_digest.as_ref() == Some(&digest) {
                planned.item.status = ExportStatus::Unchanged;
            } else {
                let text = Existing::successor(existing.as_ref(), &text);
                self.stage(planned, path, existing.as_ref(), Some(&text))?;
            }
            let Row { scope, .. } = *subject.row;
            planned.record = Some(Record::Keep(
                name,
                Exported {
                    name: subject.row.reference(),
                    scope,
                    digest,
                    accepted: gains.clone(),
                },
            ));
        }
        (planned.item.fields, planned.item.gains) = (fields, gains);
        Ok(())
    }

    /// Whether the export would lie beside the definition's source, or through a link be the definition itself.
    fn would_touch_source(
        &self,
        subject: &Subject<'_>,
        target: &Target<'_>,
        name: &str,
        existing: Option<&Path>,
    ) -> bool {
        let source = subject.source.as_deref().filter(|source| {
            !self.project.is_export_of(
                &subject.row.name,
                source,
                target.tool,
                self.request.scope,
                self.lock,
            )
        });
        let mut originals = source
            .into_iter()
            .chain([Path::new(&subject.row.source_path)]);
        source.is_some_and(|source| target.loads(source, name))
            || existing.is_some_and(|path| originals.any(|original| is_same_file(path, original)))
    }

    pub fn stage(
        &self,
        planned: &mut Planned,
        path: &Path,
        existing: Option<&Existing>,
        text: Option<&str>,
    ) -> Result<()> {
        if let Some(writer) = self.writer {
            let (name, expected) = (
                Some(planned.item.name.as_str()),
                existing.map(|file| file.digest.as_str()),
            );
            planned.staged = Some(
                writer
                    .stage(Change {
                        name,
                        path,
                        expected,
                        content: text.map(str::as_bytes),
                    })?
                    .into(),
            );
        }
        Ok(())
    }
}

/// The authority after is read back from the text, as any file of that tool would be.
fn preview(
    definition: &Definition,
    target: Tool,
    existing: Option<&Existing>,
    text: &str,
) -> Option<Box<ExportPreview>> {
    let exported = foreign::read(target, "", text).pop()?.ok()?;
    let diff = files::diff(existing.map(|file| &*file.text), text);
    Some(Box::new(ExportPreview {
        before: Reach::of(definition),
        after: Reach::of_agent(&exported),
        diff,
    }))
}
