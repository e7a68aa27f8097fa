//! How long each view takes to show its content, from the click that asks for it.

use rolecall_tests::window::Window;

use super::answers::{self, PAINTED};
use crate::measure::Timing;
use crate::report::{self, Table};
use crate::{Bench, Result};

/// Each is timed this often, on a page that has been loaded anew and so remembers no answer.
const ROUNDS: usize = 3;

const COLUMNS: [&str; 6] = [
    "Agents",
    "A switch",
    "Status",
    "Problems",
    "Collections",
    "A sync's plan",
];

pub fn run(bench: &Bench) -> Result<()> {
    let method = "From a click to the frame that paints its answer, in a project of Claude Code agents with 100 MB of \
                  transcripts. The plan is that of a first sync to Codex.";
    let table = Table::new("The window's views", method, &COLUMNS);
    for size in bench.sizes(&[100, 1_000, 10_000, 100_000]) {
        let project = bench.claude_code_project(size)?;
        project.ok(&["status"]);
        let window = Window::open(&project);
        let rounds = Vec::from_iter((0..ROUNDS).map(|_| round(&window)));
        let median = |at: usize| {
            let times = rounds.iter().map(|round| round[at]);
            report::time(Timing::of(times.collect()).median())
        };
        let mut cells = vec![report::count(size)];
        cells.extend((0..COLUMNS.len() - 1).map(median));
        table.row(&Vec::from_iter(cells.iter().map(String::as_str)));
    }
    Ok(())
}

/// It begins and ends in the list, and leaves the project as it was.
fn round(window: &Window) -> [std::time::Duration; COLUMNS.len() - 1] {
    const SWITCH: &str = ".agent-row [role=switch]";

    window.reload();
    window.wait_for(".preview-name");
    window.eval(PAINTED);
    let shows = |selector: &str| format!("document.querySelector({selector:?})");
    let flip = |to: bool| {
        let is_flipped = format!("{}.ariaChecked === '{to}'", shows(SWITCH));
        answers::time(window, &is_flipped, || window.click_on(SWITCH))
    };
    let open =
        |view: &str, content: &str| answers::time(window, &shows(content), || window.click(view));

    let switch = flip(false);
    flip(true);
    let status = open("Status", ".status-findings");
    let problems = open(
        "Problems",
        "[aria-label=Problems] :is(.state h2, .problems)",
    );
    let collections = open("Collections", ".collections .card");
    window.click("Agents");
    window.run_command("Sync agents to other tools");
    let plan = open("Codex", ".review");
    window.press("Escape");
    [switch, status, problems, collections, plan]
}
