//! Translates between Claude Code's stream-json messages and signals.

use rolecall_formats::authority::Allowlist;
use rolecall_sessions::records::Event;
use serde_json::{Result, Value, from_value, json};

use super::messages::{
    Block, CallParams, Content, InitializeParams, Message, Request, RpcCall, System, ToolRequest,
};
use super::reply::Replies;
use super::startup::{self, Startup};
use super::{ask_rules, tools};
use crate::offer::OWN_SERVER;
use crate::runtime::{Answer, Launch, Protocol, Question, Signal, Ticket};
use crate::tools::ToolSpec;

pub struct StreamJson {
    startup: Startup,
    replies: Replies,
    tools: Allowlist,
    own_tools: Vec<ToolSpec>,
}

impl Protocol for StreamJson {
    fn greeting(&self) -> Value {
        self.startup.greeting()
    }

    fn list_models(&self) -> Option<Value> {
        None
    }

    fn prompt(&self, text: &str) -> Value {
        // Without `client_composed`, `/word` would run a command and `@path` would read a file, with no tool.
        json!({"type": "user", "client_composed": true, "message": {"role": "user", "content": text}})
    }

    fn answer(&self, ticket: &Ticket, answer: Answer) -> Value {
        if ticket.rpc_id.is_some() {
            let is_error = answer.is_err();
            let content = json!([{"type": "text", "text": answer.unwrap_or_else(|reason| reason)}]);
            return respond_over_mcp(ticket, json!({"content": content, "isError": is_error}));
        }
        let verdict = match answer {
            Ok(_) => json!({"behavior": "allow"}),
            Err(reason) => json!({"behavior": "deny", "message": reason}),
        };
        respond(ticket, verdict)
    }

    fn abort(&self) -> Value {
        startup::interrupt()
    }

    fn read(&mut self, message: Value) -> Result<Vec<Signal>> {
        Ok(match from_value(message)? {
            Message::ControlRequest {
                request_id,
                request,
            } => vec![self.read_request(request_id, request)?],
            Message::ControlResponse { response } => self.startup.read_response(response)?,
            Message::System(System::Init { tools }) => Vec::from_iter(self.check_own_tools(&tools)),
            Message::StreamEvent { event } => self.replies.read_stream(event),
            Message::Assistant {
                message,
                error: None,
            } => self.read_reply(message.content),
            Message::User { message } => read_tool_results(message.content),
            Message::Result(outcome) => self.replies.end_turn(outcome),
            Message::Assistant { .. } | Message::System(_) | Message::Other => Vec::new(),
        })
    }
}

impl StreamJson {
    pub fn new(launch: &Launch, startup: Startup) -> Self {
        Self {
            startup,
            replies: Replies::default(),
            tools: launch.tools.clone(),
            own_tools: launch.own_tools.clone(),
        }
    }

    fn read_request(&self, request_id: String, request: Request) -> Result<Signal> {
        match request {
            Request::CanUseTool(request) => Ok(self.read_tool_request(request_id, request)),
            Request::McpMessage { message } => self.serve_own_tools(request_id, message),
            // Claude Code waits for an answer to every request.
            Request::Other => {
                let response = json!({"subtype": "error", "request_id": request_id, "error": "Unsupported request"});
                Ok(Signal::Send(
                    json!({"type": "control_response", "response": response}),
                ))
            }
        }
    }

    fn read_tool_request(&self, request_id: String, request: ToolRequest) -> Signal {
        Signal::Permission(Question {
            matches_ask_rule: ask_rules::matches(&self.startup.ask_rules, &request),
            call_id: request.tool_use_id,
            tool: tools::our_name(&request.tool_name, &self.tools),
            input: request.input,
            ticket: Ticket {
                request_id,
                rpc_id: None,
            },
        })
    }

    fn serve_own_tools(&self, request_id: String, call: RpcCall) -> Result<Signal> {
        // Claude Code waits for a reply to a notification too, which has no id.
        let rpc_id = call.id.or(Some(0.into()));
        let ticket = Ticket { request_id, rpc_id };
        let result = match call.method.as_str() {
            "tools/call" => {
                let params: CallParams = from_value(call.params)?;
                return Ok(Signal::Call(Question {
                    call_id: params.meta.tool_use_id,
                    tool: params.name,
                    input: params.arguments,
                    matches_ask_rule: false,
                    ticket,
                }));
            }
            "initialize" => json!({
                "protocolVersion": from_value::<InitializeParams>(call.params)?.protocol_version,
                "capabilities": {"tools": {}},
                "serverInfo": {"name": OWN_SERVER, "version": env!("CARGO_PKG_VERSION")},
            }),
            "tools/list" => {
                let tools: Vec<_> = self.own_tools.iter().map(ToolSpec::to_mcp).collect();
                json!({"tools": tools})
            }
            _ => json!({}),
        };
        Ok(Signal::Send(respond_over_mcp(&ticket, result)))
    }

    /// A rule can take Rolecall's own tools away. A scanner would then finish without reporting anything.
    fn check_own_tools(&self, offered: &[String]) -> Option<Signal> {
        let is_offered = |name: &str| offered.iter().any(|it| tools::own_tool(it) == Some(name));
        let missing = self.own_tools.iter().find(|tool| !is_offered(&tool.name))?;
        let name = tools::mcp_tool(OWN_SERVER, &missing.name);
        Some(Signal::Unable(format!(
            "its settings deny `{name}`, one of the tools that Rolecall gives this session"
        )))
    }

    fn read_reply(&mut self, content: Content) -> Vec<Signal> {
        let mut signals = Vec::new();
        for block in content.into_blocks() {
            match block {
                Block::Text { text } => self.replies.add_text(&text),
                Block::Thinking { thinking } => signals.extend(Signal::thinking(thinking)),
                Block::ToolUse { id, name, input } => {
                    signals.extend(self.replies.take_text());
                    let tool = tools::our_name(&name, &self.tools);
                    signals.push(Signal::Event(Event::tool_call(id, tool, input)));
                }
                Block::ToolResult { .. } | Block::Other => {}
            }
        }
        signals
    }
}

fn read_tool_results(content: Content) -> Vec<Signal> {
    let results = content
        .into_blocks()
        .into_iter()
        .filter_map(|block| match block {
            Block::ToolResult {
                tool_use_id,
                content,
                is_error,
            } => Some(Event::ToolResult {
                call_id: tool_use_id,
                text: content.map(Content::into_text).unwrap_or_default(),
                is_error,
            }),
            _ => None,
        });
    results.map(Signal::Event).collect()
}

fn respond(ticket: &Ticket, response: Value) -> Value {
    let response =
        json!({"subtype": "success", "request_id": ticket.request_id, "response": response});
    json!({"type": "control_response", "response": response})
}

fn respond_over_mcp(ticket: &Ticket, result: Value) -> Value {
    let message = json!({"jsonrpc": "2.0", "id": ticket.rpc_id, "result": result});
    respond(ticket, json!({"mcp_response": message}))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_renamed_field_is_an_error_and_an_unknown_message_is_not() {
        let event = json!({"type": "message_delta", "delta": {"stop_reason": null}, "usage": {"outputTokens": 7}});
        let renamed = from_value::<Message>(json!({"type": "stream_event", "event": event}));
        let error = renamed.err().unwrap();
        assert_eq!(error.to_string(), "missing field `output_tokens`");
        assert!(matches!(
            from_value(json!({"type": "news"})),
            Ok(Message::Other)
        ));
    }
}
