//! Agents written as Markdown with a YAML header, as most tools write them.

use std::ops::Range;

use super::vocabulary::Meaning;
use super::{
    Field, NOT_A_MAPPING, Origin, Parsed, ParsedAgent, RECOVERED_YAML, REFUSED_BY_TOOL, lint,
    not_a_definition, unreadable,
};
use crate::diagnostic::{Diagnostic, Report};
use crate::format::Tool;
use crate::frontmatter::{self, FenceError};
use crate::native::salvage;
use crate::repair::{self, Lenient};
use crate::source::Position;
use crate::yaml::{Node, Value};

/// The frontmatter of a file.
pub struct Header<'a> {
    pub tool: Tool,
    /// The whole file.
    pub text: &'a str,
    pub span: Range<usize>,
}

/// The part of a header that describes one agent.
#[derive(Default)]
pub struct Mapping {
    pub fields: Vec<Field>,
    /// The byte at which the agent begins. Zero unless the file holds several.
    pub start: usize,
    pub repairs: Vec<Diagnostic>,
}

pub fn parse<'a>(tool: Tool, path: &str, text: &'a str) -> Vec<Parsed<'a>> {
    let sections = match frontmatter::split(text) {
        Ok(sections) => sections,
        Err(FenceError::Missing)
            if tool.profile().behavior.loads_bare_files && !text.contains('\0') =>
        {
            return vec![Ok(agent(
                tool,
                path,
                Origin::BareFile,
                Mapping::default(),
                text,
            ))];
        }
        Err(error @ FenceError::Missing) => {
            return vec![Err(not_a_definition(tool, path, error.diagnostic(text)))];
        }
        Err(error) => return vec![broken(tool, path, text, error.diagnostic(text))],
    };
    let header = Header {
        tool,
        text,
        span: sections.header,
    };
    let mappings = match tool.adapter().parse_header(&header) {
        Ok(mappings) => mappings,
        Err(problem) => return vec![broken(tool, path, text, *problem)],
    };
    // Agents that share a file are remote ones, which have no instructions.
    let body = if mappings.len() > 1 {
        ""
    } else {
        &text[sections.body]
    };
    let read_one = |mapping| Ok(agent(tool, path, Origin::File, mapping, body));
    mappings.into_iter().map(read_one).collect()
}

impl Header<'_> {
    /// The header as the mapping of one agent.
    pub fn mapping(&self) -> Result<Mapping, Box<Diagnostic>> {
        let (root, repairs) = self.parse()?;
        Ok(Mapping {
            fields: self.fields(&root)?,
            start: 0,
            repairs,
        })
    }

    /// The header's YAML as its author meant it, with a warning for each repair that this took.
    pub fn parse(&self) -> Result<(Node, Vec<Diagnostic>), Box<Diagnostic>> {
        let Lenient { root, repairs } = repair::parse(self.text, self.span.clone())?;
        let mut report = Report::new(self.text);
        for repair in repairs {
            let hint = format!(
                "{}, or run `rolecall agents fix`",
                repair.remedy.to_lowercase()
            );
            let (at, problem) = (repair.span.start, &repair.problem);
            report.add(
                &RECOVERED_YAML,
                at,
                format!("the frontmatter is not strict YAML: {problem}"),
                &hint,
            );
            if !self
                .tool
                .adapter()
                .tolerates(&self.text[repair.span.clone()], &repair)
            {
                report.add(
                    &REFUSED_BY_TOOL,
                    at,
                    lint::refusal_message(self.tool, problem),
                    hint,
                );
            }
        }
        frontmatter::check_cut_description(&root, &mut report);
        Ok((root, report.finish()))
    }

    /// The fields of `node`, which must be a mapping or empty.
    pub fn fields(&self, node: &Node) -> Result<Vec<Field>, Box<Diagnostic>> {
        if !matches!(node.value, Value::Map(_) | Value::Null) {
            let problem = Diagnostic::new(
                &NOT_A_MAPPING,
                format!("the frontmatter is {}", node.describe()),
            )
            .at(Position::of(self.text, node.span.start))
            .with_hint("write one `key: value` a line");
            return Err(problem.into());
        }
        let fields = node.as_map().unwrap_or_default().iter().map(|entry| {
            let span = entry.key_span.start..entry.value.span.end;
            Field::new(self.tool, entry.key.clone(), entry.value.to_json(), span)
        });
        Ok(fields.collect())
    }
}

fn agent<'a>(
    tool: Tool,
    path: &str,
    origin: Origin,
    mapping: Mapping,
    body: &'a str,
) -> ParsedAgent<'a> {
    let Mapping {
        fields,
        start,
        repairs,
    } = mapping;
    let declared = fields.iter().find(|field| field.meaning == Meaning::Name);
    let name = tool
        .adapter()
        .agent_name(path, declared.and_then(Field::text));
    ParsedAgent {
        tool,
        name,
        origin,
        fields,
        body,
        start,
        repairs,
    }
}

/// A file whose header cannot be read, with the name and description that single lines still give.
fn broken<'a>(tool: Tool, path: &str, text: &str, problem: Diagnostic) -> Parsed<'a> {
    let name = tool
        .adapter()
        .agent_name(path, salvage::value(text, "name").as_deref());
    let mut summary = unreadable(tool, name, problem);
    summary.description = salvage::value(text, "description").unwrap_or_default();
    Err(summary)
}
