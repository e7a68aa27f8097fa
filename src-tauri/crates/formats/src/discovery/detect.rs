//! Tells whose a file is when it lies in no known source: by its path, or else by its text.

use std::cmp::Reverse;
use std::path::Path;

use crate::foreign::vocabulary::Meaning;
use crate::foreign::{self, ParsedAgent};
use crate::format::{Format, Tool};
use crate::native::openwaggle::{V1_KEYS, VERSION_KEY};
use crate::native::{self, amplify, salvage};
use crate::{frontmatter, source};

const OPENWAGGLE_MARKS: [&str; 2] = ["/.openwaggle/", "/.agents/agents/"];

/// By the ending of a file's name, or else by the nearest folder that belongs to a tool.
pub fn format_of_path(path: &Path) -> Option<Format> {
    let text = format!(
        "/{}",
        path.to_string_lossy().to_lowercase().replace('\\', "/")
    );
    let of_ending = listed(|tool| tool.profile().files.name_endings)
        .filter(|(ending, _)| text.ends_with(ending))
        .max_by_key(|(ending, _)| ending.len());
    if let Some((_, format)) = of_ending {
        return Some(format);
    }

    let text = text + "/";
    // Several tools keep whole checkouts in a `worktrees` folder of theirs.
    let text = &text[text.rfind("/worktrees/").unwrap_or(0)..];
    let nearest = listed(|tool| tool.profile().files.path_marks)
        .chain(OPENWAGGLE_MARKS.map(|mark| (mark, Format::Openwaggle)))
        .filter_map(|(mark, format)| Some((text.rfind(mark)?, format)))
        .max_by_key(|&(start, _)| start);
    match nearest {
        Some((_, format)) => Some(format),
        None => path.ends_with("AGENT.md").then_some(Format::Amplify),
    }
}

/// Each item of one list of every tool, with that tool's format.
fn listed(
    list: fn(Tool) -> &'static [&'static str],
) -> impl Iterator<Item = (&'static str, Format)> {
    Tool::all().flat_map(move |tool| list(tool).iter().map(move |&item| (item, tool.format())))
}

/// Which of Rolecall's own formats a text is in. Only Amplify's own keys make it anything but OpenWaggle's.
pub fn format_of_content(bytes: &[u8]) -> Format {
    let text = source::decode(bytes).text;
    let has = |key| has_key(&text, key);
    let has_amplify_key = amplify::KEYS
        .iter()
        .any(|key| !V1_KEYS.contains(key) && has(key));
    if has_amplify_key && !has("tools") && salvage::value(&text, VERSION_KEY).is_none() {
        Format::Amplify
    } else {
        Format::Openwaggle
    }
}

fn has_key(text: &str, key: &str) -> bool {
    let header = frontmatter::split(text).map_or(text, |sections| &text[sections.header]);
    let mut rests = source::lines(header).filter_map(|line| line.text.strip_prefix(key));
    rests.any(|rest| rest.starts_with(':'))
}

/// The format of a folder, given which extensions its files have. Markdown could be anyone's.
pub fn format_of_extensions(has_extension: impl Fn(&str) -> bool) -> Format {
    if has_extension("md") {
        return Format::Openwaggle;
    }
    let owner = Tool::all().find(|tool| {
        let extensions = tool.profile().files.extensions;
        !extensions.contains(&"md") && extensions.iter().any(|it| has_extension(it))
    });
    owner.map_or(Format::Openwaggle, Tool::format)
}

/// The tool whose adapter should import a file. `of_path` is what its path says.
/// `None` for an Amplify definition, which needs no import.
pub fn guess_importer(of_path: Option<Format>, text: &str) -> Option<Tool> {
    let has_version = salvage::value(text, VERSION_KEY).is_some();
    let is_valid = || {
        native::read(Format::Openwaggle, "", text)
            .definition
            .is_some()
    };
    match of_path {
        // Wherever it lies, another tool's reader would miss some of its limits.
        _ if has_version && is_valid() => Some(Tool::IMPORTS_OPENWAGGLE),
        Some(Format::Amplify) => None,
        Some(format) => Some(format.importer()),
        None => Some(guess_format(text).importer()),
    }
}

/// The likeliest format of Markdown whose path tells nothing. Where any reader would do, it is that of the
/// most widely used tool.
pub fn guess_format(text: &str) -> Format {
    if salvage::value(text, VERSION_KEY).is_some() {
        return Format::Openwaggle;
    }
    let best = familiarities(text).max_by_key(|&(_, rank)| rank);
    best.map_or(Format::Openwaggle, |(tool, _)| tool.format())
}

/// [`guess_format`] for a file among others that are mostly `usual`'s. It is that tool's too, unless another
/// knows more of it.
pub fn guess_format_preferring(usual: Option<Tool>, text: &str) -> Format {
    let Some(usual) = usual.filter(|_| salvage::value(text, VERSION_KEY).is_none()) else {
        return guess_format(text);
    };
    // Most files stop here, which spares reading each of them as every tool's.
    if !foreign::read(usual, "", text)
        .iter()
        .flatten()
        .any(has_foreign_words)
    {
        return usual.format();
    }
    let best =
        familiarities(text).max_by_key(|&(tool, (known, order))| (known, tool == usual, order));
    best.map_or(usual, |(tool, _)| tool).format()
}

/// Whether an agent has a key, a tool or a model that its own tool does not know, and another does.
fn has_foreign_words(agent: &ParsedAgent<'_>) -> bool {
    let is_foreign = |knows: &dyn Fn(Tool) -> bool| !knows(agent.tool) && Tool::all().any(knows);
    let has_foreign_key = agent.fields.iter().any(|field| {
        !is_own_field(agent, field)
            && Tool::all().any(|tool| tool.profile().vocabulary.meaning(&field.key).is_some())
    });
    let model = agent.text(Meaning::Model);
    has_foreign_key
        || listed_tools(agent)
            .iter()
            .any(|name| is_foreign(&|tool| spells(tool, name)))
        || model.is_some_and(|model| is_foreign(&|tool| tool.adapter().is_own_model(model)))
}

/// The tool whose file a text shows itself to be, by keys, tools or a model that Rolecall's formats lack.
pub fn tool_of_content(text: &str) -> Option<Tool> {
    if salvage::value(text, VERSION_KEY).is_some()
        || format_of_content(text.as_bytes()) == Format::Amplify
    {
        return None;
    }
    let ranks: Vec<_> = familiarities(text).collect();
    let &(best, (most_known, _)) = ranks.iter().max_by_key(|&&(_, rank)| rank)?;
    let &(_, (known_to_us, _)) = ranks
        .iter()
        .find(|(tool, _)| *tool == Tool::IMPORTS_OPENWAGGLE)?;
    if most_known > known_to_us {
        return Some(best);
    }
    // Pi's extensions have keys beyond those that Rolecall reads in a file of that style.
    let keys = Tool::IMPORTS_OPENWAGGLE.profile().vocabulary.keys.iter();
    let mut further_keys = keys.filter(|(key, _)| !V1_KEYS.contains(key));
    further_keys
        .any(|(key, _)| has_key(text, key))
        .then_some(Tool::IMPORTS_OPENWAGGLE)
}

/// For each tool that can be guessed, how much of the file it knows, and its place in a tie.
fn familiarities(text: &str) -> impl Iterator<Item = (Tool, (usize, Reverse<u8>))> {
    Tool::all().filter_map(move |tool| {
        let order = tool.profile().files.guess_order?;
        let agents = foreign::read(tool, "", text);
        let known = agents.iter().flatten().map(familiarity).sum();
        Some((tool, (known, Reverse(order))))
    })
}

/// How many of an agent's keys and tool names its tool knows, and whether it knows its model.
fn familiarity(agent: &ParsedAgent<'_>) -> usize {
    let keys = agent
        .fields
        .iter()
        .filter(|field| is_own_field(agent, field));
    let names = listed_tools(agent);
    let tools = names.iter().filter(|name| spells(agent.tool, name));
    let model = agent.text(Meaning::Model);
    let knows_model = model.is_some_and(|model| agent.tool.adapter().is_own_model(model));
    let description = agent.text(Meaning::Description).unwrap_or_default();
    let knows_style = agent.tool.adapter().is_own_description(description);
    keys.count() + tools.count() + usize::from(knows_model) + usize::from(knows_style)
}

/// Under one key, such as `tools` or `permission`, tools expect different shapes.
fn is_own_field(agent: &ParsedAgent<'_>, field: &foreign::Field) -> bool {
    match field.meaning {
        _ if agent.vocabulary().meaning(&field.key).is_none() => false,
        Meaning::ToolSwitches => field.value.is_object(),
        Meaning::Allowlist | Meaning::Special => !field.value.is_object(),
        _ => true,
    }
}

fn listed_tools(agent: &ParsedAgent<'_>) -> Vec<String> {
    let list = agent.field(Meaning::Allowlist);
    let list = list.filter(|field| is_own_field(agent, field));
    list.and_then(|field| agent.tool_names(field))
        .unwrap_or_default()
}

/// Only an exact spelling counts, or a tool that ignores case would claim every file.
fn spells(tool: Tool, name: &str) -> bool {
    let name = foreign::names::without_pattern(name).0;
    let mut tools = tool.profile().vocabulary.tools.iter();
    tools.any(|known| known.spellings.contains(&name))
}
