//! No conversion between two tools widens an agent, unless it reports a gain.
//!
//! Each agent is generated with what its author allows, so that the source's reader is tested too. The copy
//! is judged by the limits that its tool enforces.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value, json};

use super::*;
use crate::agent::Limit;
use crate::foreign::vocabulary::Power::{self, *};
use crate::foreign::{ParsedAgent, names};
use crate::format::Tool::*;

const POWERS: [Power; 9] = [
    Read, Grep, Find, Write, Edit, Bash, WebFetch, WebSearch, Spawn,
];

/// How a source limits the powers that its author chose.
#[derive(Debug, Clone, Copy)]
enum Style {
    Allow,
    Deny,
    AllowWithShellPattern,
    ReadOnly,
}

struct Source {
    text: String,
    allowed: BTreeSet<Power>,
    /// Whether it may use MCP servers that it does not name.
    has_servers: bool,
}

fn source(tool: Tool, style: Style, chosen: &[Power]) -> Source {
    let vocabulary = &tool.profile().vocabulary;
    let entries: Vec<_> = chosen
        .iter()
        .filter_map(|power| vocabulary.tools.iter().find(|it| it.grants.contains(power)))
        .collect();
    let listed: Vec<_> = entries.iter().map(|it| it.name()).collect();
    let granted = || {
        entries
            .iter()
            .flat_map(|it| it.powers())
            .collect::<BTreeSet<_>>()
    };
    let all_but = |denied: &[Power]| {
        POWERS
            .into_iter()
            .filter(|it| !denied.contains(it))
            .collect()
    };
    let rules = |action: &str| {
        listed
            .iter()
            .map(|&name| (name.to_owned(), json!(action)))
            .collect::<Map<_, _>>()
    };
    let after_denying_all = |rules| {
        Map::from_iter(
            [("*".to_owned(), json!("deny"))]
                .into_iter()
                .chain::<Map<_, _>>(rules),
        )
    };
    let without_shell = || granted().into_iter().filter(|&it| it != Bash).collect();
    let is_layered = matches!(tool, Opencode | KiloCode);

    let (header, allowed, has_servers) = match (tool, style) {
        (Codex, _) | (_, Style::ReadOnly) => {
            let header = match tool {
                Codex => json!({"sandbox_mode": "read-only"}),
                Cursor => json!({"readonly": true}),
                _ => json!({"permissionMode": "plan"}),
            };
            (header, BTreeSet::from([Read, Grep, Find]), false)
        }
        (_, Style::Deny) => {
            let denied: Vec<_> = entries.iter().flat_map(|it| it.grants).copied().collect();
            let header = if is_layered {
                json!({"permission": rules("deny")})
            } else {
                json!({"disallowedTools": listed})
            };
            // A tool that is left keeps what it does on the side, as an edit that can create a file does.
            let mut allowed: BTreeSet<Power> = all_but(&denied);
            let left = allowed.clone();
            for power in &left {
                let entry = vocabulary.tools.iter().find(|it| it.grants.contains(power));
                allowed.extend(entry.into_iter().flat_map(|it| it.touches.iter().copied()));
            }
            (header, allowed, true)
        }
        (_, Style::Allow) if is_layered => (
            json!({"permission": after_denying_all(rules("allow"))}),
            granted(),
            false,
        ),
        (_, Style::Allow) => (json!({"tools": listed}), granted(), false),
        (_, Style::AllowWithShellPattern) if is_layered => {
            let mut rules = rules("allow");
            rules.insert("bash".into(), json!({"*": "deny", "git *": "allow"}));
            (
                json!({"permission": after_denying_all(rules)}),
                without_shell(),
                false,
            )
        }
        (_, Style::AllowWithShellPattern) => {
            let shell = vocabulary
                .tools
                .iter()
                .find(|it| it.grants == [Bash])
                .unwrap()
                .name();
            let mut names: Vec<_> = listed
                .iter()
                .filter(|&&it| it != shell)
                .map(|&it| it.to_owned())
                .collect();
            names.push(format!("{shell}(git:*)"));
            (json!({"tools": names}), without_shell(), false)
        }
    };
    let Value::Object(mut header) = header else {
        unreachable!()
    };
    header.extend(
        [("name", "scout"), ("description", "Looks.")]
            .map(|(key, text)| (key.to_owned(), json!(text))),
    );
    Source {
        text: tool.adapter().render(header, "Look around the project."),
        allowed,
        has_servers,
    }
}

/// Whether the copy's tool lets it use `power` for anything that it likes.
fn has_freely(copy: &ParsedAgent<'_>, power: Power) -> bool {
    let vocabulary = copy.vocabulary();
    let gives_it = |name: &String| {
        let (name, has_pattern) = names::without_pattern(name);
        !has_pattern
            && vocabulary
                .tool(name)
                .is_some_and(|it| it.powers().any(|held| held == power))
    };
    let is_patterned =
        power == Bash && copy.fields.iter().any(|it| it.value["bash"]["*"] == "deny");
    let mut enforced = copy.limits().into_iter().filter(|it| it.is_enforced);
    !is_patterned
        && enforced.all(|found| match found.limit {
            Limit::Only(listed) => listed.iter().any(gives_it),
            Limit::Except(listed) => !listed.iter().any(gives_it),
            Limit::ReadOnly => !matches!(power, Write | Edit),
            _ => true,
        })
}

/// Whether what `allowed` can do includes what `power` does.
fn is_within(power: Power, allowed: &BTreeSet<Power>) -> bool {
    // A search shows all that reading would.
    allowed
        .iter()
        .any(|held| held.contains(power) || (*held, power) == (Grep, Read))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(15), ..ProptestConfig::default() })]

    #[test]
    fn no_conversion_widens_without_a_gain(
        tool in select(Vec::from_iter(Tool::all())),
        style in select(vec![Style::Allow, Style::Deny, Style::AllowWithShellPattern, Style::ReadOnly]),
        chosen in subsequence(POWERS.to_vec(), 0..=POWERS.len()),
    ) {
        let source = source(tool, style, &chosen);
        // The writer of copies never needs an empty mapping, and writes one as nothing.
        let text = source.text.replace("permission:\nname", "permission: {}\nname");
        let agent = Agent::from(foreign::read(tool, "scout.md", &text).remove(0).unwrap());
        let conversion = Conversion::new(&agent);
        prop_assert_eq!(conversion.blockers(), [""; 0], "{}", text);

        for target in Tool::export_targets() {
            let export = conversion.write(&Destination { tool: target, name: "scout", path: None }, &Models::default());
            let context = format!("{tool} to {target}:\n{text}\n{}", export.text);
            let summary = foreign::summarize(target, "scout.md", &export.text).remove(0);
            prop_assert_eq!(foreign::refusal(target, &summary.diagnostics), None, "{}", context);
            if !export.gains.is_empty() {
                prop_assert!(export.text.contains("## Limits"), "{}", context);
                continue;
            }
            let copy = foreign::read(target, "scout.md", &export.text).remove(0).unwrap();
            for power in POWERS.into_iter().filter(|&it| has_freely(&copy, it)) {
                prop_assert!(is_within(power, &source.allowed), "gained {:?}, {}", power, context);
            }
            let has_list = copy.limits().iter().any(|it| it.is_enforced && matches!(it.limit, Limit::Only(_)));
            prop_assert!(has_list || source.has_servers, "gained MCP servers, {}", context);
        }
    }
}
