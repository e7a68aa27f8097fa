//! What the user's agents add to every request of each tool. A tool's built-in agents are left out.

use std::cmp::Reverse;
use std::collections::HashSet;

use rolecall_formats::format::{Loader, Scope};
use rolecall_formats::keyword::Keyword;
use serde::Serialize;
use ts_rs::TS;

use super::finding::tokens;
use crate::agents::rows::{Agents, Row};
use crate::agents::usage::UseByAgent;
use crate::{Project, Result};

/// As many as a bar has room to name.
const COSTLIEST: usize = 6;

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ToolCost {
    pub tool: Loader,
    pub agents: usize,
    pub tokens: u32,
    /// The part of `tokens` that is for unused agents.
    pub unused_tokens: u32,
    /// The tool's calls of any agent in the last 30 days. `None` if its use is unknown.
    pub calls: Option<u32>,
    pub costliest: Vec<AgentCost>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AgentCost {
    pub reference: String,
    pub name: String,
    pub source_path: String,
    pub tokens: u32,
    pub unused: bool,
}

pub(super) fn of_tools(
    project: &Project,
    rows: &[Row],
    unused: &[&Row],
    uses: &UseByAgent,
) -> Result<Vec<ToolCost>> {
    let unused: HashSet<&str> = unused.iter().map(|row| row.reference.as_str()).collect();
    let mut costs = Vec::new();
    for &tool in Loader::ALL {
        // A tool lists another's file in its own words, so the cost differs from that in the row.
        let borrows = rows
            .iter()
            .any(|row| row.is_loaded_by(tool) && row.tool != tool.tool());
        let as_listed = borrows
            .then(|| Agents::new(project).loaded_by(tool))
            .transpose()?;
        let is_loaded = |row: &&Row| row.is_loaded_by(tool) && row.scope != Scope::BuiltIn;
        let mut loaded: Vec<&Row> = as_listed
            .as_deref()
            .unwrap_or(rows)
            .iter()
            .filter(is_loaded)
            .collect();
        if loaded.is_empty() {
            continue;
        }
        loaded.sort_by_cached_key(|row| Reverse(row.tokens));
        let is_unused = |row: &Row| unused.contains(row.reference.as_str());
        let cost = |row: &&Row| AgentCost {
            reference: row.reference.clone(),
            name: row.name.clone(),
            source_path: row.source_path.clone(),
            tokens: row.tokens,
            unused: is_unused(row),
        };
        costs.push(ToolCost {
            tool,
            agents: loaded.len(),
            tokens: tokens(&loaded),
            unused_tokens: loaded
                .iter()
                .filter(|row| is_unused(row))
                .map(|row| row.tokens)
                .sum(),
            calls: uses.calls_by(tool),
            costliest: loaded.iter().take(COSTLIEST).map(cost).collect(),
        });
    }
    costs.sort_by_key(|cost| Reverse(cost.tokens));
    Ok(costs)
}
