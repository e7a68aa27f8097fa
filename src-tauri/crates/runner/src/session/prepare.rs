//! Builds a launch from a session's snapshot and grant, and from nothing that the definition's file says today.

use std::sync::Arc;

use rolecall_formats::authority::Runtime;
use rolecall_formats::semantics::Resource;
use rolecall_library::agents::foreign::Converted;
use rolecall_library::sources::catalog::{Catalog, McpServer};
use rolecall_library::store::settings::Settings;
use rolecall_library::{Project, Result};
use rolecall_sessions::records::{Session, Sessions};

use super::worker_tools;
use super::workers::Workers;
use crate::offer::{Available, Offer};
use crate::runtime::{Checkout, Launch};
use crate::tools::{AgentTool, recording};

pub struct Prepared {
    pub launch: Launch,
    pub own_tools: Vec<Arc<dyn AgentTool>>,
    pub notices: Vec<String>,
}

/// Blocks: it reads the catalogs, and may make a worktree.
pub fn prepare(
    project: &Project,
    session: &Session,
    runtime: Runtime,
    workers: &Arc<Workers>,
) -> Result<Prepared> {
    let sessions = Sessions::new(project);
    let effective = &session.grant.effective;
    let directory = sessions.prepare_directory(&session.id)?;
    let worktree = sessions.get(&session.id)?.worktree;
    let mut own_tools = worker_tools::tools(project, session, workers);
    own_tools.extend(recording::tools(project, session, &directory)?);
    let catalog = Catalog::load(project)?;
    let (mcp_servers, changed) = servers_every_launch_had(project, session, catalog.mcp_servers())?;
    let available = Available {
        runtime,
        own_tools: own_tools.iter().map(|tool| tool.spec().name).collect(),
        skills: catalog.skills(),
        mcp_servers: &mcp_servers,
        settings: &Settings::load(project)?,
    };
    let offer = Offer::new(effective, available, session.offered.as_ref());
    sessions.record_first_offer(&session.id, runtime, &offer.names())?;
    own_tools.retain(|tool| offer.tools.allows(&tool.spec().name));

    let converted = session
        .definition
        .as_ref()
        .and_then(|it| it.converted.as_ref());
    let context = converted.map(Converted::context).unwrap_or_default();
    let launch = Launch {
        session_id: session.id.clone(),
        has_history: session.usage.output_tokens > 0,
        directory,
        checkout: Checkout {
            root: project.root().to_owned(),
            repository: project.repository().to_owned(),
            is_trusted: Settings::load(project)?.trusted,
        },
        state_folder: sessions.state_folder(&session.id),
        scratch_folder: sessions.launch_folder(&session.id),
        instructions: session
            .definition
            .as_ref()
            .map(|snapshot| snapshot.definition.instructions.clone() + &context),
        model: effective.model.clone(),
        reasoning: effective.reasoning,
        max_iterations: effective.max_iterations,
        tools: offer.tools,
        own_tools: own_tools.iter().map(|tool| tool.spec()).collect(),
        skills: offer.skills,
        mcp_servers: offer.mcp_servers,
    };
    let unread = [Resource::Skill, Resource::McpServer]
        .into_iter()
        .flat_map(|kind| catalog.failures(kind));
    let has_chosen_model = session.grant.requested.model.is_some();
    let notices = (converted.into_iter())
        .flat_map(|it| it.notices(has_chosen_model))
        .chain(unread.map(|failure| format!("Left out: {failure}")))
        .chain(offer.notices)
        .chain(worktree.and_then(|it| it.missing_code_notice()));
    // They are said once, at the launch that settles what the session has.
    let notices = notices.filter(|_| session.offered.is_none());
    let changed = changed.iter().map(|McpServer { name, .. }| {
        format!(
            "The MCP server `{name}` was not started: its configuration has changed. New sessions get it."
        )
    });
    Ok(Prepared {
        launch,
        own_tools,
        notices: notices.chain(changed).collect(),
    })
}

/// The servers that every launch in the session's line has had: those that are as they were, and those that
/// are not. An agent that can edit a server's command must not get it run by a follow-up or a Worker.
fn servers_every_launch_had(
    project: &Project,
    session: &Session,
    configured: &[McpServer],
) -> Result<(Vec<McpServer>, Vec<McpServer>)> {
    let launches: Vec<_> = Sessions::new(project)
        .with_ancestors(session)?
        .into_iter()
        .filter_map(|it| it.offered)
        .collect();
    Ok((configured.iter())
        .filter(|server| {
            launches
                .iter()
                .all(|offered| offered.mcp_servers.contains(&server.name))
        })
        .cloned()
        .partition(|server| {
            launches
                .iter()
                .all(|offered| offered.mcp_digests.contains(&server.digest()))
        }))
}
