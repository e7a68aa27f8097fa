//! The actions of the MCP server.

use rolecall_tests::mcp::McpClient;
use serde_json::json;

use super::{Growth, LARGEST, sizes};
use crate::generate::Agent;
use crate::measure::Contender;
use crate::search::QUERY;
use crate::{Bench, Result};

pub fn run(bench: &Bench) -> Result<()> {
    let method = "Round trips through the official SDK's client, to a `rolecall mcp` that is already running without \
                  the model, in a project of Claude Code agents.";
    let growth = Growth::new("Growth: MCP", method, sizes(bench, LARGEST), |size| {
        bench.claude_code_project(size)
    })?;
    let name = Agent::new(0).name;
    for (label, input) in [
        (
            "list, with `loadedBy`",
            json!({"action": "agent_definitions_list", "loadedBy": "claude-code"}),
        ),
        (
            "search, with `loadedBy`",
            json!({"action": "agent_definitions_search", "loadedBy": "claude-code", "query": QUERY}),
        ),
        (
            "read",
            json!({"action": "agent_definitions_read", "name": name}),
        ),
    ] {
        growth.row(label, |project| {
            let (mut client, input) = (McpClient::connect(project), input.clone());
            Contender::call(move || match client.call(input.clone()) {
                result if result["isError"] == true => Err(result.to_string().into()),
                _ => Ok(()),
            })
        })?;
    }
    Ok(())
}
