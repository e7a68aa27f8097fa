//! One thing that is worth changing, and how to change it.

use rolecall_formats::discovery::Layout;
use serde::Serialize;
use ts_rs::TS;

use super::remedy::{Action, command};
use crate::agents::rows::Row;
use crate::agents::switches::why_no_switch;

rolecall_formats::keywords! {
    /// The most pressing first.
    pub enum FindingCode {
        Risky = "risky",
        NotLoaded = "not-loaded",
        OutOfSync = "out-of-sync",
        Unused = "unused",
        NearDuplicate = "near-duplicate",
        OverlappingDescriptions = "overlapping-descriptions",
        CostlyDescription = "costly-description",
        UpdateAvailable = "update-available",
    }
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "StatusFinding")]
pub struct Finding {
    pub code: FindingCode,
    pub message: String,
    pub references: Vec<String>,
    /// A command to paste. It makes the change, or where only a person can decide, shows what to look at.
    pub remedy: String,
    pub action: Option<Action>,
    /// The tokens that the action takes out of every request.
    pub saves: u32,
    /// The file of the first agent that it is about.
    pub source_path: Option<String>,
}

impl Finding {
    /// A finding whose remedy is to look at the last of `rows`.
    pub(super) fn about(code: FindingCode, message: String, rows: &[&Row]) -> Self {
        let references = references(rows);
        Self {
            code,
            message,
            remedy: command(
                "agents explain",
                &references[references.len().saturating_sub(1)..],
            ),
            references,
            action: None,
            saves: 0,
            source_path: rows.first().map(|row| row.source_path.clone()),
        }
    }

    /// Offers to switch `rows` off, if they all have a switch.
    pub(super) fn or_disable(mut self, rows: &[&Row]) -> Self {
        if rows.iter().all(|row| has_switch(row)) {
            self.action = Some(Action::Disable {
                references: references(rows),
            });
            self.saves = tokens(rows);
        }
        self
    }

    /// [`or_disable`](Self::or_disable), and makes that the remedy too.
    pub(super) fn remedied_by_disabling(self, rows: &[&Row]) -> Self {
        let mut finding = self.or_disable(rows);
        if let Some(Action::Disable { references }) = &finding.action {
            finding.remedy = command("agents disable", references);
        }
        finding
    }

    /// Offers to open the file of `row`, if nothing else is offered.
    pub(super) fn or_edit(mut self, row: &Row) -> Self {
        if self.action.is_none() && row.writable {
            let path = row.source_path.clone();
            self.action = Some(Action::Edit { path });
        }
        self
    }

    /// Makes deleting the files of `rows` the remedy, if nothing else is offered.
    pub(super) fn or_delete(mut self, rows: &[&Row]) -> Self {
        let is_own = |row: &&Row| row.writable && row.source.layout != Layout::Configuration;
        if self.action.is_none() && rows.iter().all(is_own) {
            let paths = rows.iter().map(|row| row.source_path.clone()).collect();
            self.action = Some(Action::Delete { paths });
            // The command deletes one agent at a time.
            self.remedy = command("agents delete", &references(&rows[..1]));
            self.saves = tokens(rows);
        }
        self
    }
}

pub(super) fn has_switch(row: &Row) -> bool {
    why_no_switch(row).is_none()
}

pub(super) fn tokens(rows: &[&Row]) -> u32 {
    rows.iter().map(|row| row.tokens).sum()
}

fn references(rows: &[&Row]) -> Vec<String> {
    rows.iter().map(|row| row.reference.clone()).collect()
}
