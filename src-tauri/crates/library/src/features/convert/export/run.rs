//! One run of the planner: plans every copy in parallel, writes them as one batch, and updates the records.

use rayon::prelude::*;
use rolecall_formats::convert::export::target_name;
use rolecall_formats::convert::models::ModelMapping;

use super::coverage::Coverage;
use super::item::{self, ExportItem, Planned};
use super::plan::Planner;
use super::renames::Predecessors;
use super::sources::ImportSources;
use super::target::Target;
use super::verified::{self, Verified};
use super::{ExportMode, ExportRequest, prune};
use crate::agents::rows::{Agents, Rows};
use crate::features::convert::lock::Lock;
use crate::features::convert::origin::Origins;
use crate::store::threads::in_parallel;
use crate::store::write::{Reason, WriteCheck, Writer};
use crate::{Error, ErrorCode, Project, Result};

/// Takes the write lock if the request writes, then reads the rows, and the lock file with the request's
/// models mapped.
pub(in crate::features::convert) fn begin<'a>(
    project: &'a Project,
    request: &ExportRequest,
    reason: Reason,
) -> Result<(Option<Writer<'a>>, Lock, Rows)> {
    let writer = (request.mode == ExportMode::Write)
        .then(|| Writer::begin(project, reason))
        .transpose()?;
    let (lock, rows) = in_parallel(
        || Lock::read(project, request.scope),
        || Agents::new(project).rows_for(&request.names),
    );
    let mut lock = lock?;
    for text in &request.model_map {
        map_model(&mut lock, text)?;
    }
    Ok((writer, lock, rows?))
}

/// Gives `lock` the records as they are afterwards, even in a dry run. Saving it is left to the caller.
pub(in crate::features::convert) fn run<'a>(
    project: &Project,
    coverage: &Coverage<'a>,
    lock: &mut Lock,
    writer: Option<&Writer<'_>>,
) -> Result<Vec<Planned<'a>>> {
    let check = WriteCheck::new(project)?;
    let mut planned = plan(project, coverage, lock, &check, writer)?;
    item::refuse_shared_files(&mut planned);
    if planned
        .iter()
        .any(|it| it.is_shown && it.item.changes_a_file())
    {
        lock.require_writable(&check)?;
    }
    if let Some(writer) = writer {
        item::commit(writer, &mut planned)?;
    }
    item::record(&mut planned, lock);
    let proofs: Vec<_> = planned.iter().filter_map(|it| it.proof).collect();
    verified::remember(project, &proofs)?;
    planned.retain(|it| it.is_shown);
    Ok(planned)
}

pub(in crate::features::convert) fn items(planned: Vec<Planned<'_>>) -> Vec<ExportItem> {
    planned.into_iter().map(|planned| planned.item).collect()
}

fn plan<'a>(
    project: &Project,
    coverage: &Coverage<'a>,
    lock: &Lock,
    check: &WriteCheck<'_>,
    writer: Option<&Writer<'_>>,
) -> Result<Vec<Planned<'a>>> {
    let Coverage {
        request,
        rows,
        agents,
        ..
    } = coverage;
    let target = |&tool: &_| {
        let claimants = agents
            .iter()
            .filter(|row| coverage.want_in(row, tool, lock).is_some())
            .filter_map(|&row| Some((target_name(&row.name, tool)?, row)));
        Target::new(project, tool, request.scope, rows, claimants)
    };
    let targets: Vec<_> = coverage.tools.par_iter().map(target).collect();
    let leftovers = prune::find(coverage, &targets, lock);
    let planner = Planner {
        project,
        coverage,
        request,
        targets: &targets,
        lock,
        models: lock.models(),
        origins: Origins::new(project).provenances()?,
        sources: ImportSources::of(project, rows)?,
        predecessors: Predecessors::among(&leftovers, coverage.purpose),
        verified: Verified::load(project, lock, rows, agents)?,
        check,
        writer,
    };
    let mut planned: Vec<_> = agents
        .par_iter()
        .flat_map_iter(|row| planner.plan(row))
        .collect();
    planned.extend(planner.prune(&leftovers, &planned));
    Ok(planned)
}

/// `text` is `FROM=TOOL:MODEL`. With no model, it takes a mapping back.
fn map_model(lock: &mut Lock, text: &str) -> Result<()> {
    let forgets = text.ends_with(':');
    let whole = if forgets {
        format!("{text}no/model")
    } else {
        text.to_owned()
    };
    let unusable = |cause| {
        Error::new(
            ErrorCode::Usage,
            format!("`{text}` is not a valid model mapping: {cause}"),
        )
    };
    let ModelMapping { from, tool, model } = whole.parse().map_err(unusable)?;
    lock.map_model(&from, tool, (!forgets).then_some(&model));
    Ok(())
}
