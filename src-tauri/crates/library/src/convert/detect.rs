//! Tells whose file a source is, when the user does not say.

use std::path::Path;

use rolecall_formats::foreign::{self, Agent};
use rolecall_formats::format::{Format, Tool};
use rolecall_formats::native::{self, Dialect};

use crate::disk;

/// The nearest folder that belongs to a tool decides, since a project may itself lie below one.
pub(super) fn tool_of_path(path: &Path) -> Option<Tool> {
    let path = disk::path_text(path).to_lowercase().replace('\\', "/");
    let endings = [
        (".toml", Tool::Codex),
        (".json", Tool::Opencode),
        (".jsonc", Tool::Opencode),
        (".agent.md", Tool::GithubCopilot),
        (".chatmode.md", Tool::GithubCopilot),
        (".mdc", Tool::Cursor),
    ];
    let folders = [
        (".claude/", Tool::ClaudeCode),
        (".cursor/", Tool::Cursor),
        (".gemini/", Tool::GeminiCli),
        (".github/agents/", Tool::GithubCopilot),
        (".copilot/", Tool::GithubCopilot),
        (".opencode/", Tool::Opencode),
        (".config/opencode/", Tool::Opencode),
        (".pi/", Tool::Pi),
        (".openwaggle/", Tool::Pi),
        (".agents/agents/", Tool::Pi),
    ];
    let by_folder = folders
        .iter()
        .filter_map(|&(folder, tool)| Some((format!("/{path}").rfind(&format!("/{folder}"))?, tool)));
    let by_ending = endings.iter().find(|(ending, _)| path.ends_with(ending)).map(|&(_, tool)| tool);
    by_ending.or_else(|| by_folder.max().map(|(_, tool)| tool))
}

/// The tool that knows most of the file's keys and tool names. A tie goes to Pi if OpenWaggle reads the file.
pub(super) fn tool_of_text(text: &str) -> Tool {
    let native = native::read(Dialect::Openwaggle, "", text);
    if native.format == Format::Openwaggle {
        return Tool::Pi;
    }
    let first = if native.definition.is_some() { Tool::Pi } else { Tool::ClaudeCode };
    let tools = [
        first,
        Tool::ClaudeCode,
        Tool::Pi,
        Tool::GeminiCli,
        Tool::Opencode,
        Tool::Cursor,
        Tool::GithubCopilot,
    ];
    let familiarity =
        |&tool: &Tool| foreign::read(tool, "", text).iter().flatten().map(Agent::familiarity).sum::<usize>();
    tools.into_iter().rev().max_by_key(familiarity).unwrap_or(first)
}
