//! What can be said of a tool as plain data.

use crate::foreign::vocabulary::Vocabulary;
use crate::prose;

pub struct Profile {
    /// The name that its makers write.
    pub title: &'static str,
    pub files: Files,
    pub vocabulary: Vocabulary,
    pub behavior: Behavior,
}

/// Where a tool keeps its agents, and how its files are recognised elsewhere.
pub struct Files {
    /// Its folder in a project's root.
    pub project_folder: &'static str,
    /// The folders of agents inside its folder. Exports go to the first.
    pub agent_folders: &'static [&'static str],
    /// The extensions that it loads there.
    pub extensions: &'static [&'static str],
    pub loads_subfolders: bool,
    /// The files inside its folder that hold several agents.
    pub configurations: &'static [&'static str],
    /// Where such a file keeps them, to finish "it keeps them …".
    pub entries_are: Option<&'static str>,
    /// The extensions that an import of any other folder takes.
    pub importable_extensions: &'static [&'static str],
    /// The hidden folders from which an agent may include a file. Any other may hold secrets.
    pub includable_folders: &'static [&'static str],
    /// How the name of an exported file ends. `None` for a tool that is not exported to.
    pub export_ending: Option<&'static str>,
    /// A path that ends like this is the tool's wherever it lies. In lower case.
    pub name_endings: &'static [&'static str],
    /// A path that holds this is the tool's, unless a later part of it is another's. In lower case.
    pub path_marks: &'static [&'static str],
    /// A folder that holds one of these is a plugin or an extension for the tool.
    pub package_marks: &'static [&'static str],
    /// The project's instructions that it gives every agent. Of each list it takes the first that exists.
    pub context_files: &'static [&'static [&'static str]],
    /// Such a file brings in another with `@path`.
    pub has_context_imports: bool,
    /// When only the text can tell whose a file is, the lowest wins a tie. `None` is never guessed.
    pub guess_order: Option<u8>,
}

impl Files {
    /// Markdown files at any depth below `agents`.
    pub const MARKDOWN: Self = Self {
        project_folder: "",
        agent_folders: &["agents"],
        extensions: &["md"],
        loads_subfolders: true,
        configurations: &[],
        entries_are: None,
        importable_extensions: &["md", "mdc", "markdown"],
        includable_folders: &[],
        export_ending: Some(".md"),
        name_endings: &[],
        path_marks: &[],
        package_marks: &[],
        context_files: &[&["AGENTS.md"]],
        has_context_imports: false,
        guess_order: None,
    };

    /// The paths that a context file imports, relative to its folder.
    pub fn imports_in_context<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let text = if self.has_context_imports { text } else { "" };
        let prose = prose::lines(text).filter(|(_, language)| language.is_none());
        let words = prose.flat_map(|(line, _)| line.text.split_whitespace());
        let paths = words.filter_map(|word| word.strip_prefix('@'));
        paths
            .map(|path| path.trim_end_matches(['.', ',', ';', ')']))
            .collect()
    }
}

/// How a tool treats what it reads.
pub struct Behavior {
    /// A file without frontmatter loads as an agent with every tool.
    pub loads_bare_files: bool,
    /// A file whose frontmatter does not parse may load as if it had none.
    pub loads_broken_files: bool,
    /// False when it reads a header line by line, so that repairing the YAML would change values.
    pub parses_yaml: bool,
    /// The codes of Rolecall's errors with which it loads a file all the same.
    pub tolerated_errors: &'static [&'static str],
    /// It sees frontmatter only when `---` is the very first thing in the file.
    pub needs_fence_first: bool,
    /// Spaces separate the names in a list of tools, as commas do.
    pub splits_lists_at_spaces: bool,
    /// Extensions add tools under any name, so an unknown name could be anything.
    pub has_extension_tools: bool,
    /// Its tool names are Rolecall's, and a list of them limits neither skills nor servers.
    pub has_native_tool_lists: bool,
    /// An agent can edit a file without having a tool that reads one.
    pub edits_without_reading: bool,
    pub command_patterns: CommandPatterns,
    pub children: Children,
    /// The most characters that an agent's instructions may have.
    pub max_instructions: Option<usize>,
    /// The variables that it fills in for the agents of a plugin only.
    pub plugin_variables: &'static [&'static str],
    /// The budget of an agent that sets none, to follow "default budget of".
    pub default_budget: Option<&'static str>,
    /// False when OpenWaggle's schema has no `sourceTool` for it.
    pub is_known_to_openwaggle: bool,
}

impl Behavior {
    pub const USUAL: Self = Self {
        loads_bare_files: false,
        loads_broken_files: false,
        parses_yaml: true,
        tolerated_errors: &[],
        needs_fence_first: false,
        splits_lists_at_spaces: true,
        has_extension_tools: false,
        has_native_tool_lists: false,
        edits_without_reading: false,
        command_patterns: CommandPatterns::Unknown,
        children: Children::Unbound,
        max_instructions: None,
        plugin_variables: &[],
        default_budget: None,
        is_known_to_openwaggle: true,
    };

    /// The limit on instructions, if `text` is over it.
    pub fn exceeded_size_limit(&self, text: &str) -> Option<usize> {
        self.max_instructions
            .filter(|&limit| text.len() > limit && text.chars().count() > limit)
    }
}

/// What a tool makes of a shell that is allowed for some commands only.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CommandPatterns {
    Enforced,
    /// It takes `Bash(git *)` in a list of tools for the whole shell.
    Ignored,
    /// It has no way to write one.
    Unknown,
}

/// The agents that an agent starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Children {
    /// They have tools of their own, which may be more than their parent's.
    Unbound,
    /// Their parent's limits hold for them too.
    Bound,
    /// An agent cannot start any.
    Never,
}
