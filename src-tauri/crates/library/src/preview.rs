//! One row's file, cut up for showing, whether or not it is valid.

use rolecall_formats::diagnostic::Diagnostic;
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
    /// The file up to and including its closing fence, or all of a file that has none.
    pub header: String,
    /// The Markdown below it.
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
        let row = (in_file().find(|row| row.name == name).or_else(|| in_file().next()))
            .ok_or_else(|| Error::new(ErrorCode::NotFound, format!("{source_path} is no longer there")))?;
        // Why a file cannot be read is already among its diagnostics.
        let bytes = resolve::read_source(source_path).unwrap_or_default();
        let text = source::decode(&bytes).text;
        let (header, body) =
            text.split_at(frontmatter::split(&text).map_or(text.len(), |parts| parts.body.start));
        let checked = self.checker()?.check_rows(&[row])?;
        Ok(Preview {
            row: row.clone(),
            header: source::normalize_newlines(header.trim_end()).into_owned(),
            body: source::normalize_newlines(body.trim()).into_owned(),
            diagnostics: checked.into_iter().flat_map(|it| it.diagnostics).collect(),
            shadowed: shadowed_by(&rows, row),
        })
    }
}
