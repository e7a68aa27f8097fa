//! Qwen Code's subagent files.

mod limits;
mod loading;
mod usage;
mod vocabulary;

use std::path::PathBuf;

use serde_json::json;

use crate::adapter::{Adapter, Behavior, Files, Profile};
use crate::agent::Limit;
use crate::convert::export::Writer;
use crate::discovery::Places;
use crate::foreign::lint::Lint;
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{Field, Parsed, ParsedAgent, markdown, template};
use crate::format::Tool;
use crate::usage::RecordFolder;

pub static ADAPTER: QwenCode = QwenCode;

static PROFILE: Profile = Profile {
    title: "Qwen Code",
    files: Files {
        project_folder: ".qwen",
        loads_subfolders: false,
        path_marks: &["/.qwen/"],
        package_marks: &["qwen-extension.json"],
        context_files: &[&["QWEN.md"], &["AGENTS.md"]],
        has_context_imports: true,
        guess_order: Some(6),
        ..Files::MARKDOWN
    },
    vocabulary: vocabulary::VOCABULARY,
    behavior: Behavior {
        needs_fence_first: true,
        splits_lists_at_spaces: false,
        is_known_to_openwaggle: false,
        ..Behavior::USUAL
    },
};

const RESERVED_NAMES: [&str; 8] = [
    "config", "default", "main", "model", "self", "system", "tool", "user",
];
/// Qwen Code refuses an agent whose instructions have fewer characters.
const MIN_INSTRUCTIONS: usize = 10;
/// Lengthens instructions that are too short. It is taken off again when the file is read.
const HEADING: &str = "# Instructions\n\n";
/// Stands in an empty list, which would allow every tool. Qwen Code never gives this one to a subagent.
const NO_TOOL: &str = "todo_write";

pub struct QwenCode;

impl Adapter for QwenCode {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn user_folder(&self, places: &dyn Places) -> PathBuf {
        places
            .path_variable("QWEN_HOME")
            .unwrap_or_else(|| places.home().join(".qwen"))
    }

    fn records(&self, places: &dyn Places) -> Vec<RecordFolder> {
        let chosen = places.path_variable("QWEN_RUNTIME_DIR");
        usage::records(&chosen.unwrap_or_else(|| self.user_folder(places)))
    }

    fn parse<'a>(&self, tool: Tool, path: &str, text: &'a str) -> Vec<Parsed<'a>> {
        let mut agents = markdown::parse(tool, path, text);
        for agent in agents.iter_mut().flatten() {
            let below_heading = agent.body.trim_start().strip_prefix(HEADING);
            agent.body = below_heading
                .filter(|it| is_too_short(it))
                .unwrap_or(agent.body);
        }
        agents
    }

    fn limits(&self, agent: &ParsedAgent<'_>, field: &Field) -> Vec<(Limit, bool)> {
        limits::of_field(agent, field)
    }

    fn check(&self, lint: &mut Lint<'_, '_>) {
        lint.require(&[Meaning::Name, Meaning::Description], "");
        let above_body = lint.report.text().strip_suffix(lint.agent.body);
        let has_heading = above_body.is_some_and(|text| text.ends_with(HEADING));
        if is_too_short(lint.agent.body) && !has_heading {
            let cause = format!("its instructions have under {MIN_INSTRUCTIONS} characters");
            lint.refuse(
                lint.agent.start,
                &cause,
                "write them below the closing `---`",
            );
        }
        template::check(lint, is_missing_input);
    }

    fn check_field(&self, lint: &mut Lint<'_, '_>, field: &Field) {
        if field.meaning == Meaning::Name && field.text().is_some_and(|name| !is_valid_name(name)) {
            let hint = "use 2 to 50 letters and digits, with `-` or `_` between them";
            lint.refuse(field.span.start, "the name is invalid or reserved", hint);
        }
        lint.misspelt_key(field);
    }

    fn report_unenforced(&self, lint: &mut Lint<'_, '_>, field: &Field) {
        let hint = match field.meaning {
            _ if !field.is_read => lint.usual_hint(field),
            Meaning::Allowlist | Meaning::DenyList if limits::has_executor(lint.agent) => {
                "the `executor` has tools of its own, so limit them there".to_owned()
            }
            Meaning::Allowlist => {
                format!("an empty list allows every tool: write `[{NO_TOOL}]` for none")
            }
            Meaning::DenyList => {
                "a name with a pattern denies nothing: name the whole tool".to_owned()
            }
            Meaning::Special | Meaning::PermissionMode => {
                "a parent in `auto-edit` or `yolo` overrides it: list what is allowed under `tools`"
                    .to_owned()
            }
            _ => lint.usual_hint(field),
        };
        lint.unenforced_field(field, &hint);
    }

    fn export_name(&self, portable: String) -> Option<String> {
        Some(portable.replace('.', "-")).filter(|name| is_valid_name(name))
    }

    fn write_authority(&self, writer: &mut Writer<'_>) {
        writer.write_tool_list("names translated");
        if writer.get("tools") == Some(&json!([])) {
            writer.set("tools", json!([NO_TOOL]));
        }
        if writer.authority.asks() {
            // The closest there is, but it gives way to the mode of the session that starts the agent.
            writer.set("approvalMode", "default");
        }
    }

    fn escape_instructions(&self, text: &str) -> Option<(String, String)> {
        let escaped = template::escape(text, is_missing_input);
        let text = escaped.as_ref().map_or(text, |(escaped, _)| escaped);
        if !is_too_short(text) {
            return escaped;
        }
        let note =
            format!("given a heading, since Qwen Code requires {MIN_INSTRUCTIONS} characters");
        Some((format!("{HEADING}{text}"), note))
    }
}

fn is_valid_name(name: &str) -> bool {
    let is_separator = |c: char| c == '-' || c == '_';
    (2..=50).contains(&name.encode_utf16().count())
        && name.chars().all(|c| c.is_alphanumeric() || is_separator(c))
        && name.trim_matches(is_separator) == name
        && !RESERVED_NAMES
            .iter()
            .any(|reserved| reserved.eq_ignore_ascii_case(name))
}

fn is_too_short(instructions: &str) -> bool {
    instructions
        .trim()
        .encode_utf16()
        .nth(MIN_INSTRUCTIONS - 1)
        .is_none()
}

/// Qwen Code leaves `${1}` alone, and supplies these two itself.
fn is_missing_input(word: &str) -> bool {
    !word.starts_with(|c: char| c.is_ascii_digit())
        && !matches!(word, "task_prompt" | "hook_context")
}
