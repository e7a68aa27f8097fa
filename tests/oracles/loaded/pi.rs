//! Pi tells its model of agents when the model asks `pi-subagents` for a list.

use std::collections::BTreeMap;

use rolecall_tests::harness::{Harness, tools_folder};
use rolecall_tests::model::{ModelServer, Reply};
use serde_json::{Value, json};

use super::tools::markdown;
use super::world::{FOLDERS, NAMES, World, mark_in};
use super::{listed, seeds};
use crate::succeed;

#[test]
fn pi_offers_what_is_listed() {
    for seed in seeds(2) {
        let mut world = World::new(seed);
        let server = ModelServer::start(|request| match request.step {
            0 => Reply::call("subagent", json!({"action": "list"})),
            _ => Reply::text("Done."),
        });
        Harness::Pi.install(&mut world.sandbox, &server);
        generate(&mut world);
        let rows = listed(&world.sandbox, &world.working_folder(), "pi");

        let mut command = world.sandbox.program(world.sandbox.path("~/bin/pi"));
        command.args(["--model", Harness::Pi.model(), "-p", "go"]);
        succeed(command.current_dir(world.working_folder()));
        let list = server.last_request().results.remove(0).text;
        let offered = list.lines().filter_map(|line| {
            let (name, rest) = line.strip_prefix("- ")?.split_once(" (")?;
            Some((name, mark_in(rest)))
        });
        let text = |value| Value::as_str(value).unwrap();
        let ours = rows
            .iter()
            .map(|row| (text(&row["name"]), mark_in(text(&row["description"]))));
        assert_eq!(
            BTreeMap::from_iter(ours),
            BTreeMap::from_iter(offered),
            "seed {seed}: {list}\n{}",
            world.describe()
        );
    }
}

fn generate(world: &mut World) {
    const EXTRAS: &[&str] = &["", "", "tools: read", "package: team"];

    let mut folders = vec!["~/.pi/agent/agents".to_owned(), "~/kit/crew".to_owned()];
    for folder in FOLDERS {
        if world.one_in(3) {
            continue;
        }
        folders.push(format!("{folder}.pi/agents"));
        if world.one_in(2) {
            let overrides = json!({world.pick(&NAMES): {"disabled": true}});
            world.write(
                &format!("{folder}.pi/settings.json"),
                json!({"subagents": {"agentOverrides": overrides}}),
            );
        }
    }
    for folder in folders {
        for name in world.names(&["scout"]) {
            markdown(world, &folder, name, EXTRAS);
        }
    }
    world.write(
        "~/kit/package.json",
        json!({"name": "kit", "pi": {"extensions": [], "subagents": {"agents": ["./crew"]}}}),
    );
    let packages = [
        tools_folder().join("node_modules/pi-subagents"),
        world.sandbox.path("~/kit"),
    ];
    world.write("~/.pi/agent/settings.json", json!({"packages": packages}));
    let (project, is_trusted) = (
        world.sandbox.project().display().to_string(),
        !world.one_in(3),
    );
    world.write("~/.pi/agent/trust.json", json!({project: is_trusted}));
}
