use serde_json::{Value, json};

use super::*;
use crate::contract::{Consumes, Mode};
use crate::definition::Definition;
use crate::format::Format;
use crate::kind::{Artifact, FINDING, Kinds};
use crate::native;

fn resolve(name: &str) -> Result<Definition, Unusable> {
    let contract = match name {
        "scan" => "allowed-tools: [report_finding]",
        "fix" => {
            "consumes: [{kind: 'amplify:finding', mode: each}]\nallowed-tools: [report_patch]\nmutates-worktree: true"
        }
        "sum" => "consumes: [{kind: 'amplify:finding'}, {kind: 'amplify:patch'}]",
        "note" => {
            "produces: [{kind: note, schema: {fields: {at: {type: object, fields: {file: {type: string}}}}}}]"
        }
        "edit" => "allowed-tools: [read, edit]",
        "edit-elsewhere" => "allowed-tools: [write]\nmutates-worktree: false",
        "shell" => "allowed-tools: [shell]",
        "unknown" => "allowed-tools: [deploy]",
        "note-again" => "produces: [{kind: note}]",
        "note-otherwise" => "produces: [{kind: note, schema: {fields: {at: {type: string}}}}]",
        "by-file" => "consumes: [{kind: note, mode: each, group-by: [at.file]}]",
        "by-line" => "consumes: [{kind: note, mode: each, group-by: [at.line]}]",
        _ => {
            return Err(Unusable {
                message: "no such agent".into(),
                hint: "create it".into(),
            });
        }
    };
    let text = format!("---\nname: {name}\ndescription: d\n{contract}\n---\nx");
    Ok(native::read(Format::Amplify, name, &text)
        .definition
        .unwrap())
}

fn chain(steps: &str) -> String {
    format!("name: chain\ndescription: The goal\nsteps: [{steps}]")
}

fn problems(text: &str) -> String {
    let found = check(text.as_bytes(), Kinds::default(), resolve).diagnostics;
    assert!(
        found
            .iter()
            .all(|it| it.diagnostic.is_error() && it.diagnostic.hint.is_some())
    );
    let lines = found
        .iter()
        .map(|it| &it.diagnostic)
        .map(|d| format!("{}:{} {}", d.line, d.column, d.code));
    lines.collect::<Vec<_>>().join(", ")
}

#[test]
fn a_step_waits_for_its_producers_and_for_nothing_else() {
    let checked = check(
        chain("scan, note, scan, fix, by-file, sum").as_bytes(),
        Kinds::default(),
        resolve,
    );
    assert_eq!(checked.diagnostics, []);
    let waits: Vec<_> = checked
        .plan
        .steps
        .iter()
        .map(|step| step.depends_on.clone())
        .collect();
    assert_eq!(
        waits,
        [vec![], vec![], vec![], vec![0, 2], vec![1], vec![0, 2, 3]]
    );
    assert_eq!(
        (checked.plan.steps[3].mode, checked.plan.steps[5].mode),
        (Mode::Each, Mode::All)
    );
}

#[test]
fn a_step_that_can_edit_takes_turns_and_mutates_the_worktree_unless_it_says_otherwise() {
    let steps = chain("edit, edit-elsewhere, scan, note, shell, unknown");
    let plan = check(steps.as_bytes(), Kinds::default(), resolve).plan;
    let column = |value: fn(&PlannedStep) -> bool| plan.steps.iter().map(value).collect::<Vec<_>>();
    assert_eq!(
        column(|step| step.mutates_worktree),
        [true, false, false, true, true, true]
    );
    assert_eq!(
        column(PlannedStep::takes_turns),
        [true, true, false, true, true, true]
    );
}

#[test]
fn contracts_that_do_not_fit_are_refused_at_their_step() {
    assert_eq!(problems(&chain("fix, scan")), "3:9 no-producer");
    assert_eq!(problems(&chain("scna, fix")), "3:9 unusable-agent");
    assert_eq!(problems(&chain("note, by-line")), "3:15 invalid-group-by");
    assert_eq!(
        problems(&chain("note, note-otherwise")),
        "3:15 kind-changed"
    );
    assert_eq!(problems(&chain("note-again")), "3:9 unknown-kind");
    assert_eq!(problems(&chain("note-again, note")), "");
}

#[test]
fn the_file_is_checked() {
    assert_eq!(problems(&chain("")), "3:8 invalid-value");
    assert_eq!(problems(&chain(&"scan,".repeat(20))), "");
    assert_eq!(problems(&chain(&"scan,".repeat(21))), "3:8 invalid-value");
    assert_eq!(problems(&chain("{agent: scan}")), "3:9 invalid-value");
    assert_eq!(
        problems("name: ../up\ndescription: ' '\nsteps: [scan]"),
        "1:7 invalid-name, 2:14 invalid-value"
    );
    assert_eq!(
        problems("name: a\ndescription: d\nstep: [scan]"),
        "1:1 missing-field, 3:1 unknown-field"
    );
    assert_eq!(problems(""), "1:1 invalid-value");
    assert_eq!(
        problems(&format!("\u{feff}{}", chain("scan").replace('\n', "\r\n"))),
        ""
    );
}

#[test]
fn findings_group_by_detection_and_file_unless_told_otherwise() {
    let finding = |(id, (detection, file)): (usize, (Option<&str>, &str))| {
        let mut data = json!({"severity": "high", "properties": {"filePath": file}});
        detection.inspect(|detection| data["detection_id"] = Value::from(*detection));
        let (kind, summary, session_id) = (FINDING.into(), String::new(), String::new());
        Artifact {
            id: id.to_string(),
            kind,
            summary,
            data,
            step: Some(0),
            session_id,
        }
    };
    let places = [
        (Some("sql"), "a"),
        (Some("sql"), "b"),
        (None, "a"),
        (Some("sql"), "a"),
        (Some("xss"), "a"),
    ];
    let findings: Vec<_> = places.into_iter().enumerate().map(finding).collect();
    let grouped = |by: Option<&str>| {
        let each = Consumes {
            kind: FINDING.into(),
            mode: Mode::Each,
            group_by: by.map(|by| vec![by.into()]),
        };
        let Grouping { groups, excluded } = group(&findings, &each.grouping());
        let ids = groups
            .iter()
            .map(|group| group.iter().map(|it| it.id.as_str()).collect::<String>());
        (ids.collect::<Vec<_>>().join(" "), excluded)
    };
    let reason = "it has no `detection_id`, which this step groups by".into();
    assert_eq!(
        grouped(None),
        (
            "03 1 4".into(),
            vec![Exclusion {
                artifact_id: "2".into(),
                reason
            }]
        )
    );
    assert_eq!(grouped(Some("id")), ("0 1 2 3 4".into(), vec![]));
    assert_eq!(grouped(Some("severity")), ("01234".into(), vec![]));
}

#[test]
fn writing_over_a_file_keeps_its_comments_and_line_endings() {
    let workflow = |description: &str, steps: &[&str]| Workflow {
        name: "chain".into(),
        description: description.into(),
        steps: steps.iter().map(|&step| step.into()).collect(),
    };
    let before = "# Nightly\nname: chain\ndescription: >\n  The goal\nsteps:\n- scan # first\n# Costly\n- fix";
    let after = "# Nightly\nname: chain\ndescription: >\n  The goal\nsteps:\n# Costly\n- fix\n- sum\n- scan # first\n";
    for ending in ["\n", "\r\n"] {
        let written = workflow("The goal", &["fix", "sum", "scan"])
            .to_yaml(Some(&before.replace('\n', ending)));
        assert_eq!(written, after.replace('\n', ending));
    }
    for previous in [
        None,
        Some(before),
        Some(&chain("scan")),
        Some("{name: a, description: b, steps: []}"),
        Some("["),
    ] {
        for wanted in [workflow("a: \"b\"\nc", &["sum", "1"]), workflow("no", &[])] {
            let text = wanted.to_yaml(previous);
            assert_eq!(
                check(text.as_bytes(), Kinds::default(), resolve).workflow,
                wanted,
                "{text}"
            );
        }
    }
}
