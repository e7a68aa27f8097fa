//! Cursor's keys. Cursor enforces no tool list, so these names serve the lists that people write anyway.

use crate::foreign::vocabulary::Meaning::*;
use crate::foreign::vocabulary::Power::*;
use crate::foreign::vocabulary::{Models, ToolName, Vocabulary, name};

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    keys: &[
        ("name", Name),
        ("description", Description),
        ("readonly", ReadOnly),
        ("model", Model),
        ("is_background", Other),
    ],
    tools: TOOLS,
    ignores_case: true,
    models: Models::OfAnyMaker,
    efforts: &["low", "medium", "high"],
    built_ins: &["explore", "bash", "browser"],
    ..Vocabulary::EMPTY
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
