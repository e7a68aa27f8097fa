//! The user's own tools in the window: who loads each agent, switches that bind them, and profiles.

use rolecall_tests::window::Window;
use rolecall_tests::{Sandbox, agent, column};
use serde_json::{Value, json};

use crate::NAMES;

const CLAUDE_SETTINGS: &str = ".claude/settings.local.json";

fn add(sandbox: &Sandbox, folder: &str, name: &str, extra: &str) {
    let description = format!("Does the work of a {name}, and reports on it");
    sandbox.write(
        &format!("{folder}/{name}.md"),
        agent(name, &description, extra),
    );
}

/// The names that `tool` offers its model, without its built-in agents.
fn loaded_by(sandbox: &Sandbox, tool: &str) -> Value {
    let mut rows = sandbox.ok(&["agents", "list", "--loaded-by", tool]);
    rows.as_array_mut()
        .unwrap()
        .retain(|row| row["scope"] != "built-in");
    column(&rows, "name")
}

#[test]
fn a_line_names_its_tools_and_its_switch_binds_those_that_have_one() {
    let sandbox = Sandbox::new();
    add(&sandbox, ".claude/agents", "reviewer", "model: sonnet");
    add(&sandbox, ".qwen/agents", "reviewer", "model: sonnet");
    add(&sandbox, ".claude/agents", "tester", "");
    add(&sandbox, "packages/api/.claude/agents", "migrator", "");
    add(&sandbox, "~/.claude/skills/kit/agents", "linter", "");
    sandbox.write(
        "~/.claude/skills/kit/.claude-plugin/plugin.json",
        r#"{"name": "kit"}"#,
    );
    let role = "name = 'coder'\ndescription = 'Writes the code for a task'\ndeveloper_instructions = 'Code.'\n";
    sandbox.write("~/.codex/agents/coder.toml", role);
    sandbox.make_repository();
    let window = Window::open(&sandbox);

    window.click("Claude Code");
    window.wait_for_texts(NAMES, &["kit:linter", "reviewer", "tester", "migrator"]);
    window.wait_for_text("Claude Code loads 3 agents");
    window.select_agent("migrator");
    window.wait_for_text("Claude Code loads it when it is started in packages/api");
    window.select_agent("kit:linter");
    window.wait_for_texts(".preview-action", &["New session"]);
    window.click("Enable kit:linter");
    window.wait_for_text("It is switched off in .claude/settings.local.json");
    assert!(sandbox.read(CLAUDE_SETTINGS).contains("Agent(kit:linter)"));

    window.click("All agents");
    window.select_agent("reviewer");
    window.wait_for_text("Claude Code, Qwen Code · Project");
    window.wait_for_texts(".preview .facts code", &["sonnet"]);
    window.click("Enable in Claude Code");
    window.wait_for_text("Qwen Code · Project");
    window.wait_for("[aria-label='Enable in Claude Code'][aria-checked=false]");
    assert_eq!(loaded_by(&sandbox, "claude-code"), json!(["tester"]));
    window.audit("switches");

    window.select_agent("coder");
    window.wait_for_text("Codex has no setting that switches one agent off");
    window.wait_for("[data-name=coder] [role=switch]:disabled");

    sandbox.write(
        CLAUDE_SETTINGS,
        r#"{"permissions": {"deny": ["Agent(tester)"]}}"#,
    );
    window.wait_for("[data-name=tester] [aria-checked=false]");
    sandbox.write(CLAUDE_SETTINGS, "{ broken");
    window.wait_for("[data-name=tester] [aria-checked=true]");
    window.click("Enable tester");
    window.wait_for(".toast[data-tone=danger]");
    assert_eq!(sandbox.read(CLAUDE_SETTINGS), "{ broken");
}

#[test]
fn a_switch_says_which_tool_still_loads_the_agent() {
    let sandbox = Sandbox::new();
    add(&sandbox, ".claude/agents", "reviewer", "");
    add(&sandbox, ".cursor/agents", "reviewer", "");
    let window = Window::open(&sandbox);

    window.click("Enable reviewer");
    window.wait_for_text("Switched off reviewer in Claude Code");
    window.wait_for_text("Still loaded by Cursor.");
    window.wait_for_texts(
        "[data-name=reviewer] .badge[data-tone=warning]",
        &["Still loaded"],
    );
    window.audit("switches-still-loaded");
    window.click("Undo");
    window.wait_for("[data-name=reviewer] [aria-checked=true]");
    assert!(!sandbox.path(CLAUDE_SETTINGS).exists());
}

#[test]
fn a_profile_is_saved_applied_undone_and_deleted() {
    let sandbox = Sandbox::new();
    for name in ["designer", "reviewer", "tester"] {
        add(&sandbox, ".claude/agents", name, "");
    }
    sandbox.ok(&["agents", "disable", "tester"]);
    let window = Window::open(&sandbox);
    window.click("Save a profile");
    window.fill("Name", "frontend\n");
    window.wait_for_text("Saved the profile frontend");

    sandbox.ok(&["agents", "enable", "tester"]);
    sandbox.ok(&["agents", "disable", "designer"]);
    window.wait_for("[data-name=designer] [aria-checked=false]");
    window.click("frontend");
    window.wait_for_texts(".dialog .scrolling-list div", &["designer", "tester"]);
    window.audit("profile");
    window.click("Apply");
    window.wait_for_text("Applied the profile frontend");
    assert_eq!(
        loaded_by(&sandbox, "claude-code"),
        json!(["designer", "reviewer"])
    );

    window.run_command("Undo the last change");
    window.wait_for_texts(".scrolling-list .mono", &[CLAUDE_SETTINGS]);
    window.audit("undo");
    window.click("Undo it");
    window.wait_for("[data-name=designer] [aria-checked=false]");
    assert_eq!(
        loaded_by(&sandbox, "claude-code"),
        json!(["reviewer", "tester"])
    );

    window.click("frontend");
    window.click("Delete profile");
    window.wait_for_text("Every agent stays switched on or off");
    window.click("Delete");
    window.wait_until("no profile", || {
        sandbox.ok(&["profiles", "list"]) == json!([])
    });
}
