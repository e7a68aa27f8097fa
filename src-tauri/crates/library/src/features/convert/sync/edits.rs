//! Carries the edits of a copy into the text of its source, which is in another format.
//!
//! The copy is compared with what Rolecall wrote, and only the difference is applied. So whatever the copy's
//! tool cannot say stays as it is in the source. An edit that would not survive the next sync is refused.

use std::collections::BTreeSet;
use std::path::Path;

use rolecall_formats::agent::{Agent, Limit};
use rolecall_formats::convert::copy::Difference;
use rolecall_formats::convert::export::{Conversion, Destination, without_stated_limits};
use rolecall_formats::convert::import::Draft;
use rolecall_formats::convert::models::Models;
use rolecall_formats::definition::Definition;
use rolecall_formats::edit::{self, Edit};
use rolecall_formats::format::{Format, Tool};
use rolecall_formats::{convert, foreign, frontmatter, native, v1};
use serde_json::{Map, Value, json};

use crate::agents::rows::Row;
use crate::sources::discovery::fallback_name;
use crate::store::disk::with_forward_slashes;

/// Finishes "the edit was not taken back, since …".
type Refusal = String;

type Header = Map<String, Value>;

/// An agent's own file, with LF line endings.
pub(super) struct SourceText<'a> {
    pub row: &'a Row,
    pub agent: &'a Agent,
    pub text: &'a str,
}

pub(super) struct EditedCopy<'a> {
    pub tool: Tool,
    /// As Rolecall wrote it.
    pub unedited: &'a str,
    pub edited: &'a str,
}

/// A tool's file, as an agent and as the keys that are not prose.
struct Reading {
    agent: Agent,
    header: Header,
}

/// The source's text with the edits. `write` gives the copy that an agent would have.
pub(super) fn carry(
    source: &SourceText<'_>,
    copy: &EditedCopy<'_>,
    models: &Models,
    write: &dyn Fn(&Agent) -> String,
) -> Result<String, Refusal> {
    let (before, after) = (
        Reading::of(copy.tool, copy.unedited)?,
        Reading::of(copy.tool, copy.edited)?,
    );
    if before.agent.name.value != after.agent.name.value {
        return Err("it changes the name".into());
    }
    if has_comments(copy, &after.agent) {
        return Err("it adds a comment, which has no place in the source".into());
    }

    let mut text = source.text.to_owned();
    if instructions(&before.agent) != instructions(&after.agent) {
        let merged = merge_instructions(source.agent, &before.agent, &after.agent)?;
        text = source.set_instructions(&text, &merged)?;
    }
    if description(&before.agent) != description(&after.agent) {
        text = source.set(
            &text,
            "description",
            description(&after.agent).map(Value::from),
        )?;
    }
    let edited_keys = changed_keys(&before.header, &after.header);
    if edited_keys.is_empty() {
        return Ok(text);
    }

    let (old, new) = (
        source.header_for(&before.agent, models)?,
        source.header_for(&after.agent, models)?,
    );
    let own = source.own_header()?;
    for key in changed_keys(&old, &new) {
        text = source.set(
            &text,
            key,
            changed_value(own.get(key), old.get(key), new.get(key)),
        )?;
    }
    let next_copy = write(&source.read(&text)?);
    require_kept(source, copy, &next_copy, &before.header, &edited_keys)?;
    Ok(text)
}

/// Both sets of changes to `base`, unless they collide.
pub(super) fn merge(base: &str, one: &str, other: &str) -> Option<String> {
    let merged = similar::TextMerge::from_lines(base, one, other);
    (!merged.is_conflicted()).then(|| merged.to_string())
}

/// What `after` may do that `before` may not.
pub(super) fn gains(before: &Agent, after: &Agent) -> Vec<String> {
    let mut gains = convert::gains(&as_definition(before), &as_definition(after));
    // A definition has no patterns, and nothing tells whether one pattern allows more than another.
    let known = patterns(before);
    let added = patterns(after).into_iter().filter(|it| !known.contains(it));
    gains.extend(added.map(|pattern| format!("what {pattern} allows")));
    gains
}

impl SourceText<'_> {
    /// The agent that the file would hold with this `text`.
    pub fn read(&self, text: &str) -> Result<Agent, Refusal> {
        let Some(tool) = self.row.tool else {
            return Ok(Agent::from(&self.read_definition(text)?));
        };
        let path = tool
            .adapter()
            .relative_path(Path::new(&self.row.source_path));
        match foreign::read(tool, &with_forward_slashes(path), text).pop() {
            Some(Ok(parsed)) => Ok(parsed.into()),
            _ => Err("the source would no longer be an agent".into()),
        }
    }

    fn read_definition(&self, text: &str) -> Result<Definition, Refusal> {
        let name = fallback_name(Path::new(&self.row.source_path));
        let reading = native::read(self.row.format, &name, text);
        let problem = reading.diagnostics.iter().find(|it| it.is_error());
        let cause = problem.map_or("", |it| &it.message);
        reading
            .definition
            .clone()
            .ok_or_else(|| format!("the source would be invalid ({cause})"))
    }

    fn own_header(&self) -> Result<Header, Refusal> {
        match self.row.tool {
            Some(tool) => Ok(Reading::of(tool, self.text)?.header),
            None => Ok(self.definition_header(&self.read_definition(self.text)?)),
        }
    }

    /// The keys with which the source's format would say what `agent` says.
    fn header_for(&self, agent: &Agent, models: &Models) -> Result<Header, Refusal> {
        let is_written_for = |tool: &Tool| Tool::export_targets().any(|it| it == *tool);
        let Some(tool) = self.row.tool.filter(is_written_for) else {
            return Ok(self.definition_header(&as_definition(agent)));
        };
        let destination = Destination {
            tool,
            name: "agent",
            path: None,
        };
        let text = Conversion::new(agent).write(&destination, models).text;
        Ok(Reading::of(tool, &text)?.header)
    }

    fn definition_header(&self, definition: &Definition) -> Header {
        let keys: &[(&str, &str)] = match self.row.format {
            Format::Amplify => &[("model", "model"), ("tools", "allowed-tools")],
            Format::Openwaggle => &[
                ("model", "model"),
                ("reasoning", "reasoning"),
                ("tools", "tools"),
                ("skills", "skills"),
                ("mcpServers", "mcpServers"),
                ("sessionCapabilities", "sessionCapabilities"),
                ("authorizationMode", "authorizationMode"),
                ("workspace", "workspace"),
            ],
            _ => &[("model", "model"), ("tools", "tools")],
        };
        let values = json!(definition);
        let entry =
            |&(field, key): &(&str, &str)| Some((key.to_owned(), values.get(field)?.clone()));
        keys.iter().filter_map(entry).collect()
    }

    fn set(&self, text: &str, key: &str, value: Option<Value>) -> Result<String, Refusal> {
        edit::set_field(self.row.format, text, key, value.as_ref()).map_err(|problem| {
            format!(
                "the source's `{key}` cannot be changed ({})",
                problem.message
            )
        })
    }

    fn set_instructions(&self, text: &str, instructions: &str) -> Result<String, Refusal> {
        if let Some(key) = self
            .row
            .tool
            .and_then(|tool| tool.adapter().instructions_key())
        {
            return self.set(text, key, Some(format!("{instructions}\n").into()));
        }
        let body = frontmatter::split(text)
            .map_err(|_| "the source has no frontmatter")?
            .body;
        let old = &text[body.clone()];
        let start = body.end - old.trim_start().len();
        let span = start..start + old.trim().len();
        Ok(edit::apply(text, [&Edit::new(span, instructions)]))
    }
}

impl Reading {
    fn of(tool: Tool, text: &str) -> Result<Self, Refusal> {
        let Some(Ok(parsed)) = foreign::read(tool, "copy", text).pop() else {
            return Err("the copy no longer reads as an agent".into());
        };
        let is_prose = |key: &str| {
            ["name", "description"].contains(&key) || tool.adapter().instructions_key() == Some(key)
        };
        let fields = parsed.fields.iter().filter(|field| !is_prose(&field.key));
        let header = fields
            .map(|field| (field.key.clone(), field.value.clone()))
            .collect();
        Ok(Self {
            agent: parsed.into(),
            header,
        })
    }
}

/// The copy's instructions may differ from the source's in links and escapes, so the edit is merged in.
fn merge_instructions(source: &Agent, before: &Agent, after: &Agent) -> Result<String, Refusal> {
    let (before, after) = (instructions(before), instructions(after));
    let base = without_stated_limits(before);
    let stated_limits = &before[base.len()..];
    let after = after.replacen(stated_limits, "", 1);
    if stated_limits
        .trim()
        .lines()
        .next()
        .is_some_and(|opening| after.contains(opening))
    {
        return Err(
            "it changes the limits that Rolecall stated, which follow from the source's tools"
                .into(),
        );
    }
    let [base, own, after] =
        [base, instructions(source), &after].map(|text| format!("{}\n", text.trim()));
    let merged = merge(&base, &own, &after)
        .ok_or("it touches lines that had to be rewritten for that tool")?;
    Ok(merged.trim_end().to_owned())
}

/// Refuses unless the next sync would write a copy that has each of the `edited_keys` changed, and allows the same.
fn require_kept(
    source: &SourceText<'_>,
    copy: &EditedCopy<'_>,
    next_copy: &str,
    before: &Header,
    edited_keys: &[&str],
) -> Result<(), Refusal> {
    let (next, edited) = (
        Reading::of(copy.tool, next_copy)?.header,
        Reading::of(copy.tool, copy.edited)?.header,
    );
    // Lists and rules have several spellings, so those are compared by what they allow.
    let is_kept = |key: &str| match edited.get(key) {
        Some(Value::Array(_) | Value::Object(_)) => next.get(key) != before.get(key),
        Some(Value::String(list)) if list.contains(',') => next.get(key) != before.get(key),
        value => next.get(key) == value,
    };
    let mut lost: Vec<_> = edited_keys
        .iter()
        .filter(|key| !is_kept(key))
        .map(|key| format!("`{key}`"))
        .collect();
    if lost.is_empty() {
        let difference = Difference::between(copy.tool, copy.edited, next_copy).unwrap_or_default();
        lost = [difference.only_in_copy, difference.only_in_export].concat();
    }
    if lost.is_empty() {
        return Ok(());
    }
    let format = source.row.tool.map_or("the source", Tool::title);
    Err(format!(
        "{format} has no way to say the change to {}",
        lost.join(", ")
    ))
}

fn changed_keys<'a>(before: &'a Header, after: &'a Header) -> Vec<&'a str> {
    let keys: BTreeSet<_> = before
        .keys()
        .chain(after.keys())
        .map(String::as_str)
        .collect();
    keys.into_iter()
        .filter(|key| before.get(*key) != after.get(*key))
        .collect()
}

/// The source's `own` value after the change from `old` to `new`. Of a list or a map it takes only the entries
/// that changed, since the source's may hold more than a copy can.
fn changed_value(own: Option<&Value>, old: Option<&Value>, new: Option<&Value>) -> Option<Value> {
    let (Some(own), Some(old), Some(new)) = (own, old, new) else {
        return new.cloned();
    };
    if let (Value::Object(own), Value::Object(old), Value::Object(new)) = (own, old, new) {
        let mut entries = own.clone();
        for key in changed_keys(old, new) {
            match new.get(key) {
                Some(value) => entries.insert(key.to_owned(), value.clone()),
                None => entries.shift_remove(key),
            };
        }
        return Some(entries.into());
    }
    let (Some(mut items), Some(old), Some(new)) =
        (list_items(own), list_items(old), list_items(new))
    else {
        return Some(new.clone());
    };
    if items == old {
        items = new;
    } else {
        items.retain(|item| new.contains(item) || !old.contains(item));
        let added: Vec<_> = new
            .into_iter()
            .filter(|it| !old.contains(it) && !items.contains(it))
            .collect();
        items.extend(added);
    }
    Some(match own {
        Value::String(_) if !items.is_empty() => items.join(", ").into(),
        _ => items.into(),
    })
}

/// The names in a list, which some tools write as one text with commas.
fn list_items(value: &Value) -> Option<Vec<&str>> {
    match value {
        Value::String(text) => Some(text.split(',').map(str::trim).collect()),
        Value::Array(items) => items.iter().map(Value::as_str).collect(),
        _ => None,
    }
}

/// Each restriction that holds patterns for commands or paths, as it is written.
fn patterns(agent: &Agent) -> Vec<String> {
    let mut patterns = Vec::new();
    for restriction in &agent.restrictions {
        match &restriction.limit {
            Limit::Only(tools) => {
                patterns.extend(tools.iter().filter(|it| it.contains('(')).cloned())
            }
            Limit::Guarded(_) if restriction.written.is_object() => {
                patterns.push(restriction.written.to_string())
            }
            _ => {}
        }
    }
    patterns
}

/// Whether the copy has a comment outside its instructions.
fn has_comments(copy: &EditedCopy<'_>, agent: &Agent) -> bool {
    if copy.tool.adapter().instructions_key().is_none() {
        return v1::has_comments(copy.edited);
    }
    let count = |text: &str| {
        text.lines()
            .filter(|line| line.trim_start().starts_with('#'))
            .count()
    };
    count(copy.edited) > count(instructions(agent))
}

fn as_definition(agent: &Agent) -> Definition {
    Draft::from_agent(agent).definition
}

fn instructions(agent: &Agent) -> &str {
    agent.instructions.as_ref().map_or("", |it| it.value.trim())
}

fn description(agent: &Agent) -> Option<&str> {
    agent.description.as_ref().map(|it| it.value.as_str())
}
