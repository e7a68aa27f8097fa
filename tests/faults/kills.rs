//! 200 kills, spread over the whole course of indexing, importing, exporting and migrating.

use std::collections::BTreeMap;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Instant;
use std::{fs, thread};

use rolecall_tests::{Sandbox, agent, repository};

use crate::{AGENTS, assert_databases_are_sound, assert_sound, described, write_agents};

const KILLS: u32 = 50;
const FILES: usize = 40;

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Kills `command` again and again, each time from the state that `sandbox` is in now. Each file must be as it
/// was, or as a run that was left alone makes it. `check` then shows that the next command is right.
fn kill_throughout(sandbox: &Sandbox, command: &[&str], check: impl Fn()) {
    let (everything, old) = (files_below(sandbox.root()), files_below(sandbox.project()));
    let began = Instant::now();
    sandbox.ok(command);
    let mut span = began.elapsed();
    let new = files_below(sandbox.project());

    let mut kills = 0;
    while kills < KILLS {
        reset(sandbox, &everything);
        let mut child = sandbox
            .command(command)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        thread::sleep(span * kills / KILLS);
        child.kill().unwrap();
        if child.wait().unwrap().signal().is_none() {
            // It had finished, so the machine is less busy than it was.
            span = span * 9 / 10;
            continue;
        }
        kills += 1;

        assert_databases_are_sound(sandbox);
        let now = files_below(sandbox.project());
        for path in old.keys().chain(new.keys()) {
            let content = now.get(path);
            assert!(
                content == old.get(path) || content == new.get(path),
                "{} is torn",
                path.display()
            );
        }
        check();
    }
}

#[test]
fn while_indexing() {
    let sandbox = Sandbox::new();
    write_agents(&sandbox, AGENTS, 200, "amber");
    sandbox.ok(&["agents", "list"]);
    write_agents(&sandbox, AGENTS, 100, "olive");

    kill_throughout(&sandbox, &["index"], || {
        let found = sandbox.ok(&["agents", "search", "olive", "--limit", "500"]);
        assert_eq!(
            (described(&found, "olive"), described(&found, "amber")),
            (100, 0)
        );
    });
}

#[test]
fn while_importing() {
    let sandbox = Sandbox::new();
    write_agents(&sandbox, AGENTS, FILES / 2, "Written by hand");
    write_sources(&sandbox);
    let import = [
        "agents",
        "import",
        ".claude/agents",
        "--scope",
        "project",
        "--replace",
        "--tools",
        "grep",
    ];
    let by_hand = sandbox.read(&format!("{AGENTS}/a0.md"));

    kill_throughout(&sandbox, &import, || {
        sandbox.ok(&import);
        assert_eq!(fs::read_dir(sandbox.path(AGENTS)).unwrap().count(), FILES);
        let listed = sandbox.ok(&["agents", "list", "scope:project"]);
        assert_eq!(described(&listed, "Comes from another tool"), FILES);
        sandbox.ok(&["agents", "restore", "a0", "--version", "1"]);
        assert_eq!(sandbox.read(&format!("{AGENTS}/a0.md")), by_hand);
    });
}

#[test]
fn while_exporting() {
    let sandbox = Sandbox::new();
    let export = ["agents", "export", "--to", "claude-code,gemini-cli"];
    write_agents(&sandbox, AGENTS, FILES / 4, "The old text");
    sandbox.ok(&export);
    write_agents(&sandbox, AGENTS, FILES / 2, "The new text");

    kill_throughout(&sandbox, &export, || {
        // With no `--replace`: what the killed command wrote must not pass for someone's edit.
        sandbox.ok(&export);
        sandbox.ok(&["agents", "export", "--check"]);
        assert_eq!(
            described(&sandbox.ok(&["agents", "list", "--all"]), "The new text"),
            3 * FILES / 2
        );
    });
}

#[test]
fn while_migrating() {
    let sandbox = Sandbox::new();
    let first = repository().join("src-tauri/crates/library/migrations/01-projects.sql");
    fs::create_dir(sandbox.data()).unwrap();
    let database = sandbox.database();
    database
        .execute_batch(&fs::read_to_string(first).unwrap())
        .unwrap();
    database
        .execute_batch("INSERT INTO setting VALUES (NULL, 'maxParallel', '7')")
        .unwrap();
    database
        .execute_batch("PRAGMA journal_mode = WAL; PRAGMA user_version = 1")
        .unwrap();
    drop(database);
    let get = ["settings", "get", "maxParallel"];

    kill_throughout(&sandbox, &get, || {
        assert_eq!(sandbox.ok(&get)["value"], 7);
        let backup = sandbox.data().join("rolecall.db.v1.backup");
        assert_sound(&backup);
        let saved = rusqlite::Connection::open(backup).unwrap();
        assert_eq!(
            saved.query_row("SELECT value FROM setting", [], |row| row.get(0)),
            Ok("7".to_owned())
        );
    });
}

fn write_sources(sandbox: &Sandbox) {
    for name in (0..FILES).map(|number| format!("a{number}")) {
        sandbox.write(
            &format!(".claude/agents/{name}.md"),
            agent(&name, "Comes from another tool", "tools: Read"),
        );
    }
}

/// Every file's bytes, less the line in which an import notes its time.
fn files_below(folder: &Path) -> Files {
    let entries = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(Result::unwrap);
    let read = |path: &Path| {
        let bytes = fs::read(path).unwrap();
        let lines = bytes.split_inclusive(|byte| *byte == b'\n');
        lines
            .filter(|line| !line.trim_ascii_start().starts_with(b"importedAt:"))
            .flatten()
            .copied()
            .collect()
    };
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|file| (file.path().into(), read(file.path())))
        .collect()
}

/// Puts the sandbox's files back. One that has not changed is left alone, so that the index still knows it.
fn reset(sandbox: &Sandbox, wanted: &Files) {
    let present = files_below(sandbox.root());
    for path in present.keys().filter(|path| !wanted.contains_key(*path)) {
        fs::remove_file(path).unwrap();
    }
    for (path, content) in wanted
        .iter()
        .filter(|(path, content)| present.get(*path) != Some(content))
    {
        fs::write(path, content).unwrap();
    }
}
