//! Where a tool merges every definition of a name, they are one agent and get one row.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem;
use std::path::Path;

use rolecall_formats::adapter::loading::{Merged, Part};
use rolecall_formats::foreign::{self, ParsedAgent};
use rolecall_formats::format::Tool;
use serde_json::json;

use super::{Row, built_ins, tokens_of};
use crate::store::disk::{read_text, with_forward_slashes};

/// Leaves the row of the part that holds the agent's instructions, completed from the others.
pub(super) fn join_namesakes(rows: &mut Vec<Row>) {
    let mut absorbed = HashSet::<usize>::new();
    for tool in Tool::all().filter(|tool| tool.adapter().load_rules().merges_namesakes) {
        let groups = groups(rows, tool);
        for (group, merged) in groups.iter().zip(merge_all(rows, tool, &groups)) {
            absorbed.extend(group);
            if let Some(merged) = merged {
                absorbed.remove(&group[merged.main_part]);
                complete(rows, tool, group, merged);
            }
        }
    }
    if !absorbed.is_empty() {
        let mut positions = 0_usize..;
        rows.retain(|_| positions.next().is_some_and(|at| !absorbed.contains(&at)));
    }
}

/// The positions of each agent's parts in the order of merging, where the index does not say all there is.
fn groups(rows: &[Row], tool: Tool) -> Vec<Vec<usize>> {
    let mut by_name = BTreeMap::<_, Vec<usize>>::new();
    for (position, row) in rows.iter().enumerate() {
        if row.tool == Some(tool) && !row.is_refused() && row.collection().is_none() {
            let package = row.applies_in.as_deref().filter(|_| row.is_elsewhere());
            by_name
                .entry((&row.name, package))
                .or_default()
                .push(position);
        }
    }
    let rules = tool.adapter().load_rules();
    let stands_alone = |row: &Row| row.is_offered && rules.built_in(&row.name).is_none();
    let mut groups: Vec<_> = by_name.into_values().collect();
    groups.retain(|group| group.len() > 1 || !stands_alone(&rows[group[0]]));
    for group in &mut groups {
        group.sort_by_key(|&at| {
            (
                Reverse(rows[at].source.rank),
                &rows[at].source_path,
                rows[at].id,
            )
        });
    }
    groups
}

/// Reads each file once, since one configuration may hold a part of every agent.
fn merge_all(rows: &[Row], tool: Tool, groups: &[Vec<usize>]) -> Vec<Option<Merged>> {
    let mut files = HashMap::new();
    for row in groups.iter().flatten().map(|&at| &rows[at]) {
        files.entry(row.source_path.as_str()).or_insert_with(|| {
            let path = Path::new(&row.source_path);
            let text = row.source.text.clone().or_else(|| read_text(path).ok());
            (
                with_forward_slashes(row.source.relative(path)),
                text.unwrap_or_default(),
            )
        });
    }
    let mut agents = HashMap::new();
    for (&path, (relative, text)) in &files {
        for agent in foreign::read(tool, relative, text).into_iter().flatten() {
            agents.insert((path, agent.name.clone()), agent);
        }
    }
    // Such a tool loads a file whose header does not parse as if it had none.
    let blank = ParsedAgent::of_fields(tool, String::new(), foreign::Origin::File, Vec::new(), 0);
    let part = |&at: &usize| {
        let row = &rows[at];
        Part {
            agent: agents
                .get(&(row.source_path.as_str(), row.name.clone()))
                .unwrap_or(&blank),
            is_offered: row.source.is_offered,
        }
    };
    let merge = |group: &Vec<usize>| {
        let parts: Vec<_> = group.iter().map(part).collect();
        tool.adapter()
            .merge_parts(tool, &rows[group[0]].name, &parts)
    };
    groups.iter().map(merge).collect()
}

fn complete(rows: &mut [Row], tool: Tool, group: &[usize], merged: Merged) {
    let main = group[merged.main_part];
    let mut parts = Vec::from_iter(built_ins::path_of(tool, &rows[main].name));
    let (mut diagnostics, mut header_switches) = (Vec::new(), Vec::new());
    for (&at, switch) in group.iter().zip(merged.header_switches) {
        parts.push(rows[at].source_path.clone());
        diagnostics.extend(mem::take(&mut rows[at].diagnostics));
        header_switches.extend(switch.map(|is_off| (rows[at].source_path.clone(), is_off)));
    }
    let row = &mut rows[main];
    if parts.len() > 1 {
        row.parts = parts;
        // It is no longer what its own file says.
        row.digest = None;
    }
    row.diagnostics = diagnostics;
    row.header_switches = header_switches;
    row.description = merged.description;
    row.model = merged.model;
    row.access = merged.access;
    row.tools = merged.tools.map(|tools| json!(tools).to_string());
    row.is_offered = merged.is_offered;
    row.tokens = tokens_of(merged.listing_bytes);
}
