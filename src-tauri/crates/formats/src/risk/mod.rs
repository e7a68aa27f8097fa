//! What a person should know before trusting an agent's file. Each risk is reported as a diagnostic.

mod fields;
pub mod invisible;
pub mod secrets;

use std::ops::Range;

use serde_json::Value;

pub(crate) use self::fields::check_agent;
use crate::diagnostic::{Code, Diagnostic, Report, Severity};

const MOST_FINDINGS: usize = 50;

crate::codes! {
    /// The agent is set to act without asking for the approvals that its tool would otherwise ask for.
    SKIPS_APPROVALS = Warning "skips-approvals";
    /// The agent has hooks, which run commands on your machine whatever its tools are.
    RUNS_HOOKS = Warning "runs-hooks";
    /// The agent defines an MCP server of its own, which starts a program or connects to an address.
    INLINE_MCP_SERVER = Warning "inline-mcp-server";
    /// The file holds what looks like a real key, token or password.
    LITERAL_SECRET = Warning "literal-secret";
    /// The file holds characters that a model reads and a person does not see. Tag characters and
    /// direction overrides are errors. A joiner in an emoji, or in a script that needs it, is not reported.
    INVISIBLE_UNICODE = Warning "invisible-unicode";
}

crate::keywords! {
    /// Each is spelled as the code of its diagnostic.
    pub enum Risk {
        SkippedApprovals = "skips-approvals",
        Hooks = "runs-hooks",
        InlineMcpServer = "inline-mcp-server",
        LiteralSecret = "literal-secret",
        InvisibleUnicode = "invisible-unicode",
    }
}

impl Risk {
    pub fn of(diagnostic: &Diagnostic) -> Option<Self> {
        diagnostic.code.parse().ok()
    }

    /// The risks that a file's diagnostics report, each once.
    pub fn among(diagnostics: &[Diagnostic]) -> Vec<Self> {
        let mut risks: Vec<_> = diagnostics.iter().filter_map(Self::of).collect();
        risks.sort();
        risks.dedup();
        risks
    }

    /// Finishes "it …".
    pub const fn summary(self) -> &'static str {
        match self {
            Self::SkippedApprovals => "skips approvals",
            Self::Hooks => "runs hooks",
            Self::InlineMcpServer => "brings its own MCP server",
            Self::LiteralSecret => "holds a secret",
            Self::InvisibleUnicode => "holds invisible characters",
        }
    }
}

/// Reports the secrets and the invisible characters in one part of the report's text.
pub(crate) fn check_text(report: &mut Report<'_>, within: Range<usize>) {
    let Some(text) = report.text().get(within.clone()) else {
        return;
    };
    // Finding a position costs a pass over the text, so only the first few of each kind are looked at.
    let (errors, warnings): (Vec<_>, Vec<_>) =
        invisible::runs(text).partition(|run| run.severity == Severity::Error);
    for run in errors
        .iter()
        .take(MOST_FINDINGS)
        .chain(warnings.iter().take(MOST_FINDINGS))
    {
        report.add_risk(within.start + run.span.start, run.diagnostic(text));
    }
    for secret in secrets::in_text(text).iter().take(MOST_FINDINGS) {
        report.add_risk(within.start + secret.start, literal_secret());
    }
}

/// Reports invisible characters that a field writes as escapes, which its text therefore does not show.
pub(crate) fn check_escapes(report: &mut Report<'_>, span: Range<usize>, value: &Value) {
    let written = report.text().get(span.clone()).unwrap_or_default();
    let has_escapes = written.contains("\\u") || written.contains("\\U");
    if !has_escapes || invisible::runs(written).next().is_some() {
        return;
    }
    let decoded = value.to_string();
    if let Some(worst) = invisible::runs(&decoded).min_by_key(|run| run.severity) {
        // An escape shows in the file, so only text that is spelled in tags stays hidden.
        let severity = if worst.has_tags(&decoded) {
            Severity::Error
        } else {
            Severity::Warning
        };
        report.add_risk(
            span.start,
            worst.diagnostic(&decoded).with_severity(severity),
        );
    }
}

pub(crate) fn skipped_approvals(how: &str) -> Diagnostic {
    problem(
        &SKIPS_APPROVALS,
        how,
        "remove this, unless you trust the agent to act unasked",
    )
}

fn literal_secret() -> Diagnostic {
    let hint = "keep it in an environment variable, and revoke it if this file was ever shared";
    problem(
        &LITERAL_SECRET,
        "this line holds what looks like a secret",
        hint,
    )
}

fn problem(code: &Code, message: &str, hint: &str) -> Diagnostic {
    Diagnostic::new(code, message).with_hint(hint)
}
