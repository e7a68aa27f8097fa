//! Tells whose file a source is, when the user does not say.

use std::path::Path;

use rolecall_formats::foreign::dialect::Meaning;
use rolecall_formats::foreign::{self, Agent};
use rolecall_formats::format::{Format, Tool};
use rolecall_formats::native::{self, Dialect};

use crate::validate::Reader;
use crate::{Error, ErrorCode, Result};

/// `paths` are the file's, as it was given and with links resolved. OpenWaggle's files count as Pi's.
pub(super) fn tool(paths: [&Path; 2], text: &str) -> Result<Tool> {
    let native = native::read(Dialect::Openwaggle, "", text);
    let is_v1 = native.format == Format::Openwaggle;
    Ok(match paths.into_iter().find_map(Reader::of_path) {
        // Wherever it lies, another tool's reader would miss some of its limits.
        _ if is_v1 && native.definition.is_some() => Tool::Pi,
        Some(Reader::Foreign(tool)) => tool,
        Some(Reader::Native(Dialect::Openwaggle)) => Tool::Pi,
        Some(Reader::Native(Dialect::Amplify)) => return Err(needs_no_import(paths[0])),
        None if is_v1 => Tool::Pi,
        None if native.definition.is_some() && !has_empty_tools(text) => {
            most_familiar(text, Tool::Pi)
        }
        None => most_familiar(text, Tool::ClaudeCode),
    })
}

fn needs_no_import(path: &Path) -> Error {
    let message = format!(
        "{} is an Amplify definition, which Rolecall runs as it is",
        path.display()
    );
    Error::new(ErrorCode::Blocked, message).with_hint(
        "add it with `rolecall agents create FILE --scope amplify-project`, or name its tool with --from",
    )
}

/// An empty list means every tool to Pi and none to Claude Code, and a guess must not grant any.
fn has_empty_tools(text: &str) -> bool {
    let is_empty = |agent: &Agent<'_>| {
        agent
            .field(Meaning::Allowlist)
            .and_then(|field| agent.tool_names(field))
            .is_some_and(|it| it.is_empty())
    };
    foreign::read(Tool::ClaudeCode, "", text)
        .iter()
        .flatten()
        .any(is_empty)
}

/// The tool that knows most of the file's keys and tool names. A tie goes to `first`.
fn most_familiar(text: &str, first: Tool) -> Tool {
    let tools = [
        first,
        Tool::ClaudeCode,
        Tool::Pi,
        Tool::GeminiCli,
        Tool::Opencode,
        Tool::Cursor,
        Tool::GithubCopilot,
    ];
    let familiarity = |&tool: &Tool| {
        foreign::read(tool, "", text)
            .iter()
            .flatten()
            .map(Agent::familiarity)
            .sum::<usize>()
    };
    tools
        .into_iter()
        .rev()
        .max_by_key(familiarity)
        .unwrap_or(first)
}
