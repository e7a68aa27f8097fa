//! The access label never understates what an agent can do.

use rolecall_tests::Sandbox;

/// The label of the only agent in a project.
fn access_of(path: &str, header: &str) -> String {
    let sandbox = Sandbox::new();
    let text = format!("---\nname: foreman\ndescription: Hands out jobs\n{header}\n---\nWork.\n");
    sandbox.write(path, text);
    let listed = sandbox.ok(&["agents", "list", "--all", "scope:project"]);
    listed[0]["access"].as_str().unwrap().to_owned()
}

#[test]
fn an_agent_that_can_start_an_unbound_agent_is_not_read_only() {
    for (path, header) in [
        (".claude/agents/foreman.md", "tools: Read, Agent"),
        (".github/agents/foreman.agent.md", "tools: [agent]"),
        (
            ".opencode/agents/foreman.md",
            "permission: {'*': deny, task: allow}",
        ),
    ] {
        assert_eq!(access_of(path, header), "shell", "{path}");
    }
    let bound = access_of(".openwaggle/agents/foreman.md", "tools: read, sessions");
    assert_eq!(bound, "read-only");
}

#[test]
fn an_unknown_tool_counts_as_the_widest() {
    for (path, header, access) in [
        (
            ".openwaggle/agents/foreman.md",
            "tools: read, deploy",
            "everything",
        ),
        (
            ".openwaggle/agents/foreman.md",
            "tools: read, delete_detection",
            "edits",
        ),
        (".pi/agents/foreman.md", "tools: read, deploy", "everything"),
        (
            ".gemini/agents/foreman.md",
            "tools: [read_file, mcp_*]",
            "edits",
        ),
    ] {
        assert_eq!(access_of(path, header), access, "{path}: {header}");
    }
}
