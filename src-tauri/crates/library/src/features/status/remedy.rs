//! What to do about a finding, as a command to paste and as an action for the window.

use std::borrow::Cow;

use serde::Serialize;
use ts_rs::TS;

/// A change that settles a finding. The window shows it before it is made.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
#[ts(rename = "StatusAction")]
pub enum Action {
    Disable {
        references: Vec<String>,
    },
    /// For an agent of a tool that has no switch.
    Delete {
        paths: Vec<String>,
    },
    /// For a change that only a person can make.
    Edit {
        path: String,
    },
    Fix {
        paths: Vec<String>,
    },
    Sync,
    Upgrade {
        names: Vec<String>,
    },
}

/// `rolecall VERB ARGUMENTS…`, ready to paste.
pub(super) fn command(verb: &str, arguments: &[String]) -> String {
    let arguments = || arguments.iter().map(String::as_str);
    let mut words: Vec<Cow<'_, str>> = vec!["rolecall".into(), verb.into()];
    if arguments().any(|it| it.starts_with('-')) {
        words.push("--".into());
    }
    words.extend(arguments().map(quote_for_shell));
    words.join(" ")
}

/// `word` as one argument of a POSIX shell, or on Windows of PowerShell.
pub fn quote_for_shell(word: &str) -> Cow<'_, str> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./:".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    let quote = if cfg!(windows) { "''" } else { r"'\''" };
    format!("'{}'", word.replace('\'', quote)).into()
}
