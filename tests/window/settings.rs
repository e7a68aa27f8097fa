//! The Settings view.

use rolecall_tests::Sandbox;
use rolecall_tests::window::Window;
use serde_json::{Value, json};

fn setting(sandbox: &Sandbox, key: &str) -> (Value, Value) {
    let mut setting = sandbox.ok(&["settings", "get", key]);
    (setting["value"].take(), setting["source"].take())
}

#[test]
fn a_project_inherits_overrides_and_resets() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox);
    let origin = "[data-setting=tools] .badge";
    window.click("Settings");
    window.click("All projects");
    window.fill("Tools", "read, grep\n");
    window.wait_for_texts(origin, &["Set here"]);

    window.click("This project");
    window.wait_for_texts(origin, &["Inherited from all projects"]);
    window.fill("Tools", "read\n");
    window.wait_for_texts(origin, &["Set here"]);
    assert_eq!(
        setting(&sandbox, "tools"),
        (json!(["read"]), json!("project"))
    );

    window.fill("Parallel steps", "many\n");
    window.wait_for_text("must be a whole number");
    assert_eq!(
        setting(&sandbox, "maxParallel"),
        (json!(4), json!("default"))
    );

    window.choose("Reasoning", "High");
    window.click("Trust this project");
    window.wait_for("[data-setting=trusted] [aria-checked=true]");
    assert_eq!(setting(&sandbox, "reasoning").0, "high");
    assert_eq!(setting(&sandbox, "trusted").0, true);
    window.audit("settings");

    window.click("Reset Tools");
    window.wait_for_texts(origin, &["Inherited from all projects"]);
    assert_eq!(
        setting(&sandbox, "tools"),
        (json!(["read", "grep"]), json!("global"))
    );

    window.click("Keep this value of Tools");
    window.wait_for_texts(origin, &["Set here"]);
    assert_eq!(
        setting(&sandbox, "tools"),
        (json!(["read", "grep"]), json!("project"))
    );
    window.fill("Tools", "read grep bsh\n");
    window.wait_for_text("Put commas between the names");
    window.fill("Tools", "\n");
    window.wait_for_texts(origin, &["Set here", "Nothing is allowed"]);

    window.click("This machine");
    window.wait_for_text("Not installed");
    window.wait_for_text("Claude Code is not on PATH");
    window.audit("settings-machine");
}
