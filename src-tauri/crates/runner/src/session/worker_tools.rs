//! The `sessions` and `spawn_agent` tools of a running session.

use std::sync::Arc;

use rolecall_formats::authority::Options;
use rolecall_formats::definition::{Capability, Reasoning, Workspace};
use rolecall_formats::keyword::Keyword;
use rolecall_library::{Project, Result};
use rolecall_sessions::records::{NewSession, Session, Sessions};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Turn;
use super::workers::{BUSY_PAUSE, Workers, outcome};
use crate::blocking;
use crate::tools::discovery::{self, Action};
use crate::tools::{AgentTool, ToolFuture, ToolSpec, explain, parse};

/// Each action beyond discovery, behind its capability, with the inputs that it takes.
const ACTIONS: [(Capability, Action, &[&str]); 5] = [
    (
        Capability::Spawn,
        Action {
            name: "spawn",
            help: "starts a subagent on `task` and returns its `sessionId` at once; you are told when it finishes",
        },
        &["agent", "task", "model", "reasoning", "tools", "workspace"],
    ),
    (
        Capability::Read,
        Action {
            name: "read",
            help: "a subagent's status, output and reports; waits for it unless `wait` is false",
        },
        &["sessionId", "wait"],
    ),
    (
        Capability::Message,
        Action {
            name: "message",
            help: "sends a subagent `text`, which it takes up after its current work",
        },
        &["sessionId", "text"],
    ),
    (
        Capability::Interrupt,
        Action {
            name: "interrupt",
            help: "stops a subagent and its own subagents",
        },
        &["sessionId"],
    ),
    (
        Capability::Report,
        Action {
            name: "report",
            help: "leaves `text` for the session that started you",
        },
        &["text"],
    ),
];

pub fn tools(
    project: &Project,
    session: &Session,
    workers: &Arc<Workers>,
) -> Vec<Arc<dyn AgentTool>> {
    let family = Arc::new(SessionFamily {
        project: project.clone(),
        session: session.clone(),
        workers: Arc::clone(workers),
    });
    let mut tools: Vec<Arc<dyn AgentTool>> = vec![Arc::new(SessionsTool(Arc::clone(&family)))];
    if session.can(Capability::Spawn) {
        tools.push(Arc::new(SpawnAgent(family)));
    }
    tools
}

struct SessionsTool(Arc<SessionFamily>);

struct SpawnAgent(Arc<SessionFamily>);

/// What a session needs in order to reach its parent and its Workers.
struct SessionFamily {
    project: Project,
    session: Session,
    workers: Arc<Workers>,
}

#[derive(Deserialize)]
struct Spawn {
    agent: Option<String>,
    task: String,
    #[serde(flatten)]
    options: Options,
}

#[derive(Deserialize)]
#[serde(
    tag = "action",
    rename_all = "snake_case",
    rename_all_fields = "camelCase"
)]
enum Request {
    Spawn(Spawn),
    Read {
        session_id: String,
        wait: Option<bool>,
    },
    Message {
        session_id: String,
        text: String,
    },
    Interrupt {
        session_id: String,
    },
    Report {
        text: String,
    },
    #[serde(other)]
    Discovery,
}

impl AgentTool for SessionsTool {
    fn spec(&self) -> ToolSpec {
        let session = &self.0.session;
        let held = ACTIONS.iter().filter(|(capability, ..)| {
            session.can(*capability)
                && (*capability != Capability::Report || session.parent_id.is_some())
        });
        let actions = [discovery::LIST, discovery::SEARCH]
            .into_iter()
            .chain(held.clone().map(|(_, action, _)| *action));
        discovery::spec(
            &actions.collect::<Vec<_>>(),
            properties(held.flat_map(|(.., inputs)| *inputs)),
        )
    }

    fn call(self: Arc<Self>, input: Value) -> ToolFuture {
        Box::pin(async move { self.0.perform(input).await.map_err(explain) })
    }
}

impl AgentTool for SpawnAgent {
    fn spec(&self) -> ToolSpec {
        ToolSpec {
            name: "spawn_agent".into(),
            description:
                "Hands a task to a subagent, waits, and returns its result. It can do no more than you can."
                    .into(),
            parameters: json!({"type": "object", "required": ["task"], "properties": properties(&["agent", "task"])}),
        }
    }

    fn call(self: Arc<Self>, input: Value) -> ToolFuture {
        Box::pin(async move {
            let worker = self
                .0
                .spawn(parse(input).map_err(explain)?)
                .await
                .map_err(explain)?;
            self.0.read(&worker.id, true).await.map_err(explain)
        })
    }
}

impl SessionFamily {
    async fn perform(&self, input: Value) -> Result<Value> {
        let Self {
            project,
            session,
            workers,
        } = self;
        let sessions = Sessions::new(project);
        match parse(input.clone())? {
            Request::Discovery => {
                let project = project.clone();
                blocking(move || discovery::discover(&project, input)).await
            }
            Request::Spawn(spawn) => {
                let worker = self.spawn(spawn).await?;
                Ok(
                    json!({"sessionId": worker.id, "effective": worker.grant.effective, "cut": worker.grant.cut}),
                )
            }
            Request::Read { session_id, wait } => {
                let worker =
                    sessions.authorize_descendant(session, Capability::Read, &session_id)?;
                self.read(&worker.id, wait.unwrap_or(true)).await
            }
            Request::Message { session_id, text } => {
                let worker =
                    sessions.authorize_descendant(session, Capability::Message, &session_id)?;
                Turn::new(&text).check()?;
                workers.send(&worker.id, text);
                Ok(json!({"sessionId": worker.id, "queued": true}))
            }
            Request::Interrupt { session_id } => {
                let worker =
                    sessions.authorize_descendant(session, Capability::Interrupt, &session_id)?;
                workers.interrupt(&worker.id);
                sessions.cancel(&worker.id)?;
                workers.collect(&worker.id).await;
                Ok(json!({"sessionId": worker.id, "status": sessions.get(&worker.id)?.status}))
            }
            Request::Report { text } => {
                Turn::new(&text).check()?;
                sessions.report_to_parent(session, &text)?;
                Ok(json!({"reported": true}))
            }
        }
    }

    async fn spawn(
        &self,
        Spawn {
            agent,
            task,
            options,
        }: Spawn,
    ) -> Result<Session> {
        Turn::new(&task).check()?;
        // Some models fill every input, with an empty text for one that they mean to leave out.
        let agent = agent.filter(|name| !name.is_empty());
        let new = NewSession {
            agent,
            parent: Some(self.session.id.clone()),
            options,
            by_agent: true,
        };
        let project = self.project.clone();
        let worker = blocking(move || Sessions::new(&project).create(new)).await?;
        self.workers.send(&worker.id, task);
        Ok(worker)
    }

    async fn read(&self, worker_id: &str, wait: bool) -> Result<Value> {
        let sessions = Sessions::new(&self.project);
        if wait && let Some(outcome) = self.workers.collect(worker_id).await {
            return Ok(outcome);
        }
        // Another session, or another process, may have set it going.
        while wait && sessions.is_running_within(worker_id)? {
            tokio::time::sleep(BUSY_PAUSE).await;
        }
        outcome(&self.project, &sessions.get(worker_id)?)
    }
}

fn properties<'a>(names: impl IntoIterator<Item = &'a &'a str>) -> Map<String, Value> {
    let text = |description: &str| json!({"type": "string", "description": description});
    let all = json!({
        "agent": text("The name of an agent. Leave it out for a subagent with no particular role"),
        "task": text("What to do, with everything needed to do it: the subagent sees nothing of this conversation"),
        "model": text("As provider/id. Leave it out to inherit"),
        "reasoning": {"type": "string", "enum": Reasoning::WORDS},
        "tools": {"type": "array", "items": {"type": "string"}, "description": "Narrows the subagent to these tools"},
        "workspace": {"type": "string", "enum": Workspace::WORDS},
        "sessionId": text("One of your subagents, or of theirs"),
        "wait": {"type": "boolean"},
        "text": {"type": "string"},
    });
    names
        .into_iter()
        .map(|&name| (name.to_owned(), all[name].clone()))
        .collect()
}
