//! The capabilities that every tool's names are translated through.

use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::authority::{Access, ToolId};

/// A kind of capability. Each but `Skills` is named after the Rolecall tool that has it.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Power {
    Read,
    Grep,
    Find,
    Ls,
    Write,
    Edit,
    Bash,
    #[strum(serialize = "powershell")]
    PowerShell,
    WebFetch,
    WebSearch,
    #[strum(serialize = "sessions")]
    Spawn,
    Skills,
}

impl Power {
    /// The power of one of Rolecall's own tools.
    pub fn of(tool: &str) -> Option<Self> {
        tool.parse().ok().filter(|power| *power != Self::Skills)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether `ask-for-approval` makes it ask.
    pub fn needs_approval(self) -> bool {
        self.tool().needs_approval()
    }

    /// The access of another tool's agent that has this power.
    pub fn access(self) -> Access {
        match self {
            // Unlike a Worker, the agent that it starts has tools of its own, which can include a shell.
            Self::Spawn => Access::Shell,
            _ => self.tool().access(),
        }
    }

    fn tool(self) -> ToolId {
        match self {
            Self::Skills => ToolId::ActivateSkill,
            _ => ToolId::parse(self.name()),
        }
    }

    pub fn only_reads(self) -> bool {
        matches!(self, Self::Read | Self::Grep | Self::Find | Self::Ls)
    }

    /// Whether holding this power already gives what `other` would.
    pub fn contains(self, other: Self) -> bool {
        match self {
            Self::Bash | Self::PowerShell => !matches!(other, Self::Spawn | Self::Skills),
            // A search of a folder names the files in it.
            Self::Grep => matches!(other, Self::Grep | Self::Find | Self::Ls),
            Self::Find => matches!(other, Self::Find | Self::Ls),
            _ => self == other,
        }
    }
}
