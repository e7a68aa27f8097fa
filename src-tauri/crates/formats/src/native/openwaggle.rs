//! OpenWaggle's two formats: versioned v1, and the smaller Pi style.

use super::fields::{Fields, UNKNOWN_FIELD};
use crate::definition::{
    Definition, MAX_DESCRIPTION_LENGTH, MAX_LIST_ITEMS, MAX_MODEL_LENGTH, Provenance, SCHEMA_URL,
    SCHEMA_VERSION,
};
use crate::diagnostic::Report;
use crate::format::Format;
use crate::yaml::{Node, Value};
use crate::{digest, name, source};

crate::codes! {
    /// A name has 1 to 80 characters from `a-z`, `0-9`, `.`, `_` and `-`, begins and ends with a letter or
    /// digit, and is not a Windows device name.
    INVALID_NAME = Error "invalid-name";
    /// In a Rolecall agent without `schemaVersion`, an empty `tools` allows every tool. In most formats it allows none.
    EMPTY_TOOLS = Warning "empty-tools";
}

pub const MAX_INSTRUCTION_BYTES: usize = 64 * 1024;

pub const VERSION_KEY: &str = "schemaVersion";
pub const PI_KEYS: &[&str] = &["name", "description", "model", "tools"];
pub const V1_KEYS: &[&str] = &[
    "$schema",
    VERSION_KEY,
    "name",
    "description",
    "model",
    "reasoning",
    "tools",
    "skills",
    "mcpServers",
    "sessionCapabilities",
    "authorizationMode",
    "workspace",
    "import",
];

pub(super) fn read(
    format: Format,
    header: &Node,
    instructions: String,
    body_start: usize,
    report: &mut Report<'_>,
) -> Option<Definition> {
    if instructions.len() > MAX_INSTRUCTION_BYTES {
        report.add_at(
            body_start,
            source::too_large("the instruction text", MAX_INSTRUCTION_BYTES),
        );
    }
    let mut fields = Fields::new("the frontmatter", header, report)?;
    fields.require(&["name", "description"]);
    let name = portable_name(&mut fields).unwrap_or_default();
    let description = fields
        .text("description", MAX_DESCRIPTION_LENGTH)
        .unwrap_or_default();
    let shared = Definition {
        model: fields.text("model", MAX_MODEL_LENGTH),
        ..Definition::new(name, description, instructions)
    };
    Some(if format == Format::Pi {
        pi_style(&mut fields, shared)
    } else {
        v1(&mut fields, shared)
    })
}

fn v1(fields: &mut Fields<'_, '_>, shared: Definition) -> Definition {
    fields.reject_unknown(V1_KEYS);
    check_version(fields, VERSION_KEY, SCHEMA_VERSION);
    Definition {
        schema: schema_url(fields),
        reasoning: fields.keyword("reasoning"),
        tools: fields.texts("tools", MAX_LIST_ITEMS),
        skills: fields.texts("skills", MAX_LIST_ITEMS),
        mcp_servers: fields.texts("mcpServers", MAX_LIST_ITEMS),
        session_capabilities: fields.keywords("sessionCapabilities"),
        authorization_mode: fields.keyword("authorizationMode"),
        workspace: fields.keyword("workspace"),
        import: fields
            .get("import")
            .and_then(|block| provenance(block, fields.report)),
        ..shared
    }
}

fn pi_style(fields: &mut Fields<'_, '_>, shared: Definition) -> Definition {
    for entry in fields.unknown(PI_KEYS) {
        if V1_KEYS.contains(&entry.key.as_str()) {
            let message = format!(
                "`{}` works only in a file with `schemaVersion: 1`",
                entry.key
            );
            let hint = "add `schemaVersion: 1`, and write `tools` as a list";
            fields
                .report
                .add(&UNKNOWN_FIELD, entry.key_span.start, message, hint);
        } else {
            fields.report_unknown(&UNKNOWN_FIELD, entry, PI_KEYS);
        }
    }
    Definition {
        tools: pi_tools(fields),
        ..shared
    }
}

/// Unlike v1's, an empty list here inherits.
fn pi_tools(fields: &mut Fields<'_, '_>) -> Option<Vec<String>> {
    let node = fields.get("tools")?;
    let items: Option<Vec<&str>> = match &node.value {
        Value::Null => Some(Vec::new()),
        Value::String(text) => Some(text.split(',').collect()),
        Value::List(items) => items.iter().map(Node::as_str).collect(),
        _ => None,
    };
    let Some(items) = items else {
        return fields.invalid(
            node,
            "`tools` must be tool names",
            "write `tools: read, grep`",
        );
    };
    let tools: Vec<String> = items
        .into_iter()
        .map(str::trim)
        .filter(|tool| !tool.is_empty())
        .map(Into::into)
        .collect();
    if tools.is_empty() {
        let message = "an empty `tools` allows every tool, since this file has no `schemaVersion`";
        let hint =
            "for no tools, add `schemaVersion: 1` and write `tools: []`; for all, remove the key";
        fields
            .report
            .add(&EMPTY_TOOLS, node.span.start, message, hint);
        return None;
    }
    Some(tools)
}

pub(crate) fn portable_name(fields: &mut Fields<'_, '_>) -> Option<String> {
    fields.text("name", usize::MAX)?;
    let node = fields.get("name")?;
    let name = node.as_str()?;
    if let Err(broken_rule) = name::check(name) {
        let hint = format!(
            "write `name: {}`",
            name::derive(name).as_deref().unwrap_or("my-agent")
        );
        fields.report.add(
            &INVALID_NAME,
            node.span.start,
            format!("invalid name: {broken_rule}"),
            hint,
        );
    }
    Some(name.to_owned())
}

fn schema_url(fields: &mut Fields<'_, '_>) -> Option<String> {
    let address = fields.text("$schema", usize::MAX)?;
    if url::Url::parse(&address).is_err() {
        return fields.invalid(
            fields.get("$schema")?,
            "`$schema` must be a URL",
            format!("use {SCHEMA_URL}"),
        );
    }
    Some(address)
}

fn check_version(fields: &mut Fields<'_, '_>, key: &str, expected: u32) {
    if let Some(node) = fields.get(key)
        && node.to_json().as_f64() != Some(expected.into())
    {
        let message = format!("`{key}` must be the number {expected}");
        fields.invalid::<()>(
            node,
            message,
            format!("write `{key}: {expected}`, with no quotes"),
        );
    }
}

fn provenance(block: &Node, report: &mut Report<'_>) -> Option<Provenance> {
    /// All but the first are required.
    const KEYS: &[&str] = &[
        "sourceName",
        "sourceTool",
        "sourcePath",
        "sourceDigest",
        "importerVersion",
        "baselineDigest",
        "importedAt",
    ];

    let mut fields = Fields::new("`import`", block, report)?;
    fields.require(&KEYS[1..]);
    fields.reject_unknown(KEYS);
    check_version(&mut fields, "importerVersion", Provenance::IMPORTER_VERSION);
    let source_tool = fields.choice("sourceTool", &Format::import_sources());
    let source_path = fields.text("sourcePath", usize::MAX);
    let source_name = fields.text("sourceName", usize::MAX);
    let source_digest = sha256(&mut fields, "sourceDigest");
    let baseline_digest = sha256(&mut fields, "baselineDigest");
    let imported_at = fields.integer("importedAt", 0);
    Some(Provenance {
        source_tool: source_tool?,
        source_path: source_path?,
        source_name,
        source_digest: source_digest?,
        importer_version: Provenance::IMPORTER_VERSION,
        baseline_digest: baseline_digest?,
        imported_at: imported_at?,
    })
}

fn sha256(fields: &mut Fields<'_, '_>, key: &str) -> Option<String> {
    let node = fields.get(key)?;
    node.as_str()
        .filter(|text| digest::is_digest(text))
        .map(Into::into)
        .or_else(|| {
            let message = format!("`{key}` must be 64 lower-case hex digits");
            fields.invalid(
                node,
                message,
                "import the agent again, or remove the `import` block",
            )
        })
}
