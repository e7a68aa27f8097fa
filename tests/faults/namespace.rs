//! Lets a test mount disks and lower kernel limits that no other process sees, without being root.

use std::env;
use std::path::Path;
use std::process::Command;

use rolecall_tests::Run;

const INSIDE: &str = "ROLECALL_TEST_IN_NAMESPACE";

/// Runs the test called `name` again in namespaces of its own, where this calls `test`.
pub fn isolated(name: &str, test: impl FnOnce()) {
    if env::var_os(INSIDE).is_some() {
        return test();
    }
    let mut again = unshare();
    again
        .arg(env::current_exe().unwrap())
        .args(["--exact", name])
        .env(INSIDE, "1");
    let run = Run::from(again.output().unwrap());
    assert!(
        run.stdout.contains("ok. 1 passed"),
        "{}{}",
        run.stdout,
        run.stderr
    );
}

/// A small disk in memory, mounted until it is dropped.
pub struct Disk<'a>(&'a Path);

impl<'a> Disk<'a> {
    pub fn mount(folder: &'a Path) -> Self {
        std::fs::create_dir_all(folder).unwrap();
        mount(&["-t", "tmpfs", "-o", "size=8m", "tmpfs"], folder);
        Self(folder)
    }

    pub fn set_read_only(&self, is_read_only: bool) {
        mount(
            &[
                "-o",
                if is_read_only {
                    "remount,bind,ro"
                } else {
                    "remount,bind,rw"
                },
            ],
            self.0,
        );
    }

    /// Takes all the space but `spare` bytes, until the file is dropped.
    pub fn fill(&self, spare: u64) -> tempfile::NamedTempFile {
        let mut filler = tempfile::NamedTempFile::new_in(self.0).unwrap();
        std::io::copy(&mut std::io::repeat(1), &mut filler).unwrap_err();
        let size = filler.as_file().metadata().unwrap().len();
        filler.as_file().set_len(size - spare).unwrap();
        filler
    }
}

impl Drop for Disk<'_> {
    fn drop(&mut self) {
        // If this fails, the mount still ends with the namespace.
        let _ = Command::new("umount").arg(self.0).status();
    }
}

fn unshare() -> Command {
    let mut command = Command::new("unshare");
    command.args(["--user", "--map-root-user", "--mount"]);
    command
}

fn mount(options: &[&str], folder: &Path) {
    assert!(
        Command::new("mount")
            .args(options)
            .arg(folder)
            .status()
            .unwrap()
            .success()
    );
}
