//! The FTS5 table of names and descriptions.
//!
//! It holds every project's entries, so FTS5's own `bm25()` would let one project's words change
//! another's ranking. It is asked only where words occur; the scoring is ours.

use rusqlite::{Connection, Result, params};

use super::terms::normalize;

/// Sorts after any term, which makes it the end of a range of terms.
const LAST_LETTER: char = char::MAX;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Name,
    Description,
}

/// One place where a term or a phrase stands.
#[derive(Debug, Clone, Copy)]
pub struct Occurrence {
    pub entry: i64,
    pub field: Field,
}

/// Indexes the words of the entries with a higher ID than `last`. A trigger removes them again.
pub fn add_entries_after(index: &Connection, last: i64) -> Result<()> {
    let mut insert =
        index.prepare_cached("INSERT INTO word (rowid, name, description) VALUES (?, ?, ?)")?;
    let mut select =
        index.prepare_cached("SELECT id, name, description FROM entry WHERE id > ?")?;
    let mut entries = select.query([last])?;
    while let Some(entry) = entries.next()? {
        let terms = |column| Result::<_>::Ok(normalize(entry.get_ref(column)?.as_str()?));
        insert.execute(params![entry.get::<_, i64>(0)?, terms(1)?, terms(2)?])?;
    }
    Ok(())
}

/// Visits each occurrence of `start`, and of every longer term too if `as_prefix`, grouped by term.
pub fn scan(
    index: &Connection,
    start: &str,
    as_prefix: bool,
    mut visit: impl FnMut(&str, Occurrence),
) -> Result<()> {
    let end = if as_prefix {
        format!("{start}{LAST_LETTER}")
    } else {
        start.to_owned()
    };
    let mut statement = index.prepare_cached(
        "SELECT term, doc, col = 'name' FROM word_occurrence WHERE term BETWEEN ? AND ?",
    )?;
    let mut rows = statement.query([start, &end])?;
    while let Some(row) = rows.next()? {
        let field = if row.get(2)? {
            Field::Name
        } else {
            Field::Description
        };
        visit(
            row.get_ref(0)?.as_str()?,
            Occurrence {
                entry: row.get(1)?,
                field,
            },
        );
    }
    Ok(())
}

/// Each field that holds any of `phrases`, which are terms with a space between them.
pub fn phrases(index: &Connection, phrases: &[String]) -> Result<Vec<Occurrence>> {
    let quoted: Vec<String> = phrases
        .iter()
        .map(|phrase| format!("\"{}\"", phrase.replace('"', "\"\"")))
        .collect();
    let mut statement = index.prepare_cached("SELECT rowid FROM word WHERE word MATCH ?")?;
    let mut found = Vec::new();
    for (column, field) in [("name", Field::Name), ("description", Field::Description)] {
        for entry in statement
            .query_map([format!("{column}: ({})", quoted.join(" OR "))], |row| {
                row.get(0)
            })?
        {
            found.push(Occurrence {
                entry: entry?,
                field,
            });
        }
    }
    Ok(found)
}

/// The distinct terms that begin with `prefix`.
pub fn vocabulary(index: &Connection, prefix: &str) -> Result<Vec<String>> {
    let mut statement =
        index.prepare_cached("SELECT term FROM word_term WHERE term BETWEEN ? AND ?")?;
    statement
        .query_map([prefix, &format!("{prefix}{LAST_LETTER}")], |row| {
            row.get(0)
        })?
        .collect()
}
