//! Help while typing: problems, their fixes, and completions. Offsets count UTF-16 units, as editors do.

use std::path::Path;

use rolecall_formats::completion::{self, Expected};
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::edit::{self, Edit};
use rolecall_formats::fix::{self, Fix};
use rolecall_formats::source::{self, Position};
use rolecall_formats::yaml::Node;
use rolecall_formats::{frontmatter, native, repair};
use serde::Serialize;
use ts_rs::TS;

use super::Editor;
use super::merge::labelled_marker;
use crate::features::validate::{Checker, Input};
use crate::sources::catalog::Catalog;
use crate::sources::kinds::KindRegistry;
use crate::{Error, ErrorCode, Result};

#[derive(Debug, Clone, Serialize, TS)]
#[ts(optional_fields)]
pub struct Lint {
    pub problems: Vec<LintProblem>,
    /// What the `model:` line says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct LintProblem {
    pub diagnostic: Diagnostic,
    pub from: usize,
    pub to: usize,
    pub fixes: Vec<QuickFix>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct QuickFix {
    pub title: String,
    pub edits: Vec<TextEdit>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct TextEdit {
    pub from: usize,
    pub to: usize,
    pub insert: String,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Completions {
    /// Where the word being typed starts.
    pub from: usize,
    pub options: Vec<Completion>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Completion {
    pub label: String,
    pub detail: String,
    /// What choosing it types.
    pub apply: String,
}

impl Editor<'_> {
    /// What validating the file at `path` would find if it held `text`, short of clashes with other files.
    pub fn lint(&self, path: &str, text: &str) -> Result<Lint> {
        let source = self.editable(path)?;
        let input = Input {
            label: path.to_owned(),
            bytes: text.into(),
        };
        let checked = Checker::load(self.project)?.check_input(
            &input,
            source.format,
            source.relative(Path::new(path)),
        );
        let native = checked
            .first()
            .filter(|first| first.tool.is_none())
            .map(|first| first.format);
        let certain = fix::certain(text, native);
        let problem = |diagnostic: Diagnostic| {
            let repairs = |fix: &&Fix| {
                fix::may_repair(&diagnostic, source.tool()) && fix.is_near(diagnostic.line)
            };
            let fixes = certain
                .iter()
                .filter(repairs)
                .max_by_key(|fix| fix.lines.0)
                .cloned()
                .into_iter()
                .chain(fix::suggested(text, &diagnostic));
            let fixes = fixes.map(|fix| quick_fix(text, fix)).collect();
            let (from, to) = underline(text, &diagnostic);
            LintProblem {
                diagnostic,
                from: units(text, from),
                to: units(text, to),
                fixes,
            }
        };
        let header = frontmatter::split(text)
            .ok()
            .and_then(|parts| repair::parse(text, parts.header).ok());
        let merge = labelled_marker(text).map(|found| found.in_file(path));
        let diagnostics = merge
            .into_iter()
            .chain(checked.into_iter().flat_map(|it| it.diagnostics));
        Ok(Lint {
            problems: diagnostics.map(problem).collect(),
            model: header
                .and_then(|it| it.root.get("model").and_then(Node::as_str).map(Into::into)),
        })
    }

    pub fn complete(&self, path: &str, text: &str, offset: usize) -> Result<Option<Completions>> {
        let source = self.editable(path)?;
        let format = native::read(source.format, "", text).format;
        let expected = completion::expected(text, bytes(text, offset), format)
            .filter(|_| source.tool().is_none());
        let Some((start, expected)) = expected else {
            return Ok(None);
        };
        let word = |label: &str, detail: &str| Completion {
            label: label.into(),
            detail: detail.into(),
            apply: edit::scalar(label),
        };
        let options = match expected {
            Expected::Keys(keys) => keys
                .iter()
                .map(|(key, meaning)| Completion {
                    apply: format!("{key}: "),
                    ..word(key, meaning)
                })
                .collect(),
            Expected::Words(words) => words
                .iter()
                .map(|&it| Completion {
                    apply: it.into(),
                    ..word(it, "")
                })
                .collect(),
            Expected::Reference(resource) => Catalog::load(self.project)?
                .entries(resource)
                .iter()
                .map(|it| word(&it.name, ""))
                .collect(),
            Expected::Kind => (KindRegistry::new(self.project).list()?.iter())
                .map(|kind| {
                    word(
                        &kind.name,
                        kind.declared_by.as_deref().unwrap_or("built in"),
                    )
                })
                .collect(),
        };
        Ok(Some(Completions {
            from: units(text, start),
            options,
        }))
    }
}

/// The edit that rewrites the `model:` line, adds it, or with no model removes it.
pub fn set_model(text: &str, model: Option<&str>) -> Result<TextEdit> {
    let change =
        edit::set_key(text, "model", model.map(edit::scalar).as_deref()).map_err(|problem| {
            Error::new(
                ErrorCode::Invalid,
                format!("cannot set the model: {}", problem.message),
            )
            .with_hint(format!("repair line {} first", problem.line))
        })?;
    Ok(text_edit(text, change))
}

fn quick_fix(text: &str, fix: Fix) -> QuickFix {
    QuickFix {
        title: fix.title,
        edits: fix
            .edits
            .into_iter()
            .map(|edit| text_edit(text, edit))
            .collect(),
    }
}

fn text_edit(text: &str, edit: Edit) -> TextEdit {
    TextEdit {
        from: units(text, edit.span.start),
        to: units(text, edit.span.end),
        insert: edit.text,
    }
}

/// The value that a diagnostic is about, else the rest of its line.
fn underline(text: &str, diagnostic: &Diagnostic) -> (usize, usize) {
    let start = Position {
        line: diagnostic.line,
        column: diagnostic.column,
    }
    .offset_in(text);
    let rest = source::lines(&text[start..])
        .next()
        .map_or("", |line| line.text);
    (
        start,
        start
            + diagnostic
                .value
                .as_deref()
                .filter(|value| rest.starts_with(value))
                .unwrap_or(rest)
                .len(),
    )
}

fn units(text: &str, bytes: usize) -> usize {
    text[..bytes].encode_utf16().count()
}

fn bytes(text: &str, units: usize) -> usize {
    let starts = text
        .char_indices()
        .flat_map(|(start, character)| std::iter::repeat_n(start, character.len_utf16()));
    starts.chain([text.len()]).nth(units).unwrap_or(text.len())
}
