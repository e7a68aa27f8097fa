//! What Rolecall adds to a session, and how fast it answers other agents.

use rolecall_tests::harness::Harness;
use rolecall_tests::mcp::McpClient;
use rolecall_tests::model::ModelServer;
use rolecall_tests::{Sandbox, agent};
use serde_json::json;

use crate::measure::{Contender, Timing, for_at_least, side_by_side};
use crate::report::{self, Table};
use crate::search::QUERY;
use crate::{AGENTS_FOLDER, Bench, Result, generate, ripgrep};

const TASK: &str = "Say that you are done";

/// Pi's own one-shot mode, with the isolation and the tools that the session has.
const BARE_PI: &str = "--mode json -ne -ns -np -nc -na --tools read,grep --system-prompt role.md";

pub fn run(bench: &Bench) -> Result<()> {
    let method = "One turn against a scripted model that answers at once, as whole processes: `rolecall run` \
                  beside `pi --mode json` with the same instructions, tools and isolation.";
    let table = Table::new(
        "Running a session",
        method,
        &["Agents", "`rolecall run`", "Bare Pi", "Ratio", "Target"],
    );
    for size in bench.sizes(&[100, 1_000]) {
        let (server, mut sandbox) = (ModelServer::replying([]), Sandbox::new());
        Harness::Pi.install(&mut sandbox, &server);
        generate::write(
            &sandbox.path(AGENTS_FOLDER),
            size,
            generate::Agent::markdown,
        )?;
        sandbox.write(
            &format!("{AGENTS_FOLDER}/subject.md"),
            agent("subject", "Is timed", "tools: read, grep"),
        );
        sandbox.write("role.md", "You are subject.");
        let mut bare = sandbox.program(sandbox.path("~/bin/pi"));
        bare.args(BARE_PI.split(' ')).arg(TASK);
        let ours = sandbox.command(&["run", "subject", TASK]);
        row(
            &table,
            size,
            for_at_least(15, [ours, bare].map(Contender::process))?,
            1.1,
        );
    }
    Ok(())
}

pub fn mcp(bench: &Bench) -> Result<()> {
    let method = format!(
        "One `agent_definitions_search` for `{QUERY}` through the official SDK's client, to a `rolecall mcp` \
         that is already running without the model, beside `rg -uu -il` for one word."
    );
    let table = Table::new(
        "Search over MCP",
        &method,
        &["Agents", "Round trip", "`rg`", "Ratio", "Target"],
    );
    for size in bench.sizes(&[10_000]) {
        let library = bench.library(size)?;
        let mut client = McpClient::connect(&library);
        let search = Contender::call(|| {
            let result = client.call(json!({"action": "agent_definitions_search", "query": QUERY}));
            let first = &result["structuredContent"]["definitions"][0];
            if first.is_object() {
                Ok(())
            } else {
                Err(format!("the search found nothing: {result}").into())
            }
        });
        row(
            &table,
            size,
            side_by_side([search, Contender::process(ripgrep(&library)?)])?,
            1.0 / 3.0,
        );
    }
    Ok(())
}

fn row(table: &Table, size: usize, [ours, baseline]: [Timing; 2], most: f64) {
    let ratio = ours.ratio(&baseline);
    table.row(&[
        &report::count(size),
        &report::time(ours.median()),
        &report::time(baseline.median()),
        &report::ratio(ratio),
        &report::target(&report::ratio(most), ratio <= most),
    ]);
}
