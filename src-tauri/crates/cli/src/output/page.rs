//! Output for people: lines, blocks and tables, coloured only on a terminal.

use std::io::{self, IsTerminal, Write};
use std::iter;

use rolecall_formats::diagnostic::Diagnostic;
use rolecall_library::{Project, Result};

use super::columns::Columns;
use super::line::without_controls;
use super::{Line, diagnostics, project_path, style, written};

#[derive(Default)]
pub struct Page(String);

impl Page {
    pub fn line(&mut self, line: impl Into<Line>) {
        self.0 += &format!("{}\n", line.into());
    }

    pub fn blank(&mut self) {
        self.0.push('\n');
    }

    /// A remark on what is above, such as how to see more.
    pub fn note(&mut self, text: impl AsRef<str>) {
        self.line(Line::styled(style::MUTED, text));
    }

    /// Text of any number of lines.
    pub fn block(&mut self, text: &str) {
        self.block_after(Line::default(), text);
    }

    pub fn block_after(&mut self, lead: Line, text: &str) {
        self.0 += &format!("{lead}{}\n", without_controls(text.trim_end()));
    }

    /// Labelled values, one a line.
    pub fn fields<'a>(&mut self, fields: impl IntoIterator<Item = (&'a str, Line)>) {
        let row = |(label, value)| ([Line::styled(style::MUTED, label), value], Vec::new());
        self.annotated(fields.into_iter().map(row));
    }

    /// Aligned columns under headings. On a terminal the last is cut to fit.
    pub fn table<const N: usize>(
        &mut self,
        headings: [&str; N],
        rows: impl IntoIterator<Item = [Line; N]>,
    ) {
        self.annotated_table(headings, rows.into_iter().map(|row| (row, Vec::new())));
    }

    /// A [`table`](Self::table) in which each row has its remarks below it.
    pub fn annotated_table<const N: usize>(
        &mut self,
        headings: [&str; N],
        entries: impl Iterator<Item = ([Line; N], Vec<String>)>,
    ) {
        let headings = headings.map(|heading| Line::styled(style::MUTED, heading));
        let screen = io::stdout()
            .is_terminal()
            .then(terminal_size::terminal_size)
            .flatten();
        self.columns(
            iter::once((headings, Vec::new())).chain(entries).collect(),
            screen.map(|(width, _)| width.0.into()),
        );
    }

    /// Aligned columns without headings, each row with its remarks below it.
    pub fn annotated<const N: usize>(
        &mut self,
        entries: impl Iterator<Item = ([Line; N], Vec<String>)>,
    ) {
        self.columns(entries.collect(), None);
    }

    /// Each under the line that it points at, read from its file.
    pub fn diagnostics(&mut self, all: &[Diagnostic]) {
        self.diagnostics_labelled(all, str::to_owned);
    }

    /// [`diagnostics`](Self::diagnostics), with paths from the project's root.
    pub fn project_diagnostics(&mut self, project: &Project, all: &[Diagnostic]) {
        self.diagnostics_labelled(all, |path| project_path(project, path));
    }

    fn diagnostics_labelled(&mut self, all: &[Diagnostic], label: impl Fn(&str) -> String) {
        for same_file in all.chunk_by(|a, b| a.path == b.path) {
            let path = label(&same_file[0].path);
            let labelled: Vec<_> = same_file
                .iter()
                .map(|it| it.clone().in_file(&path))
                .collect();
            let bytes = rolecall_library::agents::resolve::read_source(&same_file[0].path)
                .unwrap_or_default();
            self.diagnostics_in(&rolecall_formats::source::decode(&bytes).text, &labelled);
        }
    }

    /// [`diagnostics`](Self::diagnostics) for a text that is in no file.
    pub fn diagnostics_in(&mut self, text: &str, all: &[Diagnostic]) {
        let lines: Vec<&str> = rolecall_formats::source::lines(text)
            .map(|line| line.text)
            .collect();
        for diagnostic in all {
            self.0 += &format!("{}\n\n", diagnostics::render(diagnostic, &lines));
        }
    }

    pub fn print(self) -> Result<()> {
        let mut stdout = anstream::stdout().lock();
        written(
            stdout
                .write_all(self.0.as_bytes())
                .and_then(|()| stdout.flush()),
        )
    }

    pub fn print_to_stderr(self) {
        // With stderr gone there is nowhere to say so.
        let _ = anstream::stderr().write_all(self.0.as_bytes());
    }

    fn columns<const N: usize>(
        &mut self,
        entries: Vec<([Line; N], Vec<String>)>,
        screen_width: Option<usize>,
    ) {
        let columns = Columns::fitting(entries.iter().map(|(row, _)| row), screen_width);
        for (row, remarks) in entries {
            columns.write(&mut self.0, row);
            for remark in remarks {
                self.note(format!("    {remark}"));
            }
        }
    }
}
