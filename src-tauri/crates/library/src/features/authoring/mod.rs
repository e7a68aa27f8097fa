//! Creating and changing agents' files. Each is validated first, and written as given.

mod agent_file;
mod duplicate;
mod fix;
mod remove;
mod rename;
mod restore;
mod rules;
mod set;
mod versions;

pub(crate) use fix::Repaired;
pub use fix::{FixReport, FixedFile, Fixer, MadeFix};
pub use remove::Deletions;
pub use rename::{Mention, Renamed, Renamer};
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::format::{Format, Scope};
use rolecall_formats::keyword::Keyword;
use rolecall_formats::template::Template;
use rolecall_formats::{digest, source};
use serde::{Deserialize, Serialize};
pub use set::{Bulk, SetItem, SetReport, SetRequest, SetStatus};
use ts_rs::TS;
pub use versions::{History, NamedHistory, VersionChange};

pub(crate) use self::rules::refusal;
use self::rules::{check_name, formats_of, require_format};
use crate::features::validate::Input;
use crate::store::disk::path_text;
use crate::store::write::{self, Reason, Writer, layout};
use crate::{Project, Result};

rolecall_formats::keywords! {
    pub enum WriteOperation {
        Write = "write",
        Duplicate = "duplicate",
        Delete = "delete",
        Restore = "restore",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Written {
    pub operation: WriteOperation,
    pub name: String,
    pub scope: Scope,
    pub destination_path: String,
    /// Of the file's bytes, as `--expected-digest` takes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content_digest: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Diagnostic>>")]
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct NewAgent {
    pub name: String,
    /// Blank takes the template's.
    pub description: String,
    pub template: Template,
    pub format: Format,
    pub scope: Scope,
}

/// A scope that can be written to.
#[derive(Debug, Clone, Serialize, TS)]
pub struct WritableScope {
    pub scope: Scope,
    pub folder: String,
    pub formats: Vec<Format>,
}

/// Creates, changes and deletes a project's definitions.
#[derive(Clone, Copy)]
pub struct Authoring<'a> {
    project: &'a Project,
}

impl<'a> Authoring<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    pub fn writable_scopes(&self) -> Vec<WritableScope> {
        let describe = |&scope: &Scope| {
            let folder = path_text(&self.scope_folder(scope).ok()?);
            Some(WritableScope {
                scope,
                folder,
                formats: formats_of(scope).to_vec(),
            })
        };
        Scope::ALL.iter().filter_map(describe).collect()
    }

    /// Adds a definition. It fails if a file in `scope` already holds the name.
    pub fn create(&self, input: &Input, scope: Scope) -> Result<Written> {
        let writer = Writer::begin(self.project, Reason::Update)?;
        let reading = self.validate_for_scope(input, scope)?;
        self.require_free(&reading.name, scope, None)?;
        let path = self.usual_path(&reading.name, scope)?;
        self.save(
            &writer,
            reading,
            scope,
            &path,
            None,
            source::decode(&input.bytes).text.as_bytes(),
        )
    }

    /// Replaces the file in `scope` that holds the input's name. Without `expected_digest` it may be new.
    pub fn update(
        &self,
        input: &Input,
        scope: Scope,
        expected_digest: Option<&str>,
    ) -> Result<Written> {
        let writer = Writer::begin(self.project, Reason::Update)?;
        let reading = self.validate_for_scope(input, scope)?;
        let text = source::decode(&input.bytes).text;
        let Some(path) = self.holder(&reading.name, scope, expected_digest)? else {
            let path = self.usual_path(&reading.name, scope)?;
            return self.save(
                &writer,
                reading,
                scope,
                &path,
                expected_digest,
                text.as_bytes(),
            );
        };
        let old = write::read_existing(&path)?.unwrap_or_default();
        let content = layout::like(&old, &text);
        let expected = expected_digest.map_or_else(|| digest::of_bytes(&old), Into::into);
        self.save(&writer, reading, scope, &path, Some(&expected), &content)
    }

    pub fn create_from_template(&self, agent: &NewAgent) -> Result<Written> {
        let name = agent.name.trim();
        check_name(name)?;
        require_format(agent.format, agent.scope, name)?;
        let description = Some(agent.description.trim()).filter(|text| !text.is_empty());
        let text = agent.template.render(
            agent.format,
            name,
            description.unwrap_or(agent.template.description()),
        );
        self.create(
            &Input {
                label: name.to_owned(),
                bytes: text.into(),
            },
            agent.scope,
        )
    }
}
