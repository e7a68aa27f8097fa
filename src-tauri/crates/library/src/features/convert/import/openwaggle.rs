//! Whether the user has OpenWaggle itself. Nobody else needs to hear what that app would refuse.

use std::fs;

use rolecall_formats::discovery::Source;
use rolecall_formats::format::Scope;

use crate::Project;

/// Rolecall writes only the folder of agents, so anything beside that is the app's.
pub(super) fn is_in_use(project: &Project) -> bool {
    let sources = [Scope::Project, Scope::User].map(|scope| Source::native(scope, project));
    sources.into_iter().flatten().any(|agents| {
        let beside = agents.root.parent().and_then(|it| fs::read_dir(it).ok());
        let mut entries = beside.into_iter().flatten().flatten();
        entries.any(|entry| {
            entry.path() != agents.root && !entry.file_name().as_encoded_bytes().starts_with(b".")
        })
    })
}
