//! Warnings about what an agent's own tool would refuse, skip or ignore.

use std::ptr;

use super::field::is_one_slip_from;
use super::limits::FieldLimit;
use super::vocabulary::Meaning;
use super::{
    FAILS_TO_START, Field, IGNORED_BY_TOOL, OVER_SIZE_LIMIT, Origin, ParsedAgent, REFUSED_BY_TOOL,
    UNENFORCED_RESTRICTION, UNPORTABLE_NAME,
};
use crate::agent::Limit;
use crate::diagnostic::{Report, Severity};
use crate::format::Tool;
use crate::frontmatter::{self, FenceError};
use crate::semantics::{Mention, Mentioned};
use crate::{keyword, name};

/// Ends a refusal that no longer holds once a configuration names the file as a role.
pub const UNLESS_DECLARED: &str = ", unless config.toml declares the role";

/// One agent under inspection. An adapter's checks report through it.
pub struct Lint<'a, 'text> {
    pub agent: &'a ParsedAgent<'a>,
    pub report: &'a mut Report<'text>,
    limits: &'a [FieldLimit<'a>],
    mentions: Vec<Mention>,
}

/// Returns what the agent names outside its file, which only the caller can look for.
pub(super) fn check(
    agent: &ParsedAgent<'_>,
    limits: &[FieldLimit<'_>],
    report: &mut Report<'_>,
) -> Vec<Mention> {
    let mut lint = Lint {
        agent,
        report,
        limits,
        mentions: Vec::new(),
    };
    if agent.origin == Origin::BareFile {
        lint.bare_file();
        return Vec::new();
    }
    let adapter = agent.tool.adapter();
    adapter.check(&mut lint);
    lint.portable_name();
    lint.opening_fence();
    lint.size();
    for field in &agent.fields {
        if lint.has_unenforced_limit(field) {
            adapter.report_unenforced(&mut lint, field);
        }
        adapter.check_field(&mut lint, field);
    }
    lint.mentions
}

pub(super) fn refusal_message(tool: Tool, cause: &str) -> String {
    format!(
        "{} will not load this agent as written: {cause}",
        tool.title()
    )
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
        let message = refusal_message(self.agent.tool, cause);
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

    pub fn ignored(&mut self, offset: usize, what: &str, hint: &str) {
        let message = format!("{} ignores {what}", self.agent.tool.title());
        self.report.add(&IGNORED_BY_TOOL, offset, message, hint);
    }

    /// For a field that the tool drops, because its value is not as `expected`. A blank one is only unset.
    pub fn ignored_value(&mut self, field: &Field, expected: &str) {
        if !field.value.is_null() {
            let what = format!("`{}`, which is not {expected}", field.key);
            self.ignored(field.span.start, &what, "correct the value");
        }
    }

    /// Reports a key that the tool does not know, when it is one slip away from a key that it does. People
    /// keep notes under other keys, and those do no harm.
    pub fn misspelt_key(&mut self, field: &Field) {
        let vocabulary = self.agent.vocabulary();
        if !field.is_read || vocabulary.meaning(&field.key).is_some() || !self.has_room() {
            return;
        }
        let is_set = |key: &str| self.agent.fields.iter().any(|field| field.key == key);
        let mut keys = vocabulary.keys.iter().map(|&(key, _)| key);
        // One tool's `mode` is not another's `model`.
        let is_meant =
            |key: &&str| field.key != "mode" && is_one_slip_from(&field.key, key) && !is_set(key);
        if let Some(meant) = keys.find(is_meant) {
            self.ignored(
                field.span.start,
                &format!("the key `{}`", field.key),
                &format!("did you mean `{meant}`?"),
            );
        }
    }

    /// The tool that `name` is one slip away from, unless it is a known tool itself.
    pub fn misspelt_tool(&self, name: &str) -> Option<&'static str> {
        /// Too many real names are one letter from a shorter one, as `ls` is from `LSP`.
        const SHORTEST_NAME: usize = 4;

        let vocabulary = self.agent.vocabulary();
        if vocabulary.tool(name).is_some() || !self.has_room() {
            return None;
        }
        let mut known = vocabulary.tool_names();
        known.find(|known| known.len() >= SHORTEST_NAME && is_one_slip_from(name, known))
    }

    /// Notes that `field` names something that has to exist.
    pub fn mention(&mut self, kind: Mentioned, field: &Field, value: &str) {
        /// Each costs a look at the disk.
        const MOST_MENTIONS: usize = 100;

        if self.mentions.len() < MOST_MENTIONS {
            let at = self.report.position(self.offset(field, value));
            let value = value.to_owned();
            self.mentions.push(Mention { kind, value, at });
        }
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
            _ => "Rolecall keeps the limit if you import the agent".to_owned(),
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

    /// Rolecall finds frontmatter below blank lines, and some tools do not.
    fn opening_fence(&mut self) {
        let behavior = &self.agent.tool.profile().behavior;
        let is_missed = behavior.needs_fence_first
            && self.agent.origin == Origin::File
            && self.report.text().starts_with(char::is_whitespace);
        let (cause, hint) = (
            "the file does not begin with `---`",
            "remove the blank line or the spaces before it",
        );
        match (is_missed, behavior.loads_bare_files) {
            (true, true) => self.unenforced(0, &format!("the frontmatter, since {cause}"), hint),
            (true, false) => self.refuse(0, cause, hint),
            (false, _) => {}
        }
    }

    fn size(&mut self) {
        let (profile, body) = (self.agent.tool.profile(), self.agent.body);
        if let Some(limit) = profile.behavior.exceeded_size_limit(body.trim()) {
            let message = format!(
                "the instructions have {} characters, and {} documents a limit of {limit}",
                body.trim().chars().count(),
                profile.title
            );
            let hint = "move reference material into files that the agent reads when it needs them";
            let offset = self.report.text().len() - body.trim_start().len();
            self.report.add(&OVER_SIZE_LIMIT, offset, message, hint);
        }
    }

    fn portable_name(&mut self) {
        let agent = self.agent;
        if name::derive(&agent.name).is_none() {
            let offset = agent
                .field(Meaning::Name)
                .map_or(agent.start, |field| field.span.start);
            let message = format!(
                "no file name that works in every tool can be made from `{}`",
                agent.name
            );
            self.report.add(
                &UNPORTABLE_NAME,
                offset,
                message,
                "rename it before you copy it to another tool, or choose a name when you import it",
            );
        }
    }
}
