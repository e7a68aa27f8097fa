//! An import keeps each limit that its source states, wherever it is written.

use rolecall_tests::Sandbox;
use serde_json::{Value, json};

const OPENCODE: &str = ".opencode/agents/scout.md";
const PI: &str = ".pi/agents/scout.md";

fn with_agent(path: &str, header: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let text =
        format!("---\nname: scout\ndescription: Looks around the code\n{header}\n---\nLook.\n");
    sandbox.write(path, text);
    sandbox
}

fn plan(sandbox: &Sandbox, path: &str) -> Value {
    let path = sandbox.path(path);
    let path = path.to_str().unwrap();
    let mut result = sandbox.ok(&["agents", "import", path, "--scope", "project", "--dry-run"]);
    result["plan"].take()
}

/// The imported tools, separated by spaces.
fn tools(sandbox: &Sandbox, path: &str) -> String {
    let plan = plan(sandbox, path);
    let tools = plan["document"]["tools"].as_array();
    let tools = tools.unwrap_or_else(|| panic!("it has every tool: {plan}"));
    let names: Vec<_> = tools.iter().filter_map(Value::as_str).collect();
    names.join(" ")
}

#[test]
fn an_opencode_deny_above_a_wildcard_is_kept_and_reported() {
    for (header, withheld, line) in [
        ("permission:\n  edit: deny\n  '*': allow", "edit", 5),
        (
            "permission:\n  bash:\n    'rm *': deny\n    '*': allow",
            "bash",
            6,
        ),
        (
            "permission:\n  webfetch: deny\n  'web*': ask",
            "web_fetch",
            5,
        ),
        ("tools:\n  bash: false\n  '*': true", "bash", 5),
        ("tools:\n  bash: false\npermission: allow", "bash", 5),
    ] {
        let sandbox = with_agent(OPENCODE, header);
        let tools = tools(&sandbox, OPENCODE);
        assert!(
            tools.contains("read") && !tools.contains(withheld),
            "{header}: {tools}"
        );
        let problem = &sandbox.ok(&["agents", "validate"])["diagnostics"][0];
        assert_eq!(
            json!([problem["code"], problem["line"]]),
            json!(["unenforced-restriction", line]),
            "{header}"
        );
    }
}

#[test]
fn an_opencode_ask_above_a_wildcard_still_asks() {
    let sandbox = with_agent(OPENCODE, "permission:\n  bash: ask\n  '*': allow");
    assert_eq!(
        plan(&sandbox, OPENCODE)["document"]["authorizationMode"],
        "ask-for-approval"
    );
}

#[test]
fn an_exception_below_a_wildcard_is_no_mistake() {
    let sandbox = with_agent(
        OPENCODE,
        "permission:\n  '*': deny\n  read: allow\n  bash: allow",
    );
    assert_eq!(tools(&sandbox, OPENCODE), "read bash");
    assert_eq!(
        sandbox.ok(&["agents", "validate"])["diagnostics"],
        json!([])
    );
}

#[test]
fn an_empty_pi_list_is_no_tools_but_inherits_in_openwaggles_folder() {
    for header in ["tools:", "tools: []", "tools: ''"] {
        assert_eq!(tools(&with_agent(PI, header), PI), "", "{header}");
    }
    let path = "~/.openwaggle/agents/scout.md";
    let document = &plan(&with_agent(path, "tools: []"), path)["document"];
    assert_eq!(
        json!([document["name"], document["tools"]]),
        json!(["scout", null])
    );
}

#[test]
fn pi_overrides_limit_the_agent() {
    for (agent, settings) in [
        (PI, ".pi/settings.json"),
        ("~/.pi/agent/agents/scout.md", "~/.pi/agent/settings.json"),
    ] {
        for (overrides, expected) in [
            (json!({"tools": ["read"]}), "read"),
            (json!({"tools": false}), ""),
            (json!({"excludeTools": ["bash"]}), "read edit"),
            (json!({"tools": "inherit"}), "read edit bash"),
        ] {
            let sandbox = with_agent(agent, "tools: read, edit, bash");
            let text = json!({"subagents": {"agentOverrides": {"scout": overrides}}});
            sandbox.write(settings, text.to_string());
            assert_eq!(tools(&sandbox, agent), expected, "{text}");
        }
    }
}

#[test]
fn a_pi_agent_keeps_its_selection_of_skills() {
    let sandbox = with_agent(PI, "inheritSkills: false\nskills: review");
    for skill in ["review", "deploy"] {
        let text = format!("---\nname: {skill}\ndescription: A skill\n---\nDo it.\n");
        sandbox.write(&format!(".pi/skills/{skill}/SKILL.md"), text);
    }
    assert_eq!(plan(&sandbox, PI)["document"]["skills"], json!(["review"]));
}

#[test]
fn a_pi_agent_that_another_program_runs_needs_a_choice_of_tools() {
    let sandbox = with_agent(PI, "runner:\n  type: external-cli\n  adapter: codex-exec");
    let run = sandbox.json(&["agents", "import", PI, "--scope", "project"]);
    assert_eq!(run.code, Some(1), "{run:#?}");
    assert!(
        run.stderr.contains("`runner` looks like a restriction"),
        "{run:#?}"
    );
}

#[test]
fn a_server_that_the_agent_narrows_is_not_imported_whole() {
    for (path, header) in [
        (
            ".github/agents/scout.agent.md",
            "tools: [read, db/*]\nmcp-servers: {db: {command: db, tools: [query]}}",
        ),
        (
            ".gemini/agents/scout.md",
            "tools: [read_file, mcp_db_*]\nmcp_servers: {db: {command: db, exclude_tools: [drop]}}",
        ),
    ] {
        let sandbox = with_agent(path, header);
        sandbox.write(".mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#);
        assert_eq!(tools(&sandbox, path), "read", "{path}");
    }
}
