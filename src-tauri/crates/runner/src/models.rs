//! Asks the installed runtimes which models they have, for the library's catalog.

use std::panic::resume_unwind;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use rolecall_formats::authority::Runtime;
use rolecall_formats::keyword::Keyword;
use rolecall_library::sources::catalog::{self, Model, RuntimeModels};
use rolecall_library::sources::secrets::Secrets;
use rolecall_library::store::settings::Settings;
use rolecall_library::{Error, ErrorCode, Project, Result};

use crate::runtime::{self, Checkout, Conversation, Installed, Launch, ProgramSettings, Signal};

/// Far longer than a runtime takes to start on a busy machine.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(60);
/// The editor checks a file at every pause in typing, and must not start a failing runtime each time.
const RETRY_PAUSE: Duration = Duration::from_secs(30);

/// When asking last failed, and under which settings. The lock also keeps two threads from asking at once.
static LAST_FAILURE: Mutex<Option<(Instant, Settings)>> = Mutex::new(None);

/// Has every catalog in this process ask the runtimes before it lists its models or calls one unknown.
pub fn connect_catalogs() {
    catalog::set_model_refresh(|project| drop(refresh_models(project)));
}

/// Brings the cached lists up to date. With no runtime, or current lists, it starts none.
///
/// This blocks. The runtimes start outside the project.
pub fn refresh_models(project: &Project) -> Result<()> {
    // The database is read on this thread, which may be holding its lock.
    let (settings, programs) = (Settings::load(project)?, ProgramSettings::read(project)?);
    let mut last_failure = LAST_FAILURE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((at, failed_under)) = &*last_failure
        && at.elapsed() < RETRY_PAUSE
        && *failed_under == settings
    {
        return Err(unavailable("it failed a moment ago"));
    }
    // An executor cannot run inside another, and the caller's thread may belong to one.
    let refresh = || refresh_lists(project, &programs, settings.options.runtime);
    let outcome = thread::scope(|scope| scope.spawn(refresh).join());
    let outcome = outcome.unwrap_or_else(|panic| resume_unwind(panic));
    *last_failure = outcome.is_err().then(|| (Instant::now(), settings));
    outcome
}

/// Asks the `chosen` runtime, or else each one. One that fails does not keep another from being asked.
fn refresh_lists(
    project: &Project,
    programs: &ProgramSettings,
    chosen: Option<Runtime>,
) -> Result<()> {
    let executor = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|error| unavailable(&error.to_string()))?;
    let mut outcome = Ok(());
    for &runtime in Runtime::ALL {
        if chosen.is_none_or(|chosen| chosen == runtime) {
            outcome = outcome.and(executor.block_on(refresh_list(project, programs, runtime)));
        }
    }
    outcome
}

async fn refresh_list(
    project: &Project,
    programs: &ProgramSettings,
    runtime: Runtime,
) -> Result<()> {
    let Ok(installed) = runtime::find_with(programs, project.environment(), Some(runtime)).await
    else {
        return Ok(());
    };
    let library = project.library();
    let mut inputs = runtime::config_files(runtime, library.environment());
    inputs.push(installed.path.clone());
    if RuntimeModels::new(library).is_cached(runtime, &inputs) {
        return Ok(());
    }
    let models = ask(project, &installed).await?;
    RuntimeModels::new(library).store(runtime, &inputs, models)
}

async fn ask(project: &Project, installed: &Installed) -> Result<Vec<Model>> {
    let scratch = tempfile::tempdir().map_err(|error| unavailable(&error.to_string()))?;
    let folder = scratch.path();
    let launch = Launch {
        session_id: uuid::Uuid::new_v4().to_string(),
        directory: folder.into(),
        checkout: Checkout {
            root: folder.into(),
            repository: folder.into(),
            is_trusted: false,
        },
        state_folder: folder.into(),
        scratch_folder: folder.into(),
        ..Launch::default()
    };
    let mut conversation = Conversation::start(installed, &launch, project.environment())?;
    conversation.list_models();
    let answer = tokio::time::timeout(ANSWER_TIMEOUT, next_models(&mut conversation)).await;
    let (_, exit) = conversation.end().await;
    let answer = answer.ok().flatten().unwrap_or(Err(exit.stderr));
    answer.map_err(|cause| unavailable(&Secrets::of(project).hide(&cause)))
}

/// The list, or why there will be none. `None` when the runtime exits first.
async fn next_models(conversation: &mut Conversation) -> Option<Result<Vec<Model>, String>> {
    loop {
        match conversation.next().await? {
            Signal::Models(models) => return Some(Ok(models)),
            Signal::Unable(reason) => return Some(Err(reason)),
            _ => {}
        }
    }
}

fn unavailable(cause: &str) -> Error {
    let message = format!("the runtime did not list its models: {cause}");
    Error::new(ErrorCode::Runtime, message)
}
