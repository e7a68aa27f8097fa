//! The settings with which a tool keeps an agent from its model: reading them, and changing them.

pub mod json;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use self::json::Syntax;
use crate::adapter::ReadFile;
use crate::discovery::Places;
use crate::foreign::names;

/// How one tool switches its agents off.
pub trait Switch: Sync {
    /// The JSON that the tool accepts in its settings.
    fn syntax(&self) -> Syntax;

    /// Why the tool takes nothing from `file`, although it parses as `settings`.
    fn why_ignored(&self, _file: &Path, _settings: &Value) -> Option<String> {
        None
    }

    /// Each place whose settings count, in the order in which the tool merges them. They need not exist.
    fn layers(&self, start: &Start<'_>) -> Vec<Layer>;

    /// What one file's settings say about agents, in the order written.
    fn rules(&self, settings: &Value) -> Vec<Rule>;

    /// The settings that switch `names` off.
    fn addition(&self, names: &[&str]) -> Value;

    /// Every spelling of a rule against one of `names`.
    fn removal(&self, names: &[&str]) -> Value {
        self.addition(names)
    }

    /// The names and patterns that one settings file switches off.
    fn names_switched_off(&self, text: &str) -> HashSet<String> {
        let settings = self.syntax().parse(text).unwrap_or_default();
        let switched_off = |rule| match rule {
            Rule::Name { name, is_off } => is_off.then_some(name),
            Rule::Pattern { pattern, is_off } => is_off.then_some(pattern),
            Rule::Other { .. } => None,
        };
        let rules = self.rules(&settings).into_iter();
        rules.filter_map(switched_off).collect()
    }

    /// What a new settings file holds besides its rules.
    fn seed(&self) -> Value {
        Value::Object(Default::default())
    }
}

/// Where a tool is started.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    pub places: &'a dyn Places,
    /// The project's root, or a folder below it.
    pub folder: &'a Path,
    /// The repository's main checkout, which is the project's root unless that is a git worktree.
    pub main_checkout: &'a Path,
    pub exists: &'a dyn Fn(&Path) -> bool,
}

impl<'a> Start<'a> {
    /// The folders from the one in which the tool starts up to the project's root.
    pub fn folders_upwards(&self) -> impl Iterator<Item = &'a Path> + use<'a> {
        let root = self.places.project();
        self.folder
            .ancestors()
            .take_while(move |folder| folder.starts_with(root))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layer {
    pub path: PathBuf,
    pub role: Role,
}

impl Layer {
    pub fn new(path: impl Into<PathBuf>, role: Role) -> Self {
        Self {
            path: path.into(),
            role,
        }
    }
}

/// What Rolecall may do with a layer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Role {
    /// It is the team's, an administrator's or for every project, so its rules stay.
    ReadOnly,
    /// A rule may be taken out of it.
    Editable,
    /// New rules go here. A personal file is kept out of git.
    Target { is_personal: bool },
    /// Settings that a variable holds. The layer's path is the variable's name.
    Inline(String),
    /// A folder of agents, whose headers may set the switch too.
    Agents,
}

impl Role {
    pub fn is_editable(&self) -> bool {
        matches!(self, Self::Editable | Self::Target { .. })
    }
}

/// One statement in a tool's settings. Of those about one name, or one pattern, the last counts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Rule {
    Name {
        name: String,
        is_off: bool,
    },
    Pattern {
        pattern: String,
        is_off: bool,
    },
    /// Anything else that is set for one agent, such as its model or its tools.
    Other {
        name: String,
    },
}

impl Rule {
    /// The rules in the entries of `agents`, whose flag `key` switches one off when it is `off`.
    pub fn of_flags(agents: &Value, key: &str, off: bool) -> Vec<Self> {
        let mut rules = Vec::new();
        for (name, entry) in agents.as_object().into_iter().flatten() {
            if let Some(flag) = entry[key].as_bool() {
                let (name, is_off) = (name.clone(), flag == off);
                rules.push(Self::Name { name, is_off });
            }
            if entry
                .as_object()
                .is_some_and(|it| it.keys().any(|it| it != key))
            {
                rules.push(Self::Other { name: name.clone() });
            }
        }
        rules
    }
}

/// An object that gives each of `names` the same `value`.
pub fn for_each_name(names: &[&str], value: &Value) -> Value {
    names.iter().map(|&name| (name, value.clone())).collect()
}

/// The switch that an agent's own file sets.
#[derive(Debug, Clone, Copy)]
pub struct HeaderSwitch<'a> {
    pub path: &'a Path,
    pub is_off: bool,
}

/// What one tool's settings say, with every layer merged.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolSwitches {
    layers: Vec<Layer>,
    by_name: HashMap<String, Verdict>,
    by_pattern: Vec<(String, Verdict)>,
    /// The layers that set anything else for each name.
    other_settings: HashMap<String, Vec<usize>>,
    /// The layers that the tool takes nothing from, each with the reason.
    unusable: Vec<(usize, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Verdict {
    /// The position of the layer that decided.
    layer: usize,
    is_off: bool,
}

impl ToolSwitches {
    /// A file that does not parse, or that the tool ignores, says nothing.
    pub fn read(switch: &dyn Switch, start: &Start<'_>, read: ReadFile<'_>) -> Self {
        let mut switches = Self {
            layers: distinct(switch.layers(start)),
            by_name: HashMap::new(),
            by_pattern: Vec::new(),
            other_settings: HashMap::new(),
            unusable: Vec::new(),
        };
        for position in 0..switches.layers.len() {
            let layer = &switches.layers[position];
            let text = match &layer.role {
                Role::Agents => None,
                Role::Inline(text) => Some(text.clone()),
                _ => read(&layer.path),
            };
            let Some(text) = text.filter(|text| !text.trim().is_empty()) else {
                continue;
            };
            match rules_in(switch, &layer.path, &text) {
                Ok(rules) => rules.into_iter().for_each(|it| switches.add(it, position)),
                Err(cause) => switches.unusable.push((position, cause)),
            }
        }
        switches
    }

    fn add(&mut self, rule: Rule, layer: usize) {
        match rule {
            Rule::Name { name, is_off } => {
                self.by_name.insert(name, Verdict { layer, is_off });
            }
            Rule::Other { name } => self.other_settings.entry(name).or_default().push(layer),
            Rule::Pattern { pattern, is_off } => {
                let verdict = Verdict { layer, is_off };
                match self.by_pattern.iter_mut().find(|it| it.0 == pattern) {
                    Some(earlier) => earlier.1 = verdict,
                    None => self.by_pattern.push((pattern, verdict)),
                }
            }
        }
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The settings files that were consulted.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let is_file = |layer: &&Layer| !matches!(layer.role, Role::Agents | Role::Inline(_));
        self.layers.iter().filter(is_file).map(|it| &*it.path)
    }

    /// The settings that the tool takes nothing from, each with the reason.
    pub fn unusable(&self) -> impl Iterator<Item = (&Path, &str)> {
        let layers = self.unusable.iter();
        layers.map(|(layer, cause)| (&*self.layers[*layer].path, cause.as_str()))
    }

    /// The layer that new rules go to.
    pub fn target(&self) -> Option<&Layer> {
        Some(&self.layers[self.target_position()?])
    }

    /// The files that set more than a switch for the agent called `name`.
    pub fn configuring(&self, name: &str) -> impl Iterator<Item = &Path> {
        let layers = self.other_settings.get(name).into_iter().flatten();
        layers.map(|&layer| &*self.layers[layer].path)
    }

    /// Whether `name` itself is switched off, by a rule that Rolecall may remove.
    pub fn has_rule_against(&self, name: &str) -> bool {
        let verdict = self.by_name.get(name);
        verdict.is_some_and(|it| it.is_off && self.layers[it.layer].role.is_editable())
    }

    /// The file that keeps the agent called `name` off, if any does. `headers` are its own files' switches.
    pub fn off_by<'a>(&'a self, name: &str, headers: &[HeaderSwitch<'a>]) -> Option<&'a Path> {
        if let Some((_, path)) = self.last_word(name, headers).filter(|(it, _)| it.is_off) {
            return Some(path);
        }
        let mut patterns = self.by_pattern.iter();
        let (_, verdict) = patterns.rfind(|(pattern, _)| names::wildcard(pattern, name))?;
        verdict.is_off.then(|| &*self.layers[verdict.layer].path)
    }

    /// The file that would keep that agent on in spite of a new rule.
    pub fn kept_on_by<'a>(&'a self, name: &str, headers: &[HeaderSwitch<'a>]) -> Option<&'a Path> {
        let (verdict, path) = self.last_word(name, headers)?;
        (!verdict.is_off && verdict.layer > self.target_position()?).then_some(path)
    }

    /// The last statement that names `name`, and the file that holds it.
    fn last_word<'a>(
        &'a self,
        name: &str,
        headers: &[HeaderSwitch<'a>],
    ) -> Option<(Verdict, &'a Path)> {
        let of_settings = self.by_name.get(name);
        let of_settings = of_settings.map(|&it| (it, &*self.layers[it.layer].path));
        let of_headers = headers.iter().filter_map(|&HeaderSwitch { path, is_off }| {
            let layer = self.position_of_agent(path)?;
            Some((Verdict { layer, is_off }, path))
        });
        of_headers.chain(of_settings).max_by_key(|it| it.0.layer)
    }

    fn target_position(&self) -> Option<usize> {
        let mut layers = self.layers.iter();
        layers.position(|layer| matches!(layer.role, Role::Target { .. }))
    }

    fn position_of_agent(&self, file: &Path) -> Option<usize> {
        // A configuration lies in the same folder, and is a layer of its own.
        let is_layer = self.layers.iter().any(|layer| layer.path == file);
        let holds_it = |layer: &Layer| layer.role == Role::Agents && file.starts_with(&layer.path);
        self.layers.iter().position(holds_it).filter(|_| !is_layer)
    }
}

/// The error says why the tool takes nothing from the file. It quotes none of it, since it may hold keys.
fn rules_in(switch: &dyn Switch, file: &Path, text: &str) -> Result<Vec<Rule>, String> {
    let settings = switch.syntax().read(text).map_err(|error| {
        let line = error.line_display();
        format!("line {line} is not valid JSON")
    })?;
    match switch.why_ignored(file, &settings) {
        Some(cause) => Err(cause),
        None => Ok(switch.rules(&settings)),
    }
}

/// A place can come up twice, as when the project is the home folder. Then its first role stays.
fn distinct(layers: Vec<Layer>) -> Vec<Layer> {
    let mut kept: Vec<Layer> = Vec::with_capacity(layers.len());
    for layer in layers {
        if kept.iter().all(|earlier| earlier.path != layer.path) {
            kept.push(layer);
        }
    }
    kept
}
