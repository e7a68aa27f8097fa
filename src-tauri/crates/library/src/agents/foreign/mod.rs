//! Reads another tool's agent into a definition, with nothing written. `TOOL:NAME`, import and refresh all
//! come through here.

mod guess;
mod included;
mod reach;
mod read;
mod session;
mod source_file;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rolecall_formats::convert::import::Draft;
use rolecall_formats::convert::models::Models;
use rolecall_formats::message;
use rolecall_formats::message::Message;
use rolecall_formats::semantics::{Resource, Semantics};

pub(crate) use self::guess::evident_tool;
pub use self::reach::Reach;
pub use self::read::read_agent;
pub(crate) use self::read::{draft_for_import, draft_for_session, reach_in_its_tool, read_foreign};
pub use self::session::Converted;
pub(crate) use self::source_file::{Candidate, SourceFile};
use crate::sources::catalog::{Catalog, UNKNOWN_REFERENCE, UNSUPPORTED_REASONING, bundled_models};

/// Resolves a model's alias, then drops the defaults that the catalog lacks, and unless `lists_are_final`
/// the list items too. Returns the errors that remain.
pub(crate) fn fit_to_catalog(
    draft: &mut Draft,
    catalog: &Catalog,
    lists_are_final: bool,
) -> Vec<Message> {
    static MODELS: LazyLock<Models> = LazyLock::new(bundled_models);

    draft.resolve_model(&MODELS);
    let mut problems = Vec::new();
    let mut unknown = BTreeMap::<_, Vec<_>>::new();
    for problem in catalog
        .check(&Semantics::of(&draft.definition))
        .into_iter()
        .filter(|found| found.is_error())
    {
        let resource = problem
            .resource
            .as_deref()
            .and_then(|resource| resource.parse().ok());
        match resource.zip(problem.value.as_deref()) {
            _ if problem.code == UNSUPPORTED_REASONING.id => draft.drop_reasoning(),
            Some((resource, value))
                if problem.code == UNKNOWN_REFERENCE.id
                    && (resource == Resource::Model || !lists_are_final) =>
            {
                unknown.entry(resource).or_default().push(value.to_owned());
            }
            _ => problems.push(match problem.hint {
                Some(hint) => message![problem.message, ": ", hint],
                None => problem.message.into(),
            }),
        }
    }
    for (resource, values) in unknown {
        draft.drop_references(resource, &values);
    }
    problems
}
