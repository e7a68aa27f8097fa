//! Amplify's "Writing an agent".

use rolecall_tests::{Sandbox, agent};
use serde_json::{Value, json};

use super::codes;

const EXAMPLE: &str = include_str!("../../data/amplify-example.md");

fn save(sandbox: &Sandbox, text: &str) -> Value {
    let arguments = [
        "agents",
        "update",
        "-",
        "--scope",
        "amplify-project",
        "--json",
    ];
    sandbox.run_with_input(&arguments, text).result(0)
}

#[test]
fn the_whole_example_needs_only_to_be_in_its_folder() {
    let (_, body) = EXAMPLE.split_once("\n---\n").unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("agents/dependency-auditor/AGENT.md", EXAMPLE);

    let explained = sandbox.ok(&["agents", "explain", "dependency-auditor"]);
    assert_eq!(explained["semanticValidation"]["diagnostics"], json!([]));
    assert_eq!(
        [&explained["scope"], &explained["instructions"]],
        ["amplify-project", body.trim()]
    );
    assert_eq!(explained["model"], "anthropic/claude-sonnet-4-6");
    assert_eq!(
        explained["tools"],
        json!(["shell", "ripgrep_search", "web_fetch", "report_finding"])
    );

    sandbox.write(
        "chain.yaml",
        "name: chain\ndescription: Fix them\nsteps: [dependency-auditor, patch-generator]",
    );
    sandbox.ok(&["workflows", "save", "chain.yaml"]);
    assert_eq!(
        sandbox.ok(&["workflows", "plan", "chain"])["steps"][1]["dependsOn"],
        json!([0])
    );
}

#[test]
fn each_fragment_means_what_the_manual_says() {
    let sandbox = Sandbox::new();

    let descriptions = [
        "Checks each library for advisories, and records a finding for each.",
        "Library helper.",
    ];
    let warnings = descriptions.into_iter().map(|description| {
        save(&sandbox, &agent("scout", description, ""))
            .get("warnings")
            .map(|warnings| codes(warnings).join(" "))
    });
    assert_eq!(
        warnings.collect::<Vec<_>>(),
        [None, Some("vague-description".to_owned())]
    );

    let report = json!({"fields": {
        "verdict": {"type": "string", "enum": ["clean", "issues-found"], "required": false},
        "total_findings": {"type": "integer", "required": false},
    }});
    let grouped = ["detection_id", "properties.filePath"];
    let meanings = [
        ("produces", json!([{"kind": "amplify:finding"}])),
        (
            "consumes",
            json!([{"kind": "amplify:finding", "mode": "each"}]),
        ),
        (
            "consumes",
            json!([{"kind": "amplify:finding", "mode": "each", "group-by": grouped}]),
        ),
        ("mutatesWorktree", json!(true)),
        (
            "produces",
            json!([{"kind": "scan-report", "schema": report}]),
        ),
    ];
    let fragments = [
        "produces:\n  - kind: amplify:finding",
        "consumes:\n  - kind: amplify:finding\n    mode: each",
        "consumes:\n  - kind: amplify:finding\n    mode: each\n    group-by: [detection_id, properties.filePath]",
        "mutates-worktree: true",
        "produces:\n  - kind: scan-report\n    schema:\n      fields:\n        \
         verdict: {type: string, enum: [clean, issues-found]}\n        total_findings: {type: integer}",
    ];
    assert_eq!(fragments.len(), meanings.len());
    for (fragment, (key, meaning)) in fragments.into_iter().zip(meanings) {
        let saved = save(
            &sandbox,
            &agent("scout", "Does one part of the job", fragment),
        );
        assert_eq!(saved.get("warnings"), None);
        assert_eq!(sandbox.ok(&["agents", "explain", "scout"])[key], meaning);
    }
    assert_eq!(
        sandbox.ok(&["kinds", "show", "scan-report"])["name"],
        "scan-report"
    );
}

#[test]
fn the_built_ins_that_the_manual_names_are_as_it_describes_them() {
    let sandbox = Sandbox::new();
    let verifier = sandbox.ok(&["agents", "explain", "policy-fix-verifier"]);
    assert_eq!(verifier["access"], "read-only");
    assert!(
        !verifier["tools"]
            .as_array()
            .unwrap()
            .contains(&json!("report_finding"))
    );

    let patcher = sandbox.ok(&["agents", "explain", "patch-generator"]);
    let grouped = ["detection_id", "properties.filePath"];
    assert_eq!(
        patcher["consumes"],
        json!([{"kind": "amplify:finding", "mode": "each", "group-by": grouped}])
    );
}

#[test]
fn allowed_tools_narrows_and_never_grants() {
    let sandbox = Sandbox::new();
    save(
        &sandbox,
        &agent(
            "scout",
            "Looks around the project",
            "allowed-tools: [shell, ripgrep_search]",
        ),
    );
    sandbox.ok(&["settings", "set", "tools", "read,grep"]);
    let session = sandbox.ok(&["sessions", "create", "--agent", "scout"]);
    assert_eq!(session["effective"]["tools"], json!(["grep"]));
}

#[test]
fn a_copy_of_a_built_in_under_its_name_takes_its_place() {
    let sandbox = Sandbox::new();
    sandbox.ok(&[
        "agents",
        "duplicate",
        "code-reviewer",
        "code-reviewer",
        "--scope",
        "amplify-user",
    ]);
    let copy = "~/.amplify/agents/code-reviewer/AGENT.md";
    sandbox.write(copy, sandbox.read(copy) + "\nBe brief.\n");

    let session = sandbox.ok(&["sessions", "create", "--agent", "code-reviewer"]);
    assert!(
        session["definition"]["instructions"]
            .as_str()
            .unwrap()
            .ends_with("Be brief.")
    );
    assert_eq!(
        sandbox.ok(&["agents", "explain", "code-reviewer"])["shadowed"][0]["scope"],
        "built-in"
    );
}
