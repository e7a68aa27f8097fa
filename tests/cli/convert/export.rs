use rolecall_tests::{Run, Sandbox, agent};
use serde_json::json;

use super::{INSTALLED, SOURCE, append, imported, replace, statuses};

const EXPORTED: &str = ".gemini/agents/scout.md";

fn export(sandbox: &Sandbox, options: &str) -> Run {
    sandbox.json(
        &["agents", "export"]
            .into_iter()
            .chain(options.split_whitespace())
            .collect::<Vec<_>>(),
    )
}

#[track_caller]
fn check(sandbox: &Sandbox, options: &str, code: i32, expected: &[&str]) {
    assert_eq!(statuses(&export(sandbox, options).result(code)), expected);
}

fn with_scout(extra: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(INSTALLED, agent("scout", "Looks around the project", extra));
    sandbox
}

#[test]
fn a_widening_blocks_one_item_until_it_is_accepted_once() {
    let sandbox = with_scout("tools: read, bash");
    check(
        &sandbox,
        "--to cursor,gemini-cli --dry-run",
        1,
        &["scout cursor blocked", "scout gemini-cli written"],
    );
    assert!(!sandbox.path(".gemini").exists() && !sandbox.path(".rolecall").exists());
    let blocked = export(&sandbox, "--to cursor,gemini-cli").result(1);
    assert_eq!(
        blocked["items"][0]["gains"],
        json!(["starting other agents", "every MCP server"])
    );
    assert!(sandbox.path(EXPORTED).exists() && !sandbox.path(".cursor").exists());

    check(
        &sandbox,
        "--to cursor --allow-wider",
        0,
        &["scout cursor written"],
    );
    append(&sandbox, INSTALLED, "More.\n");
    check(
        &sandbox,
        "",
        0,
        &["scout cursor written", "scout gemini-cli written"],
    );
    replace(&sandbox, INSTALLED, "read, bash", "read");
    check(&sandbox, "--to cursor", 1, &["scout cursor blocked"]);
}

#[test]
fn a_file_that_is_not_ours_as_we_left_it_is_a_conflict() {
    let sandbox = with_scout("");
    let theirs = agent("scout", "Was here first", "");
    sandbox.write(EXPORTED, &theirs);
    check(
        &sandbox,
        "--to gemini-cli",
        1,
        &["scout gemini-cli conflict"],
    );
    assert_eq!(sandbox.read(EXPORTED), theirs);
    check(
        &sandbox,
        "--to gemini-cli --replace",
        0,
        &["scout gemini-cli written"],
    );
    check(&sandbox, "--check", 0, &["scout gemini-cli unchanged"]);

    append(&sandbox, EXPORTED, "An edit.\n");
    check(&sandbox, "", 1, &["scout gemini-cli conflict"]);
    sandbox.ok(&["agents", "restore", "gemini-cli:scout", "--version", "1"]);
    assert_eq!(sandbox.read(EXPORTED), theirs);
}

#[test]
fn the_same_name_in_another_file_is_a_conflict() {
    let sandbox = with_scout("tools: grep");
    sandbox.write(
        "opencode.json",
        r#"{"agent": {"scout": {"permission": {"bash": "allow"}}}}"#,
    );
    check(
        &sandbox,
        "--to opencode --replace",
        1,
        &["scout opencode conflict"],
    );
    sandbox.write(".openwaggle/agents/a.md", agent("a.b", "Has a dot", ""));
    sandbox.write(".openwaggle/agents/b.md", agent("a-b", "Has a dash", ""));
    check(
        &sandbox,
        "a-b a.b --to gemini-cli",
        1,
        &["a-b gemini-cli written", "a.b gemini-cli conflict"],
    );
}

#[test]
fn exporting_back_leaves_the_original_alone() {
    let sandbox = Sandbox::new();
    let nested = ".claude/agents/team/original.md";
    let original = agent("scout", "Looks around", "color: red");
    sandbox.write(nested, &original);
    sandbox.ok(&["agents", "import", nested, "--scope", "project"]);
    check(
        &sandbox,
        "--to claude-code --replace",
        0,
        &["scout claude-code source"],
    );
    check(
        &sandbox,
        "--to claude-code --check",
        0,
        &["scout claude-code source"],
    );
    assert!(sandbox.read(nested) == original && !sandbox.path(SOURCE).exists());
}

#[test]
fn an_export_can_take_the_place_of_a_deleted_source() {
    let sandbox = imported("");
    std::fs::remove_file(sandbox.path(SOURCE)).unwrap();
    check(
        &sandbox,
        "--to claude-code",
        0,
        &["scout claude-code written"],
    );
    append(&sandbox, INSTALLED, "More.\n");
    check(&sandbox, "", 0, &["scout claude-code written"]);
    assert_eq!(
        sandbox.error(&["agents", "refresh", "scout"])["code"],
        "not-found"
    );
}

#[test]
fn an_edited_export_that_is_imported_becomes_the_source() {
    let sandbox = with_scout("");
    export(&sandbox, "--to gemini-cli").result(0);
    let folder = sandbox.ok(&[
        "agents",
        "import",
        ".gemini",
        "--scope",
        "project",
        "--replace",
    ]);
    assert_eq!(
        json!([folder["items"], folder["skipped"][0]["sourcePath"]]),
        json!([[], EXPORTED])
    );

    append(&sandbox, EXPORTED, "An edit.\n");
    sandbox.ok(&[
        "agents",
        "import",
        EXPORTED,
        "--scope",
        "project",
        "--replace",
    ]);
    append(&sandbox, EXPORTED, "Another.\n");
    check(
        &sandbox,
        "--to gemini-cli --replace --prune",
        0,
        &["scout gemini-cli source"],
    );
    sandbox.ok(&["agents", "refresh", "scout"]);
    assert!(sandbox.read(INSTALLED).ends_with("An edit.\nAnother.\n"));
}

#[test]
fn check_finds_drift_and_prune_removes_only_untouched_exports() {
    let sandbox = with_scout("");
    check(
        &sandbox,
        "--to cursor,gemini-cli --check",
        1,
        &["scout cursor written", "scout gemini-cli written"],
    );
    export(&sandbox, "--to cursor,gemini-cli").result(0);
    sandbox.write(
        ".gemini/agents/theirs.md",
        agent("theirs", "Is not ours", ""),
    );
    append(&sandbox, ".cursor/agents/scout.md", "An edit.\n");
    std::fs::remove_file(sandbox.path(INSTALLED)).unwrap();

    check(&sandbox, "", 0, &[]);
    check(
        &sandbox,
        "--to gemini-cli --check",
        1,
        &["scout gemini-cli removed"],
    );
    check(
        &sandbox,
        "--prune",
        1,
        &["scout cursor conflict", "scout gemini-cli removed"],
    );
    let left = [
        ".cursor/agents/scout.md",
        ".gemini/agents/theirs.md",
        EXPORTED,
    ]
    .map(|path| sandbox.path(path).exists());
    assert_eq!(left, [true, true, false]);
}

#[test]
fn a_broken_definition_blocks_and_keeps_its_export() {
    let sandbox = with_scout("");
    export(&sandbox, "--to gemini-cli").result(0);
    replace(&sandbox, INSTALLED, "description", "descripton");
    check(&sandbox, "--prune", 1, &["scout gemini-cli blocked"]);
    assert!(sandbox.path(EXPORTED).exists());
}

#[test]
fn switches_count_only_on_request_and_the_users_definitions_go_home() {
    let sandbox = with_scout("");
    sandbox.write(
        "~/.openwaggle/agents/mine.md",
        agent("mine", "Is personal", ""),
    );
    sandbox.ok(&["agents", "disable", "scout"]);
    check(&sandbox, "--to codex --enabled-only", 0, &[]);
    check(
        &sandbox,
        "--to codex --scope user",
        0,
        &["mine codex written"],
    );
    assert!(
        sandbox.path("~/.codex/agents/mine.toml").exists() && !sandbox.path(".rolecall").exists()
    );
    check(&sandbox, "--to codex", 0, &["scout codex written"]);
}

#[test]
fn a_teammates_clone_checks_refreshes_and_exports_without_a_false_conflict() {
    let first = Sandbox::new();
    first.write(
        SOURCE,
        agent("scout", "Looks around the project", "tools: Read, Bash"),
    );
    first.ok(&[
        "agents",
        "import",
        SOURCE,
        "--scope",
        "project",
        "--tools",
        "read,grep",
    ]);
    export(
        &first,
        "--to claude-code,codex,cursor,gemini-cli,github-copilot,opencode --allow-wider",
    )
    .result(0);
    first.git(&["init"]);
    first.git(&["add", "."]);
    first.git(&["commit", "-m", "Share the agents"]);

    let second = Sandbox::new();
    second.git(&[
        "clone",
        "-c",
        "core.autocrlf=true",
        first.project().to_str().unwrap(),
        ".",
    ]);
    assert!(second.read(EXPORTED).contains("\r\n"));
    export(&second, "--check").result(0);
    second.ok(&["agents", "validate", "--portable"]);
    assert_eq!(
        statuses(&second.ok(&["agents", "refresh", "--all"])),
        ["scout up-to-date"]
    );
    export(&second, "").result(0);
    assert_eq!(second.git(&["status", "--porcelain"]), "");

    for sandbox in [&first, &second] {
        append(sandbox, SOURCE, "More.\n");
        assert_eq!(
            sandbox.ok(&["agents", "refresh", "scout"])["plan"]["document"]["tools"],
            json!(["read", "grep"])
        );
        check(sandbox, "--to codex", 0, &["scout codex written"]);
    }
    assert!(second.read(".rolecall/lock.json").contains("\r\n"));
    assert_eq!(
        first.read(".rolecall/lock.json"),
        second.read(".rolecall/lock.json").replace("\r\n", "\n")
    );
}

#[test]
fn a_lock_file_cannot_name_a_file_to_delete() {
    let sandbox = with_scout("");
    export(&sandbox, "--to gemini-cli").result(0);
    sandbox.write("victim.md", sandbox.read(EXPORTED));
    replace(
        &sandbox,
        ".rolecall/lock.json",
        "\"scout\": {",
        "\"../../victim\": {",
    );
    check(&sandbox, "--prune", 0, &["scout gemini-cli unchanged"]);
    assert!(sandbox.path("victim.md").exists());

    replace(&sandbox, ".rolecall/lock.json", "{", "<<<<<<< ours\n{");
    assert!(
        export(&sandbox, "--to gemini-cli").error(1)["hint"]
            .as_str()
            .unwrap()
            .contains("merge conflict")
    );
}

#[cfg(unix)]
#[test]
fn a_link_leads_an_export_neither_outside_nor_onto_its_definition() {
    let sandbox = with_scout("");
    sandbox.write(".gemini/settings.json", "{}");
    std::os::unix::fs::symlink(
        sandbox.path(".openwaggle/agents"),
        sandbox.path(".gemini/agents"),
    )
    .unwrap();
    std::os::unix::fs::symlink(sandbox.home(), sandbox.path(".cursor")).unwrap();
    check(
        &sandbox,
        "--to cursor,gemini-cli --replace",
        1,
        &["scout cursor blocked", "scout gemini-cli source"],
    );
    assert!(!sandbox.path("~/agents").exists());
}

#[cfg(unix)]
#[test]
fn a_source_that_its_tool_loads_through_a_link_is_still_the_source() {
    let sandbox = Sandbox::new();
    let real = sandbox.write("shared/one.md", agent("scout", "Looks around", ""));
    sandbox.write(".claude/agents/.keep", "");
    std::os::unix::fs::symlink(real, sandbox.path(".claude/agents/linked.md")).unwrap();
    sandbox.ok(&["agents", "import", ".claude/agents", "--scope", "project"]);
    check(
        &sandbox,
        "--to claude-code --replace",
        0,
        &["scout claude-code source"],
    );
}
