//! What a target's folders hold before an export.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use file_id::FileId;
use rolecall_formats::agent::Agent;
use rolecall_formats::convert::export::{Export, Merge};
use rolecall_formats::discovery::Source;
use rolecall_formats::foreign::vocabulary::Meaning;
use rolecall_formats::foreign::{self, Field};
use rolecall_formats::format::{Scope, Tool};
use xxhash_rust::xxh3::Xxh3;

use crate::Project;
use crate::agents::rows::Row;
use crate::sources::copies;
use crate::store::disk::read_text;
use crate::store::write::real_path;

pub(super) struct Target<'a> {
    pub tool: Tool,
    /// Where its copies go.
    folder: PathBuf,
    real_folder: PathBuf,
    /// Where the tool keeps agents in this scope.
    places: Vec<PathBuf>,
    real_places: Vec<PathBuf>,
    /// The tool's files in both scopes, by the name that each declares.
    residents: HashMap<&'a str, Vec<&'a Row>>,
    /// The first agent to want each name.
    claims: HashMap<String, &'a Row>,
    /// The other files that the tool merges into an agent.
    merge: Option<Box<dyn Merge>>,
    /// Changes whenever one of those files does.
    pub merge_digest: u64,
}

impl<'a> Target<'a> {
    /// `claimants` are the agents that want a copy here, each with the name that it would have.
    pub fn new(
        project: &Project,
        tool: Tool,
        scope: Scope,
        rows: &'a [Row],
        claimants: impl Iterator<Item = (String, &'a Row)>,
    ) -> Self {
        let mut residents = HashMap::<_, Vec<_>>::new();
        for row in rows.iter().filter(|row| row.tool == Some(tool)) {
            if row.claims_name && row.collection().is_none() {
                residents.entry(row.name.as_str()).or_default().push(row);
            }
        }
        let mut claims = HashMap::new();
        for (name, row) in claimants {
            claims.entry(name).or_insert(row);
        }
        let merged = RefCell::new(Xxh3::new());
        let merge = tool.adapter().merge(tool, project, &|path| {
            let text = read_text(path).ok()?;
            merged
                .borrow_mut()
                .update(path.as_os_str().as_encoded_bytes());
            merged.borrow_mut().update(text.as_bytes());
            Some(text)
        });
        let folder = copies::folder(tool, scope, project);
        let sources = Source::of_tool(tool, scope, project).into_iter();
        let places: Vec<_> = sources.map(|source| source.root).collect();
        Self {
            tool,
            real_folder: real_path(&folder),
            folder,
            real_places: places
                .iter()
                .filter_map(|it| dunce::canonicalize(it).ok())
                .collect(),
            places,
            residents,
            claims,
            merge,
            merge_digest: merged.into_inner().digest(),
        }
    }

    /// Where the copy called `name` goes. The name is portable, so this is always directly in the folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(self.file_name(name))
    }

    /// [`path`](Self::path) with links resolved, provided that the file is not a link itself.
    pub fn real_path(&self, name: &str) -> PathBuf {
        self.real_folder.join(self.file_name(name))
    }

    fn file_name(&self, name: &str) -> String {
        [
            name,
            self.tool.profile().files.export_ending.unwrap_or_default(),
        ]
        .concat()
    }

    pub fn claimant(&self, name: &str) -> Option<&'a Row> {
        self.claims.get(name).copied()
    }

    /// Whether the tool loads `source`, a real path: from one of its places, or through a link as `name`.
    pub fn loads(&self, source: &Path, name: &str) -> bool {
        let is_link_to_source =
            |file: &Path| file_id(file).is_some_and(|id| Some(id) == file_id(source));
        self.real_places
            .iter()
            .any(|place| source.starts_with(place))
            || self.files_named(name).any(is_link_to_source)
    }

    /// Another file with the name. The target would pick either, or merge the two.
    pub fn rival(&self, name: &str, path: &Path) -> Option<&'a Path> {
        // An entry that switches the agent off is a part of it. Whatever else that adds counts as a merge.
        let is_switch = |file: &Path| {
            let rows = self.residents.get(name).into_iter().flatten();
            let mut switches = rows.filter_map(|row| row.switched_off_by.as_deref());
            switches.any(|switch| Path::new(switch) == file)
        };
        self.files_named(name)
            .find(|file| *file != path && !is_switch(file) && !self.only_adjusts(file, name))
    }

    /// Whether `file` is a configuration whose entry `name` is merged in, and has no prompt or rules of its own.
    fn only_adjusts(&self, file: &Path, name: &str) -> bool {
        let adapter = self.tool.adapter();
        if !adapter.load_rules().merges_namesakes || !adapter.is_configuration(file) {
            return false;
        }
        let text = read_text(file).unwrap_or_default();
        let relative = adapter.relative_path(file).to_string_lossy();
        let mut entries = foreign::read(self.tool, &relative, &text)
            .into_iter()
            .flatten();
        let Some(entry) = entries.find(|entry| entry.name == name) else {
            return false;
        };
        let is_rule =
            |field: &Field| matches!(field.meaning, Meaning::Permission | Meaning::ToolSwitches);
        let has_rules = entry.fields.iter().any(is_rule);
        let prompt = Agent::from(entry).instructions;
        !has_rules && prompt.is_none_or(|prompt| prompt.value.is_empty())
    }

    /// The row of the file at `path`, unless the tool has any other of that name.
    pub fn only_resident(&self, name: &str, path: &Path) -> Option<&'a Row> {
        match self.residents.get(name)?[..] {
            [only] if only.parts.is_empty() && Path::new(&only.source_path) == path => Some(only),
            _ => None,
        }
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
            .filter(|file| *file != path && file.extension().is_some_and(|it| it == "md"))
            .filter_map(|file| Some((file, read_text(file).ok()?)))
            .collect()
    }

    /// The tool's files of this name in the scope that is exported to.
    fn files_named(&self, name: &str) -> impl Iterator<Item = &'a Path> {
        let is_in_scope = |file: &&Path| self.places.iter().any(|place| file.starts_with(place));
        self.namesakes(name).filter(is_in_scope)
    }

    /// Where the tool merges the files of one name, they share a row.
    fn namesakes(&self, name: &str) -> impl Iterator<Item = &'a Path> {
        let files = |row: &&'a Row| match &row.parts[..] {
            [] => std::slice::from_ref(&row.source_path),
            parts => parts,
        };
        let rows = self.residents.get(name).into_iter().flatten();
        rows.flat_map(files).map(Path::new)
    }
}

pub(super) fn file_id(path: &Path) -> Option<FileId> {
    file_id::get_file_id(path).ok()
}
