//! Collections: git repositories of agents, fetched into the cache and indexed like any other source.
//!
//! A collection is untrusted. Its address is checked, git runs nothing of its, and only plain files are copied out.

mod checkpoint;
mod contents;
mod fetch;
pub(crate) mod pin;
mod remote;
mod repository;
mod snapshot;

use std::fs::{self, File};
use std::io;
use std::path::Path;

use rolecall_formats::keyword::nearest;
use rolecall_formats::message::RequestOption;
use rolecall_formats::{message, name};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::contents::Skipped;
pub(crate) use self::contents::{AgentFile, Contents};
pub use self::fetch::Attendant;
pub(crate) use self::remote::Remote;
pub(crate) use self::repository::{Commit, Repository, TreeEntry};
use self::snapshot::Snapshot;
pub(crate) use self::snapshot::snapshots_folder;
use crate::sources::discovery::Source;
use crate::sources::index;
use crate::store::disk;
use crate::{Error, ErrorCode, Library, Result, now};

/// In the filter `collection:all`, so no collection can have this name.
pub const EVERY_COLLECTION: &str = "all";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Collection {
    pub name: String,
    pub url: String,
    /// The branch, tag or commit that it follows. Null for the default branch.
    #[serde(rename = "ref")]
    pub git_ref: Option<String>,
    pub commit: String,
    /// Seconds since 1970.
    #[serde(skip)]
    pub(crate) committed_at: i64,
    pub agents: u32,
    /// The title of its licence file.
    pub license: Option<String>,
    /// Milliseconds since 1970.
    #[ts(as = "f64")]
    pub fetched_at: i64,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[ts(rename = "AddCollectionRequest", optional_fields)]
pub struct AddRequest {
    /// A git URL, `OWNER/REPO` for GitHub, or a local folder.
    pub source: String,
    pub name: Option<String>,
    #[serde(rename = "ref")]
    pub git_ref: Option<String>,
}

/// A collection after a fetch.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "FetchedCollection")]
pub struct Fetched {
    #[serde(flatten)]
    pub collection: Collection,
    /// Null for a new collection.
    pub previous_commit: Option<String>,
    /// Whether a force-push has taken the previous commit out of its history.
    pub rewritten: bool,
    pub skipped: Vec<Skipped>,
    /// Why the fetch failed, which left the collection as it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub error: Option<Error>,
}

/// The user's collections, which every project shares.
#[derive(Clone, Copy)]
pub struct Collections<'a> {
    library: &'a Library,
}

impl<'a> Collections<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { library }
    }

    /// In order of name.
    pub fn list(&self) -> Result<Vec<Collection>> {
        let sql = "SELECT name, url, git_ref, commit_id, agents, license, fetched_at, committed_at
                   FROM collection ORDER BY name";
        self.library.store().query(sql, [], |row| {
            Ok(Collection {
                name: row.get(0)?,
                url: row.get(1)?,
                git_ref: row.get(2)?,
                commit: row.get(3)?,
                agents: row.get(4)?,
                license: row.get(5)?,
                fetched_at: row.get(6)?,
                committed_at: row.get(7)?,
            })
        })
    }

    pub fn get(&self, name: &str) -> Result<Collection> {
        let all = self.list()?;
        let found = all.iter().find(|collection| collection.name == name);
        found.cloned().ok_or_else(|| unknown(&all, name))
    }

    /// Fetches and indexes a repository. Adding one again brings it up to date.
    pub fn add(&self, request: &AddRequest, attendant: Attendant<'_>) -> Result<Fetched> {
        self.library
            .environment()
            .require_person("fetch a collection")?;
        let remote = Remote::from_typed(&request.source)?;
        let name = self.choose_name(request, &remote)?;
        let repository = Repository::new(self.library.environment(), remote.clone());
        let git_ref = request.git_ref.as_deref();
        let commit = repository.fetch_latest(git_ref, attendant)?;
        self.advance(&name, &remote, git_ref, &commit)
    }

    /// Fetches the named collections, or all. One that fails stops no other.
    pub fn update(&self, names: &[String], attendant: Attendant<'_>) -> Result<Vec<Fetched>> {
        self.library
            .environment()
            .require_person("fetch a collection")?;
        let chosen = match names {
            [] => self.list()?,
            _ => names
                .iter()
                .map(|name| self.get(name))
                .collect::<Result<_>>()?,
        };
        let fetch = |old: &Collection| {
            let remote = Remote::from_stored(&old.url)?;
            let repository = Repository::new(self.library.environment(), remote.clone());
            let commit = repository.fetch_latest(old.git_ref.as_deref(), attendant)?;
            self.advance(&old.name, &remote, old.git_ref.as_deref(), &commit)
        };
        let update = |old: Collection| {
            fetch(&old).unwrap_or_else(|error| Fetched {
                error: Some(error),
                ..Fetched::unchanged(old)
            })
        };
        Ok(chosen.into_iter().map(update).collect())
    }

    /// Forgets a collection, and deletes its files from the cache. What was installed from it stays.
    pub fn remove(&self, name: &str) -> Result<Collection> {
        let environment = self.library.environment();
        environment.require_person("remove a collection")?;
        let removed = self.get(name)?;
        let folder = snapshots_folder(environment).join(name);
        let _only_writer = lock_beside(&folder)?;
        self.library
            .store()
            .execute("DELETE FROM collection WHERE name = ?", [name])?;
        remove_folder(&folder)?;
        if self.list()?.iter().all(|other| other.url != removed.url) {
            Repository::new(environment, Remote::from_stored(&removed.url)?).delete()?;
        }
        Ok(removed)
    }

    /// Brings the collections that follow `git_ref` of `remote` to a commit that was fetched for another reason.
    pub(crate) fn follow(
        &self,
        remote: &Remote,
        git_ref: Option<&str>,
        commit: &Commit,
    ) -> Result<()> {
        for collection in self.list()? {
            if collection.url == remote.as_str() && collection.git_ref.as_deref() == git_ref {
                self.advance(&collection.name, remote, git_ref, commit)?;
            }
        }
        Ok(())
    }

    /// Where a collection's agents lie. A snapshot that was deleted is made again, if its commit is still here.
    pub(crate) fn sources(&self, collection: &Collection) -> Result<Vec<Source>> {
        let Collection {
            name, url, commit, ..
        } = collection;
        let environment = self.library.environment();
        let snapshot = Snapshot::new(environment, name, commit);
        if snapshot.exists() {
            return Ok(snapshot.sources());
        }
        let _only_writer = lock_beside(&snapshots_folder(environment).join(name))?;
        let repository = Repository::new(environment, Remote::from_stored(url)?);
        if !repository.has_commit(commit) {
            let message =
                format!("the files of the collection `{name}` are no longer in the cache");
            let hint = format!("`rolecall collections update {name}` fetches them again");
            return Err(Error::new(ErrorCode::NotFound, message).with_hint(hint));
        }
        snapshot.write(&mut Contents::read(&repository, commit)?)?;
        Ok(snapshot.sources())
    }

    /// Makes `commit` the collection's. Its row changes last, so a failure or a kill leaves the old one whole.
    fn advance(
        &self,
        name: &str,
        remote: &Remote,
        git_ref: Option<&str>,
        commit: &Commit,
    ) -> Result<Fetched> {
        let environment = self.library.environment();
        let _only_writer = lock_beside(&snapshots_folder(environment).join(name))?;
        let repository = Repository::new(environment, remote.clone());
        let snapshot = Snapshot::new(environment, name, &commit.id);
        let old = self.list()?.into_iter().find(|it| it.name == name);
        if let Some(other) = old.as_ref().filter(|old| old.url != remote.as_str()) {
            return Err(name_is_taken(other));
        }
        let mut collection = Collection {
            name: name.to_owned(),
            url: remote.to_string(),
            git_ref: git_ref.map(Into::into),
            commit: commit.id.clone(),
            committed_at: commit.time,
            agents: old.as_ref().map_or(0, |old| old.agents),
            license: old.as_ref().and_then(|old| old.license.clone()),
            fetched_at: now(),
        };
        if snapshot.exists() && old.as_ref().is_some_and(|old| old.commit == commit.id) {
            self.store(&collection)?;
            return Ok(Fetched::unchanged(collection));
        }

        let mut contents = Contents::read(&repository, &commit.id)?;
        if old.is_none() && contents.agents.is_empty() {
            return Err(no_agents(remote, &contents.skipped));
        }
        snapshot.write(&mut contents)?;
        collection.agents = contents.agents.len() as u32;
        collection.license = contents.license;
        self.store(&collection)?;
        snapshot.remove_others()?;
        let sources = snapshot.sources();
        self.library
            .cache()
            .with(|db| index::refresh(db, &sources, |_| Ok(())))?;

        let was_rewritten = |old: &Collection| {
            old.git_ref == collection.git_ref
                && repository.has_commit(&old.commit)
                && repository.was_rewritten(&old.commit, &commit.id)
        };
        Ok(Fetched {
            rewritten: old.as_ref().is_some_and(was_rewritten),
            previous_commit: old.map(|old| old.commit),
            collection,
            skipped: contents.skipped,
            error: None,
        })
    }

    fn store(&self, it: &Collection) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO collection (name, url, git_ref, commit_id, agents, license, fetched_at, committed_at)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        let values = (
            &it.name,
            &it.url,
            &it.git_ref,
            &it.commit,
            it.agents,
            &it.license,
            it.fetched_at,
            it.committed_at,
        );
        self.library.store().execute(sql, values).map(drop)
    }

    fn choose_name(&self, request: &AddRequest, remote: &Remote) -> Result<String> {
        let all = self.list()?;
        let holder = |name: &str| all.iter().find(|it| it.name == name);
        if let Some(chosen) = &request.name {
            require_usable_name(chosen)?;
            return match holder(chosen).filter(|it| it.url != remote.as_str()) {
                Some(other) => Err(name_is_taken(other)),
                None => Ok(chosen.clone()),
            };
        }
        if let Some(same) = all
            .iter()
            .find(|it| it.url == remote.as_str() && it.git_ref == request.git_ref)
        {
            return Ok(same.name.clone());
        }
        let is_free = |name: &String| holder(name).is_none() && name != EVERY_COLLECTION;
        remote
            .suggested_names()
            .into_iter()
            .find(is_free)
            .ok_or_else(|| {
                Error::new(
                    ErrorCode::Conflict,
                    format!("no unused name can be made from {remote}"),
                )
                .with_hint(message!["choose one with ", RequestOption::Name])
            })
    }
}

impl Fetched {
    fn unchanged(collection: Collection) -> Self {
        Self {
            previous_commit: Some(collection.commit.clone()),
            collection,
            rewritten: false,
            skipped: Vec::new(),
            error: None,
        }
    }
}

fn require_usable_name(chosen: &str) -> Result<()> {
    let why = match name::check(chosen) {
        Err(cause) => cause.to_string(),
        Ok(()) if chosen == EVERY_COLLECTION => {
            "`collection:all` means every collection".to_owned()
        }
        Ok(()) => return Ok(()),
    };
    Err(Error::new(
        ErrorCode::Usage,
        format!("a collection cannot be called `{chosen}`: {why}"),
    ))
}

fn name_is_taken(holder: &Collection) -> Error {
    let message = format!("the name `{}` is taken by {}", holder.name, holder.url);
    Error::new(ErrorCode::Conflict, message)
        .with_hint(message!["choose another with ", RequestOption::Name])
}

fn no_agents(remote: &Remote, skipped: &[Skipped]) -> Error {
    const MAX_NAMED: usize = 5;

    let mut message = format!("{remote} holds no agents");
    for file in skipped.iter().take(MAX_NAMED) {
        message += &format!("\n  {} was left out: {}", file.path, file.reason);
    }
    Error::new(ErrorCode::NotFound, message).with_hint(
        "an agent is a committed Markdown or TOML file with a description and instructions",
    )
}

pub(crate) fn unknown(all: &[Collection], name: &str) -> Error {
    let names = || all.iter().map(|collection| collection.name.as_str());
    let hint = match nearest(name, names()) {
        _ if all.is_empty() => "add one with `rolecall collections add SOURCE`".to_owned(),
        Some(close) => format!("did you mean `{close}`?"),
        None => format!(
            "your collections are: {}",
            names().collect::<Vec<_>>().join(", ")
        ),
    };
    Error::new(
        ErrorCode::NotFound,
        format!("no collection is named `{name}`"),
    )
    .with_hint(hint)
}

/// Waits until no other process is changing `folder`.
fn lock_beside(folder: &Path) -> Result<File> {
    // No name holds `+`, so this is never another collection's folder.
    let mut path = folder.as_os_str().to_owned();
    path.push("+lock");
    let path = Path::new(&path);
    disk::create_private_folder(&path.with_file_name(""))
        .and_then(|()| disk::open_private_file(path))
        .and_then(|file| file.lock().map(|()| file))
        .map_err(|cause| Error::io("lock", path, &cause))
}

fn remove_folder(folder: &Path) -> Result<()> {
    match fs::remove_dir_all(folder) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            Err(Error::io("delete", folder, &cause))
        }
        _ => Ok(()),
    }
}
