//! A project that changes under a process that is following it.

use std::fs;

use rolecall_tests::mcp::McpClient;
use rolecall_tests::{Sandbox, agent, wait_for};
use serde_json::{Value, json};

use crate::namespace::isolated;
use crate::{AGENTS, described, write_agents};

/// Waits until a search through the MCP server finds a definition with this description, or none.
fn wait_for_search(client: &mut McpClient, description: &str, is_found: bool) {
    wait_for(&format!("`{description}` is found: {is_found}"), || {
        let answer =
            client.call(json!({"action": "agent_definitions_search", "query": description}));
        (answer.to_string().contains(description) == is_found).then_some(())
    });
}

#[test]
fn a_checkout_that_swaps_a_thousand_files_is_followed() {
    let sandbox = Sandbox::new();
    sandbox.git(&["init"]);
    // Of one length, so that no file changes its size.
    for branch in ["amber", "olive"] {
        sandbox.git(&["checkout", "-b", branch]);
        write_agents(&sandbox, AGENTS, 1000, branch);
        sandbox.git(&["add", "."]);
        sandbox.git(&["commit", "-m", branch]);
    }
    let mut client = McpClient::connect(&sandbox);
    wait_for_search(&mut client, "olive", true);

    for (branch, other) in [("amber", "olive"), ("olive", "amber")] {
        sandbox.git(&["checkout", branch]);
        wait_for_search(&mut client, other, false);
        wait_for_search(&mut client, branch, true);
        assert_eq!(described(&sandbox.ok(&["agents", "list"]), branch), 1000);
    }
}

#[test]
#[cfg_attr(not(has_namespaces), ignore = "needs user namespaces")]
fn changes_are_followed_when_the_system_has_no_watch_to_give() {
    isolated(
        "projects::changes_are_followed_when_the_system_has_no_watch_to_give",
        || {
            for limit in ["max_inotify_watches", "max_inotify_instances"] {
                // The namespace's own limit, not the machine's.
                fs::write(format!("/proc/sys/user/{limit}"), "0").unwrap();
                let sandbox = Sandbox::new();
                let mut client = McpClient::connect(&sandbox);
                for description in ["amber", "olive"] {
                    wait_for_search(&mut client, description, false);
                    write_agents(&sandbox, AGENTS, 1, description);
                    wait_for_search(&mut client, description, true);
                }
            }
        },
    );
}

#[test]
fn a_moved_project_is_named_and_gets_back_all_that_it_had() {
    let sandbox = Sandbox::new();
    write_agents(&sandbox, AGENTS, 3, "amber");
    let session = sandbox.ok(&["sessions", "create", "--agent", "a0"]);
    sandbox.ok(&["agents", "disable", "a1"]);
    sandbox.ok(&["agents", "delete", "a2", "--scope", "project"]);
    let mut client = McpClient::connect(&sandbox);
    wait_for_search(&mut client, "amber", true);

    let (old, new) = (
        sandbox.project().to_str().unwrap(),
        sandbox.root().join("moved"),
    );
    fs::rename(old, &new).unwrap();
    let run = |arguments: &[&str]| {
        sandbox
            .command(arguments)
            .arg("--json")
            .current_dir(&new)
            .output()
            .unwrap()
    };
    let ok = |arguments: &[&str]| rolecall_tests::Run::from(run(arguments)).result(0);
    wait_for_search(&mut client, "amber", false);
    let error = rolecall_tests::Run::from(run(&["agents", "list", "--project", old])).error(1);
    assert!(
        error["hint"].as_str().unwrap().contains("projects relink"),
        "{error}"
    );

    ok(&["projects", "relink", old, "."]);
    assert_eq!(ok(&["agents", "explain", "a1"])["enabled"], false);
    assert_eq!(ok(&["sessions", "list"])[0]["id"], session["id"]);
    ok(&["agents", "restore", "a2", "--version", "1"]);
    assert_eq!(
        fs::read_to_string(new.join(AGENTS).join("a2.md")).unwrap(),
        agent("a2", "amber", "tools: read, grep")
    );
    assert!(!sandbox.project().exists());
}

#[test]
fn a_deleted_project_keeps_its_sessions() {
    let sandbox = Sandbox::new();
    write_agents(&sandbox, AGENTS, 1, "amber");
    let session = sandbox.ok(&["sessions", "create", "--agent", "a0"]);
    fs::remove_dir_all(sandbox.project()).unwrap();

    let from_home = |arguments: &[&str]| -> Value {
        let output = sandbox
            .command(arguments)
            .arg("--json")
            .current_dir(sandbox.home())
            .output();
        rolecall_tests::Run::from(output.unwrap()).result(0)
    };
    assert_eq!(from_home(&["projects", "list"])[0]["exists"], false);
    let shown = from_home(&["sessions", "show", session["id"].as_str().unwrap()]);
    assert_eq!(shown["definition"], session["definition"]);
}
