//! Setting a sync up, and mending a copy that has fallen behind.

use rolecall_tests::window::Window;
use rolecall_tests::{Sandbox, agent};

use super::{SCOUTS, SOURCE};

const GEMINI: &str = ".gemini/agents/scout.md";

#[test]
fn a_sync_is_set_up_in_one_dialog_and_a_copy_that_is_behind_is_mended_with_one_click() {
    let sandbox = Sandbox::new();
    sandbox.write(
        SOURCE,
        agent("scout", "Maps the code", "tools: Read, Grep\nmodel: haiku"),
    );
    sandbox.write(
        ".claude/agents/writer.md",
        agent("writer", "Writes the manual", "model: sonnet"),
    );
    sandbox.write(".claude/agents/README.md", "Our agents.\n");
    let window = Window::open(&sandbox);
    window.run_command("Sync agents to other tools…");
    window.click("Codex");
    window.click("Gemini CLI");
    window.wait_for_text("Codex cannot enforce the limits of scout");
    window.wait_for_text("README.md");
    window.audit("sync-setup");
    assert!(!sandbox.path(".rolecall").exists());

    window.fill("Models", "haiku=codex:gpt-5.5");
    window.click("Allow wider");
    window.wait_for_text("model = \"gpt-5.5\"");
    window.click("Sync 4 files");
    window.wait_for_none(".dialog");
    sandbox.ok(&["sync", "--check"]);
    window.wait_for_texts(SCOUTS, &["scout"]);

    window.select_agent("scout");
    sandbox.write(SOURCE, sandbox.read(SOURCE) + "Be brief.\n");
    window.wait_for_text("1 agent out of sync");
    window.wait_for_texts(".relatives .count", &["Copy, behind"; 2]);
    window.audit("sync-behind");
    window.click("2 copies behind");
    window.wait_for_no_text("copies behind");
    sandbox.ok(&["sync", "--check"]);

    sandbox.write(GEMINI, sandbox.read(GEMINI).replace("brief", "kind"));
    window.wait_for_text("Copy edited");
    window.click("Settle…");
    window.click("Take edits back");
    window.wait_for_text("Edit from Gemini CLI");
    window.audit("sync-take-back");
    window.click("Sync 2 files");
    window.wait_for_no_text("Copy edited");
    assert!(sandbox.read(SOURCE).ends_with("Be kind.\n"));
    sandbox.ok(&["sync", "--check"]);
}

#[test]
fn an_import_names_what_it_leaves_out_and_takes_only_what_is_ticked() {
    let sandbox = Sandbox::new();
    for number in 100..420 {
        let lines = if number == 100 { "maxTurns: 3" } else { "" };
        sandbox.write(
            &format!("team/agent-{number}.md"),
            agent(&format!("agent-{number}"), "Does one job", lines),
        );
    }
    sandbox.write("team/notes.md", "Not an agent.\n");
    let window = Window::open(&sandbox);
    window.run_command("Import a folder…");
    window.answer_file_dialog("Import agents", sandbox.path("team").to_str().unwrap());
    window.wait_for_text("notes.md");
    window.wait_for_texts(".review-loss", &["· loses something"]);
    window.click("Include agent-101");
    window.audit("convert-import-many");
    for _ in 0..3 {
        window.click_on(".review-list > button");
    }
    window.wait_for_text("agent-419");

    window.click("Import 319 agents");
    window.wait_for_none(".dialog");
    let exists = [100, 101, 419].map(|number| {
        sandbox
            .path(&format!(".openwaggle/agents/agent-{number}.md"))
            .exists()
    });
    assert_eq!(exists, [true, false, true]);
}

#[test]
fn the_agents_of_the_home_folder_are_synced_too() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "~/.claude/agents/writer.md",
        agent("writer", "Writes the manual", ""),
    );
    let window = Window::open(&sandbox);
    window.run_command("Sync agents to other tools…");
    window.wait_for_text("There are no agents here to sync yet");

    window.choose("Agents of", "My home folder");
    window.click("Gemini CLI");
    window.click("Sync 1 file");
    window.wait_for_none(".dialog");
    assert!(sandbox.path("~/.gemini/agents/writer.md").exists());
    assert!(!sandbox.path(".gemini").exists());
}
