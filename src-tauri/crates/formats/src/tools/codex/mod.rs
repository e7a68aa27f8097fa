//! Codex's agent roles: a TOML file each, or the `[agents.NAME]` tables of a `config.toml`.

mod lint;
mod loading;
mod parse;
mod usage;
mod vocabulary;
mod write;

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use crate::adapter::{Adapter, Behavior, Children, Files, Profile};
use crate::agent::Limit;
use crate::convert::export::Writer;
use crate::diagnostic::Diagnostic;
use crate::discovery::Places;
use crate::foreign::lint::{Lint, UNLESS_DECLARED};
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{Field, Origin, Parsed, ParsedAgent, limits};
use crate::format::Tool;
use crate::usage::RecordFolder;

pub static ADAPTER: Codex = Codex;

static PROFILE: Profile = Profile {
    title: "Codex",
    files: Files {
        project_folder: ".codex",
        extensions: &["toml"],
        configurations: &["config.toml"],
        entries_are: Some("in [agents.NAME] tables"),
        importable_extensions: &["toml"],
        export_ending: Some(".toml"),
        name_endings: &[".toml"],
        path_marks: &["/.codex/agents/"],
        context_files: &[&["AGENTS.override.md", "AGENTS.md"]],
        ..Files::MARKDOWN
    },
    vocabulary: vocabulary::VOCABULARY,
    behavior: Behavior {
        // A child starts from its parent's configuration, and a role can only switch features off.
        children: Children::Bound,
        ..Behavior::USUAL
    },
};

const INSTRUCTIONS_KEY: &str = "developer_instructions";

pub struct Codex;

impl Adapter for Codex {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn user_folder(&self, places: &dyn Places) -> PathBuf {
        places
            .path_variable("CODEX_HOME")
            .unwrap_or_else(|| places.home().join(".codex"))
    }

    fn records(&self, places: &dyn Places) -> Vec<RecordFolder> {
        usage::records(&self.user_folder(places))
    }

    fn parse<'a>(&self, _: Tool, path: &str, text: &'a str) -> Vec<Parsed<'a>> {
        parse::roles(path, text)
    }

    fn is_configuration(&self, file: &Path) -> bool {
        file.file_stem().is_some_and(|stem| stem == "config")
    }

    fn limits(&self, agent: &ParsedAgent<'_>, field: &Field) -> Vec<(Limit, bool)> {
        match (field.meaning, field.key.as_str()) {
            (Meaning::Special, "web_search") => {
                let is_off = matches!(limits::word_of(&field.value).as_str(), "disabled" | "false");
                limits::unenforced(is_off.then(|| Limit::Except(vec![field.key.clone()])))
            }
            (Meaning::Special, _) => features(field),
            (Meaning::SkillSwitches, _) => limits::usual(agent, field),
            // Codex parses its sandbox, approval and server keys in a role, but runs it with its parent's.
            _ => limits::unenforced(
                limits::usual(agent, field)
                    .into_iter()
                    .map(|(limit, _)| limit),
            ),
        }
    }

    fn check(&self, lint: &mut Lint<'_, '_>) {
        use Meaning::{Description, Instructions, Name};

        match lint.agent.origin {
            Origin::Entry(_) if lint.agent.field(Meaning::RoleFile).is_some() => {}
            Origin::Entry(_) => lint.require(&[Description], ""),
            _ => lint.require(&[Name, Description, Instructions], UNLESS_DECLARED),
        }
    }

    fn check_field(&self, lint: &mut Lint<'_, '_>, field: &Field) {
        lint::check_field(lint, field);
    }

    fn report_unenforced(&self, lint: &mut Lint<'_, '_>, field: &Field) {
        // A key that Codex does not know makes it drop the role, which is reported instead.
        if lint.agent.origin == Origin::File && !lint::is_file_key(&field.key) {
            return;
        }
        lint.unenforced_field(
            field,
            "the role runs with its parent's permissions, so limit the parent",
        );
    }

    fn includes(&self, agent: &ParsedAgent<'_>) -> Vec<String> {
        agent
            .text(Meaning::RoleFile)
            .map(str::to_owned)
            .into_iter()
            .collect()
    }

    fn include(&self, agent: &mut ParsedAgent<'_>, texts: &[&str]) -> Result<(), Box<Diagnostic>> {
        texts
            .iter()
            .try_for_each(|text| parse::merge_role_file(agent, text))
    }

    fn write_authority(&self, writer: &mut Writer<'_>) {
        write::authority(writer);
    }

    fn instructions_key(&self) -> Option<&'static str> {
        Some(INSTRUCTIONS_KEY)
    }

    fn render(&self, mut header: Map<String, Value>, instructions: &str) -> String {
        header.insert(
            INSTRUCTIONS_KEY.to_owned(),
            format!("{instructions}\n").into(),
        );
        toml::to_string(&header).expect("the header holds no null, which is all that TOML lacks")
    }
}

/// The limits of a map of features, of which only those switched off count.
fn features(field: &Field) -> Vec<(Limit, bool)> {
    let mut found = Vec::new();
    for (feature, switch) in field.value.as_object().into_iter().flatten() {
        if !limits::switches_something_off(switch) {
            continue;
        }
        let without_it = || Limit::Except(vec![feature.clone()]);
        match feature.as_str() {
            "shell_tool" => found.push((without_it(), field.key == "features")),
            "web_search" | "apply_patch" => found.push((without_it(), false)),
            "multi_agent" => found.push((Limit::NoSpawning, false)),
            "apps" => found.push((Limit::NoServers, true)),
            "plugins" => found.extend(limits::enforced([
                Limit::NoServers,
                Limit::Skills(Vec::new()),
            ])),
            _ => {}
        }
    }
    found
}
