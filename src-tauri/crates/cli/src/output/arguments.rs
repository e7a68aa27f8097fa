//! Turns clap's refusal of the arguments into an error with a hint, like any other.

use rolecall_library::{Error, ErrorCode};

/// clap writes paragraphs: the cause, any tips, the usage, and a pointer to `--help`.
pub(super) fn usage_error(refusal: &clap::Error) -> Error {
    let text = refusal.to_string();
    let mut paragraphs = text.split("\n\n").map(str::trim);
    let cause = paragraphs.next().unwrap_or_default();
    let advice = paragraphs.filter(|it| !it.is_empty() && !it.starts_with("For more information"));
    let advice = advice.flat_map(str::lines).map(|line| {
        let line = line.trim().trim_start_matches("tip: ");
        match line.strip_prefix("Usage: ") {
            Some(usage) => format!("the usage is `{usage}`"),
            None => line.to_owned(),
        }
    });
    let mut hint: Vec<_> = advice.collect();
    hint.push("add --help for the options and an example".to_owned());
    Error::new(ErrorCode::Usage, cause.trim_start_matches("error: ")).with_hint(hint.join("\n"))
}
