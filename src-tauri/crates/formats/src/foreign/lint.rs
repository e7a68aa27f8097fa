//! Warnings about what an agent's own tool would refuse, skip or ignore.

use std::ptr;

use super::limits::FieldLimit;
use super::vocabulary::Meaning;
use super::{
    FAILS_TO_START, Field, Origin, ParsedAgent, REFUSED_BY_TOOL, UNENFORCED_RESTRICTION,
    UNPORTABLE_NAME,
};
use crate::agent::Limit;
use crate::diagnostic::{Report, Severity};
use crate::frontmatter::{self, FenceError};
use crate::{keyword, name};

/// One agent under inspection. An adapter's checks report through it.
pub struct Lint<'a, 'text> {
    pub agent: &'a ParsedAgent<'a>,
    pub report: &'a mut Report<'text>,
    limits: &'a [FieldLimit<'a>],
}

pub(super) fn check(agent: &ParsedAgent<'_>, limits: &[FieldLimit<'_>], report: &mut Report<'_>) {
    let mut lint = Lint {
        agent,
        report,
        limits,
    };
    if agent.origin == Origin::BareFile {
        return lint.bare_file();
    }
    let adapter = agent.tool.adapter();
    adapter.check(&mut lint);
    lint.portable_name();
    for field in &agent.fields {
        if lint.has_unenforced_limit(field) {
            adapter.report_unenforced(&mut lint, field);
        }
        adapter.check_field(&mut lint, field);
    }
}

impl<'a> Lint<'a, '_> {
    /// Refuses an agent that lacks any of these. `unless` continues the message.
    pub fn require(&mut self, required: &[Meaning], unless: &str) {
        let agent = self.agent;
        let missing = required
            .iter()
            .filter(|&&meaning| agent.text(meaning).is_none());
        let keys: Vec<_> = missing
            .filter_map(|&meaning| agent.vocabulary().key(meaning))
            .collect();
        if !keys.is_empty() {
            let cause = format!("it has no `{}`{unless}", keys.join("` or `"));
            self.refuse(agent.start, &cause, "add each as non-empty text");
        }
    }

    pub fn refuse(&mut self, offset: usize, cause: &str, hint: &str) {
        let message = format!(
            "{} will not load this agent as written: {cause}",
            self.agent.tool.title()
        );
        self.report.add(&REFUSED_BY_TOOL, offset, message, hint);
    }

    /// For an agent that the tool offers, and then cannot run.
    pub fn fail_to_start(&mut self, offset: usize, cause: &str, hint: &str) {
        let message = format!(
            "{} cannot start this agent: {cause}",
            self.agent.tool.title()
        );
        self.report.add(&FAILS_TO_START, offset, message, hint);
    }

    pub fn unenforced(&mut self, offset: usize, what: &str, hint: &str) {
        let message = format!("{} does not apply {what}", self.agent.tool.title());
        self.report
            .add(&UNENFORCED_RESTRICTION, offset, message, hint);
    }

    pub fn unenforced_field(&mut self, field: &Field, hint: &str) {
        self.unenforced(field.span.start, &format!("`{}`", field.key), hint);
    }

    /// What to do about a limit under a key that the tool does not read.
    pub fn usual_hint(&self, field: &Field) -> String {
        let limits_tools = self.limits_of(field).any(|found| {
            !matches!(
                found.limit,
                Limit::Asks | Limit::Skills(_) | Limit::NoServers | Limit::NoSpawning
            )
        });
        let vocabulary = self.agent.vocabulary();
        match vocabulary
            .key(field.meaning)
            .or(vocabulary.key(Meaning::Allowlist))
        {
            Some(key) if limits_tools => format!("the key that it reads is `{key}`"),
            _ => "import the agent to have the limit kept".to_owned(),
        }
    }

    /// A hint for an unknown `word`: the likeliest of `known`, or else to remove it.
    pub fn suggestion<'k>(&self, word: &str, known: impl IntoIterator<Item = &'k str>) -> String {
        let nearest = self
            .has_room()
            .then(|| keyword::nearest(word, known))
            .flatten();
        nearest.map_or("remove it".to_owned(), |it| format!("did you mean `{it}`?"))
    }

    /// Where `word` stands in a field, else where the field does.
    pub fn offset(&self, field: &Field, word: &str) -> usize {
        let written = self
            .report
            .text()
            .get(field.span.clone())
            .filter(|_| self.has_room());
        field.span.start + written.and_then(|it| it.find(word)).unwrap_or(0)
    }

    /// Once the report is full, describing each further item of a long list would only waste time.
    fn has_room(&self) -> bool {
        self.report.has_room_for(Severity::Warning)
    }

    fn limits_of(&self, field: &Field) -> impl Iterator<Item = &'a FieldLimit<'a>> {
        self.limits
            .iter()
            .filter(move |found| ptr::eq(found.field, field))
    }

    fn has_unenforced_limit(&self, field: &Field) -> bool {
        self.limits_of(field).any(|found| {
            // A condition on a tool is not a fault, unless the whole field goes unread.
            let is_condition = matches!(found.limit, Limit::Guarded(_) | Limit::Unclear);
            let is_applied = found.is_enforced || (is_condition && field.is_read);
            !is_applied
        })
    }

    fn bare_file(&mut self) {
        let text = self.report.text();
        let mut problem = FenceError::Missing
            .diagnostic(text)
            .with_severity(Severity::Warning);
        if !frontmatter::is_misplaced(text) {
            problem =
                problem.with_hint("add frontmatter, or move the file out of the agents folder");
        }
        problem.message += &format!(
            ", so {} loads it as an agent with every tool",
            self.agent.tool.title()
        );
        self.report.push(problem);
    }

    fn portable_name(&mut self) {
        let agent = self.agent;
        if name::derive(&agent.name).is_none() {
            let offset = agent
                .field(Meaning::Name)
                .map_or(agent.start, |field| field.span.start);
            let message = format!("no portable name can be made from `{}`", agent.name);
            self.report.add(
                &UNPORTABLE_NAME,
                offset,
                message,
                "choose another name when you import it",
            );
        }
    }
}
