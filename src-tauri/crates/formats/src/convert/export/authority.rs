//! How each target is told what an agent may not do, and what it cannot be told.

use super::selection::{Held, Selection};
use super::{Builder, opencode};
use crate::convert::gain::{self, NO_APPROVAL};
use crate::convert::{Effect, FieldFate};
use crate::definition::AuthorizationMode;
use crate::foreign::dialect::{Curb, Meaning, Power};
use crate::format::Tool;

const MODE: &str = "authorizationMode";

impl Builder<'_> {
    pub(super) fn authority(&mut self) {
        let held = Held::of(self.definition);
        let has_every_tool = self.definition.tools.is_none();
        let is_unlimited = has_every_tool
            && held.has_every_server
            && held.can(Power::Skills)
            && held.can(Power::Spawn);
        // OpenCode asks tool by tool, so asking takes a list there too.
        let asks_by_rule = self.target == Tool::Opencode && gain::asks(self.definition);
        let list_key = self
            .dialect
            .key(Meaning::Allowlist)
            .or(self.dialect.key(Meaning::Permission));
        let has_list = !is_unlimited || asks_by_rule;
        let has_tools_that_ask = match list_key {
            _ if !has_list => true,
            Some(key) => self.allowlist(key, &held, &held.select(self.dialect, has_every_tool)),
            None => {
                self.switches(&held);
                true
            }
        };
        if self.target == Tool::Opencode && has_list && has_tools_that_ask {
            self.approval_by_rule();
        } else {
            self.approval(has_tools_that_ask);
        }
        if self.target == Tool::Opencode {
            // As a mere subagent, `opencode run --agent` would pass it over for the unrestricted default.
            self.set("mode", "all");
        }
        if self.definition.session_capabilities.is_some() && !self.has_fate("sessionCapabilities") {
            self.fields.push(FieldFate::dropped(
                "sessionCapabilities",
                "only Rolecall's sessions use it",
            ));
        }
    }

    /// Writes the list, and says whether any tool in it would need approval.
    fn allowlist(&mut self, key: &'static str, held: &Held<'_>, selection: &Selection<'_>) -> bool {
        let names = selection.tools.iter().map(|tool| tool.spellings[0]);
        let names: Vec<_> = names
            .chain(selection.server_tools.iter().map(String::as_str))
            .collect();
        match self.target {
            Tool::Opencode => self.set(key, opencode::rules(self.definition, selection)),
            _ => self.set(key, names.as_slice()),
        }
        if self.target == Tool::GithubCopilot {
            self.set("strict-tools-list", true);
        }

        if selection.gained.is_empty() {
            let fate = self.tools_fate(held, selection, key);
            self.fields.push(fate.now(names));
        } else {
            self.gain(
                "tools",
                selection
                    .gained
                    .iter()
                    .map(|power| power.name().to_owned())
                    .collect(),
            );
        }
        match self.definition.skills.as_deref() {
            Some([_, ..]) if self.target != Tool::Opencode => {
                let detail = "the target allows every skill or none, so it gets none";
                self.fields
                    .push(FieldFate::mapped("skills", key, detail).with(Effect::Narrowed));
            }
            Some(_) => self.fields.push(FieldFate::mapped(
                "skills",
                key,
                "no other skill is allowed",
            )),
            None => {}
        }
        if self.definition.mcp_servers.is_some() {
            self.fields.push(FieldFate::mapped(
                "mcpServers",
                key,
                "no other server's tools are allowed",
            ));
        }
        !selection.server_tools.is_empty()
            || selection
                .tools
                .iter()
                .any(|tool| tool.reach().any(Power::asks))
    }

    fn tools_fate(
        &self,
        held: &Held<'_>,
        selection: &Selection<'_>,
        key: &'static str,
    ) -> FieldFate {
        let caveat = match self.target {
            Tool::ClaudeCode => {
                "names translated; Cursor and Copilot load this folder too, by looser rules"
            }
            Tool::Opencode => {
                "all else is denied; these rules come after the user's own, and override them"
            }
            _ => "names translated",
        };
        let mut left_out = selection.left_out.clone();
        left_out.extend(held.has_every_server.then_some("MCP tools"));
        if left_out.is_empty() {
            return FieldFate::mapped("tools", key, caveat);
        }
        FieldFate::mapped(
            "tools",
            key,
            format!("left out {}; {caveat}", left_out.join(", ")),
        )
        .with(Effect::Narrowed)
    }

    fn approval(&mut self, has_tools_that_ask: bool) {
        if !gain::asks(self.definition) {
            let yolo = self.definition.authorization_mode;
            return self
                .fields
                .extend(yolo.map(|_| FieldFate::dropped(MODE, "yolo grants nothing")));
        }
        // The closest there is, but it gives way to the mode of the session that starts the agent.
        self.curb(Curb::Asks);
        if has_tools_that_ask {
            self.gain(MODE, vec![NO_APPROVAL.to_owned()]);
        } else {
            self.fields
                .push(FieldFate::dropped(MODE, "none of its tools would ask"));
        }
    }

    /// Accounts for the `ask` or `allow` that [`opencode::rules`] gave the tools that do more than read.
    fn approval_by_rule(&mut self) {
        const ASKS: &str = "each tool that does more than read asks";
        match self.definition.authorization_mode {
            Some(AuthorizationMode::Yolo) => {
                self.gain(
                    MODE,
                    vec![format!("{NO_APPROVAL} where your own rules ask")],
                );
            }
            Some(AuthorizationMode::AskForApproval) => {
                self.fields
                    .push(FieldFate::mapped(MODE, "permission", ASKS));
            }
            None => {
                let detail = format!("{ASKS}, since an `allow` would override your own rules");
                self.fields.push(
                    FieldFate::mapped("$default", "permission", detail).with(Effect::Narrowed),
                );
            }
        }
    }
}
