//! Portable names: safe as a file name on every system, and as a word on a command line.

pub const MAX_LENGTH: usize = 80;

/// The rule of [`check`] as a regular expression, apart from the reserved device names.
pub const PATTERN: &str = "^[a-z0-9]([a-z0-9._-]{0,78}[a-z0-9])?$";

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("a name has 1 to {MAX_LENGTH} characters")]
    Length,
    #[error("a name holds only a-z, 0-9, `.`, `_` and `-`")]
    Character,
    #[error("a name begins and ends with a letter or a digit")]
    Edge,
    #[error("Windows reserves that name for a device")]
    Reserved,
}

pub fn check(name: &str) -> Result<(), NameError> {
    if !name.chars().all(is_allowed) {
        Err(NameError::Character)
    } else if name.is_empty() || name.len() > MAX_LENGTH {
        Err(NameError::Length)
    } else if name.starts_with(PUNCTUATION) || name.ends_with(PUNCTUATION) {
        Err(NameError::Edge)
    } else if is_device(name.split_once('.').map_or(name, |(stem, _)| stem)) {
        Err(NameError::Reserved)
    } else {
        Ok(())
    }
}

/// The portable name closest to a display name, when it has one: `Code Reviewer` is `code-reviewer`.
pub fn derive(display: &str) -> Option<String> {
    let lowered = display.to_lowercase();
    let mut name = lowered
        .split(|c| !is_allowed(c))
        .filter(|run| !run.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    name.truncate(MAX_LENGTH);
    let name = name.trim_matches(PUNCTUATION);
    check(name).is_ok().then(|| name.to_owned())
}

const PUNCTUATION: [char; 3] = ['.', '_', '-'];

fn is_allowed(character: char) -> bool {
    character.is_ascii_lowercase() || character.is_ascii_digit() || PUNCTUATION.contains(&character)
}

fn is_device(stem: &str) -> bool {
    match stem.as_bytes() {
        [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit] => (b'1'..=b'9').contains(digit),
        _ => matches!(stem, "con" | "prn" | "aux" | "nul"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_has_its_own_error() {
        assert_eq!(check("a.b_c-1"), Ok(()));
        assert_eq!(check("com0"), Ok(()));
        assert_eq!(check(&"a".repeat(80)), Ok(()));
        assert_eq!(check(&"a".repeat(81)), Err(NameError::Length));
        assert_eq!(check("Ab"), Err(NameError::Character));
        assert_eq!(check("../a"), Err(NameError::Character));
        assert_eq!(check("a-"), Err(NameError::Edge));
        assert_eq!(check("lpt1.x"), Err(NameError::Reserved));
    }

    #[test]
    fn display_names_become_portable() {
        assert_eq!(
            derive("  Code Reviewer (C#)!").as_deref(),
            Some("code-reviewer-c")
        );
        assert_eq!(derive("校正係"), None);
    }
}
