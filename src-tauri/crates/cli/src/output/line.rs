//! One line of styled text that cannot move the cursor, talk to the terminal or hide characters.

use std::fmt;

use anstyle::Style;
use rolecall_formats::risk::invisible::reveal;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::style;

#[derive(Debug, Clone, Default)]
pub struct Line {
    parts: Vec<(Style, String)>,
    is_number: bool,
}

impl Line {
    pub fn styled(style: Style, text: impl AsRef<str>) -> Self {
        Self::default().then(style, text)
    }

    /// A table's cell that is aligned to the right.
    pub fn number(text: impl fmt::Display) -> Self {
        Self {
            is_number: true,
            ..text.to_string().into()
        }
    }

    pub fn is_number(&self) -> bool {
        self.is_number
    }

    /// Appends `text`, with line breaks as spaces.
    pub fn then(mut self, style: Style, text: impl AsRef<str>) -> Self {
        // A table has many cells, and most have one part.
        self.parts.reserve_exact(1);
        self.parts.push((style, on_one_line(text.as_ref())));
        self
    }

    pub fn width(&self) -> usize {
        self.parts.iter().map(|(_, text)| text.width()).sum()
    }

    /// Cut to `columns`, ending in an ellipsis if anything was lost.
    pub fn fit(self, columns: usize) -> Self {
        if self.width() <= columns {
            return self;
        }
        let mut used = 1;
        let mut fits = |character: &char| {
            used += character.width().unwrap_or(0);
            used <= columns
        };
        let kept = self
            .parts
            .into_iter()
            .map(|(style, text)| (style, text.chars().take_while(&mut fits).collect()));
        let parts = kept.collect();
        Self { parts, ..self }.then(style::MUTED, "…")
    }
}

impl<T: AsRef<str>> From<T> for Line {
    fn from(text: T) -> Self {
        Self::styled(style::PLAIN, text)
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts
            .iter()
            .try_for_each(|(style, text)| write!(f, "{style}{text}{style:#}"))
    }
}

/// `text` with its line breaks and tabs, and nothing else that a terminal would act on or hide.
pub fn without_controls(text: &str) -> String {
    reveal(text)
        .replace("\r\n", "\n")
        .chars()
        .map(|it| {
            if matches!(it, '\n' | '\t') {
                it
            } else {
                replace_control(it)
            }
        })
        .collect()
}

fn on_one_line(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.to_owned();
    }
    let replace = |it: char| {
        if it.is_ascii_whitespace() {
            ' '
        } else {
            replace_control(it)
        }
    };
    reveal(text).chars().map(replace).collect()
}

fn replace_control(character: char) -> char {
    if character.is_control() {
        char::REPLACEMENT_CHARACTER
    } else {
        character
    }
}
