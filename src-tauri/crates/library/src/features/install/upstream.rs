//! The repositories that one command reads. Each is fetched and listed once, however many agents come from it.

use std::collections::{HashMap, hash_map};
use std::rc::Rc;

use rolecall_formats::digest;

use super::version::Version;
use crate::sources::collections::pin::Origin;
use crate::sources::collections::{
    AgentFile, Attendant, Collections, Commit, Contents, Repository, TreeEntry,
};
use crate::{Error, ErrorCode, Project, Result};

type Tree = Rc<HashMap<String, TreeEntry>>;

pub(super) struct Upstream<'a> {
    project: &'a Project,
    /// `None` keeps to what has been fetched before.
    attendant: Option<Attendant<'a>>,
    /// Each of these is keyed by a URL, and a ref or a commit.
    latest: HashMap<(String, Option<String>), Result<Commit>>,
    trees: HashMap<(String, String), Result<Tree>>,
    rewritten: HashMap<(String, String), bool>,
    agents: HashMap<(String, String), Rc<[AgentFile]>>,
    /// A host that failed once is not waited for again.
    unreachable: HashMap<String, Error>,
    /// The bytes of files, by their object ID.
    files: HashMap<String, Vec<u8>>,
}

/// What became of a pinned file.
pub(super) struct Successor {
    /// `None` if it was deleted.
    pub version: Option<Version>,
    /// Whether a force-push has taken the pinned commit out of the history.
    pub is_rewritten: bool,
}

impl<'a> Upstream<'a> {
    pub fn new(project: &'a Project, attendant: Option<Attendant<'a>>) -> Self {
        Self {
            project,
            attendant,
            latest: HashMap::new(),
            trees: HashMap::new(),
            rewritten: HashMap::new(),
            agents: HashMap::new(),
            unreachable: HashMap::new(),
            files: HashMap::new(),
        }
    }

    /// Reads the files of `origins` with one call of git for each commit, instead of one for each file.
    /// A failure shows when the file itself is asked for.
    pub fn read_ahead<'o>(&mut self, origins: impl IntoIterator<Item = &'o Origin>) {
        let mut by_url: HashMap<&str, (&Origin, Vec<TreeEntry>)> = HashMap::new();
        for origin in origins {
            if let Ok(entry) = self.entry(origin) {
                by_url
                    .entry(&origin.url)
                    .or_insert((origin, Vec::new()))
                    .1
                    .push(entry);
            }
        }
        for (origin, entries) in by_url.into_values() {
            let _ = self.load(origin, &entries);
        }
    }

    /// [`read_ahead`](Self::read_ahead) for what the pinned files have become.
    pub fn read_latest_ahead(&mut self, pinned: &[&Origin]) {
        let mut moved = Vec::new();
        for &origin in pinned {
            moved.extend(
                self.at_latest(origin)
                    .ok()
                    .filter(|latest| latest.commit != origin.commit),
            );
        }
        self.read_ahead(&moved);
    }

    /// The file at `origin`'s commit and path, with its digest filled in.
    pub fn version(&mut self, mut origin: Origin) -> Result<Version> {
        let entry = self.entry(&origin)?;
        self.load(&origin, std::slice::from_ref(&entry))?;
        let bytes = self.files[&entry.object].clone();
        origin.digest = digest::of_bytes(&bytes);
        Ok(Version { origin, bytes })
    }

    /// The file that a lock pins. If its commit is lost, the same bytes in the latest commit will do.
    pub fn pinned(&mut self, origin: &Origin) -> Result<Version> {
        let is_pinned = |version: &Version| version.origin.digest == origin.digest;
        match self.version(origin.clone()) {
            Ok(version) if is_pinned(&version) => Ok(version),
            Ok(_) => Err(Error::new(
                ErrorCode::Invalid,
                "the pinned file does not have the digest that the lock file records",
            )
            .with_hint("restore the lock file from version control, or install the agent again")),
            Err(error) if error.code == ErrorCode::NotFound => {
                let latest = self
                    .at_latest(origin)
                    .and_then(|latest| self.version(latest));
                latest.ok().filter(is_pinned).ok_or(error)
            }
            Err(error) => Err(error),
        }
    }

    /// `origin`'s path in the latest commit of its ref. The digest is still the old one.
    pub fn at_latest(&mut self, origin: &Origin) -> Result<Origin> {
        let key = (origin.url.clone(), origin.git_ref.clone());
        origin.remote()?;
        if let Some(error) = self.unreachable.get(&origin.url) {
            return Err(error.clone());
        }
        if !self.latest.contains_key(&key) {
            let fetched = self.fetch_latest(origin);
            self.latest.insert(key.clone(), fetched);
        }
        let commit = self.latest[&key].clone()?;
        Ok(Origin {
            commit: commit.id,
            committed_at: commit.time,
            ..origin.clone()
        })
    }

    pub fn successor(&mut self, pinned: &Origin) -> Result<Successor> {
        // With the pinned commit here first, the next fetch brings the commits in between.
        let is_lost = self
            .tree(pinned)
            .is_err_and(|error| error.code == ErrorCode::NotFound);
        let latest = self.at_latest(pinned)?;
        let repository = self.repository(pinned)?;
        let was_rewritten = || match is_lost {
            true => self.attendant.is_some(),
            false => repository.was_rewritten(&pinned.commit, &latest.commit),
        };
        Ok(Successor {
            is_rewritten: latest.commit != pinned.commit
                && *self
                    .rewritten
                    .entry(key(pinned))
                    .or_insert_with(was_rewritten),
            version: self.latest_version(pinned)?,
        })
    }

    /// The pinned file as it is now, followed through a rename. `None` if it was deleted.
    pub fn latest_version(&mut self, pinned: &Origin) -> Result<Option<Version>> {
        let latest = self.at_latest(pinned)?;
        let origin = match self.tree(&latest)?.contains_key(&pinned.path) {
            true => Some(latest),
            false => self.renamed(pinned, &latest)?,
        };
        origin.map(|origin| self.version(origin)).transpose()
    }

    /// The agent that git finds to be the pinned file renamed, or else the only new one with its file name.
    fn renamed(&mut self, pinned: &Origin, latest: &Origin) -> Result<Option<Origin>> {
        let repository = self.repository(pinned)?;
        if let hash_map::Entry::Vacant(entry) = self.agents.entry(key(latest)) {
            entry.insert(Contents::read(&repository, &latest.commit)?.agents.into());
        }
        let agents = self.agents[&key(latest)].clone();
        let old_tree = self.tree(pinned).ok();
        let by_git = match &old_tree {
            Some(_) => repository
                .renames(&pinned.commit, &latest.commit)?
                .remove(&pinned.path),
            None => None,
        };
        let file_name = |path: &str| rolecall_formats::foreign::file_stem(path).to_owned();
        let is_successor = |agent: &&AgentFile| match &by_git {
            Some(path) => agent.path == *path,
            None => {
                let is_new = old_tree
                    .as_ref()
                    .is_none_or(|tree| !tree.contains_key(&agent.path));
                is_new && file_name(&agent.path) == file_name(&pinned.path)
            }
        };
        Ok(
            match agents.iter().filter(is_successor).collect::<Vec<_>>()[..] {
                [only] => Some(Origin {
                    path: only.path.clone(),
                    format: only.format,
                    ..latest.clone()
                }),
                _ => None,
            },
        )
    }

    fn fetch_latest(&self, origin: &Origin) -> Result<Commit> {
        let (repository, git_ref) = (self.repository(origin)?, origin.git_ref.as_deref());
        let Some(attendant) = self.attendant else {
            return repository
                .last_fetched(git_ref)
                .ok_or_else(|| not_fetched(origin));
        };
        self.project
            .environment()
            .require_person("fetch a collection")?;
        let commit = repository.fetch_latest(git_ref, attendant)?;
        Collections::new(self.project.library()).follow(&origin.remote()?, git_ref, &commit)?;
        Ok(commit)
    }

    fn tree(&mut self, origin: &Origin) -> Result<Tree> {
        origin.remote()?;
        if !self.trees.contains_key(&key(origin)) {
            let tree = self.fetch_tree(origin);
            if let Err(
                error @ Error {
                    code: ErrorCode::Network,
                    ..
                },
            ) = &tree
            {
                self.unreachable.insert(origin.url.clone(), error.clone());
            }
            self.trees.insert(key(origin), tree);
        }
        self.trees[&key(origin)].clone()
    }

    fn fetch_tree(&self, origin: &Origin) -> Result<Tree> {
        let repository = self.repository(origin)?;
        let entries = match repository.tree(&origin.commit) {
            Err(_) if !repository.has_commit(&origin.commit) => {
                self.fetch_commit(&repository, origin)?;
                repository.tree(&origin.commit)?
            }
            listed => listed?,
        };
        let by_path = entries.into_iter().map(|entry| (entry.path.clone(), entry));
        Ok(Rc::new(by_path.collect()))
    }

    fn fetch_commit(&self, repository: &Repository, origin: &Origin) -> Result<()> {
        if let Some(error) = self.unreachable.get(&origin.url) {
            return Err(error.clone());
        }
        let attendant = self.attendant.ok_or_else(|| not_fetched(origin))?;
        self.project
            .environment()
            .require_person("fetch a collection")?;
        if repository.fetch_commit(&origin.commit, origin.git_ref.as_deref(), attendant)? {
            Ok(())
        } else {
            Err(commit_is_lost(origin))
        }
    }

    fn entry(&mut self, origin: &Origin) -> Result<TreeEntry> {
        let tree = self.tree(origin)?;
        let obstacle = tree
            .get(&origin.path)
            .map_or(Some("there is no such file"), TreeEntry::obstacle);
        match obstacle {
            Some(why) => Err(Error::new(
                ErrorCode::Invalid,
                format!("cannot read {} in its repository: {why}", origin.path),
            )),
            None => Ok(tree[&origin.path].clone()),
        }
    }

    fn load(&mut self, origin: &Origin, entries: &[TreeEntry]) -> Result<()> {
        let missing: Vec<_> = entries
            .iter()
            .filter(|it| !self.files.contains_key(&it.object))
            .collect();
        if !missing.is_empty() {
            let contents = self.repository(origin)?.read(&missing)?;
            self.files
                .extend(missing.iter().map(|it| it.object.clone()).zip(contents));
        }
        Ok(())
    }

    fn repository(&self, origin: &Origin) -> Result<Repository> {
        Ok(Repository::new(
            self.project.environment(),
            origin.remote()?,
        ))
    }
}

fn key(origin: &Origin) -> (String, String) {
    (origin.url.clone(), origin.commit.clone())
}

fn not_fetched(origin: &Origin) -> Error {
    Error::new(
        ErrorCode::NotFound,
        format!("the files of `{}` are not in the cache", origin.collection),
    )
    .with_hint("`rolecall collections update` fetches them")
}

fn commit_is_lost(origin: &Origin) -> Error {
    let message = format!(
        "the pinned commit {} is no longer upstream, as after a force-push",
        origin.short_commit()
    );
    Error::new(ErrorCode::NotFound, message)
        .with_hint("`rolecall upgrade --replace` takes the latest version instead")
}
