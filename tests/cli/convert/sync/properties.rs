//! Seeded sequences of changes to the source.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use rolecall_tests::Sandbox;

use super::{files, remove, sync};

const SETUP: &str = "--from claude-code --to codex,cursor,gemini-cli,opencode --allow-wider";
const FOLDER: &str = ".claude/agents";
const NAMES: &[&str] = &["auditor", "builder", "checker", "Drafter Two"];
const HEADERS: &[&str] = &[
    "",
    "# Only a comment\n",
    "tools: Read\n",
    "tools: Read, Grep, Glob\nmodel: haiku\n",
    "tools: Read, Edit, Write, Bash\n",
    "tools: Read, Bash(git diff:*)\nmodel: sonnet\n",
    "disallowedTools: Write, Edit\nmaxTurns: 3\n",
    "permissionMode: plan\n",
];

#[derive(Debug, Clone)]
enum Change {
    Add(&'static str, &'static str),
    SetHeader(Index, &'static str),
    Append(Index),
    Rename(Index, &'static str),
    /// Moves the file, and keeps the name.
    Move(Index),
    Delete(Index),
}

/// One file of the source.
struct Source {
    path: String,
    name: &'static str,
    header: &'static str,
    body: String,
}

fn change() -> impl Strategy<Value = Change> {
    prop_oneof![
        3 => (select(NAMES), select(HEADERS)).prop_map(|(name, header)| Change::Add(name, header)),
        3 => (any::<Index>(), select(HEADERS)).prop_map(|(at, header)| Change::SetHeader(at, header)),
        1 => any::<Index>().prop_map(Change::Append),
        2 => (any::<Index>(), select(NAMES)).prop_map(|(at, name)| Change::Rename(at, name)),
        1 => any::<Index>().prop_map(Change::Move),
        2 => any::<Index>().prop_map(Change::Delete),
    ]
}

/// `step` makes each new path and text unlike any before.
fn apply(change: &Change, sources: &mut Vec<Source>, step: usize) {
    let count = sources.len();
    let is_free = |name| sources.iter().all(|it| it.name != name);
    match *change {
        Change::Add(name, header) if is_free(name) => sources.push(Source {
            path: format!("{FOLDER}/{step}.md"),
            name,
            header,
            body: format!("Do job {step}.\n"),
        }),
        Change::Rename(at, name) if count > 0 && is_free(name) => {
            sources[at.index(count)].name = name
        }
        Change::SetHeader(at, header) if count > 0 => sources[at.index(count)].header = header,
        Change::Append(at) if count > 0 => sources[at.index(count)].body += "And more.\n",
        Change::Move(at) if count > 0 => {
            sources[at.index(count)].path = format!("{FOLDER}/team/{step}.md")
        }
        Change::Delete(at) if count > 0 => drop(sources.remove(at.index(count))),
        _ => {}
    }
}

/// Makes the source's folder hold exactly `sources`.
fn write(sandbox: &Sandbox, sources: &[Source]) {
    for path in files(sandbox)
        .into_keys()
        .filter(|it| it.starts_with(FOLDER))
    {
        remove(sandbox, &path);
    }
    for Source {
        path,
        name,
        header,
        body,
    } in sources
    {
        sandbox.write(
            path,
            format!("---\nname: {name}\ndescription: Does one job\n{header}---\n\n{body}"),
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(15), cases: 12, max_shrink_iters: 20, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_sync_ends_where_a_first_one_would_and_the_check_foretells_it(
        rounds in prop::collection::vec(prop::collection::vec(change(), 0..4), 4..7)
    ) {
        let (sandbox, mut sources) = (Sandbox::new(), Vec::new());
        sync(&sandbox, SETUP).result(0);
        let mut step = 0;
        for changes in &rounds {
            for change in changes {
                step += 1;
                apply(change, &mut sources, step);
            }
            write(&sandbox, &sources);
            let before = files(&sandbox);
            let passes = sync(&sandbox, "--check").code == Some(0);
            prop_assert_eq!(&files(&sandbox), &before);
            sync(&sandbox, "--allow-wider").result(0);
            prop_assert_eq!(passes, files(&sandbox) == before);
            sync(&sandbox, "--check").result(0);
        }
        let fresh = Sandbox::new();
        write(&fresh, &sources);
        sync(&fresh, SETUP).result(0);
        prop_assert_eq!(files(&sandbox), files(&fresh));
    }

    /// Gemini CLI and OpenCode enforce a list of tools, so their labels are what their copies can really do.
    #[test]
    fn with_no_consent_no_copy_is_ever_wider_than_its_source(changes in prop::collection::vec(change(), 4..9)) {
        const ACCESS: [&str; 5] = ["none", "read-only", "edits", "shell", "everything"];

        let (sandbox, mut sources) = (Sandbox::new(), Vec::new());
        for (step, change) in changes.iter().enumerate() {
            apply(change, &mut sources, step);
            write(&sandbox, &sources);
            sync(&sandbox, "--from claude-code --to gemini-cli,github-copilot,opencode");
            let rows = sandbox.ok(&["agents", "list", "--all", "scope:project"]);
            let rows = rows.as_array().unwrap();
            let width = |row: &serde_json::Value| ACCESS.iter().position(|it| row["access"] == *it).unwrap();
            let portable = |row: &serde_json::Value| rolecall_formats::name::derive(row["name"].as_str().unwrap());
            for copy in rows {
                let source = rows.iter().find(|it| it["format"] == "claude-code" && portable(it) == portable(copy));
                prop_assert!(source.is_some_and(|it| width(copy) <= width(it)), "{} beside {:?}", copy, source);
            }
        }
    }
}
