//! `rolecall mcp`, through the official SDK's client.

use rolecall_tests::mcp::McpClient;
use rolecall_tests::{Sandbox, wait_for};
use serde_json::{Value, json};

fn add(sandbox: &Sandbox, name: &str, description: &str) {
    let text =
        format!("---\nname: {name}\ndescription: {description}\n---\nINSTRUCTIONS of {name}\n");
    sandbox.write(&format!(".openwaggle/agents/{name}.md"), text);
}

fn names(result: &Value) -> Vec<&str> {
    let definitions = result["structuredContent"]["definitions"]
        .as_array()
        .expect("definitions");
    definitions
        .iter()
        .map(|definition| definition["name"].as_str().unwrap())
        .collect()
}

#[test]
fn a_client_lists_searches_and_reads_what_is_enabled() {
    let sandbox = Sandbox::new();
    add(&sandbox, "tuner", "Speeds up slow SQL queries");
    add(&sandbox, "retired", "Once tuned SQL queries");
    sandbox.ok(&["agents", "disable", "retired"]);
    let mut client = McpClient::connect(&sandbox);
    assert_eq!(
        (&client.tools[0]["name"], &client.tools[1]),
        (&json!("sessions"), &Value::Null)
    );
    assert_eq!(client.tools[0]["annotations"]["readOnlyHint"], true);

    let listed = client.call(json!({"action": "agent_definitions_list"}));
    assert!(names(&listed).contains(&"tuner") && !names(&listed).contains(&"retired"));
    assert!(!listed.to_string().contains("INSTRUCTIONS"));
    let found = client
        .call(json!({"action": "agent_definitions_search", "query": "sql query", "limit": 1}));
    let tuner = json!({"name": "tuner", "description": "Speeds up slow SQL queries", "scope": "project", "valid": true});
    assert_eq!(found["structuredContent"], json!({"definitions": [tuner]}));
    let read = client.call(json!({"action": "agent_definitions_read", "name": "tuner"}));
    assert_eq!(
        read["structuredContent"]["instructions"],
        "INSTRUCTIONS of tuner"
    );

    for (input, cause) in [
        (
            json!({"action": "agent_definitions_read", "name": "retired"}),
            "disabled",
        ),
        (json!({"action": "agent_definitions_read"}), "`name`"),
        (
            json!({"action": "agent_definitions_search", "query": " "}),
            "`query`",
        ),
        (
            json!({"action": "agent_definitions_list", "limit": 101}),
            "`limit`",
        ),
        (json!({"action": "spawn", "task": "Work"}), "not available"),
    ] {
        let refused = client.call(input);
        assert!(
            refused["isError"] == true && refused["content"].to_string().contains(cause),
            "{refused}"
        );
    }
}

#[test]
fn the_server_follows_the_disk_and_the_switches() {
    let sandbox = Sandbox::new();
    let mut client = McpClient::connect(&sandbox);
    let mut is_listed =
        || names(&client.call(json!({"action": "agent_definitions_list"}))).contains(&"newcomer");
    assert!(!is_listed());

    add(&sandbox, "newcomer", "Just arrived");
    wait_for("the new file is listed", || is_listed().then_some(()));
    sandbox.ok(&["agents", "disable", "newcomer"]);
    wait_for("the switch is heeded", || (!is_listed()).then_some(()));
}

#[test]
fn a_client_finds_and_reads_what_its_own_tool_loads() {
    let sandbox = Sandbox::new();
    let mut client = McpClient::connect(&sandbox);
    let search =
        json!({"action": "agent_definitions_search", "query": "lint", "loadedBy": "claude-code"});
    assert_eq!(names(&client.call(search.clone())), [""; 0]);

    // The server sees a plugin come, though none of its folders was there when it started.
    sandbox.write(
        "~/.claude/skills/kit/.claude-plugin/plugin.json",
        r#"{"name": "kit"}"#,
    );
    let linter =
        "---\nname: linter\ndescription: Lints\ntools: Bash(npm:*)\nmodel: haiku\n---\nLint.\n";
    sandbox.write("~/.claude/skills/kit/agents/linter.md", linter);
    let mut is_found = || names(&client.call(search.clone())) == ["kit:linter"];
    wait_for("the plugin's agent is found", || is_found().then_some(()));

    let read = client.call(json!({"action": "agent_definitions_read", "name": "linter"}));
    let read = &read["structuredContent"];
    assert_eq!(
        json!([
            read["reference"],
            read["access"],
            read["model"],
            read["instructions"]
        ]),
        json!(["claude-code:kit:linter", "shell", "haiku", "Lint."])
    );

    sandbox.write(
        "~/.claude/settings.json",
        r#"{"enabledPlugins": {"kit@skills-dir": false}}"#,
    );
    let mut is_gone = || names(&client.call(search.clone())).is_empty();
    wait_for("the plugin's switch is heeded", || is_gone().then_some(()));
}
