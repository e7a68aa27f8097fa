//! Gemini CLI's subagent files.

pub(super) mod extensions;
mod lint;
mod loading;
mod overrides;
mod switch;
mod usage;
mod vocabulary;

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::adapter::{Adapter, Behavior, Children, Files, Profile, ReadFile};
use crate::convert::export::Merge;
use crate::diagnostic::Diagnostic;
use crate::discovery::{self, Places};
use crate::foreign::lint::Lint;
use crate::foreign::markdown::{Header, Mapping};
use crate::foreign::settings::Override;
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{Field, ParsedAgent, template};
use crate::format::Tool;
use crate::repair::Repair;
use crate::switch::Switch;
use crate::usage::RecordFolder;

pub static ADAPTER: GeminiCli = GeminiCli;

static PROFILE: Profile = Profile {
    title: "Gemini CLI",
    files: Files {
        project_folder: FOLDER,
        loads_subfolders: false,
        path_marks: &["/.gemini/"],
        package_marks: &["gemini-extension.json"],
        context_files: &[&["GEMINI.md"]],
        has_context_imports: true,
        guess_order: Some(2),
        ..Files::MARKDOWN
    },
    vocabulary: vocabulary::VOCABULARY,
    behavior: Behavior {
        needs_fence_first: true,
        children: Children::Never,
        default_budget: Some("30 turns and 10 minutes"),
        ..Behavior::USUAL
    },
};

const FOLDER: &str = ".gemini";
const SETTINGS: &str = "settings.json";

pub struct GeminiCli;

impl Adapter for GeminiCli {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn switch(&self) -> Option<&dyn Switch> {
        Some(self)
    }

    fn user_folder(&self, places: &dyn Places) -> PathBuf {
        let home = places.path_variable("GEMINI_CLI_HOME");
        home.as_deref().unwrap_or(places.home()).join(FOLDER)
    }

    fn records(&self, places: &dyn Places) -> Vec<RecordFolder> {
        usage::records(&self.user_folder(places))
    }

    /// One file can hold a list of remote agents.
    fn parse_header(&self, header: &Header<'_>) -> Result<Vec<Mapping>, Box<Diagnostic>> {
        let (root, repairs) = header.parse()?;
        let nodes = root.as_list().filter(|items| !items.is_empty());
        let nodes = nodes.unwrap_or(std::slice::from_ref(&root));
        let mut mappings = Vec::new();
        for node in nodes {
            mappings.push(Mapping {
                fields: header.fields(node)?,
                start: if nodes.len() > 1 { node.span.start } else { 0 },
                repairs: repairs.clone(),
            });
        }
        Ok(mappings)
    }

    fn tolerates(&self, _: &str, _: &Repair) -> bool {
        false
    }

    /// The tools of an agent's own servers are added, whatever its list says.
    fn unlisted_tools(&self, agent: &ParsedAgent<'_>) -> &'static [&'static str] {
        let servers = agent
            .read_field(Meaning::AddedServers)
            .and_then(|it| it.value.as_object());
        if servers.is_some_and(|servers| !servers.is_empty()) {
            &["mcp_*"]
        } else {
            &[]
        }
    }

    fn check(&self, lint: &mut Lint<'_, '_>) {
        match lint.agent.field(Meaning::Remote) {
            Some(_) => lint.require(&[Meaning::Name], ""),
            None => lint.require(&[Meaning::Name, Meaning::Description], ""),
        }
        template::check(lint, is_missing_input);
    }

    fn check_field(&self, lint: &mut Lint<'_, '_>, field: &Field) {
        lint::check_field(lint, field);
    }

    fn report_unenforced(&self, lint: &mut Lint<'_, '_>, field: &Field) {
        // A key that Gemini CLI does not know makes it refuse the file, which is reported instead.
        if field.is_read {
            lint.unenforced_field(field, &lint.usual_hint(field));
        }
    }

    fn settings_files(&self, file: &Path) -> Vec<PathBuf> {
        let agents = discovery::enclosing_agent_folder(&PROFILE.files, &[FOLDER], file);
        agents
            .map(|folder| folder.with_file_name(SETTINGS))
            .into_iter()
            .collect()
    }

    fn overrides(&self, agent: &ParsedAgent<'_>, settings: &Value, _: bool) -> Vec<Override> {
        overrides::of_agent(settings, &agent.name)
    }

    fn export_name(&self, portable: String) -> Option<String> {
        Some(portable.replace('.', "-"))
    }

    fn escape_instructions(&self, text: &str) -> Option<(String, String)> {
        template::escape(text, is_missing_input)
    }

    fn merge(&self, _: Tool, places: &dyn Places, read: ReadFile<'_>) -> Option<Box<dyn Merge>> {
        Some(Box::new(overrides::Overrides::new(places, read)))
    }
}

/// Gemini CLI supplies these itself.
fn is_missing_input(word: &str) -> bool {
    !matches!(word, "query" | "today" | "cliVersion" | "activeModel")
}
