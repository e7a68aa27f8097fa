//! A scripted model server on loopback, speaking the two APIs that Pi and Claude Code call.
//!
//! A script is a function from the request to the reply, so sessions running side by side share one server.

mod anthropic;
mod openai;

use std::io::Write;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

/// The tokens that every reply says it read and wrote.
pub const INPUT_TOKENS: u64 = 100;
pub const OUTPUT_TOKENS: u64 = 10;

/// The message of [`Reply::Fail`].
pub const FAILURE: &str = "the scripted model refuses";

/// What Claude Code puts before the names of Rolecall's own tools.
const OWN_TOOL_PREFIX: &str = "mcp__rolecall__";

/// What a runtime asked of the model, in the same terms for both APIs.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub model: String,
    pub reasoning: Option<String>,
    pub api_key: String,
    pub system: String,
    /// The offered tools, sorted. Rolecall's own appear under their bare names.
    pub tools: Vec<String>,
    /// The last thing the user said.
    pub prompt: String,
    /// How many times the model has replied since `prompt`.
    pub step: usize,
    /// The tool results since `prompt`, oldest first.
    pub results: Vec<ToolResult>,
    pub body: Value,
}

#[derive(Clone, Debug)]
pub struct ToolResult {
    pub text: String,
    /// Only Claude Code's API carries this; on Pi it is always false.
    pub is_error: bool,
}

#[derive(Clone, Debug)]
pub enum Reply {
    Text(String),
    /// A text sent piece by piece, with a pause after each.
    Stream {
        pieces: Vec<String>,
        pause: Duration,
    },
    /// A text that runs into the model's output limit.
    CutOff(String),
    /// Tool calls that run into it, before the end of their input.
    CutOffCalls(Vec<(String, Value)>),
    /// A text that the provider's content filter stops.
    Filtered(String),
    /// Tool calls, each a name and its input.
    Calls(Vec<(String, Value)>),
    /// An HTTP 400 that carries [`FAILURE`].
    Fail,
    /// No answer until the server is dropped.
    Hang,
    /// The start of a text, and then nothing until the server is dropped.
    Stall(String),
}

pub struct ModelServer {
    shared: Arc<Shared>,
    listener: Option<JoinHandle<()>>,
}

struct Shared {
    server: Server,
    script: Box<dyn Fn(&Request) -> Reply + Send + Sync>,
    requests: Mutex<Vec<Request>>,
    held_open: Mutex<Vec<Box<dyn Write + Send>>>,
}

impl Request {
    /// Whether `text` appears anywhere in the request.
    pub fn mentions(&self, text: &str) -> bool {
        self.body.to_string().contains(text)
    }

    /// The newest tool result, read as JSON.
    pub fn last_json(&self) -> Value {
        let text = &self.results.last().expect("a tool has been called").text;
        let mut values = serde_json::Deserializer::from_str(text).into_iter();
        values
            .next()
            .and_then(Result::ok)
            .unwrap_or_else(|| panic!("the tool result is not JSON: {text}"))
    }
}

impl Reply {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    /// The JSON of one of its calls' input, as far as the model gets.
    fn input_text(&self, input: &Value) -> String {
        let text = input.to_string();
        match self {
            Self::CutOffCalls(_) => text.chars().take(text.len() / 2).collect(),
            _ => text,
        }
    }

    pub fn call(name: &str, input: Value) -> Self {
        Self::calls([(name, input)])
    }

    pub fn calls<'a>(calls: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::Calls(
            calls
                .into_iter()
                .map(|(name, input)| (name.to_owned(), input))
                .collect(),
        )
    }
}

impl ModelServer {
    /// Answers each request on a thread of its own, so a script may sleep.
    pub fn start(script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let shared = Arc::new(Shared {
            server: Server::http("127.0.0.1:0").expect("loopback has a free port"),
            script: Box::new(script),
            requests: Mutex::default(),
            held_open: Mutex::default(),
        });
        let serving = Arc::clone(&shared);
        let listener = thread::spawn(move || {
            for http in serving.server.incoming_requests() {
                let serving = Arc::clone(&serving);
                thread::spawn(move || serving.answer(http));
            }
        });
        Self {
            shared,
            listener: Some(listener),
        }
    }

    /// After each prompt, gives `replies` in turn and then says "Done."
    pub fn replying(replies: impl IntoIterator<Item = Reply>) -> Self {
        let replies: Vec<_> = replies.into_iter().collect();
        Self::start(move |request| {
            replies
                .get(request.step)
                .cloned()
                .unwrap_or_else(|| Reply::text("Done."))
        })
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.shared.server.server_addr())
    }

    /// Every request so far, in order of arrival.
    pub fn requests(&self) -> Vec<Request> {
        self.shared.requests.lock().clone()
    }

    pub fn last_request(&self) -> Request {
        self.shared
            .requests
            .lock()
            .last()
            .cloned()
            .expect("the model has been called")
    }
}

impl Drop for ModelServer {
    fn drop(&mut self) {
        self.shared.server.unblock();
        if let Some(listener) = self.listener.take() {
            listener.join().ok();
        }
    }
}

impl Shared {
    /// Write errors are ignored: tests kill runtimes in the middle of a request.
    fn answer(&self, mut http: tiny_http::Request) {
        let path = http.url().split('?').next().unwrap_or_default();
        let (read, stream): (fn(Value) -> Request, Stream) = match path {
            "/v1/messages" => (anthropic::read, anthropic::stream),
            "/v1/chat/completions" => (openai::read, openai::stream),
            _ => return drop(http.respond(Response::empty(404))),
        };
        let Ok(body) = serde_json::from_reader(http.as_reader()) else {
            return;
        };
        let mut request = read(body);
        request.tools.sort();
        request.api_key = api_key(&http);
        let number = {
            let mut requests = self.requests.lock();
            requests.push(request.clone());
            requests.len()
        };

        let reply = (self.script)(&request);
        let events = stream(&request, &reply, number);
        match reply {
            Reply::Fail => {
                let error = json!({"type": "error", "error": {"type": "invalid_request_error", "message": FAILURE}});
                http.respond(response(error.to_string(), "application/json").with_status_code(400))
                    .ok();
            }
            Reply::Hang | Reply::Stall(_) => {
                let mut writer = http.into_writer();
                write!(
                    writer,
                    "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n{events}"
                )
                .ok();
                writer.flush().ok();
                self.held_open.lock().push(writer);
            }
            Reply::Stream { pause, .. } => drop(send_slowly(http.into_writer(), &events, pause)),
            Reply::Text(_)
            | Reply::CutOff(_)
            | Reply::CutOffCalls(_)
            | Reply::Filtered(_)
            | Reply::Calls(_) => drop(http.respond(response(events, "text/event-stream"))),
        }
    }
}

/// Renders a reply as server-sent events. The number makes its ids unique.
type Stream = fn(&Request, &Reply, usize) -> String;

fn send_slowly(mut writer: impl Write, events: &str, pause: Duration) -> std::io::Result<()> {
    write!(
        writer,
        "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nContent-Length: {}\r\n\r\n",
        events.len()
    )?;
    for event in events.split_inclusive("\n\n") {
        writer.write_all(event.as_bytes())?;
        writer.flush()?;
        thread::sleep(pause);
    }
    Ok(())
}

fn response(body: String, content_type: &str) -> Response<std::io::Cursor<Vec<u8>>> {
    Response::from_string(body)
        .with_header(Header::from_bytes("Content-Type", content_type).expect("it is ASCII"))
}

fn api_key(http: &tiny_http::Request) -> String {
    let carries_key =
        |header: &&Header| header.field.equiv("x-api-key") || header.field.equiv("authorization");
    let value = http
        .headers()
        .iter()
        .find(carries_key)
        .map_or("", |header| header.value.as_str());
    value.trim_start_matches("Bearer ").to_owned()
}

fn items(value: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The text of a message's content, which both APIs allow to be a string or a list of blocks.
fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        blocks => items(blocks)
            .filter_map(|block| block["text"].as_str())
            .collect::<Vec<_>>()
            .join("\n"),
    }
}
