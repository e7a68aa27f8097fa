//! The window's side of the contract: its generated types, and what it is allowed to do.

use expect_test::expect_file;
use serde_json::{Value, json};

#[test]
fn the_typescript_module_is_current() {
    expect_file!["../../ui/src/bindings.ts"].assert_eq(&rolecall_desktop::typescript());
}

#[test]
fn the_page_may_load_nothing_from_outside_the_app() {
    let config: Value = serde_json::from_str(include_str!("../tauri.conf.json")).unwrap();
    let csp = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data:; \
        connect-src ipc: http://ipc.localhost; base-uri 'none'; form-action 'none'";
    assert_eq!(
        config["app"]["security"],
        json!({ "csp": csp, "capabilities": ["main"] })
    );
}

#[test]
fn the_window_may_only_call_commands_and_hear_events() {
    let capability: Value =
        serde_json::from_str(include_str!("../capabilities/main.json")).unwrap();
    assert_eq!(capability["windows"], json!(["main"]));
    assert_eq!(capability.get("remote"), None);
    assert_eq!(
        capability["permissions"],
        json!([
            "allow-call",
            "core:event:allow-listen",
            "core:event:allow-unlisten"
        ])
    );
}
