//! Qwen Code's transcripts: a session's in `projects/FOLDER/chats`, and each call's in `subagents` beside it.

use std::path::Path;

use serde::Deserialize;

use crate::usage::{
    Call, Entry, Neighbours, Reader, RecordFolder, RecordFormat, Time, Transcript, Unreadable,
    Visit, Word, folder_name, parse,
};

pub fn records(runtime_folder: &Path) -> Vec<RecordFolder> {
    let root = runtime_folder.join("projects");
    vec![RecordFolder { root, visit }]
}

fn visit(entry: &Entry<'_>) -> Visit {
    match entry.depth {
        1 if !matches!(entry.name, "chats" | "subagents") => Visit::Skip,
        _ if entry.is_folder => Visit::Enter,
        2.. if entry.name.ends_with(".jsonl") => Visit::Read(RecordFormat::Log(&TRANSCRIPT)),
        _ => Visit::Skip,
    }
}

static TRANSCRIPT: Reader = Reader {
    open,
    read: read_line,
    ..Reader::DEFAULT
};

static USAGE_METADATA: Word = Word::new("\"usageMetadata\"");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    uuid: &'a str,
    cwd: String,
    timestamp: Time,
    agent_name: Option<String>,
    model: Option<&'a str>,
    usage_metadata: Option<Usage>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Usage {
    prompt_token_count: u32,
    candidates_token_count: u32,
    total_token_count: u32,
}

impl Usage {
    /// Some providers report no total.
    fn tokens(&self) -> u64 {
        let parts = u64::from(self.prompt_token_count) + u64::from(self.candidates_token_count);
        parts.max(self.total_token_count.into())
    }
}

fn open(path: &Path, _: &dyn Neighbours, transcript: &mut Transcript) {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    if name.starts_with("agent-") {
        transcript.own_call = Some(Call::with_id(format!("{}/{name}", folder_name(path))));
    }
}

fn read_line(json: &[u8], transcript: &mut Transcript) -> Result<(), Unreadable> {
    let is_call = transcript.own_call.is_some();
    if transcript.has_start() && !(is_call && USAGE_METADATA.is_in(json)) {
        return Ok(());
    }
    let line: Line<'_> = parse(json)?;
    transcript.note(Some(&line.cwd), Some(line.timestamp));
    transcript.is_rest_redundant = !is_call;
    if let Some(usage) = line.usage_metadata {
        transcript.add_reply(line.uuid, line.model, usage.tokens());
    }
    if let Some(call) = &mut transcript.own_call {
        call.agent = Some(line.agent_name.ok_or(Unreadable)?);
    }
    Ok(())
}
