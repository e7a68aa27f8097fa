//! Conversion from one tool straight to another.

use std::path::Path;

use super::*;
use crate::convert::Cause;
use crate::convert::models::ModelMap;
use crate::format::Tool::*;

const CATALOG: [&str; 7] = [
    "anthropic/claude-sonnet-4-6",
    "anthropic/claude-sonnet-4-10",
    "anthropic/claude-sonnet-4-10-20260101",
    "github-copilot/claude-sonnet-4.6",
    "google/gemini-3-pro-preview",
    "google/gemini-2.5-pro",
    "reseller/claude-sonnet-9",
];

fn agent(tool: Tool, lines: &str, body: &str) -> Agent {
    let text = format!("---\nname: scout\ndescription: Looks.\n{lines}\n---\n{body}\n");
    foreign::read(tool, "scout.md", &text)
        .remove(0)
        .unwrap()
        .into()
}

fn causes(export: &Export) -> Vec<Cause> {
    export.fields.iter().filter_map(|fate| fate.cause).collect()
}

#[test]
fn a_model_becomes_what_the_target_calls_it_or_is_a_reported_loss() {
    let map: ModelMap = ["sonnet=codex:gpt-5.5".parse().unwrap()]
        .into_iter()
        .collect();
    let models = Models::new(CATALOG).with_map(map);
    for (source, written, tool, expected) in [
        (ClaudeCode, "sonnet", ClaudeCode, Some("sonnet")),
        (
            ClaudeCode,
            "sonnet",
            Opencode,
            Some("anthropic/claude-sonnet-4-10"),
        ),
        (
            ClaudeCode,
            "sonnet[1m]",
            GithubCopilot,
            Some("claude-sonnet-4.6"),
        ),
        (ClaudeCode, "sonnet", Cursor, Some("claude-sonnet-4-10")),
        (ClaudeCode, "sonnet", Codex, Some("gpt-5.5")),
        (ClaudeCode, "sonnet", GeminiCli, None),
        (
            ClaudeCode,
            "claude-sonnet-4-6",
            GithubCopilot,
            Some("claude-sonnet-4.6"),
        ),
        (
            GithubCopilot,
            "Claude Sonnet 4.6 (copilot)",
            ClaudeCode,
            Some("claude-sonnet-4-6"),
        ),
        (
            GeminiCli,
            "pro",
            Opencode,
            Some("google/gemini-3-pro-preview"),
        ),
        (
            Cursor,
            "claude-4.6-sonnet",
            ClaudeCode,
            Some("claude-sonnet-4-6"),
        ),
        (Cursor, "fast", ClaudeCode, None),
    ] {
        let agent = agent(source, &format!("model: {written}"), "Go.");
        let export = Conversion::new(&agent).write(
            &Destination {
                tool,
                name: "scout",
                path: None,
            },
            &models,
        );
        let copy = foreign::read(tool, "scout.md", &export.text)
            .remove(0)
            .unwrap();
        assert_eq!(
            copy.text(foreign::vocabulary::Meaning::Model),
            expected,
            "{written} in {tool}"
        );
        assert_eq!(
            causes(&export).contains(&Cause::ModelLost),
            expected.is_none()
        );
    }
}

#[test]
fn effort_budgets_and_skills_go_wherever_they_can() {
    let agent = agent(
        ClaudeCode,
        "effort: max\nmodel: claude-opus-5\nmaxTurns: 7\nskills: [style]\ntools: Read",
        "Go.",
    );
    for (target, lines) in [
        (GithubCopilot, "reasoning-effort: xhigh\nskills: [style]\n"),
        (Cursor, "model: claude-opus-5[effort=high]\n"),
        (Opencode, "variant: max\nsteps: 7\n"),
        (Opencode, "    style: allow\n"),
        (GeminiCli, "max_turns: 7\n"),
    ] {
        let text = convert(&agent, target).text;
        assert!(text.contains(lines), "{text}");
    }
    let lost = causes(&convert(&agent, Codex));
    assert!(lost.contains(&Cause::BudgetLost) && lost.contains(&Cause::SkillsLost));
}

#[test]
fn a_shell_under_ignored_patterns_is_enforced_or_needs_consent() {
    let agent = agent(ClaudeCode, "tools: Read, Bash(git log:*, ls)", "Go.");
    let enforced = convert(&agent, Opencode);
    assert!(enforced.gains.is_empty());
    assert!(
        enforced
            .text
            .contains("  bash:\n    \"*\": deny\n    git log *: ask\n    ls: ask\n"),
        "{}",
        enforced.text
    );
    for target in [Codex, Cursor, GeminiCli, GithubCopilot, QwenCode] {
        let Export { text, gains, .. } = convert(&agent, target);
        assert!(gains.contains(&"bash".to_owned()), "{target}");
        assert!(
            text.contains("no shell commands except `git log *`, `ls`."),
            "{text}"
        );
    }
    assert!(
        convert(&agent, GeminiCli)
            .text
            .contains("run_shell_command")
    );
}

#[test]
fn a_shell_under_enforced_patterns_is_never_handed_over_whole() {
    let agent = agent(
        Opencode,
        "permission: {'*': deny, read: allow, bash: {'*': allow, 'rm *': deny}}",
        "Go.",
    );
    assert!(
        convert(&agent, KiloCode)
            .text
            .contains("    \"*\": ask\n    rm *: deny\n")
    );
    let export = convert(&agent, ClaudeCode);
    assert!(export.text.contains("tools: [Read]\n"), "{}", export.text);
    let lost = export
        .fields
        .iter()
        .find(|fate| fate.cause == Some(Cause::ToolLost))
        .unwrap();
    assert_eq!(
        (&*lost.source_field, &lost.subjects[..]),
        ("permission", &["bash".to_owned()][..])
    );
}

#[test]
fn no_agent_arrives_without_what_its_job_needs() {
    let editor = agent(
        GithubCopilot,
        "tools: [codebase, edit/editFiles, runCommands]",
        "Go.",
    );
    assert!(
        convert(&editor, ClaudeCode)
            .text
            .contains("tools: [Read, Grep, Glob, Edit, Bash]")
    );
    let fixer = agent(ClaudeCode, "tools: Read, Edit", "Go.");
    assert_eq!(convert(&fixer, GeminiCli).gains, [""; 0]);
    let foreman = agent(ClaudeCode, "tools: Agent, Skill", "Go.");
    assert!(
        convert(&foreman, QwenCode)
            .text
            .contains("tools: [agent, skill]")
    );
    let bare = foreign::read(Opencode, "scout.md", "Looks around.\n")
        .remove(0)
        .unwrap();
    assert!(
        convert(&bare.into(), GeminiCli)
            .text
            .contains("description: Looks around.\n")
    );
}

#[test]
fn variables_keep_their_meaning_in_a_shell_and_in_a_template_literal() {
    let body = "Run `ls ${DIR}/${day}_log ${10}`.\n```ts\n`${name}`\n```\nThen ${userId}.";
    let text = convert(&agent(ClaudeCode, "", body), GeminiCli).text;
    assert!(
        text.ends_with(
            "Run `ls $DIR/${day-}_log ${10-}`.\n```ts\n`${ name }`\n```\nThen ${ userId }.\n"
        ),
        "{text}"
    );
}

#[test]
fn only_links_that_lead_somewhere_are_rewritten() {
    let body = "[a](../my%20list.md#x) [b](gone.md) [c](https://x.test/a)\n[d]: ../my%20list.md\n```\n[e](../my%20list.md)\n```";
    let agent = agent(GithubCopilot, "", body);
    let exists = |path: &Path| path == Path::new("/p/.github/my list.md");
    let conversion =
        Conversion::new(&agent).with_links(Path::new("/p/.github/agents/a.md"), &exists);
    let write = |path| {
        conversion.write(
            &Destination {
                tool: ClaudeCode,
                name: "scout",
                path,
            },
            &Models::default(),
        )
    };

    let moved = write(Some(Path::new("/p/.claude/agents/a.md")));
    assert!(
        moved.text.ends_with(&format!(
            "{}\n",
            body.replacen("../my", "../../.github/my", 2)
        )),
        "{}",
        moved.text
    );
    assert_eq!(causes(&moved), [Cause::LinkRewritten]);
    assert_eq!(causes(&write(None)), [Cause::LinkBroken]);
}
