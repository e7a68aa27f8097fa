//! Which files configure git, Rolecall or an agent tool, as far as their names tell.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

/// Everything in these folders is configuration, except for definitions.
const TOOL_FOLDERS: &[&str] = &[
    ".agent",
    ".agents",
    ".aider",
    ".amazonq",
    ".amp",
    ".amplify",
    ".augment",
    ".claude",
    ".claude-plugin",
    ".cline",
    ".clinerules",
    ".codebuddy",
    ".codeium",
    ".codex",
    ".codex-plugin",
    ".continue",
    ".copilot",
    ".crush",
    ".cursor",
    ".cursor-plugin",
    ".factory",
    ".gemini",
    ".goose",
    ".iflow",
    ".junie",
    ".kilo",
    ".kilocode",
    ".kimi",
    ".kiro",
    ".opencode",
    ".openhands",
    ".openwaggle",
    ".pi",
    ".qoder",
    ".qwen",
    ".rolecall",
    ".roo",
    ".trae",
    ".vibe",
    ".vscode",
    ".windsurf",
    ".zed",
];

/// Files and folders that are configuration wherever they are.
const CONFIGURATION: &[&str] = &[
    // Git, and the programs that its hooks commonly hand over to.
    ".git",
    ".gitattributes",
    ".githooks",
    ".gitmodules",
    ".husky",
    ".lefthook",
    ".lfsconfig",
    // Agent tools.
    ".aiderignore",
    ".claudeignore",
    ".clineignore",
    ".cursorignore",
    ".geminiignore",
    ".kilocodemodes",
    ".qwenignore",
    ".rooignore",
    ".roomodes",
    ".worktreeinclude",
    "crush.json",
    "gemini-extension.json",
    "kilo.json",
    "kilo.jsonc",
    "mcp-config.json",
    "mcp.json",
    "mcp_config.json",
    "mcp_settings.json",
    "opencode.json",
    "opencode.jsonc",
    "qwen-extension.json",
];

/// Likewise, by how the name begins.
const CONFIGURATION_PREFIXES: &[&str] = &[
    ".aider.",
    ".claude.json",
    ".crush.",
    ".gitconfig",
    ".lefthook.",
    ".lefthook-",
    ".lsp.json",
    ".mcp.",
    ".opencode.",
    ".pre-commit-config.",
    "lefthook.y",
    "lefthook.toml",
    "lefthook.json",
    "lefthook-local.",
];

/// What agent tools keep in their hidden folders. It covers `.github`, and tools that are not listed above.
const IN_HIDDEN_FOLDERS: &[&str] = &[
    "commands",
    "copilot",
    "extensions",
    "hooks",
    "mcp",
    "plugin",
    "plugins",
    "settings",
    "skills",
];

/// Where a tool's folder keeps definitions, and their extensions.
const DEFINITION_FOLDERS: &[&str] = &["agent", "agents", "chatmodes", "mode", "modes"];
const DEFINITION_EXTENSIONS: &[&str] = &["markdown", "md", "mdc", "toml"];

/// In order of how closely it is guarded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Ordinary,
    /// An agent, a workflow or instructions, in a folder that otherwise holds configuration.
    Definition,
    Configuration,
}

/// The names in `path`, each in the one spelling that stands for all that some file system treats alike.
pub fn folded(path: &Path) -> Vec<String> {
    // macOS may ignore these marks. Windows ignores a stream's name, and dots and spaces at the end.
    let is_ignored = |c: &char| matches!(c, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
    let fold = |name: &str| {
        let name: String = name.nfkc().filter(|c| !is_ignored(c)).collect();
        let name = name.split(':').next().unwrap_or_default();
        name.trim_end_matches(['.', ' '])
            .to_uppercase()
            .to_lowercase()
    };
    path.iter()
        .map(|name| fold(&name.to_string_lossy()))
        .collect()
}

/// What the file is whose path has these [`folded`] names.
pub fn kind_of(names: &[String]) -> Kind {
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let kinds = (0..names.len()).map(|index| kind_below(names[index], &names[index + 1..]));
    kinds.max().unwrap_or(Kind::Ordinary)
}

fn is_tool_folder(name: &str) -> bool {
    TOOL_FOLDERS.contains(&name)
}

pub fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// What `name` makes of the path `below` it.
fn kind_below(name: &str, below: &[&str]) -> Kind {
    if is_tool_folder(name) {
        return if is_definition(name, below) {
            Kind::Definition
        } else {
            Kind::Configuration
        };
    }
    let is_listed = CONFIGURATION.contains(&name)
        || CONFIGURATION_PREFIXES
            .iter()
            .any(|start| name.starts_with(start))
        || extension(name) == "code-workspace"
        || (name == "hooks" && below == ["hooks.json"]);
    let stem_below = below.first().and_then(|next| next.split('.').next());
    let is_unlisted_tools =
        name.starts_with('.') && stem_below.is_some_and(|stem| IN_HIDDEN_FOLDERS.contains(&stem));
    if is_listed || is_unlisted_tools {
        Kind::Configuration
    } else {
        Kind::Ordinary
    }
}

fn is_definition(tool_folder: &str, below: &[&str]) -> bool {
    match (tool_folder, below) {
        (".rolecall", ["workflows", file]) => extension(file) == "yaml",
        // `~/.pi/agent` is Pi's own folder, where other tools' `agent` holds definitions.
        (".pi", ["agent", "agents", .., file]) => extension(file) == "md",
        (".pi", ["agent", ..]) => false,
        (_, ["agents.md" | "claude.md" | "gemini.md"]) => true,
        (_, [folder, .., file]) => {
            DEFINITION_FOLDERS.contains(folder) && DEFINITION_EXTENSIONS.contains(&extension(file))
        }
        _ => false,
    }
}
