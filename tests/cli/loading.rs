//! Who loads each agent, from plugins, packages and nested folders, and how lists and names follow from that.

use std::fs;

use rolecall_tests::{Run, Sandbox, agent, column};
use serde_json::{Value, json};

const PLUGIN: &str = "~/.claude/plugins/cache/market/kit/1.0.0";

/// Installs the Claude Code plugin `kit`, which has the agent `linter`.
fn install_plugin(sandbox: &Sandbox, is_enabled: bool) {
    let market = "~/.claude/plugins/marketplaces/market";
    let installation = json!({"scope": "user", "installPath": sandbox.path(PLUGIN)});
    for (path, content) in [
        (
            "~/.claude/plugins/installed_plugins.json",
            json!({"version": 2, "plugins": {"kit@market": [installation]}}),
        ),
        (
            "~/.claude/plugins/known_marketplaces.json",
            json!({"market": {"installLocation": sandbox.path(market)}}),
        ),
        (
            &format!("{market}/.claude-plugin/marketplace.json"),
            json!({"plugins": [{"name": "kit"}]}),
        ),
        (
            "~/.claude/settings.json",
            json!({"enabledPlugins": {"kit@market": is_enabled}}),
        ),
    ] {
        sandbox.write(path, content.to_string());
    }
    sandbox.write(
        &format!("{PLUGIN}/agents/linter.md"),
        agent("linter", "Lints: everything", "model: haiku"),
    );
}

fn run_in(sandbox: &Sandbox, folder: &str, arguments: &[&str]) -> Run {
    sandbox
        .command(arguments)
        .current_dir(sandbox.path(folder))
        .output()
        .unwrap()
        .into()
}

/// For each row of another tool's: its reference, who loads it, and why its own tool does not.
fn states(rows: &Value) -> Value {
    let of_tools = rows
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["tool"].is_string());
    of_tools
        .map(|row| json!([row["reference"], row["loadedBy"], row["notLoaded"]]))
        .collect()
}

fn all(sandbox: &Sandbox) -> Value {
    states(&sandbox.ok(&["agents", "list", "--all"]))
}

/// The names of the agents that `tool` offers, apart from its built-in ones.
fn offered(sandbox: &Sandbox, tool: &str) -> Value {
    let rows = sandbox.ok(&["agents", "list", "--loaded-by", tool]);
    let own = rows
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["scope"] != "built-in");
    own.map(|row| row["name"].clone()).collect()
}

#[test]
fn a_list_for_people_has_one_line_an_agent_and_the_users_own_first() {
    let sandbox = Sandbox::new();
    install_plugin(&sandbox, true);
    let twin = agent("twin", "Lies in two tools", "");
    sandbox.write(".claude/agents/twin.md", &twin);
    sandbox.write(".qwen/agents/twin.md", &twin);
    sandbox.write("~/.claude/agents/twin.md", agent("twin", "Is shadowed", ""));
    sandbox.write(
        ".openwaggle/agents/writer.md",
        agent("writer", "Is exported", ""),
    );
    sandbox.ok(&["agents", "export", "writer", "--to", "claude-code"]);

    let listed = sandbox.run(&["agents", "list"]).stdout;
    let lines: Vec<_> = listed
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(
        lines[1..4],
        [
            "twin project claude-code, qwen-code everything ok Lies in two tools",
            "writer project rolecall, claude-code everything ok Is exported",
            "kit:linter plugin claude-code everything warning Lints: everything",
        ]
    );
    assert!(
        lines[4].starts_with("code-reviewer built-in rolecall"),
        "{listed}"
    );
    assert_eq!(
        lines.last().unwrap(),
        "1 more (shadowed: 1): add --all to see them."
    );
    assert_eq!(
        sandbox
            .run(&["agents", "search", "twin"])
            .stdout
            .matches("twin")
            .count(),
        1
    );

    // Programs get what they always got.
    let rows = sandbox.ok(&["agents", "list"]);
    assert_eq!(
        (states(&rows), rows.as_array().unwrap().len()),
        (json!([]), 7)
    );
    let haiku = sandbox.ok(&["agents", "list", "--all", "model:HAIKU"]);
    assert_eq!(
        json!([column(&haiku, "reference"), column(&haiku, "model")]),
        json!([["claude-code:kit:linter"], ["haiku"]])
    );
}

#[test]
fn a_row_that_nobody_loads_says_why_and_answers_to_its_reference() {
    let sandbox = Sandbox::new();
    install_plugin(&sandbox, false);
    sandbox.write(".claude/agents/a.md", agent("a", "Is denied", ""));
    sandbox.write("~/.claude/agents/a.md", agent("a", "Is shadowed", ""));
    sandbox.write(
        ".claude/settings.local.json",
        r#"{"permissions": {"deny": ["Agent(a)"]}}"#,
    );
    sandbox.write(
        ".claude/agents/b.md",
        "---\nname: b\n---\nIt has no description.\n",
    );
    sandbox.write("~/.claude/agents/b.md", agent("b", "Takes its place", ""));
    sandbox.write(
        ".codex/agents/c.toml",
        "name = 'c'\ndescription = 'C'\ndeveloper_instructions = 'Go.'\n",
    );
    sandbox.write(".gemini/agents/d.md", agent("d", "Is new", ""));
    sandbox.write(
        "~/.gemini/agents/generalist.md",
        agent("generalist", "Has a built-in's name", ""),
    );

    assert_eq!(
        all(&sandbox),
        json!([
            ["claude-code:a", [], "off"],
            ["claude-code:a@user", [], "shadowed"],
            ["claude-code:b", ["claude-code"], null],
            ["claude-code:b@project", [], "refused"],
            ["codex:c", [], "untrusted"],
            ["gemini-cli:d", [], "unacknowledged"],
            ["gemini-cli:generalist", [], "shadowed"],
            ["claude-code:kit:linter", [], "plugin-off"],
        ])
    );
    for row in sandbox.ok(&["agents", "list", "--all"]).as_array().unwrap() {
        let explained = sandbox.ok(&["agents", "explain", row["reference"].as_str().unwrap()]);
        assert_eq!(explained["sourcePath"], row["sourcePath"]);
    }
    assert!(
        sandbox
            .run(&["agents", "explain", "a"])
            .stdout
            .contains("switched off in")
    );
    assert_eq!(
        sandbox.ok(&["agents", "explain", "claude-code:Explore"])["scope"],
        "built-in"
    );
}

#[test]
fn a_bare_name_finds_the_users_agent() {
    let sandbox = Sandbox::new();
    install_plugin(&sandbox, true);
    let meant = |name| sandbox.ok(&["agents", "explain", name])["reference"].clone();
    // A built-in's own copy is not the user's agent.
    sandbox.ok(&[
        "agents",
        "export",
        "run-summarizer",
        "--to",
        "claude-code",
        "--allow-wider",
    ]);
    assert_eq!(meant("run-summarizer"), "rolecall:run-summarizer");

    sandbox.write(
        ".claude/agents/code-reviewer.md",
        agent("code-reviewer", "Mine", ""),
    );
    assert_eq!(meant("code-reviewer"), "claude-code:code-reviewer");
    assert_eq!(meant("rolecall:code-reviewer"), "rolecall:code-reviewer");
    let session = sandbox.ok(&["sessions", "create", "--agent", "code-reviewer"]);
    assert!(
        session.to_string().contains("You are code-reviewer."),
        "{session}"
    );
    assert_eq!(meant("linter"), "claude-code:kit:linter");

    sandbox.write(
        ".qwen/agents/code-reviewer.md",
        agent("code-reviewer", "Another", ""),
    );
    let error = sandbox
        .error(&["agents", "explain", "code-reviewer"])
        .to_string();
    assert!(
        error.contains("`claude-code:code-reviewer`, `qwen-code:code-reviewer`"),
        "{error}"
    );

    sandbox.write(
        ".openwaggle/agents/code-reviewer.md",
        agent("code-reviewer", "Effective", ""),
    );
    assert_eq!(
        sandbox.ok(&["agents", "explain", "code-reviewer"])["description"],
        "Effective"
    );
}

#[test]
fn explain_describes_the_file_as_its_tool_treats_it_and_then_the_conversion() {
    let sandbox = Sandbox::new();
    let hooks = "hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n        - type: command\n          command: ./check.sh";
    sandbox.write(
        ".claude/agents/db.md",
        agent(
            "db",
            "Queries",
            &format!("tools: Bash\nmodel: haiku\n{hooks}"),
        ),
    );

    let explained = sandbox.ok(&["agents", "explain", "db"]);
    assert_eq!(
        json!([
            explained["access"],
            explained["tools"],
            explained["model"],
            explained["instructions"]
        ]),
        json!(["shell", ["Bash"], "haiku", "You are db."])
    );
    assert_eq!(explained["conversion"]["import"]["access"], "none");
    assert!(
        explained["conversion"]["import"]["changes"]
            .to_string()
            .contains("hooks")
    );
}

#[test]
fn a_monorepos_packages_are_found_and_apply_in_their_own_folders() {
    let sandbox = Sandbox::new();
    sandbox.git(&["init"]);
    sandbox.write(".gitignore", "dist/\n");
    for folder in [
        "",
        "apps/shop/",
        "apps/blog/",
        "dist/",
        "node_modules/dependency/",
        ".claude/worktrees/copy/",
    ] {
        sandbox.write(
            &format!("{folder}.claude/agents/tester.md"),
            agent("tester", &format!("Of ./{folder}"), ""),
        );
    }
    assert_eq!(
        all(&sandbox),
        json!([
            ["claude-code:tester", ["claude-code"], null],
            ["claude-code:tester@apps/blog", [], "elsewhere"],
            ["claude-code:tester@apps/shop", [], "elsewhere"],
        ])
    );
    let rows = sandbox.ok(&["agents", "list", "--all", "from:claude-code"]);
    assert_eq!(
        column(&rows, "appliesIn"),
        json!([null, "apps/blog", "apps/shop"])
    );
    assert_eq!(column(&rows, "diagnostic"), json!([null, null, null]));

    let description = |folder, name| {
        run_in(&sandbox, folder, &["agents", "explain", name, "--json"]).result(0)["description"]
            .clone()
    };
    assert_eq!(description("apps/shop", "tester"), "Of ./apps/shop/");
    let named = run_in(
        &sandbox,
        "apps/shop",
        &[
            "agents",
            "explain",
            "tester",
            "--project",
            "../..",
            "--json",
        ],
    );
    assert_eq!(named.result(0)["description"], "Of ./apps/shop/");
    for folder in ["", "apps/shop", "apps/blog"] {
        assert_eq!(
            description(folder, "claude-code:tester@apps/blog"),
            "Of ./apps/blog/"
        );
        assert_eq!(description(folder, "claude-code:tester@project"), "Of ./");
    }

    sandbox.write(
        "apps/shop/.claude/agents/pricer.md",
        agent("pricer", "Only in a package", ""),
    );
    assert_eq!(description("", "pricer"), "Only in a package");

    sandbox.write(
        "apps/blog/.claude/agents/broken.md",
        "---\nname: broken\nIt never closes.\n",
    );
    for arguments in [&["agents", "validate"][..], &["agents", "validate", "."]] {
        assert!(
            sandbox
                .json(arguments)
                .result(1)
                .to_string()
                .contains("broken.md")
        );
    }
}

#[test]
fn opencodes_entries_of_one_name_are_one_agent() {
    let sandbox = Sandbox::new();
    let file = sandbox.write(
        ".opencode/agents/reader.md",
        "---\ndescription: Reads maps\nmode: subagent\n---\nRead.\n",
    );
    let reader = json!({"model": "anthropic/claude-sonnet-4-6", "permission": {"*": "deny", "read": "allow"}});
    let entries =
        json!({"reader": reader, "plan": {"temperature": 0}, "general": {"disable": true}});
    let configuration = sandbox.write("opencode.json", json!({"agent": entries}).to_string());

    assert_eq!(
        all(&sandbox),
        json!([
            ["opencode:plan", [], "not-offered"],
            ["opencode:reader", ["opencode"], null]
        ])
    );
    let rows = sandbox.ok(&["agents", "list", "--loaded-by", "opencode"]);
    assert_eq!(column(&rows, "name"), json!(["explore", "reader"]));
    let reader = &rows[1];
    assert_eq!(
        json!([
            reader["sourcePath"],
            reader["parts"],
            reader["model"],
            reader["access"]
        ]),
        json!([
            file,
            [configuration, file],
            "anthropic/claude-sonnet-4-6",
            "read-only"
        ])
    );
    assert_eq!(
        sandbox.ok(&["agents", "validate"])["diagnostics"],
        json!([])
    );

    sandbox.ok(&["agents", "import", ".opencode/agents", "--scope", "project"]);
    assert!(
        sandbox
            .read(".openwaggle/agents/reader.md")
            .contains("model: anthropic/claude-sonnet-4-6")
    );
}

#[test]
fn cursor_and_copilot_load_their_plugins_and_claude_codes_folder() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".claude/agents/file.md",
        agent("shared", "Is Claude Code's", ""),
    );
    assert_eq!(
        all(&sandbox),
        json!([["claude-code:shared", ["claude-code"], null]])
    );
    assert_eq!(offered(&sandbox, "cursor"), json!(["shared"]));

    let any = |name| agent(name, "Comes with a plugin", "");
    sandbox.write(
        "~/.cursor/agents/shared.md",
        agent("shared", "Loses to the project's", ""),
    );
    sandbox.write("~/.cursor/plugins/local/mine/agents/local.md", any("local"));
    sandbox.write(
        "~/.cursor/plugins/cache/market/whole/1/agents/cached.md",
        any("cached"),
    );
    sandbox.write("~/.cursor/plugins/cache/market/whole/1/.cache-complete", "");
    sandbox.write(
        "~/.cursor/plugins/cache/market/half/1/agents/partial.md",
        any("partial"),
    );
    assert_eq!(
        offered(&sandbox, "cursor"),
        json!(["cached", "local", "shared"])
    );

    let plugins = "~/.copilot/installed-plugins/market";
    sandbox.write(
        &format!("{plugins}/on/plugin.json"),
        r#"{"name": "on", "agents": ["bots", "../off/agents"]}"#,
    );
    sandbox.write(&format!("{plugins}/on/bots/bot.agent.md"), any("Bot"));
    sandbox.write(&format!("{plugins}/off/agents/idle.agent.md"), any("Idle"));
    sandbox.write(
        ".github/copilot/settings.json",
        r#"{"enabledPlugins": {"off@market": false}}"#,
    );
    sandbox.write(
        ".github/agents/manual.agent.md",
        agent("Manual", "For people", "disable-model-invocation: true"),
    );
    assert_eq!(
        offered(&sandbox, "github-copilot"),
        json!(["file", "on:bot"])
    );

    let shared = sandbox.ok(&["agents", "search", "shared", "--all", "--mode", "substring"]);
    assert_eq!(
        states(&shared),
        json!([
            [
                "claude-code:shared",
                ["claude-code", "cursor", "github-copilot"],
                null
            ],
            ["cursor:shared", [], "shadowed"]
        ])
    );
}

#[test]
fn pi_loads_the_agents_of_its_packages() {
    let sandbox = Sandbox::new();
    let packages = json!(["npm:pi-subagents@0.88.1", {"source": "git:github.com/team/kit@v1"}, "npm:@scope/none"]);
    sandbox.write(
        "~/.pi/agent/settings.json",
        json!({"packages": packages}).to_string(),
    );
    sandbox.write(
        "~/.pi/agent/npm/node_modules/pi-subagents/agents/scout.md",
        agent("scout", "Scouts", ""),
    );
    let kit = "~/.pi/agent/git/github.com/team/kit";
    sandbox.write(
        &format!("{kit}/package.json"),
        r#"{"pi": {"subagents": {"agents": ["./crew"]}}}"#,
    );
    sandbox.write(
        &format!("{kit}/crew/mate.md"),
        agent("mate", "Helps", "package: kit"),
    );
    sandbox.write(
        ".agents/agents/portable.md",
        agent("portable", "Is for any tool", ""),
    );
    assert_eq!(
        offered(&sandbox, "pi"),
        json!(["kit.mate", "portable", "scout"])
    );
}

#[test]
fn a_plugin_is_off_when_claude_code_ignores_the_file_that_enables_it() {
    let sandbox = Sandbox::new();
    install_plugin(&sandbox, true);
    assert_eq!(offered(&sandbox, "claude-code"), json!(["kit:linter"]));
    let settings = json!({"enabledPlugins": {"kit@market": true, "other@market": "true"}});
    sandbox.write("~/.claude/settings.json", settings.to_string());
    assert_eq!(offered(&sandbox, "claude-code"), json!([]));
}

#[test]
fn a_plugins_file_is_never_written() {
    let sandbox = Sandbox::new();
    install_plugin(&sandbox, true);
    let path = format!("{PLUGIN}/agents/linter.md");
    let before = sandbox.read(&path);
    let file = sandbox.path(&path);
    for arguments in [
        &["agents", "fix", file.to_str().unwrap()][..],
        &["agents", "fix"],
        &["agents", "delete", "kit:linter"],
    ] {
        sandbox.run(arguments);
        assert_eq!(sandbox.read(&path), before, "{arguments:?}");
    }
    assert_eq!(
        sandbox.ok(&["agents", "list", "--all", "plugin:kit"])[0]["writable"],
        false
    );
}

#[test]
fn settings_are_read_as_people_save_them_and_a_deleted_plugin_goes() {
    let sandbox = Sandbox::new();
    install_plugin(&sandbox, true);
    let path = "~/.claude/plugins/installed_plugins.json";
    sandbox.write(path, format!("\u{feff}{}\r\n", sandbox.read(path)));
    assert_eq!(offered(&sandbox, "claude-code"), json!(["kit:linter"]));
    fs::remove_dir_all(sandbox.path(PLUGIN)).unwrap();
    assert_eq!(offered(&sandbox, "claude-code"), json!([]));
    for strange in ["[]", "{\"plugins\": {\"kit@market\": 3}}"] {
        sandbox.write(path, strange);
        assert_eq!(all(&sandbox), json!([]));
    }
    for damaged in ["", "{"] {
        sandbox.write(path, damaged);
        let rows = sandbox.ok(&["agents", "list", "--all", "from:claude-code"]);
        assert_eq!(rows[0]["diagnostic"]["code"], "json-syntax");
    }
}

#[test]
fn an_agents_file_without_an_extension_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".claude/agents/reviewer",
        agent("reviewer", "Lacks its extension", ""),
    );
    sandbox.write(".claude/agents/LICENSE", "MIT");
    let rows = sandbox.ok(&["agents", "list", "--all", "from:claude-code"]);
    assert_eq!(
        json!([column(&rows, "name"), rows[0]["diagnostic"]["code"]]),
        json!([["reviewer"], "ignored-file"])
    );
}

#[test]
fn a_shared_line_has_the_widest_access_of_its_copies() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".claude/agents/reader.md",
        agent("reader", "Reads", "tools: Read"),
    );
    sandbox.ok(&[
        "sync",
        "--from",
        "claude-code",
        "--to",
        "codex",
        "--allow-wider",
    ]);
    let trust = format!(
        "[projects.'{}']\ntrust_level = 'trusted'\n",
        sandbox.project().display()
    );
    sandbox.write("~/.codex/config.toml", trust);
    let copy = sandbox.ok(&["agents", "explain", "codex:reader"]);
    let access = copy["access"].as_str().unwrap();

    let listed = sandbox.run(&["agents", "list"]).stdout;
    let lines: Vec<_> = listed
        .lines()
        .filter(|line| line.ends_with("Reads"))
        .collect();
    assert!(
        lines.len() == 1 && lines[0].contains(access) && access != "read-only",
        "{listed}"
    );
    assert_eq!(
        sandbox.ok(&["agents", "explain", "reader"])["access"],
        "read-only"
    );
}
