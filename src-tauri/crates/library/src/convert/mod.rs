//! Import, refresh and export: the files and records around the pure conversions of `rolecall_formats`.
//!
//! Each plans first. Applying plans again under the write lock, so it acts on the disk as it is then.

mod declared;
pub mod export;
mod files;
pub mod import;
mod in_memory;
mod included;
pub mod lineage;
mod lock;
mod origin;
mod plan;
pub mod refresh;
mod review;
mod source;
pub mod tally;

pub(crate) use declared::join_declared_roles;
use rolecall_formats::authority::Access;
use rolecall_formats::definition::{AuthorizationMode, Definition};
use serde::Serialize;
use ts_rs::TS;

/// What an agent may do on one side of a conversion.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Reach {
    pub access: Access,
    /// As that side spells them. Null when it has no list.
    pub tools: Option<Vec<String>>,
    pub asks_for_approval: bool,
}

impl Reach {
    fn of(definition: &Definition) -> Self {
        Self {
            access: definition.allowlist().access(),
            tools: definition.tools.clone(),
            asks_for_approval: definition.authorization_mode
                == Some(AuthorizationMode::AskForApproval),
        }
    }

    fn of_agent(agent: &rolecall_formats::foreign::ParsedAgent<'_>) -> Self {
        let permissions = agent.permissions();
        Self {
            access: permissions.access,
            tools: permissions.tools,
            asks_for_approval: permissions.asks_for_approval,
        }
    }
}
