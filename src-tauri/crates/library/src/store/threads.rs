//! Runs two closures in parallel.

use std::thread;

/// Runs `first` on a thread of its own. Unlike `rayon::join`, this is safe for work that takes locks.
pub fn in_parallel<A: Send, B>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B,
) -> (A, B) {
    thread::scope(|scope| {
        let first = scope.spawn(first);
        let second = second();
        (
            first
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            second,
        )
    })
}
