//! `rolecall mcp`: the library for any outside MCP client, over stdio. It finds and reads, and starts nothing.

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use rolecall_formats::format::Loader;
use rolecall_formats::keyword::Keyword;
use rolecall_library::agents::rows::Row;
use rolecall_library::agents::watch::Watcher;
use rolecall_library::features::explain::Explanation;
use rolecall_library::features::search::{Search, SearchRequest};
use rolecall_library::{Error, ErrorCode, Project, Result};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::blocking;
use crate::offer::OWN_SERVER;
use crate::tools::discovery::{self, Action};
use crate::tools::{explain, parse};

const READ: Action = Action {
    name: "agent_definitions_read",
    help: "the agent called `name`, with its instructions",
};

/// Serves until the client closes the connection.
pub async fn serve(project: Project) -> Result<()> {
    let failed = |cause: String| {
        Error::new(
            ErrorCode::Runtime,
            format!("the MCP connection failed: {cause}"),
        )
    };
    // While the disk is watched, a call need not scan it.
    let _watcher = Watcher::start(&project, |_| {});
    match (Server { project }).serve(rmcp::transport::stdio()).await {
        Ok(server) => server
            .waiting()
            .await
            .map(drop)
            .map_err(|cause| failed(cause.to_string())),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(cause) => Err(failed(cause.to_string())),
    }
}

struct Server {
    project: Project,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(OWN_SERVER, env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let name = (
            "name".to_owned(),
            json!({"type": "string", "description": "An agent's name or reference"}),
        );
        let loaded_by = json!({
            "type": "string",
            "enum": Loader::WORDS,
            "description": "List or search the agents that this tool loads here, in place of Rolecall's own",
        });
        let tool = discovery::spec(
            &[discovery::LIST, discovery::SEARCH, READ],
            Map::from_iter([name, ("loadedBy".to_owned(), loaded_by)]),
        )
        .to_mcp();
        let harmless = ToolAnnotations::new().read_only(true).open_world(false);
        Ok(ListToolsResult::with_all_items(vec![
            tool.with_annotations(harmless),
        ]))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if request.name != discovery::TOOL {
            return Err(ErrorData::invalid_params(
                format!("there is no tool `{}`", request.name),
                None,
            ));
        }
        let (project, input) = (
            self.project.clone(),
            Value::from(request.arguments.unwrap_or_default()),
        );
        let result = match blocking(move || answer(&project, input)).await {
            Ok(found) => CallToolResult::structured(found),
            Err(error) => {
                let mut result = CallToolResult::structured_error(json!({"error": error}));
                result.content = vec![ContentBlock::text(explain(error))];
                result
            }
        };
        Ok(result.into())
    }
}

fn answer(project: &Project, input: Value) -> Result<Value> {
    #[derive(Deserialize)]
    struct Read {
        name: String,
    }

    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Choice {
        loaded_by: Option<Loader>,
    }

    if input["action"] == READ.name {
        return read(project, &parse::<Read>(input)?.name);
    }
    match parse::<Choice>(input.clone())?.loaded_by {
        Some(loader) => discover_loaded(project, discovery::request(input)?, loader),
        None => discovery::discover(project, input),
    }
}

/// The agent as its own tool has it. One that is switched off is hidden here, as it is in a list.
fn read(project: &Project, name: &str) -> Result<Value> {
    let explanation = Explanation::of(project, name)?;
    explanation.row.require_enabled()?;
    Ok(json!(explanation))
}

fn discover_loaded(project: &Project, request: SearchRequest, loader: Loader) -> Result<Value> {
    let results = Search::new(project).find(&SearchRequest {
        within: format!("loaded-by:{loader}"),
        all: true,
        enabled_only: false,
        ..request
    })?;
    let describe = |row: &Row| {
        json!({
            "name": row.name, "description": row.description, "scope": row.scope, "valid": row.valid,
            "reference": row.reference, "loadedBy": row.loaded_by, "access": row.access, "model": row.model,
            "tokens": row.tokens,
        })
    };
    let definitions: Value = results.hits.iter().map(|hit| describe(&hit.row)).collect();
    Ok(json!({"definitions": definitions}))
}
