//! The editor: linting, completion, the model picker, changes on disk and drafts.

use std::fs;
use std::path::PathBuf;

use rolecall_tests::Sandbox;
use rolecall_tests::window::Window;

use crate::agent;

const FILE: &str = ".openwaggle/agents/scout.md";
const DESCRIPTION: &str = "Finds the files that matter";

fn editing(sandbox: &Sandbox, text: &str) -> (Window, PathBuf) {
    sandbox.write(FILE, text);
    let window = Window::open(sandbox);
    window.select_agent("scout");
    window.click("Edit");
    window.wait_for(".cm-focused");
    (window, sandbox.project().join(FILE))
}

fn save(window: &Window) {
    window.wait_for_texts(".pane-header [role=status]", &["Unsaved"]);
    window.press("Ctrl+s");
    window.wait_for_texts(".pane-header [role=status]", &["Saved"]);
}

fn append(window: &Window, text: &str) {
    window.press("Ctrl+End");
    window.type_text(text);
}

/// Types until `offered` is the first completion, and takes it.
fn complete(window: &Window, typed: &str, offered: &str) {
    let first = ".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) [aria-selected]";
    window.type_text(typed);
    window.wait_for_texts(&format!("{first} .cm-completionLabel"), &[offered]);
    window.click_on(first);
}

#[test]
fn a_long_file_scrolls_to_its_last_line() {
    let text = agent("scout", DESCRIPTION) + &"A line.\n".repeat(300) + "The end.";
    let sandbox = Sandbox::new();
    let (window, _) = editing(&sandbox, &text);
    window.wait_until("the last line to be in view", || {
        window.eval(
            "const scroller = document.querySelector('.cm-scroller');
             scroller.scrollTop = scroller.scrollHeight;
             const last = document.querySelector('.cm-line:last-child');
             const bottom = (element) => element.getBoundingClientRect().bottom;
             return last?.textContent === 'The end.' && bottom(last) <= bottom(document.querySelector('.editor-text'))",
        ) == true
    });
}

#[test]
fn lints_as_one_types_and_saves_only_what_is_valid() {
    let sandbox = Sandbox::new();
    let broken =
        agent("scout", "Finds 🔎 three things: files, tests and docs").replace("grep", "grpe");
    let (window, path) = editing(&sandbox, &broken);
    let style = |selector: &str, property: &str| {
        window.eval(&format!(
            "return getComputedStyle(document.querySelector({selector:?})).{property}"
        ))
    };
    assert_eq!(style(".cm-scroller", "display"), "flex");

    window.click("Quote the value");
    window.wait_for_texts(".cm-lintRange-error", &["grpe"]);
    assert_eq!(
        style(".cm-lintRange-error", "textDecorationLine"),
        "underline"
    );
    window.audit("editor");
    window.click("Save");
    window.wait_for_text("nothing was written");
    assert_eq!(fs::read_to_string(&path).unwrap(), broken);

    window.click("Change to grep");
    window.wait_for_text("No problems");
    save(&window);
    let mended = agent("scout", "\"Finds 🔎 three things: files, tests and docs\"");
    assert_eq!(fs::read_to_string(&path).unwrap(), mended);
    assert_eq!(sandbox.history("scout"), [broken]);
}

#[test]
fn completes_keys_and_what_the_project_has() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".agents/skills/triage/SKILL.md",
        agent("triage", "Sorts bug reports"),
    );
    sandbox.write(
        ".mcp.json",
        r#"{"mcpServers": {"tracker": {"command": "none"}}}"#,
    );
    let (window, path) = editing(
        &sandbox,
        &agent("scout", DESCRIPTION).replace("tools: read, grep", "schemaVersion: 1"),
    );

    for [key_start, key, value_start, value] in [
        ["mcp", "mcpServers", "tra", "tracker"],
        ["ski", "skills", "tri", "triage"],
        ["too", "tools", "rip", "ripgrep_search"],
    ] {
        window.press("Ctrl+Home");
        window.press("End");
        complete(&window, &format!("\n{key_start}"), key);
        complete(&window, &format!("[{value_start}"), value);
        window.type_text("]");
    }
    save(&window);
    let header =
        "---\ntools: [ripgrep_search]\nskills: [triage]\nmcpServers: [tracker]\nname: scout\n";
    assert!(fs::read_to_string(path).unwrap().starts_with(header));
}

#[test]
fn completes_the_kinds_of_a_contract() {
    let sandbox = Sandbox::new();
    let text = format!("---\nname: scout\ndescription: {DESCRIPTION}\n---\nLook.\n");
    sandbox.write("agents/scout/AGENT.md", text);
    let window = Window::open(&sandbox);
    window.select_agent("scout");
    window.press("Ctrl+e");
    window.wait_for(".cm-focused");

    complete(&window, "\nprod", "produces");
    complete(&window, "\n- kind: amplify:fi", "amplify:finding");
    save(&window);
    assert!(
        sandbox
            .read("agents/scout/AGENT.md")
            .contains("- kind: amplify:finding\nname: scout")
    );

    window.press("Ctrl+w");
    window.wait_for(".agent-list:focus");
}

#[test]
fn picking_a_model_changes_no_other_byte() {
    let sandbox = Sandbox::new();
    let file = |model: &str| {
        format!(
            "\u{feff}---\r\n# Ünï 🔎\r\nname: scout\ndescription: {DESCRIPTION}\r\n{model}tools:   ls # why\r\n---\r\nmodel: x"
        )
    };
    let (window, path) = editing(
        &sandbox,
        &file("model:  anthropic/claude-opus-5  # pinned\r\n"),
    );

    for (choice, line) in [
        (
            "anthropic/claude-sonnet-4-6",
            "model:  anthropic/claude-sonnet-4-6  # pinned\r\n",
        ),
        ("Inherit the model", ""),
        (
            "anthropic/claude-haiku-4-5",
            "model: anthropic/claude-haiku-4-5\r\n",
        ),
    ] {
        window.fill("Model", choice);
        window.click(choice);
        save(&window);
        assert_eq!(fs::read_to_string(&path).unwrap(), file(line));
    }
}

#[test]
fn a_change_on_disk_loses_neither_side() {
    let sandbox = Sandbox::new();
    let (window, path) = editing(&sandbox, &agent("scout", DESCRIPTION));
    let on_disk = |description: &str| {
        let text = agent("scout", description);
        sandbox.write(FILE, &text);
        text
    };

    on_disk("Followed while nothing is typed");
    window.wait_until("the editor to follow", || {
        window.text(".cm-content").contains("Followed")
    });

    append(&window, "Mine.");
    let theirs = on_disk("Changed by someone else meanwhile");
    window.wait_for_text("The file changed on disk");
    assert!(
        window
            .text(".diff-line[data-kind=added]")
            .contains("someone else")
    );
    window.audit("editor-disk-change");
    window.click("Merge both");
    window.wait_for_no_text("The file changed on disk");
    save(&window);
    let merged = format!("{theirs}Mine.\n");
    assert_eq!(fs::read_to_string(&path).unwrap(), merged);

    window.click_on(".cm-content");
    append(&window, " More.");
    let latest = on_disk("Changed once more on disk");
    window.click("Use the disk");
    window.wait_for_texts(".pane-header [role=status]", &["Saved"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), latest);
    assert_eq!(
        sandbox.history("scout"),
        [format!("{merged} More."), theirs]
    );
}

#[test]
fn unsaved_text_survives_a_killed_app_and_a_deleted_file() {
    let sandbox = Sandbox::new();
    let original = agent("scout", DESCRIPTION);
    let (window, path) = editing(&sandbox, &original);
    let drafts = || -> String {
        let files = fs::read_dir(sandbox.data().join("drafts"))
            .into_iter()
            .flatten()
            .flatten();
        let kept = files.filter(|file| file.path().extension().is_some());
        kept.filter_map(|file| fs::read_to_string(file.path()).ok())
            .collect()
    };
    append(&window, "Never saved.");
    window.wait_until("the draft", || drafts().contains("Never saved."));
    drop(window);
    assert_eq!(fs::read_to_string(&path).unwrap(), original);
    fs::remove_file(&path).unwrap();

    let window = Window::open(&sandbox);
    window.click("Resume");
    window.wait_for_text("The file is no longer on disk");
    window.click("Keep mine");
    save(&window);
    assert_eq!(
        fs::read_to_string(&path).unwrap(),
        format!("{original}Never saved.")
    );
    window.wait_until("the draft to go", || drafts().is_empty());
}
