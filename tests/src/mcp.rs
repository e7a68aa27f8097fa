//! The official MCP SDK's client, connected to `rolecall mcp`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::Value;

use crate::harness::{node, tools_folder};
use crate::{Sandbox, binary};

pub struct McpClient {
    /// The server's answer to `tools/list`.
    pub tools: Value,
    client: Child,
    answers: BufReader<ChildStdout>,
}

impl McpClient {
    pub fn connect(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.program(node());
        command
            .arg(tools_folder().join("mcp-client.mjs"))
            .arg(binary("rolecall"))
            .arg("mcp");
        let mut client = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("node starts");
        let answers = BufReader::new(client.stdout.take().expect("it is piped"));
        let mut connected = Self {
            tools: Value::Null,
            client,
            answers,
        };
        connected.tools = connected.read()["tools"].take();
        connected
    }

    /// Calls the `sessions` tool.
    pub fn call(&mut self, input: Value) -> Value {
        writeln!(self.client.stdin.as_ref().expect("it is piped"), "{input}")
            .expect("the client is running");
        self.read()
    }

    fn read(&mut self) -> Value {
        let mut line = String::new();
        self.answers
            .read_line(&mut line)
            .expect("the client's output is text");
        serde_json::from_str(&line).expect("the client answers")
    }
}

impl Drop for McpClient {
    /// Waiting closes the client's input, at which it closes the server's.
    fn drop(&mut self) {
        self.client.wait().ok();
    }
}
