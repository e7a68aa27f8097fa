//! A git repository that a test changes, served over HTTP on this machine by git's own backend.

use std::io::Cursor;
use std::sync::Arc;

use parking_lot::Mutex;
use tiny_http::{Header, Request, Response, Server};

use crate::Sandbox;

/// The password that [`Behavior::NeedsLogin`] accepts, from the user `ada`.
pub const PASSWORD: &str = "s3cret-token";
const AUTHORIZATION: &str = "Basic YWRhOnMzY3JldC10b2tlbg==";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Behavior {
    Serves,
    /// Speaks only the protocol from before git 2.18, which hands out no commit by its ID.
    IsOld,
    NeedsLogin,
    Fails,
    /// Sends half of a pack, and waits until the behaviour changes.
    Stalls,
    /// What [`Stalls`](Self::Stalls) becomes once the half is sent.
    HasStalled,
}

pub struct GitServer {
    /// Its project is the repository.
    pub files: Arc<Sandbox>,
    server: Arc<Server>,
    behavior: Arc<Mutex<Behavior>>,
}

impl GitServer {
    /// Serves one commit of `files`, each a path and its text.
    pub fn start(files: &[(&str, &str)]) -> Self {
        let this = Self {
            files: Arc::new(Sandbox::new()),
            server: Arc::new(Server::http("127.0.0.1:0").unwrap()),
            behavior: Arc::new(Mutex::new(Behavior::Serves)),
        };
        this.files.git(&["init", "--initial-branch=main"]);
        this.commit(files);
        let (files, server, behavior) = (
            this.files.clone(),
            this.server.clone(),
            this.behavior.clone(),
        );
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                respond(&files, &behavior, request);
            }
        });
        this
    }

    pub fn url(&self) -> String {
        format!("http://{}/project", self.server.server_addr())
    }

    /// Writes `files`, and commits them with every other change.
    pub fn commit(&self, files: &[(&str, &str)]) {
        for (path, text) in files {
            self.files.write(path, text);
        }
        self.files.git(&["add", "--all"]);
        self.files
            .git(&["commit", "--allow-empty", "--message=Change"]);
    }

    /// Replaces the whole history with one commit, and deletes the old ones.
    pub fn force_push(&self, files: &[(&str, &str)]) {
        self.files.git(&["checkout", "--orphan", "fresh"]);
        self.commit(files);
        self.files.git(&["branch", "-M", "main"]);
        self.files
            .git(&["reflog", "expire", "--expire=now", "--all"]);
        self.files.git(&["gc", "--prune=now"]);
    }

    pub fn head(&self) -> String {
        self.files.git(&["rev-parse", "HEAD"]).trim().to_owned()
    }

    pub fn behave(&self, behavior: Behavior) {
        *self.behavior.lock() = behavior;
    }

    pub fn behavior(&self) -> Behavior {
        *self.behavior.lock()
    }
}

impl Drop for GitServer {
    fn drop(&mut self) {
        self.behave(Behavior::Fails);
        self.server.unblock();
    }
}

/// A client that has gone is no failure, since tests kill theirs.
fn respond(files: &Sandbox, behavior: &Mutex<Behavior>, mut request: Request) {
    let current = *behavior.lock();
    if current == Behavior::Fails {
        return drop(request.respond(Response::empty(503)));
    }
    if current == Behavior::NeedsLogin && header(&request, "Authorization") != AUTHORIZATION {
        let challenge = Header::from_bytes("WWW-Authenticate", "Basic realm=\"git\"").unwrap();
        return drop(request.respond(Response::empty(401).with_header(challenge)));
    }
    let (headers, body) = run_backend(files, &mut request, current);
    let status = headers.iter().find(|it| it.field.equiv("Status"));
    let status: u16 = status.map_or(200, |it| it.value.as_str()[..3].parse().unwrap());
    if current == Behavior::Stalls && body.windows(4).any(|bytes| bytes == b"PACK") {
        let mut connection = request.into_writer();
        let head = "HTTP/1.1 200 OK\r\nContent-Type: application/x-git-upload-pack-result\r\n";
        let head = format!("{head}Content-Length: {}\r\n\r\n", body.len());
        let (first, rest) = body.split_at(body.len() / 2);
        connection
            .write_all(&[head.as_bytes(), first].concat())
            .unwrap();
        connection.flush().unwrap();
        *behavior.lock() = Behavior::HasStalled;
        crate::wait_for("the test goes on", || {
            (*behavior.lock() != Behavior::HasStalled).then_some(())
        });
        // Garbage ends a client that is still there.
        let _ = connection
            .write_all(&vec![0xFF; rest.len()])
            .and_then(|()| connection.flush());
        return;
    }
    let length = body.len();
    let _ = request.respond(Response::new(
        status.into(),
        headers,
        Cursor::new(body),
        Some(length),
        None,
    ));
}

fn run_backend(
    files: &Sandbox,
    request: &mut Request,
    behavior: Behavior,
) -> (Vec<Header>, Vec<u8>) {
    let mut body = Vec::new();
    request.as_reader().read_to_end(&mut body).unwrap();
    let input = files.root().join("request");
    std::fs::write(&input, body).unwrap();
    let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
    let protocol = match behavior {
        Behavior::IsOld => "",
        _ => header(request, "Git-Protocol"),
    };
    let mut backend = files.program("git");
    backend
        .arg("http-backend")
        .env("GIT_PROJECT_ROOT", files.root())
        .env("GIT_HTTP_EXPORT_ALL", "1")
        .env("GIT_PROTOCOL", protocol)
        .env("REQUEST_METHOD", request.method().as_str())
        .env("PATH_INFO", path)
        .env("QUERY_STRING", query)
        .env("CONTENT_TYPE", header(request, "Content-Type"))
        .env("HTTP_CONTENT_ENCODING", header(request, "Content-Encoding"))
        .stdin(std::fs::File::open(input).unwrap());
    let mut output = backend.output().unwrap().stdout;
    let end = output
        .windows(4)
        .position(|bytes| bytes == b"\r\n\r\n")
        .unwrap();
    let body = output.split_off(end + 4);
    let headers = String::from_utf8(output).unwrap();
    (
        headers
            .lines()
            .filter_map(|line| line.parse().ok())
            .collect(),
        body,
    )
}

fn header<'a>(request: &'a Request, name: &'static str) -> &'a str {
    let found = request.headers().iter().find(|it| it.field.equiv(name));
    found.map_or("", |it| it.value.as_str())
}
