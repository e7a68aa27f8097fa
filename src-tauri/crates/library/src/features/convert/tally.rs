//! How many files a conversion changes, and how many it holds back.

use serde::Serialize;
use ts_rs::TS;

use super::export::{ExportItem, ExportStatus, StaleCopy};
use super::plan::{ImportPlan, PlanStatus};
use super::sync::SyncReport;

/// Of a dry run, it counts what would happen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
pub struct Tally {
    pub written: usize,
    pub removed: usize,
    /// In conflict, or blocked.
    pub held: usize,
}

impl Tally {
    /// Of imports or refreshes. A plan whose write failed is no longer ready.
    pub fn of_plans(plans: &[ImportPlan]) -> Self {
        let count = |status| plans.iter().filter(|plan| plan.status == status).count();
        Self {
            written: count(PlanStatus::Ready),
            removed: 0,
            held: count(PlanStatus::Conflict) + count(PlanStatus::Blocked),
        }
    }

    /// A source that takes an edit back counts as written.
    pub fn of_sync(report: &SyncReport) -> Self {
        let copies = Self::of_exports(&report.items);
        Self {
            written: copies.written + report.taken_back.len(),
            ..copies
        }
    }

    pub fn of_exports(items: &[ExportItem]) -> Self {
        let count = |status, stale_copy| {
            let is_counted =
                |item: &&ExportItem| item.status == status || item.stale_copy == Some(stale_copy);
            items.iter().filter(is_counted).count()
        };
        Self {
            written: count(ExportStatus::Written, StaleCopy::Narrowed),
            removed: count(ExportStatus::Removed, StaleCopy::Removed),
            held: items.iter().filter(|item| item.status.is_failure()).count(),
        }
    }
}
