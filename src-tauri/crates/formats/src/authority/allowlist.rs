//! The tools that an agent or a session may use.

use std::collections::HashSet;
use std::iter;

use super::{Access, ToolId};

/// A list of tools in written order, or no restriction at all. The default allows nothing.
///
/// Asking about one tool takes constant time.
#[derive(Debug, Clone, Default)]
pub struct Allowlist {
    is_unrestricted: bool,
    names: Vec<String>,
    ids: HashSet<ToolId>,
}

impl Allowlist {
    /// The list of a definition or a grant, where `None` allows every tool.
    pub fn new(names: Option<&[String]>) -> Self {
        match names {
            Some(names) => names.iter().collect(),
            None => Self {
                is_unrestricted: true,
                ..Self::default()
            },
        }
    }

    /// The entries as they were spelled. An unrestricted list has none.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether the list allows all of `tool`. `mcp` covers every server, and a server covers its tools.
    pub fn covers(&self, tool: &ToolId) -> bool {
        self.is_unrestricted
            || self.ids.contains(tool)
            || iter::successors(tool.group(), ToolId::group).any(|group| self.ids.contains(&group))
    }

    /// [`covers`](Self::covers), for a tool's name.
    pub fn allows(&self, name: &str) -> bool {
        self.covers(&ToolId::parse(name))
    }

    /// The access of the widest tool.
    pub fn access(&self) -> Access {
        if self.is_unrestricted {
            return Access::Everything;
        }
        let widest = self.ids.iter().map(ToolId::access).max();
        widest.unwrap_or(Access::None)
    }

    /// Whether any of the tools waits for a person under `ask-for-approval`.
    pub fn needs_approval(&self) -> bool {
        self.is_unrestricted || self.ids.iter().any(ToolId::needs_approval)
    }

    pub fn push(&mut self, name: impl Into<String>) {
        let name = name.into();
        self.ids.insert(ToolId::parse(&name));
        self.names.push(name);
    }
}

impl<Name: Into<String>> Extend<Name> for Allowlist {
    fn extend<Names: IntoIterator<Item = Name>>(&mut self, names: Names) {
        names.into_iter().for_each(|name| self.push(name));
    }
}

impl<Name: Into<String>> FromIterator<Name> for Allowlist {
    fn from_iter<Names: IntoIterator<Item = Name>>(names: Names) -> Self {
        let mut list = Self::default();
        list.extend(names);
        list
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(names: &str) -> Allowlist {
        names.split_whitespace().collect()
    }

    #[test]
    fn access_is_that_of_the_widest_tool() {
        assert_eq!(Allowlist::new(None).access(), Access::Everything);
        for (names, access) in [
            ("", Access::None),
            ("read ripgrep_search report_finding", Access::ReadOnly),
            ("read write", Access::Edits),
            ("mcp__db__query", Access::Edits),
            ("read delete_detection", Access::Edits),
            ("shell edit", Access::Shell),
            ("read deploy", Access::Everything),
        ] {
            assert_eq!(list(names).access(), access, "{names}");
        }
    }

    #[test]
    fn a_server_covers_its_tools_and_not_the_reverse() {
        assert!(list("mcp__db__*").allows("mcp__db__query"));
        assert!(list("mcp__db").allows("mcp__db__*"));
        assert!(list("mcp").allows("mcp__db__query"));
        assert!(list("mcp__my-db").allows("mcp__my_db__query"));
        assert!(!list("mcp__db__query").allows("mcp__db"));
        assert!(!list("mcp__db").allows("mcp"));
        assert!(!list("mcp__db").allows("mcp__db2__query"));
        assert!(!list("mcp__db").allows("mcp__db--2__query"));
    }

    #[test]
    fn only_tools_that_change_something_or_use_the_network_need_approval() {
        assert!(!list("read grep sessions report_finding activate_skill").needs_approval());
        for name in ["write", "shell", "web_fetch", "mcp__db__query", "deploy"] {
            assert!(list(name).needs_approval(), "{name}");
        }
        assert!(Allowlist::new(None).needs_approval());
    }
}
