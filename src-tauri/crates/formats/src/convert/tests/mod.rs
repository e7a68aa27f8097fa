mod any_to_any;
mod direct;
mod round_trip;
mod traps;

use super::export::{self, Conversion, Destination, Export};
use super::import::Draft;
use super::models::Models;
use super::{Disposition, Effect, FieldFate};
use crate::agent::Agent;
use crate::definition::Definition;
use crate::foreign;
use crate::format::{Format, Tool};
use crate::native;

/// Imports an agent whose file has these lines beside a name, a description and instructions.
fn import(tool: Tool, lines: &str) -> Draft {
    let text = match tool {
        Tool::Codex => {
            format!(
                "name = 'scout'\ndescription = 'Looks.'\ndeveloper_instructions = 'Go.'\n{lines}"
            )
        }
        _ => format!("---\nname: scout\ndescription: Looks.\n{lines}\n---\nGo.\n"),
    };
    import_text(tool, "scout.md", &text)
}

fn import_text(tool: Tool, path: &str, text: &str) -> Draft {
    let agent = foreign::read(tool, path, text).remove(0).unwrap();
    let draft = Draft::from_agent(&agent.clone().into());
    for field in &agent.fields {
        assert_eq!(
            draft
                .fields
                .iter()
                .filter(|fate| fate.source_field == field.key)
                .count(),
            1,
            "{}",
            field.key
        );
    }
    draft
}

/// The imported tools, separated by spaces, or `*` when they are inherited.
fn tools(tool: Tool, lines: &str) -> String {
    import(tool, lines)
        .definition
        .tools
        .map_or("*".to_owned(), |tools| tools.join(" "))
}

fn definition(lines: &str) -> Definition {
    let text =
        format!("---\nschemaVersion: 1\nname: scout\ndescription: Looks.\n{lines}\n---\nGo.\n");
    native::read(Format::Openwaggle, "scout", &text)
        .definition
        .unwrap()
}

fn export(target: Tool, lines: &str) -> Export {
    export::export(&definition(lines), "scout", target)
}

fn convert(agent: &Agent, tool: Tool) -> Export {
    let destination = Destination {
        tool,
        name: "scout",
        path: None,
    };
    Conversion::new(agent).write(&destination, &Models::default())
}

fn fate<'a>(fields: &'a [FieldFate], source_field: &str) -> &'a FieldFate {
    fields
        .iter()
        .find(|fate| fate.source_field == source_field)
        .unwrap()
}

#[test]
fn names_models_and_efforts_are_translated() {
    let draft = import(
        Tool::Codex,
        "model = 'gpt-5.5'\nmodel_reasoning_effort = 'none'",
    );
    assert_eq!(
        draft.definition,
        definition("model: openai/gpt-5.5\nreasoning: 'off'")
    );
    let copilot = "---\nname: C# Expert!\nmodel: ['Claude Sonnet 4.5 (copilot)', x]\n---\n# Title\n\nYou review C#.\n";
    let draft = import_text(Tool::GithubCopilot, "a.agent.md", copilot);
    let Definition {
        name,
        description,
        model,
        ..
    } = draft.definition;
    assert_eq!(
        [name, description, model.unwrap()],
        [
            "c-expert",
            "You review C#.",
            "github-copilot/claude-sonnet-4.5"
        ]
    );
    assert_eq!(
        fate(&draft.fields, "$default").disposition,
        Disposition::Defaulted
    );
    assert_eq!(
        fate(&import(Tool::ClaudeCode, "model: sonnet").fields, "model").disposition,
        Disposition::Dropped
    );
}

#[test]
fn keys_that_openwaggle_reads_from_any_tool_are_taken() {
    let text = "---\nname: scout\nsummary: Looks.\nsystemPrompt: Go.\nreasoning: high\nisolation: worktree\n---\n";
    let draft = import_text(
        Tool::Cursor,
        "scout.md",
        &text.replace("systemPrompt", "prompt"),
    );
    assert_eq!(
        draft.definition,
        definition("reasoning: high\nworkspace: new-worktree")
    );
    assert_eq!(
        import_text(Tool::ClaudeCode, "scout.md", text).definition,
        draft.definition
    );
}

#[test]
fn an_unrestricted_agent_stays_so_both_ways() {
    assert_eq!(
        import(Tool::ClaudeCode, "color: red").definition,
        definition("")
    );
    for target in Tool::export_targets() {
        let Export { text, gains, .. } = export(target, "");
        assert!(
            gains.is_empty() && !text.contains("tools") && !text.contains("permission"),
            "{text}"
        );
    }
}

#[test]
fn the_model_holds_what_v1_cannot_say() {
    let description = "Looks closely. ".repeat(50) + "Done.";
    let header = "model: sonnet\nmaxTurns: 7\nskills: [review]\ntools: Read, Grep, Bash(git:*)\ndisallowedTools: Grep";
    let text = format!("---\nname: scout\ndescription: {description}\n{header}\n---\nGo.\n");
    let parsed = foreign::read(Tool::ClaudeCode, "scout.md", &text).remove(0);
    let agent = Agent::from(parsed.unwrap());
    assert_eq!(agent.restrictions[0].written[2], "Bash(git:*)");

    let written = convert(&agent, Tool::ClaudeCode).text;
    let header = "tools: [Read, Bash(git *)]\nmodel: sonnet\nmaxTurns: 7\nskills: [review]";
    assert_eq!(
        written,
        format!("---\nname: scout\n{header}\ndescription: {description}\n---\n\nGo.\n")
    );
}

#[test]
fn each_target_gets_its_own_form() {
    let lines = "model: anthropic/claude-opus-5\nreasoning: high\ntools: [read, grep, find, ls]\nskills: [review]\n\
                 authorizationMode: ask-for-approval\nworkspace: new-worktree";
    let files = Tool::export_targets().map(|target| {
        let Export { text, gains, .. } = export(target, lines);
        format!("{target} gains {gains:?}\n{text}")
    });
    insta::assert_snapshot!(files.collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_choice_of_tools_replaces_the_translation() {
    let mut draft = import(Tool::ClaudeCode, "tools: Read, Bash(git:*)");
    draft.choose_tools(&["bash".into(), "mcp__db__query".into()]);
    let expected =
        "tools: [bash, mcp__db__query]\nskills: []\nmcpServers: [db]\nsessionCapabilities: []";
    assert_eq!(draft.definition, definition(expected));
    assert_eq!(
        fate(&draft.fields, "tools").disposition,
        Disposition::UserChoice
    );
    assert_eq!(fate(&draft.fields, "--tools").effect, Some(Effect::Altered));
}
