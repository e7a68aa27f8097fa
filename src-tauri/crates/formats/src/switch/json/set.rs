//! Sets one key of an agent's entry in a configuration.

use jsonc_parser::ast::Object;
use serde_json::{Map, Value};

use super::add::{Layout, line_indent};
use super::{Document, Originals, Syntax, add, by_name, problem, remove, span};
use crate::diagnostic::Diagnostic;
use crate::edit::{self, Edit};

const SYNTAX: Syntax = Syntax::CommentsAndTrailingCommas;

/// `text` with `key` set to `value`, or without that text or flag, in the entry that begins at `entry_start`.
pub fn set_in_entry(
    text: &str,
    entry_start: usize,
    key: &str,
    value: Option<&Value>,
) -> Result<String, Box<Diagnostic>> {
    let document = Document::parse(text, SYNTAX)?;
    let (path, entry) = find_entry(&document.root, entry_start)
        .ok_or_else(|| problem(text, entry_start, "the entry is not an object".to_owned()))?;
    let at_path = |value: &Value| {
        let wrap = |inner, key: &str| Value::Object(Map::from_iter([(key.to_owned(), inner)]));
        wrap(wrap(wrap(value.clone(), key), path[1]), path[0])
    };
    let (seed, originals) = (Value::Null, &mut Originals::default());
    match (by_name(entry).get(key), value) {
        (None, None) => Ok(text.to_owned()),
        (None, Some(value)) => add(Some(text), SYNTAX, &at_path(value), &seed, originals),
        (Some(old), Some(value)) => {
            let is_alone_on_its_line = text[document.gap_before(span(*old).start).0].contains('\n');
            let indent = is_alone_on_its_line.then(|| line_indent(text, span(*old).start));
            let written = Layout::of(&document).value(value, indent);
            Ok(edit::apply(text, [&Edit::new(span(&old.value), written)]))
        }
        (Some(old), None) => {
            let unwanted = at_path(&SYNTAX.parse(&text[span(&old.value)]).unwrap_or_default());
            Ok(remove(text, SYNTAX, &unwanted, &seed, originals)?.unwrap_or_default())
        }
    }
}

/// The entry, with the key of its map and its own.
fn find_entry<'a, 'b>(
    root: &'b Object<'a>,
    start: usize,
) -> Option<([&'b str; 2], &'b Object<'a>)> {
    let map = root
        .properties
        .iter()
        .find(|it| span(*it).contains(&start))?;
    let mut entries = map.value.as_object()?.properties.iter();
    let entry = entries.find(|it| span(*it).start == start)?;
    Some((
        [map.name.as_str(), entry.name.as_str()],
        entry.value.as_object()?,
    ))
}
