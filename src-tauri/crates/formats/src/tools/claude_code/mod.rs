//! Claude Code's subagent files.

mod lint;
pub(super) mod loading;
mod plugins;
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
use crate::foreign::{Field, ParsedAgent, limits};
use crate::switch::Switch;
use crate::usage::RecordFolder;

pub static ADAPTER: ClaudeCode = ClaudeCode;

static PROFILE: Profile = Profile {
    title: "Claude Code",
    files: Files {
        project_folder: ".claude",
        path_marks: &["/.claude/"],
        guess_order: Some(0),
        ..Files::MARKDOWN
    },
    vocabulary: vocabulary::VOCABULARY,
    behavior: Behavior {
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

    fn read_description<'a>(&self, written: &'a str) -> Cow<'a, str> {
        written.replace("\\n", "\n").into()
    }

    fn limits(&self, agent: &ParsedAgent<'_>, field: &Field) -> Vec<(Limit, bool)> {
        // A `tools` that is neither text nor a list gives no tools.
        if field.meaning == Meaning::Allowlist && field.is_read && agent.tool_names(field).is_none()
        {
            return limits::enforced([Limit::Only(Vec::new())]);
        }
        limits::usual(agent, field)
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

    fn report_unenforced(&self, lint: &mut Lint<'_, '_>, field: &Field) {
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
