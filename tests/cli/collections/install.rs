//! Installing, restoring from the lock file, and uninstalling.

use std::fs;

use rolecall_tests::git_server::Behavior;
use rolecall_tests::{agent, column};
use serde_json::json;

use super::{
    INSTALLED, LOCK, SCOUT, UPSTREAM, added, added_locally, assert_mentions, clone_of, installed,
    item, run,
};

#[test]
fn an_agent_is_copied_for_its_own_tool_and_converted_for_others() {
    let (server, sandbox) = added();
    assert_eq!(
        item(&sandbox, "install team/scout --to claude-code --dry-run", 0)["status"],
        "installed"
    );
    assert!(!sandbox.path(".claude").exists() && !sandbox.path(LOCK).exists());

    let command = "install team/scout --to claude-code,opencode,codex";
    let statuses =
        |words: &str, code| column(&run(&sandbox, words).result(code)["items"], "status");
    assert_eq!(
        statuses(command, 1),
        json!(["installed", "installed", "blocked"])
    );
    assert_eq!(sandbox.read(INSTALLED), SCOUT);
    assert!(
        sandbox.read(".opencode/agents/scout.md").contains("deny")
            && !sandbox.path(".codex").exists()
    );
    assert_eq!(
        statuses(&format!("{command} --allow-wider"), 0),
        json!(["up-to-date", "up-to-date", "installed"])
    );
    assert_eq!(statuses(command, 0), json!(vec!["up-to-date"; 3]));

    let lock = sandbox.read(LOCK);
    for pinned in [
        server.url(),
        server.head(),
        UPSTREAM.to_owned(),
        rolecall_formats::digest::of_bytes(SCOUT),
    ] {
        assert!(lock.contains(&pinned), "{lock}");
    }
}

#[test]
fn an_agent_that_is_installed_for_several_tools_is_one_agent_until_a_file_is_edited() {
    let (_server, sandbox) = added();
    run(&sandbox, "install team/scout --to opencode,claude-code").result(0);
    let lines = || {
        sandbox
            .run(&["agents", "list"])
            .stdout
            .matches("Looks around")
            .count()
    };
    assert_eq!(lines(), 1);
    let explained = run(&sandbox, "agents explain scout").result(0);
    assert_eq!(explained["sourcePath"], json!(sandbox.path(INSTALLED)));
    sandbox.write(INSTALLED, format!("{SCOUT}Mine.\n"));
    assert_eq!(lines(), 2);
}

#[test]
fn a_chosen_model_lasts_through_an_upgrade_and_in_a_clone() {
    let (server, sandbox) = added();
    let (role, command) = (
        ".codex/agents/scout.toml",
        "install team/scout --to codex --allow-wider",
    );
    assert_mentions(
        &json!(sandbox.run(&command.split(' ').collect::<Vec<_>>()).stdout),
        "--model-map",
    );
    assert_eq!(
        item(
            &sandbox,
            &format!("{command} --model-map sonnet=codex:gpt-mine"),
            0
        )["status"],
        "updated"
    );
    server.commit(&[(UPSTREAM, &SCOUT.replace("a scout", "our scout"))]);
    assert_eq!(item(&sandbox, "upgrade", 0)["status"], "updated");
    let clone = clone_of(&sandbox, &[LOCK]);
    item(&clone, "install", 0);
    assert!(clone.read(role).contains("gpt-mine") && clone.read(role) == sandbox.read(role));
}

#[test]
fn a_file_of_the_users_own_is_not_overwritten_or_rivalled() {
    let (_server, sandbox) = added();
    let mine = agent("scout", "My own", "");
    sandbox.write(".claude/agents/mine.md", &mine);
    assert_mentions(
        &item(&sandbox, "install team/scout --to claude-code --replace", 1),
        "mine.md",
    );

    fs::rename(
        sandbox.path(".claude/agents/mine.md"),
        sandbox.path(INSTALLED),
    )
    .unwrap();
    assert_eq!(
        item(&sandbox, "install team/scout --to claude-code", 1)["status"],
        "conflict"
    );
    assert_eq!(sandbox.read(INSTALLED), mine);
    assert_eq!(
        item(&sandbox, "install team/scout --to claude-code --replace", 0)["status"],
        "installed"
    );
    run(&sandbox, "undo").result(0);
    assert!(sandbox.read(INSTALLED) == mine && !sandbox.path(LOCK).exists());
}

#[test]
fn each_risk_is_blocked_until_it_is_accepted_and_a_lock_file_cannot_accept_it() {
    let hook =
        "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: echo done";
    let risky = [
        ("hook", agent("hook", "Has a hook", hook)),
        (
            "bypass",
            agent("bypass", "Never asks", "permissionMode: bypassPermissions"),
        ),
        (
            "server",
            agent(
                "server",
                "Starts one",
                "mcpServers:\n  - db:\n      command: db-server",
            ),
        ),
        (
            "hidden",
            agent("hidden", "Looks plain", "") + "\u{E0068}\u{E0069}\n",
        ),
    ];
    let files: Vec<_> = risky
        .iter()
        .map(|(name, text)| (format!("agents/{name}.md"), text))
        .collect();
    let files: Vec<_> = files
        .iter()
        .map(|(path, text)| (path.as_str(), text.as_str()))
        .collect();
    let (_upstream, sandbox, _) = added_locally(&files);
    for (name, text) in &risky {
        let command = format!("install team/{name} --to claude-code --allow-wider");
        assert_mentions(
            &item(&sandbox, &command, 1)["diagnostics"],
            "--accept-risks",
        );
        item(&sandbox, &format!("{command} --accept-risks"), 0);
        assert_eq!(sandbox.read(&format!(".claude/agents/{name}.md")), *text);
    }
    let clone = clone_of(&sandbox, &[LOCK]);
    assert_eq!(
        column(&run(&clone, "install").result(1)["items"], "status"),
        json!(vec!["blocked"; 4])
    );
    run(&clone, "install --accept-risks").result(0);
}

#[test]
fn a_clone_restores_the_same_bytes_and_can_upgrade() {
    for behavior in [Behavior::Serves, Behavior::IsOld] {
        let (server, sandbox) = installed();
        run(&sandbox, "install team/scout --to codex --allow-wider").result(0);
        server.commit(&[(UPSTREAM, &SCOUT.replace("a scout", "our scout"))]);
        server.behave(behavior);

        let clone = clone_of(&sandbox, &[LOCK]);
        assert_eq!(
            column(&run(&clone, "install").result(0)["items"], "status"),
            json!(vec!["installed"; 2])
        );
        for path in [INSTALLED, ".codex/agents/scout.toml", LOCK] {
            assert_eq!(clone.read(path), sandbox.read(path));
        }
        clone.write(INSTALLED, SCOUT.replace("Last,", "Finally,"));
        let upgraded = run(&clone, "upgrade").result(0);
        assert_eq!(
            column(&upgraded["items"], "status"),
            json!(["merged", "updated"])
        );
        assert_eq!(column(&upgraded["items"], "notes"), json!([[], []]));
        assert_eq!(
            clone.read(INSTALLED),
            SCOUT
                .replace("Last,", "Finally,")
                .replace("a scout", "our scout")
        );
    }
}

#[test]
fn restoring_leaves_edits_alone_and_needs_no_network_for_files_that_are_there() {
    let (server, sandbox) = installed();
    sandbox.write(INSTALLED, format!("{SCOUT}Mine.\n"));
    server.behave(Behavior::Fails);
    let clone = clone_of(&sandbox, &[LOCK, INSTALLED]);
    assert_mentions(&item(&clone, "install", 0), "local edits");
    assert_eq!(
        item(&sandbox, "install team/scout --to claude-code", 0)["status"],
        "up-to-date"
    );
    assert!(sandbox.read(INSTALLED).ends_with("Mine.\n"));
    item(&sandbox, "install --replace", 0);
    assert_eq!(sandbox.read(INSTALLED), SCOUT);
}

#[test]
fn uninstalling_keeps_the_file_in_history() {
    let (_server, sandbox) = installed();
    run(&sandbox, "install team/scout --to opencode").result(0);
    run(&sandbox, "install team/scout --to claude-code --scope user").result(0);
    sandbox.write(INSTALLED, format!("{SCOUT}Mine.\n"));

    assert_eq!(
        item(&sandbox, "uninstall opencode:scout", 0)["status"],
        "removed"
    );
    assert_eq!(item(&sandbox, "uninstall scout", 0)["scope"], "project");
    assert!(!sandbox.path(INSTALLED).exists() && !sandbox.read(LOCK).contains("scout"));
    assert_eq!(sandbox.read("~/.claude/agents/scout.md"), SCOUT);
    assert_eq!(item(&sandbox, "uninstall team/scout", 0)["scope"], "user");
    assert_eq!(
        run(&sandbox, "uninstall scout").error(1)["code"],
        "not-found"
    );

    let sql = "SELECT count(*) FROM history_content WHERE CAST(bytes AS TEXT) LIKE '%Mine.%'";
    assert_eq!(
        sandbox.database().query_row(sql, [], |row| row.get(0)),
        Ok(1)
    );
}

#[test]
fn an_installed_agent_reaches_other_tools_through_sync() {
    let (server, sandbox) = installed();
    run(&sandbox, "sync --from claude-code --to opencode").result(0);
    assert!(
        sandbox
            .read(".opencode/agents/scout.md")
            .contains("You are a scout.")
    );
    server.commit(&[(UPSTREAM, &SCOUT.replace("a scout", "our scout"))]);
    item(&sandbox, "upgrade", 0);
    run(&sandbox, "sync").result(0);
    assert!(
        sandbox
            .read(".opencode/agents/scout.md")
            .contains("You are our scout.")
    );
    item(&sandbox, "uninstall scout", 0);
    run(&sandbox, "sync").result(0);
    assert!(!sandbox.path(".opencode/agents/scout.md").exists());
}
