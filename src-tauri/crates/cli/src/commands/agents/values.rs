//! Parsers for the options that several writing commands share.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rolecall_formats::digest;
use rolecall_formats::format::Scope;

/// The scopes that hold OpenWaggle v1, which is what an import writes.
pub const V1_SCOPES: [Scope; 3] = [Scope::Project, Scope::PortableProject, Scope::User];

pub fn scopes(allowed: impl IntoIterator<Item = Scope>) -> impl TypedValueParser<Value = Scope> {
    PossibleValuesParser::new(allowed.into_iter().map(Scope::as_str))
        .try_map(|word| word.parse::<Scope>())
}

pub fn sha256(text: &str) -> Result<String, &'static str> {
    Some(text.to_ascii_lowercase())
        .filter(|text| digest::is_digest(text))
        .ok_or("a digest is 64 hex digits")
}
