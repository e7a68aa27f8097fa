//! Which files of a repository are agents, and where they are listed.

use std::collections::HashSet;

use rolecall_tests::{Sandbox, agent, column, shared};
use serde_json::json;

use super::{SCOUT, UPSTREAM, add_folder, added_locally, assert_mentions, item, references, run};

#[test]
#[cfg_attr(not(has_shared), ignore = "needs ROLECALL_SHARED_DIR")]
fn public_collections_list_their_agents_and_nothing_else() {
    for (name, count, format, folder) in [
        ("wshobson-agents", 201, "claude-code", "/agents/"),
        ("voltagent-subagents", 158, "claude-code", "/categories/"),
        ("awesome-copilot", 223, "github-copilot", "/agents/"),
    ] {
        let (upstream, sandbox) = (Sandbox::new(), Sandbox::new());
        upstream.copy_in(&shared().join("collections").join(name), ".");
        upstream.make_repository();
        let added = add_folder(&sandbox, &upstream).result(0);
        assert_eq!(
            json!([added["agents"], added["license"]]),
            json!([count, "MIT License"]),
            "{name}"
        );

        let rows = run(&sandbox, "agents list collection:team").result(0);
        for row in rows.as_array().unwrap() {
            let path = row["sourcePath"].as_str().unwrap().replace('\\', "/");
            assert!(
                path.contains(folder) && !path.ends_with("README.md") && row["format"] == format,
                "{row:#}"
            );
        }
        let all = references(&sandbox, "agents list collection:all");
        assert_eq!(
            (all.len(), all.iter().collect::<HashSet<_>>().len()),
            (count, count),
            "{name}"
        );

        let command = format!(
            "install {} --to {format} --accept-risks --allow-wider",
            all.join(" ")
        );
        let statuses = column(&run(&sandbox, &command).result(0)["items"], "status");
        assert_eq!(statuses, json!(vec!["installed"; count]), "{name}");
    }
}

#[test]
fn agents_are_found_among_other_files_without_a_manifest() {
    let described = |name: &str| agent(name, "Does one job", "");
    let (_upstream, sandbox, added) = added_locally(&[
        (
            "design/ui/designer.md",
            &agent("UI Designer", "Draws screens", "emoji: x\nvibe: calm"),
        ),
        (
            "docs/writer.md",
            &agent("writer", "Writes manuals", "tools: Read"),
        ),
        (
            "testing/windows.md",
            &format!("\u{feff}{}", described("windows").replace('\n', "\r\n")),
        ),
        (
            "roles/mapper.toml",
            "name = 'mapper'\ndescription = 'Maps'\ndeveloper_instructions = 'Map.'\n",
        ),
        (
            "Cargo.toml",
            "[package]\nname = 'tool'\ndescription = 'A tool'\n",
        ),
        ("README.md", &described("readme")),
        ("strategy/playbook.md", "# A playbook\n"),
        ("docs/guide.md", &described("guide")),
        ("examples/sample.md", &described("sample")),
        (
            "templates/react/.claude/agents/starter.md",
            &described("starter"),
        ),
        ("design/agent-template.md", &described("blank")),
        ("commands/deploy.md", &described("deploy")),
        ("kits/pdf/SKILL.md", &described("pdf")),
        ("kits/pdf/forms.md", &described("forms")),
        (
            ".github/ISSUE_TEMPLATE/bug.md",
            "---\nname: Bug\nabout: Report one\n---\nSay what.\n",
        ),
    ]);
    let listed = references(&sandbox, "agents list collection:team");
    assert_eq!(
        listed,
        [
            "team/mapper",
            "team/ui-designer",
            "team/windows",
            "team/writer"
        ]
    );
    assert_mentions(&added["skipped"], "docs/guide.md");
    assert_mentions(&added["skipped"], "examples/sample.md");
    assert_eq!(
        item(&sandbox, "install team/ui-designer --to claude-code", 0)["name"],
        "ui-designer"
    );
}

#[test]
fn a_manifest_settles_what_its_folders_do_not() {
    let plugins = json!({"plugins": [
        {"name": "kit", "source": "./kit", "agents": ["./examples/coach.md"], "commands": "./actions"},
        {"name": "far", "source": {"source": "github", "repo": "someone/else"}},
    ]});
    let (_upstream, sandbox, added) = added_locally(&[
        (
            ".claude-plugin/marketplace.json",
            &format!("\u{feff}// Ours.\r\n{plugins}"),
        ),
        ("kit/.claude-plugin/plugin.json", ""),
        ("kit/examples/coach.md", &agent("coach", "Coaches", "")),
        (
            "kit/actions/ship.md",
            &agent("ship", "Ships", "model: haiku"),
        ),
        (
            "kit/agents/unlisted.md",
            &agent("unlisted", "Was forgotten", ""),
        ),
        ("kit/agents/bare.md", "You have no header.\n"),
    ]);
    assert_eq!(
        references(&sandbox, "agents list collection:team"),
        ["team/coach", "team/unlisted"]
    );
    assert_eq!(
        column(&added["skipped"], "path"),
        json!(["far", "kit/agents/bare.md"])
    );
}

#[test]
fn a_file_that_any_tool_could_read_has_the_format_of_its_neighbours() {
    let gemini = |name: &str| agent(name, "Does one job", "tools: [read_file, grep_search]");
    let (_upstream, sandbox, _) = added_locally(&[
        ("agents/a.md", &gemini("a")),
        ("agents/b.md", &gemini("b")),
        ("agents/c.md", &agent("c", "Could be anyone's", "")),
        (
            "agents/d.md",
            &agent("d", "Is not theirs", "tools: Read, Grep"),
        ),
    ]);
    let formats = column(
        &run(&sandbox, "agents list collection:team").result(0),
        "format",
    );
    assert_eq!(
        formats,
        json!(["gemini-cli", "gemini-cli", "gemini-cli", "claude-code"])
    );
}

#[test]
fn repeated_names_stay_apart() {
    let (web, api) = (
        agent("reviewer", "Reviews pages", ""),
        agent("reviewer", "Reviews endpoints", ""),
    );
    let (_upstream, sandbox, _) = added_locally(&[
        ("plugins/web/agents/reviewer.md", &web),
        ("plugins/api/agents/reviewer.md", &api),
    ]);
    assert_eq!(
        references(&sandbox, "agents list collection:team"),
        ["team/api/reviewer", "team/web/reviewer"]
    );
    assert_mentions(
        &run(&sandbox, "install team/reviewer --to claude-code").error(1),
        "team/web/reviewer",
    );

    let both = run(
        &sandbox,
        "install team/web/reviewer team/api/reviewer --to claude-code",
    )
    .result(1);
    assert_eq!(
        column(&both["items"], "status"),
        json!(["installed", "conflict"])
    );
    assert_eq!(
        item(&sandbox, "install team/api/reviewer --to claude-code", 1)["status"],
        "conflict"
    );
    assert_eq!(sandbox.read(".claude/agents/reviewer.md"), web);
}

#[test]
fn a_collection_shows_only_where_it_is_asked_for() {
    let (_upstream, sandbox, _) = added_locally(&[(UPSTREAM, SCOUT)]);
    for command in [
        "agents list --all",
        "agents search scout --all",
        "agents list --loaded-by claude-code",
    ] {
        assert!(
            !references(&sandbox, command).contains(&"team/scout".to_owned()),
            "{command}"
        );
    }
    let found = run(&sandbox, "agents search collection:team looks").result(0);
    let row = &found[0];
    assert_eq!(
        json!([
            row["reference"],
            row["scope"],
            row["loadedBy"],
            row["access"],
            row["model"]
        ]),
        json!(["team/scout", "collection", [], "read-only", "sonnet"])
    );
    for (command, wanted) in [
        (
            &["agents", "search", "scout"][..],
            "1 agent in your collections",
        ),
        (
            &["agents", "search", "collection:all", "scout"],
            "team/scout",
        ),
        (&["agents", "list", "collection:team"], "team/scout"),
        (&["agents", "explain", "team/scout"], "You are a scout."),
    ] {
        let shown = sandbox.run(command);
        assert!(shown.stdout.contains(wanted), "{shown:#?}");
    }
    assert_mentions(
        &run(&sandbox, "agents list collection:tean").error(1),
        "did you mean `team`",
    );
    for command in [
        "agents delete team/scout",
        "agents set team/scout --model opus",
        "agents rename team/scout mine",
    ] {
        assert_ne!(run(&sandbox, command).code, Some(0), "{command}");
    }
    assert_eq!(
        run(&sandbox, "agents list collection:team").result(0)[0]["model"],
        "sonnet"
    );
}

#[test]
fn a_repository_without_agents_is_not_added() {
    let (upstream, sandbox) = (Sandbox::new(), Sandbox::new());
    upstream.write("README.md", "# Nothing\n");
    assert_mentions(
        &add_folder(&sandbox, &upstream).error(1),
        "no git repository",
    );
    upstream.make_repository();
    assert_mentions(&add_folder(&sandbox, &upstream).error(1), "holds no agents");
    assert_eq!(run(&sandbox, "collections list").result(0), json!([]));
}
