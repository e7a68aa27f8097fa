//! Gives each agent of an import a name of its own, or blocks it. A name is never guessed unasked.

use std::collections::{HashMap, HashSet};

use rolecall_formats::message::{Message, RequestOption};
use rolecall_formats::{foreign, message, name};

use super::destination::Installed;
use super::gather::Found;
use super::{Document, ImportRequest};

pub(super) fn assign(found: &mut [Found], request: &ImportRequest, installed: &Installed<'_>) {
    if let Some(chosen) = &request.name {
        found
            .iter_mut()
            .for_each(|found| found.rename(chosen, &message!["chosen with ", RequestOption::Name]));
    } else if request.rename_clashes {
        rename_clashes(found, request.replace, installed);
    } else {
        block_clashes(found);
    }
}

fn block_clashes(found: &mut [Found]) {
    /// Keeps the message short when a whole folder was copied from one template.
    const MAX_NAMED: usize = 5;

    let mut claims = HashMap::<String, Vec<String>>::new();
    for found in found.iter() {
        if let Some(name) = found.name() {
            claims
                .entry(name.to_owned())
                .or_default()
                .push(found.document.source_path.clone());
        }
    }
    for Found { document, .. } in found {
        let Ok(draft) = &mut document.draft else {
            continue;
        };
        let name = &draft.definition.name;
        let problem = match claims.get(name).map(Vec::as_slice) {
            _ if name.is_empty() => {
                format!("no valid name can be made from `{}`", document.display_name)
            }
            Some(sources @ [_, _, ..]) => {
                format!(
                    "{} files have this name ({})",
                    sources.len(),
                    sources[..sources.len().min(MAX_NAMED)].join(", ")
                )
            }
            _ => continue,
        };
        draft.blockers.push(message![
            problem,
            ": use ",
            RequestOption::Name,
            " or ",
            RequestOption::RenameClashes
        ]);
    }
}

fn rename_clashes(found: &mut [Found], replace: bool, installed: &Installed<'_>) {
    let claimed: HashSet<String> = found
        .iter()
        .filter_map(|found| found.name().map(str::to_owned))
        .collect();
    let mut given = HashSet::new();
    let mut next_number = HashMap::<String, usize>::new();
    for found in found {
        let Some(own) = found.name().map(str::to_owned) else {
            continue;
        };
        let base = if own.is_empty() {
            fallback(&found.document)
        } else {
            own.clone()
        };
        let is_free = |name: &String| {
            // Importing again must find the earlier copy, not make another beside it.
            let Document {
                source_path,
                source_name,
                ..
            } = &found.document;
            let is_available = installed.holder(name).is_none_or(|row| {
                let is_earlier_copy = installed.is_from(row, source_path, source_name.as_deref());
                row.name == *name && (is_earlier_copy || (replace && *name == own))
            });
            is_available && !given.contains(name) && (*name == own || !claimed.contains(name))
        };
        let numbers = next_number.entry(base.clone()).or_insert(2);
        let name = std::iter::once(base.clone())
            .chain((*numbers..).map(|number| numbered(&base, number)))
            .find(is_free);
        let name = name.expect("the numbers never end");
        while given.contains(&numbered(&base, *numbers)) {
            *numbers += 1;
        }
        if name != own {
            found.rename(&name, &message!["chosen by ", RequestOption::RenameClashes]);
        }
        given.insert(name);
    }
}

fn fallback(document: &Document) -> String {
    let from_file = document
        .source_name
        .is_none()
        .then(|| name::derive(foreign::file_stem(&document.source_path)));
    from_file.flatten().unwrap_or_else(|| "agent".to_owned())
}

fn numbered(base: &str, number: usize) -> String {
    let suffix = format!("-{number}");
    format!(
        "{}{suffix}",
        &base[..base.len().min(name::MAX_LENGTH - suffix.len())]
    )
}

impl Found {
    /// Empty when its source gives no portable one, and `None` when it cannot be imported under any.
    fn name(&self) -> Option<&str> {
        let draft = self
            .document
            .draft
            .as_ref()
            .ok()
            .filter(|draft| draft.blockers.is_empty())?;
        Some(&draft.definition.name)
    }

    fn rename(&mut self, name: &str, why: &Message) {
        if let Ok(draft) = &mut self.document.draft {
            draft.rename(name, why);
            self.choices.name = Some(name.to_owned());
        }
    }
}
