//! Writes a definition as an OpenWaggle v1 file.

use std::fmt::Display;

use granit_parser::{Event, Parser};

use crate::definition::{Definition, Provenance};
use crate::{edit, frontmatter};

/// The whole file, with keys in OpenWaggle's order. Amplify's own fields have no place in v1 and are left out.
pub fn write(definition: &Definition) -> String {
    let mut header = Header::default();
    header.text("$schema", definition.schema.as_ref());
    header.raw("schemaVersion", definition.schema_version);
    header.text("name", Some(&definition.name));
    header.text("description", Some(&definition.description));
    header.text("model", definition.model.as_ref());
    header.text("reasoning", definition.reasoning);
    header.list("tools", definition.tools.as_deref());
    header.list("skills", definition.skills.as_deref());
    header.list("mcpServers", definition.mcp_servers.as_deref());
    header.list(
        "sessionCapabilities",
        definition.session_capabilities.as_deref(),
    );
    header.text("authorizationMode", definition.authorization_mode);
    header.text("workspace", definition.workspace);
    if let Some(provenance) = &definition.import {
        header.provenance(provenance);
    }
    format!("---\n{}---\n\n{}\n", header.0, definition.instructions)
}

/// Whether the frontmatter holds a comment, which writing the definition again would lose.
pub fn has_comments(text: &str) -> bool {
    frontmatter::split(text).is_ok_and(|sections| {
        let events = Parser::new_from_str(&text[sections.header]);
        events
            .map_while(Result::ok)
            .any(|(event, _)| matches!(event, Event::Comment { .. }))
    })
}

/// `items` as a YAML list on one line.
pub fn flow_list(items: &[impl Display]) -> String {
    let item = |item: String| {
        if item.contains([',', '[', ']', '{', '}', '?']) {
            edit::quoted(&item)
        } else {
            edit::scalar(&item)
        }
    };
    format!(
        "[{}]",
        items
            .iter()
            .map(ToString::to_string)
            .map(item)
            .collect::<Vec<_>>()
            .join(", ")
    )
}

#[derive(Default)]
struct Header(String);

impl Header {
    fn raw(&mut self, key: &str, value: impl Display) {
        self.0 += &format!("{key}: {value}\n");
    }

    fn text(&mut self, key: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.raw(key, edit::scalar(&value.to_string()));
        }
    }

    fn list(&mut self, key: &str, items: Option<&[impl Display]>) {
        if let Some(items) = items {
            self.raw(key, flow_list(items));
        }
    }

    fn provenance(&mut self, provenance: &Provenance) {
        self.0 += "import:\n";
        self.text("  sourceTool", Some(provenance.source_tool));
        self.text("  sourcePath", Some(&provenance.source_path));
        self.text("  sourceName", provenance.source_name.as_ref());
        self.text("  sourceDigest", Some(&provenance.source_digest));
        self.raw("  importerVersion", provenance.importer_version);
        self.text("  baselineDigest", Some(&provenance.baseline_digest));
        self.raw("  importedAt", provenance.imported_at);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::definition::{Capability, Reasoning, SCHEMA_URL};
    use crate::format::Format;
    use crate::native;

    #[test]
    fn an_empty_list_is_written_and_an_omitted_one_is_not() {
        let definition = Definition {
            tools: Some(Vec::new()),
            ..Definition::new("a", "Does it.", "Do it.")
        };
        let expected =
            "---\nschemaVersion: 1\nname: a\ndescription: Does it.\ntools: []\n---\n\nDo it.\n";
        assert_eq!(write(&definition), expected);
    }

    #[test]
    fn only_a_real_comment_counts() {
        assert!(
            has_comments("---\nname: a # mine\n---\nGo.")
                && has_comments("---\n# mine\nname: a\n---\nGo.")
        );
        assert!(!has_comments("---\nname: 'a # b'\n---\n# Title"));
    }

    #[test]
    fn awkward_values_read_back() {
        let digest = "0".repeat(64);
        let definition = Definition {
            schema: Some(SCHEMA_URL.into()),
            reasoning: Some(Reasoning::Off),
            skills: Some(vec!["a, b".into(), "no".into(), "*".into(), "x]".into()]),
            session_capabilities: Some(vec![Capability::Spawn]),
            import: Some(Provenance {
                source_tool: Format::Codex,
                source_path: r"C:\it's here.toml".into(),
                source_name: Some("null".into()),
                source_digest: digest.clone(),
                importer_version: Provenance::IMPORTER_VERSION,
                baseline_digest: digest,
                imported_at: 1_798_761_600_000,
            }),
            ..Definition::new(
                "1.0",
                "One: \"two\"\n---\ntools: [bash] # three",
                "---\nname: b\n---",
            )
        };
        assert_eq!(
            native::read(Format::Openwaggle, "", &write(&definition)).definition,
            Some(definition)
        );
    }
}
