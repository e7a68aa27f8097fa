//! Fills a world with what each tool reads: nested folders, namesakes, broken files, plugins and switches.

use std::fs;
use std::path::Path;

use rolecall_formats::digest;
use rolecall_tests::{Sandbox, agent};
use serde_json::{Map, Value, json};

use super::offer::Tool;
use super::world::{FOLDERS, NAMES, World};

/// The home folder, and each folder of the repository.
fn places() -> impl Iterator<Item = &'static str> {
    ["~/"].into_iter().chain(FOLDERS)
}

/// Writes one Markdown agent, which is sometimes broken or oddly named. Returns its text.
pub fn markdown(world: &mut World, folder: &str, name: &str, extras: &[&str]) -> String {
    let (description, extra) = (world.description(), world.pick(extras));
    let text = match world.below(14) {
        0 => "Only some notes, with no header.\n".to_owned(),
        1 => format!("---\nname: {name}\n---\nIt lacks a description.\n"),
        2 => agent(name, &description, extra).replace('\n', "\r\n"),
        _ => agent(name, &description, extra),
    };
    let file = match world.below(14) {
        0 => format!("{name}.MD"),
        1 => format!("{name}.txt"),
        2 => format!("_{name}.md"),
        3 | 4 => format!("team/{name}.md"),
        5 => format!("old-{name}.md"),
        _ => format!("{name}.md"),
    };
    world.write(&format!("{folder}/{file}"), &text);
    text
}

pub fn claude_code(world: &mut World) {
    const EXTRAS: &[&str] = &[
        "",
        "",
        "tools: Read, Grep",
        "disallowedTools: Bash",
        "model: haiku",
        "tools: [Grep]\nmemory: user",
    ];

    for place in places() {
        for name in world.names(&["Plan"]) {
            for _ in 0..world.pick(&[1, 1, 1, 2]) {
                markdown(world, &format!("{place}.claude/agents"), name, EXTRAS);
            }
        }
    }
    let mut ids = claude_plugins(world, EXTRAS);
    world.write(
        "~/.claude/skills/kit/.claude-plugin/plugin.json",
        json!({"name": "kit"}),
    );
    markdown(world, "~/.claude/skills/kit/agents", "auditor", EXTRAS);
    ids.push("kit@skills-dir".to_owned());

    for place in places() {
        let files: &[_] = if place == "~/" {
            &["settings.json"]
        } else {
            &["settings.json", "settings.local.json"]
        };
        for file in files {
            let mut enabled = Map::new();
            for id in &ids {
                if world.one_in(if place == "~/" { 1 } else { 5 }) {
                    enabled.insert(id.clone(), (!world.one_in(4)).into());
                }
            }
            let name = world.pick(
                &[
                    &NAMES[..],
                    &["Explore", "plugin0:auditor", "plugin1:builder"],
                ]
                .concat(),
            );
            let deny = [format!("{}({name})", world.pick(&["Agent", "Task"]))];
            let settings = json!({"enabledPlugins": enabled, "permissions": {"deny": deny}});
            world.write(&format!("{place}.claude/{file}"), settings);
        }
    }
}

/// Installs plugins from a fetched marketplace and from a folder. Returns their IDs.
fn claude_plugins(world: &mut World, extras: &[&str]) -> Vec<String> {
    const TIME: &str = "2026-01-01T00:00:00Z";

    let (mut installed, mut known) = (Map::new(), Map::new());
    for (market, location, numbers) in [
        ("remote", "~/.claude/plugins/marketplaces/remote", 0..4),
        ("local", "~/market", 4..6),
    ] {
        let mut offers = Vec::new();
        for name in numbers.map(|number| format!("plugin{number}")) {
            let cached = format!("~/.claude/plugins/cache/{market}/{name}/1.0.0");
            claude_plugin(world, &cached, &name, extras);
            claude_plugin(world, &format!("{location}/{name}"), &name, extras);
            if !world.one_in(8) {
                offers.push(json!({"name": name, "source": format!("./{name}")}));
            }
            let mut installation = json!({
                "scope": "user", "installPath": world.sandbox.path(&cached), "version": "1.0.0",
                "installedAt": TIME, "lastUpdated": TIME,
            });
            if world.one_in(4) {
                installation["scope"] = "project".into();
                installation["projectPath"] = json!(world.sandbox.project());
            }
            installed.insert(format!("{name}@{market}"), json!([installation]));
        }
        let catalog = json!({"name": market, "owner": {"name": "Someone"}, "plugins": offers});
        world.write(
            &format!("{location}/.claude-plugin/marketplace.json"),
            catalog,
        );
        let location = world.sandbox.path(location);
        let source = match market {
            "local" => json!({"source": "directory", "path": location}),
            _ => json!({"source": "github", "repo": "example/remote"}),
        };
        known.insert(
            market.into(),
            json!({"source": source, "installLocation": location, "lastUpdated": TIME}),
        );
    }
    world.write("~/.claude/plugins/known_marketplaces.json", json!(known));
    world.write(
        "~/.claude/plugins/installed_plugins.json",
        json!({"version": 2, "plugins": installed}),
    );
    installed.keys().cloned().collect()
}

fn claude_plugin(world: &mut World, folder: &str, name: &str, extras: &[&str]) {
    for agent in world.names(&[]) {
        markdown(world, &format!("{folder}/agents"), agent, extras);
    }
    let description = world.description();
    world.write(
        &format!("{folder}/custom/own.md"),
        agent("custom", &description, ""),
    );
    let manifest = match world.below(9) {
        0 => return,
        1 => "{ not JSON".to_owned(),
        2 => json!({"name": format!("{name}-renamed")}).to_string(),
        3 => json!({"name": name, "agents": ["./custom/own.md"]}).to_string(),
        _ => json!({"name": name}).to_string(),
    };
    world.write(&format!("{folder}/.claude-plugin/plugin.json"), manifest);
}

pub fn role(name: &str, description: &str) -> String {
    format!(
        "name = \"{name}\"\ndescription = \"{description}\"\ndeveloper_instructions = \"Do the work.\"\n"
    )
}

pub fn codex(world: &mut World) {
    const EXTRAS: &[&str] = &[
        "",
        "",
        "",
        "model = \"gpt-5.5\"",
        "model_reasoning_effort = \"high\"",
        "= not TOML",
        "colour = \"blue\"",
    ];

    let mut user_settings = world.sandbox.read("~/.codex/config.toml");
    for place in places() {
        for name in world.names(&["worker"]) {
            let text = role(name, &world.description()) + world.pick(EXTRAS);
            let file = world.pick(&[
                "@.toml",
                "@.toml",
                "team/@.toml",
                "other-@.toml",
                "@.TOML",
                "@.md",
            ]);
            world.write(
                &format!("{place}.codex/agents/{}", file.replace('@', name)),
                text,
            );
        }
        let entry = format!(
            "\n[agents.declared]\ndescription = \"{}\"\n",
            world.description()
        );
        let switch = if world.one_in(8) {
            "\n[agents]\nenabled = false"
        } else {
            ""
        };
        let entry = format!("{switch}{entry}");
        match place {
            _ if world.one_in(2) => {}
            "~/" => user_settings += &entry,
            _ => _ = world.write(&format!("{place}.codex/config.toml"), entry),
        }
    }
    for (folder, rarity) in [(FOLDERS[0], 1), (FOLDERS[1], 3), (FOLDERS[2], 3)] {
        if world.one_in(rarity) {
            let path = world
                .sandbox
                .path(folder)
                .components()
                .collect::<std::path::PathBuf>();
            let level = world.pick(&["trusted", "trusted", "trusted", "untrusted"]);
            user_settings += &format!(
                "\n[projects.'{}']\ntrust_level = \"{level}\"\n",
                path.display()
            );
        }
    }
    world.write("~/.codex/config.toml", user_settings);
}

pub fn gemini_cli(world: &mut World) {
    const EXTRAS: &[&str] = &["", "", "", "tools: [read_file]", "colour: blue"];

    let mut acknowledged = Map::new();
    for place in places() {
        for name in world.names(&["generalist"]) {
            let text = markdown(world, &format!("{place}.gemini/agents"), name, EXTRAS);
            if place == world.working && !world.one_in(5) {
                let accepted = if world.one_in(5) {
                    "an earlier text"
                } else {
                    &text
                };
                acknowledged.insert(name.into(), digest::of_bytes(accepted).into());
            }
        }
    }
    let working = world.working_folder().display().to_string();
    world.write(
        "~/.gemini/acknowledgments/agents.json",
        json!({working: acknowledged}),
    );
    for place in FOLDERS {
        let name = world.pick(&[&NAMES[..], &["cli_help"]].concat());
        let settings = json!({"agents": {"overrides": {name: {"enabled": false}}}});
        world.write(&format!("{place}.gemini/settings.json"), settings);
    }
    extensions(world, "gemini", EXTRAS);
}

pub fn qwen_code(world: &mut World) {
    for place in places() {
        for name in world.names(&["Explore"]) {
            markdown(
                world,
                &format!("{place}.qwen/agents"),
                name,
                &["", "tools: [read_file]"],
            );
        }
    }
    extensions(world, "qwen", &[""]);
}

/// `tool` is the first word of the names of its folder and files.
fn extensions(world: &mut World, tool: &str, extras: &[&str]) {
    let mut enablement = Map::new();
    for (name, agents) in [
        ("first", ["auditor", "helper"]),
        ("second", ["builder", "mender"]),
        ("third", ["checker", "noter"]),
    ] {
        let mut folder = format!("~/.{tool}/extensions/{name}");
        if world.one_in(3) {
            let linked = format!("~/sources/{name}");
            let installation = json!({"type": "link", "source": world.sandbox.path(&linked)});
            world.write(
                &format!("{folder}/.{tool}-extension-install.json"),
                installation,
            );
            folder = linked;
        }
        world.write(
            &format!("{folder}/{tool}-extension.json"),
            json!({"name": name, "version": "1.0.0"}),
        );
        for agent in agents {
            markdown(world, &format!("{folder}/agents"), agent, extras);
        }
        let mut rules = Vec::new();
        for _ in 0..world.below(3) {
            let (sign, folder) = (world.pick(&["!", "!", ""]), world.pick(&FOLDERS));
            rules.push(format!(
                "{sign}{}/{folder}*",
                world.sandbox.project().display()
            ));
        }
        enablement.insert(name.into(), json!({"overrides": rules}));
    }
    world.write(
        &format!("~/.{tool}/extensions/extension-enablement.json"),
        json!(enablement),
    );
}

pub fn opencode(world: &mut World) {
    layered(world, "opencode");
}

pub fn kilo_code(world: &mut World) {
    layered(world, "kilo");
}

fn layered(world: &mut World, tool: &str) {
    const EXTRAS: &[&str] = &[
        "",
        "",
        "mode: subagent",
        "mode: primary",
        "hidden: true",
        "disable: true",
        "disable: false",
    ];

    let global = format!("~/.config/{tool}");
    let mut configurations = vec![
        format!("{global}/config.json"),
        format!("{global}/{tool}.json"),
    ];
    let mut folders = vec![global];
    for place in FOLDERS {
        folders.push(format!("{place}.{tool}"));
        configurations.extend([
            format!("{place}{tool}.json"),
            format!("{place}.{tool}/{tool}.jsonc"),
        ]);
    }
    for folder in folders {
        for name in world.names(&["explore"]) {
            let agents = world.pick(&["agents", "agents", "agents", "agent"]);
            markdown(world, &format!("{folder}/{agents}"), name, EXTRAS);
        }
    }
    for path in configurations {
        let mut entries = Map::new();
        for _ in 0..world.below(3) {
            let name = world.pick(&[&NAMES[..], &["general", "plan", "entry"]].concat());
            entries.insert(name.into(), entry(world));
        }
        let mut settings = json!({"agent": entries});
        if world.one_in(6) {
            settings["permission"] = json!({"task": {world.pick(&NAMES): "deny"}});
        }
        world.write(&path, settings);
    }
}

fn entry(world: &mut World) -> Value {
    match world.below(5) {
        0 => json!({"disable": true}),
        1 => json!({"model": "scripted/m"}),
        2 => json!({"mode": "all"}),
        _ => json!({"description": world.description(), "prompt": "Do the work."}),
    }
}

/// Copies `tool`'s files of the public corpus into `folder`, side by side.
pub fn add_public_agents(sandbox: &Sandbox, shared: &Path, tool: Tool, folder: &str) {
    let files = walkdir::WalkDir::new(shared.join("corpus").join(tool.name())).sort_by_file_name();
    let files = files
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    for (number, file) in files.enumerate() {
        let path = format!("{folder}/{number}-{}", file.file_name().display());
        let written = sandbox.write(&path, fs::read(file.path()).unwrap());
        // OpenCode does not start at all while one file has a value of the wrong type.
        let verdict = || {
            sandbox
                .json(&["agents", "validate", &written.to_string_lossy()])
                .stdout
        };
        if tool == Tool::Opencode && verdict().contains("refused-by-tool") {
            fs::remove_file(written).unwrap();
        }
    }
}
