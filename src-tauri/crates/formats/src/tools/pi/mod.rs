//! The files of Pi's subagent extensions: `pi-subagents`, and the example that ships with Pi.

mod limits;
mod loading;
mod switch;
mod usage;
mod vocabulary;

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::adapter::{Adapter, Behavior, Files, Profile};
use crate::agent::Limit;
use crate::discovery::{self, Places};
use crate::foreign::lint::Lint;
use crate::foreign::settings::Override;
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{Field, ParsedAgent, UNENFORCED_RESTRICTION};
use crate::format::Tool;
use crate::switch::Switch;
use crate::usage::RecordFolder;

pub static ADAPTER: Pi = Pi;

static PROFILE: Profile = Profile {
    title: "Pi",
    files: Files {
        project_folder: ".pi",
        // Pi reads Rolecall's own files.
        export_ending: None,
        path_marks: &["/.pi/"],
        context_files: &[&["AGENTS.md", "CLAUDE.md"]],
        guess_order: Some(1),
        ..Files::MARKDOWN
    },
    vocabulary: vocabulary::VOCABULARY,
    behavior: Behavior {
        has_extension_tools: true,
        has_native_tool_lists: true,
        ..Behavior::USUAL
    },
};

impl Tool {
    /// OpenWaggle reads Pi's files as its own, so one adapter imports both.
    pub const IMPORTS_OPENWAGGLE: Self = Self::Pi;
}

pub struct Pi;

impl Adapter for Pi {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn switch(&self) -> Option<&dyn Switch> {
        Some(self)
    }

    fn user_folder(&self, places: &dyn Places) -> PathBuf {
        let chosen = places.path_variable("PI_CODING_AGENT_DIR");
        chosen.unwrap_or_else(|| places.home().join(".pi").join("agent"))
    }

    fn records(&self, places: &dyn Places) -> Vec<RecordFolder> {
        usage::records(&self.user_folder(places), places.project())
    }

    fn limits(&self, agent: &ParsedAgent<'_>, field: &Field) -> Vec<(Limit, bool)> {
        limits::of_field(agent, field)
    }

    fn check(&self, lint: &mut Lint<'_, '_>) {
        lint.require(&[Meaning::Name, Meaning::Description], "");
    }

    fn check_field(&self, lint: &mut Lint<'_, '_>, field: &Field) {
        lint.misspelt_key(field);
    }

    fn report_unenforced(&self, lint: &mut Lint<'_, '_>, field: &Field) {
        if !field.is_read || !lint.agent.is_empty_list(field) {
            return lint.unenforced_field(field, &lint.usual_hint(field));
        }
        let message = "an empty `tools` is no tools to pi-subagents, but every tool to Pi's example extension";
        let hint = "list the tools, or remove the key to allow them all";
        lint.report
            .add(&UNENFORCED_RESTRICTION, field.span.start, message, hint);
    }

    fn settings_files(&self, file: &Path) -> Vec<PathBuf> {
        let agents = discovery::enclosing_agent_folder(&PROFILE.files, &[".pi", ".pi/agent"], file);
        agents
            .map(|folder| folder.with_file_name("settings.json"))
            .into_iter()
            .collect()
    }

    fn overrides(&self, agent: &ParsedAgent<'_>, settings: &Value, _: bool) -> Vec<Override> {
        limits::overrides(agent, settings)
    }
}
