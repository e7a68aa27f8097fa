//! The diagnostic codes that validation can report.

use rolecall_formats::diagnostic::Code;
use rolecall_formats::{
    contract, foreign, frontmatter, kind, native, risk, semantics, source, workflow, yaml,
};

use crate::agents::rows;
use crate::sources::{catalog, discovery};

/// Every kind of problem that a definition or a workflow file can have by itself.
pub fn codes() -> Vec<Code> {
    [
        catalog::CODES,
        contract::read::CODES,
        discovery::CODES,
        foreign::CODES,
        frontmatter::CODES,
        kind::read::CODES,
        kind::registry::CODES,
        super::mentions::CODES,
        native::CODES,
        native::amplify::CODES,
        native::fields::CODES,
        native::openwaggle::CODES,
        risk::CODES,
        rows::CODES,
        semantics::CODES,
        source::CODES,
        workflow::check::CODES,
        yaml::CODES,
    ]
    .concat()
}
