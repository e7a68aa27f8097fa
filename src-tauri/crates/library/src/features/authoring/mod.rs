//! Creating, updating and duplicating native definitions. Each is validated first, and written as given.

mod fix;
mod remove;
mod restore;
mod rules;
mod versions;

pub(crate) use fix::Repaired;
pub use fix::{FixReport, FixedFile, Fixer, MadeFix};
pub use remove::Deletions;
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::format::{Format, Scope};
use rolecall_formats::keyword::Keyword;
use rolecall_formats::template::Template;
use rolecall_formats::{digest, edit, source};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
pub use versions::{History, NamedHistory, VersionChange};

pub(crate) use self::rules::refusal;
use self::rules::{check_name, formats_of, require_format, require_native, row_at};
use crate::agents::resolve::{self, Resolver};
use crate::agents::rows::{Agents, Row};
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

    /// Copies the effective definition `from`. Under its own name in an earlier scope, the copy shadows it.
    pub fn duplicate(&self, from: &str, name: &str, scope: Scope) -> Result<Written> {
        self.duplicate_row(
            resolve::find(&Agents::new(self.project).rows()?, from)?,
            name,
            scope,
        )
    }

    /// [`duplicate`](Self::duplicate) for a listed file, which need not be the effective one.
    pub fn duplicate_file(&self, source_path: &str, name: &str, scope: Scope) -> Result<Written> {
        self.duplicate_row(
            row_at(&Agents::new(self.project).rows()?, source_path)?,
            name.trim(),
            scope,
        )
    }

    fn duplicate_row(&self, row: &Row, name: &str, scope: Scope) -> Result<Written> {
        check_name(name)?;
        require_native(row, "import it instead")?;
        require_format(row.format, scope, &row.name)?;
        let mut text = source::decode(&Resolver::new(self.project).read_row(row)?.bytes)
            .text
            .into_owned();
        let renamed = (name != row.name).then(|| ("name", Some(edit::scalar(name))));
        // With the original's provenance, a refresh would overwrite the copy.
        let imported = (row.format == Format::Openwaggle).then_some(("import", None));
        for (key, value) in renamed.into_iter().chain(imported) {
            let change = edit::set_key(&text, key, value.as_deref());
            text = edit::apply(
                &text,
                [&change.map_err(|problem| refusal(&row.source_path, vec![*problem]))?],
            );
        }
        let written = self.create(
            &Input {
                label: row.source_path.clone(),
                bytes: text.into(),
            },
            scope,
        )?;
        // Once it has been listed beside its original, the copy cannot be taken for a rename of that.
        Agents::new(self.project).rows()?;
        Ok(Written {
            operation: WriteOperation::Duplicate,
            ..written
        })
    }
}
