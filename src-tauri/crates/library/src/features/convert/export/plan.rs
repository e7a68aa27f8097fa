//! Decides what happens to each copy, and stages it at once so that no text is kept in memory.

use std::cell::{Cell, LazyCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rolecall_formats::convert::export::{self, Conversion, Export, target_name};
use rolecall_formats::convert::models::Models;
use rolecall_formats::definition::Provenance;
use rolecall_formats::format::Scope;
use rolecall_formats::message::{Message, RequestOption};
use rolecall_formats::{foreign, message};

use super::coverage::{Coverage, Purpose, Want};
use super::destination::Destination;
use super::item::{Found, Hold, Planned, Record};
use super::renames::Predecessors;
use super::sources::ImportSources;
use super::subject::Subject;
use super::target::{Target, file_id};
use super::verified::{Proof, Verified};
use super::{ExportMode, ExportPreview, ExportRequest, ExportStatus, Exporter, stale};
use crate::agents::foreign::Reach;
use crate::agents::rows::Row;
use crate::features::convert::lock::Lock;
use crate::features::convert::origin::Origins;
use crate::features::convert::{files, review};
use crate::sources::copies::Exported;
use crate::store::existing::Existing;
use crate::store::lock::text_digest;
use crate::store::write::{Change, WriteCheck, Writer};
use crate::{Project, Result};

pub(super) struct Planner<'a> {
    pub project: &'a Project,
    pub coverage: &'a Coverage<'a>,
    pub request: &'a ExportRequest,
    pub targets: &'a [Target<'a>],
    pub lock: &'a Lock,
    pub models: Models,
    /// The provenance of each imported definition, by its row's ID.
    pub origins: HashMap<i64, Provenance>,
    pub sources: ImportSources,
    pub predecessors: Predecessors<'a>,
    pub verified: Verified<'a>,
    pub check: &'a WriteCheck<'a>,
    /// Absent in a dry run.
    pub writer: Option<&'a Writer<'a>>,
}

/// A copy that has yet to be compared with its agent.
struct Pending<'a> {
    target: &'a Target<'a>,
    want: Want,
    name: String,
    path: PathBuf,
    proof: Option<Proof>,
}

/// An agent as it would be written for one target.
pub(super) struct NewCopy {
    pub text: String,
    /// What the lock file would hold of it, with only the gains that are already accepted.
    pub record: Exported,
    pub unaccepted: Vec<String>,
}

impl Planner<'_> {
    /// An item for each target that the agent has, or should have, a copy in.
    pub fn plan<'r>(&self, row: &'r Row) -> Vec<Planned<'r>> {
        let stands_alone =
            self.verified.stands_alone(row) && !self.coverage.revised.contains_key(&row.id);
        let mut items = Vec::with_capacity(self.targets.len());
        let mut pending = Vec::new();
        for target in self.targets {
            let Some(want) = self.coverage.want_in(row, target.tool, self.lock) else {
                continue;
            };
            let Some(name) = target_name(&row.name, target.tool) else {
                let mut planned = Planned::of_agent(row, target.tool, None);
                let why = "its name has no Latin letter or digit to name a file with: rename it";
                planned.skip(ExportStatus::Blocked, why);
                items.push(planned);
                continue;
            };
            let path = target.path(&name);
            let mut planned = Planned::of_agent(row, target.tool, Some(&path));
            planned.is_shown = want == Want::Copy;
            planned.is_synced = self.coverage.is_synced(row, target.tool);
            let proof = self.verified.proof(self.lock, row, target, &name, &path);
            let proof = proof.filter(|_| stands_alone);
            if let Some(first) = target.claimant(&name).filter(|it| !std::ptr::eq(*it, row)) {
                let own = self.shown_path(Path::new(&row.source_path));
                let why = self.name_taken_by(Path::new(&first.source_path));
                planned.skip(
                    ExportStatus::Conflict,
                    message![own, " is left out, since ", why],
                );
            } else if self.request.is_brief && proof.is_some_and(|it| self.verified.holds(it)) {
                planned.item.status = ExportStatus::Unchanged;
                planned.item.gains = self.lock.export_records(target.tool, &name)[0]
                    .accepted
                    .clone();
                planned.found = Found::UntouchedCopy;
            } else {
                let copy = Pending {
                    target,
                    want,
                    name,
                    path,
                    proof,
                };
                pending.push((items.len(), copy));
            }
            items.push(planned);
        }
        if !pending.is_empty() {
            self.plan_pending(row, &pending, &mut items);
        }
        items
    }

    fn plan_pending(&self, row: &Row, pending: &[(usize, Pending<'_>)], items: &mut [Planned<'_>]) {
        let origin = self.origins.get(&row.id).map(|it| it.source_path.as_str());
        let mut subject = match Subject::read(self.project, row, origin) {
            Ok(subject) => subject,
            Err(error) => {
                for (position, copy) in pending {
                    let file = Destination::read(self.lock, copy.target, &copy.name, &copy.path);
                    items[*position].found = file.map_or(Found::Nothing, |file| file.found());
                    items[*position].fail(&error);
                }
                return;
            }
        };
        if let Some(revised) = self.coverage.revised.get(&row.id) {
            subject.agent = revised.clone();
        }
        let has_links = Cell::new(false);
        let exists = |path: &Path| {
            has_links.set(true);
            path.exists()
        };
        let conversion = Conversion::new(&subject.agent).with_links(subject.path(), &exists);
        let depends_on_other_files =
            LazyCell::new(|| has_links.get() || subject.names_other_files());
        for (position, copy) in pending {
            let planned = &mut items[*position];
            if let Err(error) = self.plan_file(planned, &subject, &conversion, copy) {
                planned.fail(&error);
            }
            let is_unchanged = planned.item.status == ExportStatus::Unchanged;
            let is_current = is_unchanged && copy.want == Want::Copy && planned.record.is_none();
            if is_current && copy.proof.is_some() && !*depends_on_other_files {
                planned.proof = copy.proof.filter(|it| !self.verified.holds(*it));
            }
            if self.request.is_brief {
                let fields = &mut planned.item.fields;
                fields.retain(|fate| !is_unchanged && (fate.cause.is_some() || self.is_preview()));
                fields.shrink_to_fit();
            }
        }
    }

    fn plan_file(
        &self,
        planned: &mut Planned<'_>,
        subject: &Subject<'_>,
        conversion: &Conversion<'_>,
        pending: &Pending<'_>,
    ) -> Result<()> {
        let (row, target) = (subject.row, pending.target);
        let file = &Destination::read(self.lock, target, &pending.name, &pending.path)?;
        if let Some(why) = self.own_source(subject, target, file) {
            planned.skip(ExportStatus::Source, why);
            return Ok(());
        }
        planned.found = file.found();
        let mut copy = self.convert(planned, subject, conversion, target, file);
        let is_current = file.holds(&copy.record.digest);
        if matches!(self.coverage.purpose, Purpose::Upkeep) {
            planned.excess = stale::excess(target.tool, file, &copy);
        }

        if !is_current && let Some(why) = self.source_of_another(row, file) {
            planned.skip(ExportStatus::Conflict, why);
            return Ok(());
        }
        if let blockers @ [_, ..] = &conversion.blockers()[..] {
            planned.skip(ExportStatus::Blocked, blockers.join("; "));
            return self.remove_if_wider(planned, file, &copy);
        }
        if pending.want == Want::NoWiderCopy {
            planned.item.detail =
                Some(format!("{} is no longer synced", target.tool.title()).into());
            self.narrow_stale_copy(planned, file, copy)?;
            planned.is_shown = planned.item.stale_copy.is_some();
            planned.item.status = stale::status_of(planned.item.stale_copy);
            return Ok(());
        }
        if self.has_standing_consent(planned, row, file, &copy) {
            copy.unaccepted.clear();
        }
        if let Some((hold, why)) = self.obstacle(row, target, file, &copy, is_current) {
            planned.hold(hold, why);
            return self.narrow_stale_copy(planned, file, copy);
        }
        if is_current && copy.unaccepted.is_empty() {
            planned.item.status = ExportStatus::Unchanged;
        } else {
            self.stage(planned, file, Some(&copy.text))?;
            planned.item.detail = self.note_on_deleted_source(row, file);
        }
        copy.record.accepted.clone_from(&planned.item.gains);
        if self.lock.export_records(target.tool, file.name) != std::slice::from_ref(&copy.record) {
            planned.record = Some(Record::Keep(file.name.to_owned(), copy.record));
        }
        Ok(())
    }

    /// Converts the agent, and gives the item what a person is told of that.
    fn convert(
        &self,
        planned: &mut Planned<'_>,
        subject: &Subject<'_>,
        conversion: &Conversion<'_>,
        target: &Target<'_>,
        file: &Destination<'_>,
    ) -> NewCopy {
        let destination = export::Destination {
            tool: target.tool,
            name: file.name,
            path: Some(file.path),
        };
        let mut export = conversion.write(&destination, &self.models);
        target.account_for_merge(&mut export, file.name, file.path);
        let Export {
            text,
            fields,
            gains,
        } = export;
        if self.is_preview() {
            planned.item.preview = preview(subject, target, file, &text);
        }
        let predecessor = match file.record {
            Some(_) => None,
            None => self.predecessors.of(target.tool, &text),
        };
        let is_accepted = |gain: &String| {
            file.accepts(gain) || predecessor.is_some_and(|it| it.record.accepted.contains(gain))
        };
        let (accepted, unaccepted) = gains.iter().cloned().partition(is_accepted);
        planned.succeeds = predecessor.map(|it| it.name.to_owned());
        planned.item.fields = fields;
        planned.item.gains = gains;
        NewCopy {
            record: Exported {
                name: subject.row.qualified_name(),
                scope: subject.row.scope,
                digest: text_digest(&text),
                accepted,
            },
            text,
            unaccepted,
        }
    }

    /// Why the copy may not be written, if anything stops it.
    fn obstacle(
        &self,
        row: &Row,
        target: &Target<'_>,
        file: &Destination<'_>,
        copy: &NewCopy,
        is_current: bool,
    ) -> Option<(Hold, Message)> {
        if !copy.unaccepted.is_empty() && !self.request.allow_wider {
            let gains = copy.unaccepted.join(", ");
            let why = if file.record.is_none() && is_current {
                format!("the file there gains {gains}, and the lock file has no record of it: restore the lock file from version control, or delete the file").into()
            } else {
                message![
                    "it would gain ",
                    gains,
                    ". To accept that, use ",
                    self.with_option(RequestOption::AllowWider, row, target)
                ]
            };
            return Some((Hold::Wider, why));
        }
        if let Some(rival) = target.rival(file.name, file.path) {
            return Some((Hold::Other, self.name_taken_by(rival)));
        }
        let (hold, cause) = match file.found() {
            _ if is_current || self.request.replace => return None,
            Found::Nothing | Found::UntouchedCopy => return None,
            Found::EditedCopy => (Hold::Edited, "it was edited after Rolecall wrote it"),
            Found::OtherFile => (Hold::NotACopy, "Rolecall did not write this file"),
        };
        let remedy = " overwrites it, and keeps it in history";
        let replace = self.with_option(RequestOption::Replace, row, target);
        Some((hold, message![cause, ": ", replace, remedy]))
    }

    /// How to have the copy written with `option`. A rename has no such options, so there it takes a second command.
    fn with_option(&self, option: RequestOption, row: &Row, target: &Target<'_>) -> Message {
        if !matches!(self.coverage.purpose, Purpose::Rename(_)) {
            return option.into();
        }
        let command = match self.coverage.is_synced(row, target.tool) {
            true => format!("sync {}", row.reference),
            false => format!("agents export {} --to {}", row.reference, target.tool),
        };
        let scope = match self.request.scope {
            Scope::User => " --scope user",
            _ => "",
        };
        format!("`rolecall {command}{scope} --{option}`").into()
    }

    fn name_taken_by(&self, other: &Path) -> Message {
        let path = self.shown_path(other);
        format!("{path} has the same name there: rename one of them").into()
    }

    pub fn shown_path(&self, path: &Path) -> String {
        Origins::new(self.project).stored_path(path, self.request.scope)
    }

    /// The reason to write nothing, if the copy would lie beside the agent's source, or through a link be it.
    fn own_source(
        &self,
        subject: &Subject<'_>,
        target: &Target<'_>,
        file: &Destination<'_>,
    ) -> Option<String> {
        let has_taken_its_place = |source: &&Path| {
            let (name, scope) = (&subject.row.name, self.request.scope);
            subject.row.tool.is_none()
                && Exporter::new(self.project).is_untouched_export_of(
                    name,
                    source,
                    target.tool,
                    scope,
                    self.lock,
                )
        };
        let source = subject.source.as_deref();
        let is_beside_source = source
            .filter(|it| target.loads(it, file.name))
            .is_some_and(|it| !has_taken_its_place(&it));
        let is_own_file =
            || file.existing.is_some() && file_id(file.path) == file_id(subject.path());
        if !is_beside_source && !is_own_file() {
            return None;
        }
        let original = self.shown_path(source.unwrap_or(file.path));
        Some(format!("it came from {original}, which is left alone"))
    }

    /// The reason to leave the file alone, if a definition other than `row` was imported from it.
    fn source_of_another(&self, row: &Row, file: &Destination<'_>) -> Option<String> {
        let mut importers = self.sources.importers(&file.real_path).iter();
        let importer = importers.find(|it| row.tool.is_some() || !it.is(&row.name, row.scope))?;
        Some(format!(
            "{} was imported from this file, so it is never written over: rename `{}`",
            importer.described(),
            row.name
        ))
    }

    /// Someone who deleted the file that a definition was imported from may not expect it back.
    fn note_on_deleted_source(&self, row: &Row, file: &Destination<'_>) -> Option<Message> {
        let origin = self
            .origins
            .get(&row.id)
            .filter(|_| file.existing.is_none())?;
        let is_its_place = self.project.root().join(&origin.source_path) == file.path;
        let note = "it takes the place of its deleted source: if the agent should be gone, delete the imported agent too";
        is_its_place.then(|| note.into())
    }

    fn is_preview(&self) -> bool {
        self.request.mode == ExportMode::Preview
    }

    /// Stages the file's new `text`, or its removal. A dry run checks that it could.
    pub fn stage(
        &self,
        planned: &mut Planned<'_>,
        file: &Destination<'_>,
        text: Option<&str>,
    ) -> Result<()> {
        let expected = file.existing.as_ref().map(|file| file.digest.as_str());
        let item = &mut planned.item;
        if self.is_preview() || self.request.reviewed.is_some() {
            let change = (&item.destination_path, expected, text, &item.gains);
            let fingerprint = review::fingerprint(&change)?;
            review::require_reviewed(self.request.reviewed.as_ref(), &fingerprint)?;
            item.fingerprint = Some(fingerprint);
        }
        match (self.writer, text) {
            (None, Some(_)) => self.check.write(file.path)?,
            (None, None) => self.check.delete(file.path)?,
            (Some(writer), _) => {
                let text = text.map(|text| Existing::successor(file.existing.as_ref(), text));
                // History is for what a person wrote. Undo keeps a generated copy for as long as it needs it.
                let is_persons = matches!(file.found(), Found::EditedCopy | Found::OtherFile);
                let change = Change {
                    name: is_persons.then_some(&item.name),
                    path: file.path,
                    expected,
                    content: text.as_deref().map(str::as_bytes),
                };
                planned.staged = Some(writer.stage(change)?.into());
            }
        }
        planned.changed_file = Some(file.real_path.clone());
        Ok(())
    }
}

/// The authority after is read back from the text, as any file of that tool would be.
fn preview(
    subject: &Subject<'_>,
    target: &Target<'_>,
    file: &Destination<'_>,
    text: &str,
) -> Option<Box<ExportPreview>> {
    let exported = foreign::read(target.tool, "", text).pop()?.ok()?;
    let diff = files::diff(file.existing.as_ref().map(|file| &*file.text), text);
    Some(Box::new(ExportPreview {
        before: subject.reach(),
        after: Reach::of_agent(&exported),
        diff,
    }))
}
