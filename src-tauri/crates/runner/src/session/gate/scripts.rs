//! The scripts and extensions that a configuration runs. To change one is to change the configuration.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::names::extension;
use super::paths::absolute;

const SCRIPT_EXTENSIONS: &[&str] = &[
    "bash", "bat", "cjs", "cmd", "cts", "jar", "js", "lua", "mjs", "mts", "php", "pl", "ps1", "py",
    "rb", "sh", "ts", "zsh",
];

/// How the key of a command ends, in lower case: `command`, `apiKeyHelper` and the like.
const COMMAND_KEYS: &[&str] = &[
    "bash",
    "command",
    "export",
    "helper",
    "notify",
    "powershell",
    "refresh",
];

/// Keys that list files or folders of code to load.
const CODE_KEYS: &[&str] = &["extensions", "packages", "plugin", "plugins", "skills"];

/// Finds the files that a configuration names.
pub struct Finder<'a> {
    /// The folders that a relative path may start from.
    pub bases: &'a [&'a Path],
    pub home: &'a Path,
}

impl Finder<'_> {
    pub fn in_settings(&self, settings: &Value) -> Vec<PathBuf> {
        self.under_key("", settings)
    }

    /// The scripts and programs among the words of a shell command.
    pub fn in_command(&self, command: &str) -> Vec<PathBuf> {
        let unquoted = command.replace(['"', '\''], "");
        let words = unquoted.split(|c: char| c.is_whitespace() || ";&|()=!".contains(c));
        // One argument, or one quoted word, may hold spaces.
        let spaced = command.split(['"', '\'']);
        let places = words.chain(spaced).flat_map(|word| self.places(word));
        places.filter(|path| is_script(path)).collect()
    }

    fn under_key(&self, key: &str, value: &Value) -> Vec<PathBuf> {
        match value {
            Value::Object(fields) => self.in_entry(fields),
            Value::Array(items) => items
                .iter()
                .flat_map(|item| self.under_key(key, item))
                .collect(),
            Value::String(text) if is_command_key(key) => self.in_command(text),
            // Without a slash it is the name of a package or a skill.
            Value::String(text) if CODE_KEYS.contains(&key) && text.contains('/') => {
                self.places(text)
            }
            _ => Vec::new(),
        }
    }

    /// An entry's script may lie in its `cwd`, or in a folder among its arguments, as with `uv --directory`.
    fn in_entry(&self, fields: &Map<String, Value>) -> Vec<PathBuf> {
        let arguments = fields
            .get("args")
            .and_then(Value::as_array)
            .into_iter()
            .flatten();
        let words = fields
            .get("cwd")
            .into_iter()
            .chain(arguments)
            .filter_map(Value::as_str);
        let folders: Vec<PathBuf> = words
            .flat_map(|word| self.places(word))
            .filter(|path| path.is_dir())
            .collect();
        let mut bases = self.bases.to_vec();
        bases.extend(folders.iter().map(PathBuf::as_path));
        let finder = Finder {
            bases: &bases,
            home: self.home,
        };
        fields
            .iter()
            .flat_map(|(key, field)| finder.under_key(&key.to_lowercase(), field))
            .collect()
    }

    fn places(&self, word: &str) -> Vec<PathBuf> {
        let word = word.trim_start_matches("file://");
        let word = match word.split_once('/') {
            Some(("$HOME" | "${HOME}", rest)) => format!("~/{rest}"),
            // Such as `$CLAUDE_PROJECT_DIR`, which stands for one of the bases.
            Some((variable, rest)) if variable.starts_with('$') => rest.to_owned(),
            _ => word.to_owned(),
        };
        let place = |base: &&Path| absolute(&word, base, self.home);
        self.bases.iter().map(place).collect()
    }
}

fn is_command_key(key: &str) -> bool {
    key == "args" || COMMAND_KEYS.iter().any(|end| key.ends_with(end))
}

/// A script counts before it exists, since an agent could create it.
fn is_script(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_named_like_one = SCRIPT_EXTENSIONS.contains(&extension(&name)) && !path.is_dir();
    is_named_like_one || which::which(path).is_ok()
}
