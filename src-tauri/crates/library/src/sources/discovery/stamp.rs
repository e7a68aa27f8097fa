//! What a file's metadata says about whether it has changed.

use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use xxhash_rust::xxh3::xxh3_64;

/// A digest of a file's size, times and identity, or `None` while it changed too recently to tell:
/// a second edit of the same size, within the same clock tick, would leave all of them as they are.
pub fn of(metadata: &Metadata, scan_started: SystemTime) -> Option<u64> {
    /// Kernels stamp files from a clock that ticks every 1 to 16 ms.
    const FINE_TICK: Duration = Duration::from_millis(40);
    /// Some file systems keep whole seconds, and FAT only every other one.
    const COARSE_TICK: Duration = Duration::from_millis(2040);

    let since_epoch = |time: SystemTime| time.duration_since(UNIX_EPOCH).unwrap_or_default();
    let modified = metadata.modified().map(since_epoch).unwrap_or_default();
    let (changed, identity) = change_time_and_identity(metadata).unwrap_or((modified, 0));
    let tick = if changed.subsec_nanos() == 0 {
        COARSE_TICK
    } else {
        FINE_TICK
    };
    let parts = [
        metadata.len(),
        modified.as_nanos() as u64,
        changed.as_nanos() as u64,
        identity,
    ];
    (changed + tick < since_epoch(scan_started))
        .then(|| xxh3_64(parts.map(u64::to_le_bytes).as_flattened()))
}

/// Unlike the modification time, these cannot be put back by `cp -p` or `touch`.
#[cfg(unix)]
fn change_time_and_identity(metadata: &Metadata) -> Option<(Duration, u64)> {
    use std::os::unix::fs::MetadataExt;
    Some((
        Duration::new(
            metadata.ctime().try_into().ok()?,
            metadata.ctime_nsec().try_into().ok()?,
        ),
        metadata.ino(),
    ))
}

#[cfg(not(unix))]
fn change_time_and_identity(_: &Metadata) -> Option<(Duration, u64)> {
    None
}
