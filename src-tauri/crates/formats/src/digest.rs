//! SHA-256 digests, computed as OpenWaggle computes them so that the two agree about a file.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::definition::Definition;

pub const PATTERN: &str = "^[0-9a-f]{64}$";

pub fn is_digest(text: &str) -> bool {
    text.len() == 64
        && text
            .bytes()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// Of a file exactly as it is stored.
pub fn of_bytes(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Of what a definition says, whatever its file's layout and comments.
pub fn of_definition(definition: &Definition) -> String {
    of_bytes(json!(definition).to_string())
}

/// Of an imported definition without its provenance.
pub fn baseline(definition: &Definition) -> String {
    of_definition(&Definition {
        import: None,
        ..definition.clone()
    })
}

/// Of the files that an import read, each as its stored path and its text.
pub fn of_sources<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let files: Vec<_> = files
        .into_iter()
        .map(|(path, text)| json!({"content": text, "sourcePath": path}))
        .collect();
    of_bytes(json!(files).to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::native::{self, Dialect};

    #[test]
    fn digests_match_openwaggle() {
        let text = "---\nname: demo\ndescription: Demo role\ntools: read, grep\n---\n\nDo it.\n";
        let definition = native::read(Dialect::Openwaggle, "demo", text)
            .definition
            .unwrap();
        let document = "04234ecd27955a220adad07ff8c84914cdd78b572b5b7f3a2a774865bd47cbf0";

        assert_eq!(
            of_bytes(text),
            "94c7b0215ab375926b96404d82c838a761175cd71cd65d056c9f0a639eac7abf"
        );
        assert_eq!(
            [of_definition(&definition), baseline(&definition)],
            [document; 2]
        );
        assert_eq!(
            of_sources([("/p/demo.md", text)]),
            "818ba8bf7a65a67e038499b5e088a12b0aa85d2367e1b7f64780a9eb52c0e80f"
        );
    }
}
