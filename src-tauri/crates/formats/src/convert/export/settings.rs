//! The model, the effort, the budgets and the other settings of an exported agent.

use serde_json::Value;

use super::Writer;
use crate::agent::{Keyed, Setting};
use crate::convert::models::{Choice, Models};
use crate::convert::{Cause, Disposition, FieldFate};
use crate::definition::{Reasoning, Workspace};
use crate::foreign::vocabulary::Meaning;
use crate::keyword::Keyword;

impl Writer<'_> {
    pub(super) fn write_settings(&mut self, models: &Models) {
        // Some tools take the effort as part of the model, so that is written first.
        let is_effort = |it: &&Keyed<Setting>| matches!(it.value, Setting::Effort { .. });
        let is_model = |it: &Keyed<Setting>| matches!(it.value, Setting::Model { .. });
        let mut settings: Vec<_> = self.agent.settings.iter().collect();
        let effort = settings.iter().position(is_effort);
        if let Some((effort, model)) = effort.zip(settings.iter().position(|it| is_model(it))) {
            settings.swap(effort, model.max(effort));
        }
        for setting in settings {
            let fate = self.write_setting(setting, models);
            self.record(fate);
        }
        self.account_for_default_budget();
    }

    fn write_setting(
        &mut self,
        Keyed { key, value }: &Keyed<Setting>,
        models: &Models,
    ) -> FieldFate {
        let vocabulary = &self.target.profile().vocabulary;
        let dropped = |detail| FieldFate::dropped(key.clone(), detail);
        let lost = |writer: &Self, cause| writer.no_equivalent(key).because(cause).about([key]);
        let (meaning, value, cause): (_, Option<Value>, _) = match value {
            Setting::Model { written, id } => {
                return self.write_model(key, written, id.as_deref(), models);
            }
            Setting::Effort { written, level } => return self.write_effort(key, written, *level),
            Setting::PreloadedSkills(skills) => return self.write_preloaded_skills(key, skills),
            Setting::MaxTurns(turns) => (
                Meaning::TurnBudget,
                turns.map(Into::into),
                Cause::BudgetLost,
            ),
            Setting::TimeLimit(limit) => {
                let in_its_unit = limit.map(|limit| (limit / vocabulary.time_unit).max(1).into());
                (Meaning::TimeBudget, in_its_unit, Cause::BudgetLost)
            }
            Setting::Workspace(Workspace::NewWorktree) => (
                Meaning::Isolation,
                Some("worktree".into()),
                Cause::GuardLost,
            ),
            Setting::Temperature(degree) => (
                Meaning::Temperature,
                Some((*degree).into()),
                Cause::KeyDropped,
            ),
            Setting::Workspace(_) => return dropped("it works where its caller does"),
            Setting::Contract => {
                return dropped("only Rolecall's workflows use it").because(Cause::ContractLost);
            }
            Setting::DefaultBudget(_) if self.is_same_format() => {
                return dropped("it changes nothing here");
            }
            Setting::DefaultBudget(budget) => {
                let fate = self.no_equivalent(key).because(Cause::BudgetLost);
                return fate.about([format!("the default of {budget}")]);
            }
            Setting::Role | Setting::Guard => return lost(self, Cause::GuardLost),
            Setting::Remote
            | Setting::Hooks
            | Setting::Memory
            | Setting::AddedServers
            | Setting::Grant => {
                let fate = dropped("it adds permissions, so it is not carried across");
                return fate.because(Cause::GrantLost).about([key]);
            }
            Setting::InheritedModel | Setting::EveryTool | Setting::NoEffect => {
                return dropped("it changes nothing here");
            }
            Setting::OmitsContext | Setting::Other => return lost(self, Cause::KeyDropped),
        };
        let carried = value.and_then(|value| self.carry(key, meaning, value));
        carried.unwrap_or_else(|| lost(self, cause))
    }

    fn write_model(
        &mut self,
        key: &str,
        written: &str,
        id: Option<&str>,
        models: &Models,
    ) -> FieldFate {
        let carried = match models.choose(self.agent.format, written, id, self.target) {
            Some(Choice::Same(model)) => self.carry(key, Meaning::Model, model),
            Some(Choice::Newest(model)) => {
                let fate = self.carry(key, Meaning::Model, model);
                fate.map(|fate| fate.resolved_alias(written, model))
            }
            None => None,
        };
        carried.unwrap_or_else(|| {
            let detail = format!("{} has no model for {written}", self.target.title());
            let fate = FieldFate::dropped(key.to_owned(), detail).was(written);
            fate.because(Cause::ModelLost).about([written])
        })
    }

    fn write_effort(&mut self, key: &str, written: &str, level: Option<Reasoning>) -> FieldFate {
        let word = |level: Reasoning| match level {
            Reasoning::Off => "none",
            _ => level.as_str(),
        };
        let efforts = self.target.profile().vocabulary.efforts;
        let offered = Reasoning::ALL
            .iter()
            .filter(|&&it| efforts.contains(&word(it)));
        let nearest =
            level.and_then(|level| offered.min_by_key(|&&it| (it as u8).abs_diff(level as u8)));
        let carried = nearest.and_then(|&nearest| {
            let target_key = self.target.adapter().write_effort(self, word(nearest))?;
            let fate = FieldFate::kept(key.to_owned(), target_key).now(word(nearest));
            if Some(nearest) == level {
                return Some(fate);
            }
            let change = format!("{written} → {}", word(nearest));
            Some(
                fate.saying(change.clone())
                    .because(Cause::EffortChanged)
                    .about([change]),
            )
        });
        carried.unwrap_or_else(|| self.no_equivalent(key).because(Cause::EffortLost))
    }

    fn write_preloaded_skills(&mut self, key: &str, skills: &[String]) -> FieldFate {
        self.carry(key, Meaning::PreloadedSkills, skills)
            .unwrap_or_else(|| {
                let detail = format!(
                    "{} does not preload {}",
                    self.target.title(),
                    skills.join(", ")
                );
                let fate = FieldFate::dropped(key.to_owned(), detail);
                fate.because(Cause::SkillsLost).about(skills)
            })
    }

    /// A target with a default budget stops an agent that could go on in its own tool.
    fn account_for_default_budget(&mut self) {
        let profile = self.target.profile();
        let Some(budget) = profile
            .behavior
            .default_budget
            .filter(|_| !self.is_same_format())
        else {
            return;
        };
        let is_set = |meaning| {
            profile
                .vocabulary
                .key(meaning)
                .and_then(|key| self.get(key))
                .is_some()
        };
        if !is_set(Meaning::TurnBudget) || !is_set(Meaning::TimeBudget) {
            let detail = format!("{}'s default is {budget}", profile.title);
            let fate = FieldFate::new("$default", Disposition::Defaulted, detail);
            self.record(fate.because(Cause::BudgetAdded).about([budget]));
        }
    }

    /// Writes `value` under the target's key for `meaning`, and returns that key, if it has one.
    pub fn set_by_meaning(
        &mut self,
        meaning: Meaning,
        value: impl Into<Value>,
    ) -> Option<&'static str> {
        let key = self.target.profile().vocabulary.key(meaning)?;
        self.set(key, value);
        Some(key)
    }

    fn carry(
        &mut self,
        source_field: &str,
        meaning: Meaning,
        value: impl Into<Value>,
    ) -> Option<FieldFate> {
        let value = value.into();
        let key = self.set_by_meaning(meaning, value.clone())?;
        Some(FieldFate::kept(source_field.to_owned(), key).now(value))
    }

    fn no_equivalent(&self, source_field: &str) -> FieldFate {
        FieldFate::dropped(
            source_field.to_owned(),
            format!("{} has no equivalent", self.target.title()),
        )
    }
}
