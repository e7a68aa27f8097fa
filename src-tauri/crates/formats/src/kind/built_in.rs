//! The two kinds that every project has: findings and patches.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::schema::{Field, Fields, Schema, Shape};
use crate::keyword::Keyword;

pub const FINDING: &str = "amplify:finding";
pub const PATCH: &str = "amplify:patch";

/// The data of an `amplify:finding`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Finding {
    pub title: String,
    pub description: String,
    pub severity: FindingSeverity,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub detection_id: Option<String>,
    pub properties: FindingPlace,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FindingPlace {
    pub file_path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub line: Option<u32>,
}

crate::keywords! {
    /// Ordered from the least to the most severe.
    pub enum FindingSeverity {
        Info = "info",
        Low = "low",
        Medium = "medium",
        High = "high",
        Critical = "critical",
    }
}

/// The data of an `amplify:patch`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Patch {
    pub summary: String,
    pub diff: String,
    pub finding_ids: Vec<String>,
}

/// The built-in kinds by name.
pub fn built_in_kinds() -> impl Iterator<Item = (&'static str, &'static Schema)> {
    static KINDS: LazyLock<[(&str, Schema); 2]> =
        LazyLock::new(|| [(FINDING, finding()), (PATCH, patch())]);
    KINDS.iter().map(|(name, schema)| (*name, schema))
}

pub fn built_in_schema(kind: &str) -> Option<&'static Schema> {
    built_in_kinds().find_map(|(name, schema)| (name == kind).then_some(schema))
}

const TEXT: Shape = Shape::String { choices: None };

fn finding() -> Schema {
    let severities = FindingSeverity::WORDS
        .iter()
        .map(ToString::to_string)
        .collect();
    let place = Fields::from([
        required("filePath", TEXT, "The file, relative to the project root."),
        optional("line", Shape::Integer, "The line, counted from 1."),
    ]);
    Schema {
        description: Some("A problem at one place in the project.".to_owned()),
        fields: Fields::from([
            required("title", TEXT, "The problem in one line."),
            required(
                "description",
                TEXT,
                "The evidence, the consequence and the fix.",
            ),
            required(
                "severity",
                Shape::String {
                    choices: Some(severities),
                },
                "How much it matters.",
            ),
            optional(
                "detection_id",
                TEXT,
                "The rule or class of problem, such as CWE-89.",
            ),
            required(
                "properties",
                Shape::Object { fields: place },
                "Where it is.",
            ),
        ]),
    }
}

fn patch() -> Schema {
    let ids = Shape::Array {
        items: Box::new(Field {
            shape: TEXT,
            required: false,
            description: None,
        }),
    };
    Schema {
        description: Some("A proposed change to the project's files.".to_owned()),
        fields: Fields::from([
            required(
                "summary",
                TEXT,
                "What it changes, and how that was checked.",
            ),
            required("diff", TEXT, "A unified diff that `git apply` takes."),
            required("finding_ids", ids, "The ids of the findings that it fixes."),
        ]),
    }
}

fn required(name: &str, shape: Shape, description: &str) -> (String, Field) {
    (
        name.to_owned(),
        Field {
            shape,
            required: true,
            description: Some(description.to_owned()),
        },
    )
}

fn optional(name: &str, shape: Shape, description: &str) -> (String, Field) {
    (
        name.to_owned(),
        Field {
            shape,
            required: false,
            description: Some(description.to_owned()),
        },
    )
}
