//! The kind registry. A kind keeps its first shape for good, so that no recorded artifact is ever misread.

use rolecall_formats::definition::Definition;
use rolecall_formats::keyword::nearest;
use rolecall_formats::kind::{Kinds, Schema, built_in_kinds};
use serde::Serialize;
use serde_json::json;

use crate::store::database::Json;
use crate::{Error, ErrorCode, Project, Result};

/// Amplify's limit for an organization.
const MAX_KINDS: usize = 500;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Kind {
    pub name: String,
    pub schema: Schema,
    /// The agent that first declared it. Null for a built-in kind.
    pub declared_by: Option<String>,
}

/// The kinds of result that a project knows.
#[derive(Clone, Copy)]
pub struct KindRegistry<'a> {
    project: &'a Project,
}

impl<'a> KindRegistry<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// The built-in kinds, then the registered ones by name.
    pub fn list(&self) -> Result<Vec<Kind>> {
        let built_in = built_in_kinds().map(|(name, schema)| Kind {
            name: name.to_owned(),
            schema: schema.clone(),
            declared_by: None,
        });
        Ok(built_in.chain(self.registered()?).collect())
    }

    pub fn get(&self, name: &str) -> Result<Kind> {
        let kinds = self.list()?;
        kinds
            .iter()
            .find(|kind| kind.name == name)
            .cloned()
            .ok_or_else(|| {
                let hint = match nearest(name, kinds.iter().map(|kind| kind.name.as_str())) {
                    Some(close) => format!("did you mean `{close}`?"),
                    None => "a kind is registered when its agent, or a workflow using it, is saved"
                        .to_owned(),
                };
                Error::new(ErrorCode::NotFound, format!("no kind is named `{name}`"))
                    .with_hint(hint)
            })
    }

    pub fn schemas(&self) -> Result<Kinds> {
        Ok(self
            .registered()?
            .into_iter()
            .map(|kind| (kind.name, kind.schema))
            .collect())
    }

    /// Registers the kinds that `definitions` declare, together with `save`: if either fails, no kind is added.
    pub fn register<'d, T>(
        &self,
        definitions: impl IntoIterator<Item = &'d Definition>,
        save: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let declared: Vec<_> = (definitions.into_iter())
            .flat_map(|definition| {
                definition
                    .produces
                    .iter()
                    .flatten()
                    .map(move |it| (definition, it))
            })
            .filter_map(|(definition, it)| Some((definition, &it.kind, it.schema.as_ref()?)))
            .collect();
        if declared.is_empty() {
            return save();
        }
        self.project.store().write(|db| {
            for (definition, name, schema) in declared {
                let sql = "INSERT OR IGNORE INTO kind (project_id, name, schema, agent) VALUES (?, ?, ?, ?)";
                db.execute(sql, (self.project.id(), name, json!(schema), &definition.name))?;
                // Checked again under the write lock, since another process may have just registered it.
                self.require_same_shape(definition)?;
            }
            save()
        })
    }

    fn require_same_shape(&self, definition: &Definition) -> Result<()> {
        let kinds = self.schemas()?;
        if kinds.own().count() > MAX_KINDS {
            return Err(Error::new(
                ErrorCode::Limit,
                format!("a project has at most {MAX_KINDS} kinds"),
            )
            .with_hint("use one that `rolecall kinds list` shows"));
        }
        match kinds
            .check(definition)
            .into_iter()
            .find(|it| it.diagnostic.is_error())
            .map(|it| it.diagnostic)
        {
            Some(found) => Err(Error {
                hint: found.hint.map(Into::into),
                ..Error::new(ErrorCode::Invalid, found.message)
            }),
            None => Ok(()),
        }
    }

    fn registered(&self) -> Result<Vec<Kind>> {
        let sql = "SELECT name, schema, agent FROM kind WHERE project_id = ? ORDER BY name";
        self.project.store().query(sql, [self.project.id()], |row| {
            Ok(Kind {
                name: row.get(0)?,
                schema: row.get::<_, Json<_>>(1)?.0,
                declared_by: row.get(2)?,
            })
        })
    }
}
