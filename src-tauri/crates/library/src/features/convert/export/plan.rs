//! Decides what happens to each exported file, and stages it at once so that no text is kept in memory.

use std::path::{Path, PathBuf};

use rolecall_formats::convert::copy::Difference;
use rolecall_formats::convert::export::{self, Export};
use rolecall_formats::definition::Definition;
use rolecall_formats::format::Tool;
use rolecall_formats::message::{Message, RequestOption};
use rolecall_formats::{foreign, message};

use super::item::{Planned, Record, StaleCopy};
use super::sources::ImportSources;
use super::target::{Target, is_same_file};
use super::{ExportMode, ExportPreview, ExportRequest, ExportStatus, Exporter};
use crate::agents::foreign::Reach;
use crate::agents::resolve::Resolver;
use crate::agents::rows::Row;
use crate::features::convert::files;
use crate::features::convert::lock::Lock;
use crate::features::convert::origin::Origins;
use crate::features::convert::review;
use crate::sources::copies::Exported;
use crate::store::existing::Existing;
use crate::store::lock::text_digest;
use crate::store::write::{Change, WriteCheck, Writer};
use crate::{Project, Result};

pub(super) struct Planner<'a> {
    pub project: &'a Project,
    pub request: &'a ExportRequest,
    pub targets: Vec<Target<'a>>,
    pub lock: &'a Lock,
    pub sources: ImportSources,
    pub check: &'a WriteCheck<'a>,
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

/// Where an export goes, and what is there now.
pub(super) struct Destination<'a> {
    /// What the target calls the agent.
    pub name: &'a str,
    pub path: &'a Path,
    pub existing: Option<Existing>,
    /// The existing file's [`text_digest`].
    digest: Option<String>,
    pub record: Option<&'a Exported>,
}

impl<'a> Destination<'a> {
    pub fn read(lock: &'a Lock, target: Tool, name: &'a str, path: &'a Path) -> Result<Self> {
        let existing = Existing::read(path)?;
        let digest = existing.as_ref().map(|file| text_digest(&file.text));
        Ok(Self {
            name,
            path,
            record: lock.exported(target, name, digest.as_deref()),
            existing,
            digest,
        })
    }

    /// Whether the file is just as Rolecall wrote it.
    pub fn is_untouched(&self) -> bool {
        self.record.is_some_and(|record| self.holds(&record.digest))
    }

    fn holds(&self, digest: &str) -> bool {
        self.digest.as_deref() == Some(digest)
    }
}

impl Planner<'_> {
    pub fn plan(&self, row: &Row) -> Vec<Planned> {
        let resolved = Resolver::new(self.project).read_row(row);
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
                Exporter::new(self.project).export_path(target.tool, self.request.scope, name)
            });
            let mut planned = Planned::new(
                &row.name,
                target.tool,
                path.as_deref(),
                ExportStatus::Written,
            );
            match (&subject, target_name.zip(path)) {
                (Err(error), _) => planned.fail(error),
                (_, None) => planned.skip(
                    ExportStatus::Blocked,
                    "no portable name can be made from its name: rename it",
                ),
                (Ok(subject), Some((name, path))) => {
                    let outcome = Destination::read(self.lock, target.tool, &name, &path)
                        .and_then(|file| self.plan_file(&mut planned, subject, target, &file));
                    if let Err(error) = outcome {
                        planned.fail(&error);
                    }
                }
            }
            planned
        };
        self.targets.iter().map(plan_for).collect()
    }

    fn plan_file(
        &self,
        planned: &mut Planned,
        subject: &Subject<'_>,
        target: &Target<'_>,
        file: &Destination<'_>,
    ) -> Result<()> {
        let Subject { row, .. } = subject;
        if self.would_touch_own_source(subject, target, file) {
            let original = subject.source.as_deref().unwrap_or(file.path);
            let original = Origins::new(self.project).stored_path(original, self.request.scope);
            let why = format!("it came from {original}, which is left alone");
            planned.skip(ExportStatus::Source, why);
            return Ok(());
        }
        let mut export = export::export(subject.definition, file.name, target.tool);
        target.account_for_merge(&mut export, file.name, file.path);
        let Export {
            text,
            fields,
            gains,
        } = export;
        if self.request.mode == ExportMode::Preview {
            planned.item.preview = preview(subject.definition, target.tool, file, &text);
        }
        let (accepted, unaccepted): (Vec<_>, Vec<_>) = gains
            .iter()
            .cloned()
            .partition(|gain| self.lock.accepts(target.tool, file.name, gain));
        planned.item.fields = fields;
        planned.item.gains = gains;
        let mut record = Exported {
            name: row.qualified_name(),
            scope: row.scope,
            digest: text_digest(&text),
            accepted,
        };
        let is_current = file.holds(&record.digest);

        if !is_current && let Some(why) = self.source_of_another(row, file) {
            planned.skip(ExportStatus::Conflict, why);
            return Ok(());
        }
        if let Some((status, why)) = self.obstacle(row, target, file, &unaccepted, is_current) {
            planned.skip(status, why);
            return self.narrow_stale_copy(planned, file, &text, record);
        }
        if is_current && unaccepted.is_empty() {
            planned.item.status = ExportStatus::Unchanged;
        } else {
            self.stage(planned, file, Some(&text))?;
        }
        record.accepted.clone_from(&planned.item.gains);
        planned.record = Some(Record::Keep(file.name.to_owned(), record));
        Ok(())
    }

    /// Why the export may not be written, if anything stops it.
    fn obstacle(
        &self,
        row: &Row,
        target: &Target<'_>,
        file: &Destination<'_>,
        unaccepted: &[String],
        is_current: bool,
    ) -> Option<(ExportStatus, Message)> {
        if !unaccepted.is_empty() && !self.request.allow_wider {
            let gains = unaccepted.join(", ");
            let why = if file.record.is_none() && is_current {
                format!("the file there gains {gains}, and the lock file has no record of it: restore the lock file from version control, or delete the file").into()
            } else {
                message![
                    "it would gain ",
                    gains,
                    ": ",
                    RequestOption::AllowWider,
                    " writes the closest restriction there is"
                ]
            };
            return Some((ExportStatus::Blocked, why));
        }
        if let Some(rival) = target.rival(row, file.name, file.path) {
            let path = &rival.source_path;
            let why = format!("{path} has the same name there: rename one of them");
            return Some((ExportStatus::Conflict, why.into()));
        }
        let is_edited = file.existing.is_some() && !is_current && !file.is_untouched();
        if is_edited && !self.request.replace {
            let cause = match file.record {
                Some(_) => "it was edited after it was exported",
                None => "Rolecall did not write this file",
            };
            let why = message![
                cause,
                ": ",
                RequestOption::Replace,
                " overwrites it, and keeps it in history"
            ];
            return Some((ExportStatus::Conflict, why));
        }
        None
    }

    /// An export that is held back must not leave an earlier one that allows more. That copy is replaced if
    /// the new text adds nothing to it, which needs no consent, and is removed otherwise.
    fn narrow_stale_copy(
        &self,
        planned: &mut Planned,
        file: &Destination<'_>,
        text: &str,
        record: Exported,
    ) -> Result<()> {
        let is_own_copy =
            file.is_untouched() && file.record.is_some_and(|it| it.name == record.name);
        let Some(copy) = file.existing.as_ref().filter(|_| is_own_copy) else {
            return Ok(());
        };
        let difference = Difference::between(planned.item.target, &copy.text, text);
        let Some(difference) = difference.filter(|it| !it.only_in_copy.is_empty()) else {
            return Ok(());
        };
        let name = file.name.to_owned();
        let (fate, text, record) = if difference.only_in_export.is_empty() {
            (StaleCopy::Narrowed, Some(text), Record::Keep(name, record))
        } else {
            (StaleCopy::Removed, None, Record::Forget(name))
        };
        self.stage(planned, file, text)?;
        planned.record = Some(record);
        planned.item.stale_copy = Some(fate);
        let consequence = format!(
            ". The earlier export, which allows {}, is {fate}",
            difference.only_in_copy.join(", ")
        );
        let cause = planned.item.detail.take().unwrap_or_default();
        planned.item.detail = Some(cause.then(consequence));
        Ok(())
    }

    /// Whether the export would lie beside the definition's source, or through a link be the definition itself.
    fn would_touch_own_source(
        &self,
        subject: &Subject<'_>,
        target: &Target<'_>,
        file: &Destination<'_>,
    ) -> bool {
        let source = subject.source.as_deref().filter(|source| {
            !Exporter::new(self.project).is_untouched_export_of(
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
        source.is_some_and(|source| target.loads(source, file.name))
            || (file.existing.is_some() && originals.any(|it| is_same_file(file.path, it)))
    }

    /// The reason to leave the file alone, if a definition other than `row` was imported from it.
    fn source_of_another(&self, row: &Row, file: &Destination<'_>) -> Option<String> {
        let mut importers = self.sources.importers(file.path).iter();
        let importer = importers.find(|importer| !importer.is(&row.name, row.scope))?;
        Some(format!(
            "{} was imported from this file, so it is never written over: rename `{}`",
            importer.described(),
            row.name
        ))
    }

    /// Stages the file's new `text`, or its removal. A dry run goes through the same checks.
    pub fn stage(
        &self,
        planned: &mut Planned,
        file: &Destination<'_>,
        text: Option<&str>,
    ) -> Result<()> {
        let expected = file.existing.as_ref().map(|file| file.digest.as_str());
        let item = &mut planned.item;
        if self.request.mode == ExportMode::Preview || self.request.reviewed.is_some() {
            let change = (&item.destination_path, expected, text, &item.gains);
            let fingerprint = review::fingerprint(&change)?;
            review::require_reviewed(self.request.reviewed.as_ref(), &fingerprint)?;
            item.fingerprint = Some(fingerprint);
        }
        match text {
            Some(_) => self.check.write(file.path)?,
            None => self.check.delete(file.path)?,
        }
        if let Some(writer) = self.writer {
            let text = text.map(|text| Existing::successor(file.existing.as_ref(), text));
            let change = Change {
                name: Some(&item.name),
                path: file.path,
                expected,
                content: text.as_deref().map(str::as_bytes),
            };
            planned.staged = Some(writer.stage(change)?.into());
        }
        Ok(())
    }
}

/// The authority after is read back from the text, as any file of that tool would be.
fn preview(
    definition: &Definition,
    target: Tool,
    file: &Destination<'_>,
    text: &str,
) -> Option<Box<ExportPreview>> {
    let exported = foreign::read(target, "", text).pop()?.ok()?;
    let diff = files::diff(file.existing.as_ref().map(|file| &*file.text), text);
    Some(Box::new(ExportPreview {
        before: Reach::of(definition),
        after: Reach::of_agent(&exported),
        diff,
    }))
}
