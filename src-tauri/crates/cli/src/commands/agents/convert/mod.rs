//! `rolecall agents import`, `refresh` and `export`, and `rolecall sync`.

mod copies;
pub mod export;
pub mod import;
pub mod refresh;
pub mod render;
pub mod sync;

use rolecall_formats::format::Scope;
use rolecall_library::features::convert::import::ImportPlan;
use serde::Serialize;

/// A result, with the name of what was done.
#[derive(Serialize)]
struct Operation<T> {
    operation: &'static str,
    #[serde(flatten)]
    result: T,
}

#[derive(Serialize)]
struct Items<'a, T> {
    items: &'a [T],
}

#[derive(Serialize)]
struct DryRun<'a> {
    plan: &'a ImportPlan,
}

/// OpenWaggle's result of a write, with the plan that it followed.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Applied<'a> {
    name: &'a str,
    scope: Scope,
    destination_path: &'a str,
    content_digest: Option<&'a str>,
    plan: &'a ImportPlan,
}

impl<'a> From<&'a ImportPlan> for Applied<'a> {
    fn from(plan: &'a ImportPlan) -> Self {
        Self {
            name: &plan.name,
            scope: plan.target_scope,
            destination_path: &plan.destination_path,
            content_digest: plan
                .content_digest
                .as_deref()
                .or(plan.existing_content_digest.as_deref()),
            plan,
        }
    }
}
