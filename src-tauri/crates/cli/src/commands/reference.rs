//! The pages of `docs` that are generated from the code. Run these tests with `UPDATE_EXPECT=1` to rewrite them.

use clap::{Command, CommandFactory};
use expect_test::expect_file;
use rolecall_formats::diagnostic::Code;
use rolecall_library::features::{editor, validate};
use rolecall_sessions::workflows;

use super::Cli;

const CLI_INTRODUCTION: &str = r#"# Command line

This page is generated from `rolecall --help`. Every command also takes `--json` and `--project DIR`.

| Outcome | With `--json` | Stream | Exit code |
|---|---|---|---|
| It worked | `{"schemaVersion": 1, "result": …}` | stdout | 0 |
| It ran and found fault, such as an invalid file or a conflict | `{"schemaVersion": 1, "result": …}` | stdout | 1 |
| It failed | `{"schemaVersion": 1, "error": {"code", "message", "hint"}}` | stderr | 1 |
| The arguments make no sense | The same error, with the code `usage` | stderr | 2 |
"#;

const DIAGNOSTICS_INTRODUCTION: &str = r#"# Diagnostics

This page is generated from the checks themselves. A diagnostic is
`{code, severity, message, path, line, column, hint?, resource?, value?}`, counted from 1 in the whole file.
An error makes a file unusable, and a warning leaves it valid. A few errors are only warnings in another tool's file, or
under `--portable`.

| Code | Severity | Meaning |
|---|---|---|
"#;

#[test]
fn the_command_line_page_is_current() {
    let sections = sections("rolecall", &Cli::command());
    expect_file!["../../../../../docs/cli.md"].assert_eq(&format!("{CLI_INTRODUCTION}{sections}"));
}

#[test]
fn the_diagnostics_page_is_current() {
    let row = |code: Code| {
        format!(
            "| `{}` | {} | {} |\n",
            code.id, code.severity, code.explanation
        )
    };
    let rows: String = codes().into_iter().map(row).collect();
    expect_file!["../../../../../docs/diagnostics.md"]
        .assert_eq(&format!("{DIAGNOSTICS_INTRODUCTION}{rows}"));
}

#[test]
fn the_published_schema_is_current() {
    expect_file!["../../../../../docs/schemas/agent-definition-v1.schema.json"]
        .assert_eq(&format!("{:#}\n", rolecall_formats::schema::v1()));
}

/// The help of each command at or below `command`, which is typed as `path`.
fn sections(path: &str, command: &Command) -> String {
    if command.has_subcommands() {
        let shown = command
            .get_subcommands()
            .filter(|below| !below.is_hide_set());
        return shown
            .map(|below| sections(&format!("{path} {}", below.get_name()), below))
            .collect();
    }
    let help = command
        .clone()
        .bin_name(path)
        .disable_help_flag(true)
        .term_width(110)
        .render_help()
        .to_string();
    let lines: Vec<&str> = help.trim().lines().map(str::trim_end).collect();
    format!("\n## {path}\n\n```text\n{}\n```\n", lines.join("\n"))
}

/// Every kind of problem that Rolecall reports, in order of ID.
fn codes() -> Vec<Code> {
    let mut codes = [&validate::codes(), editor::CODES, workflows::CODES].concat();
    codes.sort_by_key(|code| code.id);
    codes
}

#[test]
fn every_declared_code_is_listed_once() {
    let crates = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .unwrap();
    let files = walkdir::WalkDir::new(crates)
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let sources = files.filter(|path| path.extension().is_some_and(|it| it == "rs"));
    let text: String = sources
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    let mut declared: Vec<&str> = text
        .lines()
        .filter_map(|line| {
            line.split_once(" = Error \"")
                .or_else(|| line.split_once(" = Warning \""))
        })
        .filter_map(|(_, id)| id.strip_suffix("\";"))
        .collect();
    declared.sort_unstable();
    declared.dedup();
    assert_eq!(
        codes().iter().map(|code| code.id).collect::<Vec<_>>(),
        declared
    );
}
