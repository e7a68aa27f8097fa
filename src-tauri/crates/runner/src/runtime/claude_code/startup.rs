//! The control requests before the first prompt, which check that Claude Code runs as it was asked to.

use rolecall_formats::authority::Allowlist;
use rolecall_formats::definition::Reasoning;
use rolecall_library::sources::catalog::Model;
use serde_json::{Result, Value, from_value, json};

use super::messages::{Initialized, LoadedSettings, McpStatus, ModelInfo, Response};
use super::settings::Settings;
use super::tools;
use crate::offer::OWN_SERVER;
use crate::runtime::{Launch, Signal};

const INITIALIZE: &str = "initialize";
const GET_SETTINGS: &str = "get_settings";
const MCP_STATUS: &str = "mcp_status";
const APPLY_SETTINGS: &str = "apply_flag_settings";
const INTERRUPT: &str = "interrupt";

pub struct Startup {
    settings: Settings,
    /// The user's, the project's and the administrator's.
    pub ask_rules: Vec<String>,
    model: Option<String>,
    tools: Allowlist,
    skills: Vec<String>,
    servers: Vec<String>,
    has_own_tools: bool,
}

impl Startup {
    pub fn new(launch: &Launch, skills: Vec<String>, settings: Settings) -> Self {
        let servers = launch.mcp_servers.iter().map(|server| server.name.clone());
        Self {
            ask_rules: settings.ask.clone(),
            settings,
            model: launch.model.clone(),
            tools: launch.tools.clone(),
            skills,
            servers: servers.collect(),
            has_own_tools: !launch.own_tools.is_empty(),
        }
    }

    pub fn greeting(&self) -> Value {
        let servers = Vec::from_iter(self.has_own_tools.then_some(OWN_SERVER));
        control(json!({"subtype": INITIALIZE, "sdkMcpServers": servers, "skills": self.skills}))
    }

    pub fn read_response(&mut self, response: Response) -> Result<Vec<Signal>> {
        let (request, data) = match response {
            Response::Success {
                request_id,
                response,
            } => (request_id, response),
            Response::Error { request_id, .. } if request_id == INTERRUPT => return Ok(Vec::new()),
            Response::Error { error, .. } => return Ok(vec![Signal::Unable(error)]),
        };
        Ok(match request.as_str() {
            INITIALIZE => {
                let Initialized { models } = from_value(data)?;
                let mut signals = vec![Signal::Models(models.iter().map(read_model).collect())];
                signals.extend(self.settings.notices.drain(..).map(Signal::notice));
                signals.push(Signal::Send(control(json!({"subtype": GET_SETTINGS}))));
                signals
            }
            GET_SETTINGS => vec![self.check_settings(from_value(data)?)],
            MCP_STATUS => self.hide_mcp_tools(from_value(data)?),
            APPLY_SETTINGS => vec![Signal::Ready],
            _ => Vec::new(),
        })
    }

    fn check_settings(&mut self, loaded: LoadedSettings) -> Signal {
        let (own, managed): (Vec<_>, Vec<_>) =
            (loaded.sources.into_iter()).partition(|it| it.source == "flagSettings");
        // For one invalid value Claude Code drops the whole file, and with it every rule.
        if own.is_empty() {
            let errors = loaded.errors.iter();
            let errors = errors.map(|error| format!("`{}`: {}", error.path, error.message));
            let errors = errors.collect::<Vec<_>>().join("; ");
            return Signal::Unable(format!(
                "your or the project's settings have an invalid value: {errors}"
            ));
        }
        for source in managed {
            self.ask_rules.extend(source.settings.permissions.ask);
        }

        // Claude Code takes another model in place of one that the settings rule out.
        let effective = loaded.effective;
        let limits_models =
            effective.available_models.is_some() || effective.denied_models.is_some();
        if let Some(wanted) = self.model.as_ref().filter(|_| limits_models)
            && !loaded
                .applied
                .model
                .contains(wanted.trim_start_matches("anthropic/"))
        {
            return Signal::Unable(format!("its settings do not allow the model `{wanted}`"));
        }

        if self.servers.is_empty() {
            Signal::Ready
        } else {
            ask_for_mcp_status()
        }
    }

    /// `--tools` does not cover MCP tools, and their names are known only once each server has connected.
    fn hide_mcp_tools(&mut self, McpStatus { mcp_servers }: McpStatus) -> Vec<Signal> {
        let mut statuses = mcp_servers;
        statuses.retain(|server| server.name != OWN_SERVER);
        if statuses.iter().any(|server| server.status == "pending") {
            return vec![ask_for_mcp_status()];
        }
        let mut signals = Vec::new();
        for name in &self.servers {
            let problem = match statuses.iter().find(|server| server.name == *name) {
                Some(server) if server.status == "connected" => continue,
                Some(server) => format!("is not connected: {}", server.status),
                None => {
                    "was not started: Claude Code cannot read its entry, or is set to refuse it."
                        .into()
                }
            };
            signals.push(Signal::notice(format!("The MCP server `{name}` {problem}")));
        }
        for server in &statuses {
            let offered = server.tools.iter();
            let offered = offered.map(|tool| tools::mcp_tool(&server.name, &tool.name));
            let hidden = offered.filter(|tool| !self.tools.allows(tool));
            self.settings.deny.extend(hidden);
        }
        let settings = json!({"permissions": self.settings.to_json()["permissions"]});
        let request = json!({"subtype": APPLY_SETTINGS, "settings": settings});
        signals.push(Signal::Send(control(request)));
        signals
    }
}

pub fn interrupt() -> Value {
    control(json!({"subtype": INTERRUPT}))
}

fn ask_for_mcp_status() -> Signal {
    Signal::SendSoon(control(json!({"subtype": MCP_STATUS})))
}

/// Only one request of a kind is open at a time, so its kind serves as its id.
fn control(request: Value) -> Value {
    json!({"type": "control_request", "request_id": request["subtype"], "request": request})
}

fn read_model(model: &ModelInfo) -> Model {
    let off = (model.supports_thinking_off != Some(false)).then_some(Reasoning::Off);
    let levels = model.supported_effort_levels.iter();
    let levels = levels.filter_map(|level| level.parse().ok());
    let id = format!("anthropic/{}", model.resolved_model);
    Model::from_runtime(id, off.into_iter().chain(levels).collect())
}
