//! What a tool calls its keys, tools, models and effort levels. The access label, import and export all read it.

mod meaning;
mod power;

pub use self::meaning::Meaning;
pub use self::power::Power;
use crate::authority::MCP_PREFIX;
use crate::convert::models::MAKERS;

/// One tool's vocabulary.
pub struct Vocabulary {
    /// The keys that Rolecall acts on. Of two with one meaning, export writes the first.
    pub keys: &'static [(&'static str, Meaning)],
    /// Export takes the first entries that fit.
    pub tools: &'static [ToolName],
    pub ignores_case: bool,
    /// `None` where one MCP tool cannot be named without ambiguity.
    pub mcp: Option<McpSpelling>,
    pub models: Models,
    /// Its words for the newest model of a family, each with how the ids of that family begin.
    pub aliases: &'static [(&'static str, &'static str)],
    pub efforts: &'static [&'static str],
    /// The unit of its time budget, in milliseconds.
    pub time_unit: u64,
    /// Names under which a file alters, or is hidden by, an agent that the tool ships.
    pub built_ins: &'static [&'static str],
}

/// One of a tool's tools, or a group of them.
pub struct ToolName {
    /// Export writes the first.
    pub spellings: &'static [&'static str],
    /// What it does in full, and so what importing it gives.
    pub grants: &'static [Power],
    /// What it does in part or on the side: too little to import, but it counts against an export.
    pub touches: &'static [Power],
}

/// How a tool names an MCP server's tool: the prefix, the server, the separator, the tool.
pub struct McpSpelling {
    pub prefix: &'static str,
    pub separator: &'static str,
}

/// How a tool names a model.
pub enum Models {
    /// As `provider/id`.
    Qualified,
    /// By the id alone, for the models of these providers. An import assumes the first.
    Bare {
        providers: &'static [&'static str],
        /// What a model's label may end in, which is no part of its id.
        label_suffix: &'static str,
    },
    /// By the id alone, for the models of every maker, beside names of its own.
    OfAnyMaker,
    /// By names of its own.
    Own,
}

impl Vocabulary {
    /// The base of a vocabulary: no keys, no tools, and models that only the tool knows.
    pub const EMPTY: Self = Self {
        keys: &[],
        tools: &[],
        ignores_case: false,
        mcp: None,
        models: Models::Own,
        aliases: &[],
        efforts: &[],
        time_unit: 1,
        built_ins: &[],
    };

    pub fn meaning(&self, key: &str) -> Option<Meaning> {
        self.keys
            .iter()
            .find(|(known, _)| *known == key)
            .map(|&(_, meaning)| meaning)
    }

    pub fn key(&self, meaning: Meaning) -> Option<&'static str> {
        self.keys
            .iter()
            .find(|(_, known)| *known == meaning)
            .map(|&(key, _)| key)
    }

    /// The name that export writes for each tool.
    pub fn tool_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.tools.iter().map(ToolName::name)
    }

    /// The entry for a name as a file spells it.
    pub fn tool(&self, spelling: &str) -> Option<&'static ToolName> {
        let is_same = |known: &&str| {
            *known == spelling || (self.ignores_case && known.eq_ignore_ascii_case(spelling))
        };
        let is_its_group = |known: &&str| {
            known
                .strip_suffix('*')
                .is_some_and(|group| spelling.starts_with(group))
        };
        let exact = self
            .tools
            .iter()
            .find(|tool| tool.spellings.iter().any(is_same));
        exact.or_else(|| {
            self.tools
                .iter()
                .find(|tool| tool.spellings.iter().any(is_its_group))
        })
    }

    /// The server and the tool that an MCP name stands for. A whole server has the tool `*`.
    pub fn mcp_tool<'a>(&self, spelling: &'a str) -> Option<(&'a str, &'a str)> {
        self.mcp.as_ref()?.split(spelling)
    }

    /// Whether `spelling` stands for one MCP tool, for a server, or for every server.
    pub fn names_mcp_tools(&self, spelling: &str) -> bool {
        let is_every_server = |mcp: &McpSpelling| spelling.strip_prefix(mcp.prefix) == Some("*");
        self.mcp_tool(spelling).is_some() || self.mcp.as_ref().is_some_and(is_every_server)
    }

    /// The name of an MCP tool, unless this tool would read it back as another.
    pub fn spell_mcp_tool(&self, server: &str, tool: &str) -> Option<String> {
        let spelling = self.mcp.as_ref()?.join(server, tool)?;
        self.tool(&spelling).is_none().then_some(spelling)
    }

    /// The family of models that `written` stands for, if it is one of this tool's aliases.
    pub fn alias(&self, written: &str) -> Option<&'static str> {
        // Options may follow in brackets, as in `sonnet[1m]`.
        let word = written.split('[').next()?;
        let found = self
            .aliases
            .iter()
            .find(|(alias, _)| alias.eq_ignore_ascii_case(word));
        found.map(|&(_, family)| family)
    }

    /// A model as `provider/id`. `None` for an alias.
    pub fn model_id(&self, written: &str) -> Option<String> {
        if self.alias(written).is_some() {
            return None;
        }
        if written.contains('/') {
            return Some(written.to_owned());
        }
        let Models::Bare {
            providers,
            label_suffix,
        } = self.models
        else {
            return None;
        };
        let label = written.strip_suffix(label_suffix).unwrap_or(written).trim();
        // Every model id has a version in it. A bare `sonnet` or `pro` means what its own tool says.
        let has_version = label.contains(|c: char| c.is_ascii_digit());
        let is_one_name = label
            .chars()
            .all(|c| c.is_alphanumeric() || " -._:@".contains(c));
        (has_version && is_one_name).then(|| {
            format!(
                "{}/{}",
                providers[0],
                label.to_lowercase().replace(' ', "-")
            )
        })
    }

    /// What this tool calls the model `provider/id`, if it can name it.
    pub fn spell_model<'a>(&self, model: &'a str) -> Option<&'a str> {
        let (provider, id) = model.split_once('/')?;
        match self.models {
            Models::Qualified => Some(model),
            _ => self.models.providers().contains(&provider).then_some(id),
        }
    }
}

impl Models {
    /// The providers among whose models a conversion looks for one that this tool can name.
    pub fn providers(&self) -> &'static [&'static str] {
        match self {
            Self::Bare { providers, .. } => providers,
            Self::Qualified | Self::OfAnyMaker => MAKERS,
            Self::Own => &[],
        }
    }

    pub fn is_qualified(&self) -> bool {
        matches!(self, Self::Qualified)
    }

    pub const fn of_providers(providers: &'static [&'static str]) -> Self {
        Self::Bare {
            providers,
            label_suffix: "",
        }
    }
}

impl McpSpelling {
    /// Rolecall's own: `mcp__server__tool`.
    pub const NATIVE: Self = Self {
        prefix: MCP_PREFIX,
        separator: "__",
    };

    fn split<'a>(&self, spelling: &'a str) -> Option<(&'a str, &'a str)> {
        let rest = spelling.strip_prefix(self.prefix)?;
        let whole_server = (self.prefix == MCP_PREFIX).then_some((rest, "*"));
        rest.split_once(self.separator).or(whole_server)
    }

    /// `None` when the name would hold unusual characters, or would split differently.
    pub fn join(&self, server: &str, tool: &str) -> Option<String> {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
        let is_plain = |part: &str| !part.is_empty() && part.chars().all(is_allowed);
        let spelling = format!("{}{server}{}{tool}", self.prefix, self.separator);
        let reads_back = self.split(&spelling) == Some((server, tool));
        (is_plain(server) && (tool == "*" || is_plain(tool)) && reads_back).then_some(spelling)
    }
}

impl ToolName {
    /// The spelling that export writes.
    pub fn name(&self) -> &'static str {
        self.spellings[0]
    }

    /// Everything that it can do, in full or in part.
    pub fn powers(&self) -> impl Iterator<Item = Power> + use<> {
        self.grants.iter().chain(self.touches).copied()
    }

    pub const fn grants(self, grants: &'static [Power]) -> Self {
        Self { grants, ..self }
    }

    pub const fn touches(self, touches: &'static [Power]) -> Self {
        Self { touches, ..self }
    }
}

/// A tool with these spellings that does nothing of note, until `grants` or `touches` says otherwise.
pub const fn name(spellings: &'static [&'static str]) -> ToolName {
    ToolName {
        spellings,
        grants: &[],
        touches: &[],
    }
}
