//! What a target's folders hold before an export.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rolecall_formats::convert::export::target_name;
use rolecall_formats::format::{Scope, Tool};

use crate::Project;
use crate::rows::Row;

pub(super) struct Target<'a> {
    pub tool: Tool,
    /// Where the tool keeps agents in this scope, with links resolved.
    places: Vec<PathBuf>,
    /// The files there, by the name that each declares.
    residents: HashMap<&'a str, Vec<&'a Row>>,
    /// The first definition to want each name.
    claims: HashMap<String, &'a Row>,
}

impl<'a> Target<'a> {
    pub fn new(
        project: &Project,
        tool: Tool,
        scope: Scope,
        rows: &'a [Row],
        covered: &[&'a Row],
    ) -> Self {
        let places = project.tool_locations(tool, scope).into_iter();
        let is_there = |row: &&Row| {
            row.tool == Some(tool) && row.scope.is_in_project() == scope.is_in_project()
        };
        let mut residents = HashMap::<_, Vec<_>>::new();
        for row in rows.iter().filter(is_there).filter(|row| row.claims_name) {
            residents.entry(row.name.as_str()).or_default().push(row);
        }
        Self {
            tool,
            places: places
                .filter_map(|place| dunce::canonicalize(place.root).ok())
                .collect(),
            residents,
            claims: covered
                .iter()
                .rev()
                .filter_map(|&row| Some((target_name(&row.name, tool)?, row)))
                .collect(),
        }
    }

    pub fn is_claimed(&self, name: &str) -> bool {
        self.claims.contains_key(name)
    }

    /// Whether the tool loads `source`, a real path: from one of its places, or through a link as `name`.
    pub fn loads(&self, source: &Path, name: &str) -> bool {
        self.places.iter().any(|place| source.starts_with(place))
            || self
                .files_named(name)
                .any(|row| is_same_file(Path::new(&row.source_path), source))
    }

    /// Another definition or file with the name. The target would pick either, or merge the two.
    pub fn rival(&self, row: &Row, name: &str, path: &Path) -> Option<&Row> {
        let definition = self
            .claims
            .get(name)
            .copied()
            .filter(|first| first.id != row.id);
        definition.or_else(|| {
            self.files_named(name)
                .find(|file| Path::new(&file.source_path) != path)
        })
    }

    fn files_named(&self, name: &str) -> impl Iterator<Item = &'a Row> {
        self.residents.get(name).into_iter().flatten().copied()
    }
}

pub(super) fn is_same_file(one: &Path, other: &Path) -> bool {
    let id = |path: &Path| file_id::get_file_id(path).ok();
    id(one).is_some_and(|found| Some(found) == id(other))
}
