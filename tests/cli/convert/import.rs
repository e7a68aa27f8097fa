use rolecall_tests::{Sandbox, agent};
use serde_json::{Value, json};

use super::{INSTALLED, SOURCE, imported, statuses};

fn import(sandbox: &Sandbox, path: &str, options: &[&str]) -> rolecall_tests::Run {
    sandbox.json(&[&["agents", "import", path, "--scope", "project"], options].concat())
}

fn plan(sandbox: &Sandbox, path: &str, options: &[&str]) -> Value {
    import(sandbox, path, &[options, &["--dry-run"]].concat()).result(0)["plan"].clone()
}

#[test]
fn a_dry_run_plans_and_an_import_writes_that_plan() {
    let sandbox = Sandbox::new();
    sandbox.write(
        SOURCE,
        agent(
            "Scout Two",
            "Looks around",
            "tools: Read, WebFetch, mcp__gone__x\nmodel: claude-none-1\ncolor: red",
        ),
    );
    let plan = plan(&sandbox, SOURCE, &[]);
    assert_eq!(
        [&plan["status"], &plan["sourceTool"], &plan["sourcePath"]],
        ["ready", "claude-code", SOURCE]
    );
    let fates: Vec<_> = plan["fields"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", it["sourceField"], it["disposition"]).replace('"', ""))
        .collect();
    assert_eq!(
        fates,
        [
            "name mapped",
            "description mapped",
            "tools mapped",
            "model dropped",
            "color dropped",
            "$body mapped"
        ]
    );
    assert!(plan["warnings"][0].as_str().unwrap().contains("web_fetch"));
    assert!(!sandbox.path(".openwaggle").exists());

    let written = import(&sandbox, SOURCE, &[]).result(0);
    let explained = sandbox.ok(&["agents", "explain", "scout-two"]);
    assert_eq!(
        [&written["operation"], &written["contentDigest"]],
        [&json!("import-apply"), &explained["fileDigest"]]
    );
    assert_eq!(
        json!([
            explained["tools"],
            explained["skills"],
            explained["mcpServers"]
        ]),
        json!([["read", "web_fetch"], [], []])
    );
    assert_eq!(
        explained["import"]["baselineDigest"],
        plan["document"]["import"]["baselineDigest"]
    );
}

#[test]
fn digests_are_openwaggles() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "demo.md",
        "---\nname: demo\ndescription: Demo role\ntools: read, grep\n---\n\nDo it.\n",
    );
    for from in ["auto", "openwaggle", "pi"] {
        let origin = &plan(&sandbox, "demo.md", &["--from", from])["document"]["import"];
        assert_eq!(origin["sourceTool"], "openwaggle");
        assert_eq!(
            origin["baselineDigest"],
            "04234ecd27955a220adad07ff8c84914cdd78b572b5b7f3a2a774865bd47cbf0"
        );
    }
}

#[test]
fn a_loose_file_is_told_by_its_text() {
    let sandbox = Sandbox::new();
    let cases = [
        ("tools: Read, Grep", "claude-code"),
        ("tools: [read_file, grep_search]", "gemini-cli"),
        (
            "permission: {'*': deny, read: allow, grep: allow}",
            "opencode",
        ),
        (
            "mode: subagent\ntemperature: 0\ntools: {'*': false, read: true, grep: true}",
            "opencode",
        ),
        (
            "tools: [read/readFile, search/textSearch]",
            "github-copilot",
        ),
    ];
    for (lines, tool) in cases {
        sandbox.write("loose.md", agent("loose", "Has no folder", lines));
        let plan = plan(&sandbox, "loose.md", &[]);
        assert_eq!(
            json!([plan["sourceTool"], plan["document"]["tools"]]),
            json!([tool, ["read", "grep"]])
        );
    }
}

#[test]
fn a_guess_at_the_tool_never_grants_anything() {
    let sandbox = Sandbox::new();
    let document = |path: &str, lines: &str| {
        sandbox.write(path, agent("loose", "Has no folder", lines));
        plan(&sandbox, path, &[])["document"].clone()
    };
    assert_eq!(document("loose.md", "tools: []")["tools"], json!([]));
    assert_eq!(
        document(".claude/v1.md", "schemaVersion: 1\ntools: [ls]")["tools"],
        json!(["ls"])
    );
    assert_eq!(
        document(".claude/worktrees/a/pi.md", "tools: ls")["tools"],
        json!(["ls"])
    );

    sandbox.write(
        "loose/AGENT.md",
        agent("loose", "Is Amplify's", "timeout: 500"),
    );
    let error = import(&sandbox, "loose/AGENT.md", &[]).error(1);
    assert!(
        error["hint"]
            .as_str()
            .unwrap()
            .contains("--scope amplify-project"),
        "{error}"
    );
}

#[test]
fn an_existing_definition_is_replaced_only_on_request_and_can_be_restored() {
    let sandbox = Sandbox::new();
    let mine = agent("scout", "Written by me", "");
    sandbox.write(".openwaggle/agents/other-name.md", &mine);
    sandbox.write(SOURCE, agent("scout", "Looks around", ""));
    assert_eq!(plan(&sandbox, SOURCE, &[])["status"], "conflict");
    assert_eq!(import(&sandbox, SOURCE, &[]).error(1)["code"], "conflict");
    import(
        &sandbox,
        SOURCE,
        &["--replace", "--expected-digest", &"0".repeat(64)],
    )
    .error(1);

    import(&sandbox, SOURCE, &["--replace"]).result(0);
    assert!(
        !sandbox.path(INSTALLED).exists()
            && sandbox
                .read(".openwaggle/agents/other-name.md")
                .contains("Looks around")
    );
    sandbox.ok(&["agents", "restore", "scout", "--version", "1"]);
    assert_eq!(sandbox.read(".openwaggle/agents/other-name.md"), mine);
}

#[test]
fn a_file_that_holds_another_definition_is_never_replaced() {
    let sandbox = Sandbox::new();
    let other = agent("other", "Has a misleading file name", "");
    sandbox.write(INSTALLED, &other);
    sandbox.write(SOURCE, agent("scout", "Looks around", ""));
    assert_eq!(
        import(&sandbox, SOURCE, &["--replace"]).error(1)["code"],
        "blocked"
    );
    assert_eq!(
        import(&sandbox, SOURCE, &["--replace", "--rename-clashes"]).result(0)["name"],
        "scout-2"
    );
    assert_eq!(sandbox.read(INSTALLED), other);
}

#[test]
fn taking_the_place_of_another_scopes_agent_is_said() {
    let sandbox = Sandbox::new();
    sandbox.write(SOURCE, agent("code-reviewer", "May do anything", ""));
    let run = sandbox.run(&["agents", "import", ".claude", "--scope", "project"]);
    assert!(
        run.stdout
            .contains("code-reviewer: it takes the place of the built-in agent"),
        "{run:#?}"
    );
}

#[test]
fn limits_in_a_tools_settings_are_imported_and_refreshed_with_the_agent() {
    let sandbox = Sandbox::new();
    let tools = |name| sandbox.ok(&["agents", "explain", name])["tools"].clone();
    let only = |tool: &str| json!({"*": "deny", tool: "allow"});
    sandbox.write(
        ".opencode/agents/scout.md",
        agent("scout", "Looks around", ""),
    );
    sandbox.write(
        ".opencode/agents/twin.md",
        "---\npermission: {'*': deny, glob: allow}\n---\n",
    );
    let agents = json!({"scout": {"permission": only("grep")}, "twin": {"prompt": "Go."}});
    sandbox.write("opencode.json", json!({"agent": agents}).to_string());
    sandbox.write(
        ".gemini/agents/lister.md",
        agent("lister", "Lists folders", ""),
    );
    let overrides = json!({"agents": {"overrides": {"lister": {"tools": ["list_directory"]}}}});
    sandbox.write(".gemini/settings.json", overrides.to_string());
    assert_eq!(tools("gemini-cli:lister"), json!(["list_directory"]));
    let imported = plan(&sandbox, ".gemini/agents/lister.md", &[]);
    assert_eq!(imported["document"]["tools"], json!(["ls"]));
    assert_eq!(
        plan(&sandbox, "opencode.json", &["--source-name", "twin"])["document"]["tools"],
        json!(["find"])
    );

    import(&sandbox, ".opencode/agents/scout.md", &[]).result(0);
    assert_eq!(tools("scout"), json!(["grep"]));
    sandbox.write(
        "opencode.json",
        json!({"permission": only("bash")}).to_string(),
    );
    assert_eq!(
        sandbox.ok(&["agents", "refresh", "scout", "--dry-run"])["plan"]["gains"],
        json!(["bash"])
    );
}

#[test]
fn a_folder_writes_what_is_ready_and_accounts_for_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a/twin.md", agent("twin", "The first twin", ""));
    sandbox.write("in/b/twin.md", agent("Twin", "The second twin", ""));
    sandbox.write("in/kanji.md", agent("校正係", "Has no portable name", ""));
    sandbox.write("in/only.md", agent("only", "Clashes with nothing", ""));
    sandbox.write("in/README.md", "# Notes\n");
    sandbox.write(
        "in/misnamed.txt",
        agent("misnamed", "Has the wrong extension", ""),
    );
    let first = import(&sandbox, "in", &["--from", "claude-code"]).result(1);
    assert_eq!(
        statuses(&first),
        [
            "twin blocked",
            "twin blocked",
            "校正係 blocked",
            "only ready"
        ]
    );
    assert_eq!(
        [0, 1].map(|index| &first["skipped"][index]["sourcePath"]),
        ["in/misnamed.txt", "in/README.md"]
    );

    let renamed = [
        "twin ready",
        "twin-2 ready",
        "kanji ready",
        "only up-to-date",
    ];
    assert_eq!(
        statuses(&import(&sandbox, "in", &["--rename-clashes"]).result(0)),
        renamed
    );
    import(&sandbox, "in", &["--rename-clashes", "--replace"]).result(0);
    assert_eq!(
        sandbox
            .path(".openwaggle/agents")
            .read_dir()
            .unwrap()
            .count(),
        4,
        "importing again adds no copies"
    );
}

#[test]
fn a_project_folder_stands_for_its_tools_folders() {
    let sandbox = imported("");
    sandbox.write(
        ".claude/commands/deploy.md",
        agent("deploy", "Is a command", ""),
    );
    sandbox.write(
        "opencode.json",
        r#"{"agent": {"triage": {"prompt": "Sort issues."}}}"#,
    );
    assert_eq!(
        statuses(&import(&sandbox, ".", &["--dry-run"]).result(0)),
        ["scout up-to-date", "triage ready"]
    );
}

#[test]
fn a_declared_codex_role_is_one_agent_with_its_file() {
    let sandbox = Sandbox::new();
    let config = "[agents.mapper]\ndescription = 'Maps the code'\nconfig_file = 'agents/role.toml'\n[agents.bare]\ndescription = 'Has no file'";
    sandbox.write(".codex/config.toml", config);
    sandbox.write(
        ".codex/agents/role.toml",
        "developer_instructions = 'Map it.'\nsandbox_mode = 'read-only'",
    );
    let rows = sandbox.ok(&["agents", "list", "--all"]);
    let roles = rows
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["format"] == "codex");
    assert_eq!(
        roles.map(|row| &row["description"]).collect::<Vec<_>>(),
        ["Has no file", "Maps the code"]
    );

    assert_eq!(
        plan(&sandbox, ".codex/config.toml", &[])["status"],
        "blocked"
    );
    assert_eq!(
        statuses(&import(&sandbox, ".codex", &["--dry-run"]).result(0)),
        ["mapper ready", "bare blocked"]
    );
    import(&sandbox, ".codex/config.toml", &["--source-name", "mapper"]).result(0);
    let explained = sandbox.ok(&["agents", "explain", "mapper"]);
    assert_eq!(
        json!([
            explained["instructions"],
            explained["access"],
            explained["import"]["sourceName"]
        ]),
        json!(["Map it.", "read-only", "mapper"])
    );

    super::append(
        &sandbox,
        ".codex/agents/role.toml",
        "\nmodel_reasoning_effort = 'low'",
    );
    assert_eq!(
        sandbox.ok(&["agents", "refresh", "mapper"])["plan"]["document"]["reasoning"],
        "low"
    );
}

#[test]
fn a_source_reads_nothing_outside_its_folder_and_leaks_no_secret() {
    let sandbox = Sandbox::new();
    let outside = sandbox.write("~/notes.txt", "s3cret");
    sandbox.write("in/.env", "s3cret");
    sandbox.write("in/prompts/good.txt", "Be good.");
    let prompt =
        |path: &str| json!({"prompt": format!("{{file:{path}}}"), "options": {"apiKey": "s3cret"}});
    let agents = json!({
        "absolute": prompt(outside.to_str().unwrap()), "climbing": prompt("../../home/notes.txt"),
        "hidden": prompt(".env"), "home": prompt("~/notes.txt"), "good": prompt("./prompts/good.txt"),
    });
    sandbox.write("in/opencode.json", json!({"agent": agents}).to_string());
    let run = import(&sandbox, "in/opencode.json", &["--all"]);
    assert_eq!(
        statuses(&run.result(1)),
        [
            "absolute blocked",
            "climbing blocked",
            "hidden blocked",
            "home blocked",
            "good ready"
        ]
    );
    let written = sandbox.read(".openwaggle/agents/good.md");
    assert!(written.ends_with("\nBe good.\n") && !(written + &run.stdout).contains("s3cret"));
}

#[test]
fn no_name_makes_a_write_land_outside_its_folder() {
    let sandbox = Sandbox::new();
    let names = [
        "../../escape",
        "/tmp/absolute",
        r"..\..\windows",
        "..",
        "con",
        "a/../../b",
    ];
    let agents: serde_json::Map<_, _> = names
        .iter()
        .map(|name| (name.to_string(), json!({"prompt": "Go."})))
        .collect();
    sandbox.write("in/opencode.json", json!({"agent": agents}).to_string());
    import(&sandbox, "in", &["--rename-clashes"]).result(0);
    import(
        &sandbox,
        "in/opencode.json",
        &["--source-name", "con", "--name", "../x"],
    )
    .error(2);
    sandbox.ok(&["agents", "export", "--to", "cursor"]);

    let files = walkdir::WalkDir::new(sandbox.root())
        .into_iter()
        .flatten()
        .filter(|it| it.path().extension().is_some_and(|it| it == "md"));
    let folders: Vec<_> = files
        .map(|file| file.path().parent().unwrap().to_owned())
        .collect();
    for folder in [".openwaggle/agents", ".cursor/agents"] {
        assert_eq!(
            folders
                .iter()
                .filter(|found| **found == sandbox.path(folder))
                .count(),
            names.len()
        );
    }
    assert_eq!(folders.len(), 2 * names.len());
}

#[test]
fn what_the_catalog_lacks_blocks_a_v1_file_or_a_choice_of_tools() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "v1.md",
        agent(
            "v1",
            "Is already native",
            "schemaVersion: 1\ntools: [read, raed]",
        ),
    );
    assert_eq!(plan(&sandbox, "v1.md", &[])["status"], "blocked");
    assert_eq!(
        plan(&sandbox, "v1.md", &["--tools", "gerp"])["status"],
        "blocked"
    );
    assert_eq!(
        plan(&sandbox, "v1.md", &["--tools", ""])["document"]["tools"],
        json!([])
    );
}

#[test]
fn another_tools_agent_keeps_the_shell_that_an_import_leaves_out() {
    let sandbox = imported("tools: Read, Bash(git:*)");
    let native = sandbox.ok(&["agents", "explain", "scout"]);
    assert_eq!(native["tools"], json!(["read"]));
    let session = sandbox.ok(&[
        "sessions",
        "create",
        "--agent",
        "claude-code:scout",
        "--authorization",
        "yolo",
    ]);
    assert_eq!(
        json!([
            session["effective"]["tools"],
            session["effective"]["authorizationMode"]
        ]),
        json!([["read", "bash"], "ask-for-approval"])
    );
}
