//! A stand-in on this machine for the hub that the search model is downloaded from.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiny_http::{Response, Server};

use crate::Sandbox;

/// Serves the files of a folder under whatever path ends in their name, but never from a branch.
pub struct Hub(Arc<Server>);

impl Hub {
    pub fn serve(folder: PathBuf, sandbox: &mut Sandbox) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        sandbox.set_var("HF_ENDPOINT", format!("http://{}", server.server_addr()));
        let hub = Self(server.clone());
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let file = folder.join(Path::new(request.url()).file_name().unwrap());
                let response = match fs::read(file) {
                    Ok(bytes) if !request.url().contains("/main/") => Response::from_data(bytes),
                    _ => Response::from_data([]).with_status_code(404),
                };
                request.respond(response).unwrap();
            }
        });
        hub
    }
}

impl Drop for Hub {
    fn drop(&mut self) {
        self.0.unblock();
    }
}
