//! Readers for the agent files of other tools.
//!
//! A file is read as leniently as people write it, into an [`Agent`]: its fields, and what each means in its
//! own tool. Where that tool would refuse or ignore something, there is a warning.

mod access;
mod codex;
pub mod dialect;
mod field;
pub mod limit;
mod lint;
mod markdown;
pub mod names;
mod opencode;
pub mod patterns;
pub mod permission;
#[cfg(test)]
mod tests;

pub use field::Field;
pub use lint::template_slots;

use self::dialect::{Dialect, Meaning};
use crate::authority::Access;
use crate::diagnostic::{Diagnostic, Report};
use crate::format::Tool;
use crate::source::Locator;
use crate::summary::{self, Summary};

crate::codes! {
    /// A Codex file is not valid TOML.
    TOML_SYNTAX = Error "toml-syntax";
    /// An OpenCode configuration is not valid JSON, even allowing for comments and trailing commas.
    JSON_SYNTAX = Error "json-syntax";
    /// The frontmatter, or an entry of a configuration, is not a mapping of keys to values.
    NOT_A_MAPPING = Error "not-a-mapping";
    /// Another tool's file is not strict YAML. Rolecall read it anyway, and `agents fix` repairs it.
    RECOVERED_YAML = Warning "recovered-yaml";
    /// The file's own tool would refuse or skip it.
    REFUSED_BY_TOOL = Warning "refused-by-tool";
    /// The file states a restriction that its own tool does not apply. Its access label says what it can
    /// really do, and an import keeps the restriction.
    UNENFORCED_RESTRICTION = Warning "unenforced-restriction";
    /// The file's own tool has no tool of that name.
    IGNORED_TOOL = Warning "ignored-tool";
    /// No portable name can be made from the agent's name, so an import needs to be given one.
    UNPORTABLE_NAME = Warning "unportable-name";
}

/// One definition in another tool's file.
#[derive(Debug, Clone)]
pub struct Agent<'a> {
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

/// What the index keeps of each definition in a file. `relative_path` is the path below the tool's agents
/// folder, or the name of its configuration file.
pub fn summarize(tool: Tool, relative_path: &str, text: &str) -> Vec<Summary> {
    let mut locator = Locator::new(text);
    let summarize_one = |agent: Result<Agent<'_>, Box<Summary>>| match agent {
        Ok(agent) => {
            locator.seek(agent.start);
            agent.summary(locator)
        }
        Err(unreadable) => *unreadable,
    };
    read(tool, relative_path, text)
        .into_iter()
        .map(summarize_one)
        .collect()
}

/// Each definition in a file, or the summary that says why it cannot be read.
pub fn read<'a>(
    tool: Tool,
    relative_path: &str,
    text: &'a str,
) -> Vec<Result<Agent<'a>, Box<Summary>>> {
    match tool {
        Tool::Codex => codex::read(relative_path, text),
        Tool::Opencode if opencode::is_configuration(relative_path) => {
            opencode::read(relative_path, text)
        }
        _ => markdown::read(tool, relative_path, text),
    }
}

/// A file's name without its folders and its extension, which for Copilot may be two.
pub fn file_stem(path: &str) -> &str {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    [".agent", ".chatmode"]
        .iter()
        .find_map(|ending| stem.strip_suffix(ending))
        .unwrap_or(stem)
}

impl Agent<'_> {
    pub fn dialect(&self) -> &'static Dialect {
        Dialect::of(self.tool)
    }

    /// The first field with this meaning.
    pub fn field(&self, meaning: Meaning) -> Option<&Field> {
        self.fields.iter().find(|field| field.meaning == meaning)
    }

    /// The text of the first field with this meaning, unless it is blank.
    pub fn text(&self, meaning: Meaning) -> Option<&str> {
        self.field(meaning)?.text()
    }

    /// Its access, its allowlist and whether it asks for approval, all as its own tool has them.
    pub fn reach(&self) -> (Access, Option<Vec<String>>, bool) {
        let restrictions = self.restrictions();
        let asks = restrictions
            .iter()
            .any(|found| found.enforced && found.limit == limit::Limit::Asks);
        let listed = access::allowlist(self, &restrictions);
        let shown = listed.map(|listed| listed.iter().map(|name| names::shown(name)).collect());
        (access::of(self, &restrictions), shown, asks)
    }

    /// How many of its keys and tool names its tool knows, which hints at whose file it really is.
    pub fn familiarity(&self) -> usize {
        let dialect = self.dialect();
        // Under `tools`, OpenCode has a map and every other tool a list.
        let has_its_shape = |field: &Field| match field.meaning {
            Meaning::ToolSwitches => field.value.is_object(),
            Meaning::Allowlist => !field.value.is_object(),
            // Several tools write a map under these keys.
            Meaning::ToolActions | Meaning::Runner => false,
            _ => true,
        };
        let is_own = |field: &&Field| dialect.meaning(&field.key).is_some() && has_its_shape(field);
        let listed = self
            .field(Meaning::Allowlist)
            .filter(is_own)
            .and_then(|field| self.tool_names(field));
        // Only an exact spelling counts, or the tool that ignores case would claim every file.
        let is_exact = |name: &&String| {
            dialect
                .tools
                .iter()
                .any(|tool| tool.spellings.contains(&names::without_pattern(name).0))
        };
        self.fields.iter().filter(is_own).count() + listed.iter().flatten().filter(is_exact).count()
    }

    fn summary(self, start: Locator<'_>) -> Summary {
        let restrictions = self.restrictions();
        let mut report = Report::starting_at(start);
        self.repairs
            .iter()
            .cloned()
            .for_each(|repair| report.push(repair));
        lint::check(&self, &restrictions, &mut report);
        Summary {
            format: self.tool.format(),
            claims_name: true,
            description: self
                .text(Meaning::Description)
                .unwrap_or_default()
                .to_owned(),
            opening: summary::opening(self.text(Meaning::Instructions).unwrap_or(self.body)),
            tools: access::allowlist(&self, &restrictions),
            access: access::of(&self, &restrictions),
            diagnostics: report.finish(),
            semantics: Default::default(),
            provenance: None,
            name: self.name,
        }
    }
}

/// A file that is no definition, or holds none that can be named.
fn not_a_definition(tool: Tool, relative_path: &str, problem: Diagnostic) -> Box<Summary> {
    Box::new(Summary {
        claims_name: false,
        ..Summary::unreadable(tool.format(), file_stem(relative_path), problem)
    })
}

/// A definition that claims its name but cannot be read.
fn unreadable(tool: Tool, name: String, problem: Diagnostic) -> Box<Summary> {
    // OpenCode may load a file whose header it cannot parse as if it had none.
    let access = if tool == Tool::Opencode {
        Access::Everything
    } else {
        Access::None
    };
    Box::new(Summary {
        access,
        ..Summary::unreadable(tool.format(), name, problem)
    })
}
