//! Starting points for a new agent, written out in any native format.

use crate::definition::SCHEMA_URL;
use crate::edit::scalar;
use crate::format::Format;

crate::keywords! {
    pub enum Template {
        Blank = "blank",
        Reviewer = "reviewer",
        Implementer = "implementer",
        Researcher = "researcher",
    }
}

impl Template {
    /// Stands in until the author writes their own.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Blank => "Reads the project and answers questions about it.",
            Self::Reviewer => {
                "Reviews a change for defects and reports each with its file and line."
            }
            Self::Implementer => {
                "Makes a requested change, runs the tests and reports what it did."
            }
            Self::Researcher => {
                "Answers a question from the project and the web, citing each source."
            }
        }
    }

    /// Every template has a list, so that a new agent starts with the least that its job needs.
    pub const fn tools(self) -> &'static [&'static str] {
        match self {
            Self::Blank | Self::Reviewer => &["read", "grep", "find", "ls"],
            Self::Implementer => &["read", "grep", "find", "ls", "edit", "write", "bash"],
            Self::Researcher => &["read", "grep", "find", "ls", "web_search", "web_fetch"],
        }
    }

    /// The file's text. Any `format` but Pi style and Amplify gives v1.
    pub fn render(self, format: Format, name: &str, description: &str) -> String {
        let identity = format!(
            "name: {}\ndescription: {}\n",
            scalar(name),
            scalar(description)
        );
        let tools = self.tools().join(", ");
        let header = match format {
            Format::Pi => format!("{identity}tools: {tools}\n"),
            Format::Amplify => {
                let mutates = if self == Self::Implementer {
                    "mutates-worktree: true\n"
                } else {
                    ""
                };
                format!("{identity}allowed-tools: [{tools}]\n{mutates}")
            }
            _ => format!("$schema: {SCHEMA_URL}\nschemaVersion: 1\n{identity}tools: [{tools}]\n"),
        };
        format!("---\n{header}---\n\n{}\n", self.instructions().join("\n"))
    }

    const fn instructions(self) -> &'static [&'static str] {
        match self {
            Self::Blank => &["Read what you need of the project, then answer the question."],
            Self::Reviewer => &[
                "You review a change. You do not fix it.",
                "",
                "1. Read each changed function whole, then its callers.",
                "2. Look for wrong results, lost data and missing tests.",
                "3. Report each defect with its file, its line and an input that shows it.",
                "",
                "If you find nothing, say so.",
            ],
            Self::Implementer => &[
                "You make one requested change, and nothing else.",
                "",
                "1. Read the code around it, and follow its conventions.",
                "2. Make the smallest change that does the job, with a test.",
                "3. Run the tests, and fix what you broke.",
                "4. Report the files that you changed, and anything left undone.",
            ],
            Self::Researcher => &[
                "You answer one question from evidence.",
                "",
                "1. Look in the project first, then in primary sources on the web.",
                "2. Give the answer first, then the file or address behind each claim.",
                "3. Say what you could not confirm.",
            ],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::keyword::Keyword;
    use crate::native;

    #[test]
    fn every_template_is_clean_in_every_format() {
        let description = "Checks one thing: \"quotes\" # and more";
        for template in Template::ALL {
            for format in [Format::Openwaggle, Format::Pi, Format::Amplify] {
                let reading = native::read(
                    format,
                    "other",
                    &template.render(format, "123", description),
                );
                assert_eq!(
                    (reading.diagnostics, reading.semantics.advice),
                    (vec![], vec![])
                );
                assert_eq!(
                    (reading.format, &*reading.name, &*reading.description),
                    (format, "123", description)
                );
                assert_eq!(reading.definition.unwrap().tools.unwrap(), template.tools());
            }
        }
    }
}
