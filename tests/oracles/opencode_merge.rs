//! OpenCode merges all agents of one name, so an export is judged by what it offers after the merge.

use rolecall_tests::{Sandbox, agent};
use serde_json::{Value, json};

use super::opencode_agent;

const READS: [&str; 3] = ["glob", "grep", "read"];
const TO_PROJECT: &[&str] = &["agents", "export", "--to", "opencode"];
const TO_HOME: &[&str] = &["agents", "export", "--to", "opencode", "--scope", "user"];

/// A read-only `name` in the project, and one with a shell in the home folder.
fn with_namesakes(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        &format!(".openwaggle/agents/{name}.md"),
        agent(name, "Only reads", "tools: read, grep, find, ls"),
    );
    sandbox.write(
        &format!("~/.openwaggle/agents/{name}.md"),
        agent(name, "Fixes things", "tools: read, write, edit, bash"),
    );
    sandbox
}

fn offered(resolved: &Value) -> Vec<&str> {
    let tools = resolved["tools"].as_object().unwrap();
    let mut names: Vec<_> = tools
        .iter()
        .filter(|(_, is_on)| **is_on == true)
        .map(|(name, _)| name.as_str())
        .collect();
    names.sort_unstable();
    names
}

#[test]
fn a_users_export_adds_nothing_to_the_projects_in_either_order() {
    for order in [[TO_HOME, TO_PROJECT], [TO_PROJECT, TO_HOME]] {
        let mut sandbox = with_namesakes("reviewer");
        for arguments in order {
            assert_eq!(sandbox.ok(arguments)["items"][0]["status"], "written");
        }
        let resolved = opencode_agent(&mut sandbox, "reviewer", json!({}));
        assert_eq!(offered(&resolved), READS);
    }
}

#[test]
fn a_users_json_entry_adds_neither_a_shell_nor_a_servers_tools() {
    let mut sandbox = with_namesakes("reviewer");
    let entry = json!({"permission": {"*": "deny", "bash": "allow", "db_*": "allow"}});
    sandbox.write(
        "~/.config/opencode/config.json",
        json!({"agent": {"reviewer": entry}}).to_string(),
    );
    sandbox.ok(TO_PROJECT);

    let resolved = opencode_agent(&mut sandbox, "reviewer", json!({}));
    assert_eq!(offered(&resolved), READS);
    let covers_the_server = |rule: &&Value| {
        ["*", "*_*", "db_*"]
            .iter()
            .any(|key| rule["permission"] == *key)
    };
    let rules = resolved["permission"].as_array().unwrap();
    assert_eq!(
        rules.iter().rfind(covers_the_server).unwrap()["action"],
        "deny"
    );
}

#[test]
fn a_namesake_that_is_merged_later_is_a_gain() {
    let mut sandbox = with_namesakes("reviewer");
    sandbox.write(
        "~/.opencode/opencode.json",
        r#"{"agent": {"reviewer": {"tools": {"bash": true}}}}"#,
    );
    let blocked = &sandbox.json(TO_PROJECT).result(1)["items"][0];
    assert_eq!(blocked["status"], "blocked");
    assert_eq!(blocked["gains"], json!(["bash"]));

    sandbox.ok(&[TO_PROJECT, &["--allow-wider"]].concat());
    let resolved = opencode_agent(&mut sandbox, "reviewer", json!({}));
    assert_eq!(offered(&resolved), ["bash", "glob", "grep", "read"]);
}

#[test]
fn a_users_export_that_would_widen_the_projects_own_agent_is_blocked() {
    let mut sandbox = with_namesakes("reviewer");
    sandbox.write(
        ".opencode/agents/reviewer.md",
        "---\ndescription: Reads\npermission: {'*': deny, read: allow, edit: deny}\n---\nRead.\n",
    );
    let blocked = &sandbox.json(TO_HOME).result(1)["items"][0];
    assert_eq!(
        blocked["gains"],
        json!(["bash for the project's agent of that name"])
    );

    sandbox.ok(&[TO_HOME, &["--allow-wider"]].concat());
    let resolved = opencode_agent(&mut sandbox, "reviewer", json!({}));
    assert_eq!(offered(&resolved), ["bash", "read"]);
}

#[test]
fn an_export_in_a_built_in_agents_place_keeps_none_of_its_tools() {
    let mut sandbox = with_namesakes("explore");
    for arguments in [TO_HOME, TO_PROJECT] {
        sandbox.json(arguments).result(1);
        sandbox.ok(&[arguments, &["--allow-wider"]].concat());
    }
    let resolved = opencode_agent(&mut sandbox, "explore", json!({}));
    assert_eq!(offered(&resolved), READS);
}
