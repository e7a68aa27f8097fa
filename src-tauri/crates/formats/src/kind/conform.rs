//! Checks what an agent records against the schema of its kind.

use serde_json::{Map, Value};

use super::schema::{Fields, Schema, Shape, join};

/// One field that does not fit, worded for the agent that has to correct it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{field}` {problem}")]
pub struct Misfit {
    /// A path such as `properties.line` or `tags[2]`.
    pub field: String,
    pub problem: String,
}

/// The largest whole number that a JSON float holds exactly.
const MAX_EXACT_FLOAT: f64 = (1u64 << 53) as f64;

impl Misfit {
    pub fn new(field: impl Into<String>, problem: impl Into<String>) -> Self {
        Self {
            field: field.into(),
            problem: problem.into(),
        }
    }
}

impl Schema {
    /// Returns `data` as it is stored, or every field that does not fit.
    ///
    /// Stored data has one spelling for each value, so that equal values group together: an optional
    /// field that is null is left out, and `3.0` is `3`.
    pub fn conform(&self, mut data: Value) -> Result<Value, Vec<Misfit>> {
        let mut misfits = Vec::new();
        match &mut data {
            Value::Object(object) => conform_object("", &self.fields, object, &mut misfits),
            other => misfits.push(Misfit::new(
                "data",
                format!("must be an object, not {}", describe(other)),
            )),
        }
        if misfits.is_empty() {
            Ok(data)
        } else {
            Err(misfits)
        }
    }
}

fn conform_object(
    parent: &str,
    fields: &Fields,
    object: &mut Map<String, Value>,
    misfits: &mut Vec<Misfit>,
) {
    object.retain(|_, value| !value.is_null());
    for (name, field) in fields {
        match object.get_mut(name) {
            Some(value) => conform(&join(parent, name), &field.shape, value, misfits),
            None if field.required => misfits.push(Misfit::new(join(parent, name), "is required")),
            None => {}
        }
    }
    for name in object.keys().filter(|name| !fields.contains_key(*name)) {
        let known = fields
            .keys()
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join(", ");
        misfits.push(Misfit::new(
            join(parent, name),
            format!("is not a field; the fields are {known}"),
        ));
    }
}

fn conform(path: &str, shape: &Shape, value: &mut Value, misfits: &mut Vec<Misfit>) {
    if let Some(whole) = whole_float(value) {
        *value = whole.into();
    }
    match (shape, value) {
        (
            Shape::String {
                choices: Some(choices),
            },
            Value::String(text),
        ) if !choices.contains(text) => {
            misfits.push(Misfit::new(
                path,
                format!("must be one of {}, not {text:?}", choices.join(", ")),
            ));
        }
        (Shape::String { .. }, Value::String(_))
        | (Shape::Number, Value::Number(_))
        | (Shape::Boolean, Value::Bool(_)) => {}
        (Shape::Integer, Value::Number(number)) if !number.is_f64() => {}
        (Shape::Object { fields }, Value::Object(object)) => {
            conform_object(path, fields, object, misfits)
        }
        (Shape::Array { items }, Value::Array(values)) => {
            for (index, value) in values.iter_mut().enumerate() {
                conform(&format!("{path}[{index}]"), &items.shape, value, misfits);
            }
        }
        (shape, value) => {
            let problem = format!("must be of type {}, not {}", shape.name(), describe(value));
            misfits.push(Misfit::new(path, problem));
        }
    }
}

fn whole_float(value: &Value) -> Option<i64> {
    let float = value.as_f64().filter(|_| value.is_f64())?;
    (float.fract() == 0.0 && float.abs() <= MAX_EXACT_FLOAT).then_some(float as i64)
}

fn describe(value: &Value) -> String {
    match value {
        Value::String(_) => "a string".to_owned(),
        Value::Array(_) => "an array".to_owned(),
        Value::Object(_) => "an object".to_owned(),
        scalar => scalar.to_string(),
    }
}
