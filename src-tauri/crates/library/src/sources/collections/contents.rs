//! Reads the agents of one commit, and says why it left out whatever looks like one.

use rayon::prelude::*;
use rolecall_formats::collection::{self, Layout, RepositoryFile, Verdict};
use rolecall_formats::format::Format;
use rolecall_formats::source;
use serde::Serialize;
use ts_rs::TS;

use super::repository::{EntryKind, Repository, TreeEntry};
use crate::Result;

pub(crate) struct Contents {
    pub agents: Vec<AgentFile>,
    pub skipped: Vec<Skipped>,
    pub license: Option<String>,
}

pub(crate) struct AgentFile {
    pub path: String,
    pub format: Format,
    pub bytes: Vec<u8>,
}

/// Something in a repository that could be taken for an agent, and is not listed.
#[derive(Debug, Clone, Serialize, TS)]
#[ts(rename = "SkippedEntry")]
pub struct Skipped {
    pub path: String,
    pub reason: String,
}

impl Skipped {
    pub(super) fn new(path: &str, reason: impl ToString) -> Self {
        Self {
            path: path.to_owned(),
            reason: reason.to_string(),
        }
    }
}

impl Contents {
    pub fn read(repository: &Repository, commit: &str) -> Result<Self> {
        let tree = repository.tree(commit)?;
        let mut layout = Layout::of(tree.iter().map(|entry| entry.path.as_str()));
        let (wanted, mut skipped) = files_to_read(&tree, &layout);
        let contents = repository.read(&wanted)?;
        let texts: Vec<_> = contents
            .par_iter()
            .map(|bytes| source::decode(bytes).text)
            .collect();
        let files = wanted.iter().zip(&texts);
        let files: Vec<_> = files
            .map(|(entry, text)| RepositoryFile {
                path: &entry.path,
                text,
            })
            .collect();

        for plugin in layout.read_manifests(&files) {
            skipped.push(Skipped::new(
                &plugin,
                "it is a plugin in another repository, which you can add by itself",
            ));
        }
        let license = files.iter().find(|file| collection::is_license(file.path));
        let license = license.map(collection::license_title);
        layout.survey(&files);
        let verdicts: Vec<_> = files.par_iter().map(|file| layout.judge(file)).collect();

        let mut agents = Vec::new();
        for ((entry, bytes), verdict) in wanted.into_iter().zip(contents).zip(verdicts) {
            match verdict {
                Verdict::Agent(format) => agents.push(AgentFile {
                    path: entry.path.clone(),
                    format,
                    bytes,
                }),
                Verdict::Skipped(reason) => skipped.push(Skipped::new(&entry.path, reason)),
                Verdict::Other => {}
            }
        }
        Ok(Self {
            agents,
            skipped,
            license,
        })
    }
}

fn files_to_read<'a>(tree: &'a [TreeEntry], layout: &Layout) -> (Vec<&'a TreeEntry>, Vec<Skipped>) {
    let (mut wanted, mut skipped) = (Vec::new(), Vec::new());
    for entry in tree {
        let path = entry.path.as_str();
        // A link or a submodule may stand for a whole folder of agents.
        let may_be_folder = entry.kind != EntryKind::File
            && !path.rsplit('/').next().is_some_and(|it| it.contains('.'));
        let may_hold_agents =
            layout.may_be_agent(path) || may_be_folder || entry.kind == EntryKind::Submodule;
        match entry.obstacle() {
            Some(reason) if may_hold_agents => skipped.push(Skipped::new(path, reason)),
            None if may_hold_agents
                || collection::is_manifest(path)
                || collection::is_license(path) =>
            {
                wanted.push(entry);
            }
            _ => {}
        }
    }
    (wanted, skipped)
}
