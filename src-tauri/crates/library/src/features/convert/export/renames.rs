//! Recognises an agent that was renamed, so that its old copy goes and what was accepted for it still holds.

use std::collections::HashMap;

use rolecall_formats::agent::Agent;
use rolecall_formats::convert::export::target_name;
use rolecall_formats::foreign;
use rolecall_formats::format::Tool;
use xxhash_rust::xxh3::xxh3_64;

use super::coverage::Purpose;
use super::prune::LeftoverCopy;
use crate::sources::copies::Exported;
use crate::store::disk::read_text;

/// The copies of agents that are gone, which an agent with no copy yet may turn out to succeed.
#[derive(Default)]
pub(super) struct Predecessors<'a> {
    /// By a digest of the description, and one of the instructions. A rename seldom changes both.
    by_prose: HashMap<(Tool, u64), Predecessor<'a>>,
    /// When Rolecall made the rename itself, there is nothing to guess.
    known: HashMap<Tool, Predecessor<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Predecessor<'a> {
    /// What the target calls it.
    pub name: &'a str,
    pub record: &'a Exported,
}

impl<'a> Predecessors<'a> {
    pub fn among(leftovers: &[LeftoverCopy<'a>], purpose: Purpose<'_>) -> Self {
        let mut found = Self::default();
        for copy in leftovers.iter().filter(|copy| copy.is_gone) {
            let (tool, name, record) = (copy.target.tool, copy.name, copy.record);
            let predecessor = Predecessor { name, record };
            if let Purpose::Rename(old) = purpose {
                if target_name(&old.name, tool).as_deref() == Some(name) {
                    found.known.insert(tool, predecessor);
                }
            } else if let Ok(text) = read_text(&copy.target.path(name)) {
                let keys = prose_digests(tool, &text).into_iter();
                found
                    .by_prose
                    .extend(keys.map(|key| ((tool, key), predecessor)));
            }
        }
        found
    }

    /// The copy that `text`, a new one for `tool`, takes the place of.
    pub fn of(&self, tool: Tool, text: &str) -> Option<Predecessor<'a>> {
        if self.by_prose.is_empty() {
            return self.known.get(&tool).copied();
        }
        let mut keys = prose_digests(tool, text).into_iter();
        keys.find_map(|key| self.by_prose.get(&(tool, key)).copied())
    }
}

fn prose_digests(tool: Tool, text: &str) -> Vec<u64> {
    let text = rolecall_formats::source::normalize_newlines(text);
    let Some(Ok(parsed)) = foreign::read(tool, "copy", &text).pop() else {
        return Vec::new();
    };
    let agent = Agent::from(parsed);
    let prose = [agent.instructions, agent.description]
        .into_iter()
        .flatten();
    prose.map(|it| xxh3_64(it.value.as_bytes())).collect()
}
