//! Parsers for argument types that several commands share.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rolecall_formats::keyword::Keyword;

/// One of a keyword's spellings, which help and completions then list.
pub fn keyword<T: Keyword>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::WORDS).try_map(|word| word.parse::<T>())
}
