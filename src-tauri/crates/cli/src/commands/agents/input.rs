//! A definition that is given as a file, or as `-` for stdin.

use std::io::{self, Read};
use std::path::Path;

use rolecall_formats::source::MAX_FILE_BYTES;
use rolecall_library::features::validate::Input;
use rolecall_library::{Error, Result};

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn read_input(path: &Path) -> Result<Input> {
    if !is_stdin(path) {
        return Input::read(path);
    }
    let mut input = Input {
        label: "<stdin>".to_owned(),
        bytes: Vec::new(),
    };
    // One byte past the limit is enough for a reader to refuse it.
    let read = io::stdin()
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut input.bytes);
    read.map_err(|cause| Error::io("read", Path::new(&input.label), &cause))?;
    Ok(input)
}
