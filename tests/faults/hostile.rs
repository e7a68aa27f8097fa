//! Files that would hang or exhaust a careless reader.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use rolecall_tests::{Run, Sandbox, agent, binary};
use serde_json::{Value, json};

/// Runs with `--json` under a shell's `ulimit` commands.
fn limited(sandbox: &Sandbox, limits: &str, arguments: &[&str]) -> Run {
    let mut shell = sandbox.program("sh");
    shell
        .args(["-c", &format!("{limits}; exec \"$@\" --json"), "sh"])
        .arg(binary("rolecall"))
        .args(arguments);
    shell.env("RAYON_NUM_THREADS", "2").output().unwrap().into()
}

#[test]
fn hostile_files_are_refused_by_name_within_limits_and_hide_nothing() {
    for folder in [".openwaggle/agents", ".claude/agents"] {
        let sandbox = Sandbox::new();
        let good = sandbox.write(&format!("{folder}/good.md"), agent("good", "d", ""));
        let at = |name: &str| good.with_file_name(name);
        let bomb: String = (1..30)
            .map(|level| {
                format!(
                    "a{level}: &a{level} [{}]\n",
                    format!("*a{},", level - 1).repeat(9)
                )
            })
            .collect();
        fs::write(
            at("bomb.md"),
            agent("bomb", "d", &format!("a0: &a0 x\n{bomb}")),
        )
        .unwrap();
        fs::write(
            at("deep.md"),
            agent("deep", "d", &format!("tools: {}", "[".repeat(50_000))),
        )
        .unwrap();
        File::create(at("huge.md"))
            .unwrap()
            .set_len(1 << 30)
            .unwrap();
        assert!(
            sandbox
                .program("mkfifo")
                .arg(at("pipe.md"))
                .status()
                .unwrap()
                .success()
        );
        symlink("/dev/zero", at("device.md")).unwrap();
        symlink("nowhere", at("dangling.md")).unwrap();
        symlink("loop.md", at("loop.md")).unwrap();
        symlink("..", at("cycle")).unwrap();
        fs::write(
            good.with_file_name(OsStr::from_bytes(b"caf\xE9.md")),
            agent("latin", "d", ""),
        )
        .unwrap();

        // 128 MiB of memory and 10 s of processor time.
        let rows = limited(
            &sandbox,
            "ulimit -d 131072; ulimit -t 10",
            &["agents", "list", "--all", "scope:project"],
        )
        .result(0);
        let found: Vec<Value> = rows
            .as_array()
            .unwrap()
            .iter()
            .map(|row| json!([row["name"], row["diagnostic"]["code"]]))
            .collect();
        let expected = json!([
            ["bomb", "yaml-alias"],
            ["cycle", "link-cycle"],
            ["dangling", "unreadable"],
            ["deep", "too-deep"],
            ["device", "unreadable"],
            ["good", null],
            ["huge", "too-large"],
            ["latin", "invalid-file-name"],
            ["loop", "unreadable"],
            ["pipe", "unreadable"],
        ]);
        assert_eq!(json!(found), expected, "{folder}");
        assert_eq!(
            rows.as_array()
                .unwrap()
                .iter()
                .filter(|row| row["valid"] == true)
                .count(),
            1
        );
    }
}
