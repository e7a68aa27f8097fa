//! What the window may ask of the backend: one file an area, each command a few lines.

use std::sync::Arc;

use rolecall_formats::message::with_typed_options;
use rolecall_library::{Error, ErrorCode, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tauri::ipc::Response;
use tauri::{State, async_runtime};

use crate::app::App;
use crate::bindings::Bindings;

/// Declares an area's commands. Each is a plain function of the [`App`] and its arguments, which
/// the window passes by their camelCase names. It runs on a thread of its own, so it may block.
macro_rules! commands {
    ($(
        $(#[$meta:meta])*
        fn $name:ident($app:ident: &App $(, $argument:ident: $type:ty)* $(,)?) -> Result<$response:ty> $body:block
    )*) => {
        $($(#[$meta])* fn $name($app: &App $(, $argument: $type)*) -> Result<$response> $body)*

        pub(super) const COMMANDS: &[super::Command] = &[$({
            #[derive(serde::Deserialize, ts_rs::TS)]
            #[serde(rename_all = "camelCase")]
            #[ts(optional_fields = nullable)]
            struct Arguments { $($argument: $type),* }

            super::Command {
                name: stringify!($name),
                run: |app, request| {
                    let Arguments { $($argument),* } = super::decode(request)?;
                    super::encode(&$name(app $(, $argument)*)?)
                },
                describe: |bindings| bindings.add::<Arguments, $response>(stringify!($name)),
            }
        }),*];
    };
}

mod agents;
mod authoring;
mod collections;
mod convert;
mod desktop;
mod editor;
mod meaning;
mod projects;
mod sessions;
mod status;
mod switches;
mod undo;
mod workflows;

const AREAS: &[&[Command]] = &[
    // In the order of the modules above.
    agents::COMMANDS,
    authoring::COMMANDS,
    collections::COMMANDS,
    convert::COMMANDS,
    desktop::COMMANDS,
    editor::COMMANDS,
    meaning::COMMANDS,
    projects::COMMANDS,
    sessions::COMMANDS,
    status::COMMANDS,
    switches::COMMANDS,
    undo::COMMANDS,
    workflows::COMMANDS,
];

pub(crate) struct Command {
    name: &'static str,
    run: fn(&App, Value) -> Result<String>,
    pub(crate) describe: fn(&mut Bindings),
}

pub(crate) fn all() -> impl Iterator<Item = &'static Command> {
    AREAS.iter().copied().flatten()
}

/// The only Tauri command: runs the named one.
#[tauri::command]
pub(crate) async fn call(
    app: State<'_, Result<Arc<App>>>,
    name: String,
    request: Value,
) -> Result<Response, Value> {
    let app = app.inner().clone();
    let json = async_runtime::spawn_blocking(move || run(&*app?, &name, request)).await;
    match json.map_err(internal).flatten() {
        Ok(json) => Ok(Response::new(json)),
        Err(error) => Err(with_typed_options(|| json!(error))),
    }
}

/// The JSON of the named command's answer.
fn run(app: &App, name: &str, request: Value) -> Result<String> {
    let command = all().find(|command| command.name == name);
    (command
        .ok_or_else(|| internal(format!("there is no command `{name}`")))?
        .run)(app, request)
}

fn decode<T: DeserializeOwned>(request: Value) -> Result<T> {
    serde_json::from_value(request).map_err(internal)
}

fn encode(response: &impl Serialize) -> Result<String> {
    with_typed_options(|| serde_json::to_string(response)).map_err(internal)
}

/// A failure that only a fault in the app can cause.
fn internal(cause: impl ToString) -> Error {
    Error::new(ErrorCode::Usage, cause.to_string())
}
