//! The registry of agent tools. Each has a folder here with its [`Adapter`], and one line below.
//!
//! Discovery, detection, validation, import, export, the command line's choices and the window's lists
//! all follow from this list. No code outside a tool's folder names the tool.

#[cfg(test)]
mod tests;

use crate::adapter::{Adapter, Profile};
use crate::keyword::Keyword;

/// Declares each tool's module, and its variant of [`Tool`] and of [`Format`].
macro_rules! registry {
    ($($module:ident: $variant:ident = $id:tt,)+) => {
        $(mod $module;)+

        crate::keywords! {
            /// Another tool, whose files are read where it keeps them.
            pub enum Tool {
                $($variant = $id,)+
            }
        }

        crate::keywords! {
            /// How a file is written, and so who reads it: Rolecall itself, or a tool's adapter.
            pub enum Format {
                Openwaggle = "openwaggle",
                Amplify = "amplify",
                $($variant = $id,)+
            }
        }

        crate::keywords! {
            /// A program that offers agents to a model: Rolecall itself, or a tool.
            pub enum Loader {
                Rolecall = "rolecall",
                $($variant = $id,)+
            }
        }

        impl Loader {
            /// `None` stands for Rolecall, as it does in a row.
            pub const fn of(tool: Option<Tool>) -> Self {
                match tool {
                    None => Self::Rolecall,
                    $(Some(Tool::$variant) => Self::$variant,)+
                }
            }

            pub const fn tool(self) -> Option<Tool> {
                match self {
                    Self::Rolecall => None,
                    $(Self::$variant => Some(Tool::$variant),)+
                }
            }
        }

        impl Tool {
            pub fn adapter(self) -> &'static dyn Adapter {
                match self {
                    $(Self::$variant => &$module::ADAPTER,)+
                }
            }

            pub const fn format(self) -> Format {
                match self {
                    $(Self::$variant => Format::$variant,)+
                }
            }
        }

        impl Format {
            /// The tool that this format belongs to. `None` for Rolecall's own formats.
            pub const fn tool(self) -> Option<Tool> {
                match self {
                    Self::Openwaggle | Self::Amplify => None,
                    $(Self::$variant => Some(Tool::$variant),)+
                }
            }
        }
    };
}

// Lists show the tools in this order.
registry! {
    claude_code: ClaudeCode = "claude-code",
    codex: Codex = "codex",
    cursor: Cursor = "cursor",
    gemini_cli: GeminiCli = "gemini-cli",
    github_copilot: GithubCopilot = "github-copilot",
    kilo_code: KiloCode = "kilo-code",
    opencode: Opencode = "opencode",
    pi: Pi = "pi",
    qwen_code: QwenCode = "qwen-code",
}

impl Tool {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::ALL.iter().copied()
    }

    /// The tools that can be exported to.
    pub fn export_targets() -> impl Iterator<Item = Self> + Clone {
        Self::all().filter(|tool| tool.profile().files.export_ending.is_some())
    }

    pub fn profile(self) -> &'static Profile {
        self.adapter().profile()
    }

    /// The name that its makers write.
    pub fn title(self) -> &'static str {
        self.profile().title
    }
}
