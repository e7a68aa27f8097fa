//! Public agent files, which are kept outside the repository, read where their tools keep them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rolecall_tests::{Sandbox, TOOL_FOLDERS, shared};

#[test]
#[cfg_attr(not(has_shared), ignore = "needs ROLECALL_SHARED_DIR")]
fn every_file_of_the_corpus_is_accounted_for() {
    let shared = shared();
    let sandbox = Sandbox::new();
    let files = TOOL_FOLDERS
        .iter()
        .flat_map(|(tool, folder)| sandbox.copy_in(&shared.join("corpus").join(tool), folder));
    let files: BTreeSet<PathBuf> = files.collect();

    let rows = sandbox.ok(&["agents", "list", "--all", "scope:project"]);
    let rows = rows.as_array().unwrap();
    assert_eq!(
        rows.iter()
            .map(|row| row["sourcePath"].as_str().unwrap().into())
            .collect::<BTreeSet<PathBuf>>(),
        files
    );
    let claude = rows.iter().filter(|row| row["format"] == "claude-code");
    assert_eq!(
        claude
            .filter(|row| row["valid"] == true && row["description"] != "")
            .count(),
        440
    );
}
