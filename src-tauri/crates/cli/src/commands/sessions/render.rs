//! Sessions and their transcripts, for people.

use rolecall_formats::authority::Limiter;
use rolecall_sessions::records::{
    Approval, Ending, Event, Session, SessionStatus, Usage, short_id,
};
use serde_json::Value;

use crate::output::style::{ERROR, GOOD, MUTED, PLAIN, STRONG, WARNING};
use crate::output::{Line, Page};

/// The line for a call or its error is cut to this many columns; `--json` has all of it.
const MAX_SUMMARY_COLUMNS: usize = 120;

pub fn status(status: SessionStatus) -> Line {
    then_status(Line::default(), status)
}

/// What a session is, and what it was granted.
pub fn session(page: &mut Page, session: &Session) {
    let effective = &session.grant.effective;
    let list = |names: &Option<Vec<String>>| match names.as_deref() {
        None => Some("unrestricted".to_owned()),
        Some([]) => Some("none".to_owned()),
        Some(names) => Some(names.join(", ")),
    };
    let capabilities = effective
        .session_capabilities
        .iter()
        .map(ToString::to_string)
        .collect();
    let fields = [
        ("Session", Some(session.id.clone())),
        ("Parent", session.parent_id.clone()),
        ("Status", Some(session.status.to_string())),
        (
            "Agent",
            session
                .definition
                .as_ref()
                .map(|it| format!("{} ({})", it.definition.name, it.source_path)),
        ),
        (
            "Runtime",
            effective.runtime.map(|runtime| runtime.to_string()),
        ),
        ("Model", effective.model.clone()),
        (
            "Reasoning",
            effective.reasoning.map(|level| level.to_string()),
        ),
        ("Tools", list(&effective.tools)),
        ("Skills", list(&effective.skills)),
        ("MCP servers", list(&effective.mcp_servers)),
        ("Capabilities", list(&Some(capabilities))),
        ("Approvals", Some(effective.authorization_mode.to_string())),
        ("Workspace", Some(effective.workspace.to_string())),
        (
            "Folder",
            session
                .directory
                .as_ref()
                .map(|path| path.display().to_string()),
        ),
        (
            "Iterations",
            effective.max_iterations.map(|cap| format!("at most {cap}")),
        ),
        (
            "Timeout",
            effective.timeout.map(|limit| format!("{limit} ms")),
        ),
        ("Usage", usage(&session.usage)),
    ];
    page.fields(
        fields
            .into_iter()
            .filter_map(|(label, value)| Some((label, value?.into()))),
    );
    cuts(page, session);
}

/// What was asked for and not granted, and who cut it.
pub fn cuts(page: &mut Page, session: &Session) {
    for alike in session
        .grant
        .cut
        .chunk_by(|a, b| a.field == b.field && a.by == b.by)
    {
        let values: Vec<_> = alike.iter().map(|cut| format!("`{}`", cut.value)).collect();
        let limiter = match alike[0].by {
            Limiter::Parent => "the session that started it",
            Limiter::Settings => "your settings",
            Limiter::Definition => "the agent's file",
            Limiter::Option => "the options that you gave",
            Limiter::Role => "the fixed limits on sessions and subagents",
        };
        let (values, field) = (values.join(", "), &alike[0].field);
        let loss = format!("{values} in {field}, because of {limiter}");
        page.line(Line::styled(WARNING, "not allowed: ").then(PLAIN, loss));
    }
}

/// How a turn ended, what it cost, and how to go on.
pub fn turn_summary(page: &mut Page, session: &Session) {
    let ending = Ending {
        status: session.status,
        stop_reason: session.stop_reason,
        error: session.error.clone(),
    };
    let worktree = session
        .worktree
        .as_ref()
        .map(|tree| format!("worktree {}", tree.path.display()));
    let details = [
        Some(format!("session {}", session.short_id())),
        usage(&session.usage),
        worktree,
    ];
    page.blank();
    event(page, Line::default(), &Event::Ended(ending));
    page.note(
        details
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" · "),
    );
}

/// Draws an event after `lead`, if it is worth a line.
pub fn event(page: &mut Page, lead: Line, event: &Event) {
    match event {
        Event::Prompt { text, .. } => {
            page.blank();
            page.block_after(lead.then(STRONG, "> "), text);
        }
        Event::Text { text } => page.block_after(lead, text),
        Event::ToolCall { tool, subject, .. } => page.line(
            lead.then(MUTED, format!("→ {tool} {subject}"))
                .fit(MAX_SUMMARY_COLUMNS),
        ),
        Event::ToolResult {
            text,
            is_error: true,
            ..
        } => page.line(
            lead.then(WARNING, format!("  {text}"))
                .fit(MAX_SUMMARY_COLUMNS),
        ),
        Event::Decided { decision, .. } => page.line(lead.then(MUTED, format!("  {decision}"))),
        Event::Spawned { session_id, .. } => {
            page.line(lead.then(MUTED, format!("  Subagent {}", short_id(session_id))))
        }
        Event::Report { from, text } => page.block_after(
            lead.then(MUTED, format!("{} reports: ", short_id(from))),
            text,
        ),
        Event::Notice { text } => page.block_after(lead.then(WARNING, "note: "), text),
        Event::Ended(Ending {
            status,
            stop_reason,
            error,
        }) => {
            let reason = stop_reason
                .map(|reason| format!(" ({reason}): "))
                .unwrap_or_default();
            page.block_after(
                then_status(lead, *status).then(PLAIN, reason),
                error.as_deref().unwrap_or_default(),
            );
        }
        Event::Thinking { .. } | Event::ToolResult { .. } | Event::Usage(_) => {}
    }
}

/// A waiting call with the whole of its input, so that nothing is approved unseen.
pub fn approval(page: &mut Page, approval: &Approval) {
    let session = short_id(&approval.session_id);
    let request = match &approval.agent {
        Some(agent) => format!("Session {session} ({agent}) wants to use {}", approval.tool),
        None => format!("Session {session} wants to use {}", approval.tool),
    };
    page.line(Line::styled(WARNING, request));
    if let Some(target) = &approval.target {
        let verb = if approval.replaces {
            "replaces"
        } else {
            "changes"
        };
        page.line(Line::styled(STRONG, format!("  It {verb} {target}")));
    }
    if let Some(reason) = &approval.reason {
        page.line(Line::styled(WARNING, format!("  {reason}")));
    }
    input(page, &approval.input, "  ");
}

/// A waiting call, for a reader who is not being asked here.
pub fn approval_elsewhere(page: &mut Page, waiting: &Approval) {
    approval(page, waiting);
    page.note(format!(
        "Answer with `rolecall sessions approve {0}` or `deny {0}`.",
        waiting.id
    ));
}

fn input(page: &mut Page, value: &Value, indent: &str) {
    match value {
        Value::Object(fields) => fields.iter().for_each(|(key, value)| {
            page.note(format!("{indent}{key}"));
            input(page, value, &format!("{indent}  "));
        }),
        Value::Array(items) => items.iter().for_each(|item| input(page, item, indent)),
        Value::String(text) => text
            .lines()
            .for_each(|line| page.block_after(indent.into(), line)),
        other => page.line(format!("{indent}{other}")),
    }
}

fn then_status(line: Line, status: SessionStatus) -> Line {
    let style = match status {
        SessionStatus::Completed => GOOD,
        SessionStatus::Error => ERROR,
        SessionStatus::Running | SessionStatus::Interrupted => WARNING,
        SessionStatus::Ready | SessionStatus::Cancelled => PLAIN,
    };
    line.then(style, status.as_str())
}

fn usage(usage: &Usage) -> Option<String> {
    let read = usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens;
    let cost = if usage.cost_usd > 0.0 {
        format!(", ${:.4}", usage.cost_usd)
    } else {
        String::new()
    };
    (read > 0).then(|| format!("{read} tokens in, {} out{cost}", usage.output_tokens))
}
