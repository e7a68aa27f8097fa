//! Asks the installed runtime which models it has, for the library's catalog.

use std::time::Duration;

use rolecall_library::catalog::Model;
use rolecall_library::secrets::Secrets;
use rolecall_library::{Error, ErrorCode, Project, Result};

use crate::runtime::{self, Conversation, Installed, Launch, Signal};

/// Far longer than a runtime takes to start on a busy machine.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(60);

/// Brings the cached list up to date. With no runtime, or a current list, it does nothing.
///
/// This blocks, so it must not be called from async code. The runtime starts outside the project.
pub fn refresh_models(project: &Project) -> Result<()> {
    let executor = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    executor
        .map_err(|error| unavailable(&error.to_string()))?
        .block_on(async {
            let library = project.library();
            let Ok(installed) = runtime::find(project, project.settings()?.options.runtime).await
            else {
                return Ok(());
            };
            let mut inputs = runtime::config_files(installed.runtime, library.environment());
            inputs.push(installed.path.clone());
            if library.has_runtime_models(installed.runtime, &inputs) {
                return Ok(());
            }
            library.store_runtime_models(
                installed.runtime,
                &inputs,
                ask(project, &installed).await?,
            )
        })
}

async fn ask(project: &Project, installed: &Installed) -> Result<Vec<Model>> {
    let scratch = tempfile::tempdir().map_err(|error| unavailable(&error.to_string()))?;
    let launch = Launch {
        session_id: uuid::Uuid::new_v4().to_string(),
        directory: scratch.path().into(),
        state_folder: scratch.path().into(),
        scratch_folder: scratch.path().into(),
        ..Launch::default()
    };
    let mut conversation = Conversation::start(installed, &launch, project.environment())?;
    conversation.list_models();
    let answer = async {
        loop {
            if let Signal::Models(models) = conversation.next().await? {
                return Some(models);
            }
        }
    };
    let models = tokio::time::timeout(ANSWER_TIMEOUT, answer)
        .await
        .ok()
        .flatten();
    let (_, exit) = conversation.end().await;
    models.ok_or_else(|| unavailable(&Secrets::of(project).hide(&exit.stderr)))
}

fn unavailable(cause: &str) -> Error {
    Error::new(
        ErrorCode::Runtime,
        format!("the runtime did not list its models: {cause}"),
    )
}
