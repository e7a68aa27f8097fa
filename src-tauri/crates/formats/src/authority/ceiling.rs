//! The intersection of the lists that limit a session.

use std::collections::HashSet;
use std::hash::Hash;

use super::{Allowlist, Cut, Limiter};

/// A set that can say in constant time whether it allows an item.
pub(super) trait Ceiling<T>: Default + FromIterator<T> + Extend<T> {
    fn allows(&self, item: &T) -> bool;
}

impl Ceiling<String> for Allowlist {
    fn allows(&self, name: &String) -> bool {
        self.allows(name)
    }
}

impl<T: Eq + Hash> Ceiling<T> for HashSet<T> {
    fn allows(&self, item: &T) -> bool {
        self.contains(item)
    }
}

/// What every present list allows, in the order of the first, or `None` when none restricts.
/// Each item of the definition or the options that is lost goes to `cut`.
pub(super) fn intersect<T: Clone + ToString, Set: Ceiling<T>>(
    field: &str,
    lists: &[(Limiter, Option<&[T]>)],
    cut: &mut Vec<Cut>,
) -> Option<Vec<T>> {
    let present: Vec<(Limiter, &[T], Set)> = lists
        .iter()
        .filter_map(|&(limiter, list)| Some((limiter, list?, list?.iter().cloned().collect())))
        .collect();
    if present.is_empty() {
        return None;
    }

    let mut allowed = Vec::new();
    let mut already_allowed = Set::default();
    let mut already_cut = HashSet::new();
    for (asker, list, _) in &present {
        let is_request = matches!(asker, Limiter::Definition | Limiter::Option);
        for item in *list {
            match present.iter().find(|(_, _, set)| !set.allows(item)) {
                None if !already_allowed.allows(item) => {
                    already_allowed.extend([item.clone()]);
                    allowed.push(item.clone());
                }
                Some(&(by, ..)) if is_request && already_cut.insert(item.to_string()) => {
                    cut.push(Cut {
                        field: field.to_owned(),
                        value: item.to_string(),
                        by,
                    });
                }
                _ => {}
            }
        }
    }
    Some(allowed)
}
