//! Whether a step can do its job, and did. A scanner that could not report must not pass for a clean scan.

use rolecall_formats::authority::{Access, Allowlist, ToolId};
use rolecall_formats::contract::{Contract, RECORD_ARTIFACT, REPORT_FINDING, recording_tool};
use rolecall_formats::definition::Definition;
use rolecall_formats::kind::{FINDING, PATCH};
use rolecall_formats::workflow::PlannedStep;
use rolecall_library::agents::resolve::Snapshot;
use rolecall_library::store::database::Json;
use rolecall_library::{Error, ErrorCode, Project, Result};

use crate::artifacts::SESSION_FAMILY;
use crate::records::Session;

/// Refuses a step from which the settings or the run's options have taken a tool that it needs.
pub(super) fn check_tools(
    step: &PlannedStep,
    definition: &Definition,
    granted: &Allowlist,
) -> Result<()> {
    let own = definition.allowlist();
    let is_lost = |kind: &&String| can_record(&own, kind) && !can_record(granted, kind);
    let produces_patches = step.produces.iter().any(|kind| kind == PATCH);
    let examines_the_project = step.consumes.is_empty() && !step.produces.is_empty();

    let lost = if let Some(kind) = step.produces.iter().find(is_lost) {
        format!(
            "`{}`, so it could not record its results",
            recording_tool(kind)
        )
    } else if examines_the_project && can_read(&own) && !can_read(granted) {
        "every tool with which it could read the project".to_owned()
    } else if Contract::is_editor(definition)
        && !produces_patches
        && own.access() >= Access::Edits
        && granted.access() < Access::Edits
    {
        "every tool with which it could edit files".to_owned()
    } else {
        return Ok(());
    };
    let message = format!("a limit on tools leaves `{}` without {lost}", step.agent);
    Err(Error::new(ErrorCode::Blocked, message)
        .with_hint("widen the `tools` setting, or the tools chosen for this run"))
}

/// Fails if a session that completed had results which never reached the run.
pub(super) fn check_results(
    project: &Project,
    step: &PlannedStep,
    session: &Session,
) -> Result<()> {
    let granted = Allowlist::new(session.grant.effective.tools.as_deref());
    if let Some(kind) = step.produces.iter().find(|it| !can_record(&granted, it)) {
        let message = format!(
            "`{}` produces `{kind}`, but had no tool to record it",
            step.agent
        );
        let hint = format!("add `{}` to the agent's tools", recording_tool(kind));
        return Err(Error::new(ErrorCode::Blocked, message).with_hint(hint));
    }
    if step.produces.is_empty() {
        return check_workers(project, step, session);
    }
    check_failed_workers(project, session)?;
    if was_every_result_refused(project, session)? {
        let message = format!(
            "every result that `{}` tried to record was refused",
            step.agent
        );
        return Err(Error::new(ErrorCode::Invalid, message).with_hint("its transcript says why"));
    }
    Ok(())
}

/// A Worker records only what its step declares, and a step that records nothing cannot pass findings on.
fn check_workers(project: &Project, step: &PlannedStep, session: &Session) -> Result<()> {
    let sql = format!(
        "{SESSION_FAMILY} SELECT definition FROM session WHERE id IN family AND id <> ?1 AND agent NOT NULL"
    );
    for Json(worker) in project
        .store()
        .query(&sql, [&session.id], |row| row.get::<_, Json<Snapshot>>(0))?
    {
        if produces_findings(&worker) {
            let message = format!(
                "its subagent `{}` could not record findings, because `{}` does not produce them",
                worker.definition.name, step.agent
            );
            let hint = format!("add `{REPORT_FINDING}` to the tools of `{}`", step.agent);
            return Err(Error::new(ErrorCode::Blocked, message).with_hint(hint));
        }
    }
    Ok(())
}

/// A Worker that scans must complete, unless a later one of the same agent did.
fn check_failed_workers(project: &Project, session: &Session) -> Result<()> {
    let sql = format!(
        "{SESSION_FAMILY} SELECT definition FROM session AS failed
         WHERE id IN family AND id <> ?1 AND agent NOT NULL AND status IN ('error', 'interrupted')
           AND NOT EXISTS (SELECT 1 FROM session WHERE id IN family AND agent = failed.agent
                           AND status = 'completed' AND created_at > failed.updated_at)"
    );
    let workers = project
        .store()
        .query(&sql, [&session.id], |row| row.get::<_, Json<Snapshot>>(0))?;
    match workers
        .iter()
        .find(|Json(worker)| produces_findings(worker))
    {
        Some(Json(worker)) => {
            let message = format!(
                "its subagent `{}` failed, so findings may be missing",
                worker.definition.name
            );
            Err(Error::new(ErrorCode::Blocked, message)
                .with_hint("the subagent's transcript says why"))
        }
        None => Ok(()),
    }
}

fn produces_findings(worker: &Snapshot) -> bool {
    let Contract { produces, .. } = Contract::of(&worker.definition);
    produces.iter().any(|kind| kind == FINDING)
}

/// A refused patch does not count: an agent may rightly find that it has nothing to change.
fn was_every_result_refused(project: &Project, session: &Session) -> Result<bool> {
    let sql = format!(
        "{SESSION_FAMILY} SELECT
             EXISTS (SELECT 1 FROM session_event WHERE session_id IN family
                     AND event ->> 'type' = 'tool-call' AND event ->> 'tool' IN (?2, ?3))
             AND NOT EXISTS (SELECT 1 FROM artifact WHERE session_id IN family
                             AND run_id = (SELECT run_id FROM run_session WHERE session_id = ?1))"
    );
    let values = (&session.id, REPORT_FINDING, RECORD_ARTIFACT);
    let answer: Vec<bool> = project.store().query(&sql, values, |row| row.get(0))?;
    Ok(answer.contains(&true))
}

/// `record_artifact` takes any kind.
fn can_record(tools: &Allowlist, kind: &str) -> bool {
    tools.allows(recording_tool(kind)) || tools.allows(RECORD_ARTIFACT)
}

fn can_read(tools: &Allowlist) -> bool {
    let is_reader = |name: &String| {
        let tool = ToolId::parse(name);
        matches!(tool, ToolId::Read | ToolId::Grep) || tool.is_mcp()
    };
    tools.access() >= Access::Shell || tools.names().iter().any(is_reader)
}
