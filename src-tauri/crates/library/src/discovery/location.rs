//! The places that are searched for definitions, in order of precedence.

use std::path::{Path, PathBuf};

use rolecall_formats::format::{Format, Scope, Tool};
use rolecall_formats::keyword::Keyword;

use crate::{Environment, Project, built_in};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    pub scope: Scope,
    /// The other tool whose place this is, if any.
    pub tool: Option<Tool>,
    /// A folder, or for a tool's configuration the file itself. It need not exist.
    pub root: PathBuf,
    pub(crate) layout: Layout,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// One definition a file.
    Files {
        extensions: &'static [&'static str],
        subfolders: bool,
    },
    /// `<name>/AGENT.md`.
    AgentFolders,
    /// One configuration file that holds any number.
    Configuration,
    BuiltIn,
}

impl Location {
    /// The format of a file here that cannot be read far enough to tell.
    pub(crate) fn assumed_format(&self) -> Format {
        match self.tool {
            Some(tool) => tool.format(),
            None if self.scope.is_amplify() => Format::Amplify,
            None => Format::Openwaggle,
        }
    }
}

impl Project {
    /// Every location: Rolecall's own in order of precedence, then other tools'.
    pub fn locations(&self) -> Vec<Location> {
        let native = Scope::ALL
            .iter()
            .filter_map(|&scope| self.native_location(scope));
        let foreign = Tool::ALL.iter().flat_map(|&tool| {
            [Scope::Project, Scope::User]
                .into_iter()
                .flat_map(move |scope| self.tool_locations(tool, scope))
        });
        let all: Vec<Location> = native.chain(foreign).collect();
        // When the project is the home folder a place comes up twice, and its last scope is the user's.
        let comes_again = |index: usize| {
            all[index + 1..]
                .iter()
                .any(|later| later.root == all[index].root)
        };
        (0..all.len())
            .filter(|&index| !comes_again(index))
            .map(|index| all[index].clone())
            .collect()
    }

    /// Where `scope` is kept. `None` for the project's Amplify folder while `AMPLIFY_AGENTS_DIR` replaces it.
    pub fn native_location(&self, scope: Scope) -> Option<Location> {
        const MARKDOWN: Layout = Layout::Files {
            extensions: &["md"],
            subfolders: false,
        };

        let home = &self.environment().home;
        let amplify_override = self.environment().path("AMPLIFY_AGENTS_DIR");
        let (root, layout) = match scope {
            Scope::Project => (self.root().join(".openwaggle").join("agents"), MARKDOWN),
            Scope::PortableProject => (self.root().join(".agents").join("agents"), MARKDOWN),
            Scope::AmplifyProject if amplify_override.is_some() => return None,
            Scope::AmplifyProject => (self.root().join("agents"), Layout::AgentFolders),
            Scope::User => (home.join(".openwaggle").join("agents"), MARKDOWN),
            Scope::AmplifyUser => (
                amplify_override.unwrap_or_else(|| home.join(".amplify").join("agents")),
                Layout::AgentFolders,
            ),
            Scope::BuiltIn => (built_in::ROOT.into(), Layout::BuiltIn),
        };
        Some(Location {
            scope,
            tool: None,
            root,
            layout,
        })
    }

    /// The folder that holds `tool`'s configuration and its `agents` folder, in the project or at home.
    pub fn tool_folder(&self, tool: Tool, scope: Scope) -> PathBuf {
        if !scope.is_in_project() {
            return user_folder(self.environment(), tool);
        }
        self.root().join(match tool {
            Tool::ClaudeCode => ".claude",
            Tool::Codex => ".codex",
            Tool::Cursor => ".cursor",
            Tool::GeminiCli => ".gemini",
            Tool::GithubCopilot => ".github",
            Tool::Opencode => ".opencode",
            Tool::Pi => ".pi",
        })
    }

    pub(crate) fn tool_locations(&self, tool: Tool, scope: Scope) -> Vec<Location> {
        let folder = self.tool_folder(tool, scope);
        let files = |name, extensions| {
            (
                folder.join(name),
                Layout::Files {
                    extensions,
                    subfolders: tool != Tool::GeminiCli,
                },
            )
        };
        let places = match tool {
            Tool::ClaudeCode | Tool::GeminiCli | Tool::Pi => vec![files("agents", &["md"])],
            Tool::Codex => {
                vec![
                    (folder.join("config.toml"), Layout::Configuration),
                    files("agents", &["toml"]),
                ]
            }
            Tool::Cursor => vec![files("agents", &["md", "mdc", "markdown"])],
            Tool::GithubCopilot => vec![files("agents", &["md"]), files("chatmodes", &["md"])],
            Tool::Opencode => self.opencode_places(&folder, scope),
        };
        places
            .into_iter()
            .map(|(root, layout)| Location {
                scope,
                tool: Some(tool),
                root,
                layout,
            })
            .collect()
    }

    fn opencode_places(&self, main_folder: &Path, scope: Scope) -> Vec<(PathBuf, Layout)> {
        const MARKDOWN: Layout = Layout::Files {
            extensions: &["md"],
            subfolders: true,
        };

        let configurations = |folder: &Path| {
            ["opencode.json", "opencode.jsonc"]
                .map(|name| (folder.join(name), Layout::Configuration))
        };
        let environment = self.environment();
        let mut folders = vec![main_folder.to_owned()];
        let mut places = Vec::new();
        if scope.is_in_project() {
            places.extend(configurations(self.root()));
        } else {
            folders.push(environment.home.join(".opencode"));
            folders.extend(environment.path("OPENCODE_CONFIG_DIR"));
            places.extend(
                environment
                    .path("OPENCODE_CONFIG")
                    .map(|file| (file, Layout::Configuration)),
            );
        }
        for folder in folders {
            places.extend(
                ["agents", "agent", "modes", "mode"].map(|name| (folder.join(name), MARKDOWN)),
            );
            places.extend(configurations(&folder));
        }
        places
    }
}

fn user_folder(environment: &Environment, tool: Tool) -> PathBuf {
    let home = &environment.home;
    let or = |variable, usual: PathBuf| environment.path(variable).unwrap_or(usual);
    match tool {
        Tool::ClaudeCode => or("CLAUDE_CONFIG_DIR", home.join(".claude")),
        Tool::Codex => or("CODEX_HOME", home.join(".codex")),
        Tool::Cursor => home.join(".cursor"),
        Tool::GeminiCli => or("GEMINI_CLI_HOME", home.clone()).join(".gemini"),
        Tool::GithubCopilot => or("COPILOT_HOME", home.join(".copilot")),
        Tool::Opencode => or("XDG_CONFIG_HOME", home.join(".config")).join("opencode"),
        Tool::Pi => or("PI_CODING_AGENT_DIR", home.join(".pi").join("agent")),
    }
}
