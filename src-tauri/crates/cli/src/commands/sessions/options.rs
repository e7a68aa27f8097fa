//! The options of everything that starts sessions.

use clap::Args;
use rolecall_formats::authority::{Options, Runtime};
use rolecall_formats::definition::{AuthorizationMode, Reasoning, Workspace};
use rolecall_formats::keyword::UnknownKeyword;
use rolecall_library::store::settings::split_list;
use rolecall_library::{Error, ErrorCode, Result};

use crate::arguments::keyword;

#[derive(Args)]
#[command(next_help_heading = "Session options")]
pub struct SessionOptions {
    /// The program that runs the session
    #[arg(long, value_parser = keyword::<Runtime>())]
    runtime: Option<Runtime>,
    /// The model, in place of the agent's
    #[arg(long, value_name = "PROVIDER/ID", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    model: Option<String>,
    /// How hard the model thinks
    #[arg(long, value_name = "LEVEL", value_parser = keyword::<Reasoning>())]
    reasoning: Option<Reasoning>,
    /// Where it works
    #[arg(long, value_parser = keyword::<Workspace>())]
    workspace: Option<Workspace>,
    /// Whether calls wait for approval, in place of the setting
    #[arg(long, value_name = "MODE", value_parser = keyword::<AuthorizationMode>())]
    authorization: Option<AuthorizationMode>,
    /// Allow only these tools; comma-separated, or "" for none
    #[arg(long, value_name = "LIST")]
    tools: Option<String>,
    /// Allow only these skills
    #[arg(long, value_name = "LIST")]
    skills: Option<String>,
    /// Allow only these MCP servers
    #[arg(long, value_name = "LIST")]
    mcp_servers: Option<String>,
    /// Allow only these session capabilities, such as sessions:spawn
    #[arg(long, value_name = "LIST")]
    capabilities: Option<String>,
}

impl SessionOptions {
    pub fn parse(self) -> Result<Options> {
        let list = |typed: Option<String>| typed.map(|typed| split_list(&typed));
        let capabilities =
            list(self.capabilities).map(|words| words.iter().map(|word| word.parse()).collect());
        let unknown = |cause: UnknownKeyword| {
            Error::new(ErrorCode::Usage, format!("--capabilities: {cause}"))
        };
        Ok(Options {
            runtime: self.runtime,
            model: self.model,
            reasoning: self.reasoning,
            tools: list(self.tools),
            skills: list(self.skills),
            mcp_servers: list(self.mcp_servers),
            session_capabilities: capabilities.transpose().map_err(unknown)?,
            authorization_mode: self.authorization,
            workspace: self.workspace,
        })
    }
}
