//! A run's worktree holds all of the checkout, is kept whenever it may hold work, and costs the repository nothing.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::*;
use crate::rig::{files_under, id};

/// Adds the submodule `vendor/lib`, which holds `lib.py`.
fn add_submodule(rig: &Rig) {
    let sandbox = &rig.sandbox;
    sandbox.write("../lib/lib.py", "library code\n");
    for step in [&["init"][..], &["add", "."], &["commit", "-m", "First"]] {
        sandbox.git(&[&["-C", "../lib"], step].concat());
    }
    let add = ["submodule", "add", "../lib", "vendor/lib"];
    sandbox.git(&[&["-c", "protocol.file.allow=always"][..], &add].concat());
    sandbox.git(&["commit", "-m", "Add a submodule"]);
}

fn assert_no_worktree_is_left(rig: &Rig) {
    assert_eq!(rig.sandbox.git(&["branch", "--list", "rolecall/*"]), "");
    assert_eq!(rig.sandbox.git(&["worktree", "list"]).lines().count(), 1);
    let left = fs::read_dir(rig.sandbox.data().join("worktrees"));
    assert_eq!(left.map_or(0, Iterator::count), 0);
}

#[test]
fn a_worktree_is_kept_for_any_work_that_git_status_would_miss() {
    let rig = repository(Harness::Pi, |request| match request.step {
        0 => Harness::Pi.shell(&request.prompt),
        _ => Reply::text("Done."),
    });
    add_submodule(&rig);
    rig.agent("worker", "workspace: new-worktree", "Work.");
    let git = "git -c user.name=T -c user.email=t@example.com";
    let is_kept_after = |command: &str| {
        let session = rig.run("worker", command, &YOLO);
        assert_eq!(rig.failures(&session), [false], "{command}");
        rig.sandbox.ok(&["sessions", "delete", id(&session)]);
        Path::new(session["worktree"]["path"].as_str().unwrap()).exists()
    };

    assert!(!is_kept_after("git status && git -C vendor/lib status"));
    assert_no_worktree_is_left(&rig);
    let edit = "echo fix > src/orders.js";
    for work in [
        "echo fix > vendor/lib/fix.py".to_owned(),
        "git -c protocol.file.allow=always submodule update --init && echo fix >> vendor/lib/lib.py".to_owned(),
        format!("git update-index --assume-unchanged src/orders.js && {edit}"),
        format!("{edit} && git add src && echo unsafe > src/orders.js"),
        format!("{edit} && {git} stash"),
        format!("{edit} && {git} commit -am Fix && git reset --hard HEAD~"),
    ] {
        assert!(is_kept_after(&work), "{work}");
    }
}

#[test]
fn an_edit_in_a_submodule_outlives_its_run() {
    let rig = calling(
        Harness::Pi,
        vec![Harness::Pi.write("vendor/lib/fix.py", "fix\n")],
    );
    add_submodule(&rig);
    rig.amplify_agent("editor", "allowed-tools: [write]");
    workflow(&rig, "editor");
    let run = start(&rig, "chain", &YOLO).finish();
    let worktree = Path::new(run["worktree"]["path"].as_str().expect("it is kept"));
    assert_eq!(
        fs::read(worktree.join("vendor/lib/fix.py")).unwrap(),
        b"fix\n"
    );
}

#[test]
fn a_run_sees_and_patches_a_submodule_or_says_that_it_lacks_it() {
    let rig = fixing("cat vendor/lib/lib.py && echo fixed > vendor/lib/lib.py");
    add_submodule(&rig);
    let run = start(&rig, "chain", &YOLO).finish();
    assert_answers(&rig, &["library code", "patch-1"]);
    assert_eq!(run["notices"], json!([]));
    rig.sandbox.ok(&["runs", "apply", id(&run)]);
    assert_eq!(rig.sandbox.read("vendor/lib/lib.py"), "fixed\n");

    rig.sandbox
        .git(&["submodule", "deinit", "--force", "vendor/lib"]);
    let run = start(&rig, "chain", &YOLO).finish();
    let shown = rig.sandbox.run(&["runs", "show", id(&run)]).stdout;
    assert!(shown.contains("not checked out: `vendor/lib`"), "{shown}");
}

#[test]
fn a_nested_repository_without_a_commit_is_copied() {
    let rig = fixing("cat scratch/note.txt");
    rig.sandbox.write("scratch/note.txt", "A note\n");
    rig.sandbox.git(&["init", "scratch"]);
    start(&rig, "chain", &YOLO).finish();
    assert_answers(&rig, &["A note", "`diff` is empty"]);
    assert_no_worktree_is_left(&rig);
}

#[test]
fn a_run_adds_no_object_to_the_repository_and_its_worktree_goes_once_applied() {
    let rig = fixing("echo safe > src/orders.js");
    rig.sandbox
        .write("untracked.txt", "Not for the repository\n");
    rig.sandbox.write("large.bin", vec![7; 17 << 20]);
    let objects = || files_under(&rig.sandbox.path(".git/objects")).len();
    let before = objects();
    let run = start(&rig, "chain", &YOLO).finish();
    assert_eq!(objects(), before);

    rig.sandbox.ok(&["runs", "apply", id(&run)]);
    assert_no_worktree_is_left(&rig);
    assert_eq!(
        rig.sandbox.ok(&["runs", "show", id(&run)])["worktree"],
        Value::Null
    );
}

#[test]
fn a_worktree_with_more_than_its_patches_stays_once_they_are_applied() {
    let rig = fixing("echo safe > src/orders.js; echo notes > debug.log");
    rig.sandbox.write(".gitignore", "*.log\n");
    let run = start(&rig, "chain", &YOLO).finish();
    rig.sandbox.ok(&["runs", "apply", id(&run)]);
    assert!(
        Path::new(run["worktree"]["path"].as_str().unwrap())
            .join("debug.log")
            .exists()
    );
}

#[test]
fn filtered_files_arrive_as_the_checkout_has_them_and_no_configured_command_runs() {
    let rig = fixing("cat src/orders.js && echo safe > src/orders.js");
    let sandbox = &rig.sandbox;
    sandbox.write(".gitattributes", "*.js filter=rot13\n");
    for key in ["filter.rot13.clean", "filter.rot13.smudge"] {
        sandbox.git(&["config", key, "tr a-z n-za-m"]);
    }
    sandbox.git(&["add", "--renormalize", "."]);
    sandbox.git(&["commit", "-m", "Filter"]);

    // From here on, each command that git could run leaves a mark and fails.
    let mark = sandbox.path("~/mark");
    let script = format!("#!/bin/sh\ntouch '{}'\nexit 1\n", mark.display());
    for hook in [
        "post-checkout",
        "reference-transaction",
        "post-index-change",
    ] {
        let hook = sandbox.write(&format!(".git/hooks/{hook}"), &script);
        fs::set_permissions(hook, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let command = sandbox
        .path(".git/hooks/post-checkout")
        .display()
        .to_string();
    sandbox.write("~/.gitconfig", "[include]\npath = .gitconfig.local\n");
    sandbox.write(
        "~/.gitconfig.local",
        format!(
            "[core]\nfsmonitor = {command}\n[filter \"rot13\"]\nprocess = {command}\nrequired\n"
        ),
    );

    let run = start(&rig, "chain", &YOLO).finish();
    assert!(!mark.exists());
    assert_answers(&rig, &["unsafe", "patch-1"]);
    sandbox.ok(&["runs", "apply", id(&run)]);
    assert_eq!(sandbox.read("src/orders.js"), "safe\n");
    assert!(!mark.exists());
    assert_no_worktree_is_left(&rig);
}

#[test]
fn a_project_below_its_repositorys_top_is_patched_in_place() {
    let rig = fixing("echo safe > orders.js");
    let sandbox = &rig.sandbox;
    for folder in ["agents", ".rolecall"] {
        fs::rename(sandbox.path(folder), sandbox.path("src").join(folder)).unwrap();
    }
    let run = start(&rig, "chain", &[&YOLO[..], &["--project", "src"]].concat()).finish();
    let diff = run["artifacts"][0]["data"]["diff"].as_str().unwrap();
    assert!(diff.contains("+++ b/src/orders.js"), "{diff}");
    sandbox.ok(&["runs", "apply", id(&run), "--project", "src"]);
    assert_eq!(sandbox.read("src/orders.js"), "safe\n");
    assert_no_worktree_is_left(&rig);
}

#[test]
fn an_old_git_is_refused_by_its_version() {
    let rig = fixing("true");
    fs::remove_file(rig.sandbox.path("~/bin/git")).unwrap();
    let git = rig
        .sandbox
        .write("~/bin/git", "#!/bin/sh\necho git version 2.25.1\n");
    fs::set_permissions(git, fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(
        rig.sandbox.error(&["workflows", "run", "chain"])["message"],
        "worktrees, patches and collections need git 2.32 or later, and this is git 2.25.1"
    );
}

#[test]
fn a_worktree_that_cannot_be_made_leaves_no_branch() {
    let rig = fixing("true");
    rig.sandbox.ok(&["runs", "list"]);
    fs::write(rig.sandbox.data().join("worktrees"), "A file is in the way").unwrap();
    rig.sandbox.error(&["workflows", "run", "chain"]);
    assert_no_worktree_is_left(&rig);
}
