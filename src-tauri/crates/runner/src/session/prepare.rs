//! Builds a launch from a session's snapshot and grant, and from nothing that the definition's file says today.

use std::sync::Arc;

use rolecall_formats::authority::Runtime;
use rolecall_formats::semantics::Resource;
use rolecall_library::sessions::Session;
use rolecall_library::{Project, Result};

use super::workers::Workers;
use crate::offer::{Available, Offer};
use crate::runtime::Launch;
use crate::tools::{self, AgentTool};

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
    let effective = &session.grant.effective;
    let directory = project.settle_directory(&session.id)?;
    let mut own_tools = tools::own_tools(project, session, workers)?;
    let catalog = project.catalog()?;
    // A server configured or trusted since must not reach an older session through a Worker.
    let launched: Vec<_> =
        project.line_of(session)?.into_iter().filter_map(|session| session.offered).collect();
    let mut mcp_servers = catalog.mcp_servers().to_vec();
    mcp_servers.retain(|server| launched.iter().all(|offered| offered.mcp_servers.contains(&server.name)));
    let available = Available {
        runtime,
        own_tools: own_tools.iter().map(|tool| tool.spec().name).collect(),
        skills: catalog.skills(),
        mcp_servers: &mcp_servers,
        trusted: project.settings()?.trusted,
    };
    let offer = Offer::new(effective, available, session.offered.as_ref());
    project.settle_offer(&session.id, runtime, &offer.names())?;
    own_tools.retain(|tool| offer.tools.allows(&tool.spec().name));

    let launch = Launch {
        session_id: session.id.clone(),
        directory,
        state_folder: project.session_folder(&session.id),
        scratch_folder: project.launch_folder(&session.id),
        instructions: session.definition.as_ref().map(|snapshot| snapshot.definition.instructions.clone()),
        model: effective.model.clone(),
        reasoning: effective.reasoning,
        max_iterations: effective.max_iterations,
        tools: offer.tools,
        own_tools: own_tools.iter().map(|tool| tool.spec()).collect(),
        skills: offer.skills,
        mcp_servers: offer.mcp_servers,
    };
    let unread = [Resource::Skill, Resource::McpServer].into_iter().flat_map(|kind| catalog.failures(kind));
    let notices = unread.map(|failure| format!("Left out: {failure}")).chain(offer.notices);
    // They are said once, at the launch that settles what the session has.
    let notices = notices.filter(|_| session.offered.is_none()).collect();
    Ok(Prepared { launch, own_tools, notices })
}
