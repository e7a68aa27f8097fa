//! Remembers on this machine which copies were found current, so that a later run need not convert them again.
//!
//! A proof is a digest of everything that the conversion depended on. The index already has a digest of the
//! agent's file and of the copy, so checking a proof opens neither.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::path::Path;

use rolecall_formats::discovery::Layout;
use xxhash_rust::xxh3::Xxh3Default;

use super::target::Target;
use crate::agents::rows::{self, Row};
use crate::features::convert::lock::Lock;
use crate::{Project, Result};

#[derive(Clone, Copy)]
pub(super) struct Proof {
    /// A digest of the copy's path.
    copy: i64,
    inputs: i64,
}

pub(super) struct Verified<'a> {
    rows: &'a [Row],
    known: HashMap<i64, i64>,
    /// A digest of what all conversions depend on.
    shared_inputs: i64,
    /// Whether each folder of agents has files beside it that may change what they mean.
    has_settings: HashMap<&'a Path, bool>,
}

impl<'a> Verified<'a> {
    pub fn load(
        project: &Project,
        lock: &Lock,
        rows: &'a [Row],
        agents: &[&'a Row],
    ) -> Result<Self> {
        let known = project.cache().with(|db| {
            db.prepare_cached("SELECT copy, inputs FROM verified_copy WHERE project_id = ?")?
                .query_map([project.id()], |row| Ok((row.get(0)?, row.get(1)?)))?
                .collect()
        })?;
        let mut has_settings = HashMap::new();
        for row in agents {
            let folder = row.source.root.as_path();
            has_settings
                .entry(folder)
                .or_insert_with(|| has_settings_beside(row));
        }
        let mappings = lock.model_mappings();
        let models: Vec<_> = mappings.map(|it| (it.from, it.tool, it.model)).collect();
        Ok(Self {
            rows,
            known,
            shared_inputs: digest((env!("CARGO_PKG_VERSION"), models)),
            has_settings,
        })
    }

    /// The proof that the copy of `row` would have as things are. `None` if more files than the two matter.
    pub fn proof(
        &self,
        lock: &Lock,
        row: &Row,
        target: &Target<'_>,
        name: &str,
        path: &Path,
    ) -> Option<Proof> {
        let [record] = lock.export_records(target.tool, name) else {
            return None;
        };
        let copy = target.only_resident(name, path)?;
        let files = (
            &row.source_path,
            row.digest?,
            copy.digest?,
            target.merge_digest,
        );
        let record = (&record.name, record.scope, &record.digest, &record.accepted);
        Some(Proof {
            copy: digest(&copy.source_path),
            inputs: digest((self.shared_inputs, files, record)),
        })
    }

    /// Whether `row`'s own file is all that says what the agent is, unless that file names others.
    pub fn stands_alone(&self, row: &Row) -> bool {
        let namesakes = &self.rows[rows::positions_of(self.rows, &row.name)];
        self.has_settings.get(row.source.root.as_path()) == Some(&false)
            && namesakes.iter().filter(|it| it.tool == row.tool).count() == 1
    }

    pub fn holds(&self, proof: Proof) -> bool {
        self.known.get(&proof.copy) == Some(&proof.inputs)
    }
}

pub(super) fn remember(project: &Project, proofs: &[Proof]) -> Result<()> {
    if proofs.is_empty() {
        return Ok(());
    }
    project.cache().with(|db| {
        let transaction = db.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
        let mut insert =
            transaction.prepare("INSERT OR REPLACE INTO verified_copy VALUES (?, ?, ?)")?;
        for proof in proofs {
            insert.execute([project.id(), proof.copy, proof.inputs])?;
        }
        drop(insert);
        transaction.commit()
    })
}

fn has_settings_beside(row: &Row) -> bool {
    let Some(tool) = row.tool else {
        return false;
    };
    let folder = row.source.root.parent().unwrap_or(&row.source.root);
    let configurations = tool.profile().files.configurations.iter();
    let mut files = tool.adapter().settings_files(Path::new(&row.source_path));
    files.extend(configurations.map(|name| folder.join(name)));
    row.source.layout == Layout::Configuration || files.iter().any(|file| file.exists())
}

fn digest(value: impl Hash) -> i64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish().cast_signed()
}
