//! Upgrading without losing an edit or adding authority.

use std::fs;

use rolecall_tests::git_server::GitServer;
use rolecall_tests::{agent, column};
use serde_json::json;

use super::{
    INSTALLED, LOCK, SCOUT, UPSTREAM, added, assert_mentions, clone_of, installed, item, run,
};

fn with_header(lines: &str) -> String {
    SCOUT.replace("model: sonnet\n", &format!("model: sonnet\n{lines}\n"))
}

#[test]
fn checks_and_dry_runs_write_nothing_and_other_commits_change_nothing() {
    let (server, sandbox) = installed();
    let lock = sandbox.read(LOCK);
    server.commit(&[("README.md", "# Ours\n")]);
    assert_eq!(item(&sandbox, "upgrade --check", 0)["status"], "up-to-date");
    assert_eq!(item(&sandbox, "upgrade", 0)["status"], "up-to-date");

    let newer = SCOUT.replace("a scout", "our scout");
    server.commit(&[(UPSTREAM, &newer)]);
    assert_eq!(item(&sandbox, "upgrade --check", 1)["status"], "updated");
    assert_mentions(
        &item(&sandbox, "upgrade scout --dry-run", 0)["diff"],
        "+You are our scout.",
    );
    assert_eq!(
        (sandbox.read(INSTALLED).as_str(), sandbox.read(LOCK)),
        (SCOUT, lock)
    );
    assert_mentions(&run(&sandbox, "status").result(0), "update-available");

    assert_eq!(item(&sandbox, "upgrade", 0)["status"], "updated");
    assert!(sandbox.read(INSTALLED) == newer && sandbox.read(LOCK).contains(&server.head()));
    assert!(!run(&sandbox, "status").stdout.contains("update-available"));
}

#[test]
fn edits_survive_one_upgrade_after_another_even_on_neighbouring_lines() {
    let (server, sandbox) = installed();
    let mine = |text: &str| {
        text.replace("tools: Read, Grep", "tools: Read")
            .replace("Last,", "Finally,")
            .replace('\n', "\r\n")
    };
    sandbox.write(INSTALLED, mine(SCOUT));
    let mut theirs = SCOUT.to_owned();
    for (from, to) in [
        ("Looks around", "Explores"),
        ("model: sonnet", "model: haiku"),
    ] {
        theirs = theirs.replace(from, to);
        server.commit(&[(UPSTREAM, &theirs)]);
        assert_eq!(item(&sandbox, "upgrade --replace", 0)["status"], "merged");
        assert_eq!(sandbox.read(INSTALLED), mine(&theirs));
    }
    assert_eq!(item(&sandbox, "upgrade --check", 0)["status"], "up-to-date");
}

#[test]
fn an_edit_of_a_converted_or_renamed_agent_survives() {
    let (server, sandbox) = installed();
    run(&sandbox, "install team/scout --to codex --allow-wider").result(0);
    let role = ".codex/agents/scout.toml";
    sandbox.write(role, sandbox.read(role).replace("Last,", "Finally,"));
    run(&sandbox, "agents rename claude-code:scout ranger").result(0);
    server.commit(&[(UPSTREAM, &SCOUT.replace("a scout", "our scout"))]);

    assert_eq!(
        column(&run(&sandbox, "upgrade").result(0)["items"], "status"),
        json!(["merged", "merged"])
    );
    let (role, renamed) = (sandbox.read(role), sandbox.read(".claude/agents/ranger.md"));
    assert!(
        role.contains("our scout") && role.contains("Finally,"),
        "{role}"
    );
    assert!(
        renamed.contains("our scout") && renamed.contains("name: ranger"),
        "{renamed}"
    );
}

#[test]
fn a_file_that_is_renamed_by_hand_stays_installed() {
    const RENAMED: &str = ".claude/agents/ranger.md";

    for text in [SCOUT.to_owned(), SCOUT.replace("Last,", "Finally,")] {
        let (server, sandbox) = installed();
        fs::remove_file(sandbox.path(INSTALLED)).unwrap();
        sandbox.write(RENAMED, &text);

        for command in ["install", "install team/scout --to claude-code"] {
            let again = item(&sandbox, &format!("{command} --dry-run"), 0);
            assert_eq!(again["status"], "up-to-date");
        }
        server.commit(&[(UPSTREAM, &SCOUT.replace("a scout", "our scout"))]);
        assert_eq!(item(&sandbox, "upgrade scout", 0)["name"], "ranger");
        assert_eq!(sandbox.read(RENAMED), text.replace("a scout", "our scout"));
        assert!(sandbox.read(LOCK).contains("ranger"));

        item(&sandbox, "uninstall scout", 0);
        assert!(!sandbox.path(RENAMED).exists() && !sandbox.path(INSTALLED).exists());
    }
}

#[test]
fn a_converted_agent_keeps_its_name_however_often_its_file_is_renamed() {
    for (tool, file) in [
        ("codex", ".codex/agents/NAME.toml"),
        ("github-copilot", ".github/agents/NAME.agent.md"),
        ("opencode", ".opencode/agents/NAME.md"),
    ] {
        let (server, sandbox) = added();
        run(
            &sandbox,
            &format!("install team/scout --to {tool} --allow-wider"),
        )
        .result(0);
        let path = |name| file.replace("NAME", name);
        let mut expected = sandbox.read(&path("scout"));

        for (old, new, edit) in [("scout", "one", "Last,"), ("one", "two", "First,")] {
            expected = expected.replace(edit, &edit.to_uppercase());
            fs::remove_file(sandbox.path(&path(old))).unwrap();
            sandbox.write(&path(new), &expected);
            assert_eq!(item(&sandbox, "upgrade", 0)["name"], new, "{tool}");
        }
        server.commit(&[(UPSTREAM, &SCOUT.replace("the tests", "the docs"))]);
        assert_eq!(item(&sandbox, "upgrade scout", 0)["status"], "merged");
        expected = expected.replace("the tests", "the docs");
        assert_eq!(sandbox.read(&path("two")), expected);

        fs::remove_file(sandbox.path(&path("two"))).unwrap();
        item(&sandbox, "install", 0);
        assert!(!sandbox.read(&path("two")).contains("two"), "{tool}");
    }
}

#[test]
fn an_agent_can_be_renamed_after_its_file() {
    let (server, sandbox) = installed();
    let moved = sandbox.path(".claude/agents/mine.md");
    fs::rename(sandbox.path(INSTALLED), moved).unwrap();

    run(&sandbox, "agents rename scout ranger").result(0);

    server.commit(&[(UPSTREAM, &SCOUT.replace("a scout", "our scout"))]);
    assert_eq!(item(&sandbox, "upgrade ranger", 0)["status"], "merged");
}

#[test]
fn a_renamed_file_stays_installed_when_another_agent_takes_its_old_name() {
    let (_server, sandbox) = added();
    let other = GitServer::start(&[(UPSTREAM, &agent("scout", "Finds typos", ""))]);
    sandbox.ok(&["collections", "add", &other.url(), "--name", "other"]);
    run(&sandbox, "install team/scout --to opencode").result(0);
    let path = |name| sandbox.path(&format!(".opencode/agents/{name}.md"));
    fs::rename(path("scout"), path("ranger")).unwrap();

    run(&sandbox, "install other/scout --to opencode --allow-wider").result(0);

    let items = &run(&sandbox, "upgrade").result(0)["items"];
    assert_eq!(column(items, "collection"), json!(["team", "other"]));
    assert_eq!(item(&sandbox, "uninstall scout", 0)["collection"], "other");
    assert!(path("ranger").exists());
}

#[test]
fn the_users_own_agent_is_not_taken_for_an_installed_one_that_is_gone() {
    let adapted = SCOUT.replace("name: scout", "name: mine");
    let namesake =
        "---\nname: scout\ndescription: Looks around the project\n---\n\nSpell every word.\n";
    for text in [&adapted, namesake] {
        let (_server, sandbox) = installed();
        fs::remove_file(sandbox.path(INSTALLED)).unwrap();
        sandbox.write(".claude/agents/mine.md", text);

        let removed = item(&sandbox, "uninstall scout", 0);

        assert_mentions(&removed["notes"], "only its record is removed");
        assert_eq!(sandbox.read(".claude/agents/mine.md"), text);
    }
}

#[test]
fn a_conflict_loses_neither_side() {
    let (server, sandbox) = installed();
    let (mine, theirs) = (
        SCOUT.replace("a scout", "my scout"),
        SCOUT.replace("a scout", "our scout"),
    );
    sandbox.write(INSTALLED, &mine);
    server.commit(&[(UPSTREAM, &theirs)]);
    let lock = sandbox.read(LOCK);
    for _ in 0..2 {
        let conflict = item(&sandbox, "upgrade", 1);
        assert_eq!(conflict["status"], "conflict");
        assert_mentions(&conflict["diff"], "+You are our scout.");
        assert_eq!(
            (&sandbox.read(INSTALLED), &sandbox.read(LOCK)),
            (&mine, &lock)
        );
    }
    assert_eq!(item(&sandbox, "upgrade --replace", 0)["status"], "updated");
    assert_eq!(sandbox.read(INSTALLED), theirs);
    run(&sandbox, "agents restore claude-code:scout --version 1").result(0);
    assert_eq!(sandbox.read(INSTALLED), mine);
}

#[test]
fn keeping_my_side_of_a_conflict_takes_upstreams_other_changes() {
    let (server, sandbox) = installed();
    let mine = SCOUT.replace("a scout", "my scout");
    sandbox.write(INSTALLED, &mine);
    for last in ["Last,", "Finally,"] {
        let theirs = SCOUT.replace("a scout", &format!("the scout of {last}"));
        server.commit(&[(
            UPSTREAM,
            &theirs.replace("Last, report", &format!("{last} report")),
        )]);
        assert_eq!(item(&sandbox, "upgrade --keep-mine", 0)["status"], "merged");
        assert_eq!(sandbox.read(INSTALLED), mine.replace("Last,", last));
        assert_eq!(item(&sandbox, "upgrade --check", 0)["status"], "up-to-date");
    }
}

#[test]
fn a_merge_that_repeats_a_key_is_a_conflict() {
    let (server, sandbox) = installed();
    let mine = SCOUT.replace("name: scout\n", "name: scout\nmaxTurns: 3\n");
    sandbox.write(INSTALLED, &mine);
    server.commit(&[(UPSTREAM, &with_header("maxTurns: 90"))]);
    assert_mentions(
        &item(&sandbox, "upgrade", 1)["diagnostics"],
        "do not fit together",
    );
    assert_eq!(sandbox.read(INSTALLED), mine);
}

#[test]
fn a_widening_is_blocked_until_it_is_allowed() {
    let (server, sandbox) = installed();
    run(&sandbox, "install team/scout --to opencode").result(0);
    let converted = sandbox.read(".opencode/agents/scout.md");
    for (wider, gain) in [
        (SCOUT.replace("Read, Grep", "Read, Grep, Bash"), "Bash"),
        (
            SCOUT.replace("Read, Grep", "Read, Grep, mcp__db__query"),
            "mcp__db__query",
        ),
        (SCOUT.replace("tools: Read, Grep\n", ""), "every tool"),
    ] {
        server.commit(&[(UPSTREAM, &wider)]);
        let blocked = run(&sandbox, "upgrade --accept-risks --replace").result(1);
        assert_eq!(blocked["items"][0]["status"], "blocked", "{gain}");
        assert_eq!(
            sandbox.read(".opencode/agents/scout.md"),
            converted,
            "{gain}"
        );
        assert_mentions(&blocked["items"][0]["gains"], gain);
        assert_eq!(sandbox.read(INSTALLED), SCOUT);
    }
    run(&sandbox, "upgrade --allow-wider").result(0);
    server.commit(&[(UPSTREAM, SCOUT)]);
    assert_eq!(
        column(&run(&sandbox, "upgrade").result(0)["items"], "status"),
        json!(["updated", "updated"])
    );
}

#[test]
fn a_new_or_changed_hook_is_blocked_and_an_accepted_one_is_not() {
    let (server, sandbox) = installed();
    let hooked = |command: &str| {
        with_header(&format!(
            "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: {command}"
        ))
    };
    for command in ["echo one", "echo two"] {
        server.commit(&[(UPSTREAM, &hooked(command))]);
        assert_eq!(
            item(&sandbox, "upgrade --allow-wider", 1)["risks"],
            json!(["runs-hooks"])
        );
        assert!(!sandbox.read(INSTALLED).contains(command));
        item(&sandbox, "upgrade --accept-risks", 0);
    }
    server.commit(&[(
        UPSTREAM,
        &hooked("echo two").replace("a scout", "our scout"),
    )]);
    assert_eq!(item(&sandbox, "upgrade", 0)["status"], "updated");
}

#[test]
fn a_rename_upstream_is_followed_and_a_deletion_leaves_the_file() {
    let (server, sandbox) = installed();
    sandbox.write(INSTALLED, SCOUT.replace("Last,", "Finally,"));
    fs::remove_file(server.files.path(UPSTREAM)).unwrap();
    server.commit(&[(
        "field/ranger.md",
        &SCOUT.replace("name: scout", "name: ranger"),
    )]);
    let renamed = item(&sandbox, "upgrade", 0);
    assert_eq!(renamed["status"], "merged");
    assert_eq!(
        renamed["notes"],
        json!([
            "upstream has renamed agents/scout.md to field/ranger.md",
            "it is now called `ranger`"
        ])
    );

    let kept = sandbox.read(INSTALLED);
    fs::remove_file(server.files.path("field/ranger.md")).unwrap();
    server.commit(&[]);
    let gone = item(&sandbox, "upgrade", 0);
    assert_eq!(gone["status"], "gone");
    assert_mentions(&gone["notes"], "deleted field/ranger.md");
    assert!(kept.contains("Finally,") && sandbox.read(INSTALLED) == kept);
}

#[test]
fn a_force_push_is_explained_and_loses_no_edit() {
    let (server, sandbox) = installed();
    let untouched = clone_of(&sandbox, &[LOCK, INSTALLED]);
    let mine = SCOUT.replace("Last,", "Finally,");
    sandbox.write(INSTALLED, &mine);
    let (edited, empty) = (
        clone_of(&sandbox, &[LOCK, INSTALLED]),
        clone_of(&sandbox, &[LOCK]),
    );
    server.force_push(&[(UPSTREAM, &SCOUT.replace("a scout", "our scout"))]);

    // Only the first still has the pinned commit to merge from.
    for (project, code, status) in [
        (&sandbox, 0, "merged"),
        (&untouched, 0, "updated"),
        (&edited, 1, "conflict"),
    ] {
        let upgraded = item(project, "upgrade", code);
        assert_eq!(upgraded["status"], status);
        assert_mentions(&upgraded["notes"], "force-pushed");
    }
    assert_eq!(edited.read(INSTALLED), mine);
    assert_mentions(&item(&empty, "install", 1)["diagnostics"], "force-push");
    assert_eq!(item(&empty, "upgrade --replace", 0)["status"], "installed");
}

#[test]
fn a_deleted_file_is_not_written_back_by_an_upgrade() {
    let (server, sandbox) = installed();
    fs::remove_file(sandbox.path(INSTALLED)).unwrap();
    server.commit(&[(UPSTREAM, &SCOUT.replace("a scout", "our scout"))]);
    assert_mentions(
        &item(&sandbox, "upgrade", 1)["diagnostics"],
        "its file is missing",
    );
    assert_eq!(item(&sandbox, "uninstall scout", 0)["status"], "removed");
}

#[test]
fn only_install_advises_a_model_map() {
    let (server, sandbox) = super::added();
    let installed = sandbox.run(&["install", "team/scout", "--to", "gemini-cli"]);
    assert!(installed.stdout.contains("--model-map"), "{installed:#?}");

    server.commit(&[(UPSTREAM, &SCOUT.replace("a scout", "our scout"))]);
    let upgraded = sandbox.run(&["upgrade"]).stdout;
    assert!(upgraded.contains("the model is lost"), "{upgraded}");
    assert!(!upgraded.contains("--model-map"), "{upgraded}");
}
