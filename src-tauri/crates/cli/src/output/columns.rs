//! Lays rows of cells out in aligned columns.

use std::fmt::Write;

use super::Line;

const GAP: usize = 2;
const NARROWEST_LAST_COLUMN: usize = 24;
/// A column may take half of the screen, within these bounds. Without the upper one, a single absurd name
/// would pad every row of a long list.
const WIDEST_COLUMN: (usize, usize) = (48, 120);

/// The widths of one table's columns, in terminal cells.
pub(super) struct Columns<const N: usize> {
    widths: [usize; N],
    /// Whether each holds numbers, which are aligned to the right with their heading.
    is_numeric: [bool; N],
    screen_width: Option<usize>,
}

impl<const N: usize> Columns<N> {
    /// `screen_width` is `None` when the output is not a terminal.
    pub fn fitting<'a>(
        rows: impl IntoIterator<Item = &'a [Line; N]>,
        screen_width: Option<usize>,
    ) -> Self {
        let (least, most) = WIDEST_COLUMN;
        let widest = screen_width.map_or(most, |width| (width / 2).clamp(least, most));
        let mut columns = Self {
            widths: [0; N],
            is_numeric: [false; N],
            screen_width,
        };
        for row in rows {
            // The last column is never padded.
            for (column, cell) in row.iter().enumerate().take(N - 1) {
                let width = cell.width();
                if width <= widest {
                    columns.widths[column] = columns.widths[column].max(width);
                }
                columns.is_numeric[column] |= cell.is_number();
            }
        }
        columns
    }

    /// Appends `row`, with its last cell cut to fit the screen. A cell that is too wide for its column is
    /// not cut, since it may be a name to copy: the row goes on in the next line.
    pub fn write(&self, text: &mut String, row: [Line; N]) {
        let mut indent = 0;
        for (column, cell) in row.into_iter().enumerate() {
            // Writing to a `String` cannot fail.
            let _ = if column + 1 == N {
                writeln!(text, "{}", self.cut_to_screen(cell, indent))
            } else {
                indent += self.widths[column] + GAP;
                match self.widths[column].checked_sub(cell.width()) {
                    None => write!(text, "{cell}\n{:indent$}", ""),
                    Some(spare) if self.is_numeric[column] => {
                        write!(text, "{:spare$}{cell}{:GAP$}", "", "")
                    }
                    Some(spare) => write!(text, "{cell}{:spare$}{:GAP$}", "", ""),
                }
            };
        }
    }

    fn cut_to_screen(&self, cell: Line, indent: usize) -> Line {
        match self.screen_width {
            Some(width) => cell.fit(width.saturating_sub(indent).max(NARROWEST_LAST_COLUMN)),
            None => cell,
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    fn laid_out(names: &[&str], screen_width: Option<usize>) -> String {
        let mut rows = vec![["NAME", "TOKENS", "DESCRIPTION"].map(Line::from)];
        for (name, tokens) in names.iter().zip(["7", "1,200,300", "45"]) {
            let description = "Reviews a change for bugs and missing tests";
            rows.push([name.into(), Line::number(tokens), description.into()]);
        }
        let columns = Columns::fitting(&rows, screen_width);
        let mut text = String::new();
        for row in rows {
            columns.write(&mut text, row);
        }
        anstream::adapter::strip_str(&text).to_string()
    }

    const LONG: &str = "team/database-cloud-optimization-database-architect";

    #[test]
    fn long_names_wide_characters_and_large_numbers_stay_aligned() {
        expect![[r#"
            NAME                                                    TOKENS  DESCRIPTION
            scout                                                        7  Reviews a change for bugs and missing tests
            代码审查                                             1,200,300  Reviews a change for bugs and missing tests
            team/database-cloud-optimization-database-architect         45  Reviews a change for bugs and missing tests
        "#]]
        .assert_eq(&laid_out(&["scout", "代码审查", LONG], None));
    }

    #[test]
    fn on_a_narrow_screen_a_long_name_gets_a_line_to_itself() {
        expect![[r#"
            NAME         TOKENS  DESCRIPTION
            scout             7  Reviews a change for bugs and missing …
            代码审查  1,200,300  Reviews a change for bugs and missing …
            team/database-cloud-optimization-database-architect
                             45  Reviews a change for bugs and missing …
        "#]]
        .assert_eq(&laid_out(&["scout", "代码审查", LONG], Some(60)));
    }

    #[test]
    fn an_absurd_name_does_not_pad_the_other_rows() {
        let text = laid_out(&["scout", &"x".repeat(5000)], None);
        assert!(
            text.starts_with("NAME      TOKENS  DESCRIPTION\n"),
            "{text}"
        );
    }
}
