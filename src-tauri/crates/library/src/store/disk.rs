//! File access that stays bounded whatever is found at a path.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::source::{self, MAX_FILE_BYTES};
use serde_json::Value;

use crate::{Error, ErrorCode, Result};

/// A regular file's bytes, stopping one past `limit` so that a reader can tell that there was more.
pub fn read_limited(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for a writer, so look first.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(not_a_file());
    }
    read_sized(path, metadata.len(), limit)
}

/// [`read_limited`] for a path that was just seen to be a regular file of `size` bytes.
pub(crate) fn read_sized(path: &Path, size: u64, limit: usize) -> io::Result<Vec<u8>> {
    let most = limit as u64 + 1;
    let mut bytes = Vec::with_capacity((size + 1).min(most) as usize);
    File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A JSON file's object, comments allowed. Null when it is missing or empty, or its failure was noted.
pub fn read_json(path: &Path, failures: &mut Vec<String>) -> Value {
    let read = || match read_limited(path, source::MAX_FILE_BYTES) {
        Err(cause)
            if matches!(
                cause.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ) =>
        {
            Ok(Value::Null)
        }
        Err(cause) => Err(cause.to_string()),
        Ok(bytes) if bytes.len() > source::MAX_FILE_BYTES => Err("it is over 1 MiB".to_owned()),
        Ok(bytes) => {
            match jsonc_parser::parse_to_serde_value(
                &source::decode(&bytes).text,
                &Default::default(),
            ) {
                Ok(value @ (Value::Object(_) | Value::Null)) => Ok(value),
                Ok(_) => Err("it is not a JSON object".to_owned()),
                Err(cause) => Err(format!("invalid JSON: {cause}")),
            }
        }
    };
    read().unwrap_or_else(|cause| {
        failures.push(format!("{}: {cause}", path.display()));
        Value::Null
    })
}

pub(crate) fn not_a_file() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file")
}

/// Creates `folder` and its parents, readable by their owner only.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Opens a file for writing without changing it. A new one is readable by its owner only.
pub fn open_private_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
}

/// A file's Unix permission bits, on systems that have them.
#[cfg(unix)]
pub fn mode(path: &Path) -> Option<u32> {
    use std::os::unix::fs::PermissionsExt;
    Some(fs::metadata(path).ok()?.permissions().mode() & 0o7777)
}

#[cfg(not(unix))]
pub fn mode(_path: &Path) -> Option<u32> {
    None
}

#[cfg(unix)]
pub fn permissions(mode: u32) -> Option<fs::Permissions> {
    Some(std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
pub fn permissions(_mode: u32) -> Option<fs::Permissions> {
    None
}

/// Makes a symbolic link to a file. It fails if anything is at `link`.
pub fn create_link(target: &Path, link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    return std::os::windows::fs::symlink_file(target, link);
}

/// A path as it is stored and shown.
pub fn path_text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// A relative path as text that is the same on every system.
pub(crate) fn with_forward_slashes(relative: &Path) -> String {
    let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

/// The text of a file within the size limit, or why it has none.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let bytes =
        read_limited(path, MAX_FILE_BYTES).map_err(|cause| Error::io("read", path, &cause))?;
    let decoded = source::decode(&bytes);
    let too_large =
        (bytes.len() > MAX_FILE_BYTES).then(|| source::too_large("the file", MAX_FILE_BYTES));
    match too_large.or(decoded.problem) {
        Some(problem) => Err(Error::new(
            ErrorCode::Invalid,
            format!("{}: {}", path.display(), describe_problem(&problem)),
        )),
        None => Ok(decoded.text.into_owned()),
    }
}

/// A problem as one line, for a message that has no place to point at.
pub(crate) fn describe_problem(problem: &Diagnostic) -> String {
    let hint = problem
        .hint
        .as_ref()
        .map_or(String::new(), |hint| format!(": {hint}"));
    format!("{} (line {}){hint}", problem.message, problem.line)
}
