//! Keeps a window that stays open all day small, under WebKitGTK and glibc.

use std::env;

/// Call this while the process has one thread, and after reading the environment that its children get.
#[expect(unsafe_code, reason = "neither setting has a safe interface")]
pub(crate) fn shrink() {
    /// glibc's own first value. Once it is set, glibc no longer raises it.
    const TRIM_THRESHOLD: i32 = 128 * 1024;

    // SAFETY: no other thread is there to read the environment or to allocate.
    unsafe {
        // The work is done in Rust. A JIT would cost 25 MiB, and is better absent where untrusted text is shown.
        env::set_var("JSC_useJIT", "false");
        // Otherwise each thread that has scanned the project keeps the memory that it needed.
        libc::mallopt(libc::M_TRIM_THRESHOLD, TRIM_THRESHOLD);
    }
}
