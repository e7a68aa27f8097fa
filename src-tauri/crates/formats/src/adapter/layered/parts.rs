//! The one agent that a layered tool makes of all its definitions of a name.

use serde_json::Value;

use super::Layered;
use crate::adapter::Loading;
use crate::adapter::loading::{self, Merged, Part};
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{Field, Origin, ParsedAgent};
use crate::format::Tool;

const SWITCH: &str = "disable";

/// `None` when the parts only switch a name off, and so define nothing.
pub(super) fn merge(
    adapter: &Layered,
    tool: Tool,
    name: &str,
    parts: &[Part<'_>],
) -> Option<Merged> {
    if parts.iter().all(|part| only_switches_off(part.agent)) {
        return None;
    }
    let field = |key: &str, text: &str| Field::new(tool, key.to_owned(), text.into(), 0..0);
    let built_in = adapter.load_rules.built_in(name);
    let mut agent = ParsedAgent::of_fields(tool, name.to_owned(), Origin::File, Vec::new(), 0);
    if let Some(built_in) = built_in {
        let mode = if built_in.is_offered {
            "subagent"
        } else {
            "primary"
        };
        agent.fields.push(field("mode", mode));
    }
    for part in parts {
        lay_over(&mut agent, &part.agent.fields);
        if !part.is_offered {
            lay_over(&mut agent, &[field("mode", "primary")]);
        }
    }
    let is_disabled = loading::value_of(&agent, SWITCH) == true;
    agent.fields.retain(|field| field.key != SWITCH);

    let listing = adapter.listing(&agent);
    let permissions = agent.permissions();
    let mut merged = Merged {
        main_part: parts
            .iter()
            .rposition(|part| has_instructions(part.agent))
            .unwrap_or(parts.len() - 1),
        description: loading::description(&agent).to_owned(),
        model: agent.text(Meaning::Model).map(str::to_owned),
        access: permissions.access,
        tools: permissions.tools,
        is_offered: listing.is_some() && !is_disabled,
        listing_bytes: listing.map_or(0, |text| text.len() as u32),
        header_switches: parts.iter().map(|part| header_switch(part.agent)).collect(),
    };
    if let Some(built_in) = built_in {
        if merged.description.is_empty() {
            built_in.purpose.clone_into(&mut merged.description);
            merged.listing_bytes = built_in.listing_bytes;
        }
        let has_rules = [Meaning::Permission, Meaning::ToolSwitches]
            .iter()
            .any(|&it| agent.field(it).is_some());
        if !has_rules {
            merged.access = built_in.access;
        }
    }
    Some(merged)
}

fn is_entry(agent: &ParsedAgent<'_>) -> bool {
    matches!(agent.origin, Origin::Entry(_))
}

fn only_switches_off(agent: &ParsedAgent<'_>) -> bool {
    is_entry(agent) && agent.fields.len() == 1 && loading::value_of(agent, SWITCH) == true
}

fn has_instructions(agent: &ParsedAgent<'_>) -> bool {
    !is_entry(agent) || agent.text(Meaning::Instructions).is_some()
}

fn header_switch(agent: &ParsedAgent<'_>) -> Option<bool> {
    loading::value_of(agent, SWITCH)
        .as_bool()
        .filter(|_| !is_entry(agent))
}

fn lay_over(agent: &mut ParsedAgent<'_>, later: &[Field]) {
    for field in later {
        match agent.fields.iter_mut().find(|it| it.key == field.key) {
            Some(earlier) => merge_values(&mut earlier.value, &field.value),
            None => agent.fields.push(field.clone()),
        }
    }
}

/// Objects merge key by key, and any other value replaces the earlier one.
fn merge_values(earlier: &mut Value, later: &Value) {
    match (earlier, later) {
        (Value::Object(earlier), Value::Object(later)) => {
            for (key, value) in later {
                merge_values(earlier.entry(key).or_insert(Value::Null), value);
            }
        }
        (earlier, later) => *earlier = later.clone(),
    }
}
