//! What a planned file must pass before it is written: no clash of names, and no authority or risk without consent.

use std::path::Path;

use rolecall_formats::message;
use rolecall_formats::message::RequestOption;

use super::item::{Plan, Status};
use super::planner::{Job, Planner, read_as_installed};
use super::version::Rendered;
use crate::agents::rows::{Row, positions_of};
use crate::sources::collections::pin::Slot;
use crate::store::disk::read_text;

impl Planner<'_> {
    /// Stops the plan if `text` would clash with another agent, or adds authority or a risk without consent.
    pub(super) fn check(&self, plan: &mut Plan, job: Job<'_>, text: &str) {
        let reading = read_as_installed(&plan.slot, job.path, text);
        let source = &job.rendered.source;
        let installed = job
            .local
            .as_ref()
            .filter(|_| job.old.is_some())
            .map(|local| &local.reading);
        // While a conflict is open, the text that comes of it is not known, so only upstream's change is judged.
        let is_settled = plan.conflict.is_none() || job.base.is_none();

        let accepted = job.old.map_or(&[][..], |old| &old.accepted);
        let mut gains = job.rendered.export.gains.clone();
        gains.retain(|gain| !accepted.contains(gain));
        let mut widenings = job
            .base
            .as_ref()
            .map(|base| source.gains_over(&base.source))
            .unwrap_or_default();
        if let Some(before) =
            installed.filter(|_| is_settled && (widenings.is_empty() || !job.rendered.is_converted))
        {
            widenings = reading.gains_over(before);
        }
        let mut risks = reading.risks_beyond(installed);
        if !is_settled {
            risks.clear();
        }
        if job.base.is_some() || installed.is_none() {
            risks.extend(source.risks_beyond(job.base.as_ref().map(|base| &base.source)));
        }
        risks.sort();
        risks.dedup();

        let name = &reading.summary.name;
        let new_name = installed.is_none_or(|before| before.summary.name != *name);
        if new_name && let Some(rival) = self.rival(&plan.slot, job.path, name) {
            plan.conflict = None;
            plan.stop(
                Status::Conflict,
                format!(
                    "{} already has the name `{name}`: rename or delete it first",
                    rival.source_path
                ),
            );
        } else if new_name && installed.is_some() && is_settled {
            plan.item.notes.push(format!("it is now called `{name}`"));
        }
        plan.item.access_before = installed.map(|before| before.summary.access);
        plan.item.access = Some(reading.summary.access);
        plan.item.fields = job.rendered.export.fields;
        plan.item.risks = risks;
        self.require_consent(plan, gains, widenings);
    }

    /// `gains` come from what the tool cannot enforce, and `widenings` from the change itself.
    fn require_consent(&self, plan: &mut Plan, gains: Vec<String>, widenings: Vec<String>) {
        let mut objections = Vec::new();
        if !widenings.is_empty() && !self.consent.allow_wider {
            objections.push(message![
                "it would gain ",
                widenings.join(", "),
                ". To accept that, use ",
                RequestOption::AllowWider
            ]);
        }
        if !gains.is_empty() && !self.consent.allow_wider {
            let why = format!(
                "in {} it would gain {}",
                plan.slot.tool.title(),
                gains.join(", ")
            );
            objections.push(message![
                why,
                ". To accept that, use ",
                RequestOption::AllowWider
            ]);
        }
        if !plan.item.risks.is_empty() && !self.consent.accept_risks {
            let risks: Vec<_> = plan.item.risks.iter().map(|risk| risk.summary()).collect();
            objections.push(message![
                "it ",
                risks.join(", and "),
                ". If you have read it and trust it, use ",
                RequestOption::AcceptRisks
            ]);
        }
        plan.item.gains = widenings;
        for gain in gains {
            if !plan.item.gains.contains(&gain) {
                plan.item.gains.push(gain);
            }
        }
        let is_markdown = plan.item.destination_path.ends_with(".md");
        plan.item.can_edit = plan.conflict.is_some() && objections.is_empty() && is_markdown;
        for objection in objections {
            plan.stop(Status::Blocked, objection);
        }
    }

    /// Another of the tool's files in the same scope with this name. The tool would pick either.
    fn rival(&self, slot: &Slot, path: &Path, name: &str) -> Option<&Row> {
        let is_rival =
            |row: &&Row| row.scope == slot.scope && row.writable && row.applies_in.is_none();
        self.namesakes(slot, path, name).find(is_rival)
    }

    fn namesakes<'s>(
        &'s self,
        slot: &Slot,
        path: &Path,
        name: &str,
    ) -> impl Iterator<Item = &'s Row> + use<'s> {
        let (tool, path) = (slot.tool, path.to_owned());
        let named = self.rows[positions_of(&self.rows, name)].iter();
        named.filter(move |row| {
            row.tool == Some(tool) && row.claims_name && Path::new(&row.source_path) != path
        })
    }

    /// Some tools merge every file of one name, which can give the agent more than its own file says.
    pub(super) fn account_for_namesakes(&self, rendered: &mut Rendered, slot: &Slot, path: &Path) {
        let read = |file: &Path| read_text(file).ok();
        let Some(merge) = slot.tool.adapter().merge(slot.tool, self.project, &read) else {
            return;
        };
        let files = self
            .namesakes(slot, path, &slot.name)
            .map(|row| Path::new(&row.source_path));
        let markdown = files.filter(|file| file.extension().is_some_and(|it| it == "md"));
        let namesakes: Vec<_> = markdown
            .filter_map(|file| Some((file, read(file)?)))
            .collect();
        merge.account_for(&mut rendered.export, &slot.name, path, &namesakes);
    }
}
