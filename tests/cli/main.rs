//! Drives the built `rolecall` in a throwaway home.

mod access;
mod authoring;
mod collections;
mod convert;
mod discovery;
mod envelope;
mod identity;
mod kept_limits;
mod kilo_code;
mod loading;
mod meaning;
mod near_copies;
mod qwen_code;
mod real_files;
mod replaced_project;
mod risks;
mod search;
mod seeds;
mod sessions;
mod settings;
mod status;
mod switches;
mod tool_checks;
mod validate;
mod variations;
mod workflows;
