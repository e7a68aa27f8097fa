//! Scores `agents search` on labelled queries, over two collections that are kept outside the repository.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::{Sandbox, TOOL_FOLDERS, agent, repository};

/// How far down the results a right answer still counts.
const DEPTH: usize = 10;

/// A project of real agents, indexed, and embedded if it was given the model.
pub struct Collection {
    pub sandbox: Sandbox,
    /// The queries that the settings for words were chosen on.
    pub development: Vec<LabelledQuery>,
    /// The queries that the topics' settings were chosen on. Most are needs.
    pub tuning: Vec<LabelledQuery>,
    pub held_out: Vec<LabelledQuery>,
}

#[derive(Deserialize)]
pub struct LabelledQuery {
    query: String,
    pub kind: String,
    relevant: Vec<String>,
}

/// Each from 0 to 1.
#[derive(Debug, Clone, Copy)]
pub struct Score {
    pub ndcg: f64,
    /// A right answer is among the first five.
    pub top_five: f64,
}

impl Collection {
    /// Names and descriptions, without instructions.
    pub fn descriptions(shared: &Path, model: Option<&Path>) -> Self {
        #[derive(Deserialize)]
        struct Listed {
            name: String,
            description: String,
        }
        let sandbox = Sandbox::new();
        for Listed { name, description } in read_lines(shared.join("search/agents.jsonl")) {
            let text = agent(&name, &json!(description).to_string(), "");
            sandbox.write(&format!(".openwaggle/agents/{name}.md"), text);
        }
        let sandbox = indexed(sandbox, model);
        assert_eq!(sandbox.ok(&["index"])["invalid"], 0);
        Self {
            sandbox,
            development: read_lines(shared.join("search/queries-dev.jsonl")),
            tuning: read_lines(repository().join("tests/data/descriptions-tuning.jsonl")),
            held_out: read_lines(repository().join("tests/data/descriptions-held-out.jsonl")),
        }
    }

    /// Whole files.
    pub fn corpus(shared: &Path, model: Option<&Path>) -> Self {
        Self {
            sandbox: indexed(corpus_project(shared), model),
            development: read_lines(repository().join("tests/data/corpus-development.jsonl")),
            tuning: read_lines(repository().join("tests/data/corpus-tuning.jsonl")),
            held_out: read_lines(repository().join("tests/data/corpus-held-out.jsonl")),
        }
    }

    /// Copies of an agent count once. The built-in agents are ranked too, and are seldom labelled as right.
    pub fn score(&self, query: &LabelledQuery, mode: &str) -> Score {
        let rows = self.sandbox.ok(&[
            "agents",
            "search",
            &query.query,
            "--all",
            "--limit=50",
            "--mode",
            mode,
        ]);
        let names = rows
            .as_array()
            .unwrap()
            .iter()
            .map(|row| label(row["name"].as_str().unwrap()));
        let mut seen = HashSet::new();
        let is_right: Vec<bool> = (names.filter(|name| seen.insert(name.clone())).take(DEPTH))
            .map(|name| query.relevant.iter().any(|right| label(right) == name))
            .collect();
        let gain = |rank: usize| 1.0 / (rank as f64 + 2.0).log2();
        let gained = (0..is_right.len())
            .filter(|&rank| is_right[rank])
            .fold(0.0, |sum, rank| sum + gain(rank));
        Score {
            ndcg: gained / (0..query.relevant.len().min(DEPTH)).map(gain).sum::<f64>(),
            top_five: f64::from(is_right.iter().take(5).any(|&right| right)),
        }
    }
}

impl Score {
    pub fn mean(scores: impl IntoIterator<Item = Self>) -> Self {
        let scores: Vec<Self> = scores.into_iter().collect();
        let mean =
            |part: fn(&Self) -> f64| scores.iter().map(part).sum::<f64>() / scores.len() as f64;
        Self {
            ndcg: mean(|score| score.ndcg),
            top_five: mean(|score| score.top_five),
        }
    }
}

/// The real files, in the folders of their seven tools.
pub fn corpus_project(shared: &Path) -> Sandbox {
    let sandbox = Sandbox::new();
    for (tool, folder) in TOOL_FOLDERS {
        sandbox.copy_in(&shared.join("corpus").join(tool), folder);
    }
    sandbox
}

fn indexed(mut sandbox: Sandbox, model: Option<&Path>) -> Sandbox {
    if let Some(model) = model {
        sandbox.set_var("ROLECALL_MODEL_DIR", model);
    }
    sandbox.ok(&["index"]);
    sandbox
}

/// A name as the labels spell it: `Tax Strategist` is `tax-strategist`.
fn label(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.');
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
        .to_lowercase()
}

fn read_lines<T: DeserializeOwned>(path: PathBuf) -> Vec<T> {
    fs::read_to_string(path)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}
