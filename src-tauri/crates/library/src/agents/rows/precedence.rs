//! Decides which file holds each name.
//!
//! Among Rolecall's own definitions an invalid winner still wins, and nothing falls through. The other tools
//! pass over a file that they cannot load.

use std::cmp::{Ordering, Reverse};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rolecall_formats::diagnostic::{Diagnostic, Severity};
use rolecall_formats::format::Tool;
use rolecall_formats::{native, source};

use super::{DUPLICATE_NAME, Row, built_ins};
use crate::sources::discovery::NotLoaded;
use crate::store::disk;

/// Sorts `rows`, and marks winners, shadowed files and clashes.
pub(super) fn resolve(rows: &mut [Row]) {
    // The index gives them mostly in order, which only the stable sort makes use of.
    rows.sort_by(|a, b| collate(&a.name, &b.name).then_with(|| order(a).cmp(&order(b))));
    for namesakes in rows.chunk_by_mut(|a, b| contest(a) == contest(b)) {
        if namesakes[0].claims_name && namesakes[0].collection().is_none() {
            choose_winner(namesakes);
        }
        for row in namesakes {
            row.diagnostics
                .sort_by_key(|diagnostic| diagnostic.severity);
        }
    }
}

/// Among the files of one name: by contest, and within each from the winner down.
fn order(row: &Row) -> impl Ord {
    let contest = (row.collection(), row.tool, !row.claims_name);
    let takes_last = row
        .tool
        .is_some_and(|tool| tool.adapter().load_rules().takes_last_file);
    let last_first = takes_last.then_some(Reverse(&row.source_path));
    (
        contest,
        row.is_elsewhere(),
        is_passed_over(row),
        place(row),
        last_first,
        &row.source_path,
        row.id,
    )
}

fn is_passed_over(row: &Row) -> bool {
    row.tool.is_some() && row.not_loaded.is_some()
}

/// Equal for files that lie side by side, so that their tool has no rule to choose between them.
fn place(row: &Row) -> (u16, Option<&str>) {
    (row.source.rank, row.applies_in.as_deref())
}

/// Equal for the files that compete with each other.
fn contest(row: &Row) -> (&str, Option<Tool>, bool, Option<&str>) {
    (&row.name, row.tool, row.claims_name, row.collection())
}

/// `namesakes` claim one name, within Rolecall's own locations or within one other tool's.
fn choose_winner(namesakes: &mut [Row]) {
    let Some((winner, others)) = namesakes.split_first_mut() else {
        return;
    };
    winner.effective = winner.tool.is_none();
    winner.holds_name = !winner.is_elsewhere();
    let built_in = winner
        .tool
        .filter(|tool| tool.adapter().load_rules().built_in_rank < winner.source.rank);
    let built_in = built_in.filter(|tool| !tool.adapter().load_rules().merges_namesakes);
    if let Some(path) = built_in.and_then(|tool| built_ins::path_of(tool, &winner.name))
        && !is_passed_over(winner)
    {
        winner.shadowed_by = Some(path);
        winner.not_loaded = Some(NotLoaded::Shadowed);
    }
    for row in others.iter_mut().filter(|row| !is_passed_over(row)) {
        row.not_loaded = row.not_loaded.or(Some(NotLoaded::Shadowed));
        if place(row) != place(winner) {
            row.shadowed_by = Some(winner.source_path.clone());
        }
    }
    namesakes
        .chunk_by_mut(|a, b| place(a) == place(b))
        .filter(|side_by_side| side_by_side.len() > 1)
        .for_each(report_clash);
}

fn report_clash(rows: &mut [Row]) {
    /// Keeps the message short when a whole folder was copied from one template.
    const MAX_NAMED: usize = 5;

    // A file that is reached twice through links does not clash with itself.
    let mut seen = HashSet::new();
    let distinct: Vec<&str> = rows
        .iter()
        .map(|row| row.source_path.as_str())
        .filter(|path| {
            seen.insert(dunce::canonicalize(path).unwrap_or_else(|_| PathBuf::from(path)))
        })
        .collect();
    if distinct.len() < 2 {
        return;
    }
    let mut files = distinct[..distinct.len().min(MAX_NAMED)].join(", ");
    if distinct.len() > MAX_NAMED {
        files += &format!(" and {} more", distinct.len() - MAX_NAMED);
    }
    let message = format!(
        "the name `{}` is declared by {} files: {files}",
        rows[0].name,
        distinct.len()
    );
    for row in rows {
        let severity = if row.tool.is_some() {
            Severity::Warning
        } else {
            Severity::Error
        };
        let clash =
            Diagnostic::new(&DUPLICATE_NAME, &message).with_hint("rename or delete all but one");
        row.diagnostics.push(
            clash
                .with_severity(severity)
                .at(name_line(&row.source_path))
                .in_file(&row.source_path),
        );
        if severity == Severity::Error {
            row.valid = false;
            row.not_loaded = Some(NotLoaded::Refused);
        }
    }
}

/// Clashes are rare, so their files are opened again rather than every name's position stored.
fn name_line(path: &str) -> source::Position {
    /// Enough of a file to find its `name` line.
    const HEADER_BYTES: usize = 4096;

    let bytes = disk::read_limited(Path::new(path), HEADER_BYTES).unwrap_or_default();
    let text = source::decode(&bytes).text;
    let declares_name =
        |line: &source::Line<'_>| native::salvage::value(line.text, "name").is_some();
    source::Position::of(
        &text,
        source::lines(&text)
            .find(declares_name)
            .map_or(0, |line| line.span.start),
    )
}

/// Dictionary order, as in OpenWaggle: case is ignored, and `_`, `-` and `.` come before digits.
pub(super) fn collate(a: &str, b: &str) -> Ordering {
    let weight = |byte: u8| match byte {
        b'_' => b'-' - 1,
        other => other.to_ascii_lowercase(),
    };
    let common = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let [a, b] = [a, b].map(|name| name.as_bytes()[common..].iter().copied());
    let by_weight = a.clone().map(weight).cmp(b.clone().map(weight));
    by_weight.then_with(|| a.cmp(b))
}
