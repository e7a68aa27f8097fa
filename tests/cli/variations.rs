//! A file as people really save it reads like a clean one, in every format.

use rolecall_tests::Sandbox;
use serde_json::{Value, json};

const DESCRIPTION: &str = "Révise le code, 校正 и проверка";

/// Each format's folder, extension and restricting lines.
const FORMATS: [(&str, &str, &str); 11] = [
    (
        ".openwaggle/agents",
        "md",
        "schemaVersion: 1\ntools: [read, grep]",
    ),
    (".agents/agents", "md", "tools: read, grep"),
    ("agents", "md", "allowed-tools:\n  - ripgrep_search"),
    (".claude/agents", "md", "tools: Read, Grep"),
    (".codex/agents", "toml", "sandbox_mode = \"read-only\""),
    (".cursor/agents", "md", "readonly: true"),
    (".gemini/agents", "md", "tools:\n  - read_file"),
    (".github/agents", "md", "tools: ['read']"),
    (
        ".opencode/agents",
        "md",
        "permission:\n  \"*\": deny\n  read: allow",
    ),
    (
        ".opencode",
        "json",
        r#""tools": {"*": false, "read": true}"#,
    ),
    (".pi/agents", "md", "tools: read, grep"),
];

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}")
        .encode_utf16()
        .flat_map(bytes)
        .collect()
}

fn reading(folder: &str, extension: &str, bytes: &[u8]) -> Value {
    let sandbox = Sandbox::new();
    let file = match folder {
        "agents" => "scout/AGENT",
        ".opencode" => "opencode",
        _ => "scout",
    };
    sandbox.write(&format!("My Projects/é/{folder}/{file}.{extension}"), bytes);
    let rows = sandbox.ok(&["agents", "list", "--all", "--project", "My Projects/é"]);
    let row = rows
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["scope"] != "built-in")
        .unwrap();
    json!([
        row["name"],
        row["description"],
        row["valid"],
        row["format"],
        row["access"]
    ])
}

#[test]
fn ordinary_variations_give_the_clean_result() {
    for (folder, extension, restriction) in FORMATS {
        let text = match extension {
            "toml" => format!(
                "name = \"scout\"\ndescription = \"{DESCRIPTION}\"\n{restriction}\ndeveloper_instructions = \"Look.\"\n"
            ),
            "json" => format!(
                "{{\"agent\": {{\"scout\": {{\n\"description\": \"{DESCRIPTION}\",\n{restriction}\n}}}}}}\n"
            ),
            _ => format!(
                "---\nname: scout\ndescription: {DESCRIPTION}\n{restriction}\n---\n\nLook.\n"
            ),
        };
        let clean = reading(folder, extension, text.as_bytes());
        assert_eq!(
            json!([clean[0], clean[1], clean[2]]),
            json!(["scout", DESCRIPTION, true]),
            "{folder}"
        );

        let variations = [
            ("BOM", format!("\u{FEFF}{text}").into_bytes()),
            (
                "UTF-16LE",
                utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
            ),
            ("UTF-16BE", utf16(&text, u16::to_be_bytes)),
            ("CRLF", text.replace('\n', "\r\n").into_bytes()),
            ("trailing spaces", text.replace('\n', "  \n").into_bytes()),
            ("blank lines", format!("\n\n{text}\n\n").into_bytes()),
            ("no last newline", text.trim_end().into()),
        ];
        for (variation, bytes) in variations {
            assert_eq!(
                reading(folder, extension, &bytes),
                clean,
                "{variation} in {folder}"
            );
        }
        // A configuration has one fixed name.
        if extension != "json" {
            let capitals = reading(folder, &extension.to_uppercase(), text.as_bytes());
            assert_eq!(capitals, clean, "capitals in {folder}");
        }
    }
}
