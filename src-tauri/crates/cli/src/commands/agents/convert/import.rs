//! `rolecall agents import`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::keyword::Keyword;
use rolecall_library::features::convert::import::{
    ImportBatch, ImportPlan, ImportRequest, ImportSource, Importer, PlanStatus,
};

use super::{Applied, DryRun, Operation, render};
use crate::commands::agents::values::{V1_SCOPES, scopes, sha256};
use crate::context::{Context, Outcome};
use crate::output::Page;

#[derive(Args)]
pub struct Arguments {
    /// A file, or a folder of them
    path: PathBuf,
    /// Where the agents go: project is .openwaggle/agents, portable-project is .agents/agents, and user is
    /// ~/.openwaggle/agents
    #[arg(long, value_parser = scopes(V1_SCOPES))]
    scope: Scope,
    /// The tool that the file was written for
    #[arg(long, value_name = "TOOL", default_value = "auto", value_parser = source_tool())]
    from: Source,
    /// The entry to take from a tool's configuration file
    #[arg(long, value_name = "NAME")]
    source_name: Option<String>,
    /// Take every entry of a configuration
    #[arg(long, conflicts_with = "source_name")]
    all: bool,
    /// Import it under this name
    #[arg(long)]
    name: Option<String>,
    /// Add a number to names that are taken, and replace those that are not valid
    #[arg(long, conflicts_with = "name")]
    rename_clashes: bool,
    /// Allow exactly these tools, comma-separated, instead of the translated ones. '' allows none. Among several
    /// agents, it only limits those that are not blocked
    #[arg(long, value_name = "LIST")]
    tools: Option<String>,
    /// Overwrite an agent of the same name. History keeps it
    #[arg(long)]
    replace: bool,
    /// Accept an agent that allows more than the one that it replaces
    #[arg(long)]
    allow_wider: bool,
    /// Overwrite it only if its file digest is this
    #[arg(long, value_name = "DIGEST", value_parser = sha256)]
    expected_digest: Option<String>,
    /// Show what would become of each field, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// List every agent of a folder, with all that it loses
    #[arg(long, short)]
    verbose: bool,
}

/// `None` leaves it to the path and the text.
#[derive(Clone, Copy)]
struct Source(Option<Tool>);

fn source_tool() -> impl TypedValueParser<Value = Source> {
    let words = ["auto", "openwaggle"].iter().chain(Tool::WORDS);
    PossibleValuesParser::new(words).map(|word| {
        Source(
            word.parse()
                .ok()
                .or((word == "openwaggle").then_some(Tool::IMPORTS_OPENWAGGLE)),
        )
    })
}

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        let is_batch = self.all || self.path.is_dir();
        let split = |list: String| {
            list.split(',')
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .map(Into::into)
                .collect()
        };
        let request = ImportRequest {
            sources: vec![ImportSource {
                path: self.path,
                tool: self.from.0,
                source_name: self.source_name,
            }],
            scope: Some(self.scope),
            single: !is_batch,
            all_warnings: context.json,
            name: self.name,
            tools: self.tools.map(split),
            rename_clashes: self.rename_clashes,
            replace: self.replace,
            allow_wider: self.allow_wider,
            expected_digest: self.expected_digest,
            dry_run: self.dry_run,
            with_diffs: !is_batch,
            reviewed: None,
        };
        let project = context.project()?;
        let batch = Importer::new(&project).import(&request)?;
        let root = project.root();
        match batch.items.as_slice() {
            [plan] if !is_batch && request.dry_run => context.answer(
                &Operation {
                    operation: "import-plan",
                    result: DryRun { plan },
                },
                |page| render::plan(page, root, plan),
            ),
            [plan] if !is_batch && plan.content_digest.is_none() => Err(plan.refusal()),
            [plan] if !is_batch => {
                let result = Operation {
                    operation: "import-apply",
                    result: Applied::from(plan),
                };
                context.answer(&result, |page| {
                    render::applied(page, root, "Imported", plan)
                })
            }
            items => {
                let is_settled = |plan: &ImportPlan| {
                    plan.content_digest.is_some() || plan.status == PlanStatus::UpToDate
                };
                let passed = request.dry_run || items.iter().all(is_settled);
                context.verdict(
                    passed,
                    &Operation {
                        operation: "import-batch",
                        result: &batch,
                    },
                    |page| {
                        render::plans(page, items, "imported", self.verbose);
                        footnotes(page, &batch, self.verbose);
                    },
                )
            }
        }
    }
}

fn footnotes(page: &mut Page, batch: &ImportBatch, is_verbose: bool) {
    render::skipped(page, &batch.skipped, is_verbose);
    batch
        .warnings
        .iter()
        .for_each(|warning| render::warning(page, warning));
}
