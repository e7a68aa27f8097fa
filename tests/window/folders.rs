//! Filing agents in folders.

use rolecall_tests::Sandbox;
use rolecall_tests::window::Window;

use crate::{NAMES, listed};

#[test]
fn files_several_agents_in_a_nested_folder() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox);
    window.select_agent("code-reviewer");
    window.press("Shift+Down");
    window.click("Move to folder…");
    window.fill("Folder", "Code review/Security");
    window.audit("move");
    window.press("Enter");

    window.wait_for_texts(".folder .grow", &["Code review", "Security"]);
    assert_eq!(window.texts(".folder .count"), ["2", "2"]);
    assert_eq!(
        listed(&sandbox, "dependency-auditor")["folder"],
        "Code review/Security"
    );
    window.click("Code review");
    window.wait_for_texts(NAMES, &["code-reviewer", "dependency-auditor"]);
    window.click("Collapse Code review");
    window.wait_for_texts(".folder .grow", &["Code review"]);
}

#[test]
fn a_folder_is_renamed_and_removed_with_what_it_holds() {
    let sandbox = Sandbox::new();
    sandbox.ok(&[
        "agents",
        "move",
        "code-reviewer",
        "--folder",
        "Reveiw/Security",
    ]);
    let window = Window::open(&sandbox);

    window.open_menu_of(".folder .list-item");
    window.click("Rename…");
    window.fill("Folder", "Review\n");
    window.wait_for_texts(".folder .grow", &["Review", "Security"]);
    assert_eq!(
        listed(&sandbox, "code-reviewer")["folder"],
        "Review/Security"
    );

    window.wait_for_none(".dialog");
    window.open_menu_of(".folder .list-item");
    window.click("Remove…");
    window.wait_for(".dialog");
    window.click("Remove");
    window.wait_for_texts(".folder .grow", &["Security"]);
    assert_eq!(listed(&sandbox, "code-reviewer")["folder"], "Security");
}

#[test]
fn a_row_can_be_dragged_onto_a_folder_and_the_move_undone() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["agents", "move", "code-reviewer", "--folder", "Review"]);
    let window = Window::open(&sandbox);

    window.drag(".agent-row[data-name=patch-generator]", ".folder");
    window.wait_for_texts(".folder .count", &["2"]);
    assert_eq!(listed(&sandbox, "patch-generator")["folder"], "Review");

    window.click("Undo");
    window.wait_for_texts(".folder .count", &["1"]);
    assert!(listed(&sandbox, "patch-generator")["folder"].is_null());
}

#[test]
fn a_filter_narrows_a_folder_whatever_its_case_and_a_merge_is_undone() {
    let sandbox = Sandbox::new();
    for (name, folder) in [
        ("code-reviewer", "Misc"),
        ("patch-generator", "misc"),
        ("run-summarizer", "Other"),
    ] {
        sandbox.ok(&["agents", "move", name, "--folder", folder]);
    }
    let window = Window::open(&sandbox);
    window.wait_for_texts(".folder .count", &["2", "1"]);
    window.click("Misc");
    window.wait_for_texts(NAMES, &["code-reviewer", "patch-generator"]);
    window.fill("Search agents", "folder:Other");
    window.wait_for_text("No agent matches");

    window.open_menu_of(".folder .list-item");
    window.click("Rename…");
    window.fill("Folder", "Other");
    window.click("Merge");
    window.wait_for_texts(".folder .count", &["3"]);
    window.click("Undo");
    window.wait_for_texts(".folder .count", &["2", "1"]);
    assert_eq!(listed(&sandbox, "run-summarizer")["folder"], "Other");
}
