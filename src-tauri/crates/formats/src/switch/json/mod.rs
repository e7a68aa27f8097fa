//! Adds settings to a JSON file and takes them out again, changing no other byte.
//!
//! [`remove`] undoes [`add`] exactly, in any order. The little that the text cannot tell, such as whether
//! an empty list was there before, is kept in [`Originals`].

mod add;
mod remove;
mod set;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::Range;

use jsonc_parser::ast::{Object, ObjectProp, Value as Node};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseError;
use jsonc_parser::tokens::{Token, TokenAndRange};
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::add::add;
pub use self::remove::remove;
pub use self::set::set_in_entry;
use crate::diagnostic::Diagnostic;
use crate::foreign::JSON_SYNTAX;
use crate::source::Position;

/// What a tool accepts beyond plain JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Plain,
    Comments,
    CommentsAndTrailingCommas,
}

impl Syntax {
    pub fn parse(self, text: &str) -> Option<Value> {
        self.read(text).ok()
    }

    pub(super) fn read(self, text: &str) -> Result<Value, ParseError> {
        jsonc_parser::parse_to_serde_value(text, &self.options())
    }

    fn options(self) -> ParseOptions {
        ParseOptions {
            allow_comments: self != Self::Plain,
            allow_trailing_commas: self == Self::CommentsAndTrailingCommas,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        }
    }
}

/// What additions took the place of. It holds only flags and empty containers, and so no secret.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Originals {
    file: Option<Unwritten>,
    /// The text of each value, by its JSON pointer.
    values: BTreeMap<String, String>,
}

/// A file that held no settings.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
enum Unwritten {
    Missing,
    Blank(String),
}

/// A parsed settings file.
struct Document<'a> {
    text: &'a str,
    root: Object<'a>,
    /// In reading order, comments included.
    tokens: Vec<TokenAndRange<'a>>,
}

impl<'a> Document<'a> {
    fn parse(text: &'a str, syntax: Syntax) -> Result<Self, Box<Diagnostic>> {
        let collect = CollectOptions {
            comments: CommentCollectionStrategy::AsTokens,
            tokens: true,
        };
        let parsed = jsonc_parser::parse_to_ast(text, &collect, &syntax.options())
            .map_err(|error| problem(text, error.range().start, error.kind().to_string()))?;
        let Some(Node::Object(root)) = parsed.value else {
            return Err(problem(text, 0, "it does not hold an object".to_owned()));
        };
        Ok(Self {
            text,
            root,
            tokens: parsed.tokens.unwrap_or_default(),
        })
    }

    fn tokens_in(&self, span: Range<usize>) -> &[TokenAndRange<'a>] {
        let position = |offset| self.tokens.partition_point(|it| it.range.start < offset);
        &self.tokens[position(span.start)..position(span.end)]
    }

    fn has_comment_in(&self, span: Range<usize>) -> bool {
        self.tokens_in(span).iter().any(is_comment)
    }

    /// The comma that follows the item which ends at `end`.
    fn comma_after(&self, end: usize) -> Option<Range<usize>> {
        let mut following = self.tokens_in(end..self.text.len()).iter();
        let next = following.find(|token| !is_comment(token))?;
        (next.token == Token::Comma).then(|| span(next))
    }

    /// The white space that ends at `offset`, and the token before it.
    fn gap_before(&self, offset: usize) -> (Range<usize>, Option<&TokenAndRange<'a>>) {
        let previous = self.tokens_in(0..offset).last();
        let start = previous.map_or(0, |token| token.range.end);
        // A line comment's token takes in the CR of a CRLF.
        let start = self.text[..start]
            .strip_suffix('\r')
            .map_or(start, str::len);
        (start..offset, previous)
    }
}

/// An object's properties by name. Of two with one name, the last counts.
fn by_name<'a, 'b>(object: &'b Object<'a>) -> BTreeMap<&'b str, &'b ObjectProp<'a>> {
    let properties = object.properties.iter();
    properties.map(|it| (it.name.as_str(), it)).collect()
}

fn is_comment(token: &TokenAndRange<'_>) -> bool {
    matches!(token.token, Token::CommentLine(_) | Token::CommentBlock(_))
}

fn is_line_comment(token: Option<&TokenAndRange<'_>>) -> bool {
    token.is_some_and(|it| matches!(it.token, Token::CommentLine(_)))
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

fn pointer_to(parent: &str, key: &str) -> String {
    format!("{parent}/{}", key.replace('~', "~0").replace('/', "~1"))
}

fn problem(text: &str, offset: usize, message: String) -> Box<Diagnostic> {
    Diagnostic::new(&JSON_SYNTAX, message)
        .at(Position::of(text, offset))
        .into()
}
