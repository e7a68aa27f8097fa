//! From a converted agent to a plan whose document is valid, known to the catalog and carries provenance.

use std::collections::BTreeMap;

use rolecall_formats::convert::import::Draft;
use rolecall_formats::definition::{Definition, Provenance, SCHEMA_VERSION};
use rolecall_formats::format::{Format, Scope};
use rolecall_formats::message;
use rolecall_formats::message::Message;
use rolecall_formats::native;
use rolecall_formats::semantics::{Resource, Semantics};
use rolecall_formats::{digest, v1};

use super::{ImportPlan, PlanStatus};
use crate::catalog::{Catalog, UNKNOWN_REFERENCE, UNSUPPORTED_REASONING};
use crate::convert::lock::Choices;
use crate::convert::source::{Candidate, SourceFile};
use crate::convert::{Reach, files};
use crate::{Error, Project, now};

/// OpenWaggle's limit on a file that it discovers.
const OPENWAGGLE_MOST_BYTES: usize = 65_536;

/// A converted agent and where it came from.
pub(in crate::convert) struct Document {
    /// What its own tool calls it.
    pub display_name: String,
    pub source_tool: Format,
    pub source_path: String,
    pub source_name: Option<String>,
    pub source_digest: String,
    pub before: Option<Reach>,
    pub is_v1: bool,
    pub draft: Result<Draft, Vec<Message>>,
}

impl Document {
    pub fn new(project: &Project, scope: Scope, file: &SourceFile, candidate: Candidate) -> Self {
        Self {
            source_tool: Format::of_import(file.tool),
            source_path: project.stored_path(&file.path, scope),
            source_name: candidate.entry().map(str::to_owned),
            source_digest: file.digest(&candidate, |path| project.stored_path(path, scope)),
            display_name: candidate.name,
            before: candidate.reach,
            is_v1: candidate.is_v1,
            draft: candidate.draft,
        }
    }

    pub fn unreadable(name: &str, source_tool: Format, source_path: String, error: &Error) -> Self {
        Self {
            display_name: name.to_owned(),
            source_tool,
            source_path,
            source_name: None,
            source_digest: String::new(),
            before: None,
            is_v1: false,
            draft: Err(vec![files::explained(error)]),
        }
    }

    /// Treats the source as an export of `original`, whose edits are all that is taken from it.
    pub fn keep_unedited_fields(&mut self, original: &Definition) {
        if let Ok(draft) = &mut self.draft {
            draft.keep_unedited_fields(original, self.source_tool.importer());
        }
    }

    /// A plan with no destination yet, which is `ready` or `blocked`.
    pub fn plan(self, target_scope: Scope, choices: &Choices, catalog: &Catalog) -> ImportPlan {
        let mut plan = ImportPlan {
            schema_version: SCHEMA_VERSION,
            name: self.display_name,
            source_tool: self.source_tool,
            source_path: self.source_path,
            source_digest: self.source_digest,
            source_name: self.source_name,
            target_scope,
            destination_path: String::new(),
            status: PlanStatus::Ready,
            fields: Vec::new(),
            diagnostics: Vec::new(),
            warnings: Vec::new(),
            gains: Vec::new(),
            replaces: false,
            before: self.before,
            after: None,
            document: None,
            existing_content_digest: None,
            diff: None,
            content_digest: None,
            fingerprint: None,
            text: None,
        };
        let problems = match self.draft {
            Ok(mut draft) => {
                // The source's own slips are dropped, but one in the user's choice must be heard of.
                let mut problems = fit_to_catalog(&mut draft, catalog, self.is_v1);
                if let Some(tools) = &choices.tools {
                    draft.choose_tools(tools);
                    problems = fit_to_catalog(&mut draft, catalog, true);
                } else if let Some(limit) = &choices.tool_limit {
                    draft.limit_tools(limit);
                    problems = fit_to_catalog(&mut draft, catalog, true);
                }
                problems.extend(draft.problems());
                plan.take(draft, problems)
            }
            Err(problems) => problems,
        };
        problems
            .into_iter()
            .for_each(|problem| plan.raise(PlanStatus::Blocked, problem));
        plan
    }
}

/// Drops the defaults that the catalog lacks, and unless `lists_are_final` the list items too. Returns the
/// errors that remain.
pub(in crate::convert) fn fit_to_catalog(
    draft: &mut Draft,
    catalog: &Catalog,
    lists_are_final: bool,
) -> Vec<Message> {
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

impl ImportPlan {
    /// Makes the draft this plan's document. Returns `problems` with whatever keeps its file from being valid.
    fn take(&mut self, draft: Draft, mut problems: Vec<Message>) -> Vec<Message> {
        self.warnings
            .extend(draft.openwaggle_warnings(self.source_tool));
        let Draft {
            mut definition,
            fields,
            ..
        } = draft;
        self.fields = fields;
        self.after = Some(Reach::of(&definition));
        if definition.name.is_empty() || definition.instructions.is_empty() {
            return problems;
        }
        definition.import = Some(Provenance {
            source_tool: self.source_tool,
            source_path: self.source_path.clone(),
            source_name: self.source_name.clone(),
            source_digest: self.source_digest.clone(),
            importer_version: Provenance::IMPORTER_VERSION,
            baseline_digest: digest::baseline(&definition),
            imported_at: now().unsigned_abs(),
        });
        let text = v1::write(&definition);
        let faults = native::read(Format::Openwaggle, &definition.name, &text).diagnostics;
        problems.extend(
            faults
                .into_iter()
                .filter(|fault| fault.is_error())
                .map(|fault| fault.message.into()),
        );
        if text.len() > OPENWAGGLE_MOST_BYTES {
            self.warnings.push(
                "OpenWaggle would refuse the whole folder, since this file is over 64 KiB"
                    .to_owned(),
            );
        }
        self.name.clone_from(&definition.name);
        self.document = Some(definition);
        problems
    }
}
