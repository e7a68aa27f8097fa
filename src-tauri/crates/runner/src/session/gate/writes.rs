//! Where `edit` and `write` may act without a person: on the workspace's own files, configuration aside.

use std::fs::Metadata;
use std::path::{Path, PathBuf};

use rolecall_library::Project;
use rolecall_library::sources::catalog::McpServer;

use super::Concern;
use super::call::FileWrite;
use super::configuration::Configuration;
use super::paths::{follow_links, readings};
use crate::blocking;
use crate::runtime::Launch;

const UNKNOWN: &str = "Rolecall cannot tell which file this would change.";
const OUTSIDE: &str = "is outside the session's workspace";
const CONFIGURES: &str = "configures git, Rolecall or an agent tool";
const SHARED: &str = "is a hard link or a device, so the change can reach beyond it";

pub struct Writes {
    project: Project,
    workspace: PathBuf,
    servers: Vec<McpServer>,
    /// Found at the first write, since that takes a walk of the workspace.
    configuration: Option<Configuration>,
}

impl Writes {
    pub fn new(project: &Project, launch: &Launch) -> Self {
        Self {
            project: project.clone(),
            workspace: follow_links(&launch.directory).unwrap_or_else(|| launch.directory.clone()),
            servers: launch.mcp_servers.clone(),
            configuration: None,
        }
    }

    /// A write is free only if it is so under every reading of its path.
    pub async fn examine(&mut self, write: &FileWrite) -> Concern {
        let Some(targets) = self.targets(write) else {
            return Concern {
                target: None,
                reason: Some(UNKNOWN.into()),
            };
        };
        for target in &targets {
            if let Some(objection) = self.reason_to_ask(target).await {
                return Concern {
                    target: Some(target.clone()),
                    reason: Some(format!("{} {objection}.", target.display())),
                };
            }
        }
        Concern {
            target: targets.into_iter().next(),
            reason: None,
        }
    }

    pub fn forget_configuration(&mut self) {
        self.configuration = None;
    }

    /// The files that the write may land on, or `None` if any of them is unknown.
    fn targets(&self, write: &FileWrite) -> Option<Vec<PathBuf>> {
        let home = &self.project.environment().home;
        let readings = readings(write.path.as_ref()?, write.is_edit, &self.workspace, home)?;
        readings.iter().map(|path| follow_links(path)).collect()
    }

    async fn reason_to_ask(&mut self, target: &Path) -> Option<&'static str> {
        if !target.starts_with(&self.workspace) {
            return Some(OUTSIDE);
        }
        if self.configuration().await.holds(target) {
            return Some(CONFIGURES);
        }
        target.metadata().is_ok_and(is_shared).then_some(SHARED)
    }

    async fn configuration(&mut self) -> &Configuration {
        let found = match self.configuration.take() {
            Some(found) => found,
            None => {
                let (project, workspace) = (self.project.clone(), self.workspace.clone());
                let servers = self.servers.clone();
                blocking(move || Configuration::find(&project, &workspace, &servers)).await
            }
        };
        self.configuration.insert(found)
    }
}

/// Whether writing to it changes something that has another name, anywhere on the disk.
fn is_shared(metadata: Metadata) -> bool {
    #[cfg(unix)]
    let has_other_names = std::os::unix::fs::MetadataExt::nlink(&metadata) > 1;
    #[cfg(not(unix))]
    let has_other_names = false;
    !metadata.is_dir() && (has_other_names || !metadata.is_file())
}
