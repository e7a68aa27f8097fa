use serde_json::json;

use super::*;

fn file(header: &str) -> String {
    format!("---\n{header}\n---\n\nDo it.\n")
}

fn pi(extra: &str) -> String {
    file(&format!("name: scout\ndescription: Finds things\n{extra}"))
}

fn v1(extra: &str) -> String {
    pi(&format!("schemaVersion: 1\n{extra}"))
}

fn definition(text: &str) -> Definition {
    let reading = read(Format::Openwaggle, "file", text);
    reading
        .definition
        .unwrap_or_else(|| panic!("{:#?}", reading.diagnostics))
}

#[track_caller]
fn refuses(text: &str, expected: &str) {
    let reading = read(Format::Openwaggle, "file", text);
    let found: Vec<_> = reading
        .diagnostics
        .iter()
        .map(|d| format!("{}:{} {}", d.line, d.column, d.code))
        .collect();
    assert_eq!(found.join(", "), expected, "{text}");
    assert!(reading.definition.is_none() && reading.diagnostics.iter().all(|d| d.hint.is_some()));
}

#[test]
fn v1_reads_every_field() {
    let hex = "a".repeat(64);
    let header = json!({
        "schemaVersion": 1, "$schema": "https://example.com/s.json", "name": "scout", "description": "Finds things",
        "model": "a/b", "reasoning": "high", "tools": ["read"], "skills": ["x"], "mcpServers": [],
        "sessionCapabilities": ["sessions:read"], "authorizationMode": "ask-for-approval", "workspace": "new-worktree",
        "import": {
            "sourceTool": "codex", "sourcePath": "a.toml", "sourceName": "a", "sourceDigest": hex,
            "importerVersion": 1, "baselineDigest": hex, "importedAt": 1_798_761_600_000_u64,
        },
    });
    let mut expected = header.clone();
    expected["instructions"] = "Do it.".into();
    assert_eq!(
        json!(definition(&file(&serde_yaml::to_string(&header).unwrap()))),
        expected
    );
}

#[test]
fn empty_tools_inherit_in_pi_style_and_allow_nothing_in_v1() {
    for empty in ["", "tools:", "tools: ''", "tools: []", "tools: ' , '"] {
        assert_eq!(definition(&pi(empty)).tools, None, "{empty}");
    }
    for listed in [
        "tools: read, grep",
        "tools: [read, ' grep ']",
        "tools:\n  - read\n  - grep",
    ] {
        assert_eq!(definition(&pi(listed)).tools.unwrap(), ["read", "grep"]);
    }
    assert_eq!(definition(&v1("")).tools, None);
    assert_eq!(definition(&v1("tools: []")).tools, Some(vec![]));
}

#[test]
fn bad_values_are_refused_where_they_stand() {
    refuses(&v1("color: red"), "5:1 unknown-field");
    refuses(&pi("reasoning: high"), "4:1 unknown-field");
    refuses(&pi("tools: {read: true}"), "4:8 invalid-value");
    refuses(&pi("schemaVersion: '1'"), "4:16 invalid-value");
    refuses(&v1("tools: read, grep"), "5:8 invalid-value");
    refuses(&v1("tools:"), "5:6 invalid-value");
    refuses(&v1("skills: [a, ' ']"), "5:13 invalid-value");
    refuses(
        &v1(&format!("tools: [{}]", "a,".repeat(129))),
        "5:8 invalid-value",
    );
    refuses(
        &v1("reasoning: huge\nworkspace: 1"),
        "5:12 invalid-value, 6:12 invalid-value",
    );
    refuses(
        &v1("sessionCapabilities: [sessions:fly]"),
        "5:23 invalid-value",
    );
    refuses(&v1("$schema: nowhere"), "5:10 invalid-value");
    refuses(&v1("import: yes"), "5:9 invalid-value");
    refuses(&file("name: 123\ndescription: d"), "2:7 invalid-value");
    refuses(&file("name: My Agent\ndescription: d"), "2:7 invalid-name");
    refuses(&file("name: a"), "2:1 missing-field");
    refuses(&file("- a"), "2:1 invalid-value");
    refuses(
        "---\nname: a\ndescription: d\n---\n \n",
        "4:1 empty-instructions",
    );
}

#[test]
fn limits_count_as_openwaggle_counts() {
    let described = |text: String| file(&format!("name: a\ndescription: {text}"));
    definition(&described("😀".repeat(250)));
    refuses(&described("😀".repeat(251)), "3:14 invalid-value");

    let instructed = |bytes| format!("---\nname: a\ndescription: d\n---\n{}\n", "x".repeat(bytes));
    definition(&instructed(65_536));
    refuses(&instructed(65_537), "5:1 too-large");
    refuses(&instructed(131_072), "1:1 too-large");
}

#[test]
fn a_broken_file_claims_the_name_it_declares() {
    let huge = format!("---\nname: scout\n---\n{}", "x".repeat(200_000));
    let broken: [&[u8]; 14] = [
        b"---\nname: scout\ndescription: d\n---\n",
        b"---\nname: scout\ndescription: a: b\n---\nx",
        b"---\ndescription: [\nname: \"scout\" # mine\n---\nx",
        b"---\nname: scout\ndescription: d\nx",
        b"name: scout\ndescription: d\n---\nx",
        b"# Title\n\n---\nname: scout\n---\nx",
        b"---\nname: &a scout\ndescription: *a\n---\nx",
        b"---\nname: !custom scout\n---\nx",
        b"---\n\tname: scout\n---\nx",
        b"---\nname:scout\ndescription:d\n---\nx",
        b"---\nName: scout\ndescription: d\n---\nx",
        b"---\nname: >-\n  scout\ndescription: a: b\n---\nx",
        b"---\r\nname: scout\r\ndescription: caf\xE9\r\n---\r\nx",
        huge.as_bytes(),
    ];
    for bytes in broken {
        for format in [Format::Openwaggle, Format::Amplify] {
            let reading = read_bytes(format, "file", bytes);
            assert_eq!(
                (reading.name.as_str(), reading.definition),
                ("scout", None),
                "{:?}",
                reading.diagnostics
            );
        }
    }
}

#[test]
fn without_a_usable_name_it_claims_the_name_of_its_file() {
    for text in [
        "",
        "Notes\n```\nname: scout\n```\n",
        &file("name: Not Portable"),
        "---\na: 1\n---\nname: scout",
    ] {
        assert_eq!(read(Format::Openwaggle, "file", text).name, "file");
    }
}
