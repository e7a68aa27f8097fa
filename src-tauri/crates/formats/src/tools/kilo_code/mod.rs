//! Kilo Code's agents. Its CLI is built on OpenCode, and has the same formats under other names.

use crate::adapter::layered::{self, Layered};
use crate::adapter::loading::{BuiltIn, LoadRules};
use crate::adapter::{Behavior, Files, Profile};
use crate::authority::Access;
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
    load_rules: LoadRules {
        built_ins: &[
            BuiltIn::new("ask", "Answers questions", Access::Shell, 0).not_offered(),
            BuiltIn::new(
                "build",
                "Does the work of a session",
                Access::Everything,
                80,
            )
            .not_offered(),
            BuiltIn::new("code", "Writes code", Access::Everything, 0).not_offered(),
            BuiltIn::new(
                "compaction",
                "Shortens a long conversation",
                Access::None,
                0,
            )
            .not_offered(),
            BuiltIn::new("debug", "Finds faults", Access::Everything, 0).not_offered(),
            BuiltIn::new("explore", "Searches the code", Access::Shell, 735),
            BuiltIn::new(
                "general",
                "Researches, and carries out tasks of several steps",
                Access::Everything,
                158,
            ),
            BuiltIn::new("orchestrator", "Hands out tasks", Access::Everything, 0).not_offered(),
            BuiltIn::new("plan", "Plans, and edits only the plan", Access::Shell, 88).not_offered(),
            BuiltIn::new("summary", "Sums up a session", Access::None, 0).not_offered(),
            BuiltIn::new("title", "Names a session", Access::None, 0).not_offered(),
        ],
        ..layered::LOAD_RULES
    },
    folder_name: "kilo",
    dot_folders: DOT_FOLDERS,
    // It reads OpenCode's configurations too. Their rules count here, and their agents are listed as OpenCode's.
    merged_configurations: &["opencode.json", "opencode.jsonc", "kilo.json", "kilo.jsonc"],
    variable: "KILO_CONFIG",
    schema: "https://app.kilo.ai/config.json",
};
