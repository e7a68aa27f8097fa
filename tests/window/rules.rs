//! The window shows what the backend decides: each row's actions, and the options that a message mentions.

use rolecall_tests::Sandbox;
use rolecall_tests::window::Window;

use crate::agent;

#[test]
fn a_message_names_the_dialogs_own_control_and_leaves_the_users_text_alone() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".claude/agents/scout.md",
        agent("scout", "Theirs").replace("read, grep", "Read"),
    );
    sandbox.write(".openwaggle/agents/scout--tools.md", agent("scout", "Ours"));
    let plan = sandbox.ok(&[
        "agents",
        "import",
        ".claude/agents/scout.md",
        "--scope",
        "project",
        "--dry-run",
    ]);
    let reason = plan["plan"]["diagnostics"][0].as_str().unwrap();
    assert!(
        reason.contains("scout--tools.md exists: --replace overwrites it"),
        "{reason}"
    );

    let window = Window::open(&sandbox);
    window.click("Claude Code");
    window.wait_for_texts(".preview-description", &["Theirs"]);
    window.click("More actions");
    window.click("Import…");
    window.wait_for_text("scout--tools.md exists: “Replace existing” overwrites it");
    window.wait_for_texts(
        ".review-options .checkbox",
        &["Rename clashes", "Replace existing"],
    );
    window.wait_for_text("1 agent will be left out");
    window.audit("import-conflict");
}

#[test]
fn each_kind_of_row_offers_its_own_actions() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/agents/ours.md", agent("ours", "Does one job well"));
    sandbox.write(
        ".codex/agents/coder.toml",
        "name = 'coder'\ndescription = 'Writes code'\ndeveloper_instructions = 'Code.'\n",
    );
    let window = Window::open(&sandbox);
    for (name, buttons) in [
        ("ours", &["Edit", "New session"][..]),
        ("coder", &["New session"]),
        ("code-reviewer", &["Customize", "New session"]),
    ] {
        window.select_agent(name);
        window.wait_for_texts(".preview-action", buttons);
    }

    window.click("Enable code-reviewer");
    window.wait_for_texts(".preview-action", &["Customize"]);
}
