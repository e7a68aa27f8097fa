//! Groups the agents of one tool that are alike, and chooses the one to keep.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use rolecall_formats::format::{Loader, Scope};
use rolecall_formats::keyword::Keyword;

use super::finding::{Finding, FindingCode};
use super::wording::listed;
use crate::agents::folds;
use crate::agents::rows::Row;
use crate::agents::usage::UseByAgent;
use crate::features::search::{Likeness, Lookalikes, Search};
use crate::{Project, Result};

pub(super) fn findings(project: &Project, rows: &[Row], uses: &UseByAgent) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let originals = folds::originals(project, rows);
    for &tool in Loader::ALL {
        let is_loaded = |row: &&Row| row.is_loaded_by(tool) && row.scope != Scope::BuiltIn;
        let mut loaded: Vec<&Row> = rows.iter().filter(is_loaded).collect();
        remove_repeated_copies(&mut loaded, &originals);
        if is_covered_elsewhere(tool, &loaded) {
            continue;
        }
        loaded.sort_by_cached_key(|row| order_of_keeping(row, uses));
        let pairs = Search::new(project).lookalikes(&loaded)?;
        let mut is_given_up = vec![false; loaded.len()];
        for likeness in [Likeness::NearDuplicate, Likeness::OverlappingDescriptions] {
            for group in groups(&pairs, likeness, &mut is_given_up) {
                let group: Vec<&Row> = group.into_iter().map(|at| loaded[at]).collect();
                if !is_covered_elsewhere(tool, &group) {
                    findings.push(describe(tool, likeness, &group, uses));
                }
            }
        }
    }
    findings.sort_by_key(|finding| Reverse(finding.saves));
    Ok(findings)
}

/// A tool that reads another's folder can load both an agent and Rolecall's copy of it. They count as one.
fn remove_repeated_copies(loaded: &mut Vec<&Row>, originals: &HashMap<i64, i64>) {
    let mut present: HashSet<i64> = loaded.iter().map(|row| row.id).collect();
    loaded.retain(|row| match originals.get(&row.id) {
        Some(&original) => present.insert(original),
        None => true,
    });
}

/// Whether `rows` are all one other tool's, and so are compared as that tool's.
fn is_covered_elsewhere(tool: Loader, rows: &[&Row]) -> bool {
    rows.first().is_none_or(|first| {
        let owner = Loader::of(first.tool);
        owner != tool && rows.iter().all(|row| row.is_loaded_by(owner))
    })
}

/// The most called comes first, then the user's own file, the project's, and the one with the shortest name.
fn order_of_keeping(row: &Row, uses: &UseByAgent) -> impl Ord + use<> {
    let used = uses.of(row).unwrap_or_default();
    let is_elsewhere = !row.scope.is_in_project();
    (
        Reverse((used.calls, used.last_used)),
        !row.writable,
        is_elsewhere,
        row.name.len(),
    )
}

/// Each group is an agent to keep, and then those that are like it. Lower positions are kept first.
fn groups(pairs: &[Lookalikes], likeness: Likeness, is_given_up: &mut [bool]) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); is_given_up.len()];
    for &Lookalikes { pair: (a, b), .. } in pairs.iter().filter(|it| it.likeness == likeness) {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let mut groups = Vec::new();
    for kept in 0..neighbours.len() {
        if is_given_up[kept] {
            continue;
        }
        let (mut group, mut next) = (vec![kept], 0);
        // A copy of a copy is a copy, but a chain of overlaps can lead anywhere.
        while next < group.len() && (next == 0 || likeness == Likeness::NearDuplicate) {
            for &other in &neighbours[group[next]] {
                if other > kept && !std::mem::replace(&mut is_given_up[other], true) {
                    group.push(other);
                }
            }
            next += 1;
        }
        if group.len() > 1 {
            groups.push(group);
        }
    }
    groups
}

fn describe(tool: Loader, likeness: Likeness, group: &[&Row], uses: &UseByAgent) -> Finding {
    let (names, tool) = (
        listed(group.iter().map(|row| row.name.as_str())),
        tool.title(),
    );
    let (kept, others) = (&group[0].name, &group[1..]);
    match likeness {
        Likeness::NearDuplicate => {
            let message = format!("{tool} loads {names}, which are nearly the same. Keep {kept}.");
            let finding = Finding::about(FindingCode::NearDuplicate, message, group);
            finding.remedied_by_disabling(others).or_delete(others)
        }
        Likeness::OverlappingDescriptions => {
            let message = format!("{names} are described alike, so {tool} may call the wrong one.");
            let finding = Finding::about(FindingCode::OverlappingDescriptions, message, group);
            // Their instructions differ, so one that is in use needs a new description instead.
            if others
                .iter()
                .any(|row| uses.of(row).is_some_and(|it| it.calls > 0))
            {
                return finding.or_edit(others[0]);
            }
            finding.remedied_by_disabling(others).or_edit(others[0])
        }
    }
}
