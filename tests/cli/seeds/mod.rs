//! The rules and examples of the two formats that Rolecall joins, as their own manuals give them.
//!
//! The examples are taken from the manuals in `ROLECALL_SHARED_DIR`. A rule that belongs to one feature, such
//! as precedence or contracts, is tested with that feature.

mod amplify;
mod openwaggle;

use rolecall_tests::shared;
use serde_json::Value;

fn manual(file: &str) -> Option<String> {
    Some(std::fs::read_to_string(shared()?.join("seeds").join(file)).unwrap())
}

fn codes(diagnostics: &Value) -> Vec<&str> {
    diagnostics
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["code"].as_str().unwrap())
        .collect()
}
