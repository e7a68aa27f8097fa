//! The groups that a window narrows its list by: tools, places, states and folders, each a filter with its count.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rolecall_formats::format::{Loader, Scope};
use serde::Serialize;
use ts_rs::TS;

use crate::agents::folds::Folds;
use crate::agents::query::Query;
use crate::agents::rows::Row;
use crate::sources::collections::Collection;

const PLACES: [(&str, &str); 3] = [
    (
        "Project",
        "scope:project scope:portable-project scope:amplify-project",
    ),
    ("User", "scope:user scope:amplify-user"),
    ("Built-in", "scope:built-in"),
];

const STATES: [(&str, &str); 4] = [
    ("Not loaded", "is:not-loaded"),
    ("Switched off", "is:disabled"),
    ("Shadowed", "is:shadowed"),
    ("Invalid", "is:invalid"),
];

/// A group with no agent is left out.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    all: Group,
    /// The user's tools, the one with the most agents first, and then Rolecall.
    tools: Vec<ToolGroup>,
    places: Vec<Group>,
    plugins: Vec<Group>,
    /// Their agents are in no other group.
    collections: Vec<Group>,
    states: Vec<Group>,
    /// Each titled with its whole path, after its parent, and counting its subfolders' rows too.
    folders: Vec<Group>,
    /// The tools in whose folders the user has agents, in the order of `tools`.
    own_tools: Vec<Loader>,
}

#[derive(Serialize, TS)]
#[ts(rename = "RowGroup")]
struct Group {
    title: String,
    filter: String,
    count: usize,
}

#[derive(Serialize, TS)]
struct ToolGroup {
    #[serde(flatten)]
    group: Group,
    tool: Loader,
    /// How many of its agents the tool offers its model.
    loaded: usize,
    /// What those add to each of its requests.
    tokens: u32,
}

impl Overview {
    pub(super) fn of(folds: &Folds, collections: Vec<Collection>) -> Self {
        let rows = folds.rows();
        let groups = |listed: &[(&str, &str)]| {
            let all = listed
                .iter()
                .map(|(title, filter)| Group::new(folds, title, filter));
            all.filter(|group| group.count > 0).collect()
        };
        let plugins: BTreeSet<&str> = rows
            .iter()
            .filter_map(|row| row.plugin.as_deref())
            .collect();
        let plugin = |name| Group::new(folds, name, &format!("plugin:\"{name}\""));
        let folder = |path: &String| Group::new(folds, path, &format!("folder:\"{path}\""));
        let tools = tools(folds);
        let has_own = |tool: &Loader| {
            let mut own = rows.iter().filter(|row| row.scope != Scope::BuiltIn);
            own.any(|row| Loader::of(row.tool) == *tool)
        };
        Self {
            all: Group::new(folds, "All agents", ""),
            own_tools: tools.iter().map(|it| it.tool).filter(has_own).collect(),
            tools,
            places: groups(&PLACES),
            plugins: plugins.into_iter().map(plugin).collect(),
            collections: collections.into_iter().map(Group::of_collection).collect(),
            states: groups(&STATES),
            folders: folder_paths(rows).iter().map(folder).collect(),
        }
    }
}

impl Group {
    fn of_collection(collection: Collection) -> Self {
        Self {
            filter: format!("collection:{}", collection.name),
            title: collection.name,
            count: collection.agents as usize,
        }
    }

    /// It counts the lines that its filter lists.
    fn new(folds: &Folds, title: &str, filter: &str) -> Self {
        let query = Query::parse(filter);
        let has_own_line = |row: &&Row| {
            query.admits(row)
                && !folds
                    .leader_of(row)
                    .is_some_and(|leader| query.admits(leader))
        };
        Self {
            title: title.to_owned(),
            filter: filter.to_owned(),
            count: folds.rows().iter().filter(has_own_line).count(),
        }
    }
}

fn tools(folds: &Folds) -> Vec<ToolGroup> {
    let rows = folds.rows();
    let owners = rows.iter().map(|row| Loader::of(row.tool));
    let loaders = rows.iter().flat_map(|row| row.loaded_by.iter().copied());
    let describe = |tool: Loader| {
        let loaded = || rows.iter().filter(|row| row.is_loaded_by(tool));
        ToolGroup {
            group: Group::new(folds, tool.title(), &format!("for:{tool}")),
            tool,
            loaded: loaded().count(),
            tokens: loaded().map(|row| row.tokens).sum(),
        }
    };
    let present: BTreeSet<Loader> = owners.chain(loaders).collect();
    let mut tools: Vec<ToolGroup> = present.into_iter().map(describe).collect();
    tools.sort_by_key(|it| (it.tool.tool().is_none(), Reverse(it.group.count)));
    tools
}

/// Each folder and those around it. Letter case tells no folders apart, so the first spelling stands for all.
fn folder_paths(rows: &[Row]) -> Vec<String> {
    // Keyed by name after name, so that `A/B` follows `A` and not `A-Z`.
    let mut paths: BTreeMap<Vec<String>, String> = BTreeMap::new();
    for folder in rows.iter().filter_map(|row| row.folder.as_deref()) {
        let (mut key, mut parent) = (Vec::new(), String::new());
        for name in folder.split('/') {
            key.push(name.to_lowercase());
            let path = paths
                .entry(key.clone())
                .or_insert_with(|| format!("{parent}{name}"));
            parent = format!("{path}/");
        }
    }
    paths.into_values().collect()
}
