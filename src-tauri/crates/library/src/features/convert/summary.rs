//! What a conversion of many agents loses and holds back, as a few sentences: one for each cause.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use rolecall_formats::convert::{Cause, FieldFate};
use rolecall_formats::format::Tool;
use rolecall_formats::message;
use rolecall_formats::message::{Message, RequestOption};
use serde::Serialize;
use ts_rs::TS;

use super::export::{ExportItem, ExportStatus, Hold};
use super::plan::{ImportPlan, PlanStatus};

/// How many causes of loss get a sentence each. The lesser ones share one.
const MOST_LOSSES: usize = 5;
/// The same for the reasons that no option settles.
const MOST_OTHER_HOLDS: usize = 3;
/// How many agents, files or tool names a sentence spells out.
const MOST_NAMED: usize = 3;

/// Where only some gains are spelt out, these are among them.
const GRAVEST_GAINS: [&str; 4] = ["every tool", "bash", "edit", "write"];

/// Losses first, from the most serious. What needs a decision is last, where it stays on the screen.
#[derive(Debug, Clone, Default, Serialize, TS)]
pub struct Summary(pub Vec<Remark>);

#[derive(Debug, Clone, Serialize, TS)]
pub struct Remark {
    pub kind: RemarkKind,
    pub text: Message,
}

rolecall_formats::keywords! {
    pub enum RemarkKind {
        /// Something is lost or rewritten.
        Changed = "changed",
        Conflict = "conflict",
        Blocked = "blocked",
    }
}

/// Whose copies they are, which decides the advice for one that was edited.
#[derive(Clone, Copy)]
pub enum Advice {
    ForExport,
    ForSync,
}

/// Whether the command has `--model-map`, and so may advise it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ModelChoice {
    Offered,
    NotOffered,
}

/// The agents that share a cause.
#[derive(Default)]
struct Group<'a> {
    agents: BTreeSet<&'a str>,
    targets: BTreeSet<Tool>,
    /// Each with how often it comes up.
    subjects: HashMap<&'a str, usize>,
}

/// An agent that is held back for a reason of its own.
struct OtherHold<'a> {
    kind: RemarkKind,
    name: &'a str,
    reason: &'a Message,
}

impl Summary {
    /// Paths are given from `root`.
    pub fn of_exports(items: &[ExportItem], root: &Path, advice: Advice) -> Self {
        let mut losses = BTreeMap::new();
        for item in items.iter().filter(|it| it.status == ExportStatus::Written) {
            add_losses(&mut losses, &item.name, Some(item.target), &item.fields);
        }
        let held = |hold| items.iter().filter(move |it| it.hold == Some(hold));
        let other = |item| other_export_hold(item);

        let mut remarks = loss_remarks(losses, ModelChoice::Offered);
        remarks.extend(stale_copy_remark(items, root));
        remarks.extend(other_hold_remarks(held(Hold::Other).filter_map(other)));
        remarks.extend(foreign_file_remark(&paths(held(Hold::NotACopy), root)));
        remarks.extend(edited_remark(&paths(held(Hold::Edited), root), advice));
        remarks.extend(wider_remark(held(Hold::Wider)));
        Self(remarks)
    }

    /// Of the losses alone. Each conversion is an agent's name, its target, and the fates of its fields.
    pub fn of_losses<'a>(
        conversions: impl Iterator<Item = (&'a str, Tool, &'a [FieldFate])>,
        model_choice: ModelChoice,
    ) -> Self {
        let mut losses = BTreeMap::new();
        for (name, target, fields) in conversions {
            add_losses(&mut losses, name, Some(target), fields);
        }
        Self(loss_remarks(losses, model_choice))
    }

    /// Of imports or refreshes.
    pub fn of_plans(plans: &[ImportPlan]) -> Self {
        let mut losses = BTreeMap::new();
        for plan in plans.iter().filter(|it| it.status == PlanStatus::Ready) {
            add_losses(&mut losses, &plan.name, None, &plan.fields);
        }
        let mut remarks = loss_remarks(losses, ModelChoice::NotOffered);
        remarks.extend(other_hold_remarks(plans.iter().filter_map(import_hold)));
        Self(remarks)
    }
}

impl<'a> Group<'a> {
    fn add(&mut self, agent: &'a str, target: Option<Tool>, subjects: &'a [String]) {
        self.agents.insert(agent);
        self.targets.extend(target);
        for subject in subjects {
            *self.subjects.entry(subject).or_default() += 1;
        }
    }

    /// The commonest first.
    fn subjects(&self) -> Vec<&'a str> {
        let mut subjects: Vec<_> = self.subjects.keys().copied().collect();
        subjects.sort_by_key(|it| (std::cmp::Reverse(self.subjects[it]), *it));
        subjects
    }

    /// Their names if they are few, else their number.
    fn who(&self) -> String {
        match Vec::from_iter(self.agents.iter().copied()) {
            few if few.len() <= MOST_NAMED => abbreviated(&few),
            many => format!("{} agents", many.len()),
        }
    }

    fn tools(&self) -> String {
        tool_titles(self.targets.iter().copied())
    }
}

/// The tools' titles as a list in a sentence: "A, B and C".
pub fn tool_titles(tools: impl Iterator<Item = Tool>) -> String {
    joined(&tools.map(Tool::title).collect::<Vec<_>>())
}

/// "a, b, c and 9 more".
pub fn abbreviated(items: &[&str]) -> String {
    match items.split_at_checked(MOST_NAMED) {
        Some((named, rest @ [_, _, ..])) => format!("{} and {} more", named.join(", "), rest.len()),
        _ => joined(items),
    }
}

fn joined(items: &[&str]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

fn add_losses<'a>(
    losses: &mut BTreeMap<Cause, Group<'a>>,
    agent: &'a str,
    target: Option<Tool>,
    fields: &'a [FieldFate],
) {
    for fate in fields {
        // The sentence on limits that cannot be enforced says that they are stated.
        if let Some(cause) = fate.cause.filter(|it| *it != Cause::LimitsStated) {
            let group = losses.entry(cause).or_default();
            group.add(agent, target, &fate.subjects);
        }
    }
}

fn loss_remarks(losses: BTreeMap<Cause, Group<'_>>, model_choice: ModelChoice) -> Vec<Remark> {
    let mut losses = Vec::from_iter(losses);
    // A lost model has a remedy, so it never goes among the lesser causes.
    losses.sort_by_key(|(cause, _)| {
        !matches!(
            cause,
            Cause::ToolLost | Cause::NotEnforced | Cause::ModelLost
        )
    });
    let spelt_out = if losses.len() > MOST_LOSSES + 1 {
        MOST_LOSSES
    } else {
        losses.len()
    };
    let (major, minor) = losses.split_at(spelt_out);
    let mut texts: Vec<_> = major
        .iter()
        .map(|(cause, group)| loss_text(*cause, group, model_choice))
        .collect();
    if !minor.is_empty() {
        let clause = |(cause, group): &(Cause, Group<'_>)| {
            format!("{} ({})", cause.summary(), group.agents.len())
        };
        let clauses: Vec<_> = minor.iter().map(clause).collect();
        texts.push(format!("Also, by number of agents: {}.", clauses.join("; ")).into());
    }
    let kind = RemarkKind::Changed;
    texts
        .into_iter()
        .map(|text| Remark { kind, text })
        .collect()
}

fn loss_text(cause: Cause, group: &Group<'_>, model_choice: ModelChoice) -> Message {
    let place = match group.targets.len() {
        0 => String::new(),
        1..=MOST_NAMED => format!(" in {}", group.tools()),
        count => format!(" in {count} tools"),
    };
    let mut subjects = group.subjects();
    if cause == Cause::ModelResolved && group.targets.len() > 1 {
        // Each tool spells the model in its own way, so only the aliases are named.
        subjects = subjects
            .iter()
            .filter_map(|it| it.split(' ').next())
            .collect();
        subjects.sort_unstable();
        subjects.dedup();
    }
    let examples = if subjects.is_empty() {
        String::new()
    } else {
        format!(" ({})", abbreviated(&subjects))
    };
    let text = format!("For {}{place}, {}{examples}.", group.who(), cause.summary());
    match (cause, subjects.first(), group.targets.first()) {
        (Cause::ModelLost, Some(_), Some(_)) if model_choice == ModelChoice::Offered => {
            let form = Message::either(" FROM=TOOL:MODEL", "");
            message![text, " ", RequestOption::ModelMap, form, " chooses one."]
        }
        (Cause::NotEnforced, ..) => message![
            text,
            " Where possible, the instructions ask the model to keep to them."
        ],
        _ => text.into(),
    }
}

/// Tools that hold back the same agents share a clause, and the clause with the most agents comes first.
fn wider_remark<'a>(items: impl Iterator<Item = &'a ExportItem>) -> Option<Remark> {
    let (mut all, mut by_tool) = (Group::default(), BTreeMap::<_, BTreeSet<_>>::new());
    for item in items {
        all.add(&item.name, None, &item.gains);
        by_tool
            .entry(item.target)
            .or_default()
            .insert(item.name.as_str());
    }
    let mut groups = Vec::<Group<'_>>::new();
    for (tool, agents) in by_tool {
        match groups.iter_mut().find(|group| group.agents == agents) {
            Some(group) => _ = group.targets.insert(tool),
            None => groups.push(Group {
                agents,
                targets: [tool].into(),
                ..Group::default()
            }),
        }
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.agents.len()));
    let (first, others) = groups.split_first()?;
    let mut cause = format!(
        "{} cannot enforce the limits of {}",
        first.tools(),
        first.who()
    );
    for group in others {
        cause += &format!(", nor {} those of {}", group.tools(), group.who());
    }
    let mut gains = all.subjects();
    gains.sort_by_key(|gain| !GRAVEST_GAINS.contains(gain));
    cause += &match all.agents.len() {
        1 => format!(". It would gain {}", joined(&gains)),
        _ => format!(". They would gain {}", abbreviated(&gains)),
    };
    Some(Remark {
        kind: RemarkKind::Blocked,
        text: message![
            cause,
            ". To accept that, ",
            Message::either("add ", "tick "),
            RequestOption::AllowWider,
            "."
        ],
    })
}

fn edited_remark(paths: &[&str], advice: Advice) -> Option<Remark> {
    let (verb, edits) = match paths {
        [] => return None,
        [_] => ("was", "the edit"),
        _ => ("were", "the edits"),
    };
    let keep = match advice {
        Advice::ForSync => message![
            RequestOption::TakeBack,
            format!(" moves {edits} into the source, and ")
        ],
        Advice::ForExport => Message::default(),
    };
    let cause = format!("{} {verb} edited by hand. ", abbreviated(paths));
    Some(Remark {
        kind: RemarkKind::Conflict,
        text: message![
            cause,
            keep,
            RequestOption::Replace,
            format!(" overwrites {edits}, which history keeps.")
        ],
    })
}

fn foreign_file_remark(paths: &[&str]) -> Option<Remark> {
    let them = match paths {
        [] => return None,
        [_] => "it",
        _ => "them",
    };
    let cause = format!("Rolecall did not write {}. ", abbreviated(paths));
    Some(Remark {
        kind: RemarkKind::Conflict,
        text: message![
            cause,
            RequestOption::Replace,
            format!(" overwrites {them}, and history keeps {them}.")
        ],
    })
}

fn stale_copy_remark(items: &[ExportItem], root: &Path) -> Option<Remark> {
    let stale = items.iter().filter(|it| it.stale_copy.is_some());
    let fates: BTreeSet<_> = stale
        .clone()
        .filter_map(|it| Some(it.stale_copy?.as_str()))
        .collect();
    let paths = paths(stale, root);
    let (copies, agents) = match paths[..] {
        [] => return None,
        [_] => ("copy is", "its agent"),
        _ => ("copies are", "their agents"),
    };
    let fate = Vec::from_iter(fates).join(" or ");
    let text = format!(
        "The earlier {copies} {fate}, since {agents} may now do less: {}.",
        abbreviated(&paths)
    );
    Some(Remark {
        kind: RemarkKind::Changed,
        text: text.into(),
    })
}

/// Reasons differ in the paths and names that they hold, but those of one kind end in the same advice.
fn other_hold_remarks<'a>(holds: impl Iterator<Item = OtherHold<'a>>) -> Vec<Remark> {
    let mut groups = BTreeMap::<_, (OtherHold<'_>, BTreeSet<&str>)>::new();
    for hold in holds {
        let (name, advice) = (hold.name, hold.reason.as_str().rsplit(": ").next());
        let entry = groups.entry((hold.kind, advice));
        entry.or_insert((hold, BTreeSet::new())).1.insert(name);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by_key(|(_, names)| std::cmp::Reverse(names.len()));
    let rest = groups.split_off(groups.len().min(MOST_OTHER_HOLDS));

    let remark = |(first, names): (OtherHold<'_>, BTreeSet<&str>)| {
        let others = Vec::from_iter(names.into_iter().filter(|name| *name != first.name));
        let likewise = if others.is_empty() {
            String::new()
        } else {
            format!(" Likewise {}.", abbreviated(&others))
        };
        Remark {
            kind: first.kind,
            text: message![first.name, ": ", first.reason, ".", likewise],
        }
    };
    let mut remarks: Vec<_> = groups.into_iter().map(remark).collect();
    if let Some(kind) = rest.iter().map(|(first, _)| first.kind).max() {
        let names: BTreeSet<_> = rest.iter().flat_map(|(_, names)| names).copied().collect();
        let text = format!(
            "For other reasons: {}.",
            abbreviated(&Vec::from_iter(names))
        );
        remarks.push(Remark {
            kind,
            text: text.into(),
        });
    }
    remarks
}

fn other_export_hold(item: &ExportItem) -> Option<OtherHold<'_>> {
    let kind = match item.status {
        ExportStatus::Conflict => RemarkKind::Conflict,
        _ => RemarkKind::Blocked,
    };
    Some(OtherHold {
        kind,
        name: &item.name,
        reason: item.detail.as_ref()?,
    })
}

fn import_hold(plan: &ImportPlan) -> Option<OtherHold<'_>> {
    let kind = match plan.status {
        PlanStatus::Conflict => RemarkKind::Conflict,
        PlanStatus::Blocked => RemarkKind::Blocked,
        PlanStatus::Ready | PlanStatus::UpToDate => return None,
    };
    Some(OtherHold {
        kind,
        name: &plan.name,
        reason: plan.diagnostics.first()?,
    })
}

fn paths<'a>(items: impl Iterator<Item = &'a ExportItem>, root: &Path) -> Vec<&'a str> {
    let short = |item: &'a ExportItem| {
        let below = Path::new(&item.destination_path).strip_prefix(root).ok();
        below
            .and_then(Path::to_str)
            .unwrap_or(&item.destination_path)
    };
    items.map(short).collect()
}
