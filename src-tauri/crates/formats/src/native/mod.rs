//! Readers for the formats that Rolecall runs as they are: OpenWaggle v1, Pi style and Amplify.

pub mod amplify;
pub mod fields;
pub mod neighbours;
pub mod openwaggle;
pub mod salvage;
#[cfg(test)]
mod tests;

use crate::adapter::loading::list_item;
use crate::authority::Access;
use crate::definition::Definition;
use crate::diagnostic::{Diagnostic, Report};
use crate::format::Format;
use crate::frontmatter::{self, Sections};
use crate::semantics::Semantics;
use crate::summary::{self, Summary};
use crate::yaml::{self, Node};
use crate::{name, risk, source};

crate::codes! {
    /// Nothing follows the frontmatter, so the agent has no instructions.
    EMPTY_INSTRUCTIONS = Error "empty-instructions";
}

/// The limit on a file in one of these formats.
pub const fn max_file_bytes(format: Format) -> usize {
    match format {
        Format::Amplify => source::MAX_FILE_BYTES,
        _ => 128 * 1024,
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
        let model = self.header.as_ref().and_then(|header| header.get("model"));
        Summary {
            model: model.and_then(Node::as_str).map(str::to_owned),
            listing_bytes: Some(list_item(&self.name, &self.description).len()),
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

/// Reads a file's bytes. One byte past the format's limit is enough to have a larger file refused.
pub fn read_bytes(expected: Format, fallback_name: &str, bytes: &[u8]) -> Reading {
    let decoded = source::decode(bytes);
    let limit = max_file_bytes(expected);
    match (bytes.len() > limit)
        .then(|| source::too_large("the file", limit))
        .or(decoded.problem)
    {
        Some(problem) => unparsed(expected, fallback_name, &decoded.text, problem),
        None => read(expected, fallback_name, &decoded.text),
    }
}

/// Reads a file's text. It claims `fallback_name` when it declares none that it could be known by.
///
/// A short file is valid in every format, so its source says which is `expected`. Unless that is Amplify's,
/// the file is v1 when it has a `schemaVersion` key, and otherwise Pi style.
pub fn read(expected: Format, fallback_name: &str, text: &str) -> Reading {
    let (sections, header) = match parse(expected, text) {
        Ok(parsed) => parsed,
        Err(problem) => return unparsed(expected, fallback_name, text, *problem),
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
    let format = format_of(expected, header.entry(openwaggle::VERSION_KEY).is_some());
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
    frontmatter::check_cut_description(&header, &mut report);
    check_risks(&header, &mut report);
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
            expected,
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

fn check_risks(header: &Node, report: &mut Report<'_>) {
    risk::check_text(report, 0..report.text().len());
    if let Some(description) = header.get("description") {
        risk::check_escapes(report, description.span.clone(), &description.to_json());
    }
    let mode = header.entry("authorizationMode");
    if let Some(mode) = mode.filter(|it| it.value.as_str() == Some("yolo")) {
        let how = "`authorizationMode: yolo` asks to act without approval, wherever the settings allow that";
        report.add_risk(mode.key_span.start, risk::skipped_approvals(how));
    }
}

fn parse(expected: Format, text: &str) -> Result<(Sections, Node), Box<Diagnostic>> {
    if text.len() > max_file_bytes(expected) {
        return Err(source::too_large("the file", max_file_bytes(expected)).into());
    }
    let sections = frontmatter::split(text).map_err(|error| error.diagnostic(text))?;
    let header = yaml::parse(text, sections.header.clone())?;
    Ok((sections, header))
}

fn unparsed(expected: Format, fallback_name: &str, text: &str, problem: Diagnostic) -> Reading {
    Reading {
        format: format_of(
            expected,
            salvage::value(text, openwaggle::VERSION_KEY).is_some(),
        ),
        name: claimed_name(expected, salvage::value(text, "name"), fallback_name),
        description: salvage::value(text, "description").unwrap_or_default(),
        definition: None,
        header: None,
        diagnostics: vec![problem],
        semantics: Semantics::default(),
    }
}

fn format_of(expected: Format, has_version: bool) -> Format {
    match expected {
        Format::Amplify => Format::Amplify,
        _ if has_version => Format::Openwaggle,
        _ => Format::Pi,
    }
}

/// A name that no valid file could have would shadow nothing, so the file's own stands in for it.
fn claimed_name(expected: Format, declared: Option<String>, fallback: &str) -> String {
    let is_possible = |name: &String| match expected {
        Format::Amplify => !name.is_empty(),
        _ => name::check(name).is_ok(),
    };
    declared
        .filter(is_possible)
        .unwrap_or_else(|| fallback.to_owned())
}
