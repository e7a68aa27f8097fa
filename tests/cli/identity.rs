//! Switches, folders and history follow a file through renames, and pass to no other file.

use std::fs;

use rolecall_tests::{Sandbox, column, repository};
use serde_json::{Value, json};

const SCOUT: &str = ".openwaggle/agents/scout.md";
const SEEKER: &str = ".openwaggle/agents/seeker.md";
const USER_SCOUT: &str = "~/.openwaggle/agents/scout.md";

fn scout(name: &str, ending: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: Finds the files that matter\ntools: read, grep\n---\n\n\
         Search the whole project, and list each file that bears on the question. {ending}\n"
    )
}

fn stranger(name: &str) -> String {
    format!("---\nname: {name}\ndescription: Writes release notes\n---\n\nSummarize the commits.\n")
}

#[track_caller]
fn agents(sandbox: &Sandbox, line: &str) -> Value {
    let words: Vec<&str> = ["agents"].into_iter().chain(line.split(' ')).collect();
    sandbox.ok(&words)
}

fn update(sandbox: &Sandbox, scope: &str, text: &str) {
    sandbox.write("input.txt", text);
    agents(sandbox, &format!("update input.txt --scope {scope}"));
}

/// A project whose `scout` is disabled, is in a folder and has one version.
fn labelled() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(SCOUT, scout("scout", "One."));
    update(&sandbox, "project", &scout("scout", "Two."));
    agents(&sandbox, "disable scout");
    agents(&sandbox, "move scout --folder Search");
    sandbox
}

/// Whether `name` is enabled, its folder, and how many versions it has.
#[track_caller]
fn state_in(sandbox: &Sandbox, project: &str, name: &str) -> Value {
    let rows = agents(sandbox, &format!("list --project {project}"));
    let mut rows = rows.as_array().unwrap().iter();
    let row = rows.find(|row| row["name"] == name).expect(name);
    let versions = agents(sandbox, &format!("history {name} --project {project}"));
    json!([
        row["enabled"],
        row["folder"],
        versions.as_array().unwrap().len()
    ])
}

#[track_caller]
fn assert_labelled(sandbox: &Sandbox, name: &str) {
    assert_eq!(state_in(sandbox, ".", name), json!([false, "Search", 1]));
}

#[track_caller]
fn assert_plain(sandbox: &Sandbox, name: &str) {
    assert_eq!(state_in(sandbox, ".", name), json!([true, null, 0]));
}

fn rename(sandbox: &Sandbox, from: &str, to: &str) {
    fs::create_dir_all(sandbox.path(to).parent().unwrap()).unwrap();
    fs::rename(sandbox.path(from), sandbox.path(to)).unwrap();
}

/// As most editors save: the file gets a new inode.
fn save_atomically(sandbox: &Sandbox, path: &str, text: &str) {
    sandbox.write("saving.tmp", text);
    rename(sandbox, "saving.tmp", path);
}

fn remove(sandbox: &Sandbox, path: &str) {
    fs::remove_file(sandbox.path(path)).unwrap();
}

fn commit(sandbox: &Sandbox) {
    sandbox.git(&["add", "--all"]);
    sandbox.git(&["commit", "-m", "Change"]);
}

#[test]
fn labels_and_history_follow_every_kind_of_rename() {
    let renames: [fn(&Sandbox); 5] = [
        |it| drop(it.write(SCOUT, scout("seeker", "Two."))),
        |it| save_atomically(it, SCOUT, &scout("seeker", "Three.")),
        |it| {
            rename(it, SCOUT, SEEKER);
            it.write(SEEKER, stranger("seeker"));
        },
        |it| {
            rename(it, SCOUT, SEEKER);
            save_atomically(it, SEEKER, &scout("seeker", "Three."));
        },
        |it| {
            rename(it, SCOUT, USER_SCOUT);
            it.write(USER_SCOUT, scout("seeker", "Two."));
        },
    ];
    for rename in renames {
        let sandbox = labelled();
        rename(&sandbox);
        remove(&sandbox, "../data/index.db");
        assert_labelled(&sandbox, "seeker");

        sandbox.write(".agents/agents/scout.md", scout("scout", "Two."));
        assert_plain(&sandbox, "scout");
        assert_labelled(&sandbox, "seeker");
    }
}

#[test]
fn a_renamed_folder_is_followed_and_a_version_goes_to_where_the_file_is_now() {
    let sandbox = Sandbox::new();
    let text = |ending| scout("scout", ending).replace("tools: read, grep\n", "");
    sandbox.write("agents/scout/AGENT.md", text("One."));
    update(&sandbox, "amplify-project", &text("Two."));
    rename(&sandbox, "agents/scout", "agents/search");

    agents(&sandbox, "restore scout --version 1");
    assert_eq!(sandbox.read("agents/search/AGENT.md"), text("One."));
    assert!(!sandbox.path("agents/scout").exists());
}

#[test]
fn a_rename_and_a_new_agent_in_the_old_place_are_told_apart_in_one_scan() {
    let sandbox = labelled();
    save_atomically(&sandbox, SEEKER, &scout("seeker", "Two."));
    save_atomically(&sandbox, SCOUT, &stranger("scout"));

    assert_labelled(&sandbox, "seeker");
    assert_plain(&sandbox, "scout");
}

#[test]
fn a_later_agent_inherits_nothing_and_the_deleted_one_is_still_reached() {
    let sandbox = labelled();
    let deleted = scout("scout", "Two.");
    agents(&sandbox, "delete scout --scope project");
    let file = agents(&sandbox, "history scout")[0]["file"].to_string();
    sandbox.write(SCOUT, stranger("scout"));
    assert_plain(&sandbox, "scout");

    let listing = sandbox.run(&["agents", "history", "scout"]).stdout;
    assert!(listing.contains(&format!("--file {file}")), "{listing}");
    let restore = ["agents", "restore", "scout", "--version", "2"];
    assert_eq!(sandbox.error(&restore)["code"], "not-found");
    let restore = [&restore[..], &["--file", &file]].concat();
    assert_eq!(sandbox.error(&restore)["code"], "conflict");
    assert_eq!(sandbox.read(SCOUT), stranger("scout"));

    remove(&sandbox, SCOUT);
    sandbox.ok(&restore);
    assert_eq!(sandbox.read(SCOUT), deleted);
    assert_eq!(
        state_in(&sandbox, ".", "scout"),
        json!([false, "Search", 2])
    );
}

#[test]
fn an_agent_that_rolecall_creates_is_new_even_with_a_deleted_ones_text() {
    let sandbox = labelled();
    agents(&sandbox, "delete scout --scope project");
    agents(&sandbox, "create input.txt --scope project");
    assert_plain(&sandbox, "scout");
}

#[test]
fn an_unrelated_file_at_the_old_path_inherits_nothing() {
    let sandbox = labelled();
    save_atomically(&sandbox, SCOUT, &stranger("herald"));
    assert_plain(&sandbox, "herald");

    let sandbox = labelled();
    remove(&sandbox, SCOUT);
    agents(&sandbox, "list");
    sandbox.write(SCOUT, stranger("scout"));
    assert_plain(&sandbox, "scout");
}

#[test]
fn a_copy_that_was_listed_beside_its_original_is_no_rename() {
    let sandbox = labelled();
    agents(&sandbox, "duplicate scout twin --scope project");
    remove(&sandbox, SCOUT);
    assert_plain(&sandbox, "twin");

    sandbox.write(SCOUT, scout("scout", "Two."));
    assert_labelled(&sandbox, "scout");
}

#[test]
fn a_file_that_is_broken_or_rewritten_in_place_stays_off() {
    let sandbox = labelled();
    for text in ["", &scout("scout", "Two."), &stranger("scout")] {
        save_atomically(&sandbox, SCOUT, text);
        assert_labelled(&sandbox, "scout");
    }
}

#[test]
fn a_disabled_winner_lets_no_shadowed_file_through() {
    let sandbox = labelled();
    sandbox.write(USER_SCOUT, stranger("scout"));
    assert_labelled(&sandbox, "scout");
    sandbox.write(SCOUT, scout("seeker", "Two."));
    assert_labelled(&sandbox, "seeker");
    assert_eq!(state_in(&sandbox, ".", "scout")[0], false);

    agents(&sandbox, "enable scout");
    assert_eq!(state_in(&sandbox, ".", "scout")[0], true);
    assert_labelled(&sandbox, "seeker");
}

#[test]
fn branch_switches_lose_nothing() {
    let sandbox = labelled();
    sandbox.make_repository();
    sandbox.git(&["branch", "start"]);
    sandbox.git(&["checkout", "-b", "renamed"]);
    sandbox.git(&["mv", SCOUT, SEEKER]);
    sandbox.write(SEEKER, scout("seeker", "Two."));
    commit(&sandbox);
    assert_labelled(&sandbox, "seeker");
    sandbox.git(&["checkout", "-b", "without"]);
    remove(&sandbox, SEEKER);
    commit(&sandbox);

    for (branch, name) in [("start", "scout"), ("renamed", "seeker")] {
        sandbox.git(&["checkout", "without"]);
        assert_eq!(agents(&sandbox, "list is:disabled"), json!([]));
        sandbox.git(&["checkout", branch]);
        assert_labelled(&sandbox, name);
    }
}

#[test]
fn worktrees_share_a_file_under_different_names() {
    let sandbox = labelled();
    sandbox.make_repository();
    sandbox.git(&["worktree", "add", "../worktree"]);
    rename(&sandbox, SCOUT, SEEKER);
    sandbox.write(SEEKER, scout("seeker", "Two."));
    sandbox.write(SCOUT, stranger("scout"));

    for _ in 0..2 {
        assert_labelled(&sandbox, "seeker");
        assert_plain(&sandbox, "scout");
        let in_worktree = state_in(&sandbox, "../worktree", "scout");
        assert_eq!(in_worktree, json!([false, "Search", 1]));
    }
    agents(&sandbox, "restore scout --version 1 --project ../worktree");
    let restored = sandbox.read(&format!("../worktree/{SCOUT}"));
    assert_eq!(restored, scout("scout", "One."));
    assert_eq!(sandbox.read(SCOUT), stranger("scout"));
}

#[test]
fn history_never_mixes_files_of_one_name() {
    let sandbox = Sandbox::new();
    let export = ".gemini/agents/scout.md";
    sandbox.write(USER_SCOUT, stranger("scout"));
    update(&sandbox, "user", &scout("scout", "The user's."));
    sandbox.write(SCOUT, scout("scout", "One."));
    agents(&sandbox, "export --to gemini-cli");
    update(&sandbox, "project", &scout("scout", "Two."));
    // History keeps a copy only once a person has edited it.
    sandbox.write(export, sandbox.read(export) + "Mine.\n");
    agents(&sandbox, "export --to gemini-cli --replace");

    let paths = |name: &str| column(&agents(&sandbox, &format!("history {name}")), "sourcePath");
    assert_eq!(paths("scout"), json!([sandbox.path(SCOUT)]));
    assert_eq!(paths("gemini-cli:scout"), json!([sandbox.path(export)]));
    assert_eq!(paths(export), json!([sandbox.path(export)]));
    agents(&sandbox, "restore scout --version 1");
    assert_eq!(sandbox.read(SCOUT), scout("scout", "One."));
    assert!(sandbox.read(export).contains("Two."));

    // The name passes to the user's file, but it is the deleted one that is missed.
    agents(&sandbox, "delete scout --scope project");
    assert_eq!(paths("scout")[0], json!(sandbox.path(SCOUT)));
}

#[test]
fn an_entry_in_a_configuration_file_keeps_its_folder_when_it_is_renamed() {
    let sandbox = Sandbox::new();
    let configure = |name: &str| {
        let entry = |description| json!({"description": description, "prompt": "Work."});
        let entries = json!({name: entry("Finds the files"), "other": entry("Writes notes")});
        sandbox.write("opencode.json", json!({"agent": entries}).to_string());
    };
    configure("scout");
    agents(&sandbox, "move opencode:scout --folder Search");
    configure("seeker");

    let filed = agents(&sandbox, "list --all folder:Search");
    assert_eq!(column(&filed, "name"), json!(["seeker"]));
}

#[cfg(unix)]
#[test]
fn a_deleted_file_comes_back_with_its_mode_and_a_link_as_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::new();
    let file = sandbox.write(SEEKER, scout("seeker", "One."));
    fs::set_permissions(&file, PermissionsExt::from_mode(0o440)).unwrap();
    sandbox.write("shared/scout.md", scout("scout", "One."));
    let links = [
        ("scout", SCOUT, "../../shared/scout.md"),
        ("dangling", ".openwaggle/agents/dangling.md", "nowhere.md"),
    ];
    for (_, path, target) in links {
        symlink(target, sandbox.path(path)).unwrap();
    }

    for name in ["seeker", "scout", "dangling"] {
        agents(&sandbox, &format!("delete {name} --scope project"));
    }
    sandbox.write("shared/scout.md", scout("scout", "Edited since."));
    for name in ["seeker", "scout", "dangling"] {
        agents(&sandbox, &format!("restore {name} --version 1"));
    }
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o440);
    for (_, path, target) in links {
        let restored = fs::read_link(sandbox.path(path)).unwrap();
        assert_eq!(restored.to_str(), Some(target));
    }
    assert_eq!(sandbox.read(SCOUT), scout("scout", "Edited since."));
}

#[test]
fn listing_writes_nothing_to_the_store_for_files_without_labels() {
    let sandbox = labelled();
    agents(&sandbox, "list");
    let database = sandbox.database();
    let data_version = || -> i64 {
        let version = database.pragma_query_value(None, "data_version", |row| row.get(0));
        version.unwrap()
    };
    let before = data_version();

    sandbox.write(SEEKER, stranger("seeker"));
    agents(&sandbox, "list");
    save_atomically(&sandbox, SEEKER, &stranger("herald"));
    remove(&sandbox, "../data/index.db");
    assert_plain(&sandbox, "herald");
    assert_labelled(&sandbox, "scout");
    assert_eq!(data_version(), before);
}

#[test]
fn what_an_older_store_hung_on_names_moves_to_files() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.data()).unwrap();
    let dump = fs::read_to_string(repository().join("tests/data/stores/v5.sql")).unwrap();
    let database = sandbox.database();
    database.execute_batch(&dump).unwrap();
    let labels = "INSERT INTO disabled_name VALUES (1, 'scout');
                  INSERT INTO folder_label VALUES (1, 'scout', 'Search');";
    database.execute_batch(labels).unwrap();
    let versions = [
        (SCOUT, "delete", "stranger", stranger("scout")),
        (SCOUT, "delete", "one", scout("scout", "One.")),
        (".gemini/agents/scout.md", "export", "copy", String::new()),
        // The deletion before it was undone.
        (SCOUT, "update", "one", scout("scout", "One.")),
    ];
    for (path, reason, digest, text) in versions {
        let content = "INSERT OR IGNORE INTO history_content VALUES (?, ?)";
        database
            .execute(content, (digest, text.as_bytes()))
            .unwrap();
        let version = "INSERT INTO history VALUES (NULL, 1, 'scout', ?, ?, 0, ?)";
        database.execute(version, (path, reason, digest)).unwrap();
    }
    drop(database);
    sandbox.ok(&["projects", "relink", "/stored/project", "."]);
    // A label waits for its file, which may be on another branch.
    agents(&sandbox, "list");

    for name in ["scout", "seeker"] {
        save_atomically(&sandbox, SCOUT, &scout(name, "Two."));
        assert_eq!(state_in(&sandbox, ".", name), json!([false, "Search", 2]));
    }
    let deleted = agents(&sandbox, "history scout");
    assert_eq!(column(&deleted, "contentDigest"), json!(["stranger"]));
    let exported = agents(&sandbox, "history gemini-cli:scout");
    assert_eq!(column(&exported, "contentDigest"), json!(["copy"]));
}
