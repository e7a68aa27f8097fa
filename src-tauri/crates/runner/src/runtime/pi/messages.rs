//! What Pi writes in RPC mode, as far as Rolecall reads it.

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(
    tag = "type",
    rename_all = "snake_case",
    rename_all_fields = "camelCase"
)]
pub enum Output {
    Response(Response),
    ExtensionUiRequest(Dialog),
    MessageUpdate {
        assistant_message_event: Update,
    },
    MessageEnd {
        message: Entry,
    },
    ToolExecutionStart {
        tool_call_id: String,
        tool_name: String,
        args: Value,
    },
    ToolExecutionEnd {
        tool_call_id: String,
        result: ToolOutput,
        is_error: bool,
    },
    AutoRetryStart {
        error_message: String,
    },
    AgentSettled,
    #[serde(other)]
    Other,
}

/// The answer to a command. The command decides the shape of `data`.
#[derive(Deserialize)]
pub struct Response {
    pub command: String,
    pub success: bool,
    pub error: Option<String>,
    #[serde(default)]
    pub data: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    /// Absent when Pi has no model at all.
    pub model: Option<ModelName>,
    pub thinking_level: String,
}

#[derive(Deserialize)]
pub struct ModelName {
    pub provider: String,
    pub id: String,
}

/// Each model has the form that it has in `models.json`, which the library reads.
#[derive(Deserialize)]
pub struct AvailableModels {
    pub models: Vec<Value>,
}

/// The extension speaks through dialogs: the title says what it wants, and the placeholder holds the call.
#[derive(Deserialize)]
#[serde(tag = "method", rename_all = "camelCase")]
pub enum Dialog {
    Notify {
        message: String,
    },
    Input {
        id: String,
        title: Purpose,
        placeholder: String,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub enum Purpose {
    #[serde(rename = "rolecall:permission")]
    Permission,
    #[serde(rename = "rolecall:call")]
    Call,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolCall {
    pub call_id: String,
    pub tool: String,
    pub input: Value,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Update {
    TextDelta {
        delta: String,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "role", rename_all = "camelCase")]
pub enum Entry {
    Assistant(Reply),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    pub content: Vec<Block>,
    pub usage: TokenUsage,
    pub stop_reason: StopReason,
    pub error_message: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum StopReason {
    Stop,
    ToolUse,
    Length,
    /// An error, a refusal, an abort, or any other end that is not a whole reply.
    #[serde(other)]
    Failed,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TokenUsage {
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub cost: Cost,
}

#[derive(Deserialize)]
pub struct Cost {
    pub total: f64,
}

#[derive(Deserialize)]
pub struct ToolOutput {
    pub content: Vec<Block>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Block {
    Text {
        text: String,
    },
    Thinking {
        thinking: String,
    },
    #[serde(other)]
    Other,
}

/// The text blocks, one to a line.
pub fn text_of(blocks: &[Block]) -> String {
    let texts = blocks.iter().filter_map(|block| match block {
        Block::Text { text } => Some(text.as_str()),
        _ => None,
    });
    texts.collect::<Vec<_>>().join("\n")
}
