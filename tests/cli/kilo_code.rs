//! Kilo Code's agents are read, validated, imported and exported.

use rolecall_tests::{Sandbox, agent};
use serde_json::{Value, json};

const READER: &str =
    "---\ndescription: Reads\npermission:\n  '*': deny\n  read: allow\n  bash: allow\n---\nRead.\n";

#[test]
fn agents_are_found_in_each_of_its_places() {
    let sandbox = Sandbox::new();
    for path in [
        ".kilo/agents/a.md",
        ".kilocode/agent/b.md",
        "~/.config/kilo/agents/team/c.md",
    ] {
        sandbox.write(path, READER);
    }
    sandbox.write(
        "kilo.jsonc",
        r#"{"agent": {"d": {"prompt": "Go", "color": "blue"}}} // mine"#,
    );

    let rows = sandbox.ok(&["agents", "list", "--all", "from:kilo-code"]);
    let shown = |row: &Value| {
        json!([
            row["name"],
            row["scope"],
            row["access"],
            row["diagnostic"]["code"]
        ])
    };
    let expected = [
        json!(["a", "project", "shell", null]),
        json!(["b", "project", "shell", null]),
        json!(["d", "project", "everything", "refused-by-tool"]),
        json!(["team/c", "user", "shell", null]),
    ];
    assert_eq!(
        rows.as_array()
            .unwrap()
            .iter()
            .map(shown)
            .collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn an_import_keeps_the_rules_of_every_configuration_that_it_merges() {
    for configuration in ["kilo.json", ".kilo/kilo.jsonc", "opencode.json"] {
        let sandbox = Sandbox::new();
        sandbox.write(".kilo/agents/reader.md", READER);
        sandbox.write(
            configuration,
            r#"{"agent": {"reader": {"permission": {"bash": "deny"}}}}"#,
        );
        let plan = &sandbox.ok(&[
            "agents",
            "import",
            ".kilo/agents/reader.md",
            "--scope",
            "project",
            "--dry-run",
        ])["plan"];
        assert_eq!(
            json!([plan["sourceTool"], plan["document"]["tools"]]),
            json!(["kilo-code", ["read"]]),
            "{configuration}"
        );
    }
}

#[test]
fn an_export_reads_back_as_read_only() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".openwaggle/agents/scout.md",
        agent("scout", "Looks around the code", "tools: read, grep"),
    );
    sandbox.ok(&["agents", "export", "--to", "kilo-code"]);
    assert!(
        sandbox
            .read(".kilo/agents/scout.md")
            .contains("  \"*\": deny\n")
    );
    let row = &sandbox.ok(&["agents", "list", "--all", "from:kilo-code"])[0];
    assert_eq!(
        json!([row["access"], row["diagnostic"]]),
        json!(["read-only", null])
    );
}
