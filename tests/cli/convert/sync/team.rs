//! Teammates and CI work from what is committed.

use rolecall_tests::Sandbox;

use super::{CODEX, CURSOR, LOCK, SOURCE, append, check, define, remove, sync, synced, text};

fn commit(sandbox: &Sandbox) {
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-m", "Change the agents"]);
}

#[test]
fn a_fresh_clone_passes_the_check_with_no_flags() {
    let first = synced(
        "tools: Read\nmodel: sonnet",
        "all --model-map sonnet=codex:gpt-5.5",
    );
    first.make_repository();
    for line_endings in ["core.autocrlf=false", "core.autocrlf=true"] {
        let clone = Sandbox::new();
        clone.git(&[
            "clone",
            "-c",
            line_endings,
            first.project().to_str().unwrap(),
            ".",
        ]);
        // What a teammate keeps at home changes nothing.
        clone.write(
            "~/.claude/agents/scout.md",
            rolecall_tests::agent("scout", "Is my own", ""),
        );
        assert_eq!(text(&clone, "--check", 0).lines().count(), 1);
        sync(&clone, "").result(0);
        assert_eq!(clone.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn two_branches_that_each_add_an_agent_merge_without_a_conflict() {
    for verb in ["merge", "rebase"] {
        let sandbox = synced("", "codex,cursor");
        sandbox.git(&["init", "-b", "ours"]);
        commit(&sandbox);
        sandbox.git(&["branch", "theirs"]);
        for (branch, name) in [("theirs", "tester"), ("ours", "writer")] {
            sandbox.git(&["checkout", branch]);
            define(&sandbox, name, "tools: Read");
            sync(&sandbox, "--allow-wider").result(0);
            commit(&sandbox);
        }
        sandbox.git(&[verb, "theirs"]);
        assert!(text(&sandbox, "--check", 0).contains("3 agents"));
        sync(&sandbox, "").result(0);
        assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn a_check_fails_when_only_the_lock_file_would_change() {
    let sandbox = synced("", "codex");
    remove(&sandbox, LOCK);
    assert!(text(&sandbox, "--from claude-code --to codex --check", 1).contains("lock file"));
    check(&sandbox, "--from claude-code --to codex", 0, &[]);
    check(&sandbox, "--check", 0, &[]);
}

/// The lock file is one that a release from before `sync` wrote, after an import and an export.
#[test]
fn a_sync_takes_over_the_exports_of_an_earlier_release() {
    let sandbox = Sandbox::new();
    define(&sandbox, "scout", "tools: Read");
    let copy = "---\nname: scout\nreadonly: true\ndescription: Does the work of a scout\n---\n\nYou are scout.\n";
    sandbox.write(CURSOR, copy);
    let digest = rolecall_formats::digest::of_bytes(copy);
    let gains =
        sync(&sandbox, "--from claude-code --to cursor --dry-run").result(1)["items"][0]["gains"]
            .clone();
    let lock = serde_json::json!({
        "version": 1,
        "imports": {"project": {"scout": {"tools": ["read"]}}},
        "exports": {"cursor": {"scout": {"name": "scout", "scope": "project", "digest": digest, "accepted": gains}}},
    });
    sandbox.write(LOCK, format!("{lock:#}\n"));

    check(
        &sandbox,
        "--from claude-code --to cursor",
        0,
        &["scout cursor written"],
    );
    check(&sandbox, "--check", 0, &[]);
    assert!(
        sandbox
            .read(LOCK)
            .contains(r#""scout": {"tools":["read"]}"#)
    );
}

#[test]
fn an_export_check_fails_while_an_import_is_behind_its_source() {
    let sandbox = Sandbox::new();
    define(&sandbox, "scout", "");
    let import = ["agents", "import", ".claude/agents", "--scope", "project"];
    let (export, export_check) = (
        ["agents", "export", "--to", "codex"],
        ["agents", "export", "--check"],
    );
    sandbox.ok(&import);
    sandbox.ok(&export);
    assert_eq!(sandbox.ok(&import)["items"][0]["status"], "up-to-date");
    sandbox.ok(&export_check);

    append(&sandbox, SOURCE, "More.\n");
    assert_eq!(sandbox.json(&export_check).result(1)["behind"][0], "scout");
    sandbox.ok(&import);
    sandbox.ok(&export);
    sandbox.ok(&export_check);
    assert!(sandbox.read(CODEX).contains("More."));
}

#[test]
fn an_export_follows_a_definition_that_was_renamed_by_hand() {
    let sandbox = Sandbox::new();
    define(&sandbox, "scout", "tools: Read, Bash");
    sandbox.ok(&[
        "agents", "import", SOURCE, "--scope", "project", "--name", "mapper", "--tools", "read",
    ]);
    sandbox.ok(&["agents", "export", "--to", "codex", "--allow-wider"]);
    super::replace(
        &sandbox,
        ".openwaggle/agents/mapper.md",
        "name: mapper",
        "name: ranger",
    );
    sandbox.ok(&["agents", "export"]);
    let exists = ["mapper", "ranger"]
        .map(|name| sandbox.path(&format!(".codex/agents/{name}.toml")).exists());
    assert_eq!(exists, [false, true]);

    append(&sandbox, SOURCE, "More.\n");
    let refreshed = sandbox.ok(&["agents", "refresh", "ranger", "--replace"]);
    assert_eq!(
        refreshed["plan"]["document"]["tools"],
        serde_json::json!(["read"])
    );
}

#[cfg(unix)]
#[test]
fn the_manuals_git_hook_stops_a_commit_whose_copies_are_behind() {
    use std::os::unix::fs::PermissionsExt;

    let manual =
        std::fs::read_to_string(rolecall_tests::repository().join("docs/sync.md")).unwrap();
    let script = manual
        .split("```")
        .find_map(|block| block.strip_prefix("sh\n#!"));
    let mut sandbox = synced("tools: Read", "codex,cursor");
    sandbox.make_repository();
    let hook = sandbox.write(".git/hooks/pre-commit", format!("#!{}", script.unwrap()));
    std::fs::set_permissions(hook, std::fs::Permissions::from_mode(0o755)).unwrap();
    let program = rolecall_tests::binary("rolecall");
    sandbox.set_var(
        "PATH",
        format!("{}:/usr/bin:/bin", program.parent().unwrap().display()),
    );

    append(&sandbox, SOURCE, "More.\n");
    let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    let refused = sandbox
        .program("git")
        .args(identity)
        .args(["commit", "-am", "Edit"])
        .output()
        .unwrap();
    let refused = rolecall_tests::Run::from(refused);
    assert!(
        refused.code != Some(0) && refused.stderr.contains("Run `rolecall sync`"),
        "{refused:#?}"
    );
    sync(&sandbox, "").result(0);
    commit(&sandbox);
}
