//! Changing a selection's model and tools, renaming, deleting, and sorting the list.

use rolecall_tests::transcripts::{Session, days_ago};
use rolecall_tests::window::Window;
use rolecall_tests::{Sandbox, agent};

use crate::NAMES;

const REVIEWER: &str = ".claude/agents/reviewer.md";
const TESTER: &str = ".claude/agents/tester.md";

fn two_agents() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        REVIEWER,
        agent(
            "reviewer",
            "Reviews a change for defects",
            "model: opus\ntools: Read, Bash",
        ),
    );
    sandbox.write(
        TESTER,
        agent(
            "tester",
            "Writes the tests that a change lacks, then runs all of them",
            "tools: Read, Edit",
        ),
    );
    sandbox
}

#[test]
fn a_selection_gets_a_model_and_read_only_tools_and_that_is_undone() {
    let sandbox = two_agents();
    let texts = || [REVIEWER, TESTER].map(|path| sandbox.read(path));
    let before = texts();
    let window = Window::open(&sandbox);
    window.select_agent("reviewer");
    window.press("Shift+Down");
    window.click("Change model or tools");
    window.fill("Model", "haiku");
    window.choose("Tools", "Make read-only");
    window.wait_for_texts(
        ".dialog [data-kind=added] > :last-child",
        &["model: haiku", "tools: Read", "model: haiku", "tools: Read"],
    );
    window.audit("set");
    assert_eq!(texts(), before);

    window.click("Change 2 agents");
    window.wait_for_text("Changed 2 agents");
    assert!(
        texts()
            .iter()
            .all(|text| text.contains("model: haiku\n") && text.contains("tools: Read\n"))
    );
    window.click("Undo");
    window.wait_until("the undo", || texts() == before);
}

#[test]
fn a_tools_agent_is_renamed_copied_and_deleted() {
    let sandbox = two_agents();
    sandbox.write("CLAUDE.md", "Ask the reviewer first.\n");
    let window = Window::open(&sandbox);
    window.select_agent("reviewer");
    window.click("More actions");
    window.click("Rename…");
    window.fill("Name", "critic\n");
    window.wait_for_texts(
        ".scrolling-list div",
        &[".claude/agents/critic.md:8", "CLAUDE.md:1"],
    );
    window.audit("rename-mentions");
    window.click("Done");
    window.wait_for_texts(".preview-path", &[".claude/agents/critic.md"]);
    assert!(!sandbox.path(REVIEWER).exists());

    window.press("Ctrl+d");
    window.click("Create copy");
    window.wait_for_texts("[aria-label=Editor] h2", &["critic-copy"]);
    let copy = sandbox.path(".claude/agents/critic-copy.md");
    window.select_agent("critic-copy");
    window.press("Delete");
    window.wait_until("the deletion", || !copy.exists());

    window.press("Ctrl+z");
    window.wait_for_text("Comes back");
    window.click("Undo it");
    window.wait_until("the undo", || copy.exists());
}

#[test]
fn the_list_shows_calls_and_sorts_by_them_and_by_cost() {
    let sandbox = two_agents();
    sandbox.write(
        ".claude/agents/writer.md",
        agent("writer", "Writes the manual", ""),
    );
    Session::new(&sandbox, "one", sandbox.project(), days_ago(1))
        .call("writer")
        .save();
    let window = Window::open(&sandbox);
    window.click("Claude Code");
    window.wait_until("the count", || {
        window
            .text("[data-name=writer] .agent-facts")
            .contains("1 call")
    });

    window.choose("Sort by", "Most called");
    window.wait_for_texts(NAMES, &["writer", "reviewer", "tester"]);
    window.choose("Sort by", "Most tokens");
    window.wait_for_texts(NAMES, &["tester", "reviewer", "writer"]);
    window.select_agent("writer");
    window.wait_for_text("1 call in the last 30 days");
}
