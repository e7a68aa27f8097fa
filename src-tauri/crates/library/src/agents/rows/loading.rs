//! Decides who offers each agent to a model, or why nobody does.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use rolecall_formats::adapter::loading::list_item;
use rolecall_formats::digest;
use rolecall_formats::format::{Loader, Tool};
use rolecall_formats::source::MAX_FILE_BYTES;
use rolecall_formats::switch::HeaderSwitch;

use super::{Row, built_ins, tokens_of};
use crate::sources::discovery::{NotLoaded, Source};
use crate::sources::switches::SwitchedOff;
use crate::store::disk;

/// What keeps a file from loading whatever its namesakes and switches are.
pub(super) fn obstacle(row: &Row) -> Option<NotLoaded> {
    match row.source.obstacle {
        _ if row.collection().is_some() => Some(NotLoaded::NotInstalled),
        None if row.is_refused() => Some(NotLoaded::Refused),
        None if !is_acknowledged(row) => Some(NotLoaded::Unacknowledged),
        of_source => of_source,
    }
}

fn is_acknowledged(row: &Row) -> bool {
    let Some(acknowledged) = &row.source.acknowledged else {
        return true;
    };
    acknowledged.get(&row.name).is_some_and(|accepted| {
        let bytes = disk::read_limited(Path::new(&row.source_path), MAX_FILE_BYTES);
        bytes.is_ok_and(|bytes| digest::of_bytes(bytes) == *accepted)
    })
}

/// Whether `row` is the agent that its tool has under its name, even if the model is not told of it.
pub(super) fn occupies_its_name(row: &Row) -> bool {
    matches!(
        row.not_loaded,
        None | Some(NotLoaded::Off | NotLoaded::NotOffered)
    )
}

/// Completes `rows`, whose obstacles and winners are known. `sources` are theirs.
pub(super) fn mark<'a>(
    rows: &mut [Row],
    sources: impl Iterator<Item = &'a Source>,
    switched_off: &SwitchedOff,
) {
    for row in rows.iter_mut() {
        mark_own_tool(row, switched_off);
    }
    let borrowers = sources.flat_map(|source| &source.borrowers);
    let in_use: BTreeSet<Tool> = borrowers
        .filter(|it| it.is_in_use)
        .map(|it| it.tool)
        .collect();
    for tool in in_use {
        mark_borrower(rows, tool, switched_off);
    }
}

pub(super) fn mark_own_tool(row: &mut Row, switched_off: &SwitchedOff) {
    if let Some(tool) = row.tool.filter(|_| row.collection().is_none()) {
        let headers = row
            .header_switches
            .iter()
            .map(|(path, is_off)| HeaderSwitch {
                path: Path::new(path),
                is_off: *is_off,
            });
        let off_by = switched_off.off_by(tool, &row.name, &headers.collect::<Vec<_>>());
        row.switched_off_by = off_by.map(disk::path_text);
        row.enabled = row.switched_off_by.is_none();
    }
    if !row.enabled && occupies_its_name(row) {
        row.not_loaded = Some(NotLoaded::Off);
    }
    match row.not_loaded {
        None if row.is_offered => row.loaded_by.push(Loader::of(row.tool)),
        None => row.not_loaded = Some(NotLoaded::NotOffered),
        Some(_) => {}
    }
}

/// Adds `tool` to the files of others that it loads. They may take a name from one of its own.
fn mark_borrower(rows: &mut [Row], tool: Tool, switched_off: &SwitchedOff) {
    let loader = Loader::of(Some(tool));
    for Loan {
        position,
        displaced,
        ..
    } in loans(rows, tool, switched_off)
    {
        rows[position].loaded_by.push(loader);
        if let Some(displaced) = displaced {
            rows[displaced].shadowed_by = Some(rows[position].source_path.clone());
            rows[displaced].not_loaded = Some(NotLoaded::Shadowed);
            rows[displaced].loaded_by.retain(|it| *it != loader);
        }
    }
}

/// Another's file that a tool loads.
struct Loan {
    position: usize,
    /// What that tool calls it.
    name: String,
    /// The tool's own file of that name, which ranks lower.
    displaced: Option<usize>,
}

fn loans(rows: &[Row], tool: Tool, switched_off: &SwitchedOff) -> Vec<Loan> {
    let rules = tool.adapter().load_rules();
    let mut own = HashMap::new();
    let mut best = HashMap::<String, (u16, usize)>::new();
    for (position, row) in rows.iter().enumerate() {
        if row.tool == Some(tool) && occupies_its_name(row) {
            own.insert(row.name.as_str(), position);
        }
        let borrower = row.source.borrowers.iter().find(|it| it.tool == tool);
        let can_load = row.source.obstacle.is_none()
            && row.valid
            && row.is_offered
            && !row.description.is_empty();
        if let Some(borrower) = borrower.filter(|_| can_load) {
            let rival = (borrower.rank, position);
            let name = tool.adapter().agent_name(&row.source_path, Some(&row.name));
            let so_far = best.entry(name).or_insert(rival);
            *so_far = rival.min(*so_far);
        }
    }
    let mut loans = Vec::new();
    for (name, (rank, position)) in best {
        let displaced = own.get(name.as_str()).copied();
        let is_outranked = displaced
            .is_some_and(|at| rules.merges_namesakes || rows[at].source.rank < rank)
            || (rules.built_in_rank < rank && rules.built_in(&name).is_some());
        if !is_outranked && !switched_off.contains(tool, &name) {
            loans.push(Loan {
                position,
                name,
                displaced,
            });
        }
    }
    loans
}

/// What `tool` offers its model, each under the tool's own name for it, whether or not the user has the tool.
pub(super) fn offered_by(tool: Tool, rows: &[Row], switched_off: &SwitchedOff) -> Vec<Row> {
    let loader = Loader::of(Some(tool));
    let is_own = |row: &Row| row.tool == Some(tool) && row.is_loaded_by(loader);
    let mut offered = HashMap::new();
    let built_in = built_ins::of_tool(tool, rows, switched_off);
    for row in built_in.iter().chain(rows).filter(|row| is_own(row)) {
        offered.insert(row.name.clone(), row.clone());
    }
    for Loan { position, name, .. } in loans(rows, tool, switched_off) {
        let mut row = rows[position].clone();
        if !row.is_loaded_by(loader) {
            row.loaded_by.push(loader);
        }
        row.tokens = tokens_of(list_item(&name, &row.description).len() as u32);
        row.name.clone_from(&name);
        offered.insert(name, row);
    }
    offered.into_values().collect()
}
