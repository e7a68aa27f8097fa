//! Readers for the formats that Rolecall runs as they are: OpenWaggle v1, Pi style and Amplify.

pub mod amplify;
pub mod fields;
pub mod openwaggle;
pub mod salvage;
#[cfg(test)]
mod tests;

use crate::authority::Access;
use crate::definition::Definition;
use crate::diagnostic::{Diagnostic, Report};
use crate::format::{Format, Scope};
use crate::frontmatter::{self, Sections};
use crate::semantics::Semantics;
use crate::summary::{self, Summary};
use crate::yaml::{self, Node};
use crate::{name, source};

crate::codes! {
    /// Nothing follows the frontmatter, so the agent has no instructions.
    EMPTY_INSTRUCTIONS = Error "empty-instructions";
}

/// Which reader a file gets. Its location decides, since a short file is valid in both.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// v1 when the file has a `schemaVersion` key, otherwise Pi style.
    Openwaggle,
    Amplify,
}

impl Dialect {
    pub const fn of(scope: Scope) -> Self {
        if scope.is_amplify() {
            Self::Amplify
        } else {
            Self::Openwaggle
        }
    }

    pub const fn max_file_bytes(self) -> usize {
        match self {
            Self::Openwaggle => 128 * 1024,
            Self::Amplify => source::MAX_FILE_BYTES,
        }
    }
}

/// A file's definition, or why it has none. Either way it claims a name.
#[derive(Debug, Clone, PartialEq)]
pub struct Reading {
    pub format: Format,
    pub name: String,
    pub description: String,
    /// `None` exactly when a diagnostic is an error.
    pub definition: Option<Definition>,
    /// The frontmatter when it parsed, for checks that point at one of its values.
    pub header: Option<Node>,
    pub diagnostics: Vec<Diagnostic>,
    pub semantics: Semantics,
}

impl Reading {
    pub fn into_summary(self) -> Summary {
        let access = self
            .definition
            .as_ref()
            .map_or(Access::None, |found| found.allowlist().access());
        Summary {
            format: self.format,
            name: self.name,
            claims_name: true,
            description: self.description,
            opening: summary::opening(
                self.definition
                    .as_ref()
                    .map_or("", |found| &found.instructions),
            ),
            provenance: self
                .definition
                .as_ref()
                .and_then(|found| found.import.clone())
                .map(Box::new),
            tools: self.definition.and_then(|definition| definition.tools),
            access,
            diagnostics: self.diagnostics,
            semantics: self.semantics,
        }
    }
}

/// Reads a file's bytes. One byte past the dialect's limit is enough to have a larger file refused.
pub fn read_bytes(dialect: Dialect, fallback_name: &str, bytes: &[u8]) -> Reading {
    let decoded = source::decode(bytes);
    let limit = dialect.max_file_bytes();
    match (bytes.len() > limit)
        .then(|| source::too_large("the file", limit))
        .or(decoded.problem)
    {
        Some(problem) => unparsed(dialect, fallback_name, &decoded.text, problem),
        None => read(dialect, fallback_name, &decoded.text),
    }
}

/// Reads a file's text. It claims `fallback_name` when it declares none that it could be known by.
pub fn read(dialect: Dialect, fallback_name: &str, text: &str) -> Reading {
    let (sections, header) = match parse(dialect, text) {
        Ok(parsed) => parsed,
        Err(problem) => return unparsed(dialect, fallback_name, text, *problem),
    };
    let mut report = Report::new(text);
    let instructions = sections.instructions(text);
    if instructions.is_empty() {
        let hint = "write what the agent should do below the closing `---`";
        report.add(
            &EMPTY_INSTRUCTIONS,
            sections.header.end,
            "the instructions are empty",
            hint,
        );
    }
    let format = format_of(dialect, header.entry(openwaggle::VERSION_KEY).is_some());
    let definition = match format {
        Format::Amplify => amplify::read(&header, instructions, &mut report),
        _ => openwaggle::read(
            format,
            &header,
            instructions,
            sections.body.start,
            &mut report,
        ),
    };
    let definition = definition.filter(|_| !report.has_errors());
    let declared = |key| {
        header
            .get(key)
            .and_then(Node::as_str)
            .map(|value| value.trim().to_owned())
    };
    Reading {
        format,
        name: claimed_name(
            dialect,
            declared("name").or_else(|| salvage::value(text, "name")),
            fallback_name,
        ),
        description: declared("description").unwrap_or_default(),
        semantics: definition
            .as_ref()
            .map(|found| Semantics::of_file(found, format, &header, text))
            .unwrap_or_default(),
        definition,
        header: Some(header),
        diagnostics: report.finish(),
    }
}

fn parse(dialect: Dialect, text: &str) -> Result<(Sections, Node), Box<Diagnostic>> {
    if text.len() > dialect.max_file_bytes() {
        return Err(source::too_large("the file", dialect.max_file_bytes()).into());
    }
    let sections = frontmatter::split(text).map_err(|error| error.diagnostic(text))?;
    let header = yaml::parse(text, sections.header.clone())?;
    Ok((sections, header))
}

fn unparsed(dialect: Dialect, fallback_name: &str, text: &str, problem: Diagnostic) -> Reading {
    Reading {
        format: format_of(
            dialect,
            salvage::value(text, openwaggle::VERSION_KEY).is_some(),
        ),
        name: claimed_name(dialect, salvage::value(text, "name"), fallback_name),
        description: salvage::value(text, "description").unwrap_or_default(),
        definition: None,
        header: None,
        diagnostics: vec![problem],
        semantics: Semantics::default(),
    }
}

fn format_of(dialect: Dialect, has_version: bool) -> Format {
    match dialect {
        Dialect::Amplify => Format::Amplify,
        Dialect::Openwaggle if has_version => Format::Openwaggle,
        Dialect::Openwaggle => Format::Pi,
    }
}

/// A name that no valid file could have would shadow nothing, so the file's own stands in for it.
fn claimed_name(dialect: Dialect, declared: Option<String>, fallback: &str) -> String {
    let is_possible = |name: &String| match dialect {
        Dialect::Openwaggle => name::check(name).is_ok(),
        Dialect::Amplify => !name.is_empty(),
    };
    declared
        .filter(is_possible)
        .unwrap_or_else(|| fallback.to_owned())
}
