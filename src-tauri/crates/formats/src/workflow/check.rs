//! Reads a workflow file, and checks that its agents' contracts fit together.

use serde::Serialize;
use ts_rs::TS;

use super::{MAX_STEPS, Plan, Workflow};
use crate::contract::Contract;
use crate::definition::Definition;
use crate::diagnostic::{Diagnostic, Report, Severity};
use crate::kind::Kinds;
use crate::native::fields::Fields;
use crate::native::openwaggle::portable_name;
use crate::source::{self, MAX_FILE_BYTES, Position};
use crate::yaml::{self, Node};

crate::codes! {
    /// A workflow step names an agent that is unknown, invalid or switched off.
    UNUSABLE_AGENT = Error "unusable-agent";
    /// A workflow step consumes a kind that no earlier step produces.
    NO_PRODUCER = Error "no-producer";
}

/// As much as could be made of a workflow file, so that a faulty one can still be shown and edited.
#[derive(Debug, Clone, Default)]
pub struct Checked {
    pub workflow: Workflow,
    pub plan: Plan,
    /// The known kinds, and those that the workflow's agents declare.
    pub kinds: Kinds,
    pub diagnostics: Vec<WorkflowDiagnostic>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct WorkflowDiagnostic {
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
    /// The index of the step that it is about.
    pub step: Option<usize>,
    /// The key whose whole value it is about.
    pub key: Option<String>,
}

impl From<Diagnostic> for WorkflowDiagnostic {
    fn from(diagnostic: Diagnostic) -> Self {
        Self {
            diagnostic,
            step: None,
            key: None,
        }
    }
}

/// Why a name gives no agent.
#[derive(Debug, Clone)]
pub struct Unusable {
    pub message: String,
    pub hint: String,
}

impl Checked {
    pub fn unreadable(diagnostic: Diagnostic) -> Self {
        Self {
            diagnostics: vec![diagnostic.into()],
            ..Self::default()
        }
    }

    pub fn is_valid(&self) -> bool {
        !self
            .diagnostics
            .iter()
            .any(|found| found.diagnostic.is_error())
    }
}

/// Checks a file's bytes. `resolve` is asked for each step's agent, in order.
pub fn check(
    bytes: &[u8],
    kinds: Kinds,
    resolve: impl FnMut(&str) -> Result<Definition, Unusable>,
) -> Checked {
    if bytes.len() > MAX_FILE_BYTES {
        return Checked::unreadable(source::too_large("the file", MAX_FILE_BYTES));
    }
    let source::Decoded { text, problem, .. } = source::decode(bytes);
    let root = match problem.map_or_else(
        || yaml::parse(&text, 0..text.len()),
        |problem| Err(problem.into()),
    ) {
        Ok(root) => root,
        Err(problem) => return Checked::unreadable(*problem),
    };
    let mut report = Report::new(&text);
    let (workflow, offsets) = read(&root, &mut report).unwrap_or_default();
    let agents: Vec<_> = workflow
        .steps
        .iter()
        .map(String::as_str)
        .map(resolve)
        .collect();
    let contracts = agents
        .iter()
        .map(|agent| agent.as_ref().map(Contract::of).unwrap_or_default());
    let plan = Plan::link(workflow.steps.iter().cloned().zip(contracts));

    let keyed = |diagnostic| WorkflowDiagnostic {
        key: key_at(&diagnostic, &root, &text),
        ..diagnostic.into()
    };
    let of_file = report.finish().into_iter().map(keyed);
    let mut checked = Checked {
        workflow,
        plan,
        kinds,
        diagnostics: of_file.collect(),
    };
    agents
        .iter()
        .flatten()
        .for_each(|agent| checked.kinds.learn(agent));
    for (step, offset) in offsets.into_iter().enumerate() {
        for problem in check_step(step, &agents, &checked) {
            let diagnostic = problem.at(Position::of(&text, offset));
            checked.diagnostics.push(WorkflowDiagnostic {
                step: Some(step),
                ..diagnostic.into()
            });
        }
    }
    checked
}

/// The workflow, and where each of its steps is written.
fn read(root: &Node, report: &mut Report<'_>) -> Option<(Workflow, Vec<usize>)> {
    const KEYS: &[&str] = &["name", "description", "steps"];

    let mut fields = Fields::new("a workflow", root, report)?;
    fields.require(KEYS);
    fields.reject_unknown(KEYS);
    let name = portable_name(&mut fields).unwrap_or_default();
    let description = fields.text("description", usize::MAX).unwrap_or_default();
    let (steps, offsets) = steps(&mut fields).unwrap_or_default().into_iter().unzip();
    Some((
        Workflow {
            name,
            description,
            steps,
        },
        offsets,
    ))
}

fn steps(fields: &mut Fields<'_, '_>) -> Option<Vec<(String, usize)>> {
    let items = fields.list("steps", MAX_STEPS)?;
    if items.is_empty() {
        let hint = format!("list 1 to {MAX_STEPS} agents by name");
        return fields.invalid(
            fields.get("steps")?,
            "a workflow needs at least one step",
            hint,
        );
    }
    let step = |item: &Node| match item.as_str().map(str::trim) {
        Some(name) if !name.is_empty() => Some((name.to_owned(), item.span.start)),
        _ => fields.invalid(
            item,
            "a step must be the name of an agent",
            "write it as `- code-reviewer`",
        ),
    };
    Some(items.iter().filter_map(step).collect())
}

fn key_at(diagnostic: &Diagnostic, root: &Node, text: &str) -> Option<String> {
    let offset = Position {
        line: diagnostic.line,
        column: diagnostic.column,
    }
    .offset_in(text);
    root.as_map()?
        .iter()
        .find(|entry| entry.value.span.start == offset)
        .map(|entry| entry.key.clone())
}

fn check_step(
    index: usize,
    agents: &[Result<Definition, Unusable>],
    checked: &Checked,
) -> Vec<Diagnostic> {
    let definition = match &agents[index] {
        Ok(definition) => definition,
        Err(Unusable { message, hint }) => {
            return vec![Diagnostic::new(&UNUSABLE_AGENT, message).with_hint(hint)];
        }
    };
    let mut problems = Vec::new();
    for disagreement in checked.kinds.check(definition) {
        let message = format!(
            "in `{}`, {}",
            definition.name, disagreement.diagnostic.message
        );
        problems.push(Diagnostic {
            message,
            ..disagreement.diagnostic.with_severity(Severity::Error)
        });
    }
    // An unusable agent may well be the missing producer, and it has its own diagnostic.
    if agents[..index].iter().all(Result::is_ok) {
        problems.extend(missing_producers(index, &checked.plan));
    }
    problems
}

fn missing_producers(index: usize, plan: &Plan) -> impl Iterator<Item = Diagnostic> {
    let step = &plan.steps[index];
    step.consumes.iter().filter_map(move |consumes| {
        let (agent, kind) = (&step.agent, &consumes.kind);
        let hint = match plan
            .steps
            .iter()
            .position(|other| other.produces.contains(kind))
        {
            Some(producer) if producer < index => return None,
            Some(producer) if producer > index => {
                format!("move it after `{}`", plan.steps[producer].agent)
            }
            _ => format!("add an agent that produces `{kind}` before it"),
        };
        let message = format!("`{agent}` consumes `{kind}`, which no earlier step produces");
        Some(Diagnostic::new(&NO_PRODUCER, message).with_hint(hint))
    })
}
