//! The description and the instructions of an imported agent.

use super::Draft;
use crate::agent::{Agent, Keyed, Setting};
use crate::convert::{Cause, FieldFate, description};
use crate::definition::MAX_DESCRIPTION_LENGTH;
use crate::source;

impl Draft {
    pub(super) fn take_instructions(&mut self, agent: &Agent) {
        let Some(Keyed { key, value }) = &agent.instructions else {
            if !agent.settings.iter().any(|it| it.value == Setting::Remote) {
                self.blockers.push("it has no instructions".into());
            }
            return;
        };
        self.definition.instructions = source::normalize_newlines(value).into_owned();
        self.fields
            .push(if key != "$body" && value.contains("{env:") {
                FieldFate::mapped(key.clone(), "instructions", "{env:…} is left as written")
                    .because(Cause::InstructionsChanged)
            } else {
                FieldFate::kept(key.clone(), "instructions")
            });
    }

    pub(super) fn take_description(&mut self, agent: &Agent) {
        let Some(Keyed { key, value }) = &agent.description else {
            self.definition.description = description::from_instructions(agent);
            return self
                .fields
                .push(FieldFate::default_description(&self.definition.description));
        };
        self.definition.description = description::shorten(value, MAX_DESCRIPTION_LENGTH);
        self.fields.push(if self.definition.description == *value {
            FieldFate::kept(key.clone(), "description")
        } else {
            let detail = format!("cut at a sentence, to fit {MAX_DESCRIPTION_LENGTH} characters");
            FieldFate::mapped(key.clone(), "description", detail).because(Cause::DescriptionChanged)
        });
    }
}
