//! What a window lists: groups of rows, each with the search filter that gives it, and pages of a search.

mod actions;

use std::collections::BTreeMap;

use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::keyword::Keyword;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::actions::Action;
use crate::agents::query::Query;
use crate::agents::rows::{Agents, Row};
use crate::features::convert::lineage::Relations;
use crate::features::search::{Search, SearchRequest, SearchResults};
use crate::{Project, Result};

#[derive(Serialize, TS)]
pub struct Overview {
    states: Vec<Group>,
    /// Rolecall's own locations.
    sources: Vec<Group>,
    /// The other tools that have files here.
    tools: Vec<Group>,
    /// Each titled with its whole path, after its parent, and counting its subfolders' rows too.
    folders: Vec<Group>,
}

#[derive(Serialize, TS)]
#[ts(rename = "RowGroup")]
struct Group {
    title: String,
    filter: String,
    count: usize,
}

/// What a list shows.
#[derive(Debug, Clone, Default, Deserialize, TS)]
pub struct Listing {
    /// The filter of a group.
    pub filter: String,
    /// What was typed, which may narrow the group with filters of its own.
    pub words: String,
}

/// Groups and pages a project's agents for the window.
#[derive(Clone, Copy)]
pub struct Browser<'a> {
    project: &'a Project,
}

impl<'a> Browser<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    pub fn overview(&self) -> Result<Overview> {
        let rows = Agents::new(self.project).recent_rows()?;
        Ok(Overview {
            states: states(&rows, Relations::new(self.project).folded()?.len()),
            sources: sources(&rows),
            tools: tools(&rows),
            folders: folders(&rows),
        })
    }

    /// One page of every row that matches. Unless a filter asks for them, an imported source and untouched
    /// exports fold under their definition.
    pub fn page(&self, listing: &Listing, offset: usize, limit: usize) -> Result<SearchResults> {
        let Listing { filter, words } = listing;
        let has_filter = !filter.is_empty() || Query::parse(words).text != words.trim();
        Search::new(self.project).find(&SearchRequest {
            query: words.clone(),
            within: filter.clone(),
            hide: if has_filter {
                Default::default()
            } else {
                Relations::new(self.project).folded()?
            },
            all: true,
            offset,
            limit: Some(limit),
            ..SearchRequest::default()
        })
    }

    /// Where a file's row stands among those of [`page`](Self::page). `name` picks one of a file's rows.
    pub fn position(
        &self,
        listing: &Listing,
        source_path: &str,
        name: Option<&str>,
    ) -> Result<Option<usize>> {
        let is_meant =
            |row: &Row| row.source_path == source_path && name.is_none_or(|name| row.name == name);
        Ok(self
            .page(listing, 0, usize::MAX)?
            .hits
            .iter()
            .position(|hit| is_meant(&hit.row)))
    }
}

/// `folded` of the rows are left out of the unfiltered list.
fn states(rows: &[Row], folded: usize) -> Vec<Group> {
    let mut states = vec![
        Group {
            title: "All agents".into(),
            filter: String::new(),
            count: rows.len().saturating_sub(folded),
        },
        group(rows, "Effective", "is:effective", |row| row.effective),
        group(rows, "Disabled", "is:disabled", |row| !row.enabled),
        group(rows, "Shadowed", "is:shadowed", |row| {
            row.shadowed_by.is_some()
        }),
        group(rows, "Invalid", "is:invalid", |row| !row.valid),
    ];
    states.retain(|state| state.count > 0);
    states
}

fn sources(rows: &[Row]) -> Vec<Group> {
    const SOURCES: [(&str, &[Scope]); 3] = [
        (
            "Project",
            &[
                Scope::Project,
                Scope::PortableProject,
                Scope::AmplifyProject,
            ],
        ),
        ("User", &[Scope::User, Scope::AmplifyUser]),
        ("Built-in", &[Scope::BuiltIn]),
    ];
    let source = |(title, scopes): (&str, &[Scope])| {
        let filter = scopes
            .iter()
            .fold("from:rolecall".to_owned(), |filter, scope| {
                format!("{filter} scope:{scope}")
            });
        group(rows, title, &filter, |row| {
            row.tool.is_none() && scopes.contains(&row.scope)
        })
    };
    SOURCES.map(source).into()
}

fn tools(rows: &[Row]) -> Vec<Group> {
    let of = |&tool: &Tool| {
        group(rows, tool.title(), &format!("from:{tool}"), |row| {
            row.tool == Some(tool)
        })
    };
    Tool::ALL
        .iter()
        .map(of)
        .filter(|tool| tool.count > 0)
        .collect()
}

fn folders(rows: &[Row]) -> Vec<Group> {
    // Keyed by name after name, so that `A/B` follows `A` and not `A-Z`. Letter case tells no folders apart.
    let mut groups: BTreeMap<Vec<String>, Group> = BTreeMap::new();
    for folder in rows.iter().filter_map(|row| row.folder.as_deref()) {
        let (mut key, mut path) = (Vec::new(), String::new());
        for name in folder.split('/') {
            key.push(name.to_lowercase());
            let group = groups.entry(key.clone()).or_insert_with(|| Group {
                title: format!("{path}{name}"),
                filter: format!("folder:\"{path}{name}\""),
                count: 0,
            });
            group.count += 1;
            path = format!("{}/", group.title);
        }
    }
    groups.into_values().collect()
}

fn group(rows: &[Row], title: &str, filter: &str, holds: impl Fn(&Row) -> bool) -> Group {
    Group {
        title: title.into(),
        filter: filter.into(),
        count: rows.iter().filter(|row| holds(row)).count(),
    }
}
