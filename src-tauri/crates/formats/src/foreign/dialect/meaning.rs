//! What keys mean, and what the words of those that take one of a few do.

use super::Dialect;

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
    Allowlist,
    DenyList,
    /// Ordered rules, of which the last match wins.
    Permission,
    /// Such rules from other files, as a list of layers that each have `tools` or `permission`.
    Layers,
    /// A map of tools to on or off.
    ToolSwitches,
    /// A map of tools to `allow`, `ask` or `deny`, in no order.
    ToolActions,
    /// A map of features, of which only those switched off count.
    Features,
    SkillSwitches,
    /// The skills that it gets, besides any that it inherits.
    SelectedSkills,
    /// The only extensions that it loads.
    Extensions,
    /// Another program runs it, with tools and limits of its own.
    Runner,
    WebSearchMode,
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
    /// Adds authority in some other way.
    Grant,
    /// Limits who may use the agent, or where.
    Guard,
    /// Has no bearing on authority.
    Other,
}

/// What one word of a mode imposes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Curb {
    ReadOnly,
    Asks,
    NoWebSearch,
}

/// The words are in lower case. Export writes the first word of the first row that fits.
const MODES: &[(Meaning, &[&str], &[Curb])] = &[
    (
        Meaning::ReadOnly,
        &["true", "yes", "on", "1"],
        &[Curb::ReadOnly],
    ),
    (Meaning::ReadOnly, &["false", "no", "off", "0", "null"], &[]),
    (
        Meaning::PermissionMode,
        &["default", "manual", "dontask"],
        &[Curb::Asks],
    ),
    (Meaning::PermissionMode, &["plan"], &[Curb::ReadOnly]),
    (
        Meaning::PermissionMode,
        &["acceptedits", "auto", "bypasspermissions", "null"],
        &[],
    ),
    (Meaning::ApprovalPolicy, &["on-request"], &[Curb::Asks]),
    (Meaning::ApprovalPolicy, &["never", "yolo"], &[]),
    (
        Meaning::Sandbox,
        &["read-only"],
        &[Curb::ReadOnly, Curb::Asks],
    ),
    (Meaning::Sandbox, &["workspace-write"], &[Curb::Asks]),
    (Meaning::Sandbox, &["danger-full-access"], &[]),
    (
        Meaning::WebSearchMode,
        &["disabled", "false"],
        &[Curb::NoWebSearch],
    ),
];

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

    /// What `word` imposes under a key with this meaning. `None` for a word that the key does not take.
    pub fn curbs(self, word: &str) -> Option<&'static [Curb]> {
        let row = MODES
            .iter()
            .find(|(meaning, words, _)| *meaning == self && words.contains(&word));
        row.map(|&(_, _, curbs)| curbs)
    }
}

impl Dialect {
    /// The key and the word with which this tool is told to impose `curb`.
    pub fn mode(&self, curb: Curb) -> Option<(&'static str, &'static str)> {
        let mut rows = MODES.iter().filter(|(_, _, curbs)| curbs.contains(&curb));
        rows.find_map(|&(meaning, words, _)| Some((self.key(meaning)?, words[0])))
    }
}
