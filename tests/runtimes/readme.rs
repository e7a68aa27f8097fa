//! The README's examples, typed into a shell in a project such as a new user has.

use std::fs;

use rolecall_tests::harness::Harness;
use rolecall_tests::model::ModelServer;
use rolecall_tests::{Run, agent, repository};

use crate::rig::Rig;

#[test]
fn every_example_works() {
    let rig = Rig::new(Harness::Pi, ModelServer::replying([]));
    let sandbox = &rig.sandbox;
    sandbox.write(
        ".claude/agents/dba.md",
        agent(
            "dba",
            "Finds out why SQL queries are slow",
            "tools: Read, Grep",
        ),
    );
    sandbox.write(
        ".claude/agents/reviewer.md",
        agent("reviewer", "Reviews a change", "tools: Read"),
    );
    sandbox.make_repository();

    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    for example in readme.lines().filter(|line| line.starts_with("rolecall ")) {
        let run = Run::from(
            sandbox
                .program("sh")
                .args(["-c", example])
                .output()
                .unwrap(),
        );
        assert!(
            run.code == Some(0) && !run.stdout.is_empty(),
            "{example}: {run:#?}"
        );
    }
    assert!(sandbox.read(".gemini/agents/dba.md").contains("read_file"));
    assert_eq!(sandbox.ok(&["runs", "list"])[0]["status"], "completed");
}
