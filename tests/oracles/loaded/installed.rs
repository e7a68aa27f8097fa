//! Two commands take an agent from a repository to the real tools.

use rolecall_tests::git_server::GitServer;
use rolecall_tests::{Sandbox, agent};

use super::offer::Tool;

#[test]
fn an_agent_of_a_collection_is_offered_after_two_commands() {
    let server = GitServer::start(&[
        (
            "design/designer.md",
            &agent(
                "UI Designer",
                "Draws MARKED screens",
                "color: blue\nemoji: x",
            ),
        ),
        (
            "agents/porter.agent.md",
            "---\nname: The Porter\ndescription: Ports MARKED code\n---\nPort it.\n",
        ),
        (
            "design/unwanted.md",
            &agent("unwanted", "Stays in the collection", ""),
        ),
    ]);
    let mut sandbox = Sandbox::new();
    sandbox.git(&["init"]);
    sandbox.ok(&["collections", "add", &server.url(), "--name", "team"]);
    sandbox.ok(&[
        "install",
        "team/ui-designer",
        "team/porter",
        "--to",
        "claude-code,codex,opencode",
    ]);

    for (tool, designer) in [
        (Tool::ClaudeCode, "UI Designer"),
        (Tool::Codex, "ui-designer"),
        (Tool::Opencode, "ui-designer"),
    ] {
        let connected = tool.connect(&mut sandbox);
        if tool == Tool::Codex {
            // It loads a project's roles once the user has answered its question about trust.
            let (settings, project) = ("~/.codex/config.toml", sandbox.project().display());
            let trust = format!("\n[projects.'{project}']\ntrust_level = 'trusted'\n");
            sandbox.write(settings, sandbox.read(settings) + &trust);
        }
        let offered = connected.request(&sandbox, sandbox.project()).agents;
        let is_offered = |name: &str| offered.get(name).is_some_and(|it| it.contains("MARKED"));
        assert!(
            is_offered(designer) && is_offered("porter"),
            "{tool:?}: {offered:#?}"
        );
        assert!(!offered.contains_key("unwanted"), "{tool:?}");
    }
}
