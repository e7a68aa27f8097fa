use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, from_value, json};

use super::*;

/// Grants a session whose options, definition and settings are each given as JSON.
fn grant(options: Value, definition: Value, settings: Value, parent: Option<&Grant>) -> Grant {
    let mut whole = json!(Definition::new("a", "d", "i"));
    whole
        .as_object_mut()
        .unwrap()
        .extend(definition.as_object().unwrap().clone());
    GrantRequest {
        options: &from_value(options).unwrap(),
        definition: Some(&from_value(whole).unwrap()),
        parent,
        settings: &from_value(settings).unwrap(),
        by_person: parent.is_none(),
        in_worktree: false,
    }
    .grant()
}

#[test]
fn defaults_come_from_the_first_source_that_has_them() {
    let settings = json!({"model": "settings/m", "reasoning": "low"});
    let root = grant(
        json!({}),
        json!({"model": "root/m", "timeout": 5}),
        settings.clone(),
        None,
    );
    let worker =
        |options, definition| grant(options, definition, settings.clone(), Some(&root)).effective;

    assert_eq!(root.effective.reasoning, Some(Reasoning::Low));
    assert_eq!(
        worker(json!({"model": "option/m"}), json!({"model": "own/m"}))
            .model
            .unwrap(),
        "option/m"
    );
    assert_eq!(
        worker(json!({}), json!({"model": "own/m"})).model.unwrap(),
        "own/m"
    );
    let bare = worker(json!({}), json!({}));
    assert_eq!(
        (bare.model.unwrap(), bare.timeout, bare.workspace),
        ("root/m".into(), Some(5), Workspace::ShareParent)
    );
}

#[test]
fn lists_intersect_across_spellings_and_show_what_was_cut() {
    let definition =
        json!({"tools": ["shell", "ripgrep_search", "mcp__db__query", "write"], "skills": []});
    let granted = grant(
        json!({}),
        definition,
        json!({"tools": ["grep", "bash", "mcp__db__*"]}),
        None,
    );

    assert_eq!(
        granted.effective.tools.unwrap(),
        ["grep", "bash", "mcp__db__query"]
    );
    assert_eq!(
        (granted.effective.skills, granted.effective.mcp_servers),
        (Some(vec![]), None)
    );
    assert_eq!(
        json!(granted.cut),
        json!([{"field": "tools", "value": "write", "by": "settings"}])
    );
}

#[test]
fn mcp_in_one_list_keeps_the_servers_tools_of_another() {
    let (any, one) = (json!(["read", "mcp"]), json!(["read", "mcp__db__query"]));
    for (definition, settings) in [(&one, &any), (&any, &one)] {
        let (definition, settings) = (json!({"tools": definition}), json!({"tools": settings}));
        let granted = grant(json!({}), definition, settings, None);
        assert_eq!(json!(granted.effective.tools), one);
    }
}

#[test]
fn only_a_person_or_the_settings_turn_approvals_off() {
    use AuthorizationMode::{AskForApproval, Yolo};
    let (none, yolo) = (|| json!({}), || json!({"authorizationMode": "yolo"}));
    let ask = || json!({"authorizationMode": "ask-for-approval"});
    let mode = |granted: Grant| granted.effective.authorization_mode;

    assert_eq!(mode(grant(none(), yolo(), none(), None)), AskForApproval);
    assert_eq!(mode(grant(yolo(), ask(), yolo(), None)), AskForApproval);
    assert_eq!(mode(grant(none(), none(), yolo(), None)), Yolo);

    let chosen = grant(yolo(), none(), ask(), None);
    assert_eq!(mode(grant(none(), none(), ask(), Some(&chosen))), Yolo);
    let from_settings = grant(none(), none(), yolo(), None);
    assert_eq!(
        mode(grant(yolo(), yolo(), ask(), Some(&from_settings))),
        AskForApproval
    );
}

#[test]
fn an_agent_cannot_put_its_worker_on_another_runtime() {
    let root = grant(json!({"runtime": "pi"}), json!({}), json!({}), None);
    let worker = grant(
        json!({"runtime": "claude-code"}),
        json!({}),
        json!({}),
        Some(&root),
    );

    assert_eq!(worker.effective.runtime, Some(Runtime::Pi));
    assert_eq!(
        json!(worker.cut),
        json!([{"field": "runtime", "value": "claude-code", "by": "parent"}])
    );
}

#[test]
fn a_file_cannot_claim_the_right_to_approve() {
    let approve = || json!({"sessionCapabilities": ["sessions:approve"]});
    let root = grant(json!({}), json!({}), json!({}), None);

    assert_eq!(root.effective.session_capabilities.len(), 16);
    assert_eq!(
        grant(json!({}), json!({}), json!({}), Some(&root))
            .effective
            .session_capabilities
            .len(),
        11
    );
    assert_eq!(
        grant(json!({}), approve(), json!({}), None)
            .effective
            .session_capabilities,
        []
    );
    assert_eq!(
        grant(approve(), json!({}), json!({}), None)
            .effective
            .session_capabilities,
        [Capability::Approve]
    );
}

const TOOLS: &[&str] = &[
    "read",
    "bash",
    "shell",
    "grep",
    "ripgrep_search",
    "write",
    "mcp",
    "mcp__a",
    "mcp__a__*",
    "mcp__a__x",
    "mcp__b__x",
];

fn options() -> impl Strategy<Value = Options> {
    use proptest::option::of;
    let names = || {
        of(subsequence(TOOLS, 0..TOOLS.len())
            .prop_map(|all| all.into_iter().map(Into::into).collect()))
    };
    let capabilities = of(subsequence(Capability::ALL, 0..=Capability::ALL.len()));
    (
        names(),
        names(),
        names(),
        capabilities,
        of(select(AuthorizationMode::ALL)),
        of(select(Workspace::ALL)),
    )
        .prop_map(
            |(tools, skills, mcp_servers, session_capabilities, authorization_mode, workspace)| {
                Options {
                    tools,
                    skills,
                    mcp_servers,
                    session_capabilities,
                    authorization_mode,
                    workspace,
                    ..Options::default()
                }
            },
        )
}

fn definition() -> impl Strategy<Value = Definition> {
    options().prop_map(|asked| Definition {
        tools: asked.tools,
        skills: asked.skills,
        mcp_servers: asked.mcp_servers,
        session_capabilities: asked.session_capabilities,
        authorization_mode: asked.authorization_mode,
        workspace: asked.workspace,
        ..Definition::new("a", "d", "i")
    })
}

/// Every single thing that a session may do, worked out without the code under test.
fn powers(granted: &Grant) -> Vec<String> {
    let effective = &granted.effective;
    let allows = |list: &Option<Vec<String>>, spellings: &[&str]| {
        list.as_ref()
            .is_none_or(|list| list.iter().any(|item| spellings.contains(&item.as_str())))
    };
    let calls: [&[&str]; 8] = [
        &["read"],
        &["write"],
        &["unlisted"],
        &["bash", "shell"],
        &["grep", "ripgrep_search"],
        &["mcp__a__x", "mcp__a", "mcp__a__*", "mcp"],
        &["mcp__a__y", "mcp__a", "mcp__a__*", "mcp"],
        &["mcp__b__x", "mcp"],
    ];
    let mut powers: Vec<String> = effective
        .session_capabilities
        .iter()
        .map(ToString::to_string)
        .collect();
    powers.extend(
        calls
            .iter()
            .filter(|call| allows(&effective.tools, call))
            .map(|call| format!("tool {}", call[0])),
    );
    for name in TOOLS.iter().chain(&["unlisted"]) {
        powers.extend(allows(&effective.skills, &[name]).then(|| format!("skill {name}")));
        powers.extend(allows(&effective.mcp_servers, &[name]).then(|| format!("server {name}")));
    }
    powers.extend(
        (effective.authorization_mode == AuthorizationMode::Yolo).then(|| "act unasked".into()),
    );
    powers.extend(
        (!granted.in_worktree || effective.workspace == Workspace::Local)
            .then(|| "use checkout".into()),
    );
    powers
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_worker_is_never_wider_than_its_parent(
        chain in prop::collection::vec((options(), prop::option::of(definition()), options(), any::<bool>()), 2..7)
    ) {
        let mut parent: Option<Grant> = None;
        for (options, definition, settings, by_person) in &chain {
            let (definition, by_person) = (definition.as_ref(), *by_person);
            let launch = GrantRequest { options, definition, parent: parent.as_ref(), settings, by_person, in_worktree: false };
            let granted = launch.grant();
            if let Some(parent) = &parent {
                let held = powers(parent);
                let gained: Vec<_> = powers(&granted).into_iter().filter(|power| !held.contains(power)).collect();
                prop_assert!(gained.is_empty(), "gained {gained:?}");
            }
            parent = Some(granted);
        }
    }
}
