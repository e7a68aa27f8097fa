//! Pi's sessions, which hold the results of the `subagent` tool, and the summaries that `pi-subagents` writes.

use std::path::Path;

use serde::Deserialize;

use crate::usage::{
    Call, Entry, Neighbours, Reader, RecordFolder, RecordFormat, Time, Transcript, Unreadable,
    Visit, Word, parse,
};

const ARTIFACTS_IN_PROJECT: &str = ".pi/subagents/artifacts";

pub fn records(user_folder: &Path, project: &Path) -> Vec<RecordFolder> {
    let roots = [
        user_folder.join("sessions"),
        project.join(ARTIFACTS_IN_PROJECT),
    ];
    roots.map(|root| RecordFolder { root, visit }).into()
}

fn visit(entry: &Entry<'_>) -> Visit {
    match entry.depth {
        _ if entry.name.ends_with("_meta.json") => Visit::Read(RecordFormat::Document(&SUMMARY)),
        0 if entry.is_folder => Visit::Enter,
        1 if entry.name == "subagent-artifacts" => Visit::Enter,
        1 if entry.name.ends_with(".jsonl") => Visit::Read(RecordFormat::Log(&SESSION)),
        _ => Visit::Skip,
    }
}

static SESSION: Reader = Reader {
    read: read_line,
    ..Reader::DEFAULT
};
static SUMMARY: Reader = Reader {
    open: open_summary,
    read: read_summary,
    ..Reader::DEFAULT
};

static SUBAGENT: Word = Word::new("\"subagent\"");

#[derive(Deserialize)]
struct Header {
    cwd: String,
    timestamp: Time,
}

#[derive(Deserialize)]
struct Line<Message> {
    id: Option<String>,
    timestamp: Time,
    message: Option<Message>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AnyMessage {
    tool_name: Option<String>,
}

#[derive(Deserialize)]
struct ToolResult {
    details: Option<Details>,
}

#[derive(Deserialize)]
struct Details {
    #[serde(default)]
    results: Vec<Run>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    agent: String,
    agent_source: Option<String>,
    model: Option<String>,
    usage: Option<Usage>,
    timestamp: Option<i64>,
    artifact_paths: Option<ArtifactPaths>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ArtifactPaths {
    metadata_path: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Usage {
    input: u32,
    output: u32,
    #[serde(default)]
    cache_read: u32,
    #[serde(default)]
    cache_write: u32,
}

impl Run {
    fn into_call(self, id: String, at: i64) -> Call {
        let counts = |it: Usage| [it.input, it.output, it.cache_read, it.cache_write];
        Call {
            id,
            agent: Some(self.agent),
            at: Some(at),
            model: self.model,
            tokens: self.usage.into_iter().flat_map(counts).map(u64::from).sum(),
        }
    }
}

fn read_line(json: &[u8], transcript: &mut Transcript) -> Result<(), Unreadable> {
    if !transcript.has_start() {
        let header: Header = parse(json)?;
        transcript.note(Some(&header.cwd), Some(header.timestamp));
        return Ok(());
    }
    if !SUBAGENT.is_in(json) {
        return Ok(());
    }
    let message = parse::<Line<AnyMessage>>(json)?.message;
    if message.and_then(|it| it.tool_name).as_deref() != Some("subagent") {
        return Ok(());
    }
    let line: Line<ToolResult> = parse(json)?;
    let details = line.message.and_then(|message| message.details);
    let (entry, at) = (line.id.unwrap_or_default(), line.timestamp.0);
    for (position, run) in details.into_iter().flat_map(|it| it.results).enumerate() {
        if run.agent_source.as_deref() == Some("unknown") {
            continue;
        }
        // A run that has a summary too must count once. A fork keeps each entry's ID and time.
        let id = match &run.artifact_paths {
            Some(paths) => summary_id(Path::new(&paths.metadata_path)),
            None => format!("{entry}/{at}/{position}"),
        };
        transcript.calls.push(run.into_call(id, at));
    }
    Ok(())
}

fn summary_id(summary: &Path) -> String {
    let name = summary.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

fn open_summary(path: &Path, neighbours: &dyn Neighbours, transcript: &mut Transcript) {
    transcript.own_call = Some(Call::with_id(summary_id(path)));
    transcript.folder = working_folder(path, neighbours);
}

/// A summary lies in its project, or beside the sessions of its working folder.
fn working_folder(summary: &Path, neighbours: &dyn Neighbours) -> Option<String> {
    let artifacts = summary.parent()?;
    if artifacts.ends_with(ARTIFACTS_IN_PROJECT) {
        return Some(artifacts.ancestors().nth(3)?.to_str()?.to_owned());
    }
    let session = neighbours.start_of(&neighbours.any_file(artifacts.parent()?, "jsonl")?)?;
    let header: Header = parse(session.lines().next()?.as_bytes()).ok()?;
    Some(header.cwd)
}

fn read_summary(json: &[u8], transcript: &mut Transcript) -> Result<(), Unreadable> {
    let run: Run = parse(json)?;
    let at = run.timestamp.ok_or(Unreadable)?;
    if let Some(call) = transcript.own_call.take() {
        transcript.calls.push(run.into_call(call.id, at));
    }
    Ok(())
}
