//! Runs sessions on the harnesses that a user already has, and serves the library to agents.
//!
//! Nothing here talks to a model. A launch is rebuilt from a session's snapshot each time, and every tool call
//! that the harness makes comes back here to be allowed, refused or put to a person.

pub mod mcp;
mod models;
mod offer;
pub mod runtime;
pub mod session;
mod tools;
pub mod workflow;

pub use models::{connect_catalogs, refresh_models};

/// Runs a library call that may take a while without holding up other sessions.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    joined(tokio::task::spawn_blocking(work)).await
}

/// A task's result. Its panic becomes the caller's.
async fn joined<T>(task: tokio::task::JoinHandle<T>) -> T {
    match task.await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(result) => result,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // No task is aborted, so the executor is shutting down and will drop the caller too.
        Err(Err(_)) => std::future::pending().await,
    }
}
