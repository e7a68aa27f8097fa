//! From selectors to the names that are to be switched in each tool.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rolecall_formats::adapter::loading::Part;
use rolecall_formats::discovery::{self, Layout, NotLoaded, Places};
use rolecall_formats::foreign;
use rolecall_formats::format::{Loader, Scope, Tool};
use rolecall_formats::switch::HeaderSwitch;

use super::{SwitchItem, SwitchRequest, SwitchStatus};
use crate::agents::rows::Row;
use crate::agents::select::Selector;
use crate::sources::switches::SwitchedOff;
use crate::store::disk;
use crate::{Error, ErrorCode, Project, Result};

/// That one name be on, or off, in one tool.
#[derive(Debug, Clone)]
pub(crate) struct Wish {
    pub tool: Loader,
    pub name: String,
    pub enabled: bool,
    /// It is to hold when the tool is started in any of these.
    pub folders: Vec<PathBuf>,
    /// Whether the tool does not load the agent, whatever its switch says.
    pub(super) is_never_loaded: bool,
    /// Each of the agent's own files whose header sets its switch, and whether to off.
    header_switches: Vec<(String, bool)>,
}

impl Wish {
    pub fn of_row(project: &Project, row: &Row, enabled: bool) -> Self {
        let tool = Loader::of(row.tool);
        let home_folder = match &row.applies_in {
            Some(folder) => project.root().join(folder),
            None => project.root().to_owned(),
        };
        let mut folders = vec![home_folder];
        if enabled || row.is_loaded_by(tool) {
            folders.push(project.working_folder().to_owned());
            folders.dedup();
        }
        Self {
            tool,
            name: row.name.clone(),
            enabled,
            folders,
            is_never_loaded: row.not_loaded == Some(NotLoaded::Refused)
                || is_in_plugin_that_is_off(row),
            header_switches: header_switches(row),
        }
    }

    /// For a name that no row stands for.
    pub fn of_name(project: &Project, tool: Loader, name: &str, enabled: bool) -> Self {
        let mut folders = vec![
            project.root().to_owned(),
            project.working_folder().to_owned(),
        ];
        folders.dedup();
        Self {
            tool,
            name: name.to_owned(),
            enabled,
            folders,
            is_never_loaded: false,
            header_switches: Vec::new(),
        }
    }

    pub(super) fn headers(&self) -> Vec<HeaderSwitch<'_>> {
        let headers = self
            .header_switches
            .iter()
            .map(|(path, is_off)| HeaderSwitch {
                path: Path::new(path),
                is_off: *is_off,
            });
        headers.collect()
    }

    pub(super) fn item(&self, status: SwitchStatus) -> SwitchItem {
        SwitchItem {
            name: self.name.clone(),
            tool: self.tool,
            enabled: self.enabled,
            status,
            path: None,
            message: None,
        }
    }
}

/// A row has these only once it is merged with another part, which a new rule will be.
fn header_switches(row: &Row) -> Vec<(String, bool)> {
    let merges = |tool: &Tool| tool.adapter().load_rules().merges_namesakes;
    let is_alone = row.parts.is_empty() && row.source.layout != Layout::Configuration;
    let Some(tool) = row.tool.filter(merges).filter(|_| is_alone) else {
        return row.header_switches.clone();
    };
    let path = Path::new(&row.source_path);
    let text = disk::read_text(path).unwrap_or_default();
    let relative = disk::with_forward_slashes(row.source.relative(path));
    let agents: Vec<_> = foreign::read(tool, &relative, &text)
        .into_iter()
        .flatten()
        .collect();
    let part = |agent| Part {
        agent,
        is_offered: true,
    };
    let parts: Vec<_> = agents.iter().map(part).collect();
    let merged = (!parts.is_empty()).then(|| tool.adapter().merge_parts(tool, &row.name, &parts));
    let switches = merged
        .flatten()
        .into_iter()
        .flat_map(|it| it.header_switches);
    switches
        .flatten()
        .map(|is_off| (row.source_path.clone(), is_off))
        .collect()
}

/// The wishes, and the other tools that go on loading what is switched off.
pub(super) fn of_request(
    project: &Project,
    rows: &[Row],
    request: &SwitchRequest,
) -> Result<(Vec<Wish>, Vec<Loader>)> {
    let selector = Selector::new(project, rows);
    let enabled = request.enabled;
    let (mut wishes, selectors) = match enabled {
        true => leftover_rules(project, selector, &request.selectors),
        false => (Vec::new(), request.selectors.clone()),
    };
    let mut selected = match (&request.selectors[..], &request.except[..]) {
        ([], []) => return Err(Error::new(ErrorCode::Usage, "name an agent to switch")),
        ([], _) => every_agent(project, rows)?,
        _ => selector.many_in_every_tool(&selectors)?,
    };
    let spared = selector.many_in_every_tool(&request.except)?;
    let spared: HashSet<_> = spared.iter().map(|row| (row.tool, &row.name)).collect();
    let typed: HashSet<&str> = selectors.iter().map(String::as_str).collect();
    let is_named = |row: &Row| {
        let own_name = row.name.rsplit(':').next().unwrap_or(&row.name);
        [&*row.name, &row.reference, own_name]
            .iter()
            .any(|it| typed.contains(it))
    };

    // Several tools have a built-in agent of one name, and the user means those of the tools that they have.
    let is_meant = |row: &&Row| {
        let built_into = row.tool.filter(|_| row.is_built_into_tool());
        let is_to_come_back = enabled && !row.enabled;
        typed.contains(&*row.reference)
            || is_to_come_back
            || built_into.is_none_or(|tool| has_tool(project, tool))
    };
    if selected.iter().any(is_meant) {
        selected.retain(is_meant);
    }

    let has_whole_tool = typed.iter().any(|it| it.ends_with(":*"));
    let mut still_loaded_by = Vec::new();
    for row in selected {
        let is_left_alone = !enabled && is_in_plugin_that_is_off(row) && !is_named(row);
        if is_left_alone || spared.contains(&(row.tool, &row.name)) {
            continue;
        }
        if row.collection().is_some() {
            let message = format!("`{}` is not installed, so it has no switch", row.reference);
            return Err(Error::new(ErrorCode::Invalid, message));
        }
        wishes.push(Wish::of_row(project, row, enabled));
        let is_for_every_tool =
            typed.contains(&*row.name) || !(has_whole_tool || typed.contains(&*row.reference));
        for borrower in borrowers(row, enabled) {
            if is_for_every_tool {
                wishes.push(Wish::of_name(project, borrower, &row.name, enabled));
            } else if !enabled && !still_loaded_by.contains(&borrower) {
                still_loaded_by.push(borrower);
            }
        }
    }
    Ok((merged(wishes), still_loaded_by))
}

fn has_tool(project: &Project, tool: Tool) -> bool {
    let mut scopes = [Scope::Project, Scope::User].into_iter();
    scopes.any(|scope| discovery::tool_folder(tool, scope, project).is_dir())
}

/// The other tools that take `row` from its folder, as far as they matter to switching it on or off.
pub(super) fn borrowers(row: &Row, enabled: bool) -> impl Iterator<Item = Loader> {
    let matters = move |tool: &Tool| match enabled {
        true => tool.adapter().switch().is_some(),
        false => row.is_loaded_by(Loader::of(Some(*tool))),
    };
    let in_use = row.source.borrowers.iter().filter(|it| it.is_in_use);
    in_use
        .map(|it| it.tool)
        .filter(matters)
        .map(|tool| Loader::of(Some(tool)))
}

/// The row that each name stands for, in every tool.
pub(super) fn every_agent<'a>(project: &'a Project, rows: &'a [Row]) -> Result<Vec<&'a Row>> {
    let loaders = [Loader::Rolecall].into_iter();
    let loaders = loaders.chain(Tool::all().map(|tool| Loader::of(Some(tool))));
    let selectors: Vec<_> = loaders.map(|loader| format!("{loader}:*")).collect();
    Selector::new(project, rows).many(&selectors)
}

/// No tool loads such an agent, so it gets a rule only when it is named.
pub(super) fn is_in_plugin_that_is_off(row: &Row) -> bool {
    row.source.obstacle == Some(NotLoaded::PluginOff)
}

/// Wishes for the rules that outlived their agents, and the selectors that remain.
fn leftover_rules(
    project: &Project,
    selector: Selector<'_>,
    selectors: &[String],
) -> (Vec<Wish>, Vec<String>) {
    let switched_off = SwitchedOff::read(project);
    let (mut wishes, mut remaining) = (Vec::new(), Vec::new());
    for typed in selectors {
        let before = wishes.len();
        for tool in Tool::all() {
            let name = typed.strip_prefix(&format!("{tool}:")).unwrap_or(typed);
            if switched_off.has_rule_against(tool, name) {
                wishes.push(Wish::of_name(project, Loader::of(Some(tool)), name, true));
            }
        }
        if wishes.len() == before || selector.many_in_every_tool(&[typed]).is_ok() {
            remaining.push(typed.clone());
        }
    }
    (wishes, remaining)
}

/// One wish for each name in each tool.
pub(super) fn merged(wishes: Vec<Wish>) -> Vec<Wish> {
    let mut merged: Vec<Wish> = Vec::new();
    let mut positions = HashMap::new();
    for wish in wishes {
        let key = (wish.tool, wish.name.clone());
        let position = *positions.entry(key).or_insert(merged.len());
        let Some(earlier) = merged.get_mut(position) else {
            merged.push(wish);
            continue;
        };
        earlier.is_never_loaded &= wish.is_never_loaded;
        earlier.header_switches.extend(wish.header_switches);
        for folder in wish.folders {
            if !earlier.folders.contains(&folder) {
                earlier.folders.push(folder);
            }
        }
    }
    merged
}
