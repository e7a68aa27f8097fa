//! An agent that is being copied, read once for all its targets.

use std::path::{Path, PathBuf};

use rolecall_formats::agent::{Agent, Limit};
use rolecall_formats::foreign;

use crate::agents::foreign::{Reach, read_agent};
use crate::agents::rows::Row;
use crate::store::disk::read_text;
use crate::{Project, Result};

pub(in crate::features::convert) struct Subject<'a> {
    pub row: &'a Row,
    pub agent: Agent,
    /// The real path of the tool's file that it lies in, or was imported from.
    pub source: Option<PathBuf>,
}

impl<'a> Subject<'a> {
    /// `origin` is the path that its provenance has.
    pub fn read(project: &Project, row: &'a Row, origin: Option<&str>) -> Result<Self> {
        let agent = read_agent(row)?;
        let source = row.tool.map(|_| row.source_path.as_str()).or(origin);
        Ok(Self {
            row,
            agent,
            source: source.and_then(|it| dunce::canonicalize(project.root().join(it)).ok()),
        })
    }

    pub fn path(&self) -> &Path {
        Path::new(&self.row.source_path)
    }

    /// Whether its file takes part of the agent from another, which only tools with a configuration allow.
    pub fn names_other_files(&self) -> bool {
        let Some(tool) = self
            .row
            .tool
            .filter(|it| !it.profile().files.configurations.is_empty())
        else {
            return false;
        };
        let text = read_text(self.path()).unwrap_or_default();
        let mut agents = foreign::read(tool, "agent", &text).into_iter().flatten();
        agents.any(|agent| !tool.adapter().includes(&agent).is_empty())
    }

    /// What it may do in its own tool.
    pub fn reach(&self) -> Reach {
        let tools = self.row.tools.as_deref();
        Reach {
            access: self.row.access,
            tools: tools.and_then(|json| serde_json::from_str(json).ok()),
            asks_for_approval: self
                .agent
                .restrictions
                .iter()
                .any(|it| it.limit == Limit::Asks),
        }
    }
}
