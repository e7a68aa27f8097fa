//! From a converted agent to a plan whose document is valid, known to the catalog and carries provenance.

use std::path::{Path, PathBuf};

use rolecall_formats::convert::export;
use rolecall_formats::convert::import::Draft;
use rolecall_formats::definition::{Definition, Provenance, SCHEMA_VERSION};
use rolecall_formats::discovery::Source;
use rolecall_formats::format::{Format, Scope};
use rolecall_formats::message::Message;
use rolecall_formats::{digest, native, v1};

use super::{ImportPlan, PlanStatus};
use crate::agents::foreign::{Candidate, Reach, SourceFile, fit_to_catalog};
use crate::features::convert::files;
use crate::features::convert::lock::Choices;
use crate::features::convert::origin::Origins;
use crate::sources::catalog::Catalog;
use crate::{Error, Project, now};

/// OpenWaggle's limit on a file that it discovers.
const OPENWAGGLE_MAX_BYTES: usize = 65_536;

/// A converted agent and where it came from.
pub(in crate::features::convert) struct Document {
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
    pub fn new(
        project: &Project,
        scope: Scope,
        file: &SourceFile,
        mut candidate: Candidate,
    ) -> Self {
        if let Ok(draft) = &mut candidate.draft {
            let destination = place_among_links(project, scope, &file.path);
            draft.move_links(&file.path, destination.as_deref(), &Path::exists);
        }
        let origins = Origins::new(project);
        Self {
            source_tool: Format::of_import(file.tool),
            source_path: origins.stored_path(&file.path, scope),
            source_name: candidate.entry().map(str::to_owned),
            source_digest: file.digest(&candidate, |path| origins.stored_path(path, scope)),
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
            draft: Err(vec![files::describe_error(error)]),
        }
    }

    /// Treats the source as an export of `original`, whose edits are all that is taken from it.
    pub fn keep_unedited_fields(&mut self, original: &Definition) {
        let tool = self.source_tool.importer();
        let name = export::target_name(&original.name, tool).unwrap_or_default();
        self.take_edits(original, &export::export(original, &name, tool).text);
    }

    /// [`keep_unedited_fields`](Self::keep_unedited_fields) for a caller that has the `unedited` export.
    pub fn take_edits(&mut self, original: &Definition, unedited: &str) {
        if let Ok(draft) = &mut self.draft {
            draft.keep_unedited_fields(original, self.source_tool.importer(), unedited);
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
            openwaggle_warnings: Vec::new(),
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

/// A path in the folder that an import goes to. `None` when links from there to the source's files would
/// leave the project or the home folder, and so hold on this machine only.
fn place_among_links(project: &Project, scope: Scope, source: &Path) -> Option<PathBuf> {
    let top = if scope.is_in_project() {
        project.root()
    } else {
        &project.environment().home
    };
    let folder = Source::native(scope, project)?.root;
    source.starts_with(top).then(|| folder.join("agent.md"))
}

impl ImportPlan {
    /// Makes the draft this plan's document. Returns `problems` with whatever keeps its file from being valid.
    fn take(&mut self, draft: Draft, mut problems: Vec<Message>) -> Vec<Message> {
        self.openwaggle_warnings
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
        if text.len() > OPENWAGGLE_MAX_BYTES {
            self.openwaggle_warnings.push(
                "OpenWaggle would refuse the whole folder, since this file is over 64 KiB"
                    .to_owned(),
            );
        }
        self.name.clone_from(&definition.name);
        self.document = Some(definition);
        problems
    }
}
