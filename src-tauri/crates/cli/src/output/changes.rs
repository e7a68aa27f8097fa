//! Says what changed: counts in words, and diffs.

use super::{Line, Page, style};

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Page {
    /// A unified diff.
    pub fn diff(&mut self, diff: &str) {
        if diff.is_empty() {
            self.note("No differences.");
        }
        for line in diff.lines() {
            let style = match line.chars().next() {
                Some('+') => style::GOOD,
                Some('-') => style::ERROR,
                Some('@') => style::MUTED,
                _ => style::PLAIN,
            };
            self.line(Line::styled(style, line));
        }
    }
}
