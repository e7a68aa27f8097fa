//! One test for each known way in which a conversion widens an agent without a word.

use super::*;
use crate::definition::{AuthorizationMode, Capability};
use crate::foreign::settings::ToolSettings;
use crate::format::Tool::*;
use crate::semantics::Resource;

const ASK: Option<AuthorizationMode> = Some(AuthorizationMode::AskForApproval);

#[test]
fn a_list_filtered_down_to_nothing_stays_a_list() {
    for (tool, lines) in [
        (ClaudeCode, "tools: TodoWrite"),
        (ClaudeCode, "tools:"),
        (GithubCopilot, "tools: []"),
    ] {
        assert_eq!(tools(tool, lines), "", "{lines}");
    }
    assert_eq!(tools(Pi, "tools: []"), "");
    let mut draft = import(Pi, "tools: mem_save");
    draft.drop_references(Resource::Tool, &["mem_save".to_owned()]);
    assert!(crate::v1::write(&draft.definition).contains("\ntools: []\n"));
    for target in [ClaudeCode, GeminiCli, GithubCopilot] {
        assert!(
            export(target, "tools: [report_finding]")
                .text
                .contains("\ntools: []\n")
        );
    }
}

#[test]
fn codex_and_cursor_cannot_hold_a_tool_list() {
    let (codex, cursor) = (
        export(Codex, "tools: [read]"),
        export(Cursor, "tools: [read]"),
    );
    assert!(
        ["bash", "write"]
            .iter()
            .all(|tool| codex.gains.contains(&tool.to_string()))
    );
    assert!(codex.text.contains("sandbox_mode = \"read-only\"\n"));
    assert!(cursor.gains.contains(&"bash".into()) && !cursor.gains.contains(&"write".into()));
    assert!(cursor.text.contains("\nreadonly: true\n"));
    assert_eq!(
        export(Codex, "tools: [bash]").gains,
        ["starting other agents", "every MCP server"]
    );
    assert_eq!(export(Cursor, "skills: []").gains, ["every skill"]);
}

#[test]
fn read_only_modes_become_read_only_tools() {
    for (tool, lines) in [
        (Codex, "sandbox_mode = 'read-only'"),
        (Cursor, "readonly: true"),
        (ClaudeCode, "permissionMode: plan"),
    ] {
        assert_eq!(tools(tool, lines), "read grep find ls", "{lines}");
    }
    assert_eq!(
        tools(ClaudeCode, "permissionMode: plan\ntools: Read, Bash"),
        "read"
    );
    assert_eq!(
        import(Codex, "sandbox_mode = 'workspace-write'")
            .definition
            .authorization_mode,
        ASK
    );
}

#[test]
fn a_pattern_takes_its_tool_with_it() {
    let draft = import(
        ClaudeCode,
        "tools: Read, Bash(git:*), Edit (src/**), Agent(helper)",
    );
    assert_eq!(
        draft.definition,
        definition("tools: [read]\nskills: []\nmcpServers: []\nsessionCapabilities: []")
    );
    let rules = |rules| {
        tools(
            Opencode,
            &format!("permission: {{'*': deny, grep: allow, {rules}}}"),
        )
    };
    assert_eq!(
        rules("bash: {'git *': allow}, edit: {'*': allow, '*.lock': deny}"),
        "grep"
    );
    assert_eq!(rules("read: {'*': allow, 'secrets/*': ask}"), "grep");
    assert!(!tools(Opencode, "permission: {bash: {'git *': allow}}").contains("bash"));
}

#[test]
fn a_deny_list_becomes_an_allowlist() {
    assert_eq!(
        tools(ClaudeCode, "disallowedTools: Write, Edit, Bash"),
        "read grep find ls web_fetch web_search"
    );
    assert_eq!(
        tools(
            ClaudeCode,
            "tools: Read, PowerShell, Bash\ndisallowedTools: Bash(rm *)"
        ),
        "read"
    );
    assert_eq!(tools(ClaudeCode, "disallowedTools: '*'"), "");
    assert_eq!(
        tools(
            ClaudeCode,
            "tools: Read Write Edit Bash\ndisallowedTools: “Bash”, Write;Edit"
        ),
        "read"
    );
    assert_eq!(
        tools(Opencode, "permission: {bash: deny, 'web*': deny}"),
        "read grep find ls write edit"
    );
    assert_eq!(
        tools(Codex, "[features]\nshell_tool = false"),
        "write edit web_search"
    );
    let skills = import(Codex, "[[skills.config]]\nname = 'deploy'\nenabled = false")
        .definition
        .skills;
    assert_eq!(skills, Some(Vec::new()));
    assert_eq!(
        import(ClaudeCode, "disallowedTools: Skill")
            .definition
            .skills,
        Some(Vec::new())
    );
}

#[test]
fn opencode_starts_from_allow() {
    assert!(
        export(Opencode, "tools: [grep]")
            .text
            .starts_with("---\npermission:\n  \"*\": deny\n  grep: allow\n")
    );
    assert_eq!(tools(Opencode, "permission: {read: allow}"), "*");
    for lines in [
        "permission: {write: deny}",
        "tools: {write: false, edit: true}",
    ] {
        assert_eq!(
            tools(Opencode, lines),
            "read grep find ls bash web_fetch web_search",
            "{lines}"
        );
    }
}

#[test]
fn an_opencode_allow_is_a_grant_and_an_ask_is_a_limit() {
    let text = export(
        Opencode,
        "tools: [read, ls, bash]\nauthorizationMode: ask-for-approval",
    )
    .text;
    assert!(
        text.contains("    \"*\": allow\n    \"*.env\": ask\n    \"*.env.*\": ask\n")
            && text.contains("  bash: ask\n")
    );
    let inherits = export(Opencode, "tools: [grep, bash]");
    assert!(inherits.text.contains("  grep: allow\n  bash: ask\n") && inherits.gains.is_empty());
    let yolo = export(Opencode, "tools: [grep, bash]\nauthorizationMode: yolo");
    assert!(yolo.text.contains("  bash: allow\n") && yolo.gains.len() == 1);
    for lines in [
        "permission: {bash: ask}",
        "permission: {edit: {'*.lock': ask}}",
        "permission: {'git_*': ask}",
    ] {
        let Definition {
            authorization_mode,
            mcp_servers,
            ..
        } = import(Opencode, lines).definition;
        assert!(
            authorization_mode == ASK || mcp_servers == Some(Vec::new()),
            "{lines}"
        );
    }
}

#[test]
fn opencode_rules_keep_their_order() {
    assert_eq!(
        tools(Opencode, "permission: {'*': deny, bash: allow}"),
        "bash"
    );
    assert_eq!(tools(Opencode, "permission: {bash: allow, '*': deny}"), "");
    let json = r#"{"agent": {"a": {"prompt": "Go.", "permission": {"read": "allow", "bash": "allow", "*": "deny", "grep": "allow"}}}}"#;
    assert_eq!(
        import_text(Opencode, "opencode.json", json)
            .definition
            .tools
            .unwrap(),
        ["grep"]
    );
}

#[test]
fn a_group_is_exported_only_when_all_of_it_is_held() {
    assert_eq!(export(GithubCopilot, "tools: [write]").gains, ["edit"]);
    assert_eq!(export(GithubCopilot, "tools: [find]").gains, ["grep"]);
    assert_eq!(
        export(GithubCopilot, "tools: [web_fetch]").gains,
        ["web_search"]
    );
    assert_eq!(export(Opencode, "tools: [edit, bash]").gains, ["write"]);
    assert_eq!(export(Opencode, "tools: [read]").gains, ["ls"]);
    assert_eq!(export(ClaudeCode, "tools: [edit]").gains, ["write"]);
    assert!(
        export(GithubCopilot, "tools: [grep]")
            .text
            .contains("tools: [search/textSearch]\n")
    );
    assert!(
        export(GithubCopilot, "tools: [grep, find, write, edit]")
            .text
            .contains("tools: [search, edit]\n")
    );
    assert_eq!(
        tools(
            GithubCopilot,
            "tools: [execute/runTests, edit/createFile, read/problems]"
        ),
        ""
    );
}

#[test]
fn fields_that_grant_are_never_carried() {
    let lines = "tools: Grep\nmemory: user\npermissionMode: bypassPermissions\nmcpServers: [{db: {command: db}}]";
    let draft = import(ClaudeCode, lines);
    assert_eq!(
        draft.definition,
        import(ClaudeCode, "tools: Grep").definition
    );
    for key in ["memory", "permissionMode", "mcpServers"] {
        assert_eq!(fate(&draft.fields, key).disposition, Disposition::Dropped);
    }
    let codex = import(
        Codex,
        "sandbox_mode = 'danger-full-access'\napproval_policy = 'never'",
    );
    assert_eq!(codex.definition, definition(""));
    assert!(
        !export(ClaudeCode, "authorizationMode: yolo")
            .text
            .contains("permissionMode")
    );
}

#[test]
fn fields_that_guard_are_kept_or_reported() {
    let hooked = |matcher| {
        tools(
            ClaudeCode,
            &format!("tools: Read, Edit, Bash\nhooks: {{PreToolUse: [{{matcher: '{matcher}'}}]}}"),
        )
    };
    assert_eq!(
        [
            hooked("Bash"),
            hooked("^(Edit|Ba.*)$"),
            hooked(""),
            hooked("[A-Z]ash")
        ],
        ["read edit", "read", "", ""]
    );
    assert_eq!(
        import(ClaudeCode, "permissionMode: dontAsk")
            .definition
            .authorization_mode,
        ASK
    );
    assert_eq!(
        import(ClaudeCode, "isolation: worktree").definition,
        definition("workspace: new-worktree")
    );
    assert_eq!(
        tools(GithubCopilot, "tools: [read, agent]\nagents: [helper]"),
        "read"
    );
    let lost = [
        (ClaudeCode, "maxTurns: 3", "maxTurns"),
        (GeminiCli, "max_turns: 3", "$default"),
        (
            GithubCopilot,
            "disable-model-invocation: true",
            "disable-model-invocation",
        ),
        (Opencode, "disable: true", "disable"),
        (Opencode, "mode: primary", "mode"),
    ];
    for (tool, lines, key) in lost {
        assert_eq!(
            fate(&import(tool, lines).fields, key).effect,
            Some(Effect::Loosened),
            "{lines}"
        );
    }
    assert_eq!(
        fate(
            &export(GeminiCli, "workspace: new-worktree").fields,
            "workspace"
        )
        .effect,
        Some(Effect::Loosened)
    );
    assert_eq!(
        export(ClaudeCode, "authorizationMode: ask-for-approval").gains,
        ["acting without approval"]
    );
}

#[test]
fn skills_and_servers_mean_the_opposite_elsewhere() {
    let listed = import(
        ClaudeCode,
        "tools: Read\nskills: [deploy]\nmcpServers: [db]",
    )
    .definition;
    assert_eq!(
        listed,
        definition("tools: [read]\nskills: [deploy]\nmcpServers: []\nsessionCapabilities: []")
    );
    let named = import(ClaudeCode, "tools: Skill, Task").definition;
    assert_eq!(
        (named.skills, named.session_capabilities),
        (None, Some(vec![Capability::Spawn]))
    );
    let text = export(ClaudeCode, "skills: [deploy]\nmcpServers: [db]").text;
    assert!(
        !text.to_lowercase().contains("skill")
            && !text.contains("mcpServers")
            && text.contains("mcp__db__*]"),
        "{text}"
    );
}

#[test]
fn one_mcp_tool_never_becomes_its_server() {
    assert_eq!(
        tools(ClaudeCode, "tools: mcp__db__query, mcp__git, mcp__*"),
        "mcp__db__query mcp__git__*"
    );
    assert_eq!(
        tools(ClaudeCode, "tools: mcp__db\ndisallowedTools: mcp__db__drop"),
        ""
    );
    assert_eq!(tools(GithubCopilot, "tools: [db/query]"), "mcp__db__query");
    assert_eq!(
        tools(GeminiCli, "tools: [mcp_db_run_query, mcp_db]"),
        "mcp__db__run_query"
    );
    let lines = "tools: [mcp__my_db__*, mcp__git__log, mcp__edit__*]";
    assert!(
        export(GeminiCli, lines)
            .text
            .contains("tools: [mcp_git_log, mcp_edit_*]\n")
    );
    assert!(
        export(GithubCopilot, lines)
            .text
            .contains("tools: [my_db/*, git/log]\n")
    );
    assert!(!export(Opencode, lines).text.contains("git"));
    assert!(
        export(ClaudeCode, "tools: [mcp__git__log]\nmcpServers: [db]")
            .text
            .contains("tools: []\n")
    );
}

#[test]
fn no_description_can_make_a_target_misread_its_header() {
    let description = "'Checks' a: b ----- c #d\nreadonly: false\ntools: Bash";
    let source = Definition {
        description: description.into(),
        ..definition("tools: [grep]")
    };
    for target in [ClaudeCode, Cursor, GeminiCli, GithubCopilot, Opencode] {
        let text = export::export(&source, "scout", target).text;
        let header = text.split("---").nth(1).unwrap();
        assert!(
            header
                .trim_end()
                .lines()
                .last()
                .unwrap()
                .starts_with("description: "),
            "{text}"
        );
        assert!(
            serde_yaml::from_str::<serde_json::Value>(header).unwrap()["description"]
                .as_str()
                .unwrap()
                .ends_with("Bash")
        );
        let summary = foreign::summarize(target, "scout.md", &text).remove(0);
        assert_eq!(
            (summary.access.as_str(), summary.diagnostics),
            ("read-only", Vec::new()),
            "{text}"
        );
    }
}

#[test]
fn a_misspelt_restriction_counts_or_blocks() {
    assert_eq!(tools(ClaudeCode, "allowed-tools: Read"), "read");
    assert_eq!(
        tools(
            GithubCopilot,
            "tools: [read, execute]\ndisallowed_tools: [Bash]"
        ),
        "read"
    );
    assert_eq!(tools(Cursor, "read_only: true"), "read grep find ls");
    assert_eq!(tools(Opencode, "tools: Read, Grep"), "read grep");
    assert_eq!(
        tools(Opencode, "permissions: {'*': deny, glob: allow}"),
        "find"
    );
    assert_eq!(
        tools(
            Opencode,
            "permission: {'*': deny, glob: allow, webfetch: allow, web_fetch: deny}"
        ),
        "find"
    );
    let fenced = import_text(
        GithubCopilot,
        "a.agent.md",
        "```chatagent\n---\ntools: [read]\n---\nGo.\n```",
    );
    assert_eq!(fenced.problems().count(), 1);
    let mut unclear = import(Opencode, "permissions: [{action: bash, effect: deny}]");
    assert_eq!(unclear.problems().count(), 1);
    unclear.choose_tools(&["read".into()]);
    assert_eq!(unclear.problems().count(), 0);
}

#[test]
fn the_limits_of_v1_hold_in_any_tools_file() {
    let limits = "skills: []\nmcpServers: []\nsessionCapabilities: []\n\
                  authorizationMode: ask-for-approval\nworkspace: new-worktree";
    for tool in [Tool::ClaudeCode, Tool::GithubCopilot, Tool::Pi] {
        assert_eq!(
            import(tool, limits).definition,
            definition(limits),
            "{tool}"
        );
    }
    assert_eq!(
        import(Tool::Pi, "mcpServers: [db]").definition.mcp_servers,
        Some(Vec::new())
    );
    assert_eq!(
        fate(&import(Tool::Pi, "timeout: 500").fields, "timeout").effect,
        Some(Effect::Loosened)
    );
}

#[test]
fn a_claude_export_warns_of_the_other_tools_that_load_it() {
    let Export { text, fields, .. } = export(ClaudeCode, "mcpServers: []");
    assert!(fate(&fields, "tools").detail.contains("Cursor and Copilot"));
    assert!(
        text.contains("\ntools: [") && !text.contains("disallowedTools"),
        "VS Code ignores a deny list"
    );
}

#[test]
fn limits_that_are_set_in_another_file_come_along() {
    let under = |tool, lines: &str, settings: &str| {
        let text = format!("---\nname: scout\n{lines}\n---\nGo.\n");
        let mut agent = foreign::read(tool, "scout.md", &text).remove(0).unwrap();
        let overrides = ToolSettings::parse(Some(settings)).overrides(&agent, false);
        agent.apply_overrides("settings".as_ref(), overrides);
        Draft::from_agent(&agent.into())
    };
    let tools = |tool, lines: &str, settings: &str| {
        under(tool, lines, settings)
            .definition
            .tools
            .map(|it| it.join(" "))
    };
    let global = r#"{"permission": {"*": "deny", "grep": "allow"}, /* why */}"#;
    assert_eq!(tools(Opencode, "", global).unwrap(), "grep");
    assert_eq!(
        tools(Opencode, "permission: {bash: allow}", global).unwrap(),
        "grep bash"
    );
    assert_eq!(
        tools(
            Opencode,
            "tools: {write: true}",
            r#"{"tools": {"write": false}}"#
        ),
        None
    );
    let namesake = r#"{"agent": {"scout": {"permission": {"*": "deny", "glob": "allow"}}}}"#;
    assert_eq!(tools(Opencode, "", namesake).unwrap(), "find");
    assert_eq!(
        tools(Opencode, "", &namesake.replace("scout", "other")),
        None
    );
    let overrides = r#"{"agents": {"overrides": {"scout": {"tools": ["glob"]}}}}"#;
    assert_eq!(tools(GeminiCli, "", overrides).unwrap(), "find");
    assert_eq!(
        under(Opencode, "", "{\"permission\": ").problems().count(),
        1
    );
}

#[test]
fn a_built_in_name_is_a_gain() {
    for (target, name) in [
        (Opencode, "plan"),
        (GithubCopilot, "code-review"),
        (Cursor, "explore"),
    ] {
        assert_eq!(
            export::export(&definition(""), name, target).gains.len(),
            1,
            "{target}"
        );
    }
    assert_eq!(
        export::target_name("a.b", GeminiCli).as_deref(),
        Some("a-b")
    );
}

#[test]
fn references_and_secrets_stay_inert() {
    let json = r#"{"agent": {"a": {"prompt": "A {file:x.txt} {env:TOKEN}", "options": {"apiKey": "s3cret"}}}}"#;
    let mut agent = foreign::read(Opencode, "opencode.json", json)
        .remove(0)
        .unwrap();
    let adapter = Opencode.adapter();
    assert_eq!(adapter.includes(&agent), ["x.txt"]);
    adapter
        .include(&mut agent, &["{file:/etc/passwd}"])
        .unwrap();
    let draft = Draft::from_agent(&agent.into());
    assert_eq!(
        draft.definition.instructions,
        "A {file:/etc/passwd} {env:TOKEN}"
    );
    let claude = import(
        ClaudeCode,
        "tools: Bash(curl -u s3cret)\nmcpServers: [{a: {env: {K: s3cret}}}]",
    );
    assert!(!format!("{draft:?}{claude:?}").contains("s3cret"));

    let live = Definition {
        instructions: "Use ${HOME}, #file:.env and {{homedir}}.".into(),
        ..definition("")
    };
    assert!(
        export::export(&live, "a", GeminiCli)
            .text
            .contains("Use $HOME, #file:")
    );
    assert!(
        export::export(&live, "a", GithubCopilot)
            .text
            .contains("# file:.env and {{ homedir }}.")
    );
}
