//! Says what changed: counts in words, and diffs.

use std::path::Path;

use rolecall_library::Project;

use super::{Line, Page, style};

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `path` from the project's root, if it lies inside.
pub fn project_path(project: &Project, path: &str) -> String {
    let inside = Path::new(path).strip_prefix(project.root());
    inside.map_or_else(|_| path.to_owned(), |it| it.display().to_string())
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
