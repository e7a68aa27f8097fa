//! Kilo Code's agents. Its CLI is built on OpenCode, and has the same formats under other names.

use crate::adapter::layered::{self, Layered};
use crate::adapter::{Behavior, Files, Profile};
use crate::foreign::vocabulary::Vocabulary;

/// `.kilocode` is the older name.
const DOT_FOLDERS: &[&str] = &[".kilocode", ".kilo"];

pub static ADAPTER: Layered = Layered {
    profile: Profile {
        title: "Kilo Code",
        files: Files {
            project_folder: ".kilo",
            configurations: &["kilo.json", "kilo.jsonc"],
            includable_folders: DOT_FOLDERS,
            name_endings: &["/kilo.json", "/kilo.jsonc"],
            path_marks: &["/.kilo/", "/.kilocode/", "/.config/kilo/"],
            ..layered::FILES
        },
        vocabulary: Vocabulary {
            built_ins: &[
                "ask",
                "build",
                "code",
                "compaction",
                "debug",
                "explore",
                "general",
                "orchestrator",
                "plan",
                "summary",
                "title",
            ],
            ..layered::VOCABULARY
        },
        behavior: Behavior {
            is_known_to_openwaggle: false,
            ..layered::BEHAVIOR
        },
    },
    folder_name: "kilo",
    dot_folders: DOT_FOLDERS,
    // It reads OpenCode's configurations too. Their rules count here, and their agents are listed as OpenCode's.
    merged_configurations: &["opencode.json", "opencode.jsonc", "kilo.json", "kilo.jsonc"],
    variable: "KILO_CONFIG",
    schema: "https://app.kilo.ai/config.json",
};
