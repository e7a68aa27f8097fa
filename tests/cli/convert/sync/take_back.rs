//! An edit that was made in a copy goes back into the source, or is refused with a reason.

use rolecall_tests::{Sandbox, agent};

use super::{CODEX, CURSOR, GEMINI, SOURCE, append, check, files, replace, sync, synced};

const HEADER: &str =
    "# Keep this comment\ntools: Read, Grep, NotebookEdit\nmodel: haiku\ncolor: red";

/// Asserts that the edit stays where it is, for a reason that mentions `cause`.
#[track_caller]
fn assert_refused(sandbox: &Sandbox, cause: &str) {
    let source = sandbox.read(SOURCE);
    let result = sync(sandbox, "--take-back").result(1);
    assert!(result["items"].to_string().contains(cause), "{result:#}");
    assert_eq!(sandbox.read(SOURCE), source);
}

#[test]
fn prose_comes_back_from_every_tool_and_changes_no_other_byte() {
    let sandbox = synced(HEADER, "all");
    let copies = files(&sandbox)
        .into_keys()
        .filter(|it| it.contains("scout") && it != SOURCE);
    for (number, copy) in copies.enumerate() {
        let expected = sandbox
            .read(SOURCE)
            .replace("You are", &format!("{number}: You are"))
            .replace("Does", &format!("Does{number}"));
        replace(&sandbox, &copy, "You are", &format!("{number}: You are"));
        replace(&sandbox, &copy, "Does", &format!("Does{number}"));
        sync(&sandbox, "").result(1);
        sync(&sandbox, "--take-back").result(0);
        assert_eq!(sandbox.read(SOURCE), expected, "{copy}");
        check(&sandbox, "--check", 0, &[]);
    }
    assert!(sandbox.read(CODEX).contains("6: You are"));
}

#[test]
fn text_below_the_stated_limits_comes_back_without_them() {
    let sandbox = synced("tools: Read", "cursor");
    let source = sandbox.read(SOURCE).replace('\n', "\r\n");
    sandbox.write(SOURCE, &source);
    append(&sandbox, CURSOR, "Be brief.\n");
    let before = files(&sandbox);
    assert!(
        sync(&sandbox, "--take-back --dry-run").result(0)["takenBack"][0]["diff"]
            .to_string()
            .contains("+Be brief.")
    );
    assert_eq!(files(&sandbox), before);

    sync(&sandbox, "--take-back").result(0);
    assert_eq!(sandbox.read(SOURCE), source + "Be brief.\r\n");
}

#[test]
fn a_tool_is_taken_away_freely_and_added_only_with_consent() {
    let sandbox = synced(HEADER, "gemini-cli");
    replace(&sandbox, GEMINI, "read_file, grep_search", "read_file");
    sync(&sandbox, "--take-back").result(0);
    assert!(sandbox.read(SOURCE).contains("tools: Read, NotebookEdit\n"));

    replace(
        &sandbox,
        GEMINI,
        "read_file",
        "read_file, run_shell_command",
    );
    assert_refused(&sandbox, "the source would gain bash");
    sync(&sandbox, "--take-back --allow-wider").result(0);
    assert!(
        sandbox
            .read(SOURCE)
            .contains("tools: Read, NotebookEdit, Bash\n")
    );
}

#[test]
fn an_edit_that_the_source_cannot_hold_is_refused() {
    for (from, to, cause) in [
        (
            "description:",
            "temperature: 0.2\ndescription:",
            "`temperature`",
        ),
        ("description:", "# Ask Sam first\ndescription:", "comment"),
        ("name: scout", "name: ranger", "name"),
    ] {
        let sandbox = synced("", "gemini-cli");
        replace(&sandbox, GEMINI, from, to);
        assert_refused(&sandbox, cause);
        assert!(sandbox.read(GEMINI).contains(to));
    }
}

#[test]
fn a_later_change_to_the_source_is_not_undone() {
    let sandbox = synced("", "gemini-cli");
    replace(&sandbox, GEMINI, "You are", "Thou art");
    append(&sandbox, SOURCE, "Never push.\n");
    assert_refused(&sandbox, "its source has changed too");
}

#[test]
fn edits_in_two_copies_are_merged_unless_they_collide() {
    let sandbox = synced("", "cursor,gemini-cli");
    replace(&sandbox, CURSOR, "Does the work", "Does all the work");
    append(&sandbox, GEMINI, "Be brief.\n");
    sync(&sandbox, "--take-back").result(0);
    assert!(
        sandbox.read(CURSOR).ends_with("Be brief.\n")
            && sandbox.read(GEMINI).contains("Does all the work")
    );

    replace(&sandbox, CURSOR, "brief", "kind");
    replace(&sandbox, GEMINI, "brief", "terse");
    assert_refused(&sandbox, "--take-back cursor:scout");
    check(
        &sandbox,
        "--take-back cursor:scout",
        1,
        &["scout gemini-cli conflict"],
    );
    assert!(sandbox.read(SOURCE).ends_with("Be kind.\n"));
}

#[test]
fn a_source_in_toml_or_in_rolecalls_format_takes_edits_too() {
    let role = "name = \"scout\"\n# Keep this\ndescription = \"Looks around\"\ndeveloper_instructions = \"\"\"\nYou are scout.\n\"\"\"\n";
    let definition = agent(
        "scout",
        "Looks around",
        "schemaVersion: 1\n# Keep this\nworkspace: new-worktree",
    );
    for (path, text) in [(CODEX, role), (".openwaggle/agents/scout.md", &definition)] {
        let sandbox = Sandbox::new();
        sandbox.write(path, text);
        sync(&sandbox, "--to gemini-cli").result(0);
        replace(&sandbox, GEMINI, "You are", "Thou art");
        sync(&sandbox, "--take-back").result(0);
        let source = sandbox.read(path);
        assert!(
            source.contains("Thou art scout.") && source.contains("# Keep this"),
            "{source}"
        );
        assert_eq!(
            source.contains("new-worktree"),
            text.contains("new-worktree")
        );
        check(&sandbox, "--check", 0, &[]);
    }
}
