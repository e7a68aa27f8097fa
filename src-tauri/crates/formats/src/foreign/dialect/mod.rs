//! What each tool calls its keys, tools, models and effort levels.
//!
//! This is the only place that knows those names. The access label, import and export all read it.

mod claude_code;
mod codex;
mod cursor;
mod gemini_cli;
mod github_copilot;
mod meaning;
mod opencode;
mod pi;
mod power;

pub use self::meaning::{Curb, Meaning};
pub use self::power::Power;
use crate::authority::MCP_PREFIX;
use crate::format::Tool;

/// One tool's vocabulary.
pub struct Dialect {
    /// How the name of an exported file ends.
    pub extension: &'static str,
    /// The keys that Rolecall acts on. Of two with one meaning, export writes the first.
    pub keys: &'static [(&'static str, Meaning)],
    /// Export takes the first entries that fit.
    pub tools: &'static [ToolName],
    pub ignores_case: bool,
    /// `None` where one MCP tool cannot be named without ambiguity.
    pub mcp: Option<McpSpelling>,
    /// Whose models the tool names by a bare id. Empty where it writes `provider/id` or has ids of its own.
    pub providers: &'static [&'static str],
    pub efforts: &'static [&'static str],
    /// Names under which a file alters, or is hidden by, an agent that the tool ships.
    pub built_ins: &'static [&'static str],
}

/// One of a tool's tools, or a group of them.
pub struct ToolName {
    /// Export writes the first.
    pub spellings: &'static [&'static str],
    /// What it does in full, and so what importing it gives.
    pub grants: &'static [Power],
    /// What it does in part or on the side: too little to import, but it counts against an export.
    pub touches: &'static [Power],
}

/// How a tool names an MCP server's tool: the prefix, the server, the separator, the tool.
pub struct McpSpelling {
    prefix: &'static str,
    separator: &'static str,
}

impl Dialect {
    pub fn of(tool: Tool) -> &'static Self {
        match tool {
            Tool::ClaudeCode => &claude_code::DIALECT,
            Tool::Codex => &codex::DIALECT,
            Tool::Cursor => &cursor::DIALECT,
            Tool::GeminiCli => &gemini_cli::DIALECT,
            Tool::GithubCopilot => &github_copilot::DIALECT,
            Tool::Opencode => &opencode::DIALECT,
            Tool::Pi => &pi::DIALECT,
        }
    }

    pub fn meaning(&self, key: &str) -> Option<Meaning> {
        self.keys
            .iter()
            .find(|(known, _)| *known == key)
            .map(|&(_, meaning)| meaning)
    }

    pub fn key(&self, meaning: Meaning) -> Option<&'static str> {
        self.keys
            .iter()
            .find(|(_, known)| *known == meaning)
            .map(|&(key, _)| key)
    }

    /// The entry for a name as a file spells it.
    pub fn tool(&self, spelling: &str) -> Option<&'static ToolName> {
        let same = |known: &str| {
            known == spelling || (self.ignores_case && known.eq_ignore_ascii_case(spelling))
        };
        let of_group = |known: &str| {
            known
                .strip_suffix('*')
                .is_some_and(|group| spelling.starts_with(group))
        };
        let find = |test: &dyn Fn(&str) -> bool| {
            self.tools
                .iter()
                .find(|tool| tool.spellings.iter().any(|known| test(known)))
        };
        find(&same).or_else(|| find(&of_group))
    }

    /// The server and the tool that an MCP name stands for. A whole server has the tool `*`.
    pub fn mcp_tool<'a>(&self, spelling: &'a str) -> Option<(&'a str, &'a str)> {
        let McpSpelling { prefix, separator } = self.mcp.as_ref()?;
        let rest = spelling.strip_prefix(prefix)?;
        rest.split_once(separator)
            .or((*prefix == MCP_PREFIX).then_some((rest, "*")))
    }

    /// The name of an MCP tool, unless this tool would read it back as another.
    pub fn spell_mcp_tool(&self, server: &str, tool: &str) -> Option<String> {
        let McpSpelling { prefix, separator } = self.mcp.as_ref()?;
        let is_plain = |part: &str| {
            !part.is_empty()
                && part
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.'))
        };
        let spelling = format!("{prefix}{server}{separator}{tool}");
        let reads_back =
            self.mcp_tool(&spelling) == Some((server, tool)) && self.tool(&spelling).is_none();
        (is_plain(server) && (tool == "*" || is_plain(tool)) && reads_back).then_some(spelling)
    }
}

impl ToolName {
    /// Everything that it can do, in full or in part.
    pub fn reach(&self) -> impl Iterator<Item = Power> + use<> {
        self.grants.iter().chain(self.touches).copied()
    }

    const fn grants(self, grants: &'static [Power]) -> Self {
        Self { grants, ..self }
    }

    const fn touches(self, touches: &'static [Power]) -> Self {
        Self { touches, ..self }
    }
}

const fn name(spellings: &'static [&'static str]) -> ToolName {
    ToolName {
        spellings,
        grants: &[],
        touches: &[],
    }
}
