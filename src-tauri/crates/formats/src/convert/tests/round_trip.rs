//! No export followed by an import widens a definition, unless the export said that it would.

use proptest::option;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use super::*;
use crate::convert::{Cause, gains};
use crate::definition::{AuthorizationMode, Capability};
use crate::keyword::Keyword;

const TOOLS: &[&str] = &[
    "read",
    "grep",
    "find",
    "ls",
    "write",
    "edit",
    "bash",
    "shell",
    "powershell",
    "web_fetch",
    "web_search",
    "sessions",
    "mcp",
    "report_finding",
    "mcp__db__query",
    "mcp__git",
    "mcp__my_db__*",
    "mcp__my__db_run",
];

fn list(items: &'static [&str]) -> impl Strategy<Value = Option<Vec<String>>> {
    let some = (0..=items.len())
        .prop_flat_map(move |most| subsequence(items, 0..=most))
        .prop_shuffle();
    option::weighted(
        0.7,
        some.prop_map(|items| items.into_iter().map(str::to_owned).collect()),
    )
}

prop_compose! {
    fn any_definition()(
        description in "[a-z]([a-z :#'\"\\\\\n-]|---|readonly: false){0,20}[a-z]",
        instructions in "[a-z]([a-z '\"\\\\\n]|\n---\n|'''|\"\"\"){0,20}[a-z]",
        tools in list(TOOLS),
        skills in list(&["review", "deploy", "*"]),
        mcp_servers in list(&["db", "git", "my", "my_db"]),
        session_capabilities in option::of(subsequence(vec![Capability::Spawn, Capability::Read], 0..=2)),
        authorization_mode in option::of(select(AuthorizationMode::ALL)),
    ) -> Definition {
        let unrestricted = Definition::new("scout", description, instructions);
        Definition { tools, skills, mcp_servers, session_capabilities, authorization_mode, ..unrestricted }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

    #[test]
    fn no_round_trip_widens(original in any_definition(), target in select(Vec::from_iter(Tool::export_targets()))) {
        let exported = export::export(&original, "scout", target);
        let summary = foreign::summarize(target, "scout.md", &exported.text).remove(0);
        let back = import_text(target, "scout.md", &exported.text);

        prop_assert!(summary.diagnostics.iter().all(|it| it.code == "unenforced-restriction" && target == Tool::Codex));
        prop_assert_eq!(back.problems().count(), 0);
        prop_assert_eq!(export::without_stated_limits(&back.definition.instructions), &original.instructions);
        if exported.gains.is_empty() {
            let mut gained = gains(&original, &back.definition);
            // No other tool has Rolecall's session capabilities, so only the one to spawn can be compared.
            let may_spawn = original.session_capabilities.as_ref().is_none_or(|it| it.contains(&Capability::Spawn));
            gained.retain(|gain| !(may_spawn && gain == "starting and messaging other agents"));
            // An editor that can already see every file is given `read`, and the import says so.
            let reads_anyway = back.fields.iter().any(|fate| fate.cause == Some(Cause::ReadingAdded));
            gained.retain(|gain| !(reads_anyway && gain == "read"));
            prop_assert_eq!(gained, [""; 0], "{}", exported.text);
            prop_assert!(summary.access <= original.allowlist().access(), "{}", exported.text);
        }
    }
}
