//! The views filled with public agent files, which are kept outside the repository.

use rolecall_tests::window::Window;
use rolecall_tests::{Sandbox, shared};

const FOLDERS: [(&str, &str, &str); 7] = [
    ("claude-code", ".claude/agents", "Claude Code"),
    ("codex", ".codex/agents", "Codex"),
    ("cursor", ".cursor/agents", "Cursor"),
    ("gemini-cli", ".gemini/agents", "Gemini CLI"),
    ("github-copilot", ".github/agents", "GitHub Copilot"),
    ("opencode", ".opencode/agents", "OpenCode"),
    ("pi", ".pi/agents", "Pi"),
];

#[test]
fn every_public_file_is_listed_and_the_views_hold_them() {
    let Some(shared) = shared() else { return };
    let sandbox = Sandbox::new();
    let counts =
        FOLDERS.map(|(tool, folder, _)| sandbox.copy_in(&shared.join("corpus").join(tool), folder).len());
    let window = Window::open(&sandbox);
    for ((_, _, title), count) in FOLDERS.iter().zip(counts) {
        window.click(title);
        window.wait_for_texts(".list-summary", &[&format!("{count} agents")]);
    }

    window.click("All agents");
    window.fill("Search agents", "slow sql queries");
    window.wait_for(".agent-description mark");
    window.wait_for(".markdown p");
    window.audit("corpus-library");

    window.click("Problems");
    window.wait_for(".problems h3");
    window.audit("corpus-problems");

    window.run_command("Import from other tools");
    window.wait_for(".review-detail");
    window.audit("corpus-import");
}
