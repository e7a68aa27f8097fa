//! The commands that fetch a collection, and install its agents.

use std::rc::Rc;

use rolecall_tests::Sandbox;

use super::{Growth, in_turn, sizes};
use crate::collections::repository_of;
use crate::generate::Agent;
use crate::search::QUERY;
use crate::{Bench, Result, remove_and_settle};

/// A collection may hold 256 MiB of text, which is little more than this many generated agents.
const LARGEST: usize = 30_000;

pub fn run(bench: &Bench) -> Result<()> {
    let method = "Whole processes, with a local repository as the collection. The largest is near the limit on a \
                  collection's size.";
    let sizes = sizes(bench, LARGEST);
    let growth = Growth::new("Growth: collections", method, sizes, |size| {
        let project = Sandbox::new();
        // Beside the project, so that `add` can be the same command for every size.
        std::fs::rename(repository_of(size)?.project(), upstream(&project))?;
        Ok(Rc::new(project))
    })?;

    growth.row("`collections add`", |project| {
        let add = format!(
            "collections add file://{} --name bench",
            upstream(project).display()
        );
        let stored = || [project.data(), project.path("~/.cache")];
        in_turn(project, &[&add]).after(move || remove_and_settle(project, stored()))
    })?;
    for command in ["collections list", "collections update"] {
        growth.commands(&format!("`{command}`"), &[command])?;
    }
    growth.commands(
        "`agents search collection:all`",
        &[&format!("agents search collection:all {QUERY}")],
    )?;

    let name = Agent::new(0).name;
    let install = format!("install bench/{name} --to claude-code");
    growth.commands(
        "`install`, then `uninstall`",
        &[&install, &format!("uninstall {name}")],
    )?;
    for project in &growth.projects {
        project.ok(&Vec::from_iter(install.split(' ')));
    }
    growth.commands("`upgrade`, with nothing new", &["upgrade"])
}

fn upstream(project: &Sandbox) -> std::path::PathBuf {
    project.root().join("upstream")
}
