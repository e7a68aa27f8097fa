//! Launches as a person sees them: no driver, and done when the pixels are on the screen.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rolecall_tests::window::{Desktop, Process};
use rolecall_tests::{Sandbox, binary};

use crate::Result;
use crate::measure::Timing;

const ROUNDS: usize = 40;
/// Long enough for the preview, the counts and whatever else follows the first rows.
const SETTLING: Duration = Duration::from_secs(3);
const STALL: Duration = Duration::from_millis(400);
const PATIENCE: Duration = Duration::from_secs(60);

/// `--surface-selected` of the light theme, as the screen stores it: blue, green, red.
const SELECTED_ROW: [u8; 3] = [0xf0, 0xf2, 0xe3];
/// A strip of the screen that lies within the list's first row.
const PROBE: (u64, u64) = (240, 130);
const PROBE_WIDTH: usize = 300;

pub struct Launches {
    pub timing: Timing,
    pub mib: f64,
}

/// Launches of the app and of an empty window, taking turns. `screen` is where the desktop is recorded.
pub fn side_by_side(desktop: &Desktop, library: &Sandbox, screen: &Path) -> Result<[Launches; 2]> {
    let mut screen = Screen::open(screen)?;
    let contenders = [
        (
            binary("rolecall-desktop"),
            Some(library.project().to_owned()),
        ),
        (binary("examples/empty-window"), None),
    ];
    let (mut times, mut mib) = ([const { Vec::new() }; 2], [0.0; 2]);
    for round in 0..=ROUNDS {
        for (at, (program, folder)) in contenders.iter().enumerate() {
            let mut command = desktop.command(library, program);
            command.args(folder);
            let (app, time) = screen.launch(command)?;
            // The first round only fills the caches.
            times[at].extend((round > 0).then_some(time));
            if round == 0 || round == ROUNDS {
                mib[at] = settled_memory(&app)?;
            }
        }
    }
    Ok([0, 1].map(|at| Launches {
        timing: without_stalls(&times[at]),
        mib: mib[at],
    }))
}

/// WebKit sleeps for half a second in some launches of any window, which would move one median more than another.
fn without_stalls(times: &[Duration]) -> Timing {
    let fastest = times.iter().min().copied().unwrap_or_default();
    Timing::of(
        times
            .iter()
            .copied()
            .filter(|&time| time < fastest + STALL)
            .collect(),
    )
}

/// The app's memory, in MiB, soon after a search has been typed into it.
pub fn memory_in_use(desktop: &Desktop, library: &Sandbox, screen: &Path) -> Result<f64> {
    let mut screen = Screen::open(screen)?;
    let (app, _) = screen.launch(desktop.command(library, binary("rolecall-desktop")))?;
    // Emptying the list first shows on the screen that the keys arrive.
    desktop.xdotool("mousemove 400 68 click 1 type is:invalid");
    screen.wait_for_row(false)?;
    desktop.xdotool("key Escape type --delay 120 optimize");
    screen.wait_for_row(true)?;
    settled_memory(&app)
}

/// Xvfb's frame buffer, which it keeps in a file in XWD format.
struct Screen {
    file: File,
    probe_offset: u64,
}

impl Screen {
    fn open(folder: &Path) -> Result<Self> {
        const COLOUR_ENTRY_BYTES: u64 = 12;

        let mut file = File::open(folder.join("Xvfb_screen0"))?;
        let mut header = [0; 80];
        file.read_exact(&mut header)?;
        let [header_bytes, line_bytes, colours] =
            [0, 12, 19].map(|field| u64::from(u32::from_be_bytes(header.as_chunks().0[field])));
        let pixels = header_bytes + colours * COLOUR_ENTRY_BYTES;
        Ok(Self {
            file,
            probe_offset: pixels + PROBE.1 * line_bytes + PROBE.0 * 4,
        })
    }

    fn launch(&mut self, mut command: Command) -> Result<(Process, Duration)> {
        command.stdout(Stdio::null()).stderr(Stdio::null());
        self.wait_for_row(false)?;
        let start = Instant::now();
        let app = Process::spawn(command);
        self.wait_for_row(true)?;
        Ok((app, start.elapsed()))
    }

    fn wait_for_row(&mut self, is_shown: bool) -> Result<()> {
        let (start, mut strip) = (Instant::now(), [0; PROBE_WIDTH * 4]);
        while start.elapsed() < PATIENCE {
            self.file.seek(SeekFrom::Start(self.probe_offset))?;
            self.file.read_exact(&mut strip)?;
            if strip
                .chunks(4)
                .any(|pixel| pixel.starts_with(&SELECTED_ROW))
                == is_shown
            {
                return Ok(());
            }
            thread::sleep(Duration::from_millis(2));
        }
        Err(format!(
            "the window never {}",
            if is_shown { "showed a row" } else { "closed" }
        )
        .into())
    }
}

/// In MiB. A page that several processes share is divided among them.
fn settled_memory(app: &Process) -> Result<f64> {
    thread::sleep(SETTLING);
    let members = Command::new(crate::find_program("pgrep")?)
        .args(["-g", &app.id().to_string()])
        .output()?;
    let mut kib = 0.0;
    for id in String::from_utf8(members.stdout)?.lines() {
        let totals = fs::read_to_string(format!("/proc/{id}/smaps_rollup"))?;
        let share = totals
            .lines()
            .find_map(|line| line.strip_prefix("Pss:")?.strip_suffix("kB"));
        kib += share
            .ok_or("the system reports no Pss")?
            .trim()
            .parse::<f64>()?;
    }
    Ok(kib / 1024.0)
}
