//! Times contenders side by side. They take turns, so whatever else the machine does slows them alike.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::Result;

/// Enough for a steady median of the quickest commands.
const MOST_ROUNDS: usize = 40;
const FEWEST_ROUNDS: usize = 3;
/// No further round starts after this long, which keeps the whole benchmark to minutes.
const TIME_FOR_ROUNDS: Duration = Duration::from_secs(3);

/// Something to time: whole processes, or a call from this one.
pub struct Contender<'a> {
    prepare: Box<dyn FnMut() -> Result<()> + 'a>,
    work: Work<'a>,
}

enum Work<'a> {
    Processes(Vec<Command>),
    Call(Box<dyn FnMut() -> Result<()> + 'a>),
}

impl<'a> Contender<'a> {
    /// A command, which must succeed. It gets only the variables that were set on it.
    pub fn process(command: Command) -> Self {
        Self::processes([command])
    }

    /// Commands that run one after another. Their peak memory is that of the largest.
    pub fn processes(commands: impl IntoIterator<Item = Command>) -> Self {
        Self {
            prepare: Box::new(|| Ok(())),
            work: Work::Processes(commands.into_iter().collect()),
        }
    }

    pub fn call(call: impl FnMut() -> Result<()> + 'a) -> Self {
        Self {
            prepare: Box::new(|| Ok(())),
            work: Work::Call(Box::new(call)),
        }
    }

    /// Runs `prepare` before each run, outside the timing.
    pub fn after(self, prepare: impl FnMut() -> Result<()> + 'a) -> Self {
        Self {
            prepare: Box::new(prepare),
            ..self
        }
    }

    /// An untimed first run, which fills the caches. Returns the peak memory of processes, in MiB.
    fn warm_up(&mut self) -> Result<Option<f64>> {
        (self.prepare)()?;
        match &mut self.work {
            Work::Call(call) => call().map(|()| None),
            Work::Processes(commands) => commands
                .iter()
                .try_fold(0.0, |most, command| {
                    peak_memory(command).map(|peak| peak.max(most))
                })
                .map(Some),
        }
    }

    fn time(&mut self) -> Result<Duration> {
        (self.prepare)()?;
        let start = Instant::now();
        match &mut self.work {
            Work::Call(call) => call()?,
            Work::Processes(commands) => {
                for command in commands {
                    run(Command::new(command.get_program()), command)?;
                }
            }
        }
        Ok(start.elapsed())
    }
}

/// The times of one contender's runs.
#[derive(Debug, Clone)]
pub struct Timing {
    sorted: Vec<Duration>,
    pub peak_mib: Option<f64>,
}

impl Timing {
    /// `times` must not be empty.
    pub fn of(mut times: Vec<Duration>) -> Self {
        times.sort();
        Self {
            sorted: times,
            peak_mib: None,
        }
    }

    pub fn median(&self) -> Duration {
        self.percentile(50)
    }

    pub fn percentile(&self, percent: usize) -> Duration {
        self.sorted[(self.sorted.len() * percent)
            .div_ceil(100)
            .saturating_sub(1)]
    }

    /// How many times as long as `other` this takes.
    pub fn ratio(&self, other: &Self) -> f64 {
        self.median().div_duration_f64(other.median())
    }
}

pub fn side_by_side<const N: usize>(contenders: [Contender; N]) -> Result<[Timing; N]> {
    for_at_least(FEWEST_ROUNDS, contenders)
}

/// [`side_by_side`] for slow contenders that differ by little, and so need more `rounds`.
pub fn for_at_least<const N: usize>(
    rounds: usize,
    mut contenders: [Contender; N],
) -> Result<[Timing; N]> {
    let mut peaks = [None; N];
    for (peak, contender) in peaks.iter_mut().zip(&mut contenders) {
        *peak = contender.warm_up()?;
    }
    let mut times = [const { Vec::new() }; N];
    let start = Instant::now();
    for _ in
        (0..MOST_ROUNDS).take_while(|&round| round < rounds || start.elapsed() < TIME_FOR_ROUNDS)
    {
        for (times, contender) in times.iter_mut().zip(&mut contenders) {
            times.push(contender.time()?);
        }
    }
    Ok(std::array::from_fn(|at| Timing {
        peak_mib: peaks[at],
        ..Timing::of(std::mem::take(&mut times[at]))
    }))
}

/// One run, for work that is too long to repeat.
pub fn once(command: Command) -> Result<Timing> {
    let start = Instant::now();
    let peak = peak_memory(&command)?;
    Ok(Timing {
        peak_mib: Some(peak),
        ..Timing::of(vec![start.elapsed()])
    })
}

/// Asks GNU time, because a direct child's peak would start from this process's own.
fn peak_memory(command: &Command) -> Result<f64> {
    let report = tempfile::NamedTempFile::new()?;
    let mut launcher = Command::new(crate::find_program("time")?);
    launcher
        .args(["--format", "%M", "--output"])
        .arg(report.path())
        .arg(command.get_program());
    run(launcher, command)?;
    Ok(std::fs::read_to_string(report.path())?
        .trim()
        .parse::<f64>()?
        / 1024.0)
}

/// Runs `launcher` with the arguments, variables and folder of `command`.
fn run(mut launcher: Command, command: &Command) -> Result<()> {
    launcher.args(command.get_args()).env_clear();
    launcher.envs(
        command
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    if let Some(folder) = command.get_current_dir() {
        launcher.current_dir(folder);
    }
    // Output goes to a pipe, since some programs stop early when they see that it is thrown away.
    let output = launcher.stdin(Stdio::null()).output()?;
    if !output.status.success() {
        return Err(format!(
            "{command:?} failed: {}",
            String::from_utf8_lossy(&output.stderr)
        )
        .into());
    }
    Ok(())
}
