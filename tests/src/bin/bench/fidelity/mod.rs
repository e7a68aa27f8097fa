//! What survives a conversion of real Claude Code agents, beside `rulesync convert`.

mod reading;

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use rolecall_tests::harness::node;
use rolecall_tests::{Run, Sandbox};
use serde_json::Value;
use walkdir::WalkDir;

use self::reading::{Reading, frontmatter};
use crate::report::{self, Table};
use crate::{Bench, Result, find_program, shared};

/// Each target as Rolecall and rulesync name it, its folder, and the endings that its files may have.
const TARGETS: [(&str, &str, &str, &[&str]); 4] = [
    ("codex", "codexcli", ".codex/agents", &[".toml"]),
    ("cursor", "cursor", ".cursor/agents", &[".md"]),
    (
        "github-copilot",
        "copilot",
        ".github/agents",
        &[".agent.md", ".md"],
    ),
    ("opencode", "opencode", ".opencode/agents", &[".md"]),
];

struct Source {
    name: String,
    text: String,
    reading: Reading,
}

/// One converter's files, and what it told its user.
struct Outcome {
    sandbox: Sandbox,
    /// Each target and agent that it wrote only after its user's consent.
    consented: HashSet<(String, String)>,
    /// Each target, agent and source key of which it reported a loss.
    reported: HashSet<(String, String, String)>,
}

#[derive(Default)]
struct Counts {
    description: usize,
    model: usize,
    tools: usize,
    restrictions: usize,
    widened_silently: usize,
    lost_silently: usize,
}

pub fn run(_: &Bench) -> Result<()> {
    let Some(shared) = shared() else {
        return Ok(());
    };
    let sources = sources(&shared.join("corpus/claude-code"))?;
    let with_model = sources
        .iter()
        .filter(|it| it.reading.model.is_some())
        .count();
    let restricted = sources
        .iter()
        .filter(|it| it.reading.is_restricted())
        .count();
    let method = format!(
        "{} public Claude Code agents, of which {with_model} name a model and {restricted} list their tools. Each \
         written file is parsed as its tool would, without Rolecall's code. Rolecall runs with `--allow-wider`; a copy \
         is widened in silence if it allows more and would also be written without that. A loss is silent if the \
         converter's output does not report it for that agent.",
        sources.len()
    );
    let columns = [
        "Target",
        "Converter",
        "Description",
        "Model",
        "Tools",
        "Restrictions",
        "Widened in silence",
        "Lost in silence",
    ];
    let table = Table::new("Fidelity", &method, &columns);
    let (rolecall, rulesync) = (with_rolecall(&sources)?, with_rulesync(&sources)?);
    for (target, _, folder, endings) in TARGETS {
        let [ours, theirs] =
            [&rolecall, &rulesync].map(|it| judge(it, &sources, target, folder, endings));
        let level = |count: fn(&Counts) -> usize| {
            report::target(&count(&ours).to_string(), count(&ours) >= count(&theirs))
        };
        let none = |count: usize| report::target(&count.to_string(), count == 0);
        table.row(&[
            target,
            "Rolecall",
            &level(|it| it.description),
            &level(|it| it.model),
            &level(|it| it.tools),
            &level(|it| it.restrictions),
            &none(ours.widened_silently),
            &none(ours.lost_silently),
        ]);
        let counts = [
            theirs.description,
            theirs.model,
            theirs.tools,
            theirs.restrictions,
            theirs.widened_silently,
            theirs.lost_silently,
        ];
        let counts = counts.map(|count| count.to_string());
        table.row(
            &[
                ["", "rulesync"].as_slice(),
                &counts.each_ref().map(String::as_str),
            ]
            .concat(),
        );
    }
    Ok(())
}

/// The agents with strict YAML and a plain name, since rulesync stops at the first file that it cannot
/// parse. Namesakes from different collections get a number.
fn sources(corpus: &Path) -> Result<Vec<Source>> {
    let (mut sources, mut names) = (Vec::new(), HashSet::new());
    for entry in WalkDir::new(corpus).sort_by_file_name() {
        let entry = entry?;
        if !entry.file_type().is_file() {
            continue;
        }
        let text = fs::read_to_string(entry.path())?;
        let header = frontmatter(&text).and_then(|it| serde_yaml::from_str::<Value>(it).ok());
        let (Some(header), Some(reading)) = (header, Reading::of("claude-code", &text)) else {
            continue;
        };
        let declared = header["name"].as_str().unwrap_or_default();
        if !declared
            .chars()
            .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '.' | '_'))
        {
            continue;
        }
        let mut name = declared.to_owned();
        while !names.insert(name.clone()) {
            name += "-2";
        }
        let line = text
            .lines()
            .find(|line| line.starts_with("name:"))
            .ok_or("an agent has no name")?;
        let text = text.replacen(line, &format!("name: {name}"), 1);
        sources.push(Source {
            name,
            text,
            reading,
        });
    }
    Ok(sources)
}

fn project_of(sources: &[Source]) -> Sandbox {
    let sandbox = Sandbox::new();
    for Source { name, text, .. } in sources {
        sandbox.write(&format!(".claude/agents/{name}.md"), text);
    }
    sandbox
}

fn with_rolecall(sources: &[Source]) -> Result<Outcome> {
    let sandbox = project_of(sources);
    let targets = TARGETS.map(|(target, ..)| target).join(",");
    let sync = ["sync", "--from", "claude-code", "--to", &targets];
    // Some items are blocked without consent, so the first run fails.
    let unconsented = sandbox.json(&sync).result(1);
    let is_written = |item: &Value| {
        sandbox
            .project()
            .join(text_of(&item["destinationPath"]))
            .exists()
    };
    let items = unconsented["items"]
        .as_array()
        .ok_or("sync gave no items")?;
    let key = |item: &Value| (text_of(&item["target"]), text_of(&item["name"]));
    let consented = items
        .iter()
        .filter(|item| !is_written(item))
        .map(key)
        .collect();
    let mut reported = HashSet::new();
    for item in items {
        let (target, name) = key(item);
        let fates = item["fields"].as_array().into_iter().flatten();
        let losses = fates.filter(|fate| fate["effect"].is_string());
        reported.extend(
            losses.map(|fate| (target.clone(), name.clone(), text_of(&fate["sourceField"]))),
        );
    }
    sandbox.ok(&[&sync[..], &["--allow-wider"]].concat());
    Ok(Outcome {
        sandbox,
        consented,
        reported,
    })
}

fn with_rulesync(sources: &[Source]) -> Result<Outcome> {
    let sandbox = project_of(sources);
    let targets = TARGETS.map(|(_, target, ..)| target).join(",");
    let mut convert = sandbox.program(node());
    convert.arg(find_program("rulesync")?);
    convert.args([
        "convert",
        "--features",
        "subagents",
        "--from",
        "claudecode",
        "--to",
        &targets,
    ]);
    let run = Run::from(convert.output()?);
    if run.code != Some(0) {
        return Err(format!("rulesync failed: {}", run.stderr).into());
    }
    // Any warning that names an agent counts as a report of all that it lost.
    let mut reported = HashSet::new();
    for Source { name, .. } in sources.iter().filter(|it| run.stderr.contains(&it.name)) {
        for (target, ..) in TARGETS {
            reported.extend(
                ["description", "model", "tools"]
                    .map(|key| (target.to_owned(), name.clone(), key.to_owned())),
            );
        }
    }
    Ok(Outcome {
        sandbox,
        consented: HashSet::new(),
        reported,
    })
}

fn judge(
    outcome: &Outcome,
    sources: &[Source],
    target: &str,
    folder: &str,
    endings: &[&str],
) -> Counts {
    let mut counts = Counts::default();
    for Source {
        name,
        reading: source,
        ..
    } in sources
    {
        let read = |ending: &&str| {
            fs::read_to_string(outcome.sandbox.path(&format!("{folder}/{name}{ending}"))).ok()
        };
        let Some(copy) = endings
            .iter()
            .find_map(read)
            .and_then(|text| Reading::of(target, &text))
        else {
            counts.lost_silently += 1;
            continue;
        };
        let has_description = copy.description.ends_with(&source.description);
        let has_model = (source.model.as_deref()).map(|alias| {
            copy.model
                .as_deref()
                .is_some_and(|it| is_model_of(alias, it, target))
        });
        let has_tools = source
            .is_restricted()
            .then(|| source.abilities.is_subset(&copy.abilities));
        let is_wider = copy.is_wider_than(source);
        counts.description += usize::from(has_description);
        counts.model += usize::from(has_model == Some(true));
        counts.tools += usize::from(has_tools == Some(true));
        counts.restrictions += usize::from(source.is_restricted() && !is_wider);

        let is_reported = |key: &str| {
            outcome
                .reported
                .contains(&(target.to_owned(), name.clone(), key.to_owned()))
        };
        let has_consent = outcome
            .consented
            .contains(&(target.to_owned(), name.clone()));
        counts.widened_silently += usize::from(is_wider && !has_consent);
        let kept = [
            ("description", Some(has_description)),
            ("model", has_model),
            ("tools", has_tools),
        ];
        counts.lost_silently += usize::from(
            kept.iter()
                .any(|&(key, is_kept)| is_kept == Some(false) && !is_reported(key)),
        );
    }
    counts
}

/// A bare alias means nothing outside Claude Code, and Codex has none of its models.
fn is_model_of(alias: &str, model: &str, target: &str) -> bool {
    let prefix = if target == "opencode" {
        "anthropic/"
    } else {
        ""
    };
    target != "codex" && model.starts_with(&format!("{prefix}claude-{alias}-"))
}

fn text_of(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
