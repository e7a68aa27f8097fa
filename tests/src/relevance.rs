//! Scores `agents search` on labelled queries.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::{Sandbox, agent};

/// How far down the results a right answer still counts.
const DEPTH: usize = 10;

#[derive(Deserialize)]
pub struct LabelledQuery {
    pub query: String,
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

impl Score {
    pub fn mean(scores: impl IntoIterator<Item = Self>) -> Self {
        let scores: Vec<Self> = scores.into_iter().collect();
        let mean = |part: fn(&Self) -> f64| scores.iter().map(part).sum::<f64>() / scores.len() as f64;
        Self { ndcg: mean(|score| score.ndcg), top_five: mean(|score| score.top_five) }
    }
}

/// A project that holds the agents of `shared/search`, indexed, and embedded if `model` is given.
pub fn collection(shared: &Path, model: Option<&Path>) -> Sandbox {
    #[derive(Deserialize)]
    struct Listed {
        name: String,
        description: String,
    }
    let mut sandbox = Sandbox::new();
    for Listed { name, description } in read_lines(&shared.join("search/agents.jsonl")) {
        sandbox.write(
            &format!(".openwaggle/agents/{name}.md"),
            agent(&name, &json!(description).to_string(), ""),
        );
    }
    if let Some(model) = model {
        sandbox.set_var("ROLECALL_MODEL_DIR", model);
    }
    assert_eq!(sandbox.ok(&["index"])["invalid"], 0);
    sandbox
}

pub fn read_lines<T: DeserializeOwned>(path: &Path) -> Vec<T> {
    fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

impl LabelledQuery {
    /// The built-in agents are ranked too, and count as wrong answers.
    pub fn score(&self, sandbox: &Sandbox, mode: &str) -> Score {
        let rows = sandbox.ok(&["agents", "search", &self.query, "--mode", mode]);
        let rows = rows.as_array().unwrap().iter().take(DEPTH);
        let is_right: Vec<bool> =
            rows.map(|row| self.relevant.iter().any(|name| row["name"] == **name)).collect();
        let gain = |rank: usize| 1.0 / (rank as f64 + 2.0).log2();
        let gained =
            (0..is_right.len()).filter(|&rank| is_right[rank]).fold(0.0, |sum, rank| sum + gain(rank));
        Score {
            ndcg: gained / (0..self.relevant.len().min(DEPTH)).map(gain).sum::<f64>(),
            top_five: f64::from(is_right.iter().take(5).any(|&right| right)),
        }
    }
}
