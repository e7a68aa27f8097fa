//! The recent calls in a project, by the user's calendar days.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use rolecall_formats::format::Loader;
use serde::Serialize;
use ts_rs::TS;

use crate::agents::usage::{CalledAgent, Usage};
use crate::sources::usage::{Ledger, Reach, WINDOW_DAYS, days_ago};
use crate::{Project, Result};

const MOST_CALLED: usize = 6;

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CallHistory {
    /// The oldest first, up to today.
    pub days: Vec<DayOfCalls>,
    pub most_called: Vec<CalledAgent>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct DayOfCalls {
    /// Such as "Jan 2".
    pub label: String,
    /// False for a day before any tool's records begin, whose calls are unknown.
    pub recorded: bool,
    pub calls: BTreeMap<Loader, u32>,
}

pub(super) fn history(project: &Project) -> Result<CallHistory> {
    let zone = TimeZone::system();
    let date_of = |time: i64| {
        zone.to_datetime(Timestamp::from_millisecond(time).unwrap_or_default())
            .date()
    };
    let ledger = Ledger::new(project, Reach::ThisProject)?;
    let first_recorded = ledger.starts()?.into_values().min().map(date_of);

    // The period begins in the middle of a day, so it touches one more than it is long.
    let (start, today) = (days_ago(WINDOW_DAYS), date_of(crate::now()));
    let dates = date_of(start)
        .series(1.day())
        .take_while(|date| *date <= today);
    let mut days = BTreeMap::from_iter(dates.map(|date| {
        let day = DayOfCalls {
            label: date.strftime("%b %-d").to_string(),
            recorded: first_recorded.is_some_and(|first| first <= date),
            calls: BTreeMap::new(),
        };
        (date, day)
    }));
    for (tool, time) in ledger.times(start)? {
        if let Some(day) = days.get_mut(&date_of(time)) {
            *day.calls.entry(tool).or_default() += 1;
        }
    }
    let mut most_called = Usage::new(project).called_recently()?;
    most_called.truncate(MOST_CALLED);
    Ok(CallHistory {
        days: days.into_values().collect(),
        most_called,
    })
}
