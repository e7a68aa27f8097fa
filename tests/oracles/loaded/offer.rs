//! Starts a real tool against a scripted model, and reads which agents its first request offers.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use rolecall_tests::Sandbox;
use rolecall_tests::harness::{Harness, node, tools_folder};
use rolecall_tests::model::{ModelServer, Reply};
use serde_json::{Value, json};

use crate::recorder::Recorder;
use crate::{native_program, succeed};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    ClaudeCode,
    Codex,
    GeminiCli,
    KiloCode,
    Opencode,
    QwenCode,
}

/// A tool with the scripted model that it calls.
pub struct Connected {
    tool: Tool,
    server: Server,
}

enum Server {
    Model(ModelServer),
    Recorder(Recorder),
}

pub struct Request {
    pub bytes: usize,
    /// All that it says of each agent, by name.
    pub agents: BTreeMap<String, String>,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
            Self::GeminiCli => "gemini-cli",
            Self::KiloCode => "kilo-code",
            Self::Opencode => "opencode",
            Self::QwenCode => "qwen-code",
        }
    }

    pub fn connect(self, sandbox: &mut Sandbox) -> Connected {
        let server = match self {
            Self::Codex => Server::Recorder(Recorder::start(|_, _| {
                vec![json!({"type": "response.completed", "response": {"id": "r"}})]
            })),
            Self::GeminiCli => Server::Recorder(Recorder::start(|_, _| {
                let content = json!({"role": "model", "parts": [{"text": "Done."}]});
                vec![json!({"candidates": [{"content": content, "finishReason": "STOP"}]})]
            })),
            _ => Server::Model(ModelServer::start(|_| Reply::text("Done."))),
        };
        match &server {
            Server::Model(server) if self == Self::ClaudeCode => {
                Harness::ClaudeCode.install(sandbox, server)
            }
            Server::Model(server) => self.point_at(sandbox, &server.url()),
            Server::Recorder(server) => self.point_at(sandbox, &server.url()),
        }
        Connected { tool: self, server }
    }

    /// Makes the tool call the scripted model at `url`, and nothing else.
    pub fn point_at(self, sandbox: &mut Sandbox, url: &str) {
        match self {
            Self::ClaudeCode => unreachable!("its harness does that"),
            Self::Codex => connect_codex(sandbox, url),
            Self::GeminiCli => connect_gemini_cli(sandbox, url),
            Self::KiloCode => connect_layered(sandbox, url, "KILO"),
            Self::Opencode => connect_layered(sandbox, url, "OPENCODE"),
            Self::QwenCode => connect_qwen_code(sandbox, url),
        }
    }

    /// It lacks only the prompt.
    pub fn command(self, sandbox: &Sandbox) -> Command {
        let package = |path: &str| tools_folder().join("node_modules").join(path);
        let mut command = sandbox.program(match self {
            Tool::ClaudeCode => native_program("claude-code-", "claude"),
            Tool::Codex => native_program("codex-", "codex"),
            Tool::KiloCode => package("@kilocode/cli-linux-x64/bin/kilo"),
            Tool::Opencode => native_program("opencode-", "opencode"),
            Tool::GeminiCli | Tool::QwenCode => node(),
        });
        match self {
            Tool::ClaudeCode => command.arg("-p"),
            Tool::Codex => command.args(["exec", "--skip-git-repo-check"]),
            Tool::KiloCode | Tool::Opencode => command.args(["run", "--title", "any"]),
            Tool::GeminiCli => command
                .arg(package("@google/gemini-cli/bundle/gemini.js"))
                .args(["--model", "gemini-3-flash-preview", "-p"]),
            Tool::QwenCode => command
                .arg(package("@qwen-code/qwen-code/cli.js"))
                .arg("-p"),
        };
        command
    }

    /// The text before its list of agents and after it, and what begins each agent and ends its name.
    fn list_marks(self) -> [&'static str; 4] {
        const PLAIN_HEADING: &str = "Available agent types and the tools they have access to:";

        match self {
            Self::ClaudeCode => [
                "Available agent types for the Agent tool:",
                "\n\n",
                "\n- ",
                ": ",
            ],
            Self::Codex => ["Available roles:", "\0", "\n}\n", ": {"],
            Self::GeminiCli => [
                "<available_subagents>",
                "\n</available_subagents>",
                "\n  <subagent>\n    <name>",
                "</name>",
            ],
            Self::KiloCode | Self::Opencode => [PLAIN_HEADING, "\n\n", "\n- ", ": "],
            Self::QwenCode => [PLAIN_HEADING, "\n\n", "\n- **", "**: "],
        }
    }

    fn agents_in(self, request: &Value) -> BTreeMap<String, String> {
        let [heading, end, start, after_name] = self.list_marks();
        let Some(list) = text_after(request, heading) else {
            return BTreeMap::new();
        };
        let list = list.split(end).next().unwrap_or(list);
        let agent = |item: &str| {
            let (name, _) = item.trim_start().split_once(after_name)?;
            Some((name.to_owned(), format!("{start}{item}")))
        };
        list.split(start).filter_map(agent).collect()
    }
}

impl Connected {
    pub fn request(&self, sandbox: &Sandbox, folder: &Path) -> Request {
        // A prompt of its own tells this start's requests from earlier ones.
        let prompt = format!("prompt-{:04}", self.bodies().len());
        succeed(self.tool.command(sandbox).arg(&prompt).current_dir(folder));
        let of_this_start = self
            .bodies()
            .into_iter()
            .filter(|body| body.contains(&prompt));
        let body = of_this_start
            .max_by_key(String::len)
            .expect("the tool has called the model");
        Request {
            bytes: body.len(),
            agents: self.tool.agents_in(&serde_json::from_str(&body).unwrap()),
        }
    }

    fn bodies(&self) -> Vec<String> {
        match &self.server {
            Server::Model(server) => server
                .requests()
                .iter()
                .map(|it| it.body.to_string())
                .collect(),
            Server::Recorder(server) => server.requests(),
        }
    }
}

fn connect_codex(sandbox: &mut Sandbox, url: &str) {
    let settings = format!(
        r#"model = "gpt-6.2-sol"
        model_provider = "scripted"
        check_for_update_on_startup = false
        analytics.enabled = false
        features = {{ plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }}
        model_providers.scripted = {{ name = "scripted", base_url = "{url}/v1", env_key = "KEY", wire_api = "responses" }}
        "#
    );
    sandbox.write("~/.codex/config.toml", settings);
    sandbox.set_var("KEY", "scripted");
}

fn connect_gemini_cli(sandbox: &mut Sandbox, url: &str) {
    let settings = json!({"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}});
    sandbox.write("~/.gemini/settings.json", settings.to_string());
    sandbox.set_var("GOOGLE_GEMINI_BASE_URL", url);
    sandbox.set_var("GEMINI_API_KEY", "scripted");
    sandbox.set_var("GEMINI_CLI_TRUST_WORKSPACE", "true");
}

fn connect_qwen_code(sandbox: &mut Sandbox, url: &str) {
    let settings = json!({
        "security": {"auth": {"selectedType": "openai"}},
        "privacy": {"usageStatisticsEnabled": false},
        "general": {"enableAutoUpdate": false},
    });
    sandbox.write("~/.qwen/settings.json", settings.to_string());
    sandbox.set_var("OPENAI_BASE_URL", format!("{url}/v1"));
    sandbox.set_var("OPENAI_API_KEY", "scripted");
    sandbox.set_var("OPENAI_MODEL", "scripted");
}

/// `prefix` begins the names of the tool's variables.
fn connect_layered(sandbox: &mut Sandbox, url: &str, prefix: &str) {
    for name in ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS"] {
        sandbox.set_var(&format!("{prefix}_DISABLE_{name}"), "1");
    }
    sandbox.set_var("KILO_TELEMETRY_LEVEL", "off");
    sandbox.set_var("KILO_API_URL", url);
    // It tries to install its plugin package into each configuration folder.
    sandbox.set_var("npm_config_registry", url);
    let options = json!({"baseURL": format!("{url}/v1")});
    let provider =
        json!({"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"m": {}}});
    let settings = json!({
        "model": "scripted/m",
        "provider": {"scripted": provider},
        "agent": {"inline": {"description": "Is defined in a variable"}},
    });
    sandbox.set_var(&format!("{prefix}_CONFIG_CONTENT"), settings.to_string());
}

/// What follows `heading` in the first text of `value` that has it.
fn text_after<'a>(value: &'a Value, heading: &str) -> Option<&'a str> {
    match value {
        Value::String(text) => Some(text.split_once(heading)?.1),
        Value::Array(items) => items.iter().find_map(|item| text_after(item, heading)),
        Value::Object(entries) => entries.values().find_map(|item| text_after(item, heading)),
        _ => None,
    }
}
