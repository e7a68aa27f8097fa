//! GitHub Copilot's custom agents, as VS Code, the CLI and the cloud read them.

mod lint;
mod loading;
mod usage;
mod vocabulary;

use std::borrow::Cow;
use std::path::PathBuf;

use crate::adapter::{Adapter, Behavior, Files, Profile};
use crate::convert::export::Writer;
use crate::discovery::Places;
use crate::foreign::lint::Lint;
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{self, Field};
use crate::usage::RecordFolder;

pub static ADAPTER: GithubCopilot = GithubCopilot;

static PROFILE: Profile = Profile {
    title: "GitHub Copilot",
    files: Files {
        project_folder: ".github",
        agent_folders: &["agents", "chatmodes"],
        export_ending: Some(".agent.md"),
        name_endings: &[".agent.md", ".chatmode.md"],
        path_marks: &["/.github/agents/", "/.copilot/"],
        context_files: &[&[".github/copilot-instructions.md"], &["AGENTS.md"]],
        guess_order: Some(5),
        ..Files::MARKDOWN
    },
    vocabulary: vocabulary::VOCABULARY,
    behavior: Behavior {
        loads_bare_files: true,
        splits_lists_at_spaces: false,
        has_extension_tools: true,
        edits_without_reading: true,
        max_instructions: Some(30_000),
        ..Behavior::USUAL
    },
};

/// Text that would attach a file or a tool, or fill in a path of the user's machine, and its inert form.
const EXPANDED: [(&str, &str); 5] = [
    ("#file:", "# file:"),
    ("#tool:", "# tool:"),
    ("{{cwd}}", "{{ cwd }}"),
    ("{{homedir}}", "{{ homedir }}"),
    ("{{configDir}}", "{{ configDir }}"),
];

pub struct GithubCopilot;

impl Adapter for GithubCopilot {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn user_folder(&self, places: &dyn Places) -> PathBuf {
        places
            .path_variable("COPILOT_HOME")
            .unwrap_or_else(|| places.home().join(".copilot"))
    }

    fn records(&self, places: &dyn Places) -> Vec<RecordFolder> {
        usage::records(&self.user_folder(places))
    }

    /// `name` is only a label.
    fn agent_name(&self, path: &str, _declared: Option<&str>) -> String {
        foreign::file_stem(path).to_owned()
    }

    /// VS Code names a model by its label.
    fn is_own_model(&self, written: &str) -> bool {
        written.starts_with(char::is_uppercase) && written.contains(|c: char| c.is_ascii_digit())
    }

    fn check(&self, lint: &mut Lint<'_, '_>) {
        lint.require(&[Meaning::Description], "");
    }

    fn check_field(&self, lint: &mut Lint<'_, '_>, field: &Field) {
        lint::check_field(lint, field);
    }

    fn write_authority(&self, writer: &mut Writer<'_>) {
        writer.write_tool_list("names translated");
        if !writer.held.is_unlimited() {
            writer.set("strict-tools-list", true);
        }
    }

    fn escape_instructions(&self, text: &str) -> Option<(String, String)> {
        let mut escaped = Cow::Borrowed(text);
        for (live, inert) in EXPANDED {
            if escaped.contains(live) {
                escaped = escaped.replace(live, inert).into();
            }
        }
        let note = "spaces added to text that GitHub Copilot would expand";
        matches!(escaped, Cow::Owned(_)).then(|| (escaped.into_owned(), note.to_owned()))
    }
}
