//! Gives many agents a model or a set of tools at once, each in its own format.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use rolecall_formats::convert::models::Models;
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::edit::agent::{AgentText, Refusal, ToolChoice};
use rolecall_formats::foreign::{self, names};
use rolecall_formats::format::Scope;
use rolecall_formats::native;
use rolecall_formats::summary::Summary;
use serde::{Deserialize, Serialize};
use similar::TextDiff;
use ts_rs::TS;

use super::agent_file::{AgentFile, configured_elsewhere, why_not_writable};
use crate::agents::rows::{Agents, Row};
use crate::agents::select::Selector;
use crate::features::convert::lineage::Relations;
use crate::features::validate::Checker;
use crate::sources::catalog::bundled_models;
use crate::sources::copies::Copies;
use crate::sources::switches::SwitchedOff;
use crate::store::write::{self, Reason, WriteCheck, Writer};
use crate::{Error, ErrorCode, Project, Result};

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SetRequest {
    pub selectors: Vec<String>,
    #[ts(optional)]
    pub model: Option<String>,
    /// An item may hold several names, between commas.
    #[ts(optional)]
    pub tools: Option<Vec<String>>,
    pub read_only: bool,
    pub dry_run: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "operation", rename = "set", rename_all = "camelCase")]
#[ts(rename = "SetReport")]
pub struct SetReport {
    pub dry_run: bool,
    pub items: Vec<SetItem>,
    /// Whether a copy of a changed agent is now out of date. A change that its tool cannot express leaves it current.
    pub has_copies_behind: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SetItem {
    pub name: String,
    pub reference: String,
    pub source_path: String,
    pub status: SetStatus,
    /// Empty unless it changes.
    pub diff: String,
    /// Why it was not changed, or how its tool falls short of the change.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub message: Option<String>,
}

rolecall_formats::keywords! {
    pub enum SetStatus {
        Changed = "changed",
        Unchanged = "unchanged",
        /// A wide selector matched a file that is not the user's to edit.
        Skipped = "skipped",
        /// Its format cannot say what was asked for.
        Unsupported = "unsupported",
        Failed = "failed",
    }
}

impl SetReport {
    pub fn succeeded(&self) -> bool {
        let is_refused =
            |it: &SetItem| matches!(it.status, SetStatus::Unsupported | SetStatus::Failed);
        !self.items.iter().any(is_refused)
    }
}

/// Changes many of a project's agents in one step.
#[derive(Clone, Copy)]
pub struct Bulk<'a> {
    project: &'a Project,
}

impl<'a> Bulk<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// An agent that cannot be changed stops no other.
    pub fn set(&self, request: &SetRequest) -> Result<SetReport> {
        let setter = Setter::new(self.project, request)?;
        let writer = (!request.dry_run)
            .then(|| Writer::begin(self.project, Reason::Set))
            .transpose()?;
        let rows = Agents::new(self.project).rows_for(&request.selectors)?;
        let mut selected = Selector::new(self.project, &rows).many(&request.selectors)?;
        let typed: HashSet<_> = request.selectors.iter().collect();
        let is_named = |row: &Row| typed.contains(&row.name) || typed.contains(&row.reference);
        selected.retain(|row| row.scope != Scope::BuiltIn || is_named(row));

        let copies = Copies::read(self.project);
        let mut items: Vec<_> = selected.iter().map(|row| SetItem::of(row)).collect();
        // A configuration holds several agents, and links may lead to one file twice.
        let mut by_file = BTreeMap::<PathBuf, Vec<usize>>::new();
        for (position, row) in selected.iter().enumerate() {
            let path = Path::new(&row.source_path);
            let is_copy = !is_named(row) && copies.untouched(path).is_some();
            let copy_note = is_copy.then(|| "it is a copy, which follows its source".to_owned());
            match why_not_writable(row).or(copy_note) {
                Some(reason) if is_named(row) => {
                    items[position].refuse(SetStatus::Unsupported, reason)
                }
                Some(reason) => items[position].refuse(SetStatus::Skipped, reason),
                None => by_file
                    .entry(write::real_path(path))
                    .or_default()
                    .push(position),
            }
        }
        let mut files = Vec::new();
        for positions in by_file.values() {
            match setter.edit(&selected, positions, &mut items) {
                Ok(file) => files.extend(file.map(|file| (file, positions))),
                Err(error) => fail(&mut items, positions, &error),
            }
        }
        let outcomes = self.save(writer.as_ref(), files.iter().map(|(file, _)| file))?;
        for ((_, positions), outcome) in files.iter().zip(outcomes) {
            outcome.unwrap_or_else(|error| fail(&mut items, positions, &error));
        }
        let is_changed = |(_, item): &(_, &SetItem)| item.status == SetStatus::Changed;
        let changed = selected.iter().zip(&items).filter(is_changed);
        let changed = changed.map(|(row, _)| row.reference.as_str()).collect();
        let relations = Relations::new(self.project);
        Ok(SetReport {
            dry_run: request.dry_run,
            has_copies_behind: !request.dry_run && relations.has_outdated_copy(&changed)?,
            items,
        })
    }

    /// The outcome for each file. Without a `writer`, it only says whether a write would be refused.
    fn save<'f>(
        &self,
        writer: Option<&Writer<'_>>,
        files: impl Iterator<Item = &'f AgentFile<'f>>,
    ) -> Result<Vec<Result<()>>> {
        let Some(writer) = writer else {
            let check = WriteCheck::new(self.project)?;
            return Ok(files.map(|file| check.write(file.path())).collect());
        };
        let mut batch = Vec::new();
        let stage = |file: &AgentFile<'_>| file.stage_in_place(writer).map(|it| batch.push(it));
        let mut outcomes: Vec<_> = files.map(stage).collect();
        let staged = outcomes.iter_mut().filter(|outcome| outcome.is_ok());
        for (outcome, committed) in staged.zip(writer.commit(batch)?) {
            *outcome = committed;
        }
        Ok(outcomes)
    }
}

/// What is to be set, with all that is the same for every file.
struct Setter<'a> {
    model: Option<(&'a str, Models)>,
    tools: Option<ToolChoice>,
    checker: Checker,
    settings: SwitchedOff,
}

impl<'a> Setter<'a> {
    fn new(project: &Project, request: &'a SetRequest) -> Result<Self> {
        let usage = |message: &str| Err(Error::new(ErrorCode::Usage, message));
        let model = request.model.as_deref().map(str::trim);
        if model.is_some_and(|it| it.is_empty() || it.contains(char::is_control)) {
            return usage("a model is one word, such as `haiku` or `inherit`");
        }
        let tools = match (&request.tools, request.read_only) {
            (Some(_), true) => return usage("choose a list of tools or read-only, not both"),
            (Some(typed), false) => {
                let listed = names::list(&typed.join(",").into(), true);
                Some(ToolChoice::Only(listed.unwrap_or_default()))
            }
            (None, true) => Some(ToolChoice::ReadOnly),
            (None, false) if model.is_none() => return usage("choose a model or tools to set"),
            (None, false) => None,
        };
        Ok(Self {
            model: model.map(|model| (model, bundled_models())),
            tools,
            checker: Checker::load(project)?,
            settings: SwitchedOff::read(project),
        })
    }

    /// Edits the agents at `positions`, which share a file. Returns that file if it changes.
    fn edit<'r>(
        &self,
        rows: &[&'r Row],
        positions: &[usize],
        items: &mut [SetItem],
    ) -> Result<Option<AgentFile<'r>>> {
        let mut file = AgentFile::read(rows[positions[0]])?;
        let mut is_changed = false;
        for &position in positions {
            let (row, item) = (rows[position], &mut items[position]);
            let path = AgentFile::relative_path(row);
            let mut agent = file.agent(row, &path);
            match self.apply(&mut agent) {
                Ok(warning) => item.message = warning.or_else(|| self.rival_settings(row)),
                Err(refusal) => {
                    let status = match refusal {
                        Refusal::Unsupported(_) => SetStatus::Unsupported,
                        Refusal::Unreadable(_) => SetStatus::Failed,
                    };
                    item.refuse(status, refusal.to_string());
                    continue;
                }
            }
            if agent.text != file.text {
                // No line around the change is shown, since a configuration may hold keys.
                let diff = TextDiff::from_lines(&file.text, &agent.text);
                item.diff = diff.unified_diff().context_radius(0).to_string();
                item.status = SetStatus::Changed;
                file.text = agent.text;
                is_changed = true;
            }
        }
        Ok(is_changed.then_some(file))
    }

    fn rival_settings(&self, row: &Row) -> Option<String> {
        let path = configured_elsewhere(row, &self.settings)?.display();
        Some(format!(
            "{path} has settings for it too, which may outrank its own file's"
        ))
    }

    /// Returns a warning, if its tool falls short.
    fn apply(&self, agent: &mut AgentText<'_>) -> Result<Option<String>, Refusal> {
        let known_errors = self.errors(agent);
        if let Some((model, models)) = &self.model {
            agent.set_model(model, models)?;
        }
        let warning = self
            .tools
            .as_ref()
            .map(|it| agent.set_tools(it))
            .transpose()?;
        let is_new = |error: &Diagnostic| known_errors.iter().all(|it| it.message != error.message);
        match self.errors(agent).into_iter().find(is_new) {
            None => Ok(warning.flatten()),
            Some(error) => {
                let hint = error.hint.map_or(String::new(), |hint| format!(": {hint}"));
                Err(Refusal::Unsupported(format!("{}{hint}", error.message)))
            }
        }
    }

    /// What makes the file invalid, or makes its tool refuse it.
    fn errors(&self, agent: &AgentText<'_>) -> Vec<Diagnostic> {
        let Some(tool) = agent.tool else {
            let reading = native::read(agent.format, agent.name, &agent.text);
            let mut found = self.checker.check(&reading, &agent.text);
            found.retain(Diagnostic::is_error);
            return found;
        };
        let summaries = foreign::summarize(tool, agent.path, &agent.text);
        let refusal = |it: &Summary| foreign::refusal(tool, &it.diagnostics).cloned();
        summaries.iter().filter_map(refusal).collect()
    }
}

impl SetItem {
    fn of(row: &Row) -> Self {
        Self {
            name: row.name.clone(),
            reference: row.reference.clone(),
            source_path: row.source_path.clone(),
            status: SetStatus::Unchanged,
            diff: String::new(),
            message: None,
        }
    }

    fn refuse(&mut self, status: SetStatus, reason: String) {
        self.status = status;
        self.diff.clear();
        self.message = Some(reason);
    }
}

fn fail(items: &mut [SetItem], positions: &[usize], error: &Error) {
    for &position in positions {
        items[position].refuse(SetStatus::Failed, error.message.clone());
    }
}
