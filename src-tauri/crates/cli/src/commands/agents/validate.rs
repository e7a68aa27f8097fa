//! `rolecall agents validate`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use rolecall_formats::diagnostic::Code;
use rolecall_formats::format::Format;
use rolecall_formats::native::fields::UNKNOWN_FIELD;
use rolecall_formats::source;
use rolecall_formats::yaml::YAML_SYNTAX;
use rolecall_library::Project;
use rolecall_library::features::validate::{Targets, ValidationReport, Validator};

use super::input::{is_stdin, read_input};
use crate::arguments::keyword;
use crate::context::{Context, Outcome};
use crate::output::{self, Line, Page, counted, style};

#[derive(Args)]
pub struct Arguments {
    /// Files, folders, or - for stdin [default: every file in the project]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Read them as this tool's files [default: decided by where each one is]
    #[arg(long, value_name = "TOOL", value_parser = keyword::<Format>())]
    from: Option<Format>,
    /// For CI: only warn of models, skills and servers that this machine lacks
    #[arg(long)]
    portable: bool,
    /// Print a SARIF log, for code scanning
    #[arg(long)]
    sarif: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        let project = context.project()?;
        let (stdin, paths): (Vec<_>, Vec<_>) =
            self.paths.into_iter().partition(|path| is_stdin(path));
        let input = stdin.first().map(|path| read_input(path)).transpose()?;
        let targets = Targets {
            paths,
            input,
            from: self.from,
            portable: self.portable,
        };
        let report = Validator::new(&project).validate(&targets)?;
        if self.sarif && !context.json {
            output::written(writeln!(
                io::stdout(),
                "{:#}",
                report.to_sarif(project.root())
            ))?;
            return Ok(if report.valid {
                ExitCode::SUCCESS
            } else {
                ExitCode::FAILURE
            });
        }
        match self.sarif {
            true => context.verdict(report.valid, &report.to_sarif(project.root()), |_| {}),
            false => context.verdict(report.valid, &report, |page| {
                render(page, &project, &report, &targets)
            }),
        }
    }
}

fn render(page: &mut Page, project: &Project, report: &ValidationReport, targets: &Targets) {
    let stdin = targets.input.as_ref();
    let piped = report
        .diagnostics
        .iter()
        .take_while(|it| stdin.is_some_and(|input| input.label == it.path));
    let (piped, in_files) = report.diagnostics.split_at(piped.count());
    if let Some(input) = stdin {
        page.diagnostics_in(&source::decode(&input.bytes).text, piped);
    }
    page.project_diagnostics(project, in_files);

    let errors = report
        .diagnostics
        .iter()
        .filter(|found| found.is_error())
        .count();
    let warnings = report.diagnostics.len() - errors;
    let verdict = if report.valid {
        Line::styled(style::GOOD, "valid")
    } else {
        Line::styled(style::ERROR, "invalid")
    };
    let subject = report
        .name
        .clone()
        .unwrap_or_else(|| counted(report.checked, "agent"));
    let counts = format!(
        ": {subject}, {}, {}",
        counted(errors, "error"),
        counted(warnings, "warning")
    );
    page.line(verdict.then(style::PLAIN, counts));
    if !report.skipped.is_empty() {
        let files = counted(report.skipped.len(), "file");
        page.note(format!("Not checked: {files} of other kinds, such as commands, skills and pages. --json lists them."));
    }
    let has = |code: Code| report.diagnostics.iter().any(|found| found.code == code.id);
    let was_guessed = targets.from.is_none() && (stdin.is_some() || !targets.paths.is_empty());
    if was_guessed && has(UNKNOWN_FIELD) {
        page.note("To check another tool's file by that tool's rules, name the tool with --from.");
    }
    if has(YAML_SYNTAX) {
        page.note("`rolecall agents fix` repairs the YAML mistakes that have one right answer.");
    }
}
