//! Adding, updating and removing collections, and what a failed fetch leaves.

use std::fs;
use std::process::Stdio;

use rolecall_tests::git_server::{Behavior, GitServer, PASSWORD};
use rolecall_tests::{Sandbox, agent, wait_for};
use serde_json::json;

use super::{INSTALLED, SCOUT, UPSTREAM, added, assert_mentions, installed, item, references, run};

#[track_caller]
fn assert_last_good_state(sandbox: &Sandbox, commit: &str) {
    assert_eq!(
        run(sandbox, "collections list").result(0)[0]["commit"],
        commit
    );
    assert_eq!(
        references(sandbox, "agents search collection:team looks"),
        ["team/scout"]
    );
    assert_eq!(sandbox.read(INSTALLED), SCOUT);
}

#[test]
fn a_collection_is_added_updated_and_removed() {
    let (server, sandbox) = installed();
    let listed = &run(&sandbox, "collections list").result(0)[0];
    assert_eq!(
        ["name", "url", "ref", "commit", "agents"].map(|key| listed[key].clone()),
        [
            json!("team"),
            json!(server.url()),
            json!(null),
            json!(server.head()),
            json!(1)
        ]
    );
    server.commit(&[("agents/guide.md", &agent("guide", "Shows the way", ""))]);
    assert_eq!(
        references(&sandbox, "agents list collection:team"),
        ["team/scout"]
    );
    let updated = &run(&sandbox, "collections update").result(0)[0];
    assert_eq!(
        json!([updated["agents"], updated["rewritten"]]),
        json!([2, false])
    );
    assert_eq!(
        references(&sandbox, "agents search collection:team way"),
        ["team/guide"]
    );

    server.force_push(&[]);
    assert_eq!(
        run(&sandbox, "collections update team").result(0)[0]["rewritten"],
        true
    );
    run(&sandbox, "collections remove team").result(0);
    assert_eq!(
        run(&sandbox, "agents list collection:all").result(0),
        json!([])
    );
    server.commit(&[(UPSTREAM, &SCOUT.replace("a scout", "our scout"))]);
    assert_eq!(item(&sandbox, "upgrade", 0)["status"], "updated");
}

#[test]
fn a_ref_is_followed_and_only_its_last_commit_is_fetched() {
    let server = GitServer::start(&[(UPSTREAM, "An early draft.\n")]);
    let draft = server.head();
    server.commit(&[(UPSTREAM, SCOUT)]);
    server
        .files
        .git(&["tag", "--annotate", "--message=One", "v1"]);
    let tagged = server.head();
    server.commit(&[("agents/guide.md", &agent("guide", "Shows the way", ""))]);

    let mut sandbox = Sandbox::new();
    sandbox.set_var("XDG_CACHE_HOME", sandbox.root().join("cache"));
    for (name, wanted) in [("tag", "v1"), ("commit", &tagged)] {
        let added = sandbox.ok(&[
            "collections",
            "add",
            &server.url(),
            "--name",
            name,
            "--ref",
            wanted,
        ]);
        assert_eq!(
            json!([added["commit"], added["agents"]]),
            json!([tagged, 1])
        );
    }
    let mut files = walkdir::WalkDir::new(sandbox.root()).into_iter().flatten();
    let repository = files
        .find(|entry| entry.file_name() == "shallow")
        .unwrap()
        .into_path();
    let mut git = sandbox.program("git");
    git.env("GIT_DIR", repository.parent().unwrap())
        .args(["cat-file", "-e", &draft]);
    assert!(!git.status().unwrap().success());
    assert_mentions(
        &sandbox.error(&[
            "collections",
            "add",
            &server.url(),
            "--name",
            "x",
            "--ref",
            "v9",
        ]),
        "v9",
    );
}

#[test]
fn owner_and_repository_mean_github_through_the_users_own_git() {
    let server = GitServer::start(&[(UPSTREAM, SCOUT)]);
    let sandbox = Sandbox::new();
    let redirect = format!(
        "[url \"{}\"]\ninsteadOf = https://github.com/acme/helpers\n",
        server.url()
    );
    sandbox.write("~/.gitconfig", redirect);
    for _ in 0..2 {
        let added = run(&sandbox, "collections add acme/helpers").result(0);
        assert_eq!(
            json!([added["name"], added["url"]]),
            json!(["helpers", "https://github.com/acme/helpers"])
        );
    }
}

#[test]
fn a_failing_or_unreachable_host_leaves_the_last_good_state() {
    let (server, sandbox) = installed();
    let commit = server.head();
    server.commit(&[(UPSTREAM, "Something else.\n")]);
    server.behave(Behavior::Fails);
    assert_mentions(
        &run(&sandbox, "collections update").result(1),
        "cannot fetch",
    );

    // Connections to this port are refused for as long as the socket is bound and does not listen.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let redirect = format!(
        "[url \"http://{}/\"]\ninsteadOf = {}\n",
        closed.local_addr().unwrap(),
        server.url()
    );
    sandbox.write("~/.gitconfig", redirect);
    assert_mentions(&item(&sandbox, "upgrade", 1)["diagnostics"], "cannot fetch");
    assert_last_good_state(&sandbox, &commit);
    assert_eq!(
        item(&sandbox, "install team/scout --to opencode", 0)["status"],
        "installed"
    );
}

#[test]
#[cfg(unix)]
fn a_login_is_never_asked_for_without_a_terminal() {
    let (server, mut sandbox) = installed();
    let asked = sandbox.root().join("asked");
    let script = sandbox.write(
        "~/askpass",
        format!("#!/bin/sh\ntouch '{}'\n", asked.display()),
    );
    fs::set_permissions(&script, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    sandbox.set_var("GIT_ASKPASS", &script);
    sandbox.set_var("SSH_ASKPASS", &script);
    server.behave(Behavior::NeedsLogin);
    assert_mentions(
        &run(&sandbox, "collections update").result(1),
        "needs a login",
    );
    assert!(!asked.exists());
    assert_last_good_state(&sandbox, &server.head());
}

#[test]
fn credentials_in_a_url_are_used_once_and_never_stored_or_printed() {
    let server = GitServer::start(&[(UPSTREAM, SCOUT)]);
    server.behave(Behavior::NeedsLogin);
    let sandbox = Sandbox::new();
    sandbox.write(
        "~/.gitconfig",
        "[credential]\nhelper = store\n[core]\nlogAllRefUpdates = always\n",
    );
    let with_login = |login: &str| server.url().replace("://", &format!("://{login}@"));
    let runs = [
        sandbox.run(&["collections", "add", &with_login(PASSWORD)]),
        sandbox.run(&[
            "collections",
            "add",
            &with_login(&format!("bob:{PASSWORD}")),
        ]),
        sandbox.run(&[
            "collections",
            "add",
            &with_login(PASSWORD).replace("http", "odd"),
        ]),
        sandbox.run(&[
            "collections",
            "add",
            &with_login(&format!("ada:{PASSWORD}")),
            "--name",
            "team",
        ]),
        run(&sandbox, "install team/scout --to claude-code"),
        run(&sandbox, "collections list"),
    ];
    assert_eq!(
        runs.each_ref().map(|it| it.code.unwrap()),
        [1, 1, 1, 0, 0, 0],
        "{runs:#?}"
    );
    assert!(!format!("{runs:?}").contains(PASSWORD), "{runs:#?}");
    for entry in walkdir::WalkDir::new(sandbox.root()) {
        let path = entry.unwrap().into_path();
        let bytes = fs::read(&path).unwrap_or_default();
        assert!(
            !String::from_utf8_lossy(&bytes).contains(PASSWORD),
            "{}",
            path.display()
        );
    }
}

#[test]
fn a_kill_in_the_middle_of_a_fetch_leaves_the_last_good_state() {
    let (server, sandbox) = installed();
    let commit = server.head();
    let noise: String = (0..40_000_u64)
        .map(|n| format!("{:x}\n", n.wrapping_mul(0x9E37_79B9_7F4A_7C15)))
        .collect();
    server.commit(&[
        ("noise.txt", &noise),
        (UPSTREAM, &SCOUT.replace("a scout", "our scout")),
    ]);
    server.behave(Behavior::Stalls);
    let mut child = sandbox
        .command(&["upgrade"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    wait_for("half of the pack is sent", || {
        (server.behavior() == Behavior::HasStalled).then_some(())
    });
    assert_last_good_state(&sandbox, &commit);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_last_good_state(&sandbox, &commit);

    server.behave(Behavior::Serves);
    assert_eq!(item(&sandbox, "upgrade", 0)["status"], "updated");
}

#[test]
fn a_deleted_cache_is_explained_and_fetched_again() {
    let (_server, sandbox) = added();
    let row = &run(&sandbox, "agents list collection:team").result(0)[0];
    let mut folders = std::path::Path::new(row["sourcePath"].as_str().unwrap()).ancestors();
    let snapshots = folders
        .find(|folder| folder.ends_with("collections"))
        .unwrap();
    fs::remove_dir_all(snapshots).unwrap();
    assert_eq!(
        references(&sandbox, "agents list collection:team"),
        ["team/scout"]
    );

    fs::remove_dir_all(snapshots.parent().unwrap()).unwrap();
    assert_mentions(
        &run(&sandbox, "agents list collection:team").error(1),
        "collections update team",
    );
    run(&sandbox, "collections update team").result(0);
    assert_eq!(
        references(&sandbox, "agents list collection:team"),
        ["team/scout"]
    );
}

#[test]
fn a_session_cannot_fetch() {
    let (server, mut sandbox) = installed();
    sandbox.set_var("ROLECALL_SESSION", "some-session");
    assert_eq!(
        sandbox.error(&["collections", "add", &server.url()])["code"],
        "forbidden"
    );
    assert_mentions(&item(&sandbox, "upgrade", 1), "a session cannot fetch");
}
