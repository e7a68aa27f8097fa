//! Reads `produces` and `consumes`, with every check that needs nothing but the file.

use super::{BY_ID, Consumes, Mode, Produces, recording_tool};
use crate::diagnostic::Report;
use crate::keyword::nearest;
use crate::kind::{self, FINDING, PATCH, built_in_schema};
use crate::native::amplify::warn_of_unknown;
use crate::native::fields::Fields;
use crate::yaml::Node;

crate::codes! {
    /// A kind's name has at most 64 lowercase letters, digits and single hyphens.
    INVALID_KIND_NAME = Error "invalid-kind-name";
    /// Names with a prefix are reserved. The only ones are `amplify:finding` and `amplify:patch`, and
    /// neither takes a `schema`.
    RESERVED_KIND = Error "reserved-kind";
    /// `produces` or `consumes` lists a kind twice.
    DUPLICATE_KIND = Error "duplicate-kind";
    /// Only one `consumes` entry can have `mode: each`, since it decides how many copies of the step run.
    SECOND_EACH = Error "second-each";
    /// `group-by` needs `mode: each`, at least one name, and only `id` or fields of the consumed kind.
    INVALID_GROUP_BY = Error "invalid-group-by";
    /// The agent declares that it produces a kind, but `allowed-tools` leaves out the tool that records it.
    MISSING_RECORDING_TOOL = Warning "missing-recording-tool";
}

/// Far more than a step has use for. It bounds the work of comparing entries with each other.
const MAX_ENTRIES: usize = 64;
const MAX_KIND_LENGTH: usize = 64;

pub(crate) fn produces(
    header: &mut Fields<'_, '_>,
    tools: Option<&[String]>,
) -> Option<Vec<Produces>> {
    let mut entries: Vec<Produces> = Vec::new();
    for node in list(header, "produces")? {
        let Some(mut fields) = entry(node, &["kind", "schema"], header.report) else {
            continue;
        };
        let Some((kind, at)) = kind(&mut fields, entries.iter().map(|it| &it.kind)) else {
            continue;
        };
        let schema = match node.entry("schema") {
            Some(schema) if built_in_schema(&kind).is_some() => {
                let message = format!("`{kind}` is built in, so it takes no `schema`");
                let hint = "remove the schema, or give your kind a name without `amplify:`";
                fields
                    .report
                    .add(&RESERVED_KIND, schema.key_span.start, message, hint);
                None
            }
            schema => schema.and_then(|schema| kind::read::schema(&schema.value, fields.report)),
        };
        let tool = recording_tool(&kind);
        if tools.is_some_and(|tools| !tools.iter().any(|allowed| allowed == tool)) {
            let message =
                format!("the agent cannot record `{kind}`: `allowed-tools` leaves out `{tool}`");
            fields.report.add(
                &MISSING_RECORDING_TOOL,
                at,
                message,
                format!("add `{tool}` to `allowed-tools`"),
            );
        }
        entries.push(Produces { kind, schema });
    }
    Some(entries)
}

pub(crate) fn consumes(header: &mut Fields<'_, '_>) -> Option<Vec<Consumes>> {
    let mut entries: Vec<Consumes> = Vec::new();
    for node in list(header, "consumes")? {
        let Some(mut fields) = entry(node, &["kind", "mode", "group-by"], header.report) else {
            continue;
        };
        let Some((kind, _)) = kind(&mut fields, entries.iter().map(|it| &it.kind)) else {
            continue;
        };
        let mode = match node.get("mode") {
            None => Mode::All,
            Some(written) => {
                let Some(mode) = fields.keyword("mode") else {
                    continue;
                };
                if mode == Mode::Each && entries.iter().any(|earlier| earlier.mode == Mode::Each) {
                    let (message, hint) = (
                        "only one kind can have `mode: each`",
                        "make this one `mode: all`",
                    );
                    fields
                        .report
                        .add(&SECOND_EACH, written.span.start, message, hint);
                }
                mode
            }
        };
        let group_by = group_by(&mut fields, &kind, mode);
        entries.push(Consumes {
            kind,
            mode,
            group_by,
        });
    }
    Some(entries)
}

fn list<'a>(header: &mut Fields<'a, '_>, key: &str) -> Option<&'a [Node]> {
    let node = header.get(key)?;
    if node.as_list().is_none() {
        let message = format!("`{key}` must be a list, but is {}", node.describe());
        return header.invalid(
            node,
            message,
            format!("begin each entry with a dash: `- kind: {FINDING}`"),
        );
    }
    header.list(key, MAX_ENTRIES)
}

fn entry<'a, 'text>(
    node: &'a Node,
    keys: &'a [&'a str],
    report: &'a mut Report<'text>,
) -> Option<Fields<'a, 'text>> {
    if let Some(bare) = node.as_str() {
        let (code, hint) = (
            &crate::native::fields::INVALID_VALUE,
            format!("write `- kind: {bare}`"),
        );
        report.add(
            code,
            node.span.start,
            "an entry must be a mapping, but is text",
            hint,
        );
        return None;
    }
    let mut fields = Fields::new("an entry", node, report)?;
    fields.require(&["kind"]);
    warn_of_unknown(&mut fields, keys);
    Some(fields)
}

/// The entry's kind, and where it is written.
fn kind<'a>(
    fields: &mut Fields<'_, '_>,
    mut earlier: impl Iterator<Item = &'a String>,
) -> Option<(String, usize)> {
    let kind = fields.text("kind", MAX_KIND_LENGTH)?;
    let at = fields.get("kind")?.span.start;
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9'));
    let (code, message, hint) = if earlier.any(|listed| *listed == kind) {
        (
            &DUPLICATE_KIND,
            format!("`{kind}` is listed twice"),
            "keep one of the two".to_owned(),
        )
    } else if built_in_schema(&kind).is_some() || kind.split('-').all(is_word) {
        return Some((kind, at));
    } else if kind.contains(':') {
        let hint = match nearest(&kind, [FINDING, PATCH]).filter(|_| fields.get("schema").is_none())
        {
            Some(built_in) => format!("did you mean `{built_in}`?"),
            None => "name a kind of your own without a prefix, such as `scan-report`".to_owned(),
        };
        let message = format!("`{kind}` is reserved: only `{FINDING}` and `{PATCH}` have a prefix");
        (&RESERVED_KIND, message, hint)
    } else {
        let hint =
            "use lowercase letters, digits and single hyphens, as in `scan-report`".to_owned();
        (
            &INVALID_KIND_NAME,
            format!("`{kind}` cannot be the name of a kind"),
            hint,
        )
    };
    fields.report.add(code, at, message, hint);
    None
}

fn group_by(fields: &mut Fields<'_, '_>, kind: &str, mode: Mode) -> Option<Vec<String>> {
    let names = fields.texts("group-by", MAX_ENTRIES)?;
    let node = fields.get("group-by")?;
    let items = node.as_list()?;
    if mode != Mode::Each {
        let (message, hint) = (
            "`group-by` needs `mode: each`",
            "add `mode: each`, or remove `group-by`",
        );
        fields
            .report
            .add(&INVALID_GROUP_BY, node.span.start, message, hint);
    } else if items.is_empty() {
        let message = "`group-by: []` would make everything one group, which is `mode: all`";
        let hint = format!("write `group-by: [{BY_ID}]` for one copy per item, or use `mode: all`");
        fields
            .report
            .add(&INVALID_GROUP_BY, node.span.start, message, hint);
    } else if let Some(schema) = built_in_schema(kind) {
        for item in items {
            if let Some(problem) = item
                .as_str()
                .and_then(|name| schema.check_group_by(kind, name.trim()))
            {
                fields.report.add_at(item.span.start, problem);
            }
        }
    }
    Some(names)
}
