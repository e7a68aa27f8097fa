//! What a target's folders hold before an export.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rolecall_formats::convert::export::{Export, Merge, target_name};
use rolecall_formats::discovery::Source;
use rolecall_formats::format::{Scope, Tool};

use crate::Project;
use crate::agents::rows::Row;
use crate::store::disk::read_text;

pub(super) struct Target<'a> {
    pub tool: Tool,
    /// Where the tool keeps agents in this scope, with links resolved.
    places: Vec<PathBuf>,
    scope: Scope,
    /// The tool's files in both scopes, by the name that each declares.
    residents: HashMap<&'a str, Vec<&'a Row>>,
    /// The first definition to want each name.
    claims: HashMap<String, &'a Row>,
    /// The other files that the tool merges into an agent.
    merge: Option<Box<dyn Merge>>,
}

impl<'a> Target<'a> {
    pub fn new(
        project: &Project,
        tool: Tool,
        scope: Scope,
        rows: &'a [Row],
        covered: &[&'a Row],
    ) -> Self {
        let places = Source::of_tool(tool, scope, project).into_iter();
        let mut residents = HashMap::<_, Vec<_>>::new();
        for row in rows
            .iter()
            .filter(|row| row.tool == Some(tool) && row.claims_name)
        {
            residents.entry(row.name.as_str()).or_default().push(row);
        }
        Self {
            tool,
            places: places
                .filter_map(|place| dunce::canonicalize(place.root).ok())
                .collect(),
            scope,
            residents,
            merge: tool
                .adapter()
                .merge(tool, project, &|path| read_text(path).ok()),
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

    /// Adds to `export` whatever the tool's other files would give the agent or take from it.
    pub fn account_for_merge(&self, export: &mut Export, name: &str, path: &Path) {
        if let Some(merge) = &self.merge {
            merge.account_for(export, name, path, &self.markdown_namesakes(name, path));
        }
    }

    /// The Markdown files of this name other than `path`, in either scope, with their text.
    fn markdown_namesakes(&self, name: &str, path: &Path) -> Vec<(&'a Path, String)> {
        self.namesakes(name)
            .map(|row| Path::new(&row.source_path))
            .filter(|file| *file != path && file.extension().is_some_and(|it| it == "md"))
            .filter_map(|file| Some((file, read_text(file).ok()?)))
            .collect()
    }

    /// The tool's files of this name in the scope that is exported to.
    fn files_named(&self, name: &str) -> impl Iterator<Item = &'a Row> {
        self.namesakes(name)
            .filter(|row| row.scope.is_in_project() == self.scope.is_in_project())
    }

    fn namesakes(&self, name: &str) -> impl Iterator<Item = &'a Row> {
        self.residents.get(name).into_iter().flatten().copied()
    }
}

pub(super) fn is_same_file(one: &Path, other: &Path) -> bool {
    let id = |path: &Path| file_id::get_file_id(path).ok();
    id(one).is_some_and(|found| Some(found) == id(other))
}
