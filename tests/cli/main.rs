//! Drives the built `rolecall` in a throwaway home.

mod convert;
mod discovery;
mod envelope;
mod faults;
mod meaning;
mod real_files;
mod search;
mod sessions;
mod settings;
mod variations;
mod workflows;
