//! `agents validate`, `agents fix` and `catalog`.

use std::collections::BTreeMap;
use std::fs;

use rolecall_tests::{Sandbox, agent, shared};
use serde_json::{Value, json};

const DESCRIPTION: &str = "Finds the files that matter";

/// Each diagnostic as `file:line code`.
fn problems(result: &Value) -> Vec<String> {
    let line = |found: &Value| {
        let file = found["path"].as_str().unwrap().rsplit('/').next().unwrap();
        format!(
            "{file}:{} {}",
            found["line"],
            found["code"].as_str().unwrap()
        )
    };
    result["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

fn validate(sandbox: &Sandbox, arguments: &[&str], code: i32) -> Value {
    sandbox
        .json(&[&["agents", "validate"], arguments].concat())
        .result(code)
}

#[test]
fn one_file_is_named_and_a_bad_reference_gets_its_nearest_match() {
    let sandbox = Sandbox::new();
    let path = sandbox.write(
        "in.md",
        agent(
            "scout",
            DESCRIPTION,
            "model: claude-sonnet-4-6\ntools: read, grpe",
        ),
    );
    let result = validate(&sandbox, &["in.md"], 1);
    assert_eq!(
        (&result["name"], &result["sourcePath"]),
        (&json!("scout"), &json!(path))
    );
    assert_eq!(
        result["diagnostics"][0]["hint"],
        "did you mean `anthropic/claude-sonnet-4-6`?"
    );
    assert_eq!(
        result["diagnostics"][1],
        json!({
            "code": "unknown-reference", "severity": "error", "message": "unknown tool `grpe`", "path": path,
            "line": 5, "column": 14, "hint": "did you mean `grep`?", "resource": "tool", "value": "grpe",
        })
    );
}

#[test]
fn stdin_is_read_and_a_syntax_error_is_a_result() {
    let sandbox = Sandbox::new();
    let piped = |text: String, from: &[&str], code| {
        sandbox
            .run_with_input(
                &[&["agents", "validate", "-", "--json"], from].concat(),
                text,
            )
            .result(code)
    };
    let colon = || agent("scout", "Finds one thing: files", "tools: Read");
    assert_eq!(problems(&piped(colon(), &[], 1)), ["<stdin>:3 yaml-syntax"]);
    assert_eq!(
        problems(&piped(colon(), &["--from", "claude-code"], 0)),
        ["<stdin>:3 recovered-yaml"]
    );
    assert_eq!(
        problems(&piped(
            agent("scout", "Dependency helper.", "allowed-tools: [edit]"),
            &[],
            0
        )),
        [
            "<stdin>:3 vague-description",
            "<stdin>:4 undeclared-mutation"
        ]
    );
}

#[test]
fn a_project_is_checked_across_files_and_against_its_catalogs_as_they_are_now() {
    let sandbox = Sandbox::new();
    sandbox.write(".openwaggle/agents/a.md", agent("twin", DESCRIPTION, ""));
    sandbox.write(".openwaggle/agents/b.md", agent("twin", DESCRIPTION, ""));
    sandbox.write(
        ".agents/agents/c.md",
        agent("skilled", DESCRIPTION, "schemaVersion: 1\nskills: [triage]"),
    );
    sandbox.write("~/.openwaggle/agents/not-the-projects.md", "No frontmatter");
    let clash = ["a.md:2 duplicate-name", "b.md:2 duplicate-name"];
    assert_eq!(
        problems(&validate(&sandbox, &[], 1)),
        ["c.md:5 unknown-reference", clash[0], clash[1]]
    );
    assert_eq!(
        problems(&validate(&sandbox, &[".openwaggle/agents/b.md"], 1)),
        [clash[1]]
    );
    assert_eq!(
        validate(&sandbox, &[".agents", "--portable"], 0)["diagnostics"][0]["severity"],
        "warning"
    );
    let explained = sandbox.json(&["agents", "explain", "skilled"]).result(1);
    assert_eq!(
        problems(&explained["semanticValidation"]),
        ["c.md:5 unknown-reference"]
    );

    sandbox.write(
        ".pi/skills/triage/SKILL.md",
        agent("triage", "Sorts reports", ""),
    );
    assert_eq!(problems(&validate(&sandbox, &["."], 1)), clash);
}

#[test]
fn any_folder_can_be_checked_and_a_missing_path_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "~/collection/a.md",
        agent("twin", DESCRIPTION, "tools: Read"),
    );
    sandbox.write(
        "~/collection/deep/b.md",
        agent("twin", DESCRIPTION, "tools: Read"),
    );
    let result = validate(
        &sandbox,
        &["../home/collection", "--from", "claude-code"],
        0,
    );
    assert_eq!(
        problems(&result),
        ["a.md:2 duplicate-name", "b.md:2 duplicate-name"]
    );
    assert_eq!(
        sandbox.error(&["agents", "validate", "nowhere.md"])["code"],
        "not-found"
    );
}

#[test]
fn a_loose_file_is_read_by_the_tool_that_its_name_shows() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "role.toml",
        "name = 'a'\ndescription = 'b'\ndeveloper_instructions = 'c'",
    );
    sandbox.write(
        "expert.agent.md",
        agent("C# Expert", DESCRIPTION, "tools: [search]"),
    );
    assert_eq!(
        validate(&sandbox, &["role.toml", "expert.agent.md"], 0)["diagnostics"],
        json!([])
    );

    sandbox.write("blue.md", agent("blue", DESCRIPTION, "mood: blue"));
    assert!(
        sandbox
            .run(&["agents", "validate", "blue.md"])
            .stdout
            .contains("--from")
    );
}

#[test]
fn sarif_points_at_project_relative_lines() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".openwaggle/agents/my scout.md",
        agent("scout", DESCRIPTION, "tools: grpe"),
    );
    let run = sandbox.run(&["agents", "validate", "--sarif"]);
    let log: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((run.code, &log["version"]), (Some(1), &json!("2.1.0")));
    assert_eq!(
        log["runs"][0]["results"][0]["locations"][0]["physicalLocation"],
        json!({
            "artifactLocation": { "uri": ".openwaggle/agents/my%20scout.md" },
            "region": { "startLine": 4, "startColumn": 8 },
        })
    );
}

#[test]
fn settings_extend_the_models_and_choose_the_runtime() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in.md",
        agent("scout", DESCRIPTION, "model: own/one\ntools: web_fetch"),
    );
    assert_eq!(
        problems(&validate(&sandbox, &["in.md"], 1)),
        ["in.md:4 unknown-reference"]
    );
    sandbox.ok(&["settings", "set", "extraModels", "own/one"]);
    sandbox.ok(&["settings", "set", "runtime", "pi"]);
    assert_eq!(
        problems(&validate(&sandbox, &["in.md"], 0)),
        ["in.md:5 tool-unavailable"]
    );
}

#[test]
fn the_catalog_names_its_sources_and_shows_no_secret() {
    let sandbox = Sandbox::new();
    let path = sandbox.write(
        ".mcp.json",
        r#"{"mcpServers": {"db": {"command": "x", "env": {"KEY": "hush"}}}}"#,
    );
    let catalog = sandbox.ok(&["catalog"]);
    assert_eq!(
        catalog["mcpServers"],
        json!([{ "name": "db", "source": path }])
    );
    assert_eq!(catalog["models"][0]["source"], "bundled");
    assert!(
        !catalog.to_string().contains("hush") && !sandbox.run(&["catalog"]).stdout.contains("hush")
    );
}

#[test]
fn fix_changes_only_the_slip_and_keeps_the_encoding() {
    let sandbox = Sandbox::new();
    let file = |description| -> Vec<u8> {
        let text = format!(
            "\u{feff}{}",
            agent("scout", description, "tools: read # why")
        )
        .replace('\n', "\r\n");
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let path = sandbox.write(
        ".openwaggle/agents/scout.md",
        file("Finds one thing: files"),
    );
    let cursor = agent("plain", "Cursor reads this: as written", "");
    sandbox.write(".cursor/agents/plain.md", &cursor);
    sandbox.write(
        ".openwaggle/agents/doubt.md",
        agent("doubt", "A slip: here", "  tools: read"),
    );

    let plan = sandbox.ok(&["agents", "fix", "--dry-run"]);
    assert_eq!(
        (
            plan["items"].as_array().unwrap().len(),
            &plan["unfixed"][0]["code"]
        ),
        (1, &json!("yaml-syntax"))
    );
    assert_eq!(fs::read(&path).unwrap(), file("Finds one thing: files"));

    sandbox.ok(&["agents", "fix"]);
    assert_eq!(fs::read(&path).unwrap(), file("\"Finds one thing: files\""));
    assert_eq!(sandbox.read(".cursor/agents/plain.md"), cursor);
    sandbox.ok(&["agents", "restore", "scout", "--version", "1"]);
    assert_eq!(fs::read(&path).unwrap(), file("Finds one thing: files"));
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs ROLECALL_SHARED_DIR")]
fn fix_repairs_the_descriptions_of_real_files_and_nothing_else() {
    let shared = shared();
    let sandbox = Sandbox::new();
    let paths = sandbox.copy_in(&shared.join("corpus/claude-code"), ".claude/agents");
    let texts = || {
        paths
            .iter()
            .map(|path| fs::read_to_string(path).unwrap())
            .collect::<Vec<_>>()
    };
    let recovered = || {
        problems(&validate(&sandbox, &[], 0))
            .iter()
            .filter(|it| it.ends_with("recovered-yaml"))
            .count()
    };
    let meanings = || {
        let rows = sandbox.ok(&["agents", "list", "--all"]);
        // By path, since Claude Code ranks the namesakes of one folder in the order in which it finds them.
        let meaning = |row: &Value| {
            let meaning = json!([row["description"], row["access"]]);
            (row["sourcePath"].to_string(), meaning)
        };
        let rows = rows.as_array().unwrap();
        rows.iter().map(meaning).collect::<BTreeMap<_, _>>()
    };
    let (before, meant) = (texts(), meanings());
    assert_eq!(recovered(), 30);

    sandbox.ok(&["agents", "fix"]);
    assert_eq!((recovered(), meanings() == meant), (0, true));
    let changed: Vec<_> = before
        .into_iter()
        .zip(texts())
        .filter(|(old, new)| old != new)
        .collect();
    assert_eq!(changed.len(), 30);
    for (old, new) in changed {
        let (above, description) = new.split_once("\ndescription:").unwrap();
        let end = description
            .match_indices('\n')
            .find(|(at, _)| !description[at + 1..].starts_with([' ', '\n']));
        assert!(
            old.starts_with(above) && old.ends_with(&description[end.unwrap().0..]),
            "{above}"
        );
    }
}
