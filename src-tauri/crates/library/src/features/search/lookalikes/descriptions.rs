//! Descriptions as sets of word stems, each weighted by how rare it is among them.

use std::borrow::Cow;
use std::collections::HashMap;

use rayon::prelude::*;

use crate::agents::rows::Row;
use crate::features::search::language::{is_stop_word, stem};
use crate::sources::index::terms::terms;

/// Past this length a description is mostly sample dialogue.
const DESCRIPTION_BYTES: usize = 500;
/// Words that any agent's name or description may have, whatever it does.
const FILLER: &[&str] = &[
    "agent",
    "agents",
    "assistant",
    "commentary",
    "example",
    "examples",
    "expert",
    "including",
    "invoke",
    "must",
    "pro",
    "proactively",
    "specialist",
    "specializing",
    "used",
    "user",
];
/// Added to the number of agents, so that among a handful a shared word does not pass for a common one.
const PRIOR_AGENTS: f32 = 100.0;
/// These bound the work for each description: its rarest stems, the next holders of each, and the best of those.
const STEMS_FOLLOWED: usize = 12;
const HOLDERS_FOLLOWED: usize = 32;
const NEAREST: usize = 4;

/// A stem's number, in the order in which the stems were met.
type Stem = u32;

pub struct Descriptions {
    agents: Vec<Agent>,
    /// The square of each stem's inverse document frequency.
    weights: Vec<f32>,
    /// For each stem, the agents whose descriptions have it, in order.
    holders: Vec<Vec<u32>>,
    /// Of each agent's description as a vector. They lie apart from the agents, so that they fit in a cache.
    lengths: Vec<f32>,
}

struct Agent {
    /// In the order of its words.
    name: Vec<Stem>,
    /// Sorted, each once.
    description: Vec<Stem>,
    /// For each of those, where the later agents begin among its holders.
    later_holders: Vec<u32>,
}

impl Descriptions {
    pub fn of(rows: &[&Row]) -> Self {
        let mut stems = Stems::default();
        let mut agents: Vec<Agent> = rows.iter().map(|row| stems.of_agent(row)).collect();
        let mut holders = vec![Vec::new(); stems.numbers.len()];
        for (position, agent) in (0..).zip(&mut agents) {
            let join = |&stem: &Stem| {
                let holders = &mut holders[stem as usize];
                holders.push(position);
                holders.len() as u32
            };
            agent.later_holders = agent.description.iter().map(join).collect();
        }
        let total = rows.len() as f32 + PRIOR_AGENTS;
        let weight = |holders: &Vec<u32>| (total / holders.len().max(1) as f32).ln_1p().powi(2);
        let weights: Vec<f32> = holders.iter().map(weight).collect();
        let length = |agent: &Agent| {
            let own = agent.description.iter().map(|&stem| weights[stem as usize]);
            own.sum::<f32>().sqrt().max(1.0)
        };
        Self {
            lengths: agents.iter().map(length).collect(),
            agents,
            weights,
            holders,
        }
    }

    /// Each agent with the few later ones that share most with it.
    pub fn nearest_pairs(&self) -> Vec<(usize, usize)> {
        let nearest = |scores: &mut Vec<f32>, position| self.nearest_after(position, scores);
        (0..self.agents.len())
            .into_par_iter()
            .with_min_len(256)
            .map_init(|| vec![0.0; self.agents.len()], nearest)
            .flatten_iter()
            .collect()
    }

    /// The cosine of the two descriptions.
    pub fn similarity(&self, a: usize, b: usize) -> f32 {
        let lengths = self.lengths[a] * self.lengths[b];
        let (a, b) = (&self.agents[a], &self.agents[b]);
        let shared = a.description.iter().filter(|&&stem| b.describes(stem));
        shared.map(|&stem| self.weights[stem as usize]).sum::<f32>() / lengths
    }

    /// Whether one name is part of the other, as `test-automator` is of `backend-test-automator`. A single
    /// word is only a subject, as in `ruby-pro` and `ruby-mcp-expert`.
    pub fn have_one_role(&self, a: usize, b: usize) -> bool {
        let is_within =
            |a: &[Stem], b: &[Stem]| (a.len() > 1 || a == b) && a.iter().all(|it| b.contains(it));
        let (a, b) = (&self.agents[a].name, &self.agents[b].name);
        !a.is_empty() && (is_within(a, b) || is_within(b, a))
    }

    /// Whether they were written from one template for different subjects, as `azure-architect` and
    /// `aws-architect` are. A model tells those apart by the one word, however much else they share.
    pub fn are_siblings(&self, a: usize, b: usize, similarity: f32) -> bool {
        /// Above this, even the steps of one series have the same description.
        const SAME_TEXT: f32 = 0.75;

        let (a, b) = (&self.agents[a], &self.agents[b]);
        // The steps of a series, such as `tdd-red` and `tdd-green`, mention each other.
        let is_series = a.name.first() == b.name.first() && similarity < SAME_TEXT;
        let is_long_series = is_series && a.name.get(1) == b.name.get(1);
        let has_own_subject = |own: &Agent, other: &Agent| {
            own.name.iter().any(|&stem| {
                (is_long_series || own.describes(stem))
                    && !other.name.contains(&stem)
                    && (is_series || !other.describes(stem))
            })
        };
        has_own_subject(a, b) && has_own_subject(b, a)
    }

    /// `scores` is all zero before and after.
    fn nearest_after(&self, position: usize, scores: &mut [f32]) -> Vec<(usize, usize)> {
        let holders = |stem: Stem| &self.holders[stem as usize];
        let agent = &self.agents[position];
        let mut stems = Vec::from_iter(agent.description.iter().zip(&agent.later_holders));
        stems.retain(|(stem, _)| holders(**stem).len() > 1);
        stems.sort_unstable_by_key(|(stem, _)| (holders(**stem).len(), **stem));

        let mut met = Vec::with_capacity(STEMS_FOLLOWED * HOLDERS_FOLLOWED);
        for (&stem, &later) in stems.into_iter().take(STEMS_FOLLOWED) {
            let others = holders(stem)[later as usize..]
                .iter()
                .take(HOLDERS_FOLLOWED);
            for other in others.map(|&other| other as usize) {
                if scores[other] == 0.0 {
                    met.push(other);
                }
                scores[other] += self.weights[stem as usize];
            }
        }
        let score = |other: usize| {
            (
                std::mem::take(&mut scores[other]) / self.lengths[other],
                other,
            )
        };
        let mut scored: Vec<(f32, usize)> = met.into_iter().map(score).collect();
        if scored.len() > NEAREST {
            scored.select_nth_unstable_by(NEAREST, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        }
        let nearest = scored.into_iter().take(NEAREST);
        nearest.map(|(_, other)| (position, other)).collect()
    }
}

impl Agent {
    fn describes(&self, stem: Stem) -> bool {
        self.description.binary_search(&stem).is_ok()
    }
}

/// Numbers the stems, and stems each distinct word once.
#[derive(Default)]
struct Stems<'a> {
    numbers: HashMap<String, Stem>,
    by_word: HashMap<Cow<'a, str>, Option<Stem>>,
}

impl<'a> Stems<'a> {
    fn of_agent(&mut self, row: &'a Row) -> Agent {
        let text = &row.description;
        let mut description = self.of_text(&text[..text.floor_char_boundary(DESCRIPTION_BYTES)]);
        description.sort_unstable();
        description.dedup();
        // A plugin's name says where an agent is from, and not what it does.
        let name = row.name.rsplit(':').next().unwrap_or_default();
        Agent {
            name: self.of_text(name),
            description,
            later_holders: Vec::new(),
        }
    }

    fn of_text(&mut self, text: &'a str) -> Vec<Stem> {
        let numbers = &mut self.numbers;
        let mut number = |word: &Cow<'a, str>| {
            let next = numbers.len() as Stem;
            let is_telling = !is_stop_word(word) && !FILLER.contains(&word.as_ref());
            is_telling.then(|| *numbers.entry(stem(word)).or_insert(next))
        };
        terms(text)
            .filter_map(|term| {
                *self
                    .by_word
                    .entry(term.text)
                    .or_insert_with_key(&mut number)
            })
            .collect()
    }
}
