//! A tool call, decoded once from what a runtime sent.

use rolecall_formats::authority::ToolId;
use serde::Deserialize;
use serde_json::Value;

pub struct Call {
    pub id: String,
    /// The tool's name, for messages.
    pub name: String,
    pub tool: ToolId,
    /// Present for every `edit` and `write`, whatever its input holds.
    pub write: Option<FileWrite>,
    /// A rule in the runtime's own settings says that a person must approve it.
    pub matches_ask_rule: bool,
}

pub struct FileWrite {
    /// The path as the model wrote it. `None` when the input does not name exactly one file.
    pub path: Option<String>,
    /// An edit looks for a file that exists, and may find one under another spelling.
    pub is_edit: bool,
}

/// Pi says `path` and Claude Code `file_path`. An input with both fails to decode.
#[derive(Deserialize)]
struct FileInput {
    #[serde(alias = "file_path")]
    path: String,
}

impl Call {
    pub fn decode(id: &str, name: &str, input: &Value) -> Self {
        let tool = ToolId::parse(name);
        let write = matches!(tool, ToolId::Edit | ToolId::Write).then(|| FileWrite {
            path: FileInput::deserialize(input).ok().map(|input| input.path),
            is_edit: tool == ToolId::Edit,
        });
        Self {
            id: id.to_owned(),
            name: name.to_owned(),
            tool,
            write,
            matches_ask_rule: false,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_write_has_a_path_only_when_its_input_names_exactly_one() {
        let path = |input| Call::decode("1", "edit", &input).write.unwrap().path;
        assert_eq!(path(json!({"path": "a", "edits": []})).unwrap(), "a");
        assert_eq!(path(json!({"file_path": "a"})).unwrap(), "a");
        for unclear in [
            json!({"filename": "a"}),
            json!({"path": ["a"]}),
            json!({"path": "a", "file_path": "b"}),
            json!(null),
        ] {
            assert_eq!(path(unclear), None);
        }
    }
}
