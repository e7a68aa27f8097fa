//! A switch that is written while the tool saves its own settings.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::{CLAUDE, denied, settings, with_agents};

/// Adds an allow rule as a tool does when a person approves a command: with no lock, and by a rename.
fn allow(path: &Path, rule: &str) {
    let staged = path.with_extension("saving");
    loop {
        let read = fs::read(path).unwrap();
        let mut settings: Value = serde_json::from_slice(&read).unwrap();
        let allowed = settings["permissions"]["allow"].as_array_mut().unwrap();
        allowed.push(rule.into());
        fs::write(&staged, format!("{settings:#}")).unwrap();
        // On a busy machine this thread may have been paused for longer than any save takes.
        if fs::read(path).unwrap() == read {
            return fs::rename(&staged, path).unwrap();
        }
    }
}

#[test]
fn neither_the_tools_rules_nor_the_switches_are_lost() {
    let names = ["one", "two", "three", "four", "five", "six"];
    let sandbox = with_agents(&[".claude"], &names);
    let path = sandbox.write(CLAUDE, r#"{"permissions": {"allow": []}}"#);
    let is_done = AtomicBool::new(false);

    let (runs, approved) = thread::scope(|scope| {
        let tool = scope.spawn(|| {
            let mut approved = Vec::new();
            while !is_done.load(Ordering::Relaxed) {
                let rule = format!("Bash(task-{})", approved.len());
                allow(&path, &rule);
                approved.push(rule);
                // Some saves follow each other at once, and some leave room for a write.
                thread::sleep(Duration::from_millis(
                    [1, 3, 40, 10, 250][approved.len() % 5],
                ));
            }
            approved
        });
        let runs = names.map(|name| sandbox.run(&["agents", "disable", name]));
        is_done.store(true, Ordering::Relaxed);
        (runs, tool.join().unwrap())
    });

    assert!(runs.iter().all(|run| run.code == Some(0)), "{runs:#?}");
    assert!(approved.len() > names.len());
    assert_eq!(
        settings(&sandbox, CLAUDE)["permissions"]["allow"],
        json!(approved)
    );
    assert_eq!(
        denied(&sandbox),
        json!(names.map(|name| format!("Agent({name})")))
    );
}

#[test]
fn a_rule_that_the_tool_saves_over_is_written_again() {
    let sandbox = with_agents(&[".claude"], &["scout"]);
    let path = sandbox.write(CLAUDE, "{}");
    // Each try is won unless this thread is paused for the whole time that Rolecall watches the file.
    let is_kept = || {
        fs::write(&path, "{}").unwrap();
        let mut child = sandbox.command(&["agents", "disable", "scout", "--json"]);
        let mut child = child.stdout(std::process::Stdio::null()).spawn().unwrap();
        while sandbox.read(CLAUDE) == "{}" && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(1));
        }
        fs::write(&path, r#"{"model": "opus"}"#).unwrap();
        assert!(child.wait().unwrap().success());
        settings(&sandbox, CLAUDE)
            == json!({"model": "opus", "permissions": {"deny": ["Agent(scout)"]}})
    };
    assert!((0..5).any(|_| is_kept()));
}
