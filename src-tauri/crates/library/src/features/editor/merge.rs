//! Merging typed text with a change on disk, and finding the conflict markers that are left of it.

use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::source::{self, Line};

use super::UNRESOLVED_MERGE;
use crate::store::merge::{self, Labels};

/// Both sets of changes to `base`. Where they collide, both versions stand between conflict markers.
pub fn merge(base: &str, mine: &str, theirs: &str) -> String {
    merge::merge(base, mine, theirs, Labels::ON_DISK).text
}

/// The first marker with one of [`merge`]'s labels. Others do not count, since instructions may show git's.
pub(super) fn labelled_marker(text: &str) -> Option<Diagnostic> {
    let is_ours = |line: &Line<'_>| {
        let parts = line.text.trim_end().split_once(' ').unwrap_or_default();
        [Labels::ON_DISK, Labels::UPSTREAM].iter().any(|labels| {
            [
                ("<<<<<<<", labels.mine),
                ("|||||||", labels.base),
                (">>>>>>>", labels.theirs),
            ]
            .contains(&parts)
        })
    };
    source::lines(text)
        .find(is_ours)
        .map(|line| problem(text, &line))
}

/// The first marker of any kind in the result of a merge that the file `on_disk` does not have as well. This
/// finds a leftover `=======`, which by itself could underline a heading.
pub(super) fn added_marker(text: &str, on_disk: &str) -> Option<Diagnostic> {
    let mut existing: Vec<&str> = markers(on_disk).map(|line| line.text).collect();
    for line in markers(text) {
        match existing.iter().position(|known| *known == line.text) {
            Some(index) => existing.swap_remove(index),
            None => return Some(problem(text, &line)),
        };
    }
    None
}

fn markers(text: &str) -> impl Iterator<Item = Line<'_>> {
    source::lines(text).filter(|line| {
        let first_word = line.text.split(' ').next().unwrap_or_default();
        ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].contains(&first_word)
    })
}

fn problem(text: &str, marker: &Line<'_>) -> Diagnostic {
    let message = format!(
        "the merge marker `{}` is still here",
        marker.text.trim_end()
    );
    Diagnostic::new(&UNRESOLVED_MERGE, message)
        .with_hint("keep the lines that you want, and delete the rest with the markers")
        .at(source::Position::of(text, marker.span.start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_marker_of_a_conflict_is_found_alone() {
        let on_disk = "Heading\n=======\ntheirs\n";
        let merged = merge(
            "Heading\n=======\nold\n",
            "Heading\n=======\nours\n",
            on_disk,
        );
        let added: Vec<&str> = markers(&merged).skip(1).map(|line| line.text).collect();
        assert!(added.len() >= 3, "{merged}");
        for marker in added {
            let text = format!("{on_disk}{marker}\n");
            assert!(added_marker(&text, on_disk).is_some(), "{marker}");
            assert_eq!(labelled_marker(&text).is_some(), marker != "=======");
        }
        assert!(added_marker(on_disk, on_disk).is_none());
    }
}
