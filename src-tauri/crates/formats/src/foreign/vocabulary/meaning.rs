//! What keys mean.

/// What a key does in its own tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Meaning {
    Name,
    Description,
    Instructions,
    /// A path to another file that holds the rest of the role.
    RoleFile,
    /// The agent runs on another machine.
    Remote,
    Model,
    Effort,
    Temperature,
    Allowlist,
    DenyList,
    /// Ordered rules, of which the last match wins.
    Permission,
    /// Such rules from other files, as a list of layers that each have `tools` or `permission`.
    Layers,
    /// A map of tools to on or off.
    ToolSwitches,
    /// Switches that turn skills off.
    SkillSwitches,
    ReadOnly,
    PermissionMode,
    ApprovalPolicy,
    Sandbox,
    /// Limits on paths or the network.
    Confinement,
    /// Which agents it may start.
    Delegates,
    /// Whether it runs as a subagent.
    Mode,
    Hooks,
    Isolation,
    TurnBudget,
    TimeBudget,
    /// Notes kept between runs, which bring file tools with them.
    Memory,
    AddedServers,
    PreloadedSkills,
    /// Whether it goes without the project's instructions.
    OmitsContext,
    /// Adds authority in some other way.
    Grant,
    /// Limits who may use the agent, or where.
    Guard,
    /// Restricts in a way that only its own adapter can read.
    Special,
    /// Has no bearing on authority.
    Other,
}

/// Keys that an import takes from the file of any tool: those that OpenWaggle's does, and the native limits.
const COMMON_KEYS: &[(&str, Meaning)] = &[
    ("summary", Meaning::Description),
    ("instructions", Meaning::Instructions),
    ("systemPrompt", Meaning::Instructions),
    ("system_prompt", Meaning::Instructions),
    ("prompt", Meaning::Instructions),
    ("reasoning", Meaning::Effort),
    ("reasoningEffort", Meaning::Effort),
    ("isolation", Meaning::Isolation),
    ("maxTurns", Meaning::TurnBudget),
    ("max_turns", Meaning::TurnBudget),
    ("workspace", Meaning::Isolation),
    ("maxIterations", Meaning::TurnBudget),
    ("timeout", Meaning::TimeBudget),
];

impl Meaning {
    /// What a key stands for when its own tool does not know it.
    pub fn of_common_key(key: &str) -> Option<Self> {
        COMMON_KEYS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(key))
            .map(|&(_, meaning)| meaning)
    }
}
