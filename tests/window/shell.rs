//! What surrounds the views: projects, the palette, panes, and launching.

use std::fs;

use rolecall_tests::window::{Desktop, Window};
use rolecall_tests::{Sandbox, binary};
use serde_json::json;

use crate::{agent, listed};

const PANE_WIDTHS: &str = "return [...document.querySelectorAll('.pane')].map((pane) => Math.round(pane.getBoundingClientRect().width))";

#[test]
fn the_palette_runs_commands_and_finds_agents() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox);
    let run = |words: &str, first: &str| {
        window.press("Ctrl+k");
        window.wait_for(".palette input:focus");
        window.type_text(words);
        window.wait_for_texts(".palette [data-highlighted] .palette-title", &[first]);
        window.press("Enter");
        window.wait_for_none(".palette");
    };

    run("go settings", "Go to Settings");
    window.wait_for_text("Trust this project");
    run("summarizer", "run-summarizer");
    window.wait_for_texts(".preview-name", &["run-summarizer"]);
    run("switch off", "Switch off");
    window.wait_until("the switch", || {
        listed(&sandbox, "run-summarizer")["enabled"] == false
    });
    run("dark", "Use the dark theme");
    window.wait_for(":root[data-theme=dark]");

    window.press("Ctrl+k");
    window.wait_for(".palette");
    window.audit("palette");
}

#[test]
fn remembers_the_selection_and_the_panes() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox);
    window.select_agent("patch-generator");
    let before = window.eval(PANE_WIDTHS);
    window.eval("document.querySelector('.splitter').focus()");
    window.press("Right");
    window.wait_until("a wider pane", || window.eval(PANE_WIDTHS) != before);
    let widened = window.eval(PANE_WIDTHS);

    window.reload();
    window.wait_for_texts(".preview-name", &["patch-generator"]);
    assert_eq!(window.eval(PANE_WIDTHS), widened);
}

#[test]
fn a_splitter_is_dragged_as_far_as_its_panes_allow() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox);
    window.wait_for(".agent-row");
    let drag = |from: u32, to: u32, widths: [u32; 3]| {
        window.desktop().xdotool(&format!(
            "mousemove {from} 500 mousedown 1 mousemove {to} 500"
        ));
        window.wait_until("the panes to follow", || {
            window.eval(PANE_WIDTHS) == json!(widths)
        });
        window.desktop().xdotool("mouseup 1");
    };
    drag(212, 262, [258, 370, 650]);
    drag(629, 1270, [258, 640, 380]);
    drag(258, 10, [196, 702, 380]);
    assert_eq!(window.eval("return getSelection().toString()"), "");

    window.eval("document.querySelector('.splitter').focus()");
    window.press("Right");
    window.wait_until("a step", || {
        window.eval(PANE_WIDTHS) == json!([260, 638, 380])
    });
    window
        .desktop()
        .xdotool("mousemove 260 400 click --repeat 2 1");
    window.wait_until("the first width", || {
        window.eval(PANE_WIDTHS) == json!([208, 690, 380])
    });
}

#[test]
fn pane_widths_stored_by_version_0_1_are_kept() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox);
    window.eval(
        r#"localStorage["react-resizable-panels:agents:sources:list:preview"] = '{"sources":20,"list":30,"preview":50}'"#,
    );
    window.reload();
    window.wait_until("the stored widths", || {
        window.eval(PANE_WIDTHS) == json!([256, 383, 639])
    });
}

#[test]
fn opens_again_at_its_size_and_on_its_project() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/agents/a.md", agent("abacus", "Counts"));
    let window = Window::open(&sandbox);
    window.resize((1000, 640));
    window.quit();

    let window = Window::open_on(Desktop::start(), &sandbox, None);
    window.wait_for_texts(".preview-name", &["abacus"]);
    window.wait_until("the old size", || {
        window.eval("return `${innerWidth} ${innerHeight}`") == "1000 640"
    });
}

#[test]
fn follows_the_systems_theme_until_one_is_chosen() {
    let mut sandbox = Sandbox::new();
    sandbox.set_var("GTK_THEME", "Adwaita:dark");
    let window = Window::open(&sandbox);
    let background = || window.eval("return getComputedStyle(document.body).backgroundColor");
    assert_eq!(background(), "rgb(23, 25, 28)");

    window.run_command("Use the light theme");
    window.wait_until("the light theme", || background() == "rgb(255, 255, 255)");
}

#[test]
fn a_second_launch_opens_its_folder_in_the_first_window() {
    let sandbox = Sandbox::new();
    sandbox.write("~/other/.agents/agents/a.md", agent("abacus", "Counts"));
    let window = Window::open_on(
        Desktop::start().with_bus(&sandbox),
        &sandbox,
        Some(sandbox.project()),
    );
    window.wait_for(".agent-row");

    let mut second = window
        .desktop()
        .command(&sandbox, binary("rolecall-desktop"));
    assert!(
        second
            .current_dir(sandbox.home())
            .arg("other")
            .status()
            .unwrap()
            .success()
    );
    window.wait_for_texts(".preview-name", &["abacus"]);

    window.click("Project: other");
    window.wait_for_text("~/other");
    window.audit("projects");
    window.click_on("[role=menuitem]:nth-child(2)");
    window.wait_for_texts(".preview-name", &["code-reviewer"]);
}

#[test]
fn a_missing_folder_is_reported_and_the_last_project_opens() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/agents/a.md", agent("abacus", "Counts"));
    listed(&sandbox, "abacus");

    let window = Window::open_on(
        Desktop::start(),
        &sandbox,
        Some(&sandbox.home().join("gone")),
    );
    window.wait_for_text("Cannot open the project");
    window.wait_for_texts(".preview-name", &["abacus"]);
}

#[test]
fn a_damaged_database_is_explained_and_left_alone() {
    let sandbox = Sandbox::new();
    listed(&sandbox, "code-reviewer");
    let (database, damage) = (
        sandbox.data().join("rolecall.db"),
        "Not a database. ".repeat(100),
    );
    fs::write(&database, &damage).unwrap();

    let window = Window::open(&sandbox);
    window.wait_for_text("is damaged");
    window.audit("cannot-start");
    assert_eq!(fs::read_to_string(database).unwrap(), damage);
}
