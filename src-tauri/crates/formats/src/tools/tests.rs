//! Keeps each tool's knowledge in its own folder.

use std::fs;
use std::path::{Path, PathBuf};

use super::Tool;
use crate::authority::Runtime;
use crate::keyword::Keyword;

/// Parts of the paths that may name any tool: the adapters, the generated bindings, and the gate's list of
/// protected files, which also covers tools that have no adapter.
const MAY_NAME_ANY_TOOL: [&str; 3] = [
    "/formats/src/tools/",
    "/ui/src/bindings.ts",
    "/session/gate/",
];
/// Parts of the paths that may look into a runtime's own folders.
const MAY_NAME_A_RUNTIME: [&str; 4] = ["/runner/", "/catalog/", "/secrets/", "/mcp_servers"];

#[test]
fn no_source_file_outside_a_tools_folder_names_the_tool() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(3)
        .unwrap();
    let mut files = Vec::new();
    for folder in ["src-tauri/src", "src-tauri/crates", "ui/src"] {
        collect_sources(&root.join(folder), &mut files);
    }
    assert!(
        files.len() > 100,
        "the sources are not below {}",
        root.display()
    );

    let mut mentions = Vec::new();
    for file in files {
        let path = file.to_string_lossy().replace('\\', "/");
        let is_in = |parts: &[&str]| parts.iter().any(|part| path.contains(part));
        if is_in(&MAY_NAME_ANY_TOOL) {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for tool in Tool::all().filter(|&tool| !(is_runtime(tool) && is_in(&MAY_NAME_A_RUNTIME))) {
            let found = names_of(tool)
                .into_iter()
                .filter(|name| has_word(code, name));
            mentions.extend(found.map(|name| format!("{path}: {name}")));
        }
    }
    assert!(
        mentions.is_empty(),
        "move this knowledge into the adapter: {mentions:#?}"
    );
}

#[test]
fn every_tool_has_folders_and_endings_of_its_own() {
    let mut marks = Vec::new();
    for tool in Tool::all() {
        let files = &tool.profile().files;
        assert!(
            files.project_folder.starts_with('.') && !files.path_marks.is_empty(),
            "{tool}"
        );
        for mark in [files.project_folder]
            .iter()
            .chain(files.path_marks)
            .chain(files.name_endings)
        {
            assert!(!marks.contains(mark), "{tool} shares {mark}");
            marks.push(*mark);
        }
    }
}

fn is_runtime(tool: Tool) -> bool {
    Runtime::WORDS.contains(&tool.as_str())
}

/// A runtime's id and title also stand for the runtime, so only its variant counts.
fn names_of(tool: Tool) -> Vec<String> {
    let mut names = vec![format!("Tool::{tool:?}")];
    if !is_runtime(tool) {
        let folder = tool.profile().files.project_folder;
        names.extend([
            format!("Format::{tool:?}"),
            format!("\"{tool}\""),
            format!("\"{folder}"),
            format!(" {}", tool.title()),
        ]);
    }
    names
}

fn has_word(code: &str, name: &str) -> bool {
    let continues = |c: char| c.is_alphanumeric() || c == '_';
    code.match_indices(name)
        .any(|(start, _)| !code[start + name.len()..].starts_with(continues))
}

/// The Rust and TypeScript files below `folder`, without tests.
fn collect_sources(folder: &Path, files: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path
            .file_stem()
            .unwrap()
            .to_string_lossy()
            .ends_with("tests")
        {
            continue;
        }
        if path.is_dir() {
            collect_sources(&path, files);
        } else if path
            .extension()
            .is_some_and(|it| it == "rs" || it == "ts" || it == "tsx")
        {
            files.push(path);
        }
    }
}
