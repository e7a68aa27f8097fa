//! Real agent files, from the folder that `ROLECALL_SHARED_DIR` names.

use std::collections::HashSet;

use rolecall_tests::{Sandbox, TOOL_FOLDERS, shared};

use super::{items, sync};

#[test]
#[cfg_attr(not(has_shared), ignore = "needs ROLECALL_SHARED_DIR")]
fn each_tools_public_agents_sync_to_all_the_others_with_one_command() {
    for (tool, folder) in TOOL_FOLDERS {
        let sandbox = Sandbox::new();
        let sources = sandbox.copy_in(&shared().join("corpus").join(tool), folder);
        let run = sync(&sandbox, &format!("--from {tool} --to all --allow-wider"));
        let result = run.result(run.code.unwrap());
        let references: HashSet<_> = items(&result)
            .iter()
            .map(|it| it["reference"].as_str())
            .collect();
        let skipped = result["skipped"].as_array().unwrap().len();
        assert!(references.len() + skipped >= sources.len(), "{tool}");

        // The files come from several repositories, so some share a name, and a few are broken.
        let held: Vec<_> = items(&result)
            .iter()
            .filter(|it| it["status"] != "written")
            .collect();
        let is_taken = |item: &&&serde_json::Value| {
            item["detail"]
                .to_string()
                .contains("has the same name there")
        };
        let unconvertible: HashSet<_> = held
            .iter()
            .filter(|it| !is_taken(it))
            .map(|it| it["detail"].to_string())
            .collect();
        println!(
            "{tool}: {} files, {} items, {} held: {unconvertible:#?}",
            sources.len(),
            items(&result).len(),
            held.len()
        );
        assert!(unconvertible.len() * 10 <= sources.len(), "{tool}");

        let again = sync(&sandbox, "--check");
        let again = again.result(i32::from(!held.is_empty()));
        let unchanged = items(&again)
            .iter()
            .filter(|it| it["status"] == "unchanged")
            .count();
        assert_eq!(unchanged, items(&result).len() - held.len(), "{tool}");
    }
}
