//! Writes a workflow as YAML. Over an existing file, only what changed is rewritten, so comments stay.

use super::Workflow;
use crate::edit::{self, Edit, line_start, next_line, replace_value, scalar};
use crate::yaml::{self, Entry, Node};

/// What history calls a workflow's file. No agent's name holds a colon, so the two never share a history.
pub fn history_name(workflow: &str) -> String {
    format!("workflow:{workflow}")
}

/// A workflow's `text` with `new` for each step that `is_old`. `None` if it has no such step, or does not parse.
pub fn rename_step(text: &str, is_old: impl Fn(&str) -> bool, new: &str) -> Option<String> {
    let root = yaml::parse(text, 0..text.len()).ok()?;
    let steps = root.get("steps")?.as_list()?.iter();
    let named = steps.filter(|step| step.as_str().is_some_and(&is_old));
    let edits: Vec<_> = named
        .map(|step| Edit::new(step.span.clone(), scalar(new)))
        .collect();
    (!edits.is_empty()).then(|| edit::apply(text, &edits))
}

impl Workflow {
    /// The text of its file, given what that file holds now.
    pub fn to_yaml(&self, previous: Option<&str>) -> String {
        previous
            .and_then(|text| self.splice_into(text))
            .unwrap_or_else(|| {
                let steps: String = self
                    .steps
                    .iter()
                    .map(|step| format!("\n  - {}", scalar(step)))
                    .collect();
                let steps = if steps.is_empty() { " []" } else { &steps };
                format!(
                    "name: {}\ndescription: {}\nsteps:{steps}\n",
                    scalar(&self.name),
                    scalar(&self.description)
                )
            })
    }

    /// `None` when the file holds anything but a workflow's three keys.
    fn splice_into(&self, text: &str) -> Option<String> {
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let text = &if text.ends_with('\n') {
            text.to_owned()
        } else {
            format!("{text}{newline}")
        };
        let root = yaml::parse(text, 0..text.len()).ok()?;
        if root.as_map()?.len() != 3 || text[root.span.clone()].starts_with('{') {
            return None;
        }
        let mut edits = vec![self.steps_edit(text, root.entry("steps")?, newline)];
        for (key, value) in [("name", &self.name), ("description", &self.description)] {
            let entry = root.entry(key)?;
            if entry.value.as_str().map(str::trim) != Some(value.trim()) {
                edits.push(replace_value(text, entry, &scalar(value)));
            }
        }
        edits.sort_by_key(|edit| edit.span.start);
        Some(edit::apply(text, &edits))
    }

    /// In a list with a line for each step, a step that moves takes its comments along.
    fn steps_edit(&self, text: &str, entry: &Entry, newline: &str) -> Edit {
        let items = entry.value.as_list().unwrap_or_default();
        let dash = |item: &Node| &text[line_start(text, item.span.start)..item.span.start];
        let is_block = items.iter().all(|item| dash(item).trim() == "-");
        let Some(first) = items.first().filter(|_| is_block && !self.steps.is_empty()) else {
            return replace_value(text, entry, &crate::v1::flow_list(&self.steps));
        };
        let start = next_line(text, entry.key_span.end);
        let mut end = start;
        let mut written = Vec::new();
        for item in items {
            let above = std::mem::replace(&mut end, next_line(text, item.span.end));
            written.push((item.as_str(), &text[above..end]));
        }
        let lines = |step: &String| match written.iter().position(|(name, _)| *name == Some(step)) {
            Some(index) => written.remove(index).1.to_owned(),
            None => format!("{}{}{newline}", dash(first), scalar(step)),
        };
        Edit::new(start..end, self.steps.iter().map(lines).collect::<String>())
    }
}
