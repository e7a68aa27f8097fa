//! The text of the lock file, laid out so that git can merge any two versions of it.
//!
//! Each record is one whole line that ends in a comma, and the list ends in an empty record. Git's `union`
//! merge keeps the lines of both sides, so its result is valid too. It may hold two records of one name.

use std::collections::BTreeMap;
use std::fmt::Display;

use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::source;
use serde::{Deserialize, Serialize};

use super::{Choices, Exported, Records, Table};

const VERSION: u32 = 2;

/// A whole file, or one of its records. Version 1 has all imports and exports at the top.
#[derive(Deserialize)]
struct Section {
    version: Option<u32>,
    #[serde(default)]
    imports: BTreeMap<Scope, BTreeMap<String, Choices>>,
    #[serde(default)]
    exports: BTreeMap<Tool, BTreeMap<String, Exported>>,
    #[serde(default)]
    records: Vec<Section>,
}

pub(super) enum ParseError {
    Syntax(String),
    Version(u32),
}

pub(super) struct Parsed {
    pub records: Records,
    /// Whether a merge left more than one document in the file.
    pub needs_rewrite: bool,
}

/// Reads either version. Of a merge conflict, it keeps the records of both sides.
pub(super) fn parse(text: &str) -> Result<Parsed, ParseError> {
    let text = separate_versions(text);
    let sides = conflict_sides(&text).map_or_else(|| vec![text.clone()], Vec::from);
    let mut records = Records::default();
    let mut documents = 0;
    for side in &sides {
        // When both sides created the file, a union merge can put one whole file after the other.
        for document in serde_json::Deserializer::from_str(side).into_iter::<Section>() {
            let document = document.map_err(|cause| ParseError::Syntax(cause.to_string()))?;
            match document.version {
                Some(1..=VERSION) => add_section(&mut records, document),
                Some(other) => return Err(ParseError::Version(other)),
                None => return Err(ParseError::Syntax("it has no version".to_owned())),
            }
            documents += 1;
        }
    }
    if documents == 0 {
        return Err(ParseError::Syntax("it is empty".to_owned()));
    }
    Ok(Parsed {
        records,
        needs_rewrite: documents > 1,
    })
}

/// A union merge of a version 1 file with a version 2 one leaves both inside one pair of braces.
fn separate_versions(text: &str) -> String {
    source::normalize_newlines(text)
        .replace("\n  ]\n  \"version\": 1,", "\n  ]\n}\n{\n  \"version\": 1,")
        .replace("\n  }\n  \"version\": 2,", "\n  }\n}\n{\n  \"version\": 2,")
}

pub(super) fn render(records: &Records) -> serde_json::Result<String> {
    let mut text = format!("{{\n  \"version\": {VERSION},\n  \"records\": [\n");
    render_table(&mut text, "imports", &records.imports)?;
    render_table(&mut text, "exports", &records.exports)?;
    Ok(text + "    {}\n  ]\n}\n")
}

/// The blank line after each record keeps changes to neighbours apart, for merges that ignore `union`.
fn render_table<Group: Display, Record: Serialize>(
    text: &mut String,
    key: &str,
    table: &Table<Group, Record>,
) -> serde_json::Result<()> {
    for (group, names) in table {
        // A tool stays a target of the next export when its last record is gone.
        if names.is_empty() {
            *text += &format!("    {{\"{key}\": {{\"{group}\": {{}}}}}},\n\n");
        }
        for (name, records) in names {
            let name = serde_json::to_string(name)?;
            for record in records {
                let record = serde_json::to_string(record)?;
                *text += &format!("    {{\"{key}\": {{\"{group}\": {{{name}: {record}}}}}}},\n\n");
            }
        }
    }
    Ok(())
}

fn add_section(records: &mut Records, section: Section) {
    add_records(&mut records.imports, section.imports);
    add_records(&mut records.exports, section.exports);
    for nested in section.records {
        add_section(records, nested);
    }
}

fn add_records<Group: Ord, Record: PartialEq>(
    table: &mut Table<Group, Record>,
    found: BTreeMap<Group, BTreeMap<String, Record>>,
) {
    for (group, names) in found {
        let known_names = table.entry(group).or_default();
        for (name, record) in names {
            let known = known_names.entry(name).or_default();
            if !known.contains(&record) {
                known.push(record);
            }
        }
    }
}

/// Our text and theirs, if the file holds git's conflict markers in whole sets.
fn conflict_sides(text: &str) -> Option<[String; 2]> {
    #[derive(Clone, Copy, PartialEq)]
    enum Region {
        Shared,
        Ours,
        Base,
        Theirs,
    }

    let (mut ours, mut theirs) = (String::new(), String::new());
    let mut region = Region::Shared;
    for line in text.split_inclusive('\n') {
        match (line.get(..7), region) {
            (Some("<<<<<<<"), _) => region = Region::Ours,
            (Some("|||||||"), Region::Ours) => region = Region::Base,
            (Some("======="), Region::Ours | Region::Base) => region = Region::Theirs,
            (Some(">>>>>>>"), Region::Theirs) => region = Region::Shared,
            (_, Region::Ours) => ours += line,
            (_, Region::Theirs) => theirs += line,
            (_, Region::Base) => {}
            (_, Region::Shared) => {
                ours += line;
                theirs += line;
            }
        }
    }
    (region == Region::Shared && ours.len() < text.len()).then_some([ours, theirs])
}
