//! The views filled with public agent files, which are kept outside the repository.

use rolecall_formats::format::Tool;
use rolecall_tests::window::Window;
use rolecall_tests::{Sandbox, TOOL_FOLDERS, shared};

#[test]
#[cfg_attr(not(has_shared), ignore = "needs ROLECALL_SHARED_DIR")]
fn every_public_file_is_listed_and_the_views_hold_them() {
    let shared = shared();
    let sandbox = Sandbox::new();
    let copy = |tool: &str, folder| {
        sandbox
            .copy_in(&shared.join("corpus").join(tool), folder)
            .len()
    };
    let files: usize = TOOL_FOLDERS
        .iter()
        .map(|(tool, folder)| copy(tool, folder))
        .sum();
    let window = Window::open(&sandbox);
    for (tool, _) in TOOL_FOLDERS {
        window.click(tool.parse::<Tool>().unwrap().title());
        let count = window.text(".sources [aria-current=true] .count");
        window.wait_for_texts(".list-summary", &[&format!("{count} agents")]);
    }
    window.fill("Search agents", "scope:project");
    window.click("All agents");
    window.wait_for_texts(".list-summary", &[&format!("{files} matches")]);

    window.fill("Search agents", "slow sql queries");
    window.wait_for(".agent-description mark");
    window.wait_for(".markdown p");
    window.audit("corpus-library");

    window.click("Edit");
    window.wait_for(".cm-content");
    window.audit("corpus-editor");

    window.click("Status");
    window.wait_for_text("Calls");
    window.audit("corpus-status");

    window.click("Problems");
    window.wait_for(".problems h3");
    window.audit("corpus-problems");

    window.click("Sessions");
    window.wait_for_text("No sessions yet");
    window.audit("corpus-sessions");
    window.click("Workflows");
    window.wait_for_text("scan-patch-summarize");
    window.audit("corpus-workflows");
    window.click("Settings");
    window.wait_for("[data-setting=maxParallel]");
    window.audit("corpus-settings");

    window.click("Agents");
    window.click("Claude Code");
    window.fill("Search agents", "");
    window.click_on(".agent-name");
    window.press("Ctrl+a");
    window.click("Change model or tools");
    window.fill("Model", "haiku");
    window.wait_for(".dialog .diff");
    window.audit("corpus-set");
    window.click("Cancel");

    window.run_command("Import from other tools");
    window.wait_for(".review-detail");
    window.audit("corpus-import");
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs ROLECALL_SHARED_DIR")]
fn the_dialogs_hold_more_than_1200_agents() {
    let shared = shared();
    let sandbox = Sandbox::new();
    for (tool, folder) in TOOL_FOLDERS {
        sandbox.copy_in(&shared.join("corpus").join(tool), folder);
    }
    for (collection, folder) in [
        ("awesome-copilot/agents", "~/.copilot/agents"),
        ("voltagent-subagents/categories", "~/.claude/agents"),
    ] {
        sandbox.copy_in(&shared.join("collections").join(collection), folder);
    }
    assert!(
        sandbox
            .ok(&["agents", "list", "--all"])
            .as_array()
            .unwrap()
            .len()
            > 1200
    );
    sandbox.ok(&["profiles", "save", "everything"]);
    sandbox.ok(&["agents", "disable", "claude-code:*"]);
    let window = Window::open(&sandbox);
    let audit = |name: &str, content: &str| {
        window.wait_for(content);
        window.audit(&format!("corpus-{name}"));
        window.click("Cancel");
        window.wait_for_none(".dialog");
    };

    window.click("everything");
    audit("profile", ".scrolling-list");

    window.run_command("Sync agents");
    window.wait_for(".review-targets");
    window.click("Codex");
    audit("sync", ".review-remarks");

    window.click("Claude Code");
    window.click_on(".agent-name");
    window.press("Ctrl+a");
    window.click("Export…");
    window.wait_for(".review-targets");
    window.click("Codex");
    audit("export", ".review-remarks");

    window.click("Delete");
    audit("delete", ".scrolling-list");
}
