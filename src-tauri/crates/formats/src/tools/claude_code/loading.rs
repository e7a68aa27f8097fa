//! Which agents Claude Code offers its model.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{ClaudeCode, plugins};
use crate::adapter::loading::{self, AgentFile, BuiltIn, LoadRules, Skipped};
use crate::adapter::{Adapter, Loading};
use crate::authority::Access;
use crate::diagnostic::Severity;
use crate::discovery::{Owner, Places, Source, Survey, rank};
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{Field, Origin, Parsed, ParsedAgent};
use crate::format::Tool;
use crate::summary::Summary;

/// Where an administrator keeps settings and agents for everyone.
const MANAGED_FOLDER: &str = if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else {
    "/etc/claude-code"
};

const IGNORED_IN_PLUGINS: [&str; 3] = ["hooks", "mcpServers", "permissionMode"];

static RULES: LoadRules = LoadRules {
    reads_above_project: true,
    takes_last_file: true,
    loads_any_plugin_file: true,
    built_ins: &[
        BuiltIn::new(
            "claude",
            "Takes any task that suits no other agent",
            Access::Everything,
            132,
        ),
        BuiltIn::new("Explore", "Searches the code", Access::Shell, 542),
        BuiltIn::new(
            "general-purpose",
            "Researches, and carries out tasks of several steps",
            Access::Everything,
            310,
        ),
        BuiltIn::new("Plan", "Designs an implementation", Access::Shell, 365),
        BuiltIn::new(
            "statusline-setup",
            "Sets up the status line",
            Access::Edits,
            112,
        ),
    ],
    ..LoadRules::USUAL
};

impl Loading for ClaudeCode {
    fn load_rules(&self) -> &LoadRules {
        &RULES
    }

    fn complete_sources(&self, tool: Tool, sources: &mut Vec<Source>, survey: &Survey<'_>) {
        // A worktree without agents of its own gets the main checkout's.
        let root = survey.places.project();
        if survey.main_checkout != root && !survey.disk.exists(&root.join(".claude/agents")) {
            let of_main_checkout = survey.of_folder(tool, survey.main_checkout).into_iter();
            sources.extend(of_main_checkout.map(|source| Source {
                rank: rank::USER - 1,
                ..source
            }));
        }
        let managed = survey.of_folder(tool, Path::new(MANAGED_FOLDER));
        sources.extend(managed.into_iter().map(Source::managed));
        plugins::add_all(sources, &self.user_folder(survey.places), survey);
    }

    fn managed_folders(&self, places: &dyn Places) -> Vec<PathBuf> {
        vec![
            self.user_folder(places).join("plugins"),
            MANAGED_FOLDER.into(),
        ]
    }

    fn skips(&self, file: &AgentFile<'_>) -> Option<Skipped> {
        if file.plugin.is_some() {
            return None;
        }
        if file.path.split('/').any(|part| part == "node_modules") {
            return Some(Skipped {
                cause: "it lies in a `node_modules` folder",
                hint: "move it out of there",
            });
        }
        file.wrong_case()
    }

    /// A plugin's agent is called `PLUGIN:SUBFOLDER:NAME`, and needs no header.
    fn as_loaded<'a>(&self, parsed: Parsed<'a>, file: &AgentFile<'_>) -> Parsed<'a> {
        let Some(plugin) = file.plugin else {
            return parsed;
        };
        let mut agent = parsed.unwrap_or_else(|broken| without_header(*broken));
        let mut parts = vec![plugin];
        parts.extend(file.path.split('/'));
        let file_name = parts.pop().unwrap_or_default();
        if agent.text(Meaning::Name).is_none() {
            // Only an extension in lower case is taken off.
            file_name
                .strip_suffix(".md")
                .unwrap_or(file_name)
                .clone_into(&mut agent.name);
        }
        agent.name = format!("{}:{}", parts.join(":"), agent.name);
        agent
            .fields
            .retain(|field| !IGNORED_IN_PLUGINS.contains(&field.key.as_str()));
        if agent.text(Meaning::Description).is_none() {
            let description = format!("Agent from {plugin} plugin").into();
            agent.fields.insert(
                0,
                Field::new(agent.tool, "description".into(), description, 0..0),
            );
        }
        Ok(agent)
    }

    fn listing(&self, agent: &ParsedAgent<'_>) -> Option<String> {
        let names = |meaning| {
            agent
                .tool_names(agent.read_field(meaning)?)
                .filter(|names| !names.is_empty())
        };
        let denied = names(Meaning::DenyList);
        let tools = match (names(Meaning::Allowlist), denied) {
            (Some(mut listed), denied) => {
                listed.extend(
                    self.unlisted_tools(agent)
                        .iter()
                        .map(|&name| name.to_owned()),
                );
                let denied: HashSet<_> = denied.into_iter().flatten().collect();
                listed.retain(|name| !denied.contains(name));
                listed.join(", ")
            }
            (None, Some(denied)) => format!("All tools except {}", denied.join(", ")),
            (None, None) => "All tools".to_owned(),
        };
        let description = format!("{} (Tools: {tools})", loading::description(agent));
        Some(loading::list_item(&agent.name, &description))
    }
}

pub(super) fn managed_settings() -> PathBuf {
    Path::new(MANAGED_FOLDER).join("managed-settings.json")
}

fn without_header<'a>(broken: Summary) -> ParsedAgent<'a> {
    let mut agent =
        ParsedAgent::of_fields(Tool::ClaudeCode, String::new(), Origin::File, Vec::new(), 0);
    for mut problem in broken.diagnostics {
        problem.message += ", so Claude Code loads it as an agent with every tool";
        agent.repairs.push(problem.with_severity(Severity::Warning));
    }
    agent
}

/// Whether `source` is a folder of the user's or the project's agents, which other tools load too.
pub(in crate::tools) fn is_agents_folder(source: &Source) -> bool {
    source.tool() == Some(Tool::ClaudeCode) && source.owner == Owner::Person
}
