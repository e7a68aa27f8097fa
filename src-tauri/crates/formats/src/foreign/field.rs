//! One key of another tool's definition, and what it means there.

use std::collections::HashSet;
use std::ops::Range;

use serde_json::Value;

use super::vocabulary::Meaning;
use crate::format::Tool;

#[derive(Debug, Clone)]
pub struct Field {
    pub key: String,
    pub value: Value,
    /// From the key to the end of the value.
    pub span: Range<usize>,
    pub meaning: Meaning,
    /// False for a restriction that its tool never sees, such as one under a misspelt key.
    pub is_read: bool,
}

impl Field {
    pub fn new(tool: Tool, key: String, value: Value, span: Range<usize>) -> Self {
        let known = tool.profile().vocabulary.meaning(&key);
        let meant = known.or_else(|| meant_as_restriction(&key));
        Self {
            is_read: known.is_some() || meant.is_none(),
            meaning: meant.unwrap_or(Meaning::Other),
            key,
            value,
            span,
        }
    }

    /// The value as trimmed text, unless it is blank or not text.
    pub fn text(&self) -> Option<&str> {
        self.value
            .as_str()
            .map(str::trim)
            .filter(|text| !text.is_empty())
    }
}

/// Of the fields with one key, keeps the last, as JSON readers do. Keys without a meaning may repeat.
pub fn keep_last_of_each_key(fields: &mut Vec<Field>) {
    let mut seen = HashSet::new();
    fields.reverse();
    fields.retain(|field| field.meaning == Meaning::Other || seen.insert(field.key.clone()));
    fields.reverse();
}

/// Keys that restrict in some tool, in lower case and without punctuation.
const RESTRICTION_KEYS: &[(&str, Meaning)] = &[
    ("tools", Meaning::Allowlist),
    ("allowedtools", Meaning::Allowlist),
    ("allowtools", Meaning::Allowlist),
    ("enabledtools", Meaning::Allowlist),
    ("includetools", Meaning::Allowlist),
    ("toolsallowed", Meaning::Allowlist),
    ("disallowedtools", Meaning::DenyList),
    ("disallowtools", Meaning::DenyList),
    ("blockedtools", Meaning::DenyList),
    ("deniedtools", Meaning::DenyList),
    ("denytools", Meaning::DenyList),
    ("disabledtools", Meaning::DenyList),
    ("excludetools", Meaning::DenyList),
    ("forbiddentools", Meaning::DenyList),
    ("readonly", Meaning::ReadOnly),
    ("permission", Meaning::Permission),
    ("permissionmode", Meaning::PermissionMode),
    ("approvalpolicy", Meaning::ApprovalPolicy),
    ("authorizationmode", Meaning::ApprovalPolicy),
    ("sessioncapabilities", Meaning::Delegates),
    ("mcpservers", Meaning::AddedServers),
    ("sandbox", Meaning::Sandbox),
    ("sandboxmode", Meaning::Sandbox),
    ("hooks", Meaning::Hooks),
];

/// What a key that its tool does not know was probably meant to restrict: another tool's key, or one slip away.
fn meant_as_restriction(key: &str) -> Option<Meaning> {
    RESTRICTION_KEYS
        .iter()
        .find(|(known, _)| is_one_slip_from(key, known))
        .map(|&(_, meaning)| meaning)
}

/// Whether two keys differ in at most one letter, apart from case and punctuation.
pub(super) fn is_one_slip_from(key: &str, known: &str) -> bool {
    fn letters(key: &str) -> impl Iterator<Item = char> {
        key.chars()
            .filter(char::is_ascii_alphabetic)
            .map(|c| c.to_ascii_lowercase())
    }

    // The first letter tells `books` from `hooks`, and spares most keys the comparison.
    letters(key).next() == letters(known).next()
        && letters(key).count().abs_diff(letters(known).count()) <= 1
        && strsim::osa_distance(
            &String::from_iter(letters(key)),
            &String::from_iter(letters(known)),
        ) <= 1
}
