//! Copying an agent under another name, in its own format.

use rolecall_formats::edit::agent::AgentText;
use rolecall_formats::format::{Format, Scope, Tool};
use rolecall_formats::{digest, discovery, edit, foreign, source};

use super::agent_file::AgentFile;
use super::rules::{check_name, check_name_in, refusal, require_format, row_at};
use super::{Authoring, WriteOperation, Written};
use crate::agents::resolve::Resolver;
use crate::agents::rows::{self, Agents, Row};
use crate::agents::select::Selector;
use crate::features::validate::Input;
use crate::store::disk::path_text;
use crate::store::write::{Change, Reason, Writer};
use crate::{Error, ErrorCode, Result};

impl Authoring<'_> {
    /// Copies the agent that `from` stands for. Under its own name in an earlier scope, the copy shadows it.
    pub fn duplicate(&self, from: &str, name: &str, scope: Scope) -> Result<Written> {
        let rows = Agents::new(self.project).rows_for(&[from])?;
        let row = Selector::new(self.project, &rows).one(from)?;
        self.duplicate_row(&rows, row, name, scope)
    }

    /// [`duplicate`](Self::duplicate) for a listed file, which need not be the effective one.
    pub fn duplicate_file(&self, source_path: &str, name: &str, scope: Scope) -> Result<Written> {
        let rows = Agents::new(self.project).rows()?;
        self.duplicate_row(&rows, row_at(&rows, source_path)?, name.trim(), scope)
    }

    fn duplicate_row(&self, rows: &[Row], row: &Row, name: &str, scope: Scope) -> Result<Written> {
        let written = match row.tool {
            Some(tool) => self.duplicate_in_tool(rows, row, tool, name, scope)?,
            None => self.duplicate_native(row, name, scope)?,
        };
        // Once it has been listed beside its original, the copy cannot be taken for a rename of that.
        Agents::new(self.project).rows()?;
        Ok(Written {
            operation: WriteOperation::Duplicate,
            ..written
        })
    }

    fn duplicate_native(&self, row: &Row, name: &str, scope: Scope) -> Result<Written> {
        check_name(name)?;
        require_format(row.format, scope, &row.name)?;
        let bytes = Resolver::new(self.project).read_row(row)?.bytes;
        let mut text = source::decode(&bytes).text.into_owned();
        let renamed = (name != row.name).then(|| ("name", Some(name.into())));
        // With the original's provenance, a refresh would overwrite the copy.
        let imported = (row.format == Format::Openwaggle).then_some(("import", None));
        for (key, value) in renamed.into_iter().chain(imported) {
            text = edit::set_field(row.format, &text, key, value.as_ref())
                .map_err(|problem| refusal(&row.source_path, vec![*problem]))?;
        }
        let input = Input {
            label: row.source_path.clone(),
            bytes: text.into(),
        };
        self.create(&input, scope)
    }

    fn duplicate_in_tool(
        &self,
        rows: &[Row],
        row: &Row,
        tool: Tool,
        name: &str,
        scope: Scope,
    ) -> Result<Written> {
        check_name_in(Some(tool), name)?;
        let cannot = |reason: &str| {
            let message = format!("cannot duplicate `{}`: {reason}", row.reference);
            Error::new(ErrorCode::Invalid, message)
        };
        if ![Scope::Project, Scope::User].contains(&scope) {
            let reason = format!("{} has no scope `{scope}`", tool.title());
            return Err(cannot(&reason).with_hint("use the scope `project` or `user`"));
        }
        if row.is_built_into_tool() || row.source.layout == discovery::Layout::Configuration {
            return Err(cannot("it has no file of its own"));
        }
        let mut namesakes = rows[rows::positions_of(rows, name)].iter();
        if let Some(rival) =
            namesakes.find(|it| it.tool == row.tool && it.scope == scope && it.claims_name)
        {
            let message = format!("`{name}` already exists, in {}", rival.source_path);
            return Err(Error::new(ErrorCode::Conflict, message).with_hint("choose another name"));
        }

        let mut file = AgentFile::read(row)?;
        let relative = AgentFile::relative_path(row);
        // A plugin's name stands before the one in the file.
        let declared = row.plugin.as_ref().and(row.name.rsplit(':').next());
        let mut agent = AgentText {
            name: declared.unwrap_or(&row.name),
            ..file.agent(row, &relative)
        };
        agent.set_name(name).map_err(|it| cannot(&it.to_string()))?;
        file.text = agent.text;
        let path = discovery::export_path(tool, scope, name, self.project);
        let file_name = path_text(tool.adapter().relative_path(&path));
        for summary in foreign::summarize(tool, &file_name, &file.text) {
            if let Some(problem) = foreign::refusal(tool, &summary.diagnostics) {
                return Err(cannot(&problem.message));
            }
        }
        let content = file.content();
        Writer::begin(self.project, Reason::Update)?.apply(Change {
            name: Some(name),
            path: &path,
            expected: None,
            content: Some(&content),
        })?;
        Ok(Written {
            operation: WriteOperation::Duplicate,
            name: name.to_owned(),
            scope,
            destination_path: path_text(&path),
            content_digest: Some(digest::of_bytes(content)),
            warnings: Vec::new(),
        })
    }
}
