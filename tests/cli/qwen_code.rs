//! Qwen Code's agents are read, validated, imported and exported.

use rolecall_tests::{Sandbox, agent};
use serde_json::{Value, json};

const PATH: &str = ".qwen/agents/scout.md";

fn with_agent(header: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let text = format!(
        "---\nname: scout\ndescription: Looks around the code\n{header}\n---\nLook around.\n"
    );
    sandbox.write(PATH, text);
    sandbox
}

#[test]
fn the_label_and_the_import_follow_what_qwen_code_enforces() {
    for (header, access, warning, imported) in [
        (
            "tools: [read_file, Grep]",
            "read-only",
            None,
            json!(["read", "grep"]),
        ),
        (
            "tools: read_file, Shell\ndisallowedTools: run_shell_command",
            "read-only",
            None,
            json!(["read"]),
        ),
        (
            "tools: []",
            "everything",
            Some("unenforced-restriction"),
            json!([]),
        ),
        (
            "approvalMode: plan",
            "everything",
            Some("unenforced-restriction"),
            json!(["read", "grep", "find", "ls"]),
        ),
        (
            "tools: [Shell]\ndisallowedTools: [Shell(rm)]",
            "shell",
            Some("unenforced-restriction"),
            json!([]),
        ),
        ("maxTurns: 3", "everything", None, Value::Null),
    ] {
        let sandbox = with_agent(header);
        let row = &sandbox.ok(&["agents", "list", "--all", "from:qwen-code"])[0];
        let found = json!([row["format"], row["access"], row["diagnostic"]["code"]]);
        assert_eq!(found, json!(["qwen-code", access, warning]), "{header}");

        sandbox.ok(&["agents", "import", PATH, "--scope", "project"]);
        let plan = &sandbox.ok(&["agents", "refresh", "scout", "--dry-run"])["plan"];
        assert_eq!(
            json!([plan["sourceTool"], plan["document"]["tools"]]),
            json!(["qwen-code", imported]),
            "{header}"
        );
    }
}

#[test]
fn a_file_that_qwen_code_refuses_draws_a_warning() {
    for (text, code) in [
        (
            "---\nname: main\ndescription: Looks\n---\nLook around.\n",
            "refused-by-tool",
        ),
        ("---\nname: scout\n---\nLook around.\n", "refused-by-tool"),
        (
            "---\nname: scout\ndescription: Looks\n---\nLook.\n",
            "refused-by-tool",
        ),
        (
            "---\nname: scout\ndescription: Looks\n---\nLook in ${HOME}.\n",
            "fails-to-start",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(PATH, text);
        let problems = &sandbox.ok(&["agents", "validate"])["diagnostics"];
        assert_eq!(
            json!([problems[0]["code"], problems[1]]),
            json!([code, null]),
            "{text}"
        );
    }
}

#[test]
fn an_export_goes_to_the_folder_that_qwen_home_names() {
    let mut sandbox = Sandbox::new();
    sandbox.set_var("QWEN_HOME", sandbox.path("~/elsewhere"));
    let text = rolecall_tests::agent("scout", "Looks around the code", "tools: read, bash");
    sandbox.write("~/.openwaggle/agents/scout.md", text);
    sandbox.ok(&["agents", "export", "--to", "qwen-code", "--scope", "user"]);
    let exported = sandbox.read("~/elsewhere/agents/scout.md");
    assert!(
        exported.contains("tools: [read_file, run_shell_command]\n"),
        "{exported}"
    );
}

#[test]
fn a_tool_is_denied_under_its_older_label_too() {
    let sandbox = Sandbox::new();
    let lists = "tools: [read_file, grep_search, glob]\ndisallowedTools: [SearchFiles, FindFiles]";
    let path = ".qwen/agents/scout.md";
    sandbox.write(path, agent("scout", "Looks around the project", lists));
    sandbox.ok(&["agents", "import", path, "--scope", "project"]);
    assert_eq!(
        sandbox.ok(&["agents", "explain", "scout"])["tools"],
        json!(["read"])
    );
}
