//! Adding a collection, installing from it, and upgrading. The well-known collections are shown and never added.

use rolecall_tests::git_server::GitServer;
use rolecall_tests::window::Window;
use rolecall_tests::{Sandbox, agent};
use serde_json::json;

use crate::NAMES;

const UPSTREAM: &str = "agents/scout.md";
const INSTALLED: &str = ".claude/agents/scout.md";
const STATUSES: &str = ".install-item h3 + .badge";

fn scout() -> String {
    agent(
        "scout",
        "Maps an unfamiliar part of the code",
        "tools: Read, Grep\nmodel: haiku",
    ) + "\nStart with the tests.\n\nEnd with a summary.\n"
}

#[test]
fn a_collection_is_added_searched_previewed_and_installed_from() {
    let server = GitServer::start(&[
        (UPSTREAM, &scout()),
        (
            "agents/deployer.md",
            &agent(
                "deployer",
                "Ships a release",
                "permissionMode: bypassPermissions",
            ),
        ),
        ("LICENSE", "MIT License\n"),
    ]);
    let sandbox = Sandbox::new();
    sandbox.write(
        ".cursor/agents/mapper.md",
        agent("mapper", "Maps an unfamiliar part of the code", ""),
    );
    let window = Window::open(&sandbox);
    window.click("Collections");
    window.wait_for_text("https://github.com/wshobson/agents");
    window.audit("collections-empty");
    assert_eq!(sandbox.ok(&["collections", "list"]), json!([]));

    window.click("Add a collection…");
    window.fill("Repository", "ext::anything");
    window.click_on(".dialog [type=submit]");
    window.wait_for_text("git would run a helper program");
    window.fill("Repository", &server.url());
    window.fill("Name", "team");
    window.click_on(".dialog [type=submit]");
    window.wait_for_texts(NAMES, &["deployer", "scout"]);
    window.select_agent("deployer");
    window.wait_for_text("Read it before you install it: it skips approvals");

    window.click("All agents");
    window.click_on("input[type=search]");
    window.type_text("unfamiliar");
    window.wait_for_text("1 match in your collections");
    window.click("Show them");
    window.wait_for_texts(NAMES, &["scout"]);
    window.select_agent("scout");
    for fact in [
        "MIT License",
        &server.url(),
        "agents/scout.md at",
        "tokens in each request",
    ] {
        window.wait_for_text(fact);
    }
    window.wait_for_texts(".agent-links .truncate:first-child", &["mapper"]);
    window.audit("collections-preview");

    window.click("Install…");
    window.click("Codex");
    window.wait_for_texts(STATUSES, &["Blocked", "Ready"]);
    window.audit("collections-install");
    window.click("Allow wider");
    window.wait_for_texts(STATUSES, &["Ready", "Ready"]);
    window.click("Install 2 files");
    window.wait_for_text("It is installed for Claude Code and Codex");
    assert_eq!(sandbox.read(INSTALLED), scout());

    window.wait_for_none(".dialog");
    window.run_command("Install from a collection…");
    window.wait_for_text("Installed agents");
    window.audit("collections-view");
    window.click("Uninstall scout from Codex");
    window.wait_for_text("Uninstalled scout");
    assert!(!sandbox.path(".codex/agents/scout.toml").exists());
}

#[test]
fn an_upgrade_shows_its_diff_and_a_conflict_is_settled_in_the_editor() {
    let server = GitServer::start(&[(UPSTREAM, &scout())]);
    let sandbox = Sandbox::new();
    sandbox.ok(&["collections", "add", &server.url(), "--name", "team"]);
    sandbox.ok(&["install", "team/scout", "--to", "claude-code"]);
    sandbox.write(INSTALLED, scout().replace("a summary", "my summary"));
    let theirs = scout().replace("the tests", "the README");
    server.commit(&[(UPSTREAM, &theirs)]);
    let window = Window::open(&sandbox);
    window.run_command("Check installed agents for updates");
    window.wait_for_texts(STATUSES, &["Merges with your edits"]);
    window.wait_for_text("Start with the README.");
    window.audit("collections-upgrade");
    window.click("Upgrade 1 file");
    window.wait_for_text("Upgraded 1 file");
    window.wait_for_none(".dialog");
    let mine = theirs.replace("a summary", "my summary");
    assert_eq!(sandbox.read(INSTALLED), mine);

    server.commit(&[(UPSTREAM, &theirs.replace("a summary", "our summary"))]);
    window.run_command("Check installed agents for updates");
    window.wait_for_texts(STATUSES, &["Conflict"]);
    window.audit("collections-conflict");
    window.click("Open in the editor");
    window.wait_for_text(">>>>>>> upstream");
    window.wait_for(".cm-focused");
    window.audit("collections-editor");
    window.press("Ctrl+s");
    window.wait_for_text("merge marker");
    assert!(
        sandbox.read(INSTALLED) == mine
            && !sandbox.read(".rolecall/lock.json").contains(&server.head())
    );

    window.press("Ctrl+End");
    for _ in 0..5 {
        window.press("Shift+Up");
    }
    window.type_text("End with both summaries.");
    window.press("Ctrl+s");
    window.wait_for_texts(".pane-header [role=status]", &["Saved"]);
    assert_eq!(
        sandbox.read(INSTALLED),
        theirs.replace("a summary.\n", "both summaries.")
    );
    assert_eq!(
        sandbox.ok(&["upgrade", "--check"])["items"][0]["status"],
        "up-to-date"
    );
}

#[test]
fn an_upgrade_of_a_missing_file_offers_the_controls_that_it_names() {
    let server = GitServer::start(&[(UPSTREAM, &scout())]);
    let sandbox = Sandbox::new();
    sandbox.ok(&["collections", "add", &server.url(), "--name", "team"]);
    sandbox.ok(&["install", "team/scout", "--to", "claude-code"]);
    std::fs::remove_file(sandbox.path(INSTALLED)).unwrap();
    let latest = scout().replace("the tests", "the README");
    server.commit(&[(UPSTREAM, &latest)]);
    let window = Window::open(&sandbox);
    window.run_command("Check installed agents for updates");
    window.wait_for_text("“Restore” in Collections");
    window.wait_for_text("“Replace my version”");

    window.click("Replace my version");
    window.click("Upgrade 1 file");
    window.wait_for_none(".dialog");
    assert_eq!(sandbox.read(INSTALLED), latest);
}

#[test]
fn a_path_that_begins_a_message_is_shortened() {
    let server = GitServer::start(&[(UPSTREAM, &scout())]);
    let sandbox = Sandbox::new();
    sandbox.ok(&["collections", "add", &server.url(), "--name", "team"]);
    sandbox.write(".claude/agents/mine.md", agent("scout", "Is my own", ""));
    let window = Window::open(&sandbox);
    window.click("team");
    window.click("Install…");
    let reason = window.text(".install-item .notice");
    assert!(reason.starts_with(".claude/agents/mine.md "), "{reason}");
}
