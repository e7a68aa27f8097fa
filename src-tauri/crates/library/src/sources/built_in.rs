//! The agents that ship inside the binary.

/// What a built-in's `sourcePath` begins with, before `/NAME`.
pub const ROOT: &str = rolecall_formats::discovery::BUILT_IN_ROOT;

macro_rules! agents {
    ($($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../built-in/agents/", $name, "/AGENT.md")))),+]
    };
}

/// Each name with its `AGENT.md`.
pub const AGENTS: &[(&str, &str)] = agents![
    "code-reviewer",
    "dependency-auditor",
    "patch-generator",
    "policy-fix-verifier",
    "run-summarizer",
    "vulnerability-scanner"
];

/// The text of the built-in at `source_path`, if that is one.
pub fn text_at(source_path: &str) -> Option<&'static str> {
    let name = source_path.strip_prefix(ROOT)?.strip_prefix('/')?;
    AGENTS
        .iter()
        .find(|(known, _)| *known == name)
        .map(|(_, text)| *text)
}
