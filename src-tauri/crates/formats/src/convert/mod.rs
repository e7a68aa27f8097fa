//! Conversion of an agent from one format to another, which never adds authority unsaid.
//!
//! [`import`] narrows whatever it cannot say exactly. [`export`] does too, and where a target leaves it no
//! way to, lists what the agent would gain. Both account for every field.

mod authority;
mod cause;
pub mod copy;
mod description;
pub mod export;
pub(crate) mod gain;
pub mod import;
mod links;
pub mod models;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

pub use authority::{Authority, Commands};
pub use cause::Cause;
pub use gain::gains;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::message::Message;

/// What became of one field.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct FieldFate {
    /// A key of the source, or `$body`, `$filename`, `$default` or `agents.NAME`.
    #[ts(type = "string")]
    pub source_field: Cow<'static, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_field: Option<&'static str>,
    pub disposition: Disposition,
    pub detail: Message,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<Effect>,
    /// Set for every loss and rewrite, so that those of many agents can be grouped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// The tools, models, keys or links that the cause concerns.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>")]
    pub subjects: Vec<String>,
    /// Only of fields that cannot hold a secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_value: Option<Box<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mapped_value: Option<Box<Value>>,
}

crate::keywords! {
    pub enum Disposition {
        Mapped = "mapped",
        Defaulted = "defaulted",
        Dropped = "dropped",
        /// It blocks the conversion until the user decides.
        Incompatible = "incompatible",
        UserChoice = "user-choice",
    }
}

crate::keywords! {
    /// Why a field's fate deserves a look.
    pub enum Effect {
        /// The agent can do less than before.
        Narrowed = "narrowed",
        /// A limit is lost, such as a budget.
        Loosened = "loosened",
        /// Its wording or a default differs.
        Altered = "altered",
    }
}

type Text = Cow<'static, str>;

impl FieldFate {
    pub fn new(
        source_field: impl Into<Text>,
        disposition: Disposition,
        detail: impl Into<Message>,
    ) -> Self {
        Self {
            source_field: source_field.into(),
            target_field: None,
            disposition,
            detail: detail.into(),
            effect: None,
            cause: None,
            subjects: Vec::new(),
            source_value: None,
            mapped_value: None,
        }
    }

    pub(crate) fn mapped(
        source_field: impl Into<Text>,
        target_field: &'static str,
        detail: impl Into<Message>,
    ) -> Self {
        Self::new(source_field, Disposition::Mapped, detail).to(target_field)
    }

    pub(crate) fn kept(source_field: impl Into<Text>, target_field: &'static str) -> Self {
        Self::mapped(source_field, target_field, "kept")
    }

    pub(crate) fn dropped(source_field: impl Into<Text>, detail: impl Into<Message>) -> Self {
        Self::new(source_field, Disposition::Dropped, detail)
    }

    pub(crate) fn to(self, target_field: &'static str) -> Self {
        Self {
            target_field: Some(target_field),
            ..self
        }
    }

    pub(crate) fn because(self, cause: Cause) -> Self {
        Self {
            cause: Some(cause),
            effect: cause.effect(),
            ..self
        }
    }

    pub(crate) fn about(self, subjects: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            subjects: subjects.into_iter().map(Into::into).collect(),
            ..self
        }
    }

    pub(crate) fn saying(self, detail: impl Into<Message>) -> Self {
        Self {
            detail: detail.into(),
            ..self
        }
    }

    /// Of a model that was written as `alias`.
    fn resolved_alias(self, alias: &str, model: &str) -> Self {
        self.saying(format!("{alias} became {model}, the newest of that family"))
            .was(alias)
            .because(Cause::ModelResolved)
            .about([format!("{alias} → {model}")])
    }

    fn default_description(description: &str) -> Self {
        Self::new(
            "$default",
            Disposition::Defaulted,
            "the source has no description",
        )
        .to("description")
        .now(description)
        .because(Cause::DescriptionAdded)
    }

    pub(crate) fn was(self, value: impl Into<Value>) -> Self {
        Self {
            source_value: Some(Box::new(value.into())),
            ..self
        }
    }

    pub(crate) fn now(self, value: impl Into<Value>) -> Self {
        Self {
            mapped_value: Some(Box::new(value.into())),
            ..self
        }
    }
}
