//! From what a person types to the rows that they mean.
//!
//! A selector is a name, a reference, `TOOL:*` or a filter. Workflow steps and spawns do not come through
//! here, since what they run must not depend on another tool's folders.

use std::collections::HashSet;
use std::path::Path;

use rolecall_formats::format::{Loader, Scope};

use crate::agents::query::Query;
use crate::agents::resolve;
use crate::agents::rows::{self, CollectionRows, Row};
use crate::sources::collections::pin::Installed;
use crate::sources::copies::Copies;
use crate::sources::discovery::NotLoaded;
use crate::{Error, ErrorCode, Project, Result};

/// Picks among the rows that [`Agents::rows_for`](rows::Agents::rows_for) gives.
#[derive(Clone, Copy)]
pub struct Selector<'a> {
    project: &'a Project,
    rows: &'a [Row],
}

impl<'a> Selector<'a> {
    pub fn new(project: &'a Project, rows: &'a [Row]) -> Self {
        Self { project, rows }
    }

    /// The row that a name or a reference means.
    ///
    /// A bare name means the effective definition. If there is none, or only a built-in, it means the
    /// user's agent of that name in another tool.
    pub fn one(&self, selector: &str) -> Result<&'a Row> {
        let exact = resolve::find(self.rows, selector);
        let is_bare_built_in = |row: &Row| row.scope == Scope::BuiltIn && row.name == selector;
        if exact.as_ref().is_ok_and(|row| !is_bare_built_in(row)) {
            return exact;
        }
        match self.candidates(selector, exact.is_ok())[..] {
            [] => exact.map_err(|unknown| self.uninstalled(selector).unwrap_or(unknown)),
            [only] => Ok(only),
            ref several => Err(ambiguous(selector, several)),
        }
    }

    /// Why `selector` means nothing here, if it is the reference of a collection's agent.
    fn uninstalled(&self, selector: &str) -> Option<Error> {
        let row = CollectionRows::new(self.project.library())
            .named_by(selector)
            .ok()??;
        let message = format!(
            "`{}` is in a collection, where it can only be read",
            row.reference
        );
        let hint = format!(
            "install it first: rolecall install {} --to TOOL",
            row.reference
        );
        Some(Error::new(ErrorCode::NotFound, message).with_hint(hint))
    }

    /// The rows of each name, reference and `TOOL:*`, and those that all the filters match together.
    pub fn many(&self, selectors: &[impl AsRef<str>]) -> Result<Vec<&'a Row>> {
        self.select(selectors, |name| Ok(vec![self.one(name)?]))
    }

    /// [`many`](Self::many), but a bare name means the agent of that name in every tool that has one.
    pub fn many_in_every_tool(&self, selectors: &[impl AsRef<str>]) -> Result<Vec<&'a Row>> {
        self.select(selectors, |name| {
            let holders: Vec<_> = self.named(name).filter(|row| row.holds_name).collect();
            if holders.is_empty() {
                return Ok(vec![self.one(name)?]);
            }
            Ok(holders)
        })
    }

    fn select(
        &self,
        selectors: &[impl AsRef<str>],
        rows_of_name: impl Fn(&str) -> Result<Vec<&'a Row>>,
    ) -> Result<Vec<&'a Row>> {
        let holders = || self.rows.iter().filter(|row| row.holds_name);
        let mut selected = Vec::new();
        let mut filters = Vec::new();
        for selector in selectors.iter().map(AsRef::as_ref) {
            if let Some(loader) = whole_tool(selector) {
                selected.extend(holders().filter(|row| row.tool == loader.tool()));
            } else if self.named(selector).next().is_none()
                && Query::of_filters(&[selector]).is_ok()
            {
                filters.push(selector);
            } else {
                selected.extend(rows_of_name(selector)?);
            }
        }
        if !filters.is_empty() {
            let query = Query::of_filters(&filters)?.with_usage(self.project)?;
            selected.extend(holders().filter(|row| query.admits(row)));
        }
        let mut seen = HashSet::new();
        selected.retain(|row| seen.insert(std::ptr::from_ref(*row)));
        Ok(selected)
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &'a Row> + use<'a> {
        self.rows[rows::positions_of(self.rows, name)].iter()
    }

    /// The different agents that other tools have under `name`.
    fn candidates(&self, name: &str, has_built_in: bool) -> Vec<&'a Row> {
        let of_tools = || {
            self.named(name)
                .filter(|row| row.tool.is_some() && row.claims_name)
        };
        let mut found: Vec<_> = of_tools().filter(|row| row.holds_name).collect();
        if found.is_empty() && !has_built_in {
            let ending = format!(":{name}");
            let in_plugin = |row: &&Row| row.plugin.is_some() && row.name.ends_with(&ending);
            found.extend(
                self.rows
                    .iter()
                    .filter(in_plugin)
                    .filter(|row| row.holds_name),
            );
            found.extend(of_tools().filter(|row| row.is_elsewhere()));
        }
        // The agents of a plugin that is off are nobody's, unless nothing else has the name.
        let is_in_use = |row: &&Row| row.not_loaded != Some(NotLoaded::PluginOff);
        if has_built_in || found.iter().any(is_in_use) {
            found.retain(is_in_use);
        }
        if found.len() > 1 || has_built_in {
            let copies = Copies::read(self.project);
            let is_original = |row: &&Row| copies.untouched(Path::new(&row.source_path)).is_none();
            if has_built_in || found.iter().any(is_original) {
                found.retain(is_original);
            }
        }
        if found.len() > 1 {
            let followers = Installed::followers(self.project);
            let paths: Vec<_> = found
                .iter()
                .map(|row| Path::new(&row.source_path))
                .collect();
            let follows_another = |row: &Row| {
                followers
                    .get(Path::new(&row.source_path))
                    .is_some_and(|leader| paths.contains(&leader.as_path()))
            };
            found.retain(|row| !follows_another(row));
        }
        let mut contents = HashSet::new();
        found.retain(|row| row.digest.is_none_or(|digest| contents.insert(digest)));
        found
    }
}

fn whole_tool(selector: &str) -> Option<Loader> {
    selector.strip_suffix(":*")?.parse().ok()
}

fn ambiguous(name: &str, candidates: &[&Row]) -> Error {
    let references: Vec<_> = candidates
        .iter()
        .map(|row| format!("`{}`", row.reference))
        .collect();
    let message = format!(
        "{} different agents are named `{name}`: {}",
        references.len(),
        references.join(", ")
    );
    Error::new(ErrorCode::Conflict, message).with_hint("use the full name of the one that you mean")
}
