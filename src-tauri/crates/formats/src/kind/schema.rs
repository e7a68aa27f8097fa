//! The shape of a kind: its fields and their types.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use ts_rs::TS;

/// Fields by name. Sorted, so the order in which a file lists them means nothing.
pub type Fields = BTreeMap<String, Field>;

/// What an artifact of one kind holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "KindSchema")]
pub struct Schema {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub description: Option<String>,
    pub fields: BTreeMap<String, Field>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "KindField")]
pub struct Field {
    #[serde(flatten)]
    pub shape: Shape,
    pub required: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub description: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS, strum::IntoStaticStr)]
#[serde(tag = "type", rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[ts(rename = "KindShape")]
pub enum Shape {
    String {
        #[serde(rename = "enum", default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        choices: Option<Vec<String>>,
    },
    Number,
    Integer,
    Boolean,
    Object {
        fields: BTreeMap<String, Field>,
    },
    Array {
        items: Box<Field>,
    },
}

impl Schema {
    /// The dotted path of every field, such as `properties.filePath`, parents first.
    pub fn paths(&self) -> Vec<String> {
        fn visit(prefix: &str, fields: &Fields, paths: &mut Vec<String>) {
            for (name, field) in fields {
                let path = join(prefix, name);
                paths.push(path.clone());
                if let Shape::Object { fields } = &field.shape {
                    visit(&path, fields, paths);
                }
            }
        }
        let mut paths = Vec::new();
        visit("", &self.fields, &mut paths);
        paths
    }

    /// The same shape as JSON Schema, which is how a model is shown a tool's arguments.
    pub fn to_json_schema(&self) -> Value {
        described(object_schema(&self.fields), self.description.as_deref())
    }
}

impl Field {
    fn to_json_schema(&self) -> Value {
        let schema = match &self.shape {
            Shape::String {
                choices: Some(choices),
            } => json!({ "type": "string", "enum": choices }),
            Shape::Object { fields } => object_schema(fields),
            Shape::Array { items } => json!({ "type": "array", "items": items.to_json_schema() }),
            plain => json!({ "type": plain.name() }),
        };
        described(schema, self.description.as_deref())
    }
}

impl Shape {
    /// The word that follows `type:`.
    pub fn name(&self) -> &'static str {
        self.into()
    }
}

/// The dotted path of the field `name` inside `parent`, which is empty at the top level.
pub(crate) fn join(parent: &str, name: &str) -> String {
    if parent.is_empty() {
        name.to_owned()
    } else {
        format!("{parent}.{name}")
    }
}

fn object_schema(fields: &Fields) -> Value {
    let properties: Map<_, _> = fields
        .iter()
        .map(|(name, field)| (name.clone(), field.to_json_schema()))
        .collect();
    let required: Vec<_> = fields
        .iter()
        .filter(|(_, field)| field.required)
        .map(|(name, _)| name)
        .collect();
    json!({ "type": "object", "properties": properties, "required": required })
}

fn described(mut schema: Value, description: Option<&str>) -> Value {
    if let Some(description) = description {
        schema["description"] = description.into();
    }
    schema
}
