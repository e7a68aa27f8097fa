//! `rolecall profiles`.

use rolecall_tests::{agent, column};
use serde_json::{Value, json};

use super::{CLAUDE, denied, with_agents};

#[test]
fn a_profile_switches_its_agents_on_and_all_others_off_in_another_project() {
    let sandbox = with_agents(&[".claude"], &["css", "sql"]);
    sandbox.write(".claude/agents/only-here.md", agent("only-here", "d", ""));
    sandbox.ok(&["agents", "disable", "sql"]);
    sandbox.ok(&["profiles", "save", "frontend"]);

    let other = format!("../other/{CLAUDE}");
    sandbox.write(&other, r#"{"permissions": {"deny": ["Agent(css)"]}}"#);
    sandbox.write(
        "../other/.claude/agents/deploy.md",
        agent("deploy", "d", ""),
    );
    let applied = sandbox.ok(&["profiles", "apply", "frontend", "--project", "../other"]);

    let settings: Value = serde_json::from_str(&sandbox.read(&other)).unwrap();
    assert_eq!(
        settings["permissions"]["deny"],
        json!(["Agent(deploy)", "Agent(sql)"])
    );
    assert_eq!(applied["missing"], json!(["only-here"]));

    assert_eq!(
        column(&sandbox.ok(&["profiles", "list"]), "name"),
        json!(["frontend"])
    );
    sandbox.ok(&["profiles", "delete", "frontend"]);
    assert_eq!(
        sandbox.error(&["profiles", "apply", "frontend"])["code"],
        "not-found"
    );
    assert_eq!(denied(&sandbox), json!(["Agent(sql)"]));
}

#[test]
fn a_profile_keeps_a_name_on_in_one_tool_and_off_in_another() {
    let sandbox = with_agents(&[".claude", ".gemini"], &["scout"]);
    sandbox.ok(&["agents", "disable", "claude-code:scout"]);
    sandbox.ok(&["profiles", "save", "split"]);
    sandbox.ok(&["agents", "enable", "claude-code:scout"]);
    sandbox.ok(&["agents", "disable", "gemini-cli:scout"]);

    sandbox.ok(&["profiles", "apply", "split"]);
    assert_eq!(denied(&sandbox), json!(["Agent(scout)"]));
    assert!(!sandbox.path(".gemini").exists());
}
