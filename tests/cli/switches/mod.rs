//! `agents enable` and `disable`, as they change each tool's own settings.

mod bytes;
mod profiles;
mod races;

use rolecall_tests::{Sandbox, agent, column};
use serde_json::{Value, json};

const CLAUDE: &str = ".claude/settings.local.json";
const GEMINI: &str = ".gemini/settings.json";
const OPENCODE: &str = "opencode.json";
const PI: &str = ".pi/settings.json";

/// The user has an agent of each name in each of `folders`.
fn with_agents(folders: &[&str], names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for folder in folders {
        for name in names {
            let text = agent(name, "Reviews changes", "");
            sandbox.write(&format!("~/{folder}/agents/{name}.md"), text);
        }
    }
    sandbox
}

fn settings(sandbox: &Sandbox, path: &str) -> Value {
    serde_json::from_str(&sandbox.read(path)).unwrap()
}

fn denied(sandbox: &Sandbox) -> Value {
    settings(sandbox, CLAUDE)["permissions"]["deny"].clone()
}

/// Each item as `TOOL NAME STATUS`.
fn outcomes(result: &Value) -> Vec<String> {
    let describe = |item: &Value| {
        let words = ["tool", "name", "status"].map(|key| item[key].as_str().unwrap());
        words.join(" ")
    };
    result["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect()
}

fn is_empty(sandbox: &Sandbox) -> bool {
    std::fs::read_dir(sandbox.project())
        .unwrap()
        .next()
        .is_none()
}

#[test]
fn a_name_is_switched_in_every_tool_that_can_and_the_others_are_named() {
    let folders = [
        ".claude",
        ".gemini",
        ".config/opencode",
        ".config/kilo",
        ".pi/agent",
        ".qwen",
        ".openwaggle",
    ];
    let sandbox = with_agents(&folders, &["scout"]);

    let result = sandbox.ok(&["agents", "disable", "scout"]);
    assert_eq!(
        outcomes(&result),
        [
            "rolecall scout changed",
            "claude-code scout changed",
            "gemini-cli scout changed",
            "kilo-code scout changed",
            "opencode scout changed",
            "pi scout changed",
            "qwen-code scout unsupported",
        ]
    );
    assert_eq!(result["stillLoadedBy"], json!(["qwen-code"]));
    assert_eq!(result["items"][1]["path"], json!(sandbox.path(CLAUDE)));
    assert_eq!(denied(&sandbox), json!(["Agent(scout)"]));
    assert_eq!(
        settings(&sandbox, GEMINI)["agents"]["overrides"]["scout"],
        json!({"enabled": false})
    );
    assert_eq!(
        settings(&sandbox, OPENCODE)["agent"]["scout"],
        json!({"disable": true})
    );
    assert_eq!(
        settings(&sandbox, PI)["subagents"]["agentOverrides"]["scout"],
        json!({"disabled": true})
    );

    let again = sandbox.run(&["agents", "disable", "scout"]);
    assert_eq!(again.code, Some(0));
    assert!(
        again.stdout.contains("Already off in Claude Code: scout"),
        "{again:#?}"
    );
    assert!(
        again.stdout.contains("Still on in Qwen Code: scout"),
        "{again:#?}"
    );

    sandbox.ok(&["agents", "enable", "scout"]);
    assert!(is_empty(&sandbox));
}

#[test]
fn a_reference_is_switched_in_its_tool_alone() {
    let sandbox = with_agents(&[".claude", ".gemini", ".cursor"], &["scout"]);
    let result = sandbox.ok(&["agents", "disable", "gemini-cli:scout"]);
    assert_eq!(outcomes(&result), ["gemini-cli scout changed"]);
    assert!(!sandbox.path(CLAUDE).exists());

    let refused = sandbox
        .json(&["agents", "disable", "cursor:scout"])
        .result(1);
    assert_eq!(outcomes(&refused), ["cursor scout unsupported"]);
}

#[test]
fn a_built_in_agent_is_switched_in_the_tools_that_the_user_has() {
    let sandbox = with_agents(&[".claude"], &["scout"]);
    let result = sandbox.ok(&["agents", "disable", "Explore"]);
    assert_eq!(outcomes(&result), ["claude-code Explore changed"]);
    sandbox.ok(&["agents", "enable", "Explore"]);
    assert!(is_empty(&sandbox));
}

#[test]
fn exceptions_stay_on_and_a_dry_run_writes_nothing() {
    let sandbox = with_agents(&[".claude"], &["one", "two", "three"]);
    let command = ["agents", "disable", "claude-code:*", "--except", "two"];

    let preview = sandbox.ok(&[&command[..], &["--dry-run"]].concat());
    assert!(
        preview["files"][0]["diff"]
            .as_str()
            .unwrap()
            .contains("Agent(three)")
    );
    assert!(is_empty(&sandbox));

    assert_eq!(sandbox.ok(&command)["items"], preview["items"]);
    assert_eq!(denied(&sandbox), json!(["Agent(one)", "Agent(three)"]));
}

#[test]
fn enable_removes_a_personal_rule_and_names_the_teams() {
    let sandbox = with_agents(&[".claude"], &["mine", "theirs"]);
    let team = r#"{"permissions": {"deny": ["Agent(theirs)"]}}"#;
    let team_file = sandbox.write(".claude/settings.json", team);
    sandbox.write(
        CLAUDE,
        r#"{"permissions": {"deny": ["Task(mine)", "Bash", "Agent(gone)"]}}"#,
    );

    sandbox.ok(&["agents", "enable", "mine", "claude-code:gone"]);
    assert_eq!(
        sandbox.read(CLAUDE),
        r#"{"permissions": {"deny": ["Bash"]}}"#
    );

    let held = sandbox.json(&["agents", "enable", "theirs"]).result(1);
    assert_eq!(outcomes(&held), ["claude-code theirs unsupported"]);
    assert_eq!(column(&held["items"], "path"), json!([team_file]));
    assert_eq!(sandbox.read(".claude/settings.json"), team);
}

#[test]
fn a_header_that_outranks_the_settings_is_named_and_no_useless_rule_is_written() {
    let sandbox = Sandbox::new();
    let file = sandbox.write(
        ".opencode/agents/scout.md",
        agent("scout", "d", "disable: false"),
    );
    let result = sandbox.json(&["agents", "disable", "scout"]).result(1);
    assert_eq!(column(&result["items"], "path"), json!([file]));
    assert!(!sandbox.path(OPENCODE).exists());
}

#[test]
fn the_personal_file_is_out_of_git_and_shared_by_worktrees_and_subfolders() {
    let sandbox = with_agents(&[".claude", ".gemini"], &["scout"]);
    sandbox.write("api/README.md", "");
    sandbox.make_repository();
    sandbox.git(&["worktree", "add", "../branch"]);
    let run_in = |folder: &str, verb: &str, name: &str| {
        let mut command = sandbox.command(&["agents", verb, name]);
        let output = command.current_dir(sandbox.path(folder)).output().unwrap();
        assert!(output.status.success(), "{output:#?}");
    };

    run_in("../branch/api", "disable", "claude-code:scout");
    assert_eq!(denied(&sandbox), json!(["Agent(scout)"]));
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    run_in("api", "enable", "claude-code:scout");
    assert!(!sandbox.path(".claude").exists());

    // Gemini CLI reads only the settings of the folder in which it starts.
    run_in("api", "disable", "gemini-cli:scout");
    assert_eq!(sandbox.read(GEMINI), sandbox.read(&format!("api/{GEMINI}")));
    run_in("api", "enable", "gemini-cli:scout");
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn the_home_folder_is_not_switched_for_every_project() {
    let sandbox = with_agents(&[".gemini"], &["scout"]);
    let command = ["agents", "disable", "scout", "--project", "../home"];
    assert_eq!(
        outcomes(&sandbox.json(&command).result(1)),
        ["gemini-cli scout unsupported"]
    );
    assert!(!sandbox.path("~/.gemini/settings.json").exists());
}

#[test]
fn a_session_changes_no_switch_by_any_command() {
    let mut sandbox = with_agents(&[".claude"], &["scout"]);
    sandbox.ok(&["profiles", "save", "all"]);
    sandbox.ok(&["agents", "disable", "scout"]);
    sandbox.set_var("ROLECALL_SESSION", "any");
    for command in [
        &["agents", "enable", "scout"][..],
        &["profiles", "apply", "all"],
        &["profiles", "save", "all"],
        &["undo"],
    ] {
        assert_eq!(sandbox.error(command)["code"], "forbidden", "{command:?}");
    }
    assert_eq!(denied(&sandbox), json!(["Agent(scout)"]));
}

#[test]
fn a_rule_in_a_file_that_claude_code_ignores_switches_nothing() {
    let sandbox = with_agents(&[".claude"], &["scout"]);
    let is_enabled = || sandbox.ok(&["agents", "explain", "scout"])["enabled"].clone();
    let rule = json!({"deny": ["Agent(scout)"]});

    let ignored = json!({"model": 5, "permissions": rule}).to_string();
    sandbox.write(CLAUDE, &ignored);
    assert_eq!(is_enabled(), true);
    let error = sandbox.error(&["agents", "disable", "scout"]);
    let message = error["message"].as_str().unwrap();
    assert!(
        message.ends_with("settings.local.json: `model` is not text"),
        "{message}"
    );
    assert_eq!(sandbox.read(CLAUDE), ignored);

    sandbox.write(
        CLAUDE,
        json!({"model": "opus", "permissions": rule}).to_string(),
    );
    assert_eq!(is_enabled(), false);

    // A fault in another file does not stop a rule in this one.
    sandbox.write(CLAUDE, "{}");
    sandbox.write("~/.claude/settings.json", &ignored);
    sandbox.ok(&["agents", "disable", "scout"]);
    assert_eq!(denied(&sandbox), json!(["Agent(scout)"]));
}

#[test]
fn a_filter_switches_a_built_in_agent_back_on() {
    for (reference, outcome) in [
        ("claude-code:Explore", "claude-code Explore changed"),
        ("opencode:explore", "opencode explore changed"),
    ] {
        for selector in ["is:disabled", "scope:built-in"] {
            let sandbox = Sandbox::new();
            sandbox.ok(&["agents", "disable", reference]);
            let unrelated = sandbox.ok(&["agents", "enable", "is:disabled", "from:codex"]);
            assert_eq!(unrelated["items"], json!([]));

            let enabled = outcomes(&sandbox.ok(&["agents", "enable", selector]));
            assert!(enabled.iter().any(|it| it == outcome), "{enabled:?}");
            assert!(is_empty(&sandbox));
        }
    }
}

#[test]
fn an_agent_that_its_tool_refuses_is_not_said_to_be_still_on() {
    // Qwen Code reserves this name.
    let sandbox = with_agents(&[".claude", ".qwen"], &["main"]);
    let result = sandbox.ok(&["agents", "disable", "main"]);
    assert_eq!(
        outcomes(&result),
        ["claude-code main changed", "qwen-code main unchanged"]
    );
    assert_eq!(result["stillLoadedBy"], json!([]));

    let alone = sandbox.run(&["agents", "disable", "qwen-code:main"]);
    assert_eq!(alone.code, Some(0));
    assert_eq!(
        alone.stdout,
        "Already off in Qwen Code: main\n  Qwen Code does not load it as it is.\n"
    );
}
