//! Turns a session's allowlists into the exact tools, skills and servers that one launch offers.

use rolecall_formats::authority::{Effective, Runtime};
use rolecall_formats::digest;
use rolecall_formats::tools::{self, MCP_PREFIX};
use rolecall_library::catalog::{McpServer, Skill};
use rolecall_library::sessions::Offered;

/// Loads a skill, on a runtime that has a tool for that.
pub const SKILL_TOOL: &str = "activate_skill";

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

/// In an allowlist, these stand for every tool of every allowed server.
const ANY_MCP_TOOL: [&str; 2] = ["mcp", "mcp_run"];

/// What there is to choose from.
pub struct Available<'a> {
    pub runtime: Runtime,
    pub own_tools: Vec<String>,
    pub skills: &'a [Skill],
    pub mcp_servers: &'a [McpServer],
    pub trusted: bool,
}

#[derive(Debug, Default)]
pub struct Offer {
    pub tools: Tools,
    pub skills: Vec<Skill>,
    pub mcp_servers: Vec<McpServer>,
    /// What the session's lists name and it does not get, and why.
    pub notices: Vec<String>,
}

/// Tool names. A server's appear as `mcp__server__tool` or `mcp__server__*`.
#[derive(Clone, Debug, Default)]
pub struct Tools(pub Vec<String>);

impl Tools {
    pub fn allows(&self, tool: &str) -> bool {
        self.0
            .iter()
            .any(|offered| tools::covers(&plain(offered), &plain(tool)))
    }
}

impl Offer {
    /// `first` is what the session's first launch offered, which no later one exceeds.
    pub fn new(effective: &Effective, available: Available, first: Option<&Offered>) -> Self {
        let mut offer = Self::default();
        let built_in = BUILT_IN
            .into_iter()
            .filter(|tool| available.runtime.offers(tool))
            .map(str::to_owned);
        let tools = built_in.chain(available.own_tools.iter().cloned());
        offer.tools.0 = tools.filter(|tool| lists(&effective.tools, tool)).collect();
        offer.add_skills(effective, &available);
        offer.add_servers(effective, &available);
        offer.note_missing(effective, &available);

        if let Some(first) = first {
            offer.tools.0.retain(|tool| first.tools.contains(tool));
            offer
                .skills
                .retain(|skill| first.skills.contains(&skill.name));
        }
        offer
    }

    pub fn names(&self) -> Offered {
        Offered {
            tools: self.tools.0.clone(),
            skills: self.skills.iter().map(|skill| skill.name.clone()).collect(),
            mcp_servers: self
                .mcp_servers
                .iter()
                .map(|server| server.name.clone())
                .collect(),
            mcp_digests: self.mcp_servers.iter().map(digest_of).collect(),
        }
    }

    fn add_skills(&mut self, effective: &Effective, available: &Available) {
        let allowed = available
            .skills
            .iter()
            .filter(|skill| lists(&effective.skills, &skill.name));
        self.skills = allowed.cloned().collect();
        // Pi reads a skill as a file. Claude Code needs a tool, which naming skills implies for a reader.
        if available.runtime == Runtime::ClaudeCode && !self.skills.is_empty() {
            if lists(&effective.tools, SKILL_TOOL)
                || (effective.skills.is_some() && self.tools.allows("read"))
            {
                self.tools.0.push(SKILL_TOOL.into());
            } else {
                self.skills.clear();
            }
        }
    }

    fn add_servers(&mut self, effective: &Effective, available: &Available) {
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
            let tools = tools_of(server, effective);
            if effective.mcp_servers.is_some() && !is_named {
                continue;
            }
            let notice =
                |reason: &str| format!("The MCP server `{name}` was not started: {reason}.");
            if tools.is_empty() {
                self.notices
                    .extend(is_named.then(|| notice("`tools` allows none of its tools")));
            } else if server.config["enabled"] == false || server.config["disabled"] == true {
                self.notices
                    .extend(is_named.then(|| notice("its configuration turns it off")));
            } else if server.from_project && !available.trusted {
                self.notices.push(notice(
                    "the project defines it and is not trusted. \
                     `rolecall settings set trusted true` allows it in new sessions",
                ));
            } else {
                self.tools.0.extend(tools);
                self.mcp_servers.push(server.clone());
            }
        }
    }

    fn note_missing(&mut self, effective: &Effective, available: &Available) {
        let tools = (effective.tools.iter().flatten()).filter(|tool| {
            !tool.starts_with("mcp") && *tool != SKILL_TOOL && !self.tools.allows(tool)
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

/// Tells a server from another that was later configured under its name.
pub fn digest_of(server: &McpServer) -> String {
    digest::of_bytes(format!("{}\0{}", server.name, server.config))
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

fn tools_of(server: &McpServer, effective: &Effective) -> Vec<String> {
    let qualified = |tool: &str| format!("{MCP_PREFIX}{}__{tool}", server.name);
    if ANY_MCP_TOOL.iter().any(|any| lists(&effective.tools, any)) {
        return vec![qualified("*")];
    }
    (effective.tools.iter().flatten())
        .filter_map(|tool| tools::mcp_parts(tool))
        .filter(|(owner, tool)| {
            plain(owner) == plain(&server.name) && !tool.is_some_and(|tool| tool.contains('*'))
        })
        .map(|(_, tool)| qualified(tool.unwrap_or("*")))
        .collect()
}
