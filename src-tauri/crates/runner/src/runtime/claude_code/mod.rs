//! Claude Code, over its stream-json control protocol.
//!
//! Rolecall's own tools are an MCP server of type `sdk`, whose messages travel on that same stream.

mod command;
mod login;

use rolecall_formats::authority::{Allowlist, SKILL_TOOL};
use rolecall_formats::definition::Reasoning;
use rolecall_library::catalog::Model;
use rolecall_library::sessions::{Event, Usage};
use serde_json::{Value, json};

pub use command::prepare;
pub use login::config_files;

use super::{Answer, Protocol, Question, Signal, count, items, spoken, text_of};
use crate::offer::OWN_SERVER;
use crate::tools::ToolSpec;

/// Rolecall's name for each tool, and Claude Code's. Its `Glob` does the work of both `find` and `ls`.
const TOOL_NAMES: [(&str, &str); 10] = [
    ("read", "Read"),
    ("bash", "Bash"),
    ("edit", "Edit"),
    ("write", "Write"),
    ("grep", "Grep"),
    ("find", "Glob"),
    ("ls", "Glob"),
    ("web_fetch", "WebFetch"),
    ("web_search", "WebSearch"),
    (SKILL_TOOL, "Skill"),
];

pub struct ClaudeCode {
    tools: Allowlist,
    own_tools: Vec<ToolSpec>,
    skills: Vec<String>,
    has_servers: bool,
    /// Claude Code deletes old conversations, by default after 30 days.
    has_lost_history: bool,
    /// The counts that opened the reply now streaming; its output tokens come at the end.
    reply_usage: Value,
}

impl Protocol for ClaudeCode {
    fn greeting(&self) -> Value {
        let servers = Vec::from_iter((!self.own_tools.is_empty()).then_some(OWN_SERVER));
        control(json!({"subtype": "initialize", "sdkMcpServers": servers, "skills": self.skills}))
    }

    fn list_models(&self) -> Option<Value> {
        None
    }

    fn prompt(&self, text: &str) -> Value {
        // Without `client_composed`, `/word` would run a command and `@path` would read a file, with no tool.
        json!({"type": "user", "client_composed": true, "message": {"role": "user", "content": text}})
    }

    fn answer(&self, ticket: &Value, answer: Answer) -> Value {
        if ticket["request"]["subtype"] == "mcp_message" {
            let is_error = answer.is_err();
            let content = json!([{"type": "text", "text": answer.unwrap_or_else(|reason| reason)}]);
            return mcp_reply(ticket, json!({"content": content, "isError": is_error}));
        }
        let verdict = match answer {
            Ok(_) => json!({"behavior": "allow", "updatedInput": ticket["request"]["input"]}),
            Err(reason) => json!({"behavior": "deny", "message": reason}),
        };
        reply(ticket, verdict)
    }

    fn abort(&self) -> Value {
        control(json!({"subtype": "interrupt"}))
    }

    fn read(&mut self, message: Value) -> Vec<Signal> {
        let blocks = items(&message["message"]["content"]);
        match message["type"].as_str().unwrap_or_default() {
            "control_request" => vec![self.read_request(message.clone())],
            "control_response" => self.read_response(&message["response"]),
            "stream_event" => self.read_stream(&message["event"]),
            // A failed request is echoed as a made-up reply; the result says the same.
            "assistant" if message["error"].is_null() => {
                blocks.filter_map(|block| self.read_block(block)).collect()
            }
            "user" => blocks
                .filter(|block| block["type"] == "tool_result")
                .map(read_tool_result)
                .collect(),
            "result" => read_result(&message),
            _ => Vec::new(),
        }
    }
}

impl ClaudeCode {
    fn read_request(&self, ticket: Value) -> Signal {
        let request = &ticket["request"];
        let question = |call_id: &Value, tool: String, input: &Value| Question {
            call_id: text_of(call_id),
            tool,
            input: input.clone(),
            ticket: ticket.clone(),
        };
        if request["subtype"] == "can_use_tool" {
            let tool = self.our_name(&request["tool_name"]);
            return Signal::Permission(question(&request["tool_use_id"], tool, &request["input"]));
        }
        let params = &request["message"]["params"];
        let result = match request["message"]["method"].as_str() {
            Some("tools/call") => {
                let call_id = &params["_meta"]["claudecode/toolUseId"];
                return Signal::Call(question(
                    call_id,
                    text_of(&params["name"]),
                    &params["arguments"],
                ));
            }
            Some("initialize") => json!({
                "protocolVersion": params["protocolVersion"],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": OWN_SERVER, "version": env!("CARGO_PKG_VERSION")},
            }),
            Some("tools/list") => {
                json!({"tools": self.own_tools.iter().map(ToolSpec::to_mcp).collect::<Vec<_>>()})
            }
            _ => json!({}),
        };
        Signal::Send(mcp_reply(&ticket, result))
    }

    fn read_response(&self, response: &Value) -> Vec<Signal> {
        let data = &response["response"];
        match response["request_id"].as_str().unwrap_or_default() {
            "interrupt" => Vec::new(),
            _ if response["subtype"] != "success" => {
                vec![Signal::Unable(text_of(&response["error"]))]
            }
            "initialize" => {
                let models = Signal::Models(items(&data["models"]).map(read_model).collect());
                let text =
                    "Claude Code no longer has the earlier turns, so the agent does not see them."
                        .into();
                let loss = self
                    .has_lost_history
                    .then_some(Signal::Event(Event::Notice { text }));
                let next = if self.has_servers {
                    ask_for_mcp_status()
                } else {
                    Signal::Ready
                };
                loss.into_iter().chain([models, next]).collect()
            }
            "mcp_status" => self.hide_mcp_tools(&data["mcpServers"]),
            _ => vec![Signal::Ready],
        }
    }

    /// `--tools` does not cover MCP tools, and their names are known only once each server has connected.
    fn hide_mcp_tools(&self, servers: &Value) -> Vec<Signal> {
        let servers: Vec<_> = items(servers)
            .filter(|server| server["name"] != OWN_SERVER)
            .collect();
        if servers.iter().any(|server| server["status"] == "pending") {
            return vec![ask_for_mcp_status()];
        }
        let mut signals = Vec::new();
        let mut hidden = Vec::new();
        for server in servers {
            let name = text_of(&server["name"]);
            if server["status"] != "connected" {
                let text = format!(
                    "The MCP server `{name}` is not connected: {}",
                    text_of(&server["status"])
                );
                signals.push(Signal::Event(Event::Notice { text }));
            }
            let tools = items(&server["tools"])
                .map(|tool| mcp_name(&format!("{name}__{}", text_of(&tool["name"]))));
            hidden.extend(tools.filter(|tool| !self.tools.allows(tool)));
        }
        let settings = json!({"permissions": command::permissions(&hidden)});
        signals.push(Signal::Send(control(
            json!({"subtype": "apply_flag_settings", "settings": settings}),
        )));
        signals
    }

    fn read_stream(&mut self, event: &Value) -> Vec<Signal> {
        match event["type"].as_str().unwrap_or_default() {
            "message_start" => {
                self.reply_usage = event["message"]["usage"].clone();
                Vec::new()
            }
            "content_block_delta" if event["delta"]["type"] == "text_delta" => {
                vec![Signal::Delta(text_of(&event["delta"]["text"]))]
            }
            "message_delta" => {
                let tokens =
                    |key: &str| count(&event["usage"][key]).max(count(&self.reply_usage[key]));
                let usage = Usage {
                    input_tokens: tokens("input_tokens"),
                    output_tokens: tokens("output_tokens"),
                    cache_read_tokens: tokens("cache_read_input_tokens"),
                    cache_write_tokens: tokens("cache_creation_input_tokens"),
                    cost_usd: 0.0,
                };
                vec![Signal::Event(Event::Usage(usage)), Signal::Iteration]
            }
            _ => Vec::new(),
        }
    }

    fn read_block(&self, block: &Value) -> Option<Signal> {
        if block["type"] != "tool_use" {
            return spoken(block);
        }
        let (call_id, tool) = (text_of(&block["id"]), self.our_name(&block["name"]));
        Some(Signal::Event(Event::tool_call(
            call_id,
            tool,
            block["input"].clone(),
        )))
    }

    fn our_name(&self, theirs: &Value) -> String {
        let theirs = text_of(theirs);
        if let Some(own) = theirs.strip_prefix(&mcp_name(&format!("{OWN_SERVER}__"))) {
            return own.to_owned();
        }
        let mut ours = TOOL_NAMES
            .iter()
            .filter(|(_, name)| *name == theirs)
            .map(|(ours, _)| *ours);
        let granted = ours.clone().find(|name| self.tools.allows(name));
        granted
            .or(ours.next())
            .map_or(theirs.clone(), str::to_owned)
    }
}

fn read_tool_result(block: &Value) -> Signal {
    Signal::Event(Event::ToolResult {
        call_id: text_of(&block["tool_use_id"]),
        text: text_of(&block["content"]),
        is_error: block["is_error"] == true,
    })
}

/// Cost is known only here. `total_cost_usd` would count earlier launches again.
fn read_result(result: &Value) -> Vec<Signal> {
    let models = result["model_usage_since_last_result"]
        .as_object()
        .into_iter()
        .flatten();
    let cost_usd = models
        .filter_map(|(_, usage)| usage["costUSD"].as_f64())
        .sum();
    let mut signals = vec![Signal::Event(Event::Usage(Usage {
        cost_usd,
        ..Usage::default()
    }))];
    signals.extend((result["subtype"] == "error_max_turns").then_some(Signal::OutOfIterations));
    let reasons = items(&result["errors"])
        .chain([&result["result"]])
        .filter_map(Value::as_str);
    let failed = result["is_error"] == true;
    signals.push(Signal::Settled(if failed {
        Err(reasons.collect::<Vec<_>>().join("\n"))
    } else {
        Ok(())
    }));
    signals
}

fn read_model(model: &Value) -> Model {
    let levels =
        items(&model["supportedEffortLevels"]).filter_map(|level| level.as_str()?.parse().ok());
    let off = (model["supportsThinkingOff"] != false).then_some(Reasoning::Off);
    Model::from_runtime(
        format!("anthropic/{}", text_of(&model["resolvedModel"])),
        off.into_iter().chain(levels).collect(),
    )
}

/// An MCP tool's name as Claude Code spells it, from `server__tool`.
fn mcp_name(qualified: &str) -> String {
    format!(
        "mcp__{}",
        qualified.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
    )
}

fn ask_for_mcp_status() -> Signal {
    Signal::SendSoon(control(json!({"subtype": "mcp_status"})))
}

/// Only one request of a kind is open at a time, so its kind serves as its id.
fn control(request: Value) -> Value {
    json!({"type": "control_request", "request_id": request["subtype"], "request": request})
}

fn reply(ticket: &Value, response: Value) -> Value {
    let response =
        json!({"subtype": "success", "request_id": ticket["request_id"], "response": response});
    json!({"type": "control_response", "response": response})
}

fn mcp_reply(ticket: &Value, result: Value) -> Value {
    // Claude Code waits for a reply to a notification too, which has no id.
    let id = ticket["request"]["message"]
        .get("id")
        .cloned()
        .unwrap_or(0.into());
    reply(
        ticket,
        json!({"mcp_response": {"jsonrpc": "2.0", "id": id, "result": result}}),
    )
}
