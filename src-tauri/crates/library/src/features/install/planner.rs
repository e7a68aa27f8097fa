//! Decides what putting one version in one place would do, without losing an edit or adding authority unasked.

use std::path::Path;

use rolecall_formats::convert::models::Models;
use rolecall_formats::message::{Message, RequestOption};
use rolecall_formats::{digest, message, source};

use super::Consent;
use super::item::{Plan, Status, Write};
use super::reading::Reading;
use super::upstream::Upstream;
use super::version::{Rendered, Version};
use crate::agents::rows::{Agents, Row, Rows};
use crate::sources::catalog;
use crate::sources::collections::pin::{Pin, Slot};
use crate::store::history::unified_diff;
use crate::store::lock::text_digest;
use crate::store::merge::{Labels, merge};
use crate::store::write::{self, layout};
use crate::{Project, Result};

pub(super) const HAS_EDITS: &str = "it has local edits, which stay";

const BASE_IS_LOST: &str = "the version that you installed is no longer upstream, so your edits cannot be told from theirs";

pub(super) struct Planner<'a> {
    project: &'a Project,
    consent: Consent,
    pub upstream: Upstream<'a>,
    models: Models,
    rows: Rows,
}

/// The file that is in an agent's place now.
struct Local {
    bytes: Vec<u8>,
    text: String,
    reading: Reading,
}

/// One version on its way into one place.
struct Job<'a> {
    path: &'a Path,
    rendered: Rendered,
    local: Option<Local>,
    /// The record of the version that is installed there, if it is of the same agent.
    old: Option<&'a Pin>,
    /// That version, if there is another now and the old one can still be read.
    base: Option<Rendered>,
    new: Pin,
}

impl<'a> Planner<'a> {
    pub fn new(project: &'a Project, consent: Consent, upstream: Upstream<'a>) -> Result<Self> {
        Ok(Self {
            project,
            consent,
            upstream,
            models: catalog::bundled_models(),
            rows: Agents::new(project).rows()?,
        })
    }

    /// `old` is the record of an earlier version of the same agent in that place.
    pub fn plan(&mut self, slot: Slot, version: &Version, old: Option<&Pin>) -> Plan {
        let mut plan = Plan::new(self.project, slot, &version.origin, Status::UpToDate);
        if let Err(error) = self.fill(&mut plan, version, old) {
            plan.fail(&error);
        }
        plan
    }

    fn fill(&mut self, plan: &mut Plan, version: &Version, old: Option<&Pin>) -> Result<()> {
        let path = plan.slot.path(self.project)?;
        let mut rendered = version.render(&plan.slot, &self.models)?;
        self.account_for_namesakes(&mut rendered, &plan.slot, &path);
        let local = write::read_existing(&path)?.map(|bytes| {
            let text = source::decode(&bytes).text.into_owned();
            let reading = read_as_installed(&plan.slot, &path, &text);
            Local {
                bytes,
                text,
                reading,
            }
        });
        let earlier =
            old.filter(|old| local.is_some() && old.origin.digest != version.origin.digest);
        let base = earlier.and_then(|old| self.upstream.pinned(&old.origin).ok());
        let job = Job {
            path: &path,
            base: base.and_then(|base| base.render(&plan.slot, &self.models).ok()),
            new: Pin {
                origin: version.origin.clone(),
                installed: text_digest(&rendered.export.text),
                accepted: rendered.export.gains.clone(),
            },
            rendered,
            local,
            old,
        };
        plan.item.converted = job.rendered.is_converted;
        plan.pin = Some(job.new.clone());
        let text = match &job.local {
            None => Some(put(plan, &job, Status::Installed)),
            Some(local) => self.reconcile(plan, &job, local),
        };
        if let Some(text) = text {
            self.check(plan, job, &text);
        }
        Ok(())
    }

    /// Decides between the file that is there and the new version. Returns the text to judge, if one is proposed.
    fn reconcile(&self, plan: &mut Plan, job: &Job<'_>, local: &Local) -> Option<String> {
        let local_digest = text_digest(&local.text);
        if local_digest == job.new.installed {
            return None;
        }
        let Some(old) = job.old else {
            if self.consent.replace {
                return Some(replace(plan, job, Status::Installed));
            }
            let why = "another file has that name: ";
            plan.stop(
                Status::Conflict,
                message![
                    why,
                    RequestOption::Replace,
                    " takes its place, and history keeps it"
                ],
            );
            return Some(job.rendered.export.text.clone());
        };
        let is_base = |base: &Rendered| text_digest(&base.export.text) == local_digest;
        let is_edited = local_digest != old.installed && !job.base.as_ref().is_some_and(is_base);
        if old.origin.digest == job.new.origin.digest {
            if is_edited && self.consent.reset {
                return Some(replace(plan, job, Status::Installed));
            }
            plan.item
                .notes
                .extend(is_edited.then(|| HAS_EDITS.to_owned()));
            plan.pin = Some(Pin {
                origin: job.new.origin.clone(),
                ..old.clone()
            });
            return None;
        }
        if !is_edited {
            return Some(put(plan, job, Status::Updated));
        }
        self.merge_edits(plan, job, local)
    }

    fn merge_edits(&self, plan: &mut Plan, job: &Job<'_>, local: &Local) -> Option<String> {
        let theirs = &job.rendered.export.text;
        // Without the old version, only what the two sides share is known to be older than both.
        let base = match &job.base {
            Some(base) => base.export.text.clone(),
            None => shared_lines(&local.text, theirs),
        };
        let merged = merge(&base, &local.text, theirs, Labels::UPSTREAM);
        let reading = read_as_installed(&plan.slot, job.path, &merged.with_mine);
        let fault = reading.fault_beyond(&local.reading);
        let why = match fault {
            _ if job.base.is_none() => BASE_IS_LOST.to_owned(),
            _ if merged.conflicts > 0 => "you and upstream changed the same lines".to_owned(),
            Some(fault) => format!(
                "your edits and upstream's do not fit together: {}",
                fault.message
            ),
            None => return put_merged(plan, job, local, merged.text),
        };
        if self.consent.replace {
            return Some(replace(plan, job, Status::Updated));
        }
        if self.consent.keep_mine {
            let is_sound = job.base.is_some() && fault.is_none();
            let text = if is_sound {
                merged.with_mine
            } else {
                local.text.clone()
            };
            return put_merged(plan, job, local, text);
        }
        let remedy = message![
            Message::either("Settle it in the app", "Settle it in the editor"),
            ", or choose a side with ",
            RequestOption::KeepMine,
            " or ",
            RequestOption::Replace
        ];
        plan.stop(Status::Conflict, message![why, ". ", remedy]);
        let before = job
            .base
            .as_ref()
            .map_or(&local.text, |base| &base.export.text);
        plan.item.diff = Some(diff(before, theirs));
        plan.conflict = Some((merged.text, job.new.clone()));
        Some(theirs.clone())
    }

    /// Stops the plan if `text` would clash with another agent, or adds authority or a risk without consent.
    fn check(&self, plan: &mut Plan, job: Job<'_>, text: &str) {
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
        let named = self.rows[crate::agents::rows::positions_of(&self.rows, name)].iter();
        named.filter(move |row| {
            row.tool == Some(tool) && row.claims_name && Path::new(&row.source_path) != path
        })
    }

    /// Some tools merge every file of one name, which can give the agent more than its own file says.
    fn account_for_namesakes(&self, rendered: &mut Rendered, slot: &Slot, path: &Path) {
        let read = |file: &Path| crate::store::disk::read_text(file).ok();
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

/// Plans to write the new version as it is.
fn put(plan: &mut Plan, job: &Job<'_>, status: Status) -> String {
    let text = &job.rendered.export.text;
    let is_upstreams = |local: &&Local| {
        job.old
            .is_none_or(|old| old.origin.digest == digest::of_bytes(&local.bytes))
    };
    let content = match job.local.as_ref().filter(|local| !is_upstreams(local)) {
        // A checkout may have changed its line endings.
        Some(local) => layout::like(&local.bytes, text),
        None => job.rendered.bytes.clone(),
    };
    propose(plan, job, status, content);
    text.clone()
}

/// Plans to write a text that has the local edits in it. If that changes nothing, only the pin moves.
fn put_merged(plan: &mut Plan, job: &Job<'_>, local: &Local, text: String) -> Option<String> {
    if text_digest(&text) == text_digest(&local.text) {
        // It is still a change to show and to confirm, though the file keeps its bytes.
        propose(plan, job, Status::Merged, local.bytes.clone());
        plan.item.diff = None;
        plan.item
            .notes
            .push("your version stays as it is".to_owned());
        return None;
    }
    propose(plan, job, Status::Merged, layout::like(&local.bytes, &text));
    Some(text)
}

fn replace(plan: &mut Plan, job: &Job<'_>, status: Status) -> String {
    plan.item
        .notes
        .push("it replaces your version, which history keeps".to_owned());
    propose(plan, job, status, job.rendered.bytes.clone());
    job.rendered.export.text.clone()
}

fn propose(plan: &mut Plan, job: &Job<'_>, status: Status, content: Vec<u8>) {
    plan.item.status = status;
    plan.item.diff = job
        .local
        .as_ref()
        .map(|local| diff(&local.text, &source::decode(&content).text));
    plan.write = Some(Write {
        expected: job
            .local
            .as_ref()
            .map(|local| digest::of_bytes(&local.bytes)),
        content: Some(content),
    });
}

fn read_as_installed(slot: &Slot, path: &Path, text: &str) -> Reading {
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    Reading::new(slot.tool.format(), &file_name, text)
}

fn diff(before: &str, after: &str) -> String {
    unified_diff(
        &source::normalize_newlines(before),
        &source::normalize_newlines(after),
    )
}

fn shared_lines(one: &str, other: &str) -> String {
    let (one, other) = (
        source::normalize_newlines(one),
        source::normalize_newlines(other),
    );
    let diff = similar::TextDiff::from_lines(&*one, &*other);
    let shared = diff
        .iter_all_changes()
        .filter(|change| change.tag() == similar::ChangeTag::Equal);
    shared.map(|change| change.value()).collect()
}
