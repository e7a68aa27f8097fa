//! Turns an agent's restrictions into allowlists, and accounts for each.

use super::Draft;
use super::remaining::Remaining;
use crate::convert::{Disposition, Effect, FieldFate};
use crate::foreign::dialect::Meaning;
use crate::foreign::limit::Limit;
use crate::foreign::{Agent, Field, Origin, names};

impl Draft {
    pub(super) fn take_authority(&mut self, agent: &Agent<'_>) {
        let mut restrictions = agent.restrictions();
        // Lists come first, since the other limits subtract from them.
        restrictions.sort_by_key(|found| !matches!(found.limit, Limit::Only(_)));
        let mut left = Remaining::all_of(agent);
        for found in &restrictions {
            self.record(agent, found.field, left.apply(&found.limit));
        }
        // OpenCode reads `tools` and `permission` as one list of rules.
        let has_rules = agent
            .field(Meaning::Permission)
            .is_some_and(|field| field.heeded);
        if let Some(switches) = agent
            .field(Meaning::ToolSwitches)
            .filter(|field| has_rules && field.value.is_object())
        {
            self.fields.push(FieldFate::mapped(
                switches.key.clone(),
                "tools",
                "read together with `permission`",
            ));
        }
        left.finish(self);
    }

    /// A header below a comment or inside a code fence is prose to its tool, but its limits were meant.
    pub(super) fn notice_misplaced_header(&mut self, agent: &Agent<'_>) {
        if agent.origin != Origin::BareFile {
            return;
        }
        let is_fence = |line: &&str| line.trim() == "---";
        let header = agent
            .body
            .lines()
            .skip_while(|line| !is_fence(line))
            .skip(1);
        let mut keys = header
            .take_while(|line| !is_fence(line))
            .filter_map(|line| line.split_once(':'));
        let restricts = |meaning| {
            matches!(
                meaning,
                Meaning::Allowlist | Meaning::Permission | Meaning::ToolSwitches
            )
        };
        if keys.any(|(key, _)| agent.dialect().meaning(key).is_some_and(restricts)) {
            self.blockers
                .push("its frontmatter is not at the top of the file: move it there".to_owned());
        }
    }

    /// Keeps one fate a field, however many limits it sets.
    fn record(&mut self, agent: &Agent<'_>, field: &Field, outcome: FieldFate) {
        if let Some(earlier) = self
            .fields
            .iter_mut()
            .find(|fate| fate.source_field == field.key)
        {
            if !earlier.detail.contains(&*outcome.detail) {
                earlier.detail = format!("{}; {}", earlier.detail, outcome.detail).into();
            }
            earlier.effect = earlier.effect.or(outcome.effect);
            return;
        }
        let mut fate = FieldFate {
            source_field: field.key.clone().into(),
            ..outcome
        };
        if !field.heeded && fate.disposition == Disposition::Mapped {
            fate.detail = format!(
                "{} ignores this, but it was meant as a limit: {}",
                agent.tool.title(),
                fate.detail
            )
            .into();
            fate.effect = Some(Effect::Narrowed);
        }
        if matches!(field.meaning, Meaning::Allowlist | Meaning::DenyList) {
            fate = fate.was(
                agent
                    .tool_names(field)
                    .unwrap_or_default()
                    .iter()
                    .map(|name| names::shown(name))
                    .collect::<Vec<_>>(),
            );
        }
        self.fields.push(fate);
    }
}
