//! Decides what putting one version in one place would do, without losing an edit or adding authority unasked.

use std::path::Path;

use rolecall_formats::convert::models::{ModelMap, ModelMapping, Models};
use rolecall_formats::message::{Message, RequestOption};
use rolecall_formats::{digest, message, source};

use super::Consent;
use super::item::{Plan, Status, Write};
use super::reading::Reading;
use super::upstream::Upstream;
use super::version::{Rendered, Version};
use crate::agents::rows::{Agents, Rows};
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
    pub project: &'a Project,
    pub consent: Consent,
    pub upstream: Upstream<'a>,
    models: Models,
    /// Choices that add to those which a pin remembers.
    pub chosen_models: Vec<ModelMapping>,
    pub rows: Rows,
}

/// The file that is in an agent's place now.
pub(super) struct Local {
    bytes: Vec<u8>,
    text: String,
    pub reading: Reading,
}

/// One version on its way into one place.
pub(super) struct Job<'a> {
    pub path: &'a Path,
    pub rendered: Rendered,
    pub local: Option<Local>,
    /// The record of the version that is installed there, if it is of the same agent.
    pub old: Option<&'a Pin>,
    /// That version, if there is another now and the old one can still be read.
    pub base: Option<Rendered>,
    new: Pin,
}

impl<'a> Planner<'a> {
    pub fn new(project: &'a Project, consent: Consent, upstream: Upstream<'a>) -> Result<Self> {
        Ok(Self {
            project,
            consent,
            upstream,
            models: catalog::bundled_models(),
            chosen_models: Vec::new(),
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
        let mut map = old.map(|old| old.models.clone()).unwrap_or_default();
        for mapping in self
            .chosen_models
            .iter()
            .filter(|it| it.tool == plan.slot.tool)
        {
            map.insert(mapping.clone());
        }
        let mut rendered = self.render(version, &plan.slot, &map)?;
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
        let new = Pin {
            origin: version.origin.clone(),
            installed: text_digest(&rendered.export.text),
            accepted: rendered.export.gains.clone(),
            models: map,
            agent_name: plan.slot.agent_name.clone(),
        };
        let earlier = old.filter(|old| local.is_some() && !old.has_same_inputs(&new));
        let base = earlier.and_then(|old| {
            let version = self.upstream.pinned(&old.origin).ok()?;
            self.render(&version, &plan.slot, &old.models).ok()
        });
        let job = Job {
            path: &path,
            base,
            new,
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

    fn render(&self, version: &Version, slot: &Slot, map: &ModelMap) -> Result<Rendered> {
        if map.is_empty() {
            return version.render(slot, &self.models);
        }
        version.render(slot, &self.models.clone().with_map(map.clone()))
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
        if old.has_same_inputs(&job.new) {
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

pub(super) fn read_as_installed(slot: &Slot, path: &Path, text: &str) -> Reading {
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
