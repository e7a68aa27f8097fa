//! Why a conversion loses or rewrites something, in terms that many agents share.

use super::Effect;

crate::keywords! {
    /// Ordered as a person should read them, from the most serious.
    pub enum Cause {
        ToolLost = "tool-lost",
        NotEnforced = "not-enforced",
        IgnoredLimitKept = "ignored-limit-kept",
        ToolsListed = "tools-listed",
        MergeNarrows = "merge-narrows",
        GuardLost = "guard-lost",
        GrantLost = "grant-lost",
        SkillsLost = "skills-lost",
        ModelLost = "model-lost",
        BudgetLost = "budget-lost",
        EffortLost = "effort-lost",
        LinkBroken = "link-broken",
        VariableUnset = "variable-unset",
        DescriptionCut = "description-cut",
        TooLong = "too-long",
        ContractLost = "contract-lost",
        AsksFirst = "asks-first",
        BudgetAdded = "budget-added",
        ApprovalMapped = "approval-mapped",
        ReadingAdded = "reading-added",
        ModelResolved = "model-resolved",
        EffortChanged = "effort-changed",
        LimitsStated = "limits-stated",
        InstructionsChanged = "instructions-changed",
        LinkRewritten = "link-rewritten",
        DescriptionChanged = "description-changed",
        DescriptionAdded = "description-added",
        NameChanged = "name-changed",
        ToolsChosen = "tools-chosen",
        UneditedKept = "unedited-kept",
        KeyDropped = "key-dropped",
    }
}

impl Cause {
    /// A clause that is true of every agent with this cause. A fate's `subjects` can follow it.
    pub const fn summary(self) -> &'static str {
        match self {
            Self::ToolLost => "tools are left out",
            Self::NotEnforced => "limits cannot be enforced",
            Self::IgnoredLimitKept => "limits that the agent's own tool ignores are applied",
            Self::ToolsListed => "only the tools that the limits clearly leave are allowed",
            Self::MergeNarrows => "other settings of the tool take tools away",
            Self::GuardLost => "limits on where or by whom it is used are lost",
            Self::GrantLost => "settings that add permissions are left out",
            Self::SkillsLost => "skills are not preloaded or not allowed",
            Self::ModelLost => "the model is lost, so the session's own is used",
            Self::BudgetLost => "limits on turns or time are lost",
            Self::EffortLost => "the reasoning effort is lost",
            Self::LinkBroken => "relative links no longer lead to their files",
            Self::VariableUnset => "the instructions use variables that only a plugin has",
            Self::DescriptionCut => "the description ends at a `#`, which YAML takes for a comment",
            Self::TooLong => "the instructions are over the tool's size limit",
            Self::ContractLost => "settings for Rolecall's workflows are left out",
            Self::AsksFirst => "tools that do more than read ask before each call",
            Self::BudgetAdded => "the tool's default limits on turns and time apply",
            Self::ApprovalMapped => "a sandbox or permission mode becomes asking for approval",
            Self::ReadingAdded => "reading files is allowed, since editing needs it",
            Self::ModelResolved => "a model alias becomes the newest model of that family",
            Self::EffortChanged => "the reasoning effort becomes the nearest level there is",
            Self::LimitsStated => "limits that cannot be enforced are stated in the instructions",
            Self::InstructionsChanged => "text that the tool would misread is rewritten",
            Self::LinkRewritten => "relative links are rewritten to lead to the same files",
            Self::DescriptionChanged => "the description is changed to fit",
            Self::DescriptionAdded => "a description is made from the instructions",
            Self::NameChanged => "the name is changed to a valid one",
            Self::ToolsChosen => "the tools are those that you chose",
            Self::UneditedKept => "what was not edited in the copy stays as it was",
            Self::KeyDropped => "keys with no equivalent are left out",
        }
    }

    pub const fn effect(self) -> Option<Effect> {
        use Cause::*;

        match self {
            ToolLost | IgnoredLimitKept | ToolsListed | MergeNarrows | GrantLost | SkillsLost
            | AsksFirst | BudgetAdded => Some(Effect::Narrowed),
            NotEnforced | GuardLost | BudgetLost => Some(Effect::Loosened),
            KeyDropped => None,
            _ => Some(Effect::Altered),
        }
    }
}
