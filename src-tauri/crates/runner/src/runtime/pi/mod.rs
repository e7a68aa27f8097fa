//! Pi, over its RPC mode, with an extension that hands every tool call to Rolecall.

mod history;

use std::path::{Path, PathBuf};

use rolecall_formats::definition::Reasoning;
use rolecall_library::catalog::Model;
use rolecall_library::sessions::{Event, Usage};
use rolecall_library::{Environment, Result};
use serde_json::{Map, Value, json};
use tokio::process::Command;

use super::{
    Answer, Launch, Protocol, Question, Signal, count, items, spoken, text_of, write_file,
};
use crate::offer::plain;

const EXTENSION: &str = include_str!("extension.mjs");
const MCP_EXTENSION: &str = include_str!("mcp.ts");

/// These keep out everything that Pi would otherwise discover in the home folder and the project.
const ISOLATION: [&str; 7] = [
    "--no-extensions",
    "--no-skills",
    "--no-prompt-templates",
    "--no-context-files",
    "--no-approve",
    "--append-system-prompt",
    "",
];

/// How a line begins that Pi prints at every first launch, and that explains no failure.
pub const ROUTINE_WARNING: &str = "Warning: No project session found";

pub struct Pi {
    model: Option<String>,
    reasoning: Option<Reasoning>,
    /// Why the newest reply failed. Pi may still retry it.
    failure: Option<String>,
}

pub fn prepare(command: &mut Command, launch: &Launch, files: &Path) -> Result<Pi> {
    history::follow_project(&launch.state_folder, &launch.directory)?;
    command.args(["--mode", "rpc"]).args(ISOLATION);
    command
        .args(["--session-id", &launch.session_id, "--session-dir"])
        .arg(&launch.state_folder);
    command
        .arg("--system-prompt")
        .arg(match &launch.instructions {
            Some(instructions) => write_file(files.join("instructions.md"), instructions)?,
            // An empty value gives Pi's own prompt, and not the user's SYSTEM.md.
            None => PathBuf::new(),
        });
    if let Some(model) = &launch.model {
        command.args(["--model", model]);
    }
    if let Some(reasoning) = launch.reasoning {
        command.args(["--thinking", reasoning.as_str()]);
    }
    for skill in &launch.skills {
        command.arg("--skill").arg(&skill.path);
    }
    if !launch.mcp_servers.is_empty() {
        command
            .arg("--extension")
            .arg(write_file(files.join("mcp.ts"), MCP_EXTENSION)?);
    }

    let tools: Vec<_> = launch
        .tools
        .names()
        .iter()
        .map(|tool| plain(tool))
        .collect();
    command.args(["--tools", &tools.join(",")]);

    let servers = launch
        .mcp_servers
        .iter()
        .map(|server| (server.name.clone(), exposed(&server.config)));
    let settings = json!({
        "tools": launch.own_tools,
        "mcpServers": servers.collect::<Map<_, _>>(),
        "maxIterations": launch.max_iterations,
    });
    write_file(files.join("launch.json"), settings.to_string())?;
    command
        .arg("--extension")
        .arg(write_file(files.join("rolecall.mjs"), EXTENSION)?);
    Ok(Pi {
        model: launch.model.clone(),
        reasoning: launch.reasoning,
        failure: None,
    })
}

pub fn config_files(environment: &Environment) -> Vec<PathBuf> {
    let folder = environment
        .path("PI_CODING_AGENT_DIR")
        .unwrap_or_else(|| environment.home.join(".pi/agent"));
    ["models.json", "auth.json", "settings.json"]
        .map(|name| folder.join(name))
        .into()
}

impl Protocol for Pi {
    fn greeting(&self) -> Value {
        json!({"type": "get_state"})
    }

    fn list_models(&self) -> Option<Value> {
        Some(json!({"type": "get_available_models"}))
    }

    fn prompt(&self, text: &str) -> Value {
        // Pi would run a leading `/word` as one of its own commands.
        let space = if text.starts_with('/') { " " } else { "" };
        json!({"type": "prompt", "message": format!("{space}{text}")})
    }

    fn answer(&self, ticket: &Value, answer: Answer) -> Value {
        let reply = json!({"ok": answer.is_ok(), "text": answer.unwrap_or_else(|reason| reason)});
        json!({"type": "extension_ui_response", "id": ticket, "value": reply.to_string()})
    }

    fn abort(&self) -> Value {
        json!({"type": "abort"})
    }

    fn read(&mut self, message: Value) -> Vec<Signal> {
        let call_id = || text_of(&message["toolCallId"]);
        let signal = match message["type"].as_str().unwrap_or_default() {
            "response" => return self.read_response(&message),
            "extension_ui_request" => return read_dialog(&message).into_iter().collect(),
            "message_end" if message["message"]["role"] == "assistant" => {
                return self.read_reply(&message["message"]);
            }
            "message_update" if message["assistantMessageEvent"]["type"] == "text_delta" => {
                Signal::Delta(text_of(&message["assistantMessageEvent"]["delta"]))
            }
            "tool_execution_start" => Signal::Event(Event::tool_call(
                call_id(),
                text_of(&message["toolName"]),
                message["args"].clone(),
            )),
            "tool_execution_end" => Signal::Event(Event::ToolResult {
                call_id: call_id(),
                text: text_of(&message["result"]["content"]),
                is_error: message["isError"] == true,
            }),
            "auto_retry_start" => notice(format!(
                "Retrying after: {}",
                text_of(&message["errorMessage"])
            )),
            "agent_settled" => Signal::Settled(self.failure.take().map_or(Ok(()), Err)),
            _ => return Vec::new(),
        };
        vec![signal]
    }
}

impl Pi {
    fn read_response(&self, response: &Value) -> Vec<Signal> {
        if response["success"] != true {
            return vec![Signal::Unable(text_of(&response["error"]))];
        }
        let data = &response["data"];
        match response["command"].as_str() {
            Some("get_state") => self.check_state(data),
            Some("get_available_models") => {
                vec![Signal::Models(
                    items(&data["models"]).map(read_model).collect(),
                )]
            }
            _ => Vec::new(),
        }
    }

    /// Pi matches a model's name loosely and adjusts the reasoning level, both without a word.
    fn check_state(&self, state: &Value) -> Vec<Signal> {
        let chosen = model_id(&state["model"]);
        if let Some(wanted) = &self.model
            && *wanted != chosen
            && state["model"]["id"] != *wanted
        {
            return vec![Signal::Unable(format!(
                "there is no model `{wanted}`; the nearest is `{chosen}`"
            ))];
        }
        let level = text_of(&state["thinkingLevel"]);
        let adjusted = self.reasoning.filter(|wanted| wanted.as_str() != level);
        let adjusted = adjusted.map(|wanted| {
            notice(format!(
                "{chosen} has no `{wanted}` reasoning; using `{level}`."
            ))
        });
        adjusted.into_iter().chain([Signal::Ready]).collect()
    }

    fn read_reply(&mut self, reply: &Value) -> Vec<Signal> {
        let failed = matches!(reply["stopReason"].as_str(), Some("error" | "aborted"));
        self.failure = failed.then(|| text_of(&reply["errorMessage"]));
        let usage = &reply["usage"];
        let usage = Usage {
            input_tokens: count(&usage["input"]),
            output_tokens: count(&usage["output"]),
            cache_read_tokens: count(&usage["cacheRead"]),
            cache_write_tokens: count(&usage["cacheWrite"]),
            cost_usd: usage["cost"]["total"].as_f64().unwrap_or_default(),
        };
        // The reply's texts have streamed as one, and are stored as one.
        let whole_text = json!({"type": "text", "text": text_of(&reply["content"])});
        let thoughts = items(&reply["content"]).filter(|block| block["type"] == "thinking");
        let mut signals: Vec<_> = thoughts.chain([&whole_text]).filter_map(spoken).collect();
        signals.push(Signal::Event(Event::Usage(usage)));
        signals.extend((!failed).then_some(Signal::Iteration));
        signals
    }
}

/// The extension speaks through dialogs: the title says what it wants, the placeholder holds the call.
fn read_dialog(dialog: &Value) -> Option<Signal> {
    if dialog["method"] == "notify" {
        let text = text_of(&dialog["message"]);
        return Some(if text == "rolecall:max-iterations" {
            Signal::OutOfIterations
        } else {
            notice(text)
        });
    }
    let mut call: Value = serde_json::from_str(dialog["placeholder"].as_str()?).ok()?;
    let question = Question {
        call_id: text_of(&call["callId"]),
        tool: text_of(&call["tool"]),
        input: call.get_mut("input")?.take(),
        ticket: dialog["id"].clone(),
    };
    match dialog["title"].as_str()? {
        "rolecall:permission" => Some(Signal::Permission(question)),
        "rolecall:call" => Some(Signal::Call(question)),
        _ => None,
    }
}

fn read_model(model: &Value) -> Model {
    Model::from_pi(&text_of(&model["provider"]), model)
}

fn model_id(model: &Value) -> String {
    format!("{}/{}", text_of(&model["provider"]), text_of(&model["id"]))
}

/// By default Pi offers a server's tools only through `codemode`, which is never granted.
fn exposed(config: &Value) -> Value {
    let mut config = config.as_object().cloned().unwrap_or_default();
    config.remove("toolExposure");
    config.insert("exposure".into(), "direct".into());
    config.into()
}

fn notice(text: String) -> Signal {
    Signal::Event(Event::Notice { text })
}
