//! The kinds that a project knows, and whether a definition agrees with them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::built_in::built_in_schema;
use super::schema::Schema;
use crate::contract::BY_ID;
use crate::contract::read::INVALID_GROUP_BY;
use crate::definition::Definition;
use crate::diagnostic::Diagnostic;
use crate::keyword::nearest;
use crate::native::Reading;
use crate::source::Position;
use crate::yaml::Node;

crate::codes! {
    /// A kind is already registered with another shape. Artifacts recorded under it would be misread, so a
    /// new shape needs a new name.
    KIND_CHANGED = Error "kind-changed";
    /// The kind is neither built in nor registered, and has no `schema` here. In a workflow this is an error
    /// unless one of its agents declares the schema.
    UNKNOWN_KIND = Warning "unknown-kind";
}

/// A project's own kinds by name. Lookups find the built-in ones too.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Kinds(BTreeMap<String, Schema>);

/// A disagreement between a definition and the known kinds.
#[derive(Debug, Clone)]
pub struct Disagreement {
    pub diagnostic: Diagnostic,
    list: &'static str,
    index: usize,
    key: &'static str,
}

impl Kinds {
    pub fn get(&self, kind: &str) -> Option<&Schema> {
        built_in_schema(kind).or_else(|| self.0.get(kind))
    }

    /// Those that are not built in.
    pub fn own(&self) -> impl Iterator<Item = (&str, &Schema)> {
        self.0.iter().map(|(name, schema)| (name.as_str(), schema))
    }

    /// Adds the kinds that `definition` declares. One that is already known keeps its shape.
    pub fn learn(&mut self, definition: &Definition) {
        for produces in definition.produces.iter().flatten() {
            if let Some(schema) = &produces.schema {
                self.0
                    .entry(produces.kind.clone())
                    .or_insert_with(|| schema.clone());
            }
        }
    }

    pub fn check(&self, definition: &Definition) -> Vec<Disagreement> {
        let mut found = Vec::new();
        for (index, produces) in definition.produces.iter().flatten().enumerate() {
            let kind = &produces.kind;
            let problem = match (self.get(kind), &produces.schema) {
                (Some(known), Some(declared)) => changed(kind, known, declared),
                (None, None) => Some(self.unknown(kind)),
                _ => None,
            };
            found.extend(problem.map(|it| Disagreement::new(it, "produces", index, "kind")));
        }
        for (index, consumes) in definition.consumes.iter().flatten().enumerate() {
            let Some(schema) = self.get(&consumes.kind) else {
                continue;
            };
            let names = consumes.group_by.iter().flatten();
            let problems = names.filter_map(|name| schema.check_group_by(&consumes.kind, name));
            found.extend(problems.map(|it| Disagreement::new(it, "consumes", index, "group-by")));
        }
        found
    }

    /// [`check`](Self::check), with each diagnostic at its place in the `text` that was read.
    pub fn check_file(&self, reading: &Reading, text: &str) -> Vec<Diagnostic> {
        let locate = |found: Disagreement| {
            let offset = reading
                .header
                .as_ref()
                .and_then(|header| found.offset(header));
            found
                .diagnostic
                .at(Position::of(text, offset.unwrap_or_default()))
        };
        reading
            .definition
            .iter()
            .flat_map(|definition| self.check(definition))
            .map(locate)
            .collect()
    }

    fn unknown(&self, kind: &str) -> Diagnostic {
        let hint = match nearest(kind, self.0.keys().map(String::as_str)) {
            Some(known) => format!("did you mean `{known}`? If it is new, attach a `schema:`"),
            None => "attach a `schema:`, or save the agent that declares it".to_owned(),
        };
        Diagnostic::new(
            &UNKNOWN_KIND,
            format!("the kind `{kind}` has no schema yet"),
        )
        .with_hint(hint)
    }
}

impl FromIterator<(String, Schema)> for Kinds {
    fn from_iter<I: IntoIterator<Item = (String, Schema)>>(kinds: I) -> Self {
        Self(kinds.into_iter().collect())
    }
}

impl Disagreement {
    /// Where it is written in the definition's file, given that file's frontmatter.
    fn offset(&self, header: &Node) -> Option<usize> {
        Some(
            header
                .get(self.list)?
                .as_list()?
                .get(self.index)?
                .get(self.key)?
                .span
                .start,
        )
    }

    fn new(diagnostic: Diagnostic, list: &'static str, index: usize, key: &'static str) -> Self {
        Self {
            diagnostic,
            list,
            index,
            key,
        }
    }
}

impl Schema {
    /// Why artifacts of `kind` cannot be grouped by `name`, if they cannot.
    pub(crate) fn check_group_by(&self, kind: &str, name: &str) -> Option<Diagnostic> {
        let paths = self.paths();
        let names = || [BY_ID].into_iter().chain(paths.iter().map(String::as_str));
        if names().any(|known| known == name) {
            return None;
        }
        let nested =
            names().find(|known| known.rsplit_once('.').is_some_and(|(_, last)| last == name));
        let hint = match nested.or_else(|| nearest(name, names())) {
            Some(known) => format!("did you mean `{known}`?"),
            None => format!("choose from {}", names().collect::<Vec<_>>().join(", ")),
        };
        Some(
            Diagnostic::new(&INVALID_GROUP_BY, format!("`{kind}` has no field `{name}`"))
                .with_hint(hint),
        )
    }
}

fn changed(kind: &str, known: &Schema, declared: &Schema) -> Option<Diagnostic> {
    let differences = known.differences(declared);
    (!differences.is_empty()).then(|| {
        let message = format!(
            "the kind `{kind}` already has another shape: {}",
            differences.join("; ")
        );
        Diagnostic::new(&KIND_CHANGED, message).with_hint(format!(
            "give the new shape a new name, such as `{kind}-v2`"
        ))
    })
}
