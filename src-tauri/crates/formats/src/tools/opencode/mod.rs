//! OpenCode's agents, in Markdown or in its JSON configuration.

use crate::adapter::layered::{self, Layered};
use crate::adapter::{Files, Profile};
use crate::foreign::vocabulary::Vocabulary;

const CONFIGURATIONS: &[&str] = &["opencode.json", "opencode.jsonc"];

pub static ADAPTER: Layered = Layered {
    profile: Profile {
        title: "OpenCode",
        files: Files {
            project_folder: ".opencode",
            configurations: CONFIGURATIONS,
            includable_folders: &[".opencode"],
            name_endings: &[".json", ".jsonc"],
            path_marks: &["/.opencode/", "/.config/opencode/"],
            guess_order: Some(3),
            ..layered::FILES
        },
        vocabulary: Vocabulary {
            built_ins: &[
                "build",
                "compaction",
                "explore",
                "general",
                "plan",
                "summary",
                "title",
            ],
            ..layered::VOCABULARY
        },
        behavior: layered::BEHAVIOR,
    },
    folder_name: "opencode",
    dot_folders: &[".opencode"],
    merged_configurations: CONFIGURATIONS,
    variable: "OPENCODE_CONFIG",
    schema: "https://opencode.ai/config.json",
};
