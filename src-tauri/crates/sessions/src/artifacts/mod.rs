//! What agents record: checked against its kind, then stored with the run or the session.

mod findings;
mod ledger;
pub(crate) mod patch_files;
mod patches;
mod results;

pub use ledger::Ledger;
pub(crate) use patches::Baseline;
pub use results::{RecordedFinding, RecordedPatch, Results};
use rolecall_formats::kind::Artifact;
use rolecall_library::store::database::Json;
use rolecall_library::{Project, Result};

use crate::records::Sessions;

/// Begins a query in which `family` is the session `?1` with all its Workers.
pub(crate) const SESSION_FAMILY: &str = "WITH RECURSIVE family (id) AS (
    SELECT ?1 UNION ALL SELECT session.id FROM session JOIN family ON parent_id = family.id)";

/// Whose artifacts share one numbering, and can refer to each other.
#[derive(Debug, Clone)]
pub(crate) enum Owner {
    Run(String),
    /// Outside a run, a Queen with its Workers.
    Queen(String),
}

impl Owner {
    /// The column that holds it, and its value.
    fn key(&self) -> (&'static str, &str) {
        match self {
            Self::Run(id) => ("run_id", id),
            Self::Queen(id) => ("queen_id", id),
        }
    }
}

/// The findings, patches and other results that sessions have recorded.
#[derive(Clone, Copy)]
pub struct Artifacts<'a> {
    project: &'a Project,
}

impl<'a> Artifacts<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// What a Queen and its Workers recorded outside any run.
    pub fn of_session(&self, queen_id: &str) -> Result<Vec<Artifact>> {
        self.of_owner(
            &Owner::Queen(Sessions::new(self.project).get(queen_id)?.id),
            0,
        )
    }

    /// In the order in which they were recorded, without the first `skip`.
    pub(crate) fn of_owner(&self, owner: &Owner, skip: usize) -> Result<Vec<Artifact>> {
        let (column, id) = owner.key();
        let sql = format!(
            "SELECT * FROM artifact WHERE number IN
                 (SELECT number FROM artifact WHERE {column} = ? ORDER BY number LIMIT -1 OFFSET ?)
             ORDER BY number"
        );
        self.project.store().query(&sql, (id, skip as i64), |row| {
            Ok(Artifact {
                id: row.get("id")?,
                kind: row.get("kind")?,
                summary: row.get("summary")?,
                data: row.get::<_, Json<_>>("data")?.0,
                step: row.get::<_, Option<u8>>("step")?.map(usize::from),
                session_id: row.get("session_id")?,
            })
        })
    }
}
