//! What Claude Code writes as stream-json, as far as Rolecall reads it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Message {
    ControlRequest {
        request_id: String,
        request: Request,
    },
    ControlResponse {
        response: Response,
    },
    System(System),
    StreamEvent {
        event: StreamEvent,
    },
    Assistant {
        message: Body,
        /// Set on the made-up reply that echoes a failed request.
        error: Option<IgnoredAny>,
    },
    User {
        message: Body,
    },
    Result(Outcome),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum Request {
    CanUseTool(ToolRequest),
    McpMessage {
        message: RpcCall,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub struct ToolRequest {
    pub tool_use_id: String,
    pub tool_name: String,
    pub input: Value,
    pub decision_reason_type: Option<String>,
    pub matched_ask_rule: Option<IgnoredAny>,
}

/// A JSON-RPC message for Rolecall's own MCP server. The method decides the shape of `params`.
#[derive(Deserialize)]
pub struct RpcCall {
    /// A notification has none.
    pub id: Option<Value>,
    pub method: String,
    #[serde(default)]
    pub params: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct InitializeParams {
    pub protocol_version: String,
}

#[derive(Deserialize)]
pub struct CallParams {
    pub name: String,
    pub arguments: Value,
    #[serde(rename = "_meta")]
    pub meta: CallMeta,
}

#[derive(Deserialize)]
pub struct CallMeta {
    #[serde(rename = "claudecode/toolUseId")]
    pub tool_use_id: String,
}

/// The answer to a control request. The request decides the shape of `response`.
#[derive(Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum Response {
    Success {
        request_id: String,
        #[serde(default)]
        response: Value,
    },
    Error {
        request_id: String,
        error: String,
    },
}

#[derive(Deserialize)]
pub struct Initialized {
    pub models: Vec<ModelInfo>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ModelInfo {
    pub resolved_model: String,
    /// Absent for a model without levels.
    #[serde(default)]
    pub supported_effort_levels: Vec<String>,
    pub supports_thinking_off: Option<bool>,
}

#[derive(Deserialize)]
pub struct LoadedSettings {
    pub sources: Vec<SettingsSource>,
    /// Absent when there are none.
    #[serde(default)]
    pub errors: Vec<SettingsError>,
    pub effective: EffectiveSettings,
    pub applied: AppliedSettings,
}

#[derive(Deserialize)]
pub struct SettingsSource {
    pub source: String,
    pub settings: SourceSettings,
}

#[derive(Deserialize)]
pub struct SourceSettings {
    #[serde(default)]
    pub permissions: Permissions,
}

#[derive(Default, Deserialize)]
pub struct Permissions {
    #[serde(default)]
    pub ask: Vec<String>,
}

#[derive(Deserialize)]
pub struct SettingsError {
    pub path: String,
    pub message: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EffectiveSettings {
    pub available_models: Option<IgnoredAny>,
    pub denied_models: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub struct AppliedSettings {
    pub model: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct McpStatus {
    pub mcp_servers: Vec<ServerStatus>,
}

#[derive(Deserialize)]
pub struct ServerStatus {
    pub name: String,
    pub status: String,
    /// Absent unless it is connected.
    #[serde(default)]
    pub tools: Vec<ServerTool>,
}

#[derive(Deserialize)]
pub struct ServerTool {
    pub name: String,
}

#[derive(Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum System {
    /// Opens each turn, with the tools that the model is offered.
    Init { tools: Vec<String> },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum StreamEvent {
    MessageStart {
        message: ReplyStart,
    },
    ContentBlockDelta {
        delta: BlockDelta,
    },
    MessageDelta {
        delta: ReplyEnd,
        usage: ClosingUsage,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub struct ReplyStart {
    pub usage: OpeningUsage,
}

#[derive(Default, Deserialize)]
pub struct OpeningUsage {
    pub input_tokens: u64,
    pub cache_read_input_tokens: Option<u64>,
    pub cache_creation_input_tokens: Option<u64>,
}

/// Some providers give the input counts only here.
#[derive(Deserialize)]
pub struct ClosingUsage {
    pub output_tokens: u64,
    pub input_tokens: Option<u64>,
    pub cache_read_input_tokens: Option<u64>,
    pub cache_creation_input_tokens: Option<u64>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum BlockDelta {
    InputJsonDelta {},
    TextDelta {
        text: String,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub struct ReplyEnd {
    /// It may be null, but not missing.
    #[serde(deserialize_with = "Option::deserialize")]
    pub stop_reason: Option<StopReason>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    #[serde(alias = "model_context_window_exceeded")]
    MaxTokens,
    Refusal,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub struct Body {
    pub content: Content,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Content {
    Text(String),
    Blocks(Vec<Block>),
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Block {
    Text {
        text: String,
    },
    Thinking {
        thinking: String,
    },
    ToolUse {
        id: String,
        name: String,
        input: Value,
    },
    ToolResult {
        tool_use_id: String,
        content: Option<Content>,
        /// Absent from a success.
        #[serde(default)]
        is_error: bool,
    },
    #[serde(other)]
    Other,
}

/// How a turn ended.
#[derive(Deserialize)]
pub struct Outcome {
    pub subtype: String,
    pub is_error: bool,
    /// The subtype `success` has a result, even for a model's error. The others have errors.
    pub result: Option<String>,
    #[serde(default)]
    pub errors: Vec<String>,
    /// Absent when the turn ended before any request.
    #[serde(default)]
    pub model_usage_since_last_result: BTreeMap<String, ModelUsage>,
}

#[derive(Deserialize)]
pub struct ModelUsage {
    #[serde(rename = "costUSD")]
    pub cost_usd: f64,
}

impl Content {
    pub fn into_blocks(self) -> Vec<Block> {
        match self {
            Self::Text(text) => vec![Block::Text { text }],
            Self::Blocks(blocks) => blocks,
        }
    }

    /// The text blocks, one to a line.
    pub fn into_text(self) -> String {
        let texts = self
            .into_blocks()
            .into_iter()
            .filter_map(|block| match block {
                Block::Text { text } => Some(text),
                _ => None,
            });
        texts.collect::<Vec<_>>().join("\n")
    }
}
