//! A search gives one result for an agent that it finds several times, with the others as its alternatives.

use rolecall_tests::{Sandbox, column};
use serde_json::{Value, json};

const INSTRUCTIONS: &str = "Read the query plan before you change anything. Look for scans of large tables, \
    sorts that spill to disk and joins in the wrong order. Propose one index at a time, measure it on a copy of \
    the data, and report the time before and after. Never drop an index without asking first.";

fn file(name: &str, description: &str, instructions: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\n\n{instructions}\n")
}

fn tuner(name: &str, ending: &str) -> String {
    let instructions = format!("{INSTRUCTIONS} {ending}");
    file(name, "Speeds up slow SQL queries", &instructions)
}

fn migrator() -> String {
    file("migrator", "Writes SQL migrations", "Keep each reversible.")
}

/// The reference of each result, followed by those of its alternatives.
fn groups(results: &Value) -> Vec<Vec<&str>> {
    let results = results.as_array().unwrap().iter();
    results
        .map(|result| {
            let alternatives = result["alternatives"].as_array().into_iter().flatten();
            let rows = [result].into_iter().chain(alternatives);
            rows.map(|row| row["reference"].as_str().unwrap()).collect()
        })
        .collect()
}

#[test]
fn one_agent_from_five_collections_is_one_result() {
    let sandbox = Sandbox::new();
    let rewritten = file("Query Tuner", "Makes SQL fast", "Think hard.");
    for (collection, text) in [
        ("a", tuner("query-tuner", "")),
        ("b", tuner("query-tuner", "Be brief.")),
        ("c", tuner("database-query-tuner", "Be kind.")),
        ("d", tuner("speedy", "Be quick.")),
        ("e", rewritten),
        ("f", migrator()),
    ] {
        let upstream = Sandbox::new();
        upstream.write("agents/agent.md", text);
        upstream.make_repository();
        let folder = upstream.project().to_str().unwrap();
        sandbox.ok(&["collections", "add", folder, "--name", collection]);
    }
    let search =
        |words: &[&str]| sandbox.ok(&[&["agents", "search", "collection:all"], words].concat());

    let found = search(&["slow sql", "--limit=2"]);
    let mut found = groups(&found);
    found[0].sort_unstable();
    let tuners = [
        "a/query-tuner",
        "b/query-tuner",
        "c/database-query-tuner",
        "d/speedy",
        "e/query-tuner",
    ];
    assert_eq!(found, [&tuners[..], &["f/migrator"]]);

    // The copy that was asked for leads, and none is out of reach.
    assert_eq!(search(&["speedy sql"])[0]["reference"], "d/speedy");
    assert_eq!(groups(&search(&["slow sql", "--all"])).len(), 6);
    assert_eq!(groups(&search(&[])).len(), 6);

    let shown = sandbox
        .run(&["agents", "search", "collection:all", "speedy sql"])
        .stdout;
    let lines: Vec<&str> = shown.lines().collect();
    assert!(lines[1].starts_with("d/speedy"), "{shown}");
    assert!(
        lines[2].starts_with("    alternatives: ") && lines[2].contains("b/query-tuner"),
        "{shown}"
    );
    assert!(lines[3].starts_with("f/migrator"), "{shown}");
}

#[test]
fn a_projects_json_stays_flat_unless_groups_are_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write(".openwaggle/agents/a.md", tuner("query-tuner", ""));
    sandbox.write(".openwaggle/agents/b.md", tuner("speedy", "Be quick."));

    let flat = sandbox.ok(&["agents", "search", "sql"]);
    assert_eq!(column(&flat, "name"), json!(["query-tuner", "speedy"]));
    assert_eq!(flat[0].get("alternatives"), None);

    let grouped = sandbox.ok(&["agents", "search", "sql", "--group"]);
    assert_eq!(column(&grouped, "name"), json!(["query-tuner"]));
    assert_eq!(
        column(&grouped[0]["alternatives"], "name"),
        json!(["speedy"])
    );
    let shown = sandbox.run(&["agents", "search", "sql"]).stdout;
    assert!(shown.contains("\n    alternatives: speedy\n"), "{shown}");
}

#[test]
fn agents_that_only_sound_alike_stay_apart() {
    let sandbox = Sandbox::new();
    for (path, name, description, instructions) in [
        (
            ".claude/agents/a.md",
            "mysql-tuner",
            "Speeds up slow SQL",
            "Use the slow log.",
        ),
        (
            ".claude/agents/b.md",
            "oracle-tuner",
            "Speeds up slow SQL",
            "Read AWR reports.",
        ),
        (
            ".claude/agents/c.md",
            "helper",
            "Writes SQL migrations",
            "Keep each reversible.",
        ),
        (
            ".gemini/agents/c.md",
            "helper",
            "Teaches beginners what SQL is for",
            "Be patient.",
        ),
    ] {
        sandbox.write(path, file(name, description, instructions));
    }
    let found = sandbox.ok(&["agents", "search", "sql", "--group"]);
    assert_eq!(groups(&found).len(), 4, "{found:#}");
}

#[test]
fn the_file_in_use_leads_a_shadowed_copy_that_matches_better() {
    let sandbox = Sandbox::new();
    let older = file(
        "query-tuner",
        "Speeds up slow SQL queries in Postgres",
        INSTRUCTIONS,
    );
    sandbox.write("~/.claude/agents/tuner.md", older);
    sandbox.write(".claude/agents/tuner.md", tuner("query-tuner", "Be brief."));
    let found = sandbox.ok(&["agents", "search", "sql postgres", "--all", "--group"]);
    assert_eq!(column(&found, "scope"), json!(["project"]));
    assert_eq!(column(&found[0]["alternatives"], "scope"), json!(["user"]));
}
