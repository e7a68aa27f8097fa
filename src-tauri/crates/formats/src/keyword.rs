//! Closed sets of words, spelt the same in files, JSON, SQL and on the command line.

use std::str::FromStr;

/// An enum declared with [`keywords!`](crate::keywords).
pub trait Keyword: Copy + FromStr<Err = UnknownKeyword> + Send + Sync + 'static {
    const ALL: &'static [Self];
    const WORDS: &'static [&'static str];

    fn word(self) -> &'static str;
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{found}` is not one of {}", choices.join(", "))]
pub struct UnknownKeyword {
    pub found: String,
    pub choices: &'static [&'static str],
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// Below this similarity a suggestion confuses more than it helps.
    const CLOSE_ENOUGH: f64 = 0.6;
    /// Nothing longer is a misspelling, and comparing it would take quadratic time.
    const LONGEST_WORD: usize = 256;

    if word.len() > LONGEST_WORD {
        return None;
    }
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (candidate.to_lowercase(), candidate))
        .filter(|(lower, _)| best_possible_similarity(&word, lower) >= CLOSE_ENOUGH)
        .map(|(lower, candidate)| {
            (
                strsim::normalized_damerau_levenshtein(&word, &lower),
                candidate,
            )
        })
        .filter(|(similarity, _)| *similarity >= CLOSE_ENOUGH)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, candidate)| candidate)
}

/// Each character that the other word lacks takes an edit. Counting those is far cheaper than the distance.
fn best_possible_similarity(one: &str, other: &str) -> f64 {
    let length = one.chars().count().max(other.chars().count()).max(1);
    let missing = |from: &str, within: &str| from.chars().filter(|&c| !within.contains(c)).count();
    let fewest_edits = missing(one, other).max(missing(other, one));
    1.0 - fewest_edits as f64 / length as f64
}

/// Declares an enum whose variants each have one spelling, ordered as written.
#[macro_export]
macro_rules! keywords {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$note:meta])* $variant:ident = $word:tt,)+ }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(::serde::Serialize, ::serde::Deserialize, ::ts_rs::TS)]
        $(#[$meta])*
        $vis enum $name {
            $($(#[$note])* #[serde(rename = $word)] $variant,)+
        }

        impl $name {
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl $crate::keyword::Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            const WORDS: &'static [&'static str] = &[$($word),+];

            fn word(self) -> &'static str {
                self.as_str()
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl ::std::str::FromStr for $name {
            type Err = $crate::keyword::UnknownKeyword;

            fn from_str(word: &str) -> ::std::result::Result<Self, Self::Err> {
                match word {
                    $($word => Ok(Self::$variant),)+
                    _ => Err($crate::keyword::UnknownKeyword {
                        found: word.to_owned(),
                        choices: <Self as $crate::keyword::Keyword>::WORDS,
                    }),
                }
            }
        }
    };
}
