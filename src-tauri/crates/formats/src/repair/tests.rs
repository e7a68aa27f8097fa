use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn repaired(header: &str) -> String {
    edit::apply(
        header,
        find(header, 0..header.len())
            .iter()
            .flat_map(|repair| &repair.edits),
    )
}

#[track_caller]
fn check(header: &str, expected: &str) {
    for ending in ["\n", "\r\n"] {
        let result = repaired(&header.replace('\n', ending));
        assert_eq!(result, expected.replace('\n', ending));
        assert!(is_mapping(&yaml::parse(&result, 0..result.len())));
    }
}

#[track_caller]
fn check_refused(header: &str) {
    assert!(
        parse(header, 0..header.len()).is_err(),
        "read as {:?}",
        repaired(header)
    );
}

#[test]
fn one_line_text_is_quoted_as_written() {
    check(
        "description: Finds: bugs # 1\ntools: Read\n",
        "description: \"Finds: bugs # 1\"\ntools: Read\n",
    );
    check(
        "description: It's so:\\nuser: \"x\"\n",
        "description: 'It''s so:\\nuser: \"x\"'\n",
    );
    check(
        "description: `cargo` help\n",
        "description: \"`cargo` help\"\n",
    );
    check(
        "argument-hint: [file] [flags] # why\n",
        "argument-hint: \"[file] [flags]\" # why\n",
    );
    check(
        "tools: Read, Bash(npm run: x) # Write\n",
        "tools: \"Read, Bash(npm run: x)\" # Write\n",
    );
}

#[test]
fn quotes_inside_quotes_are_kept() {
    check("description: 'It's fine'\n", "description: \"It's fine\"\n");
    check(
        "description: \"Say \"hi\" now\"\n",
        "description: 'Say \"hi\" now'\n",
    );
    check(
        "description: \"A\" or \"B\"\n",
        "description: '\"A\" or \"B\"'\n",
    );
    check(
        "description: \"Matches \\w+\"\n",
        "description: 'Matches \\w+'\n",
    );
}

#[test]
fn a_description_over_several_lines_becomes_a_block() {
    check(
        "description: Use it.\n\n<example>\nuser: a\nmodel: b\n</example>\n# why\nemoji: x\ntools: Read\n",
        "description: |-\n  Use it.\n\n  <example>\n  user: a\n  model: b\n  </example>\n# why\nemoji: x\ntools: Read\n",
    );
    check(
        "description: One\n    two: three\n",
        "description: >-\n    One\n    two: three\n",
    );
    check(
        "description:\n  One: two: three\n",
        "description: >-\n  One: two: three\n",
    );
    check(
        "description: |\n  One\nTwo\n",
        "description: |\n  One\n  Two\n",
    );
}

#[test]
fn wildcards_are_quoted_wherever_they_stand() {
    check("tools: * # all\n", "tools: \"*\" # all\n");
    check(
        "tools: [read, *, @a/b]\n",
        "tools: [read, \"*\", \"@a/b\"]\n",
    );
    check("tools:\n- *\n", "tools:\n- \"*\"\n");
    check(
        "permission:\n\t*: deny\n\tread:\n\t\t*.env: ask\n",
        "permission:\n  \"*\": deny\n  read:\n    \"*.env\": ask\n",
    );
}

#[test]
fn spacing_and_repeats_are_mended() {
    check("tools:\n\t- read\n", "tools:\n  - read\n");
    check(
        "description: a\ntools:read\nname:\u{a0}x\n",
        "description: a\ntools: read\nname: x\n",
    );
    check("name: a\ntools: read\nname: a\n", "name: a\ntools: read\n");
}

#[test]
fn sound_entries_are_never_touched() {
    check(
        "description: a\nContext: b\ntools: *\n",
        "description: a\nContext: b\ntools: \"*\"\n",
    );
    assert_eq!(find("description: a\nuser: b\n", 0..23), []);
}

#[test]
fn a_restriction_never_becomes_prose() {
    for line in [
        "  tools: Read",
        "\ttools: Read",
        "tools Read",
        "tools = Read",
        "Allowed Tools: Read",
        "- tools: x",
    ] {
        check_refused(&format!("description: a: b\n{line}\n"));
    }
    check_refused("description: a\n<example>\ntools: Read\n</example>\n");
    check_refused("model: sonnet tools: Read\n");
    check(
        "description: a: b\n\"tools\": []\nTools: x\n",
        "description: \"a: b\"\n\"tools\": []\nTools: x\n",
    );
}

#[test]
fn what_could_mean_two_things_is_refused() {
    check_refused("tools: Read\ntools: Bash\n");
    check_refused("tools: [Read, Grep\n");
    check_refused("permission: edit: deny\n");
    check_refused("permission:\n  bash:\n\tls: deny\n");
    check_refused("description: \"never closed\n");
    check_refused("base: &base [Read]\ntools: *base\n");
}

#[test]
fn positions_point_into_the_written_text() {
    let text = "---\ndescription: é: x\n\nmore\ntools: [*, Read]\n";
    let Lenient { root, repairs } = parse(text, 4..text.len()).unwrap();
    let written = |node: &Node| text[node.span.clone()].trim_end();
    assert_eq!(written(root.get("description").unwrap()), "é: x\n\nmore");
    assert_eq!(
        root.get("tools")
            .unwrap()
            .as_list()
            .unwrap()
            .iter()
            .map(written)
            .collect::<Vec<_>>(),
        ["*", "Read"]
    );
    assert_eq!(
        repairs
            .iter()
            .map(|repair| Position::of(text, repair.span.start).line)
            .collect::<Vec<_>>(),
        [2, 5]
    );

    let text = "description: a\n\nmore\nx: !env y\n";
    assert_eq!(
        parse(text, 0..text.len())
            .map(|_| ())
            .map_err(|found| (found.line, found.column)),
        Err((4, 4))
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn a_repaired_header_keeps_its_tools_line(
        noise in prop::collection::vec("(description:|x:|user:|<example>|</example>|- | |\t)[ a:*é#,\\[\\]|]{0,6}", 0..6),
        at in 0..6usize,
    ) {
        let mut lines = noise;
        lines.insert(at.min(lines.len()), "tools: [read]".into());
        let header = lines.join("\n") + "\n";
        if let Ok(read) = parse(&header, 0..header.len()) && !read.repairs.is_empty() {
            prop_assert_eq!(read.root.get("tools").map(Node::to_json), Some(serde_json::json!(["read"])));
            prop_assert_eq!(repaired(&repaired(&header)), repaired(&header));
        }
    }
}
