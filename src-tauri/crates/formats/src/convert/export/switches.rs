//! Codex and Cursor have no list of tools, only a few switches. Whatever those leave on is a gain.

use serde_json::{Map, json};
use strum::VariantArray;

use super::Builder;
use super::selection::Held;
use crate::convert::gain::{EVERY_SERVER, EVERY_SKILL};
use crate::convert::{Effect, FieldFate};
use crate::foreign::dialect::{Curb, Power};
use crate::format::Tool;

const SPAWNING: &str = "starting other agents";

impl Builder<'_> {
    pub(super) fn switches(&mut self, held: &Held<'_>) {
        let only_reads = !held.can(Power::Write) && !held.can(Power::Edit);
        if only_reads {
            self.curb(Curb::ReadOnly);
        }
        if !held.can(Power::WebSearch) {
            self.curb(Curb::NoWebSearch);
        }
        if self.target == Tool::Codex {
            self.codex_features(held);
        }
        // Codex reads a role's sandbox, but runs it in its parent's.
        self.count_gains(held, only_reads && self.target != Tool::Codex);
        if self.definition.tools.is_some() && !self.has_fate("tools") {
            let fate = FieldFate::dropped("tools", "the target has no list of tools");
            self.fields.push(fate.with(Effect::Loosened));
        }
    }

    /// The only limits of a role that Codex applies.
    fn codex_features(&mut self, held: &Held<'_>) {
        let needs_shell =
            held.powers.iter().any(|power| power.only_reads()) || held.can(Power::Bash);
        let needs = [("shell_tool", needs_shell), ("apps", held.has_every_server)];
        let unneeded = needs.into_iter().filter(|(_, is_needed)| !is_needed);
        let features: Map<_, _> = unneeded
            .map(|(name, _)| (name.to_owned(), false.into()))
            .collect();
        if !features.is_empty() {
            self.set("features", features);
        }
        if !held.can(Power::Skills) {
            self.set("skills", json!({"include_instructions": false}));
        }
    }

    /// Puts each gain down to the field that withheld it.
    fn count_gains(&mut self, held: &Held<'_>, edits_are_barred: bool) {
        let definition = self.definition;
        let own_or_tools = |field, is_set: bool| if is_set { field } else { "tools" };
        let gain = |&power: &Power| match power {
            _ if held.can(power) => None,
            Power::PowerShell => None,
            Power::Write | Power::Edit if edits_are_barred => None,
            Power::Skills => Some(("skills", EVERY_SKILL)),
            Power::Spawn => Some((
                own_or_tools(
                    "sessionCapabilities",
                    definition.session_capabilities.is_some(),
                ),
                SPAWNING,
            )),
            _ => Some(("tools", power.name())),
        };
        let servers = (
            own_or_tools("mcpServers", definition.mcp_servers.is_some()),
            EVERY_SERVER,
        );
        let mut gains: Vec<_> = Power::VARIANTS.iter().filter_map(gain).collect();
        gains.extend((!held.has_every_server).then_some(servers));
        for field in ["tools", "mcpServers", "sessionCapabilities", "skills"] {
            let of_field = gains.iter().filter(|(cause, _)| *cause == field);
            let of_field: Vec<_> = of_field.map(|&(_, gain)| gain.to_owned()).collect();
            if !of_field.is_empty() {
                self.gain(field, of_field);
            }
        }
    }
}
