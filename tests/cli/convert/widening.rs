//! Taking a copy back, importing a folder and narrowing a definition leave no agent wider than was meant.

use rolecall_tests::{Sandbox, agent};
use serde_json::{Value, json};

use super::{INSTALLED, SOURCE, agents, append, define, imported, replace, statuses};

const GEMINI_COPY: &str = ".gemini/agents/scout.md";
const LIMITS: &str =
    "tools: [read, grep, bash]\nauthorizationMode: ask-for-approval\nworkspace: new-worktree";

fn authority(sandbox: &Sandbox, name: &str) -> Value {
    let explained = sandbox.ok(&["agents", "explain", name]);
    let keys = [
        "tools",
        "skills",
        "mcpServers",
        "authorizationMode",
        "workspace",
    ];
    json!(keys.map(|key| &explained[key]))
}

fn tools(sandbox: &Sandbox, name: &str) -> Value {
    sandbox.ok(&["agents", "explain", name])["tools"].clone()
}

#[test]
fn a_copy_that_is_taken_back_keeps_the_limits_that_its_tool_cannot_say() {
    for (target, copy) in [
        ("claude-code", ".claude/agents/scout.md"),
        ("codex", ".codex/agents/scout.toml"),
        ("cursor", ".cursor/agents/scout.md"),
        ("gemini-cli", GEMINI_COPY),
        ("github-copilot", ".github/agents/scout.agent.md"),
        ("opencode", ".opencode/agents/scout.md"),
    ] {
        let sandbox = Sandbox::new();
        define(&sandbox, "scout", LIMITS);
        let before = authority(&sandbox, "scout");
        agents(&sandbox, &format!("export --to {target} --allow-wider")).result(0);

        let import = format!("import {copy} --scope project --replace");
        let steps = [import.as_str(), "refresh scout", &import];
        for (number, step) in steps.into_iter().enumerate() {
            let edit = format!("Edit {number}. You are");
            replace(&sandbox, copy, "You are", &edit);
            agents(&sandbox, step).result(0);
            assert!(sandbox.read(INSTALLED).contains(&edit), "{step}");
            assert_eq!(authority(&sandbox, "scout"), before, "{target}: {step}");
        }
    }
}

#[test]
fn a_copy_that_was_widened_is_compared_with_the_definition_and_needs_consent() {
    let sandbox = Sandbox::new();
    define(&sandbox, "scout", "tools: [read]\nworkspace: new-worktree");
    agents(&sandbox, "export --to gemini-cli").result(0);
    replace(
        &sandbox,
        GEMINI_COPY,
        "read_file",
        "read_file, run_shell_command",
    );

    let import = format!("import {GEMINI_COPY} --scope project --replace");
    let plan = &agents(&sandbox, &format!("{import} --dry-run")).result(0)["plan"];
    assert_eq!(
        json!([plan["status"], plan["gains"], plan["before"]["tools"]]),
        json!(["blocked", ["bash"], ["read"]])
    );
    assert_eq!(agents(&sandbox, &import).error(1)["code"], "blocked");
    agents(&sandbox, &format!("{import} --allow-wider")).result(0);
    assert_eq!(
        authority(&sandbox, "scout"),
        json!([["read", "bash"], null, null, null, "new-worktree"])
    );
}

#[test]
fn a_copy_of_another_scopes_agent_brings_that_agents_limits() {
    let sandbox = Sandbox::new();
    let lines = format!("schemaVersion: 1\n{LIMITS}");
    sandbox.write(&format!("~/{INSTALLED}"), agent("scout", "Is mine", &lines));
    let before = authority(&sandbox, "scout");
    agents(&sandbox, "export scout --to gemini-cli --allow-wider").result(0);
    append(&sandbox, GEMINI_COPY, "An edit.\n");
    agents(&sandbox, &format!("import {GEMINI_COPY} --scope project")).result(0);
    assert_eq!(authority(&sandbox, "scout"), before);
}

#[test]
fn importing_again_does_not_undo_a_narrowing() {
    let sandbox = imported("tools: Read, Bash");
    replace(&sandbox, INSTALLED, "[read, bash]", "[read]");
    let import = format!("import {SOURCE} --scope project --replace");
    assert_eq!(agents(&sandbox, &import).error(1)["code"], "blocked");
    agents(&sandbox, &format!("{import} --tools read,grep")).result(0);
    assert_eq!(tools(&sandbox, "scout"), json!(["read", "grep"]));
}

fn with_folder(unreadable: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    let write = |name: &str, lines: &str| {
        sandbox.write(
            &format!(".claude/agents/{name}.md"),
            agent(name, "Does one job", lines),
        )
    };
    write("reader", "tools: Read, Grep");
    for name in unreadable {
        write(name, "disallowedTools: 7");
    }
    sandbox
}

#[test]
fn tools_for_a_blocked_agent_widen_no_other_in_the_folder() {
    let sandbox = with_folder(&["broken"]);
    let import = "import .claude/agents --scope project";
    let plan = agents(&sandbox, &format!("{import} --dry-run")).result(0);
    assert_eq!(statuses(&plan), ["broken blocked", "reader ready"]);

    agents(&sandbox, &format!("{import} --tools read,bash")).result(0);
    assert_eq!(tools(&sandbox, "broken"), json!(["read", "bash"]));
    assert_eq!(tools(&sandbox, "reader"), json!(["read"]));
    append(&sandbox, ".claude/agents/reader.md", "More.\n");
    agents(&sandbox, "refresh reader").result(0);
    assert_eq!(tools(&sandbox, "reader"), json!(["read"]));
}

#[test]
fn a_shell_is_not_given_to_several_blocked_agents_at_once() {
    let sandbox = with_folder(&["one", "other"]);
    let plan = |tools: &str| {
        let import = format!("import .claude/agents --scope project --dry-run --tools {tools}");
        statuses(&agents(&sandbox, &import).result(0))
    };
    assert_eq!(
        plan("read,bash"),
        ["one blocked", "other blocked", "reader ready"]
    );
    assert_eq!(plan("read"), ["one ready", "other ready", "reader ready"]);
    assert_eq!(
        plan("raed"),
        ["one blocked", "other blocked", "reader blocked"]
    );
}

#[test]
fn a_blocked_export_narrows_the_earlier_copy_as_far_as_its_tool_allows() {
    let sandbox = Sandbox::new();
    define(&sandbox, "scout", "tools: [read, bash]");
    agents(
        &sandbox,
        "export --to codex,cursor,gemini-cli,opencode --allow-wider",
    )
    .result(0);
    let listed = || sandbox.run(&["agents", "list"]).stdout;
    assert!(!listed().contains("wider"));

    define(&sandbox, "scout", "tools: [read]");
    let warning = format!("{GEMINI_COPY} is wider than scout: it allows bash");
    assert!(listed().contains(&warning), "{}", listed());
    let result = agents(&sandbox, "export").result(1);
    assert_eq!(
        statuses(&result),
        [
            "scout codex blocked",
            "scout cursor blocked",
            "scout gemini-cli written",
            "scout opencode blocked"
        ]
    );
    for (copy, limit) in [
        (".codex/agents/scout.toml", "sandbox_mode = \"read-only\""),
        (".cursor/agents/scout.md", "readonly: true"),
        (".opencode/agents/scout.md", "bash: deny"),
    ] {
        assert!(sandbox.read(copy).contains(limit), "{result:#}");
    }
    assert!(!listed().contains(GEMINI_COPY) && listed().contains("scout.toml is wider"));

    agents(&sandbox, "export --check").result(1);
    agents(&sandbox, "export --allow-wider").result(0);
    agents(&sandbox, "export --check").result(0);
    assert!(!listed().contains("wider"));
}

#[test]
fn a_wider_copy_that_cannot_be_narrowed_is_removed_unless_it_was_edited() {
    let sandbox = Sandbox::new();
    for name in ["edited", "scout"] {
        define(&sandbox, name, "tools: [read, web_fetch]");
    }
    agents(&sandbox, "export --to claude-code").result(0);
    append(&sandbox, ".claude/agents/edited.md", "An edit.\n");
    // Claude Code's Edit also creates files, which neither the definition nor the earlier copy allows.
    for name in ["edited", "scout"] {
        define(&sandbox, name, "tools: [read, edit]");
    }
    let result = agents(&sandbox, "export").result(1);
    assert_eq!(
        json!([0, 1].map(|index| &result["items"][index]["staleCopy"])),
        json!([null, "removed"])
    );
    assert!(!sandbox.path(SOURCE).exists());
    assert!(
        sandbox
            .read(".claude/agents/edited.md")
            .ends_with("An edit.\n")
    );
}

#[test]
fn what_gemini_clis_overrides_add_is_a_gain() {
    let sandbox = Sandbox::new();
    define(&sandbox, "scout", "tools: [read]");
    let overriding =
        |tools: &[&str]| json!({"agents": {"overrides": {"scout": {"tools": tools}}}}).to_string();
    let with_shell = overriding(&["read_file", "run_shell_command"]);
    sandbox.write("~/.gemini/settings.json", with_shell);
    let blocked = agents(&sandbox, "export --to gemini-cli").result(1);
    assert_eq!(blocked["items"][0]["gains"], json!(["bash"]));

    sandbox.write(".gemini/settings.json", overriding(&["read_file"]));
    agents(&sandbox, "export --to gemini-cli").result(0);
}

#[test]
fn a_copy_is_not_taken_back_over_a_later_edit_of_its_definition() {
    let sandbox = Sandbox::new();
    define(&sandbox, "scout", "tools: [read]");
    agents(&sandbox, "export --to gemini-cli").result(0);
    replace(&sandbox, GEMINI_COPY, "Does one job", "Does another job");
    append(&sandbox, INSTALLED, "Never push.\n");

    let import = format!("import {GEMINI_COPY} --scope project --replace");
    assert_eq!(agents(&sandbox, &import).error(1)["code"], "blocked");
    assert!(sandbox.read(INSTALLED).ends_with("Never push.\n"));
}

#[test]
fn a_tool_stays_a_target_after_its_only_copy_is_taken_back() {
    let sandbox = imported("tools: Read");
    agents(&sandbox, "export --to gemini-cli").result(0);
    append(&sandbox, GEMINI_COPY, "More.\n");

    let import = format!("import {GEMINI_COPY} --scope project --replace");
    let warnings = agents(&sandbox, &import).result(0)["plan"]["warnings"].to_string();
    assert!(
        warnings.contains(&format!("no longer {SOURCE}")),
        "{warnings}"
    );
    let checked = agents(&sandbox, "export --check").result(0);
    assert_eq!(statuses(&checked), ["scout gemini-cli source"]);
}

#[test]
fn a_list_of_tools_does_not_widen_the_only_agent_of_a_folder() {
    let sandbox = Sandbox::new();
    sandbox.write(SOURCE, agent("scout", "Looks around", "tools: Read"));
    agents(
        &sandbox,
        "import .claude/agents --scope project --tools read,bash",
    )
    .result(0);
    assert_eq!(tools(&sandbox, "scout"), json!(["read"]));
}

#[test]
fn a_renamed_definition_keeps_the_tools_chosen_at_its_import() {
    let sandbox = Sandbox::new();
    sandbox.write(SOURCE, agent("scout", "Looks around", "tools: Read, Bash"));
    agents(
        &sandbox,
        &format!("import {SOURCE} --scope project --tools read"),
    )
    .result(0);
    replace(&sandbox, INSTALLED, "name: scout", "name: ranger");
    append(&sandbox, SOURCE, "More.\n");

    agents(&sandbox, "refresh ranger --replace").result(0);
    assert_eq!(tools(&sandbox, "ranger"), json!(["read"]));
}

#[test]
fn an_import_that_a_new_one_would_narrow_is_named_and_narrowed_on_request() {
    let sandbox = Sandbox::new();
    sandbox.write(".mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#);
    sandbox.write(
        SOURCE,
        agent("scout", "Looks around", "tools: Read, mcp__db__query"),
    );
    agents(&sandbox, &format!("import {SOURCE} --scope project")).result(0);
    sandbox.write(".mcp.json", r#"{"mcpServers": {}}"#);

    let text = sandbox.run(&["agents", "refresh", "--all"]).stdout;
    assert!(text.contains("a new import would not give it"), "{text}");
    assert!(sandbox.read(INSTALLED).contains("mcp__db__query"));
    agents(&sandbox, "refresh scout --replace").result(0);
    assert_eq!(tools(&sandbox, "scout"), json!(["read"]));
}
