//! `model`, and search by meaning. Downloads come from a stand-in for the hub on this machine.

use std::fs;
use std::path::PathBuf;

use rolecall_tests::relevance::{Collection, Score};
use rolecall_tests::{Hub, Sandbox, agent, search_model, shared};
use serde_json::json;

use crate::search::names;

const WEIGHTS: &str = "model_quantized.onnx";
const NEED: &[&str] = &[
    "agents",
    "search",
    "my website is unusable for blind people",
];

fn project() -> (Sandbox, PathBuf) {
    let mut sandbox = Sandbox::new();
    sandbox.write(
        ".openwaggle/agents/a.md",
        agent("accessibility", "Checks pages with screen readers", ""),
    );
    sandbox.write(
        ".openwaggle/agents/b.md",
        agent("tuner", "Speeds up slow SQL queries", ""),
    );
    let model = sandbox.path("~/model");
    sandbox.set_var("ROLECALL_MODEL_DIR", &model);
    (sandbox, model)
}

#[test]
fn a_failed_or_wrong_download_installs_nothing() {
    let (mut sandbox, model) = project();
    let _hub = Hub::serve(sandbox.path("~/hub"), &mut sandbox);
    let message = || sandbox.error(&["model", "install"])["message"].to_string();
    assert!(message().contains("404"));
    sandbox.write(
        "~/hub/tokenizer.json",
        "<html>Sign in to this network</html>",
    );
    assert!(message().contains("SHA-256"));
    assert_eq!(fs::read_dir(model).unwrap().count(), 0);
}

#[test]
fn half_a_model_falls_back_to_words_and_says_so() {
    let (sandbox, _) = project();
    sandbox.write(&format!("~/model/{WEIGHTS}"), "cut short");
    let notes = sandbox.write("~/model/notes.txt", "mine");

    let run = sandbox.json(&["agents", "search", "sql"]);
    assert_eq!(names(&run.result(0)), ["tuner"]);
    assert!(
        run.stderr.contains("words alone") && run.stderr.contains("rolecall model install"),
        "{run:#?}"
    );
    // These would complain too if they tried to load it.
    for arguments in [
        &["agents", "search", "sql", "--mode", "words"][..],
        &["agents", "list"],
    ] {
        assert_eq!(sandbox.json(arguments).stderr, "");
    }
    assert_eq!(sandbox.ok(&["index"])["model"], "damaged");
    assert_eq!(sandbox.ok(&["model", "remove"])["state"], "missing");
    assert!(notes.exists());
}

#[test]
#[cfg_attr(not(has_model), ignore = "needs ROLECALL_MODEL_DIR")]
fn the_model_installs_finds_by_meaning_and_is_repaired() {
    let published = search_model();
    let (mut sandbox, model) = project();
    let _hub = Hub::serve(published, &mut sandbox);
    assert!(!names(&sandbox.ok(NEED)).contains(&"accessibility"));
    assert_eq!(sandbox.ok(&["model", "install"])["state"], "installed");
    sandbox.ok(&["index"]);
    let first = sandbox.ok(NEED)[0].clone();
    assert_eq!(
        (&first["name"], &first["related"]),
        (&json!("accessibility"), &json!(true))
    );

    let mut weights = fs::read(model.join(WEIGHTS)).unwrap();
    weights[5_000_000] ^= 1;
    fs::write(model.join(WEIGHTS), weights).unwrap();
    assert!(sandbox.json(NEED).stderr.contains("damaged"));
    assert_eq!(sandbox.ok(&["model", "install"])["state"], "installed");
    assert_eq!(sandbox.ok(NEED)[0], first);
}

#[test]
#[cfg_attr(not(has_model), ignore = "needs ROLECALL_MODEL_DIR")]
fn a_text_is_embedded_once_whichever_file_or_project_holds_it() {
    let model = search_model();
    let (mut sandbox, _) = project();
    sandbox.set_var("ROLECALL_MODEL_DIR", model);
    let embedded = |project| sandbox.ok(&["index", "--project", project])["embedded"].clone();
    embedded(".");
    let file = |description| agent("baker", description, "") + &"Knead the dough.\n".repeat(100);
    sandbox.write(".openwaggle/agents/c.md", file("Bakes"));
    sandbox.write(
        ".claude/agents/copy.md",
        file("Bakes").replace('\n', "\r\n"),
    );
    assert_eq!(embedded("."), 2, "a description and an opening");

    sandbox.write(".openwaggle/agents/c.md", file("Bakes") + "Then rest.\n");
    assert_eq!(embedded("."), 0);
    sandbox.write("other/.openwaggle/agents/c.md", file("Bakes bread"));
    assert_eq!(embedded("other"), 1);
}

#[test]
#[cfg_attr(not(has_model), ignore = "needs ROLECALL_MODEL_DIR")]
fn the_opening_of_the_instructions_tells_terse_descriptions_apart() {
    let model = search_model();
    let (mut sandbox, _) = project();
    sandbox.set_var("ROLECALL_MODEL_DIR", model);
    let instructions = |topic: &str| format!("You are an expert in {topic}. ").repeat(5);
    sandbox.write(
        ".claude/agents/ada.md",
        agent("ada", "An adviser", "") + &instructions("ovens and dough"),
    );
    let role = json!(instructions("violins and orchestras"));
    let role = format!("name = 'bob'\ndescription = 'An adviser'\ndeveloper_instructions = {role}");
    sandbox.write(".codex/agents/bob.toml", role);
    sandbox.ok(&["index"]);
    for (need, name) in [("bake bread", "ada"), ("classical music", "bob")] {
        assert_eq!(
            sandbox.ok(&["agents", "search", "--all", need])[0]["name"],
            name
        );
    }
}

#[test]
#[cfg_attr(not(has_model), ignore = "needs ROLECALL_MODEL_DIR")]
fn a_symptom_or_jargon_finds_the_agent_for_its_subject() {
    let (mut sandbox, _) = project();
    sandbox.set_var("ROLECALL_MODEL_DIR", search_model());
    for (name, description) in [
        ("ada", "Writes Rust"),
        ("bob", "Looks after Kubernetes clusters"),
        ("cyd", "Maintains Ruby on Rails applications"),
    ] {
        sandbox.write(
            &format!(".openwaggle/agents/{name}.md"),
            agent(name, description, ""),
        );
    }
    sandbox.ok(&["index"]);
    for (need, name) in [
        ("tokio and serde errors", "ada"),
        ("helm upgrade left a pod pending", "bob"),
        ("fat models and skinny controllers", "cyd"),
    ] {
        assert_eq!(
            sandbox.ok(&["agents", "search", need])[0]["name"],
            name,
            "{need}"
        );
    }
}

#[test]
#[cfg_attr(
    not(all(has_shared, has_model)),
    ignore = "needs ROLECALL_SHARED_DIR and ROLECALL_MODEL_DIR"
)]
fn meaning_ranks_the_labelled_queries_well_and_never_passes_nonsense_off_as_a_match() {
    let (shared, model) = (shared(), search_model());
    let collection = Collection::descriptions(&shared, Some(&model));
    let queries = &collection.development;
    let scores: Vec<_> = queries
        .iter()
        .map(|query| collection.score(query, "hybrid"))
        .collect();
    let all = Score::mean(scores.iter().copied());
    assert!(all.ndcg >= 0.85 && all.top_five >= 0.92, "{all:?}");
    let needs = queries
        .iter()
        .zip(scores)
        .filter(|(query, _)| query.kind == "task");
    let needs = Score::mean(needs.map(|(_, score)| score));
    assert!(needs.ndcg >= 0.60, "{needs:?}");

    for nonsense in [
        "asdfghjkl",
        "qwrtz plmk",
        "zzzz",
        "banana bread",
        "purple elephant dancing",
        "knit a scarf",
    ] {
        let rows = collection.sandbox.ok(&["agents", "search", nonsense]);
        assert!(
            rows.as_array()
                .unwrap()
                .iter()
                .all(|row| row["related"] == true),
            "{nonsense}: {rows:#}"
        );
    }
}
