//! Chooses the target's tools for those that a definition holds.

use strum::VariantArray;

use crate::authority::{canonical_name, split_mcp_name};
use crate::definition::{Capability, Definition};
use crate::foreign::dialect::{Dialect, Power, ToolName};

/// What a definition may use, with each of its lists applied to the others.
pub(super) struct Held<'a> {
    pub powers: Vec<Power>,
    /// As server and tool. The tool is `*` for a whole server.
    pub server_tools: Vec<(&'a str, &'a str)>,
    /// Tools that only Rolecall has.
    pub others: Vec<&'a str>,
    pub has_every_server: bool,
}

/// The target's tools that come closest.
pub(super) struct Selection<'a> {
    pub tools: Vec<&'static ToolName>,
    pub server_tools: Vec<String>,
    pub gained: Vec<Power>,
    pub left_out: Vec<&'a str>,
}

impl<'a> Held<'a> {
    pub fn of(definition: &'a Definition) -> Self {
        let servers = definition.mcp_servers.as_deref();
        let mut held = Self {
            powers: Vec::new(),
            server_tools: Vec::new(),
            others: Vec::new(),
            has_every_server: false,
        };
        match &definition.tools {
            Some(listed) => listed.iter().for_each(|tool| held.add(tool, servers)),
            None => {
                held.powers = Power::VARIANTS.to_vec();
                held.server_tools = servers
                    .into_iter()
                    .flatten()
                    .map(|server| (server.as_str(), "*"))
                    .collect();
                held.has_every_server = servers.is_none();
            }
        }
        let may_spawn = definition
            .session_capabilities
            .as_ref()
            .is_none_or(|it| it.contains(&Capability::Spawn));
        held.powers
            .retain(|&power| power != Power::Skills && (power != Power::Spawn || may_spawn));
        held.powers
            .extend(definition.skills.is_none().then_some(Power::Skills));
        held
    }

    /// Whether the definition can already do this, with that tool or through another.
    pub fn can(&self, power: Power) -> bool {
        self.powers.iter().any(|held| held.contains(power))
    }

    /// `with_skills` offers the target's skill tool too, when the definition may use every skill.
    pub fn select(&self, dialect: &Dialect, with_skills: bool) -> Selection<'a> {
        let mut selection = Selection {
            tools: Vec::new(),
            server_tools: Vec::new(),
            gained: Vec::new(),
            left_out: self.others.clone(),
        };
        for &power in self
            .powers
            .iter()
            .filter(|&&power| with_skills || power != Power::Skills)
        {
            let is_covered =
                |chosen: &[&ToolName]| chosen.iter().any(|tool| tool.grants.contains(&power));
            if is_covered(&selection.tools) {
                continue;
            }
            // An agent that this one starts would run with tools of its own, so spawning is never offered.
            let candidates = dialect
                .tools
                .iter()
                .filter(|tool| power != Power::Spawn && tool.grants.contains(&power));
            match candidates.min_by_key(|tool| self.surplus(tool).count()) {
                Some(tool) if power != Power::Ls => selection.add(tool, self),
                None if !matches!(power, Power::Ls | Power::Skills) => {
                    selection.left_out.push(power.name())
                }
                _ => {}
            }
        }
        self.select_listing(dialect, &mut selection);
        for &(server, tool) in &self.server_tools {
            match dialect.spell_mcp_tool(server, tool) {
                Some(spelling) => selection.server_tools.push(spelling),
                None => selection.left_out.push(server),
            }
        }
        selection
    }

    /// Most targets list folders with a tool that does more, so `ls` goes last and is never worth a gain.
    fn select_listing(&self, dialect: &Dialect, selection: &mut Selection<'a>) {
        if !self.powers.contains(&Power::Ls) {
            return;
        }
        let lists = |tool: &&ToolName| tool.reach().any(|power| power == Power::Ls);
        let exact = dialect
            .tools
            .iter()
            .find(|tool| tool.grants == [Power::Ls] && self.surplus(tool).next().is_none());
        match exact {
            _ if selection.tools.iter().any(lists) => {}
            Some(tool) => selection.add(tool, self),
            None => selection.left_out.push(Power::Ls.name()),
        }
    }

    /// What the tool has beyond the definition. What it grants must be held by name, or an import would add it.
    fn surplus(&self, tool: &ToolName) -> impl Iterator<Item = Power> {
        let granted = tool
            .grants
            .iter()
            .filter(|power| !self.powers.contains(power));
        granted
            .chain(tool.touches.iter().filter(|&&power| !self.can(power)))
            .copied()
    }

    fn add(&mut self, tool: &'a str, servers: Option<&[String]>) {
        match (Power::of(canonical_name(tool)), split_mcp_name(tool)) {
            (Some(power), _) if self.powers.contains(&power) => {}
            (Some(power), _) => self.powers.push(power),
            (None, Some((server, name)))
                if servers.is_none_or(|servers| servers.iter().any(|it| it == server)) =>
            {
                self.server_tools.push((server, name.unwrap_or("*")));
            }
            (None, _) => self.others.push(tool),
        }
    }
}

impl Selection<'_> {
    fn add(&mut self, tool: &'static ToolName, held: &Held<'_>) {
        self.tools.push(tool);
        let gained: Vec<_> = held
            .surplus(tool)
            .filter(|power| !self.gained.contains(power))
            .collect();
        self.gained.extend(gained);
    }
}
