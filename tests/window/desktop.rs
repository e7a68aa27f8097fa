//! What the window asks of the desktop: its file pickers, and the user's own editor.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use rolecall_tests::Sandbox;
use rolecall_tests::harness::isolate_path;
use rolecall_tests::window::Window;

use crate::agent;

/// Stands in for the user's editor, and writes the path that it is given to `~/opened`.
fn note_opened_files(sandbox: &mut Sandbox) {
    let opener = isolate_path(sandbox).join("xdg-open");
    fs::write(&opener, "#!/bin/sh\nprintf %s \"$1\" > \"$HOME/opened\"\n").unwrap();
    fs::set_permissions(&opener, fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_file_and_a_folder_are_picked_for_import() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("~/downloads/poet.md", agent("poet", "Writes limericks"));
    sandbox.write("~/team/scout.md", agent("scout", "Looks around"));
    let window = Window::open(&sandbox);

    for (command, path, name) in [
        ("Import a file", file, "poet"),
        ("Import a folder", sandbox.path("~/team"), "scout"),
    ] {
        window.run_command(command);
        window.answer_file_dialog("Import agents", path.to_str().unwrap());
        window.wait_until(name, || window.texts(".dialog").concat().contains(name));
        window.click("Cancel");
    }
}

#[test]
fn an_agent_and_a_broken_workflow_open_in_the_users_editor() {
    let mut sandbox = Sandbox::new();
    note_opened_files(&mut sandbox);
    let poet = sandbox.write(
        ".claude/agents/it's a poet.md",
        agent("poet", "Writes limericks"),
    );
    let workflow = sandbox.write(
        ".rolecall/workflows/audit.yaml",
        "name: audit\nsteps: [code-reviewer\n",
    );
    let window = Window::open(&sandbox);
    let wait_until_opened = |file: &std::path::Path| {
        window.wait_until("the editor", || {
            fs::read_to_string(sandbox.path("~/opened")).ok().as_deref() == file.to_str()
        });
    };

    window.select_agent("poet");
    window.click("More actions");
    window.click("Open in your editor");
    wait_until_opened(&poet);

    window.click("Workflows");
    window.wait_for_text("This file cannot be read as a workflow");
    window.audit("workflow-unreadable");
    window.click("Open in your editor");
    wait_until_opened(&workflow);
    fs::write(
        &workflow,
        "name: audit\ndescription: Audits\nsteps: [code-reviewer]\n",
    )
    .unwrap();
    window.wait_for_texts(".step-agent", &["code-reviewer"]);

    window.click("New workflow");
    window.fill("Name", "scan-patch-summarize");
    window.wait_for_text("takes the built-in workflow’s place");
}

#[test]
fn a_finding_about_a_toml_file_is_edited_in_the_users_editor() {
    let mut sandbox = Sandbox::new();
    note_opened_files(&mut sandbox);
    let description = "Explains it all at length. ".repeat(50);
    let role = sandbox.write(
        "~/.codex/agents/wordy.toml",
        format!(
            "name = 'wordy'\ndescription = '{description}'\ndeveloper_instructions = 'Talk.'\n"
        ),
    );
    let window = Window::open(&sandbox);
    window.click("Status");
    window.click("Edit…");
    window.wait_until("the editor", || {
        fs::read_to_string(sandbox.path("~/opened")).ok().as_deref() == role.to_str()
    });
}
