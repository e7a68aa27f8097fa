//! Warnings about what an agent's own tool would refuse, skip or ignore.

use serde_json::Value;

use super::dialect::Meaning;
use super::limit::{Limit, Restriction};
use super::permission::{EDIT_ALIASES, overridden_rules};
use super::{
    Agent, Field, IGNORED_TOOL, Origin, REFUSED_BY_TOOL, UNENFORCED_RESTRICTION, UNPORTABLE_NAME,
    markdown, names,
};
use crate::diagnostic::{Report, Severity};
use crate::format::Tool;
use crate::frontmatter::FenceError;
use crate::{keyword, name};

pub(super) fn check(agent: &Agent<'_>, restrictions: &[Restriction<'_>], report: &mut Report<'_>) {
    if agent.origin == Origin::BareFile {
        let mut problem = FenceError::Missing
            .diagnostic(report.text())
            .with_severity(Severity::Warning);
        problem.message += &format!(
            ", so {} loads it as an agent with every tool",
            agent.tool.title()
        );
        return report
            .push(problem.with_hint("add frontmatter, or move the file out of the agents folder"));
    }
    let mut lint = Lint { agent, report };
    lint.required_keys();
    lint.portable_name();
    for field in &agent.fields {
        lint.restriction(
            field,
            restrictions
                .iter()
                .filter(|found| std::ptr::eq(found.field, field))
                .collect(),
        );
        match agent.tool {
            Tool::ClaudeCode => lint.claude_code(field),
            Tool::GeminiCli => lint.gemini_cli(field),
            Tool::Opencode => lint.opencode(field),
            _ => {}
        }
    }
    if let Some(slot) = (agent.tool == Tool::GeminiCli)
        .then(|| template_slots(agent.body).next())
        .flatten()
    {
        let offset = lint.report.text().len() - agent.body.len() + slot.start;
        let cause = format!(
            "it takes `{}` for an input that nobody supplies",
            &agent.body[slot]
        );
        lint.refuse(offset, &cause, "put spaces inside the braces");
    }
}

/// Each `${word}` that Gemini CLI would try to fill in. It supplies `${query}` itself.
pub fn template_slots(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    memchr::memmem::find_iter(text.as_bytes(), "${").filter_map(|start| {
        let rest = &text[start + 2..];
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?;
        (length > 0 && rest[length..].starts_with('}') && &rest[..length] != "query")
            .then(|| start..start + length + 3)
    })
}

/// Names that Claude Code once had, with what took their place.
const RETIRED_IN_CLAUDE_CODE: [(&str, &str); 3] = [
    ("LS", "Glob"),
    ("MultiEdit", "Edit"),
    ("NotebookRead", "Read"),
];
const OPENCODE_COLORS: [&str; 7] = [
    "primary",
    "secondary",
    "accent",
    "success",
    "warning",
    "error",
    "info",
];

struct Lint<'a, 'text> {
    agent: &'a Agent<'a>,
    report: &'a mut Report<'text>,
}

impl Lint<'_, '_> {
    fn required_keys(&mut self) {
        use Meaning::{Description, Instructions, Name};
        let agent = self.agent;
        let required: &[Meaning] = match (agent.tool, &agent.origin) {
            (Tool::Codex, Origin::Entry(_)) if agent.field(Meaning::RoleFile).is_none() => {
                &[Description]
            }
            (Tool::Codex, Origin::File) => &[Name, Description, Instructions],
            (Tool::GeminiCli, _) if agent.field(Meaning::Remote).is_some() => &[Name],
            (Tool::ClaudeCode | Tool::GeminiCli | Tool::Pi, _) => &[Name, Description],
            (Tool::GithubCopilot, _) => &[Description],
            _ => &[],
        };
        let missing = required
            .iter()
            .filter(|&&meaning| agent.text(meaning).is_none());
        let missing: Vec<_> = missing
            .filter_map(|&meaning| agent.dialect().key(meaning))
            .collect();
        if !missing.is_empty() {
            let may_be_declared = agent.tool == Tool::Codex && agent.origin == Origin::File;
            let unless = if may_be_declared {
                ", unless config.toml declares the role"
            } else {
                ""
            };
            let keys = missing.join("` or `");
            self.refuse(
                agent.start,
                &format!("it has no `{keys}`{unless}"),
                "add each as non-empty text",
            );
        }
        if agent.tool == Tool::Cursor && agent.body.trim().is_empty() {
            self.refuse(
                agent.start,
                "it has no instructions",
                "write them below the closing `---`",
            );
        }
    }

    fn portable_name(&mut self) {
        if name::derive(&self.agent.name).is_none() {
            let offset = self
                .agent
                .field(Meaning::Name)
                .map_or(self.agent.start, |field| field.span.start);
            let message = format!("no portable name can be made from `{}`", self.agent.name);
            self.report.add(
                &UNPORTABLE_NAME,
                offset,
                message,
                "to import it, choose one with --name",
            );
        }
    }

    fn restriction(&mut self, field: &Field, restrictions: Vec<&Restriction<'_>>) {
        let (tool, key) = (self.agent.tool, &field.key);
        // A condition on a tool is not a fault, unless the whole field goes unread.
        let is_lost = |found: &&Restriction<'_>| {
            !found.enforced
                && (!field.heeded || !matches!(found.limit, Limit::Guarded(_) | Limit::Unclear))
        };
        let is_a_rule = matches!(field.meaning, Meaning::Permission | Meaning::ToolSwitches);
        if is_a_rule && field.heeded && field.value.is_object() {
            return self.overridden_rules(field);
        }
        if tool == Tool::Pi && field.key == "tools" && self.agent.lists_no_tools(field) {
            let message = "an empty `tools` is no tools to pi-subagents, but every tool to Pi's example extension";
            let hint = "list the tools, or remove the key to allow them all";
            return self
                .report
                .add(&UNENFORCED_RESTRICTION, field.span.start, message, hint);
        }
        if !restrictions.iter().any(is_lost) || (tool == Tool::GeminiCli && !field.heeded) {
            return;
        }
        let own_key = [
            field.meaning,
            Meaning::Allowlist,
            Meaning::Permission,
            Meaning::ReadOnly,
        ]
        .into_iter()
        .find_map(|meaning| self.agent.dialect().key(meaning));
        let limits_tools = restrictions.iter().any(|found| {
            !matches!(
                found.limit,
                Limit::Asks | Limit::Skills(_) | Limit::NoServers | Limit::NoSpawning
            )
        });
        let hint = match (tool, own_key) {
            (Tool::Codex, _) | (_, None) => {
                "the role runs with its parent's permissions, so limit the parent".into()
            }
            (Tool::Cursor, _) => {
                "the only restriction there is a line that is exactly `readonly: true`".into()
            }
            (Tool::ClaudeCode, Some(own)) if own == key && !field.heeded => {
                "remove the `---` above it".into()
            }
            (Tool::Opencode, _) => {
                "write rules under `permission`, beginning with `\"*\": deny`".into()
            }
            _ if !limits_tools => "import the agent to have the limit kept".into(),
            (_, Some(own)) => format!("the key that it reads is `{own}`"),
        };
        self.unenforced(field.span.start, &format!("`{key}`"), &hint);
    }

    /// OpenCode lets the last matching rule win, so a wildcard undoes the rules above it.
    fn overridden_rules(&mut self, field: &Field) {
        let value_of = |meaning| {
            let mut fields = self.agent.fields.iter();
            Some(&fields.find(|it| it.meaning == meaning && it.heeded)?.value)
        };
        let permission = value_of(Meaning::Permission);
        for (key, pattern) in overridden_rules(value_of(Meaning::ToolSwitches), permission) {
            let is_under_permission = permission.is_some_and(|rules| rules.get(&key).is_some());
            if is_under_permission != (field.meaning == Meaning::Permission) {
                continue;
            }
            let (word, what) = match pattern.as_str() {
                "*" => (&key, format!("the rule for `{key}`")),
                _ => (&pattern, format!("this rule for `{key}`")),
            };
            let what = format!("{what}, because a wider rule comes after it");
            let hint = "put `\"*\"` first: the last rule that matches wins";
            self.unenforced(self.offset(field, word), &what, hint);
        }
    }

    fn claude_code(&mut self, field: &Field) {
        if let Some(offset) = markdown::early_dashes(self.report.text(), field.span.clone()) {
            self.refuse(
                offset,
                "it ends the frontmatter at this `---`",
                "use fewer dashes",
            );
        }
        let names = || self.agent.tool_names(field).unwrap_or_default();
        match field.meaning {
            Meaning::Name
                if field
                    .text()
                    .is_some_and(|name| name.starts_with('-') || name.contains(':')) =>
            {
                self.refuse(
                    field.span.start,
                    "the name begins with `-` or holds `:`",
                    "rename the agent",
                );
            }
            Meaning::Allowlist if field.heeded => names()
                .iter()
                .for_each(|name| self.claude_code_tool(field, name)),
            Meaning::DenyList if field.heeded => self.claude_code_deny_list(field, &names()),
            _ => {}
        }
    }

    fn claude_code_tool(&mut self, field: &Field, written: &str) {
        let (name, has_pattern) = names::without_pattern(written);
        let dialect = self.agent.dialect();
        if has_pattern {
            let hint = format!("the agent gets all of {name}: guard it with a PreToolUse hook");
            self.unenforced(
                self.offset(field, name),
                &format!("the pattern in `{written}`"),
                &hint,
            );
        } else if dialect.tool(name).is_none() {
            // Claude Code gains tools with each release, so only a name that is surely wrong is reported.
            let successor = RETIRED_IN_CLAUDE_CODE
                .iter()
                .find(|(old, _)| *old == name)
                .map(|&(_, new)| new);
            let mut known = dialect.tools.iter().map(|tool| tool.spellings[0]);
            if let Some(meant) =
                successor.or_else(|| known.find(|known| known.eq_ignore_ascii_case(name)))
            {
                let message = format!("Claude Code has no tool called `{name}`");
                self.report.add(
                    &IGNORED_TOOL,
                    self.offset(field, name),
                    message,
                    format!("write `{meant}`"),
                );
            }
        }
    }

    fn claude_code_deny_list(&mut self, field: &Field, names: &[String]) {
        let denies = |tool: &str| {
            names
                .iter()
                .any(|name| names::without_pattern(name).0 == tool)
        };
        if denies("*") {
            self.unenforced(
                field.span.start,
                "`*` in a deny list",
                "write `tools: []` to allow nothing",
            );
        } else if denies("Bash")
            && !(denies("PowerShell") && denies("Monitor"))
            && self.agent.field(Meaning::Allowlist).is_none()
        {
            let message = "`Bash` is denied, but `PowerShell` and `Monitor` run commands too";
            let hint = "deny all three, or list what is allowed under `tools`";
            self.report.add(
                &UNENFORCED_RESTRICTION,
                self.offset(field, "Bash"),
                message,
                hint,
            );
        }
    }

    fn gemini_cli(&mut self, field: &Field) {
        let dialect = self.agent.dialect();
        let is_slug = |name: &str| {
            name.bytes()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-'))
        };
        let at = field.span.start;
        match dialect.meaning(&field.key) {
            None => {
                let nearest =
                    keyword::nearest(&field.key, dialect.keys.iter().map(|&(key, _)| key));
                let hint = nearest.map_or("remove it".to_owned(), |key| {
                    format!("did you mean `{key}`?")
                });
                self.refuse(
                    at,
                    &format!("`{}` is not one of its keys", field.key),
                    &hint,
                );
            }
            Some(Meaning::Name) if field.text().is_some_and(|name| !is_slug(name)) => {
                self.refuse(
                    at,
                    "the name is not a slug",
                    "use only a-z, 0-9, `_` and `-`",
                );
            }
            Some(Meaning::Allowlist) if !field.value.is_array() => {
                self.refuse(
                    at,
                    "`tools` is not a list",
                    "write it as `[read_file, glob]`",
                );
            }
            Some(Meaning::Allowlist) => {
                let names = self.agent.tool_names(field).unwrap_or_default();
                let is_free_form = |name: &str| {
                    name == "*"
                        || ["mcp_", "discovered_tool_"]
                            .iter()
                            .any(|it| name.starts_with(it))
                };
                for name in names
                    .iter()
                    .filter(|name| dialect.tool(name).is_none() && !is_free_form(name))
                {
                    if !self.report.has_room_for(Severity::Warning) {
                        break;
                    }
                    let nearest =
                        keyword::nearest(name, dialect.tools.iter().map(|tool| tool.spellings[0]));
                    let hint = nearest.map_or("remove it".to_owned(), |tool| {
                        format!("did you mean `{tool}`?")
                    });
                    self.refuse(
                        self.offset(field, name),
                        &format!("it has no tool called `{name}`"),
                        &hint,
                    );
                }
            }
            Some(_) => {}
        }
    }

    fn opencode(&mut self, field: &Field) {
        let value = &field.value;
        let is_color = |color: &str| color.starts_with('#') || OPENCODE_COLORS.contains(&color);
        let expected = match field.key.as_str() {
            "tools"
                if !value
                    .as_object()
                    .is_some_and(|map| map.values().all(Value::is_boolean)) =>
            {
                "a mapping of tools to true or false"
            }
            "permission" if super::permission::limits(None, Some(value)).is_none() => {
                "made of allow, ask and deny"
            }
            "mode" if !matches!(value.as_str(), Some("primary" | "subagent" | "all")) => {
                "primary, subagent or all"
            }
            "color" if !value.as_str().is_some_and(is_color) => "a quoted #rrggbb or a theme color",
            "permission" => {
                for key in EDIT_ALIASES
                    .iter()
                    .filter(|&key| value.get(key).is_some_and(|it| it != "allow"))
                {
                    let hint = "the `edit` permission covers every way to change a file";
                    self.unenforced(
                        self.offset(field, key),
                        &format!("a rule for `{key}`"),
                        hint,
                    );
                }
                return;
            }
            _ => return,
        };
        let cause = format!("`{}` is not {expected}", field.key);
        self.refuse(
            field.span.start,
            &cause,
            "correct it: one bad agent fails the whole configuration",
        );
    }

    /// Where `word` stands in a field, else where the field does.
    fn offset(&self, field: &Field, word: &str) -> usize {
        // A search for each name of a long list would take quadratic time.
        if !self.report.has_room_for(Severity::Warning) {
            return field.span.start;
        }
        field.span.start
            + self
                .report
                .text()
                .get(field.span.clone())
                .and_then(|it| it.find(word))
                .unwrap_or(0)
    }

    fn refuse(&mut self, offset: usize, cause: &str, hint: &str) {
        let message = format!(
            "{} will not load this agent as written: {cause}",
            self.agent.tool.title()
        );
        self.report.add(&REFUSED_BY_TOOL, offset, message, hint);
    }

    fn unenforced(&mut self, offset: usize, what: &str, hint: &str) {
        let message = format!("{} does not apply {what}", self.agent.tool.title());
        self.report
            .add(&UNENFORCED_RESTRICTION, offset, message, hint);
    }
}
