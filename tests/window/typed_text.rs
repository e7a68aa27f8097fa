//! What was typed survives leaving its field, and what was chosen for one session does not reach the next.

use rolecall_tests::Sandbox;
use rolecall_tests::window::{Desktop, Window};
use serde_json::{Value, json};

fn setting(sandbox: &Sandbox, key: &str) -> Value {
    sandbox.ok(&["settings", "get", key])["value"].take()
}

fn field(window: &Window, label: &str) -> Value {
    let selector = format!("[aria-label={label:?}]:is(input, textarea)");
    window.wait_for(&selector);
    window.eval(&format!(
        "return document.querySelector({selector:?}).value"
    ))
}

#[test]
fn a_typed_setting_is_stored_on_leaving_by_a_shortcut() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox);
    window.click("Settings");
    window.fill("Tools", "read, grep");
    window.press("Ctrl+1");
    window.wait_until("the setting", || {
        setting(&sandbox, "tools") == json!(["read", "grep"])
    });

    window.click("Settings");
    window.fill("Parallel steps", "7");
    window.quit();
    assert_eq!(setting(&sandbox, "maxParallel"), 7);
}

#[test]
fn a_refused_setting_is_reported_and_stays_in_its_field() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox);
    window.click("Settings");
    window.fill("Parallel steps", "many");
    window.press("Ctrl+1");
    window.wait_for_text("must be a whole number");

    window.click("Settings");
    assert_eq!(field(&window, "Parallel steps"), "many");
    window.wait_for_texts("[data-setting=maxParallel] .badge", &["Default", "Unsaved"]);
    window.click_on("[data-setting=maxParallel] input");
    window.audit("settings-unsaved");
    window.press("Escape");
    assert_eq!(field(&window, "Parallel steps"), "4");
}

#[test]
fn an_unsent_task_survives_quitting() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox);
    window.press("Ctrl+t");
    window.fill("Task", "Find the leak");
    window.quit();

    let window = Window::open_on(Desktop::start(), &sandbox, None);
    window.click("Sessions");
    assert_eq!(field(&window, "Task"), "Find the leak");
}

#[test]
fn nothing_that_widens_carries_over_to_another_session_or_agent() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox);
    let widen = || {
        window.choose("Approvals", "Never ask");
        window.choose("Workspace", "The checkout");
    };
    let wait_for_defaults = || window.wait_for_texts(".composer option:checked", &["Default"; 4]);

    window.click("Sessions");
    widen();
    window.click("Create only");
    window.wait_for("[aria-label=Session]");
    window.press("Ctrl+t");
    wait_for_defaults();
    window.click("Create only");
    window.wait_for("[aria-label=Session]");
    let sessions = sandbox.ok(&["sessions", "list"]);
    let mode = |index: usize| {
        let id = sessions[index]["id"].as_str().unwrap();
        sandbox.ok(&["sessions", "show", id])["effective"]["authorizationMode"].take()
    };
    assert_eq!([mode(1), mode(0)], ["yolo", "ask-for-approval"]);

    window.press("Ctrl+t");
    widen();
    window.fill("Agent", "patch-generator");
    window.click("patch-generator");
    wait_for_defaults();

    widen();
    window.click("Agents");
    window.select_agent("code-reviewer");
    window.click("New session");
    wait_for_defaults();

    window.click("Workflows");
    window.click("Run…");
    widen();
    window.click("Cancel");
    window.click("Run…");
    window.wait_for_texts(".dialog option:checked", &["Default"; 4]);
}
