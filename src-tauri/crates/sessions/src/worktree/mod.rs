//! Git worktrees that begin as a copy of a checkout's current state, so that an agent's edits stay out of it.
//!
//! Git only registers the worktree. Rolecall copies the files itself, so no filter runs, nothing is fetched,
//! and no object is added to the user's repository.

mod copy;
mod inventory;
mod remove;

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rolecall_formats::message::Message;
use rolecall_library::{Error, ErrorCode, Project, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::inventory::Inventory;
use crate::git::{self, Git, Listing, git};

const BRANCH_PREFIX: &str = "rolecall/";

/// Git fails on meeting a worktree that is half made, and Workers start side by side.
static REGISTERING: Mutex<()> = Mutex::new(());

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Worktree {
    /// The folder to work in. It lies below the worktree's top when the project lies below its repository's.
    pub path: PathBuf,
    pub branch: String,
    /// The commit that the branch began at.
    pub commit: String,
    /// Identifies the files that it began with, uncommitted changes included.
    pub base: String,
    /// Submodules whose code it lacks, because the checkout lacks it too.
    #[serde(default)]
    pub empty_submodules: Vec<PathBuf>,
}

impl Worktree {
    /// Makes a worktree on the branch `rolecall/<label>` that holds the files of `from` as they are now.
    /// What is uncommitted there is uncommitted here; ignored files are left out. A failure leaves nothing behind.
    pub fn create(project: &Project, label: &str, from: &Path) -> Result<Worktree> {
        let commit = head_commit(from)?;
        let checkout = git::repository_path(from, "--show-toplevel")?;
        let repository = git::repository_path(from, "--git-common-dir")?;
        let prefix = git(from, &["rev-parse", "--show-prefix"])?;
        let listing = Listing::of(&checkout)?;
        let top = project.environment().data_dir.join("worktrees").join(label);
        let mut worktree = Worktree {
            path: top.join(prefix).components().collect(),
            branch: format!("{BRANCH_PREFIX}{label}"),
            commit,
            base: String::new(),
            empty_submodules: listing.empty_submodules.clone(),
        };

        worktree.register(from, &top)?;
        let filled = copy::fill(&checkout, &top, &listing)
            .and_then(|()| copy::create_folder(&worktree.path))
            .and_then(|()| Inventory::take(&top, &repository)?.save(&top));
        match filled {
            Ok(digest) => worktree.base = digest,
            Err(error) => {
                // The first error is the one that explains what happened.
                worktree.remove(&top, &repository).ok();
                return Err(error);
            }
        }
        Ok(worktree)
    }
}

impl Worktree {
    /// What to tell whoever relies on the worktree holding all of the project's code.
    pub fn missing_code_notice(&self) -> Option<String> {
        let quote = |path: &PathBuf| format!("`{}`", path.display());
        let names: Vec<_> = self.empty_submodules.iter().map(quote).collect();
        (!names.is_empty()).then(|| {
            format!(
                "The worktree lacks the code of these submodules, which are not checked out: {}.",
                names.join(", ")
            )
        })
    }

    /// The worktree's top folder, which is named after its branch.
    pub(crate) fn top(&self) -> &Path {
        let folder = Path::new("worktrees").join(self.label());
        let top = self.path.ancestors().find(|it| it.ends_with(&folder));
        top.unwrap_or(&self.path)
    }

    /// The project's folder, relative to the [top](Self::top).
    pub(crate) fn project_folder(&self) -> &Path {
        self.path.strip_prefix(self.top()).unwrap_or(Path::new(""))
    }

    fn label(&self) -> &str {
        self.branch.trim_start_matches(BRANCH_PREFIX)
    }

    fn register(&self, from: &Path, top: &Path) -> Result<()> {
        let _only_one = REGISTERING.lock();
        git(from, &["branch", "--no-track", &self.branch, &self.commit])?;
        let add = Git::new(from).args(&["worktree", "add", "--no-checkout"]);
        if let Err(error) = add.arg(top).arg(&self.branch).text() {
            self.delete_branch(from).ok();
            return Err(error);
        }
        Ok(())
    }

    fn delete_branch(&self, repository: &Path) -> Result<()> {
        git(repository, &["branch", "--delete", "--force", &self.branch]).map(drop)
    }
}

/// The commit that a worktree of `checkout` would begin at.
pub(crate) fn head_commit(checkout: &Path) -> Result<String> {
    git::require_supported_version()?;
    git(checkout, &["rev-parse", "--verify", "HEAD"]).map_err(|cause| {
        let message = format!(
            "a worktree needs a commit, and {} has none ({cause})",
            checkout.display()
        );
        Error::new(ErrorCode::Blocked, message).with_hint(Message::either(
            "commit with git first, or pass `--workspace local` to work in the folder itself",
            "commit with git first, or choose “The checkout” as the workspace",
        ))
    })
}
