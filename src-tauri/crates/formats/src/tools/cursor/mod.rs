//! Cursor's subagent files. Cursor reads their header line by line, and enforces only `readonly`.

mod header;
mod loading;
mod vocabulary;

use std::path::PathBuf;

use crate::adapter::{Adapter, Behavior, Files, Profile};
use crate::agent::Limit;
use crate::convert::export::{Writer, yaml_file};
use crate::diagnostic::Diagnostic;
use crate::discovery::Places;
use crate::foreign::lint::Lint;
use crate::foreign::markdown::{Header, Mapping};
use crate::foreign::vocabulary::{Meaning, Power};
use crate::foreign::{self, Field, ParsedAgent, limits};

pub static ADAPTER: Cursor = Cursor;

static PROFILE: Profile = Profile {
    title: "Cursor",
    files: Files {
        project_folder: ".cursor",
        extensions: &["md", "mdc", "markdown"],
        name_endings: &[".mdc"],
        path_marks: &["/.cursor/"],
        package_marks: &[".cursor-plugin"],
        guess_order: Some(4),
        ..Files::MARKDOWN
    },
    vocabulary: vocabulary::VOCABULARY,
    behavior: Behavior {
        parses_yaml: false,
        ..Behavior::USUAL
    },
};

pub struct Cursor;

impl Adapter for Cursor {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn user_folder(&self, places: &dyn Places) -> PathBuf {
        places.home().join(".cursor")
    }

    fn parse_header(&self, header: &Header<'_>) -> Result<Vec<Mapping>, Box<Diagnostic>> {
        let fields = header::fields(header)?;
        Ok(vec![Mapping {
            fields,
            ..Mapping::default()
        }])
    }

    fn agent_name(&self, path: &str, declared: Option<&str>) -> String {
        if let Some(declared) = declared {
            return declared.to_owned();
        }
        let stem = foreign::file_stem(path).replace('_', " ");
        stem.split_whitespace().collect::<Vec<_>>().join("-")
    }

    fn is_own_model(&self, written: &str) -> bool {
        matches!(written, "fast" | "inherit")
            || written.starts_with("composer")
            || written.contains("[effort=")
    }

    fn limits(&self, agent: &ParsedAgent<'_>, field: &Field) -> Vec<(Limit, bool)> {
        // A blank `tools:` is as good as none, but `tools: []` was meant as a limit.
        if agent.is_empty_list(field) && !field.value.is_array() {
            return Vec::new();
        }
        limits::usual(agent, field)
    }

    fn check(&self, lint: &mut Lint<'_, '_>) {
        if lint.agent.body.trim().is_empty() {
            lint.refuse(
                lint.agent.start,
                "it has no instructions",
                "write them below the closing `---`",
            );
        }
    }

    fn check_field(&self, lint: &mut Lint<'_, '_>, field: &Field) {
        let written = lint
            .report
            .text()
            .get(field.span.clone())
            .unwrap_or_default();
        let first_line = written.lines().next().and_then(|line| line.split_once(':'));
        let on_its_line = first_line.map_or("", |(_, value)| value.trim());
        let is_below = on_its_line.is_empty() || on_its_line.starts_with(['|', '>']);
        if field.meaning == Meaning::Description && is_below && written.trim_end().contains('\n') {
            let what = "the description, since it reads only the line with the key";
            lint.ignored(field.span.start, what, "write it on that one line");
        }
        lint.misspelt_key(field);
    }

    fn report_unenforced(&self, lint: &mut Lint<'_, '_>, field: &Field) {
        lint.unenforced_field(
            field,
            "the only restriction there is a line that is exactly `readonly: true`",
        );
    }

    /// Cursor would keep the quotes as part of the name.
    fn can_declare_name(&self, name: &str) -> bool {
        yaml_file::is_plain(name)
    }

    fn write_authority(&self, writer: &mut Writer<'_>) {
        if writer.held.is_unlimited() {
            writer.account_for_approval(true);
        } else if writer.held.can_edit() {
            writer.account_for_switches(&[]);
        } else {
            writer.set("readonly", true);
            writer.account_for_switches(&[Power::Write, Power::Edit]);
        }
    }

    /// The effort is a parameter of the model, under a name that only some models have.
    fn write_effort(&self, writer: &mut Writer<'_>, effort: &str) -> Option<&'static str> {
        let model = writer.get("model")?.as_str()?;
        let takes_effort =
            model.starts_with("claude-") && !model.contains("haiku") && !model.contains('[');
        let with_effort = takes_effort.then(|| format!("{model}[effort={effort}]"))?;
        writer.set_by_meaning(Meaning::Model, with_effort)
    }

    /// The line must mean the same to Cursor, which keeps quotes as text, and to a YAML parser.
    fn escape_description(&self, line: &str) -> Option<(String, &'static str)> {
        let plain = line
            .replace(": ", " – ")
            .replace(" #", " ")
            .replace("---", "—");
        let plain = plain.trim_end_matches([':', ' ']);
        let written = if yaml_file::is_plain(plain) {
            plain.to_owned()
        } else {
            format!("Agent – {plain}").trim_end().to_owned()
        };
        (written != line).then_some((written, "repunctuated, because Cursor reads no quotes"))
    }
}
