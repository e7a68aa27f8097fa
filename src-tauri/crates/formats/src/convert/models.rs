//! Carries a model from one tool to another: by the user's own map, as an alias, or through the catalog.

use std::collections::{BTreeMap, HashMap};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::format::{Format, Tool};

/// The providers that make the models they serve. Others resell them.
pub const MAKERS: &[&str] = &["anthropic", "openai", "google"];

/// What a conversion knows of models.
#[derive(Debug, Clone, Default)]
pub struct Models {
    /// The ids, as `provider/id`, of each family and provider, with their versions and the newest first.
    families: HashMap<String, Vec<Release>>,
    map: ModelMap,
}

#[derive(Debug, Clone)]
struct Release {
    version: Vec<u32>,
    /// As `provider/id`.
    id: String,
}

/// A model in the target's own spelling.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice<'a> {
    /// The same model or alias, or the one that the user mapped it to.
    Same(&'a str),
    /// The newest model that an alias could stand for.
    Newest(&'a str),
}

impl Models {
    /// `ids` are those of a catalog, as `provider/id`.
    pub fn new<'a>(ids: impl IntoIterator<Item = &'a str>) -> Self {
        let providers: Vec<_> = Tool::all()
            .flat_map(|tool| tool.profile().vocabulary.models.providers())
            .collect();
        let mut families: HashMap<_, Vec<_>> = HashMap::new();
        for id in ids {
            let Some((provider, model)) = id.split_once('/') else {
                continue;
            };
            if providers.contains(&&provider) {
                let (family, version) = family_and_version(model);
                let id = id.to_owned();
                families
                    .entry(family)
                    .or_default()
                    .push(Release { version, id });
            }
        }
        for releases in families.values_mut() {
            // Of one version, the shortest id is the one without a date or `preview`.
            releases.sort_by(|a, b| b.version.cmp(&a.version).then(a.id.len().cmp(&b.id.len())));
        }
        Self {
            families,
            map: ModelMap::default(),
        }
    }

    pub fn with_map(self, map: ModelMap) -> Self {
        Self { map, ..self }
    }

    /// What `target` calls the model that a file of `source` names as `written`, and that may have an `id`.
    pub fn choose<'a>(
        &'a self,
        source: Format,
        written: &'a str,
        id: Option<&'a str>,
        target: Tool,
    ) -> Option<Choice<'a>> {
        let vocabulary = &target.profile().vocabulary;
        let mut names = [Some(written), id].into_iter().flatten();
        if let Some(mapped) = names.find_map(|name| self.map.get(name, target)) {
            return Some(Choice::Same(mapped));
        }
        if source == target.format() || vocabulary.alias(written).is_some() {
            return Some(Choice::Same(written));
        }
        let providers = vocabulary.models.providers();
        if let Some(family) = family_of_alias(written) {
            let newest = self.find(family, None, providers)?;
            return vocabulary.spell_model(newest).map(Choice::Newest);
        }
        let as_it_is = id.and_then(|id| vocabulary.spell_model(id));
        let of_another_provider =
            || vocabulary.spell_model(self.same_model(id.unwrap_or(written), providers)?);
        as_it_is.or_else(of_another_provider).map(Choice::Same)
    }

    /// The maker's `provider/id` for an alias, or for a model that a tool spells in its own way.
    pub fn resolve(&self, written: &str) -> Option<Choice<'_>> {
        match family_of_alias(written) {
            Some(family) => self.find(family, None, MAKERS).map(Choice::Newest),
            None => self.same_model(written, MAKERS).map(Choice::Same),
        }
    }

    fn same_model(&self, name: &str, providers: &[&str]) -> Option<&str> {
        let (family, version) = family_and_version(name.rsplit('/').next()?);
        self.find(&family, Some(&version), providers)
    }

    /// Without a `version`, the newest.
    fn find(&self, family: &str, version: Option<&[u32]>, providers: &[&str]) -> Option<&str> {
        let fits = |release: &&Release| {
            let provider = release.id.split('/').next().unwrap_or_default();
            providers.contains(&provider) && version.is_none_or(|it| it == release.version)
        };
        Some(&self.families.get(family)?.iter().find(fits)?.id)
    }
}

/// People also write one tool's aliases in another's files.
fn family_of_alias(written: &str) -> Option<&'static str> {
    Tool::all().find_map(|tool| tool.profile().vocabulary.alias(written))
}

/// `claude-sonnet` and `[4, 5]`, whether it is written `claude-sonnet-4-5-20250929` or `Claude 4.5 Sonnet`.
fn family_and_version(model: &str) -> (String, Vec<u32>) {
    /// A number of this many digits is a date.
    const DATE_DIGITS: usize = 4;

    let name = model
        .split(['[', '('])
        .next()
        .unwrap_or(model)
        .to_lowercase();
    let (mut words, mut version) = (Vec::new(), Vec::new());
    for part in name.split(['-', '.', ' ']) {
        match part.parse() {
            Ok(_) if part.len() >= DATE_DIGITS => break,
            Ok(number) => version.push(number),
            Err(_) if matches!(part, "" | "preview" | "latest") => {}
            Err(_) => words.push(part),
        }
    }
    (words.join("-"), version)
}

/// The user's own choices: for a model as its source writes it, the model to write for each tool.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ModelMap(BTreeMap<String, BTreeMap<Tool, String>>);

impl ModelMap {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes the place of an earlier choice for the same model and tool.
    pub fn insert(&mut self, ModelMapping { from, tool, model }: ModelMapping) {
        self.0.entry(from).or_default().insert(tool, model);
    }

    fn get(&self, from: &str, tool: Tool) -> Option<&str> {
        Some(self.0.get(from)?.get(&tool)?)
    }
}

impl FromIterator<ModelMapping> for ModelMap {
    fn from_iter<T: IntoIterator<Item = ModelMapping>>(mappings: T) -> Self {
        let mut map = Self::default();
        mappings.into_iter().for_each(|mapping| map.insert(mapping));
        map
    }
}

/// One entry of a [`ModelMap`], written `FROM=TOOL:MODEL`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ModelMapping {
    pub from: String,
    pub tool: Tool,
    pub model: String,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum MappingError {
    #[error("write it as FROM=TOOL:MODEL, such as sonnet=codex:gpt-5.5")]
    Shape,
    #[error(transparent)]
    Tool(#[from] crate::keyword::UnknownKeyword),
    #[error("{} names a model as PROVIDER/MODEL", .0.title())]
    NoProvider(Tool),
}

impl FromStr for ModelMapping {
    type Err = MappingError;

    fn from_str(text: &str) -> Result<Self, MappingError> {
        let (from, rest) = text.split_once('=').ok_or(MappingError::Shape)?;
        let (tool, model) = rest.split_once(':').ok_or(MappingError::Shape)?;
        let (from, tool, model) = (from.trim(), tool.trim().parse::<Tool>()?, model.trim());
        if from.is_empty() || model.is_empty() || text.contains(char::is_control) {
            return Err(MappingError::Shape);
        }
        if tool.profile().vocabulary.models.is_qualified() && !model.contains('/') {
            return Err(MappingError::NoProvider(tool));
        }
        Ok(Self {
            from: from.to_owned(),
            tool,
            model: model.to_owned(),
        })
    }
}
