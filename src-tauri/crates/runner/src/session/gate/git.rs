//! The files that configure git under names of the user's choosing.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rolecall_library::Environment;

use super::paths::{absolute, follow_links};
use super::scripts::Finder;

/// Settings whose value is a file or a folder that git obeys.
const PATH_SETTINGS: &[&str] = &["core.attributesfile", "core.hookspath", "init.templatedir"];

/// One line of git's configuration.
struct Entry {
    file: PathBuf,
    key: String,
    value: String,
}

/// Every file that git reads its configuration from in `top`, and the hooks and scripts that those name.
/// `top` is the top of a checkout, or a folder outside any.
pub fn configuration_files(top: &Path, environment: &Environment) -> HashSet<PathBuf> {
    let home = &environment.home;
    let scripts = Finder {
        bases: &[top],
        home,
    };
    let mut entries = list(top, environment, &[]);
    let (mut found, mut included) = (HashSet::new(), HashSet::new());
    while let Some(Entry { file, key, value }) = entries.pop() {
        if key.starts_with("include") && key.ends_with(".path") {
            // Git lists only the includes that apply here. Another branch or worktree may use the rest.
            let path = match value.strip_prefix("~/") {
                Some(rest) => home.join(rest),
                None => file.with_file_name(&value),
            };
            if included.insert(follow_links(&path)) {
                entries.extend(list(top, environment, &["--file".as_ref(), path.as_ref()]));
            }
            found.insert(path);
        } else if PATH_SETTINGS.contains(&key.as_str()) && !value.is_empty() {
            found.insert(absolute(&value, top, home));
        } else {
            found.extend(scripts.in_command(&value));
        }
        found.insert(file);
    }
    found
}

/// Listing runs none of the configured commands. Without git there is nothing to configure.
fn list(top: &Path, environment: &Environment, options: &[&OsStr]) -> Vec<Entry> {
    let output = Command::new("git")
        .args(["config", "--list", "--show-origin", "--null"])
        .args(options)
        .current_dir(top)
        .env_clear()
        .envs(&environment.variables)
        .env_remove("GIT_DIR")
        .stdin(Stdio::null())
        .output();
    let listed = output.map(|output| output.stdout).unwrap_or_default();
    let listed = String::from_utf8_lossy(&listed);
    let fields: Vec<_> = listed.split('\0').collect();
    let entry = |pair: &[&str]| {
        let (key, value) = pair[1].split_once('\n').unwrap_or((pair[1], ""));
        Entry {
            // A setting from a variable has no file.
            file: top.join(pair[0].strip_prefix("file:").unwrap_or(".git/config")),
            key: key.to_owned(),
            value: value.to_owned(),
        }
    };
    fields.chunks_exact(2).map(entry).collect()
}
