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

const ROUNDS: usize = 9;
/// Long enough for the preview, the counts and whatever else follows the first rows.
const SETTLING: Duration = Duration::from_secs(3);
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

/// The app's launches and the empty window's, taking turns. `screen` is where the desktop is recorded.
pub fn side_by_side(desktop: &Desktop, library: &Sandbox, screen: &Path) -> Result<[Launches; 2]> {
    let mut screen = Screen::open(screen)?;
    let programs = ["rolecall-desktop", "examples/empty-window"].map(binary);
    let (mut times, mut mib) = ([Vec::new(), Vec::new()], [0.0; 2]);
    for round in 0..=ROUNDS {
        for (at, program) in programs.iter().enumerate() {
            let mut command = desktop.command(library, program);
            command.arg(library.project()).stdout(Stdio::null()).stderr(Stdio::null());
            screen.wait_for_row(false)?;
            let start = Instant::now();
            let app = Process::spawn(command);
            screen.wait_for_row(true)?;
            // The first round only fills the caches.
            times[at].extend((round > 0).then(|| start.elapsed()));
            if round == 0 || round == ROUNDS {
                thread::sleep(SETTLING);
                mib[at] = group_memory(app.id())?;
            }
        }
    }
    Ok([0, 1].map(|at| Launches { timing: Timing::of(times[at].clone()), mib: mib[at] }))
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
        Ok(Self { file, probe_offset: pixels + PROBE.1 * line_bytes + PROBE.0 * 4 })
    }

    fn wait_for_row(&mut self, is_shown: bool) -> Result<()> {
        let (start, mut strip) = (Instant::now(), [0; PROBE_WIDTH * 4]);
        while start.elapsed() < PATIENCE {
            self.file.seek(SeekFrom::Start(self.probe_offset))?;
            self.file.read_exact(&mut strip)?;
            if strip.chunks(4).any(|pixel| pixel.starts_with(&SELECTED_ROW)) == is_shown {
                return Ok(());
            }
            thread::sleep(Duration::from_millis(2));
        }
        Err(format!("the window never {}", if is_shown { "showed a row" } else { "closed" }).into())
    }
}

/// In MiB. A page that several processes share is divided among them.
fn group_memory(group: u32) -> Result<f64> {
    let members = Command::new(crate::find_program("pgrep")?).args(["-g", &group.to_string()]).output()?;
    let mut kib = 0.0;
    for id in String::from_utf8(members.stdout)?.lines() {
        let totals = fs::read_to_string(format!("/proc/{id}/smaps_rollup"))?;
        let share = totals.lines().find_map(|line| line.strip_prefix("Pss:")?.strip_suffix("kB"));
        kib += share.ok_or("the system reports no Pss")?.trim().parse::<f64>()?;
    }
    Ok(kib / 1024.0)
}
