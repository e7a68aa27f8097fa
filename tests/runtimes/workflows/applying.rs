//! A patch counts as applied only where it was made, and reaches the checkout as any other write does.

use std::fs;

use super::*;
use crate::rig::id;

/// Two handlers whose bodies are alike for more lines than a diff shows.
fn handlers(first: &str, second: &str) -> String {
    let handler = |name, line| format!("{name} {{\na\nb\nc\n{line}\nd\ne\nf\n}}\n");
    handler("first", first) + &handler("second", second)
}

#[test]
fn a_patch_that_makes_one_handler_like_another_is_applied_to_its_own() {
    let rig = fixing("sed -i s/unsafe/safe/ handlers.js");
    let sandbox = &rig.sandbox;
    sandbox.write("handlers.js", handlers("safe", "unsafe"));
    let run = start(&rig, "chain", &YOLO).finish();
    let apply = ["runs", "apply", id(&run)];

    // The header moves the other handler to the very lines that the diff names.
    for header in [String::new(), "//\n".repeat(9)] {
        for first in ["safe", "unsafe"] {
            sandbox.write("handlers.js", header.clone() + &handlers(first, "unsafe"));
            assert_eq!(sandbox.ok(&apply)["applied"], json!(["patch-1"]));
            assert_eq!(sandbox.ok(&apply)["alreadyApplied"], json!(["patch-1"]));
            assert_eq!(
                sandbox.read("handlers.js"),
                header.clone() + &handlers(first, "safe")
            );
        }
    }
    sandbox.write("handlers.js", handlers("safe", "rewritten"));
    assert_eq!(sandbox.error(&apply)["code"], "conflict");
}

#[cfg(unix)]
#[test]
fn applying_keeps_modes_and_history_and_stops_whole_at_a_read_only_file_or_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let rig = fixing("echo safe | tee src/orders.js > src/users.js; ln -s orders.js src/link.js");
    let sandbox = &rig.sandbox;
    let run = start(&rig, "chain", &YOLO).finish();
    let apply = ["runs", "apply", id(&run)];
    let users = sandbox.path("src/users.js");
    let set_mode = |mode| fs::set_permissions(&users, fs::Permissions::from_mode(mode)).unwrap();

    set_mode(0o444);
    let refusal = sandbox.error(&apply);
    assert!(
        refusal["message"].as_str().unwrap().contains("read-only"),
        "{refusal}"
    );

    let outside = sandbox.write("~/outside.js", "unsafe\n");
    fs::remove_file(&users).unwrap();
    symlink(&outside, &users).unwrap();
    assert_eq!(sandbox.error(&apply)["code"], "conflict");
    assert_eq!(
        ["src/orders.js", "~/outside.js"].map(|file| sandbox.read(file)),
        ["unsafe\n"; 2]
    );
    assert!(!sandbox.path("src/link.js").is_symlink());

    fs::remove_file(&users).unwrap();
    sandbox.write("src/users.js", "unsafe\n");
    set_mode(0o600);
    sandbox.ok(&apply);
    assert_eq!(
        users.metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
    assert!(sandbox.path("src/link.js").is_symlink());
    assert_eq!(
        ["src/users.js", "src/link.js"].map(|file| sandbox.read(file)),
        ["safe\n"; 2]
    );
    sandbox.ok(&["agents", "restore", "src/users.js", "--version", "1"]);
    assert_eq!(sandbox.read("src/users.js"), "unsafe\n");
}

#[test]
fn an_unrecorded_edit_is_kept_and_stays_out_of_the_next_patch() {
    let rig = repository(Harness::Pi, |request| {
        match (step_of(request), request.step) {
            (1, 0) => Harness::Pi.shell("echo abandoned > src/orders.js; echo draft > notes.txt"),
            (2, 0) => Harness::Pi.write("src/orders.js", "safe\n"),
            (2, 1) => Reply::call("report_patch", json!({"summary": "Fix it"})),
            _ => Reply::text("Done."),
        }
    });
    rig.amplify_agent("fixer", "allowed-tools: [shell, write, report_patch]");
    workflow(&rig, "fixer, fixer");
    let run = start(&rig, "chain", &YOLO).finish();

    rig.sandbox.ok(&["runs", "apply", id(&run)]);
    assert_eq!(rig.sandbox.read("src/orders.js"), "safe\n");
    assert!(!rig.sandbox.path("notes.txt").exists());
    let worktree = run["worktree"]["path"].as_str().unwrap();
    assert_eq!(
        rig.sandbox.read(&format!("{worktree}/notes.txt")),
        "draft\n"
    );
    let (_, saved) = run["notices"][0]
        .as_str()
        .unwrap()
        .split_once("saved in ")
        .unwrap();
    assert!(rig.sandbox.read(saved).contains("-unsafe\n+abandoned\n"));
}

#[test]
fn a_written_diff_of_edits_on_the_disk_is_not_repeated_in_the_next_patch() {
    let diff = "--- a/src/orders.js\n+++ b/src/orders.js\n@@ -1 +1 @@\n-unsafe\n+safe\n";
    let calls = vec![
        Harness::Pi.shell("echo safe | tee src/orders.js > src/users.js"),
        Reply::call("report_patch", json!({"summary": "Orders", "diff": diff})),
        Reply::call("report_patch", json!({"summary": "Users"})),
    ];
    let rig = calling(Harness::Pi, calls);
    rig.amplify_agent("fixer", FIXER);
    workflow(&rig, "fixer");
    let run = start(&rig, "chain", &YOLO).finish();
    let second = run["artifacts"][1]["data"]["diff"].as_str().unwrap();
    assert!(
        second.contains("users.js") && !second.contains("orders.js"),
        "{second}"
    );
}

#[test]
fn a_step_that_only_reads_can_propose_a_patch() {
    let diff = "--- a/src/orders.js\n+++ b/src/orders.js\n@@ -1 +1 @@\n-unsafe\n+safe\n";
    let propose = |diff: &str| Reply::call("report_patch", json!({"summary": "Fix", "diff": diff}));
    let calls = vec![propose(&diff.replace("src/", "../")), propose(diff)];
    let rig = calling(Harness::Pi, calls);
    rig.amplify_agent("adviser", "allowed-tools: [read, report_patch]");
    workflow(&rig, "adviser");
    let run = start(&rig, "chain", &[]).finish();
    assert_answers(&rig, &["does not apply", "patch-1"]);
    rig.sandbox.ok(&["runs", "apply", id(&run)]);
    assert_eq!(rig.sandbox.read("src/orders.js"), "safe\n");
}

#[test]
fn a_patch_that_a_later_one_undoes_is_not_in_an_untouched_checkout() {
    let calls = ["safe", "unsafe"].into_iter().flat_map(|line| {
        [
            Harness::Pi.shell(&format!("echo {line} > src/orders.js")),
            Reply::call("report_patch", json!({"summary": line})),
        ]
    });
    let rig = calling(Harness::Pi, calls.collect());
    rig.amplify_agent("fixer", FIXER);
    workflow(&rig, "fixer");
    let run = start(&rig, "chain", &YOLO).finish();

    let outcome = rig.sandbox.ok(&["runs", "apply", id(&run), "patch-1"]);
    assert_eq!(outcome["applied"], json!(["patch-1"]));
    assert_eq!(rig.sandbox.read("src/orders.js"), "safe\n");
}

#[test]
fn a_file_and_a_folder_can_take_each_others_place() {
    let rig = fixing("rm -r src config; echo one > src; mkdir config; echo two > config/main");
    rig.sandbox.write("config", "old\n");
    let run = start(&rig, "chain", &YOLO).finish();

    rig.sandbox.ok(&["runs", "apply", id(&run)]);
    assert_eq!(
        ["src", "config/main"].map(|file| rig.sandbox.read(file)),
        ["one\n", "two\n"]
    );
}

#[test]
fn applying_names_a_worktree_that_holds_an_ignored_file() {
    let rig = fixing("echo safe > src/orders.js; mkdir lib; echo helper > lib/safe.js");
    rig.sandbox.write(".gitignore", "lib/\n");
    let run = start(&rig, "chain", &YOLO).finish();

    let outcome = rig.sandbox.ok(&["runs", "apply", id(&run)]);
    assert_eq!(outcome["keptWorktree"], run["worktree"]["path"]);
    let worktree = outcome["keptWorktree"].as_str().unwrap();
    assert_eq!(
        rig.sandbox.read(&format!("{worktree}/lib/safe.js")),
        "helper\n"
    );
}

#[test]
fn a_stray_edit_by_a_step_that_only_reads_stays_out_of_the_next_patch() {
    let rig = repository(Harness::Pi, |request| {
        match (step_of(request), request.step) {
            (1, 0) => Harness::Pi.shell("echo rewritten > src/orders.js"),
            (2, 0) => Harness::Pi.shell("echo safe > src/orders.js"),
            (2, 1) => Reply::call("report_patch", json!({"summary": "Fix it"})),
            _ => Reply::text("Done."),
        }
    });
    rig.amplify_agent("auditor", "allowed-tools: [shell]\nmutates-worktree: false");
    rig.amplify_agent("fixer", FIXER);
    workflow(&rig, "auditor, fixer");
    let run = start(&rig, "chain", &YOLO).finish();

    rig.sandbox.ok(&["runs", "apply", id(&run)]);
    assert_eq!(rig.sandbox.read("src/orders.js"), "safe\n");
}
