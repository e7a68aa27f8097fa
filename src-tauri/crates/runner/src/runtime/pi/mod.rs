//! Pi, over its RPC mode, with an extension that hands every tool call to Rolecall.

mod command;
mod history;
mod messages;
mod protocol;
mod servers;

use std::path::{Path, PathBuf};

use rolecall_library::{Environment, Result};
use semver::Version;
use tokio::process::Command;

use super::{Adapter, Launch, Program, Protocol};

pub struct Pi;

impl Adapter for Pi {
    fn program(&self) -> Program {
        Program {
            title: "Pi",
            name: "pi",
            minimum: Version::new(1, 11, 0),
            install: "`npm install -g @earendil-works/pi-coding-agent`, on Node 22.19 or later",
        }
    }

    /// Pi prints the number alone.
    fn recognizes_version(&self, printed: &str) -> bool {
        printed.lines().any(|line| Version::parse(line).is_ok())
    }

    fn config_files(&self, environment: &Environment) -> Vec<PathBuf> {
        let folder = environment
            .path("PI_CODING_AGENT_DIR")
            .unwrap_or_else(|| environment.home.join(".pi/agent"));
        ["models.json", "auth.json", "settings.json"]
            .map(|name| folder.join(name))
            .into()
    }

    fn prepare(
        &self,
        command: &mut Command,
        launch: &Launch,
        files: &Path,
        environment: &Environment,
    ) -> Result<Box<dyn Protocol>> {
        history::follow_project(&launch.state_folder, &launch.directory)?;
        let (servers, notices) = servers::configure(&launch.mcp_servers, environment);
        command::build(command, launch, &servers, files)?;
        Ok(Box::new(protocol::Rpc::new(launch, notices)))
    }
}
