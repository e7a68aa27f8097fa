//! The other files that make up a source's agent: those that it names, and the settings that restrict it.

use std::path::{Component, PathBuf};

use rolecall_formats::foreign::ParsedAgent;
use rolecall_formats::foreign::settings::ToolSettings;
use rolecall_formats::source::{self, MAX_FILE_BYTES};

use super::source_file::SourceFile;
use crate::store::disk::{describe_problem, read_text};

/// A file of the tool's settings, which may restrict the source's agents.
pub(super) struct SettingsFile {
    path: PathBuf,
    text: String,
    settings: ToolSettings,
}

impl SourceFile {
    /// Completes `agent` from the files that it names, and adds each to `included`.
    pub(super) fn read_included(
        &self,
        agent: &mut ParsedAgent<'_>,
        included: &mut Vec<(PathBuf, String)>,
    ) -> Result<(), String> {
        let adapter = self.tool.adapter();
        let mut size = 0;
        for reference in adapter.includes(agent) {
            let (path, text) = self.read_beside(&reference)?;
            size += text.len();
            if size > MAX_FILE_BYTES {
                return Err(source::too_large("the prompt", MAX_FILE_BYTES).message);
            }
            included.push((path, text));
        }
        let Some((first, _)) = included.first() else {
            return Ok(());
        };
        let texts: Vec<_> = included.iter().map(|(_, text)| text.as_str()).collect();
        let outcome = adapter.include(agent, &texts);
        outcome.map_err(|problem| format!("{}: {}", first.display(), describe_problem(&problem)))
    }

    /// A source may come from anyone, so it can name only ordinary files in its own folder.
    fn read_beside(&self, reference: &str) -> Result<(PathBuf, String), String> {
        let folder = self.path.parent().unwrap_or(&self.path);
        let outside = || {
            format!(
                "it includes {reference}, which is outside its own folder: copy the text into the agent"
            )
        };
        let path = match dunce::canonicalize(folder.join(reference)) {
            _ if reference.starts_with('~') => return Err(outside()),
            Ok(path) => path,
            Err(cause) => {
                return Err(format!(
                    "it includes {reference}, which cannot be read: {cause}"
                ));
            }
        };
        let below = path.strip_prefix(folder).map_err(|_| outside())?;
        let is_hidden = |part: Component<'_>| part.as_os_str().as_encoded_bytes().starts_with(b".");
        let includable = self.tool.profile().files.includable_folders;
        let mut parts = below
            .components()
            .filter(|part| includable.iter().all(|name| part.as_os_str() != *name));
        if parts.any(is_hidden) {
            return Err(format!(
                "it includes {reference}, a hidden file that may hold secrets: copy the text into the agent"
            ));
        }
        let text = read_text(&path).map_err(|error| error.message)?;
        Ok((path, text))
    }

    /// Only settings of the source's own project or home folder count, so that every clone converts alike.
    pub(super) fn settings_files(&self) -> Vec<SettingsFile> {
        let read = |path: PathBuf| {
            let text = read_text(&path).ok();
            SettingsFile {
                settings: ToolSettings::parse(text.as_deref()),
                path,
                text: text.unwrap_or_default(),
            }
        };
        let paths = self.tool.adapter().settings_files(&self.path).into_iter();
        paths.filter(|path| path.exists()).map(read).collect()
    }

    /// Adds what other files restrict to `agent`, and returns those files with their text.
    pub(super) fn restrict(
        &self,
        agent: &mut ParsedAgent<'_>,
        files: &[SettingsFile],
    ) -> Vec<(PathBuf, String)> {
        let adapter = self.tool.adapter();
        let mut restricting = Vec::new();
        for file in files {
            let is_own_file = file.path == self.path;
            let overrides = file.settings.overrides(agent, is_own_file);
            if agent.apply_overrides(&file.path, overrides) && !is_own_file {
                restricting.push((file.path.clone(), file.text.clone()));
            }
        }
        for path in adapter.namesake_files(agent, &self.path) {
            let Ok(text) = read_text(&path) else { continue };
            let overrides = adapter.namesake_overrides(agent, &text);
            if agent.apply_overrides(&path, overrides) {
                restricting.push((path, text));
            }
        }
        restricting
    }
}
