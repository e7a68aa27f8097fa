//! One row's file, cut up for showing, whether or not it is valid.

use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::foreign::dialect::Meaning;
use rolecall_formats::foreign::{self, Origin};
use rolecall_formats::{frontmatter, source};
use serde::Serialize;
use ts_rs::TS;

use crate::explain::{Place, shadowed_by};
use crate::rows::Row;
use crate::{Error, ErrorCode, Project, Result, resolve};

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    pub row: Row,
    /// The whole file.
    pub source: String,
    /// Its settings, as they are written.
    pub header: String,
    /// Its instructions, which are Markdown.
    #[serde(skip)]
    pub body: String,
    pub diagnostics: Vec<Diagnostic>,
    pub shadowed: Vec<Place>,
}

impl Project {
    /// Only a listed file can be previewed, so this is no way to read others.
    pub fn preview(&self, source_path: &str, name: &str) -> Result<Preview> {
        let rows = self.recent_rows()?;
        let in_file = || rows.iter().filter(|row| row.source_path == source_path);
        // An edit may have renamed it since the list was drawn.
        let row = (in_file()
            .find(|row| row.name == name)
            .or_else(|| in_file().next()))
        .ok_or_else(|| {
            Error::new(
                ErrorCode::NotFound,
                format!("{source_path} is no longer there"),
            )
        })?;
        // Why a file cannot be read is already among its diagnostics.
        let bytes = resolve::read_source(source_path).unwrap_or_default();
        let text = source::normalize_newlines(&source::decode(&bytes).text).into_owned();
        let (header, body) = split_fields(row, &text).unwrap_or_else(|| split_markdown(&text));
        let checked = self.checker()?.check_rows(&[row])?;
        Ok(Preview {
            row: row.clone(),
            source: text,
            header: header.trim_end().to_owned(),
            body: body.trim().to_owned(),
            diagnostics: checked.into_iter().flat_map(|it| it.diagnostics).collect(),
            shadowed: shadowed_by(&rows, row),
        })
    }
}

/// A file without frontmatter is all header.
fn split_markdown(text: &str) -> (String, String) {
    let (header, body) =
        text.split_at(frontmatter::split(text).map_or(text.len(), |parts| parts.body.start));
    (header.to_owned(), body.to_owned())
}

/// For TOML and JSON, where the instructions are a field. Of a configuration it keeps the agent's entry alone,
/// since the rest may hold keys.
fn split_fields(row: &Row, text: &str) -> Option<(String, String)> {
    let agents = foreign::read(row.tool?, &row.source_path, text)
        .into_iter()
        .flatten();
    let is_meant =
        |agent: &foreign::Agent<'_>| agent.name == row.name || agent.origin == Origin::File;
    let agent = agents
        .filter(|agent| agent.body.is_empty())
        .find(is_meant)?;
    let instructions = agent
        .field(Meaning::Instructions)
        .filter(|field| field.text().is_some());
    let header = if let Origin::Entry(_) = agent.origin {
        let settings = agent
            .fields
            .iter()
            .filter(|field| instructions.is_none_or(|it| it.span != field.span));
        settings
            .filter_map(|field| text.get(field.span.clone()))
            .collect::<Vec<_>>()
            .join("\n")
    } else {
        let span = &instructions?.span;
        [
            text.get(..span.start)?,
            text.get(span.end..)?.trim_start_matches('\n'),
        ]
        .concat()
    };
    Some((
        header,
        instructions
            .and_then(|field| field.text())
            .unwrap_or_default()
            .to_owned(),
    ))
}

#[cfg(test)]
mod tests {
    use crate::testing::Scratch;

    fn parts(path: &str, text: &str) -> [String; 2] {
        let scratch = Scratch::new();
        scratch.write(path, text);
        let preview = scratch
            .project
            .preview(&scratch.row("a").source_path, "a")
            .unwrap();
        assert_eq!(preview.source, text);
        [preview.header, preview.body]
    }

    #[test]
    fn instructions_in_a_field_are_the_body() {
        let role = "name = 'a'\ndeveloper_instructions = '''\n# Task\n'''\nmodel = 'm'\n";
        assert_eq!(
            parts(".codex/agents/a.toml", role),
            ["name = 'a'\nmodel = 'm'", "# Task"]
        );
    }

    #[test]
    fn a_configuration_shows_only_the_agents_entry() {
        let configuration =
            r#"{"apiKey": "k", "agent": {"b": {}, "a": {"prompt": "Go.", "mode": "all"}}}"#;
        assert_eq!(
            parts("opencode.json", configuration),
            [r#""mode": "all""#, "Go."]
        );
    }
}
