//! Ties a write to the plan that a person was shown.
//!
//! A preview gives each change a fingerprint. Applying plans again, and makes only the changes whose
//! fingerprints come back with the request.

use std::collections::HashSet;

use rolecall_formats::digest;
use serde::Serialize;

use crate::{Error, ErrorCode, Result};

/// `change` must hold the destination, what is there, and what is to be written.
pub(super) fn fingerprint(change: &impl Serialize) -> Result<String> {
    Ok(digest::of_bytes(serde_json::to_vec(change)?))
}

/// `reviewed` is absent when no plan was shown.
pub(super) fn require_reviewed(
    reviewed: Option<&HashSet<String>>,
    fingerprint: &str,
) -> Result<()> {
    if reviewed.is_none_or(|reviewed| reviewed.contains(fingerprint)) {
        return Ok(());
    }
    let message = "its source or destination changed after the plan was shown";
    Err(Error::new(ErrorCode::Conflict, message).with_hint("look at the new plan, then try again"))
}
