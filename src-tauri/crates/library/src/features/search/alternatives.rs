//! Groups the best matches that are one agent, so that its copies do not crowd out the others.

use std::collections::HashMap;
use std::hash::Hash;

use super::{Likeness, Lookalikes, Search};
use crate::Result;
use crate::agents::rows::Row;
use crate::sources::index::terms::normalize;

/// Comparing instructions means reading files, so only this many of the best matches are grouped.
pub(super) const DEPTH: usize = 100;

/// For each of `ranked`, the rank of the best row that it is a near-copy of, or its own.
pub(super) fn leaders(search: Search, ranked: &[&Row]) -> Result<Vec<usize>> {
    let roles: Vec<String> = ranked.iter().map(|row| role(row)).collect();
    let mut groups = Groups::new(ranked.len());

    // Collections each have their own take on the usual roles, and a user wants one of them.
    let mut first_with = HashMap::new();
    for (rank, role) in roles.iter().enumerate() {
        if ranked[rank].collection().is_some() {
            groups.join(*first_with.entry(role).or_insert(rank), rank);
        }
    }

    let suspects = suspects(ranked, &roles);
    if !suspects.is_empty() {
        let rows: Vec<&Row> = suspects.iter().map(|&rank| ranked[rank]).collect();
        for Lookalikes { pair, likeness, .. } in search.lookalikes(&rows)? {
            let (a, b) = (suspects[pair.0], suspects[pair.1]);
            if likeness == Likeness::NearDuplicate || is_same_role(&roles[a], &roles[b]) {
                groups.join(a, b);
            }
        }
    }
    Ok((0..ranked.len()).map(|rank| groups.leader(rank)).collect())
}

/// Moves the file that a tool loads ahead of its namesakes in `group`, however well those match.
pub(super) fn put_used_first(group: &mut [usize], rows: &[Row]) {
    let name = &rows[group[0]].name;
    let is_used = |&position: &usize| rows[position].name == *name && rows[position].is_in_use();
    if let Some(used) = group.iter().position(is_used) {
        group[..=used].rotate_right(1);
    }
}

/// The words of its name, without its plugin's.
fn role(row: &Row) -> String {
    normalize(row.name.rsplit(':').next().unwrap_or_default())
}

/// Some collections put a prefix before a name. One word, such as `reviewer`, ends too many names to tell.
fn is_same_role(a: &str, b: &str) -> bool {
    a == b || is_suffix(a, b) && a.contains(' ') || is_suffix(b, a) && b.contains(' ')
}

fn is_suffix(words: &str, of: &str) -> bool {
    of.strip_suffix(words)
        .is_some_and(|prefix| prefix.is_empty() || prefix.ends_with(' '))
}

/// The ranks that are worth comparing. A copy keeps its original's name, its description or its opening.
fn suspects(ranked: &[&Row], roles: &[String]) -> Vec<usize> {
    let same_description = repeated(ranked.iter().map(|row| Some(&row.description)));
    let same_opening = repeated(ranked.iter().map(|row| row.opening));
    let has_namesake = |rank: usize| {
        let is_namesake =
            |other: &String| is_suffix(&roles[rank], other) || is_suffix(other, &roles[rank]);
        // One of them is its own.
        roles.iter().filter(|other| is_namesake(other)).count() > 1
    };
    (0..ranked.len())
        .filter(|&rank| same_description[rank] || same_opening[rank] || has_namesake(rank))
        .collect()
}

/// For each value, whether another equals it.
fn repeated<T: Hash + Eq>(values: impl Iterator<Item = Option<T>> + Clone) -> Vec<bool> {
    let mut counts = HashMap::<T, usize>::new();
    for value in values.clone().flatten() {
        *counts.entry(value).or_default() += 1;
    }
    values
        .map(|value| value.is_some_and(|value| counts[&value] > 1))
        .collect()
}

/// Union-find, in which a group's root is its best rank.
struct Groups {
    parents: Vec<usize>,
}

impl Groups {
    fn new(count: usize) -> Self {
        Self {
            parents: (0..count).collect(),
        }
    }

    fn leader(&self, mut rank: usize) -> usize {
        while self.parents[rank] != rank {
            rank = self.parents[rank];
        }
        rank
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.parents[a.max(b)] = a.min(b);
    }
}
