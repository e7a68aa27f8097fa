//! Which agents Qwen Code offers its model.

use std::path::PathBuf;

use super::QwenCode;
use crate::adapter::loading::{self, BuiltIn, LoadRules};
use crate::adapter::{Adapter, Loading};
use crate::authority::Access;
use crate::discovery::{Places, Source, Survey};
use crate::foreign::ParsedAgent;
use crate::format::Tool;
use crate::tools::gemini_cli::extensions;

static RULES: LoadRules = LoadRules {
    reads_upwards: false,
    built_ins: &[
        BuiltIn::new(
            "claude-code",
            "Hands a task to Claude Code",
            Access::Everything,
            163,
        ),
        BuiltIn::new("codex", "Hands a task to Codex", Access::Everything, 199),
        BuiltIn::new("Explore", "Searches the code", Access::Shell, 500),
        BuiltIn::new(
            "general-purpose",
            "Researches, and carries out tasks of several steps",
            Access::Everything,
            303,
        ),
        BuiltIn::new(
            "review-agent",
            "Does one part of a code review",
            Access::Shell,
            123,
        ),
        BuiltIn::new(
            "statusline-setup",
            "Sets up the status line",
            Access::Edits,
            94,
        ),
    ],
    ..LoadRules::USUAL
};

impl Loading for QwenCode {
    fn load_rules(&self) -> &LoadRules {
        &RULES
    }

    fn complete_sources(&self, tool: Tool, sources: &mut Vec<Source>, survey: &Survey<'_>) {
        extensions::add_all(sources, tool, "qwen-extension", survey);
    }

    fn managed_folders(&self, places: &dyn Places) -> Vec<PathBuf> {
        vec![self.user_folder(places).join(extensions::FOLDER)]
    }

    fn listing(&self, agent: &ParsedAgent<'_>) -> Option<String> {
        Some(loading::list_item(
            &format!("**{}**", agent.name),
            loading::description(agent),
        ))
    }
}
