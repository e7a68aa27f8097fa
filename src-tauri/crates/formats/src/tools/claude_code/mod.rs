//! Claude Code's subagent files.

mod lint;
pub(super) mod loading;
mod plugins;
mod settings;
mod switch;
mod usage;
mod vocabulary;

use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;

use crate::adapter::{Adapter, Behavior, CommandPatterns, Files, Profile};
use crate::agent::Limit;
use crate::convert::export::Writer;
use crate::diagnostic::Diagnostic;
use crate::discovery::Places;
use crate::foreign::lint::Lint;
use crate::foreign::markdown::{Header, Mapping};
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{Field, ParsedAgent, UNENFORCED_RESTRICTION, limits};
use crate::repair::Repair;
use crate::switch::Switch;
use crate::usage::RecordFolder;
use crate::yaml;

pub static ADAPTER: ClaudeCode = ClaudeCode;

static PROFILE: Profile = Profile {
    title: "Claude Code",
    files: Files {
        project_folder: ".claude",
        path_marks: &["/.claude/"],
        package_marks: &[".claude-plugin"],
        context_files: &[&["CLAUDE.md"], &[".claude/CLAUDE.md"], &["CLAUDE.local.md"]],
        has_context_imports: true,
        guess_order: Some(0),
        ..Files::MARKDOWN
    },
    vocabulary: vocabulary::VOCABULARY,
    behavior: Behavior {
        tolerated_errors: &[yaml::DUPLICATE_KEY.id, yaml::YAML_TAG.id],
        needs_fence_first: true,
        command_patterns: CommandPatterns::Ignored,
        plugin_variables: &["CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"],
        ..Behavior::USUAL
    },
};

pub struct ClaudeCode;

impl Adapter for ClaudeCode {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn switch(&self) -> Option<&dyn Switch> {
        Some(self)
    }

    fn user_folder(&self, places: &dyn Places) -> PathBuf {
        let chosen = places.path_variable("CLAUDE_CONFIG_DIR");
        chosen.unwrap_or_else(|| places.home().join(".claude"))
    }

    fn records(&self, places: &dyn Places) -> Vec<RecordFolder> {
        usage::records(&self.user_folder(places))
    }

    fn parse_header(&self, header: &Header<'_>) -> Result<Vec<Mapping>, Box<Diagnostic>> {
        let mut mapping = header.mapping()?;
        if let Some(end) = early_end(header.text, header.span.clone()) {
            for field in mapping.fields.iter_mut().filter(|it| it.span.start > end) {
                field.is_read = false;
            }
        }
        Ok(vec![mapping])
    }

    /// After an error it tries again, with tabs as spaces and with quotes around each one-line value that
    /// does not begin with one.
    fn tolerates(&self, entry: &str, repair: &Repair) -> bool {
        let is_only_tabs = repair
            .edits
            .iter()
            .all(|edit| edit.text.trim_matches(' ').is_empty())
            && entry.contains("\n\t");
        let value = entry
            .trim_end()
            .split_once(':')
            .and_then(|(_, value)| value.strip_prefix(' '));
        let is_bare_line =
            |value: &str| !value.contains('\n') && !value.trim_start().starts_with(['"', '\'']);
        let is_repeat = repair.edits.iter().all(|edit| edit.text.is_empty());
        is_only_tabs || is_repeat || value.is_some_and(is_bare_line)
    }

    fn is_own_description(&self, written: &str) -> bool {
        written.contains("<example>")
    }

    fn read_description<'a>(&self, written: &'a str) -> Cow<'a, str> {
        written.replace("\\n", "\n").into()
    }

    fn limits(&self, agent: &ParsedAgent<'_>, field: &Field) -> Vec<(Limit, bool)> {
        // A `tools` that is neither text nor a list gives no tools.
        if field.meaning == Meaning::Allowlist && field.is_read && agent.tool_names(field).is_none()
        {
            return limits::enforced([Limit::Only(Vec::new())]);
        }
        let mut found = limits::usual(agent, field);
        // A parent that accepts edits overrides the mode `plan`.
        for (limit, is_enforced) in &mut found {
            *is_enforced &= *limit != Limit::ReadOnly;
        }
        found
    }

    fn unlisted_tools(&self, agent: &ParsedAgent<'_>) -> &'static [&'static str] {
        match agent.text(Meaning::Memory) {
            Some(_) => &["Read", "Write", "Edit"],
            None => &[],
        }
    }

    fn check(&self, lint: &mut Lint<'_, '_>) {
        lint.require(&[Meaning::Name, Meaning::Description], "");
    }

    fn check_field(&self, lint: &mut Lint<'_, '_>, field: &Field) {
        lint::check_field(lint, field);
    }

    fn skill_places(&self, name: &str) -> Vec<String> {
        let of_any_plugin = "plugins/installed_plugins.json".to_owned();
        vec![
            format!("skills/{name}"),
            format!("commands/{name}.md"),
            of_any_plugin,
        ]
    }

    fn report_unenforced(&self, lint: &mut Lint<'_, '_>, field: &Field) {
        if field.meaning == Meaning::PermissionMode && field.is_read {
            let message =
                "Claude Code drops this mode when the session that calls the agent accepts edits";
            let hint = "list what is allowed under `tools`";
            return lint
                .report
                .add(&UNENFORCED_RESTRICTION, field.span.start, message, hint);
        }
        let is_cut_off = !field.is_read && PROFILE.vocabulary.meaning(&field.key).is_some();
        let hint = if is_cut_off {
            "remove the `---` above it".to_owned()
        } else {
            lint.usual_hint(field)
        };
        lint.unenforced_field(field, &hint);
    }

    fn write_authority(&self, writer: &mut Writer<'_>) {
        writer.write_tool_list(
            "names translated; Cursor and Copilot load this folder too, by looser rules",
        );
        if writer.authority.asks() {
            // The closest there is, but it gives way to the mode of the session that starts the agent.
            writer.set("permissionMode", "default");
        }
    }
}

/// Claude Code stops reading a header at three dashes, even in the middle of a line.
fn early_end(text: &str, within: Range<usize>) -> Option<usize> {
    Some(within.start + text.get(within)?.find("---")?)
}
