use std::fs;

use super::{Writer, *};
use crate::features::authoring::History;
use crate::store::history::Version;
use crate::testing::Scratch;

fn put(scratch: &Scratch, path: &Path, old: Option<&str>, new: &str) -> Result<(), ErrorCode> {
    let expected = old.map(digest::of_bytes);
    let change = Change {
        name: Some("a"),
        path,
        expected: expected.as_deref(),
        content: Some(new.as_bytes()),
    };
    Writer::begin(&scratch.project, Reason::Update)
        .unwrap()
        .apply(change)
        .map_err(|error| error.code)
}

fn versions(scratch: &Scratch) -> Vec<Version> {
    let history = History::new(&scratch.project).of_name("a");
    history.unwrap().versions
}

fn names_in(folder: &Path) -> Vec<String> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect()
}

#[test]
fn only_the_expected_state_is_replaced() {
    let scratch = Scratch::new();
    let path = scratch.project.root().join("new/a.md");
    assert_eq!(
        put(&scratch, &path, Some("gone"), "one"),
        Err(ErrorCode::Conflict)
    );
    assert_eq!(put(&scratch, &path, None, "one"), Ok(()));
    assert_eq!(put(&scratch, &path, None, "two"), Err(ErrorCode::Conflict));
    assert_eq!(
        put(&scratch, &path, Some("other"), "two"),
        Err(ErrorCode::Conflict)
    );
    assert_eq!(put(&scratch, &path, Some("one"), "one"), Ok(()));
    assert_eq!(versions(&scratch), []);

    assert_eq!(put(&scratch, &path, Some("one"), "two"), Ok(()));
    assert_eq!(fs::read_to_string(&path).unwrap(), "two");
    assert_eq!(
        versions(&scratch)[0].content_digest,
        digest::of_bytes("one")
    );
    assert_eq!(names_in(path.parent().unwrap()), ["a.md"]);
}

#[test]
fn a_project_that_has_gone_is_not_made_again() {
    let scratch = Scratch::new();
    let root = scratch.project.root();
    fs::remove_dir_all(root).unwrap();
    assert_eq!(
        put(&scratch, &root.join("new/a.md"), None, "one"),
        Err(ErrorCode::NotFound)
    );
    assert!(!root.exists());
    assert_eq!(
        put(
            &scratch,
            &scratch.project.environment().home.join("new/a.md"),
            None,
            "one"
        ),
        Ok(())
    );
}

#[test]
fn a_file_saved_during_a_batch_stays_and_stops_no_other() {
    let scratch = Scratch::new();
    let paths: Vec<PathBuf> = (0..40)
        .map(|number| scratch.write(&format!("{number}.md"), "old"))
        .collect();
    let (writer, old) = (
        Writer::begin(&scratch.project, Reason::Export).unwrap(),
        digest::of_bytes("old"),
    );
    let stage = |path: &PathBuf| {
        writer.stage(Change {
            name: None,
            path,
            expected: Some(&old),
            content: Some(b"new"),
        })
    };
    let batch = paths.iter().map(stage).collect::<Result<_>>().unwrap();
    fs::write(&paths[7], "theirs").unwrap();

    for (index, outcome) in writer.commit(batch).unwrap().iter().enumerate() {
        let expected = if index == 7 {
            (false, "theirs")
        } else {
            (true, "new")
        };
        assert_eq!(
            (
                outcome.is_ok(),
                &*fs::read_to_string(&paths[index]).unwrap()
            ),
            expected
        );
    }
}

#[test]
fn what_a_killed_writer_staged_is_cleared_by_the_next() {
    let scratch = Scratch::new();
    let path = scratch.project.root().join("a.md");
    let change = Change {
        name: None,
        path: &path,
        expected: None,
        content: Some(b"lost"),
    };
    std::mem::forget(
        Writer::begin(&scratch.project, Reason::Update)
            .unwrap()
            .stage(change)
            .unwrap(),
    );
    assert_eq!(names_in(scratch.project.root()).len(), 1);

    put(&scratch, &path, None, "one").unwrap();
    assert_eq!(names_in(scratch.project.root()), ["a.md"]);
}

#[cfg(unix)]
#[test]
fn no_link_leads_a_write_out_of_an_untrusted_project() {
    use std::os::unix::fs::symlink;

    let scratch = Scratch::new();
    let root = scratch.project.root();
    let (outside, hook) = (
        scratch.write("~/notes/a.md", "one"),
        scratch.write(".git/hooks/a", "one"),
    );
    symlink(outside.parent().unwrap(), root.join("folder")).unwrap();
    symlink(&outside, root.join("file.md")).unwrap();
    symlink(&hook, root.join("hook.md")).unwrap();

    for path in [
        "folder/a.md",
        "file.md",
        "hook.md",
        "../home/notes/a.md",
        "folder/new/b.md",
    ] {
        assert_eq!(
            put(&scratch, &root.join(path), Some("one"), "two"),
            Err(ErrorCode::Forbidden),
            "{path}"
        );
    }
    assert_eq!(names_in(outside.parent().unwrap()), ["a.md"]);
    assert_eq!(
        [outside, hook].map(|path| fs::read_to_string(path).unwrap()),
        ["one"; 2]
    );
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let scratch = Scratch::new();
    let (real, link) = (
        scratch.write("shared/a.md", "one"),
        scratch.project.root().join("a.md"),
    );
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();

    put(&scratch, &link, Some("one"), "two").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&real).unwrap(), "two");
    assert_eq!(
        fs::metadata(&real).unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[test]
fn changes_that_belong_together_are_taken_back_when_one_fails() {
    let scratch = Scratch::new();
    let first = scratch.write("first.txt", "old");
    let second = scratch.project.root().join("second.txt");
    let writer = Writer::begin(&scratch.project, Reason::Patch).unwrap();
    let stage = |path, expected| {
        let change = Change {
            name: Some("file"),
            path,
            expected,
            content: Some(b"new"),
        };
        writer.stage(change).unwrap()
    };
    let old = digest::of_bytes("old");
    // The last passes its check, and fails only once the one before it has been made.
    let batch = vec![
        stage(&first, Some(&old)),
        stage(&second, None),
        stage(&second, None),
    ];

    let error = writer.commit_together(batch).unwrap_err();
    assert_eq!(error.code, ErrorCode::Conflict);
    assert_eq!(fs::read_to_string(&first).unwrap(), "old");
    assert!(!second.exists());
}
