//! Output for people: lines, blocks and tables, coloured only on a terminal.

use std::io::{self, IsTerminal, Write};

use rolecall_formats::diagnostic::Diagnostic;
use rolecall_library::Result;

use super::line::without_controls;
use super::{Line, diagnostics, style, written};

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
        self.columns(
            fields
                .into_iter()
                .map(|(label, value)| [Line::styled(style::MUTED, label), value])
                .collect(),
            None,
        );
    }

    /// Aligned columns under headings. On a terminal the last is cut to fit.
    pub fn table<const N: usize>(
        &mut self,
        headings: [&str; N],
        rows: impl IntoIterator<Item = [Line; N]>,
    ) {
        let headings = headings.map(|heading| Line::styled(style::MUTED, heading));
        let screen = io::stdout()
            .is_terminal()
            .then(terminal_size::terminal_size)
            .flatten();
        self.columns(
            [headings].into_iter().chain(rows).collect(),
            screen.map(|(width, _)| width.0.into()),
        );
    }

    /// Aligned columns without headings, each row with its remarks below it.
    pub fn annotated<const N: usize>(
        &mut self,
        entries: impl Iterator<Item = ([Line; N], Vec<String>)>,
    ) {
        let (rows, remarks): (Vec<_>, Vec<_>) = entries.unzip();
        let mut table = Self::default();
        table.columns(rows, None);
        self.with_remarks(&table, remarks);
    }

    /// Each line of `table`, with its remarks below it.
    pub fn with_remarks(&mut self, table: &Self, remarks: impl IntoIterator<Item = Vec<String>>) {
        for (row, remarks) in table.0.split_inclusive('\n').zip(remarks) {
            self.0 += row;
            remarks
                .iter()
                .for_each(|remark| self.note(format!("    {remark}")));
        }
    }

    /// Each under the line that it points at, read from its file.
    pub fn diagnostics(&mut self, all: &[Diagnostic]) {
        for same_file in all.chunk_by(|a, b| a.path == b.path) {
            let bytes = rolecall_library::agents::resolve::read_source(&same_file[0].path)
                .unwrap_or_default();
            self.diagnostics_in(&rolecall_formats::source::decode(&bytes).text, same_file);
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

    fn columns<const N: usize>(&mut self, rows: Vec<[Line; N]>, screen_width: Option<usize>) {
        const GAP: usize = 2;
        /// One very long cell pushes only its own row out of line.
        const WIDEST_COLUMN: usize = 48;
        const NARROWEST_LAST_COLUMN: usize = 24;

        let fitting = |column: usize| {
            rows.iter()
                .map(move |row| row[column].width())
                .filter(|it| *it <= WIDEST_COLUMN)
        };
        let widths: [usize; N] = std::array::from_fn(|column| fitting(column).max().unwrap_or(0));
        for row in rows {
            let mut used = 0;
            for (column, cell) in row.into_iter().enumerate() {
                if column + 1 < N {
                    let padding = widths[column].saturating_sub(cell.width()) + GAP;
                    used += cell.width() + padding;
                    self.0 += &format!("{cell}{:padding$}", "");
                } else {
                    let room = screen_width
                        .map(|width| width.saturating_sub(used).max(NARROWEST_LAST_COLUMN));
                    self.line(cell.fit(room.unwrap_or(usize::MAX)));
                }
            }
        }
    }
}
