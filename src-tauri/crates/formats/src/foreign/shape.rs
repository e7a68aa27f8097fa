//! The kinds of value that a tool expects under its keys.

use serde_json::Value;

use super::Field;

#[derive(Debug, Clone, Copy)]
pub enum Shape {
    Text,
    Flag,
    Number,
    /// A whole number above zero.
    Count,
    List,
    Map,
    OneOf(&'static [&'static str]),
}

impl Shape {
    pub fn fits(self, value: &Value) -> bool {
        match self {
            Self::Text => value.is_string(),
            Self::Flag => value.is_boolean(),
            Self::Number => value.is_number(),
            Self::Count => value
                .as_f64()
                .is_some_and(|it| it >= 1.0 && it.fract() == 0.0),
            Self::List => value.is_array(),
            Self::Map => value.is_object(),
            Self::OneOf(words) => value.as_str().is_some_and(|word| words.contains(&word)),
        }
    }

    /// Finishes "it is not …".
    pub fn describe(self) -> String {
        match self {
            Self::Text => "text".to_owned(),
            Self::Flag => "true or false, without quotes".to_owned(),
            Self::Number => "a number, without quotes".to_owned(),
            Self::Count => "a whole number above zero, without quotes".to_owned(),
            Self::List => "a list".to_owned(),
            Self::Map => "a mapping of names to settings".to_owned(),
            Self::OneOf(words) => format!("one of {}", words.join(", ")),
        }
    }
}

impl Field {
    /// What the value should be, if `shapes` has its key and it is something else.
    pub fn misfit(&self, shapes: &[(&str, Shape)]) -> Option<String> {
        let &(_, shape) = shapes.iter().find(|(key, _)| *key == self.key)?;
        (!shape.fits(&self.value)).then(|| shape.describe())
    }
}
