//! The order of OpenCode's rules, as the real OpenCode resolves it.

use rolecall_tests::Sandbox;
use serde_json::json;

use crate::opencode_agent;

#[test]
fn a_deny_that_opencode_ignores_holds_after_import_and_export() {
    let mut sandbox = Sandbox::new();
    let source = ".opencode/agents/reader.md";
    let header =
        "description: Reads the logs\npermission:\n  edit: deny\n  bash: deny\n  '*': allow";
    sandbox.write(source, format!("---\n{header}\n---\nRead.\n"));
    let offered = |sandbox: &mut Sandbox, name| {
        let tools = &opencode_agent(sandbox, name, json!({}))["tools"];
        json!([tools["read"], tools["edit"], tools["bash"]])
    };
    assert_eq!(offered(&mut sandbox, "reader"), json!([true, true, true]));

    sandbox.ok(&[
        "agents", "import", source, "--scope", "project", "--name", "copy",
    ]);
    // The project's folder holds the source, which an export leaves alone.
    sandbox.ok(&[
        "agents", "export", "copy", "--to", "opencode", "--scope", "user",
    ]);

    assert_eq!(offered(&mut sandbox, "copy"), json!([true, false, false]));
}
