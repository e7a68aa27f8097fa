//! The one pass over YAML events, which records positions and refuses what JSON cannot hold.

use std::collections::HashSet;
use std::ops::Range;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StrInput, Tag};

use super::{
    DUPLICATE_KEY, Entry, MAX_DEPTH, Node, TOO_DEEP, Value, YAML_ALIAS, YAML_MERGE_KEY,
    YAML_NOT_JSON, YAML_SYNTAX, YAML_TAG,
};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Position;
use crate::stray;

type Parsed<T> = Result<T, Box<Diagnostic>>;

/// Parses `text[range]`, with spans and positions counted in all of `text`. No content is `Null`.
pub fn parse(text: &str, range: Range<usize>) -> Parsed<Node> {
    let mut builder = Builder {
        text,
        start: range.start,
        events: Parser::new_from_str(&text[range.clone()]),
    };
    let mut root = None;
    while let Some((event, span)) = builder.next()? {
        if root.is_some() {
            let hint = "remove the `---` or `...` line above";
            return Err(builder.refuse(
                &YAML_NOT_JSON,
                &span,
                "a second YAML document begins here",
                hint,
            ));
        }
        root = Some(builder.node(event, span, 1)?);
    }
    Ok(root.unwrap_or(Node {
        value: Value::Null,
        span: range.start..range.start,
    }))
}

struct Builder<'a> {
    text: &'a str,
    start: usize,
    events: Parser<'a, StrInput<'a>>,
}

impl<'a> Builder<'a> {
    /// The next event that begins or ends a node.
    fn next(&mut self) -> Parsed<Option<(Event<'a>, Range<usize>)>> {
        while let Some(parsed) = self.events.next_event() {
            let (event, span) = parsed.map_err(|error| self.syntax_error(&error))?;
            if event.is_node()
                || matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. })
            {
                let bytes = span.byte_range().unwrap_or_default();
                return Ok(Some((
                    event,
                    self.start + bytes.start..self.start + bytes.end,
                )));
            }
        }
        Ok(None)
    }

    fn node(&mut self, event: Event<'a>, span: Range<usize>, depth: usize) -> Parsed<Node> {
        self.check_tag(&event, &span)?;
        match event {
            Event::Scalar {
                value, style, tag, ..
            } => {
                let is_text = tag
                    .as_deref()
                    .map_or(!matches!(style, ScalarStyle::Plain { .. }), is_text_tag);
                let value = if is_text {
                    Some(Value::String(value.into_owned()))
                } else {
                    resolve(&value)
                };
                let refusal =
                    || self.refuse(&YAML_NOT_JSON, &span, "JSON has no such number", QUOTE_IT);
                Ok(Node {
                    value: value.ok_or_else(refusal)?,
                    span,
                })
            }
            Event::SequenceStart { .. } | Event::MappingStart { .. } if depth > MAX_DEPTH => {
                Err(self.too_deep(&span))
            }
            Event::SequenceStart { .. } => self.list(span, depth),
            Event::MappingStart { .. } => self.map(span, depth),
            _ => Err(self.alias(&span)),
        }
    }

    fn list(&mut self, mut span: Range<usize>, depth: usize) -> Parsed<Node> {
        let mut items = Vec::new();
        while let Some((event, at)) = self.next_child(&mut span)? {
            let item = self.node(event, at, depth + 1)?;
            span.end = item.span.end;
            items.push(item);
        }
        Ok(Node {
            value: Value::List(items),
            span,
        })
    }

    fn map(&mut self, mut span: Range<usize>, depth: usize) -> Parsed<Node> {
        let mut entries = Vec::new();
        let mut seen = HashSet::new();
        while let Some((event, key_span)) = self.next_child(&mut span)? {
            let key = self.key(&event, &key_span)?;
            if !seen.insert(key.clone()) {
                let message = format!("the key `{key}` appears twice");
                return Err(self.refuse(
                    &DUPLICATE_KEY,
                    &key_span,
                    &message,
                    "keep one of the two",
                ));
            }
            let Some((event, at)) = self.next()? else {
                break;
            };
            let value = self.node(event, at, depth + 1)?;
            span.end = value.span.end.max(key_span.end);
            entries.push(Entry {
                key,
                key_span,
                value,
            });
        }
        Ok(Node {
            value: Value::Map(entries),
            span,
        })
    }

    /// The start of a collection's next child. At its end, stretches `span` over a closing bracket.
    fn next_child(&mut self, span: &mut Range<usize>) -> Parsed<Option<(Event<'a>, Range<usize>)>> {
        match self.next()? {
            Some((Event::SequenceEnd { .. } | Event::MappingEnd { .. }, closing)) => {
                if self.text[closing.clone()].starts_with([']', '}']) {
                    span.end = closing.start + 1;
                }
                Ok(None)
            }
            child => Ok(child),
        }
    }

    fn key(&self, event: &Event<'a>, span: &Range<usize>) -> Parsed<String> {
        self.check_tag(event, span)?;
        match event.scalar() {
            Some(("<<", _)) => Err(self.refuse(
                &YAML_MERGE_KEY,
                span,
                "merge keys are not allowed",
                "write each key out",
            )),
            Some((key, _)) => Ok(key.to_owned()),
            None if event.is_alias() => Err(self.alias(span)),
            None => Err(self.refuse(&YAML_NOT_JSON, span, "a key must be text", QUOTE_IT)),
        }
    }

    fn check_tag(&self, event: &Event<'a>, span: &Range<usize>) -> Parsed<()> {
        const JSON_TAGS: [&str; 7] = ["str", "int", "float", "bool", "null", "seq", "map"];
        match event.tag() {
            Some(tag)
                if !tag
                    .core_suffix()
                    .is_some_and(|suffix| JSON_TAGS.contains(&suffix)) =>
            {
                let written = tag.original();
                let offset = self.text[..span.start]
                    .rfind(&written)
                    .unwrap_or(span.start);
                let message = format!("the tag `{written}` is not allowed");
                let hint = "remove the tag, or put quotes around text that begins with `!`";
                Err(self.refuse(&YAML_TAG, &(offset..offset), &message, hint))
            }
            _ => Ok(()),
        }
    }

    fn syntax_error(&self, error: &ScanError) -> Box<Diagnostic> {
        let offset = self.start + error.marker().byte_offset().unwrap_or(0);
        let span = offset..offset;
        match error.kind() {
            ErrorKind::UnknownAnchor => self.alias(&span),
            ErrorKind::RecursionLimitExceeded => self.too_deep(&span),
            _ => {
                let hint = "put quotes around a value that holds `: ` or begins with punctuation, \
                            and indent continued lines with spaces";
                let problem = self.refuse(
                    &YAML_SYNTAX,
                    &span,
                    &format!("invalid YAML: {}", error.info()),
                    hint,
                );
                stray::explain(*problem, self.text).into()
            }
        }
    }

    fn alias(&self, span: &Range<usize>) -> Box<Diagnostic> {
        let hint = "write the value out, or put quotes around text that begins with `*`";
        self.refuse(&YAML_ALIAS, span, "YAML aliases are not allowed", hint)
    }

    fn too_deep(&self, span: &Range<usize>) -> Box<Diagnostic> {
        let message = format!("the nesting is too deep: the limit is {MAX_DEPTH} levels");
        self.refuse(&TOO_DEEP, span, &message, "flatten the value")
    }

    fn refuse(
        &self,
        code: &Code,
        span: &Range<usize>,
        message: &str,
        hint: &str,
    ) -> Box<Diagnostic> {
        Box::new(
            Diagnostic::new(code, message)
                .at(Position::of(self.text, span.start))
                .with_hint(hint),
        )
    }
}

const QUOTE_IT: &str = "put quotes around it";

fn is_text_tag(tag: &Tag) -> bool {
    tag.core_suffix() == Some("str")
}

/// The type of an unquoted scalar under YAML 1.2's core schema, or `None` when JSON cannot hold it.
fn resolve(plain: &str) -> Option<Value> {
    use serde_yaml::Value as Typed;

    // Starting a second parser costs more than the whole pass, so skip it for what can only be text.
    let may_be_typed = !plain.contains(' ')
        && (plain.starts_with(|first: char| first.is_ascii_digit() || "+-.~".contains(first))
            || ["", "null", "true", "false"]
                .iter()
                .any(|word| plain.eq_ignore_ascii_case(word)));
    // To a parser that sees nothing else, dashes or dots alone mark a document's edge.
    let may_be_typed = may_be_typed && !matches!(plain, "---" | "...");
    match may_be_typed.then(|| serde_yaml::from_str(plain)) {
        Some(Ok(Typed::Null)) => Some(Value::Null),
        Some(Ok(Typed::Bool(flag))) => Some(Value::Bool(flag)),
        Some(Ok(Typed::Number(number))) => match number.as_i64() {
            Some(integer) => Some(Value::Integer(integer)),
            None => number
                .as_f64()
                .filter(|float| float.is_finite())
                .map(Value::Float),
        },
        _ => Some(Value::String(plain.to_owned())),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn refusal(yaml: &str) -> String {
        let found = parse(yaml, 0..yaml.len()).unwrap_err();
        format!("{}:{} {}", found.line, found.column, found.code)
    }

    #[test]
    fn scalars_follow_the_core_schema() {
        let yaml = "a: [yes, no, true, ~, 12, 1.5, '12', !!str 12, 3d-artist, &unused x, 2027-01-01]\nb:\nc: ---";
        assert_eq!(
            parse(yaml, 0..yaml.len()).unwrap().to_json(),
            json!({
                "a": ["yes", "no", true, null, 12, 1.5, "12", "12", "3d-artist", "x", "2027-01-01"],
                "b": null,
                "c": "---",
            })
        );
    }

    #[test]
    fn spans_are_bytes_of_the_whole_file() {
        let text = "---\r\né: 'x' # note\r\nflow: [a, b] # note\r\nblock:\r\n  - c\r\n\r\n---\r\n";
        let root = parse(text, 5..text.len() - 5).unwrap();
        let written = |key| &text[root.get(key).unwrap().span.clone()];
        assert_eq!(
            [written("é"), written("flow"), written("block")],
            ["'x'", "[a, b]", "- c"]
        );
    }

    #[test]
    fn refuses_what_json_cannot_hold() {
        assert_eq!(refusal("a: &x 1\nb: *x"), "2:4 yaml-alias");
        assert_eq!(refusal("a: *.md"), "1:4 yaml-alias");
        assert_eq!(refusal("<<: {a: 1}"), "1:1 yaml-merge-key");
        assert_eq!(refusal("a: !env HOME"), "1:4 yaml-tag");
        assert_eq!(refusal("a: !!binary aGk="), "1:4 yaml-tag");
        assert_eq!(refusal("a:\n  b: 1\n  b: 2"), "3:3 duplicate-key");
        assert_eq!(refusal("a: .inf"), "1:4 yaml-not-json");
        assert_eq!(refusal("[a]: 1"), "1:1 yaml-not-json");
        assert_eq!(refusal("a: 1\n...\nb: 2"), "3:1 yaml-not-json");
        assert_eq!(refusal("a: b: c"), "1:5 yaml-syntax");
    }

    #[test]
    fn nesting_stops_at_the_limit() {
        let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
        assert!(parse(&nested(MAX_DEPTH), 0..2 * MAX_DEPTH).is_ok());
        assert_eq!(refusal(&nested(MAX_DEPTH + 1)), "1:33 too-deep");
        assert!(refusal(&nested(20_000)).ends_with("too-deep"));
    }
}
