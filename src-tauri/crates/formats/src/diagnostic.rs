//! Problems found in a file, as data that the terminal, JSON and the window each render.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::source::{Locator, Position};
use crate::stray;

crate::keywords! {
    /// An error makes a file unusable. A warning leaves it valid.
    pub enum Severity {
        Error = "error",
        Warning = "warning",
    }
}

/// One problem, at one place in one file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Diagnostic {
    pub code: String,
    pub severity: Severity,
    pub message: String,
    /// Readers see only text, so whoever opened the file fills this in.
    pub path: String,
    pub line: u32,
    pub column: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The kind of thing that a reference names, such as `tool`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resource: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}

impl Diagnostic {
    /// A problem with a whole file, until [`at`](Self::at) says where.
    pub fn new(code: &Code, message: impl Into<String>) -> Self {
        Self {
            code: code.id.to_owned(),
            severity: code.severity,
            message: message.into(),
            path: String::new(),
            line: Position::START.line,
            column: Position::START.column,
            hint: None,
            resource: None,
            value: None,
        }
    }

    pub fn at(self, Position { line, column }: Position) -> Self {
        Self {
            line,
            column,
            ..self
        }
    }

    pub fn in_file(self, path: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            ..self
        }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self {
            hint: Some(hint.into()),
            ..self
        }
    }

    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// A kind of problem. Declared with [`codes!`](crate::codes), next to the check that finds it.
#[derive(Debug, Clone, Copy)]
pub struct Code {
    pub id: &'static str,
    pub severity: Severity,
    pub explanation: &'static str,
}

/// Declares a module's codes and lists them as `CODES`. Their comments become the published reference.
#[macro_export]
macro_rules! codes {
    ($($(#[doc = $doc:literal])+ $name:ident = $severity:ident $id:literal;)+) => {
        $(
            $(#[doc = $doc])+
            pub const $name: $crate::diagnostic::Code = $crate::diagnostic::Code {
                id: $id,
                severity: $crate::diagnostic::Severity::$severity,
                explanation: concat!($($doc),+).trim_ascii(),
            };
        )+

        pub const CODES: &[$crate::diagnostic::Code] = &[$($name),+];
    };
}

/// Collects the problems of one text, turning byte offsets into lines and columns.
#[derive(Debug)]
pub struct Report<'a> {
    start: Locator<'a>,
    diagnostics: Vec<Diagnostic>,
    errors: usize,
    /// Kept apart, so that no number of other problems can crowd one out.
    risks: Vec<Diagnostic>,
}

impl<'a> Report<'a> {
    /// Nobody reads more about one file, and finding each position costs a pass over the text.
    const MOST_PER_SEVERITY: usize = 50;

    pub fn new(text: &'a str) -> Self {
        Self::starting_at(Locator::new(text))
    }

    /// For one of many definitions in a text. Positions are counted from where it starts.
    pub fn starting_at(start: Locator<'a>) -> Self {
        Self {
            start,
            diagnostics: Vec::new(),
            errors: 0,
            risks: Vec::new(),
        }
    }

    pub fn text(&self) -> &'a str {
        self.start.text()
    }

    pub fn position(&self, offset: usize) -> Position {
        self.start.peek(offset)
    }

    pub fn add(
        &mut self,
        code: &Code,
        offset: usize,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) {
        self.add_at(offset, Diagnostic::new(code, message).with_hint(hint));
    }

    pub fn add_at(&mut self, offset: usize, diagnostic: Diagnostic) {
        if self.has_room_for(diagnostic.severity) {
            self.push(diagnostic.at(self.start.peek(offset)));
        }
    }

    /// Adds a risk, unless its line already has one of that kind or the file has many.
    pub fn add_risk(&mut self, offset: usize, risk: Diagnostic) {
        const MOST_OF_A_KIND: usize = 10;

        let is_alike = |it: &&Diagnostic| it.code == risk.code && it.severity == risk.severity;
        let alike = self.risks.iter().filter(is_alike);
        if alike.clone().count() >= MOST_OF_A_KIND {
            return;
        }
        let position = self.start.peek(offset);
        if alike.clone().all(|it| it.line != position.line) {
            self.risks.push(risk.at(position));
        }
    }

    /// Adds a problem that an unseen character may have caused, and names that character if so.
    pub fn add_suspect(&mut self, offset: usize, diagnostic: Diagnostic) {
        if self.has_room_for(diagnostic.severity) {
            self.push(stray::explain(
                diagnostic.at(self.start.peek(offset)),
                self.text(),
            ));
        }
    }

    /// False once further problems would be left out, so that a check can spare the work of describing them.
    pub fn has_room_for(&self, severity: Severity) -> bool {
        let count = match severity {
            Severity::Error => self.errors,
            Severity::Warning => self.diagnostics.len() - self.errors,
        };
        count < Self::MOST_PER_SEVERITY
    }

    /// Adds a diagnostic that already has its position.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.is_error());
        self.diagnostics.push(diagnostic);
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0 || self.risks.iter().any(Diagnostic::is_error)
    }

    /// The diagnostics in reading order.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.diagnostics.append(&mut self.risks);
        self.diagnostics
            .sort_by_key(|diagnostic| (diagnostic.line, diagnostic.column));
        self.diagnostics
    }
}
