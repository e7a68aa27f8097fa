//! Claude Code's transcripts, in the shape that the pinned version writes, for times and sizes that no test could wait for.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::Sandbox;

/// In every prompt and reply, so that a test can look for it where it must not be.
pub const PRIVATE_TEXT: &str = "text-that-stays-private";
/// The sum of the four counts in each reply.
pub const TOKENS_PER_REPLY: u64 = 1111;

pub fn days_ago(days: u64) -> SystemTime {
    SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60)
}

pub fn timestamp(time: SystemTime) -> String {
    format!("{:.3}", jiff::Timestamp::try_from(time).unwrap())
}

/// Makes a file look as if it was last written at `time`.
pub fn backdate(path: &Path, time: SystemTime) {
    let file = File::options().write(true).open(path).unwrap();
    file.set_modified(time).unwrap();
}

/// A session that is being put together. [`save`](Self::save) writes it.
pub struct Session {
    pub path: PathBuf,
    id: String,
    folder: PathBuf,
    time: SystemTime,
    text: String,
    calls: usize,
}

impl Session {
    pub fn new(sandbox: &Sandbox, id: &str, folder: &Path, time: SystemTime) -> Self {
        let name = folder
            .to_string_lossy()
            .replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        let mut session = Self {
            path: sandbox.path(&format!("~/.claude/projects/{name}/{id}.jsonl")),
            id: id.to_owned(),
            folder: folder.to_owned(),
            time,
            text: format!(
                "{}\n",
                json!({"type": "mode", "mode": "normal", "sessionId": id})
            ),
            calls: 0,
        };
        session.text += &session.prompt();
        session
    }

    /// Adds `count` requests, each with a tool call whose result has `bytes` of text.
    pub fn work(mut self, count: usize, bytes: usize) -> Self {
        self.text += &self.turns(&self.id, None, count, bytes);
        self
    }

    /// Adds a call of `agent` in which it replies once.
    pub fn call(self, agent: &str) -> Self {
        self.long_call(agent, 1, 100)
    }

    /// Adds a call in which `agent` does [`work`](Self::work), and writes the call's own two files.
    pub fn long_call(mut self, agent: &str, count: usize, bytes: usize) -> Self {
        let path = self.call_path(self.calls);
        let id = format!("a{}x{}", self.id, self.calls);
        let request = format!("toolu_{id}");
        self.calls += 1;

        let label = json!({"agentType": agent, "description": PRIVATE_TEXT, "toolUseId": request, "spawnDepth": 1, "finished": true});
        self.write(&path.with_extension("meta.json"), &label.to_string());
        self.write(
            &path,
            &(self.prompt() + &self.turns(&id, Some(agent), count, bytes)),
        );

        let input =
            json!({"subagent_type": agent, "description": PRIVATE_TEXT, "prompt": PRIVATE_TEXT});
        let block = json!({"type": "tool_use", "id": request, "name": "Agent", "input": input});
        self.text += &self.reply(&request, None, block);
        let outcome = json!({"status": "completed", "agentId": id, "agentType": agent, "totalTokens": TOKENS_PER_REPLY});
        self.text += &self.result(&request, PRIVATE_TEXT, outcome);
        self
    }

    /// The transcript of the session's call with this number, counted from 0.
    pub fn call_path(&self, number: usize) -> PathBuf {
        let name = format!("subagents/agent-a{}x{number}.jsonl", self.id);
        self.path.with_extension("").join(name)
    }

    pub fn save(self) -> Self {
        self.write(&self.path, &self.text);
        self
    }

    /// One line of a reply of the model's.
    pub fn reply(&self, id: &str, agent: Option<&str>, block: Value) -> String {
        let usage = json!({
            "input_tokens": 1, "cache_creation_input_tokens": 100, "cache_read_input_tokens": 1000, "output_tokens": 10,
            "server_tool_use": {"web_search_requests": 0, "web_fetch_requests": 0}, "service_tier": "standard",
            "cache_creation": {"ephemeral_1h_input_tokens": 0, "ephemeral_5m_input_tokens": 100},
        });
        let message = json!({
            "id": format!("msg_{id}"), "type": "message", "role": "assistant", "model": "claude-opus-5-6",
            "content": [block], "usage": usage, "stop_reason": "tool_use",
        });
        self.line(json!({"message": message, "attributionAgent": agent, "type": "assistant"}))
    }

    fn turns(&self, owner: &str, agent: Option<&str>, count: usize, bytes: usize) -> String {
        let source_line = format!("    let value = read(\"{PRIVATE_TEXT}\")?;\n");
        let output = source_line.repeat(bytes / source_line.len());
        let said = json!({"type": "text", "text": format!("{PRIVATE_TEXT} ").repeat(10)});
        let call = json!({"type": "tool_use", "id": "toolu_TURN", "name": "Read", "input": {"file_path": "src/main.rs"}});
        let repeated =
            json!({"role": "user", "content": [{"type": "tool_result", "content": output}]});
        // A reply has a line for each block, and a result is in the file three times.
        let turn = [
            self.reply("TURN", agent, said),
            self.reply("TURN", agent, call),
            self.result("toolu_TURN", &output, json!({"file": {"content": output}})),
            format!(
                "{}\n",
                json!({"type": "api-request-blob", "sessionId": self.id, "message": repeated})
            ),
        ]
        .concat();
        (0..count)
            .map(|number| turn.replace("TURN", &format!("{owner}_{number}")))
            .collect()
    }

    fn prompt(&self) -> String {
        self.line(json!({"type": "user", "message": {"role": "user", "content": PRIVATE_TEXT}}))
    }

    fn result(&self, request: &str, text: &str, outcome: Value) -> String {
        let block = json!({"type": "tool_result", "tool_use_id": request, "content": text});
        self.line(json!({"type": "user", "message": {"role": "user", "content": [block]}, "toolUseResult": outcome}))
    }

    fn line(&self, mut line: Value) -> String {
        let common = json!({
            "uuid": "21476c5a-7389-409a-a8b1-c2f8d8b12efb", "parentUuid": "baa68702-36ef-4f55-a4d5-b720ef56c33b",
            "timestamp": timestamp(self.time), "userType": "external", "entrypoint": "cli", "cwd": self.folder,
            "sessionId": self.id, "version": "2.1.358", "gitBranch": "main",
        });
        line.as_object_mut()
            .unwrap()
            .extend(common.as_object().unwrap().clone());
        format!("{line}\n")
    }

    fn write(&self, path: &Path, text: &str) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        backdate(path, self.time);
    }
}

/// The bytes of every file below `folder`.
pub fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files
        .map(|file| (file.path().to_owned(), fs::read(file.path()).unwrap()))
        .collect()
}

/// Fails if `text` is in Rolecall's data folder, or in what its reports print.
#[track_caller]
pub fn assert_stays_private(sandbox: &Sandbox, text: &str) {
    for command in [&["status"][..], &["agents", "usage", "--all-projects"]] {
        for run in [sandbox.run(command), sandbox.json(command)] {
            assert!(
                run.code == Some(0) && !format!("{run:?}").contains(text),
                "{run:#?}"
            );
        }
    }
    for (path, bytes) in contents(&sandbox.data()) {
        assert!(
            !String::from_utf8_lossy(&bytes).contains(text),
            "{}",
            path.display()
        );
    }
}

/// Each called agent's reference, calls and tokens, from `agents usage` with these options.
pub fn counted(sandbox: &Sandbox, options: &[&str]) -> Value {
    let report = sandbox.ok(&[&["agents", "usage"], options].concat());
    let agents = report["agents"].as_array().unwrap().iter();
    agents
        .map(|it| json!([it["reference"], it["calls"], it["tokens"]]))
        .collect()
}
