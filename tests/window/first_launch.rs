//! What a new user is offered, with no agents, with one tool and with several.

use rolecall_tests::window::Window;
use rolecall_tests::{Sandbox, agent};

#[test]
fn the_advice_leads_from_no_agents_to_one_tool_to_several() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox);
    window.wait_for_text("You have no agents of your own yet");
    window.audit("welcome-none");

    for view in ["Status", "Collections", "Problems", "Sessions", "Workflows"] {
        window.click(view);
        window.wait_for("main .pane");
        window.wait_for_none("main .state[role=status]");
        window.audit(&format!("empty-{}", view.to_lowercase()));
    }

    window.click("Agents");
    window.click("New agent…");
    window.fill("Name", "claude");
    window.wait_for_text("Claude Code has a built-in agent named claude");
    window.fill("Name", "scout\n");
    window.wait_for_texts("[aria-label=Editor] h2", &["scout"]);
    let scout = sandbox.ok(&[
        "agents",
        "list",
        "--loaded-by",
        "claude-code",
        "scope:project",
    ]);
    assert_eq!(
        [&scout[0]["name"], &scout[0]["access"]],
        ["scout", "read-only"]
    );
    window.press("Ctrl+w");
    window.wait_for_text("These are your Claude Code agents");
    window.audit("welcome-one");

    sandbox.write(
        ".cursor/agents/poet.md",
        agent("poet", "Writes limericks on request", ""),
    );
    window.wait_for_text("You have agents in");
    window.audit("welcome-several");
    window.click("Hide this advice");
    window.reload();
    window.wait_for(".agent-row");
    window.wait_for(".sources");
    assert!(window.texts(".welcome").is_empty());
}

#[test]
fn with_no_agents_each_dialog_says_why_it_is_empty() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox);
    for (name, command, text) in [
        ("undo", "Undo the last change", "Nothing to undo"),
        ("deleted", "Restore a deleted agent", "Nothing to restore"),
        ("fix", "Fix all problems", "Nothing to fix"),
        ("refresh", "Refresh imported", "No agent has been imported"),
        ("export", "Export the project’s", "Choose the tools"),
        ("sync", "Sync agents", "no agents here to sync"),
    ] {
        window.run_command(command);
        window.wait_for_text(text);
        window.audit(&format!("empty-{name}"));
        window.click("Cancel");
        window.wait_for_none(".dialog");
    }
}

#[test]
fn an_empty_status_and_an_empty_sync_lead_to_a_first_agent() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox);
    window.click("Status");
    window.wait_for_text("No tool loads an agent of yours here");
    window.click("New agent…");
    window.wait_for_texts(".dialog h2", &["New agent"]);
    window.click("Cancel");

    window.run_command("Sync agents");
    window.wait_for_text("no agents here to sync");
    window.click("Browse collections");
    window.wait_for_none(".dialog");
    window.wait_for_text("Well-known collections");
}
