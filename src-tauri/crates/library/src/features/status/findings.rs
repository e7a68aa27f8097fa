//! The findings that need no comparison of agents.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::fix;
use rolecall_formats::format::{Loader, Scope, Tool};
use rolecall_formats::risk::Risk;

use super::finding::{Finding, FindingCode, has_switch, tokens};
use super::remedy::{Action, command};
use super::wording::{grouped, listed};
use crate::agents::rows::Row;
use crate::agents::usage::UseByAgent;
use crate::features::authoring::Fixer;
use crate::sources::discovery::NotLoaded;
use crate::sources::switches::SwitchedOff;
use crate::sources::usage::WINDOW_DAYS;
use crate::{Project, Result};

/// About four times what a description of two sentences costs.
const COSTLY_TOKENS: u32 = 200;

pub(super) fn of_single_agents(
    project: &Project,
    rows: &[Row],
    uses: &UseByAgent,
) -> Result<Vec<Finding>> {
    let own = || rows.iter().filter(|row| row.scope != Scope::BuiltIn);
    let mut findings: Vec<_> = own().filter_map(risky).collect();
    findings.extend(unusable_settings(project, rows));
    findings.extend(not_loaded(project, rows)?);

    let is_costly = |row: &&Row| !row.loaded_by.is_empty() && row.tokens >= COSTLY_TOKENS;
    let mut costliest: Vec<&Row> = own().filter(is_costly).collect();
    costliest.sort_by_cached_key(|row| Reverse(row.tokens));
    findings.extend(costliest.into_iter().map(|row| costly(row, uses)));
    Ok(findings)
}

fn risky(row: &Row) -> Option<Finding> {
    let can_run = !row.loaded_by.is_empty() || row.not_loaded == Some(NotLoaded::NotOffered);
    let risks = Risk::among(&row.diagnostics);
    if !can_run || risks.is_empty() {
        return None;
    }
    let risks: Vec<_> = risks.into_iter().map(Risk::summary).collect();
    let message = format!("{} {}.", row.reference, risks.join(" and "));
    // The user may have meant it, so the command shows the lines and changes nothing.
    Some(
        Finding::about(FindingCode::Risky, message, &[row])
            .or_disable(&[row])
            .or_edit(row),
    )
}

fn costly(row: &Row, uses: &UseByAgent) -> Finding {
    let is_used = uses.of(row).is_some_and(|used| used.calls > 0);
    let advice = if is_used || !has_switch(row) {
        "Shorten its description"
    } else {
        "Shorten its description, or switch it off"
    };
    let cost = grouped(row.tokens.into());
    let message = format!(
        "{} adds {cost} tokens to every request. {advice}.",
        row.reference
    );
    let finding = Finding::about(FindingCode::CostlyDescription, message, &[row]);
    if is_used {
        return finding.or_edit(row);
    }
    finding.remedied_by_disabling(&[row]).or_edit(row)
}

/// One slip in a settings file switches every agent back on, and no row shows why.
fn unusable_settings(project: &Project, rows: &[Row]) -> Vec<Finding> {
    // A configuration that also holds agents has a row, which is reported as refused.
    let has_row = |path: &Path| rows.iter().any(|row| Path::new(&row.source_path) == path);
    let finding = |(tool, path, cause): (Tool, &Path, &str)| {
        let message = format!(
            "{} cannot use {}, because {cause}. Until you repair it, none of its switches holds.",
            tool.title(),
            path.display()
        );
        let message = with_short_paths(project, &message);
        Finding {
            remedy: command(&format!("agents list --loaded-by {tool}"), &[]),
            ..Finding::about(FindingCode::NotLoaded, message, &[])
        }
    };
    let settings = SwitchedOff::read(project);
    let unusable = settings.unusable().filter(|(_, path, _)| !has_row(path));
    unusable.map(finding).collect()
}

/// One finding for each cause.
fn not_loaded(project: &Project, rows: &[Row]) -> Result<Vec<Finding>> {
    let is_missed = |row: &&Row| match row.not_loaded {
        _ if !row.loaded_by.is_empty() || row.scope == Scope::BuiltIn => false,
        Some(NotLoaded::Shadowed) => true,
        // A folder's README is not meant to be an agent.
        Some(reason) => reason.needs_attention() && !row.name.eq_ignore_ascii_case("readme"),
        None => false,
    };
    let mut missed: Vec<&Row> = rows.iter().filter(is_missed).collect();
    let winners = rows.iter().filter(|row| row.holds_name);
    let winners: HashMap<String, &Row> = winners.map(|row| (row.qualified_name(), row)).collect();
    missed.retain(|row| {
        let winner = winners.get(&row.qualified_name());
        row.not_loaded != Some(NotLoaded::Shadowed)
            || !winner.is_some_and(|it| is_meant_to_win(it, row))
    });
    let repairable = repairable_paths(project, &missed)?;

    let mut by_cause: BTreeMap<_, Vec<&Row>> = BTreeMap::new();
    for row in missed {
        // A shadowed file leaves an agent of its name, so those come last.
        let is_shadowed = row.not_loaded == Some(NotLoaded::Shadowed);
        let cause = row.why_not_loaded().unwrap_or_default();
        let is_repairable = repairable.contains(&row.source_path);
        let key = (is_shadowed, is_repairable, cause, &row.source.root);
        by_cause.entry(key).or_default().push(row);
    }
    let finding = |((_, is_repairable, cause, _), rows): ((_, bool, String, _), Vec<&Row>)| {
        let names = listed(rows.iter().map(|row| row.name.as_str()));
        let (tool, folder) = (
            Loader::of(rows[0].tool).title(),
            rows[0].source.root.display(),
        );
        let message = format!("{tool} does not load {names} from {folder}. {cause}");
        let message = with_short_paths(project, &message);
        let mut finding = Finding::about(FindingCode::NotLoaded, message, &rows);
        if is_repairable {
            let paths: Vec<_> = rows.iter().map(|row| row.source_path.clone()).collect();
            finding.remedy = command("agents fix", &paths);
            finding.action = Some(Action::Fix { paths });
        } else if rows[0].not_loaded == Some(NotLoaded::Refused) {
            finding = finding.or_edit(rows[0]);
        }
        finding
    };
    Ok(by_cause.into_iter().map(finding).collect())
}

/// Nothing is lost when an identical file wins, and a project's agent is there to replace the user's.
fn is_meant_to_win(winner: &Row, shadowed: &Row) -> bool {
    let is_identical = winner.digest.is_some() && winner.digest == shadowed.digest;
    is_identical || winner.scope.is_in_project() && !shadowed.scope.is_in_project()
}

/// `text` with the project's paths relative to it, and the home folder as `~`.
fn with_short_paths(project: &Project, text: &str) -> String {
    let within = |folder: &Path| format!(" {}{MAIN_SEPARATOR}", folder.display());
    text.replace(&within(project.root()), " ").replace(
        &within(&project.environment().home),
        &format!(" ~{MAIN_SEPARATOR}"),
    )
}

/// The files of `rows` that `agents fix` would change.
fn repairable_paths(project: &Project, rows: &[&Row]) -> Result<HashSet<String>> {
    let may_be_repaired = |row: &&&Row| {
        let may_repair = |found: &Diagnostic| fix::may_repair(found, row.tool);
        row.writable
            && row.not_loaded == Some(NotLoaded::Refused)
            && row.diagnostics.iter().any(may_repair)
    };
    let paths = rows
        .iter()
        .filter(may_be_repaired)
        .map(|row| PathBuf::from(&row.source_path));
    let paths: Vec<_> = paths.collect();
    if paths.is_empty() {
        return Ok(HashSet::new());
    }
    let plan = Fixer::new(project).fix(&paths, true)?.items.into_iter();
    Ok(plan
        .filter(|item| item.error.is_none())
        .map(|item| item.source_path)
        .collect())
}

/// One finding for those that can be switched off, and one for each tool that has no switch.
pub(super) fn of_unused(unused: &[&Row]) -> Vec<Finding> {
    let mut groups: BTreeMap<Option<Loader>, Vec<&Row>> = BTreeMap::new();
    for &row in unused {
        let without_switch = (!has_switch(row)).then_some(Loader::of(row.tool));
        groups.entry(without_switch).or_default().push(row);
    }
    let finding = |(without_switch, mut rows): (Option<Loader>, Vec<&Row>)| {
        rows.sort_by_cached_key(|row| Reverse(row.tokens));
        let names = listed(rows.iter().map(|row| row.name.as_str()));
        let (has, adds) = if rows.len() == 1 {
            ("has", "adds")
        } else {
            ("have", "add")
        };
        let cost = grouped(tokens(&rows).into());
        let message = format!(
            "{names} {has} not been called for {WINDOW_DAYS} days, and {adds} {cost} tokens to every request."
        );
        let mut finding = Finding::about(FindingCode::Unused, message, &rows).or_disable(&rows);
        finding.remedy = match without_switch {
            None => command("agents disable is:unused", &[]),
            Some(tool) => {
                finding.message += &format!(
                    " {} has no switch, so only removing a file saves that.",
                    tool.title()
                );
                command(&format!("agents list is:unused from:{tool}"), &[])
            }
        };
        finding
    };
    groups.into_iter().map(finding).collect()
}
