//! The real runtimes, from the pinned install in `tests/tools`, set up in a sandbox to call a scripted model.

use std::env;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::model::{ModelServer, Reply};
use crate::{Sandbox, binary};

pub const API_KEY: &str = "scripted-key";

/// Keep both runtimes from calling anything but the scripted model, and from retrying its failures.
const QUIET: [(&str, &str); 5] = [
    ("PI_OFFLINE", "1"),
    ("PI_TELEMETRY", "0"),
    ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
    ("DISABLE_TELEMETRY", "1"),
    ("CLAUDE_CODE_MAX_RETRIES", "0"),
];

/// Rolecall's name for a tool, and Claude Code's.
const CLAUDE_TOOLS: [(&str, &str); 8] = [
    ("bash", "Bash"),
    ("edit", "Edit"),
    ("find", "Glob"),
    ("grep", "Grep"),
    ("read", "Read"),
    ("web_fetch", "WebFetch"),
    ("web_search", "WebSearch"),
    ("write", "Write"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harness {
    Pi,
    ClaudeCode,
}

impl Harness {
    /// Makes this the sandbox's only runtime, logged in to `server`.
    pub fn install(self, sandbox: &mut Sandbox, server: &ModelServer) {
        let programs = isolate_path(sandbox);
        let packages = tools_folder().join("node_modules");
        QUIET
            .iter()
            .for_each(|(name, value)| sandbox.set_var(name, value));
        match self {
            Self::Pi => {
                link(
                    &packages.join("@earendil-works/pi-coding-agent/dist/bundle/cli.js"),
                    &programs.join("pi"),
                );
                let cost = json!({"input": 3, "output": 15, "cacheRead": 0, "cacheWrite": 0});
                let provider = json!({
                    "baseUrl": format!("{}/v1", server.url()), "api": "openai-completions", "apiKey": API_KEY,
                    "models": [{"id": "model", "reasoning": true, "cost": cost}],
                });
                sandbox.write(
                    "~/.pi/agent/models.json",
                    json!({"providers": {"scripted": provider}}).to_string(),
                );
            }
            Self::ClaudeCode => {
                link(&claude_program(&packages), &programs.join("claude"));
                sandbox.set_var("ANTHROPIC_BASE_URL", server.url());
                sandbox.set_var("ANTHROPIC_API_KEY", API_KEY);
                // Together these keep its messaging socket, and so other Claude Code sessions, out of reach.
                let private = sandbox.home().join("tmp");
                std::fs::create_dir_all(&private).expect("the sandbox is writable");
                for name in ["XDG_RUNTIME_DIR", "TMPDIR", "CLAUDE_CODE_TMPDIR"] {
                    sandbox.set_var(name, &private);
                }
            }
        }
    }

    /// As Rolecall's settings spell it.
    pub fn name(self) -> &'static str {
        if self == Self::Pi {
            "pi"
        } else {
            "claude-code"
        }
    }

    /// A model that it has.
    pub fn model(self) -> &'static str {
        if self == Self::Pi {
            "scripted/model"
        } else {
            "anthropic/claude-sonnet-4-6"
        }
    }

    /// What `Request::tools` holds when exactly these are offered.
    pub fn tools(self, names: &[&str]) -> Vec<String> {
        let mut tools: Vec<_> = names
            .iter()
            .map(|name| self.tool(name).to_owned())
            .collect();
        tools.sort();
        tools
    }

    pub fn shell(self, command: &str) -> Reply {
        Reply::call(self.tool("bash"), json!({"command": command}))
    }

    pub fn read(self, path: &str) -> Reply {
        Reply::call(self.tool("read"), json!({self.path_key(): path}))
    }

    pub fn write(self, path: &str, content: &str) -> Reply {
        Reply::call(
            self.tool("write"),
            json!({self.path_key(): path, "content": content}),
        )
    }

    fn tool(self, name: &str) -> &str {
        let renamed = CLAUDE_TOOLS
            .iter()
            .find(|(ours, _)| self == Self::ClaudeCode && *ours == name);
        renamed.map_or(name, |(_, theirs)| theirs)
    }

    fn path_key(self) -> &'static str {
        if self == Self::Pi {
            "path"
        } else {
            "file_path"
        }
    }
}

pub fn tools_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tools")
}

/// Node 22.19 or later: `ROLECALL_TEST_NODE`, else the one on `PATH`.
pub fn node() -> PathBuf {
    env::var_os("ROLECALL_TEST_NODE").map_or_else(
        || which::which("node").expect("node is on PATH"),
        PathBuf::from,
    )
}

/// Gives the sandbox a `PATH` with no runtime of this machine's on it. Returns its first folder, which is the
/// sandbox's own and holds `rolecall`, `node` and `git`.
pub fn isolate_path(sandbox: &mut Sandbox) -> PathBuf {
    let programs = sandbox.home().join("bin");
    std::fs::create_dir_all(&programs).expect("the sandbox is writable");
    link(&binary("rolecall"), &programs.join("rolecall"));
    link(&node(), &programs.join("node"));
    link(
        &which::which("git").expect("git is on PATH"),
        &programs.join("git"),
    );

    let inherited = env::var_os("PATH").unwrap_or_default();
    let harmless = env::split_paths(&inherited).filter(|folder| {
        ["pi", "claude"]
            .iter()
            .all(|name| !folder.join(name).exists())
    });
    sandbox.set_var(
        "PATH",
        env::join_paths([programs.clone()].into_iter().chain(harmless)).expect("they were joined"),
    );
    programs
}

/// Without install scripts, the program is only in the package for this platform.
fn claude_program(packages: &Path) -> PathBuf {
    let scope =
        std::fs::read_dir(packages.join("@anthropic-ai")).expect("tests/tools is installed");
    let mut programs = scope.flatten().map(|package| package.path().join("claude"));
    programs
        .find(|program| program.is_file())
        .expect("Claude Code has a package for this platform")
}

fn link(target: &Path, link: &Path) {
    #[cfg(unix)]
    use std::os::unix::fs::symlink;
    #[cfg(windows)]
    use std::os::windows::fs::symlink_file as symlink;
    symlink(target, link).expect("the sandbox is writable");
}
