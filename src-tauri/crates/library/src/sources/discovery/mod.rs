//! Where definitions are kept, which files are there now, and what each one says.

mod packages;
mod read;
mod sources;
pub(super) mod stamp;
mod walk;

pub use read::fallback_name;
pub(crate) use read::{Contents, summarize, summarize_foreign};
pub use rolecall_formats::discovery::{Layout, NotLoaded, Owner, Source};
pub use sources::Sources;
pub(crate) use walk::{Found, walk, walk_folders};

rolecall_formats::codes! {
    /// The file or folder cannot be read: it is a dangling link, a pipe or a device, or permission is denied.
    UNREADABLE = Error "unreadable";
    /// A link leads back to a folder that holds it.
    LINK_CYCLE = Error "link-cycle";
    /// The agent is in a subfolder, and its location only loads files from the top.
    NOT_SCANNED = Error "not-scanned";
    /// A file in an agents folder does not have a name that is loaded there.
    IGNORED_FILE = Warning "ignored-file";
    /// The file's name is not valid UTF-8.
    INVALID_FILE_NAME = Error "invalid-file-name";
    /// A location holds more than 100,000 files, and none of them is loaded.
    TOO_MANY_FILES = Error "too-many-files";
}
