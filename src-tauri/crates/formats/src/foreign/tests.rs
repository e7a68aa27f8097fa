use super::*;
use crate::format::Tool::*;

fn markdown(tool: Tool, header: &str) -> Summary {
    let text = format!("---\nname: scout\ndescription: Looks around.\n{header}\n---\nLook.\n");
    summarize(tool, "scout.md", &text).remove(0)
}

fn problems(summary: &Summary) -> Vec<String> {
    assert!(
        summary
            .diagnostics
            .iter()
            .all(|problem| problem.hint.is_some()),
        "{summary:?}"
    );
    summary
        .diagnostics
        .iter()
        .map(|it| format!("{}:{} {}", it.line, it.column, it.code))
        .collect()
}

#[test]
fn access_is_what_the_file_can_do_in_its_own_tool() {
    use Access::*;
    let cases = [
        (ClaudeCode, "", Everything),
        (ClaudeCode, "tools:", None),
        (ClaudeCode, "tools: []", None),
        (ClaudeCode, "tools: {Bash: true}", None),
        (ClaudeCode, "tools: Read, '*'", ReadOnly),
        (ClaudeCode, "tools: [Read, '*']", Everything),
        (ClaudeCode, "tools: Read Grep", ReadOnly),
        (ClaudeCode, "tools: Read, Bash(git diff:*)", Shell),
        (ClaudeCode, "tools: Read, Monitor", Shell),
        (ClaudeCode, "tools: Read\nmemory: project", Edits),
        (ClaudeCode, "tools: Read, mcp__db__query", Edits),
        (
            ClaudeCode,
            "tools: Read, mcp__db__query\ndisallowedTools: mcp__db",
            ReadOnly,
        ),
        (
            ClaudeCode,
            "tools: Read, Bash\ndisallowedTools: Bash(rm *)",
            ReadOnly,
        ),
        (ClaudeCode, "disallowedTools: Write, Edit, Bash", Shell),
        (ClaudeCode, "tools: Read, Agent", Shell),
        (ClaudeCode, "tools: Read, TodoWrite", ReadOnly),
        (GeminiCli, "tools: [read_file, mcp_*]", Edits),
        (
            GithubCopilot,
            "tools: [read, agent]\nagents: [builder]",
            Shell,
        ),
        (GithubCopilot, "tools: [read, agent]\nagents: []", ReadOnly),
        (GithubCopilot, "tools: [read, deploy]", Everything),
        (Opencode, "permission: {'*': deny, task: allow}", Shell),
        (Opencode, "permission: {bash: deny, edit: deny}", Shell),
        (
            ClaudeCode,
            "disallowedTools: Bash PowerShell Monitor Agent Workflow",
            Edits,
        ),
        (ClaudeCode, "disallowedTools: '*'", Everything),
        (ClaudeCode, "permissionMode: plan", Everything),
        (ClaudeCode, "allowed-tools: Read", Everything),
        (ClaudeCode, "color: a --- b\ntools: Read", Everything),
        (Cursor, "readonly: True", ReadOnly),
        (Cursor, "readonly: \"true\"", Everything),
        (Cursor, "readonly: true # always", Everything),
        (
            Cursor,
            "readonly: true\nnote: |\n  readonly: false",
            Everything,
        ),
        (Cursor, "readonly: true\nnote: [unclosed", ReadOnly),
        (Cursor, "tools: read", Everything),
        (GeminiCli, "tools: [read_file, replace]", Edits),
        (GeminiCli, "tools: ['*']", Everything),
        (
            GeminiCli,
            "tools: []\nmcp_servers: {db: {command: db}}",
            Edits,
        ),
        (GithubCopilot, "tools: []", None),
        (
            GithubCopilot,
            "tools: [READ, search/codebase, web/githubRepo]",
            ReadOnly,
        ),
        (GithubCopilot, "tools: read, edit/createFile", Edits),
        (GithubCopilot, "tools: [vscode/runCommand]", Shell),
        (Opencode, "permission: {read: allow}", Everything),
        (Opencode, "permission: deny", None),
        (Opencode, "permission: {'*': deny, read: allow}", ReadOnly),
        (Opencode, "permission: {read: allow, '*': deny}", None),
        (
            Opencode,
            "mode: subagent\npermission: {bash: deny, write: deny}",
            Edits,
        ),
        (
            Opencode,
            "permission: {task: deny, edit: deny, bash: {'*': deny, 'git *': allow}}",
            Shell,
        ),
        (
            Opencode,
            "tools: {task: false, bash: false, write: false, edit: true}",
            Edits,
        ),
        (
            Opencode,
            "tools: {task: false, bash: false, edit: true, write: false}",
            ReadOnly,
        ),
        (
            Opencode,
            "tools: {task: false, bash: false, edit: false}\npermission: {bash: ask}",
            Shell,
        ),
        (Opencode, "permissions: {bash: deny}", Everything),
        (Pi, "tools: []", Everything),
        (Pi, "tools: [{'*': false}, read, mem_save]", Everything),
        (Pi, "tools: [{'*': false}, read]", ReadOnly),
    ];
    for (tool, header, access) in cases {
        let summary = markdown(tool, header);
        assert_eq!(
            (summary.access, summary.is_valid()),
            (access, true),
            "{tool}: {header}"
        );
    }
}

#[test]
fn what_a_tool_would_refuse_or_ignore_is_a_warning_at_its_place() {
    let cases = [
        (
            ClaudeCode,
            "tools: Read, Bash(git:*)",
            "4:14 unenforced-restriction",
        ),
        (ClaudeCode, "tools: Read, LS", "4:14 ignored-tool"),
        (
            ClaudeCode,
            "disalowed_tools: Bash",
            "4:1 unenforced-restriction",
        ),
        (
            ClaudeCode,
            "disallowedTools: Edit, Bash",
            "4:24 unenforced-restriction",
        ),
        (Cursor, "readonly: yes", "4:1 unenforced-restriction"),
        (GeminiCli, "mcpServers: {}", "4:1 refused-by-tool"),
        (GeminiCli, "tools: read_file, glob", "4:1 refused-by-tool"),
        (
            GeminiCli,
            "tools: [glob, save_memory]",
            "4:15 refused-by-tool",
        ),
        (
            GeminiCli,
            "---\nRun ${query} in ${HOME}.",
            "5:17 fails-to-start",
        ),
        (Opencode, "color: blue", "4:1 refused-by-tool"),
        (
            Opencode,
            "permission:\n  write: deny",
            "5:3 unenforced-restriction",
        ),
    ];
    for (tool, header, expected) in cases {
        assert_eq!(
            problems(&markdown(tool, header)),
            [expected],
            "{tool}: {header}"
        );
    }
}

#[test]
fn each_tool_names_an_agent_in_its_own_way() {
    let name = |tool, path, header| {
        summarize(tool, path, &format!("---\n{header}\n---\nGo."))
            .remove(0)
            .name
    };
    assert_eq!(name(ClaudeCode, "a/file.md", "name: Declared"), "Declared");
    assert_eq!(
        name(GithubCopilot, "a/file.agent.md", "name: A Label"),
        "file"
    );
    assert_eq!(name(Cursor, "my  odd_file.mdc", ""), "my-odd-file");
    assert_eq!(name(Opencode, "api/tester.md", ""), "api/tester");
}

#[test]
fn notes_are_an_agent_only_where_the_tool_loads_them() {
    let notes = |tool| summarize(tool, "README.md", "# Notes\n").remove(0);
    let (skipped, loaded) = (notes(ClaudeCode), notes(Opencode));
    assert_eq!((skipped.claims_name, skipped.is_valid()), (false, false));
    assert_eq!(
        (loaded.claims_name, loaded.is_valid(), loaded.access),
        (true, true, Access::Everything)
    );
    assert_eq!(
        [problems(&skipped), problems(&loaded)],
        [["1:1 missing-frontmatter"]; 2]
    );
}

#[test]
fn a_codex_sandbox_is_reported_and_not_counted() {
    let role = "name = 'a'\ndescription = 'b'\ndeveloper_instructions = 'c'\n";
    let sandboxed = summarize(
        Codex,
        "a.toml",
        &format!("{role}sandbox_mode = 'read-only'"),
    )
    .remove(0);
    assert_eq!(
        (sandboxed.access, problems(&sandboxed)),
        (
            Access::Everything,
            vec!["4:1 unenforced-restriction".into()]
        )
    );
    let no_shell = summarize(
        Codex,
        "a.toml",
        &format!("{role}[features]\nshell_tool = false"),
    )
    .remove(0);
    assert_eq!(
        (no_shell.access, no_shell.diagnostics),
        (Access::Edits, Vec::new())
    );
}

#[test]
fn broken_toml_keeps_its_name() {
    let summary = summarize(
        Codex,
        "file.toml",
        "name = 'finder'\ndescription = \"old_\\w\"\n",
    )
    .remove(0);
    assert_eq!(
        (summary.name.as_str(), problems(&summary)),
        ("finder", vec!["2:21 toml-syntax".into()])
    );
}

#[test]
fn configurations_hold_one_definition_an_entry() {
    let names = |summaries: Vec<Summary>| {
        summaries
            .into_iter()
            .map(|it| (it.name, it.access))
            .collect::<Vec<_>>()
    };
    let toml = "model = 'x'\n[agents]\nmax_depth = 2\n[agents.b]\ndescription = 'B'\n[agents.a]\ndescription = 'A'";
    let open = |name: &str| (name.to_owned(), Access::Everything);
    assert_eq!(
        names(summarize(Codex, "config.toml", toml)),
        [open("b"), open("a")]
    );
    assert_eq!(summarize(Codex, "config.toml", "model = 'x'"), []);

    let json = r#"{ // mine
        "agent": {"a": {"prompt": "Go"}, "b": {"permission": {"*": "deny", "grep": "allow"},}, "c": 1}}"#;
    let expected = [
        open("a"),
        ("b".into(), Access::ReadOnly),
        ("c".into(), Access::None),
    ];
    assert_eq!(names(summarize(Opencode, "opencode.jsonc", json)), expected);
    assert_eq!(
        problems(&summarize(Opencode, "opencode.json", "{\n\"agent\": ]}")[0]),
        ["2:10 json-syntax"]
    );
}
