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
pub fn group<'a>(artifacts: impl IntoIterator<Item = &'a Artifact>, names: &[&str]) -> Grouping<'a> {
    let mut grouping = Grouping::default();
    if names.contains(&BY_ID) {
        grouping.groups = artifacts.into_iter().map(|artifact| vec![artifact]).collect();
        return grouping;
    }
    let paths: Vec<Vec<&str>> = names.iter().map(|name| name.split('.').collect()).collect();
    let mut positions = HashMap::new();
    for artifact in artifacts {
        match key(&artifact.data, &paths) {
            Ok(key) => {
                let position = *positions.entry(key).or_insert_with(|| {
                    grouping.groups.push(Vec::new());
                    grouping.groups.len() - 1
                });
                grouping.groups[position].push(artifact);
            }
            Err(missing) => grouping.excluded.push(Exclusion {
                artifact_id: artifact.id.clone(),
                reason: format!("it has no `{}`, which this step groups by", missing.join(".")),
            }),
        }
    }
    grouping
}

/// The value at each path, or the first path that has none.
fn key<'a, 'p>(data: &'a Value, paths: &'p [Vec<&'p str>]) -> Result<Vec<&'a Value>, &'p [&'p str]> {
    let at = |path: &[&str]| path.iter().try_fold(data, |value, name| value.get(name));
    paths.iter().map(|path| at(path).ok_or(path.as_slice())).collect()
}
