//! Sentences and numbers that the terminal and the window share.

use crate::sources::usage::UnreadableRecords;

pub const COUNTING_IS_OFF: &str =
    "Calls are not being counted. To count them, run `rolecall settings unset usage`.";

/// For a selection by `is:unused` that is empty.
pub const UNUSED_NEEDS_EVIDENCE: &str = "An agent is unused only if it is 30 days old, and its tool's records \
    here go back as far. Otherwise its use is unknown. `rolecall agents usage` shows how far they go.";

pub fn unreadable(records: &UnreadableRecords) -> String {
    let (count, tool, path) = (records.count, records.tool.title(), &records.path);
    match count {
        1 => format!(
            "1 record of {tool} could not be understood, so its use of agents is unknown. It is in {path}"
        ),
        _ => format!(
            "{count} records of {tool} could not be understood, so its use of agents is unknown. One is in {path}"
        ),
    }
}

/// "14,200".
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "a", "a and b", "a, b and c", "a, b, c and 2 more".
pub(super) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 3;

    let names: Vec<&str> = names.into_iter().collect();
    match names.split_last() {
        None => String::new(),
        Some((only, [])) => (*only).to_owned(),
        Some((last, others)) if others.len() <= SHOWN => {
            format!("{} and {last}", others.join(", "))
        }
        Some(_) => format!(
            "{} and {} more",
            names[..SHOWN].join(", "),
            grouped((names.len() - SHOWN) as u64)
        ),
    }
}
