//! What may be typed at a place in a native frontmatter, judged line by line, since the text may not parse yet.

use crate::definition::{AuthorizationMode, Capability, Reasoning, Workspace};
use crate::edit::line_start;
use crate::format::Format;
use crate::keyword::Keyword;
use crate::semantics::Resource;
use crate::{frontmatter, source};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expected {
    /// Keys that the file lacks, each with its meaning.
    Keys(Vec<(&'static str, &'static str)>),
    Words(&'static [&'static str]),
    Reference(Resource),
    Kind,
}

const SHARED_KEYS: &[(&str, &str)] = &[
    ("name", "How the agent is referred to"),
    ("description", "The job and its output"),
    ("model", "The preferred model"),
];
const PI_KEYS: &[(&str, &str)] = &[("tools", "Allowed tools; empty inherits")];
const V1_KEYS: &[(&str, &str)] = &[
    ("reasoning", "How hard the model thinks"),
    ("tools", "Allowed tools; [] is none"),
    ("skills", "Allowed skills; [] is none"),
    ("mcpServers", "Allowed MCP servers; [] is none"),
    ("sessionCapabilities", "What it may do to other sessions"),
    ("authorizationMode", "Whether it must ask first"),
    ("workspace", "Where it works"),
];
const AMPLIFY_KEYS: &[(&str, &str)] = &[
    ("allowed-tools", "Allowed tools; [] is none"),
    ("maxIterations", "Most model turns"),
    ("timeout", "Time limit in milliseconds"),
    ("produces", "Kinds that its step may record"),
    ("consumes", "Kinds that its step reads"),
    ("mutates-worktree", "Whether it edits files"),
];
const PRODUCES_KEYS: &[(&str, &str)] = &[
    ("kind", "The kind of result"),
    ("schema", "The shape of a new kind"),
];
const CONSUMES_KEYS: &[(&str, &str)] = &[
    ("kind", "The kind of result"),
    ("mode", "One run for each, or for all"),
    ("group-by", "What makes one item"),
];

/// Where the word being typed at `offset` starts, and what it may be.
pub fn expected(text: &str, offset: usize, format: Format) -> Option<(usize, Expected)> {
    let header = frontmatter::split(text).ok()?.header;
    let above = text
        .get(header.start..offset)
        .filter(|_| header.contains(&offset))?;
    let typed = &text[line_start(text, offset)..offset];
    let before_word = typed.trim_end_matches(|c: char| !c.is_whitespace() && !",[{\"'".contains(c));
    let top_key = || {
        source::lines(above)
            .filter_map(|line| key_of(line.text))
            .last()
    };
    let expected = match innermost_entry(before_word).split_once(": ") {
        _ if typed.contains('#') => None,
        _ if before_word.is_empty() && !typed.contains(':') => {
            Some(missing_keys(&text[header], format))
        }
        Some(("kind", _)) if format == Format::Amplify => Some(Expected::Kind),
        Some(("mode", _)) if format == Format::Amplify => Some(Expected::Words(&["each", "all"])),
        Some((key, _)) => value_of(key, format).filter(|_| top_key() == Some(key)),
        None if before_word.is_empty() => None,
        None => match top_key()? {
            "produces" => Some(Expected::Keys(PRODUCES_KEYS.to_vec())),
            "consumes" => Some(Expected::Keys(CONSUMES_KEYS.to_vec())),
            key => value_of(key, format),
        },
    };
    Some((offset - typed.len() + before_word.len(), expected?))
}

/// The start of a line from its last key on, which in `[{kind: a, mode: ` is not its first.
fn innermost_entry(before_word: &str) -> &str {
    let is_in_braces = before_word.rfind('{') > before_word.rfind(['[', '}']);
    let entry = before_word
        .rsplit(['{', ','])
        .next()
        .filter(|_| is_in_braces);
    entry.unwrap_or(before_word).trim_start_matches([' ', '-'])
}

fn key_of(line: &str) -> Option<&str> {
    line.split_once(':')
        .map(|(key, _)| key)
        .filter(|key| key.starts_with(char::is_alphabetic))
}

fn missing_keys(header: &str, format: Format) -> Expected {
    let own = match format {
        Format::Pi => PI_KEYS,
        Format::Amplify => AMPLIFY_KEYS,
        _ => V1_KEYS,
    };
    let present: Vec<&str> = source::lines(header)
        .filter_map(|line| key_of(line.text))
        .collect();
    Expected::Keys(
        SHARED_KEYS
            .iter()
            .chain(own)
            .filter(|(key, _)| !present.contains(key))
            .copied()
            .collect(),
    )
}

fn value_of(key: &str, format: Format) -> Option<Expected> {
    Some(match key {
        "reasoning" => Expected::Words(Reasoning::WORDS),
        "sessionCapabilities" => Expected::Words(Capability::WORDS),
        "authorizationMode" => Expected::Words(AuthorizationMode::WORDS),
        "workspace" => Expected::Words(Workspace::WORDS),
        "mutates-worktree" => Expected::Words(&["true", "false"]),
        _ => Expected::Reference(
            *Resource::ALL
                .iter()
                .find(|resource| resource.key(format) == key)?,
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `|` marks the cursor. Gives the part of the word before it, too.
    fn at(format: Format, header: &str) -> Option<(String, Expected)> {
        let marked = format!("---\n{header}\n---\ntools: body\n");
        let (text, offset) = (marked.replace('|', ""), marked.find('|').unwrap());
        expected(&text, offset, format)
            .map(|(start, found)| (text[start..offset].to_owned(), found))
    }

    #[test]
    fn values_follow_their_key() {
        let tool = |word: &str| Some((word.to_owned(), Expected::Reference(Resource::Tool)));
        assert_eq!(at(Format::Pi, "tools: read, gr|"), tool("gr"));
        assert_eq!(at(Format::Openwaggle, "tools: [|]"), tool(""));
        assert_eq!(
            at(Format::Amplify, "allowed-tools:\n- ls\n- sh|"),
            tool("sh")
        );
        assert_eq!(
            at(Format::Amplify, "consumes:\n  - kind: amplify:f|"),
            Some(("amplify:f".into(), Expected::Kind))
        );
    }

    #[test]
    fn a_contract_on_one_line_is_completed_too() {
        let expected = |header| at(Format::Amplify, header).unwrap().1;
        assert_eq!(expected("produces: [{kind: ampl|"), Expected::Kind);
        assert_eq!(
            expected("consumes: [{kind: a, mode: e|}]"),
            Expected::Words(&["each", "all"])
        );
        assert_eq!(
            expected("consumes: [{kind: a, mo|"),
            Expected::Keys(CONSUMES_KEYS.to_vec())
        );
    }

    #[test]
    fn only_missing_keys_are_offered() {
        let keys = Expected::Keys(vec![SHARED_KEYS[2], PI_KEYS[0]]);
        assert_eq!(
            at(Format::Pi, "name: a\nto|\ndescription: b"),
            Some(("to".into(), keys))
        );
    }

    #[test]
    fn prose_gets_nothing() {
        for header in [
            "description: use re|",
            "description: >\n  tools: re|",
            "tools: read # re|",
            "a: b\n---\n|",
        ] {
            assert_eq!(at(Format::Pi, header), None, "{header}");
        }
    }
}
