//! Reports what a target makes of an export when it merges it with other files.

use std::path::Path;

use super::Export;
use crate::convert::{Cause, Disposition, FieldFate};

/// The other files that a target merges into the agents exported to it.
pub trait Merge: Send + Sync {
    /// Adds to `export` what is gained and lost once it lies at `path`. `namesakes` are the target's other
    /// Markdown agents called `name`, with their text.
    fn account_for(
        &self,
        export: &mut Export,
        name: &str,
        path: &Path,
        namesakes: &[(&Path, String)],
    );
}

/// How a merge changes what an agent may do.
pub struct Change {
    pub gained: Vec<String>,
    pub lost: Vec<String>,
}

impl Change {
    /// Gains are recorded in a shared file once accepted, so only `cause` may name a path.
    pub fn report(self, export: &mut Export, cause: &str, for_whom: &str) {
        if !self.lost.is_empty() {
            let detail = format!("{cause}, which takes away {}", self.lost.join(", "));
            export.fields.push(
                FieldFate::new("$merge", Disposition::Mapped, detail)
                    .because(Cause::MergeNarrows)
                    .about(&self.lost),
            );
        }
        if self.gained.is_empty() {
            return;
        }
        let detail = format!("{cause}, which adds {}", self.gained.join(", "));
        export.fields.push(
            FieldFate::new("$merge", Disposition::Incompatible, detail).because(Cause::NotEnforced),
        );
        for gain in self.gained {
            let gain = gain + for_whom;
            if !export.gains.contains(&gain) {
                export.gains.push(gain);
            }
        }
    }
}
