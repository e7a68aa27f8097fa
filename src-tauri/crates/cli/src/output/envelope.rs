//! The `--json` envelope: `result` on stdout, or `error` on stderr.

use std::io::{self, Write};

use rolecall_library::{Error, Result};
use serde::Serialize;

use super::written;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Envelope<T> {
    schema_version: u32,
    #[serde(flatten)]
    content: Content<T>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Content<T> {
    Result(T),
    Error(T),
}

const SCHEMA_VERSION: u32 = 1;

pub fn print_result(result: &impl Serialize) -> Result<()> {
    let envelope = Envelope {
        schema_version: SCHEMA_VERSION,
        content: Content::Result(result),
    };
    let json = serde_json::to_string_pretty(&envelope)?;
    written(io::stdout().write_all(escape_c1_controls(json).as_bytes()))
}

pub fn print_error(error: &Error) {
    let envelope = Envelope {
        schema_version: SCHEMA_VERSION,
        content: Content::Error(error),
    };
    // With stderr gone, the exit code is all that is left to report with.
    let _ = io::stderr()
        .write_all(escape_c1_controls(serde_json::json!(envelope).to_string()).as_bytes());
}

/// JSON escapes only the C0 controls, and some terminals obey the C1 ones too.
fn escape_c1_controls(json: String) -> String {
    const C1_LEAD_BYTE: u8 = 0xC2;

    if !json.as_bytes().contains(&C1_LEAD_BYTE) {
        return json + "\n";
    }
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            '\u{80}'..='\u{9F}' => escaped += &format!("\\u{:04x}", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    escaped + "\n"
}
