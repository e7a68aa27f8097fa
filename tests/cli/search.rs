//! `agents search` and `index` by words, which need nothing installed.

use rolecall_tests::relevance::{Collection, Score};
use rolecall_tests::{Sandbox, agent, shared};
use serde_json::{Value, json};

pub fn names(rows: &Value) -> Vec<&str> {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row["name"].as_str().unwrap())
        .collect()
}

fn kelp_farm(count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    for number in 0..count {
        sandbox.write(
            &format!(".openwaggle/agents/{number}.md"),
            agent(&format!("n{number}"), "Grows kelp", ""),
        );
    }
    sandbox.write(
        ".claude/agents/diver.md",
        agent("diver", "Harvests kelp", "tools: Read"),
    );
    sandbox
}

#[test]
fn people_always_see_other_tools_matches_and_programs_ask_for_them() {
    let sandbox = kelp_farm(3);
    assert_eq!(
        names(&sandbox.ok(&["agents", "search", "kelp"])),
        ["n0", "n1", "n2"]
    );
    let rows = sandbox.ok(&["agents", "search", "--all", "harvest", "kelp"]);
    assert_eq!(
        (&rows[0]["name"], &rows[0]["related"]),
        (&json!("diver"), &json!(false))
    );

    insta::assert_snapshot!(sandbox.run(&["agents", "search", "klep", "harvests", "--limit", "3"]).stdout, @r"
    Showing results for: kelp harvests
    NAME   SCOPE    LOADED BY    ACCESS      STATE  DESCRIPTION
    diver  project  claude-code  read-only   ok     Harvests kelp
    n0     project  rolecall     everything  ok     Grows kelp
    n1     project  rolecall     everything  ok     Grows kelp
    1 more: raise --limit to see them.

    Searched by words alone: `rolecall model install` adds search by meaning.
    ");
}

#[test]
fn twenty_rows_are_the_default_except_for_a_substring() {
    let sandbox = kelp_farm(25);
    let count = |options: &[&str]| {
        names(&sandbox.ok(&[&["agents", "search", "kelp"], options].concat())).len()
    };
    assert_eq!(
        [
            count(&[]),
            count(&["--limit", "3"]),
            count(&["--mode", "substring"])
        ],
        [20, 3, 25]
    );
    assert_eq!(
        sandbox
            .json(&["agents", "search", "kelp", "--limit", "0"])
            .error(2)["code"],
        "usage"
    );
}

#[test]
fn no_text_is_a_syntax_error_and_no_match_is_no_failure() {
    let sandbox = kelp_farm(1);
    for query in [
        "\"kelp",
        "kelp NOT",
        "kelp* OR (",
        "name:kelp",
        "kelp'); DROP TABLE word",
    ] {
        assert!(
            names(&sandbox.ok(&["agents", "search", query])).contains(&"n0"),
            "{query}"
        );
    }
    assert_eq!(sandbox.ok(&["agents", "search", "qwzxv"]), json!([]));
}

#[test]
fn index_counts_what_it_found() {
    let sandbox = kelp_farm(2);
    sandbox.write(".openwaggle/agents/broken.md", "---\nname: broken\n");
    let definitions = names(&sandbox.ok(&["agents", "list", "--all"])).len();
    assert_eq!(
        sandbox.ok(&["index"]),
        json!({"definitions": definitions, "invalid": 1, "embedded": 0, "model": "missing"})
    );
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs ROLECALL_SHARED_DIR")]
fn real_files_answer_a_need() {
    let shared = shared();
    let sandbox = Collection::corpus(&shared, None).sandbox;
    let rows = sandbox.ok(&[
        "agents",
        "search",
        "--all",
        "slow sql queries",
        "--limit",
        "3",
    ]);
    assert!(
        names(&rows)
            .iter()
            .any(|name| name.contains("database") || name.contains("sql")),
        "{rows:#}"
    );
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs ROLECALL_SHARED_DIR")]
fn words_rank_the_labelled_queries_well() {
    let shared = shared();
    let collection = Collection::descriptions(&shared, None);
    let score = Score::mean(
        collection
            .development
            .iter()
            .map(|query| collection.score(query, "words")),
    );
    assert!(score.ndcg >= 0.66, "{score:?}");
}
