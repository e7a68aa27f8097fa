//! One session's right to record: which kinds, for whom, and the checks before anything is stored.

use std::path::PathBuf;

use parking_lot::Mutex;
use rolecall_formats::contract::Contract;
use rolecall_formats::kind::{Artifact, FINDING, Kinds, Misfit, PATCH, Schema};
use rolecall_formats::workflow::PlannedStep;
use rolecall_library::sources::kinds::KindRegistry;
use rolecall_library::sources::secrets::Secrets;
use rolecall_library::store::database::Json;
use rolecall_library::{Error, ErrorCode, Project, Result};
use rusqlite::params;
use serde_json::Value;

use super::{Artifacts, Baseline, Owner};
use crate::records::{Session, Sessions};

/// Room for a patch to a large lockfile.
const MAX_ARTIFACT_BYTES: usize = 4 << 20;

pub struct Ledger {
    pub(super) project: Project,
    session_id: String,
    pub(super) owner: Owner,
    step: Option<usize>,
    /// The kinds that it may record, with their shapes.
    produces: Vec<(String, Schema)>,
    /// The artifacts that its copy of a step was given to work on.
    pub(super) assigned: Vec<String>,
    pub(super) directory: PathBuf,
    /// `None` if the session's edits are not recorded from the disk.
    pub(super) baseline: Mutex<Option<Baseline>>,
}

/// The copy of a step that a session, or the Queen above it, was made for.
struct StepAssignment {
    run_id: String,
    index: usize,
    step: PlannedStep,
    assigned: Vec<String>,
    kinds: Kinds,
}

impl Ledger {
    /// The ledger for a turn of `session` that is about to begin in `directory`.
    ///
    /// A session records what its definition declares, or having none what its parent's does. In a run it
    /// is held to its step's contract too, since other steps wait only for what that declares.
    pub fn open(project: &Project, session: &Session, directory: PathBuf) -> Result<Ledger> {
        let line = Sessions::new(project).with_ancestors(session)?;
        let definition = line
            .iter()
            .find_map(|it| it.definition.as_ref())
            .map(|it| &it.definition);
        let mut contract = definition.map(Contract::of).unwrap_or_default();
        let queen_id = &line.last().unwrap_or(session).id;
        let (owner, step, assigned, mut kinds) = match step_assignment(project, queen_id)? {
            Some(assignment) => {
                contract
                    .produces
                    .retain(|kind| assignment.step.produces.contains(kind));
                contract.mutates_worktree = assignment.step.mutates_worktree;
                (
                    Owner::Run(assignment.run_id),
                    Some(assignment.index),
                    assignment.assigned,
                    assignment.kinds,
                )
            }
            None => (
                Owner::Queen(queen_id.clone()),
                None,
                Vec::new(),
                KindRegistry::new(project).schemas()?,
            ),
        };
        definition.inspect(|definition| kinds.learn(definition));
        let captures_edits =
            contract.mutates_worktree && contract.produces.iter().any(|kind| kind == PATCH);
        let shaped = |kind: String| kinds.get(&kind).cloned().map(|schema| (kind, schema));
        Ok(Ledger {
            project: project.clone(),
            session_id: session.id.clone(),
            owner,
            step,
            produces: contract.produces.into_iter().filter_map(shaped).collect(),
            assigned,
            // Outside a repository there is no baseline, and the agent has to write its diffs.
            baseline: Mutex::new(
                captures_edits
                    .then(|| Baseline::take(&directory).ok())
                    .flatten(),
            ),
            directory,
        })
    }
}

fn step_assignment(project: &Project, session_id: &str) -> Result<Option<StepAssignment>> {
    let sql =
        "SELECT run_id, step, snapshot -> '$.plan.steps' -> step, assigned, snapshot -> 'kinds'
                   FROM run_session JOIN run ON run.id = run_id WHERE session_id = ?";
    let mut found = project.store().query(sql, [session_id], |row| {
        let (run_id, index, Json(step), Json(assigned), Json(kinds)): (_, u8, _, _, _) =
            row.try_into()?;
        Ok(StepAssignment {
            run_id,
            index: index.into(),
            step,
            assigned,
            kinds,
        })
    })?;
    Ok(found.pop())
}

impl Ledger {
    pub fn produces(&self) -> &[(String, Schema)] {
        &self.produces
    }

    pub fn is_in_run(&self) -> bool {
        self.step.is_some()
    }

    /// Whether a patch without a `diff` is taken from the session's edits.
    pub fn captures_edits(&self) -> bool {
        self.baseline.lock().is_some()
    }

    /// Every finding so far, of the whole run or of the Queen and its Workers.
    pub fn findings(&self) -> Result<Vec<Artifact>> {
        let mut artifacts = Artifacts::new(&self.project).of_owner(&self.owner, 0)?;
        artifacts.retain(|artifact| artifact.kind == FINDING);
        Ok(artifacts)
    }

    /// Stores an artifact and returns its id. An error names each field at fault, and stores nothing.
    /// Findings and patches carry their own summary.
    pub fn record(&self, kind: &str, summary: &str, data: Value) -> Result<String> {
        let Some((_, schema)) = self.produces.iter().find(|(declared, _)| declared == kind) else {
            let declared: Vec<_> = self
                .produces
                .iter()
                .map(|(name, _)| name.as_str())
                .collect();
            let problem = format!(
                "must be one that this agent declares it produces: [{}]",
                declared.join(", ")
            );
            return Err(invalid_field("kind", problem));
        };
        match kind {
            FINDING => self.record_finding(schema, data),
            PATCH => self.record_patch(schema, data),
            _ if summary.trim().is_empty() => Err(invalid_field("summary", "is required")),
            _ => self.store(kind, summary, &schema.conform(data).map_err(refusal)?),
        }
    }

    pub(super) fn store(&self, kind: &str, summary: &str, data: &Value) -> Result<String> {
        let secrets = Secrets::of(&self.project);
        let (summary, mut shown) = (secrets.hide(summary), data.clone());
        secrets.hide_in_json(&mut shown);
        // The path of a real file is no secret, even where a password happens to equal a folder's name.
        let file = &data["properties"]["filePath"];
        if kind == FINDING
            && file
                .as_str()
                .is_some_and(|path| self.directory.join(path).exists())
        {
            shown["properties"]["filePath"] = file.clone();
        }
        // A patch that removes a key from the code applies only with that key in it.
        let exact_diff = data["diff"]
            .as_str()
            .filter(|_| kind == PATCH && shown["diff"] != data["diff"]);
        let data = shown.to_string();
        if summary.len() + data.len() > MAX_ARTIFACT_BYTES {
            let message = format!(
                "nothing was recorded: the limit is {} MiB",
                MAX_ARTIFACT_BYTES >> 20
            );
            return Err(Error::new(ErrorCode::Limit, message));
        }
        let (column, owner) = self.owner.key();
        let stem = kind.rsplit(':').next().unwrap_or(kind);
        // One statement, so that the number is unique and the run cannot end in between.
        let sql = format!(
            "INSERT INTO artifact ({column}, id, kind, step, session_id, summary, data, exact_diff)
             SELECT ?1, ?2 || '-' || (SELECT count(*) + 1 FROM artifact
                                      WHERE {column} = ?1 AND kind IN (?2, 'amplify:' || ?2)), ?3, ?4, ?5, ?6, ?7, ?8
             WHERE NOT EXISTS (SELECT 1 FROM run WHERE id = ?1 AND status <> 'running')
             RETURNING id"
        );
        let step = self.step.map(|step| step as i64);
        let values = params![
            owner,
            stem,
            kind,
            step,
            self.session_id,
            summary.trim(),
            data,
            exact_diff
        ];
        let mut ids = self
            .project
            .store()
            .write(|_| self.project.store().query(&sql, values, |row| row.get(0)))?;
        ids.pop().ok_or_else(|| {
            Error::new(
                ErrorCode::Conflict,
                "nothing was recorded: the run has ended",
            )
        })
    }
}

pub(super) fn invalid_field(field: &str, problem: impl Into<String>) -> Error {
    refusal(vec![Misfit::new(field, problem)])
}

pub(super) fn refusal(misfits: Vec<Misfit>) -> Error {
    /// A long array that is wrong throughout would otherwise fill the agent's context.
    const MAX_SHOWN: usize = 20;

    let problems: Vec<_> = misfits
        .iter()
        .take(MAX_SHOWN)
        .map(Misfit::to_string)
        .collect();
    Error::new(
        ErrorCode::Invalid,
        format!("nothing was recorded: {}", problems.join("; ")),
    )
    .with_hint("correct it and call the tool again")
}
