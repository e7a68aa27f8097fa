//! What is left of an agent's tools under the user's ceiling.

use rolecall_tests::harness::Harness;
use rolecall_tests::model::ModelServer;

use crate::rig::{Rig, on_both};

on_both!(a_ceiling_of_mcp_keeps_the_server_tool_that_an_agent_names);

fn a_ceiling_of_mcp_keeps_the_server_tool_that_an_agent_names(harness: Harness) {
    let rig = Rig::new(harness, ModelServer::replying([]));
    rig.mcp_servers(".mcp.json", &["db"]);
    rig.agent("clerk", "tools: [read, mcp__db__lookup]", "Work.");
    rig.sandbox.ok(&["settings", "set", "trusted", "true"]);
    rig.sandbox.ok(&["settings", "set", "tools", "read,mcp"]);

    rig.run("clerk", "Go", &[]);

    let offered = &rig.server.requests()[0].tools;
    let mut offered: Vec<_> = offered.iter().map(|tool| tool.to_lowercase()).collect();
    offered.sort();
    assert_eq!(offered, ["mcp__db__lookup", "read"]);
}
