//! Writes a choice of tools as the restriction that a format has.

use serde_json::{Map, Value};

use super::{AgentText, Refusal};
use crate::agent::{Agent, Keyed, Limit, Restriction};
use crate::authority::{Access, ToolId};
use crate::convert::Authority;
use crate::convert::export::{Conversion, Destination};
use crate::convert::models::Models;
use crate::foreign::vocabulary::{Meaning, Power, Vocabulary};
use crate::foreign::{self, names};
use crate::format::{Format, Tool};
use crate::native::amplify::ALLOWED_TOOLS;
use crate::{frontmatter, keyword, native, yaml};

/// What an agent with no list of its own keeps when it is made read-only.
const READING: [Power; 4] = [Power::Read, Power::Grep, Power::Find, Power::Ls];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ToolChoice {
    /// Spelled as in any tool or in Rolecall.
    Only(Vec<String>),
    /// Those of its tools that change nothing. It gains none.
    ReadOnly,
}

impl AgentText<'_> {
    /// Returns a warning if its tool still lets the agent do more than was chosen.
    pub fn set_tools(&mut self, choice: &ToolChoice) -> Result<Option<String>, Refusal> {
        let Some(tool) = self.tool else {
            return self.set_native_tools(choice).map(|()| None);
        };
        if *choice == ToolChoice::ReadOnly && self.access()? <= Access::ReadOnly {
            return Ok(None);
        }
        let vocabulary = &tool.profile().vocabulary;
        let keys = (
            vocabulary.key(Meaning::Allowlist),
            vocabulary.key(Meaning::Permission),
        );
        let gains = match (keys, choice) {
            ((Some(key), _), _) => self.set_list(tool, key, choice)?,
            ((None, Some(key)), _) => self.set_rules(tool, key, choice)?,
            ((None, None), ToolChoice::ReadOnly) => self.set_mode(tool)?,
            ((None, None), ToolChoice::Only(_)) => {
                let message = format!("{} has no list of tools for an agent", tool.title());
                return Err(Refusal::Unsupported(message));
            }
        };
        let title = tool.title();
        Ok(match choice {
            ToolChoice::ReadOnly if self.access()? > Access::ReadOnly => Some(format!(
                "{title} still lets it change files: `rolecall agents explain` says why"
            )),
            ToolChoice::Only(_) if !gains.is_empty() => Some(format!(
                "{title}'s nearest tools also allow {}",
                gains.join(", ")
            )),
            _ => None,
        })
    }

    fn set_native_tools(&mut self, choice: &ToolChoice) -> Result<(), Refusal> {
        let reading = native::read(self.format, self.name, &self.text);
        let old = reading.definition.as_ref().and_then(|it| it.tools.clone());
        let tools = match (choice, old.clone()) {
            (ToolChoice::Only(typed), _) => typed.iter().flat_map(|it| native_names(it)).collect(),
            (ToolChoice::ReadOnly, _) if reading.definition.is_none() => {
                return Err(Refusal::Unreadable(
                    "it is invalid, so its tools are not known".to_owned(),
                ));
            }
            (ToolChoice::ReadOnly, listed) => reading_part(listed),
        };
        let tools = distinct(tools);
        match reading.format {
            _ if old.as_ref() == Some(&tools) => Ok(()),
            Format::Amplify => self.set(ALLOWED_TOOLS, Some(&tools.into())),
            Format::Openwaggle => self.set("tools", Some(&tools.into())),
            _ if tools.is_empty() => Err(empty_means_all()),
            _ => self.set("tools", Some(&tools.join(", ").into())),
        }
    }

    /// Returns what the agent gains because the tool has nothing narrower.
    fn set_list(
        &mut self,
        tool: Tool,
        key: &str,
        choice: &ToolChoice,
    ) -> Result<Vec<String>, Refusal> {
        let vocabulary = &tool.profile().vocabulary;
        let agent = self.parsed()?;
        let listed = agent
            .as_ref()
            .and_then(|it| it.tool_names(it.read_field(Meaning::Allowlist)?));
        let is_whole = |names: &Vec<String>| !names.is_empty() && !names.iter().any(|it| it == "*");
        let (mut own, foreign) = match (choice, listed.clone().filter(is_whole)) {
            (ToolChoice::Only(typed), _) => split_by_spelling(tool, typed)?,
            (ToolChoice::ReadOnly, Some(mut listed)) => {
                listed.retain(|name| only_reads(vocabulary, name));
                (listed, Vec::new())
            }
            (ToolChoice::ReadOnly, None) => (Vec::new(), reading_part(self.held_tools()?)),
        };
        let has_native_lists = tool.profile().behavior.has_native_tool_lists;
        let mut gains = Vec::new();
        if has_native_lists {
            own.extend(foreign);
        } else if own.is_empty() || !foreign.is_empty() {
            let (header, gained) = exported(tool, foreign);
            let translated = header.get(key).and_then(|it| names::list(it, false));
            own.extend(translated.unwrap_or_default());
            gains = gained;
        }
        let names = distinct(own);
        match has_native_lists {
            _ if listed.as_ref() == Some(&names) => {}
            true if names.is_empty() => return Err(empty_means_all()),
            true => self.set(key, Some(&names.join(", ").into()))?,
            false => self.set(key, Some(&names.into()))?,
        }
        // Some tools need a flag before they keep to the list.
        let flags = exported(tool, Vec::new()).0.into_iter();
        for (flag, value) in flags.filter(|(_, value)| value.is_boolean()) {
            self.set(&flag, Some(&value))?;
        }
        Ok(gains)
    }

    fn set_rules(
        &mut self,
        tool: Tool,
        key: &str,
        choice: &ToolChoice,
    ) -> Result<Vec<String>, Refusal> {
        let tools = match choice {
            ToolChoice::Only(typed) => {
                split_by_spelling(tool, typed)?;
                typed.iter().flat_map(|it| native_names(it)).collect()
            }
            ToolChoice::ReadOnly => reading_part(self.held_tools()?),
        };
        let (mut header, gains) = exported(tool, tools);
        let mut rules = header.remove(key).unwrap_or_default();
        let agent = self.parsed()?;
        let field = |meaning| {
            agent
                .as_ref()
                .and_then(|it| it.read_field(meaning).cloned())
        };
        let (old_rules, switches) = (field(Meaning::Permission), field(Meaning::ToolSwitches));
        // A tool that stays keeps its own rule, with any patterns in it.
        for (name, rule) in rules.as_object_mut().into_iter().flatten() {
            let old = old_rules.as_ref().and_then(|field| field.value.get(name));
            if let Some(old) = old.filter(|old| *old != "deny" && *rule != "deny") {
                *rule = old.clone();
            }
        }
        self.set(key, Some(&rules))?;
        if let Some(switches) = switches {
            self.set(&switches.key, None)?;
        }
        Ok(gains)
    }

    /// For a tool whose only restriction is a read-only mode.
    fn set_mode(&mut self, tool: Tool) -> Result<Vec<String>, Refusal> {
        let (header, gains) = exported(tool, reading_part(None));
        for meaning in [Meaning::ReadOnly, Meaning::Sandbox] {
            if let Some(key) = tool.profile().vocabulary.key(meaning) {
                self.set(key, header.get(key))?;
            }
        }
        Ok(gains)
    }

    fn access(&self) -> Result<Access, Refusal> {
        Ok(self
            .parsed()?
            .map_or(Access::Everything, |it| it.permissions().access))
    }

    /// Its tools in Rolecall's names. `None` stands for all.
    fn held_tools(&self) -> Result<Option<Vec<String>>, Refusal> {
        let agent = self.parsed()?.map(Agent::from);
        Ok(agent.and_then(|agent| Authority::of(&agent, &mut Vec::new()).tools))
    }
}

fn reading_part(tools: Option<Vec<String>>) -> Vec<String> {
    let mut tools = tools.unwrap_or_else(|| READING.map(|it| it.name().to_owned()).into());
    // An agent that another tool starts has tools of its own, so starting one is not kept.
    let starts_agents = |it: &ToolId| matches!(it, ToolId::Sessions | ToolId::SpawnAgent);
    tools.retain(|name| {
        let tool = ToolId::parse(name);
        tool.access() <= Access::ReadOnly && !starts_agents(&tool)
    });
    tools
}

fn only_reads(vocabulary: &Vocabulary, name: &str) -> bool {
    let tool = vocabulary.tool(names::without_pattern(name).0);
    tool.is_some_and(|tool| {
        tool.powers()
            .all(|power| power.access() <= Access::ReadOnly)
    })
}

/// Those of `typed` that `tool` knows, and the others in Rolecall's names.
fn split_by_spelling(tool: Tool, typed: &[String]) -> Result<(Vec<String>, Vec<String>), Refusal> {
    let (vocabulary, behavior) = (&tool.profile().vocabulary, &tool.profile().behavior);
    let (mut own, mut foreign) = (Vec::new(), Vec::new());
    for name in typed {
        let (base, has_pattern) = names::without_pattern(name);
        let translated = native_names(name);
        let is_known = |it: &String| !matches!(ToolId::parse(it), ToolId::Other(_));
        if vocabulary.tool(base).is_some() || vocabulary.names_mcp_tools(base) {
            own.push(name.clone());
        } else if !has_pattern && translated.iter().all(is_known) {
            foreign.extend(translated);
        } else if behavior.has_native_tool_lists && !has_pattern {
            own.push(name.clone());
        } else {
            let nearest = keyword::nearest(base, vocabulary.tool_names());
            let advice = nearest.map_or(String::new(), |it| format!(": did you mean `{it}`?"));
            let message = format!("{} has no tool `{name}`{advice}", tool.title());
            return Err(Refusal::Unsupported(message));
        }
    }
    Ok((own, foreign))
}

/// What a tool's name stands for in Rolecall. A name that no tool knows stays as it is.
fn native_names(name: &str) -> Vec<String> {
    let is_native = !matches!(ToolId::parse(name), ToolId::Other(_));
    let granting = |tool: Tool| {
        tool.profile()
            .vocabulary
            .tool(name)
            .filter(|it| !it.grants.is_empty())
    };
    match Tool::all().find_map(granting).filter(|_| !is_native) {
        Some(known) => known.grants.iter().map(|it| it.name().to_owned()).collect(),
        None => vec![name.to_owned()],
    }
}

/// The header that an export to `tool` gives an agent with exactly `tools`, and what the agent gains by it.
fn exported(tool: Tool, tools: Vec<String>) -> (Map<String, Value>, Vec<String>) {
    const NAME: &str = "agent";

    let text = |key: &str| Keyed::new(key, "Stands for the agent.".to_owned());
    let agent = Agent {
        format: Format::Openwaggle,
        name: Keyed::new("name", NAME.to_owned()),
        description: Some(text("description")),
        instructions: Some(text("instructions")),
        restrictions: vec![Restriction {
            key: "tools".to_owned(),
            meaning: Meaning::Special,
            written: Value::Null,
            limit: Limit::Only(tools),
            is_read: true,
        }],
        settings: Vec::new(),
        keys: Vec::new(),
        notes: Vec::new(),
        blockers: Vec::new(),
    };
    let destination = Destination {
        tool,
        name: NAME,
        path: None,
    };
    let export = Conversion::new(&agent).write(&destination, &Models::default());
    (header_of(tool, &export.text), export.gains)
}

fn header_of(tool: Tool, text: &str) -> Map<String, Value> {
    // A tool that reads its header line by line would give `true` as text.
    let sections = frontmatter::split(text).ok();
    let as_yaml = sections.and_then(|it| yaml::parse(text, it.header).ok());
    if let Some(Value::Object(header)) = as_yaml.map(|root| root.to_json()) {
        return header;
    }
    let agents = foreign::read(tool, "agent", text).into_iter().flatten();
    let fields = agents.flat_map(|agent| agent.fields);
    fields.map(|field| (field.key, field.value)).collect()
}

fn distinct(names: Vec<String>) -> Vec<String> {
    let mut kept = Vec::new();
    for name in names {
        if !kept.contains(&name) {
            kept.push(name);
        }
    }
    kept
}

fn empty_means_all() -> Refusal {
    Refusal::Unsupported(
        "no tool would be left, and in this format an empty list allows them all".to_owned(),
    )
}
