//! The window beside an empty one: how soon it shows rows, what memory it takes, and how fast it answers.

mod answers;
mod launch;
pub mod views;

use std::path::Path;
use std::time::Duration;

use rolecall_tests::Sandbox;
use rolecall_tests::window::{Desktop, Window};

use crate::measure::{Timing, once};
use crate::report::{self, Table};
use crate::search::NEED;
use crate::{Bench, Result, search_model};

const LAUNCH_RATIO: f64 = 2.0;
const EXTRA_MIB: f64 = 150.0;
/// At 60 frames a second.
const THREE_FRAMES: Duration = Duration::from_millis(50);
const FOR_A_NEED: Duration = Duration::from_millis(100);
const EDIT_ON_DISK: Duration = Duration::from_millis(300);

pub fn run(bench: &Bench) -> Result<()> {
    let method = "Under Xvfb, drawn without a GPU, with a warm index, beside an empty Tauri window with no script. \
                  A launch ends when the first row's pixels are on the screen. Memory is the proportional set size \
                  of the app and WebKit's processes. A keystroke ends after the frame that paints its answer.";
    let columns = [
        "Agents",
        "Search",
        "Measure",
        "Rolecall",
        "Empty window",
        "Target",
    ];
    let table = Table::new("The window", method, &columns);
    let model = search_model();
    for size in bench.sizes(&[10_000]) {
        let library = bench.library(size)?;
        for model in [None].into_iter().chain(model.as_deref().map(Some)) {
            let (size, search) = (
                report::count(size),
                if model.is_some() { "meaning" } else { "words" },
            );
            measure(&library, model, |cells| {
                table.row(&[&[&*size, search], &cells[..]].concat())
            })?;
        }
    }
    Ok(())
}

fn measure(library: &Sandbox, model: Option<&Path>, row: impl Fn([&str; 4])) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut desktop = Desktop::recorded_in(scratch.path());
    // A data folder of its own, in which no selection is remembered.
    desktop.set_var("ROLECALL_DATA_DIR", scratch.path().join("data"));
    if let Some(model) = model {
        desktop.set_var("ROLECALL_MODEL_DIR", model);
    }
    let mut index = desktop.command(library, rolecall_tests::binary("rolecall"));
    index.arg("index");
    once(index)?;

    let [ours, empty] = launch::side_by_side(&desktop, library, scratch.path())?;
    let ratio = ours.timing.ratio(&empty.timing);
    row([
        "launch to first rows",
        &report::time(ours.timing.median()),
        &format!(
            "{} ({})",
            report::time(empty.timing.median()),
            report::ratio(ratio)
        ),
        &report::target(&format!("{LAUNCH_RATIO}×"), ratio <= LAUNCH_RATIO),
    ]);

    let memory = |measure: &str, mib: f64| {
        let extra = mib - empty.mib;
        row([
            measure,
            &format!("{mib:.0} MiB"),
            &format!("{:.0} MiB ({extra:+.0})", empty.mib),
            &report::target(&format!("+{EXTRA_MIB} MiB"), extra <= EXTRA_MIB),
        ]);
    };
    memory("memory once open", ours.mib);
    memory(
        "memory just after a search",
        launch::memory_in_use(&desktop, library, scratch.path())?,
    );

    let delay = |measure: &str, timing: Timing, limit: Duration| {
        let [median, slow] = [50, 95].map(|percent| report::time(timing.percentile(percent)));
        let target = report::target(
            &format!("{} ms", limit.as_millis()),
            timing.percentile(95) <= limit,
        );
        row([
            &format!("{measure}, 95th percentile"),
            &format!("{slow} (median {median})"),
            "",
            &target,
        ]);
    };
    let window = Window::open_on(desktop, library, Some(library.project()));
    delay(
        "keystroke to results",
        answers::search(&window, &answers::QUERIES),
        THREE_FRAMES,
    );
    if model.is_some() {
        let timing = answers::search(&window, &[NEED]);
        delay("keystroke in a sentence", timing, FOR_A_NEED);
    }
    delay(
        "edit on disk to the list",
        answers::edit_on_disk(&window, library)?,
        EDIT_ON_DISK,
    );
    delay("keystroke to lint", answers::lint(&window), THREE_FRAMES);
    Ok(())
}
