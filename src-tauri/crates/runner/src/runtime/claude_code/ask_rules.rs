//! Tells whether a call matches one of the user's, the project's or an administrator's `ask` rules.
//!
//! Rolecall has Claude Code ask about every call, so a question alone does not show that. Claude Code says
//! when a rule for particular paths or commands matched, except inside a compound shell command. That case
//! and rules for a whole tool are matched here, erring on the side of asking.

use super::messages::ToolRequest;
use super::rules::{Rule, matches_wildcards};
use super::tools;

pub fn matches(rules: &[String], request: &ToolRequest) -> bool {
    let tool = request.tool_name.as_str();
    if rules.is_empty() || tools::own_tool(tool).is_some() {
        return false;
    }
    // `matched_ask_rule` is Rolecall's rule for the whole tool, and is sent when something else decided first.
    let decided_by_rule = request.decision_reason_type.as_deref() == Some("rule");
    if decided_by_rule && request.matched_ask_rule.is_some() {
        return true;
    }
    let command = request.input["command"].as_str().filter(|_| tool == "Bash");
    let words = command.map(words_of).unwrap_or_default();
    rules.iter().any(|rule| {
        let rule = Rule::parse(rule);
        match (rule.tool, rule.content) {
            (_, None) => covers_tool(rule.tool, tool),
            ("Bash", Some(pattern)) => command.is_some() && runs_command(&words, pattern),
            ("Read", Some(pattern)) => words.iter().any(|word| names_path(word, pattern)),
            _ => false,
        }
    })
}

fn covers_tool(pattern: &str, tool: &str) -> bool {
    let is_its_server = pattern.starts_with("mcp__") && tool.starts_with(&format!("{pattern}__"));
    is_its_server || matches_wildcards(pattern, tool) || (pattern, tool) == ("Edit", "Write")
}

/// The words of a shell command, without quotes and operators.
fn words_of(command: &str) -> Vec<String> {
    let unquoted = command.replace(['"', '\'', '\\'], "");
    let words = unquoted.split(|c: char| c.is_whitespace() || ";&|()<>`".contains(c));
    let words = words.filter(|word| !word.is_empty());
    words.map(str::to_owned).collect()
}

/// Whether some run of `words` matches `pattern`, such as `git push *` or `git push:*`.
fn runs_command(words: &[String], pattern: &str) -> bool {
    let pattern = pattern
        .strip_suffix(":*")
        .or(pattern.strip_suffix(" *"))
        .unwrap_or(pattern);
    let pattern = format!("* {} *", words_of(pattern).join(" "));
    matches_wildcards(&pattern, &format!(" {} ", words.join(" ")))
}

fn names_path(word: &str, pattern: &str) -> bool {
    let pattern = ["./", "~/", "//", "**/"]
        .iter()
        .fold(pattern, |pattern, start| pattern.trim_start_matches(start));
    let pattern = pattern.trim_end_matches("/**").trim_end_matches('/');
    matches_wildcards(&format!("*/{pattern}/*"), &format!("/{word}/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_found_by_whole_words_anywhere_in_a_compound_one() {
        for (pattern, command, is_found) in [
            ("git push:*", "cd app && git push", true),
            ("git push *", "echo $(git  'push' origin)", true),
            ("git * main", "ls; git merge main|tail", true),
            ("npm pub*", "true&&npm publish", true),
            ("rm:*", "npm run format && rmdir x", false),
            ("git push:*", "git status; echo push", false),
        ] {
            let found = runs_command(&words_of(command), pattern);
            assert_eq!(found, is_found, "{pattern} in {command}");
        }
    }
}
