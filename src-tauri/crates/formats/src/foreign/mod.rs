//! The machinery with which adapters read other tools' files.
//!
//! A file is read as leniently as people write it, into a [`ParsedAgent`]: its fields, and what each means
//! in its own tool. Where that tool would refuse or ignore something, there is a warning.

mod access;
mod field;
pub mod limits;
pub mod lint;
pub mod markdown;
pub mod names;
pub mod patterns;
pub mod rules;
pub mod settings;
pub mod shape;
pub mod template;
#[cfg(test)]
mod tests;
mod to_agent;
pub mod vocabulary;

pub use self::access::Permissions;
pub use self::field::{Field, keep_last_of_each_key};
use self::vocabulary::{Meaning, Vocabulary};
use crate::adapter::loading::{AgentFile, Skipped};
use crate::authority::Access;
use crate::diagnostic::{Diagnostic, Report};
use crate::format::Tool;
use crate::semantics::Semantics;
use crate::source::Locator;
use crate::summary::{self, Summary};
use crate::{risk, yaml};

crate::codes! {
    /// Another tool's file is not valid TOML.
    TOML_SYNTAX = Error "toml-syntax";
    /// Another tool's configuration is not valid JSON, even allowing for comments and trailing commas.
    JSON_SYNTAX = Error "json-syntax";
    /// The frontmatter, or an entry of a configuration, is not a mapping of keys to values.
    NOT_A_MAPPING = Error "not-a-mapping";
    /// Another tool's file is not strict YAML. Rolecall read it anyway, and `agents fix` repairs it.
    RECOVERED_YAML = Warning "recovered-yaml";
    /// The file's own tool would refuse or skip it.
    REFUSED_BY_TOOL = Warning "refused-by-tool";
    /// The file's own tool offers the agent, but fails when it is called.
    FAILS_TO_START = Warning "fails-to-start";
    /// The file's own tool loads the agent, but ignores a key or a value: one that is misspelt, or of the
    /// wrong type.
    IGNORED_BY_TOOL = Warning "ignored-by-tool";
    /// The instructions are longer than the file's own tool says that it accepts.
    OVER_SIZE_LIMIT = Warning "over-size-limit";
    /// The file states a restriction that its own tool does not apply. Its access label says what it can
    /// really do, and an import keeps the restriction.
    UNENFORCED_RESTRICTION = Warning "unenforced-restriction";
    /// The file's own tool has no tool of that name.
    IGNORED_TOOL = Warning "ignored-tool";
    /// No file name that works in every tool can be made from the agent's name, so an import needs another.
    UNPORTABLE_NAME = Warning "unportable-name";
}

/// An agent, or the summary that says why it cannot be read.
pub type Parsed<'a> = Result<ParsedAgent<'a>, Box<Summary>>;

/// One agent as another tool's file writes it.
#[derive(Debug, Clone)]
pub struct ParsedAgent<'a> {
    pub tool: Tool,
    /// What its own tool calls it.
    pub name: String,
    pub origin: Origin,
    /// In written order.
    pub fields: Vec<Field>,
    /// The text below a Markdown file's frontmatter.
    pub body: &'a str,
    /// The byte at which it begins.
    pub start: usize,
    /// What had to be put right before its frontmatter would parse.
    pub repairs: Vec<Diagnostic>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    /// A file of its own.
    File,
    /// A file without frontmatter, which only some tools load.
    BareFile,
    /// The entry of a configuration file that has this key.
    Entry(String),
}

/// Each agent in a file. `relative_path` is the path below the tool's agents folder, or the name of its
/// configuration file.
pub fn read<'a>(tool: Tool, relative_path: &str, text: &'a str) -> Vec<Parsed<'a>> {
    tool.adapter().parse(tool, relative_path, text)
}

/// What the index keeps of each agent that [`read`] finds.
pub fn summarize(tool: Tool, relative_path: &str, text: &str) -> Vec<Summary> {
    summarize_file(tool, &AgentFile::at(relative_path), text)
}

/// [`summarize`] for a file that may be a link, or a plugin's.
pub fn summarize_file(tool: Tool, file: &AgentFile<'_>, text: &str) -> Vec<Summary> {
    let adapter = tool.adapter();
    let mut locator = Locator::new(text);
    let summarize_one = |parsed| match adapter.as_loaded(parsed, file) {
        Ok(agent) => {
            locator.seek(agent.start);
            agent.summary(locator)
        }
        Err(unreadable) => *unreadable,
    };
    let agents = read(tool, file.path, text).into_iter();
    let mut summaries: Vec<_> = agents.map(summarize_one).collect();
    for Summary { diagnostics, .. } in &mut summaries {
        if file.plugin.is_some() && adapter.load_rules().loads_any_plugin_file {
            diagnostics.retain(|problem| problem.code != REFUSED_BY_TOOL.id);
        }
        if let Some(Skipped { cause, hint }) = adapter.skips(file) {
            let message = format!("{} skips this file: {cause}", tool.title());
            diagnostics.push(Diagnostic::new(&REFUSED_BY_TOOL, message).with_hint(hint));
        }
    }
    summaries
}

/// Among a file's diagnostics, the reason that its own tool refuses or skips it. Some of Rolecall's errors
/// are none, since the tools read what it will not.
pub fn refusal(tool: Tool, diagnostics: &[Diagnostic]) -> Option<&Diagnostic> {
    const ONLY_OURS: [&str; 3] = [
        risk::INVISIBLE_UNICODE.id,
        yaml::YAML_ALIAS.id,
        yaml::YAML_MERGE_KEY.id,
    ];

    let tolerated = tool.profile().behavior.tolerated_errors;
    let is_tolerated = |code: &str| ONLY_OURS.contains(&code) || tolerated.contains(&code);
    diagnostics.iter().find(|found| {
        found.code == REFUSED_BY_TOOL.id || (found.is_error() && !is_tolerated(&found.code))
    })
}

/// A file's name without its folders and its extension, which may have two parts, as in `.agent.md`.
pub fn file_stem(path: &str) -> &str {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    Tool::all()
        .flat_map(|tool| tool.profile().files.name_endings)
        .filter_map(|ending| Some(ending.rsplit_once('.')?.0))
        .filter(|first_part| first_part.starts_with('.'))
        .find_map(|first_part| stem.strip_suffix(first_part))
        .unwrap_or(stem)
}

impl ParsedAgent<'_> {
    /// An agent that has fields and no body.
    pub fn of_fields(
        tool: Tool,
        name: String,
        origin: Origin,
        fields: Vec<Field>,
        start: usize,
    ) -> Self {
        Self {
            tool,
            name,
            origin,
            fields,
            body: "",
            start,
            repairs: Vec::new(),
        }
    }

    pub fn vocabulary(&self) -> &'static Vocabulary {
        &self.tool.profile().vocabulary
    }

    /// The first field with this meaning.
    pub fn field(&self, meaning: Meaning) -> Option<&Field> {
        self.fields.iter().find(|field| field.meaning == meaning)
    }

    /// The first field with this meaning that the agent's tool reads.
    pub fn read_field(&self, meaning: Meaning) -> Option<&Field> {
        self.fields
            .iter()
            .find(|field| field.meaning == meaning && field.is_read)
    }

    /// The text of the first field with this meaning, unless it is blank.
    pub fn text(&self, meaning: Meaning) -> Option<&str> {
        self.field(meaning)?.text()
    }

    /// The names in a list of tools, split as this agent's tool splits them.
    pub fn tool_names(&self, field: &Field) -> Option<Vec<String>> {
        names::list(
            &field.value,
            self.tool.profile().behavior.splits_lists_at_spaces,
        )
    }

    fn summary(self, start: Locator<'_>) -> Summary {
        let limits = self.limits();
        let mut report = Report::starting_at(start);
        for repair in &self.repairs {
            report.push(repair.clone());
        }
        let mentions = lint::check(&self, &limits, &mut report);
        risk::check_agent(&self, &mut report);
        Summary {
            format: self.tool.format(),
            claims_name: true,
            description: self
                .text(Meaning::Description)
                .unwrap_or_default()
                .to_owned(),
            opening: summary::opening(self.text(Meaning::Instructions).unwrap_or(self.body)),
            tools: access::allowlist(&self, &limits),
            access: access::of(&self, &limits),
            model: self.text(Meaning::Model).map(str::to_owned),
            listing_bytes: self.tool.adapter().listing(&self).map(|text| text.len()),
            diagnostics: report.finish(),
            semantics: Semantics {
                mentions,
                ..Semantics::default()
            },
            provenance: None,
            name: self.name,
        }
    }
}

/// A file that is no definition, or holds none that can be named.
pub(crate) fn not_a_definition(
    tool: Tool,
    relative_path: &str,
    problem: Diagnostic,
) -> Box<Summary> {
    Box::new(Summary {
        claims_name: false,
        ..Summary::unreadable(tool.format(), file_stem(relative_path), problem)
    })
}

/// A definition that claims its name but cannot be read.
pub(crate) fn unreadable(tool: Tool, name: String, problem: Diagnostic) -> Box<Summary> {
    let mut summary = Summary::unreadable(tool.format(), name, problem);
    if tool.profile().behavior.loads_broken_files {
        summary.access = Access::Everything;
    }
    Box::new(summary)
}
