//! `rolecall agents refresh`.

use clap::Args;
use rolecall_formats::format::Scope;
use rolecall_library::features::convert::import::{ImportPlan, PlanStatus};
use rolecall_library::features::convert::refresh::{RefreshRequest, Refresher};

use super::{Applied, DryRun, Items, Operation, render};
use crate::commands::agents::values::{V1_SCOPES, scopes};
use crate::context::{Context, Outcome};
use crate::output::Page;

#[derive(Args)]
pub struct Arguments {
    /// An imported agent
    #[arg(required_unless_present = "all")]
    name: Option<String>,
    /// Every imported agent in the project, or in --scope
    #[arg(long, conflicts_with = "name")]
    all: bool,
    /// The scope that holds it [default: the one in use]
    #[arg(long, value_parser = scopes(V1_SCOPES))]
    scope: Option<Scope>,
    /// When both have changed, merge your edits with the source's changes
    #[arg(long)]
    merge: bool,
    /// Take the source's side when both have changed. History keeps yours
    #[arg(long)]
    replace: bool,
    /// Accept a source that now allows more
    #[arg(long)]
    allow_wider: bool,
    /// Show the diff, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        let Self {
            name,
            all,
            scope,
            merge,
            replace,
            allow_wider,
            dry_run,
        } = self;
        let project = context.project()?;
        let plans = Refresher::new(&project).refresh(&RefreshRequest {
            name,
            scope,
            with_user: false,
            merge,
            replace,
            allow_wider,
            dry_run,
            reviewed: None,
        })?;
        let is_settled = |plan: &ImportPlan| {
            plan.content_digest.is_some() || plan.status == PlanStatus::UpToDate
        };
        let show = |page: &mut Page, plan: &ImportPlan| match plan.status {
            PlanStatus::UpToDate => {
                page.line(format!(
                    "{} is up to date with {}",
                    plan.name, plan.source_path
                ));
                plan.warnings
                    .iter()
                    .for_each(|text| render::warning(page, text));
            }
            _ if dry_run => render::plan(page, project.root(), plan),
            _ => {
                render::diff(page, project.root(), plan);
                render::applied(page, project.root(), "Refreshed", plan);
            }
        };
        match plans.as_slice() {
            [plan] if !all && dry_run => context.answer(
                &Operation {
                    operation: "refresh-plan",
                    result: DryRun { plan },
                },
                |page| show(page, plan),
            ),
            [plan] if !all && is_settled(plan) => context.answer(
                &Operation {
                    operation: "refresh-apply",
                    result: Applied::from(plan),
                },
                |page| show(page, plan),
            ),
            [plan] if !all => {
                if !context.json {
                    context.answer(&(), |page| render::diff(page, project.root(), plan))?;
                }
                Err(plan.refusal())
            }
            items => {
                let result = Operation {
                    operation: "refresh-batch",
                    result: Items { items },
                };
                context.verdict(dry_run || items.iter().all(is_settled), &result, |page| {
                    items
                        .iter()
                        .for_each(|plan| render::diff(page, project.root(), plan));
                    render::plans(page, items, "refreshed", false);
                })
            }
        }
    }
}
