//! What a list shows of one definition, in any format, whether or not it is valid.

use crate::authority::Access;
use crate::definition::Provenance;
use crate::diagnostic::Diagnostic;
use crate::format::Format;
use crate::semantics::Semantics;
use crate::source;

#[derive(Debug, Clone, PartialEq)]
pub struct Summary {
    pub format: Format,
    /// The name that it declares, else the one its file gives it.
    pub name: String,
    /// False for a file that is no definition at all, which clashes with nothing and shadows nothing.
    pub claims_name: bool,
    pub description: String,
    /// How its instructions begin, which search by meaning reads beside the description.
    pub opening: String,
    /// As the file spells them. `None` when it has no allowlist.
    pub tools: Option<Vec<String>>,
    pub access: Access,
    /// As the file writes it.
    pub model: Option<String>,
    /// How many bytes offering it adds to every request. `None` if its tool does not tell the model of it.
    pub listing_bytes: Option<usize>,
    pub diagnostics: Vec<Diagnostic>,
    /// Other tools' files have only mentions, since their names are not those of our catalogs.
    pub semantics: Semantics,
    /// Where it was imported from.
    pub provenance: Option<Box<Provenance>>,
}

impl Summary {
    /// A file of which nothing but a name is known. It cannot run, so it has no access.
    pub fn unreadable(format: Format, name: impl Into<String>, problem: Diagnostic) -> Self {
        Self {
            format,
            name: name.into(),
            claims_name: true,
            description: String::new(),
            opening: String::new(),
            tools: None,
            access: Access::None,
            model: None,
            listing_bytes: Some(0),
            diagnostics: vec![problem],
            semantics: Semantics::default(),
            provenance: None,
        }
    }

    pub fn is_valid(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// The first few paragraphs, which say what an agent is for. Later ones are mostly procedure.
pub(crate) fn opening(instructions: &str) -> String {
    const BYTES: usize = 1500;

    let instructions = instructions.trim();
    // Twice the length is normalised before the cut, so that CRLF and LF give the same text.
    let start =
        source::normalize_newlines(&instructions[..instructions.floor_char_boundary(2 * BYTES)]);
    start[..start.floor_char_boundary(BYTES)].to_owned()
}
