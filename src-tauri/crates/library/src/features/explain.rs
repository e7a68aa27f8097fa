//! Everything that is known about one name: the file as its own tool treats it, and what converting would change.

use rolecall_formats::authority::Access;
use rolecall_formats::convert::FieldFate;
use rolecall_formats::convert::import::Draft;
use rolecall_formats::definition::Definition;
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::format::{Format, Loader, Tool};
use rolecall_formats::frontmatter::MISSING_FRONTMATTER;
use rolecall_formats::{digest, source};
use serde::Serialize;

use crate::agents::foreign::{self, Reach};
use crate::agents::resolve::{self, Resolver, Snapshot};
use crate::agents::rows::{Agents, CollectionRows, Row};
use crate::agents::select::Selector;
use crate::features::preview::{Place, Preview, shadowed_by};
use crate::features::validate::Checker;
use crate::sources::discovery::NotLoaded;
use crate::{Project, Result};

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    #[serde(skip)]
    pub row: Row,
    /// Of another tool's agent it has the name, description, model, tools and instructions, as they are there.
    #[serde(flatten)]
    pub snapshot: Snapshot,
    pub format: Format,
    pub access: Access,
    pub reference: String,
    pub loaded_by: Vec<Loader>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_loaded: Option<NotLoaded>,
    pub tokens: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<String>,
    /// Of the file's bytes. `--expected-digest` takes this one.
    pub file_digest: String,
    pub enabled: bool,
    pub shadowed: Vec<Place>,
    pub semantic_validation: Validation,
    /// Only for another tool's file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conversion: Option<Conversion>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Validation {
    pub valid: bool,
    pub diagnostics: Vec<Diagnostic>,
}

/// What becomes of another tool's agent when Rolecall runs or imports it.
#[derive(Debug, Clone, Serialize)]
pub struct Conversion {
    pub run: Converted,
    pub import: Converted,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Converted {
    Possible {
        #[serde(flatten)]
        reach: Reach,
        /// The fields that are changed or lost.
        changes: Vec<FieldFate>,
    },
    Blocked {
        blocked: String,
    },
}

impl Explanation {
    pub fn of(project: &Project, selector: &str) -> Result<Self> {
        let rows = Agents::new(project).rows_for(&[selector])?;
        let of_collection = CollectionRows::new(project.library()).named_by(selector)?;
        let row = match &of_collection {
            Some(row) => row,
            None => Selector::new(project, &rows).one(selector)?,
        };
        let shadowed = shadowed_by(&rows, row);
        let explanation = match row.tool {
            None => Self::of_definition(project, row)?,
            Some(_) if row.is_built_into_tool() => {
                Self::new(row, as_listed(row, String::new()), &[], Vec::new())
            }
            Some(tool) => Self::of_tools_file(project, &rows, row, tool)?,
        };
        Ok(Self {
            shadowed,
            ..explanation
        })
    }

    fn of_definition(project: &Project, row: &Row) -> Result<Self> {
        let resolved = Resolver::new(project).read_row(row)?;
        let text = source::decode(&resolved.bytes).text;
        let meaning = Checker::load(project)?.check_meaning(&resolved.reading, &text);
        let mut diagnostics = row.diagnostics.clone();
        diagnostics.extend(meaning.into_iter().map(|it| it.in_file(&row.source_path)));
        Ok(Self::new(
            row,
            resolved.snapshot,
            &resolved.bytes,
            diagnostics,
        ))
    }

    fn of_tools_file(project: &Project, rows: &[Row], row: &Row, tool: Tool) -> Result<Self> {
        let preview = Preview::of_row(project, rows, row)?;
        // Why a file cannot be read is already among its diagnostics.
        let bytes = resolve::read_source(&row.source_path).unwrap_or_default();
        let is_bare = row
            .diagnostics
            .iter()
            .any(|it| it.code == MISSING_FRONTMATTER.id);
        let mut snapshot = as_listed(
            row,
            if is_bare {
                preview.header
            } else {
                preview.body
            },
        );
        let mut access = row.access;
        // The row already has what a tool makes of a plugin's file, or of several parts.
        let stands_alone = row.plugin.is_none() && row.parts.is_empty();
        if let Some(reach) = stands_alone
            .then(|| foreign::reach_in_its_tool(row))
            .flatten()
            && reach.access != access
        {
            (access, snapshot.definition.tools) = (reach.access, reach.tools);
        }
        let run = foreign::draft_for_session(project, row, tool);
        if let Ok(run) = &run {
            // A session that runs this agent records this digest.
            snapshot.content_digest = digest::of_definition(&run.definition);
        }
        let conversion = row.valid.then(|| Conversion {
            run: Converted::of(run),
            import: Converted::of(foreign::draft_for_import(project, row)),
        });
        Ok(Self {
            conversion,
            access,
            ..Self::new(row, snapshot, &bytes, preview.diagnostics)
        })
    }

    fn new(row: &Row, snapshot: Snapshot, bytes: &[u8], diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            row: row.clone(),
            snapshot,
            format: row.format,
            access: row.access,
            reference: row.reference.clone(),
            loaded_by: row.loaded_by.clone(),
            not_loaded: row.not_loaded,
            tokens: row.tokens,
            parts: row.parts.clone(),
            file_digest: digest::of_bytes(bytes),
            enabled: row.enabled,
            shadowed: Vec::new(),
            semantic_validation: Validation {
                valid: !diagnostics.iter().any(Diagnostic::is_error),
                diagnostics,
            },
            conversion: None,
        }
    }
}

impl Converted {
    fn of(draft: Result<Draft>) -> Self {
        match draft {
            Ok(Draft {
                definition,
                mut fields,
                ..
            }) => {
                fields.retain(|fate| fate.effect.is_some());
                Self::Possible {
                    reach: Reach::of(&definition),
                    changes: fields,
                }
            }
            Err(error) => Self::Blocked {
                blocked: error.to_string(),
            },
        }
    }
}

/// What another tool's agent says, in that tool's own spelling.
fn as_listed(row: &Row, instructions: String) -> Snapshot {
    let definition = Definition {
        model: row.model.clone(),
        tools: row
            .tools
            .as_deref()
            .and_then(|it| serde_json::from_str(it).ok()),
        ..Definition::new(&row.name, &row.description, instructions)
    };
    Snapshot {
        content_digest: digest::of_definition(&definition),
        definition,
        scope: row.scope,
        source_path: row.source_path.clone(),
        converted: None,
    }
}
