//! Turns a session's allowlists into the exact tools, skills and servers that one launch offers.

use std::collections::{HashMap, HashSet};

use rolecall_formats::authority::{
    Allowlist, Effective, MCP_PREFIX, McpName, Runtime, SKILL_TOOL, ToolId,
};
use rolecall_library::sources::catalog::{McpServer, Skill};
use rolecall_library::store::settings::Settings;
use rolecall_sessions::records::Offered;

/// The name under which a runtime knows Rolecall. A configured server of that name is never started.
pub const OWN_SERVER: &str = "rolecall";

/// The runtimes' tools that a session can be given. Anything else that they have is never offered.
const BUILT_IN: [&str; 10] = [
    "read",
    "grep",
    "find",
    "ls",
    "edit",
    "write",
    "bash",
    "powershell",
    "web_fetch",
    "web_search",
];

/// What there is to choose from.
pub struct Available<'a> {
    pub runtime: Runtime,
    pub own_tools: Vec<String>,
    pub skills: &'a [Skill],
    pub mcp_servers: &'a [McpServer],
    pub settings: &'a Settings,
}

#[derive(Debug, Default)]
pub struct Offer {
    /// A server's tools appear as `mcp__server__tool` or `mcp__server__*`.
    pub tools: Allowlist,
    pub skills: Vec<Skill>,
    pub mcp_servers: Vec<McpServer>,
    /// What the session's lists name and it does not get, and why.
    pub notices: Vec<String>,
}

impl Offer {
    /// `first` is what the session's first launch offered, which no later one exceeds.
    pub fn new(effective: &Effective, available: Available, first: Option<&Offered>) -> Self {
        let allowed = Allowlist::new(effective.tools.as_deref());
        let built_in = BUILT_IN
            .into_iter()
            .filter(|tool| available.runtime.offers(&ToolId::parse(tool)));
        let tools = built_in.chain(available.own_tools.iter().map(String::as_str));
        let mut offer = Self {
            tools: tools.filter(|tool| allowed.allows(tool)).collect(),
            ..Self::default()
        };
        offer.add_skills(effective, &allowed, &available);
        offer.add_servers(effective, &allowed, &available);
        offer.note_missing(effective, &available);

        if let Some(first) = first {
            let first_tools: HashSet<_> = first.tools.iter().collect();
            let tools = offer.tools.names().iter();
            offer.tools = tools.filter(|tool| first_tools.contains(tool)).collect();
            offer
                .skills
                .retain(|skill| first.skills.contains(&skill.name));
        }
        offer
    }

    pub fn names(&self) -> Offered {
        Offered {
            tools: self.tools.names().to_vec(),
            skills: self.skills.iter().map(|skill| skill.name.clone()).collect(),
            mcp_servers: self
                .mcp_servers
                .iter()
                .map(|server| server.name.clone())
                .collect(),
            mcp_digests: self.mcp_servers.iter().map(McpServer::digest).collect(),
        }
    }

    fn add_skills(&mut self, effective: &Effective, allowed: &Allowlist, available: &Available) {
        let skills = available
            .skills
            .iter()
            .filter(|skill| lists(&effective.skills, &skill.name));
        self.skills = skills.cloned().collect();
        // Pi reads a skill as a file. Claude Code needs a tool, which naming skills implies for a reader.
        if available.runtime == Runtime::ClaudeCode && !self.skills.is_empty() {
            if allowed.covers(&ToolId::ActivateSkill)
                || (effective.skills.is_some() && self.tools.covers(&ToolId::Read))
            {
                self.tools.push(SKILL_TOOL);
            } else {
                self.skills.clear();
            }
        }
    }

    fn add_servers(&mut self, effective: &Effective, allowed: &Allowlist, available: &Available) {
        let whole_server = vec!["*".to_owned()];
        let named_tools = tools_by_server(allowed);
        for server in available
            .mcp_servers
            .iter()
            .filter(|server| server.name != OWN_SERVER)
        {
            let name = &server.name;
            let is_named = effective
                .mcp_servers
                .iter()
                .flatten()
                .any(|wanted| is_called(server, wanted));
            let tools = if allowed.covers(&ToolId::AnyMcpTool) {
                Some(&whole_server)
            } else {
                named_tools.get(&McpName::from(name.as_str()))
            };
            if effective.mcp_servers.is_some() && !is_named {
                continue;
            }
            let notice =
                |reason: &str| format!("The MCP server `{name}` was not started: {reason}.");
            if tools.is_none() {
                self.notices
                    .extend(is_named.then(|| notice("`tools` allows none of its tools")));
            } else if server.config["enabled"] == false || server.config["disabled"] == true {
                self.notices
                    .extend(is_named.then(|| notice("its configuration turns it off")));
            } else if server.from_project && !available.settings.trusted {
                self.notices.push(notice(
                    "the project defines it and is not trusted. \
                     `rolecall settings set trusted true` allows it in new sessions",
                ));
            } else if !available.settings.trusts(server) {
                self.notices.push(notice(
                    "it has been added or changed since the project was trusted. Check it, then \
                     `rolecall settings set trusted true` allows it in new sessions",
                ));
            } else {
                let qualified = |tool| format!("{MCP_PREFIX}{name}__{tool}");
                self.tools
                    .extend(tools.into_iter().flatten().map(qualified));
                self.mcp_servers.push(server.clone());
            }
        }
    }

    fn note_missing(&mut self, effective: &Effective, available: &Available) {
        let tools = (effective.tools.iter().flatten()).filter(|tool| {
            let tool = ToolId::parse(tool);
            !tool.is_mcp() && tool != ToolId::ActivateSkill && !self.tools.covers(&tool)
        });
        let skills = (effective.skills.iter().flatten())
            .filter(|name| !self.skills.iter().any(|skill| skill.name == **name));
        let servers = (effective.mcp_servers.iter().flatten()).filter(|name| {
            !available
                .mcp_servers
                .iter()
                .any(|server| is_called(server, name))
        });
        let missing: Vec<_> = tools
            .chain(skills)
            .chain(servers)
            .map(|name| format!("`{name}`"))
            .collect();
        if !missing.is_empty() {
            self.notices.push(format!(
                "Allowed, but not available on {}: {}.",
                available.runtime,
                missing.join(", ")
            ));
        }
    }
}

/// A name as Pi spells it. Claude Code differs only in keeping hyphens.
pub fn plain(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '*', "_")
}

fn lists(allowlist: &Option<Vec<String>>, name: &str) -> bool {
    allowlist
        .as_ref()
        .is_none_or(|list| list.iter().any(|item| item == name))
}

fn is_called(server: &McpServer, name: &str) -> bool {
    server.name == name || server.instance_id.as_deref() == Some(name)
}

/// The tools of each server that `allowed` names, where `*` is the whole server.
fn tools_by_server(allowed: &Allowlist) -> HashMap<McpName, Vec<String>> {
    let mut by_server: HashMap<_, Vec<_>> = HashMap::new();
    for name in allowed.names() {
        let (server, tool) = match ToolId::parse(name) {
            ToolId::McpServer(server) => (server, "*".to_owned()),
            // A runtime would take the `*` for a pattern, which the gate does not.
            ToolId::McpTool { server, tool } if !tool.as_str().contains('*') => {
                (server, tool.as_str().to_owned())
            }
            _ => continue,
        };
        by_server.entry(server).or_default().push(tool);
    }
    by_server
}
