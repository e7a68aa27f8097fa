//! Draws a diagnostic under the line that it points at.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::risk::LITERAL_SECRET;
use rolecall_library::sources::secrets::hide_in_configuration;

use super::line::without_controls;

/// A longer line is slow to draw, and fills the screen. Its diagnostic gives only the position.
const MAX_QUOTED_BYTES: usize = 8 * 1024;

pub(super) fn render(diagnostic: &Diagnostic, lines: &[&str]) -> String {
    let level = if diagnostic.is_error() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let (number, column) = (
        diagnostic.line.max(1) as usize,
        diagnostic.column.max(1) as usize,
    );
    let path = without_controls(&diagnostic.path);
    let title = level
        .primary_title(without_controls(&diagnostic.message))
        .id(&diagnostic.code);
    let line = lines
        .get(number - 1)
        .filter(|line| line.len() <= MAX_QUOTED_BYTES && may_be_quoted(diagnostic));
    let group = match line.map(|line| without_controls(&hide_in_configuration(line))) {
        Some(line) => {
            let start = line
                .char_indices()
                .nth(column - 1)
                .map_or(line.len(), |(offset, _)| offset);
            let end = line[start..]
                .find([' ', ',', ':', ']'])
                .map_or(line.len(), |length| start + length);
            let mark = AnnotationKind::Primary.span(start..end);
            Group::with_title(title).element(
                Snippet::source(line)
                    .line_start(number)
                    .path(path)
                    .annotation(mark),
            )
        }
        None => {
            Group::with_title(title).element(Origin::path(path).line(number).char_column(column))
        }
    };
    let hints = diagnostic
        .hint
        .iter()
        .map(|hint| Level::HELP.message(without_controls(hint)));
    Renderer::styled()
        .render(&[group.elements(hints)])
        .to_string()
}

/// A tool's configuration keeps keys and tokens beside its agents, often on the same line.
fn may_be_quoted(diagnostic: &Diagnostic) -> bool {
    diagnostic.code != LITERAL_SECRET.id
        && ![".json", ".jsonc", "config.toml"]
            .iter()
            .any(|ending| diagnostic.path.ends_with(ending))
}
