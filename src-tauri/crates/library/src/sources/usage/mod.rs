//! The calls of agents, counted from the records that the tools keep and from Rolecall's own sessions.
//!
//! A tool's files are only ever read. What is stored of a call is its agent, project, time, model and tokens.

mod count;
mod database;
mod ledger;
mod lines;
mod projects;
mod read;
mod save;
mod walk;

pub use self::count::CallCounter;
pub use self::ledger::{Ledger, Reach, Tally, UnreadableRecords};
pub(crate) use self::walk::modified_at;
use crate::store::settings::{SettingKey, SettingLevel, SettingsStore};
use crate::{Project, Result, now};

/// The period that counts as recent: an agent that was not called in it is unused.
pub const WINDOW_DAYS: u32 = 30;

const DAY: i64 = 24 * 60 * 60 * 1000;

pub fn days_ago(days: u32) -> i64 {
    now() - i64::from(days) * DAY
}

/// False once the user has turned the `usage` setting off.
pub fn is_counting(project: &Project) -> Result<bool> {
    let setting = SettingsStore::new(project).get(SettingKey::Usage, SettingLevel::Global)?;
    Ok(setting.value == true)
}
