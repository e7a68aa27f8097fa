//! The three-way merge of two sets of changes to one text.

use rolecall_formats::source::normalize_newlines;

/// What the conflict markers call each version.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Labels {
    pub base: &'static str,
    pub mine: &'static str,
    pub theirs: &'static str,
}

impl Labels {
    /// For a change that comes from the file itself.
    pub const ON_DISK: Self = Self {
        base: "before",
        mine: "mine",
        theirs: "on disk",
    };
    /// For a change that comes from a collection or an import's source.
    pub const UPSTREAM: Self = Self {
        theirs: "upstream",
        ..Self::ON_DISK
    };
}

pub(crate) struct Merged {
    /// With LF line endings. Where the changes collide, both versions stand between conflict markers.
    pub text: String,
    pub conflicts: usize,
}

/// A difference in line endings, or in whether the last line has one, is no change.
pub(crate) fn merge(base: &str, mine: &str, theirs: &str, labels: Labels) -> Merged {
    let [base_lines, my_lines, their_lines] = [base, mine, theirs].map(|text| {
        let mut text = normalize_newlines(text).into_owned();
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        text
    });
    let mut merge = similar::TextMerge::from_lines(&base_lines, &my_lines, &their_lines);
    let mut text = merge
        .labels(labels.base, labels.mine, labels.theirs)
        .to_string();
    if !mine.ends_with('\n') && !theirs.ends_with('\n') {
        text.pop();
    }
    Merged {
        text,
        conflicts: merge.conflict_count(),
    }
}
