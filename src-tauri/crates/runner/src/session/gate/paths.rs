//! Which file a path leads to.

use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// As many links as Linux follows in one path.
const MAX_LINKS: usize = 40;

/// Every absolute path that a runtime may take `written` to mean, before links are followed. `None` for a URL.
///
/// Both runtimes expand `~` and remove `..` from the text. Claude Code also trims it and composes its accents,
/// and Pi's `edit` takes the first of several spellings that exists.
pub fn readings(
    written: &str,
    is_edit: bool,
    workspace: &Path,
    home: &Path,
) -> Option<Vec<PathBuf>> {
    let trimmed = written.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    if trimmed.starts_with("file:") || written.contains('\0') {
        return None;
    }
    let place = |spelling: &str| absolute(spelling, workspace, home);
    let mut readings = Vec::new();
    if is_edit {
        let mut tried = edit_spellings(written).into_iter().map(|it| place(&it));
        readings.extend(tried.find(|path| path.symlink_metadata().is_ok()));
    }
    readings.extend([written, trimmed, &trimmed.nfc().to_string()].map(place));
    readings.dedup();
    Some(readings)
}

/// `written` below `base`, with `~` expanded and without `.` and `..`.
pub fn absolute(written: &str, base: &Path, home: &Path) -> PathBuf {
    let path = match Path::new(written).strip_prefix("~") {
        Ok(rest) => home.join(rest),
        Err(_) => base.join(written),
    };
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// The file that opening `path` for writing would reach or create, through any links, dangling ones too.
/// `None` when that cannot be known.
pub fn follow_links(path: &Path) -> Option<PathBuf> {
    let mut links_left = MAX_LINKS;
    let followed = follow(PathBuf::new(), path, &mut links_left)?;
    // This gives the part that exists its true case, and its long name on Windows.
    let existing = followed.ancestors().find(|ancestor| ancestor.exists())?;
    let mut real = dunce::canonicalize(existing).ok()?;
    real.extend(followed.strip_prefix(existing).ok()?);
    Some(real)
}

fn follow(mut reached: PathBuf, rest: &Path, links_left: &mut usize) -> Option<PathBuf> {
    for component in rest.components() {
        match component {
            Component::ParentDir => drop(reached.pop()),
            Component::CurDir => {}
            other => reached.push(other),
        }
        // A link such as `/proc/self/cwd` leads the runtime somewhere else than it leads Rolecall.
        if reached.starts_with("/proc") || reached.starts_with("/dev/fd") {
            return None;
        }
        if let Ok(target) = reached.read_link() {
            *links_left = links_left.checked_sub(1)?;
            reached.pop();
            reached = follow(reached, &target, links_left)?;
        }
    }
    Some(reached)
}

/// The spellings that Pi's `edit` tries in turn, as macOS would have named the file.
fn edit_spellings(written: &str) -> Vec<String> {
    let is_other_space = |c| {
        matches!(
            c,
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}'
        )
    };
    let mut spellings = Vec::new();
    for plain in [written.to_owned(), written.replace(is_other_space, " ")] {
        let decomposed: String = plain.nfd().collect();
        let curly = [&plain, &decomposed].map(|text| text.replace('\'', "\u{2019}"));
        let timed = with_narrow_space_before_am_or_pm(&plain);
        spellings.extend([plain, timed, decomposed]);
        spellings.extend(curly);
    }
    spellings
}

fn with_narrow_space_before_am_or_pm(text: &str) -> String {
    let mut words = text.split(' ');
    let mut spelled = words.next().unwrap_or_default().to_owned();
    for word in words {
        let start = word.get(..3).unwrap_or_default().to_ascii_lowercase();
        let is_time = start == "am." || start == "pm.";
        spelled.push(if is_time { '\u{202f}' } else { ' ' });
        spelled.push_str(word);
    }
    spelled
}
