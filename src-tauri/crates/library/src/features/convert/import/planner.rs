//! Plans the import of one agent, and compares it with the definition that it would replace.

use std::path::PathBuf;

use rolecall_formats::definition::Definition;
use rolecall_formats::format::Scope;
use rolecall_formats::message::RequestOption;
use rolecall_formats::{convert, digest, message, source, v1};

use super::destination::Installed;
use super::gather::Found;
use super::{ImportPlan, ImportRequest, PlanStatus};
use crate::Project;
use crate::agents::foreign::Reach;
use crate::agents::resolve::Resolver;
use crate::features::convert::lock::{Choices, Lock, source_key};
use crate::sources::catalog::Catalog;
use crate::store::write::WriteCheck;

pub(super) struct Planner<'a> {
    pub project: &'a Project,
    pub request: &'a ImportRequest,
    pub scope: Scope,
    pub installed: &'a Installed<'a>,
    pub lock: &'a Lock,
    pub catalog: &'a Catalog,
    pub check: &'a WriteCheck<'a>,
}

impl Planner<'_> {
    /// The plan, with its source's real path and the choices to record once it is written.
    pub fn plan(&self, mut found: Found) -> (ImportPlan, (PathBuf, Choices)) {
        let (replaced, is_edited) = self.replaced(&found).unzip();
        if let Some(replaced) = &replaced
            && self.was_taken_back_from(replaced, &found)
        {
            found.document.keep_unedited_fields(replaced);
            found.mark_as_export_of(replaced.clone());
        }
        let Found {
            document,
            real_path,
            mut choices,
            original,
            ..
        } = found;
        let mut plan = document.plan(self.scope, &choices, self.catalog);
        self.installed.place(&mut plan, self.request, &real_path);
        let origin = plan.document.as_ref().and_then(|it| it.import.as_ref());
        choices.source = origin.and_then(source_key);
        if let Some(replaced) = replaced.as_ref().filter(|_| !self.request.single) {
            self.settle_repeat(&mut plan, replaced, is_edited == Some(true), &choices);
        }
        if plan.status == PlanStatus::UpToDate {
            return (plan, (real_path, choices));
        }

        // A copy that goes to another scope replaces no file, but still stands in for its definition.
        let original = original.filter(|original| original.name == plan.name);
        if let Some(before) = replaced.or(original) {
            self.compare(&mut plan, before, &choices);
        }
        choices.accepted.clone_from(&plan.gains);
        plan.confirm(self.check, self.request.reviewed.as_ref());
        (plan, (real_path, choices))
    }

    /// The valid definition that holds the agent's name in the scope, and whether a person has edited it.
    fn replaced(&self, found: &Found) -> Option<(Definition, bool)> {
        let name = &found.document.draft.as_ref().ok()?.definition.name;
        let row = self.installed.holder(name).filter(|it| it.name == *name)?;
        let resolved = Resolver::new(self.project).read_row(row).ok()?;
        let definition = resolved.snapshot.definition;
        let baseline = definition.import.as_ref().map(|it| &it.baseline_digest);
        let is_edited = baseline != Some(&digest::baseline(&definition))
            || v1::has_comments(&source::decode(&resolved.bytes).text);
        Some((definition, is_edited))
    }

    /// Importing a folder again is no conflict for an agent that came from there, unless something would be lost.
    fn settle_repeat(
        &self,
        plan: &mut ImportPlan,
        installed: &Definition,
        is_edited: bool,
        choices: &Choices,
    ) {
        let fresh = plan.document.as_ref().and_then(|it| it.import.as_ref());
        let Some((before, fresh)) = installed.import.as_ref().zip(fresh) else {
            return;
        };
        let is_same_source =
            (&before.source_path, &before.source_name) == (&fresh.source_path, &fresh.source_name);
        if plan.status != PlanStatus::Conflict || !is_same_source {
            return;
        }
        let recorded = self.lock.choices(self.scope, installed);
        let has_same_tools = recorded
            .is_some_and(|it| (&it.tools, &it.tool_limit) == (&choices.tools, &choices.tool_limit));
        let is_unchanged = before.source_digest == fresh.source_digest;
        plan.status = if is_unchanged && (has_same_tools || self.request.tools.is_none()) {
            PlanStatus::UpToDate
        } else if has_same_tools && !is_edited {
            PlanStatus::Ready
        } else {
            return;
        };
        plan.diagnostics.clear();
    }

    /// Whether the source is an export that an earlier import made the source of `replaced`.
    fn was_taken_back_from(&self, replaced: &Definition, found: &Found) -> bool {
        let origin = replaced.import.as_ref();
        let choices = self.lock.choices(self.scope, replaced);
        found.original.is_none()
            && origin.is_some_and(|origin| origin.source_path == found.document.source_path)
            && choices.is_some_and(|choices| choices.from_export)
    }

    fn compare(&self, plan: &mut ImportPlan, mut before: Definition, choices: &Choices) {
        let Some(after) = &plan.document else { return };
        plan.before = Some(Reach::of(&before));
        plan.replaces = true;
        if let Some(origin) = &before.import
            && origin.source_path != plan.source_path
        {
            plan.warnings.push(format!(
                "a refresh will follow this file, and no longer {}",
                origin.source_path
            ));
        }
        // Tools that were listed for this very agent need no second consent.
        if choices.tools.is_some() {
            before.tools.clone_from(&choices.tools);
        }
        plan.gains = convert::gains(&before, after);
        if plan.gains.is_empty() || self.request.allow_wider {
            return;
        }
        let gains = plan.gains.join(", ");
        // A conflict is the first thing to decide, since keeping both makes the gain moot.
        if plan.status == PlanStatus::Conflict {
            let why = format!("in that agent's place, it would gain {gains}");
            plan.diagnostics.push(why.into());
        } else {
            let why = message![
                "it would gain ",
                gains,
                " over the agent that it replaces: ",
                RequestOption::AllowWider,
                " accepts that"
            ];
            plan.raise(PlanStatus::Blocked, why);
        }
    }
}
