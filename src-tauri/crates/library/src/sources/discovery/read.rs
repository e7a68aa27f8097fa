//! Turns what a walk found into summaries, so that even a file that cannot be opened gets a row.

use std::path::Path;

use rolecall_formats::adapter::loading::AgentFile;
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::summary::Summary;
use rolecall_formats::{frontmatter, native, source};
use xxhash_rust::xxh3::xxh3_64;

use super::walk::{Found, Role, unreadable};
use super::{IGNORED_FILE, INVALID_FILE_NAME, Layout, NOT_SCANNED, Source};
use crate::sources::built_in;
use crate::store::disk;

/// The name of a native file that declares none: its own, or for `AGENT.md` its folder's.
pub fn fallback_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    let folder = path
        .parent()
        .and_then(Path::file_name)
        .filter(|_| stem == "AGENT");
    folder.unwrap_or(stem).to_string_lossy().into_owned()
}

/// What one file holds.
pub(crate) struct Contents {
    /// One agent, several for a configuration file, or the reason for none.
    pub summaries: Vec<Summary>,
    /// Of its bytes, if they can be read.
    pub digest: Option<i64>,
    /// Some tools refuse a link, so the summaries depend on this as well as on the bytes.
    pub is_link: bool,
}

pub(crate) fn summarize(place: &Source, found: &Found) -> Contents {
    let path = place.source_path(&found.path);
    let is_link = place.tool().is_some() && path.is_symlink();
    let bytes = found.size.clone().and_then(|size| load(place, &path, size));
    let digest = bytes.as_ref().ok().map(|it| xxh3_64(it).cast_signed());
    let mut summaries = match (bytes, found.role) {
        (Err(problem), _) => {
            vec![Summary::unreadable(
                place.format,
                fallback_name(&path),
                *problem,
            )]
        }
        (Ok(bytes), Role::Misnamed) => misnamed(place, &path, &bytes).into_iter().collect(),
        (Ok(bytes), _) => match place.tool() {
            Some(tool) => {
                let file = AgentFile {
                    path: &disk::with_forward_slashes(place.relative(&path)),
                    plugin: place.plugin(),
                    is_link,
                };
                summarize_file(tool, &file, &bytes)
            }
            None => {
                let mut summary =
                    native::read_bytes(place.format, &fallback_name(&path), &bytes).into_summary();
                if place.scope == Scope::PortableProject {
                    native::neighbours::explain(&mut summary, &source::decode(&bytes).text);
                }
                vec![summary]
            }
        },
    };
    for summary in &mut summaries {
        summary.claims_name &= found.role == Role::Definition;
        if found.role == Role::Nested {
            summary.diagnostics = vec![nested(place)];
        }
        if found.path.to_str().is_none() {
            let problem = Diagnostic::new(&INVALID_FILE_NAME, "the file's name is not valid UTF-8");
            summary
                .diagnostics
                .insert(0, problem.with_hint("rename it"));
        }
    }
    Contents {
        summaries,
        digest,
        is_link,
    }
}

fn load(place: &Source, path: &Path, size: u64) -> Result<Vec<u8>, Box<Diagnostic>> {
    if let Some(text) = path.to_str().and_then(built_in::text_at) {
        return Ok(text.into());
    }
    if let Some(text) = &place.text {
        return Ok(text.clone().into());
    }
    let limit = place.max_file_bytes();
    disk::read_sized(path, size, limit).map_err(|cause| unreadable(path, &cause).into())
}

pub(crate) fn summarize_foreign(tool: Tool, relative: &Path, bytes: &[u8]) -> Vec<Summary> {
    let path = disk::with_forward_slashes(relative);
    summarize_file(tool, &AgentFile::at(&path), bytes)
}

fn summarize_file(tool: Tool, file: &AgentFile<'_>, bytes: &[u8]) -> Vec<Summary> {
    let decoded = source::decode(bytes);
    let too_large = (bytes.len() > source::MAX_FILE_BYTES)
        .then(|| source::too_large("the file", source::MAX_FILE_BYTES));
    if let Some(problem) = too_large.or(decoded.problem) {
        let name = native::salvage::value(&decoded.text, "name")
            .unwrap_or_else(|| fallback_name(Path::new(file.path)));
        return vec![Summary::unreadable(tool.format(), name, problem)];
    }
    rolecall_formats::foreign::summarize_file(tool, file, &decoded.text)
}

fn misnamed(place: &Source, path: &Path, bytes: &[u8]) -> Option<Summary> {
    let text = source::decode(bytes).text;
    let declared_name = native::salvage::value(&text, "name");
    let is_like_a_definition = declared_name.is_some() && frontmatter::split(&text).is_ok();
    let (message, hint) = match place.layout {
        // Such as a licence or a script.
        Layout::Files { .. } if path.extension().is_none() && !is_like_a_definition => return None,
        Layout::Files { extensions, .. } => {
            let wanted = extensions
                .iter()
                .map(|extension| format!(".{extension}"))
                .collect::<Vec<_>>()
                .join(" or ");
            (
                format!("only {wanted} files are loaded"),
                "if it is an agent, rename or import it",
            )
        }
        // An `agents` folder often belongs to a program, so only a file that looks like a definition is reported.
        _ if !is_like_a_definition => return None,
        _ => (
            "only <name>/AGENT.md is loaded".to_owned(),
            "if it is an agent, move or import it",
        ),
    };
    let name = declared_name.unwrap_or_else(|| fallback_name(path));
    Some(Summary::unreadable(
        place.format,
        name,
        Diagnostic::new(&IGNORED_FILE, message).with_hint(hint),
    ))
}

fn nested(place: &Source) -> Diagnostic {
    let what = if place.layout == Layout::AgentFolders {
        "its folder"
    } else {
        "it"
    };
    Diagnostic::new(&NOT_SCANNED, "agents in this subfolder are not loaded").with_hint(format!(
        "move {what} directly into {}",
        place.root.display()
    ))
}
