//! The picture in the README, which `scripts/screenshot` copies to `docs/screenshot.png`.

use rolecall_tests::window::{Desktop, Window};
use rolecall_tests::{Sandbox, agent};

const PROJECT: &str = "~/storefront";

const REVIEWER: &str = "\
---
schemaVersion: 1
name: migration-reviewer
description: Reviews database migrations for locks, data loss and missing indexes before they ship.
model: anthropic/claude-sonnet-4-6
tools: [read, grep, find]
authorizationMode: ask-for-approval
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
const OTHERS: [[&str; 4]; 11] = [
    [
        ".openwaggle/agents",
        "query-tuner",
        "Finds slow database queries and proposes indexes.",
        "tools: read, grep, bash",
    ],
    [
        ".openwaggle/agents",
        "api-reviewer",
        "Reviews API changes for anything that breaks a client.",
        "tools: read, grep",
    ],
    [
        ".openwaggle/agents",
        "release-notes",
        "Drafts a changelog from the commits since a tag.",
        "tools: read, bash",
    ],
    [
        ".agents/agents",
        "seed-writer",
        "Writes database fixtures that match the schema.",
        "tools: read, edit, write",
    ],
    [
        "~/.openwaggle/agents",
        "migration-reviewer",
        "Reviews migrations, in any project.",
        "tools: read",
    ],
    [
        "~/.openwaggle/agents",
        "explainer",
        "Explains unfamiliar code in plain words.",
        "tools: read, grep",
    ],
    [
        ".claude/agents",
        "database-admin",
        "Runs backups, restores and database migrations.",
        "",
    ],
    [
        ".claude/agents",
        "test-writer",
        "Adds tests for a change.",
        "tools: Read, Edit, Bash",
    ],
    [
        ".cursor/agents",
        "schema-designer",
        "Designs database tables for a new feature.",
        "readonly: true",
    ],
    [
        ".gemini/agents",
        "docs-checker",
        "Compares the manual with the code.",
        "tools: [read_file]",
    ],
    [
        ".github/agents",
        "issue-triager",
        "Labels new issues and finds duplicates.",
        "tools: [read, search]",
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
        &place(".openwaggle/agents/migration-reviewer.md".into()),
        REVIEWER,
    );
    for [folder, name, description, more] in OTHERS {
        sandbox.write(
            &place(format!("{folder}/{name}.md")),
            agent(name, description, more),
        );
    }
    let project = sandbox.path(PROJECT);
    for arguments in [
        &[
            "move",
            "migration-reviewer",
            "query-tuner",
            "seed-writer",
            "--folder",
            "Backend/Data",
        ][..],
        &["move", "api-reviewer", "--folder", "Backend"],
        &["move", "release-notes", "--folder", "Release"],
        &["disable", "seed-writer"],
    ] {
        sandbox.ok(&[
            &["agents", "--project", project.to_str().unwrap()],
            arguments,
        ]
        .concat());
    }

    let window = Window::open_on(Desktop::start(), &sandbox, Some(&project));
    window.click("Not now");
    window.fill("Search agents", "database migrations");
    window.wait_for(".list-summary[aria-busy=false]");
    window.click_on(".agent-row[data-name=migration-reviewer]:not([data-inactive]) .agent-name");
    window.wait_for_text("What to check");
    assert!(
        !window
            .text("body")
            .contains(sandbox.root().to_str().unwrap())
    );
    window.screenshot("showcase");
}
