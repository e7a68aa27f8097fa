//! Chooses the target's tools for those that an agent holds.

use strum::VariantArray;

use crate::adapter::{Children, CommandPatterns, Profile};
use crate::authority::{canonical_name, split_mcp_name};
use crate::convert::{Authority, Commands};
use crate::definition::Capability;
use crate::foreign::vocabulary::{Power, ToolName, Vocabulary};
use crate::format::Format;

/// What an agent may use, with each of its lists applied to the others.
pub struct Held<'a> {
    pub powers: Vec<Power>,
    /// As server and tool. The tool is `*` for a whole server.
    pub server_tools: Vec<(&'a str, &'a str)>,
    /// Tools that only Rolecall has.
    pub others: Vec<&'a str>,
    /// A shell for some commands only, which is not among the powers.
    pub commands: Option<&'a Commands>,
    /// The skills that it may load by name.
    pub skills: &'a [String],
    pub has_every_server: bool,
    has_every_tool: bool,
    /// What its own tool's tools do on the side, such as an edit that can create a file.
    side_powers: Vec<Power>,
    /// Whether it comes from a tool with names of its own. There skills are a tool on the list, and no
    /// import has to read the copy back as the same list.
    is_foreign: bool,
    /// The agents that it starts have tools of their own, as they would in the target.
    has_unbound_children: bool,
}

/// The target's tools that come closest.
pub struct Selection<'a> {
    pub tools: Vec<&'static ToolName>,
    pub server_tools: Vec<String>,
    /// The shell, once for each of its patterns, where the target writes them so.
    patterned_shell: Vec<String>,
    pub gained: Vec<Power>,
    pub left_out: Vec<&'a str>,
}

impl<'a> Held<'a> {
    pub fn of(authority: &'a Authority, source: Format) -> Self {
        let Profile {
            behavior,
            vocabulary,
            ..
        } = source.importer().profile();
        let servers = authority.mcp_servers.as_deref();
        let mut held = Self {
            powers: Vec::new(),
            server_tools: Vec::new(),
            others: Vec::new(),
            commands: authority.commands.as_ref(),
            skills: authority.skills.as_deref().unwrap_or_default(),
            side_powers: Vec::new(),
            is_foreign: !behavior.has_native_tool_lists,
            has_unbound_children: !behavior.has_native_tool_lists
                && behavior.children == Children::Unbound,
            has_every_server: false,
            has_every_tool: authority.tools.is_none(),
        };
        match &authority.tools {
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
        let may_spawn = authority
            .session_capabilities
            .as_ref()
            .is_none_or(|it| it.contains(&Capability::Spawn));
        held.powers
            .retain(|&power| power != Power::Skills && (power != Power::Spawn || may_spawn));
        held.powers
            .extend(authority.skills.is_none().then_some(Power::Skills));
        held.side_powers = held.side_powers_in(vocabulary);
        held
    }

    fn side_powers_in(&self, source: &Vocabulary) -> Vec<Power> {
        let comes_with = |held: &Power, other: Power| {
            let mut tools = source
                .tools
                .iter()
                .filter(|tool| tool.grants.contains(held))
                .peekable();
            tools.peek().is_some() && tools.all(|tool| tool.touches.contains(&other))
        };
        // A shell whose patterns are not enforced lists any folder.
        let has_real_shell = self.commands.is_some_and(|it| !it.is_enforced);
        let is_on_the_side = |&other: &Power| {
            (has_real_shell && other == Power::Ls)
                || self.powers.iter().any(|held| comes_with(held, other))
        };
        Power::VARIANTS
            .iter()
            .copied()
            .filter(is_on_the_side)
            .collect()
    }

    /// Whether the agent can already do this, with that tool or through another.
    pub fn can(&self, power: Power) -> bool {
        self.powers.iter().any(|held| held.contains(power))
    }

    pub fn can_edit(&self) -> bool {
        self.can(Power::Write) || self.can(Power::Edit)
    }

    /// Whether no list takes anything away.
    pub fn is_unlimited(&self) -> bool {
        self.has_every_tool
            && self.has_every_server
            && self.can(Power::Skills)
            && self.can(Power::Spawn)
    }

    pub(super) fn select(&self, target: &Profile) -> Selection<'a> {
        let vocabulary = &target.vocabulary;
        let mut selection = Selection {
            tools: Vec::new(),
            server_tools: Vec::new(),
            patterned_shell: Vec::new(),
            gained: Vec::new(),
            left_out: self.others.clone(),
        };
        for &power in self
            .powers
            .iter()
            .filter(|&&power| self.has_every_tool || self.is_foreign || power != Power::Skills)
        {
            let is_covered =
                |chosen: &[&ToolName]| chosen.iter().any(|tool| tool.grants.contains(&power));
            if is_covered(&selection.tools) {
                continue;
            }
            // An agent that this one starts runs with tools of its own, which is a gain unless it did before.
            let is_offered = power != Power::Spawn
                || (self.has_unbound_children && target.behavior.children != Children::Never);
            let candidates = vocabulary
                .tools
                .iter()
                .filter(|tool| is_offered && tool.grants.contains(&power));
            let unnamed = |tool: &ToolName| {
                tool.grants
                    .iter()
                    .filter(|it| !self.powers.contains(it))
                    .count()
            };
            match candidates.min_by_key(|tool| (self.surplus(tool).count(), unnamed(tool))) {
                Some(tool) if power != Power::Ls => selection.add(tool, self),
                None if !matches!(power, Power::Ls | Power::Skills) => {
                    selection.left_out.push(power.name())
                }
                _ => {}
            }
        }
        self.select_listing(vocabulary, &mut selection);
        self.select_limited_shell(target, &mut selection);
        for &(server, tool) in &self.server_tools {
            match vocabulary.spell_mcp_tool(server, tool) {
                Some(spelling) => selection.server_tools.push(spelling),
                None => selection.left_out.push(server),
            }
        }
        selection
    }

    /// A target that cannot enforce the patterns gets the shell only if the source did not enforce them either.
    fn select_limited_shell(&self, target: &Profile, selection: &mut Selection<'a>) {
        let Some(commands) = self.commands else {
            return;
        };
        let mut tools = target.vocabulary.tools.iter();
        let shell = tools.find(|tool| tool.grants == [Power::Bash]);
        match (shell, target.behavior.command_patterns) {
            (Some(shell), CommandPatterns::Enforced) => selection.tools.push(shell),
            (Some(shell), CommandPatterns::Ignored) if !commands.is_enforced => {
                let rules = commands.rules.iter();
                let named = rules.map(|(pattern, _)| format!("{}({pattern})", shell.name()));
                selection.patterned_shell = named.collect();
            }
            (Some(shell), _) if !commands.is_enforced => selection.add(shell, self),
            _ => selection.left_out.push(Power::Bash.name()),
        }
    }

    /// Most targets list folders with a tool that does more, so `ls` goes last and is never worth a gain.
    fn select_listing(&self, vocabulary: &Vocabulary, selection: &mut Selection<'a>) {
        if !self.powers.contains(&Power::Ls) {
            return;
        }
        let lists = |tool: &&ToolName| tool.powers().any(|power| power == Power::Ls);
        let exact = vocabulary
            .tools
            .iter()
            .find(|tool| tool.grants == [Power::Ls] && self.surplus(tool).next().is_none());
        match exact {
            _ if selection.tools.iter().any(lists) => {}
            Some(tool) => selection.add(tool, self),
            None => selection.left_out.push(Power::Ls.name()),
        }
    }

    /// What the tool has beyond the authority. A definition must hold by name all that the tool grants, or
    /// an import of the copy would add it.
    fn surplus(&self, tool: &ToolName) -> impl Iterator<Item = Power> {
        let is_held =
            |power: Power| self.powers.contains(&power) || (self.is_foreign && self.can(power));
        let is_reached = |power: Power| self.can(power) || self.side_powers.contains(&power);
        let granted = tool.grants.iter().filter(move |&&it| !is_held(it));
        let touched = tool.touches.iter().filter(move |&&it| !is_reached(it));
        granted.chain(touched).copied()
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
    /// The chosen tools as the target spells them.
    pub fn names(&self) -> Vec<&str> {
        let names = self.tools.iter().map(|tool| -> &str { tool.name() });
        names
            .chain(self.patterned_shell.iter().map(String::as_str))
            .chain(self.server_tools.iter().map(String::as_str))
            .collect()
    }

    pub fn needs_approval(&self) -> bool {
        let mut powers = self.tools.iter().flat_map(|tool| tool.powers());
        !self.server_tools.is_empty()
            || !self.patterned_shell.is_empty()
            || powers.any(Power::needs_approval)
    }

    fn add(&mut self, tool: &'static ToolName, held: &Held<'_>) {
        self.tools.push(tool);
        let gained: Vec<_> = held
            .surplus(tool)
            .filter(|power| !self.gained.contains(power))
            .collect();
        self.gained.extend(gained);
    }
}
