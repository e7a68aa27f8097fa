//! Patches: taken from an agent's edits, and applied to the checkout.

use std::fs;

use super::*;
use crate::rig::{files_under, id};

fn report(summary: &str) -> Reply {
    Reply::call("report_patch", json!({"summary": summary}))
}

#[test]
fn a_patch_holds_only_its_own_edits_and_applies() {
    let patch = |fields: Value| Reply::call("report_patch", fields);
    let diff = |from: &str| {
        format!("--- a/src/orders.js\n+++ b/src/orders.js\n@@ -1 +1 @@\n-{from}\n+safe")
    };
    let calls = vec![
        report("Nothing yet"),
        patch(
            json!({"summary": "With the user's edit", "diff": diff("unsafe"), "finding_ids": []}),
        ),
        patch(json!({"summary": "Made up", "diff": diff("edited"), "finding_ids": ["finding-9"]})),
        patch(json!({"summary": "Written out", "diff": diff("edited"), "finding_ids": []})),
        Harness::Pi.shell(r"printf 'caf\351\n' > latin1.txt"),
        report("A new file"),
        Harness::Pi.shell(r"printf 'more\r\n' >> latin1.txt; rm src/users.js"),
        report("On top of it"),
    ];
    let rig = calling(Harness::Pi, calls);
    rig.sandbox.write("src/orders.js", "edited\n");
    rig.amplify_agent("fixer", FIXER);
    workflow(&rig, "fixer");
    let run = start(&rig, "chain", &YOLO).finish();

    assert_answers(
        &rig,
        &[
            "`diff` is empty",
            "does not apply",
            "`finding_ids`",
            "patch-1",
            "",
            "patch-2",
            "",
            "patch-3",
        ],
    );
    rig.sandbox.ok(&["runs", "apply", id(&run)]);
    assert_eq!(
        fs::read(rig.sandbox.path("latin1.txt")).unwrap(),
        b"caf\xE9\nmore\r\n"
    );
    assert!(
        rig.sandbox.read("src/orders.js") == "safe\n" && !rig.sandbox.path("src/users.js").exists()
    );
    assert_eq!(
        rig.sandbox.ok(&["runs", "apply", id(&run)])["applied"],
        json!([])
    );
}

#[test]
fn every_kind_of_change_reaches_a_dirty_checkout_byte_for_byte() {
    let edits = r"printf '\0\1\2' >> logo.png; printf '\0new' > new.bin; : > empty; rm src/users.js
        printf 'two\r\n' >> raw.txt; printf 'two\r\n' >> run.bat; mv staged.txt 'src/moved é.txt'
        printf 'no newline' >> untracked.txt";
    let rig = calling(
        Harness::Pi,
        vec![Harness::Pi.shell(edits), report("All at once")],
    );
    let sandbox = &rig.sandbox;
    sandbox.write(".gitattributes", "*.bat text eol=crlf\n");
    sandbox.write("logo.png", b"\x89PNG\0\xFF");
    for file in ["raw.txt", "run.bat"] {
        sandbox.write(file, "one\r\n");
    }
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-m", "Second"]);
    sandbox.write("staged.txt", "Staged\n");
    sandbox.git(&["add", "staged.txt"]);
    sandbox.write("untracked.txt", "Untracked\n");
    rig.amplify_agent("fixer", FIXER);
    workflow(&rig, "fixer");
    let (before, status) = (rig.project_files(), sandbox.git(&["status", "--porcelain"]));
    let run = start(&rig, "chain", &YOLO).finish();
    assert_eq!(
        (rig.project_files(), sandbox.git(&["status", "--porcelain"])),
        (before, status)
    );

    let worktree = run["worktree"]["path"].as_str().unwrap();
    let moved = |(path, bytes): (std::path::PathBuf, _)| {
        (
            sandbox.project().join(path.strip_prefix(worktree).unwrap()),
            bytes,
        )
    };
    let edited = files_under(worktree.as_ref())
        .into_iter()
        .map(moved)
        .collect();
    assert_eq!(
        sandbox.ok(&["runs", "apply", id(&run)])["applied"],
        json!(["patch-1"])
    );
    assert_eq!(rig.project_files(), edited);
    assert_eq!(
        [sandbox.read("run.bat"), sandbox.read("src/moved é.txt")],
        ["one\r\ntwo\r\n", "Staged\n"]
    );
    assert_eq!(
        sandbox.ok(&["runs", "apply", id(&run)])["alreadyApplied"],
        json!(["patch-1"])
    );
}

#[cfg(unix)]
#[test]
fn a_change_of_mode_alone_is_not_taken_for_applied() {
    let rig = calling(
        Harness::Pi,
        vec![
            Harness::Pi.shell("chmod +x src/orders.js"),
            report("Make it run"),
        ],
    );
    rig.amplify_agent("fixer", FIXER);
    workflow(&rig, "fixer");
    let run = start(&rig, "chain", &YOLO).finish();
    assert_eq!(
        rig.sandbox.ok(&["runs", "apply", id(&run)])["applied"],
        json!(["patch-1"])
    );
    assert!(
        rig.sandbox
            .git(&["diff", "--summary"])
            .contains("100644 => 100755")
    );
}

#[test]
fn an_editor_in_a_format_without_contracts_gets_a_worktree_too() {
    let rig = calling(
        Harness::Pi,
        vec![
            Harness::Pi.write("src/orders.js", "safe\n"),
            report("Escape it"),
        ],
    );
    rig.agent("fixer", "tools: [write, report_patch]", "Fix it.");
    workflow(&rig, "fixer");
    let run = start(&rig, "chain", &YOLO).finish();
    assert_eq!(
        (
            artifact_ids(&run),
            rig.sandbox.read("src/orders.js").as_str()
        ),
        (vec!["patch-1"], "unsafe\n")
    );
}
