//! The pages of `docs` that are generated from the code. Run these tests with `UPDATE_EXPECT=1` to rewrite them.

use clap::{Command, CommandFactory};
use expect_test::expect_file;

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

#[test]
fn the_command_line_page_is_current() {
    let sections = sections("rolecall", &Cli::command());
    expect_file!["../../../../../docs/cli.md"].assert_eq(&format!("{CLI_INTRODUCTION}{sections}"));
}

#[test]
fn the_published_schema_is_current() {
    expect_file!["../../../../../docs/schemas/agent-definition-v1.schema.json"]
        .assert_eq(&format!("{:#}\n", rolecall_formats::schema::v1()));
}

/// The help of each command at or below `command`, which is typed as `path`.
fn sections(path: &str, command: &Command) -> String {
    if command.has_subcommands() {
        let shown = command.get_subcommands().filter(|below| !below.is_hide_set());
        return shown.map(|below| sections(&format!("{path} {}", below.get_name()), below)).collect();
    }
    let help =
        command.clone().bin_name(path).disable_help_flag(true).term_width(110).render_help().to_string();
    let lines: Vec<&str> = help.trim().lines().map(str::trim_end).collect();
    format!("\n## {path}\n\n```text\n{}\n```\n", lines.join("\n"))
}
