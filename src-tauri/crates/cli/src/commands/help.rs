//! Groups the commands in `--help` by job, with the daily ones first. clap itself gives one flat list.

use clap::error::{ContextKind, ContextValue};
use clap::{Command, CommandFactory, FromArgMatches};

use super::Cli;

/// A heading, and the commands under it.
type Group = (&'static str, &'static [&'static str]);

const TOP_LEVEL: &[Group] = &[
    (
        "Every day",
        &["status", "agents", "sync", "profiles", "undo"],
    ),
    (
        "Get more agents",
        &["collections", "install", "upgrade", "uninstall"],
    ),
    (
        "Run agents",
        &["run", "sessions", "workflows", "runs", "kinds"],
    ),
    (
        "Set up",
        &[
            "doctor",
            "settings",
            "model",
            "index",
            "catalog",
            "projects",
            "mcp",
            "completions",
        ],
    ),
];

const AGENTS: &[Group] = &[
    ("See", &["list", "search", "explain", "usage"]),
    ("Switch", &["disable", "enable"]),
    ("Check", &["validate", "fix"]),
    (
        "Edit",
        &[
            "set",
            "rename",
            "duplicate",
            "delete",
            "move",
            "create",
            "update",
            "history",
            "restore",
        ],
    ),
    ("Convert", &["export", "import", "refresh"]),
];

const FIRST_STEPS: &str = "Examples:
  rolecall status                     What you have here, and what it costs
  rolecall agents list                Your agents, and which tools load them
  rolecall agents disable reviewer    Switch one off for this project";

/// Reads the process's arguments.
pub fn parse() -> Result<Cli, clap::Error> {
    Cli::from_arg_matches(&command().try_get_matches().map_err(suggest_agents)?)
}

/// For `rolecall list`, clap would suggest `install`, which only looks alike.
fn suggest_agents(mut refusal: clap::Error) -> clap::Error {
    let Some(ContextValue::String(typed)) = refusal.get(ContextKind::InvalidSubcommand) else {
        return refusal;
    };
    let is_first_word = std::env::args_os().nth(1).is_some_and(|it| it == **typed);
    let mut of_agents = AGENTS.iter().flat_map(|(_, names)| *names);
    if is_first_word && of_agents.any(|name| name == typed) {
        let tip = format!("did you mean `rolecall agents {typed}`?");
        refusal.remove(ContextKind::SuggestedSubcommand);
        refusal.remove(ContextKind::Usage);
        refusal.insert(
            ContextKind::Suggested,
            ContextValue::StyledStrs(vec![tip.into()]),
        );
    }
    refusal
}

fn command() -> Command {
    grouped(Cli::command(), TOP_LEVEL)
        .mut_subcommand("agents", |agents| grouped(agents, AGENTS))
        .after_help(FIRST_STEPS)
}

fn grouped(command: Command, groups: &[Group]) -> Command {
    let header = command.get_styles().get_header();
    let literal = command.get_styles().get_literal();
    let names = groups.iter().flat_map(|(_, names)| *names);
    let width = names.map(|name| name.len()).max().unwrap_or(0);

    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (heading, names) in groups {
        template += &format!("\n{header}{heading}:{header:#}\n");
        for name in *names {
            let about = command.find_subcommand(name).and_then(Command::get_about);
            let about = about.map(ToString::to_string).unwrap_or_default();
            template += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
    }
    template += &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(command: &Command) -> impl Iterator<Item = &Command> {
        command.get_subcommands().filter(|it| !it.is_hide_set())
    }

    /// Each command that can be run, with the words that lead to it.
    fn leaves<'a>(path: String, command: &'a Command) -> Vec<(String, &'a Command)> {
        if !command.has_subcommands() {
            return vec![(path, command)];
        }
        let below = |it: &'a Command| leaves(format!("{path} {}", it.get_name()), it);
        shown(command).flat_map(below).collect()
    }

    #[test]
    fn every_command_is_in_one_group() {
        let top = command();
        let agents = top.find_subcommand("agents").unwrap();
        for (command, groups) in [(&top, TOP_LEVEL), (agents, AGENTS)] {
            let mut declared: Vec<&str> = shown(command).map(Command::get_name).collect();
            let mut listed: Vec<&str> = groups.iter().flat_map(|it| it.1).copied().collect();
            declared.sort_unstable();
            listed.sort_unstable();
            assert_eq!(listed, declared);
        }
    }

    #[test]
    fn every_command_has_an_example_that_parses() {
        let top = command();
        let mut faults = Vec::new();
        for (path, leaf) in leaves("rolecall".into(), &top) {
            let help = leaf.get_after_help().map(ToString::to_string);
            let help = help.unwrap_or_default();
            // A remark follows its example after a wide gap.
            let lines = help.lines().filter_map(|it| it.trim().split("  ").next());
            let examples: Vec<&str> = lines.filter(|it| it.starts_with("rolecall ")).collect();
            if !examples.iter().any(|example| example.starts_with(&path)) {
                faults.push(format!("{path} has no example"));
            }
            for example in examples {
                if let Err(refusal) = command().try_get_matches_from(shlex::split(example).unwrap())
                {
                    faults.push(format!("{example}: {refusal}"));
                }
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}
