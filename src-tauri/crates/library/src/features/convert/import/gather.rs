//! Finds and converts the agents in the files and folders that an import is given.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rolecall_formats::definition::Definition;
use rolecall_formats::discovery::{format_of_path, require_agent};
use rolecall_formats::format::{Format, Scope, Tool};
use rolecall_formats::message::RequestOption;
use rolecall_formats::{foreign, message};

use super::{Document, ImportSource, Importer, SkippedFile};
use crate::agents::foreign::SourceFile;
use crate::features::convert::lock::Choices;
use crate::features::convert::origin::Origins;
use crate::{Error, ErrorCode, Result};

pub(super) struct Found {
    pub document: Document,
    pub real_path: PathBuf,
    pub choices: Choices,
    /// The definition that the source is an export of, if it is one.
    pub original: Option<Definition>,
    pub is_from_folder: bool,
}

impl Found {
    pub fn mark_as_export_of(&mut self, original: Definition) {
        self.choices.from_export = true;
        self.original = Some(original);
    }
}

/// One file to convert.
struct Wanted {
    source: ImportSource,
    /// A file that nobody named may be notes, and its failure must not stop the others.
    is_from_folder: bool,
    /// The part of its path that may say what kind of file it is.
    telling_path: PathBuf,
}

impl Importer<'_> {
    /// Every agent once, in the order of their paths.
    pub(super) fn gather(
        &self,
        sources: &[ImportSource],
        scope: Scope,
    ) -> Result<(Vec<Found>, Vec<SkippedFile>)> {
        let (mut wanted, mut skipped) = (Vec::new(), Vec::new());
        for source in sources {
            if source.path.is_dir() {
                let (files, misnamed) = self.files_in(source);
                wanted.extend(files.into_iter().map(|file| Wanted {
                    telling_path: telling_path(&source.path, &file.path),
                    source: file,
                    is_from_folder: true,
                }));
                skipped.extend(misnamed.iter().map(|file| {
                    self.skip(
                        file,
                        scope,
                        "its tool does not read files with this extension",
                    )
                }));
            } else {
                wanted.push(Wanted {
                    source: source.clone(),
                    is_from_folder: false,
                    telling_path: PathBuf::new(),
                });
            }
        }
        let is_alone = sources.len() == 1;
        let converted: Result<Vec<_>> = wanted
            .par_iter()
            .map(|wanted| self.convert_file(wanted, scope, is_alone))
            .collect();

        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for outcome in converted?.into_iter().flatten() {
            match outcome {
                Ok(agent) => {
                    let Document {
                        source_name,
                        display_name,
                        ..
                    } = &agent.document;
                    if seen.insert((
                        agent.real_path.clone(),
                        source_name.as_ref().unwrap_or(display_name).clone(),
                    )) {
                        found.push(agent);
                    }
                }
                Err(notes) => skipped.push(notes),
            }
        }
        Ok((found, skipped))
    }

    fn convert_file(
        &self,
        wanted: &Wanted,
        scope: Scope,
        is_alone: bool,
    ) -> Result<Vec<Result<Found, SkippedFile>>> {
        let Wanted {
            source,
            is_from_folder,
            telling_path,
        } = wanted;
        let skip = |reason: &str| Err(self.skip(source, scope, reason));
        let (file, declared) = match SourceFile::open_declared(&source.path, source.tool) {
            Ok(opened) => opened,
            Err(error) if is_alone && !is_from_folder => return Err(error),
            Err(error) => return Ok(vec![Ok(self.unreadable_source(source, scope, &error))]),
        };
        // A role's file is read through the configuration that declares it.
        let is_judged = *is_from_folder && declared.is_none();
        if let Some(Err(other)) = is_judged.then(|| require_agent(telling_path, &file.text)) {
            return Ok(vec![skip(&other.to_string())]);
        }
        let candidates = file.candidates(declared.as_deref().or(source.source_name.as_deref()));
        if candidates.is_empty() {
            let entries = file
                .candidates(None)
                .into_iter()
                .map(|found| found.name)
                .collect::<Vec<_>>();
            return if *is_from_folder {
                Ok(vec![skip("it holds no agent")])
            } else {
                Err(no_entry(source, &entries))
            };
        }
        let found = candidates.into_iter().map(|candidate| {
            Ok(Found {
                document: Document::new(self.project, scope, &file, candidate),
                real_path: file.path.clone(),
                choices: Choices::default(),
                original: None,
                is_from_folder: *is_from_folder,
            })
        });
        Ok(found.collect())
    }

    fn skip(&self, source: &ImportSource, scope: Scope, reason: &str) -> SkippedFile {
        SkippedFile {
            source_path: Origins::new(self.project).stored_path(&source.path, scope),
            reason: reason.to_owned(),
        }
    }

    fn unreadable_source(&self, source: &ImportSource, scope: Scope, error: &Error) -> Found {
        let tool = source
            .tool
            .or_else(|| format_of_path(&source.path)?.tool())
            .unwrap_or(Tool::IMPORTS_OPENWAGGLE);
        let path = Origins::new(self.project).stored_path(&source.path, scope);
        let document = Document::unreadable(
            foreign::file_stem(&path),
            Format::of_import(tool),
            path.clone(),
            error,
        );
        Found {
            document,
            real_path: source.path.clone(),
            choices: Choices::default(),
            original: None,
            is_from_folder: false,
        }
    }
}

/// The folders above the one that is imported say nothing of its files, unless they are a tool's.
fn telling_path(folder: &Path, file: &Path) -> PathBuf {
    let above = folder.parent().filter(|_| format_of_path(folder).is_none());
    let below = above.and_then(|above| file.strip_prefix(above).ok());
    below.unwrap_or(file).to_owned()
}

/// Turns the several entries of one file into one blocked plan that asks which is meant.
pub(super) fn require_single_entry(found: &mut Vec<Found>) {
    if found.len() > 1 {
        let names: Vec<_> = found
            .iter()
            .map(|it| {
                it.document
                    .source_name
                    .as_ref()
                    .unwrap_or(&it.document.display_name)
                    .as_str()
            })
            .collect();
        let error = Error::new(
            ErrorCode::Blocked,
            format!("it holds {} agents ({})", names.len(), names.join(", ")),
        )
        .with_hint(message![
            "choose one with ",
            RequestOption::SourceName,
            ", or take them all with ",
            RequestOption::All
        ]);
        found.truncate(1);
        let Document {
            source_tool,
            source_path,
            ..
        } = &found[0].document;
        found[0].document =
            Document::unreadable(source_path, *source_tool, source_path.clone(), &error);
    }
}

fn where_entries_are_kept() -> String {
    let of_tool = |tool: Tool| {
        let place = tool.profile().files.entries_are?;
        Some(format!("{} keeps them {place}", tool.title()))
    };
    Tool::all()
        .filter_map(of_tool)
        .collect::<Vec<_>>()
        .join("; ")
}

fn no_entry(source: &ImportSource, entries: &[String]) -> Error {
    let path = source.path.display();
    match &source.source_name {
        Some(name) if !entries.is_empty() => Error::new(
            ErrorCode::NotFound,
            format!("{path} has no agent named `{name}`"),
        )
        .with_hint(format!("it has {}", entries.join(", "))),
        _ => Error::new(ErrorCode::NotFound, format!("{path} holds no agent"))
            .with_hint(where_entries_are_kept()),
    }
}
