//! The tools that Rolecall gives agents. Each is written once, and served to every runtime and to MCP clients.

pub mod discovery;
pub mod recording;

use std::pin::Pin;
use std::sync::Arc;

use rolecall_library::{Error, ErrorCode, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub trait AgentTool: Send + Sync {
    fn spec(&self) -> ToolSpec;
    fn call(self: Arc<Self>, input: Value) -> ToolFuture;
}

/// An error goes back to the agent as the call's result.
pub type ToolFuture = Pin<Box<dyn Future<Output = Result<Value, String>> + Send>>;

#[derive(Clone, Debug, Serialize)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// A JSON Schema of the input.
    pub parameters: Value,
}

impl ToolSpec {
    pub fn to_mcp(&self) -> rmcp::model::Tool {
        let schema = self.parameters.as_object().cloned().unwrap_or_default();
        rmcp::model::Tool::new(self.name.clone(), self.description.clone(), schema)
    }
}

pub fn parse<T: DeserializeOwned>(input: Value) -> Result<T> {
    serde_json::from_value(input)
        .map_err(|error| Error::new(ErrorCode::Usage, format!("invalid input: {error}")))
}

/// An error as one text, for an agent or a transcript.
pub fn explain(error: Error) -> String {
    match error.hint {
        Some(hint) => format!("{}; {hint}", error.message),
        None => error.message,
    }
}
