//! Writes findings as a SARIF 2.1.0 log, the form that code-scanning services read.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

/// One result of a log.
#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: String,
    /// What the rule is about. GitHub refuses a rule without a description.
    pub rule_description: String,
    pub level: Level,
    pub message: String,
    /// Relative to the project where possible, since services match results to files by that path.
    pub path: Option<String>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    /// From 0 to 10, by which GitHub ranks the results of a security rule.
    pub security_severity: Option<f32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Note,
}

pub fn log(findings: impl IntoIterator<Item = Finding>) -> Value {
    let findings: Vec<Finding> = findings.into_iter().collect();
    // A rule takes the score of its worst finding.
    let mut rules: BTreeMap<&str, &Finding> = BTreeMap::new();
    for finding in &findings {
        let worst = rules.entry(&finding.rule).or_insert(finding);
        if finding.security_severity > worst.security_severity {
            *worst = finding;
        }
    }
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "Rolecall",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.into_values().map(rule).collect::<Vec<_>>(),
            } },
            "columnKind": "unicodeCodePoints",
            "results": findings.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}

fn rule(finding: &Finding) -> Value {
    /// GitHub's limit on a description.
    const MAX_CHARACTERS: usize = 1024;

    let description: String = finding
        .rule_description
        .chars()
        .take(MAX_CHARACTERS)
        .collect();
    let first_sentence = description.split_inclusive(". ").next().unwrap_or_default();
    let mut rule = json!({
        "id": finding.rule,
        "shortDescription": message(first_sentence.trim_end()),
        "fullDescription": message(&description),
        "help": message(&description),
    });
    if let Some(score) = finding.security_severity {
        rule["properties"] =
            json!({ "tags": ["security"], "security-severity": format!("{score:.1}") });
    }
    rule
}

/// In SARIF a single brace marks a placeholder.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn result(finding: &Finding) -> Value {
    let mut result = json!({ "ruleId": finding.rule, "level": finding.level, "message": message(&finding.message) });
    if let Some(path) = &finding.path {
        let mut location = json!({ "artifactLocation": { "uri": uri(path) } });
        if let Some(line) = finding.line.filter(|&line| line > 0) {
            location["region"] =
                json!({ "startLine": line, "startColumn": finding.column.unwrap_or(1).max(1) });
        }
        result["locations"] = json!([{ "physicalLocation": location }]);
    }
    result
}

fn uri(path: &str) -> String {
    if let Ok(absolute) = url::Url::from_file_path(path) {
        return absolute.into();
    }
    // Form encoding writes a space as `+`, and has already escaped every real `+`.
    let encode = |segment: &str| {
        url::form_urlencoded::byte_serialize(segment.as_bytes()).collect::<String>()
    };
    path.split(std::path::is_separator)
        .map(encode)
        .collect::<Vec<_>>()
        .join("/")
        .replace('+', "%20")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finding(path: Option<&str>, line: Option<u32>) -> Finding {
        let path = path.map(str::to_owned);
        Finding {
            rule: "r".into(),
            rule_description: "Short. More.".into(),
            level: Level::Warning,
            message: "m".into(),
            path,
            line,
            column: None,
            security_severity: None,
        }
    }

    #[test]
    fn a_path_becomes_a_uri_reference() {
        let log = log([finding(Some("my agents/c++ é#1.md"), Some(3))]);
        assert_eq!(
            log["runs"][0]["results"][0]["locations"][0]["physicalLocation"],
            json!({
                "artifactLocation": { "uri": "my%20agents/c%2B%2B%20%C3%A9%231.md" },
                "region": { "startLine": 3, "startColumn": 1 },
            })
        );
    }

    #[test]
    fn a_rule_is_listed_once_and_a_place_is_optional() {
        let run = &log([finding(None, None), finding(None, None)])["runs"][0];
        assert_eq!(
            run["tool"]["driver"]["rules"],
            json!([{
                "id": "r",
                "shortDescription": { "text": "Short." },
                "fullDescription": { "text": "Short. More." },
                "help": { "text": "Short. More." },
            }])
        );
        assert_eq!(
            run["results"][1],
            json!({ "ruleId": "r", "level": "warning", "message": { "text": "m" } })
        );
    }
}
