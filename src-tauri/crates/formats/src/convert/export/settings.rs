//! The model, the effort, the budgets and the other settings of an exported agent.

use serde_json::Value;

use super::Writer;
use crate::agent::{Keyed, Setting};
use crate::convert::{Effect, FieldFate};
use crate::definition::{Reasoning, Workspace};
use crate::foreign::vocabulary::Meaning;

impl Writer<'_> {
    pub(super) fn write_setting(&mut self, Keyed { key, value }: &Keyed<Setting>) {
        use Effect::{Altered, Loosened, Narrowed};

        let vocabulary = &self.target.profile().vocabulary;
        let dropped = |detail| FieldFate::dropped(key.clone(), detail);
        let fate = match value {
            Setting::Model { written, .. } if self.agent.format == self.target.format() => {
                self.carry(key, Meaning::Model, Some(written.as_str()), Altered)
            }
            Setting::Model { id, .. } => {
                let model = id.as_deref().and_then(|id| vocabulary.spell_model(id));
                self.carry(key, Meaning::Model, model, Altered)
            }
            Setting::Effort { level, .. } => {
                let word = level.map(|it| {
                    if it == Reasoning::Off {
                        "none"
                    } else {
                        it.as_str()
                    }
                });
                self.carry(
                    key,
                    Meaning::Effort,
                    word.filter(|it| vocabulary.efforts.contains(it)),
                    Altered,
                )
            }
            Setting::MaxTurns(turns) => self.carry(key, Meaning::TurnBudget, *turns, Loosened),
            Setting::TimeLimit(limit) => {
                let in_its_unit = limit.map(|limit| (limit / vocabulary.time_unit).max(1));
                self.carry(key, Meaning::TimeBudget, in_its_unit, Loosened)
            }
            Setting::Workspace(Workspace::NewWorktree) => {
                self.carry(key, Meaning::Isolation, Some("worktree"), Loosened)
            }
            Setting::Workspace(_) => dropped("it works where its caller does"),
            Setting::PreloadedSkills(skills) => self.carry(
                key,
                Meaning::PreloadedSkills,
                Some(skills.as_slice()),
                Narrowed,
            ),
            Setting::Contract => dropped("only Rolecall's workflows use it").with(Altered),
            Setting::DefaultBudget(_) | Setting::Role | Setting::Guard => {
                self.no_equivalent(key).with(Loosened)
            }
            Setting::Remote
            | Setting::Hooks
            | Setting::Memory
            | Setting::AddedServers
            | Setting::Grant => {
                dropped("it adds authority, so it is not carried across").with(Narrowed)
            }
            Setting::InheritedModel | Setting::EveryTool | Setting::NoEffect => {
                dropped("it changes nothing here")
            }
            Setting::Other => self.no_equivalent(key),
        };
        self.record(fate);
    }

    /// Writes `value` under the target's key for `meaning`. Without either, the setting is lost.
    fn carry(
        &mut self,
        source_field: &str,
        meaning: Meaning,
        value: Option<impl Into<Value>>,
        loss: Effect,
    ) -> FieldFate {
        let key = self.target.profile().vocabulary.key(meaning);
        let Some((key, value)) = key.zip(value.map(Into::<Value>::into)) else {
            return self.no_equivalent(source_field).with(loss);
        };
        self.set(key, value.clone());
        FieldFate::kept(source_field.to_owned(), key).now(value)
    }

    fn no_equivalent(&self, source_field: &str) -> FieldFate {
        FieldFate::dropped(
            source_field.to_owned(),
            format!("{} has no equivalent", self.target.title()),
        )
    }
}
