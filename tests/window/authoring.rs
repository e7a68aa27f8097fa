//! Making, copying, deleting and restoring agents, and the list of problems.

use std::fs;

use rolecall_tests::Sandbox;
use rolecall_tests::window::Window;

use crate::{agent, listed};

#[test]
fn a_new_agent_comes_from_a_template_in_any_format_and_scope() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox);
    window.press("Ctrl+n");
    window.fill("Name", "API Reviewer");
    window.click("Create");
    window.wait_for_text("Try api-reviewer");
    window.audit("new-agent");
    window.click("Cancel");

    for (name, format, place, expected) in [
        (
            "one",
            "Rolecall",
            "Project: .agents/agents",
            ["openwaggle", "portable-project"],
        ),
        (
            "two",
            "Rolecall, short form",
            "User: ~/.openwaggle/agents",
            ["pi", "user"],
        ),
        (
            "three",
            "Rolecall workflows",
            "Project: agents",
            ["amplify", "amplify-project"],
        ),
    ] {
        window.press("Ctrl+n");
        window.fill("Name", name);
        window.choose("Template", "Reviewer");
        window.choose("For", format);
        window.choose("Save in", place);
        window.click("Create");
        window.wait_for_texts("[aria-label=Editor] h2", &[name]);
        let row = listed(&sandbox, name);
        assert_eq!([&row["format"], &row["scope"]], expected);
        assert_eq!(row["access"], "read-only");
    }
}

#[test]
fn a_copy_keeps_its_text_and_a_customized_built_in_is_shadowed() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".openwaggle/agents/scout.md",
        agent("scout", "Finds the files that matter # why"),
    );
    let window = Window::open(&sandbox);

    window.select_agent("scout");
    window.press("Ctrl+d");
    window.click("Create copy");
    window.wait_for_texts("[aria-label=Editor] h2", &["scout-copy"]);
    let read = |name: &str| sandbox.read(&format!(".openwaggle/agents/{name}.md"));
    assert_eq!(
        read("scout-copy"),
        read("scout").replace("name: scout", "name: scout-copy")
    );

    window.select_agent("code-reviewer");
    window.click("Customize");
    window.click("Create copy");
    window.wait_for_texts("[aria-label=Editor] h2", &["code-reviewer"]);
    let explained = sandbox.ok(&["agents", "explain", "code-reviewer"]);
    assert_eq!(
        [&explained["scope"], &explained["shadowed"][0]["scope"]],
        ["amplify-project", "built-in"]
    );
}

#[test]
fn whatever_is_deleted_or_replaced_comes_back() {
    let sandbox = Sandbox::new();
    let (first, second) = (
        agent("scout", "The first of two texts"),
        agent("scout", "The second of two texts"),
    );
    sandbox.write(".openwaggle/agents/scout.md", &first);
    sandbox.write("next.md", &second);
    sandbox.ok(&["agents", "update", "next.md", "--scope", "project"]);
    let path = sandbox.project().join(".openwaggle/agents/scout.md");
    let window = Window::open(&sandbox);
    let wait_for_file = |text: &str| {
        window.wait_until(text, || {
            fs::read_to_string(&path).is_ok_and(|it| it == text)
        })
    };

    window.select_agent("scout");
    window.run_command("History");
    window.wait_until("the diff", || {
        window
            .texts(".diff-line[data-kind=added]")
            .concat()
            .contains("The first")
    });
    window.audit("history");
    window.click("Restore");
    wait_for_file(&first);

    window.select_agent("scout");
    window.press("Delete");
    window.wait_for_text("Deleted scout");
    assert!(!path.exists());
    window.click("Undo");
    wait_for_file(&first);
    assert_eq!(sandbox.history("scout"), [&*first, &second, &first]);

    sandbox.ok(&["agents", "delete", "scout", "--scope", "project"]);
    window.run_command("Restore a deleted agent");
    window.wait_for(".versions .diff");
    window.click("Restore");
    wait_for_file(&first);
}

#[test]
fn deleting_several_asks_first_and_is_undone_together() {
    let sandbox = Sandbox::new();
    let paths = ["abacus", "acrobat"].map(|name| {
        sandbox.write(
            &format!(".agents/agents/{name}.md"),
            agent(name, "Does one job well"),
        )
    });
    let exist = || paths.each_ref().map(|path| path.exists());
    let window = Window::open(&sandbox);
    window.select_agent("abacus");
    window.press("Ctrl+a");
    window.wait_for_text("8 agents selected");

    window.press("Delete");
    window.wait_for_text("Delete 2 agents?");
    assert_eq!(exist(), [true; 2]);
    window.click("Delete");
    window.wait_until("the files to go", || exist() == [false; 2]);
    window.click("Undo");
    window.wait_until("the files to return", || exist() == [true; 2]);
}

#[test]
fn fix_all_repairs_what_is_certain_and_leaves_the_rest_listed() {
    let sandbox = Sandbox::new();
    let colon = |name| agent(name, "Checks two things: dates and links");
    sandbox.write(".openwaggle/agents/ours.md", colon("ours"));
    sandbox.write(
        "~/.claude/agents/theirs.md",
        colon("theirs").replace("read, grep", "Read"),
    );
    sandbox.write(
        ".openwaggle/agents/typo.md",
        agent("typo", "Names a tool that is not there").replace("grep", "grpe"),
    );
    let window = Window::open(&sandbox);

    window.wait_for_texts("[data-name=typo] .badge[data-tone=danger]", &["Unresolved"]);
    window.click("Problems");
    window.wait_for_texts(
        ".problems h3",
        &[
            ".openwaggle/agents/ours.md",
            ".openwaggle/agents/typo.md",
            "~/.claude/agents/theirs.md",
        ],
    );
    window.wait_for_text("Quote the value, or use “Fix” in Problems");
    window.audit("problems");
    window.click("Fix all");
    window.wait_for(".dialog .diff");
    window.audit("fix-all");
    window.click("Fix 2 files");
    window.wait_for_texts(".problems h3", &[".openwaggle/agents/typo.md"]);
    let ours = sandbox.read(".openwaggle/agents/ours.md");
    assert_eq!(
        ours,
        agent("ours", "\"Checks two things: dates and links\"")
    );
    assert_eq!(sandbox.history("ours"), [colon("ours")]);

    window.click("Line 4");
    window.wait_for_texts(".cm-activeLine", &["tools: read, grpe"]);
}

#[test]
fn the_token_estimate_follows_the_switches() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".openwaggle/agents/scout.md",
        agent("scout", &"word ".repeat(79)),
    );
    let rows = sandbox.ok(&["agents", "list"]);
    let window = Window::open(&sandbox);
    window.wait_for_text("Rolecall loads 7 agents");

    for row in rows
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["scope"] == "built-in")
    {
        sandbox.ok(&["agents", "disable", row["name"].as_str().unwrap()]);
    }
    window.wait_for_text(&format!(
        "Rolecall loads 1 agent, about {} tokens",
        listed(&sandbox, "scout")["tokens"]
    ));
}

/// The system's opener is stood in for by a script that notes what it was asked to open.
#[cfg(target_os = "linux")]
#[test]
fn a_file_opens_in_the_users_own_editor() {
    use std::os::unix::fs::PermissionsExt;

    let mut sandbox = Sandbox::new();
    sandbox.write(
        ".openwaggle/agents/my scout.md",
        agent("scout", "Finds the files that matter"),
    );
    sandbox.write(
        "~/bin/xdg-open",
        "#!/bin/sh\nprintf %s \"$1\" > \"$HOME/opened\"\n",
    );
    let bin = sandbox.home().join("bin");
    fs::set_permissions(bin.join("xdg-open"), PermissionsExt::from_mode(0o755)).unwrap();
    sandbox.set_var("PATH", format!("{}:/usr/bin:/bin", bin.display()));
    let window = Window::open(&sandbox);

    window.select_agent("scout");
    window.run_command("Open in your editor");
    let opened = || fs::read_to_string(sandbox.home().join("opened")).unwrap_or_default();
    window.wait_until("the opener to be called", || {
        opened().ends_with("/.openwaggle/agents/my scout.md")
    });
}
