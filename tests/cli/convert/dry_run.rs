//! A dry run says what the same command would do.

use std::fs;

use rolecall_tests::{Sandbox, agent};
use serde_json::Value;

use super::{INSTALLED, SOURCE, agents, append, define, imported, replace, statuses};

/// Runs a batch dry and then in earnest, requires that they agree, and gives the statuses.
#[track_caller]
fn dry_then_real(sandbox: &Sandbox, command: &str) -> Vec<String> {
    let [dry, real] = [" --dry-run", ""].map(|option| {
        let run = agents(sandbox, &format!("{command}{option}"));
        let envelope: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
        envelope["result"].clone()
    });
    assert_eq!(statuses(&dry), statuses(&real), "{command}");
    let items = |result: &Value| result["items"].as_array().unwrap().clone();
    for (dry, real) in items(&dry).iter().zip(items(&real)) {
        for key in ["diagnostics", "warnings", "detail", "gains", "staleCopy"] {
            assert_eq!(dry[key], real[key], "{command}: {key}");
        }
    }
    statuses(&real)
}

fn make_read_only(sandbox: &Sandbox, path: &str) {
    let mut permissions = fs::metadata(sandbox.path(path)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path(path), permissions).unwrap();
}

#[test]
fn imports_and_refreshes_agree_under_every_option() {
    let options = [
        ("", "scout conflict"),
        ("--replace", "scout ready"),
        ("--replace --allow-wider", "scout ready"),
    ];
    for command in ["import .claude/agents --scope project", "refresh --all"] {
        for (option, expected) in options {
            for is_wider in [false, true] {
                let sandbox = imported("tools: Read");
                append(&sandbox, INSTALLED, "Mine.\n");
                append(&sandbox, SOURCE, "Theirs.\n");
                if is_wider {
                    replace(&sandbox, SOURCE, "Read", "Read, Bash");
                }
                let is_blocked = is_wider && option == "--replace";
                assert_eq!(
                    dry_then_real(&sandbox, &format!("{command} {option}")),
                    [if is_blocked {
                        "scout blocked"
                    } else {
                        expected
                    }]
                );
            }
        }
    }
}

#[test]
fn a_read_only_destination_is_blocked_in_the_dry_run_too() {
    let sandbox = imported("");
    agents(&sandbox, "export --to cursor").result(0);
    append(&sandbox, SOURCE, "Theirs.\n");
    append(&sandbox, INSTALLED, "Mine.\n");
    make_read_only(&sandbox, INSTALLED);
    make_read_only(&sandbox, ".cursor/agents/scout.md");
    for (command, expected) in [
        ("refresh --all --replace", "scout blocked"),
        ("import .claude --scope project --replace", "scout blocked"),
        ("export", "scout cursor blocked"),
    ] {
        assert_eq!(dry_then_real(&sandbox, command), [expected]);
    }
}

#[test]
fn nothing_is_written_when_the_lock_file_cannot_record_it() {
    let sandbox = Sandbox::new();
    define(&sandbox, "scout", "");
    agents(&sandbox, "export --to cursor").result(0);
    make_read_only(&sandbox, ".rolecall/lock.json");
    sandbox.write(".claude/agents/new.md", agent("new", "Is new", ""));
    for command in [
        "export --to gemini-cli",
        "import .claude --scope project --tools read",
    ] {
        let dry = agents(&sandbox, &format!("{command} --dry-run")).error(1);
        assert_eq!(dry, agents(&sandbox, command).error(1));
    }
    assert!(!sandbox.path(".gemini/agents/scout.md").exists());
    assert!(!sandbox.path(".openwaggle/agents/new.md").exists());
}

#[cfg(unix)]
#[test]
fn links_are_judged_in_the_dry_run_too() {
    let sandbox = Sandbox::new();
    define(&sandbox, "scout", "");
    sandbox.write(".claude/agents/.keep", "");
    std::os::unix::fs::symlink(sandbox.path(".claude"), sandbox.path(".cursor")).unwrap();
    std::os::unix::fs::symlink(sandbox.home(), sandbox.path(".gemini")).unwrap();
    assert_eq!(
        dry_then_real(&sandbox, "export --to claude-code,cursor,gemini-cli"),
        [
            "scout claude-code written",
            "scout cursor conflict",
            "scout gemini-cli blocked"
        ]
    );
}
