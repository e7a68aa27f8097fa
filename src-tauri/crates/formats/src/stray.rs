//! Finds what pasting and merging leave in a file, for which a parser's own message is misleading.

use crate::diagnostic::Diagnostic;
use crate::source::{self, Line, Position};

/// Rewrites `problem` to name a stray character, code fence or conflict marker on its line or the one above.
pub(crate) fn explain(problem: Diagnostic, text: &str) -> Diagnostic {
    let mut near = source::lines(text)
        .take(problem.line as usize)
        .skip(problem.line.saturating_sub(2) as usize);
    let Some((offset, cause, hint)) = near.find_map(|line| find(&line)) else {
        return problem;
    };
    Diagnostic {
        message: cause,
        ..problem
    }
    .at(Position::of(text, offset))
    .with_hint(hint)
}

fn find(line: &Line<'_>) -> Option<(usize, String, &'static str)> {
    if line.text.starts_with("```") {
        let cause = "the text is wrapped in a Markdown code fence".to_owned();
        return Some((line.span.start, cause, "remove both ``` lines"));
    }
    if ["<<<<<<<", "=======", ">>>>>>>"]
        .iter()
        .any(|marker| line.text.starts_with(marker))
    {
        let cause = "the file holds an unresolved merge conflict".to_owned();
        return Some((
            line.span.start,
            cause,
            "keep one side, and remove the marker lines",
        ));
    }
    // Once a value has begun, an unusual space is part of its text.
    let separator = line.text.find([':', '=']).unwrap_or(line.text.len());
    let is_stray = |&(index, character): &(usize, char)| match character {
        ' ' | '\t' => false,
        '\u{200b}' | '\u{feff}' => index <= separator + 1,
        _ => character.is_control() || (character.is_whitespace() && index <= separator + 1),
    };
    let (index, character) = line.text.char_indices().find(is_stray)?;
    let (what, hint) = match character {
        _ if character.is_control() => ("a control character", "remove it"),
        '\u{a0}' => ("a no-break space", "replace it with a plain space"),
        _ => ("an invisible character", "type this part of the line again"),
    };
    Some((
        line.span.start + index,
        format!("{what} (U+{:04X}) breaks the syntax", u32::from(character)),
        hint,
    ))
}

#[cfg(test)]
mod tests {
    use crate::foreign;
    use crate::format::{Format, Tool};
    use crate::native;

    #[track_caller]
    fn check(found: &[crate::diagnostic::Diagnostic], expected: &str) {
        let first = format!("{}:{} {}", found[0].line, found[0].column, found[0].message);
        assert!(first.starts_with(expected), "{first}");
    }

    #[test]
    fn frontmatter_names_the_cause() {
        for (header, expected) in [
            (
                "name: a\ndescription:\u{a0}d\ntools: read",
                "3:13 a no-break space",
            ),
            ("name:\u{a0}a\ndescription:\u{a0}d", "2:6 a no-break space"),
            (
                "name: a\ntools:\n\u{2003}- read",
                "4:1 an invisible character (U+2003)",
            ),
            (
                "name: a\ndescription: \x1b[32md",
                "3:14 a control character (U+001B)",
            ),
            (
                "name: a\n<<<<<<< HEAD\ntools: ls\n=======\n>>>>>>> b",
                "3:1 the file holds an unresolved merge",
            ),
            ("name: a\ndescription: Voici\u{a0}: d", "3:20 invalid YAML"),
        ] {
            let text = format!("---\n{header}\n---\nGo.");
            check(
                &native::read(Format::Openwaggle, "a", &text).diagnostics,
                expected,
            );
        }
    }

    #[test]
    fn so_do_toml_and_json() {
        for (tool, path, text, expected) in [
            (
                Tool::Codex,
                "a.toml",
                "name =\u{a0}'a'",
                "1:7 a no-break space",
            ),
            (
                Tool::Codex,
                "a.toml",
                "```toml\nname = 'a'\n```",
                "1:1 the text is wrapped",
            ),
            (
                Tool::Opencode,
                "opencode.json",
                "```json\n{}\n```",
                "1:1 the text is wrapped",
            ),
        ] {
            check(
                &foreign::summarize(tool, path, text)[0].diagnostics,
                expected,
            );
        }
    }
}
