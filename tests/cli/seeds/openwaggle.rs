//! OpenWaggle's "Agent definitions".

use rolecall_tests::{Sandbox, agent};
use serde_json::{Value, json};

use super::codes;

const FILE: &str = ".openwaggle/agents/scout.md";

const PI_STYLE: &str = "---
name: code-reviewer
description: Looks for bugs in a change
tools: read, grep
---

Name each bug, with its file.
";

const V1: &str = "---
$schema: https://openwaggle.ai/schemas/agent-definition-v1.schema.json
schemaVersion: 1
name: security-reviewer
description: Looks for missing permission checks
reasoning: high
tools: [read, grep]
skills: [code-review]
mcpServers: []
sessionCapabilities: [sessions:discover, sessions:read, sessions:report]
authorizationMode: ask-for-approval
workspace: new-worktree
---

Name each missing check, with its file.
";

const COMMANDS: [&str; 6] = [
    "agents list --project /path/to/project",
    "agents search security --project /path/to/project",
    "agents validate ./security-reviewer.md --json",
    "agents import ./security-reviewer.md --from openwaggle --scope project --dry-run",
    "agents import ~/.codex/agents/reviewer.toml --from codex --scope project",
    "agents explain security-reviewer --project /path/to/project --json",
];

fn v1(extra: &str) -> String {
    agent(
        "scout",
        "Looks around the project",
        &format!("schemaVersion: 1\n{extra}"),
    )
}

fn pick(object: &Value, keys: &[&str]) -> Value {
    keys.iter().map(|&key| (key, object[key].clone())).collect()
}

#[test]
fn the_pi_style_example_becomes_a_workers_role() {
    let sandbox = Sandbox::new();
    sandbox.write(".openwaggle/agents/code-reviewer.md", PI_STYLE);
    assert_eq!(
        sandbox.ok(&["agents", "validate"])["diagnostics"],
        json!([])
    );

    let queen = sandbox.ok(&["sessions", "create"]);
    let parent = queen["id"].as_str().unwrap();
    let worker = sandbox.ok(&[
        "sessions",
        "create",
        "--parent",
        parent,
        "--agent",
        "code-reviewer",
    ]);
    assert_eq!(worker["definition"]["scope"], "project");
    assert_eq!(worker["effective"]["tools"], json!(["read", "grep"]));
}

#[test]
fn the_v1_example_and_the_commands_work_as_written() {
    let sandbox = Sandbox::new();
    sandbox.write("security-reviewer.md", V1);
    sandbox.write(".agents/agents/security-reviewer.md", V1);
    sandbox.write(
        ".agents/skills/code-review/SKILL.md",
        agent("code-review", "Reviews a change", ""),
    );
    sandbox.write(
        "~/.codex/agents/reviewer.toml",
        "developer_instructions = 'Review it.'\n",
    );

    let as_a_shell_would = |word: &str| match word {
        "/path/to/project" => sandbox.project().to_str().unwrap().to_owned(),
        _ if word.starts_with("~/") => sandbox.path(word).to_str().unwrap().to_owned(),
        _ => word.to_owned(),
    };
    let run = |line: &str| {
        let words: Vec<String> = line.split(' ').map(as_a_shell_would).collect();
        let run = sandbox.run(&words.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(run.code, Some(0), "{line}: {run:#?}");
        run
    };
    let [list, search, validate, dry_run, _, explain] = &COMMANDS.map(run);

    assert!(
        [list, search, dry_run]
            .iter()
            .all(|run| run.stdout.contains("security-reviewer"))
    );
    assert_eq!(validate.result(0)["diagnostics"], json!([]));
    assert!(
        !sandbox
            .path(".openwaggle/agents/security-reviewer.md")
            .exists()
    );
    assert_eq!(
        sandbox.ok(&["agents", "explain", "reviewer"])["import"]["sourceTool"],
        "codex"
    );
    let policy = json!({
        "reasoning": "high", "tools": ["read", "grep"], "skills": ["code-review"], "mcpServers": [],
        "sessionCapabilities": ["sessions:discover", "sessions:read", "sessions:report"],
        "authorizationMode": "ask-for-approval", "workspace": "new-worktree",
    });
    let keys: Vec<&str> = policy
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect();
    assert_eq!(pick(&explain.result(0), &keys), policy);
}

#[test]
fn each_refused_form_has_its_own_diagnostic() {
    let sandbox = Sandbox::new();
    let refused = [
        (v1("colour: red"), "unknown-field"),
        (v1("tools: &list [read]\nskills: *list"), "yaml-alias"),
        (v1("<<: {tools: [read]}"), "yaml-merge-key"),
        (v1("model: !env MODEL"), "yaml-tag"),
        (v1("tools: [read]\ntools: [bash]"), "duplicate-key"),
        (v1("model: .nan"), "yaml-not-json"),
        (v1("").replace("You are scout.", " "), "empty-instructions"),
        (v1("") + &"x".repeat(200_000), "too-large"),
        (
            agent("scout", "Is Pi style, with a key of v1", "skills: []"),
            "unknown-field",
        ),
        (
            agent("The Scout", "Is Pi style, with a display name", ""),
            "invalid-name",
        ),
    ];
    for (text, code) in refused {
        let report = sandbox
            .run_with_input(&["agents", "validate", "-", "--json"], text)
            .result(1);
        assert_eq!(codes(&report["diagnostics"]), [code]);
    }
}

#[test]
fn nothing_is_taken_from_the_environment() {
    const WRITTEN: &str = "Says $SECRET, ${SECRET}, {env:SECRET} and $(echo $SECRET)";

    let mut sandbox = Sandbox::new();
    sandbox.set_var("SECRET", "hunter2");
    sandbox.write(FILE, agent("scout", WRITTEN, "") + WRITTEN);
    let explained = sandbox.ok(&["agents", "explain", "scout"]);
    assert_eq!(explained["description"], WRITTEN);
    assert!(
        explained["instructions"]
            .as_str()
            .unwrap()
            .ends_with(WRITTEN)
    );
}

#[test]
fn a_switch_bars_named_workers_from_any_location_and_leaves_unnamed_ones() {
    let sandbox = Sandbox::new();
    let winner = sandbox.write(FILE, v1(""));
    sandbox.write("~/.openwaggle/agents/scout.md", v1(""));
    sandbox.ok(&["agents", "disable", "scout"]);
    std::fs::remove_file(winner).unwrap();

    let queen = sandbox.ok(&["sessions", "create"]);
    let spawn = [
        "sessions",
        "create",
        "--parent",
        queen["id"].as_str().unwrap(),
    ];
    assert_eq!(
        sandbox.error(&[&spawn[..], &["--agent", "scout"]].concat())["code"],
        "disabled"
    );
    assert_eq!(sandbox.ok(&spawn)["definition"], Value::Null);
}

#[test]
fn validate_explain_and_every_write_judge_references_alike() {
    let faults = [
        ("tools: [telepathy]", "unknown-reference"),
        ("tools: [read, read]", "duplicate-reference"),
        ("skills: [absent]", "unknown-reference"),
        ("mcpServers: [db]", "catalog-unavailable"),
    ];
    for (fault, code) in faults {
        let sandbox = Sandbox::new();
        sandbox.write(".mcp.json", "{");
        sandbox.write("source.md", v1("model: anthropic/claude-sonnet-4-6"));
        sandbox.ok(&["agents", "import", "source.md", "--scope", "project"]);
        let installed = sandbox.read(FILE);
        sandbox.write("source.md", v1(fault));

        for verb in ["create", "update", "import"] {
            sandbox.error(&["agents", verb, "source.md", "--scope", "user"]);
        }
        sandbox.error(&["agents", "refresh", "scout"]);
        assert!(
            sandbox.read(FILE) == installed && !sandbox.path("~/.openwaggle").exists(),
            "{fault}"
        );

        sandbox.write(FILE, v1(fault));
        let report = sandbox.json(&["agents", "validate", FILE]).result(1);
        let explained =
            &sandbox.json(&["agents", "explain", "scout"]).result(1)["semanticValidation"];
        assert_eq!(
            (&report["valid"], codes(&report["diagnostics"])),
            (&json!(false), vec![code])
        );
        assert_eq!(*explained, pick(&report, &["valid", "diagnostics"]));
    }
}
