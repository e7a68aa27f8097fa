use std::fs;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::agents::rows::Agents;
use crate::testing::{Scratch, agent};
use crate::{Environment, Library};

#[test]
fn only_changed_files_are_read_again() {
    let scratch = Scratch::new();
    scratch.write(".openwaggle/agents/kept.md", &agent("kept", "Stays"));
    scratch.write(".openwaggle/agents/edited.md", &agent("edited", "Before"));
    std::thread::sleep(Duration::from_millis(100));
    let (kept, edited) = (scratch.row("kept").id, scratch.row("edited").id);

    scratch.write(".openwaggle/agents/edited.md", &agent("edited", "After"));

    assert_eq!(scratch.row("kept").id, kept);
    assert_ne!(scratch.row("edited").id, edited);
}

#[test]
fn a_file_that_is_read_again_unchanged_keeps_its_entry() {
    let scratch = Scratch::new();
    let write = || scratch.write(".openwaggle/agents/a.md", &agent("a", "Stays"));
    write();
    let id = scratch.row("a").id;

    write();
    assert_eq!(scratch.row("a").id, id);
    // By now it is old enough to have a stamp.
    std::thread::sleep(Duration::from_millis(100));
    assert_eq!(scratch.row("a").id, id);
}

#[cfg(unix)]
#[test]
fn a_file_that_becomes_a_link_to_the_same_text_is_summarized_again() {
    let scratch = Scratch::new();
    let path = scratch.write(".gemini/agents/a.md", &agent("a", "Stays"));
    // Until then it has no stamp, and is read again anyway.
    std::thread::sleep(Duration::from_millis(100));
    assert_eq!(scratch.row("a").diagnostics, []);

    // Moving its folder leaves the file's own times as they are.
    let (folder, moved) = (path.parent().unwrap(), scratch.project.root().join("moved"));
    fs::rename(folder, &moved).unwrap();
    fs::create_dir(folder).unwrap();
    std::os::unix::fs::symlink(moved.join("a.md"), path).unwrap();
    assert_ne!(scratch.row("a").diagnostics, []);
}

#[test]
fn same_size_edits_within_one_clock_tick_are_seen() {
    let scratch = Scratch::new();
    for round in 100..200 {
        let description = format!("Round {round}");
        scratch.write(".openwaggle/agents/a.md", &agent("a", &description));
        assert_eq!(scratch.row("a").description, description);
    }
}

const PATHS: &[&str] = &[
    ".openwaggle/agents/one.md",
    ".openwaggle/agents/two.md",
    ".openwaggle/agents/sub/one.md",
    ".agents/agents/one.md",
    "agents/one/AGENT.md",
    ".claude/agents/one.md",
    ".claude/agents/sub/two.md",
];

#[derive(Debug, Clone)]
enum Step {
    Write(&'static str, String),
    Rename(&'static str, &'static str),
    Delete(&'static str),
    DeleteFolderOf(&'static str),
    /// Lets stamps settle, so that both the trusted and the distrusted path are taken.
    Pause,
}

fn step() -> impl Strategy<Value = Step> {
    let text = ("[ab]", select(&["Old", "New", "Bad: YAML"][..]))
        .prop_map(|(name, description)| agent(&name, description));
    prop_oneof![
        5 => (select(PATHS), text).prop_map(|(path, text)| Step::Write(path, text)),
        3 => (select(PATHS), select(PATHS)).prop_map(|(from, to)| Step::Rename(from, to)),
        1 => select(PATHS).prop_map(Step::Delete),
        1 => select(PATHS).prop_map(Step::DeleteFolderOf),
        1 => Just(Step::Pause),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn the_incremental_index_equals_a_fresh_one(steps in prop::collection::vec(step(), 5..25)) {
        let scratch = Scratch::new();
        let at = |path| scratch.project.root().join(path);
        for step in steps {
            // A step on a file that is not there does nothing.
            match step {
                Step::Write(path, text) => drop(scratch.write(path, &text)),
                Step::Rename(from, to) => drop(fs::rename(at(from), at(to))),
                Step::Delete(path) => drop(fs::remove_file(at(path))),
                Step::DeleteFolderOf(path) => drop(fs::remove_dir_all(at(path).parent().unwrap())),
                Step::Pause => std::thread::sleep(Duration::from_millis(50)),
            }
            Agents::new(&scratch.project).rows().unwrap();
        }
        let environment = Environment { data_dir: at("../fresh"), ..scratch.project.environment().clone() };
        let fresh = Library::open(environment).unwrap().project(scratch.project.root()).unwrap();
        prop_assert_eq!(json!(Agents::new(&scratch.project).rows().unwrap()), json!(Agents::new(&fresh).rows().unwrap()));
    }
}
