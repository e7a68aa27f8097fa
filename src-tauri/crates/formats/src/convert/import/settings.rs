//! The settings that v1 can keep, and an account of all those that it cannot.

use super::Draft;
use crate::agent::{Agent, Keyed, Setting};
use crate::convert::{Cause, FieldFate};

impl Draft {
    pub(super) fn keep_what_a_session_can(&mut self, agent: &Agent) {
        let mut kept = Vec::new();
        if let Some(Keyed { key, value }) = &agent.description {
            self.definition.description.clone_from(value);
            kept.push(FieldFate::kept(key.clone(), "description"));
        }
        for Keyed { key, value } in &agent.settings {
            let (budget, amount, target) = match *value {
                Setting::MaxTurns(Some(turns @ 1..)) => {
                    (&mut self.definition.max_iterations, turns, "maxIterations")
                }
                Setting::TimeLimit(Some(limit @ 1..)) => {
                    (&mut self.definition.timeout, limit, "timeout")
                }
                _ => continue,
            };
            *budget = Some(amount);
            kept.push(FieldFate::kept(key.clone(), target).now(amount));
        }
        for fate in kept {
            let mut earlier = self.fields.iter_mut();
            if let Some(earlier) = earlier.find(|it| it.source_field == fate.source_field) {
                *earlier = fate;
            }
        }
    }

    pub(super) fn take_setting(
        &mut self,
        agent: &Agent,
        Keyed { key, value }: &Keyed<Setting>,
    ) -> FieldFate {
        let dropped = |detail: &str| FieldFate::dropped(key.clone(), detail.to_owned());
        let lost = |detail: &str, cause| dropped(detail).because(cause).about([key]);
        let withheld = |detail: &str| lost(detail, Cause::GrantLost);
        let mapped = |target, detail| FieldFate::mapped(key.clone(), target, detail);
        match value {
            Setting::Model {
                written,
                id: Some(id),
            } => {
                self.definition.model = Some(id.clone());
                mapped("model", "named as provider/id")
                    .was(&**written)
                    .now(&**id)
            }
            Setting::Model { written, id: None } => dropped(&format!(
                "{written} is not a known model, so the session's own is used"
            ))
            .because(Cause::ModelLost)
            .about([written]),
            Setting::InheritedModel => mapped("model", "inherited"),
            Setting::Effort { .. } if self.definition.reasoning.is_some() => {
                dropped("a Rolecall agent has no such field")
            }
            Setting::Effort {
                written,
                level: Some(level),
            } => {
                self.definition.reasoning = Some(*level);
                FieldFate::kept(key.clone(), "reasoning")
                    .was(&**written)
                    .now(level.as_str())
            }
            Setting::Effort { level: None, .. } => {
                dropped("not a reasoning level").because(Cause::EffortLost)
            }
            Setting::Workspace(workspace) => {
                self.definition.workspace = Some(*workspace);
                mapped("workspace", "works in a new worktree").now(workspace.as_str())
            }
            Setting::Remote => {
                self.blockers
                    .push("it is a remote agent, which has no instructions to convert".into());
                dropped("a Rolecall agent cannot point at a remote agent")
            }
            Setting::EveryTool => mapped("tools", "allows every tool, so the list is omitted"),
            Setting::MaxTurns(_) | Setting::TimeLimit(_) => lost(
                "this budget is lost: a Rolecall agent has no field for one",
                Cause::BudgetLost,
            ),
            Setting::DefaultBudget(budget) => {
                let detail = format!(
                    "{}'s default budget of {budget} is lost",
                    agent.format.title()
                );
                lost(&detail, Cause::BudgetLost).about([format!("the default of {budget}")])
            }
            Setting::Guard => lost(
                "this limit is lost: a Rolecall agent has no field for it",
                Cause::GuardLost,
            ),
            Setting::Role => lost(
                "a Rolecall agent can run both on its own and as a subagent",
                Cause::GuardLost,
            ),
            Setting::Hooks => withheld("hooks run commands, and are never carried across"),
            Setting::Memory => withheld("it adds file tools, so it is not carried across"),
            Setting::AddedServers => {
                withheld("it adds servers, so it is not carried across: configure them yourself")
            }
            Setting::PreloadedSkills(skills) => {
                let detail = format!(
                    "it can load {}, but does not start with the text",
                    skills.join(", ")
                );
                let fate = FieldFate::mapped(key.clone(), "skills", detail);
                fate.because(Cause::SkillsLost).about(skills)
            }
            Setting::Grant => withheld("it adds permissions, so it is not carried across"),
            Setting::Contract
            | Setting::Temperature(_)
            | Setting::OmitsContext
            | Setting::Other => lost("a Rolecall agent has no such field", Cause::KeyDropped),
            Setting::NoEffect => dropped("it changes nothing here"),
        }
    }
}
