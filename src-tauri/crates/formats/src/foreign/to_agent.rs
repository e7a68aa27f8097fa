//! From the fields of a tool's file to the model that all formats share.

use std::collections::HashSet;

use super::limits::FieldLimit;
use super::vocabulary::Meaning;
use super::{Field, Origin, ParsedAgent, names};
use crate::agent::{Agent, Keyed, Restriction, Setting};
use crate::convert::{Cause, Disposition, FieldFate};
use crate::definition::{Reasoning, Workspace};
use crate::format::Tool;
use crate::frontmatter;

impl From<ParsedAgent<'_>> for Agent {
    fn from(mut parsed: ParsedAgent<'_>) -> Self {
        parsed.recognize_common_keys();
        let mut agent = Self {
            format: parsed.tool.format(),
            name: parsed.display_name(),
            description: parsed.description(),
            instructions: parsed.instructions(),
            restrictions: parsed
                .limits()
                .into_iter()
                .map(|found| parsed.restriction(found))
                .collect(),
            settings: Vec::new(),
            keys: parsed
                .fields
                .iter()
                .map(|field| field.key.clone())
                .collect(),
            notes: parsed.notes(),
            blockers: parsed.misplaced_header().into_iter().collect(),
        };
        agent.notes.extend(unset_variables(&agent));
        agent.settings = parsed.settings(keys_used_by(&agent));
        agent
    }
}

/// A variable that a tool fills in for a plugin's agent means nothing in a copy, which is not the plugin's.
fn unset_variables(agent: &Agent) -> Option<FieldFate> {
    let text = agent.instructions.as_ref()?.value.as_bytes();
    let variables = Tool::all().flat_map(|tool| tool.profile().behavior.plugin_variables);
    let used: Vec<_> = variables
        .filter(|name| memchr::memmem::find(text, name.as_bytes()).is_some())
        .map(|name| format!("${{{name}}}"))
        .collect();
    let detail = || format!("{} means nothing outside its plugin", used.join(", "));
    let fate =
        (!used.is_empty()).then(|| FieldFate::new("$body", Disposition::Mapped, detail()))?;
    Some(fate.because(Cause::VariableUnset).about(used))
}

fn keys_used_by(agent: &Agent) -> HashSet<&str> {
    let prose = [
        Some(&agent.name),
        agent.description.as_ref(),
        agent.instructions.as_ref(),
    ];
    let prose = prose.into_iter().flatten().map(|it| it.key.as_str());
    let restrictions = agent.restrictions.iter().map(|it| it.key.as_str());
    let notes = agent.notes.iter().map(|it| &*it.source_field);
    prose.chain(restrictions).chain(notes).collect()
}

impl ParsedAgent<'_> {
    /// Gives keys such as `systemPrompt` their usual meaning, where the agent has no key of its own for it.
    fn recognize_common_keys(&mut self) {
        let present: HashSet<_> = self.fields.iter().map(|field| field.meaning).collect();
        for field in self
            .fields
            .iter_mut()
            .filter(|it| it.meaning == Meaning::Other)
        {
            let common = Meaning::of_common_key(&field.key);
            field.meaning = common
                .filter(|it| !present.contains(it))
                .unwrap_or(Meaning::Other);
        }
    }

    fn display_name(&self) -> Keyed<String> {
        match (self.text(Meaning::Name), &self.origin) {
            (Some(declared), _) => Keyed::new("name", declared.to_owned()),
            (None, Origin::Entry(key)) => Keyed::new(format!("agents.{key}"), self.name.clone()),
            (None, _) => Keyed::new("$filename", self.name.clone()),
        }
    }

    fn description(&self) -> Option<Keyed<String>> {
        let field = self.field(Meaning::Description)?;
        let shown = self.tool.adapter().read_description(field.text()?);
        Some(Keyed::new(&field.key, shown.trim().to_owned()))
    }

    fn instructions(&self) -> Option<Keyed<String>> {
        let body = self.body.trim();
        if !body.is_empty() {
            return Some(Keyed::new("$body", body.to_owned()));
        }
        let mut fields = self
            .fields
            .iter()
            .filter(|field| field.meaning == Meaning::Instructions);
        fields.find_map(|field| Some(Keyed::new(&field.key, field.text()?.to_owned())))
    }

    fn restriction(&self, FieldLimit { field, limit, .. }: FieldLimit<'_>) -> Restriction {
        let written = match field.meaning {
            Meaning::Allowlist | Meaning::DenyList => {
                self.tool_names(field).unwrap_or_default().into()
            }
            _ => field.value.clone(),
        };
        Restriction {
            key: field.key.clone(),
            meaning: field.meaning,
            written,
            limit,
            is_read: field.is_read,
        }
    }

    /// The fields whose content has gone into others.
    fn notes(&self) -> Vec<FieldFate> {
        let mut notes = Vec::new();
        if self
            .repairs
            .iter()
            .any(|it| it.code == frontmatter::CUT_DESCRIPTION.id)
        {
            let detail =
                "the description ends at ` #`, where YAML sees a comment: put quotes around it";
            let fate = FieldFate::new("$comment", Disposition::Dropped, detail);
            notes.push(fate.because(Cause::DescriptionCut));
        }
        if let Some(field) = self.field(Meaning::RoleFile) {
            notes.push(FieldFate::new(
                field.key.clone(),
                Disposition::Mapped,
                "read, and its keys win",
            ));
        }
        let switches = self
            .field(Meaning::ToolSwitches)
            .filter(|field| field.value.is_object());
        if let Some(field) = switches.filter(|_| self.read_field(Meaning::Permission).is_some()) {
            notes.push(FieldFate::mapped(
                field.key.clone(),
                "tools",
                "read together with `permission`",
            ));
        }
        notes
    }

    /// A header below a comment or inside a code fence is prose to its tool, but its limits were meant.
    fn misplaced_header(&self) -> Option<String> {
        (self.origin == Origin::BareFile && frontmatter::is_misplaced(self.body)).then(|| {
            format!(
                "{}: move the frontmatter to the top",
                frontmatter::HIDDEN_BY_LINE_ONE
            )
        })
    }

    /// A setting for each key that is not yet `used`.
    fn settings<'a>(&'a self, mut used: HashSet<&'a str>) -> Vec<Keyed<Setting>> {
        let unused = self.fields.iter().filter(|field| used.insert(&field.key));
        let mut settings: Vec<_> = unused
            .map(|field| Keyed::new(&field.key, self.setting(field)))
            .collect();
        let sets_both_budgets =
            self.field(Meaning::TurnBudget).is_some() && self.field(Meaning::TimeBudget).is_some();
        if let Some(budget) = self
            .tool
            .profile()
            .behavior
            .default_budget
            .filter(|_| !sets_both_budgets)
        {
            settings.push(Keyed::new("$default", Setting::DefaultBudget(budget)));
        }
        settings
    }

    fn setting(&self, field: &Field) -> Setting {
        match field.meaning {
            Meaning::Model => self.model(field),
            Meaning::Effort => effort(field),
            Meaning::TurnBudget => Setting::MaxTurns(field.value.as_u64()),
            Meaning::TimeBudget => Setting::TimeLimit(self.milliseconds(field)),
            Meaning::Isolation if matches!(field.text(), Some("worktree" | "new-worktree")) => {
                Setting::Workspace(Workspace::NewWorktree)
            }
            Meaning::Isolation | Meaning::Guard => Setting::Guard,
            Meaning::PreloadedSkills => {
                Setting::PreloadedSkills(names::list(&field.value, false).unwrap_or_default())
            }
            Meaning::Temperature => field
                .value
                .as_f64()
                .map_or(Setting::Other, Setting::Temperature),
            Meaning::OmitsContext if field.value == true => Setting::OmitsContext,
            Meaning::Remote => Setting::Remote,
            Meaning::Allowlist => Setting::EveryTool,
            Meaning::Mode if field.value != "all" => Setting::Role,
            Meaning::Hooks => Setting::Hooks,
            Meaning::Memory => Setting::Memory,
            Meaning::AddedServers => Setting::AddedServers,
            Meaning::Grant
            | Meaning::PermissionMode
            | Meaning::Sandbox
            | Meaning::ApprovalPolicy => Setting::Grant,
            Meaning::Other | Meaning::Instructions | Meaning::Description => Setting::Other,
            _ => Setting::NoEffect,
        }
    }

    fn milliseconds(&self, field: &Field) -> Option<u64> {
        let vocabulary = self.vocabulary();
        let is_own_key = vocabulary.meaning(&field.key).is_some();
        let unit = if is_own_key { vocabulary.time_unit } else { 1 };
        field.value.as_u64()?.checked_mul(unit)
    }

    fn model(&self, field: &Field) -> Setting {
        // A list of models is tried in order.
        let written = field.text().or_else(|| field.value.get(0)?.as_str());
        match written.filter(|it| !it.eq_ignore_ascii_case("inherit")) {
            Some(written) => Setting::Model {
                written: written.to_owned(),
                id: self.vocabulary().model_id(written),
            },
            None => Setting::InheritedModel,
        }
    }
}

fn effort(field: &Field) -> Setting {
    let written = field.text().unwrap_or_default().to_lowercase();
    let level = match written.as_str() {
        "none" => Some(Reasoning::Off),
        word => word.parse().ok(),
    };
    Setting::Effort { written, level }
}
