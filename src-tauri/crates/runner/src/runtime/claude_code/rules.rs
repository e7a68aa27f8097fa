//! Rewrites the permission rules of several settings files so that they mean the same in one.
//!
//! A rule's path is a gitignore pattern. `//path` is absolute and `~/path` is below the home folder. `/path`
//! is below `~/.claude` in the user's file and below the project in the others. The rest are below the
//! working directory. In a worktree a rule covers both the checkout's file and the worktree's copy.

use std::path::{Component, Path, PathBuf, Prefix};

use rolecall_library::Environment;

use super::settings::{SettingsFile, items};
use super::{config_folder, skills, tools};
use crate::runtime::Launch;

const PATH_TOOLS: [&str; 5] = ["Read", "Edit", "Write", "Glob", "Grep"];

/// `Tool` or `Tool(content)`.
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    pub tool: &'a str,
    /// `None` for the whole tool.
    pub content: Option<&'a str>,
}

/// What the rules of one launch can refer to.
pub struct Places<'a> {
    launch: &'a Launch,
    home: &'a Path,
    config_folder: PathBuf,
}

impl<'a> Rule<'a> {
    pub fn parse(text: &'a str) -> Self {
        let text = text.trim();
        let parts = text.strip_suffix(')').and_then(|it| it.split_once('('));
        let (tool, content) = parts.unwrap_or((text, ""));
        let content = Some(content).filter(|content| !matches!(*content, "" | "*"));
        Self { tool, content }
    }

    fn path(self) -> Option<&'a str> {
        self.content.filter(|_| PATH_TOOLS.contains(&self.tool))
    }
}

/// The rules of every file's `permissions.deny` or `permissions.ask`, as `list` says.
pub fn collect(files: &[SettingsFile], list: &str, places: &Places) -> Vec<String> {
    let mut collected = Vec::new();
    for file in files {
        for text in written(file, list) {
            let rule = Rule::parse(text);
            let is_exception = rule.path().is_some_and(|path| path.starts_with('!'));
            if !is_exception {
                collected.extend(places.rewrite(text, file));
            } else if !could_undo_another_file(rule, file, files, list) {
                collected.push(text.to_owned());
            }
        }
    }
    collected
}

fn written<'a>(file: &'a SettingsFile, list: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    items(&file.values["permissions"][list]).filter_map(|rule| rule.as_str())
}

/// `!path` is an exception to the rules before it in its own file. In one list it would also be an exception
/// to those of an earlier file, so it is left out when there is one that it could reach.
fn could_undo_another_file(
    exception: Rule,
    file: &SettingsFile,
    files: &[SettingsFile],
    list: &str,
) -> bool {
    let earlier = files.iter().take_while(|other| other.path != file.path);
    let mut rules = earlier.flat_map(|it| written(it, list)).map(Rule::parse);
    rules.any(|rule| rule.tool == exception.tool && rule.path().is_some_and(is_relative))
}

impl<'a> Places<'a> {
    pub fn new(launch: &'a Launch, environment: &'a Environment) -> Self {
        Self {
            launch,
            home: &environment.home,
            config_folder: config_folder(environment),
        }
    }

    /// The sandbox has plain paths: a relative one is below the folder that a rule's `/path` is below.
    pub fn anchor_sandbox_path(&self, path: &str, file: &SettingsFile) -> Vec<String> {
        if path.starts_with('~') || Path::new(path).has_root() {
            return vec![path.to_owned()];
        }
        let mut folders = vec![self.folder_of(file)];
        folders.extend(self.worktree().filter(|_| !file.is_users));
        let join = |folder: &Path| folder.join(path.trim_start_matches("./"));
        let paths = folders.into_iter().map(join);
        paths.map(|path| path.display().to_string()).collect()
    }

    /// The rules that together mean in a session what `text` means in `file`.
    fn rewrite(&self, text: &str, file: &SettingsFile) -> Vec<String> {
        let rule = Rule::parse(text);
        if let Some(path) = rule.path() {
            let paths = self.anchor(path, file).into_iter();
            return paths.map(|path| format!("{}({path})", rule.tool)).collect();
        }
        match (rule.tool, rule.content) {
            ("Skill", Some(content)) => {
                let content = content.trim_start_matches('/');
                let end = content.find([' ', '*', ':']).unwrap_or(content.len());
                let (name, arguments) = content.split_at(end);
                vec![format!("Skill({}{arguments})", skills::plugin_name(name))]
            }
            // Rolecall's own tools travel over MCP too, and are not what the user means.
            ("mcp__*", None) => {
                let servers = self.launch.mcp_servers.iter();
                servers.map(|it| tools::mcp_tool(&it.name, "*")).collect()
            }
            _ => vec![text.to_owned()],
        }
    }

    fn anchor(&self, path: &str, file: &SettingsFile) -> Vec<String> {
        let root = &self.launch.checkout.root;
        if is_relative(path) {
            let in_checkout = self.worktree().map(|_| below(root, &at_any_depth(path)));
            return [path.to_owned()].into_iter().chain(in_checkout).collect();
        }
        let absolute = if path.starts_with("//") {
            path.to_owned()
        } else if let Some(rest) = path.strip_prefix("~/") {
            below(self.home, rest)
        } else {
            below(self.folder_of(file), &path[1..])
        };
        let in_worktree = self.worktree().and_then(|worktree| {
            let rest = part_below(&absolute, root)?;
            Some(below(worktree, &rest))
        });
        // Claude Code reads these two forms alike in every file.
        let is_kept = path.starts_with("//") || path.starts_with("~/");
        let own = if is_kept { path.to_owned() } else { absolute };
        [own].into_iter().chain(in_worktree).collect()
    }

    fn folder_of(&self, file: &SettingsFile) -> &Path {
        if file.is_users {
            &self.config_folder
        } else {
            &self.launch.checkout.root
        }
    }

    fn worktree(&self) -> Option<&Path> {
        let directory = self.launch.directory.as_path();
        (directory != self.launch.checkout.root).then_some(directory)
    }
}

fn is_relative(path: &str) -> bool {
    !path.starts_with('/') && !path.starts_with("~/")
}

/// A relative pattern of one name, such as `.env` or `secrets/**`, matches in every folder.
fn at_any_depth(path: &str) -> String {
    let path = path.trim_start_matches("./");
    let name = path.trim_end_matches("/**").trim_end_matches('/');
    if name.contains('/') {
        path.to_owned()
    } else {
        format!("**/{path}")
    }
}

/// The absolute pattern for `pattern` below `folder`.
fn below(folder: &Path, pattern: &str) -> String {
    let mut parts: Vec<_> = names_of(folder).map(|name| escape(&name)).collect();
    parts.push(pattern.to_owned());
    format!("//{}", parts.join("/"))
}

/// What the absolute `pattern` matches below `folder`, as a pattern relative to it.
fn part_below(pattern: &str, folder: &Path) -> Option<String> {
    let mut parts = pattern.split('/').filter(|it| !it.is_empty()).peekable();
    for name in names_of(folder) {
        let Some(part) = parts.next_if(|part| *part != "**") else {
            break;
        };
        if part != escape(&name) && !matches_wildcards(part, &name) {
            return None;
        }
    }
    let rest: Vec<_> = parts.collect();
    Some(if rest.is_empty() {
        "**".to_owned()
    } else {
        rest.join("/")
    })
}

/// The names in an absolute path. Rules write `C:\Users` as `//c/Users`.
fn names_of(folder: &Path) -> impl Iterator<Item = String> {
    folder.components().filter_map(|part| match part {
        Component::Normal(name) => Some(name.to_string_lossy().into_owned()),
        Component::Prefix(prefix) => match prefix.kind() {
            Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) => {
                Some(char::from(letter).to_ascii_lowercase().to_string())
            }
            _ => Some(prefix.as_os_str().to_string_lossy().replace('\\', "/")),
        },
        _ => None,
    })
}

/// A folder's name as a pattern. A backslash is unescaped twice, so `?` stands in for it.
fn escape(name: &str) -> String {
    let mut escaped = String::new();
    for character in name.replace('\\', "?").chars() {
        if "[]()*".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Whether all of `text` matches `pattern`, in which `*` stands for any text.
pub fn matches_wildcards(pattern: &str, text: &str) -> bool {
    let Some((first, others)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, last) = others.rsplit_once('*').unwrap_or(("", others));
    let Some(mut rest) = text.strip_prefix(first) else {
        return false;
    };
    for piece in middle.split('*') {
        match rest.split_once(piece) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    rest.ends_with(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_absolute_pattern_is_cut_at_the_folder_that_it_reaches_into() {
        let folder = Path::new("/home/me/code/app");
        for (pattern, rest) in [
            ("//home/me/code/app/keys/**", Some("keys/**")),
            ("//home/me/code/*/.env", Some(".env")),
            ("//home/**/*.pem", Some("**/*.pem")),
            ("//home/me/code", Some("**")),
            ("//home/me/code/application/.env", None),
            ("//home/me/.ssh/**", None),
        ] {
            assert_eq!(part_below(pattern, folder).as_deref(), rest, "{pattern}");
        }
    }
}
