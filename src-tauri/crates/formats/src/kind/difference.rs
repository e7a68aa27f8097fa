//! How two schemas for one kind differ. Descriptions and the order of keys or choices are not shape.

use std::collections::BTreeSet;

use super::schema::{Field, Fields, Schema, Shape, join};

impl Schema {
    /// One sentence for each way in which `new` has another shape. Empty when the shapes are the same.
    pub fn differences(&self, new: &Schema) -> Vec<String> {
        let mut found = Vec::new();
        compare_fields("", &self.fields, &new.fields, &mut found);
        found
    }
}

fn compare_fields(parent: &str, old: &Fields, new: &Fields, found: &mut Vec<String>) {
    for (name, old_field) in old {
        let path = join(parent, name);
        match new.get(name) {
            Some(new_field) => compare(&path, old_field, new_field, found),
            None => found.push(format!("`{path}` was removed")),
        }
    }
    let added = new.keys().filter(|name| !old.contains_key(*name));
    found.extend(added.map(|name| format!("`{}` was added", join(parent, name))));
}

fn compare(path: &str, old: &Field, new: &Field, found: &mut Vec<String>) {
    if old.required != new.required {
        found.push(format!(
            "`{path}` became {}",
            if new.required { "required" } else { "optional" }
        ));
    }
    match (&old.shape, &new.shape) {
        (Shape::Object { fields: old }, Shape::Object { fields: new }) => {
            compare_fields(path, old, new, found);
        }
        (Shape::Array { items: old }, Shape::Array { items: new }) => {
            compare(&format!("{path}[]"), old, new, found);
        }
        (Shape::String { choices: old }, Shape::String { choices: new }) => {
            let (old, new) = (old.as_deref(), new.as_deref());
            if old.map(BTreeSet::from_iter) != new.map(BTreeSet::from_iter) {
                found.push(format!(
                    "`{path}` changed from {} to {}",
                    allowed(old),
                    allowed(new)
                ));
            }
        }
        (old, new) if old != new => {
            found.push(format!(
                "`{path}` changed from {} to {}",
                old.name(),
                new.name()
            ));
        }
        _ => {}
    }
}

fn allowed(choices: Option<&[String]>) -> String {
    choices.map_or_else(
        || "any string".to_owned(),
        |choices| format!("[{}]", choices.join(", ")),
    )
}
