//! Databases that are damaged, or were written by another version.

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, PermissionsExt};

use rolecall_tests::{Sandbox, agent};

#[test]
fn a_damaged_or_outdated_index_is_rebuilt() {
    let sandbox = Sandbox::new();
    for number in 0..200 {
        sandbox.write(
            &format!(".agents/agents/a{number}.md"),
            agent(&format!("a{number}"), "Reads logs", ""),
        );
    }
    let answers = || {
        [
            sandbox.ok(&["agents", "list"]),
            sandbox.ok(&["agents", "search", "logs"]),
        ]
    };
    let expected = answers();
    let index = sandbox.data().join("index.db");
    let sql = |statement| {
        rusqlite::Connection::open(&index)
            .unwrap()
            .execute_batch(statement)
            .unwrap()
    };
    let file = || {
        sql("PRAGMA wal_checkpoint(TRUNCATE)");
        File::options().write(true).open(&index).unwrap()
    };
    let damages: [&dyn Fn(); 6] = [
        &|| file().write_all_at(b"not a database at all", 0).unwrap(),
        &|| file().write_all_at(&[0xAB; 60_000], 8192).unwrap(),
        &|| file().set_len(10_000).unwrap(),
        &|| sql("PRAGMA user_version = 2"),
        &|| sql("DROP TABLE entry"),
        &|| fs::remove_file(&index).unwrap(),
    ];
    for damage in damages {
        damage();
        assert_eq!(answers(), expected);
    }
}

#[test]
fn a_damaged_or_newer_store_is_left_as_it_is() {
    let sandbox = Sandbox::new();
    let store = sandbox.data().join("rolecall.db");
    let refused = |cause: &str| {
        let before = fs::read(&store).unwrap();
        let error = sandbox.error(&["agents", "disable", "code-reviewer"]);
        assert!(
            error["message"].as_str().unwrap().contains(cause),
            "{error}"
        );
        assert!(fs::read(&store).unwrap() == before);
    };
    sandbox.ok(&["settings", "set", "model", "a/b"]);

    sandbox
        .database()
        .execute_batch("PRAGMA user_version = 9999; PRAGMA wal_checkpoint(TRUNCATE)")
        .unwrap();
    refused("newer Rolecall");
    File::options()
        .write(true)
        .open(&store)
        .unwrap()
        .write_all_at(b"not a database at all", 0)
        .unwrap();
    refused("damaged");
}

#[test]
fn the_data_folder_is_private() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["agents", "list"]);
    for entry in walkdir::WalkDir::new(sandbox.data()) {
        let path = entry.unwrap().into_path();
        assert_eq!(
            fs::metadata(&path).unwrap().permissions().mode() & 0o077,
            0,
            "{}",
            path.display()
        );
    }
}
