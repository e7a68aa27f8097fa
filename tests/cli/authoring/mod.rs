//! `agents create`, `update`, `duplicate`, `delete`, `history`, `restore` and `move`.

mod rename;
mod set;
mod undo;

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use rolecall_tests::Sandbox;
use serde_json::{Value, json};

const SCOUT: &str = ".openwaggle/agents/scout.md";

fn scout(instructions: &str) -> String {
    format!(
        "---\n# Why: reasons\nname: scout\ndescription: Finds the files that matter\ntools: read, grep\n---\n\n{instructions}\n"
    )
}

fn words(line: &str) -> Vec<&str> {
    ["agents"].into_iter().chain(line.split(' ')).collect()
}

fn ok(sandbox: &Sandbox, line: &str) -> Value {
    sandbox.ok(&words(line))
}

fn refused(sandbox: &Sandbox, line: &str) -> Value {
    sandbox.error(&words(line))
}

#[test]
fn create_writes_the_text_as_given_and_never_overwrites() {
    let sandbox = Sandbox::new();
    sandbox.write("in.md", scout("One."));
    let written = ok(&sandbox, "create in.md --scope project");
    assert_eq!(
        written,
        json!({
            "operation": "write",
            "name": "scout",
            "scope": "project",
            "destinationPath": sandbox.project().join(SCOUT),
            "contentDigest": ok(&sandbox, "explain scout")["fileDigest"],
        })
    );
    assert_eq!(sandbox.read(SCOUT), scout("One."));

    sandbox.write(".agents/agents/other-name.md", scout("Theirs."));
    for scope in ["project", "portable-project"] {
        assert_eq!(
            refused(&sandbox, &format!("create in.md --scope {scope}"))["code"],
            "conflict"
        );
    }
}

#[test]
fn nothing_invalid_is_written_anywhere() {
    let sandbox = Sandbox::new();
    for (from, to, code) in [
        ("grep", "grpe", "unknown-reference"),
        ("name: scout", "name: ../../out", "invalid-name"),
    ] {
        sandbox.write("in.md", scout("One.").replace(from, to));
        for verb in ["create", "update"] {
            assert_eq!(
                refused(&sandbox, &format!("{verb} in.md --scope project"))["diagnostics"][0]["code"],
                code
            );
        }
    }
    assert_eq!(
        refused(
            &sandbox,
            "duplicate code-reviewer ../out --scope amplify-project"
        )["code"],
        "invalid"
    );
    assert!(
        [".openwaggle", "agents", "out"]
            .iter()
            .all(|made| !sandbox.project().join(made).exists())
    );
}

#[test]
fn update_goes_to_the_file_that_holds_the_name_and_keeps_its_line_endings() {
    let sandbox = Sandbox::new();
    let crlf = |text| scout(text).replace('\n', "\r\n");
    sandbox.write(".openwaggle/agents/other.md", crlf("One."));
    sandbox.write("in.md", scout("Two."));
    let digest = ok(&sandbox, "explain scout")["fileDigest"]
        .as_str()
        .unwrap()
        .to_owned();
    let update = format!("update in.md --scope project --expected-digest {digest}");

    ok(&sandbox, &update);
    assert_eq!(sandbox.read(".openwaggle/agents/other.md"), crlf("Two."));
    assert!(!sandbox.project().join(SCOUT).exists());
    assert_eq!(refused(&sandbox, &update)["code"], "conflict");
    assert_eq!(
        refused(
            &sandbox,
            &format!("delete scout --scope project --expected-digest {digest}")
        )["code"],
        "conflict"
    );
}

#[test]
fn a_duplicate_keeps_its_format_and_drops_its_provenance() {
    let sandbox = Sandbox::new();
    let digest = "0a".repeat(32);
    let import = format!(
        "import:\n  sourceTool: codex\n  sourcePath: a.toml\n  sourceDigest: {digest}\n  importerVersion: 1\n  baselineDigest: {digest}\n  importedAt: 1\n"
    );
    let v1 = |name: &str, import: &str| {
        format!(
            "---\nschemaVersion: 1\nname: {name} # why\n{import}description: Finds the files that matter\n---\nWork.\n"
        )
    };
    sandbox.write(SCOUT, v1("scout", &import));
    assert_eq!(
        ok(&sandbox, "duplicate scout twin --scope portable-project")["operation"],
        "duplicate"
    );
    assert_eq!(sandbox.read(".agents/agents/twin.md"), v1("twin", ""));

    let wrong_scope = refused(
        &sandbox,
        "duplicate code-reviewer code-reviewer --scope project",
    );
    assert!(
        wrong_scope["hint"]
            .as_str()
            .unwrap()
            .contains("amplify-project")
    );
    ok(
        &sandbox,
        "duplicate code-reviewer code-reviewer --scope amplify-project",
    );
    assert_eq!(
        ok(&sandbox, "explain code-reviewer")["shadowed"][0]["scope"],
        "built-in"
    );
    ok(&sandbox, "delete code-reviewer --scope amplify-project");
    assert_eq!(ok(&sandbox, "explain code-reviewer")["scope"], "built-in");
}

#[test]
fn whatever_was_replaced_or_deleted_is_restored_byte_for_byte() {
    let sandbox = Sandbox::new();
    let path = sandbox.project().join(SCOUT);
    let invalid = b"\xEF\xBB\xBF---\r\nname: scout\ndescription: caf\xE9: x\r\n---\r\n";
    sandbox.write(SCOUT, "");
    fs::write(&path, invalid).unwrap();
    sandbox.write("in.md", scout("Two."));
    ok(&sandbox, "update in.md --scope project");
    let updated = fs::read(&path).unwrap();
    ok(&sandbox, "delete scout --scope project");
    assert!(!path.exists());

    let history = ok(&sandbox, "history scout");
    assert_eq!(
        [0, 1].map(|at| json!([history[at]["version"], history[at]["reason"]])),
        [json!([2, "delete"]), json!([1, "update"])]
    );
    for (version, bytes) in [(2, &updated[..]), (1, invalid), (3, &updated)] {
        ok(&sandbox, &format!("restore scout --version {version}"));
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
    assert_eq!(
        refused(&sandbox, "restore scout --version 9")["code"],
        "not-found"
    );
}

#[test]
fn of_racing_writers_one_wins_and_the_others_get_a_conflict() {
    let sandbox = Sandbox::new();
    let mut expected = String::new();
    for verb in ["create", "update"] {
        let text = |writer: usize| scout(&format!("{verb} {writer}"));
        let start = |writer| {
            sandbox.write(&format!("{writer}.md"), text(writer));
            let line = format!("{verb} {writer}.md --scope project --json{expected}");
            sandbox
                .command(&words(&line))
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap()
        };
        let children: Vec<_> = (0..8).map(start).collect();
        let outputs: Vec<_> = children
            .into_iter()
            .map(|child| child.wait_with_output().unwrap())
            .collect();

        let winner = outputs
            .iter()
            .position(|output| output.status.success())
            .unwrap();
        let conflicts = outputs
            .iter()
            .filter(|it| String::from_utf8_lossy(&it.stderr).contains("\"conflict\""));
        assert_eq!((conflicts.count(), sandbox.read(SCOUT)), (7, text(winner)));
        expected = format!(
            " --expected-digest {}",
            ok(&sandbox, "explain scout")["fileDigest"]
                .as_str()
                .unwrap()
        );
    }
    assert_eq!(ok(&sandbox, "history scout").as_array().unwrap().len(), 1);
}

#[test]
fn a_killed_write_leaves_the_old_file_or_the_new_one_and_loses_no_version() {
    const KILLS: u32 = 40;

    let sandbox = Sandbox::new();
    let text = |round: u32| scout(&format!("Round {round}. ").repeat(5000));
    let update = words("update in.md --scope project");
    sandbox.write("in.md", text(0));
    sandbox.ok(&update);
    let started = Instant::now();
    sandbox.ok(&update);
    let span = started.elapsed() * 2;

    let mut held = vec![text(0)];
    for round in 1..=KILLS {
        sandbox.write("in.md", text(round));
        let mut child = sandbox
            .command(&update)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(span * round / KILLS);
        child.kill().unwrap();
        child.wait().unwrap();
        let now = sandbox.read(SCOUT);
        assert!(
            now == text(round) || Some(&now) == held.last(),
            "round {round}"
        );
        held.push(now);
    }
    sandbox.write("in.md", text(KILLS + 1));
    sandbox.ok(&update);

    let mut kept = sandbox.history("scout");
    kept.reverse();
    kept.dedup();
    held.dedup();
    assert!(kept == held);
    assert_eq!(
        fs::read_dir(sandbox.project().join(".openwaggle/agents"))
            .unwrap()
            .count(),
        1
    );
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_project_is_followed_only_once_it_is_trusted() {
    let sandbox = Sandbox::new();
    sandbox.write("in.md", scout("One."));
    std::os::unix::fs::symlink(sandbox.home(), sandbox.project().join(".openwaggle")).unwrap();
    assert_eq!(
        refused(&sandbox, "create in.md --scope project")["code"],
        "forbidden"
    );
    assert!(!sandbox.home().join("agents").exists());

    sandbox.ok(&["settings", "set", "trusted", "true"]);
    ok(&sandbox, "create in.md --scope project");
    assert!(sandbox.home().join("agents/scout.md").exists());
}

#[test]
fn moving_labels_names_and_touches_no_file() {
    let sandbox = Sandbox::new();
    sandbox.write(SCOUT, scout("One."));
    let folder = || {
        ok(&sandbox, "list")
            .as_array()
            .unwrap()
            .iter()
            .find(|row| row["name"] == "scout")
            .unwrap()["folder"]
            .clone()
    };
    ok(&sandbox, "move scout code-reviewer --folder /Review//Deep/");
    assert_eq!(folder(), "Review/Deep");
    assert_eq!(
        refused(&sandbox, "move scout nobody --folder Other")["code"],
        "not-found"
    );
    assert_eq!(folder(), "Review/Deep");
    ok(&sandbox, "move scout --folder /");
    assert_eq!(
        (folder(), sandbox.read(SCOUT)),
        (Value::Null, scout("One."))
    );
}

#[test]
fn a_file_offered_to_the_wrong_kind_of_scope_is_told_the_right_one() {
    let sandbox = Sandbox::new();
    for (lines, wrong, right) in [
        ("allowed-tools: []", "project", "amplify-project"),
        ("tools: read", "amplify-user", "portable-project"),
    ] {
        sandbox.write(
            "draft.md",
            rolecall_tests::agent("scout", "Looks around the project", lines),
        );
        let error = sandbox.error(&["agents", "create", "draft.md", "--scope", wrong]);
        assert!(error["hint"].as_str().unwrap().contains(right), "{error}");
    }
}

#[test]
fn another_tools_agent_is_duplicated_and_deleted_where_it_lies() {
    let sandbox = Sandbox::new();
    let text = rolecall_tests::agent("scout", "Finds things", "tools: Read # enough");
    sandbox.write("~/.claude/agents/scout.md", &text);
    sandbox.ok(&[
        "agents",
        "duplicate",
        "scout",
        "ranger",
        "--scope",
        "project",
    ]);
    let copy = text.replace("name: scout", "name: ranger");
    assert_eq!(sandbox.read(".claude/agents/ranger.md"), copy);

    // With a scope, a bare name is one of Rolecall's own, so a repeated deletion takes no other tool's file.
    let repeated = ["agents", "delete", "ranger", "--scope", "project"];
    assert_eq!(sandbox.error(&repeated)["code"], "not-found");
    sandbox.ok(&["agents", "delete", "ranger"]);
    assert!(!sandbox.path(".claude/agents/ranger.md").exists());
    sandbox.ok(&["agents", "restore", "ranger", "--version", "1"]);
    assert_eq!(sandbox.read(".claude/agents/ranger.md"), copy);
}

#[test]
fn the_examples_of_duplicate_work() {
    let sandbox = Sandbox::new();
    let reviewer = rolecall_tests::agent("reviewer", "Reviews a change", "");
    sandbox.write(".claude/agents/reviewer.md", reviewer);
    let help = sandbox.run(&words("duplicate --help")).stdout;
    let (_, examples) = help.split_once("Examples:\n").unwrap();
    assert_eq!(examples.lines().count(), 2);
    for example in examples.lines() {
        let run = sandbox.paste(example);
        assert_eq!(run.code, Some(0), "{run:#?}");
    }
}

#[test]
fn people_are_given_paths_from_the_root_of_the_project() {
    let sandbox = Sandbox::new();
    let check = |line: &str| {
        let printed = sandbox.run(&words(line)).stdout;
        assert!(printed.contains(SCOUT), "{line}: {printed}");
        assert!(!printed.contains(&format!("/{SCOUT}")), "{line}: {printed}");
    };
    sandbox.write("in.md", scout("One."));
    check("create in.md --scope project");
    sandbox.write(SCOUT, scout("Two.").replace("grep", "read"));
    check("validate");
    check("fix");
    check("history scout");
    check("restore scout --version 1");
    check("delete scout");
}
