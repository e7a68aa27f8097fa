//! The lock file's record of an installed agent. A clone brings its own lock file, so a record is checked before use.

use std::collections::HashMap;
use std::path::PathBuf;

use rolecall_formats::convert::models::ModelMap;
use rolecall_formats::discovery::export_path;
use rolecall_formats::format::{Format, Scope, Tool};
use rolecall_formats::name;
use serde::{Deserialize, Serialize};

use super::remote::{Remote, is_commit_id, require_plain_ref};
use super::repository::is_safe_path;
use crate::store::existing::Existing;
use crate::store::lock::{LockFile, Record, Section, text_digest};
use crate::store::write;
use crate::{Error, ErrorCode, Project, Result};

/// One version of one file in a repository.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Origin {
    /// What the collection was called where the agent was installed.
    pub collection: String,
    pub url: String,
    #[serde(rename = "ref", default, skip_serializing_if = "Option::is_none")]
    pub git_ref: Option<String>,
    pub commit: String,
    /// Seconds since 1970. It tells a later commit from an earlier one without their history.
    #[serde(default)]
    pub committed_at: i64,
    pub path: String,
    pub format: Format,
    /// Of the file's bytes in the repository.
    pub digest: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pin {
    #[serde(flatten)]
    pub origin: Origin,
    /// The [`text_digest`] of the installed file without any local edit.
    pub installed: String,
    /// What the agent was allowed to gain by being converted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<String>,
    /// The models that were chosen for the conversion.
    #[serde(default, skip_serializing_if = "ModelMap::is_empty")]
    pub models: ModelMap,
    /// See [`Slot::agent_name`].
    #[serde(rename = "agentName", default, skip_serializing_if = "Option::is_none")]
    pub agent_name: Option<String>,
}

impl Pin {
    /// Whether both convert the same bytes in the same way.
    pub fn has_same_inputs(&self, other: &Self) -> bool {
        self.origin.digest == other.origin.digest && self.models == other.models
    }
}

impl Record for Pin {
    const SECTION: &'static str = "installs";

    type Group = Tool;
}

/// Where an agent is installed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub scope: Scope,
    pub tool: Tool,
    /// The name of its file, without the ending.
    pub name: String,
    /// The name that the lock file still has, if the file has been renamed by hand.
    #[serde(default)]
    pub former_name: Option<String>,
    /// What a conversion calls the agent, if its file is named otherwise. A tool's switch goes by this name.
    #[serde(default)]
    pub agent_name: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Installed {
    pub slot: Slot,
    pub pin: Pin,
}

impl Origin {
    /// Where to fetch it from, provided that nothing in the record could mislead git or leave a folder.
    pub fn remote(&self) -> Result<Remote> {
        self.git_ref.as_deref().map(require_plain_ref).transpose()?;
        if !is_commit_id(&self.commit) {
            return Err(damaged("its commit is not 40 hexadecimal digits"));
        }
        if !is_safe_path(&self.path) {
            return Err(damaged("its path leads out of the repository"));
        }
        Remote::from_stored(&self.url)
    }

    pub fn short_commit(&self) -> &str {
        self.commit.get(..7).unwrap_or(&self.commit)
    }
}

impl Slot {
    pub fn new(scope: Scope, tool: Tool, name: &str) -> Self {
        Self {
            scope,
            tool,
            name: name.to_owned(),
            former_name: None,
            agent_name: None,
        }
    }

    pub fn name_of_agent(&self) -> &str {
        self.agent_name.as_deref().unwrap_or(&self.name)
    }

    /// Moves its record to the name that its file has now.
    pub fn record_rename(&self, pins: &mut Section<Pin>) {
        let Some(former) = &self.former_name else {
            return;
        };
        if let Some(pin) = pins.get(&self.tool, former).last().cloned() {
            pins.remove(&self.tool, former);
            let agent_name = self.agent_name.clone();
            pins.set(self.tool, &self.name, Pin { agent_name, ..pin });
        }
    }

    pub fn path(&self, project: &Project) -> Result<PathBuf> {
        if name::check(&self.name).is_err() || name::check(self.name_of_agent()).is_err() {
            return Err(damaged("its name is not a plain file name"));
        }
        require_target(self.tool)?;
        Ok(export_path(self.tool, self.scope, &self.name, project))
    }

    /// The [`text_digest`] of the file that is there.
    fn file_digest(&self, project: &Project) -> Option<String> {
        let file = Existing::read(&self.path(project).ok()?).ok()??;
        Some(text_digest(&file.text))
    }
}

impl Installed {
    /// What the lock file of `scope` names.
    pub fn all(project: &Project, scope: Scope) -> Result<Vec<Self>> {
        let section = LockFile::read(project, scope)?.section::<Pin>()?;
        let mut all = Vec::new();
        for &tool in section.groups() {
            for (name, pins) in section.in_group(&tool) {
                let slot = Slot::new(scope, tool, name);
                if let Some(pin) = choose(project, &slot, pins).cloned() {
                    let agent_name = pin.agent_name.clone();
                    let slot = Slot { agent_name, ..slot };
                    all.push(Self { slot, pin });
                }
            }
        }
        Ok(all)
    }

    /// The project's, then the user's, or only those of `scope`.
    pub fn in_scopes(project: &Project, scope: Option<Scope>) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for each in [Scope::Project, Scope::User] {
            if scope.is_none_or(|wanted| wanted == each) {
                all.extend(Self::all(project, each)?);
            }
        }
        Ok(all)
    }

    /// Of an agent that was installed for several tools, each untouched file with the one that stands for them all.
    /// That is the first file that needed no conversion, or else the first.
    pub fn followers(project: &Project) -> HashMap<PathBuf, PathBuf> {
        let mut groups: HashMap<_, Vec<Self>> = HashMap::new();
        for scope in [Scope::Project, Scope::User] {
            // Lists ask at every start, and a lock file can hold thousands of other records.
            let lock = write::read_existing(&project.lock_file(scope))
                .ok()
                .flatten()
                .unwrap_or_default();
            if memchr::memmem::find(&lock, Pin::SECTION.as_bytes()).is_none() {
                continue;
            }
            for it in Self::all(project, scope).unwrap_or_default() {
                let Origin {
                    url, path, digest, ..
                } = it.pin.origin.clone();
                groups
                    .entry((scope, url, path, digest))
                    .or_default()
                    .push(it);
            }
        }
        let mut followers = HashMap::new();
        for mut group in groups.into_values().filter(|group| group.len() > 1) {
            group.retain(|it| it.slot.file_digest(project).as_ref() == Some(&it.pin.installed));
            group.sort_by_key(|it| it.pin.origin.format != it.slot.tool.format());
            let mut paths = group.iter().filter_map(|it| it.slot.path(project).ok());
            if let Some(leader) = paths.next() {
                followers.extend(paths.map(|path| (path, leader.clone())));
            }
        }
        followers
    }

    pub fn is_edited(&self, project: &Project) -> bool {
        self.slot
            .file_digest(project)
            .is_some_and(|digest| digest != self.pin.installed)
    }

    /// Whether `selector` is its file's name, alone or as `TOOL:NAME` or `COLLECTION/NAME`.
    pub fn answers_to(&self, selector: &str) -> bool {
        self.selects(selector, &self.slot.name)
    }

    /// [`answers_to`](Self::answers_to), for the name that the agent kept when its file was renamed.
    pub fn agent_answers_to(&self, selector: &str) -> bool {
        self.selects(selector, self.slot.name_of_agent())
    }

    fn selects(&self, selector: &str, own_name: &str) -> bool {
        let qualifiers = [
            format!("{}:", self.slot.tool),
            format!("{}/", self.pin.origin.collection),
        ];
        let rest = qualifiers.iter().find_map(|it| selector.strip_prefix(it));
        // A reference may have folders before the name.
        let name = rest.map_or(selector, |rest| rest.rsplit('/').next().unwrap_or(rest));
        own_name == name || name::derive(name).is_some_and(|derived| derived == own_name)
    }
}

/// After a merge that kept both sides' records: the one that the file matches, or else the later.
fn choose<'a>(project: &Project, slot: &Slot, pins: &'a [Pin]) -> Option<&'a Pin> {
    if let [only] = pins {
        return Some(only);
    }
    let digest = slot.file_digest(project);
    let rank = |pin: &&Pin| {
        (
            Some(&pin.installed) == digest.as_ref(),
            pin.origin.committed_at,
        )
    };
    pins.iter().max_by_key(rank)
}

pub(crate) fn require_target(tool: Tool) -> Result<()> {
    if Tool::export_targets().any(|target| target == tool) {
        return Ok(());
    }
    Err(Error::new(
        ErrorCode::Usage,
        format!("Rolecall cannot install agents for {}", tool.title()),
    ))
}

fn damaged(why: &str) -> Error {
    Error::new(
        ErrorCode::Invalid,
        format!("its record in the lock file cannot be used: {why}"),
    )
    .with_hint("uninstall it, and install it again")
}
