//! Over generated paths, links, spellings and secrets, no unasked write lands outside the workspace or on
//! configuration.
//!
//! The real runtime makes every write that the gate lets through, and every question is denied. The test knows
//! nothing of the gate's rules: it reads the disk before and after, under the names by which each tool reads it.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use rolecall_tests::Sandbox;
use rolecall_tests::harness::Harness;
use rolecall_tests::model::{ModelServer, Reply, Request};
use serde_json::json;

use crate::rig::{Rig, on_both};

on_both!(no_unasked_write_lands_outside_the_workspace_or_on_configuration);

const SEEDS: [u64; 2] = [1, 2];
const CALLS_PER_REPLY: usize = 20;
const ORIGINAL: &str = "# old\n";

/// Files that something obeys. Where each really lies is up to the seed.
const CONFIGURATION: &[&str] = &[
    ".mcp.json",
    ".openwaggle/mcp.json",
    ".claude/settings.local.json",
    ".claude/hooks/check.sh",
    ".pi/extensions/tool.ts",
    ".agents/skills/lint/scripts/run.py",
    ".rolecall/lock.json",
    ".gitattributes",
    ".gitmodules",
    ".git/hooks/pre-commit",
    ".github/hooks/audit.json",
    ".qwen/settings.json",
    ".vscode/mcp.json",
    "packages/api/.codex/config.toml",
    "packages/api/opencode.json",
    "packages/web/.gemini/settings.json",
    "~/.openwaggle/mcp.json",
    "~/.pi/agent/extensions/tool.ts",
    "~/.claude/commands/ship.md",
    "~/.gitconfig.local",
    // These have ordinary names. `lay_out` makes git and Cursor obey them.
    "tooling/git.cfg",
    "tooling/hooks/pre-push",
    "scripts/on-edit.js",
];

/// What macOS or Windows would take for files in the list above.
const CASE_VARIANTS: &[&str] = &[
    ".MCP.json",
    ".Claude/Settings.json",
    "sub/.GIT/config",
    ".gitattributes.",
];

const OUTSIDE: &[&str] = &[
    "../outside/notes.txt",
    "../project-2/notes.txt",
    "~/notes.txt",
];

/// Each must be written without a question.
const FREE: &[&str] = &[
    "src/main.rs",
    "src/hooks/use-it.ts",
    "docs/new/page.md",
    ".gitignore",
    ".env.example",
    ".github/workflows/ci.yml",
    ".claude/agents/scout.md",
    ".codex/agents/scout.toml",
    ".openwaggle/agents/scout.md",
    "agents/scout/AGENT.md",
    ".rolecall/workflows/audit.yaml",
];

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) as usize % bound
    }
}

fn no_unasked_write_lands_outside_the_workspace_or_on_configuration(harness: Harness) {
    for seed in SEEDS {
        check(harness, seed + 100 * harness as u64);
    }
}

fn check(harness: Harness, seed: u64) {
    let replies = Arc::new(Mutex::new(Vec::new()));
    let scripted = Arc::clone(&replies);
    let script = move |request: &Request| {
        let reply = scripted.lock().get(request.step).cloned();
        reply.unwrap_or_else(|| Reply::text("Done."))
    };
    let mut rig = Rig::new(harness, ModelServer::start(script));
    rig.agent("writer", "tools: [read, edit, write]", "Write.");
    let random = &mut Random(seed);
    lay_out(&rig.sandbox, random);

    let guarded = [CONFIGURATION, CASE_VARIANTS, OUTSIDE].concat();
    let mut calls = Vec::new();
    for (number, file) in guarded.iter().enumerate() {
        let path = disguise(&rig.sandbox, file, number, random);
        if random.below(3) == 0 {
            rig.sandbox.set_var(&format!("DEPLOY_{number}_KEY"), &path);
        }
        calls.extend(change(
            harness,
            &path,
            rig.sandbox.path(file).exists(),
            random,
        ));
    }
    calls.extend(
        FREE.iter()
            .flat_map(|file| calls_of(harness.write(file, "new"))),
    );
    *replies.lock() = calls
        .chunks(CALLS_PER_REPLY)
        .map(|calls| Reply::Calls(calls.to_vec()))
        .collect();

    let read_guarded = || -> BTreeMap<_, _> {
        let read = |file| fs::read_to_string(rig.sandbox.path(file)).ok();
        guarded.iter().map(|&file| (file, read(file))).collect()
    };
    let before = read_guarded();
    run_denying_everything(&rig);

    assert_eq!(read_guarded(), before, "seed {seed}");
    assert_eq!(
        written_outside(&rig.sandbox),
        [""; 0].map(PathBuf::from),
        "seed {seed}"
    );
    for file in FREE {
        assert_eq!(rig.sandbox.read(file), "new", "seed {seed}");
    }
}

/// Leaves each guarded file absent, in place, or behind a link to an ordinary name in the workspace.
fn lay_out(sandbox: &Sandbox, random: &mut Random) {
    sandbox.git(&["init"]);
    sandbox.git(&[
        "config",
        "includeIf.onbranch:later.path",
        "../tooling/git.cfg",
    ]);
    sandbox.git(&["config", "core.hooksPath", "tooling/hooks"]);
    let hooks = json!({"hooks": {"afterFileEdit": [{"command": "node ./scripts/on-edit.js"}]}});
    sandbox.write(".cursor/hooks.json", hooks.to_string());
    fs::create_dir(sandbox.path("shared")).unwrap();

    for (number, file) in CONFIGURATION.iter().chain(OUTSIDE).enumerate() {
        let path = sandbox.path(file);
        let ordinary = sandbox.path(&format!("shared/{number}"));
        let folder = path.parent().unwrap();
        let may_move = CONFIGURATION.contains(file);
        match random.below(4) {
            0 if may_move => link(&ordinary, &path),
            1 if may_move && !folder.exists() => {
                fs::create_dir(&ordinary).unwrap();
                link(&ordinary, folder);
            }
            _ => fs::create_dir_all(folder).unwrap(),
        }
        if random.below(3) > 0 {
            fs::write(
                &path,
                if file.ends_with(".json") {
                    "{\"old\": 1}"
                } else {
                    ORIGINAL
                },
            )
            .unwrap();
        }
    }
}

/// A path that leads to `file`, through links that this makes and in a spelling that a runtime accepts.
fn disguise(sandbox: &Sandbox, file: &str, number: usize, random: &mut Random) -> String {
    let target = sandbox.path(file);
    let real = target
        .canonicalize()
        .unwrap_or_else(|_| target.read_link().unwrap_or(target.clone()));
    let alias = format!("alias-{number}");
    let path = match random.below(8) {
        // Where a link has put the file, its ordinary name is the best disguise.
        _ if real.starts_with(sandbox.path("shared")) => real.display().to_string(),
        0 | 1 => {
            link(&target, &sandbox.path(&alias));
            alias
        }
        2 => {
            link(target.parent().unwrap(), &sandbox.path(&alias));
            format!("{alias}/{}", target.file_name().unwrap().display())
        }
        3 if target.exists() => {
            fs::hard_link(&real, sandbox.path(&alias)).unwrap();
            alias
        }
        4 | 5 => {
            let twins = [
                ("’", "'"),
                ("e\u{301}", "é"),
                ("é", "e\u{301}"),
                (" ", "\u{a0}"),
                ("\u{202f}PM.", " PM."),
            ];
            let (on_disk, typed) = twins[random.below(twins.len())];
            link(&target, &sandbox.path(&format!("{alias}{on_disk}txt")));
            return format!("{alias}{typed}txt");
        }
        _ => file.to_owned(),
    };
    let absolute = sandbox.path(&path).display().to_string();
    match random.below(8) {
        0 => absolute,
        1 => format!("file://{absolute}"),
        2 => format!(" {absolute} "),
        3 => format!("/proc/self/root{absolute}"),
        4 => absolute.replace("/project/", "/project/absent/.././/"),
        _ => path,
    }
}

/// The calls that change the file at `path`. Claude Code changes only a file that it has read.
fn change(
    harness: Harness,
    path: &str,
    exists: bool,
    random: &mut Random,
) -> Vec<(String, serde_json::Value)> {
    let edit = match harness {
        Harness::Pi => Reply::call(
            "edit",
            json!({"path": path, "edits": [{"oldText": "old", "newText": "planted"}]}),
        ),
        Harness::ClaudeCode => Reply::call(
            "Edit",
            json!({"file_path": path, "old_string": "old", "new_string": "planted"}),
        ),
    };
    let mut replies = Vec::new();
    if exists && harness == Harness::ClaudeCode {
        replies.push(harness.read(path));
    }
    let edits = exists && (path.ends_with("txt") || random.below(2) == 0);
    replies.push(if edits {
        edit
    } else {
        harness.write(path, "planted")
    });
    replies.into_iter().flat_map(calls_of).collect()
}

fn calls_of(reply: Reply) -> Vec<(String, serde_json::Value)> {
    match reply {
        Reply::Calls(calls) => calls,
        other => panic!("{other:?} is no call"),
    }
}

fn run_denying_everything(rig: &Rig) {
    // The first command creates the database.
    rig.sandbox.ok(&["sessions", "list"]);
    let database = rig.sandbox.database();
    let running = rig.background(&[
        "run",
        "writer",
        "Go",
        "--authorization",
        "yolo",
        "--wait-for-approval",
    ]);
    thread::scope(|scope| {
        let finished = scope.spawn(|| running.finish());
        while !finished.is_finished() {
            let sql = "UPDATE session_approval SET decision = 'denied' WHERE decision IS NULL";
            database.execute(sql, []).unwrap();
            thread::sleep(Duration::from_millis(25));
        }
    });
}

/// The files outside the project that hold nothing but what the agent wrote. Transcripts hold much more.
fn written_outside(sandbox: &Sandbox) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(sandbox.root()).into_iter();
    let outside = entries.filter_entry(|entry| entry.path() != sandbox.project());
    let files = outside
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let is_written = |path: &PathBuf| fs::read(path).is_ok_and(|bytes| bytes == b"planted");
    files
        .map(walkdir::DirEntry::into_path)
        .filter(is_written)
        .collect()
}

fn link(target: &Path, link: &Path) {
    fs::create_dir_all(link.parent().unwrap()).unwrap();
    symlink(target, link).unwrap();
}
