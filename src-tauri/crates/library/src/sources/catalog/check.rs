//! The semantic checks: whether what a definition names exists here, once, and fits together.

use std::collections::HashSet;

use rolecall_formats::authority::{MCP_PREFIX, Runtime, ToolId};
use rolecall_formats::diagnostic::{Code, Diagnostic, Severity};
use rolecall_formats::keyword::{Keyword, nearest};
use rolecall_formats::semantics::{Reference, Resource, Semantics};

use super::models::BUNDLED;
use super::{Catalog, is_from_maker};

rolecall_formats::codes! {
    /// No model, tool, skill or MCP server has that name. `rolecall catalog` lists them. With `--portable`
    /// it is a warning, unless no machine could have it.
    UNKNOWN_REFERENCE = Error "unknown-reference";
    /// A list names one thing twice.
    DUPLICATE_REFERENCE = Error "duplicate-reference";
    /// A reference cannot be checked, because a file that might define it cannot be read.
    CATALOG_UNAVAILABLE = Error "catalog-unavailable";
    /// The model does not have that reasoning level.
    UNSUPPORTED_REASONING = Error "unsupported-reasoning";
    /// The tool is known, but the chosen runtime does not have it, so the agent runs without it.
    TOOL_UNAVAILABLE = Warning "tool-unavailable";
}

impl Catalog {
    /// The problems of one definition's references, then the advice about it. They name no file yet.
    pub fn check(&self, semantics: &Semantics) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        let (mut seen, mut unavailable) = (HashSet::new(), HashSet::new());
        for reference in &semantics.references {
            let Reference {
                resource, value, ..
            } = reference;
            if !seen.insert((resource, value)) {
                let message = format!("the {} `{value}` is listed twice", resource.noun());
                found.push(about(reference, &DUPLICATE_REFERENCE, message).with_hint("remove one"));
            } else if self.knows(reference) {
                found.extend(
                    self.check_runtime(reference)
                        .or_else(|| self.check_reasoning(reference, semantics)),
                );
            } else if !depends_on_machine(reference) {
                found.push(self.unknown(reference, found.len()));
            } else if self.failures(*resource).is_empty() {
                found.push(self.unless_portable(self.unknown(reference, found.len())));
            } else if unavailable.insert(resource) {
                found.push(self.unless_portable(self.unavailable(reference)));
            }
        }
        found.extend(semantics.advice.iter().cloned());
        found
    }

    fn knows(
        &self,
        Reference {
            resource, value, ..
        }: &Reference,
    ) -> bool {
        match resource {
            Resource::Model => self.model(value).is_some(),
            Resource::Tool => self.has_tool(value),
            Resource::Skill => self.skill(value).is_some(),
            Resource::McpServer => self.mcp_server(value).is_some(),
        }
    }

    fn check_runtime(&self, reference: &Reference) -> Option<Diagnostic> {
        let chosen = self.settings.options.runtime;
        let candidates = if chosen.is_some() {
            chosen.as_slice()
        } else {
            Runtime::ALL
        };
        let tool = &reference.value;
        if reference.resource != Resource::Tool
            || candidates.iter().any(|it| it.offers(&ToolId::parse(tool)))
        {
            return None;
        }
        let lack = chosen.map_or_else(
            || "no runtime has".to_owned(),
            |runtime| format!("{runtime} does not have"),
        );
        let problem = about(
            reference,
            &TOOL_UNAVAILABLE,
            format!("{lack} the tool `{tool}`"),
        );
        Some(problem.with_hint("the agent runs without it here"))
    }

    fn check_reasoning(&self, reference: &Reference, semantics: &Semantics) -> Option<Diagnostic> {
        let (level, at) = semantics
            .reasoning
            .filter(|_| reference.resource == Resource::Model)?;
        let model = self
            .model(&reference.value)
            .filter(|model| !model.reasoning.contains(&level))?;
        let levels: Vec<&str> = model.reasoning.iter().map(|level| level.as_str()).collect();
        let message = format!("`{}` does not have the reasoning level `{level}`", model.id);
        let problem = about(reference, &UNSUPPORTED_REASONING, message).at(at);
        let problem = problem.with_hint(format!("it has {}", levels.join(", ")));
        Some(if model.source == BUNDLED {
            problem
        } else {
            self.unless_portable(problem)
        })
    }

    /// `earlier` is how many problems the definition has before this one.
    fn unknown(&self, reference: &Reference, earlier: usize) -> Diagnostic {
        /// Each hint searches a whole catalog, and nobody reads more of them than this.
        const MAX_HINTS: usize = 50;

        let Reference {
            resource, value, ..
        } = reference;
        let message = format!("unknown {} `{value}`", resource.noun());
        let problem = about(reference, &UNKNOWN_REFERENCE, message);
        if earlier >= MAX_HINTS {
            return problem;
        }
        let mut hints = self.hints.lock();
        let hint = hints
            .entry((*resource, value.clone()))
            .or_insert_with(|| self.hint(*resource, value));
        problem.with_hint(&*hint)
    }

    /// The nearest known name, or else where to find them all.
    pub(crate) fn hint(&self, resource: Resource, value: &str) -> String {
        let entries = self.entries(resource);
        let names = || entries.iter().map(|entry| entry.name.as_str());
        let providers = |name: &&str| {
            name.strip_suffix(value)
                .is_some_and(|provider| provider.ends_with('/'))
        };
        let with_provider = names()
            .filter(providers)
            .min_by_key(|name| (!is_from_maker(name), name.len()));
        match (with_provider.or_else(|| nearest(value, names())), resource) {
            (Some(close), _) => format!("did you mean `{close}`?"),
            (None, Resource::Model) => {
                "`rolecall catalog models` lists the known ones; add others to the `extraModels` setting"
                    .to_owned()
            }
            (None, _) => format!("`rolecall catalog {resource}s` lists the known ones"),
        }
    }

    fn unavailable(&self, reference: &Reference) -> Diagnostic {
        let resource = reference.resource;
        let message = format!(
            "{}s cannot be checked: {}",
            resource.noun(),
            self.failures(resource).join("; ")
        );
        Diagnostic {
            value: None,
            ..about(reference, &CATALOG_UNAVAILABLE, message)
        }
        .with_hint("repair that file")
    }

    fn unless_portable(&self, problem: Diagnostic) -> Diagnostic {
        if self.portable {
            problem.with_severity(Severity::Warning)
        } else {
            problem
        }
    }
}

fn depends_on_machine(reference: &Reference) -> bool {
    reference.resource != Resource::Tool || reference.value.starts_with(MCP_PREFIX)
}

fn about(reference: &Reference, code: &Code, message: String) -> Diagnostic {
    Diagnostic {
        resource: Some(reference.resource.to_string()),
        value: Some(reference.value.clone()),
        ..Diagnostic::new(code, message).at(reference.at)
    }
}
