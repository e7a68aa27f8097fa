//! The tools with which agents record artifacts and read findings.

use std::path::Path;
use std::sync::Arc;

use rolecall_formats::contract::{
    LIST_FINDINGS, RECORD_ARTIFACT, REPORT_FINDING, REPORT_PATCH, recording_tool,
};
use rolecall_formats::kind::{Artifact, FINDING, PATCH, Schema};
use rolecall_library::{Project, Result};
use rolecall_sessions::artifacts::Ledger;
use rolecall_sessions::records::Session;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{AgentTool, ToolFuture, ToolSpec, explain, parse};
use crate::blocking;

/// Few enough that a runtime does not cut the answer short.
const FINDINGS_PER_CALL: usize = 50;

struct Tool {
    spec: ToolSpec,
    ledger: Arc<Ledger>,
    answer: fn(&Ledger, Value) -> Result<Value>,
}

/// A tool for each kind that the session may record, and those that its allowlist asks for by name.
pub fn tools(
    project: &Project,
    session: &Session,
    directory: &Path,
) -> Result<Vec<Arc<dyn AgentTool>>> {
    let ledger = Arc::new(Ledger::open(project, session, directory.to_owned())?);
    let is_listed = |name| {
        session
            .grant
            .effective
            .tools
            .iter()
            .flatten()
            .any(|tool| tool == name)
    };
    let mut tools: Vec<Arc<dyn AgentTool>> = Vec::new();
    let mut add = |spec, answer| {
        tools.push(Arc::new(Tool {
            spec,
            ledger: Arc::clone(&ledger),
            answer,
        }))
    };

    let mut own_kinds = Vec::new();
    for (kind, schema) in ledger.produces() {
        match recording_tool(kind) {
            REPORT_FINDING => add(finding_spec(schema), |ledger, data| {
                recorded(ledger.record(FINDING, "", data))
            }),
            REPORT_PATCH => {
                let spec = patch_spec(schema, ledger.captures_edits());
                add(spec, |ledger, data| {
                    recorded(ledger.record(PATCH, "", data))
                });
            }
            _ => own_kinds.push((kind.as_str(), schema.to_json_schema())),
        }
    }
    if !own_kinds.is_empty() || is_listed(RECORD_ARTIFACT) {
        add(artifact_spec(&own_kinds), record_artifact);
    }
    if ledger.is_in_run() || !ledger.produces().is_empty() || is_listed(LIST_FINDINGS) {
        add(list_spec(), list_findings);
    }
    Ok(tools)
}

/// An artifact as an agent sees it.
pub fn artifact_for_agent(artifact: &Artifact) -> Value {
    json!({"id": artifact.id, "kind": artifact.kind, "summary": artifact.summary, "data": artifact.data})
}

impl AgentTool for Tool {
    fn spec(&self) -> ToolSpec {
        self.spec.clone()
    }

    fn call(self: Arc<Self>, input: Value) -> ToolFuture {
        Box::pin(blocking(move || {
            (self.answer)(&self.ledger, input).map_err(explain)
        }))
    }
}

fn finding_spec(schema: &Schema) -> ToolSpec {
    let description = "Records one finding, and returns its id.".to_owned();
    ToolSpec {
        name: REPORT_FINDING.into(),
        description,
        parameters: schema.to_json_schema(),
    }
}

fn patch_spec(schema: &Schema, captures_edits: bool) -> ToolSpec {
    let mut description =
        "Records one patch. Leave out `finding_ids` for the findings that you were given."
            .to_owned();
    let mut parameters = schema.to_json_schema();
    parameters["required"] = if captures_edits {
        description +=
            " Leave out `diff` to record the edits that you have made, which is more reliable.";
        json!(["summary"])
    } else {
        json!(["summary", "diff"])
    };
    ToolSpec {
        name: REPORT_PATCH.into(),
        description,
        parameters,
    }
}

fn artifact_spec(kinds: &[(&str, Value)]) -> ToolSpec {
    let shapes: String = kinds
        .iter()
        .map(|(kind, schema)| format!("\n- {kind}: {schema}"))
        .collect();
    ToolSpec {
        name: RECORD_ARTIFACT.into(),
        description: format!(
            "Records one result, and returns its id. The kinds, each with its `data`:{shapes}"
        ),
        parameters: json!({
            "type": "object",
            "required": ["kind", "summary", "data"],
            "properties": {
                "kind": {"type": "string"},
                "summary": {"type": "string", "description": "The result in one line."},
                "data": {"type": "object", "additionalProperties": true, "description": "In the kind's shape."},
            },
        }),
    }
}

fn list_spec() -> ToolSpec {
    let offset =
        json!({"type": "integer", "minimum": 0, "description": "How many findings to pass over."});
    ToolSpec {
        name: LIST_FINDINGS.into(),
        description: format!("Lists the findings recorded so far, {FINDINGS_PER_CALL} at a time."),
        parameters: json!({"type": "object", "properties": {"offset": offset}}),
    }
}

fn record_artifact(ledger: &Ledger, input: Value) -> Result<Value> {
    let text = |key| input[key].as_str().unwrap_or_default();
    recorded(ledger.record(text("kind"), text("summary"), input["data"].clone()))
}

fn recorded(id: Result<String>) -> Result<Value> {
    Ok(json!({"id": id?}))
}

fn list_findings(ledger: &Ledger, input: Value) -> Result<Value> {
    #[derive(Deserialize)]
    struct Input {
        offset: Option<usize>,
    }

    let Input { offset } = parse(input)?;
    let findings = ledger.findings()?;
    let page = findings
        .iter()
        .skip(offset.unwrap_or_default())
        .take(FINDINGS_PER_CALL);
    Ok(
        json!({"total": findings.len(), "findings": page.map(artifact_for_agent).collect::<Value>()}),
    )
}
