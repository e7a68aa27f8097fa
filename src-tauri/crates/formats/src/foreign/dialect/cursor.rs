//! Cursor's subagent files. Cursor enforces no tool list, so these names serve the lists that people write anyway.

use super::Meaning::*;
use super::Power::*;
use super::{Dialect, ToolName, name};

pub const DIALECT: Dialect = Dialect {
    extension: ".md",
    keys: &[
        ("name", Name),
        ("description", Description),
        ("readonly", ReadOnly),
        ("model", Model),
    ],
    tools: TOOLS,
    ignores_case: true,
    mcp: None,
    providers: &[],
    efforts: &[],
    built_ins: &["explore", "bash", "browser"],
};

const TOOLS: &[ToolName] = &[
    name(&["read"]).grants(&[Read]),
    name(&["grep"]).grants(&[Grep]),
    name(&["glob"]).grants(&[Find]),
    name(&["ls"]).grants(&[Ls]),
    name(&["write"]).grants(&[Write]),
    name(&["edit"]).grants(&[Edit]),
    name(&["shell", "bash"]).grants(&[Bash]),
    name(&["webFetch"]).grants(&[WebFetch]),
    name(&["webSearch"]).grants(&[WebSearch]),
    name(&["task"]).grants(&[Spawn]),
];
