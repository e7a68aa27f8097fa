//! The import, refresh and export dialogs, and the folding of an agent's copies under its row.

mod review;
mod sync;

use rolecall_tests::window::Window;
use rolecall_tests::{Sandbox, agent};

const SOURCE: &str = ".claude/agents/scout.md";
const INSTALLED: &str = ".openwaggle/agents/scout.md";
const SCOUTS: &str = ".agent-row[data-name=scout] .agent-name";

fn with_source() -> Sandbox {
    let sandbox = Sandbox::new();
    let lines = "tools: Read, Grep, Glob, Bash(git log:*)\nmaxTurns: 12\ncolor: red";
    sandbox.write(
        SOURCE,
        agent("scout", "Maps an unfamiliar part of the code", lines),
    );
    sandbox
}

fn imported() -> Sandbox {
    let sandbox = with_source();
    sandbox.ok(&["agents", "import", SOURCE, "--scope", "project"]);
    sandbox
}

#[test]
fn the_agents_of_other_tools_are_imported_together() {
    let sandbox = with_source();
    sandbox.write(
        ".cursor/agents/scout.md",
        agent("scout", "Has the same name", "readonly: true"),
    );
    sandbox.write(
        "~/.gemini/agents/mine.md",
        agent("mine", "Is not for the team", ""),
    );
    sandbox.write(".github/agents/README.md", "Copilot loads even this.");
    let window = Window::open(&sandbox);
    window.run_command("Import from other tools…");
    window.wait_for_texts(".review-list .badge", &["Blocked", "Blocked", "Ready"]);
    window.click("Rename clashes");
    window.wait_for_texts(".review-list .badge", &["Ready"; 3]);
    window.wait_for_texts(".review-authority .badge", &["Shell", "Read-only"]);
    window.wait_for_texts(
        ".review-fields .badge",
        &["Kept", "Kept", "Narrowed", "Limit lost", "Dropped", "Kept"],
    );
    window.wait_for_text("tools: [read, grep, find]");
    window.audit("convert-import");
    assert!(!sandbox.path(".openwaggle").exists());

    window.click("Import 3 agents");
    window.wait_for_none(".dialog");
    // The source has a shell that the import lacks, so it keeps a line of its own.
    window.wait_for_texts(SCOUTS, &["scout"; 2]);
    assert!(
        sandbox
            .read(INSTALLED)
            .contains("tools: [read, grep, find]\n")
    );
    assert!(
        sandbox
            .read(".openwaggle/agents/scout-2.md")
            .contains("sourceTool: cursor")
    );
    assert!(sandbox.path("~/.openwaggle/agents/mine.md").exists());
    assert!(!sandbox.path(".openwaggle/agents/mine.md").exists());
    let outside: i64 = sandbox
        .database()
        .query_row("SELECT count(*) FROM imported_source", [], |row| row.get(0))
        .unwrap();
    assert_eq!(outside, 1);
}

#[test]
fn one_agent_is_imported_with_a_chosen_name_and_tools() {
    let sandbox = with_source();
    let window = Window::open(&sandbox);
    window.select_agent("scout");
    window.click("More actions");
    window.click("Import…");
    window.fill("Name", "mapper");
    window.fill("Tools", "ls");
    window.wait_for_text("tools: [ls]");
    window.click("Import 1 agent");
    window.wait_for_texts(".preview-name", &["mapper"]);
    assert!(
        sandbox
            .read(".openwaggle/agents/mapper.md")
            .contains("tools: [ls]\n")
    );
    assert!(sandbox.read(".rolecall/lock.json").contains("\"ls\""));
}

#[test]
fn a_changed_source_gets_a_badge_and_a_refresh_that_asks_before_widening() {
    let sandbox = imported();
    let window = Window::open(&sandbox);
    window.select_agent("scout");
    sandbox.write(SOURCE, sandbox.read(SOURCE).replace("(git log:*)", ""));
    window.wait_for_text("Source changed");
    window.wait_for_text("Its source has changed");
    window.audit("convert-changed");

    window.click("Refresh…");
    window.wait_for_text("It would gain bash: “Allow wider”");
    window.wait_for(".dialog [type=submit]:disabled");
    window.audit("convert-refresh");
    window.click("Allow wider");
    window.click("Refresh 1 agent");
    window.wait_for_no_text("Source changed");
    assert!(
        sandbox
            .read(INSTALLED)
            .contains("tools: [read, grep, find, bash]\n")
    );
    assert_eq!(
        sandbox
            .ok(&["agents", "history", "scout"])
            .to_string()
            .matches("\"refresh\"")
            .count(),
        1
    );
}

#[test]
fn exports_are_previewed_and_fold_away_until_they_are_edited() {
    let sandbox = imported();
    let window = Window::open(&sandbox);
    window.select_agent("scout");
    window.click("More actions");
    window.click("Export…");
    window.wait_for(".dialog");
    ["Claude Code", "Codex", "Gemini CLI"]
        .iter()
        .for_each(|target| window.click(target));
    window.wait_for_texts(".review-list .badge", &["Blocked", "Ready", "Source"]);
    window.wait_for_texts(".review-authority .badge", &["Read-only", "Everything"]);
    window.audit("convert-export");
    assert!(!sandbox.path(".gemini").exists());

    window.click("Export 1 file");
    window.wait_for_texts(".relatives .count", &["Source", "Copy, up to date"]);
    window.wait_for_texts(SCOUTS, &["scout"; 2]);
    let exported = sandbox.read(".gemini/agents/scout.md");
    assert!(
        exported.contains("tools: [read_file, grep_search, glob]\n")
            && !sandbox.path(".codex").exists()
    );

    sandbox.write(".gemini/agents/scout.md", exported + "An edit.\n");
    window.wait_for_texts(".relatives .count", &["Source", "Copy, edited"]);
    window.wait_for_texts(SCOUTS, &["scout"; 3]);
}

#[test]
fn several_rows_are_imported_and_exported_together() {
    let sandbox = Sandbox::new();
    for name in ["abacus", "acrobat", "admiral"] {
        sandbox.write(
            &format!(".claude/agents/{name}.md"),
            agent(name, "Does one job well", ""),
        );
    }
    let window = Window::open(&sandbox);
    let choose_two = || {
        window.select_agent("abacus");
        window.press("Shift+Down");
        window.wait_for_text("2 agents selected");
    };
    let exists = |folder: &str| {
        ["abacus", "acrobat", "admiral"]
            .map(|name| sandbox.path(&format!("{folder}/{name}.md")).exists())
    };

    choose_two();
    window.click("Import…");
    window.click("Import 2 agents");
    window.wait_for_none(".dialog");
    assert_eq!(exists(".openwaggle/agents"), [true, true, false]);

    choose_two();
    window.click("Export…");
    window.click("Cursor");
    window.click("Export 2 files");
    window.wait_for_none(".dialog");
    assert_eq!(exists(".cursor/agents"), [true, true, false]);
}

#[test]
fn an_export_writes_the_model_that_is_chosen_for_a_tool() {
    let sandbox = Sandbox::new();
    sandbox.write(SOURCE, agent("scout", "Maps the code", "model: haiku"));
    let window = Window::open(&sandbox);
    window.select_agent("scout");
    window.run_command("Export…");
    window.wait_for(".review-targets");
    window.click("Codex");
    window.fill("Models", "haiku=codex:gpt-5.5");
    window.wait_for_text("model = \"gpt-5.5\"");
    window.click("Export 1 file");
    window.wait_for_none(".dialog");
    assert!(
        sandbox
            .read(".codex/agents/scout.toml")
            .contains("model = \"gpt-5.5\"")
    );
}
