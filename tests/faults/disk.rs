//! A disk that is full or read-only, under the project or under the data folder.

use std::fs;

use rolecall_tests::{Run, Sandbox, agent};

use crate::namespace::{Disk, isolated};
use crate::{AGENTS, assert_databases_are_sound, described, write_agents};

const UPDATE: &[&str] = &["agents", "update", "../new.md", "--scope", "project"];

/// Commands that write to the project, in an order in which each can succeed.
const WRITES: [&[&str]; 3] = [
    UPDATE,
    &[
        "agents",
        "import",
        ".claude/agents/scout.md",
        "--scope",
        "project",
    ],
    &["agents", "export", "--to", "gemini-cli"],
];

/// Fills the project, and gives the text that `a0` has before [`UPDATE`].
fn furnish(sandbox: &Sandbox) -> String {
    write_agents(sandbox, AGENTS, 3, "The old text");
    sandbox.write(
        ".claude/agents/scout.md",
        agent("scout", "Maps the modules of a project", "tools: Read"),
    );
    sandbox.write("../new.md", agent("a0", "The new text", "tools: read"));
    first_file(sandbox)
}

fn first_file(sandbox: &Sandbox) -> String {
    sandbox.read(&format!("{AGENTS}/a0.md"))
}

#[track_caller]
fn assert_advises(run: &Run, advice: &str) {
    assert!(
        run.code == Some(1) && format!("{}{}", run.stdout, run.stderr).contains(advice),
        "{run:#?}"
    );
}

fn assert_writes_fail_and_then_succeed(
    sandbox: &Sandbox,
    old: &str,
    advice: &str,
    repair: impl FnOnce(),
) {
    for write in WRITES {
        assert_advises(&sandbox.run(write), advice);
    }
    assert_eq!(first_file(sandbox), old);
    assert_eq!(fs::read_dir(sandbox.path(AGENTS)).unwrap().count(), 3);
    assert_eq!(
        described(&sandbox.ok(&["agents", "list"]), "The old text"),
        3
    );

    repair();
    for write in WRITES {
        sandbox.ok(write);
    }
    assert_eq!(first_file(sandbox), sandbox.read("../new.md"));
    sandbox.ok(&["agents", "export", "--check"]);
}

#[test]
#[cfg_attr(not(has_namespaces), ignore = "needs user namespaces")]
fn a_full_project_disk() {
    isolated("disk::a_full_project_disk", || {
        let sandbox = Sandbox::new();
        let disk = Disk::mount(sandbox.project());
        let old = furnish(&sandbox);
        let filler = disk.fill(0);
        assert_writes_fail_and_then_succeed(&sandbox, &old, "free some disk space", || {
            drop(filler)
        });
    });
}

#[test]
#[cfg_attr(not(has_namespaces), ignore = "needs user namespaces")]
fn a_read_only_project() {
    isolated("disk::a_read_only_project", || {
        let sandbox = Sandbox::new();
        let disk = Disk::mount(sandbox.project());
        let old = furnish(&sandbox);
        disk.set_read_only(true);
        assert_writes_fail_and_then_succeed(&sandbox, &old, "permissions", || {
            disk.set_read_only(false)
        });
    });
}

/// With ever more room, so that the disk runs out at each step of the write in turn.
#[test]
#[cfg_attr(not(has_namespaces), ignore = "needs user namespaces")]
fn a_full_data_disk() {
    isolated("disk::a_full_data_disk", || {
        let sandbox = Sandbox::new();
        let data = sandbox.data();
        let disk = Disk::mount(&data);
        let old = furnish(&sandbox);
        sandbox.ok(&["settings", "set", "maxParallel", "7"]);

        let succeeds_with = |pages: &u64| {
            let filler = disk.fill(pages * 4096);
            let run = sandbox.run(UPDATE);
            drop(filler);
            assert_databases_are_sound(&sandbox);
            if run.code != Some(0) {
                assert_advises(&run, "free some disk space");
                assert_eq!(first_file(&sandbox), old);
            }
            run.code == Some(0)
        };
        assert!((0..500).step_by(3).find(succeeds_with).unwrap() > 0);

        assert_eq!(sandbox.ok(&["settings", "get", "maxParallel"])["value"], 7);
        sandbox.ok(&["agents", "restore", "a0", "--version", "1"]);
        assert_eq!(first_file(&sandbox), old);
    });
}

#[test]
#[cfg_attr(not(has_namespaces), ignore = "needs user namespaces")]
fn a_read_only_data_folder() {
    isolated("disk::a_read_only_data_folder", || {
        let sandbox = Sandbox::new();
        let data = sandbox.data();
        let disk = Disk::mount(&data);
        let old = furnish(&sandbox);
        sandbox.ok(&["agents", "disable", "a1"]);

        disk.set_read_only(true);
        assert_advises(&sandbox.run(UPDATE), "permissions");
        assert_advises(&sandbox.run(&["agents", "enable", "a1"]), "permissions");
        assert_eq!(first_file(&sandbox), old);

        disk.set_read_only(false);
        assert_eq!(sandbox.ok(&["agents", "explain", "a1"])["enabled"], false);
    });
}
