//! `agents refresh --merge`.

use rolecall_tests::Sandbox;

use super::{INSTALLED, SOURCE, agents, append, imported, replace};

#[test]
fn edits_are_merged_with_one_change_of_the_source_after_another() {
    let sandbox = imported("tools: Read, Grep");
    replace(&sandbox, INSTALLED, "name: scout", "name: scout # mine");
    replace(&sandbox, INSTALLED, "[read, grep]", "[read]");
    for (from, to) in [("Looks around", "Explores"), ("You are", "You really are")] {
        replace(&sandbox, SOURCE, from, to);
        assert!(
            agents(&sandbox, "refresh scout").error(1)["message"]
                .to_string()
                .contains("--merge")
        );
        agents(&sandbox, "refresh scout --merge").result(0);
        let merged = sandbox.read(INSTALLED);
        assert!(
            merged.contains(to) && merged.contains("# mine") && merged.contains("[read]"),
            "{merged}"
        );
    }
    assert_eq!(
        agents(&sandbox, "refresh scout").result(0)["plan"]["status"],
        "up-to-date"
    );
}

#[test]
fn a_merge_stops_at_a_conflict_and_at_a_widening() {
    let sandbox = imported("tools: Read");
    replace(&sandbox, INSTALLED, "You are", "You surely are");
    let edited = sandbox.read(INSTALLED);
    replace(&sandbox, SOURCE, "tools: Read", "tools: Read, Bash");
    assert_eq!(
        agents(&sandbox, "refresh scout --merge").error(1)["code"],
        "blocked"
    );
    replace(&sandbox, SOURCE, "You are", "You really are");
    assert_eq!(
        agents(&sandbox, "refresh scout --merge --allow-wider").error(1)["code"],
        "conflict"
    );
    assert_eq!(sandbox.read(INSTALLED), edited);
}

#[test]
fn a_clone_finds_the_imported_version_in_git() {
    let sandbox = imported("");
    let clone = Sandbox::new();
    clone.copy_in(sandbox.project(), ".");
    replace(&clone, INSTALLED, "Looks around", "Explores");
    append(&clone, SOURCE, "Theirs.\n");
    assert_eq!(
        agents(&clone, "refresh scout --merge").error(1)["code"],
        "conflict"
    );

    let edited = clone.read(INSTALLED);
    clone.write(INSTALLED, sandbox.read(INSTALLED));
    clone.make_repository();
    clone.write(INSTALLED, edited);
    clone.git(&["commit", "--all", "-m", "Edit"]);
    agents(&clone, "refresh scout --merge").result(0);
    let merged = clone.read(INSTALLED);
    assert!(
        merged.contains("Explores") && merged.ends_with("Theirs.\n"),
        "{merged}"
    );
}
