//! Keeps a renamed agent as it was switched in each tool, whose settings know it only by name.

use std::path::{Path, PathBuf};

use rolecall_formats::convert::export::target_name;
use rolecall_formats::format::{Loader, Tool};

use crate::agents::rows::{Agents, Row};
use crate::agents::switches::{SwitchItem, Switches, Wish};
use crate::sources::copies::Copies;
use crate::sources::switches::SwitchedOff;
use crate::store::project::ProjectRegistry;
use crate::store::write::Writer;
use crate::{Project, Result};

/// The switches that follow one rename.
pub(super) struct Carried {
    /// This project first. The user's own agent may be switched off in others too.
    projects: Vec<(Project, Vec<Renaming>)>,
}

/// An agent's two names in one tool.
#[derive(Clone)]
struct Renaming {
    tool: Tool,
    old: String,
    new: String,
    is_off: bool,
}

impl Carried {
    pub fn plan(
        project: &Project,
        rows: &[Row],
        row: &Row,
        new: &str,
        copies: &Copies,
    ) -> Result<Self> {
        let is_it_or_its_copy = |other: &&Row| {
            let mut records = copies.records(Path::new(&other.source_path));
            std::ptr::eq(*other, row)
                || records
                    .any(|it| it.scope == row.scope && it.original() == (row.tool, &*row.name))
        };
        let renaming = |other: &Row| {
            let tool = other.tool?;
            Some(Renaming {
                tool,
                old: other.name.clone(),
                new: target_name(new, tool)?,
                is_off: false,
            })
        };
        let all: Vec<_> = rows
            .iter()
            .filter(is_it_or_its_copy)
            .filter_map(renaming)
            .collect();

        let mut projects = vec![(project.clone(), needing_rules(project, &all))];
        if !row.scope.is_in_project() {
            for other in other_projects(project)? {
                let mut off = needing_rules(&other, &all);
                if !off.is_empty() {
                    // A rule for the new name there would be about that project's own agent.
                    let rows = Agents::new(&other).rows()?;
                    off.retain(|it| it.is_off && !has_agent(&rows, it.tool, &it.new));
                    projects.push((other, off));
                }
            }
        }
        projects.retain(|(_, renamings)| !renamings.is_empty());
        if !projects.is_empty() {
            let environment = project.environment();
            environment.require_person("rename an agent that is switched off")?;
        }
        Ok(Self { projects })
    }

    /// Gives each new name the switch of the old one. Without a `writer`, it only says what would happen,
    /// and fails where writing would.
    pub fn switch_new_names(&self, writer: Option<&Writer<'_>>) -> Result<Vec<SwitchItem>> {
        let mut items = Vec::new();
        for (project, renamings) in &self.projects {
            let wish = |it: &Renaming| {
                Wish::of_name(project, Loader::of(Some(it.tool)), &it.new, !it.is_off)
            };
            let wishes: Vec<_> = renamings.iter().map(wish).collect();
            items.extend(
                Switches::new(project)
                    .grant_in_tools(writer, &wishes)?
                    .items,
            );
        }
        Ok(items)
    }

    /// A rule stays while another agent has the old name, also in the main checkout of a worktree.
    pub fn release_old_names(&self, writer: &Writer<'_>) -> Result<()> {
        for (project, renamings) in &self.projects {
            let here = Agents::new(project).rows()?;
            let in_main = Agents::new(&project.library().project(project.repository())?).rows()?;
            let is_free = |it: &&Renaming| {
                it.is_off
                    && [&here, &in_main]
                        .iter()
                        .all(|rows| !has_agent(rows, it.tool, &it.old))
            };
            let wish =
                |it: &Renaming| Wish::of_name(project, Loader::of(Some(it.tool)), &it.old, true);
            let wishes: Vec<_> = renamings.iter().filter(is_free).map(wish).collect();
            Switches::new(project).grant_in_tools(Some(writer), &wishes)?;
        }
        Ok(())
    }
}

/// Those of `renamings` whose old name is off in `project`, or whose new name has a leftover rule.
fn needing_rules(project: &Project, renamings: &[Renaming]) -> Vec<Renaming> {
    let switched_off = SwitchedOff::read(project);
    let mut renamings = renamings.to_vec();
    renamings.retain_mut(|it| {
        it.is_off = switched_off.contains(it.tool, &it.old);
        it.is_off || switched_off.has_rule_against(it.tool, &it.new)
    });
    renamings
}

fn has_agent(rows: &[Row], tool: Tool, name: &str) -> bool {
    rows.iter()
        .any(|row| row.tool == Some(tool) && row.name == name)
}

/// The other projects that have been opened, and are still there.
fn other_projects(project: &Project) -> Result<Vec<Project>> {
    let library = project.library();
    let known = ProjectRegistry::new(library).list()?.into_iter();
    let roots = known
        .filter(|it| it.exists)
        .map(|it| PathBuf::from(it.path));
    let others = roots.filter(|root| root != project.root());
    others.map(|root| library.project(&root)).collect()
}
