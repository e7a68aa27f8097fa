//! Streams, exit codes and what reaches a terminal.

use std::process::Stdio;

use rolecall_tests::{Run, Sandbox, agent};

#[test]
fn usage_errors_exit_2_and_other_failures_exit_1() {
    let sandbox = Sandbox::new();
    for arguments in [
        &["agents", "list", "--nope"][..],
        &["agents", "explain"],
        &["settings", "set", "maxParallel", "0"],
    ] {
        assert_eq!(sandbox.json(arguments).error(2)["code"], "usage");
        assert_eq!(sandbox.run(arguments).code, Some(2));
    }
    let error = sandbox.error(&["agents", "explain", "code-reveiwer"]);
    assert_eq!(error["message"], "no agent is named `code-reveiwer`");
    assert_eq!(error["hint"], "did you mean `code-reviewer`?");
    assert_eq!(
        sandbox.error(&["agents", "list", "--project", "nowhere"])["code"],
        "not-found"
    );
}

#[test]
fn a_bare_group_prints_its_help() {
    for arguments in [&[][..], &["agents"]] {
        let run = Sandbox::new().run(arguments);
        assert!(
            run.code == Some(0) && run.stdout.contains("Usage: rolecall"),
            "{run:#?}"
        );
    }
}

#[test]
fn terminal_escapes_in_a_file_never_reach_the_terminal() {
    let mut sandbox = Sandbox::new();
    sandbox.set_var("CLICOLOR_FORCE", "1");
    let hostile = agent(
        "hostile",
        r#""\e]0;title\a \e[2J \x9b2J \u202e \r gone""#,
        "",
    ) + "\x1b]52;c;eA==\x07";
    sandbox.write(".openwaggle/agents/hostile.md", hostile);
    sandbox.write(
        ".openwaggle/agents/\x1b[2J.md",
        agent("broken", "d", "\"\\e[2J\": \u{9b}2J"),
    );

    for arguments in [
        &["agents", "list"][..],
        &["agents", "explain", "hostile"],
        &["agents", "explain", "broken"],
    ] {
        for run in [sandbox.run(arguments), sandbox.json(arguments)] {
            let printed = run.stdout + &run.stderr;
            assert!(printed.contains("2J"), "{printed}");
            for live in ["\x1b]", "\x1b[2J", "\x07", "\u{9b}", "\r"] {
                assert!(!printed.contains(live), "{live:?} in {printed:?}");
            }
        }
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::from(
        sandbox
            .command(&["agents", "list"])
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap(),
    );
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
}
