//! The list of every diagnostic code, from which the reference is generated.

use rolecall_formats::diagnostic::Code;
use rolecall_formats::{
    contract, foreign, frontmatter, kind, native, semantics, source, workflow, yaml,
};

use crate::{catalog, discovery, editor, rows, workflows};

/// Every kind of problem that Rolecall reports, in order of ID.
pub fn codes() -> Vec<Code> {
    let mut codes = [
        catalog::CODES,
        contract::read::CODES,
        discovery::CODES,
        editor::CODES,
        foreign::CODES,
        frontmatter::CODES,
        kind::read::CODES,
        kind::registry::CODES,
        native::CODES,
        native::amplify::CODES,
        native::fields::CODES,
        native::openwaggle::CODES,
        rows::CODES,
        semantics::CODES,
        source::CODES,
        workflow::check::CODES,
        workflows::CODES,
        yaml::CODES,
    ]
    .concat();
    codes.sort_by_key(|code| code.id);
    codes
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;

    #[test]
    fn every_declared_code_is_listed_once() {
        let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let files = walkdir::WalkDir::new(crates)
            .into_iter()
            .map(|entry| entry.unwrap().into_path());
        let sources = files.filter(|path| path.extension().is_some_and(|it| it == "rs"));
        let text: String = sources
            .map(|path| fs::read_to_string(path).unwrap())
            .collect();
        let mut declared: Vec<&str> = text
            .lines()
            .filter_map(|line| {
                line.split_once(" = Error \"")
                    .or_else(|| line.split_once(" = Warning \""))
            })
            .filter_map(|(_, id)| id.strip_suffix("\";"))
            .collect();
        declared.sort_unstable();
        declared.dedup();
        assert_eq!(
            codes().iter().map(|code| code.id).collect::<Vec<_>>(),
            declared
        );
    }
}
