//! The definition that Rolecall stores and runs: OpenWaggle's v1, with Amplify's budgets and contract.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::authority::Allowlist;
use crate::contract::{Consumes, Produces};
use crate::format::Format;

/// The version of OpenWaggle's format, which all others are normalised to.
pub const SCHEMA_VERSION: u32 = 1;
pub const SCHEMA_URL: &str = "https://openwaggle.ai/schemas/agent-definition-v1.schema.json";

/// Lengths count UTF-16 units, as OpenWaggle does.
pub const MAX_DESCRIPTION_LENGTH: usize = 500;
pub const MAX_MODEL_LENGTH: usize = 200;
pub const MAX_LIST_ITEMS: usize = 128;

/// A reusable role for new sessions. An omitted allowlist inherits, and an empty one allows nothing.
// The order of the fields is part of every digest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(title = "Agent definition v1", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Definition {
    #[schemars(extend("const" = SCHEMA_VERSION))]
    pub schema_version: u32,
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    #[schemars(url)]
    pub schema: Option<String>,
    /// How the agent is referred to. It need not match the file's name.
    #[schemars(pattern(crate::name::PATTERN), extend("not" = {"pattern": "^(con|prn|aux|nul|(com|lpt)[1-9])(\\.|$)"}))]
    pub name: String,
    /// The job and its output. People and other agents choose by this alone.
    #[schemars(length(min = 1, max = MAX_DESCRIPTION_LENGTH))]
    pub description: String,
    /// The preferred model, as `provider/id`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1, max = MAX_MODEL_LENGTH))]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning: Option<Reasoning>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = MAX_LIST_ITEMS), inner(pattern(r"\S")))]
    pub tools: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = MAX_LIST_ITEMS), inner(pattern(r"\S")))]
    pub skills: Option<Vec<String>>,
    /// Configured names or instance IDs.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = MAX_LIST_ITEMS), inner(pattern(r"\S")))]
    pub mcp_servers: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = <Capability as crate::keyword::Keyword>::ALL.len()))]
    pub session_capabilities: Option<Vec<Capability>>,
    /// A ceiling: `ask-for-approval` always holds, and `yolo` grants nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub authorization_mode: Option<AuthorizationMode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workspace: Option<Workspace>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub import: Option<Provenance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    #[ts(as = "Option<f64>")]
    pub max_iterations: Option<u64>,
    /// In milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    #[ts(as = "Option<f64>")]
    pub timeout: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub produces: Option<Vec<Produces>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub consumes: Option<Vec<Consumes>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub mutates_worktree: Option<bool>,
    #[schemars(skip)]
    pub instructions: String,
}

impl Definition {
    /// A definition that restricts nothing and inherits every default.
    pub fn new(
        name: impl Into<String>,
        description: impl Into<String>,
        instructions: impl Into<String>,
    ) -> Self {
        Self {
            schema_version: SCHEMA_VERSION,
            schema: None,
            name: name.into(),
            description: description.into(),
            model: None,
            reasoning: None,
            tools: None,
            skills: None,
            mcp_servers: None,
            session_capabilities: None,
            authorization_mode: None,
            workspace: None,
            import: None,
            max_iterations: None,
            timeout: None,
            produces: None,
            consumes: None,
            mutates_worktree: None,
            instructions: instructions.into(),
        }
    }

    pub fn allowlist(&self) -> Allowlist {
        Allowlist::new(self.tools.as_deref())
    }
}

/// Where an imported definition came from, so that a refresh can tell which side changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Provenance {
    #[schemars(schema_with = "source_tool_schema")]
    pub source_tool: Format,
    #[schemars(length(min = 1))]
    pub source_path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1))]
    pub source_name: Option<String>,
    #[schemars(pattern(crate::digest::PATTERN))]
    pub source_digest: String,
    #[schemars(extend("const" = Provenance::IMPORTER_VERSION))]
    pub importer_version: u32,
    #[schemars(pattern(crate::digest::PATTERN))]
    pub baseline_digest: String,
    /// Milliseconds since 1970.
    #[ts(as = "f64")]
    pub imported_at: u64,
}

impl Provenance {
    pub const IMPORTER_VERSION: u32 = 1;
}

fn source_tool_schema(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "string", "enum": Format::import_sources()})
}

crate::keywords! {
    #[derive(JsonSchema)]
    pub enum Reasoning {
        Off = "off",
        Minimal = "minimal",
        Low = "low",
        Medium = "medium",
        High = "high",
        Xhigh = "xhigh",
        Max = "max",
    }
}

crate::keywords! {
    /// Ordered from the narrower to the wider.
    #[derive(JsonSchema)]
    pub enum AuthorizationMode {
        AskForApproval = "ask-for-approval",
        Yolo = "yolo",
    }
}

crate::keywords! {
    #[derive(JsonSchema)]
    pub enum Workspace {
        ShareParent = "share-parent",
        Local = "local",
        NewWorktree = "new-worktree",
    }
}

crate::keywords! {
    /// Something that a session may do to other sessions.
    #[derive(JsonSchema)]
    pub enum Capability {
        Discover = "sessions:discover",
        Read = "sessions:read",
        Create = "sessions:create",
        Start = "sessions:start",
        Spawn = "sessions:spawn",
        Message = "sessions:message",
        Steer = "sessions:steer",
        Interrupt = "sessions:interrupt",
        Queue = "sessions:queue",
        Report = "sessions:report",
        Respond = "sessions:respond",
        Approve = "sessions:approve",
        Authorization = "sessions:authorization",
        Organize = "sessions:organize",
        Export = "sessions:export",
        ReadDelegations = "delegations:read",
        ContributeToDelegations = "delegations:contribute",
        ReviewDelegations = "delegations:review",
        AccessProfiles = "access:profiles",
    }
}
