//! A model server on loopback for Gemini CLI and Codex, which records requests and answers with given events.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;
use serde_json::Value;
use tiny_http::{Header, Response, Server};

pub struct Recorder {
    server: Arc<Server>,
    requests: Arc<Mutex<Vec<String>>>,
    listener: Option<JoinHandle<()>>,
}

impl Recorder {
    /// `script` gets the number of earlier requests and the body of this one.
    pub fn start(script: fn(usize, &str) -> Vec<Value>) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let (serving, recorded) = (server.clone(), requests.clone());
        let listener = thread::spawn(move || {
            for mut request in serving.incoming_requests() {
                let body = std::io::read_to_string(request.as_reader()).unwrap_or_default();
                let events = script(recorded.lock().len(), &body);
                recorded.lock().push(body);
                let stream: String = events
                    .iter()
                    .map(|event| format!("data: {event}\n\n"))
                    .collect();
                let content_type = Header::from_bytes("Content-Type", "text/event-stream").unwrap();
                // A tool may exit before it has read every answer.
                request
                    .respond(Response::from_string(stream).with_header(content_type))
                    .ok();
            }
        });
        Self {
            server,
            requests,
            listener: Some(listener),
        }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().clone()
    }

    /// The first request that mentions `text`.
    #[track_caller]
    pub fn request_with(&self, text: &str) -> Value {
        let requests = self.requests.lock();
        let found = requests.iter().find(|body| body.contains(text));
        serde_json::from_str(
            found.unwrap_or_else(|| panic!("none of {} requests has {text:?}", requests.len())),
        )
        .unwrap()
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.server.unblock();
        self.listener.take().map(JoinHandle::join);
    }
}
