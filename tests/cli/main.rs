//! Drives the built `rolecall` in a throwaway home.

mod envelope;
