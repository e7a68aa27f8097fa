//! Results as the Markdown tables of `docs/performance.md`.

use std::time::Duration;

use crate::measure::Timing;

/// Prints as it is filled, so that a long run shows its progress and a failed one keeps what it had.
pub struct Table;

impl Table {
    /// `method` says in a sentence or two what is measured.
    pub fn new(title: &str, method: &str, columns: &[&str]) -> Self {
        println!(
            "\n### {title}\n\n{method}\n\n| {} |\n|{}",
            columns.join(" | "),
            "---|".repeat(columns.len())
        );
        Self
    }

    pub fn row(&self, cells: &[&str]) {
        println!("| {} |", cells.join(" | "));
    }
}

pub fn time(duration: Duration) -> String {
    match duration.as_secs_f64() * 1000.0 {
        milliseconds @ ..100.0 => format!("{milliseconds:.1} ms"),
        milliseconds @ ..1000.0 => format!("{milliseconds:.0} ms"),
        milliseconds => format!("{:.2} s", milliseconds / 1000.0),
    }
}

pub fn memory(timing: &Timing) -> String {
    timing
        .peak_mib
        .map(|peak| format!("{peak:.0} MiB"))
        .unwrap_or_default()
}

pub fn ratio(ratio: f64) -> String {
    format!("{ratio:.2}×")
}

/// With a comma between thousands.
pub fn count(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// A target, marked when it was not met.
pub fn target(wording: &str, is_met: bool) -> String {
    format!("{wording}{}", if is_met { "" } else { " (**missed**)" })
}
