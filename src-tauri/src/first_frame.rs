//! Writes what the first frame shows into the page, which then draws it without asking.

use std::borrow::Cow;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use rolecall_library::Result;
use serde_json::{Value, json};

use crate::app::App;
use crate::commands;

/// The element of `ui/index.html` that `ui/src/api.ts` reads, up to its content.
const ELEMENT: &str = r#"<script id="answers" type="application/json">"#;
/// A first index takes longer, and must not leave the window blank.
const PATIENCE: Duration = Duration::from_millis(100);
/// `PAGE` in `ui/src/features/agents/useHits.ts`.
const ROWS: usize = 40;

/// The page asks for whatever is not ready in time.
pub(crate) fn fill(page: &mut Cow<'static, [u8]>, app: &Arc<App>) {
    let Some((before, after)) = str::from_utf8(page)
        .ok()
        .and_then(|page| page.split_once(ELEMENT))
    else {
        return;
    };
    // Agent text must not be able to end the element.
    let answers = answers(app)
        .unwrap_or_default()
        .join(",")
        .replace('<', "\\u003c");
    *page = format!("{before}{ELEMENT}[{answers}]{after}")
        .into_bytes()
        .into();
}

fn answers(app: &Arc<App>) -> Result<Vec<String>> {
    let project = app.shown.project()?.root().to_string_lossy().into_owned();
    let first_page =
        json!({"project": project, "filter": "", "words": "", "offset": 0, "limit": ROWS});
    let lists = [
        ("list_agents", first_page),
        ("overview", json!({"project": project})),
    ];
    let (sender, ready) = mpsc::channel();
    let scanning = app.clone();
    thread::spawn(move || {
        sender
            .send(lists.map(|(name, request)| answer(&scanning, name, request)))
            .ok()
    });
    let lists = ready.recv_timeout(PATIENCE).into_iter().flatten();
    Ok(lists
        .chain([answer(app, "start", json!({}))])
        .flatten()
        .collect())
}

/// The JSON of `[name, request, response]`.
fn answer(app: &App, name: &str, request: Value) -> Result<String> {
    let response = commands::run(app, name, request.clone())?;
    Ok(format!("[{},{request},{response}]", json!(name)))
}
