//! The Status view.

use rolecall_tests::git_server::GitServer;
use rolecall_tests::transcripts::{Session, backdate, days_ago, timestamp};
use rolecall_tests::window::Window;
use rolecall_tests::{Sandbox, agent};
use serde_json::json;

const SETTINGS: &str = ".claude/settings.local.json";
const SCOUT: &str = ".claude/agents/scout.md";
const STEPS: &str = "Read the schema first. List every table without a primary key, and each index that no query \
    uses. Then explain the three slowest queries, propose one change for each, and say how to measure it.";

/// Each agent's name, its description with how often to repeat it, and the days between its calls.
#[rustfmt::skip]
const AGENTS: [(&str, &str, usize, Option<u64>); 10] = [
    ("code-reviewer", "Reviews a diff for bugs and missing tests. ", 9, Some(1)),
    ("test-writer", "Writes unit tests for code that has none. ", 5, Some(3)),
    ("debugger", "Finds the cause of a failing build. ", 4, Some(4)),
    ("release-notes", "Summarizes merged work for customers. ", 3, Some(11)),
    ("incident-commander", "Leads an outage from the first alert to the postmortem. ", 18, Some(19)),
    ("terraform-planner", "Plans changes to cloud infrastructure. ", 12, None),
    ("ios-developer", "Builds screens in SwiftUI. ", 8, None),
    ("seo-auditor", "Checks pages for search ranking. ", 2, None),
    ("translator", "Translates the interface's strings. ", 2, None),
    ("api-designer", "Designs endpoints and their errors. ", 2, Some(7)),
];

/// Two months of work in two tools.
fn busy_project() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, sentence, repeats, _) in AGENTS {
        let text = agent(name, &sentence.repeat(repeats), "");
        backdate(
            &sandbox.write(&format!(".claude/agents/{name}.md"), text),
            days_ago(60),
        );
    }
    for age in (0..40).filter(|age| age % 7 != 5 && age % 7 != 6) {
        let mut session =
            Session::new(&sandbox, &age.to_string(), sandbox.project(), days_ago(age));
        for (name, ..) in AGENTS
            .iter()
            .filter(|it| it.3.is_some_and(|gap| age % gap == 0))
        {
            for _ in 0..=age % 3 {
                session = session.long_call(name, 12, 0);
            }
        }
        session.save();
    }
    for name in ["sql-tuner", "db-helper"] {
        let role = format!(
            "name = '{name}'\ndescription = 'Speeds up slow queries'\ndeveloper_instructions = '{STEPS}'"
        );
        sandbox.write(&format!("~/.codex/agents/{name}.toml"), role);
    }
    for (id, age) in [1, 2, 2, 4, 8, 9, 15].into_iter().enumerate() {
        let time = timestamp(days_ago(age));
        let start = json!({"id": id.to_string(), "cwd": sandbox.project(), "timestamp": time, "agent_role": "sql-tuner"});
        let line = json!({"type": "session_meta", "payload": start});
        sandbox.write(
            &format!("~/.codex/sessions/rollout-{id}.jsonl"),
            line.to_string(),
        );
    }
    sandbox.write(
        ".claude/agents/deployer.md",
        agent(
            "deployer",
            "Ships to production",
            "permissionMode: bypassPermissions",
        ),
    );
    sandbox.write(
        ".openwaggle/agents/triage.md",
        agent("triage", "Use when: an issue is new", "schemaVersion: 1"),
    );
    sandbox
}

#[test]
fn a_finding_shows_its_change_first_and_can_be_undone() {
    let sandbox = busy_project();
    let window = Window::open(&sandbox);
    window.click("Status");
    window.wait_for_texts(".cost h4", &["Claude Code", "Codex"]);
    window.wait_for(".calls-column i");
    assert!(
        window
            .text(".cost-legend li")
            .starts_with("incident-commander")
    );
    assert_eq!(window.text(".most-called td"), "code-reviewer");
    let counted = sandbox.ok(&["agents", "usage", "--days", "30"]);
    let calls = counted["agents"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["calls"].as_u64().unwrap());
    assert_eq!(
        window.text("[aria-label=Calls] .figure"),
        calls.sum::<u64>().to_string()
    );
    window.audit("status");

    window.click_on("[data-code=unused] .button:last-child");
    window.wait_for_text("Agent(terraform-planner)");
    assert!(!sandbox.path(SETTINGS).exists());
    window.audit("status-switch-off");
    window.click_on(".dialog [type=submit]");
    window.wait_for_none("[data-code=unused]");
    assert_eq!(sandbox.read(SETTINGS).matches("Agent(").count(), 4);
    window.click("Undo");
    window.wait_for("[data-code=unused]");
    assert!(!sandbox.path(SETTINGS).exists());

    window.click_on("[data-code=not-loaded] .button:last-child");
    window.wait_for_text("Fix 1 file");
    window.click_on(".dialog [type=submit]");
    window.wait_for_none("[data-code=not-loaded]");
    window.wait_for_text("Fixed 1 file");
    window.click("Undo");
    window.wait_for("[data-code=not-loaded]");

    let copy = sandbox.path("~/.codex/agents/db-helper.toml");
    window.click_on("[data-code=near-duplicate] .button:last-child");
    window.wait_for_text("db-helper.toml");
    window.click_on(".dialog [type=submit]");
    window.wait_for_text("Deleted 1 file");
    assert!(!copy.exists());
    window.click("Undo");
    window.wait_until("the copy to be back", || copy.exists());

    window.click_on("[data-code=unused] [data-variant=ghost]");
    window.wait_for_texts(
        crate::NAMES,
        &[
            "ios-developer",
            "seo-auditor",
            "terraform-planner",
            "translator",
        ],
    );
}

#[test]
fn without_records_the_calls_are_unknown() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox);
    window.click("Status");
    window.wait_for_text("No tool loads an agent of yours here");

    sandbox.write(".claude/agents/scout.md", agent("scout", "Finds files", ""));
    window.wait_for_text("Calls are unknown");
    window.wait_for_text("Nothing needs your attention");
    window.audit("status-unknown");

    Session::new(&sandbox, "one", sandbox.project(), days_ago(0))
        .call("scout")
        .save();
    window.click("Count new calls");
    window.wait_for_texts("[aria-label=Calls] .figure", &["1"]);
}

/// Presses the button of the finding with this code, once it has this text.
fn settle(window: &Window, code: &str, button: &str) {
    let selector = format!("[data-code={code}] .button:last-child");
    window.wait_for_texts(&selector, &[button]);
    window.click_on(&selector);
}

#[test]
fn a_sync_shows_its_diff_first_and_can_be_undone() {
    const COPY: &str = ".gemini/agents/scout.md";
    let sandbox = Sandbox::new();
    sandbox.write(SCOUT, agent("scout", "Finds files", ""));
    sandbox.ok(&["sync", "--from", "claude-code", "--to", "gemini-cli"]);
    let behind = sandbox.read(COPY);
    sandbox.write(SCOUT, sandbox.read(SCOUT) + "Be brief.\n");
    let window = Window::open(&sandbox);
    window.click("Status");

    settle(&window, "out-of-sync", "Sync…");
    window.wait_for_texts(".diff [data-kind=added] :last-child", &["Be brief."]);
    assert_eq!(sandbox.read(COPY), behind);
    window.click("Sync 1 file");
    window.wait_for_none("[data-code=out-of-sync]");
    assert!(sandbox.read(COPY).ends_with("Be brief.\n"));
    sandbox.ok(&["sync", "--check"]);

    window.click("Undo");
    window.wait_for("[data-code=out-of-sync]");
    assert_eq!(sandbox.read(COPY), behind);
}

#[test]
fn an_upgrade_shows_its_diff_first_and_can_be_undone() {
    let installed = agent("scout", "Finds files", "");
    let latest = format!("{installed}Be brief.\n");
    let server = GitServer::start(&[("agents/scout.md", &installed)]);
    let sandbox = Sandbox::new();
    sandbox.ok(&["collections", "add", &server.url(), "--name", "team"]);
    sandbox.ok(&["install", "team/scout", "--to", "claude-code"]);
    server.commit(&[("agents/scout.md", &latest)]);
    sandbox.ok(&["collections", "update"]);
    let window = Window::open(&sandbox);
    window.click("Status");

    settle(&window, "update-available", "Upgrade…");
    window.wait_for_texts(".diff [data-kind=added] :last-child", &["Be brief."]);
    assert_eq!(sandbox.read(SCOUT), installed);
    window.click("Upgrade 1 file");
    window.wait_for_none("[data-code=update-available]");
    assert_eq!(sandbox.read(SCOUT), latest);

    window.click("Undo");
    window.wait_for("[data-code=update-available]");
    assert_eq!(sandbox.read(SCOUT), installed);
}

#[test]
fn an_edit_writes_only_when_it_is_saved_and_can_be_undone() {
    // Cursor has no switch, which leaves editing as the remedy.
    const WORDY: &str = ".cursor/agents/wordy.md";
    let original = agent("wordy", &"Explains it all at length. ".repeat(50), "");
    let sandbox = Sandbox::new();
    sandbox.write(WORDY, &original);
    let window = Window::open(&sandbox);
    window.click("Status");

    settle(&window, "costly-description", "Edit…");
    window.wait_for(".cm-focused");
    window.press("Ctrl+a");
    window.type_text(&agent("wordy", "Explains", ""));
    window.wait_for_texts(".pane-header [role=status]", &["Unsaved"]);
    assert_eq!(sandbox.read(WORDY), original);
    window.click("Save");
    window.wait_for_texts(".pane-header [role=status]", &["Saved"]);
    assert!(sandbox.read(WORDY).contains("description: Explains\n"));
    window.click("Status");
    window.wait_for_text("Nothing needs your attention");

    window.run_command("Undo the last change");
    window.click("Undo it");
    window.wait_for("[data-code=costly-description]");
    assert_eq!(sandbox.read(WORDY), original);
}

#[test]
fn a_finding_keeps_the_case_of_the_name_that_it_begins_with() {
    let sandbox = Sandbox::new();
    let description = "Finds the failing tests of a change and explains why each one fails";
    for name in ["scout", "tester"] {
        sandbox.write(
            &format!(".claude/agents/{name}.md"),
            agent(name, description, ""),
        );
    }
    let window = Window::open(&sandbox);
    window.click("Status");
    let message = window.text(".status-finding p");
    assert!(message.starts_with("scout and tester"), "{message}");
}
