//! A summary of what an agent may do, for showing the two sides of a conversion.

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
    pub(crate) fn of(definition: &Definition) -> Self {
        Self {
            access: definition.allowlist().access(),
            tools: definition.tools.clone(),
            asks_for_approval: definition.authorization_mode
                == Some(AuthorizationMode::AskForApproval),
        }
    }

    pub(crate) fn of_agent(agent: &rolecall_formats::foreign::ParsedAgent<'_>) -> Self {
        let permissions = agent.permissions();
        Self {
            access: permissions.access,
            tools: permissions.tools,
            asks_for_approval: permissions.asks_for_approval,
        }
    }
}
