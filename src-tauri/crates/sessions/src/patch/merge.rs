//! A three-way merge that never takes one block of a file for another that looks alike.
//!
//! Each hunk is looked for by aligning the whole file, once from the top and once from the bottom. Repeated
//! lines can make the two alignments differ. The hunk's place is then unclear, and that is a conflict.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::Conflict;

/// After this an alignment matches fewer lines than it could, which at worst gives a conflict.
const DIFF_TIME_LIMIT: Duration = Duration::from_secs(2);

/// `current` with the change from `before` to `after` in it.
pub(super) fn merge(before: &[u8], after: &[u8], current: &[u8]) -> Result<Vec<u8>, Conflict> {
    if current == before {
        return Ok(after.to_vec());
    }
    if current == after || before == after {
        return Ok(current.to_vec());
    }
    if [before, after, current].iter().any(|it| it.contains(&0)) {
        return Err(Conflict);
    }
    let [before, after, current] = [before, after, current].map(lines);
    let aligner = Aligner::new([&before, &after, &current]);
    let old = Comparison::new(&before, &current, &aligner);
    let new = Comparison::new(&after, &current, &aligner);
    let closeness = new.distance.cmp(&old.distance);

    let mut merged: Vec<&[u8]> = Vec::new();
    let mut copied = 0;
    let mut is_changed = false;
    for (old_lines, new_lines) in hunks(&before, &after, &aligner) {
        let start = match (old.locate(&old_lines), new.locate(&new_lines), closeness) {
            (None, Some(_), _) | (Some(_), Some(_), Ordering::Less) => {
                if may_be_a_look_alike(&new_lines, [&before, &after, &current]) {
                    return Err(Conflict);
                }
                continue;
            }
            (Some(start), None, _) | (Some(start), Some(_), Ordering::Greater) => start,
            (None, None, _) | (Some(_), Some(_), Ordering::Equal) => return Err(Conflict),
        };
        merged.extend(current.get(copied..start).ok_or(Conflict)?);
        merged.extend(&after[new_lines]);
        copied = start + old_lines.len();
        is_changed = true;
    }
    // A file that holds the whole change is closer to `after` than to `before`.
    if !is_changed && closeness != Ordering::Less {
        return Err(Conflict);
    }
    merged.extend(&current[copied..]);
    Ok(merged.concat())
}

/// Whether the lines that a hunk adds could be those of another block. That is so when the file had such
/// lines before, and the nearest unique line above the hunk, such as its function's name, is gone.
fn may_be_a_look_alike(new_lines: &Range<usize>, [before, after, current]: [&[&[u8]]; 3]) -> bool {
    let added = &after[new_lines.clone()];
    if added.is_empty() || !before.windows(added.len()).any(|lines| lines == added) {
        return false;
    }
    let unique = Aligner::new([before, after, after]).landmarks;
    let name = after[..new_lines.start]
        .iter()
        .rev()
        .find(|line| unique.contains(*line));
    name.is_some_and(|name| !current.contains(name))
}

/// How the lines of one version of a file map to those of the current file.
struct Comparison {
    from_top: Alignment,
    from_bottom: Alignment,
    /// How many lines are in only one of the two.
    distance: usize,
}

/// For each line of a version, its index in the current file if it is still there.
struct Alignment {
    lines: Vec<Option<usize>>,
    current_length: usize,
}

impl Comparison {
    fn new(version: &[&[u8]], current: &[&[u8]], aligner: &Aligner) -> Self {
        let from_top = Alignment::new(version, current, aligner);
        let from_bottom = Alignment::new(&reversed(version), &reversed(current), aligner).flipped();
        let matched = from_top.matched().max(from_bottom.matched());
        Self {
            from_top,
            from_bottom,
            distance: version.len() + current.len() - 2 * matched,
        }
    }

    /// Where `range` of the version starts in the current file, if it is there unchanged and in one place.
    fn locate(&self, range: &Range<usize>) -> Option<usize> {
        let start = self.from_top.start_of(range)?;
        if self.from_bottom.start_of(range)? != start {
            return None;
        }
        // One alignment is enough here: a block that was added further down often ends in the same lines.
        let end = start + range.len();
        let alignments = [&self.from_top, &self.from_bottom];
        let is_closed = |it: &&Alignment| it.joins_below(range, end);
        alignments.iter().any(is_closed).then_some(start)
    }
}

impl Alignment {
    fn new(version: &[&[u8]], current: &[&[u8]], aligner: &Aligner) -> Self {
        let mut lines = vec![None; version.len()];
        let (mut old_start, mut new_start) = (0, 0);
        let anchors = aligner.matching_landmarks(version, current);
        for (old_end, new_end) in anchors.into_iter().chain([(version.len(), current.len())]) {
            let between =
                aligner.matching_lines(&version[old_start..old_end], &current[new_start..new_end]);
            for (old, new) in between {
                lines[old_start + old] = Some(new_start + new);
            }
            if let Some(anchor) = lines.get_mut(old_end) {
                *anchor = Some(new_end);
            }
            (old_start, new_start) = (old_end + 1, new_end + 1);
        }
        Self {
            lines,
            current_length: current.len(),
        }
    }

    /// Turns the alignment of two reversed files into one of the files themselves.
    fn flipped(mut self) -> Self {
        self.lines.reverse();
        for index in self.lines.iter_mut().flatten() {
            *index = self.current_length - 1 - *index;
        }
        self
    }

    fn matched(&self) -> usize {
        self.lines.iter().flatten().count()
    }

    /// Where `range` starts, if its lines are together and nothing was inserted just above them.
    fn start_of(&self, range: &Range<usize>) -> Option<usize> {
        let above = &self.lines[..range.start];
        let changed = above.iter().rev().take_while(|it| it.is_none()).count();
        let gap_start = above.iter().rev().flatten().next().map_or(0, |it| it + 1);
        if range.is_empty() {
            return (changed == 0).then_some(gap_start);
        }
        let start = self.lines[range.start]?;
        let mut lines = self.lines[range.clone()].iter().zip(start..);
        let is_together = lines.all(|(line, expected)| *line == Some(expected));
        (is_together && start - gap_start <= changed).then_some(start)
    }

    /// Whether nothing was inserted just below `range`, which ends at `end` in the current file.
    fn joins_below(&self, range: &Range<usize>, end: usize) -> bool {
        let below = &self.lines[range.end..];
        let changed = below.iter().take_while(|it| it.is_none()).count();
        let next = below.iter().flatten().next();
        let gap = next.unwrap_or(&self.current_length) - end;
        if range.is_empty() {
            return gap == 0 && changed == 0;
        }
        gap <= changed
    }
}

/// The lines of `before` and of `after` in each run of changes.
fn hunks(
    before: &[&[u8]],
    after: &[&[u8]],
    aligner: &Aligner,
) -> Vec<(Range<usize>, Range<usize>)> {
    let mut hunks = Vec::new();
    let (mut old_start, mut new_start) = (0, 0);
    let lines = Alignment::new(before, after, aligner)
        .lines
        .into_iter()
        .enumerate();
    let unchanged = lines.filter_map(|(old, new)| Some((old, new?)));
    for (old, new) in unchanged.chain([(before.len(), after.len())]) {
        if old > old_start || new > new_start {
            hunks.push((old_start..old, new_start..new));
        }
        (old_start, new_start) = (old + 1, new + 1);
    }
    hunks
}

/// Aligns versions of one file, first by their landmarks and then line by line between those.
struct Aligner<'a> {
    /// Lines that occur exactly once in every version, such as the names of functions with alike bodies.
    landmarks: HashSet<&'a [u8]>,
    deadline: Instant,
}

impl<'a> Aligner<'a> {
    fn new(versions: [&[&'a [u8]]; 3]) -> Self {
        let mut counts: HashMap<&[u8], [usize; 3]> = HashMap::new();
        for (version, lines) in versions.into_iter().enumerate() {
            for line in lines {
                counts.entry(line).or_default()[version] += 1;
            }
        }
        counts.retain(|_, count| *count == [1; 3]);
        Self {
            landmarks: counts.into_keys().collect(),
            deadline: Instant::now() + DIFF_TIME_LIMIT,
        }
    }

    /// The indexes of the landmarks that come in the same order in both.
    fn matching_landmarks<'b>(&self, old: &[&'b [u8]], new: &[&'b [u8]]) -> Vec<(usize, usize)> {
        let landmarks_of = |lines: &[&'b [u8]]| -> (Vec<usize>, Vec<&'b [u8]>) {
            let lines = lines.iter().copied().enumerate();
            lines
                .filter(|(_, line)| self.landmarks.contains(*line))
                .unzip()
        };
        let ((old_indexes, old), (new_indexes, new)) = (landmarks_of(old), landmarks_of(new));
        let matches = self.matching_lines(&old, &new).into_iter();
        matches
            .map(|(old, new)| (old_indexes[old], new_indexes[new]))
            .collect()
    }

    /// The indexes of the lines that a shortest diff leaves alone.
    fn matching_lines(&self, old: &[&[u8]], new: &[&[u8]]) -> Vec<(usize, usize)> {
        let operations =
            capture_diff_slices_deadline(Algorithm::RawMyers, old, new, Some(self.deadline));
        let equal = operations.iter().filter(|it| it.tag() == DiffTag::Equal);
        equal
            .flat_map(|it| it.old_range().zip(it.new_range()))
            .collect()
    }
}

fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

fn reversed<'a>(lines: &[&'a [u8]]) -> Vec<&'a [u8]> {
    lines.iter().rev().copied().collect()
}
