//! Spells a model that a person typed as one format needs it.

use super::Refusal;
use crate::convert::models::{Choice, Models};
use crate::format::{Format, Tool};
use crate::keyword;

const INHERIT: &str = "inherit";

/// `None` when the file is to name no model.
pub(super) fn spell(
    typed: &str,
    tool: Option<Tool>,
    models: &Models,
) -> Result<Option<String>, Refusal> {
    let is_qualified = typed.contains('/');
    if typed == INHERIT {
        let has_word = tool.is_some_and(|tool| tool.adapter().is_own_model(INHERIT));
        return Ok(has_word.then(|| INHERIT.to_owned()));
    }
    let known = models.resolve(typed).map(name_of);
    let Some(tool) = tool else {
        let resolved = known.filter(|_| !is_qualified);
        return Ok(Some(resolved.unwrap_or(typed).to_owned()));
    };
    let id = is_qualified.then_some(typed);
    let chosen = models
        .choose(Format::Openwaggle, typed, id, tool)
        .map(name_of);
    let needs_provider = tool.profile().vocabulary.models.is_qualified();
    let takes_any = tool.profile().vocabulary.models.providers().is_empty();
    let aliases = tool
        .profile()
        .vocabulary
        .aliases
        .iter()
        .map(|(alias, _)| *alias);
    let is_unknown_word =
        chosen.is_none() && known.is_none() && !typed.contains(|c: char| c.is_ascii_digit());
    if let Some(meant) = keyword::nearest(typed, aliases).filter(|_| is_unknown_word) {
        let message = format!(
            "{} has no model `{typed}`: did you mean `{meant}`?",
            tool.title()
        );
        return Err(Refusal::Unsupported(message));
    }
    let spelled = match chosen {
        // A date or an option follows, which the catalog's name lacks.
        Some(chosen) if typed.starts_with(chosen) => typed,
        Some(chosen) => chosen,
        None if tool.adapter().is_own_model(typed) => typed,
        None if needs_provider => {
            let message = format!("{} names a model as PROVIDER/MODEL", tool.title());
            return Err(Refusal::Unsupported(message));
        }
        // The catalog cannot know every model, but it knows some to be another maker's.
        None if !is_qualified && known.is_none_or(|it| takes_any && it.ends_with(typed)) => typed,
        None => {
            let message = format!("{} has no model for `{typed}`", tool.title());
            return Err(Refusal::Unsupported(message));
        }
    };
    Ok(Some(spelled.to_owned()))
}

fn name_of(choice: Choice<'_>) -> &str {
    let (Choice::Same(name) | Choice::Newest(name)) = choice;
    name
}
