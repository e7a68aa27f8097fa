//! One feature's records in the lock file.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::format::Line;

/// What a feature keeps in the lock file. Each record is one line, filed under a group and a name.
pub(crate) trait Record: Serialize + DeserializeOwned + PartialEq {
    /// The key of the section, which no other feature may use.
    const SECTION: &'static str;

    /// Such as the tool that the records are for.
    type Group: Ord + Clone + Display + FromStr;
}

/// A name has one record, unless a merge kept both sides' versions of it.
pub(crate) struct Section<R: Record> {
    groups: BTreeMap<R::Group, BTreeMap<String, Vec<R>>>,
    has_changed: bool,
}

impl<R: Record> Section<R> {
    pub fn has_changed(&self) -> bool {
        self.has_changed
    }

    /// A group stays when its last record is removed.
    pub fn groups(&self) -> impl Iterator<Item = &R::Group> {
        self.groups.keys()
    }

    /// Each name in `group`, with its records.
    pub fn in_group(&self, group: &R::Group) -> impl Iterator<Item = (&str, &[R])> + use<'_, R> {
        let names = self.groups.get(group).into_iter().flatten();
        names.map(|(name, records)| (name.as_str(), records.as_slice()))
    }

    pub fn get(&self, group: &R::Group, name: &str) -> &[R] {
        let records = self.groups.get(group).and_then(|names| names.get(name));
        records.map_or(&[], Vec::as_slice)
    }

    /// Makes `record` the only one of its name.
    pub fn set(&mut self, group: R::Group, name: &str, record: R) {
        if self.get(&group, name) != std::slice::from_ref(&record) {
            let names = self.groups.entry(group).or_default();
            names.insert(name.to_owned(), vec![record]);
            self.has_changed = true;
        }
    }

    pub fn remove(&mut self, group: &R::Group, name: &str) {
        if let Some(names) = self.groups.get_mut(group) {
            self.has_changed |= names.remove(name).is_some();
        }
    }

    /// Removes `group` too, if it has no record left.
    pub fn remove_group_if_empty(&mut self, group: &R::Group) {
        if self.groups.get(group).is_some_and(BTreeMap::is_empty) {
            self.groups.remove(group);
            self.has_changed = true;
        }
    }

    /// Hides the names that fail `is_valid`, which does not count as a change.
    pub fn retain_names(&mut self, is_valid: impl Fn(&str) -> bool) {
        for names in self.groups.values_mut() {
            names.retain(|name, _| is_valid(name));
        }
    }

    pub(super) fn from_lines(lines: &[Line]) -> Result<Self, String> {
        let mut groups = BTreeMap::<R::Group, BTreeMap<String, Vec<R>>>::new();
        for Line { group, record } in lines {
            let unknown = |_| format!("its {} have an unknown group, `{group}`", R::SECTION);
            let names = groups.entry(group.parse().map_err(unknown)?).or_default();
            let Some((name, json)) = record else { continue };
            let record = serde_json::from_str(json)
                .map_err(|cause| format!("its record of `{name}` is damaged: {cause}"))?;
            let known = names
                .entry(name.clone())
                .or_insert_with(|| Vec::with_capacity(1));
            if !known.contains(&record) {
                known.push(record);
            }
        }
        Ok(Self {
            groups,
            has_changed: false,
        })
    }

    pub(super) fn to_lines(&self) -> serde_json::Result<Vec<Line>> {
        let mut lines = Vec::new();
        for (group, names) in &self.groups {
            let line = |record| Line {
                group: group.to_string(),
                record,
            };
            if names.is_empty() {
                lines.push(line(None));
            }
            for (name, records) in names {
                for record in records {
                    lines.push(line(Some((name.clone(), serde_json::to_string(record)?))));
                }
            }
        }
        Ok(lines)
    }
}
