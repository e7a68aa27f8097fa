//! Decides what happens to each exported file, and stages it at once so that no text is kept in memory.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rolecall_formats::convert::export::{self, Export};
use rolecall_formats::definition::Definition;
use rolecall_formats::foreign;
use rolecall_formats::format::Tool;

use super::{ExportItem, ExportMode, ExportPreview, ExportRequest, ExportStatus};
use crate::convert::Reach;
use crate::convert::files::{self, Existing};
use crate::convert::lock::{Exported, Lock, export_digest};
use crate::rows::Row;
use crate::write::{Change, Staged, Writer};
use crate::{Project, Result, disk};

pub(super) struct Planned {
    pub item: ExportItem,
    /// False for the record of a file that is already gone.
    pub is_shown: bool,
    pub staged: Option<Box<Staged>>,
    pub record: Option<Record>,
}

/// A change to the lock file, under the name that the agent has in the target.
pub(super) enum Record {
    Keep(String, Exported),
    Forget(String),
}

pub(super) struct Planner<'a> {
    project: &'a Project,
    request: &'a ExportRequest,
    targets: Vec<Target<'a>>,
    lock: &'a Lock,
    writer: Option<&'a Writer<'a>>,
}

struct Target<'a> {
    tool: Tool,
    /// Where the tool keeps agents in this scope, with links resolved.
    places: Vec<PathBuf>,
    /// The files there, by the name that each declares.
    residents: HashMap<&'a str, Vec<&'a Row>>,
    /// The first definition to want each name.
    claims: HashMap<String, &'a Row>,
}

/// A definition that is being exported.
struct Subject<'a> {
    row: &'a Row,
    definition: &'a Definition,
    /// The real path of the file that it was imported or converted from.
    source: Option<PathBuf>,
}

impl<'a> Planner<'a> {
    pub fn new(
        project: &'a Project,
        request: &'a ExportRequest,
        targets: &[Tool],
        rows: &'a [Row],
        covered: &[&'a Row],
        lock: &'a Lock,
        writer: Option<&'a Writer<'a>>,
    ) -> Self {
        let target = |&tool: &Tool| {
            let places = project.tool_locations(tool, request.scope).into_iter();
            let mut residents = HashMap::<_, Vec<_>>::new();
            let is_there = |row: &&Row| {
                row.tool == Some(tool) && row.scope.is_in_project() == request.scope.is_in_project()
            };
            for row in rows.iter().filter(is_there).filter(|row| row.claims_name) {
                residents.entry(row.name.as_str()).or_default().push(row);
            }
            Target {
                tool,
                places: places.filter_map(|place| dunce::canonicalize(place.root).ok()).collect(),
                residents,
                claims: covered
                    .iter()
                    .rev()
                    .filter_map(|&row| Some((export::target_name(&row.name, tool)?, row)))
                    .collect(),
            }
        };
        Self { project, request, targets: targets.iter().map(target).collect(), lock, writer }
    }

    pub fn plan(&self, row: &Row) -> Vec<Planned> {
        let resolved = self.project.read_row(row);
        let subject = resolved.as_ref().map(|resolved| {
            let definition = &resolved.snapshot.definition;
            let origin = definition.import.as_ref().map(|origin| &origin.source_path);
            let source = row.tool.map(|_| &row.source_path).or(origin);
            Subject {
                row,
                definition,
                source: source.and_then(|it| dunce::canonicalize(self.project.root().join(it)).ok()),
            }
        });
        let plan_for = |target: &Target<'_>| {
            let target_name = export::target_name(&row.name, target.tool);
            let path = target_name
                .as_ref()
                .map(|name| self.project.export_path(target.tool, self.request.scope, name));
            let mut planned = Planned::new(&row.name, target.tool, path.as_deref(), ExportStatus::Written);
            match (&subject, target_name.zip(path)) {
                (Err(error), _) => planned.fail(error),
                (_, None) => planned
                    .settle(ExportStatus::Blocked, "no portable name can be made from its name: rename it"),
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

    /// The exports that this command no longer covers.
    pub fn prune(&self, rows: &[Row]) -> Vec<Planned> {
        let is_checking = self.request.mode == ExportMode::Check && self.request.names.is_empty();
        let defined: HashSet<_> = rows
            .iter()
            .filter(|row| is_checking && row.claims_name)
            .map(|row| (row.tool, row.scope, &*row.name))
            .collect();
        let is_orphan = |record: &Exported| {
            is_checking
                && record.scope.is_in_project()
                && !record.name.contains(':')
                && !defined.contains(&(None, record.scope, &*record.name))
        };
        let mut pruned = Vec::new();
        for target in &self.targets {
            let records = self.lock.records.exports.get(&target.tool).into_iter().flatten();
            let stale = records.filter(|(name, record)| {
                !target.claims.contains_key(*name) && (self.request.prune || is_orphan(record))
            });
            pruned.extend(stale.map(|(name, record)| {
                let path = self.project.export_path(target.tool, self.request.scope, name);
                let mut planned = Planned::new(&record.name, target.tool, Some(&path), ExportStatus::Removed);
                planned.record = Some(Record::Forget(name.clone()));
                if let Err(error) = self.remove(&mut planned, record, &path) {
                    planned.fail(&error);
                }
                planned
            }));
        }
        pruned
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
        if self.would_touch_source(subject, target, existing.as_ref().map(|_| path)) {
            planned
                .settle(ExportStatus::Source, "the definition came from here, so the original is left alone");
            return Ok(());
        }
        let Export { text, fields, gains } = export::export(subject.definition, &name, target.tool);
        if self.request.mode == ExportMode::Preview {
            planned.item.preview = preview(subject.definition, target.tool, existing.as_ref(), &text);
        }
        let record = self.lock.exported(target.tool, &name);
        let is_accepted =
            |gain: &String| self.request.allow_wider || record.is_some_and(|it| it.accepted.contains(gain));
        let unaccepted: Vec<_> = gains.iter().filter(|gain| !is_accepted(gain)).map(String::as_str).collect();
        let digest = export_digest(&text);
        let found_digest = existing.as_ref().map(|file| export_digest(&file.text));
        let is_edited = found_digest
            .as_ref()
            .is_some_and(|found| *found != digest && record.is_none_or(|it| it.digest != *found));

        if !unaccepted.is_empty() {
            let why = format!(
                "it would gain {}: --allow-wider writes the closest restriction there is",
                unaccepted.join(", ")
            );
            planned.settle(ExportStatus::Blocked, why);
        } else if let Some(rival) = target.rival(subject.row, &name, path) {
            planned.settle(
                ExportStatus::Conflict,
                format!("{} has the same name there: rename one of them", rival.source_path),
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
                let text = files::with_endings_of(existing.as_ref().map(|file| &*file.text), text);
                self.stage(planned, path, existing.as_ref(), Some(&text))?;
            }
            let Row { scope, .. } = *subject.row;
            planned.record = Some(Record::Keep(
                name,
                Exported { name: subject.row.reference(), scope, digest, accepted: gains.clone() },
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
        existing: Option<&Path>,
    ) -> bool {
        let source = subject.source.as_ref();
        let source = source
            .filter(|source| !self.project.is_own_export(source, target.tool, self.request.scope, self.lock));
        source.is_some_and(|source| target.places.iter().any(|place| source.starts_with(place)))
            || existing.is_some_and(|path| {
                let id = |path: &Path| file_id::get_file_id(path).ok();
                let originals =
                    source.map(PathBuf::as_path).into_iter().chain([Path::new(&subject.row.source_path)]);
                id(path).is_some_and(|found| originals.filter_map(id).any(|original| original == found))
            })
    }

    fn remove(&self, planned: &mut Planned, record: &Exported, path: &Path) -> Result<()> {
        let Some(existing) = Existing::read(path)? else {
            planned.is_shown = false;
            return Ok(());
        };
        if export_digest(&existing.text) != record.digest && !self.request.replace {
            let why = "it is no longer covered, but was edited after it was exported: delete it yourself, or pass --replace";
            planned.settle(ExportStatus::Conflict, why);
            return Ok(());
        }
        planned.item.detail =
            (!self.request.prune).then(|| "its definition is gone: --prune removes it".to_owned());
        self.stage(planned, path, Some(&existing), None)
    }

    fn stage(
        &self,
        planned: &mut Planned,
        path: &Path,
        existing: Option<&Existing>,
        text: Option<&str>,
    ) -> Result<()> {
        if let Some(writer) = self.writer {
            let (name, expected) =
                (Some(planned.item.name.as_str()), existing.map(|file| file.digest.as_str()));
            planned.staged =
                Some(writer.stage(Change { name, path, expected, content: text.map(str::as_bytes) })?.into());
        }
        Ok(())
    }
}

impl Target<'_> {
    /// Another definition or file with the name. The target would pick either, or merge the two.
    fn rival(&self, row: &Row, name: &str, path: &Path) -> Option<&Row> {
        let definition = self.claims.get(name).filter(|first| first.id != row.id);
        let mut files = self.residents.get(name).into_iter().flatten();
        definition.or_else(|| files.find(|file| Path::new(&file.source_path) != path)).copied()
    }
}

impl Planned {
    fn new(name: &str, target: Tool, path: Option<&Path>, status: ExportStatus) -> Self {
        let item = ExportItem {
            name: name.to_owned(),
            target,
            destination_path: path.map(disk::path_text).unwrap_or_default(),
            status,
            detail: None,
            gains: Vec::new(),
            fields: Vec::new(),
            preview: None,
        };
        Self { item, is_shown: true, staged: None, record: None }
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
    Some(Box::new(ExportPreview { before: Reach::of(definition), after: Reach::of_agent(&exported), diff }))
}
