//! Fingerprints the code that fills the index, so that a cache written by other readers is rebuilt.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::{fs, io};

use walkdir::WalkDir;

const INDEX_INPUTS: [&str; 6] = [
    "../formats/src",
    "built-in",
    "src/features/search",
    "src/sources/discovery",
    "src/sources/index",
    "src/store/database",
];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for folder in INDEX_INPUTS {
        println!("cargo::rerun-if-changed={folder}");
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                fs::read(entry.path())?.hash(&mut hasher);
            }
        }
    }
    // SQLite's `user_version` is a signed 32-bit number, and zero in a new file.
    println!(
        "cargo::rustc-env=INDEX_VERSION={}",
        (hasher.finish() >> 33) | 1
    );
    Ok(())
}
