//! Finds a runtime's program and checks that it is new enough to enforce a session's limits.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use std::{env, fs};

use rolecall_formats::authority::Runtime;
use rolecall_formats::keyword::Keyword;
use rolecall_library::{Environment, Error, ErrorCode, Project, Result};
use semver::Version;
use serde::Serialize;
use tokio::process::Command;
use ts_rs::TS;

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

impl Installed {
    pub fn title(&self) -> &'static str {
        requirement(self.runtime).title
    }
}

/// The runtime to launch: `wanted`, or else the first that is ready.
pub async fn find(project: &Project, wanted: Option<Runtime>) -> Result<Installed> {
    let environment = project.environment();
    let mut candidates = locate(project)?;
    candidates.retain(|(runtime, _)| wanted.is_none_or(|wanted| wanted == *runtime));

    let (mut problems, mut hints) = (Vec::new(), Vec::new());
    for (runtime, path) in candidates {
        if let Ok(path) = &path
            && Approved::new(runtime, path, environment).is_current()
        {
            return Ok(Installed {
                runtime,
                path: path.clone(),
            });
        }
        match inspect(runtime, path, environment).await {
            RuntimeStatus {
                state: RuntimeState::Ready,
                path: Some(path),
                ..
            } => {
                return Ok(Installed { runtime, path });
            }
            status => {
                problems.extend(status.problem);
                hints.extend(status.hint);
            }
        }
    }
    let message = format!("no runtime can run this session: {}", problems.join("; "));
    hints.push("name its program with `rolecall settings set runtimePath FILE`".into());
    Err(Error::new(ErrorCode::Runtime, message).with_hint(hints.join(";\nor ")))
}

/// The state of each runtime, checked afresh.
pub async fn statuses(project: &Project) -> Result<Vec<RuntimeStatus>> {
    let mut statuses = Vec::new();
    for (runtime, path) in locate(project)? {
        statuses.push(inspect(runtime, path, project.environment()).await);
    }
    Ok(statuses)
}

/// A command for a runtime's program. One that `runtimePath` names may need the Node that lies beside it,
/// since an app started from the desktop does not have a version manager's `PATH`.
pub(super) fn command(program: &Path, environment: &Environment) -> Command {
    let mut command = Command::new(program);
    let folders = Vec::from_iter(env::split_paths(
        environment.var("PATH").unwrap_or_default(),
    ));
    let own = program
        .parent()
        .filter(|own| own.join("node").exists() && !folders.iter().any(|it| it == own));
    let path =
        own.and_then(|own| env::join_paths([own.to_owned()].into_iter().chain(folders)).ok());
    command.envs(path.map(|path| ("PATH", path)));
    command
}

struct Requirement {
    title: &'static str,
    program: &'static str,
    /// The oldest version whose isolation flags and protocol the tests have covered.
    minimum: Version,
    install: &'static str,
}

fn requirement(runtime: Runtime) -> Requirement {
    match runtime {
        Runtime::Pi => Requirement {
            title: "Pi",
            program: "pi",
            minimum: Version::new(1, 11, 0),
            install: "`npm install -g @earendil-works/pi-coding-agent`, on Node 22.19 or later",
        },
        Runtime::ClaudeCode => Requirement {
            title: "Claude Code",
            program: "claude",
            minimum: Version::new(2, 1, 358),
            install: "`npm install -g @anthropic-ai/claude-code`",
        },
    }
}

/// Each runtime with its program, or with why it has none. The one that `runtimePath` is for comes first.
fn locate(project: &Project) -> Result<Vec<(Runtime, Result<PathBuf, String>)>> {
    let settings = project.settings()?;
    let environment = project.environment();
    let configured = settings.runtime_path.as_deref().map(|path| {
        let is_claude = path
            .file_name()
            .is_some_and(|name| name.to_string_lossy().contains("claude"));
        (
            settings.options.runtime.unwrap_or(if is_claude {
                Runtime::ClaudeCode
            } else {
                Runtime::Pi
            }),
            path,
        )
    });
    let search =
        |program: &Path| which::which_in(program, environment.var("PATH"), &environment.home);

    let mut located = Vec::new();
    for &runtime in Runtime::ALL {
        let Requirement { title, program, .. } = requirement(runtime);
        match configured.filter(|(owner, _)| *owner == runtime) {
            Some((_, path)) => {
                let missing = |_| {
                    format!(
                        "`runtimePath` is {}, which is not a program",
                        path.display()
                    )
                };
                located.insert(0, (runtime, search(path).map_err(missing)));
            }
            None => located.push((
                runtime,
                search(program.as_ref()).map_err(|_| format!("{title} is not on PATH")),
            )),
        }
    }
    Ok(located)
}

async fn inspect(
    runtime: Runtime,
    path: Result<PathBuf, String>,
    environment: &Environment,
) -> RuntimeStatus {
    let Requirement {
        title,
        minimum,
        install,
        ..
    } = requirement(runtime);
    let (state, version, problem) = match &path {
        Err(missing) => (RuntimeState::Missing, None, Some(missing.clone())),
        Ok(path) => match version_of(path, environment).await {
            Err(reason) => (
                RuntimeState::Broken,
                None,
                Some(format!("{} does not start: {reason}", path.display())),
            ),
            Ok(version) if version < minimum => {
                let problem = format!("{title} {version} is older than {minimum}");
                (RuntimeState::TooOld, Some(version), Some(problem))
            }
            Ok(version) => {
                Approved::new(runtime, path, environment).remember();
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
        version: version.map(|v| v.to_string()),
        problem,
        hint,
    }
}

async fn version_of(path: &Path, environment: &Environment) -> Result<Version, String> {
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
    let version = printed
        .split_whitespace()
        .find_map(|word| word.parse().ok());
    version
        .filter(|_| output.status.success())
        .ok_or_else(|| printed.trim().lines().take(5).collect::<Vec<_>>().join(" "))
}

/// A note that a program was new enough. Asking it again would cost as much as a short session.
struct Approved {
    file: PathBuf,
    stamp: String,
}

impl Approved {
    fn new(runtime: Runtime, program: &Path, environment: &Environment) -> Self {
        let metadata = fs::metadata(program)
            .map(|file| (file.len(), file.modified().ok(), file.created().ok()));
        let stamp = format!(
            "{:?}",
            (
                fs::canonicalize(program).ok(),
                metadata.ok(),
                requirement(runtime).minimum
            )
        );
        Self {
            file: environment.data_dir.join(format!("{runtime}.checked")),
            stamp,
        }
    }

    fn is_current(&self) -> bool {
        fs::read_to_string(&self.file).is_ok_and(|stamp| stamp == self.stamp)
    }

    /// A failure only means asking again next time.
    fn remember(&self) {
        fs::write(&self.file, &self.stamp).ok();
    }
}
