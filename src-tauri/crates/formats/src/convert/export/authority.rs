//! How each target is told what an agent may not do, and what it cannot be told.

use serde_json::{Map, Value, json};
use strum::VariantArray;

use super::Builder;
use super::selection::{Held, Selection};
use crate::convert::gain::{self, EVERY_SERVER, EVERY_SKILL, NO_APPROVAL};
use crate::convert::{Effect, FieldFate};
use crate::foreign::dialect::{Meaning, Power};
use crate::foreign::permission::READ_SAFEGUARDS;
use crate::format::Tool;

const SPAWNING: &str = "starting other agents";

impl Builder<'_> {
    pub(super) fn authority(&mut self) {
        let held = Held::of(self.definition);
        let has_every_tool = self.definition.tools.is_none();
        let is_unlimited =
            has_every_tool && held.has_every_server && held.can(Power::Skills) && held.can(Power::Spawn);
        // OpenCode asks tool by tool, so asking takes a list there too.
        let asks_by_rule = self.target == Tool::Opencode && gain::asks(self.definition);
        let has_tools_that_ask = match self.target {
            _ if is_unlimited && !asks_by_rule => true,
            Tool::Codex | Tool::Cursor => {
                self.switches(&held);
                true
            }
            _ => self.allowlist(&held, &held.select(self.dialect, has_every_tool)),
        };
        self.approval(has_tools_that_ask);
        if self.target == Tool::Opencode {
            // As a mere subagent, `opencode run --agent` would pass it over for the unrestricted default.
            self.set("mode", "all");
        }
        if self.definition.session_capabilities.is_some() && !self.has_fate("sessionCapabilities") {
            self.fields.push(FieldFate::dropped("sessionCapabilities", "only Rolecall's sessions use it"));
        }
    }

    /// Writes the list, and says whether any tool in it would need approval.
    fn allowlist(&mut self, held: &Held<'_>, selection: &Selection<'_>) -> bool {
        let names = selection.tools.iter().map(|tool| tool.spellings[0]);
        let names: Vec<_> = names.chain(selection.server_tools.iter().map(String::as_str)).collect();
        let key = self.dialect.key(Meaning::Allowlist).unwrap_or("permission");
        match self.target {
            Tool::Opencode => self.set(key, self.rules(selection)),
            _ => self.set(key, names.as_slice()),
        }
        if self.target == Tool::GithubCopilot {
            self.set("strict-tools-list", true);
        }

        if selection.gained.is_empty() {
            let fate = self.tools_fate(held, selection, key);
            self.fields.push(fate.now(names));
        } else {
            self.gain("tools", selection.gained.iter().map(|power| power.name().to_owned()).collect());
        }
        match self.definition.skills.as_deref() {
            Some([_, ..]) if self.target != Tool::Opencode => {
                let detail = "the target allows every skill or none, so it gets none";
                self.fields.push(FieldFate::mapped("skills", key, detail).with(Effect::Narrowed));
            }
            Some(_) => self.fields.push(FieldFate::mapped("skills", key, "no other skill is allowed")),
            None => {}
        }
        if self.definition.mcp_servers.is_some() {
            self.fields.push(FieldFate::mapped("mcpServers", key, "no other server's tools are allowed"));
        }
        !selection.server_tools.is_empty() || selection.tools.iter().any(|tool| tool.reach().any(Power::asks))
    }

    fn tools_fate(&self, held: &Held<'_>, selection: &Selection<'_>, key: &'static str) -> FieldFate {
        let caveat = match self.target {
            Tool::ClaudeCode => "names translated; Cursor and Copilot load this folder too, by looser rules",
            Tool::Opencode => "all else is denied; these rules come after the user's own, and override them",
            _ => "names translated",
        };
        let mut left_out = selection.left_out.clone();
        left_out.extend(held.has_every_server.then_some("MCP tools"));
        if left_out.is_empty() {
            return FieldFate::mapped("tools", key, caveat);
        }
        FieldFate::mapped("tools", key, format!("left out {}; {caveat}", left_out.join(", ")))
            .with(Effect::Narrowed)
    }

    /// OpenCode starts from allow and lets the last match win, so everything is denied first.
    fn rules(&self, selection: &Selection<'_>) -> Value {
        let mut rules = Map::from_iter([("*".to_owned(), "deny".into())]);
        for tool in &selection.tools {
            let rule = if tool.grants.contains(&Power::Read) {
                std::iter::once(("*", "allow")).chain(READ_SAFEGUARDS).collect()
            } else if gain::asks(self.definition) && tool.reach().any(Power::asks) {
                "ask".into()
            } else {
                "allow".into()
            };
            rules.insert(tool.spellings[0].to_owned(), rule);
        }
        let skills = self.definition.skills.iter().flatten().filter(|skill| !skill.contains(['*', '?']));
        let allowed: Vec<_> = skills.map(|skill| (skill.as_str(), "allow")).collect();
        if !allowed.is_empty() && !selection.tools.is_empty() {
            rules.insert("skill".to_owned(), std::iter::once(("*", "deny")).chain(allowed).collect());
        }
        rules.into()
    }

    /// Codex and Cursor have no list of tools, only a few switches.
    fn switches(&mut self, held: &Held<'_>) {
        let only_reads = ![Power::Write, Power::Edit].into_iter().any(|power| held.can(power));
        let mut offered = Power::VARIANTS.to_vec();
        offered.retain(|power| !matches!(power, Power::PowerShell | Power::Spawn | Power::Skills));
        if self.target == Tool::Codex {
            self.codex_switches(held, only_reads);
        } else if only_reads {
            self.set("readonly", true);
            offered.retain(|power| !matches!(power, Power::Write | Power::Edit));
        }

        let gained =
            offered.into_iter().filter(|&power| !held.can(power)).map(|power| power.name().to_owned());
        let servers = (!held.has_every_server).then(|| EVERY_SERVER.to_owned());
        let spawning = (!held.can(Power::Spawn)).then(|| SPAWNING.to_owned());
        let skills = (!held.can(Power::Skills)).then(|| EVERY_SKILL.to_owned());
        let definition = self.definition;
        let mut by_field =
            [("tools", gained.collect()), ("mcpServers", Vec::new()), ("sessionCapabilities", Vec::new())];
        by_field[usize::from(definition.mcp_servers.is_some())].1.extend(servers);
        by_field[if definition.session_capabilities.is_some() { 2 } else { 0 }].1.extend(spawning);
        for (field, gains) in by_field.into_iter().chain([("skills", skills.into_iter().collect())]) {
            if !gains.is_empty() {
                self.gain(field, gains);
            }
        }
        if definition.tools.is_some() && !self.has_fate("tools") {
            self.fields
                .push(FieldFate::dropped("tools", "the target has no list of tools").with(Effect::Loosened));
        }
    }

    /// Codex 0.177 applies only `features` and `skills`. The rest are written for the versions that do.
    fn codex_switches(&mut self, held: &Held<'_>, only_reads: bool) {
        if only_reads {
            self.set("sandbox_mode", "read-only");
        }
        if !held.can(Power::WebSearch) {
            self.set("web_search", "disabled");
        }
        let needs_shell = held.powers.iter().any(|power| power.only_reads()) || held.can(Power::Bash);
        let unused = [("shell_tool", !needs_shell), ("apps", !held.has_every_server)];
        let features: Map<_, _> = unused
            .into_iter()
            .filter(|(_, is_unused)| *is_unused)
            .map(|(name, _)| (name.to_owned(), false.into()))
            .collect();
        if !features.is_empty() {
            self.set("features", features);
        }
        if !held.can(Power::Skills) {
            self.set("skills", json!({"include_instructions": false}));
        }
    }

    fn approval(&mut self, has_tools_that_ask: bool) {
        const FIELD: &str = "authorizationMode";
        if !gain::asks(self.definition) {
            let yolo =
                self.definition.authorization_mode.map(|_| FieldFate::dropped(FIELD, "yolo grants nothing"));
            return self.fields.extend(yolo);
        }
        // Each is the closest there is, but gives way to the mode of the session that starts the agent.
        match self.target {
            Tool::ClaudeCode => self.set("permissionMode", "default"),
            Tool::Codex => self.set("approval_policy", "on-request"),
            _ => {}
        }
        if !has_tools_that_ask {
            self.fields.push(FieldFate::dropped(FIELD, "none of its tools would ask"));
        } else if self.target == Tool::Opencode {
            self.fields.push(FieldFate::mapped(
                FIELD,
                "permission",
                "each tool that does more than read asks",
            ));
        } else {
            self.gain(FIELD, vec![NO_APPROVAL.to_owned()]);
        }
    }

    fn has_fate(&self, source_field: &str) -> bool {
        self.fields.iter().any(|fate| fate.source_field == source_field)
    }
}
