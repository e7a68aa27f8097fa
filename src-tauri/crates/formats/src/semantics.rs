//! A definition's references, which only a catalog can check, and advice on its wording.

use serde::{Deserialize, Serialize};

use crate::definition::{Definition, Reasoning};
use crate::diagnostic::Diagnostic;
use crate::format::Format;
use crate::source::Position;
use crate::yaml::Node;

crate::codes! {
    /// The description has three words or fewer. People and other agents choose an agent by it alone.
    VAGUE_DESCRIPTION = Warning "vague-description";
    /// An Amplify agent lists `edit` or `write` without `mutates-worktree: true`, so Amplify may run
    /// it beside another step that edits the same files.
    UNDECLARED_MUTATION = Warning "undeclared-mutation";
}

crate::keywords! {
    /// A kind of thing that a definition names, in the order that they are checked.
    pub enum Resource {
        Model = "model",
        Tool = "tool",
        Skill = "skill",
        McpServer = "mcp-server",
    }
}

/// Small enough for the index to keep, so that validating a project rereads no unchanged file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Semantics {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<Reference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning: Option<(Reasoning, Position)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub advice: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mentions: Vec<Mention>,
}

/// Something that another tool's agent names, and that its tool looks for outside the agent's file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mention {
    pub kind: Mentioned,
    pub value: String,
    pub at: Position,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mentioned {
    Agent,
    Skill,
    /// Relative to the folder of the agent's file.
    File,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    pub resource: Resource,
    pub value: String,
    pub at: Position,
}

impl Semantics {
    /// Of a definition that is not in a file yet, so that everything points at the start.
    pub fn of(definition: &Definition) -> Self {
        let unwritten = Node {
            value: crate::yaml::Value::Null,
            span: 0..0,
        };
        Self::of_file(definition, Format::Openwaggle, &unwritten, "")
    }

    pub fn of_file(definition: &Definition, format: Format, header: &Node, text: &str) -> Self {
        let place = |key| Position::of(text, header.get(key).map_or(0, |node| node.span.start));
        let lists = [
            (Resource::Model, definition.model.as_slice()),
            (
                Resource::Tool,
                definition.tools.as_deref().unwrap_or_default(),
            ),
            (
                Resource::Skill,
                definition.skills.as_deref().unwrap_or_default(),
            ),
            (
                Resource::McpServer,
                definition.mcp_servers.as_deref().unwrap_or_default(),
            ),
        ];
        let references = lists.into_iter().flat_map(|(resource, values)| {
            locate(resource, values, header.get(resource.key(format)), text)
        });
        let advice = [
            vague_description(&definition.description).map(|found| found.at(place("description"))),
            undeclared_mutation(definition, format)
                .map(|found| found.at(place(Resource::Tool.key(format)))),
        ];
        Self {
            references: references.collect(),
            reasoning: definition
                .reasoning
                .map(|level| (level, place("reasoning"))),
            advice: advice.into_iter().flatten().collect(),
            mentions: Vec::new(),
        }
    }
}

impl Resource {
    /// The frontmatter key that names it in a native format.
    pub const fn key(self, format: Format) -> &'static str {
        match (self, format) {
            (Self::Model, _) => "model",
            (Self::Tool, Format::Amplify) => "allowed-tools",
            (Self::Tool, _) => "tools",
            (Self::Skill, _) => "skills",
            (Self::McpServer, _) => "mcpServers",
        }
    }

    /// As a sentence says it.
    pub const fn noun(self) -> &'static str {
        match self {
            Self::McpServer => "MCP server",
            other => other.as_str(),
        }
    }
}

/// Finds each value in the list or the comma-separated text that it was read from.
fn locate(
    resource: Resource,
    values: &[String],
    node: Option<&Node>,
    text: &str,
) -> Vec<Reference> {
    /// The most bytes expected between two values of a comma-separated text.
    const MAX_GAP: usize = 256;

    let span = node.map_or(0..0, |node| node.span.clone());
    let items = node
        .and_then(Node::as_list)
        .filter(|items| items.len() == values.len());
    let (mut offset, mut at) = (span.start, Position::of(text, span.start));
    let mut searched = span.start;
    let reference = |(index, value): (usize, &String)| {
        // A value written with escapes is never found, so the search for it must not run to the list's end.
        let end = text
            .ceil_char_boundary(searched + value.len() + MAX_GAP)
            .min(span.end);
        let within = items.map_or(searched..end, |items| items[index].span.clone());
        let found = text[within.clone()]
            .find(value.as_str())
            .map(|skipped| within.start + skipped);
        let start = found.unwrap_or(within.start);
        // Counting on from the last value keeps a long list linear.
        at = at.then(Position::of(&text[offset..], start - offset));
        (offset, searched) = (start, found.map_or(start, |start| start + value.len()));
        Reference {
            resource,
            value: value.clone(),
            at,
        }
    };
    values.iter().enumerate().map(reference).collect()
}

fn vague_description(description: &str) -> Option<Diagnostic> {
    /// Scripts from Thai on include those written without spaces, at about two characters a word.
    const UNSPACED_SCRIPTS: char = '\u{e00}';
    const MOST_VAGUE_WORDS: usize = 3;

    let unspaced = description
        .chars()
        .filter(|&c| c >= UNSPACED_SCRIPTS && c.is_alphabetic())
        .count();
    (description.split_whitespace().count() + unspaced / 2 <= MOST_VAGUE_WORDS).then(|| {
        Diagnostic::new(
            &VAGUE_DESCRIPTION,
            "the description is too short to choose this agent by",
        )
        .with_hint("state the job and its output in a sentence")
    })
}

fn undeclared_mutation(definition: &Definition, format: Format) -> Option<Diagnostic> {
    let tool = definition
        .tools
        .iter()
        .flatten()
        .find(|tool| matches!(tool.as_str(), "edit" | "write"))?;
    (format == Format::Amplify && definition.mutates_worktree != Some(true)).then(|| {
        Diagnostic::new(
            &UNDECLARED_MUTATION,
            format!("the agent can `{tool}` files, but does not say so"),
        )
        .with_hint("add `mutates-worktree: true`")
    })
}

#[cfg(test)]
mod tests {
    use crate::native::read;

    use super::*;

    fn semantics(format: Format, header: &str) -> Semantics {
        read(format, "a", &format!("---\nname: a\n{header}\n---\nWork.")).semantics
    }

    #[test]
    fn each_reference_knows_its_place() {
        let places = |header| {
            let found = semantics(Format::Openwaggle, header).references;
            found
                .iter()
                .map(|found| format!("{}:{} {}", found.at.line, found.at.column, found.value))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            places("description: d\ntools: read, é, read\nmodel: a/b"),
            ["5:8 a/b", "4:8 read", "4:14 é", "4:17 read"]
        );
        assert_eq!(
            places("description: d\ntools:\n  - ls # grep\n  - 'grep'"),
            ["5:5 ls", "6:6 grep"]
        );
    }

    #[test]
    fn advice_is_given_only_where_it_is_due() {
        let advice = |header: &str| -> Vec<String> {
            semantics(Format::Amplify, header)
                .advice
                .into_iter()
                .map(|found| found.code)
                .collect()
        };
        let editor = "description: Fixes one bug at a time\nallowed-tools: [edit]";
        assert_eq!(
            advice("description: Dependency helper."),
            ["vague-description"]
        );
        assert_eq!(advice("description: 文書の誤字を見つけます。"), [""; 0]);
        assert_eq!(advice(editor), ["undeclared-mutation"]);
        assert_eq!(
            advice(&format!("{editor}\nmutates-worktree: true")),
            [""; 0]
        );
    }
}
