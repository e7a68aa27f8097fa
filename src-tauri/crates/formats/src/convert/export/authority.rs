//! The steps with which an adapter tells its tool what an agent may not do, and accounts for the rest.

use strum::VariantArray;

use super::{Selection, Writer};
use crate::convert::gain::{EVERY_SERVER, EVERY_SKILL, NO_APPROVAL};
use crate::convert::{Cause, FieldFate};
use crate::foreign::vocabulary::{Meaning, Power};

pub const APPROVAL_KEY: &str = "authorizationMode";
pub(super) const CAPABILITIES_KEY: &str = "sessionCapabilities";
pub(super) const SPAWNING: &str = "starting other agents";

/// How a target can be told which skills an agent may load.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SkillList {
    AllOrNone,
    ByName,
}

impl<'a> Writer<'a> {
    pub(super) fn write_authority(&mut self) {
        self.target.adapter().write_authority(self);
        if self.authority.session_capabilities.is_some() && !self.has_fate(CAPABILITIES_KEY) {
            self.record(FieldFate::dropped(
                CAPABILITIES_KEY,
                "only Rolecall's sessions use it",
            ));
        }
    }

    /// Writes a plain list of allowed tools, unless nothing is restricted. `caveat` ends the list's fate.
    pub fn write_tool_list(&mut self, caveat: &str) {
        let Some(key) = self.target.profile().vocabulary.key(Meaning::Allowlist) else {
            return self.account_for_switches(&[]);
        };
        if self.held.is_unlimited() {
            return self.account_for_approval(true);
        }
        let selection = self.select_tools();
        self.set(key, selection.names());
        self.account_for_tools(key, &selection, caveat, SkillList::AllOrNone);
        self.account_for_approval(selection.needs_approval());
    }

    /// The target's tools that come closest to the agent's.
    pub fn select_tools(&self) -> Selection<'a> {
        self.held.select(self.target.profile())
    }

    /// Records the fates of the lists of tools, skills and servers, once `selection` is written under `key`.
    pub fn account_for_tools(
        &mut self,
        key: &'static str,
        selection: &Selection<'_>,
        caveat: &str,
        skills: SkillList,
    ) {
        if selection.gained.is_empty() || !selection.left_out.is_empty() {
            self.record(
                self.tools_fate(key, selection, caveat)
                    .now(selection.names()),
            );
        }
        if !selection.gained.is_empty() {
            let gained = selection.gained.iter().map(|power| power.name().to_owned());
            self.gain("tools", gained.collect());
        }
        let preloads = self.agent.preloaded_skills();
        match self.authority.skills.as_deref() {
            // The setting that preloads them has a fate of its own.
            Some(named) if !named.is_empty() && named == preloads => {}
            Some(named @ [_, ..]) if skills == SkillList::AllOrNone => {
                let detail = "the target allows every skill or none, so it gets none";
                let fate = FieldFate::mapped("skills", key, detail);
                self.record(fate.because(Cause::SkillsLost).about(named));
            }
            Some(_) => self.record(FieldFate::mapped(
                "skills",
                key,
                "no other skill is allowed",
            )),
            None => {}
        }
        if self.authority.mcp_servers.is_some() {
            self.record(FieldFate::mapped(
                "mcpServers",
                key,
                "no other server's tools are allowed",
            ));
        }
    }

    fn tools_fate(&self, key: &'static str, selection: &Selection<'_>, caveat: &str) -> FieldFate {
        let mut left_out = selection.left_out.clone();
        left_out.extend(self.held.has_every_server.then_some("MCP tools"));
        if left_out.is_empty() {
            return FieldFate::mapped("tools", key, caveat.to_owned());
        }
        let detail = format!("left out {}; {caveat}", left_out.join(", "));
        FieldFate::mapped("tools", key, detail)
            .because(Cause::ToolLost)
            .about(left_out)
    }

    /// Records the fate of the authorization mode, for a target that cannot be made to ask.
    pub fn account_for_approval(&mut self, has_tools_that_ask: bool) {
        if self.authority.authorization_mode.is_none() {
            return;
        }
        if !self.authority.asks() {
            self.record(FieldFate::dropped(
                APPROVAL_KEY,
                "left out, since an agent cannot allow itself to skip approvals",
            ));
        } else if has_tools_that_ask {
            self.gain(APPROVAL_KEY, vec![NO_APPROVAL.to_owned()]);
        } else {
            self.record(FieldFate::dropped(
                APPROVAL_KEY,
                "none of its tools would ask",
            ));
        }
    }

    /// For a target with no list of tools: whatever the agent lacks is a gain, except the `barred` powers.
    /// Each gain is put down to the field that withheld it.
    pub fn account_for_switches(&mut self, barred: &[Power]) {
        let authority = self.authority;
        let own_or_tools = |field, is_set: bool| if is_set { field } else { "tools" };
        let mut gains = Vec::new();
        for &power in Power::VARIANTS {
            match power {
                _ if self.held.can(power) || barred.contains(&power) => {}
                Power::PowerShell => {}
                Power::Skills => gains.push(("skills", EVERY_SKILL)),
                Power::Spawn => {
                    gains.push((
                        own_or_tools(CAPABILITIES_KEY, authority.session_capabilities.is_some()),
                        SPAWNING,
                    ));
                }
                _ => gains.push(("tools", power.name())),
            }
        }
        if !self.held.has_every_server {
            gains.push((
                own_or_tools("mcpServers", authority.mcp_servers.is_some()),
                EVERY_SERVER,
            ));
        }

        for field in ["tools", "mcpServers", CAPABILITIES_KEY, "skills"] {
            let of_field = gains.iter().filter(|(cause, _)| *cause == field);
            let of_field: Vec<_> = of_field.map(|&(_, gain)| gain.to_owned()).collect();
            if !of_field.is_empty() {
                self.gain(field, of_field);
            }
        }
        if authority.tools.is_some() && !self.has_fate("tools") {
            let fate = FieldFate::dropped("tools", "the target has no list of tools");
            self.record(fate.because(Cause::NotEnforced));
        }
        self.account_for_approval(true);
    }
}
