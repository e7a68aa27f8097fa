//! The database of sessions. It also holds the user's credentials, so only two of its tables are queried.

use super::Layered;
use crate::discovery::Places;
use crate::usage::{Entry, RecordFolder, RecordFormat, Visit};

/// A subagent has a session of its own. Any other session is a call of each agent that the user chose in it,
/// apart from the modes that every session runs in.
const SESSIONS: &str = "
    SELECT id, iif(parent_id IS NULL, NULL, agent), directory, time_created, time_updated,
        iif(json_valid(model), model ->> 'id', NULL),
        tokens_input + tokens_output + tokens_reasoning + tokens_cache_read + tokens_cache_write
    FROM session WHERE time_updated >= ?1
    UNION ALL
    SELECT session.id || '/' || (data ->> 'agent'), data ->> 'agent', directory,
        min(message.time_created), max(message.time_created), max(data ->> 'modelID'),
        ifnull(sum(data ->> '$.tokens.total'), 0)
    FROM session CROSS JOIN message ON message.session_id = session.id
    WHERE session.time_updated >= ?1 AND parent_id IS NULL
        AND data ->> 'agent' NOT IN ('build', 'code', 'compaction', 'plan', 'summary', 'title')
    GROUP BY session.id, data ->> 'agent'";

impl Layered {
    pub(super) fn record_folders(&self, places: &dyn Places) -> Vec<RecordFolder> {
        let base = places.path_variable("XDG_DATA_HOME");
        let base = base.unwrap_or_else(|| places.home().join(".local").join("share"));
        let data = base.join(self.folder_name);
        let chosen = places.variable(&format!("{}_DB", self.folder_name.to_uppercase()));
        vec![match chosen {
            // An absolute path takes the folder's place.
            Some(file) => RecordFolder {
                root: data.join(file),
                visit: |_| Visit::Read(RecordFormat::Database(SESSIONS)),
            },
            None => RecordFolder { root: data, visit },
        }]
    }
}

/// Each release channel has a database of its own.
fn visit(entry: &Entry<'_>) -> Visit {
    if entry.name.ends_with(".db") {
        Visit::Read(RecordFormat::Database(SESSIONS))
    } else {
        Visit::Skip
    }
}
