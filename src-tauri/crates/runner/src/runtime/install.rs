//! Finds a runtime's program and checks that it is new enough to enforce a session's limits.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use std::{env, fs};

use rolecall_formats::authority::Runtime;
use rolecall_formats::keyword::Keyword;
use rolecall_library::store::settings::{SettingKey, SettingLevel, SettingsStore};
use rolecall_library::{Environment, Error, ErrorCode, Project, Result};
use semver::Version;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::process::Command;
use ts_rs::TS;

use super::{Program, adapter, process};

/// Far longer than a cold start of Node on a busy machine.
const VERSION_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone, Debug)]
pub struct Installed {
    pub runtime: Runtime,
    pub path: PathBuf,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RuntimeStatus {
    pub runtime: Runtime,
    pub state: RuntimeState,
    pub path: Option<PathBuf>,
    pub version: Option<String>,
    /// What is wrong, unless it is ready.
    pub problem: Option<String>,
    /// What to do about that.
    pub hint: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum RuntimeState {
    Ready,
    Missing,
    TooOld,
    Broken,
}

/// The project's `runtimePath` and then the app-wide one, each with the `runtime` setting beside it.
pub struct ProgramSettings(Vec<(PathBuf, Option<Runtime>)>);

/// A runtime with its program, or with why it has none.
struct Candidate {
    runtime: Runtime,
    path: Result<PathBuf, String>,
}

impl Installed {
    pub fn title(&self) -> &'static str {
        adapter(self.runtime).program().title
    }
}

impl ProgramSettings {
    pub fn read(project: &Project) -> Result<Self> {
        let mut paths = Vec::new();
        for level in [SettingLevel::Project, SettingLevel::Global] {
            if let Some(path) = setting::<PathBuf>(project, SettingKey::RuntimePath, level)? {
                // A path that the project only inherits goes with the app-wide `runtime`, not its own.
                paths.retain(|(earlier, _)| *earlier != path);
                paths.push((path, setting(project, SettingKey::Runtime, level)?));
            }
        }
        Ok(Self(paths))
    }
}

/// The runtime to launch: `wanted`, or else the first that is ready.
pub async fn find(project: &Project, wanted: Option<Runtime>) -> Result<Installed> {
    find_with(
        &ProgramSettings::read(project)?,
        project.environment(),
        wanted,
    )
    .await
}

/// [`find`], without reading the database.
pub async fn find_with(
    settings: &ProgramSettings,
    environment: &Environment,
    wanted: Option<Runtime>,
) -> Result<Installed> {
    let mut candidates = candidates(settings, environment).await;
    candidates.retain(|candidate| wanted.is_none_or(|wanted| wanted == candidate.runtime));

    let (mut problems, mut hints) = (Vec::new(), Vec::new());
    for candidate in candidates {
        let runtime = candidate.runtime;
        if let Ok(path) = &candidate.path
            && VersionCheck::new(runtime, path, environment).has_passed()
        {
            let path = path.clone();
            return Ok(Installed { runtime, path });
        }
        let status = inspect(candidate, environment).await;
        if let (RuntimeState::Ready, Some(path)) = (status.state, status.path) {
            return Ok(Installed { runtime, path });
        }
        problems.extend(status.problem);
        hints.extend(status.hint);
    }
    let message = format!("no runtime can run this session: {}", problems.join("; "));
    hints.push("name its program with `rolecall settings set runtimePath FILE`".into());
    Err(Error::new(ErrorCode::Runtime, message).with_hint(hints.join(";\nor ")))
}

/// The state of each runtime, checked afresh.
pub async fn statuses(project: &Project) -> Result<Vec<RuntimeStatus>> {
    let mut statuses = Vec::new();
    let settings = ProgramSettings::read(project)?;
    for candidate in candidates(&settings, project.environment()).await {
        statuses.push(inspect(candidate, project.environment()).await);
    }
    Ok(statuses)
}

/// A command for a runtime's program. One that `runtimePath` names may need the Node that lies beside it,
/// since an app started from the desktop does not have a version manager's `PATH`.
pub(super) fn command(program: &Path, environment: &Environment) -> Command {
    let mut command = Command::new(program);
    process::hide_console(&mut command);

    let mut folders: Vec<_> =
        env::split_paths(environment.var("PATH").unwrap_or_default()).collect();
    let node = program.with_file_name(format!("node{}", env::consts::EXE_SUFFIX));
    if let Some(own_folder) = program.parent()
        && node.exists()
        && !folders.iter().any(|folder| folder == own_folder)
    {
        folders.insert(0, own_folder.to_owned());
        if let Ok(path) = env::join_paths(folders) {
            command.env("PATH", path);
        }
    }
    command
}

/// Every runtime, in order of preference: the one that the project's `runtimePath` names, the one that the
/// app-wide `runtimePath` names, and then those that are looked for on `PATH`.
async fn candidates(settings: &ProgramSettings, environment: &Environment) -> Vec<Candidate> {
    let mut candidates: Vec<Candidate> = Vec::new();
    for (path, chosen) in &settings.0 {
        let candidate = identify(path, *chosen, environment).await;
        if candidates.iter().all(|it| it.runtime != candidate.runtime) {
            candidates.push(candidate);
        }
    }
    for &runtime in Runtime::ALL {
        if candidates.iter().all(|it| it.runtime != runtime) {
            let Program { title, name, .. } = adapter(runtime).program();
            let path = which(name.as_ref(), environment);
            let path = path.ok_or_else(|| format!("{title} is not on PATH"));
            candidates.push(Candidate { runtime, path });
        }
    }
    candidates
}

fn setting<T: DeserializeOwned>(
    project: &Project,
    key: SettingKey,
    level: SettingLevel,
) -> Result<Option<T>> {
    Ok(serde_json::from_value(
        SettingsStore::new(project).get(key, level)?.value,
    )?)
}

/// Which runtime a `runtimePath` is for. The program itself is asked. If it does not say, its name decides,
/// and then `chosen`, the `runtime` setting beside it.
async fn identify(
    configured: &Path,
    chosen: Option<Runtime>,
    environment: &Environment,
) -> Candidate {
    let path = which(configured, environment);
    let answered = match &path {
        Some(path) => ask_which_runtime(path, environment).await,
        None => None,
    };
    let stem = configured.file_stem().unwrap_or_default();
    let named = find_runtime(|runtime| stem == adapter(runtime).program().name);
    let shown = configured.display();
    Candidate {
        runtime: answered.or(named).or(chosen).unwrap_or(Runtime::ALL[0]),
        path: path.ok_or_else(|| format!("`runtimePath` is {shown}, which is not a program")),
    }
}

async fn ask_which_runtime(path: &Path, environment: &Environment) -> Option<Runtime> {
    let known = find_runtime(|runtime| VersionCheck::new(runtime, path, environment).has_passed());
    if known.is_some() {
        return known;
    }
    let printed = print_version(path, environment).await.ok()?;
    find_runtime(|runtime| adapter(runtime).recognizes_version(&printed))
}

fn find_runtime(is_wanted: impl Fn(Runtime) -> bool) -> Option<Runtime> {
    Runtime::ALL.iter().copied().find(|&it| is_wanted(it))
}

fn which(program: &Path, environment: &Environment) -> Option<PathBuf> {
    which::which_in(program, environment.var("PATH"), &environment.home).ok()
}

async fn inspect(
    Candidate { runtime, path }: Candidate,
    environment: &Environment,
) -> RuntimeStatus {
    let Program {
        title,
        minimum,
        install,
        ..
    } = adapter(runtime).program();
    let (state, version, problem) = match &path {
        Err(missing) => (RuntimeState::Missing, None, Some(missing.clone())),
        Ok(path) => match version_of(path, environment).await {
            Err(reason) => {
                let problem = format!("{} does not start: {reason}", path.display());
                (RuntimeState::Broken, None, Some(problem))
            }
            Ok(version) if version < minimum => {
                let problem = format!("{title} {version} is older than {minimum}");
                (RuntimeState::TooOld, Some(version), Some(problem))
            }
            Ok(version) => {
                VersionCheck::new(runtime, path, environment).record_pass();
                (RuntimeState::Ready, Some(version), None)
            }
        },
    };
    let hint = problem
        .is_some()
        .then(|| format!("install {title} {minimum} or later with {install}"));
    RuntimeStatus {
        runtime,
        state,
        path: path.ok(),
        version: version.map(|version| version.to_string()),
        problem,
        hint,
    }
}

async fn version_of(path: &Path, environment: &Environment) -> Result<Version, String> {
    let printed = print_version(path, environment).await?;
    let mut versions = printed.split_whitespace().map(str::parse);
    versions
        .find_map(Result::ok)
        .ok_or_else(|| first_lines(&printed))
}

/// All that the program prints for `--version`.
async fn print_version(path: &Path, environment: &Environment) -> Result<String, String> {
    let mut command = command(path, environment);
    command
        .arg("--version")
        .current_dir(&environment.data_dir)
        .stdin(Stdio::null())
        .kill_on_drop(true);
    let output = tokio::time::timeout(VERSION_TIMEOUT, command.output()).await;
    let output = output
        .map_err(|_| "it gave no answer")?
        .map_err(|error| error.to_string())?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() {
        Ok(printed)
    } else {
        Err(first_lines(&printed))
    }
}

fn first_lines(printed: &str) -> String {
    let lines: Vec<_> = printed.trim().lines().take(5).collect();
    lines.join(" ")
}

/// A record that a program is a new enough copy of a runtime. Asking it again would cost as much as a short
/// session.
struct VersionCheck {
    file: PathBuf,
    stamp: String,
}

impl VersionCheck {
    fn new(runtime: Runtime, program: &Path, environment: &Environment) -> Self {
        let real_path = fs::canonicalize(program).ok();
        let metadata = fs::metadata(program).ok();
        let state = metadata.map(|file| (file.len(), file.modified().ok(), file.created().ok()));
        let minimum = adapter(runtime).program().minimum;
        Self {
            file: environment.data_dir.join(format!("{runtime}.checked")),
            stamp: format!("{real_path:?} {state:?} {minimum}"),
        }
    }

    fn has_passed(&self) -> bool {
        fs::read_to_string(&self.file).is_ok_and(|stamp| stamp == self.stamp)
    }

    /// A failure to write only means asking again next time.
    fn record_pass(&self) {
        fs::write(&self.file, &self.stamp).ok();
    }
}
