//! A destructive command acts only on what is focused and visible, and names it.

use std::path::PathBuf;

use rolecall_tests::Sandbox;
use rolecall_tests::window::Window;

use crate::{NAMES, agent};

const SELECTED: &str = ".agent-row[aria-selected=true] .agent-name";

fn add(sandbox: &Sandbox, name: &str) -> PathBuf {
    sandbox.write(
        &format!(".agents/agents/{name}.md"),
        agent(name, "Does one job well"),
    )
}

fn shift_click(window: &Window, name: &str) {
    window.eval(&format!(
        "document.querySelector('.agent-row[data-name={name}]')
           .dispatchEvent(new MouseEvent('click', {{ bubbles: true, shiftKey: true }}))"
    ));
}

/// Gives a command that a key may have started the time to finish, by running another after it.
fn wait_for_commands(window: &Window) {
    window.click("Problems");
    window.wait_for_text("No problems");
    window.click("Agents");
    window.wait_for(".agent-row");
}

#[test]
fn delete_does_nothing_unless_the_list_has_the_focus() {
    let sandbox = Sandbox::new();
    let abacus = add(&sandbox, "abacus");
    sandbox.ok(&["agents", "move", "abacus", "--folder", "Sums"]);
    let window = Window::open(&sandbox);

    window.click("Sums");
    window.wait_for_texts(NAMES, &["abacus"]);
    window.wait_for_texts(".preview-name", &["abacus"]);
    window.press("Delete");
    window.click("Source");
    window.press("Delete");
    wait_for_commands(&window);
    assert!(abacus.exists());

    window.select_agent("abacus");
    window.press("Delete");
    window.wait_for_text("Deleted abacus");
}

#[test]
fn delete_spares_an_agent_that_the_list_does_not_show() {
    let sandbox = Sandbox::new();
    let abacus = add(&sandbox, "abacus");
    for number in 0..30 {
        add(&sandbox, &format!("zeta-{number}"));
    }
    let window = Window::open(&sandbox);

    window.select_agent("abacus");
    window.eval("document.querySelector('.agent-list').scrollTop = 1500");
    window.wait_for_none(".agent-row[data-name=abacus]");
    window.press("Delete");
    window.wait_for_texts(SELECTED, &["abacus"]);
    assert!(abacus.exists());

    window.click("Built-in");
    window.wait_for_texts(".preview-name", &["code-reviewer"]);
    window.run_command("abacus");
    window.wait_for_texts(".preview-name", &["abacus"]);
    window.eval("document.querySelector('.agent-list').focus()");
    window.press("Delete");
    wait_for_commands(&window);
    assert!(abacus.exists());
}

#[test]
fn the_palette_never_defaults_to_a_destructive_command() {
    let sandbox = Sandbox::new();
    let abacus = add(&sandbox, "abacus");
    add(&sandbox, "delta");
    let window = Window::open(&sandbox);
    let type_in_palette = |text: &str| {
        window.press("Ctrl+k");
        window.wait_for(".palette input:focus");
        window.type_text(text);
    };

    window.select_agent("abacus");
    type_in_palette("del\n");
    window.wait_for_texts(".preview-name", &["delta"]);
    assert!(abacus.exists());

    type_in_palette("quit");
    window.wait_for_texts(".palette-title", &["Quit"]);
    window.press("Enter");
    window.press("Escape");
    window.wait_for_none(".palette");

    window.select_agent("abacus");
    type_in_palette("delete");
    window.wait_for_texts(
        ".palette [data-highlighted] .palette-title",
        &["Restore a deleted agent"],
    );
    window.click_on(".palette [data-danger]");
    window.wait_for_text("Delete abacus?");
    assert!(abacus.exists());
    window.click("Delete");
    window.wait_until("the file to go", || !abacus.exists());
}

#[test]
fn rows_that_leave_the_list_leave_the_selection_and_the_rest_are_named() {
    let sandbox = Sandbox::new();
    let paths = ["abacus", "acrobat", "actor"].map(|name| add(&sandbox, name));
    sandbox.ok(&[
        "agents", "move", "abacus", "acrobat", "actor", "--folder", "Stage",
    ]);
    sandbox.ok(&["agents", "move", "actor", "--folder", "Stage/Front"]);
    let window = Window::open(&sandbox);
    let select_all_three = || {
        window.select_agent("abacus");
        shift_click(&window, "actor");
        window.wait_for_text("3 agents selected");
    };

    select_all_three();
    window.click("Front");
    window.wait_for_texts(NAMES, &["actor"]);
    window.wait_for_texts(".preview-name", &["actor"]);

    window.click("Stage");
    select_all_three();
    sandbox.ok(&["agents", "move", "acrobat", "--folder", "Elsewhere"]);
    window.wait_for_text("2 agents selected");
    window.press("Delete");
    window.wait_for_texts(".scrolling-list strong", &["abacus", "actor"]);
    window.audit("delete-several");
    window.click("Delete");
    window.wait_for_text("Deleted 2 agents");
    assert_eq!(paths.map(|path| path.exists()), [false, true, false]);
}

#[test]
fn a_range_begins_at_the_selected_agent_wherever_it_now_stands() {
    let sandbox = Sandbox::new();
    for name in ["ba", "bb", "bc", "bd", "be"] {
        add(&sandbox, name);
    }
    let window = Window::open(&sandbox);

    window.select_agent("ba");
    window.run_command("bd");
    window.wait_for_texts(".preview-name", &["bd"]);
    shift_click(&window, "be");
    window.wait_for_texts(SELECTED, &["bd", "be"]);

    window.select_agent("bb");
    add(&sandbox, "aa");
    window.wait_for(".agent-row[data-name=aa]");
    shift_click(&window, "bc");
    window.wait_for_texts(SELECTED, &["bb", "bc"]);
}

#[test]
fn menus_and_confirmations_name_what_they_delete() {
    let sandbox = Sandbox::new();
    add(&sandbox, "abacus");
    sandbox.ok(&["sessions", "create", "--agent", "abacus"]);
    let window = Window::open(&sandbox);

    window.select_agent("abacus");
    window.click("More actions");
    window.wait_for_texts("[role=menuitem][data-danger] .grow", &["Delete abacus"]);
    window.press("Escape");

    window.click("Sessions");
    window.click_on(".session-row");
    window.click("Delete session");
    assert!(window.text(".dialog").contains("abacus"));
    window.audit("delete-session");
}

#[cfg(unix)]
#[test]
fn a_link_to_nothing_is_deleted_and_frees_its_name() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.claude/agents/scout.md", agent("scout", "Looks around"));
    let link = sandbox.path(".claude/agents/scout.md");
    std::fs::create_dir_all(link.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink("gone.md", &link).unwrap();
    let window = Window::open(&sandbox);

    window.click("Invalid");
    window.wait_for_texts(".preview-path", &[".claude/agents/scout.md"]);
    window.select_agent("scout");
    window.press("Delete");
    window.wait_for_text("Deleted scout");
    assert!(!link.is_symlink());
}
