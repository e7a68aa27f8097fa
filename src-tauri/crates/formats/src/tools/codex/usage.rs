//! Codex's rollouts, one for each thread, and the database that lists the threads.
//!
//! Both are read, since a setting can move the database, and it still lists a rollout that is gone.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::usage::{
    Call, Entry, Reader, RecordFolder, RecordFormat, Time, Transcript, Unreadable, Visit, Word,
    parse,
};

const THREADS: &str = "
    SELECT id, agent_role, cwd, created_at * 1000, updated_at * 1000, NULL, tokens_used
    FROM threads WHERE updated_at >= ?1 / 1000";

pub fn records(user_folder: &Path) -> Vec<RecordFolder> {
    let root = user_folder.to_owned();
    vec![RecordFolder { root, visit }]
}

fn visit(entry: &Entry<'_>) -> Visit {
    let is_named = |start, end| entry.name.starts_with(start) && entry.name.ends_with(end);
    match entry.depth {
        0 if matches!(entry.name, "sessions" | "archived_sessions") => Visit::Enter,
        0 if is_named("state_", ".sqlite") => Visit::Read(RecordFormat::Database(THREADS)),
        0 => Visit::Skip,
        _ if entry.is_folder => Visit::Enter,
        _ if is_named("rollout-", ".jsonl") => Visit::Read(RecordFormat::Log(&ROLLOUT)),
        _ => Visit::Skip,
    }
}

static ROLLOUT: Reader = Reader {
    read: read_line,
    ..Reader::DEFAULT
};

static TOKEN_COUNT: Word = Word::new("\"token_count\"");
static TURN_CONTEXT: Word = Word::new("\"turn_context\"");

#[derive(Deserialize)]
struct Line<'a, Payload> {
    #[serde(rename = "type")]
    kind: &'a str,
    timestamp: Option<Time>,
    payload: Payload,
}

fn read_line(json: &[u8], transcript: &mut Transcript) -> Result<(), Unreadable> {
    if !transcript.has_start() {
        return read_start(json, transcript);
    }
    let Some(call) = &mut transcript.own_call else {
        return Ok(());
    };
    if !TOKEN_COUNT.is_in(json) && !TURN_CONTEXT.is_in(json) {
        return Ok(());
    }
    let line: Line<'_, Value> = parse(json)?;
    let info = &line.payload["info"];
    if line.kind == "turn_context" {
        call.model = line.payload["model"].as_str().map(Into::into);
    } else if line.payload["type"] == "token_count" && !info.is_null() {
        let total = info["total_token_usage"]["total_tokens"].as_u64();
        call.tokens = total.ok_or(Unreadable)?;
    }
    transcript.note(None, line.timestamp);
    Ok(())
}

fn read_start(json: &[u8], transcript: &mut Transcript) -> Result<(), Unreadable> {
    #[derive(Deserialize)]
    struct Session {
        id: String,
        cwd: String,
        timestamp: Time,
        agent_role: Option<String>,
    }

    let session = parse::<Line<'_, Session>>(json)?.payload;
    transcript.is_rest_redundant = session.agent_role.is_none();
    transcript.own_call = session.agent_role.map(|role| Call {
        agent: Some(role),
        ..Call::with_id(session.id)
    });
    transcript.note(Some(&session.cwd), Some(session.timestamp));
    Ok(())
}
