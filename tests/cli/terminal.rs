//! What a person reads in the terminal: tables, and the hints after a wrong command.

use rolecall_tests::{Sandbox, agent};

const LONG: &str = "database-cloud-optimization-and-migration-database-architect";

/// The terminal column at which `word` begins in `line`. Each CJK character here takes two.
fn column_of(word: &str, line: &str) -> Option<usize> {
    let before = line[..line.find(word)?].chars();
    Some(before.map(|it| if it.is_ascii() { 1 } else { 2 }).sum())
}

#[test]
fn columns_stay_aligned_with_long_and_wide_names() {
    let (upstream, sandbox) = (Sandbox::new(), Sandbox::new());
    let agents = [
        ("scout", "Looks around the project"),
        ("代码审查", "Looks for bugs in a change"),
        (LONG, "Looks after schemas and queries"),
    ];
    for (number, (name, description)) in agents.into_iter().enumerate() {
        let text = agent(name, description, "tools: Read");
        let path = format!(".claude/agents/{number}.md");
        upstream.write(&path, &text);
        sandbox.write(&path, &text);
    }
    upstream.make_repository();
    sandbox.ok(&["collections", "add", upstream.project().to_str().unwrap()]);

    for command in [
        "list from:claude-code",
        "list --loaded-by claude-code scope:project",
        "list collection:all",
        "search from:claude-code looks",
        "search collection:all looks",
    ] {
        let table = sandbox.paste(&format!("rolecall agents {command}")).stdout;
        let starts = |word| Vec::from_iter(table.lines().filter_map(|it| column_of(word, it)));
        assert_eq!(starts("read-only"), starts("ACCESS").repeat(3), "{table}");
        assert_eq!(starts("Looks"), starts("DESCRIPTION").repeat(3), "{table}");
        assert!(table.contains(LONG) && table.contains("ACCESS"), "{table}");
    }
}

#[test]
fn a_wrong_command_gets_a_hint_that_leads_on() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".claude/agents/scout.md",
        agent("scout", "Looks around", ""),
    );
    for (command, hint) in [
        ("list", "did you mean `rolecall agents list`?"),
        ("disable scout", "did you mean `rolecall agents disable`?"),
        (
            "agents explain",
            "the usage is `rolecall agents explain <NAME>`",
        ),
        ("agents list is:on", "`is:` takes unused, valid, invalid,"),
        (
            "agents list access:root",
            "`access:` takes none, read-only,",
        ),
        (
            "agents list scout",
            "to search by words, use `rolecall agents search`",
        ),
        (
            "agents explain .claude/agents/scout.md",
            "give its name, not its file: `claude-code:scout`",
        ),
        (
            "agents validate scout",
            "give a file or a folder. `rolecall agents explain NAME`",
        ),
    ] {
        let run = sandbox.paste(&format!("rolecall {command}"));
        assert!(
            run.stderr.contains(&format!("hint: {hint}")),
            "{command}: {run:#?}"
        );
    }
}
