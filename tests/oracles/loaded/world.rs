//! A home and a repository that a seed fills.

use std::fs;
use std::path::PathBuf;

use rolecall_tests::Sandbox;

/// The folders of the repository that may have agents. A tool is started in one of the first three.
pub const FOLDERS: [&str; 4] = ["", "apps/", "apps/shop/", "libs/"];
/// Few enough that most have namesakes.
pub const NAMES: [&str; 7] = [
    "auditor", "builder", "checker", "drafter", "editor", "finder", "grader",
];
const MARK: &str = "Mark";

pub struct World {
    pub sandbox: Sandbox,
    /// One of [`FOLDERS`].
    pub working: &'static str,
    state: u64,
    marks: usize,
    written: Vec<String>,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let sandbox = Sandbox::new();
        sandbox.git(&["init"]);
        let working = FOLDERS[seed as usize % 3];
        fs::create_dir_all(sandbox.path(working)).unwrap();
        Self {
            sandbox,
            working,
            state: seed,
            marks: 0,
            written: Vec::new(),
        }
    }

    pub fn working_folder(&self) -> PathBuf {
        self.sandbox.path(self.working).components().collect()
    }

    /// SplitMix64.
    pub fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) % limit as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// About a third of [`NAMES`] and of `more`.
    pub fn names(&mut self, more: &[&'static str]) -> Vec<&'static str> {
        let all = NAMES.iter().chain(more).copied();
        all.filter(|_| self.one_in(3)).collect()
    }

    /// A description that no other has.
    pub fn description(&mut self) -> String {
        self.marks += 1;
        let padding = " Use it for one kind of work.".repeat(self.below(8));
        format!("{MARK}{}.{padding}", self.marks)
    }

    pub fn write(&mut self, path: &str, content: impl ToString) -> PathBuf {
        let content = content.to_string();
        self.written.push(format!("{path}: {content:.300?}"));
        self.sandbox.write(path, content)
    }

    /// What was written, for a failure's message.
    pub fn describe(&self) -> String {
        format!("started in {:?}\n{}", self.working, self.written.join("\n"))
    }
}

/// The number that [`World::description`] put into `text`.
pub fn mark_in(text: &str) -> Option<usize> {
    text.split_once(MARK)?.1.split_once('.')?.0.parse().ok()
}
