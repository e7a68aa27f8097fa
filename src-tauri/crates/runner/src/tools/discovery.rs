//! How agents find definitions: by name and description, among those that are enabled.

use rolecall_library::features::search::{Search, SearchRequest};
use rolecall_library::{Error, ErrorCode, Project, Result};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::ToolSpec;

pub const TOOL: &str = "sessions";
pub const LIST: Action = Action {
    name: "agent_definitions_list",
    help: "the agents that are switched on",
};
pub const SEARCH: Action = Action {
    name: "agent_definitions_search",
    help: "the agents that best match `query`, best first",
};

/// OpenWaggle's bounds on how many definitions one call returns.
const DEFAULT_LIMIT: usize = 50;
const MAX_LIMIT: usize = 100;

/// One thing that the `sessions` tool can do.
#[derive(Clone, Copy)]
pub struct Action {
    pub name: &'static str,
    pub help: &'static str,
}

#[derive(Deserialize)]
struct Input {
    action: String,
    #[serde(default)]
    query: String,
    limit: Option<usize>,
}

/// The `sessions` tool with these actions, and with `properties` for their inputs beside those of discovery.
pub fn spec(actions: &[Action], properties: Map<String, Value>) -> ToolSpec {
    let mut schema = json!({
        "type": "object",
        "required": ["action"],
        "properties": {
            "action": {"type": "string", "enum": actions.iter().map(|action| action.name).collect::<Value>()},
            "query": {"type": "string", "description": "Words that describe the job"},
            "limit": {"type": "integer", "minimum": 1, "maximum": MAX_LIMIT, "description": "The most agents to return"},
        },
    });
    properties
        .into_iter()
        .for_each(|(name, property)| schema["properties"][name] = property);
    let help: String = actions
        .iter()
        .map(|Action { name, help }| format!("\n- {name}: {help}"))
        .collect();
    let description = format!("Finds and uses agents. Actions:{help}");
    ToolSpec {
        name: TOOL.into(),
        description,
        parameters: schema,
    }
}

/// Answers [`LIST`] and [`SEARCH`], and refuses any other action. It blocks.
pub fn discover(project: &Project, input: Value) -> Result<Value> {
    let rows = Search::new(project)
        .find(&request(input)?)?
        .hits
        .into_iter()
        .map(|hit| hit.row);
    let definitions =
        rows.map(|row| json!({"name": row.name, "description": row.description, "scope": row.scope, "valid": row.valid}));
    Ok(json!({"definitions": definitions.collect::<Value>()}))
}

/// The search that a call of [`LIST`] or [`SEARCH`] asks for.
pub fn request(input: Value) -> Result<SearchRequest> {
    let refuse = |message: String| Err(Error::new(ErrorCode::Usage, message));
    let Input {
        action,
        query,
        limit,
    } = super::parse(input)?;
    let limit = limit.unwrap_or(DEFAULT_LIMIT);
    let query = match action {
        _ if !(1..=MAX_LIMIT).contains(&limit) => {
            return refuse(format!("`limit` must be from 1 to {MAX_LIMIT}"));
        }
        action if action == LIST.name => String::new(),
        action if action != SEARCH.name => {
            return refuse(format!("the action `{action}` is not available here"));
        }
        _ if query.trim().is_empty() => return refuse("`query` must not be empty".into()),
        _ => query,
    };
    Ok(SearchRequest {
        query,
        enabled_only: true,
        limit: Some(limit),
        ..SearchRequest::default()
    })
}
