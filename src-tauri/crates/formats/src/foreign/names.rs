//! Lists of tool names, in every spelling that people use.

use serde_json::Value;

/// The names in a string or a list. `None` for any other shape.
///
/// Commas separate names everywhere, and so do spaces where `at_spaces` is set, but never inside parentheses.
pub fn list(value: &Value, at_spaces: bool) -> Option<Vec<String>> {
    let mut names = Vec::new();
    match value {
        Value::Null => {}
        Value::String(text) => split(text, at_spaces, &mut names),
        // An item that is not text, such as `"*": false`, names no tool.
        Value::Array(items) => {
            items
                .iter()
                .filter_map(Value::as_str)
                .for_each(|text| split(text, at_spaces, &mut names));
        }
        _ => return None,
    }
    Some(names)
}

/// `Bash` for `Bash(git:*)`, and whether there was a pattern to take off.
pub fn without_pattern(name: &str) -> (&str, bool) {
    name.split_once('(')
        .map_or((name, false), |(tool, _)| (tool.trim_end(), true))
}

/// A name without its pattern, which may hold a command line with a secret in it.
pub fn shown(name: &str) -> String {
    match without_pattern(name) {
        (tool, true) => format!("{tool}(…)"),
        (tool, false) => tool.to_owned(),
    }
}

/// Whether `text` matches `pattern`, in which `*` is any run of characters and `?` any one.
pub fn wildcard(pattern: &str, text: &str) -> bool {
    let (pattern, text) = (pattern.as_bytes(), text.as_bytes());
    let (mut p, mut t) = (0, 0);
    let mut last_star = None;
    while t < text.len() {
        match pattern.get(p) {
            Some(b'*') => {
                p += 1;
                last_star = Some((p, t));
            }
            Some(&byte) if byte == b'?' || byte == text[t] => (p, t) = (p + 1, t + 1),
            _ => {
                let Some((after_star, taken)) = last_star else {
                    return false;
                };
                (p, t) = (after_star, taken + 1);
                last_star = Some((p, t));
            }
        }
    }
    pattern[p..].iter().all(|&byte| byte == b'*')
}

fn split(text: &str, at_spaces: bool, names: &mut Vec<String>) {
    let mut depth = 0_usize;
    let is_separator = |c: char| {
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (c == ',' || c == '\n' || (at_spaces && c.is_whitespace()))
    };
    for part in text
        .split(is_separator)
        .map(str::trim)
        .filter(|part| !part.is_empty())
    {
        match names.last_mut() {
            // `Bash (git:*)` is one name; read as two, it would grant the whole tool.
            Some(last) if part.starts_with('(') => last.push_str(part),
            _ => names.push(part.to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn separators_inside_parentheses_do_not_split() {
        let value =
            json!(["Read Grep", "Bash(git diff:*, git status:*), Edit (src/**)", {"*": false}]);
        let expected = [
            "Read",
            "Grep",
            "Bash(git diff:*, git status:*)",
            "Edit(src/**)",
        ];
        assert_eq!(list(&value, true).unwrap(), expected);
    }

    #[test]
    fn wildcards_match_whole_names() {
        assert!(
            wildcard("mcp__*", "mcp__git__log") && wildcard("*a?h", "bash") && wildcard("*", "")
        );
        assert!(!wildcard("web", "webfetch") && !wildcard("*_log", "git_logs"));
    }
}
