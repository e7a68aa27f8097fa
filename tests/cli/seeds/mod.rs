//! The rules of the two formats that Rolecall joins, as their own manuals give them.
//!
//! A rule that belongs to one feature, such as precedence or contracts, is tested with that feature.

mod amplify;
mod openwaggle;

use serde_json::Value;

fn codes(diagnostics: &Value) -> Vec<&str> {
    diagnostics
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["code"].as_str().unwrap())
        .collect()
}
