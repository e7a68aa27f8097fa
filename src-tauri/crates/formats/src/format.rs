//! The formats that Rolecall reads, the tools that own them and the scopes that hold them.

crate::keywords! {
    pub enum Format {
        Openwaggle = "openwaggle",
        Pi = "pi",
        Amplify = "amplify",
        ClaudeCode = "claude-code",
        Codex = "codex",
        Cursor = "cursor",
        GeminiCli = "gemini-cli",
        GithubCopilot = "github-copilot",
        Opencode = "opencode",
    }
}

crate::keywords! {
    /// Another tool, whose files are read where it keeps them.
    pub enum Tool {
        ClaudeCode = "claude-code",
        Codex = "codex",
        Cursor = "cursor",
        GeminiCli = "gemini-cli",
        GithubCopilot = "github-copilot",
        Opencode = "opencode",
        Pi = "pi",
    }
}

impl Tool {
    pub const fn format(self) -> Format {
        match self {
            Self::ClaudeCode => Format::ClaudeCode,
            Self::Codex => Format::Codex,
            Self::Cursor => Format::Cursor,
            Self::GeminiCli => Format::GeminiCli,
            Self::GithubCopilot => Format::GithubCopilot,
            Self::Opencode => Format::Opencode,
            Self::Pi => Format::Pi,
        }
    }

    /// The name that its makers write.
    pub const fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::Cursor => "Cursor",
            Self::GeminiCli => "Gemini CLI",
            Self::GithubCopilot => "GitHub Copilot",
            Self::Opencode => "OpenCode",
            Self::Pi => "Pi",
        }
    }
}

crate::keywords! {
    /// Where a definition is kept. The first scope that holds a name wins it.
    pub enum Scope {
        Project = "project",
        PortableProject = "portable-project",
        AmplifyProject = "amplify-project",
        User = "user",
        AmplifyUser = "amplify-user",
        BuiltIn = "built-in",
    }
}

impl Scope {
    /// Whether its files are Amplify's `<name>/AGENT.md` rather than OpenWaggle's `<name>.md`.
    pub const fn is_amplify(self) -> bool {
        matches!(
            self,
            Self::AmplifyProject | Self::AmplifyUser | Self::BuiltIn
        )
    }

    pub const fn is_in_project(self) -> bool {
        matches!(
            self,
            Self::Project | Self::PortableProject | Self::AmplifyProject
        )
    }
}
