//! Renames, drafts, Undo and saves in flight: nothing typed is lost, and nothing passes to another file.

use std::fs::{self, File};

use rolecall_tests::Sandbox;
use rolecall_tests::window::Window;
use serde_json::json;

use crate::{agent, listed};

const SCOUT: &str = ".openwaggle/agents/scout.md";
const STATUS: &str = ".pane-header [role=status]";
const STRANGER: &str = "---\nname: scout\ndescription: Writes release notes\n---\n\nSummarize.\n";

fn scout(name: &str) -> String {
    agent(name, "Finds the files that matter")
}

fn with_scout() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(SCOUT, scout("scout"));
    sandbox
}

fn edit(window: &Window, name: &str) {
    window.select_agent(name);
    window.press("Ctrl+e");
    window.wait_for(".cm-focused");
}

fn append(window: &Window, text: &str) {
    window.press("Ctrl+End");
    window.type_text(text);
    window.wait_for_texts(STATUS, &["Unsaved"]);
}

fn wait_for_file(window: &Window, sandbox: &Sandbox, path: &str, text: &str) {
    window.wait_until(&format!("{path} to hold {text:?}"), || {
        fs::read_to_string(sandbox.path(path)).is_ok_and(|found| found == text)
    });
}

fn wait_for_added_line(window: &Window, text: &str) {
    window.wait_until(&format!("a version with {text:?}"), || {
        let added = window.texts(".versions .diff-line[data-kind=added]");
        added.concat().contains(text)
    });
}

#[test]
fn a_name_changed_in_the_editor_keeps_its_switch_folder_and_history() {
    let sandbox = with_scout();
    sandbox.ok(&["agents", "disable", "scout"]);
    sandbox.ok(&["agents", "move", "scout", "--folder", "Search"]);
    let window = Window::open(&sandbox);
    edit(&window, "scout");
    for key in ["Ctrl+Home", "Down", "End"] {
        window.press(key);
    }
    window.type_text("er");
    window.press("Ctrl+s");
    window.wait_for(".agent-row[data-name=scouter]");

    let row = listed(&sandbox, "scouter");
    assert_eq!(
        json!([row["enabled"], row["folder"]]),
        json!([false, "Search"])
    );
    window.select_agent("scouter");
    window.run_command("History");
    wait_for_added_line(&window, "name: scout");
}

#[test]
fn an_open_editor_and_its_draft_follow_a_moved_file() {
    let sandbox = with_scout();
    let moved = ".openwaggle/agents/moved.md";
    let window = Window::open(&sandbox);
    edit(&window, "scout");
    append(&window, "Typed.");
    fs::rename(sandbox.path(SCOUT), sandbox.path(moved)).unwrap();
    window.wait_for_texts(".editor-bar .truncate", &[moved]);
    window.press("Ctrl+w");

    window.click("Resume");
    window.wait_for_texts(STATUS, &["Unsaved"]);
    window.press("Ctrl+s");
    wait_for_file(&window, &sandbox, moved, &(scout("scout") + "Typed."));
    assert!(!sandbox.path(SCOUT).exists());
}

#[test]
fn a_later_agent_does_not_get_a_deleted_ones_draft() {
    let sandbox = with_scout();
    let window = Window::open(&sandbox);
    edit(&window, "scout");
    append(&window, "Typed.");
    window.press("Ctrl+w");
    window.wait_for_text("Unsaved changes to scout");
    sandbox.ok(&["agents", "delete", "scout", "--scope", "project"]);
    sandbox.write(SCOUT, STRANGER);
    window.wait_for_text("Writes release notes");

    edit(&window, "scout");
    assert!(!window.text(".cm-content").contains("Typed."));
    window.click("Resume");
    window.wait_for_text("The file is no longer on disk");
    assert!(window.text(".cm-content").contains("Typed."));
}

#[test]
fn discarded_text_reaches_history_when_the_header_has_another_name() {
    let sandbox = Sandbox::new();
    let text = "---\nname: Code Scout\ndescription: Finds the files that matter\n---\n\nLook.\n";
    sandbox.write(".github/agents/scout.agent.md", text);
    let window = Window::open(&sandbox);
    edit(&window, "scout");
    append(&window, "Typed.");
    window.click("Discard");
    window.wait_for_texts(STATUS, &["Saved"]);

    window.select_agent("scout");
    window.run_command("History");
    wait_for_added_line(&window, "Typed.");
}

#[test]
fn discarded_text_of_a_file_that_was_deleted_meanwhile_can_be_restored() {
    let sandbox = with_scout();
    let window = Window::open(&sandbox);
    edit(&window, "scout");
    append(&window, "Typed.");
    fs::remove_file(sandbox.path(SCOUT)).unwrap();
    window.wait_for_text("The file is no longer on disk");
    window.click("Discard");
    window.wait_for_no_text("The file is no longer on disk");

    window.run_command("Restore a deleted agent");
    wait_for_added_line(&window, "Typed.");
    window.click("Restore");
    wait_for_file(&window, &sandbox, SCOUT, &(scout("scout") + "Typed."));
}

fn delete_scout(window: &Window) {
    window.select_agent("scout");
    window.press("Delete");
    window.wait_for_text("Deleted scout");
}

#[test]
fn undo_never_overwrites_a_new_agent() {
    let sandbox = with_scout();
    let window = Window::open(&sandbox);
    delete_scout(&window);
    sandbox.write(SCOUT, STRANGER);

    window.click("Undo");
    window.wait_for_text("another file is now at");
    assert_eq!(sandbox.read(SCOUT), STRANGER);
}

#[cfg(unix)]
#[test]
fn undo_brings_a_link_back_as_a_link() {
    let sandbox = with_scout();
    let target = sandbox.path("shared.md");
    fs::rename(sandbox.path(SCOUT), &target).unwrap();
    std::os::unix::fs::symlink(&target, sandbox.path(SCOUT)).unwrap();
    let window = Window::open(&sandbox);
    delete_scout(&window);

    window.click("Undo");
    wait_for_file(&window, &sandbox, SCOUT, &scout("scout"));
    assert_eq!(fs::read_link(sandbox.path(SCOUT)).unwrap(), target);
}

#[test]
fn keys_pressed_while_a_save_is_in_flight_take_effect() {
    let sandbox = with_scout();
    let window = Window::open(&sandbox);
    // A save waits for as long as another writer holds the lock.
    let write_lock = File::create(sandbox.data().join("write.lock")).unwrap();
    edit(&window, "scout");

    append(&window, "x");
    write_lock.lock().unwrap();
    window.press("Ctrl+s");
    window.press("Backspace");
    write_lock.unlock().unwrap();
    wait_for_file(&window, &sandbox, SCOUT, &(scout("scout") + "x"));
    window.wait_for(".pane-header [data-variant=primary]:enabled");
    assert!(!window.text(".cm-content").ends_with('x'));

    window.type_text("y");
    write_lock.lock().unwrap();
    window.press("Ctrl+s");
    window.type_text("z");
    window.press("Ctrl+s");
    write_lock.unlock().unwrap();
    wait_for_file(&window, &sandbox, SCOUT, &(scout("scout") + "yz"));
    window.wait_for_texts(STATUS, &["Saved"]);
}

#[test]
fn no_part_of_a_set_of_merge_markers_is_saved() {
    let sandbox = with_scout();
    let window = Window::open(&sandbox);
    edit(&window, "scout");
    append(&window, "Mine.\n");
    let theirs = scout("scout") + "Theirs.\n";
    sandbox.write(SCOUT, &theirs);
    window.click("Merge both");
    window.wait_for_text("<<<<<<< mine");

    for marker in [">>>>>>> on disk", "======="] {
        window.click_on(".cm-content");
        window.press("Ctrl+a");
        window.type_text(&format!("{theirs}{marker}\n"));
        window.press("Ctrl+s");
        window.wait_for_text(
            &format!("nothing was written: the merge marker `{marker}`").replace('`', ""),
        );
        assert_eq!(sandbox.read(SCOUT), theirs);
    }
}
