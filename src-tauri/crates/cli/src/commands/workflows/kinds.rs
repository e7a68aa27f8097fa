//! `rolecall kinds`.

use std::collections::BTreeMap;

use clap::Subcommand;
use rolecall_formats::kind::{Field, Shape};
use rolecall_library::sources::kinds::{Kind, KindRegistry};

use crate::context::{Context, Outcome};
use crate::output::style::STRONG;
use crate::output::{Line, Page};

#[derive(Subcommand)]
pub enum Command {
    /// List the built-in kinds and those registered for the project
    #[command(after_help = "Example:\n  rolecall kinds list")]
    List,
    /// Show a kind's fields
    #[command(after_help = "Example:\n  rolecall kinds show amplify:finding")]
    Show {
        /// The kind's name
        name: String,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        let project = context.project()?;
        match self {
            Self::List => {
                let kinds = KindRegistry::new(&project).list()?;
                context.answer(&kinds, |page| {
                    page.table(["NAME", "DECLARED BY", "FIELDS"], kinds.iter().map(row))
                })
            }
            Self::Show { name } => {
                let kind = KindRegistry::new(&project).get(&name)?;
                context.answer(&kind, |page| show(page, &kind))
            }
        }
    }
}

fn row(kind: &Kind) -> [Line; 3] {
    let fields: Vec<_> = kind.schema.fields.keys().map(String::as_str).collect();
    [
        Line::styled(STRONG, &kind.name),
        kind.declared_by.as_deref().unwrap_or("built-in").into(),
        fields.join(", ").into(),
    ]
}

fn show(page: &mut Page, kind: &Kind) {
    page.line(Line::styled(STRONG, &kind.name));
    kind.schema
        .description
        .iter()
        .for_each(|description| page.block(description));
    page.blank();
    let mut rows = Vec::new();
    add_fields("", &kind.schema.fields, &mut rows);
    page.table(["FIELD", "TYPE", "REQUIRED", "DESCRIPTION"], rows);
}

fn add_fields(prefix: &str, fields: &BTreeMap<String, Field>, rows: &mut Vec<[Line; 4]>) {
    fields
        .iter()
        .for_each(|(name, field)| add_field(&format!("{prefix}{name}"), field, rows));
}

fn add_field(path: &str, field: &Field, rows: &mut Vec<[Line; 4]>) {
    let shape = match &field.shape {
        Shape::String {
            choices: Some(choices),
        } => choices.join("|"),
        other => other.name().to_owned(),
    };
    let required = if field.required { "yes" } else { "" };
    rows.push(
        [
            path,
            &shape,
            required,
            field.description.as_deref().unwrap_or_default(),
        ]
        .map(Line::from),
    );
    match &field.shape {
        Shape::Object { fields } => add_fields(&format!("{path}."), fields, rows),
        Shape::Array { items } => add_field(&format!("{path}[]"), items, rows),
        _ => {}
    }
}
