//! Writes a definition as another tool's agent file, with the closest restriction that tool has.

mod authority;
mod file;
pub mod gemini_overrides;
mod merge;
mod opencode;
pub mod opencode_merge;
mod prose;
mod selection;
mod switches;

use serde_json::{Map, Value};

use super::{Disposition, Effect, FieldFate};
use crate::definition::{Definition, Reasoning, Workspace};
use crate::foreign::dialect::{Curb, Dialect, Meaning};
use crate::format::Tool;
use crate::name;

/// The tools that can be exported to. Pi reads Rolecall's own files.
pub const TARGETS: [Tool; 6] = [
    Tool::ClaudeCode,
    Tool::Codex,
    Tool::Cursor,
    Tool::GeminiCli,
    Tool::GithubCopilot,
    Tool::Opencode,
];

const MILLISECONDS_A_MINUTE: u64 = 60_000;

#[derive(Debug, Clone)]
pub struct Export {
    pub text: String,
    pub fields: Vec<FieldFate>,
    /// What the agent could do in the target that its definition does not allow.
    pub gains: Vec<String>,
}

/// What the target will call the agent, which is also safe as a file name. `None` when nothing portable is left.
pub fn target_name(name: &str, target: Tool) -> Option<String> {
    let portable = name::derive(name)?;
    Some(if target == Tool::GeminiCli {
        portable.replace('.', "-")
    } else {
        portable
    })
}

/// `name` is the definition's [`target_name`].
pub fn export(definition: &Definition, name: &str, target: Tool) -> Export {
    let mut builder = Builder {
        definition,
        target,
        dialect: Dialect::of(target),
        header: Map::new(),
        fields: Vec::new(),
        gains: Vec::new(),
    };
    builder.name(name);
    // Restrictions stand above the description, so that a reader that stumbles on prose has them already.
    builder.authority();
    builder.isolation();
    builder.budgets();
    builder.model();
    builder.effort();
    builder.contracts();
    builder.description();
    let instructions = builder.instructions();
    let Builder {
        header,
        mut fields,
        gains,
        ..
    } = builder;
    fields.shrink_to_fit();
    Export {
        text: file::write(target, header, &instructions),
        fields,
        gains,
    }
}

struct Builder<'a> {
    definition: &'a Definition,
    target: Tool,
    dialect: &'static Dialect,
    header: Map<String, Value>,
    fields: Vec<FieldFate>,
    gains: Vec<String>,
}

impl Builder<'_> {
    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.header.insert(key.to_owned(), value.into());
    }

    /// Writes the target's word for `curb`, if it has one.
    fn curb(&mut self, curb: Curb) {
        if let Some((key, word)) = self.dialect.mode(curb) {
            self.set(key, word.parse::<bool>().map_or(word.into(), Value::from));
        }
    }

    fn has_fate(&self, source_field: &str) -> bool {
        self.fields
            .iter()
            .any(|fate| fate.source_field == source_field)
    }

    /// Records that the target cannot hold the agent to `source_field`.
    fn gain(&mut self, source_field: &'static str, gains: Vec<String>) {
        let detail = format!(
            "{} cannot enforce it: the agent gains {}",
            self.target.title(),
            gains.join(", ")
        );
        self.fields.push(
            FieldFate::new(source_field, Disposition::Incompatible, detail).with(Effect::Loosened),
        );
        self.gains.extend(gains);
    }

    /// Writes `value` under the target's key for `meaning`, or else reports it as lost.
    fn carry(
        &mut self,
        source_field: &'static str,
        meaning: Meaning,
        value: Option<Value>,
        loss: Effect,
    ) {
        let fate = match self.dialect.key(meaning).zip(value) {
            Some((key, value)) => {
                self.set(key, value.clone());
                FieldFate::kept(source_field, key).now(value)
            }
            None => FieldFate::dropped(
                source_field,
                format!("{} has no equivalent", self.target.title()),
            )
            .with(loss),
        };
        self.fields.push(fate);
    }

    fn name(&mut self, name: &str) {
        // OpenCode goes by the file's name. So does Cursor without this key, where it would keep the quotes.
        if self.target != Tool::Opencode && (self.target != Tool::Cursor || file::is_plain(name)) {
            self.set("name", name);
        }
        if self.dialect.built_ins.contains(&name) {
            return self.gain(
                "name",
                vec![format!("the place of the built-in agent {name}")],
            );
        }
        self.fields.push(if name == self.definition.name {
            FieldFate::kept("name", "name")
        } else {
            FieldFate::mapped("name", "name", "made valid for the target")
                .now(name)
                .with(Effect::Altered)
        });
    }

    fn isolation(&mut self) {
        match self.definition.workspace {
            Some(Workspace::NewWorktree) => {
                self.carry(
                    "workspace",
                    Meaning::Isolation,
                    Some("worktree".into()),
                    Effect::Loosened,
                );
            }
            Some(_) => self.fields.push(FieldFate::dropped(
                "workspace",
                "it works where its caller does",
            )),
            None => {}
        }
    }

    fn budgets(&mut self) {
        if let Some(turns) = self.definition.max_iterations {
            self.carry(
                "maxIterations",
                Meaning::TurnBudget,
                Some(turns.into()),
                Effect::Loosened,
            );
        }
        if let Some(timeout) = self.definition.timeout {
            let minutes = (timeout / MILLISECONDS_A_MINUTE).max(1);
            self.carry(
                "timeout",
                Meaning::TimeBudget,
                Some(minutes.into()),
                Effect::Loosened,
            );
        }
    }

    fn model(&mut self) {
        let Some(model) = self.definition.model.as_deref() else {
            return;
        };
        let id = match model.split_once('/') {
            Some(_) if self.target == Tool::Opencode => Some(model),
            Some((provider, id)) if self.dialect.providers.contains(&provider) => Some(id),
            _ => None,
        };
        self.carry(
            "model",
            Meaning::Model,
            id.map(Value::from),
            Effect::Altered,
        );
    }

    fn effort(&mut self) {
        let Some(level) = self.definition.reasoning else {
            return;
        };
        let word = if level == Reasoning::Off {
            "none"
        } else {
            level.as_str()
        };
        let word = self.dialect.efforts.contains(&word).then(|| word.into());
        self.carry("reasoning", Meaning::Effort, word, Effect::Altered);
    }

    fn contracts(&mut self) {
        let Definition {
            produces,
            consumes,
            mutates_worktree,
            ..
        } = self.definition;
        let declared = [
            ("produces", produces.is_some()),
            ("consumes", consumes.is_some()),
            ("mutatesWorktree", mutates_worktree.is_some()),
        ];
        for (key, _) in declared.into_iter().filter(|(_, is_declared)| *is_declared) {
            self.fields.push(
                FieldFate::dropped(key, "only Rolecall's workflows use it").with(Effect::Altered),
            );
        }
    }
}
