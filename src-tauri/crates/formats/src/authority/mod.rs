//! What a new session is granted. Every source can narrow a ceiling and none can raise it.

mod allowlist;
mod ceiling;
#[cfg(test)]
mod tests;
mod tool_id;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::allowlist::Allowlist;
pub use self::tool_id::{
    Access, MCP_PREFIX, McpName, SKILL_TOOL, ToolId, canonical_name, split_mcp_name,
};
use crate::definition::{AuthorizationMode, Capability, Definition, Reasoning, Workspace};
use crate::keyword::Keyword;

crate::keywords! {
    /// A harness that can run a session.
    pub enum Runtime {
        Pi = "pi",
        ClaudeCode = "claude-code",
    }
}

impl Runtime {
    /// Whether a session on it can be given `tool`.
    pub fn offers(self, tool: &ToolId) -> bool {
        match tool {
            ToolId::PowerShell => self == Self::Pi && cfg!(windows),
            ToolId::WebFetch | ToolId::WebSearch => self == Self::ClaudeCode,
            // Skills are offered through the `skills` list.
            ToolId::ActivateSkill | ToolId::Other(_) => false,
            _ => true,
        }
    }
}

/// What one launch asks for, or what the settings say. An absent value inherits.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields = nullable)]
pub struct Options {
    pub runtime: Option<Runtime>,
    pub model: Option<String>,
    pub reasoning: Option<Reasoning>,
    pub tools: Option<Vec<String>>,
    pub skills: Option<Vec<String>>,
    pub mcp_servers: Option<Vec<String>>,
    pub session_capabilities: Option<Vec<Capability>>,
    pub authorization_mode: Option<AuthorizationMode>,
    pub workspace: Option<Workspace>,
}

/// What a session runs with. A null list is unrestricted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Effective {
    pub runtime: Option<Runtime>,
    pub model: Option<String>,
    pub reasoning: Option<Reasoning>,
    /// Under their canonical names.
    pub tools: Option<Vec<String>>,
    pub skills: Option<Vec<String>>,
    pub mcp_servers: Option<Vec<String>>,
    pub session_capabilities: Vec<Capability>,
    pub authorization_mode: AuthorizationMode,
    pub workspace: Workspace,
    #[ts(as = "Option<f64>")]
    pub max_iterations: Option<u64>,
    /// In milliseconds.
    #[ts(as = "Option<f64>")]
    pub timeout: Option<u64>,
}

/// The outcome of a launch, and all that its Workers' grants depend on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Grant {
    pub requested: Options,
    pub effective: Effective,
    pub cut: Vec<Cut>,
    pub in_worktree: bool,
    /// A person's `--authorization`, which stands in for the setting here and for the Workers.
    pub chosen_authorization: Option<AuthorizationMode>,
}

/// Something that the options or the definition asked for and did not get.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Cut {
    /// Its key in `effective`.
    pub field: String,
    pub value: String,
    pub by: Limiter,
}

crate::keywords! {
    /// Who can narrow a session.
    pub enum Limiter {
        Parent = "parent",
        Settings = "settings",
        Definition = "definition",
        Option = "option",
        /// The fixed limits on what a session, or a Worker, may do to others.
        Role = "role",
    }
}

/// Everything that bears on one new session.
#[derive(Debug, Clone, Copy)]
pub struct GrantRequest<'a> {
    pub options: &'a Options,
    pub definition: Option<&'a Definition>,
    pub parent: Option<&'a Grant>,
    pub settings: &'a Options,
    /// False when an agent asks. Its options then only narrow.
    pub by_person: bool,
    /// True for a step of a workflow run that works in a worktree.
    pub in_worktree: bool,
}

impl GrantRequest<'_> {
    pub fn grant(self) -> Grant {
        let Self {
            options,
            definition,
            settings,
            ..
        } = self;
        let parent = self.parent.map(|parent| &parent.effective);
        let mut cut = Vec::new();
        let chosen_authorization = (options.authorization_mode.filter(|_| self.by_person))
            .or(self.parent.and_then(|parent| parent.chosen_authorization));
        let in_worktree = self.in_worktree || self.parent.is_some_and(|parent| parent.in_worktree);

        /// The first of the option, the definition, the parent and the settings to have `$field`.
        macro_rules! default {
            ($field:ident) => {
                (options.$field.clone())
                    .or_else(|| definition?.$field.clone())
                    .or_else(|| parent?.$field.clone())
                    .or_else(|| settings.$field.clone())
            };
        }
        /// What all four allow of `$field`.
        macro_rules! ceiling {
            ($field:ident, $key:literal, $set:ty) => {{
                let lists = [
                    (
                        Limiter::Parent,
                        parent.and_then(|parent| parent.$field.as_deref()),
                    ),
                    (Limiter::Settings, settings.$field.as_deref()),
                    (
                        Limiter::Definition,
                        definition.and_then(|definition| definition.$field.as_deref()),
                    ),
                    (Limiter::Option, options.$field.as_deref()),
                ];
                ceiling::intersect::<_, $set>($key, &lists, &mut cut)
            }};
        }

        let tools = ceiling!(tools, "tools", Allowlist);
        let effective = Effective {
            runtime: self.runtime(&mut cut),
            model: default!(model),
            reasoning: default!(reasoning),
            tools: tools.map(|tools| {
                tools
                    .iter()
                    .map(|tool| canonical_name(tool).to_owned())
                    .collect()
            }),
            skills: ceiling!(skills, "skills", HashSet<_>),
            mcp_servers: ceiling!(mcp_servers, "mcpServers", HashSet<_>),
            session_capabilities: self.capabilities(&mut cut),
            authorization_mode: self.authorization(chosen_authorization, &mut cut),
            workspace: self.workspace(in_worktree, &mut cut),
            max_iterations: definition
                .and_then(|found| found.max_iterations)
                .or_else(|| parent?.max_iterations),
            timeout: definition
                .and_then(|found| found.timeout)
                .or_else(|| parent?.timeout),
        };
        let in_worktree = in_worktree || effective.workspace == Workspace::NewWorktree;
        Grant {
            requested: options.clone(),
            effective,
            cut,
            in_worktree,
            chosen_authorization,
        }
    }

    /// Another runtime has other tools and another login, so only a person can put a Worker on one.
    fn runtime(self, cut: &mut Vec<Cut>) -> Option<Runtime> {
        let inherited = self.parent.and_then(|parent| parent.effective.runtime);
        match (self.options.runtime, inherited) {
            (Some(asked), Some(held)) if asked != held && !self.by_person => {
                cut.push(Cut {
                    field: "runtime".into(),
                    value: asked.to_string(),
                    by: Limiter::Parent,
                });
                inherited
            }
            (asked, _) => asked.or(inherited).or(self.settings.runtime),
        }
    }

    fn capabilities(self, cut: &mut Vec<Cut>) -> Vec<Capability> {
        use Capability::*;

        let asked = self.options.session_capabilities.as_deref();
        let is_in_role = |capability: &Capability| match capability {
            // Answering in a person's place takes that person's word, never a file's.
            Respond | Approve | Authorization => {
                self.parent.is_none() && self.by_person && asked.is_some()
            }
            Create | Start | Organize | Export | AccessProfiles => self.parent.is_none(),
            _ => true,
        };
        let role: Vec<_> = Capability::ALL.iter().copied().filter(is_in_role).collect();
        let lists = [
            (
                Limiter::Parent,
                self.parent
                    .map(|parent| parent.effective.session_capabilities.as_slice()),
            ),
            (
                Limiter::Definition,
                self.definition
                    .and_then(|found| found.session_capabilities.as_deref()),
            ),
            (Limiter::Option, asked),
            (Limiter::Role, Some(role.as_slice())),
        ];
        ceiling::intersect::<_, HashSet<_>>("sessionCapabilities", &lists, cut).unwrap_or_default()
    }

    fn authorization(
        self,
        chosen: Option<AuthorizationMode>,
        cut: &mut Vec<Cut>,
    ) -> AuthorizationMode {
        use AuthorizationMode::{AskForApproval, Yolo};

        let option = self.options.authorization_mode;
        let definition = self
            .definition
            .and_then(|definition| definition.authorization_mode);
        let modes = [
            (
                Limiter::Parent,
                self.parent
                    .map(|parent| parent.effective.authorization_mode),
            ),
            (Limiter::Definition, definition),
            (Limiter::Option, option),
            (
                Limiter::Settings,
                chosen
                    .or(self.settings.authorization_mode)
                    .or(Some(AskForApproval)),
            ),
        ];
        let Some((by, _)) = modes
            .into_iter()
            .find(|(_, mode)| *mode == Some(AskForApproval))
        else {
            return Yolo;
        };
        if [option, definition].contains(&Some(Yolo)) {
            cut.push(Cut {
                field: "authorizationMode".into(),
                value: Yolo.to_string(),
                by,
            });
        }
        AskForApproval
    }

    fn workspace(self, in_worktree: bool, cut: &mut Vec<Cut>) -> Workspace {
        use Workspace::{Local, ShareParent};

        let asked = self
            .options
            .workspace
            .or_else(|| self.definition?.workspace);
        if in_worktree && asked == Some(Local) {
            cut.push(Cut {
                field: "workspace".into(),
                value: Local.to_string(),
                by: Limiter::Parent,
            });
            ShareParent
        } else if in_worktree || self.parent.is_some() {
            asked.unwrap_or(ShareParent)
        } else {
            // With nobody to share with, `share-parent` means wherever a session would work anyway.
            [asked, self.settings.workspace]
                .into_iter()
                .flatten()
                .find(|&it| it != ShareParent)
                .unwrap_or(Local)
        }
    }
}
