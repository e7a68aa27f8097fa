//! The commands of `docs/walkthrough.md`, typed into a shell in order.

use std::fs;

use rolecall_tests::transcripts::{Session, backdate, days_ago};
use rolecall_tests::{Sandbox, agent, column, repository};
use serde_json::json;

/// The public collection that the page names. The test puts a local repository in its place.
const COLLECTION: &str = "VoltAgent/awesome-claude-code-subagents";

fn collection() -> Sandbox {
    let upstream = Sandbox::new();
    upstream.write(
        "categories/data/postgres-pro.md",
        agent(
            "postgres-pro",
            "Tunes slow SQL queries in PostgreSQL",
            "tools: Read, Grep, Bash",
        ),
    );
    upstream.make_repository();
    upstream
}

/// Two old agents for Claude Code, of which only `reviewer` has been called lately.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, description) in [
        ("reviewer", "Reviews a change for bugs"),
        ("translator", "Translates the manual into French"),
    ] {
        let text = agent(name, description, "tools: Read, Grep, Glob");
        let path = sandbox.write(&format!(".claude/agents/{name}.md"), text);
        backdate(&path, days_ago(60));
    }
    sandbox.make_repository();
    for (id, age) in [("first", 45), ("recent", 2)] {
        let session = Session::new(&sandbox, id, sandbox.project(), days_ago(age));
        session.call("reviewer").save();
    }
    sandbox
}

#[test]
fn every_step_does_what_the_page_says() {
    let (sandbox, upstream) = (project(), collection());
    let page = fs::read_to_string(repository().join("docs/walkthrough.md")).unwrap();
    let page = page.replace(COLLECTION, upstream.project().to_str().unwrap());
    let steps = page.lines().filter(|line| line.starts_with("rolecall "));
    for step in steps {
        let run = sandbox.paste(step);
        let expected = i32::from(step.contains("# exits 1"));
        assert_eq!(run.code, Some(expected), "{step}: {run:#?}");
        assert!(!run.stdout.is_empty(), "{step}: {run:#?}");
    }

    let offered = sandbox.ok(&[
        "agents",
        "list",
        "--loaded-by",
        "claude-code",
        "scope:project",
    ]);
    assert_eq!(
        column(&offered, "name"),
        json!(["postgres-pro", "reviewer"])
    );
    for copy in [
        ".codex/agents/postgres-pro.toml",
        ".gemini/agents/reviewer.md",
    ] {
        assert!(sandbox.path(copy).exists(), "{copy}");
    }
}
