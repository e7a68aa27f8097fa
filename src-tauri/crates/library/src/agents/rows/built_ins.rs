//! Rows for the agents that the tools have built in. They have no file, and are listed only when asked for.

use std::sync::Arc;

use rolecall_formats::adapter::loading::{BuiltIn, list_item};
use rolecall_formats::discovery::BUILT_IN_ROOT;
use rolecall_formats::format::{Loader, Scope, Tool};

use super::{Row, loading, positions_of};
use crate::sources::discovery::{Layout, NotLoaded, Owner, Source};
use crate::sources::index::Entry;
use crate::sources::switches::SwitchedOff;

/// The `sourcePath` of `tool`'s built-in agent called `name`, if it has one.
pub(super) fn path_of(tool: Tool, name: &str) -> Option<String> {
    let built_in = tool.adapter().load_rules().built_in(name)?;
    Some(format!("{BUILT_IN_ROOT}/{tool}/{}", built_in.name))
}

/// Those of `tool`'s built-in agents whose place none of `rows` takes.
pub(super) fn of_tool(tool: Tool, rows: &[Row], switched_off: &SwitchedOff) -> Vec<Row> {
    let rules = tool.adapter().load_rules();
    let loader = Loader::of(Some(tool));
    let source = Source::new(
        Scope::BuiltIn,
        tool.format(),
        BUILT_IN_ROOT.into(),
        Layout::BuiltIn,
    );
    let source = Arc::new(source.owned_by(Owner::Tool));
    let is_mentioned =
        rules.offers_built_ins_alone || rows.iter().any(|row| row.is_loaded_by(loader));
    let is_replaced = |built_in: &&BuiltIn| {
        let mut namesakes = rows[positions_of(rows, built_in.name)].iter();
        namesakes.any(|row| row.tool == Some(tool) && loading::occupies_its_name(row))
    };
    let row_of = |built_in: &BuiltIn| {
        let mut row = Row::new(&source, entry(tool, built_in));
        row.reference = row.qualified_name();
        row.holds_name = true;
        row.not_loaded = (!is_mentioned).then_some(NotLoaded::NotOffered);
        row.is_offered = built_in.is_offered;
        loading::mark_own_tool(&mut row, switched_off);
        row
    };
    rules
        .built_ins
        .iter()
        .filter(|it| !is_replaced(it))
        .map(row_of)
        .collect()
}

fn entry(tool: Tool, built_in: &BuiltIn) -> Entry {
    // Where the tool's own words are not known, Rolecall's stand in.
    let least = list_item(built_in.name, built_in.purpose).len() as u32;
    Entry {
        id: 0,
        source_path: path_of(tool, built_in.name).unwrap_or_default(),
        name: built_in.name.to_owned(),
        claims_name: true,
        description: built_in.purpose.to_owned(),
        opening: None,
        format: tool.format(),
        access: built_in.access,
        model: None,
        listing_bytes: Some(built_in.listing_bytes.max(least)),
        digest: None,
        tools: None,
        diagnostics: Vec::new(),
    }
}
