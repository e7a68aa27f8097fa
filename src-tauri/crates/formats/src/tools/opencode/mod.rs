//! OpenCode's agents, in Markdown or in its JSON configuration.

use crate::adapter::layered::{self, Layered};
use crate::adapter::loading::{BuiltIn, LoadRules};
use crate::adapter::{Files, Profile};
use crate::authority::Access;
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
    load_rules: LoadRules {
        built_ins: &[
            BuiltIn::new(
                "build",
                "Does the work of a session",
                Access::Everything,
                80,
            )
            .not_offered(),
            BuiltIn::new(
                "compaction",
                "Shortens a long conversation",
                Access::None,
                0,
            )
            .not_offered(),
            BuiltIn::new("explore", "Searches the code", Access::Shell, 496),
            BuiltIn::new(
                "general",
                "Researches, and carries out tasks of several steps",
                Access::Everything,
                158,
            ),
            BuiltIn::new("plan", "Plans without editing", Access::Shell, 45).not_offered(),
            BuiltIn::new("summary", "Sums up a session", Access::None, 0).not_offered(),
            BuiltIn::new("title", "Names a session", Access::None, 0).not_offered(),
        ],
        ..layered::LOAD_RULES
    },
    folder_name: "opencode",
    dot_folders: &[".opencode"],
    merged_configurations: CONFIGURATIONS,
    variable: "OPENCODE_CONFIG",
    schema: "https://opencode.ai/config.json",
};
