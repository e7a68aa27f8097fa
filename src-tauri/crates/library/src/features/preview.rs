//! One row's file, cut up for showing, whether or not it is valid. Secrets in its settings are hidden,
//! and invisible characters are shown.

use parking_lot::Mutex;
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::foreign::vocabulary::Meaning;
use rolecall_formats::foreign::{self, Origin};
use rolecall_formats::format::Scope;
use rolecall_formats::risk::invisible::reveal;
use rolecall_formats::{frontmatter, source};
use serde::Serialize;
use ts_rs::TS;

use crate::agents::resolve;
use crate::agents::rows::{Agents, CollectionRows, Row, Rows};
use crate::features::validate::Checker;
use crate::sources::discovery::Layout;
use crate::sources::secrets::hide_in_configuration;
use crate::{Error, ErrorCode, Project, Result};

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    #[serde(skip)]
    pub row: Row,
    /// The whole file, or of a tool's configuration only this agent's entry.
    pub source: String,
    /// Its settings, as they are written.
    pub header: String,
    /// Its instructions, which are Markdown.
    #[serde(skip)]
    pub body: String,
    pub diagnostics: Vec<Diagnostic>,
    pub shadowed: Vec<Place>,
    /// Why its own tool does not offer it, and what to do about that.
    pub why_not_loaded: Option<String>,
    /// Whether the file goes on beyond what is read of it.
    pub truncated: bool,
}

/// Where a file is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub scope: Scope,
    pub source_path: String,
}

/// The files that `winner` keeps from being used.
pub(crate) fn shadowed_by(rows: &[Row], winner: &Row) -> Vec<Place> {
    let is_shadowed = |row: &&Row| {
        row.name == winner.name && row.shadowed_by.as_ref() == Some(&winner.source_path)
    };
    let place = |row: &Row| Place {
        scope: row.scope,
        source_path: row.source_path.clone(),
    };
    rows.iter().filter(is_shadowed).map(place).collect()
}

impl Preview {
    /// Only a listed file can be previewed, so this is no way to read others.
    pub fn of(project: &Project, source_path: &str, name: &str) -> Result<Preview> {
        let collections = CollectionRows::new(project.library());
        let rows = match collections.contains_path(source_path) {
            true => collections.rows(&[])?,
            false => Agents::new(project).recent_rows()?,
        };
        let in_file = || rows.iter().filter(|row| row.source_path == source_path);
        let last = project.memory().get_or_default::<LastPreviewed>();
        // An edit may have renamed the agent since the list was drawn, or a move its file.
        let row = in_file()
            .find(|row| row.name == name)
            .or_else(|| in_file().next())
            .or_else(|| last.moved_from(source_path, &rows))
            .ok_or_else(|| {
                Error::new(
                    ErrorCode::NotFound,
                    format!("{source_path} is no longer there"),
                )
            })?;
        // Several requests may still name the old path, and each has to find the moved file.
        if row.source_path == source_path {
            *last.0.lock() = Some((row.clone(), rows.clone()));
        }
        Self::of_row(project, &rows, row)
    }

    /// `row` is one of `rows`.
    pub(crate) fn of_row(project: &Project, rows: &[Row], row: &Row) -> Result<Preview> {
        // Why a file cannot be read is already among its diagnostics.
        let bytes = resolve::read_source(&row.source_path).unwrap_or_default();
        let text = source::normalize_newlines(&source::decode(&bytes).text).into_owned();
        let parts = match split_fields(row, &text) {
            Some(parts) => parts,
            // A configuration that does not parse has no entry to show, and the rest of it may hold keys.
            None if row.source.layout == Layout::Configuration => Parts::default(),
            None => split_markdown(&text),
        };
        let checked = Checker::load(project)?.check_rows(&[row])?;
        Ok(Preview {
            row: row.clone(),
            source: reveal(&parts.source).into_owned(),
            header: reveal(parts.header.trim_end()).into_owned(),
            body: reveal(parts.body.trim()).into_owned(),
            diagnostics: checked.into_iter().flat_map(|it| it.diagnostics).collect(),
            shadowed: shadowed_by(rows, row),
            why_not_loaded: row.why_not_loaded(),
            truncated: bytes.len() > source::MAX_FILE_BYTES,
        })
    }
}

/// The row of the last preview, and the rows that it was among.
#[derive(Default)]
struct LastPreviewed(Mutex<Option<(Row, Rows)>>);

impl LastPreviewed {
    /// Where the previewed file is now: in a file that has appeared since, with its name or its description.
    fn moved_from<'a>(&self, source_path: &str, rows: &'a [Row]) -> Option<&'a Row> {
        let last = self.0.lock();
        let (old, old_rows) = last
            .as_ref()
            .filter(|(old, _)| old.source_path == source_path)?;
        let is_alike = |row: &&Row| {
            row.name == old.name
                || (!old.description.is_empty() && row.description == old.description)
        };
        let is_new = |row: &&Row| {
            old_rows
                .iter()
                .all(|old| old.source_path != row.source_path)
        };
        rows.iter().filter(is_alike).find(is_new)
    }
}

#[derive(Default)]
struct Parts {
    source: String,
    header: String,
    body: String,
}

/// A file without frontmatter is all header.
fn split_markdown(text: &str) -> Parts {
    let (header, body) =
        text.split_at(frontmatter::split(text).map_or(text.len(), |parts| parts.body.start));
    let header = hide_in_configuration(header);
    Parts {
        source: format!("{header}{body}"),
        header,
        body: body.to_owned(),
    }
}

/// For TOML and JSON, where the instructions are a field. Of a configuration it keeps the agent's entry alone,
/// since the rest may hold keys.
fn split_fields(row: &Row, text: &str) -> Option<Parts> {
    let agents = foreign::read(row.tool?, &row.source_path, text)
        .into_iter()
        .flatten();
    let is_meant =
        |agent: &foreign::ParsedAgent<'_>| agent.name == row.name || agent.origin == Origin::File;
    let agent = agents
        .filter(|agent| agent.body.is_empty())
        .find(is_meant)?;
    let instructions = agent
        .field(Meaning::Instructions)
        .filter(|field| field.text().is_some());
    let body = instructions
        .and_then(|field| field.text())
        .unwrap_or_default()
        .to_owned();

    if let Origin::Entry(_) = agent.origin {
        let (mut source, mut header) = (String::new(), String::new());
        for field in &agent.fields {
            let line = format!("{}\n", text.get(field.span.clone())?);
            if instructions.is_some_and(|it| it.span == field.span) {
                source += &line;
            } else {
                let line = hide_in_configuration(&line);
                source += &line;
                header += &line;
            }
        }
        return Some(Parts {
            source,
            header,
            body,
        });
    }
    let span = &instructions?.span;
    let before = hide_in_configuration(text.get(..span.start)?);
    let after = hide_in_configuration(text.get(span.end..)?);
    Some(Parts {
        source: format!("{before}{}{after}", text.get(span.clone())?),
        header: before + after.trim_start_matches('\n'),
        body,
    })
}

#[cfg(test)]
mod tests {
    use super::Preview;
    use crate::testing::Scratch;

    fn parts(path: &str, text: &str) -> [String; 3] {
        let scratch = Scratch::new();
        scratch.write(path, text);
        let preview = Preview::of(&scratch.project, &scratch.row("a").source_path, "a").unwrap();
        [preview.source, preview.header, preview.body]
    }

    #[test]
    fn instructions_in_a_field_are_the_body() {
        let role = "name = 'a'\ndeveloper_instructions = '''\n# Task\n'''\nmodel = 'm'\n";
        assert_eq!(
            parts(".codex/agents/a.toml", role),
            [role, "name = 'a'\nmodel = 'm'", "# Task"]
        );
    }

    #[test]
    fn a_configuration_shows_only_the_agents_entry() {
        let configuration =
            r#"{"apiKey": "k", "agent": {"b": {}, "a": {"prompt": "Go.", "mode": "all"}}}"#;
        assert_eq!(
            parts("opencode.json", configuration),
            [
                "\"prompt\": \"Go.\"\n\"mode\": \"all\"\n",
                r#""mode": "all""#,
                "Go."
            ]
        );
    }

    #[test]
    fn no_preview_shows_a_key_whether_or_not_its_file_parses() {
        for (path, text) in [
            (
                "opencode.json",
                r#"{"provider": {"p": {"login": "s3cret"}, "agent": {"a": {}}"#,
            ),
            (
                "opencode.json",
                r#"{"agent": {"a": {"options": {"apiKey": "s3cret"}}}}"#,
            ),
            (".codex/config.toml", "[mcp_servers.db\nlogin = 's3cret'\n"),
            (
                ".codex/agents/a.toml",
                "name = 'a'\ndeveloper_instructions = 'Go.'\n[env]\nDB_TOKEN = 's3cret'\n",
            ),
            (".codex/agents/a.toml", "name = 'a\nDB_TOKEN = 's3cret'\n"),
            (
                ".claude/agents/a.md",
                "---\nname: a\nenv:\n  API_KEY: s3cret\n---\nGo.\n",
            ),
        ] {
            let scratch = Scratch::new();
            let path = scratch.write(path, text);
            let preview = Preview::of(&scratch.project, path.to_str().unwrap(), "a").unwrap();
            assert!(!format!("{preview:?}").contains("s3cret"), "{preview:?}");
        }
    }
}
