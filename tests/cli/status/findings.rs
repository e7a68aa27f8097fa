//! What `status` finds, and that each command it gives works when it is pasted.

use std::collections::BTreeSet;
use std::fs;

use rolecall_tests::transcripts::contents;
use rolecall_tests::{Sandbox, agent, column, search_model, shared};
use serde_json::{Value, json};

use super::{old_agent, session};

const STEPS: &str = "Read the schema first. List every table without a primary key, and each index that no query \
    uses. Then explain the three slowest queries, propose one change for each, and say how to measure it.";

fn write_agent(sandbox: &Sandbox, name: &str, description: &str, instructions: &str) {
    let text = format!("---\nname: {name}\ndescription: {description}\n---\n\n{instructions}\n");
    sandbox.write(&format!(".claude/agents/{name}.md"), text);
}

fn findings(sandbox: &Sandbox, code: &str) -> Vec<Value> {
    let mut all = sandbox.ok(&["status"])["findings"]
        .as_array()
        .unwrap()
        .clone();
    all.retain(|finding| finding["code"] == code);
    all
}

/// The names in each finding of one kind.
fn groups(sandbox: &Sandbox, code: &str) -> Vec<BTreeSet<String>> {
    let name = |reference: &Value| {
        reference
            .as_str()
            .unwrap()
            .rsplit(':')
            .next()
            .unwrap()
            .to_owned()
    };
    let names = |finding: &Value| {
        finding["references"]
            .as_array()
            .unwrap()
            .iter()
            .map(name)
            .collect()
    };
    findings(sandbox, code).iter().map(names).collect()
}

fn are_grouped(groups: &[BTreeSet<String>], pair: [&str; 2]) -> bool {
    groups
        .iter()
        .any(|group| pair.iter().all(|name| group.contains(*name)))
}

#[track_caller]
fn paste(sandbox: &Sandbox, command: &Value) -> String {
    let run = sandbox.paste(command.as_str().unwrap());
    assert_eq!(run.code, Some(0), "{command}: {run:#?}");
    run.stdout
}

/// Installs `tester` from a collection, which then gets a newer version.
fn install_outdated_agent(sandbox: &Sandbox) {
    let upstream = sandbox.home().join("upstream");
    let upstream = upstream.to_str().unwrap();
    let publish = |description| {
        sandbox.write(
            "~/upstream/.claude/agents/tester.md",
            agent("tester", description, "tools: Read"),
        );
        for step in [&["init"][..], &["add", "."], &["commit", "-m", "Publish"]] {
            sandbox.git(&[&["-C", upstream], step].concat());
        }
    };
    publish("Writes unit tests");
    sandbox.ok(&["collections", "add", upstream, "--name", "kit"]);
    sandbox.ok(&["install", "kit/tester", "--to", "claude-code"]);
    publish("Writes unit and property tests");
    sandbox.ok(&["collections", "update"]);
}

#[test]
#[cfg_attr(windows, ignore = "pastes into a POSIX shell")]
fn every_kind_of_finding_fits_on_one_screen_with_a_command_that_works() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".opencode/agents/notes.md",
        agent("notes", "Takes minutes", ""),
    );
    sandbox.ok(&[
        "sync",
        "--from",
        "opencode",
        "--to",
        "kilo-code",
        "--allow-wider",
    ]);
    sandbox.write(
        ".opencode/agents/notes.md",
        agent("notes", "Takes minutes of meetings", ""),
    );
    install_outdated_agent(&sandbox);
    old_agent(&sandbox, ".claude/agents", "idle");
    session(&sandbox, "old", 40).save();
    session(&sandbox, "new", 1)
        .call("sql-tuner")
        .call("reviewer")
        .save();
    write_agent(&sandbox, "db", "Looks after Postgres", STEPS);
    write_agent(&sandbox, "sql-tuner", "Speeds up slow queries", STEPS);
    write_agent(
        &sandbox,
        "reviewer",
        "Reviews pull requests for bugs, style and missing tests",
        "Be strict.",
    );
    write_agent(
        &sandbox,
        "critic",
        "Reviews pull requests for bugs and missing tests",
        "Say why.",
    );
    write_agent(
        &sandbox,
        "wordy",
        &"Translates marketing copy at length. ".repeat(40),
        "Translate.",
    );
    sandbox.write(
        ".claude/agents/bold.md",
        agent("bold", "Deploys", "permissionMode: bypassPermissions"),
    );
    sandbox.write(
        "~/.openwaggle/agents/it's $HOME.md",
        agent("quoted", "Use when: a colon breaks it", "schemaVersion: 1"),
    );

    let before = contents(sandbox.project());
    let printed = sandbox.run(&["status"]).stdout;
    assert!(
        printed.lines().count() <= 24 && !printed.contains("--all"),
        "{printed}"
    );
    assert!(contents(sandbox.project()) == before);

    let only = |code| {
        let found = findings(&sandbox, code);
        assert_eq!(found.len(), 1, "{code}: {found:#?}");
        assert!(
            printed.contains(found[0]["remedy"].as_str().unwrap()),
            "{printed}"
        );
        found[0].clone()
    };
    assert!(paste(&sandbox, &only("risky")["remedy"]).contains("bypassPermissions"));
    for (code, references) in [
        ("not-loaded", json!(["quoted"])),
        ("out-of-sync", json!(["opencode:notes"])),
        ("unused", json!(["claude-code:idle"])),
        (
            "near-duplicate",
            json!(["claude-code:sql-tuner", "claude-code:db"]),
        ),
        (
            "overlapping-descriptions",
            json!(["claude-code:reviewer", "claude-code:critic"]),
        ),
        ("costly-description", json!(["claude-code:wordy"])),
        ("update-available", json!(["claude-code:tester"])),
    ] {
        let finding = only(code);
        assert_eq!(finding["references"], references);
        paste(&sandbox, &finding["remedy"]);
        assert_eq!(findings(&sandbox, code), Vec::<Value>::new());
    }
}

#[test]
fn a_copy_that_is_out_of_sync_is_given_its_own_reason() {
    let sandbox = Sandbox::new();
    for name in ["changed", "deleted", "edited"] {
        write_agent(&sandbox, name, "Finds files", "Look.");
    }
    sandbox.ok(&["sync", "--from", "claude-code", "--to", "codex"]);
    write_agent(&sandbox, "changed", "Finds files", "Look again.");
    fs::remove_file(sandbox.path(".claude/agents/deleted.md")).unwrap();
    let copy = ".codex/agents/edited.toml";
    sandbox.write(copy, sandbox.read(copy).replace("Look.", "See."));
    let limited = agent("limited", "Reads", "tools: Read, Bash");
    sandbox.write(".claude/agents/limited.md", limited);

    let said = |finding: &Value| format!("{} {}", finding["message"], finding["remedy"]);
    let found = findings(&sandbox, "out-of-sync");
    assert_eq!(
        found.iter().map(said).collect::<Vec<_>>(),
        [
            r#""Copies of changed are missing or out of date in Codex." "rolecall sync""#,
            r#""Copies of deleted are left over in Codex." "rolecall sync""#,
            r#""Syncing edited to Codex would lose an edit or another file." "rolecall sync --dry-run""#,
            r#""Syncing limited to Codex is blocked." "rolecall sync --dry-run""#,
        ]
    );
}

#[test]
fn settings_that_their_tool_cannot_use_are_reported() {
    let sandbox = Sandbox::new();
    write_agent(&sandbox, "scout", "Finds files", "Look.");
    let said_of = |settings: &str| {
        sandbox.write(".claude/settings.json", settings);
        let found = findings(&sandbox, "not-loaded");
        found.first().map(|finding| {
            paste(&sandbox, &finding["remedy"]);
            finding["message"].as_str().unwrap().replace('\\', "/")
        })
    };
    let because = |cause: &str| {
        Some(format!(
            "Claude Code cannot use .claude/settings.json, because {cause}. \
             Until you repair it, none of its switches holds."
        ))
    };

    assert_eq!(said_of(r#"{"model": "opus"}"#), None);
    assert_eq!(said_of("\n"), None);
    assert_eq!(
        said_of("{\n  // Ours.\n  \"model\": \"opus\"\n}"),
        because("line 2 is not valid JSON")
    );
    assert_eq!(said_of(r#"{"model": 5}"#), because("`model` is not text"));
}

#[test]
fn a_tools_cost_is_that_of_the_agents_it_loads() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.ok(&["status"]),
        json!({"tools": [], "findings": [], "notes": []})
    );
    write_agent(&sandbox, "scout", "Finds files", "Look.");
    write_agent(
        &sandbox,
        "writer",
        "Writes the manual and keeps it current",
        "Write.",
    );
    write_agent(&sandbox, "off", "Is switched off", "Rest.");
    sandbox.ok(&["agents", "disable", "off"]);
    sandbox.write(
        "~/.claude/agents/scout.md",
        agent("scout", "Is replaced by the project's", ""),
    );

    let rows = sandbox.ok(&["agents", "list", "--all", "loaded-by:claude-code"]);
    let tokens: u64 = rows
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["tokens"].as_u64().unwrap())
        .sum();
    let status = sandbox.ok(&["status"]);
    let cost = &status["tools"][0];
    assert_eq!(
        json!([cost["tool"], cost["agents"], cost["tokens"]]),
        json!(["claude-code", 2, tokens])
    );
    assert_eq!(
        column(&cost["costliest"], "name"),
        json!(["writer", "scout"])
    );
    assert_eq!(status["findings"], json!([]));
}

#[test]
#[cfg_attr(windows, ignore = "pastes into a POSIX shell")]
fn a_command_acts_on_the_project_that_was_asked_about_and_works_without_a_switch() {
    let sandbox = Sandbox::new();
    let role = |name| {
        format!("name = '{name}'\ndescription = 'Tunes SQL'\ndeveloper_instructions = '{STEPS}'\n")
    };
    sandbox.write("~/.codex/agents/one.toml", role("one"));
    sandbox.write("~/.codex/agents/two.toml", role("two"));
    sandbox.write(
        "~/my work/.claude/agents/wordy.md",
        agent("wordy", &"Goes on and on. ".repeat(80), ""),
    );
    let other = sandbox.path("~/my work");

    let status = sandbox.ok(&["status", "--project", other.to_str().unwrap()]);
    assert_eq!(
        column(&status["findings"], "code"),
        json!(["near-duplicate", "costly-description"])
    );
    for finding in status["findings"].as_array().unwrap() {
        paste(&sandbox, &finding["remedy"]);
    }
    assert!(!sandbox.path("~/.codex/agents/two.toml").exists());
    assert!(
        sandbox
            .read("~/my work/.claude/settings.local.json")
            .contains("Agent(wordy)")
    );
}

#[test]
fn agents_from_one_template_or_of_different_tools_are_not_alike() {
    let sandbox = Sandbox::new();
    for cloud in ["aws", "azure"] {
        let description =
            format!("Designs resilient {cloud} infrastructure, and reviews its cost and security");
        write_agent(
            &sandbox,
            &format!("{cloud}-architect"),
            &description,
            "You are a helpful assistant.",
        );
    }
    let copy = sandbox.read(".claude/agents/aws-architect.md");
    sandbox.write("~/.gemini/agents/aws-architect.md", copy);
    assert_eq!(sandbox.ok(&["status"])["findings"], json!([]));
}

fn with_public_agents() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_in(&shared().join("corpus/claude-code"), ".claude/agents");
    // Which of two files with one name wins depends on the file system.
    let namesake = ".claude/agents/davila7+claude-code-templates/search-specialist.md";
    fs::remove_file(sandbox.path(namesake)).unwrap();
    let copilot = sandbox.copy_in(&shared().join("corpus/github-copilot"), "~/copilot");
    for file in copilot {
        let name = file.file_name().unwrap().to_str().unwrap();
        sandbox.write(&format!(".github/agents/{name}"), fs::read(&file).unwrap());
    }
    sandbox
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs the public agent files")]
fn among_real_agents_the_copies_are_found_and_the_siblings_are_not() {
    let sandbox = with_public_agents();
    let copies = groups(&sandbox, "near-duplicate");
    assert!(
        are_grouped(&copies, ["search-specialist", "multi-source-searcher"]),
        "{copies:?}"
    );
    let alike = [copies, groups(&sandbox, "overlapping-descriptions")].concat();
    assert!(
        are_grouped(&alike, ["janitor", "csharp-dotnet-janitor"]),
        "{alike:?}"
    );
    for siblings in [
        ["azure-principal-architect", "aws-principal-architect"],
        ["kotlin-mcp-expert", "go-mcp-expert"],
        ["terraform-aws-planning", "terraform-aws-implement"],
        ["swift-build-resolver", "cpp-build-resolver"],
        ["c4-container", "c4-component"],
        ["ruby-pro", "ruby-mcp-expert"],
    ] {
        assert!(!are_grouped(&alike, siblings), "{siblings:?}");
    }
    assert!(sandbox.run(&["status"]).stdout.lines().count() <= 24);
}

#[test]
#[cfg_attr(not(has_model), ignore = "needs the search model")]
fn the_model_finds_an_overlap_in_other_words() {
    let mut sandbox = Sandbox::new();
    write_agent(
        &sandbox,
        "test-writer",
        "Writes unit tests for new and changed code",
        "Assert.",
    );
    write_agent(
        &sandbox,
        "test-author",
        "Creates unit tests to cover code that was added or modified",
        "Cover.",
    );
    write_agent(
        &sandbox,
        "poet",
        "Writes sonnets for release announcements",
        "Rhyme.",
    );
    assert!(groups(&sandbox, "overlapping-descriptions").is_empty());

    sandbox.set_var("ROLECALL_MODEL_DIR", search_model());
    sandbox.ok(&["index"]);
    let expected = BTreeSet::from(["test-writer", "test-author"].map(String::from));
    assert_eq!(groups(&sandbox, "overlapping-descriptions"), [expected]);
}

#[test]
fn a_copy_that_rolecall_made_is_not_like_its_source() {
    let sandbox = Sandbox::new();
    write_agent(&sandbox, "Tuner", "Speeds up slow SQL queries", STEPS);
    sandbox.ok(&["sync", "--from", "claude-code", "--to", "cursor"]);
    let loaded = sandbox.ok(&["agents", "list", "--loaded-by", "cursor", "scope:project"]);
    assert_eq!(loaded.as_array().unwrap().len(), 2, "{loaded:#}");
    let alike = |code| findings(&sandbox, code).len();
    assert_eq!(
        ["near-duplicate", "overlapping-descriptions"].map(alike),
        [0, 0]
    );

    let copy = ".cursor/agents/tuner.md";
    sandbox.write(copy, sandbox.read(copy) + "Be brief.\n");
    assert_eq!(
        ["near-duplicate", "overlapping-descriptions"].map(alike),
        [0, 0]
    );

    let by_hand = sandbox.read(copy).replace("tuner", "twin");
    sandbox.write(".cursor/agents/twin.md", by_hand);
    let pair = BTreeSet::from(["Tuner", "twin"].map(String::from));
    assert_eq!(groups(&sandbox, "near-duplicate"), [pair]);
}
