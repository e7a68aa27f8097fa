//! Splits artifacts into the items of a `mode: each` step.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::contract::BY_ID;
use crate::kind::Artifact;

#[derive(Debug, Default)]
pub struct Grouping<'a> {
    /// In the order of their first members.
    pub groups: Vec<Vec<&'a Artifact>>,
    pub excluded: Vec<Exclusion>,
}

/// An artifact that a step did not work on, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Exclusion {
    pub artifact_id: String,
    pub reason: String,
}

/// Puts artifacts together that have the same value for every one of the dotted `names`, in one pass.
pub fn group<'a>(
    artifacts: impl IntoIterator<Item = &'a Artifact>,
    names: &[&str],
) -> Grouping<'a> {
    let mut grouping = Grouping::default();
    if names.contains(&BY_ID) {
        grouping.groups = artifacts
            .into_iter()
            .map(|artifact| vec![artifact])
            .collect();
        return grouping;
    }
    let paths: Vec<Vec<&str>> = names.iter().map(|name| name.split('.').collect()).collect();
    let artifacts = artifacts.into_iter();
    let mut positions = HashMap::with_capacity(artifacts.size_hint().0);
    let mut key = Vec::new();
    for artifact in artifacts {
        key.clear();
        key.extend(paths.iter().map_while(|path| part_at(&artifact.data, path)));
        if let Some(missing) = names.get(key.len()) {
            let reason = format!("it has no `{missing}`, which this step groups by");
            grouping.excluded.push(Exclusion {
                artifact_id: artifact.id.clone(),
                reason,
            });
            continue;
        }
        let position = positions.get(&key).copied().unwrap_or_else(|| {
            positions.insert(key.clone(), grouping.groups.len());
            grouping.groups.push(Vec::new());
            grouping.groups.len() - 1
        });
        grouping.groups[position].push(artifact);
    }
    grouping
}

/// One value of a group's key. Most are texts, which hash faster on their own.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Part<'a> {
    Text(&'a str),
    Other(&'a Value),
}

fn part_at<'a>(data: &'a Value, path: &[&str]) -> Option<Part<'a>> {
    // An object has so few fields that passing over them is quicker than hashing a name.
    let field = |value: &'a Value, name: &&str| {
        value
            .as_object()?
            .iter()
            .find_map(|(key, field)| (key == name).then_some(field))
    };
    let value = path.iter().try_fold(data, field)?;
    Some(value.as_str().map_or(Part::Other(value), Part::Text))
}
