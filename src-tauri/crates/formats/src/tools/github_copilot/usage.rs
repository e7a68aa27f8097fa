//! The events that Copilot's CLI logs, in `session-state/SESSION/events.jsonl`.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::usage::{
    Call, Entry, Neighbours, Reader, RecordFolder, RecordFormat, Time, Transcript, Unreadable,
    Visit, Word, parse,
};

pub fn records(user_folder: &Path) -> Vec<RecordFolder> {
    let root = user_folder.join("session-state");
    vec![RecordFolder { root, visit }]
}

fn visit(entry: &Entry<'_>) -> Visit {
    match entry.depth {
        0 if entry.is_folder => Visit::Enter,
        1 if entry.name == "events.jsonl" => Visit::Read(RecordFormat::Log(&EVENTS)),
        _ => Visit::Skip,
    }
}

static EVENTS: Reader = Reader {
    open,
    read: read_event,
    ..Reader::DEFAULT
};

static SUBAGENT: Word = Word::new("\"subagent.");

#[derive(Deserialize)]
struct Event<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    timestamp: Time,
    #[serde(default)]
    data: Value,
}

/// Some versions leave the working folder out of the events.
fn open(path: &Path, neighbours: &dyn Neighbours, transcript: &mut Transcript) {
    #[derive(Deserialize)]
    struct Workspace {
        cwd: String,
    }

    let text = neighbours.start_of(&path.with_file_name("workspace.yaml"));
    let workspace = text.and_then(|text| serde_yaml::from_str::<Workspace>(&text).ok());
    transcript.folder = workspace.map(|workspace| workspace.cwd);
}

fn read_event(json: &[u8], transcript: &mut Transcript) -> Result<(), Unreadable> {
    if transcript.started_at.is_some() && !SUBAGENT.is_in(json) {
        return Ok(());
    }
    let Event {
        kind,
        timestamp,
        data,
    } = parse(json)?;
    transcript.note(data["context"]["cwd"].as_str(), Some(timestamp));
    let text = |key: &str| data[key].as_str().map(String::from);
    let (id, agent) = match kind {
        "subagent.started" => (
            text("toolCallId"),
            Some(text("agentName").ok_or(Unreadable)?),
        ),
        "subagent.completed" | "subagent.failed" => (text("toolCallId"), text("agentName")),
        // The user chose the agent for the session itself.
        "subagent.selected" => (
            Some(format!("selected-{}", timestamp.0)),
            Some(text("agentName").ok_or(Unreadable)?),
        ),
        _ => return Ok(()),
    };
    transcript.calls.push(Call {
        id: format!(
            "{}/{}",
            transcript.started_at.unwrap_or(0),
            id.ok_or(Unreadable)?
        ),
        agent,
        at: Some(timestamp.0),
        model: text("model"),
        tokens: data["totalTokens"].as_u64().unwrap_or(0),
    });
    Ok(())
}
