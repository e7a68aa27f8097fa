use rolecall_formats::authority::Runtime;
use rolecall_formats::format::Format;
use rolecall_formats::{digest, native};

use super::{Catalog, RuntimeModels, *};
use crate::testing::{Scratch, agent};

/// Each diagnostic as `severity code resource value`.
fn check(catalog: &Catalog, header: &str) -> Vec<String> {
    let text = format!(
        "---\nschemaVersion: 1\nname: a\ndescription: Does one job very well\n{header}\n---\nWork."
    );
    let reading = native::read(Format::Openwaggle, "a", &text);
    assert_eq!(reading.diagnostics, []);
    let line = |it: rolecall_formats::diagnostic::Diagnostic| {
        format!(
            "{} {} {} {}",
            it.severity,
            it.code,
            it.resource.unwrap(),
            it.value.unwrap_or("-".into())
        )
    };
    catalog
        .check(&reading.semantics)
        .into_iter()
        .map(line)
        .collect()
}

const CLEAN: [&str; 0] = [];

#[test]
fn references_are_checked_in_order_with_nothing_installed() {
    let scratch = Scratch::new();
    let catalog = Catalog::load(&scratch.project).unwrap();
    let broken =
        "mcpServers: [db]\nskills: [x]\ntools: [read, Read, read, mcp__db__query]\nmodel: a/b";
    assert_eq!(
        check(
            &catalog,
            "model: anthropic/claude-sonnet-4-6\nreasoning: high\ntools: [shell, web_fetch]"
        ),
        CLEAN
    );
    assert_eq!(
        check(&catalog, broken),
        [
            "error unknown-reference model a/b",
            "error unknown-reference tool Read",
            "error duplicate-reference tool read",
            "error unknown-reference tool mcp__db__query",
            "error unknown-reference skill x",
            "error unknown-reference mcp-server db",
        ]
    );

    let mut portable = check(&catalog.portable(true), broken);
    portable.retain(|line| line.starts_with("error"));
    assert_eq!(
        portable,
        [
            "error unknown-reference tool Read",
            "error duplicate-reference tool read"
        ]
    );
}

#[test]
fn reasoning_levels_follow_pi() {
    let scratch = Scratch::new();
    scratch.write(
        "~/.pi/agent/models.json",
        r#"{"providers": { // a comment
            "local": {"models": [{"id": "plain"}, {"id": "art", "type": "image"},
                {"id": "deep", "reasoning": true, "thinkingLevelMap": {"minimal": null, "max": "max"}}]},
            "anthropic": {"modelOverrides": {"claude-sonnet-4-6": {"thinkingLevelMap": {"low": null}}}}}}"#,
    );
    let catalog = Catalog::load(&scratch.project).unwrap();
    let levels = |id| {
        catalog.model(id).map(|it| {
            it.reasoning
                .iter()
                .map(|it| it.as_str())
                .collect::<Vec<_>>()
                .join(" ")
        })
    };
    assert_eq!(levels("local/plain").unwrap(), "off");
    assert_eq!(levels("local/deep").unwrap(), "off low medium high max");
    assert_eq!(
        levels("anthropic/claude-sonnet-4-6").unwrap(),
        "off minimal medium high max"
    );
    assert_eq!(levels("local/art"), None);
    assert_eq!(
        check(&catalog, "model: local/plain\nreasoning: high"),
        ["error unsupported-reasoning model local/plain"]
    );
}

#[test]
fn a_runtimes_list_counts_until_one_of_its_files_changes() {
    let scratch = Scratch::new();
    let (library, inputs) = (
        scratch.project.library(),
        [scratch.write("~/bin/pi", "one")],
    );
    let state = || {
        (
            RuntimeModels::new(library).is_cached(Runtime::Pi, &inputs),
            Catalog::load(&scratch.project)
                .unwrap()
                .model("x/y")
                .is_some(),
        )
    };
    RuntimeModels::new(library)
        .store(
            Runtime::Pi,
            &inputs,
            vec![Model::from_runtime("x/y".into(), vec![])],
        )
        .unwrap();
    assert_eq!(state(), (true, true));
    scratch.write("~/bin/pi", "another");
    assert_eq!(state(), (false, false));
}

#[test]
fn skills_are_found_by_declared_name_and_precedence() {
    let scratch = Scratch::new();
    scratch.write(
        ".openwaggle/skills/group/folder/SKILL.md",
        &agent("review", "Project: wins"),
    );
    scratch.write(
        ".openwaggle/skills/group/folder/inner/SKILL.md",
        &agent("inner", "Part of another"),
    );
    scratch.write(
        ".openwaggle/skills/loose.md",
        &agent("not-here", "Loose outside Pi"),
    );
    scratch.write("~/.agents/skills/review/SKILL.md", &agent("review", "User"));
    scratch.write(
        "~/.agents/skills/unnamed/SKILL.md",
        "---\ndescription: By folder\n---\n",
    );
    scratch.write("~/.agents/skills/bare/SKILL.md", "---\nname: bare\n---\n");
    scratch.write(".pi/skills/loose.md", "---\ndescription: Loose\n---\n");
    let catalog = Catalog::load(&scratch.project).unwrap();
    let found: Vec<_> = catalog
        .skills()
        .iter()
        .map(|skill| (&*skill.name, &*skill.description))
        .collect();
    assert_eq!(
        found,
        [
            ("loose", "Loose"),
            ("review", "Project: wins"),
            ("unnamed", "By folder")
        ]
    );
}

#[test]
fn servers_answer_to_a_name_or_an_instance_id() {
    let scratch = Scratch::new();
    scratch.write(
        "~/.openwaggle/mcp.json",
        r#"{"mcpServers": {"db": {}, "my.docs": {}}}"#,
    );
    let file = scratch.write(
        ".mcp.json",
        "\u{feff}{\"servers\": {\"db\": {\"command\": \"x\"}}}",
    );
    let key = digest::of_bytes(format!("{}\0db", file.display()));
    scratch.write(
        "~/.openwaggle/mcp/state.json",
        &format!(r#"{{"servers": {{"{key}": {{"instanceId": "id-1"}}}}}}"#),
    );
    let catalog = Catalog::load(&scratch.project).unwrap();
    assert_eq!(
        check(
            &catalog,
            "mcpServers: [id-1, my.docs]\ntools: [mcp__db__query, mcp__my_docs__*]"
        ),
        CLEAN
    );
    assert_eq!(
        catalog
            .mcp_servers()
            .iter()
            .map(|it| it.from_project)
            .collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn a_broken_catalog_is_reported_once_and_only_to_those_who_need_it() {
    let scratch = Scratch::new();
    scratch.write(".mcp.json", "{\"mcpServers\": ");
    let catalog = Catalog::load(&scratch.project).unwrap();
    assert_eq!(check(&catalog, "tools: [read]\nmcpServers: []"), CLEAN);
    assert_eq!(
        check(&catalog, "mcpServers: [a, b]"),
        ["error catalog-unavailable mcp-server -"]
    );
}
