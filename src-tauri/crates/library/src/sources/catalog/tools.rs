//! Tool names: those of the native formats, and the `mcp__` names of configured servers.

use rolecall_formats::authority::{MCP_PREFIX, McpName, split_mcp_name};

use super::{Catalog, CatalogEntry};
use crate::store::disk::path_text;

/// Each vocabulary, with its names.
const NAMES: [(&str, &str); 3] = [
    (
        "openwaggle",
        "read grep find ls edit write bash powershell sessions mcp mcp_run",
    ),
    ("rolecall", "web_fetch web_search record_artifact"),
    (
        "amplify",
        "shell ripgrep_search read_pdf code_lineage find_symbol call_graph ast_query \
         opengrep_scan run_opengrep_detection check_opengrep_rule generate_poc execute_poc vuln_poc_evaluation \
         list_leen_connections get_leen_vulnerability_findings get_leen_vulnerability_finding \
         list_projects clone_project report_finding list_findings report_patch \
         create_detection list_detections get_detection delete_detection \
         spawn_agent spawn_multiple_agents activate_skill add_todo start_todo complete_todo clear_todos \
         create_agent get_agent list_agents update_agent delete_agent",
    ),
];

impl Catalog {
    /// Any tool of a configured server passes: listing a server's tools would mean starting it.
    pub fn has_tool(&self, name: &str) -> bool {
        match split_mcp_name(name) {
            Some((_, Some(""))) => false,
            Some((server, _)) => self
                .mcp_servers()
                .iter()
                .any(|known| McpName::from(known.name.as_str()) == McpName::from(server)),
            None => fixed().any(|(known, _)| known == name),
        }
    }

    pub(super) fn tool_entries(&self) -> Vec<CatalogEntry> {
        let servers = self.mcp_servers().iter();
        let of_servers = servers.map(|it| {
            CatalogEntry::new(
                format!("{MCP_PREFIX}{}__*", it.name),
                path_text(&it.source_path),
            )
        });
        fixed()
            .map(|(name, source)| CatalogEntry::new(name, source))
            .chain(of_servers)
            .collect()
    }
}

fn fixed() -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMES
        .into_iter()
        .flat_map(|(source, names)| names.split(' ').map(move |name| (name, source)))
}
