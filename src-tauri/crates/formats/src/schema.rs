//! The JSON Schema of v1 frontmatter, derived from the model.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::Value;

use crate::definition::Definition;

pub fn v1() -> Value {
    SchemaSettings::draft2020_12()
        .with(|settings| settings.inline_subschemas = true)
        .with_transform(RecursiveTransform(forbid_null))
        .into_generator()
        .into_root_schema_for::<Definition>()
        .to_value()
}

/// An optional key may be left out, but null is never a valid value.
fn forbid_null(schema: &mut Schema) {
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(types) = schema.get_mut("type")
        && let Some(not_null) = types
            .as_array()
            .and_then(|all| all.iter().find(|kind| *kind != "null"))
    {
        *types = not_null.clone();
    }
}
