//! `rolecall catalog`.

use clap::{Args, ValueEnum};
use rolecall_formats::semantics::Resource;
use rolecall_library::sources::catalog::{Catalog, CatalogEntry};
use serde_json::{Map, json};

use crate::context::{Context, Outcome};
use crate::output::{Line, Page, style};

#[derive(Args)]
pub struct Arguments {
    /// One catalog [default: all, with the models only counted unless --json]
    which: Option<Which>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Which {
    Models,
    Tools,
    Skills,
    McpServers,
}

/// Each catalog with its key in JSON and its heading.
const CATALOGS: [(Which, Resource, &str, &str); 4] = [
    (Which::Models, Resource::Model, "models", "MODEL"),
    (Which::Tools, Resource::Tool, "tools", "TOOL"),
    (Which::Skills, Resource::Skill, "skills", "SKILL"),
    (
        Which::McpServers,
        Resource::McpServer,
        "mcpServers",
        "MCP SERVER",
    ),
];

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        let project = context.project()?;
        let wanted = CATALOGS
            .iter()
            .filter(|(which, ..)| self.which.is_none_or(|wanted| wanted == *which));
        let mut failures = Vec::new();
        if self.which.is_none_or(|which| which == Which::Models) {
            failures.extend(
                rolecall_runner::refresh_models(&project)
                    .err()
                    .map(|error| error.message),
            );
        }
        let catalog = Catalog::load(&project)?;
        let mut listed = Vec::new();
        for &(_, resource, key, heading) in wanted {
            listed.push((key, heading, catalog.entries(resource)));
            failures.extend_from_slice(catalog.failures(resource));
        }
        failures.sort();
        failures.dedup();

        let mut result: Map<_, _> = listed
            .iter()
            .map(|(key, _, entries)| (key.to_string(), json!(entries)))
            .collect();
        result.insert("failures".into(), json!(failures));
        context.answer(&result, |page| {
            for (key, heading, entries) in &listed {
                match (*key, self.which) {
                    ("models", None) => page.line(format!(
                        "{} models: see `rolecall catalog models`.",
                        entries.len()
                    )),
                    _ => render(page, heading, entries),
                }
                page.blank();
            }
            for failure in &failures {
                page.line(Line::styled(style::WARNING, "not read: ").then(style::PLAIN, failure));
            }
        })
    }
}

fn render(page: &mut Page, heading: &str, entries: &[CatalogEntry]) {
    let cells = |entry: &CatalogEntry| {
        let levels = entry.reasoning.as_ref().map(|all| {
            all.iter()
                .map(|it| it.as_str())
                .collect::<Vec<_>>()
                .join(" ")
        });
        let detail = levels
            .or_else(|| entry.description.clone())
            .or_else(|| entry.instance_id.clone());
        [
            Line::styled(style::STRONG, &entry.name),
            Line::styled(style::MUTED, &entry.source),
            detail.unwrap_or_default().into(),
        ]
    };
    page.table([heading, "FROM", ""], entries.iter().map(cells));
    if entries.is_empty() {
        page.note("none");
    }
}
