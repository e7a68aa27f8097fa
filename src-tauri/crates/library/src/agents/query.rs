//! Splits what was typed into filters and text. Nothing is a syntax error: what is no filter is text.

use std::collections::HashSet;
use std::mem::discriminant;

use rolecall_formats::authority::{Access, Allowlist, ToolId};
use rolecall_formats::format::{Format, Loader, Scope, Tool};
use rolecall_formats::keyword::Keyword;

use crate::agents::rows::{Agents, Row};
use crate::agents::usage::Usage;
use crate::sources::collections::EVERY_COLLECTION;
use crate::{Error, ErrorCode, Project, Result};

#[derive(Debug, Default, PartialEq)]
pub struct Query {
    pub text: String,
    filters: Vec<Filter>,
}

#[derive(Debug, PartialEq)]
enum Filter {
    Format(Format),
    Scope(Scope),
    Access(Access),
    /// The other tool in whose folder the file lies, or `None` for Rolecall's own locations.
    From(Option<Tool>),
    /// In lower case, as is a folder.
    Tool(String),
    Folder(String),
    /// Any part of the model as the file writes it.
    Model(String),
    Plugin(String),
    Collection(String),
    LoadedBy(Loader),
    /// In its folders, whether loaded or not, or loaded by it from another's.
    For(Loader),
    Is(State),
    /// The references of the unused agents, once [`Query::with_usage`] has looked them up. It is no [`State`],
    /// since those are alternatives, and `is:unused is:enabled` must not select every enabled agent.
    Unused(HashSet<String>),
}

rolecall_formats::keywords! {
    enum State {
        Valid = "valid",
        Invalid = "invalid",
        Enabled = "enabled",
        Disabled = "disabled",
        Effective = "effective",
        Shadowed = "shadowed",
        Loaded = "loaded",
        NotLoaded = "not-loaded",
    }
}

impl Query {
    pub fn parse(typed: &str) -> Self {
        let mut query = Self::default();
        let mut rest = typed.trim_start();
        while !rest.is_empty() {
            rest = if let Some((filters, after)) = leading_filter(rest) {
                query.filters.extend(filters);
                after.trim_start()
            } else {
                let after = rest
                    .trim_start_matches(|letter: char| !letter.is_whitespace())
                    .trim_start();
                query.text.push_str(&rest[..rest.len() - after.len()]);
                after
            };
        }
        query.text.truncate(query.text.trim_end().len());
        query
    }

    /// For commands that select rather than rank, where a stray word must not widen the selection.
    pub fn of_filters(arguments: &[impl AsRef<str>]) -> Result<Self> {
        let mut filters = Vec::new();
        for argument in arguments.iter().map(AsRef::as_ref) {
            // The shell has taken the quotes off `folder:"My Team"`.
            let requoted = argument
                .split_once(':')
                .map(|(key, value)| format!("{key}:\"{value}\""));
            let mut readings = [
                Self::parse(argument),
                Self::parse(&requoted.unwrap_or_default()),
            ]
            .into_iter();
            let query = readings
                .find(|query| query.text.is_empty() && !query.filters.is_empty())
                .ok_or_else(|| not_a_filter(argument))?;
            filters.extend(query.filters);
        }
        Ok(Self {
            text: String::new(),
            filters,
        })
    }

    /// The collections that it asks for. Their agents are listed instead of the project's.
    pub fn collections(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for filter in &self.filters {
            if let Filter::Collection(name) = filter {
                names.push(name.as_str());
            }
        }
        names
    }

    /// Counts the calls, if the query has `is:unused`. Without this, that filter admits nothing.
    pub fn with_usage(mut self, project: &Project) -> Result<Self> {
        for filter in &mut self.filters {
            if let Filter::Unused(references) = filter {
                let rows = Agents::new(project).recent_rows()?;
                let unused = Usage::new(project).unused(&rows)?;
                references.extend(unused.into_iter().map(|row| row.reference.clone()));
            }
        }
        Ok(self)
    }

    /// Filters with the same key are alternatives, and those with different keys must all hold.
    pub fn admits(&self, row: &Row) -> bool {
        self.filters.iter().all(|filter| {
            self.filters
                .iter()
                .any(|other| discriminant(other) == discriminant(filter) && other.admits(row))
        })
    }
}

impl Filter {
    fn admits(&self, row: &Row) -> bool {
        match self {
            Self::Format(format) => row.format == *format,
            Self::Scope(scope) => row.scope == *scope,
            Self::Access(access) => row.access == *access,
            Self::From(owner) => row.tool == *owner,
            Self::Tool(name) => may_use(row, name),
            Self::Folder(wanted) => row.folder.as_ref().is_some_and(|folder| {
                let folder = folder.to_lowercase();
                folder
                    .strip_prefix(wanted)
                    .is_some_and(|below| below.is_empty() || below.starts_with('/'))
            }),
            Self::Model(wanted) => {
                (row.model.as_ref()).is_some_and(|it| it.to_lowercase().contains(wanted))
            }
            Self::Plugin(wanted) => {
                (row.plugin.as_ref()).is_some_and(|it| it.to_lowercase() == *wanted)
            }
            Self::Collection(wanted) => row
                .collection()
                .is_some_and(|it| it == wanted || wanted == EVERY_COLLECTION),
            Self::LoadedBy(loader) => row.is_loaded_by(*loader),
            Self::For(loader) => row.tool == loader.tool() || row.is_loaded_by(*loader),
            Self::Is(State::Loaded) => !row.loaded_by.is_empty(),
            Self::Is(State::NotLoaded) => row.loaded_by.is_empty(),
            Self::Unused(references) => references.contains(&row.reference),
            Self::Is(State::Valid) => row.valid,
            Self::Is(State::Invalid) => !row.valid,
            Self::Is(State::Enabled) => row.enabled,
            Self::Is(State::Disabled) => !row.enabled,
            Self::Is(State::Effective) => row.effective,
            Self::Is(State::Shadowed) => row.shadowed_by.is_some(),
        }
    }
}

fn not_a_filter(argument: &str) -> Error {
    const KEYS: &str = "format:, scope:, tool:, access:, model:, plugin:, collection:, folder:, from:, for:, loaded-by: or is:";

    let choices = |key: &str, values: &[&str]| format!("`{key}:` takes {}", values.join(", "));
    let hint = match argument.split_once(':') {
        Some((key @ "format", _)) => choices(key, Format::WORDS),
        Some((key @ "scope", _)) => choices(key, Scope::WORDS),
        Some((key @ "access", _)) => choices(key, Access::WORDS),
        Some((key @ ("from" | "for" | "loaded-by"), _)) => choices(key, Loader::WORDS),
        Some((key @ "is", _)) => choices(key, &[&["unused"], State::WORDS].concat()),
        Some(_) => format!("a filter is a value after {KEYS}"),
        None => format!(
            "to search by words, use `rolecall agents search`. A filter is a value after {KEYS}"
        ),
    };
    Error::new(ErrorCode::Usage, format!("`{argument}` is not a filter")).with_hint(hint)
}

/// An agent without an allowlist has every tool that its access allows.
fn may_use(row: &Row, tool: &str) -> bool {
    match row
        .tools
        .as_deref()
        .map(serde_json::from_str::<Vec<String>>)
    {
        Some(Ok(listed)) => {
            Allowlist::from_iter(listed.iter().map(|name| name.to_lowercase())).allows(tool)
        }
        _ => row.access >= ToolId::parse(tool).access(),
    }
}

/// The filters that `text` begins with as `key:value` or `key:"a value"`, and what follows them.
fn leading_filter(text: &str) -> Option<(Vec<Filter>, &str)> {
    let (key, rest) =
        text.split_at(text.find(|letter: char| !letter.is_ascii_alphabetic() && letter != '-')?);
    let rest = rest.strip_prefix(':')?;
    let (value, after) = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
        None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
    };
    let value = value.trim().to_lowercase();
    let filters = match key.to_ascii_lowercase().as_str() {
        _ if value.is_empty() => return None,
        "format" => named(&value, Filter::Format),
        "scope" => named(&value, Filter::Scope),
        "access" => named(&value, Filter::Access),
        "is" if value == "unused" => vec![Filter::Unused(HashSet::new())],
        "is" => named(&value, Filter::Is),
        "from" if value == "rolecall" => vec![Filter::From(None)],
        "from" => named(&value, |owner| Filter::From(Some(owner))),
        // Claude Code is a tool too, and no agent's tool has such a name.
        "tool" => vec![
            value
                .parse()
                .map_or(Filter::Tool(value), |owner| Filter::From(Some(owner))),
        ],
        "model" => vec![Filter::Model(value)],
        "plugin" => vec![Filter::Plugin(value)],
        "for" => named(&value, Filter::For),
        "loaded-by" => named(&value, Filter::LoadedBy),
        "collection" => vec![Filter::Collection(value)],
        "folder" => vec![Filter::Folder(value.trim_matches('/').to_owned())],
        _ => return None,
    };
    (!filters.is_empty()).then_some((filters, after))
}

/// The keyword that is `value`, else those that it fits: one word of a longer one, or a half-typed `inv`.
/// A typo is never guessed at, since filters also choose what `enable` switches on.
fn named<T: Keyword>(value: &str, filter: fn(T) -> Filter) -> Vec<Filter> {
    if let Ok(exact) = value.parse() {
        return vec![filter(exact)];
    }
    let fits = |word: &str| {
        word.split('-')
            .chain([word])
            .any(|part| part.starts_with(value))
    };
    T::ALL
        .iter()
        .zip(T::WORDS)
        .filter(|(_, word)| fits(word))
        .map(|(&keyword, _)| filter(keyword))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filters_leave_the_text_as_it_was_typed() {
        let query = Query::parse(
            " Format:copilot slow  sql folder:\"My Team/\" is:inv queries scope:project ",
        );
        assert_eq!(query.text, "slow  sql queries");
        assert_eq!(
            query.filters,
            [
                Filter::Format(Format::GithubCopilot),
                Filter::Folder("my team".into()),
                Filter::Is(State::Invalid),
                Filter::Scope(Scope::Project),
            ]
        );
    }

    #[test]
    fn anything_else_is_text() {
        for typed in [
            "c++ NOT \"rust",
            "format: x",
            "is:odd",
            "http://a.b",
            "name:x*",
            "é:ü :",
            "folder:\"\"",
        ] {
            assert_eq!(
                Query::parse(typed),
                Query {
                    text: typed.into(),
                    filters: Vec::new()
                }
            );
        }
    }
}
