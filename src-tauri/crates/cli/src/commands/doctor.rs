//! `rolecall doctor`: where things are, and what to do about whatever is missing.

use std::path::Path;

use rolecall_library::features::search::{ModelState, ModelStatus, SearchModel};
use rolecall_runner::runtime::{self, RuntimeState, RuntimeStatus};
use serde::Serialize;

use super::sessions::attend::block_on;
use crate::context::{Context, Outcome};
use crate::output::{Line, Page, style};

#[derive(Serialize)]
struct Report<'a> {
    version: &'static str,
    folders: Folders<'a>,
    runtimes: Vec<RuntimeStatus>,
    model: ModelStatus,
}

#[derive(Serialize)]
struct Folders<'a> {
    project: &'a Path,
    home: &'a Path,
    data: &'a Path,
    cache: &'a Path,
}

/// Exits 0 whatever it finds: the library works with no runtime and no model.
pub fn run(context: &Context) -> Outcome {
    let project = context.project()?;
    let environment = project.environment();
    let report = Report {
        version: env!("CARGO_PKG_VERSION"),
        folders: Folders {
            project: project.root(),
            home: &environment.home,
            data: &environment.data_dir,
            cache: &environment.cache_dir,
        },
        runtimes: block_on(runtime::statuses(&project))?,
        model: SearchModel::new(project.library()).status(),
    };
    context.answer(&report, |page| render(page, &report))
}

fn render(
    page: &mut Page,
    Report {
        version,
        folders,
        runtimes,
        model,
    }: &Report,
) {
    page.line(Line::styled(style::STRONG, format!("Rolecall {version}")));
    let Folders {
        project,
        home,
        data,
        cache,
    } = folders;
    let folders = [
        ("Project", project),
        ("Home", home),
        ("Data", data),
        ("Cache", cache),
    ];
    page.fields(folders.map(|(label, path)| (label, path.to_string_lossy().into())));

    page.blank();
    page.line(Line::styled(
        style::STRONG,
        "Runtimes (one is needed only to run agents from Rolecall)",
    ));
    for RuntimeStatus {
        runtime,
        state,
        path,
        version,
        problem,
        hint,
    } in runtimes
    {
        let found = version
            .as_ref()
            .zip(path.as_ref())
            .map(|(version, path)| format!("{runtime} {version}, {}", path.display()));
        finding(
            page,
            *state == RuntimeState::Ready,
            &problem.clone().or(found).unwrap_or_default(),
            hint.as_deref(),
        );
    }

    page.blank();
    page.line(Line::styled(
        style::STRONG,
        "The model, for search by meaning",
    ));
    let is_installed = model.state == ModelState::Installed;
    let hint =
        (!is_installed).then_some("run `rolecall model install`; until then, search goes by words");
    finding(
        page,
        is_installed,
        &format!("{} is {}, {}", model.name, model.state, model.path),
        hint,
    );
}

fn finding(page: &mut Page, is_well: bool, text: &str, hint: Option<&str>) {
    let mark = if is_well {
        Line::styled(style::GOOD, "✓ ")
    } else {
        Line::styled(style::WARNING, "✗ ")
    };
    page.line(mark.then(style::PLAIN, text));
    if let Some(hint) = hint {
        page.line(Line::styled(style::HINT, "  hint: ").then(style::PLAIN, hint));
    }
}
