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

/// The digest of the files that an import read, as a JSON list of each one's stored path and text.
/// A clone continues from the files so far, which spares hashing a configuration again for each entry.
#[derive(Clone)]
pub struct Sources(Sha256);

impl Sources {
    pub fn new(path: &str, text: &str) -> Self {
        Self(Sha256::new()).append("[", path, text)
    }

    pub fn and(self, path: &str, text: &str) -> Self {
        self.append(",", path, text)
    }

    pub fn finish(self) -> String {
        hex::encode(self.0.chain_update("]").finalize())
    }

    fn append(self, separator: &str, path: &str, text: &str) -> Self {
        let file = json!({"content": text, "sourcePath": path}).to_string();
        Self(self.0.chain_update(separator).chain_update(file))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::Format;
    use crate::native;

    #[test]
    fn digests_match_openwaggle() {
        let text = "---\nname: demo\ndescription: Demo role\ntools: read, grep\n---\n\nDo it.\n";
        let definition = native::read(Format::Openwaggle, "demo", text)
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
            Sources::new("/p/demo.md", text).finish(),
            "818ba8bf7a65a67e038499b5e088a12b0aa85d2367e1b7f64780a9eb52c0e80f"
        );
    }
}
