//! Workflow files and kinds. Runs are in the `runtimes` tests.

use rolecall_tests::{Sandbox, agent, column};
use serde_json::json;

const STORED: &str = ".rolecall/workflows/chain.yaml";
const FIELDS: &str = "{verdict: {type: string, enum: [clean, dirty]}, total: {type: integer}}";

fn chain(sandbox: &Sandbox, steps: &str) -> &'static str {
    sandbox.write(
        "draft.yaml",
        format!("# Mine\r\nname: chain\r\ndescription: The goal\r\nsteps: [{steps}]\r\n"),
    );
    "draft.yaml"
}

fn amplify(sandbox: &Sandbox, name: &str, contract: &str) {
    sandbox.write(
        &format!("agents/{name}/AGENT.md"),
        agent(name, "Does one part of the job", contract),
    );
}

fn reporter(fields: &str) -> String {
    format!("produces:\n  - kind: scan-report\n    schema:\n      fields: {fields}")
}

#[test]
fn the_built_ins_are_sound_and_the_workflow_has_its_plan() {
    let sandbox = Sandbox::new();
    for name in column(&sandbox.ok(&["agents", "list"]), "name")
        .as_array()
        .unwrap()
    {
        let explained = sandbox.ok(&["agents", "explain", name.as_str().unwrap()]);
        assert_eq!(
            explained["semanticValidation"]["diagnostics"],
            json!([]),
            "{name}"
        );
    }
    let steps = &sandbox.ok(&["workflows", "plan", "scan-patch-summarize"])["steps"];
    assert_eq!(
        column(steps, "agent"),
        json!(["vulnerability-scanner", "patch-generator", "run-summarizer"])
    );
    assert_eq!(column(steps, "dependsOn"), json!([[], [0], [0, 1]]));
    assert_eq!(column(steps, "mode"), json!(["all", "each", "all"]));
    assert_eq!(
        column(steps, "mutatesWorktree"),
        json!([false, true, false])
    );
    assert_eq!(
        sandbox.error(&["workflows", "delete", "scan-patch-summarize"])["code"],
        "blocked"
    );
}

#[test]
fn shadowing_a_built_in_agent_changes_the_workflow() {
    let sandbox = Sandbox::new();
    amplify(
        &sandbox,
        "patch-generator",
        "produces: [{kind: 'amplify:patch'}]",
    );
    let steps = &sandbox.ok(&["workflows", "plan", "scan-patch-summarize"])["steps"];
    assert_eq!(column(steps, "dependsOn"), json!([[], [], [0, 1]]));

    amplify(
        &sandbox,
        "patch-generator",
        "consumes: [{kind: 'amplify:finding', mode: each, group-by: []}]",
    );
    let error = sandbox.error(&["workflows", "run", "scan-patch-summarize"]);
    assert!(error["hint"].as_str().unwrap().contains("[id]"), "{error}");
    assert_eq!(sandbox.ok(&["runs", "list"]), json!([]));
}

#[test]
fn a_workflow_is_checked_then_saved_as_written_and_history_keeps_what_it_replaced() {
    let sandbox = Sandbox::new();
    let draft = chain(&sandbox, "patch-generator, code-reviewer");
    let found = &sandbox.json(&["workflows", "validate", draft]).result(1)["diagnostics"][0];
    assert_eq!(
        [&found["code"], &found["line"], &found["column"]],
        [&json!("no-producer"), &json!(4), &json!(9)]
    );
    assert_eq!(
        sandbox.error(&["workflows", "save", draft])["hint"],
        "move it after `code-reviewer`"
    );
    assert!(!sandbox.path(".rolecall").exists());

    sandbox.ok(&[
        "workflows",
        "save",
        chain(&sandbox, "code-reviewer, patch-generator"),
    ]);
    let first = sandbox.read(STORED);
    assert_eq!(first, sandbox.read(draft));
    sandbox.ok(&["workflows", "save", chain(&sandbox, "code-reviewer")]);
    sandbox.ok(&["workflows", "delete", "chain"]);
    assert_eq!(
        sandbox.error(&["workflows", "plan", "chain"])["code"],
        "not-found"
    );
    sandbox.ok(&["agents", "restore", "workflow:chain", "--version", "1"]);
    assert_eq!(sandbox.read(STORED), first);

    sandbox.ok(&["agents", "disable", "code-reviewer"]);
    assert!(
        sandbox.error(&["workflows", "plan", "chain"])["message"]
            .as_str()
            .unwrap()
            .contains("disabled")
    );
}

#[test]
fn no_workflow_file_is_skipped_in_silence() {
    let sandbox = Sandbox::new();
    let sound = sandbox.read(chain(&sandbox, "code-reviewer"));
    for (file, text) in [
        ("chain.yml", &*sound),
        ("other.yaml", &sound),
        ("scan-patch-summarize.yaml", "["),
    ] {
        sandbox.write(&format!(".rolecall/workflows/{file}"), text);
    }
    let listed = sandbox.ok(&["workflows", "list"]);
    assert_eq!(
        column(&listed, "name"),
        json!(["chain.yml", "other", "scan-patch-summarize"])
    );
    assert_eq!(column(&listed, "valid"), json!([false, false, false]));
    assert_eq!(
        sandbox.error(&["workflows", "delete", "../../draft"])["code"],
        "not-found"
    );
}

#[test]
fn saving_an_agent_registers_its_kind_for_good() {
    let sandbox = Sandbox::new();
    let save = |fields: &str| {
        sandbox.write(
            "draft.md",
            agent("reporter", "Writes the report of a scan", &reporter(fields)),
        );
        sandbox.json(&["agents", "update", "draft.md", "--scope", "amplify-project"])
    };
    save(FIELDS).result(0);
    let kinds = sandbox.ok(&["kinds", "list"]);
    assert_eq!(
        column(&kinds, "name"),
        json!(["amplify:finding", "amplify:patch", "scan-report"])
    );

    save("{total: {type: integer}, verdict: {enum: [dirty, clean], type: string}}").result(0);
    let saved = sandbox.read("agents/reporter/AGENT.md");
    let found = &save("{total: {type: number}}").error(1)["diagnostics"][0];
    let message = found["message"].as_str().unwrap();
    assert!(
        message.ends_with("`total` changed from integer to number; `verdict` was removed"),
        "{message}"
    );
    assert_eq!(
        (&found["code"], &found["line"]),
        (&json!("kind-changed"), &json!(5))
    );
    assert_eq!(
        (
            sandbox.ok(&["kinds", "list"]),
            sandbox.read("agents/reporter/AGENT.md")
        ),
        (kinds, saved)
    );
    assert!(
        sandbox
            .database()
            .execute("UPDATE kind SET schema = '{}'", [])
            .is_err()
    );
}

#[test]
fn saving_a_workflow_registers_its_kinds_and_validating_does_not() {
    let sandbox = Sandbox::new();
    amplify(&sandbox, "reporter", &reporter(FIELDS));
    amplify(
        &sandbox,
        "judge",
        "consumes: [{kind: scan-report, mode: each, group-by: [verdikt]}]",
    );
    sandbox.ok(&["workflows", "validate", chain(&sandbox, "reporter")]);
    let error = sandbox.error(&["workflows", "save", chain(&sandbox, "reporter, judge")]);
    assert_eq!(error["hint"], "did you mean `verdict`?");
    assert_eq!(
        sandbox.error(&["kinds", "show", "scan-report"])["code"],
        "not-found"
    );

    sandbox.ok(&["workflows", "save", chain(&sandbox, "reporter")]);
    amplify(&sandbox, "reporter", &reporter("{}"));
    let found = &sandbox.json(&["agents", "validate"]).result(1)["diagnostics"];
    assert_eq!(
        column(found, "code"),
        json!(["invalid-group-by", "kind-changed"])
    );
    assert_eq!(
        sandbox.error(&["workflows", "run", "chain"])["diagnostics"][0]["code"],
        "kind-changed"
    );
}
