//! Drives the real window through WebKit's WebDriver, as a person would: by the names of its controls.
//!
//! Every step waits for what it needs, and panics with the page's text when that does not come.

mod audit;
mod desktop;
mod input;

use std::net::TcpListener;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fmt, thread};

use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Map, Value, json};
use tokio::runtime::{self, Runtime};
use tokio::time::timeout;

pub use self::desktop::{Desktop, Process};
use crate::{Sandbox, binary};

/// Generous, because the machine may be busy; a passing test never waits this long.
const PATIENCE: Duration = Duration::from_secs(40);
const POLL: Duration = Duration::from_millis(50);

pub struct Window {
    client: Client,
    runtime: Runtime,
    // Dropped in this order: the driver and the app before their X server.
    _driver: Process,
    desktop: Desktop,
}

impl Window {
    /// Opens the app on the sandbox's project.
    pub fn open(sandbox: &Sandbox) -> Self {
        Self::open_on(Desktop::start(), sandbox, Some(sandbox.project()))
    }

    /// Opens the app as `rolecall-desktop [FOLDER]` would.
    pub fn open_on(desktop: Desktop, sandbox: &Sandbox, folder: Option<&Path>) -> Self {
        let address = TcpListener::bind("127.0.0.1:0")
            .and_then(|free| free.local_addr())
            .expect("a free port");
        let mut command = desktop.command(sandbox, "WebKitWebDriver");
        command
            .arg(format!("--port={}", address.port()))
            .env("TAURI_WEBVIEW_AUTOMATION", "true");
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let driver = Process::spawn(command);

        let options =
            json!({ "binary": binary("rolecall-desktop"), "args": Vec::from_iter(folder) });
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(Map::from_iter([
            ("browserName".into(), "wry".into()),
            ("webkitgtk:browserOptions".into(), options),
            (
                "timeouts".into(),
                json!({ "script": 2 * PATIENCE.as_millis() }),
            ),
        ]));
        let runtime = runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .expect("a runtime");
        let client = retry(|| {
            runtime
                .block_on(builder.connect(&format!("http://{address}")))
                .map_err(Box::new)
        });
        let client = client.unwrap_or_else(|error| panic!("the app did not start: {error}"));

        let window = Self {
            client,
            runtime,
            _driver: driver,
            desktop,
        };
        window.wait_for("#root :is(.app, .state h2)");
        window
    }

    pub fn desktop(&self) -> &Desktop {
        &self.desktop
    }

    /// Loads the page again, which drops all that it holds only in memory.
    pub fn reload(&self) {
        self.finish(self.client.refresh())
            .expect("the page reloads");
        self.wait_for(".app");
    }

    /// Runs the body of an async function in the page, and gives what it returns.
    pub fn eval(&self, script: &str) -> Value {
        self.try_eval(script, &[])
            .unwrap_or_else(|error| panic!("a script failed: {error}"))
    }

    /// The text of each element that matches a CSS selector, right now.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let script = format!(
            "return [...document.querySelectorAll({selector:?})].map((e) => e.innerText.trim())"
        );
        serde_json::from_value(self.eval(&script)).expect("a list of texts")
    }

    /// The text of the first element that matches a CSS selector, once there is one.
    pub fn text(&self, selector: &str) -> String {
        self.until(selector, || self.texts(selector).into_iter().next())
    }

    pub fn wait_for(&self, selector: &str) {
        self.wait_until(selector, || self.has(selector));
    }

    pub fn wait_for_none(&self, selector: &str) {
        self.wait_until(&format!("no {selector}"), || !self.has(selector));
    }

    pub fn wait_for_text(&self, text: &str) {
        self.wait_until(&format!("the text {text:?}"), || self.shows(text));
    }

    pub fn wait_for_no_text(&self, text: &str) {
        self.wait_until(&format!("no text {text:?}"), || !self.shows(text));
    }

    /// Waits until the elements that match a CSS selector have exactly these texts.
    pub fn wait_for_texts(&self, selector: &str, texts: &[&str]) {
        self.wait_until(&format!("{selector} to be {texts:?}"), || {
            self.texts(selector) == texts
        });
    }

    /// Waits for any condition, such as one on a file.
    pub fn wait_until(&self, what: &str, mut holds: impl FnMut() -> bool) {
        self.until(what, || holds().then_some(()));
    }

    fn wait_for_frames(&self) {
        self.eval("for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame)");
    }

    fn until<T>(&self, what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
        self.insist(what, || attempt().ok_or("it never came"))
    }

    fn insist<T, E: fmt::Display>(&self, what: &str, attempt: impl FnMut() -> Result<T, E>) -> T {
        retry(attempt).unwrap_or_else(|error| {
            let picture = self.screenshot(&format!(
                "failed-{}",
                thread::current().name().unwrap_or("test")
            ));
            let page = self.texts("body").concat();
            panic!(
                "waited for {what}: {error}\nThe window ({}) shows:\n{page}",
                picture.display()
            )
        })
    }

    /// Waits for the driver, which has no limit of its own on most commands.
    fn finish<T>(&self, command: impl Future<Output = T>) -> T {
        self.runtime
            .block_on(async { timeout(2 * PATIENCE, command).await })
            .expect("the driver answers")
    }

    fn has(&self, selector: &str) -> bool {
        let script = "return document.querySelector(args[0]) !== null";
        self.try_eval(script, &[selector.into()])
            .is_ok_and(|found| found == true)
    }

    /// Ignores case, since the window gives the backend's messages a capital.
    fn shows(&self, text: &str) -> bool {
        self.texts("body").concat().contains(text)
    }

    fn try_eval(&self, script: &str, args: &[Value]) -> Result<Value, String> {
        let script = format!(
            "const args = [...arguments], done = args.pop();
            (async () => {{ {script}
            }})().then((value) => done({{ value }}), (error) => done({{ error: String(error?.message ?? error) }}));"
        );
        let outcome = self.finish(self.client.execute_async(&script, args.to_vec()));
        let mut outcome = outcome.map_err(|error| error.to_string())?;
        match outcome["error"].as_str() {
            Some(error) => Err(error.to_owned()),
            None => Ok(outcome["value"].take()),
        }
    }
}

fn retry<T, E>(mut attempt: impl FnMut() -> Result<T, E>) -> Result<T, E> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match attempt() {
            Err(_) if Instant::now() < deadline => thread::sleep(POLL),
            outcome => return outcome,
        }
    }
}
