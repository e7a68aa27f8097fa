//! The commands that read and edit Rolecall's own agents.

use super::{Growth, LARGEST, in_turn, sizes};
use crate::generate::Agent;
use crate::measure::Contender;
use crate::search::{self, NEED, QUERY};
use crate::{AGENTS_FOLDER, Bench, Result, search_model};

pub fn run(bench: &Bench) -> Result<()> {
    let method = "Whole processes, in a project of Rolecall's own agents.";
    let growth = Growth::new(
        "Growth: the library",
        method,
        sizes(bench, LARGEST),
        |size| bench.library(size),
    )?;

    let name = Agent::new(0).name;
    for (command, values) in [
        ("agents list", ""),
        ("agents list --all --json", ""),
        ("agents search", QUERY),
        ("agents explain", &name),
        ("agents validate", ""),
        ("agents fix --dry-run", ""),
        ("agents export --dry-run --allow-wider --to claude-code", ""),
        ("agents enable", &name),
        ("sessions create --agent", &name),
    ] {
        let line = format!("{command} {values}");
        growth.commands(&format!("`{command}`"), &[line.trim_end()])?;
    }
    growth.commands(
        "`agents duplicate`, then `delete`",
        &[
            &format!("agents duplicate {name} copy --scope=user"),
            "agents delete copy --scope=user",
        ],
    )?;
    growth.row("`agents search` after an edit", |library| {
        let file = library.path(&format!("{AGENTS_FOLDER}/{name}.md"));
        let mut endings = ["One more line.\n", ""].into_iter().cycle();
        in_turn(library, &[&format!("agents search {QUERY}")]).after(move || {
            let text = Agent::new(0).markdown() + endings.next().unwrap_or_default();
            Ok(std::fs::write(&file, text)?)
        })
    })?;
    growth.row("first `index`", search::first_index)?;

    let Some(model) = search_model() else {
        return Ok(());
    };
    for library in &growth.projects {
        search::with_model(library, &model, &["index"]).output()?;
    }
    for (label, query) in [
        ("`agents search` with the model", QUERY),
        ("the same, for a sentence", NEED),
    ] {
        growth.row(label, |library| {
            let arguments = ["agents", "search", query];
            Contender::process(search::with_model(library, &model, &arguments))
        })?;
    }
    Ok(())
}
