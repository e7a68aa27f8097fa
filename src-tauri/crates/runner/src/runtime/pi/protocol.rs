//! Translates between Pi's RPC messages and signals.

use rolecall_formats::definition::Reasoning;
use rolecall_library::sources::catalog::Model;
use rolecall_sessions::records::{Event, Usage};
use serde::Deserialize;
use serde_json::{Result, Value, from_value, json};

use super::messages::{
    AvailableModels, Block, Dialog, Entry, ModelName, Output, Purpose, Reply, Response, State,
    StopReason, ToolCall, Update, text_of,
};
use crate::runtime::{Answer, CUT_OFF, Launch, Protocol, Question, Signal, Ticket};

const GET_STATE: &str = "get_state";
const GET_MODELS: &str = "get_available_models";
/// The notification that the extension sends when it stops the agent.
const OUT_OF_ITERATIONS: &str = "rolecall:max-iterations";

pub struct Rpc {
    model: Option<String>,
    reasoning: Option<Reasoning>,
    /// Given once Pi has started.
    notices: Vec<String>,
    /// Why the newest reply is not a whole one. Pi may still retry it.
    failure: Option<String>,
}

impl Protocol for Rpc {
    fn greeting(&self) -> Value {
        json!({"type": GET_STATE})
    }

    fn list_models(&self) -> Option<Value> {
        Some(json!({"type": GET_MODELS}))
    }

    fn prompt(&self, text: &str) -> Value {
        // Pi would run a leading `/word` as one of its own commands.
        let space = if text.starts_with('/') { " " } else { "" };
        json!({"type": "prompt", "message": format!("{space}{text}")})
    }

    fn answer(&self, ticket: &Ticket, answer: Answer) -> Value {
        let reply = json!({"ok": answer.is_ok(), "text": answer.unwrap_or_else(|reason| reason)});
        json!({"type": "extension_ui_response", "id": ticket.request_id, "value": reply.to_string()})
    }

    fn abort(&self) -> Value {
        json!({"type": "abort"})
    }

    fn read(&mut self, message: Value) -> Result<Vec<Signal>> {
        let signal = match from_value(message)? {
            Output::Response(response) => return self.read_response(response),
            Output::ExtensionUiRequest(dialog) => return Ok(Vec::from_iter(read_dialog(dialog)?)),
            Output::MessageEnd {
                message: Entry::Assistant(reply),
            } => return Ok(self.read_reply(reply)),
            Output::MessageUpdate {
                assistant_message_event: Update::TextDelta { delta },
            } => Signal::Delta(delta),
            Output::ToolExecutionStart {
                tool_call_id,
                tool_name,
                args,
            } => Signal::Event(Event::tool_call(tool_call_id, tool_name, args)),
            Output::ToolExecutionEnd {
                tool_call_id,
                result,
                is_error,
            } => Signal::Event(Event::ToolResult {
                call_id: tool_call_id,
                text: text_of(&result.content),
                is_error,
            }),
            Output::AutoRetryStart { error_message } => {
                Signal::notice(format!("Retrying after: {error_message}"))
            }
            Output::AgentSettled => Signal::Settled(self.failure.take().map_or(Ok(()), Err)),
            Output::MessageEnd { .. } | Output::MessageUpdate { .. } | Output::Other => {
                return Ok(Vec::new());
            }
        };
        Ok(vec![signal])
    }

    fn is_routine_warning(&self, line: &str) -> bool {
        line.contains("Warning: No project session found")
    }
}

impl Rpc {
    pub fn new(launch: &Launch, notices: Vec<String>) -> Self {
        Self {
            model: launch.model.clone(),
            reasoning: launch.reasoning,
            notices,
            failure: None,
        }
    }

    fn read_response(&mut self, response: Response) -> Result<Vec<Signal>> {
        if !response.success {
            let refusal = || format!("it refused `{}`", response.command);
            return Ok(vec![Signal::Unable(response.error.unwrap_or_else(refusal))]);
        }
        Ok(match response.command.as_str() {
            GET_STATE => self.check_state(from_value(response.data)?),
            GET_MODELS => {
                let AvailableModels { models } = from_value(response.data)?;
                let models = models.iter().map(read_model).collect::<Result<_>>()?;
                vec![Signal::Models(models)]
            }
            _ => Vec::new(),
        })
    }

    /// Pi matches a model's name loosely and adjusts the reasoning level, and reports neither.
    fn check_state(&mut self, state: State) -> Vec<Signal> {
        let Some(ModelName { provider, id }) = state.model else {
            return vec![Signal::Unable("it has no model; log in to one".into())];
        };
        let chosen = format!("{provider}/{id}");
        if let Some(wanted) = &self.model
            && *wanted != chosen
            && *wanted != id
        {
            let reason = format!("there is no model `{wanted}`; the nearest is `{chosen}`");
            return vec![Signal::Unable(reason)];
        }
        let level = state.thinking_level;
        if let Some(wanted) = self.reasoning.filter(|wanted| wanted.as_str() != level) {
            let notice = format!("{chosen} has no `{wanted}` reasoning; using `{level}`.");
            self.notices.push(notice);
        }
        let notices = self.notices.drain(..).map(Signal::notice);
        notices.chain([Signal::Ready]).collect()
    }

    fn read_reply(&mut self, reply: Reply) -> Vec<Signal> {
        self.failure = match reply.stop_reason {
            StopReason::ToolUse => None,
            // Pi goes on after a call that was cut off. Unless the model calls again, that call is lost.
            StopReason::Stop => self.failure.take().filter(|failure| failure == CUT_OFF),
            StopReason::Length => Some(CUT_OFF.into()),
            StopReason::Failed => {
                let unexplained = || "the model did not finish its reply".into();
                Some(reply.error_message.unwrap_or_else(unexplained))
            }
        };

        // The reply's texts have streamed as one, and are stored as one.
        let text = text_of(&reply.content);
        let mut signals = Vec::new();
        for block in reply.content {
            if let Block::Thinking { thinking } = block {
                signals.extend(Signal::thinking(thinking));
            }
        }
        signals.extend(Signal::text(text));
        signals.push(Signal::Event(Event::Usage(Usage {
            input_tokens: reply.usage.input,
            output_tokens: reply.usage.output,
            cache_read_tokens: reply.usage.cache_read,
            cache_write_tokens: reply.usage.cache_write,
            cost_usd: reply.usage.cost.total,
        })));
        if !matches!(reply.stop_reason, StopReason::Failed) {
            signals.push(Signal::Iteration);
        }
        signals
    }
}

fn read_dialog(dialog: Dialog) -> Result<Option<Signal>> {
    let (request_id, purpose, call) = match dialog {
        Dialog::Input {
            id,
            title,
            placeholder,
        } => (id, title, serde_json::from_str::<ToolCall>(&placeholder)?),
        Dialog::Notify { message } if message == OUT_OF_ITERATIONS => {
            return Ok(Some(Signal::OutOfIterations));
        }
        Dialog::Notify { message } => return Ok(Some(Signal::notice(message))),
        Dialog::Other => return Ok(None),
    };
    let question = Question {
        call_id: call.call_id,
        tool: call.tool,
        input: call.input,
        matches_ask_rule: false,
        ticket: Ticket {
            request_id,
            rpc_id: None,
        },
    };
    Ok(Some(match purpose {
        Purpose::Permission => Signal::Permission(question),
        Purpose::Call => Signal::Call(question),
    }))
}

fn read_model(model: &Value) -> Result<Model> {
    let ModelName { provider, .. } = ModelName::deserialize(model)?;
    Ok(Model::from_pi(&provider, model))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_renamed_field_is_an_error_and_an_unknown_message_is_not() {
        let mut rpc = Rpc::new(&Launch::default(), Vec::new());
        let renamed =
            json!({"type": "tool_execution_start", "toolCallId": "1", "name": "read", "args": {}});
        let error = rpc.read(renamed).unwrap_err();
        assert_eq!(error.to_string(), "missing field `toolName`");
        assert!(rpc.read(json!({"type": "news"})).unwrap().is_empty());
    }
}
