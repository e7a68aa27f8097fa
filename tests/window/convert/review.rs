//! The conversion dialogs write what they showed, and say what they did.

use rolecall_tests::window::Window;
use rolecall_tests::{Sandbox, agent};

const INSTALLED: &str = ".openwaggle/agents/scout.md";
const COPY: &str = ".gemini/agents/scout.md";

fn define(sandbox: &Sandbox, lines: &str) {
    let lines = format!("schemaVersion: 1\n{lines}");
    sandbox.write(INSTALLED, agent("scout", "Looks around", &lines));
}

fn exported(lines: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    define(&sandbox, lines);
    sandbox.ok(&["agents", "export", "--to", "gemini-cli"]);
    sandbox
}

#[test]
fn a_refresh_stops_when_its_source_changes_behind_the_dialog() {
    // Nothing watches this folder, so the dialog cannot learn of the change by itself.
    let source = "~/notes/scout.md";
    let sandbox = Sandbox::new();
    let write = |lines| sandbox.write(source, agent("scout", "Looks around", lines));
    let path = write("tools: Read");
    sandbox.ok(&[
        "agents",
        "import",
        path.to_str().unwrap(),
        "--scope",
        "project",
    ]);
    write("tools: Read, Grep");

    let window = Window::open(&sandbox);
    window.run_command("Refresh imported agents…");
    window.click("Allow wider");
    window.wait_for_texts(
        ".review-list .badge, .review-detail > .row > .badge",
        &["Ready"],
    );
    write("tools: Read, Bash");
    window.click("Refresh 1 agent");
    window.wait_for_text("changed after the plan was shown");
    assert!(sandbox.read(INSTALLED).contains("tools: [read]\n"));
    window.wait_for_texts(".review-authority .badge", &["Read-only", "Shell"]);
}

#[cfg(unix)]
#[test]
fn an_import_stops_when_its_source_changes_behind_the_dialog() {
    // A write through a second hard link raises no event in the watched folder.
    let sandbox = Sandbox::new();
    let write = |lines| sandbox.write("~/notes/scout.md", agent("scout", "Looks around", lines));
    sandbox.write(".claude/agents/.keep", "");
    std::fs::hard_link(
        write("tools: Read"),
        sandbox.path(".claude/agents/scout.md"),
    )
    .unwrap();

    let window = Window::open(&sandbox);
    window.select_agent("scout");
    window.click("More actions");
    window.click("Import…");
    window.wait_for_texts(".review-authority .badge", &["Read-only", "Read-only"]);
    write("tools: Read, Bash");
    window.click("Import 1 agent");
    window.wait_for_text("changed after the plan was shown");
    assert!(!sandbox.path(INSTALLED).exists());
    window.wait_for_texts(".review-authority .badge", &["Shell", "Shell"]);
}

#[test]
fn a_replacing_import_is_compared_with_the_agent_that_it_replaces() {
    let sandbox = exported("tools: [read]\nworkspace: new-worktree");
    let widened = sandbox.read(COPY).replace("read_file", "run_shell_command");
    sandbox.write(COPY, widened);
    let window = Window::open(&sandbox);
    window.run_command("Import from other tools…");
    // The plan adds a field, which moves the checkbox.
    window.wait_for_text("1 agent will be left out");
    window.click("Replace existing");
    window.wait_for_texts(".review-authority .badge", &["Read-only", "Shell"]);
    window.wait_for_text("would gain bash over the agent");

    window.click("Allow wider");
    window.click("Import 1 agent");
    window.wait_for_none(".dialog");
    let installed = sandbox.read(INSTALLED);
    assert!(installed.contains("tools: [bash]") && installed.contains("new-worktree"));
}

#[test]
fn a_wider_copy_is_marked_until_it_is_narrowed() {
    let sandbox = exported("tools: [read, bash]");
    let window = Window::open(&sandbox);
    window.select_agent("scout");
    define(&sandbox, "tools: [read]");
    window.wait_for_text("Wider copy");
    window.wait_for_text("Gemini CLI allows bash.");
    window.audit("convert-wider");

    window.click("Narrow…");
    window.click("Export 1 file");
    window.wait_for_no_text("Wider copy");
    assert!(sandbox.read(COPY).contains("tools: [read_file]\n"));
}

#[test]
fn pruned_exports_are_announced_as_removed() {
    let sandbox = exported("");
    std::fs::remove_file(sandbox.path(INSTALLED)).unwrap();
    let window = Window::open(&sandbox);
    window.run_command("Export the project’s Rolecall agents…");
    window.click("Remove old exports");
    window.click("Remove 1 file");
    window.wait_for_text("Removed 1 file");
    assert!(!sandbox.path(COPY).exists());
}
