//! Drives the built `rolecall` in a throwaway home.

mod discovery;
mod envelope;
mod faults;
mod real_files;
mod settings;
mod variations;
