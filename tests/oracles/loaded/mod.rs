//! `agents list --loaded-by TOOL` beside what the real tool offers its model, in generated homes and projects.

mod installed;
pub mod offer;
mod pi;
mod synced;
mod tools;
mod world;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use rolecall_tests::{Run, Sandbox, TOOL_FOLDERS, agent, shared};
use serde_json::Value;

use self::offer::Tool;
use self::world::{World, mark_in};

/// Runs other seeds than the usual ones, as in `100..150`.
const SEEDS_VARIABLE: &str = "ROLECALL_TEST_SEEDS";
const BYTES_PER_TOKEN: f64 = 4.0;
const TOLERANCE: f64 = 0.15;

#[test]
fn claude_code_offers_what_is_listed() {
    compare(Tool::ClaudeCode, 8, tools::claude_code);
}

#[test]
fn codex_offers_what_is_listed() {
    compare(Tool::Codex, 8, tools::codex);
}

#[test]
fn gemini_cli_offers_what_is_listed() {
    compare(Tool::GeminiCli, 3, tools::gemini_cli);
}

#[test]
fn opencode_offers_what_is_listed() {
    compare(Tool::Opencode, 3, tools::opencode);
}

#[test]
fn qwen_code_offers_what_is_listed() {
    compare(Tool::QwenCode, 1, tools::qwen_code);
}

#[test]
#[cfg_attr(
    not(all(target_os = "linux", target_arch = "x86_64")),
    ignore = "Kilo Code is pinned for Linux on x86-64"
)]
fn kilo_code_offers_what_is_listed() {
    compare(Tool::KiloCode, 1, tools::kilo_code);
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs the public agent files")]
fn real_agents_cost_what_is_estimated() {
    for tool in [
        Tool::ClaudeCode,
        Tool::Codex,
        Tool::GeminiCli,
        Tool::Opencode,
    ] {
        let mut sandbox = Sandbox::new();
        let (_, in_project) = TOOL_FOLDERS
            .iter()
            .find(|(name, _)| *name == tool.name())
            .unwrap();
        let folder = format!("~/{in_project}");
        // Codex says nothing of roles until it has one.
        match tool {
            Tool::Codex => sandbox.write(
                &format!("{folder}/0.toml"),
                tools::role("first", "Is there from the start"),
            ),
            _ => sandbox.write(
                &format!("{folder}/0.md"),
                agent("first", "Is there from the start", ""),
            ),
        };
        let project = sandbox.project().to_owned();
        let server = tool.connect(&mut sandbox);
        let measure = || {
            let tokens = listed(&sandbox, &project, tool.name())
                .into_iter()
                .map(|row| row["tokens"].as_f64().unwrap());
            (
                tokens.sum::<f64>(),
                server.request(&sandbox, &project).bytes as f64,
            )
        };
        let before = measure();
        tools::add_public_agents(&sandbox, &shared(), tool, &folder);
        let after = measure();

        let (estimate, growth) = (after.0 - before.0, (after.1 - before.1) / BYTES_PER_TOKEN);
        println!("{tool:?}: estimated {estimate} tokens, and the request grew by {growth}");
        assert!(
            growth > 100.0 && (estimate / growth - 1.0).abs() <= TOLERANCE,
            "{tool:?}"
        );
    }
}

fn compare(tool: Tool, usual_count: u64, generate: fn(&mut World)) {
    let mut failures = Vec::new();
    for seed in seeds(usual_count) {
        let mut world = World::new(seed);
        let server = tool.connect(&mut world.sandbox);
        generate(&mut world);
        let rows = listed(&world.sandbox, &world.working_folder(), tool.name());
        let offered = server.request(&world.sandbox, &world.working_folder());
        let differences = differences(&rows, offered.agents);
        if !differences.is_empty() {
            failures.push(format!(
                "seed {seed}: {differences:?}\n{}",
                world.describe()
            ));
        }
    }
    assert!(
        failures.is_empty(),
        "{tool:?} differs:\n{}",
        failures.join("\n\n")
    );
}

fn seeds(usual_count: u64) -> Range<u64> {
    let Ok(chosen) = std::env::var(SEEDS_VARIABLE) else {
        return 0..usual_count;
    };
    let (from, to) = chosen.split_once("..").expect("the seeds are a range");
    from.parse().unwrap()..to.parse().unwrap()
}

fn differences(rows: &[Value], mut offered: BTreeMap<String, String>) -> Vec<String> {
    let mut differences = Vec::new();
    for row in rows {
        let name = row["name"].as_str().unwrap();
        // The mark in a description says which of a name's files was taken.
        let mark = mark_in(row["description"].as_str().unwrap());
        let Some(text) = offered.remove(name) else {
            differences.push(format!("{name} ({mark:?}) is only listed"));
            continue;
        };
        let real = (text.len() as f64 / BYTES_PER_TOKEN).ceil();
        if mark != mark_in(&text) {
            differences.push(format!(
                "{name} is listed as {mark:?}, but offered as {:?}",
                mark_in(&text)
            ));
        } else if (row["tokens"].as_f64().unwrap() - real).abs() > real * TOLERANCE {
            differences.push(format!("{name} costs {real}, not {}", row["tokens"]));
        }
    }
    differences.extend(
        offered
            .iter()
            .map(|(name, text)| format!("{name} ({:?}) is only offered", mark_in(text))),
    );
    differences
}

fn listed(sandbox: &Sandbox, folder: &Path, tool: &str) -> Vec<Value> {
    let mut command = sandbox.command(&["agents", "list", "--loaded-by", tool, "--json"]);
    let rows = Run::from(command.current_dir(folder).output().unwrap()).result(0);
    rows.as_array().unwrap().clone()
}
