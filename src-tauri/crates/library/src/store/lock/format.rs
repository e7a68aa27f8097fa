//! The text of the lock file, laid out so that git can merge any two versions of it.
//!
//! Each record is one whole line that ends in a comma, and the list ends in an empty record. Git's `union`
//! merge keeps the lines of both sides, so its result is valid too. It may hold two records of one name.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use rolecall_formats::source;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

const VERSION: u32 = 2;

/// The lines of each section, by its key.
pub(super) type Sections = BTreeMap<String, Vec<Line>>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Line {
    pub group: String,
    /// A name, and its record as JSON. `None` stands for a group that has no records.
    pub record: Option<(String, String)>,
}

/// A whole file. Version 1 has all imports and exports at the top.
#[derive(Deserialize)]
struct Document<'a> {
    version: Option<u32>,
    #[serde(borrow)]
    imports: Option<Groups<'a>>,
    #[serde(borrow)]
    exports: Option<Groups<'a>>,
    #[serde(borrow, default)]
    records: Vec<Entries<Groups<'a>>>,
}

type Groups<'a> = Entries<Entries<&'a RawValue>>;

/// A JSON object. Nearly every one has a single entry, for which a map would take ten times the memory.
struct Entries<T>(Vec<(String, T)>);

pub(super) enum ParseError {
    Syntax(String),
    Version(u32),
}

#[derive(Default)]
pub(super) struct Parsed {
    pub sections: Sections,
    /// Whether a merge left more than one document in the file.
    pub needs_rewrite: bool,
}

/// Reads either version. Of a merge conflict, it keeps the records of both sides.
pub(super) fn parse(text: &str) -> Result<Parsed, ParseError> {
    let text = separate_versions(text);
    let sides =
        conflict_sides(&text).map_or_else(|| vec![text], |sides| sides.map(Cow::Owned).into());
    let mut sections = Sections::new();
    let mut documents = 0;
    for side in &sides {
        // When both sides created the file, a union merge can put one whole file after the other.
        for document in serde_json::Deserializer::from_str(side).into_iter::<Document>() {
            let document = document.map_err(|cause| ParseError::Syntax(cause.to_string()))?;
            match document.version {
                Some(1..=VERSION) => add_document(&mut sections, document),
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
        sections,
        needs_rewrite: documents > 1,
    })
}

/// A union merge of a version 1 file with a version 2 one leaves both inside one pair of braces.
fn separate_versions(text: &str) -> Cow<'_, str> {
    let text = source::normalize_newlines(text);
    if !text.contains("\"version\": 1,") {
        return text;
    }
    text.replace("\n  ]\n  \"version\": 1,", "\n  ]\n}\n{\n  \"version\": 1,")
        .replace("\n  }\n  \"version\": 2,", "\n  }\n}\n{\n  \"version\": 2,")
        .into()
}

/// The blank line after each record keeps changes to neighbours apart, for merges that ignore `union`.
pub(super) fn render(sections: Sections) -> serde_json::Result<String> {
    let mut sections = Vec::from_iter(sections);
    // Files that are already committed begin with their imports, and moving those would bloat a diff.
    sections.sort_by_key(|(key, _)| key != "imports");

    let mut text = format!("{{\n  \"version\": {VERSION},\n  \"records\": [\n");
    for (key, mut lines) in sections {
        lines.sort();
        lines.dedup();
        let key = serde_json::to_string(&key)?;
        for Line { group, record } in lines {
            let group = serde_json::to_string(&group)?;
            text.extend(["    {", &key, ": {", &group, ": {"]);
            if let Some((name, json)) = record {
                text.extend([&serde_json::to_string(&name)?, ": ", &json]);
            }
            text += "}}},\n\n";
        }
    }
    Ok(text + "    {}\n  ]\n}\n")
}

fn add_document(sections: &mut Sections, document: Document<'_>) {
    let at_the_top = [("imports", document.imports), ("exports", document.exports)]
        .into_iter()
        .filter_map(|(key, groups)| Some((key.to_owned(), groups?)));
    let in_records = document.records.into_iter().flat_map(|record| record.0);
    for (key, groups) in at_the_top.chain(in_records) {
        let lines = sections.entry(key).or_default();
        for (group, records) in groups.0 {
            let line = |record| Line {
                group: group.clone(),
                record,
            };
            if records.0.is_empty() {
                lines.push(line(None));
            }
            for (name, json) in records.0 {
                lines.push(line(Some((name, on_one_line(json.get())))));
            }
        }
    }
}

/// Version 1 and code formatters spread a record over several lines.
fn on_one_line(json: &str) -> String {
    if json.contains('\n')
        && let Ok(value) = serde_json::from_str::<Value>(json)
    {
        return value.to_string();
    }
    json.to_owned()
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct EntriesVisitor<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for EntriesVisitor<T> {
            type Value = Entries<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut entries = Vec::with_capacity(1);
                while let Some(entry) = map.next_entry()? {
                    entries.push(entry);
                }
                Ok(Entries(entries))
            }
        }

        deserializer.deserialize_map(EntriesVisitor(PhantomData))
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

    if !text.contains("<<<<<<<") {
        return None;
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
