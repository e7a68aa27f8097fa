use serde_json::json;

use crate::contract::Contract;
use crate::format::Format;
use crate::native::{Reading, read};

/// `extra` begins on line 4.
fn agent(extra: &str) -> Reading {
    read(
        Format::Amplify,
        "folder",
        &format!("---\nname: scout\ndescription: Finds things\n{extra}\n---\nDo it."),
    )
}

/// `fields` stands on line 7, from column 15.
fn with_fields(fields: &str) -> String {
    format!("produces:\n  - kind: report\n    schema:\n      fields: {fields}")
}

#[track_caller]
fn check(extra: &str, expected: &str, hint: &str) {
    let reading = agent(extra);
    let line = |d: &crate::diagnostic::Diagnostic| {
        format!("{}:{} {} {}", d.line, d.column, d.severity, d.code)
    };
    assert_eq!(
        reading
            .diagnostics
            .iter()
            .map(line)
            .collect::<Vec<_>>()
            .join(", "),
        expected
    );
    let found = reading.diagnostics[0].hint.as_deref().unwrap();
    assert!(found.contains(hint), "{found}");
    assert_eq!(reading.definition.is_none(), expected.contains("error"));
}

#[test]
fn every_field_is_read() {
    let reading = agent(
        "model: anthropic/claude-sonnet-4-6
allowed-tools: [shell, record_artifact, report_patch]
maxIterations: 40
timeout: 600000
mutates-worktree: true
consumes:
  - kind: amplify:finding
    mode: each
    group-by: [detection_id, severity, properties.filePath]
  - kind: amplify:patch
produces:
  - kind: scan-report
    schema:
      fields:
        verdict: {type: string, enum: [clean, issues-found], required: true}
        files: {type: array, items: {type: object, fields: {size: {type: number}}}}",
    );
    assert_eq!(reading.diagnostics, []);
    let definition = reading.definition.unwrap();
    let size = json!({"type": "number", "required": false});
    let items = json!({"type": "object", "required": false, "fields": {"size": size}});
    let expected = json!({
        "schemaVersion": 1, "name": "scout", "description": "Finds things", "instructions": "Do it.",
        "model": "anthropic/claude-sonnet-4-6", "tools": ["shell", "record_artifact", "report_patch"],
        "maxIterations": 40, "timeout": 600_000, "mutatesWorktree": true,
        "consumes": [
            {"kind": "amplify:finding", "mode": "each", "group-by": ["detection_id", "severity", "properties.filePath"]},
            {"kind": "amplify:patch", "mode": "all"},
        ],
        "produces": [{"kind": "scan-report", "schema": {"fields": {
            "verdict": {"type": "string", "enum": ["clean", "issues-found"], "required": true},
            "files": {"type": "array", "required": false, "items": items},
        }}}],
    });
    assert_eq!(json!(definition), expected);
    assert_eq!(definition, serde_json::from_value(expected).unwrap());
    assert_eq!(
        Contract::of(&definition).produces,
        ["scan-report", "amplify:patch"]
    );
}

#[test]
fn omitted_and_empty_allowlists_stay_distinct() {
    assert_eq!(agent("").definition.unwrap().tools, None);
    assert_eq!(
        agent("allowed-tools: []").definition.unwrap().tools,
        Some(vec![])
    );
    check("allowed-tools:", "4:14 error invalid-value", "[]");
    check(
        "allowed-tools: shell, read",
        "4:16 error invalid-value",
        "[one, two]",
    );
}

#[test]
fn plain_fields_are_checked() {
    check("maxIterations: 0", "4:16 error invalid-value", "digits");
    check("maxIterations: 2.5", "4:16 error invalid-value", "digits");
    check("timeout: 30s", "4:10 error invalid-value", "unit");
    check("mutates-worktree: yes", "4:19 error invalid-value", "true");
    let codes = |header: &str| {
        let reading = read(
            Format::Amplify,
            "folder",
            &format!("---\n{header}\n---\nDo it."),
        );
        reading
            .diagnostics
            .into_iter()
            .map(|diagnostic| diagnostic.code)
            .collect::<Vec<_>>()
            .join(", ")
    };
    assert_eq!(codes("model: a/b"), "missing-field, missing-field");
    assert_eq!(
        codes(&format!("name: My Agent\ndescription: {}", "d".repeat(500))),
        ""
    );
    assert_eq!(
        codes(&format!("name: a\ndescription: {}", "d".repeat(501))),
        "invalid-value"
    );
    assert_eq!(codes("name: ../a\ndescription: d"), "invalid-name");
}

#[test]
fn an_unknown_key_is_a_warning_unless_it_looks_like_a_restriction() {
    check(
        "sequential-spawns: true",
        "4:1 warning ignored-field",
        "remove it",
    );
    check("consume: []", "4:1 warning ignored-field", "`consumes`");
    for key in [
        "tools",
        "allowed_tools",
        "allowedTools",
        "alowed-tool",
        "disallowedTools",
        "permissions",
    ] {
        check(
            &format!("{key}: [read]"),
            "4:1 error ignored-restriction",
            "`allowed-tools`",
        );
    }
    check(
        "workspace: new-worktree",
        "4:1 error ignored-restriction",
        "`schemaVersion: 1`",
    );
    check(
        "max_iterations: 3",
        "4:1 error ignored-restriction",
        "`maxIterations`",
    );
    check(
        "mutatesWorktree: true",
        "4:1 error ignored-restriction",
        "`mutates-worktree`",
    );
}

#[test]
fn contracts_are_checked() {
    check(
        "produces: amplify:finding",
        "4:11 error invalid-value",
        "- kind:",
    );
    check(
        "produces: [amplify:finding]",
        "4:12 error invalid-value",
        "- kind: amplify:finding",
    );
    check(
        "consumes:\n  - mode: each",
        "5:5 error missing-field",
        "kind",
    );
    check(
        "consumes:\n  - kind: amplify:findings",
        "5:11 error reserved-kind",
        "`amplify:finding`",
    );
    check(
        "produces:\n  - kind: amplify:mine\n    schema: {}",
        "5:11 error reserved-kind",
        "without a prefix",
    );
    check(
        "produces:\n  - kind: amplify:patch\n    schema: {}",
        "6:5 error reserved-kind",
        "remove",
    );
    check(
        "produces:\n  - kind: Scan_Report",
        "5:11 error invalid-kind-name",
        "lowercase",
    );
    check(
        "produces:\n  - kind: a\n  - kind: a",
        "6:11 error duplicate-kind",
        "keep one",
    );
    check(
        "consumes:\n  - {kind: a, mode: eahc}",
        "5:21 error invalid-value",
        "`each`",
    );
    check(
        "consumes:\n  - {kind: a, mode: each}\n  - {kind: b, mode: each}",
        "6:21 error second-each",
        "all",
    );
    check(
        "allowed-tools: [read]\nproduces:\n  - kind: a",
        "6:11 warning missing-recording-tool",
        "record_artifact",
    );
}

#[test]
fn group_by_is_checked() {
    let each = |names| {
        format!("consumes:\n  - kind: amplify:finding\n    mode: each\n    group-by: {names}")
    };
    assert_eq!(agent(&each("[id]")).diagnostics, []);
    check(&each("[]"), "7:15 error invalid-group-by", "[id]");
    check(
        &each("[severity, filePath]"),
        "7:26 error invalid-group-by",
        "`properties.filePath`",
    );
    check(
        &each("[run_id]"),
        "7:16 error invalid-group-by",
        "detection_id",
    );
    check(
        "consumes:\n  - kind: a\n    group-by: [id]",
        "6:15 error invalid-group-by",
        "mode: each",
    );
}

#[test]
fn schemas_are_checked() {
    check(
        "produces:\n  - kind: a\n    schema: {}",
        "6:13 error missing-field",
        "fields",
    );
    check(
        &with_fields("[a]"),
        "7:15 error invalid-schema",
        "type: string",
    );
    check(
        &with_fields("{a: string}"),
        "7:19 error invalid-schema",
        "a: {type: string}",
    );
    check(
        &with_fields("{a: {required: true}}"),
        "7:19 error missing-field",
        "type",
    );
    check(
        &with_fields("{a: {type: strng}}"),
        "7:26 error invalid-value",
        "`string`",
    );
    check(
        &with_fields("{a: {type: integer, enum: [x]}}"),
        "7:35 error invalid-schema",
        "remove `enum`",
    );
    check(
        &with_fields("{a: {type: string, enum: []}}"),
        "7:40 error invalid-schema",
        "list the values",
    );
    check(
        &with_fields("{a: {type: string, enum: [1]}}"),
        "7:41 error invalid-value",
        "quotes",
    );
    check(
        &with_fields("{a: {type: object}}"),
        "7:19 error invalid-schema",
        "fields",
    );
    check(
        &with_fields("{a: {type: array}}"),
        "7:19 error invalid-schema",
        "items",
    );
    check(
        &with_fields("{a.b: {type: string}}"),
        "7:16 error invalid-schema",
        "letters",
    );
    check(
        &with_fields("{summary: {type: string}}"),
        "7:16 warning reserved-field",
        "rename",
    );
}

#[test]
fn schemas_have_limits() {
    let is_valid = |fields: &str| agent(&with_fields(fields)).definition.is_some();
    let nested = |levels: usize| {
        let arrays = "{type: array, items: ".repeat(levels - 1);
        format!("{{a: {arrays}{{type: string}}{}", "}".repeat(levels))
    };
    let wide = |count, field: &str| {
        format!(
            "{{{}}}",
            (0..count)
                .map(|n| format!("f{n}: {field}"))
                .collect::<Vec<_>>()
                .join(", ")
        )
    };
    let object = |count| {
        format!(
            "{{type: object, fields: {}}}",
            wide(count, "{type: string}")
        )
    };
    assert!(is_valid(&nested(8)) && !is_valid(&nested(9)));
    assert!(is_valid(&wide(32, "{type: string}")) && !is_valid(&wide(33, "{type: string}")));
    assert!(is_valid(&wide(8, &object(31))) && !is_valid(&wide(8, &object(32))));
    assert!(!is_valid(&format!(
        "{{a: {{type: string, enum: [{}]}}}}",
        "x".repeat(33_000)
    )));
}
