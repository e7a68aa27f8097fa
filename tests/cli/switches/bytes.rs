//! A switch changes no other byte of a settings file, and leaves none behind.

use std::fs;

use rolecall_tests::{Sandbox, agent};

use super::{CLAUDE, GEMINI, OPENCODE, PI, with_agents};

const FOLDERS: [&str; 4] = [".claude", ".gemini", ".config/opencode", ".pi/agent"];

#[test]
fn switches_undone_in_another_order_leave_each_file_as_it_was() {
    let rounds: [[&str; 4]; 3] = [
        [
            "\u{feff}{\r\n\t\"permissions\": {\r\n\t\t\"allow\": [\"Bash(ls)\"],\r\n\t\t\"deny\": [ ]\r\n\t}\r\n}",
            "// Ours.\n{\n    \"agents\": {\"overrides\": {\"one\": {\"enabled\": true}}} // why\n}\n",
            "{\r\n  /* none yet */\r\n  \"agent\": {\r\n    \"two\": {}, // soon\r\n  },\r\n}\r\n",
            "{\"subagents\":{\"agentOverrides\":{\"one\":{\"model\":\"a/b\"}}}}",
        ],
        ["{}", "{\n}\n", "{ // nothing\n}", "{\"subagents\": {}}\n"],
        [
            "",
            "{\"theme\": \"dark\"}",
            "\n",
            "{\n  \"packages\": []\n}",
        ],
    ];
    let sandbox = with_agents(&FOLDERS, &["one", "two", "three"]);
    for texts in rounds {
        let files = [CLAUDE, GEMINI, OPENCODE, PI].into_iter().zip(texts);
        for (path, text) in files.clone() {
            sandbox.write(path, text);
        }
        sandbox.ok(&["agents", "disable", "one"]);
        sandbox.ok(&["agents", "disable", "two", "three"]);
        for (path, _) in files.clone() {
            assert!(sandbox.read(path).contains("three"), "{path}");
        }
        sandbox.ok(&["agents", "enable", "two"]);
        sandbox.ok(&["agents", "enable", "one", "three"]);
        for (path, text) in files {
            assert_eq!(sandbox.read(path), text);
        }
    }
}

#[test]
fn what_the_tool_added_in_between_stays() {
    let sandbox = with_agents(&[".claude"], &["scout"]);
    sandbox.ok(&["agents", "disable", "scout"]);
    let allow = "\"allow\": [\"Bash(ls)\"]";
    let edited = sandbox
        .read(CLAUDE)
        .replace("\"deny\"", &format!("{allow},\n    \"deny\""));
    sandbox.write(CLAUDE, edited);

    sandbox.ok(&["agents", "enable", "scout"]);
    assert_eq!(
        sandbox.read(CLAUDE),
        format!("{{\n  \"permissions\": {{\n    {allow}\n  }}\n}}\n")
    );
}

#[test]
fn a_file_that_its_tool_cannot_use_stops_the_whole_command() {
    let sandbox = with_agents(&FOLDERS, &["scout"]);
    let broken: [&[u8]; 5] = [
        b"{\"env\": {\"KEY\": \"sk-private\"}",
        b"// Claude Code ignores a file with a comment.\n{}",
        b"{\"permissions\": {\"deny\": \"Bash\"}}",
        b"[]",
        b"{\"a\": \"\xFF\"}",
    ];
    for bytes in broken {
        let path = sandbox.write(CLAUDE, bytes);
        let run = sandbox.run(&["agents", "disable", "scout"]);
        assert_eq!(run.code, Some(1), "{run:#?}");
        assert!(
            run.stderr.contains("settings.local.json") && run.stderr.contains("(line 1)"),
            "{run:#?}"
        );
        assert!(!run.stderr.contains("sk-private"));
        assert_eq!(fs::read(path).unwrap(), bytes);
        assert!(!sandbox.path(GEMINI).exists());
    }
}

#[test]
fn no_other_value_of_a_settings_file_is_shown_or_stored() {
    let sandbox = with_agents(&[".claude"], &["scout"]);
    sandbox.write(CLAUDE, r#"{"env": {"API_KEY": "sk-private"}}"#);
    for verb in ["disable", "enable"] {
        assert!(
            !sandbox
                .ok(&["agents", verb, "scout"])
                .to_string()
                .contains("sk-private")
        );
        for file in fs::read_dir(sandbox.data()).unwrap() {
            let bytes = fs::read(file.unwrap().path()).unwrap_or_default();
            assert!(!String::from_utf8_lossy(&bytes).contains("sk-private"));
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_leads_out_only_from_a_trusted_project() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = with_agents(&[".claude"], &["scout"]);
    let text = "{\"model\": \"opus\"}\n";
    let real = sandbox.write("~/dotfiles/claude.json", text);
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    fs::create_dir(sandbox.path(".claude")).unwrap();
    symlink(&real, sandbox.path(CLAUDE)).unwrap();
    assert_eq!(
        sandbox.error(&["agents", "disable", "scout"])["code"],
        "forbidden"
    );

    sandbox.ok(&["settings", "set", "trusted", "true"]);
    sandbox.ok(&["agents", "disable", "scout"]);
    assert!(
        sandbox
            .read("~/dotfiles/claude.json")
            .contains("Agent(scout)")
    );
    sandbox.ok(&["agents", "enable", "scout"]);
    assert!(sandbox.path(CLAUDE).is_symlink());
    assert_eq!(sandbox.read("~/dotfiles/claude.json"), text);
    assert_eq!(
        fs::metadata(real).unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[test]
fn rules_that_would_make_a_settings_file_too_large_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/agents/scout.md", agent("scout", "d", ""));
    let nearly_full = format!(r#"{{"note": "{}"}}"#, "x".repeat((1 << 20) - 20));
    sandbox.write(CLAUDE, &nearly_full);

    let error = sandbox.error(&["agents", "disable", "scout"]);

    assert_eq!(error["hint"], "switch fewer agents off");
    assert!(sandbox.read(CLAUDE) == nearly_full);
}
