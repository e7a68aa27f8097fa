//! Which files are found, and which of them wins a name.

use std::fs;

use rolecall_tests::{Sandbox, agent};
use serde_json::{Value, json};

/// In order of precedence.
const PLACES: [(&str, &str); 5] = [
    ("project", ".openwaggle/agents/any.md"),
    ("portable-project", ".agents/agents/any.md"),
    ("amplify-project", "agents/any/AGENT.md"),
    ("user", "~/.openwaggle/agents/any.md"),
    ("amplify-user", "~/.amplify/agents/any/AGENT.md"),
];

/// Every row but the built-ins, as `name code`, where a clean row's code is `ok`.
fn listed(sandbox: &Sandbox) -> Vec<String> {
    let rows = sandbox.ok(&["agents", "list", "--all"]);
    let own = rows
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["scope"] != "built-in");
    own.map(|row| {
        format!(
            "{} {}",
            row["name"].as_str().unwrap(),
            row["diagnostic"]["code"].as_str().unwrap_or("ok")
        )
    })
    .collect()
}

fn effective(sandbox: &Sandbox, name: &str) -> Value {
    let rows = sandbox.ok(&["agents", "list"]);
    let [row] = &rows
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["name"] == name)
        .collect::<Vec<_>>()[..]
    else {
        panic!("{name} is not listed once: {rows:#}");
    };
    (*row).clone()
}

#[test]
fn a_new_user_has_the_six_built_ins_and_nothing_is_written_to_the_project() {
    let sandbox = Sandbox::new();
    let rows = sandbox.ok(&["agents", "list"]);

    assert_eq!(
        rows.as_array()
            .unwrap()
            .iter()
            .filter(|row| row["valid"] == true)
            .count(),
        6
    );
    let verifier = effective(&sandbox, "policy-fix-verifier");
    assert_eq!(
        [&verifier["sourcePath"], &verifier["access"]],
        ["<built-in>/policy-fix-verifier", "read-only"]
    );
    assert_eq!(fs::read_dir(sandbox.project()).unwrap().count(), 0);
}

#[test]
fn each_scope_wins_once_those_before_it_are_gone() {
    let sandbox = Sandbox::new();
    for (scope, path) in PLACES {
        sandbox.write(path, agent("code-reviewer", scope, ""));
    }
    for (index, (scope, path)) in PLACES.into_iter().enumerate() {
        let explained = sandbox.ok(&["agents", "explain", "code-reviewer"]);
        assert_eq!([&explained["scope"], &explained["description"]], [scope; 2]);
        assert_eq!(
            explained["shadowed"].as_array().unwrap().len(),
            PLACES.len() - index
        );
        fs::remove_file(sandbox.path(path)).unwrap();
    }
    assert_eq!(effective(&sandbox, "code-reviewer")["scope"], "built-in");
}

#[test]
fn a_broken_winner_lets_nothing_through() {
    let huge = agent("scout", "Huge", "") + &"x".repeat(2 << 20);
    for broken in [
        "---\nname: scout\ndescription: d\n---\n",
        "---\nname: scout\n[\n---\nx",
        "---\nname: scout\n",
        &huge,
    ] {
        for (scope, path) in &PLACES[..3] {
            let sandbox = Sandbox::new();
            sandbox.write("~/.openwaggle/agents/scout.md", agent("scout", "Lower", ""));
            sandbox.write(path, broken);

            let row = effective(&sandbox, "scout");
            assert_eq!(
                (&row["scope"], &row["valid"]),
                (&json!(scope), &json!(false))
            );
            assert_eq!(
                sandbox.error(&["agents", "explain", "scout"])["code"],
                "invalid"
            );
        }
    }
}

#[test]
fn two_files_with_one_name_are_both_invalid_and_both_named() {
    let sandbox = Sandbox::new();
    let paths = ["a", "b"].map(|file| {
        sandbox.write(
            &format!(".openwaggle/agents/{file}.md"),
            agent("twin", "d", ""),
        )
    });

    assert_eq!(listed(&sandbox), ["twin duplicate-name"; 2]);
    let row = effective(&sandbox, "twin");
    assert_eq!(
        (&row["valid"], &row["diagnostic"]["line"]),
        (&json!(false), &json!(2))
    );
    assert!(paths.iter().all(|path| {
        row["diagnostic"]["message"]
            .as_str()
            .unwrap()
            .contains(path.to_str().unwrap())
    }));
}

#[test]
fn the_amplify_variable_replaces_both_of_its_locations() {
    let mut sandbox = Sandbox::new();
    for (name, path) in [
        ("a", "agents/a"),
        ("b", "~/.amplify/agents/b"),
        ("c", "~/elsewhere/c"),
    ] {
        sandbox.write(&format!("{path}/AGENT.md"), agent(name, "d", ""));
    }
    sandbox.set_var("AMPLIFY_AGENTS_DIR", sandbox.path("~/elsewhere"));

    assert_eq!(listed(&sandbox), ["c ok"]);
    assert_eq!(effective(&sandbox, "c")["scope"], "amplify-user");
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_a_file_never_clashes_with_itself() {
    use std::os::unix::fs::symlink;

    let sandbox = Sandbox::new();
    let file = sandbox.write("~/dotfiles/a.md", agent("a", "d", ""));
    symlink(&file, file.with_file_name("alias.md")).unwrap();
    for folder in [".openwaggle", ".claude"] {
        fs::create_dir(sandbox.path(folder)).unwrap();
        symlink(
            sandbox.path("~/dotfiles"),
            sandbox.path(folder).join("agents"),
        )
        .unwrap();
    }
    assert_eq!(listed(&sandbox), ["a ok"; 4]);
}

#[test]
fn in_the_home_folder_files_have_their_user_scope_only() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.openwaggle/agents/a.md", agent("a", "d", ""));
    sandbox.write("~/.claude/agents/b.md", agent("b", "d", ""));

    let rows = sandbox.ok(&[
        "agents",
        "list",
        "--all",
        "from:claude-code",
        "from:rolecall",
        "scope:user",
        "scope:project",
        "--project",
        sandbox.home().to_str().unwrap(),
    ]);
    let found: Vec<_> = rows
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["name"], row["scope"], row["diagnostic"]]))
        .collect();
    assert_eq!(
        found,
        [json!(["a", "user", null]), json!(["b", "user", null])]
    );
}

#[test]
fn the_project_is_the_nearest_repository_below_home() {
    let sandbox = Sandbox::new();
    for root in ["~/code/repo", "~/notes"] {
        sandbox.write(
            &format!("{root}/.agents/agents/a.md"),
            agent("a", root.trim_start_matches("~/"), ""),
        );
    }
    for folder in ["~/.git", "~/code/repo/.git", "~/code/repo/src/deep"] {
        fs::create_dir_all(sandbox.path(folder)).unwrap();
    }
    for (folder, expected) in [("~/code/repo/src/deep", "code/repo"), ("~/notes", "notes")] {
        let output = sandbox
            .command(&["agents", "explain", "a", "--json"])
            .current_dir(sandbox.path(folder))
            .output();
        assert_eq!(
            rolecall_tests::Run::from(output.unwrap()).result(0)["description"],
            expected
        );
    }
}

#[test]
fn whatever_is_not_loaded_is_reported_and_claims_no_name() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.openwaggle/agents/a.md", agent("a", "Loaded", ""));
    for path in [
        ".openwaggle/agents/old/a.md",
        ".openwaggle/agents/b.md.txt",
        "agents/team/a/AGENT.md",
        "agents/a.md",
    ] {
        sandbox.write(path, agent("a", "Stray", ""));
    }
    for unrelated in [
        ".openwaggle/agents/.DS_Store",
        ".openwaggle/agents/a.md~",
        "agents/README.md",
        "agents/bot/main.py",
    ] {
        sandbox.write(unrelated, "Not a definition");
    }

    assert_eq!(
        listed(&sandbox),
        [
            "a ok",
            "a ignored-file",
            "a not-scanned",
            "a ignored-file",
            "a not-scanned"
        ]
    );
    assert_eq!(effective(&sandbox, "a")["description"], "Loaded");
    assert!(sandbox.run(&["agents", "list"]).stdout.contains("4 more"));
}

#[test]
fn a_file_that_is_passed_over_for_its_name_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write(".opencode/agents/team/opencode.json", "{}");
    let status = sandbox.run(&["status"]).stdout;
    assert!(status.contains("only .md files are"), "{status}");
}

#[test]
fn rows_are_in_dictionary_order_and_filters_select_among_them() {
    let sandbox = Sandbox::new();
    for (index, name) in ["ab", "a1", "a.b", "a-b", "a_b"].into_iter().enumerate() {
        sandbox.write(
            &format!(".agents/agents/{index}.md"),
            agent(name, "d", if index == 0 { "tools: bash" } else { "" }),
        );
    }
    assert_eq!(
        listed(&sandbox),
        ["a_b ok", "a-b ok", "a.b ok", "a1 ok", "ab ok"]
    );

    let rows = sandbox.ok(&["agents", "list", "access:shell", "scope:portable-project"]);
    assert_eq!(
        (rows.as_array().unwrap().len(), &rows[0]["name"]),
        (1, &json!("ab"))
    );
    assert_eq!(
        sandbox.json(&["agents", "list", "access:sehll"]).error(2)["code"],
        "usage"
    );
    assert_eq!(
        sandbox.json(&["agents", "list", "access:root"]).error(2)["code"],
        "usage"
    );
}

#[test]
fn an_unknown_name_leads_to_the_users_own_agent() {
    let sandbox = Sandbox::new();
    let hint = |name| sandbox.error(&["agents", "explain", name])["hint"].clone();
    assert_eq!(hint("reviewer"), "did you mean `code-reviewer`?");

    let text = agent("backend-security-reviewer", "d", "");
    sandbox.write(".claude/agents/audit.md", text);

    let reference = "`claude-code:backend-security-reviewer`";
    assert_eq!(hint("reviewer"), format!("did you mean {reference}?"));
    assert_eq!(hint("security"), format!("did you mean {reference}?"));
    assert_eq!(hint("code-reveiwer"), "did you mean `code-reviewer`?");
    for file in ["audit", "audit.md", ".claude/agents/audit.md"] {
        let expected = format!("give its name, not its file: {reference}");
        assert_eq!(hint(file), expected);
    }
}

#[test]
fn switching_off_one_of_rolecalls_agents_says_that_no_tool_changes() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/agents/scout.md", agent("scout", "d", ""));
    let says_so = |name| {
        let printed = sandbox.run(&["agents", "disable", name]).stdout;
        printed.contains("Your other tools are unchanged")
    };

    assert!(says_so("code-reviewer"));
    assert!(!says_so("scout"));
}

#[test]
fn a_list_names_the_built_in_agents_of_tools_that_are_off() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/agents/scout.md", agent("scout", "d", ""));
    let listed = || sandbox.run(&["agents", "list", "is:disabled"]).stdout;
    assert!(!listed().contains("Explore"));

    sandbox.ok(&["agents", "disable", "Explore"]);

    assert!(listed().contains("claude-code:Explore"), "{}", listed());
}

#[test]
fn another_tools_name_is_suggested_in_its_qualified_form() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/agents/scout.md", agent("scout", "d", ""));

    let error = sandbox.error(&["agents", "explain", "scoot"]);
    assert_eq!(error["hint"], "did you mean `claude-code:scout`?");
    let switched = sandbox.ok(&["agents", "disable", "claude-code:scout"]);
    assert_eq!(switched["items"][0]["status"], "changed");
}

#[test]
fn a_name_that_a_broken_configuration_may_hold_points_at_it() {
    let sandbox = Sandbox::new();
    sandbox.write("opencode.json", r#"{"agent": {"scout": {"#);
    let error = sandbox.error(&["agents", "explain", "opencode:scout"]);
    assert_eq!(error["diagnostics"][0]["code"], "json-syntax");
}
