//! What can be done with a row, so that a window offers exactly that.

use std::path::Path;

use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::keyword::Keyword;

use super::line::Switch;
use crate::agents::rows::Row;
use crate::features::editor;
use crate::sources::discovery::Layout;

rolecall_formats::keywords! {
    #[ts(rename = "RowAction")]
    pub enum Action {
        /// Open its file in Rolecall's editor.
        Edit = "edit",
        /// Open its file in another program, or copy its path.
        OpenFile = "open-file",
        /// Make a copy that takes a built-in's place.
        Customize = "customize",
        /// Change its model or its tools.
        Set = "set",
        Rename = "rename",
        Duplicate = "duplicate",
        History = "history",
        Delete = "delete",
        Enable = "enable",
        Disable = "disable",
        Move = "move",
        Launch = "launch",
        Import = "import",
        Export = "export",
        Install = "install",
    }
}

impl Action {
    /// The actions that apply to `row`.
    pub(super) fn all_for(row: &Row, switch: Option<&Switch>) -> Vec<Self> {
        let all = Self::ALL.iter().copied();
        all.filter(|action| action.applies_to(row, switch))
            .collect()
    }

    fn applies_to(self, row: &Row, switch: Option<&Switch>) -> bool {
        let is_file = row.scope != Scope::BuiltIn;
        let is_another_tools = row.tool.is_some();
        let has_own_file = row.source.layout != Layout::Configuration;
        let takes_new_files = |tool| Tool::export_targets().any(|target| target == tool);
        match self {
            Self::Install => row.collection().is_some(),
            _ if row.collection().is_some() => false,
            Self::Edit => row.writable && editor::is_editable(Path::new(&row.source_path)),
            Self::OpenFile => is_file,
            Self::History => row.writable,
            Self::Customize => !is_file && row.effective,
            Self::Set | Self::Rename => row.writable && row.valid,
            Self::Duplicate => row.valid && has_own_file && row.tool.is_none_or(takes_new_files),
            Self::Delete => row.writable && has_own_file,
            Self::Enable => matches!(switch, Some(Switch::Off { .. })),
            Self::Disable => matches!(switch, Some(Switch::On { .. })),
            Self::Move => true,
            Self::Launch => row.valid && row.enabled && (row.effective || is_another_tools),
            Self::Import => row.valid && is_another_tools,
            Self::Export => row.valid && row.shadowed_by.is_none(),
        }
    }
}
