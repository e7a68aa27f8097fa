use serde_json::{Value, json};

use super::*;
use crate::definition::Definition;
use crate::format::Format;
use crate::native;

fn declaring(fields: &str) -> Definition {
    let text = format!(
        "---\nname: a\ndescription: d\nproduces:\n  - kind: report\n    schema:\n      fields: {fields}\n---\nx"
    );
    native::read(Format::Amplify, "a", &text)
        .definition
        .unwrap()
}

fn knowing(fields: &str) -> Kinds {
    let mut kinds = Kinds::default();
    kinds.learn(&declaring(fields));
    kinds
}

fn conform(data: Value) -> Result<Value, Vec<String>> {
    let kinds = knowing(
        "{verdict: {type: string, enum: [clean, dirty], required: true}, score: {type: number}, \
         count: {type: integer}, done: {type: boolean}, \
         files: {type: array, items: {type: object, fields: {path: {type: string, required: true}}}}}",
    );
    kinds
        .get("report")
        .unwrap()
        .conform(data)
        .map_err(|all| all.iter().map(Misfit::to_string).collect())
}

#[test]
fn data_that_fits_is_stored_in_one_spelling() {
    let full = json!({"verdict": "clean", "score": 0.5, "count": -2, "done": true, "files": [{"path": "a"}]});
    assert_eq!(conform(full.clone()), Ok(full));
    let loose = json!({"verdict": "dirty", "count": 3.0, "done": null});
    assert_eq!(conform(loose), Ok(json!({"verdict": "dirty", "count": 3})));
}

#[test]
fn every_field_that_does_not_fit_is_named() {
    let data = json!({
        "verdict": "ok", "score": "1", "count": 1.5, "done": 1, "files": [{"path": "a"}, {"path": null}, 7], "x": 1,
    });
    let expected = [
        "`count` must be of type integer, not 1.5",
        "`done` must be of type boolean, not 1",
        "`files[1].path` is required",
        "`files[2]` must be of type object, not 7",
        "`score` must be of type number, not a string",
        "`verdict` must be one of clean, dirty, not \"ok\"",
        "`x` is not a field; the fields are count, done, files, score, verdict",
    ];
    assert_eq!(conform(data).unwrap_err(), expected);
    assert_eq!(conform(json!({"files": {}})).unwrap_err().len(), 2);
    assert_eq!(
        conform(json!([])).unwrap_err(),
        ["`data` must be an object, not an array"]
    );
}

#[test]
fn order_and_descriptions_are_not_shape() {
    let kinds = knowing("{a: {type: string, enum: [x, y]}, b: {type: integer}}");
    let same =
        "{b: {required: false, type: integer, description: New}, a: {enum: [y, x], type: string}}";
    assert!(kinds.check(&declaring(same)).is_empty());
}

#[test]
fn a_changed_shape_is_refused_with_the_difference() {
    let kinds = knowing(
        "{a: {type: string, enum: [x]}, b: {type: integer}, c: {type: array, items: {type: object, fields: {d: {type: string}}}}}",
    );
    let found = kinds.check(&declaring(
        "{a: {type: string}, b: {type: number, required: true}, c: {type: array, items: {type: object, fields: {e: {type: string}}}}}",
    ));
    assert_eq!(
        found[0].diagnostic.message,
        "the kind `report` already has another shape: `a` changed from [x] to any string; `b` became required; \
         `b` changed from integer to number; `c[].d` was removed; `c[].e` was added"
    );
}
