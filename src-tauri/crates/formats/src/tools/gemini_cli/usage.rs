//! Gemini CLI's chats, in `tmp/PROJECT/chats`. The caller's names the agent, and the agent's own has the tokens.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::usage::{
    Call, Entry, Neighbours, Reader, RecordFolder, RecordFormat, Time, Transcript, Unreadable,
    Visit, Word, base_name, folder_name, parse,
};

pub fn records(user_folder: &Path) -> Vec<RecordFolder> {
    let root = user_folder.join("tmp");
    vec![RecordFolder { root, visit }]
}

fn visit(entry: &Entry<'_>) -> Visit {
    match entry.depth {
        0 if entry.is_folder => Visit::EnterAt("chats"),
        _ if entry.is_folder => Visit::Enter,
        1.. if entry.name.ends_with(".jsonl") => Visit::Read(RecordFormat::Log(&CHAT)),
        _ => Visit::Skip,
    }
}

static CHAT: Reader = Reader {
    open,
    read: read_line,
    ..Reader::DEFAULT
};

static TOKENS: Word = Word::new("\"tokens\"");
static INVOKE_AGENT: Word = Word::new("\"invoke_agent\"");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    start_time: Option<Time>,
    id: Option<&'a str>,
    timestamp: Option<Time>,
    model: Option<&'a str>,
    tokens: Option<Tokens>,
    #[serde(default)]
    tool_calls: Vec<ToolCall>,
}

#[derive(Deserialize)]
struct Tokens {
    total: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ToolCall {
    id: String,
    name: String,
    #[serde(default)]
    args: Value,
    status: String,
    timestamp: Time,
    agent_id: Option<String>,
}

fn open(path: &Path, neighbours: &dyn Neighbours, transcript: &mut Transcript) {
    let chats = path.ancestors().find(|folder| folder.ends_with("chats"));
    transcript.folder = chats.and_then(|chats| working_folder(chats, neighbours));
    if path.parent() != chats {
        transcript.own_call = Some(Call::with_id(base_name(path)));
    }
}

/// A chat's folder has only a short name for the project.
fn working_folder(chats: &Path, neighbours: &dyn Neighbours) -> Option<String> {
    #[derive(Deserialize)]
    struct Registry {
        projects: BTreeMap<String, String>,
    }

    if let Some(root) = neighbours.start_of(&chats.with_file_name(".project_root")) {
        return Some(root.trim().to_owned());
    }
    let registry = neighbours.start_of(&chats.ancestors().nth(3)?.join("projects.json"))?;
    let mut projects = parse::<Registry>(registry.as_bytes())
        .ok()?
        .projects
        .into_iter();
    projects.find_map(|(folder, name)| (name == folder_name(chats)).then_some(folder))
}

fn read_line(json: &[u8], transcript: &mut Transcript) -> Result<(), Unreadable> {
    let is_wanted = transcript.started_at.is_none()
        || transcript.own_call.is_some() && TOKENS.is_in(json)
        || INVOKE_AGENT.is_in(json);
    if !is_wanted {
        return Ok(());
    }
    let line: Line<'_> = parse(json)?;
    transcript.note(None, line.start_time.or(line.timestamp));
    if transcript.started_at.is_none() {
        return Err(Unreadable);
    }
    if let Some((id, tokens)) = line.id.zip(line.tokens) {
        transcript.add_reply(id, line.model, tokens.total);
    }
    for call in line.tool_calls {
        if call.name == "invoke_agent" {
            add_call(call, transcript)?;
        }
    }
    Ok(())
}

/// A call gets its agent's ID only when it ends. Until then it goes by the ID of the request.
fn add_call(call: ToolCall, transcript: &mut Transcript) -> Result<(), Unreadable> {
    let has_failed = matches!(call.status.as_str(), "error" | "cancelled");
    if has_failed || call.agent_id.is_some() {
        transcript.withdrawn.push(call.id.clone());
    }
    if has_failed && call.agent_id.is_none() {
        return Ok(());
    }
    let agent = call.args["agent_name"].as_str();
    // The model may leave the name out, and the call then fails.
    if agent.is_none() && call.status == "success" {
        return Err(Unreadable);
    }
    transcript.calls.push(Call {
        agent: agent.map(Into::into),
        at: Some(call.timestamp.0),
        ..Call::with_id(call.agent_id.unwrap_or(call.id))
    });
    Ok(())
}
