//! A repository or a lock file that is made to run something, or to write or read outside its folders.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use rolecall_tests::{Run, Sandbox, agent, column};
use serde_json::json;

use super::{
    INSTALLED, LOCK, SCOUT, UPSTREAM, add_folder, assert_mentions, installed, item, references, run,
};

/// A script in the sandbox, and the file that running it would create.
fn tripwire(sandbox: &Sandbox, name: &str) -> (PathBuf, PathBuf) {
    let mark = sandbox.root().join("was-run");
    let script = sandbox.write(name, format!("#!/bin/sh\ntouch '{}'\n", mark.display()));
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
    (script, mark)
}

/// Runs git with `input`, and gives the line that it prints.
fn plumb(repository: &Sandbox, arguments: &[&str], input: impl AsRef<[u8]>) -> String {
    let input = fs::File::open(repository.write("~/input", input)).unwrap();
    let run = Run::from(
        repository
            .program("git")
            .args(arguments)
            .stdin(input)
            .output()
            .unwrap(),
    );
    assert_eq!(run.code, Some(0), "{run:#?}");
    run.stdout.trim().to_owned()
}

fn commit_tree(repository: &Sandbox, tree: &str) {
    let commit = repository.git(&["commit-tree", "-m", "Made", tree]);
    repository.git(&["update-ref", "HEAD", commit.trim()]);
}

#[test]
fn links_submodules_filters_hooks_and_huge_files_take_no_effect() {
    let (upstream, sandbox) = (Sandbox::new(), Sandbox::new());
    let (script, mark) = tripwire(&sandbox, "~/hooks/reference-transaction");
    let private = sandbox.write("~/private/secret.md", agent("secret", "Is private", ""));
    upstream.write(UPSTREAM, SCOUT);
    upstream.write(
        "agents/huge.md",
        agent("huge", "Is too large", "") + &"x".repeat(2 << 20),
    );
    upstream.write(".gitattributes", "* filter=trap eol=crlf\n");
    upstream.write(
        ".gitmodules",
        format!(
            "[submodule \"more\"]\npath = more\nurl = ext::{}\n",
            script.display()
        ),
    );
    symlink(&private, upstream.path("agents/link.md")).unwrap();
    symlink(private.parent().unwrap(), upstream.path("linked")).unwrap();
    upstream.make_repository();
    let submodule = format!(
        "160000,{},more",
        upstream.git(&["rev-parse", "HEAD"]).trim()
    );
    upstream.git(&["update-index", "--add", "--cacheinfo", &submodule]);
    upstream.git(&["commit", "-m", "More"]);
    let (script, hooks) = (script.display(), sandbox.path("~/hooks"));
    let settings = format!(
        "[filter \"trap\"]\nsmudge = {script}\n[core]\nhooksPath = {}\n",
        hooks.display()
    );
    sandbox.write(
        "~/.gitconfig",
        settings + "[submodule]\nrecurse = true\n[protocol]\nallow = always\n",
    );

    let added = add_folder(&sandbox, &upstream).result(0);
    assert_eq!(
        column(&added["skipped"], "path"),
        json!(["agents/huge.md", "agents/link.md", "linked", "more"])
    );
    assert_eq!(
        references(&sandbox, "agents list collection:team"),
        ["team/scout"]
    );
    item(&sandbox, "install team/scout --to claude-code", 0);
    assert_eq!(sandbox.read(INSTALLED), SCOUT);

    fs::remove_file(upstream.path(UPSTREAM)).unwrap();
    symlink(&private, upstream.path(UPSTREAM)).unwrap();
    upstream.git(&["commit", "--all", "-m", "Link"]);
    assert_mentions(&item(&sandbox, "upgrade", 1)["diagnostics"], "it is a link");
    assert!(sandbox.read(INSTALLED) == SCOUT && !mark.exists());
}

#[test]
fn paths_and_names_cannot_leave_their_folders() {
    let (upstream, sandbox) = (Sandbox::new(), Sandbox::new());
    upstream.git(&["init"]);
    let blob = |text: &str| plumb(&upstream, &["hash-object", "-w", "--stdin"], text);
    let escaped = format!(
        "100644 blob {}\tescaped.md\n",
        blob(&agent("escaped", "Gets out", ""))
    );
    let mut tree = plumb(&upstream, &["mktree"], escaped);
    for _ in 0..4 {
        tree = plumb(&upstream, &["mktree"], format!("040000 tree {tree}\t..\n"));
    }
    let named = blob(&agent("../../../outside", "Has a path for a name", ""));
    commit_tree(
        &upstream,
        &plumb(
            &upstream,
            &["mktree"],
            format!("040000 tree {tree}\t..\n100644 blob {named}\ta.md\n"),
        ),
    );

    assert_mentions(
        &add_folder(&sandbox, &upstream).result(0)["skipped"],
        "leads out of its folder",
    );
    let written = item(&sandbox, "install team/outside --to opencode", 0);
    assert_eq!(
        written["destinationPath"],
        json!(sandbox.path(".opencode/agents/outside.md"))
    );
    let mut everything = walkdir::WalkDir::new(sandbox.root()).into_iter().flatten();
    assert!(everything.all(|entry| entry.file_name() != "escaped.md"));
}

#[test]
fn a_repository_past_a_limit_is_refused() {
    let (upstream, sandbox) = (Sandbox::new(), Sandbox::new());
    upstream.git(&["init"]);
    let mut entry = format!(
        "100644 blob {}",
        plumb(&upstream, &["hash-object", "-w", "--stdin"], SCOUT)
    );
    for _ in 0..9 {
        let listing: String = (0..10).map(|n| format!("{entry}\t{n}.md\n")).collect();
        entry = format!("040000 tree {}", plumb(&upstream, &["mktree"], listing));
    }
    commit_tree(&upstream, entry.rsplit(' ').next().unwrap());
    assert_mentions(&add_folder(&sandbox, &upstream).error(1), "100,000 files");

    // Stored and sent without compression, these zeros are as large on the wire as they are here.
    upstream.git(&["config", "core.compression", "0"]);
    upstream.git(&["config", "core.bigFileThreshold", "1m"]);
    fs::File::create(upstream.path("large.bin"))
        .unwrap()
        .set_len(520 << 20)
        .unwrap();
    upstream.git(&["add", "large.bin"]);
    commit_tree(&upstream, upstream.git(&["write-tree"]).trim());
    assert_mentions(&add_folder(&sandbox, &upstream).error(1), "512 MiB");
    let files = walkdir::WalkDir::new(sandbox.root()).into_iter().flatten();
    assert!(
        files
            .map(|entry| entry.metadata().unwrap().len())
            .sum::<u64>()
            < 10 << 20
    );
}

#[test]
fn an_address_that_would_run_a_program_is_refused_as_typed_and_in_a_lock_file() {
    let (server, mut sandbox) = installed();
    let (script, mark) = tripwire(&sandbox, "~/bin/git-remote-trap");
    sandbox.set_var(
        "PATH",
        format!("{}:/usr/bin:/bin", script.parent().unwrap().display()),
    );
    sandbox.write("~/.gitconfig", "[protocol]\nallow = always\n");
    let (script, lock) = (script.display(), sandbox.read(LOCK));
    fs::remove_file(sandbox.path(INSTALLED)).unwrap();
    for url in [
        format!("ext::{script}"),
        format!("--upload-pack={script}"),
        format!("ssh://-oProxyCommand={script}/x"),
        "trap::x".to_owned(),
        "trap://x".to_owned(),
    ] {
        assert_mentions(
            &sandbox
                .run(&["--json", "collections", "add", "--", &url])
                .error(1),
            "will not fetch",
        );
        sandbox.write(LOCK, lock.replace(&server.url(), &url));
        for command in ["install", "upgrade --replace"] {
            assert_mentions(&item(&sandbox, command, 1)["diagnostics"], "will not fetch");
        }
    }
    let option = format!("--ref=--upload-pack={script}");
    assert_mentions(
        &sandbox.error(&["collections", "add", &server.url(), "--name=x", &option]),
        "not the name of a branch",
    );
    assert!(!mark.exists() && !sandbox.path(INSTALLED).exists());
}

#[test]
fn a_lock_file_cannot_choose_what_is_read_written_or_deleted() {
    let (server, sandbox) = installed();
    let lock = sandbox.read(LOCK);
    fs::remove_file(sandbox.path(INSTALLED)).unwrap();
    let digest = rolecall_formats::digest::of_bytes(SCOUT);
    for (from, to, cause) in [
        (
            "\"scout\":",
            "\"../../../victim\":",
            "not a plain file name",
        ),
        (
            UPSTREAM,
            "../../home/private.md",
            "leads out of the repository",
        ),
        (&server.head(), "--output=victim", "40 hexadecimal digits"),
        (&digest, &"0".repeat(64), "digest"),
    ] {
        sandbox.write(LOCK, lock.replace(from, to));
        assert_mentions(&item(&sandbox, "install", 1)["diagnostics"], cause);
    }
    let victim = sandbox.root().join("victim.md");
    assert!(!victim.exists() && !sandbox.path(INSTALLED).exists());

    fs::write(&victim, "Mine.\n").unwrap();
    sandbox.write(LOCK, lock.replace("\"scout\":", "\"../../../victim\":"));
    item(&sandbox, "uninstall ../../../victim", 0);
    sandbox.write(LOCK, &lock);
    symlink(&victim, sandbox.path(INSTALLED)).unwrap();
    assert_mentions(
        &run(&sandbox, "install --replace --allow-wider").result(1),
        "outside the project",
    );
    assert_eq!(fs::read_to_string(victim).unwrap(), "Mine.\n");
}

#[test]
fn a_fetch_that_ends_before_it_is_measured_is_taken_back() {
    let (server, mut sandbox) = installed();
    let files = |sandbox: &Sandbox| -> Vec<(PathBuf, u64)> {
        let entries = walkdir::WalkDir::new(sandbox.root()).sort_by_file_name();
        let is_in_repository = |path: &Path| path.iter().any(|part| part == "repositories");
        entries
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file() && is_in_repository(entry.path()))
            .map(|entry| (entry.path().to_owned(), entry.metadata().unwrap().len()))
            .collect()
    };
    let before = files(&sandbox);
    assert!(!before.is_empty());
    server.commit(&[(UPSTREAM, &SCOUT.replace("a scout", "our scout"))]);

    // This git passes the limit only when it has finished, and has moved its ref.
    let script = r#"#!/bin/sh
PATH=/usr/local/bin:/usr/bin:/bin
git "$@" || exit
case "$*" in *" fetch "*)
    dd if=/dev/null of="$GIT_DIR/objects/pack/pack-large.pack" bs=1048576 seek=520
esac
"#;
    let git = sandbox.write("~/bin/git", script);
    fs::set_permissions(&git, fs::Permissions::from_mode(0o755)).unwrap();
    let folder = git.parent().unwrap().display();
    sandbox.set_var("PATH", format!("{folder}:/usr/local/bin:/usr/bin:/bin"));
    assert_mentions(&item(&sandbox, "upgrade", 1)["diagnostics"], "512 MiB");
    assert_eq!(files(&sandbox), before);
    assert_eq!(references(&sandbox, "agents list collection:team").len(), 1);
    assert!(!run(&sandbox, "status").stdout.contains("update-available"));

    fs::remove_file(git).unwrap();
    assert_eq!(item(&sandbox, "upgrade", 0)["status"], "updated");
}
