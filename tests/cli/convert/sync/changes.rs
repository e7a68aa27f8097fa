//! Whatever happens to the source arrives in the copies.

use rolecall_tests::{Sandbox, agent};
use serde_json::json;

use super::{
    CODEX, CURSOR, GEMINI, LOCK, SOURCE, append, check, define, files, remove, replace, sync,
    synced, text,
};

#[test]
fn additions_edits_renames_and_deletions_arrive_with_no_options() {
    let sandbox = synced("", "codex,gemini-cli");
    let source = sandbox.read(SOURCE);
    let paths: Vec<_> = files(&sandbox).into_keys().collect();
    assert_eq!(
        paths,
        [SOURCE, CODEX, GEMINI, ".rolecall/.gitattributes", LOCK]
    );
    assert_eq!(check(&sandbox, "", 0, &[])["operation"], "sync");
    assert_eq!(sandbox.read(SOURCE), source);

    let steps: [(&dyn Fn(), &[&str]); 4] = [
        (
            &|| define(&sandbox, "mapper", ""),
            &["mapper codex written", "mapper gemini-cli written"],
        ),
        (
            &|| append(&sandbox, SOURCE, "More.\n"),
            &["scout codex written", "scout gemini-cli written"],
        ),
        (
            &|| replace(&sandbox, SOURCE, "name: scout", "name: ranger"),
            &[
                "ranger codex written",
                "ranger gemini-cli written",
                "scout codex removed",
                "scout gemini-cli removed",
            ],
        ),
        (
            &|| remove(&sandbox, SOURCE),
            &["ranger codex removed", "ranger gemini-cli removed"],
        ),
    ];
    for (change, expected) in steps {
        change();
        let before = files(&sandbox);
        check(&sandbox, "--check", 1, expected);
        check(&sandbox, "--dry-run", 0, expected);
        assert_eq!(files(&sandbox), before);
        check(&sandbox, "", 0, expected);
        check(&sandbox, "--check", 0, &[]);
    }
}

#[test]
fn a_widening_is_accepted_for_one_agent_and_follows_it_through_a_rename() {
    let sandbox = Sandbox::new();
    define(&sandbox, "scout", "tools: Read");
    check(
        &sandbox,
        "--to codex,gemini-cli",
        1,
        &["scout codex blocked", "scout gemini-cli written"],
    );
    check(&sandbox, "--allow-wider", 0, &["scout codex written"]);

    replace(&sandbox, SOURCE, "name: scout", "name: ranger");
    define(&sandbox, "mapper", "tools: Read");
    let expected = [
        "mapper codex blocked",
        "mapper gemini-cli written",
        "ranger codex written",
        "ranger gemini-cli written",
        "scout codex removed",
        "scout gemini-cli removed",
    ];
    check(&sandbox, "", 1, &expected);
    check(
        &sandbox,
        "mapper --allow-wider",
        0,
        &["mapper codex written"],
    );
}

#[test]
fn narrowing_the_source_narrows_its_copies_with_no_further_consent() {
    let sandbox = synced("tools: Read, Bash", "codex,cursor,gemini-cli");
    replace(&sandbox, SOURCE, "Read, Bash", "Read");
    check(
        &sandbox,
        "",
        0,
        &[
            "scout codex written",
            "scout cursor written",
            "scout gemini-cli written",
        ],
    );
    assert!(sandbox.read(CODEX).contains("sandbox_mode = \"read-only\""));
    assert!(sandbox.read(CURSOR).contains("readonly: true"));
    assert!(!sandbox.read(GEMINI).contains("run_shell_command"));
    check(&sandbox, "--check", 0, &[]);
}

#[test]
fn a_first_limit_that_a_tool_cannot_enforce_is_reported_and_leaves_no_wider_copy() {
    let sandbox = synced("", "cursor");
    define(&sandbox, "scout", "tools: Read");
    let result = check(&sandbox, "", 1, &["scout cursor blocked"]);
    assert_eq!(result["items"][0]["staleCopy"], "narrowed");
    assert!(sandbox.read(CURSOR).contains("readonly: true"));
}

#[test]
fn a_tool_that_is_dropped_keeps_its_copies_but_none_that_is_wider() {
    let sandbox = synced("tools: Read, Bash", "codex,gemini-cli");
    assert!(text(&sandbox, "--to codex", 0).contains("The copies in Gemini CLI stay"));
    append(&sandbox, SOURCE, "More.\n");
    check(&sandbox, "", 0, &["scout codex written"]);
    replace(&sandbox, SOURCE, "Read, Bash", "Read");
    check(
        &sandbox,
        "",
        0,
        &["scout codex written", "scout gemini-cli written"],
    );
    assert!(!sandbox.read(GEMINI).contains("run_shell_command"));
    check(&sandbox, "--prune", 0, &["scout gemini-cli removed"]);
}

#[test]
fn only_an_untouched_copy_is_overwritten_or_removed() {
    let sandbox = synced("", "cursor,gemini-cli");
    append(&sandbox, CURSOR, "An edit.\n");
    let theirs = agent("mapper", "Was here first", "");
    sandbox.write(".gemini/agents/mapper.md", &theirs);
    define(&sandbox, "mapper", "");
    remove(&sandbox, SOURCE);
    let expected = [
        "mapper cursor written",
        "mapper gemini-cli conflict",
        "scout cursor conflict",
        "scout gemini-cli removed",
    ];
    check(&sandbox, "", 1, &expected);
    assert!(sandbox.read(CURSOR).ends_with("An edit.\n"));
    assert_eq!(sandbox.read(".gemini/agents/mapper.md"), theirs);

    check(
        &sandbox,
        "--replace",
        0,
        &["mapper gemini-cli written", "scout cursor removed"],
    );
    sandbox.ok(&["agents", "restore", "gemini-cli:mapper", "--version", "1"]);
    assert_eq!(sandbox.read(".gemini/agents/mapper.md"), theirs);
}

#[test]
fn a_source_that_breaks_keeps_its_copies() {
    let sandbox = synced("", "codex");
    let good = sandbox.read(SOURCE);
    for broken in [
        format!("<!-- A note -->\n{good}"),
        good.replacen("\n---", "\n", 1),
    ] {
        sandbox.write(SOURCE, broken);
        check(&sandbox, "", 1, &["scout codex blocked"]);
        assert!(sandbox.path(CODEX).exists());
    }

    let sandbox = Sandbox::new();
    let entry = json!({"agent": {"scout": {"description": "Looks around", "prompt": "Look."}}});
    sandbox.write("opencode.json", entry.to_string());
    check(&sandbox, "--to cursor", 0, &["scout cursor written"]);
    replace(&sandbox, "opencode.json", "}}}", "}");
    let result = sync(&sandbox, "").result(1);
    assert!(sandbox.path(CURSOR).exists(), "{result:#}");
}

#[test]
fn no_file_of_the_source_is_passed_over_in_silence() {
    let sandbox = Sandbox::new();
    define(&sandbox, "scout", "");
    sandbox.write(
        ".claude/agents/team/twin.md",
        agent("scout", "Has the same name", "tools: Read"),
    );
    sandbox.write(".claude/agents/README.md", "Our agents.\n");
    let result = check(
        &sandbox,
        "--to gemini-cli",
        1,
        &["scout gemini-cli written", "scout gemini-cli conflict"],
    );
    assert_eq!(
        result["skipped"][0]["sourcePath"],
        ".claude/agents/README.md"
    );
    check(&sandbox, "", 1, &["scout gemini-cli conflict"]);
}

#[test]
fn a_model_map_is_remembered_until_it_is_taken_back() {
    let sandbox = synced("model: sonnet", "codex,opencode");
    assert!(
        sandbox
            .read(".opencode/agents/scout.md")
            .contains("model: anthropic/claude-sonnet")
    );
    assert!(!sandbox.read(CODEX).contains("model"));
    check(
        &sandbox,
        "--model-map sonnet=codex:gpt-5.5",
        0,
        &["scout codex written"],
    );
    define(&sandbox, "mapper", "model: sonnet");
    sync(&sandbox, "").result(0);
    assert!(
        sandbox
            .read(".codex/agents/mapper.toml")
            .contains("model = \"gpt-5.5\"")
    );
    check(
        &sandbox,
        "--model-map sonnet=codex:",
        0,
        &["mapper codex written", "scout codex written"],
    );
    assert_eq!(
        sync(&sandbox, "--model-map sonnet").error(2)["code"],
        "usage"
    );
}

#[test]
fn a_first_sync_says_what_it_needs() {
    let sandbox = Sandbox::new();
    define(&sandbox, "scout", "");
    let hint = |words| {
        sync(&sandbox, words).error(2)["hint"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert!(hint("--check").contains("rolecall sync --from claude-code --to "));
    assert!(hint("--from claude-code --to claude-code").contains("--to"));
    sandbox.write(".cursor/agents/own.md", agent("own", "Is Cursor's own", ""));
    assert!(hint("--to codex").contains("--from claude-code --to codex"));
    assert!(!sandbox.path(LOCK).exists());
}

#[test]
fn rolecalls_own_agents_and_those_at_home_sync_too() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".agents/agents/scout.md",
        agent("scout", "Looks around", ""),
    );
    sandbox.write("~/.claude/agents/mine.md", agent("mine", "Is personal", ""));
    check(
        &sandbox,
        "--from claude-code --to codex --scope user",
        0,
        &["mine codex written"],
    );
    assert!(sandbox.path("~/.codex/agents/mine.toml").exists() && !sandbox.path(LOCK).exists());
    check(
        &sandbox,
        "--from rolecall --to claude-code",
        0,
        &["scout claude-code written"],
    );
}

#[test]
fn a_check_that_has_passed_before_still_sees_every_change() {
    let sandbox = Sandbox::new();
    let source = ".gemini/agents/scout.md";
    sandbox.write(
        source,
        agent("scout", "Looks around", "") + "See [the guide](guide.txt).\n",
    );
    sandbox.write(
        ".gemini/agents/plain.md",
        agent("plain", "Has no links", ""),
    );
    sync(&sandbox, "--to claude-code,opencode").result(0);
    let changes: [&dyn Fn(); 5] = [
        &|| replace(&sandbox, ".gemini/agents/plain.md", "You are", "You art"),
        &|| replace(&sandbox, ".claude/agents/plain.md", "You art", "You are"),
        &|| drop(sandbox.write(".gemini/agents/guide.txt", "A guide.")),
        &|| remove(&sandbox, ".opencode/agents/plain.md"),
        &|| {
            let settings = json!({"agents": {"overrides": {"plain": {"tools": ["read_file"]}}}});
            sandbox.write(".gemini/settings.json", settings.to_string());
        },
    ];
    for change in changes {
        check(&sandbox, "--check", 0, &[]);
        check(&sandbox, "--check", 0, &[]);
        change();
        sync(&sandbox, "--check").result(1);
        sync(&sandbox, "--replace --allow-wider").result(0);
    }
}

#[test]
fn an_export_leaves_the_copies_of_a_sync_alone() {
    let sandbox = synced("", "codex");
    sandbox.write(
        ".openwaggle/agents/other.md",
        agent("other", "Is Rolecall's own", ""),
    );
    sandbox.ok(&["agents", "export", "--prune"]);
    check(&sandbox, "--check", 0, &[]);
    assert!(sandbox.path(".codex/agents/other.toml").exists());
    // A copy is no second agent of its name.
    let imported = sandbox.ok(&["agents", "import", ".", "--scope", "project"]);
    assert_eq!(
        rolecall_tests::column(&imported["items"], "sourcePath"),
        json!([SOURCE])
    );
}

#[test]
fn a_source_with_windows_habits_syncs_like_a_clean_one() {
    let clean = synced("tools: Read", "codex,gemini-cli");
    let sandbox = Sandbox::new();
    sandbox.write(
        SOURCE,
        format!("\u{feff}{}", clean.read(SOURCE).replace('\n', "\r\n")),
    );
    sync(&sandbox, "--to codex,gemini-cli --allow-wider").result(0);
    for path in [CODEX, GEMINI, LOCK] {
        assert_eq!(sandbox.read(path), clean.read(path));
    }
}

#[test]
fn switching_an_agent_off_or_choosing_its_model_is_no_difference() {
    let sandbox = synced("tools: Read", "gemini-cli,kilo-code,opencode");
    sandbox.ok(&["agents", "disable", "scout"]);
    check(&sandbox, "--check", 0, &[]);
    let settings = json!({"agent": {"scout": {"model": "openai/gpt-5.5"}}});
    sandbox.write("opencode.json", settings.to_string());
    check(&sandbox, "--check", 0, &[]);
    append(&sandbox, SOURCE, "More.\n");
    check(
        &sandbox,
        "",
        0,
        &[
            "scout gemini-cli written",
            "scout kilo-code written",
            "scout opencode written",
        ],
    );
}

#[test]
fn a_copy_that_was_accepted_as_wider_draws_no_warning() {
    let sandbox = synced("tools: Read", "all");
    assert_eq!(
        sandbox.ok(&["agents", "validate"])["diagnostics"],
        json!([])
    );
}

#[test]
fn undo_takes_a_whole_sync_back() {
    let sandbox = synced("", "codex,cursor");
    replace(&sandbox, SOURCE, "name: scout", "name: ranger");
    let before = files(&sandbox);
    sync(&sandbox, "").result(0);
    sandbox.ok(&["undo"]);
    assert_eq!(files(&sandbox), before);
}
