//! The three-way merge of two sets of changes to one text.

use rolecall_formats::frontmatter;
use rolecall_formats::source::normalize_newlines;
use similar::{MergeResolution, TextMerge};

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
    /// The same text with my side of each conflict, and no markers.
    pub with_mine: String,
}

/// Begins the lines that are added for the merge alone. No agent's text has it.
const PADDING: char = '\u{FFFF}';

/// A difference in line endings, or in whether the last line has one, is no change.
pub(crate) fn merge(base: &str, mine: &str, theirs: &str, labels: Labels) -> Merged {
    let can_pad = [base, mine, theirs]
        .iter()
        .all(|text| !text.contains(PADDING));
    let [base_lines, my_lines, their_lines] = [base, mine, theirs].map(|text| {
        let mut text = normalize_newlines(text).into_owned();
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        if can_pad { pad_keys(&text) } else { text }
    });
    let mut merge = TextMerge::from_lines(&base_lines, &my_lines, &their_lines);
    merge.labels(labels.base, labels.mine, labels.theirs);
    let finish = |padded: String| {
        let is_own = |line: &&str| !(can_pad && line.starts_with(PADDING));
        let mut text: String = padded.split_inclusive('\n').filter(is_own).collect();
        if !mine.ends_with('\n') && !theirs.ends_with('\n') {
            text.pop();
        }
        text
    };
    Merged {
        text: finish(merge.to_string()),
        conflicts: merge.conflict_count(),
        with_mine: finish(preferring_mine(&merge)),
    }
}

fn preferring_mine(merge: &TextMerge<'_, '_, '_, str>) -> String {
    let mut text = String::new();
    for region in merge.regions() {
        if region.resolution() == MergeResolution::Theirs {
            text.extend(
                region
                    .theirs_range()
                    .filter_map(|line| merge.theirs_line(line)),
            );
        } else {
            text.extend(region.ours_range().filter_map(|line| merge.ours_line(line)));
        }
    }
    text
}

/// Puts a line before and after each key of the header.
///
/// As in git, changes to neighbouring lines collide. That suits prose, but in a header each key stands by itself,
/// and a person's `model` usually lies right below upstream's `description`.
fn pad_keys(text: &str) -> String {
    // In TOML, the header is what comes before the instructions.
    let before_long_string = || 0..text.find(" = \"\"\"").or(text.find(" = '''")).unwrap_or(0);
    let header =
        frontmatter::split(text).map_or_else(|_| before_long_string(), |parts| parts.header);
    let mut padded = String::with_capacity(text.len());
    let (mut offset, mut open_key) = (0, None);
    for line in text.split_inclusive('\n') {
        let is_in_header = header.contains(&offset);
        let begins_key = is_in_header && line.starts_with(char::is_alphabetic);
        let key = line
            .split_once([':', '='])
            .filter(|_| begins_key)
            .map(|(key, _)| key);
        if (key.is_some() || !is_in_header)
            && let Some(closed) = open_key.take()
        {
            padded += &format!("{PADDING}end {closed}\n");
        }
        if let Some(key) = key {
            padded += &format!("{PADDING}begin {key}\n");
            open_key = Some(key);
        }
        padded += line;
        offset += line.len();
    }
    padded
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// A file with these values of four keys, of which 0 leaves the key out.
    fn file(values: [u8; 4]) -> String {
        let lines = ["name", "description", "tools", "model"].iter().zip(values);
        let present = lines.filter(|(_, value)| *value > 0);
        let header: String = present
            .map(|(key, value)| format!("{key}: {key}{value}\n"))
            .collect();
        format!("---\n{header}---\nGo.\n")
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn two_new_values_collide_only_under_one_key(mine: [bool; 4], theirs: [bool; 4]) {
            let side = |changes: [bool; 4], value| changes.map(|is_changed| if is_changed { value } else { 1 });
            let merged = merge(&file([1; 4]), &file(side(mine, 2)), &file(side(theirs, 3)), Labels::UPSTREAM);
            let collisions = (0..4).filter(|&key| mine[key] && theirs[key]).count();
            prop_assert_eq!(merged.conflicts, collisions);
            if collisions == 0 {
                let both = std::array::from_fn(|key| side(mine, 2)[key].max(side(theirs, 3)[key]));
                prop_assert_eq!(merged.text, file(both));
            }
        }
    }

    #[test]
    fn a_key_can_be_added_or_removed_beside_a_changed_one() {
        let merged = |base, mine, theirs| {
            merge(&file(base), &file(mine), &file(theirs), Labels::UPSTREAM).text
        };
        assert_eq!(
            merged([1, 1, 0, 1], [1, 1, 2, 1], [1, 3, 0, 3]),
            file([1, 3, 2, 3])
        );
        assert_eq!(
            merged([1, 1, 1, 1], [1, 1, 0, 1], [1, 3, 1, 3]),
            file([1, 3, 0, 3])
        );
    }
}
