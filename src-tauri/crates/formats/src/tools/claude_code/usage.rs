//! Claude Code's transcripts: `projects/FOLDER/SESSION.jsonl`, and one for each call in `SESSION/subagents`.

use std::borrow::Cow;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::usage::{
    Call, Entry, Neighbours, Reader, RecordFolder, RecordFormat, Time, Transcript, Unreadable,
    Visit, Word, base_name, parse,
};

pub fn records(user_folder: &Path) -> Vec<RecordFolder> {
    let root = user_folder.join("projects");
    vec![RecordFolder { root, visit }]
}

fn visit(entry: &Entry<'_>) -> Visit {
    let is_of_subagent = entry.name.starts_with("agent-");
    match entry.depth {
        1 if entry.is_folder => Visit::EnterAt("subagents"),
        _ if entry.is_folder => Visit::Enter,
        _ if is_of_subagent && entry.name.ends_with(".meta.json") => {
            Visit::Read(RecordFormat::Label(&LABEL))
        }
        _ if !entry.name.ends_with(".jsonl") => Visit::Skip,
        _ if is_of_subagent => Visit::Read(RecordFormat::Log(&SUBAGENT)),
        1 => Visit::Read(RecordFormat::Log(&SESSION)),
        _ => Visit::Skip,
    }
}

static LABEL: Reader = Reader {
    open: open_label,
    read: read_label,
    ..Reader::DEFAULT
};
static SUBAGENT: Reader = Reader {
    open: open_subagent,
    read: read_subagent_line,
    close: close_subagent,
};
static SESSION: Reader = Reader {
    read: read_session_line,
    ..Reader::DEFAULT
};

static USAGE: Word = Word::new("\"usage\"");
static AGENT_SETTING: Word = Word::new("\"agent-setting\"");
static TOOL_USE_ID: Word = Word::new("\"tool_use_id\"");
static SUBAGENT_TYPE: Word = Word::new("\"subagent_type\"");

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    uuid: Option<&'a str>,
    #[serde(borrow)]
    cwd: Option<Cow<'a, str>>,
    timestamp: Option<Time>,
    #[serde(borrow)]
    message: Option<Message<'a>>,
    #[serde(borrow)]
    attribution_agent: Option<Cow<'a, str>>,
    #[serde(borrow)]
    attribution_plugin: Option<&'a RawValue>,
    agent_setting: Option<String>,
}

#[derive(Deserialize)]
struct Message<'a> {
    id: Option<&'a str>,
    model: Option<&'a str>,
    #[serde(borrow)]
    usage: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: u32,
    output_tokens: u32,
    cache_read_input_tokens: Option<u32>,
    cache_creation_input_tokens: Option<u32>,
}

fn open_subagent(path: &Path, _: &dyn Neighbours, transcript: &mut Transcript) {
    let id = base_name(path).trim_start_matches("agent-");
    transcript.own_call = Some(Call::with_id(id));
}

/// Only the label names the agent in older versions, and a plugin's agent in full.
fn close_subagent(
    path: &Path,
    neighbours: &dyn Neighbours,
    transcript: &mut Transcript,
) -> Result<(), Unreadable> {
    if transcript.folder.is_none() {
        transcript.folder = folder_of_session(path, neighbours);
    }
    let Some(call) = transcript.own_call.as_mut().filter(|it| it.agent.is_none()) else {
        return Ok(());
    };
    match neighbours.start_of(&path.with_extension("meta.json")) {
        Some(label) => read_label(label.as_bytes(), transcript),
        None => {
            call.agent = transcript.likely_agent.take();
            Ok(())
        }
    }
}

fn open_label(path: &Path, neighbours: &dyn Neighbours, transcript: &mut Transcript) {
    open_subagent(path, neighbours, transcript);
    transcript.folder = folder_of_session(path, neighbours);
}

/// A label or an empty log does not say where its call ran, but the session's transcript does.
fn folder_of_session(path: &Path, neighbours: &dyn Neighbours) -> Option<String> {
    let subagents = path.ancestors().find(|it| it.ends_with("subagents"))?;
    let start = neighbours.start_of(&subagents.parent()?.with_extension("jsonl"))?;
    let folder_of = |line: &str| Some(parse_line(line.as_bytes()).ok()?.cwd?.into_owned());
    start.lines().find_map(folder_of)
}

/// Lines of other types may use the same keys for something else.
fn parse_line(json: &[u8]) -> Result<Line<'_>, Unreadable> {
    #[derive(Deserialize)]
    struct AnyLine<'a> {
        #[serde(rename = "type")]
        kind: &'a str,
    }

    parse(json).or_else(|_| match parse::<AnyLine<'_>>(json)?.kind {
        "assistant" | "user" | "agent-setting" => Err(Unreadable),
        _ => Ok(Line::default()),
    })
}

fn read_label(json: &[u8], transcript: &mut Transcript) -> Result<(), Unreadable> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Label {
        agent_type: String,
    }

    let label: Label = parse(json)?;
    if let Some(call) = &mut transcript.own_call {
        call.agent = Some(label.agent_type);
    }
    Ok(())
}

fn read_subagent_line(json: &[u8], transcript: &mut Transcript) -> Result<(), Unreadable> {
    if transcript.has_start() && !has_new_usage(json, transcript) {
        return Ok(());
    }
    let line = parse_line(json)?;
    let id = line.message.as_ref().and_then(|message| message.id);
    // A reply's time is that of its first line, since the others may not be parsed.
    if id.is_none_or(|id| transcript.latest_reply() != Some(id)) {
        transcript.note(line.cwd.as_deref(), line.timestamp);
    }
    add_reply(&line, transcript)?;
    let unnamed = transcript.own_call.as_mut().filter(|it| it.agent.is_none());
    if let Some((call, agent)) = unnamed.zip(line.attribution_agent) {
        match line.attribution_plugin {
            None => call.agent = Some(agent.into_owned()),
            Some(plugin) => transcript.likely_agent = Some(in_plugin(plugin, &agent)),
        }
    }
    Ok(())
}

fn in_plugin(plugin: &RawValue, agent: &str) -> String {
    match serde_json::from_str::<&str>(plugin.get()) {
        Ok(plugin) if !agent.contains(':') => format!("{plugin}:{agent}"),
        _ => agent.to_owned(),
    }
}

/// A reply has a line for each of its blocks, which mostly repeats the ID and the usage of the one before.
fn has_new_usage(json: &[u8], transcript: &Transcript) -> bool {
    let Some(rest) = USAGE.rest_after(json) else {
        return false;
    };
    let is_same_reply =
        |id: &str| memchr::memmem::find(json, format!("\"{id}\"").as_bytes()).is_some();
    let latest = transcript.latest_usage.as_bytes();
    let is_same_usage = !latest.is_empty()
        && rest
            .strip_prefix(b":")
            .is_some_and(|it| it.starts_with(latest));
    !(is_same_usage && transcript.latest_reply().is_some_and(is_same_reply))
}

fn add_reply(line: &Line<'_>, transcript: &mut Transcript) -> Result<(), Unreadable> {
    if line.kind != "assistant" {
        return Ok(());
    }
    let message = line.message.as_ref().ok_or(Unreadable)?;
    let text = message.usage.ok_or(Unreadable)?.get();
    let usage: Usage = serde_json::from_str(text).map_err(|_| Unreadable)?;
    let counts = [
        Some(usage.input_tokens),
        Some(usage.output_tokens),
        usage.cache_read_input_tokens,
        usage.cache_creation_input_tokens,
    ];
    let tokens = counts.into_iter().flatten().map(u64::from).sum();
    transcript.add_reply(message.id.ok_or(Unreadable)?, message.model, tokens);
    text.clone_into(&mut transcript.latest_usage);
    Ok(())
}

fn read_session_line(json: &[u8], transcript: &mut Transcript) -> Result<(), Unreadable> {
    let runs_as_agent = transcript.own_call.is_some();
    let is_wanted =
        !transcript.has_start() || AGENT_SETTING.is_in(json) || runs_as_agent && USAGE.is_in(json);
    if is_wanted {
        let line = parse_line(json)?;
        transcript.note(line.cwd.as_deref(), line.timestamp);
        follow_own_agent(line, transcript)?;
        transcript.is_rest_redundant = transcript.has_start() && transcript.own_call.is_none();
    }
    let awaits_answer = !transcript.requested.is_empty() && TOOL_USE_ID.is_in(json);
    if awaits_answer || SUBAGENT_TYPE.is_in(json) {
        read_delegation(&parse(json)?, transcript)?;
    }
    Ok(())
}

/// A session that was started with `--agent` is itself a call of that agent.
fn follow_own_agent(line: Line<'_>, transcript: &mut Transcript) -> Result<(), Unreadable> {
    if let Some(agent) = line.agent_setting {
        if transcript
            .own_call
            .as_ref()
            .is_none_or(|it| it.agent.as_ref() != Some(&agent))
        {
            let next = Call {
                agent: Some(agent),
                ..Call::default()
            };
            let earlier = transcript.own_call.replace(next);
            transcript.calls.extend(earlier);
        }
        return Ok(());
    }
    let Some(call) = &mut transcript.own_call else {
        return Ok(());
    };
    // A fork copies the messages under a new session ID, so the first of them identifies the call.
    if call.id.is_empty() {
        call.id = line.uuid.unwrap_or_default().to_owned();
    }
    add_reply(&line, transcript)
}

/// Finds the calls in the caller's transcript. This names those whose own transcript does not, or is gone.
fn read_delegation(line: &Value, transcript: &mut Transcript) -> Result<(), Unreadable> {
    let blocks = line["message"]["content"].as_array().into_iter().flatten();
    for block in blocks {
        if line["type"] == "assistant"
            && let Some(id) = block["id"].as_str()
            && let Some(agent) = block["input"]["subagent_type"].as_str()
        {
            transcript.requested.insert(id.into(), agent.into());
        }
        if line["type"] != "user" {
            continue;
        }
        let answered = block["tool_use_id"].as_str();
        let Some(agent) = answered.and_then(|id| transcript.requested.remove(id)) else {
            continue;
        };
        // A refused call started no agent.
        let result = &line["toolUseResult"];
        let Some(id) = result["agentId"].as_str() else {
            continue;
        };
        let time = Time::deserialize(&line["timestamp"]).map_err(|_| Unreadable)?;
        transcript.calls.push(Call {
            id: id.into(),
            agent: Some(result["agentType"].as_str().map_or(agent, Into::into)),
            at: Some(time.0),
            model: None,
            // That of the last request only, so the call's own transcript gives more.
            tokens: result["totalTokens"].as_u64().unwrap_or(0),
        });
    }
    Ok(())
}
