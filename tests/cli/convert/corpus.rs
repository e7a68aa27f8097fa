//! Real agent files, from the folder that `ROLECALL_SHARED_DIR` names.

use std::path::Path;

use rolecall_tests::{Sandbox, TOOL_FOLDERS, shared};
use serde_json::{Value, json};

/// For each of our tools, words of which a source's list must hold one. Kept apart from the product's tables.
const NAMED_BY: [(&str, &[&str]); 10] = [
    ("read", &["read", "view"]),
    ("grep", &["grep", "search", "codebase"]),
    ("find", &["find", "glob", "search", "codebase"]),
    ("ls", &["ls", "list", "glob"]),
    ("write", &["write", "edit"]),
    ("edit", &["edit", "replace", "apply_patch"]),
    (
        "bash",
        &["bash", "shell", "execute", "runcommands", "runinterminal"],
    ),
    ("web_fetch", &["fetch", "web"]),
    ("web_search", &["web"]),
    ("sessions", &["agent", "task"]),
];

const ACCESS: [&str; 5] = ["none", "read-only", "edits", "shell", "everything"];

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs ROLECALL_SHARED_DIR")]
fn every_case_reads_as_expected() {
    let cases = shared().join("cases");
    for line in std::fs::read_to_string(cases.join("expected.jsonl"))
        .unwrap()
        .lines()
    {
        let case: Value = serde_json::from_str(line).unwrap();
        let [name, file, tool] = ["case", "file", "format"].map(|key| case[key].as_str().unwrap());
        let folder = TOOL_FOLDERS
            .iter()
            .find(|(known, _)| *known == tool)
            .unwrap()
            .1;
        let sandbox = Sandbox::new();
        sandbox.copy_in(&cases.join(name), folder);
        let path = sandbox.path(&format!("{folder}/{file}"));
        let path = path.to_str().unwrap();
        let rows = sandbox.ok(&["agents", "list", "--all"]);
        let row = items(&rows)
            .iter()
            .find(|row| row["sourcePath"] == path)
            .unwrap();
        let plan = &sandbox.ok(&[
            "agents",
            "import",
            path,
            "--scope",
            "project",
            "--dry-run",
            "--rename-clashes",
        ])["plan"];

        let expected = &case["expect"];
        if expected["name"].is_null() {
            assert!(
                row["valid"] == false && row["diagnostic"]["hint"].is_string(),
                "{name}"
            );
            assert_eq!(plan["status"], "blocked", "{name}");
            assert_eq!(
                sandbox.json(&["agents", "validate"]).result(1)["diagnostics"][0]["path"],
                path,
                "{name}"
            );
            continue;
        }
        assert_eq!(
            row["name"].as_str().unwrap().rsplit('/').next(),
            expected["name"].as_str(),
            "{name}"
        );
        assert_eq!(
            json!([row["valid"], row["description"], plan["status"]]),
            json!([true, expected["description"], "ready"]),
            "{name}"
        );
        let is_open = (expected["tools"].is_null() && name != "deny-list-only")
            || expected["tools"][0] == "*";
        assert_eq!(row["access"] == "everything", is_open, "{name}");
        let tools = expected["tools"]
            .to_string()
            .replace("(git diff:*, git status:*)", "(…)");
        assert_eq!(plan["before"]["tools"].to_string(), tools, "{name}");
        assert!(
            plan["document"]["instructions"]
                .as_str()
                .unwrap()
                .contains(expected["body_contains"].as_str().unwrap()),
            "{name}"
        );
    }
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs ROLECALL_SHARED_DIR")]
fn the_corpus_imports_without_a_gain_and_exports_to_every_tool() {
    let corpus = shared().join("corpus");
    let sandbox = Sandbox::new();
    let (mut tried, mut imported) = (0, 0);
    for (tool, _) in TOOL_FOLDERS {
        let files = sandbox.copy_in(&corpus.join(tool), tool);
        let run = sandbox.json(&[
            "agents",
            "import",
            tool,
            "--from",
            tool,
            "--scope",
            "project",
            "--rename-clashes",
        ]);
        let result = run.result(i32::from(tool == "opencode"));
        let plans = items(&result["items"]);
        let planned = |file: &Path| {
            plans
                .iter()
                .any(|plan| file.ends_with(plan["sourcePath"].as_str().unwrap()))
        };
        assert!(files.iter().all(|file| planned(file)), "{tool}");
        plans.iter().for_each(check_plan);
        for plan in plans
            .iter()
            .filter(|plan| !plan["sourcePath"].as_str().unwrap().ends_with(".json"))
        {
            tried += 1;
            imported += usize::from(plan["contentDigest"].is_string());
        }
    }
    assert!(imported * 100 >= tried * 97, "{imported} of {tried}");
    sandbox.ok(&["agents", "validate", ".openwaggle/agents"]);

    let exported = sandbox.ok(&[
        "agents",
        "export",
        "--allow-wider",
        "--to",
        "claude-code,codex,cursor,gemini-cli,github-copilot,opencode",
    ]);
    let rows = sandbox.ok(&["agents", "list", "--all"]);
    let exports: Vec<_> = items(&rows)
        .iter()
        .filter(|row| row.get("tool").is_some())
        .collect();
    assert_eq!(exports.len(), items(&exported["items"]).len());
    for row in exports {
        let problem = &row["diagnostic"];
        assert!(
            problem.is_null()
                || (row["tool"] == "github-copilot" && problem["code"] == "over-size-limit")
                || (row["tool"] == "codex" && problem["code"] == "unenforced-restriction"),
            "{row}"
        );
    }
}

fn check_plan(plan: &Value) {
    if plan["status"] == "blocked" {
        let reason = plan["diagnostics"][0].as_str().unwrap();
        return assert!(
            reason.contains("which cannot be read") || reason == "it has no instructions",
            "{plan}"
        );
    }
    let rank = |side: &str| {
        ACCESS
            .iter()
            .position(|access| plan[side]["access"] == *access)
            .unwrap()
    };
    assert!(rank("after") <= rank("before"), "{plan}");
    let document = &plan["document"];
    assert_ne!(document["authorizationMode"], "yolo");
    if plan["before"]["tools"]
        .as_array()
        .is_some_and(|tools| !tools.contains(&json!("*")))
    {
        let listed = plan["before"]["tools"].to_string().to_lowercase();
        for tool in document["tools"]
            .as_array()
            .unwrap()
            .iter()
            .map(|tool| tool.as_str().unwrap())
        {
            let words = NAMED_BY
                .iter()
                .find(|(ours, _)| *ours == tool)
                .map_or(&[][..], |(_, words)| words);
            // An editor that can search every file, or has a shell, is given `read`, and the plan says so.
            let reads_anyway = tool == "read"
                && plan["fields"].to_string().contains("reading-added")
                && items(&document["tools"])
                    .iter()
                    .any(|it| it == "grep" || it == "bash");
            assert!(
                reads_anyway
                    || words
                        .iter()
                        .chain([&tool])
                        .any(|word| listed.contains(word)),
                "{tool} in {plan}"
            );
        }
        let shuts_out_the_rest =
            document["mcpServers"] == json!([]) && document["skills"] == json!([]);
        assert!(
            shuts_out_the_rest || plan["sourceTool"] == "openwaggle",
            "{plan}"
        );
    }
}
