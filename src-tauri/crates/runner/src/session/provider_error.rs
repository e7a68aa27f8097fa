//! A provider's refusal as a person reads it. Runtimes pass on the JSON body of the response.

use serde_json::Value;

/// `report` with the body that ends it replaced by that body's message.
pub fn in_words(report: String) -> String {
    let unwrapped = report.find('{').and_then(|start| {
        let (status, body) = report.split_at(start);
        let body: Value = serde_json::from_str(body).ok()?;
        let message = body["error"]["message"]
            .as_str()
            .or(body["message"].as_str())?;
        Some(format!("{status}{message}"))
    });
    unwrapped.unwrap_or(report)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_body_with_a_message_is_replaced() {
        assert_eq!(
            in_words(r#"429: {"type": "limit", "message": "Slow down"}"#.into()),
            "429: Slow down"
        );
        assert_eq!(
            in_words(r#"400 {"error": {"message": "No {such} model"}}"#.into()),
            "400 No {such} model"
        );
        for kept in [
            "Connection refused",
            r#"500 {"code": 7}"#,
            "an unclosed { brace",
        ] {
            assert_eq!(in_words(kept.into()), kept);
        }
    }
}
