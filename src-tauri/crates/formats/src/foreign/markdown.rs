//! Agents written as Markdown with a YAML header, which is every tool's form but Codex's.

use std::ops::Range;

use super::dialect::Meaning;
use super::field::keep_last_of_each_key;
use super::{
    Agent, Field, NOT_A_MAPPING, Origin, RECOVERED_YAML, file_stem, not_a_definition, unreadable,
};
use crate::diagnostic::{Diagnostic, Report};
use crate::format::Tool;
use crate::frontmatter::{self, FenceError};
use crate::native::salvage;
use crate::repair::{self, Lenient, Repair};
use crate::source::{self, Position};
use crate::summary::Summary;
use crate::yaml::{Node, Value};

pub(super) fn read<'a>(
    tool: Tool,
    path: &str,
    text: &'a str,
) -> Vec<Result<Agent<'a>, Box<Summary>>> {
    let agent = |origin, fields: Vec<Field>, body, start, repairs| {
        let declared = fields
            .iter()
            .find(|field| field.meaning == Meaning::Name)
            .and_then(Field::text);
        Ok(Agent {
            tool,
            name: name(tool, path, declared),
            origin,
            fields,
            body,
            start,
            repairs,
        })
    };
    let broken = |problem| {
        let name = name(tool, path, salvage::value(text, "name").as_deref());
        let mut summary = unreadable(tool, name, problem);
        summary.description = salvage::value(text, "description").unwrap_or_default();
        vec![Err(summary)]
    };
    let sections = match frontmatter::split(text) {
        Ok(sections) => sections,
        Err(FenceError::Missing) if loads_bare_files(tool) && !text.contains('\0') => {
            return vec![agent(Origin::BareFile, Vec::new(), text, 0, Vec::new())];
        }
        Err(error @ FenceError::Missing) => {
            return vec![Err(not_a_definition(tool, path, error.diagnostic(text)))];
        }
        Err(error) => return broken(error.diagnostic(text)),
    };
    let (header, body) = (sections.header, &text[sections.body]);
    let (root, repairs) = match parse(text, header.clone()) {
        Ok(parsed) => parsed,
        Err(_) if tool == Tool::Cursor => {
            return vec![agent(
                Origin::File,
                cursor_lines(text, header),
                body,
                0,
                Vec::new(),
            )];
        }
        Err(problem) => return broken(*problem),
    };
    let entries = match &root.value {
        // One Gemini CLI file can hold several remote agents.
        Value::List(items) if tool == Tool::GeminiCli && !items.is_empty() => items.as_slice(),
        _ => std::slice::from_ref(&root),
    };
    if let Some(other) = entries
        .iter()
        .find(|entry| !matches!(entry.value, Value::Map(_) | Value::Null))
    {
        let problem = Diagnostic::new(
            &NOT_A_MAPPING,
            format!("the frontmatter is {}", other.describe()),
        );
        return broken(
            problem
                .at(Position::of(text, other.span.start))
                .with_hint("write one `key: value` a line"),
        );
    }
    // Remote agents have no instructions.
    let body = if entries.len() > 1 { "" } else { body };
    let read_one = |entry: &Node| {
        let mut fields = fields(tool, entry);
        match tool {
            Tool::ClaudeCode => cut_at_dashes(&mut fields, text, header.clone()),
            Tool::Cursor => apply_cursor_readonly(&mut fields, cursor_lines(text, header.clone())),
            _ => {}
        }
        // Cursor never parses YAML, so it has nothing to trip over.
        let repairs = if tool == Tool::Cursor {
            Vec::new()
        } else {
            repairs.clone()
        };
        agent(
            Origin::File,
            fields,
            body,
            if entries.len() > 1 {
                entry.span.start
            } else {
                0
            },
            repairs,
        )
    };
    entries.iter().map(read_one).collect()
}

/// Where Claude Code stops reading a header early: at three dashes, even in the middle of a line.
pub(super) fn early_dashes(text: &str, within: Range<usize>) -> Option<usize> {
    Some(within.start + text.get(within)?.find("---")?)
}

fn loads_bare_files(tool: Tool) -> bool {
    matches!(tool, Tool::GithubCopilot | Tool::Opencode)
}

fn name(tool: Tool, path: &str, declared: Option<&str>) -> String {
    match (tool, declared) {
        // In Copilot `name` is only a label.
        (Tool::GithubCopilot, _) => file_stem(path).to_owned(),
        (_, Some(declared)) => declared.to_owned(),
        (Tool::Opencode, None) => path.strip_suffix(".md").unwrap_or(path).replace('\\', "/"),
        (Tool::Cursor, None) => file_stem(path)
            .replace('_', " ")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join("-"),
        (_, None) => file_stem(path).to_owned(),
    }
}

fn parse(text: &str, header: Range<usize>) -> Result<(Node, Vec<Diagnostic>), Box<Diagnostic>> {
    let Lenient { root, repairs } = repair::parse(text, header)?;
    let mut report = Report::new(text);
    for Repair {
        span,
        problem,
        remedy,
        ..
    } in repairs
    {
        let hint = format!("{}, or run `rolecall agents fix`", remedy.to_lowercase());
        report.add(
            &RECOVERED_YAML,
            span.start,
            format!("the frontmatter is not strict YAML: {problem}"),
            hint,
        );
    }
    Ok((root, report.finish()))
}

fn fields(tool: Tool, header: &Node) -> Vec<Field> {
    let entries = header.as_map().unwrap_or_default().iter();
    entries
        .map(|entry| {
            let key = if tool == Tool::Cursor {
                entry.key.to_lowercase()
            } else {
                entry.key.clone()
            };
            Field::new(
                tool,
                key,
                entry.value.to_json(),
                entry.key_span.start..entry.value.span.end,
            )
        })
        .collect()
}

fn cut_at_dashes(fields: &mut [Field], text: &str, header: Range<usize>) {
    if let Some(cut) = early_dashes(text, header) {
        fields
            .iter_mut()
            .filter(|field| field.span.start > cut)
            .for_each(|field| field.heeded = false);
    }
}

/// A header as Cursor reads it: each line cut at its first colon, and the last of a key winning.
fn cursor_lines(text: &str, header: Range<usize>) -> Vec<Field> {
    let mut fields = Vec::<Field>::new();
    for line in source::lines(&text[header.clone()]) {
        let Some((key, value)) = line.text.split_once(':') else {
            continue;
        };
        let span = header.start + line.span.start..header.start + line.span.end;
        let mut field = Field::new(
            Tool::Cursor,
            key.trim().to_lowercase(),
            value.trim().into(),
            span,
        );
        if field.meaning == Meaning::ReadOnly {
            field.heeded &= value.trim().eq_ignore_ascii_case("true");
        }
        if field.meaning != Meaning::Other {
            fields.push(field);
        }
    }
    keep_last_of_each_key(&mut fields);
    fields
}

/// `readonly` holds only when the last line with that key says exactly `true`, whatever YAML makes of it.
fn apply_cursor_readonly(fields: &mut Vec<Field>, lines: Vec<Field>) {
    let is_readonly = |field: &Field| field.key == "readonly";
    match lines
        .into_iter()
        .find(|line| is_readonly(line) && line.heeded)
    {
        Some(line) => {
            fields.retain(|field| !is_readonly(field));
            fields.push(line);
        }
        None => fields
            .iter_mut()
            .filter(|field| is_readonly(field))
            .for_each(|field| field.heeded = false),
    }
}
