//! Keeps the order of the layers where no crate boundary does, by reading the imports in the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use rolecall_tests::repository;

/// The library's layers. Each may use only those before it.
const LAYERS: [&str; 4] = ["store", "sources", "agents", "features"];

#[test]
fn each_layer_of_the_library_uses_only_those_before_it() {
    for (position, layer) in LAYERS.into_iter().enumerate() {
        for (path, code) in source_files(&crate_source("library").join(layer)) {
            for later in &LAYERS[position + 1..] {
                let uses = names_under("crate::", &code).contains(*later);
                assert!(!uses, "{} uses the {later} layer", path.display());
            }
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_cycle() {
    for layer in LAYERS {
        let folder = crate_source("library").join(layer);
        assert_eq!(
            cycles(&folder, &format!("crate::{layer}::")),
            [""; 0],
            "in {layer}"
        );
    }
    for name in ["sessions", "runner"] {
        assert_eq!(cycles(&crate_source(name), "crate::"), [""; 0], "in {name}");
    }
}

#[test]
fn only_the_store_gives_methods_to_the_project_and_the_library() {
    for layer in &LAYERS[1..] {
        for (path, code) in source_files(&crate_source("library").join(layer)) {
            let adds_methods = code.contains("impl Project {") || code.contains("impl Library {");
            assert!(!adds_methods, "{} needs a type of its own", path.display());
        }
    }
}

#[test]
fn every_form_of_import_is_seen() {
    let code = "use crate::a::B;\nuse crate::{c, d::{E, f}, G};\nlet x = crate::h::i(j);";
    let expected = ["G", "a", "c", "d", "h"].map(String::from);
    assert_eq!(names_under("crate::", code), expected.into());
}

fn crate_source(name: &str) -> PathBuf {
    repository().join("src-tauri/crates").join(name).join("src")
}

/// The modules in `folder` that are part of a cycle, or depend on one. They import each other under `prefix`.
fn cycles(folder: &Path, prefix: &str) -> Vec<String> {
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (path, code) in source_files(folder) {
        let below = path.strip_prefix(folder).unwrap().with_extension("");
        let module = below.iter().next().unwrap().to_str().unwrap().to_owned();
        let mut names = names_under(prefix, &code);
        // From a module's top file, `super` is `folder` too.
        if below == Path::new(&module) || below == Path::new(&module).join("mod") {
            names.extend(names_under("super::", &code));
        }
        names.remove(&module);
        imports.entry(module).or_default().extend(names);
    }
    assert!(imports.len() > 1, "{} has no modules", folder.display());

    // A module that imports none of the remaining ones is in no cycle.
    loop {
        let remaining: BTreeSet<String> = imports.keys().cloned().collect();
        imports.retain(|_, names| !names.is_disjoint(&remaining));
        if imports.len() == remaining.len() {
            return remaining.into_iter().collect();
        }
    }
}

/// Each source file below `folder`, without its comments and tests.
fn source_files(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder) {
        let path = entry.unwrap().into_path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if name.ends_with(".rs") && !name.ends_with("tests.rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("mod tests {").next().unwrap().lines();
            let code = code.filter(|line| !line.trim_start().starts_with("//"));
            files.push((path, code.collect::<Vec<_>>().join("\n")));
        }
    }
    files
}

/// The first name of each path in `code` that begins with `prefix`.
fn names_under(prefix: &str, code: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for rest in code.split(prefix).skip(1) {
        let Some(group) = rest.strip_prefix('{') else {
            names.insert(first_name(rest));
            continue;
        };
        names.insert(first_name(group));
        let mut depth = 0;
        for (offset, character) in group.char_indices() {
            match character {
                '}' if depth == 0 => break,
                '}' => depth -= 1,
                '{' => depth += 1,
                ',' if depth == 0 => _ = names.insert(first_name(&group[offset + 1..])),
                _ => {}
            }
        }
    }
    names
}

fn first_name(path: &str) -> String {
    let is_in_name = |character: &char| character.is_alphanumeric() || *character == '_';
    path.trim_start().chars().take_while(is_in_name).collect()
}
