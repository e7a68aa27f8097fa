//! Feeds one reader, named by `READER`, and checks what must hold for any input at all.

#![no_main]

use std::sync::LazyLock;

use rolecall_formats::convert::export::{export, target_name};
use rolecall_formats::convert::import::Draft;
use rolecall_formats::definition::Definition;
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::format::{Format, Tool};
use rolecall_formats::keyword::Keyword;
use rolecall_formats::native;
use rolecall_formats::{completion, edit, fix, foreign, source, v1, workflow};

static READER: LazyLock<String> =
    LazyLock::new(|| std::env::var("READER").expect("READER names a reader"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = source::decode(bytes).text;
    match READER.as_str() {
        "openwaggle" => read_native(Format::Openwaggle, &text),
        "amplify" => read_native(Format::Amplify, &text),
        "markdown" => Tool::ALL
            .iter()
            .filter(|&&tool| tool != Tool::Codex)
            .for_each(|&tool| read_foreign(tool, "a.md", &text)),
        "toml" => ["a.toml", "config.toml"]
            .iter()
            .for_each(|path| read_foreign(Tool::Codex, path, &text)),
        "json" => read_foreign(Tool::Opencode, "opencode.jsonc", &text),
        "workflow" => drop(workflow::check(bytes, Default::default(), |name| {
            Ok(Definition::new(name, "d", "i"))
        })),
        other => panic!("there is no reader named {other}"),
    }
});

fn read_native(format: Format, text: &str) {
    let reading = native::read(format, "file", text);
    assert_eq!(
        reading.definition.is_none(),
        reading.diagnostics.iter().any(Diagnostic::is_error)
    );
    assert!(!reading.name.is_empty());

    // What the editor does to a text as it is typed.
    reading
        .diagnostics
        .iter()
        .for_each(|diagnostic| drop(fix::suggested(text, diagnostic)));
    completion::expected(
        text,
        text.floor_char_boundary(text.len() / 2),
        reading.format,
    );
    let (fixed, _) = fix::apply_all(text, Some(reading.format));
    let Some(definition) = reading.definition else {
        return;
    };
    assert_eq!(
        native::read(format, "file", &fixed)
            .definition
            .map(|it| it.tools),
        Some(definition.tools.clone())
    );
    if let Ok(change) = edit::set_key(text, "model", Some("a/b")) {
        let picked = native::read(format, "file", &edit::apply(text, [&change])).definition;
        assert_eq!(
            picked,
            Some(Definition {
                model: Some("a/b".into()),
                ..definition.clone()
            })
        );
    }

    if format == Format::Openwaggle
        && definition
            .tools
            .as_ref()
            .is_none_or(|tools| tools.len() <= 128)
    {
        assert_eq!(
            native::read(format, "file", &v1::write(&definition))
                .definition
                .as_ref(),
            Some(&definition)
        );
    }
    for target in Tool::export_targets() {
        target_name(&definition.name, target)
            .inspect(|name| drop(export(&definition, name, target)));
    }
}

fn read_foreign(tool: Tool, path: &str, text: &str) {
    for summary in foreign::summarize(tool, path, text) {
        assert!(
            summary
                .diagnostics
                .iter()
                .all(|diagnostic| diagnostic.line > 0 && diagnostic.column > 0)
        );
    }
    for agent in foreign::read(tool, path, text).into_iter().flatten() {
        let draft = Draft::from_agent(&agent.clone().into());
        v1::write(&draft.definition);
        let before = agent.permissions().access;
        assert!(
            draft.definition.allowlist().access() <= before,
            "an import widened {tool}'s agent"
        );
    }
}
