//! What `validate` and `import` say of other tools' files: their keys, values, limits and references.

use rolecall_tests::{Sandbox, agent, column};
use serde_json::{Value, json};

fn header(extra: &str) -> String {
    agent("ab", "Does the job very well", extra)
}

fn role(extra: &str) -> String {
    format!("name = 'ab'\ndescription = 'Does the job'\ndeveloper_instructions = 'Go.'\n{extra}")
}

fn validate(sandbox: &Sandbox, paths: &[&str]) -> Value {
    let run = sandbox.json(&[&["agents", "validate"], paths].concat());
    run.result(run.code.unwrap())
}

/// Each case is a file, the codes that it draws, and words of the first message or its hint.
#[track_caller]
fn check(path: &str, cases: &[(String, &str, &str)]) {
    let sandbox = Sandbox::new();
    for (text, codes, words) in cases {
        sandbox.write(path, text);
        let found = &validate(&sandbox, &[])["diagnostics"];
        assert_eq!(
            column(found, "code"),
            json!(Vec::from_iter(codes.split_whitespace())),
            "{text}\n{found}"
        );
        assert!(found[0].to_string().contains(words), "{text}\n{found}");
    }
}

#[test]
fn claude_code() {
    check(
        ".claude/agents/a.md",
        &[
            (
                header("emoji: 🙂\ncolor: '#fff'\nmodel: opus[1m]\neffort: 3\nskills: [simplify]"),
                "",
                "",
            ),
            (
                format!("\n{}", header("")),
                "refused-by-tool",
                "does not begin with",
            ),
            (agent("a", "Does: this", ""), "recovered-yaml", "quote"),
            (
                agent("a", "Does this\nand more", ""),
                "recovered-yaml refused-by-tool",
                "text block",
            ),
            (
                agent("a", "Before --- after", ""),
                "ignored-by-tool",
                "from this `---` on",
            ),
            (
                agent("a", "Closes ticket #12 at once", ""),
                "cut-description",
                "comment",
            ),
            (agent("a", "Closes tickets # a note", ""), "", ""),
            (header("maxTurns: many"), "ignored-by-tool", "whole number"),
            (header("max_turns: 5"), "ignored-by-tool", "`maxTurns`"),
            (header("effort: extreme"), "ignored-by-tool", "one of low"),
            (header("model: sonet"), "fails-to-start", "`sonnet`"),
            (
                header("tools: read"),
                "fails-to-start ignored-tool",
                "none of the listed tools",
            ),
            (
                header("permissionMode: plan"),
                "unenforced-restriction",
                "under `tools`",
            ),
            (
                header("skills: [house-style]"),
                "dangling-reference",
                "house-style",
            ),
        ],
    );
}

#[test]
fn codex() {
    check(
        ".codex/agents/a.toml",
        &[
            (
                role("nickname_candidates = ['Skipper']\nmodel_verbosity = 'low'"),
                "",
                "",
            ),
            (
                role("short-description = 'Fares'"),
                "refused-by-tool",
                "`short-description`",
            ),
            (
                role("tools = ['read']"),
                "refused-by-tool",
                "cannot list its tools",
            ),
            (role("model = 5"), "refused-by-tool", "not text"),
            (
                role("nickname_candidates = ['a', 'a']"),
                "refused-by-tool",
                "nickname",
            ),
            (
                role("[mcp_servers.db]\nstartup_timeout_sec = 5"),
                "refused-by-tool",
                "`command` or `url`",
            ),
            (
                role("").replace("developer_", ""),
                "refused-by-tool",
                "rename this key",
            ),
        ],
    );
}

#[test]
fn gemini_cli() {
    check(
        ".gemini/agents/a.md",
        &[
            (
                header("tools: [mcp_db_query, 'mcp_*']\nmax_turns: 5") + "It is ${today}.",
                "",
                "",
            ),
            (header("max_turns: '5'"), "refused-by-tool", "whole number"),
            (
                header("tools: [mcp__db__query]"),
                "refused-by-tool",
                "single underscores",
            ),
            (
                agent("a", "Does: this", ""),
                "recovered-yaml refused-by-tool",
                "quote",
            ),
            (
                header("") + "Run `ls ${DIR}`.",
                "fails-to-start",
                "write `$DIR`",
            ),
        ],
    );
}

#[test]
fn opencode() {
    check(
        ".opencode/agents/a.md",
        &[
            (
                header("model: anthropic/claude-sonnet-5\nsteps: 5\ntemperature: 0.1"),
                "",
                "",
            ),
            (header("model: inherit"), "fails-to-start", "provider/id"),
            (header("steps: 0"), "refused-by-tool", "whole number"),
            (
                header("disabled: true"),
                "ignored-by-tool",
                "`disable: true`",
            ),
            (
                format!("<!-- Generated -->\n{}", header("")),
                "missing-frontmatter",
                "line 1 hides",
            ),
        ],
    );
    let entry = json!({"agent": {"a": {"prompt": "{file:./gone.txt}"}}});
    check(
        "opencode.json",
        &[(entry.to_string(), "dangling-reference", "gone.txt")],
    );
}

#[test]
fn cursor_and_pi_style() {
    check(
        ".cursor/agents/a.md",
        &[
            (agent("a", "Closes ticket #12 at once", ""), "", ""),
            (
                agent("a", ">-\n  Does the job", ""),
                "ignored-by-tool",
                "that one line",
            ),
        ],
    );
    check(
        ".openwaggle/agents/a.md",
        &[(header("tools: []"), "empty-tools", "every tool")],
    );
}

#[test]
fn copilot_handoffs_may_name_a_label_a_file_or_a_built_in() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".github/agents/checker.agent.md",
        agent("'Bus: Checker'", "Checks", "") + &"x".repeat(30_000),
    );
    let handoffs = ["Bus: Checker", "checker", "agent", "printer"]
        .map(|name| json!({"label": "Next", "agent": name}));
    sandbox.write(
        ".github/agents/planner.agent.md",
        header(&format!("handoffs: {}", json!(handoffs))),
    );

    let found = &validate(&sandbox, &[])["diagnostics"];
    assert_eq!(
        column(found, "code"),
        json!(["over-size-limit", "dangling-reference"])
    );
    assert!(found[1]["message"].as_str().unwrap().contains("`printer`"));
}

#[test]
fn a_mode_that_a_parent_overrides_does_not_make_a_label() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".claude/agents/a.md",
        header("tools: Read, Write\npermissionMode: plan"),
    );
    let rows = sandbox.ok(&["agents", "list", "--all", "scope:project"]);
    assert_eq!(column(&rows, "access"), json!(["edits"]));
}

#[test]
fn a_file_of_antigravity_or_kimi_is_explained_as_theirs() {
    check(
        ".agents/agents/a.md",
        &[
            (
                header("mainAgent: true\ncommandExecutionPolicy: sandbox"),
                "unknown-field",
                "an agent for Antigravity",
            ),
            (
                header("disallowedTools: [Bash]"),
                "unknown-field",
                "an agent for Kimi Code",
            ),
        ],
    );
}

#[test]
fn files_outside_any_tools_folder_get_their_own_tools_reader() {
    let sandbox = Sandbox::new();
    sandbox.write("plugins/bakery/.claude-plugin/plugin.json", "{}");
    sandbox.write(
        "plugins/bakery/agents/plain.md",
        agent("Plain One", "Bakes", ""),
    );
    sandbox.write(
        "mixed/claude.md",
        header("tools: Read, Bash\nmodel: sonnet"),
    );
    sandbox.write("mixed/cursor.md", header("readonly: true\nmodel: fast"));
    sandbox.write(
        "mixed/opencode.md",
        header("mode: subagent\ntools: {bash: false}"),
    );
    sandbox.write("mixed/README.md", "# Agents\n");

    for (path, checked) in [
        ("plugins/bakery/agents", 1),
        ("mixed", 3),
        ("mixed/claude.md", 1),
    ] {
        let report = validate(&sandbox, &[path]);
        assert_eq!(
            json!([report["checked"], report["diagnostics"]]),
            json!([checked, []]),
            "{path}"
        );
    }
    for tool in ["cursor", "opencode"] {
        let plan = sandbox.ok(&[
            "agents",
            "import",
            &format!("mixed/{tool}.md"),
            "--scope",
            "project",
            "--dry-run",
        ]);
        assert!(
            plan.to_string()
                .contains(&format!(r#""sourceTool":"{tool}""#)),
            "{plan}"
        );
    }
}

#[test]
fn a_folder_import_names_and_leaves_out_what_is_no_agent() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "kit/team/reviewer.md",
        agent("reviewer", "Reviews a change", "tools: Read"),
    );
    sandbox.write("kit/commands/ship.md", agent("ship", "Ships it", ""));
    sandbox.write(
        "kit/fix.md",
        "---\ndescription: Fixes an issue\nargument-hint: NUMBER\n---\nFix $ARGUMENTS.\n",
    );
    sandbox.write(
        "kit/news.md",
        "---\ntitle: News\ndescription: What is new\ndate: 2026-05-01\n---\nHello.\n",
    );

    let result = sandbox.ok(&["agents", "import", "kit", "--scope", "project"]);
    assert_eq!(column(&result["items"], "name"), json!(["reviewer"]));
    assert_eq!(
        column(&result["skipped"], "reason"),
        json!([
            "it is a slash command",
            "it is a slash command",
            "it is a page of documentation or a post"
        ])
    );
}

#[test]
fn an_import_keeps_the_model_the_skill_and_the_link_and_names_what_is_dead() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".agents/skills/house-style/SKILL.md",
        agent("house-style", "Our wording", ""),
    );
    sandbox.write(".claude/lists/labels.md", "Labels");
    let body = "See [the list](../lists/labels.md#top), [an example](gone.md) and ${CLAUDE_PLUGIN_ROOT}/run.sh.";
    sandbox.write(
        ".claude/agents/ab.md",
        header("tools: Read\nmodel: haiku\nskills: [house-style]") + body,
    );

    let result = sandbox.ok(&[
        "agents",
        "import",
        ".claude/agents/ab.md",
        "--scope",
        "project",
    ]);
    assert!(result.to_string().contains("variable-unset"), "{result}");
    let text = sandbox.read(".openwaggle/agents/ab.md");
    for kept in [
        "model: anthropic/claude-haiku-",
        "skills: [house-style]",
        "(../../.claude/lists/labels.md#top)",
        "(gone.md)",
    ] {
        assert!(text.contains(kept), "{text}");
    }
}

#[test]
fn a_workflow_in_a_subfolder_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".rolecall/workflows/team/scan.yaml",
        "name: scan\ndescription: Scans\nsteps: [code-reviewer]\n",
    );
    let listed = sandbox.ok(&["workflows", "list"]).to_string();
    assert!(listed.contains("in a subfolder"), "{listed}");
}

#[test]
fn only_a_near_miss_of_a_claude_code_tool_is_reported() {
    let miss = |lines, hint| (header(lines), "ignored-tool", hint);
    check(
        ".claude/agents/a.md",
        &[
            miss("tools: Read, Grpe, Bash", "did you mean `Grep`?"),
            miss("tools: [Read, Web_Fetch]", "did you mean `WebFetch`?"),
            miss("disallowedTools: Wirte", "did you mean `Write`?"),
            miss("tools: Read, ls", "remove it"),
            (
                header("tools: Read, Task, TodoWrite, TaskList, BashOutput, SendMessage"),
                "",
                "",
            ),
        ],
    );
}
