//! Gives each row the shortest text that names it and no other.

use std::collections::HashSet;

use rolecall_formats::format::Loader;

use super::Row;

/// Stands between a name and the place of a file that does not hold it here, as in `claude-code:reviewer@user`.
pub(crate) const PLACE_MARK: char = '@';

/// `rows` are sorted, so the first of a name in each tool is the one that holds it.
pub(super) fn assign(rows: &mut [Row]) {
    for namesakes in rows.chunk_by_mut(|a, b| a.name == b.name) {
        if let [only] = namesakes {
            only.reference = shortest(only, false);
            continue;
        }
        let is_shared = namesakes
            .iter()
            .any(|row| row.tool.is_some() && row.collection().is_none());
        let mut taken = HashSet::new();
        for (position, row) in namesakes.iter_mut().enumerate() {
            let mut reference = shortest(row, is_shared);
            if taken.contains(&reference) && !row.is_elsewhere() {
                reference = format!("{reference}{PLACE_MARK}{}", row.place());
            }
            if taken.contains(&reference) {
                reference = format!("{reference}.{}", position + 1);
            }
            taken.insert(reference.clone());
            row.reference = reference;
        }
    }
}

/// `is_shared` says that a tool has the name too, so that the bare name may mean more than Rolecall's agent.
fn shortest(row: &Row, is_shared: bool) -> String {
    let name = &row.name;
    match (row.collection(), row.tool) {
        (Some(collection), _) => format!("{collection}/{name}"),
        (None, None) if !is_shared => name.clone(),
        // Other commands do not search the repository, so the reference has to say where to look.
        (None, Some(tool)) if row.is_elsewhere() => {
            format!("{tool}:{name}{PLACE_MARK}{}", row.place())
        }
        (None, tool) => format!("{}:{name}", Loader::of(tool)),
    }
}
