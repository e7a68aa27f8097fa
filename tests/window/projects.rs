//! Which project the window shows: subfolders, worktrees, and folders that were moved.

use std::fs;

use rolecall_tests::Sandbox;
use rolecall_tests::window::{Desktop, Window};

use crate::agent;

const PICKER: &str = ".app-header .project-picker";

#[test]
fn a_subfolder_opens_its_repository_and_the_picker_has_its_worktrees() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/agents/a.md", agent("abacus", "Counts"));
    sandbox.write("src/main.rs", "");
    sandbox.make_repository();
    sandbox.git(&["worktree", "add", "../hotfix"]);
    let window = Window::open_on(Desktop::start(), &sandbox, Some(&sandbox.path("src")));
    window.wait_for_texts(PICKER, &["project"]);
    window.wait_for_texts(".preview-name", &["abacus"]);

    window.click("Project: project");
    window.click("hotfix");
    window.wait_for_texts(PICKER, &["hotfix"]);

    window.press("Ctrl+o");
    window.answer_file_dialog("Open a project", sandbox.path("src").to_str().unwrap());
    window.wait_for_texts(PICKER, &["project"]);
    assert_eq!(
        sandbox.ok(&["projects", "list"]).as_array().unwrap().len(),
        1
    );
}

#[test]
fn a_moved_project_says_so_and_gets_its_settings_back() {
    let sandbox = Sandbox::new();
    let [first, second, third] = ["~/first", "~/second", "~/third"].map(|path| sandbox.path(path));
    sandbox.write("~/first/.agents/agents/a.md", agent("abacus", "Counts"));
    sandbox.ok(&[
        "agents",
        "disable",
        "abacus",
        "--project",
        first.to_str().unwrap(),
    ]);
    fs::rename(&first, &second).unwrap();
    let switched_off = "[data-name=abacus] [aria-checked=false]";

    let window = Window::open_on(Desktop::start(), &sandbox, Some(&second));
    window.wait_for_text("This project was moved here from ~/first");
    window.audit("project-moved");
    window.click("Bring its settings");
    window.wait_for(switched_off);

    fs::rename(&second, &third).unwrap();
    window.click("Locate it");
    window.answer_file_dialog("Where is second now.", third.to_str().unwrap());
    window.wait_for_texts(PICKER, &["third"]);
    window.wait_for(switched_off);
    window.wait_for_none(".app-notices .notice");
}
