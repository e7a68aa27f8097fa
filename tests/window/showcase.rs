//! The picture in the README, which `scripts/screenshot` copies to `docs/screenshot.png`.

use rolecall_tests::transcripts::{Session, days_ago};
use rolecall_tests::window::{Desktop, Window};
use rolecall_tests::{Sandbox, agent};

const PROJECT: &str = "~/storefront";

const REVIEWER: &str = "\
---
name: migration-reviewer
description: Reviews database migrations for locks, data loss and missing indexes before they ship.
model: sonnet
tools: Read, Grep, Glob
---

You review schema migrations. You never edit them.

## What to check

1. Does a statement lock a large table while it runs?
2. Can the previous release still work with the new schema?
3. Is every new foreign key covered by an index?

Give each finding its file and line, and the safer statement:

```sql
CREATE INDEX CONCURRENTLY orders_customer ON orders (customer_id);
```
";

/// Each with its folder, name, description and further frontmatter.
const OTHERS: [[&str; 4]; 9] = [
    [
        ".claude/agents",
        "api-reviewer",
        "Reviews API changes for anything that breaks a client.",
        "model: opus\ntools: Read, Grep",
    ],
    [
        ".claude/agents",
        "database-admin",
        "Runs backups, restores and database migrations.",
        "",
    ],
    [
        ".claude/agents",
        "query-tuner",
        "Finds slow database queries and proposes indexes.",
        "model: sonnet\ntools: Read, Grep, Bash",
    ],
    [
        ".claude/agents",
        "seed-writer",
        "Writes database fixtures that match the schema.",
        "model: haiku\ntools: Read, Edit, Write",
    ],
    [
        "~/.claude/agents",
        "explainer",
        "Explains unfamiliar code in plain words.",
        "tools: Read, Grep",
    ],
    [
        "~/.claude/skills/release/agents",
        "changelog",
        "Drafts a changelog from the commits since a tag.",
        "model: haiku\ntools: Read, Bash",
    ],
    [
        "~/.claude/skills/release/agents",
        "tagger",
        "Chooses the next version and tags it.",
        "tools: Read, Bash",
    ],
    [
        ".opencode/agents",
        "schema-designer",
        "Designs database tables for a new feature.",
        "mode: subagent",
    ],
    [
        "~/.gemini/agents",
        "docs-checker",
        "Compares the manual with the code.",
        "tools: [read_file]",
    ],
];

#[test]
fn the_readmes_picture_shows_no_path_of_this_machine() {
    let sandbox = Sandbox::new();
    let place = |path: String| {
        if path.starts_with('~') {
            path
        } else {
            format!("{PROJECT}/{path}")
        }
    };
    sandbox.write(
        &place(".claude/agents/migration-reviewer.md".into()),
        REVIEWER,
    );
    for [folder, name, description, more] in OTHERS {
        sandbox.write(
            &place(format!("{folder}/{name}.md")),
            agent(name, description, more),
        );
    }
    sandbox.write(
        "~/.claude/skills/release/.claude-plugin/plugin.json",
        r#"{"name": "release"}"#,
    );
    let project = sandbox.path(PROJECT);
    let run = |arguments: &[&str]| {
        sandbox.ok(&[arguments, &["--project", project.to_str().unwrap()]].concat())
    };
    run(&[
        "agents",
        "export",
        "claude-code:migration-reviewer",
        "--to",
        "opencode",
    ]);
    run(&[
        "agents",
        "move",
        "seed-writer",
        "query-tuner",
        "--folder",
        "Data",
    ]);
    run(&["agents", "disable", "database-admin"]);
    run(&["profiles", "save", "backend"]);
    let session = Session::new(&sandbox, "one", &project, days_ago(2));
    let calls = [
        "migration-reviewer",
        "migration-reviewer",
        "api-reviewer",
        "migration-reviewer",
        "query-tuner",
    ];
    calls.into_iter().fold(session, Session::call).save();

    let window = Window::open_on(Desktop::start(), &sandbox, Some(&project));
    window.click("Hide this advice");
    window.click("Claude Code");
    window.wait_for_texts(".list-summary", &["8 agents"]);
    window.select_agent("migration-reviewer");
    window.wait_for_text("3 calls in the last 30 days");
    assert!(
        !window
            .text("body")
            .contains(sandbox.root().to_str().unwrap())
    );
    window.screenshot("showcase");
}
