//! What one text of an agent says about its authority and its risks, so that two texts can be compared.

use rolecall_formats::agent::Agent;
use rolecall_formats::convert::import::Draft;
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::foreign::{self, ParsedAgent, RECOVERED_YAML, names};
use rolecall_formats::format::Format;
use rolecall_formats::risk::Risk;
use rolecall_formats::source::{self, Position};
use rolecall_formats::summary::Summary;
use rolecall_formats::{convert, native};

pub(super) struct Reading {
    pub summary: Summary,
    /// `None` if the text does not parse.
    pub agent: Option<Agent>,
    /// Each with the text that causes it, so that a changed hook counts as a new one.
    risks: Vec<(Risk, String)>,
}

impl Reading {
    /// `file_name` gives an agent its name in some formats.
    pub fn new(format: Format, file_name: &str, text: &str) -> Self {
        let Some(tool) = format.tool() else {
            let reading = native::read(format, foreign::file_stem(file_name), text);
            let agent = reading.definition.as_ref().map(Agent::from);
            return Self::of(reading.into_summary(), agent, None, text);
        };
        let parsed = foreign::read(tool, file_name, text)
            .into_iter()
            .next()
            .and_then(Result::ok);
        let summary = foreign::summarize(tool, file_name, text)
            .into_iter()
            .next()
            .unwrap_or_else(|| {
                let problem = Diagnostic::new(&foreign::NOT_A_MAPPING, "the file holds no agent");
                Summary::unreadable(format, foreign::file_stem(file_name), problem)
            });
        Self::of(
            summary,
            parsed.clone().map(Agent::from),
            parsed.as_ref(),
            text,
        )
    }

    fn of(
        summary: Summary,
        agent: Option<Agent>,
        parsed: Option<&ParsedAgent<'_>>,
        text: &str,
    ) -> Self {
        let risk = |found: &Diagnostic| Some((Risk::of(found)?, evidence(found, parsed, text)));
        Self {
            risks: summary.diagnostics.iter().filter_map(risk).collect(),
            summary,
            agent,
        }
    }

    /// Why the text is no agent at all. A risk is a matter of consent instead.
    pub fn error(&self) -> Option<&Diagnostic> {
        let mut diagnostics = self.summary.diagnostics.iter();
        diagnostics.find(|found| found.is_error() && Risk::of(found).is_none())
    }

    /// Why its own tool would not load it as it is.
    pub fn refusal(&self) -> Option<&Diagnostic> {
        self.error()
            .or_else(|| foreign::refusal(self.summary.format.tool()?, &self.summary.diagnostics))
    }

    /// Whatever is wrong with a merged text that was not wrong with the `local` one, such as a repeated key.
    pub fn fault_beyond(&self, local: &Self) -> Option<&Diagnostic> {
        let had_repairs = local.repairs().count();
        let refusal = self.refusal().filter(|_| local.refusal().is_none());
        self.error()
            .or(refusal)
            .or_else(|| self.repairs().nth(had_repairs))
    }

    fn repairs(&self) -> impl Iterator<Item = &Diagnostic> {
        self.summary
            .diagnostics
            .iter()
            .filter(|found| found.code == RECOVERED_YAML.id)
    }

    /// The risks that `before` does not have in the same form.
    pub fn risks_beyond(&self, before: Option<&Self>) -> Vec<Risk> {
        let is_new =
            |risk: &&(Risk, String)| before.is_none_or(|before| !before.risks.contains(risk));
        self.risks
            .iter()
            .filter(is_new)
            .map(|(risk, _)| *risk)
            .collect()
    }

    /// What this agent may do that `before` may not, in words.
    pub fn gains_over(&self, before: &Self) -> Vec<String> {
        let (Some(old), Some(new)) = (&before.agent, &self.agent) else {
            return Vec::new();
        };
        let (old, mut new) = (
            Draft::from_agent(old).definition,
            Draft::from_agent(new).definition,
        );
        // The tool's own names also cover the tools that Rolecall has no name for.
        let mut gains = self.tools_beyond(before);
        if !gains.is_empty() {
            new.tools.clone_from(&old.tools);
        }
        gains.extend(convert::gains(&old, &new));
        if gains.is_empty() && self.summary.access > before.summary.access {
            gains.push(format!("{} access", self.summary.access));
        }
        gains
    }

    fn tools_beyond(&self, before: &Self) -> Vec<String> {
        let (Some(old), Some(new)) = (&before.summary.tools, &self.summary.tools) else {
            return Vec::new();
        };
        let was_listed = |tool: &str| {
            old.iter()
                .any(|it| it == tool || it == names::without_pattern(tool).0)
        };
        new.iter()
            .filter(|tool| !was_listed(tool))
            .cloned()
            .collect()
    }
}

/// The value of the field that `found` points into, or else its line.
fn evidence(found: &Diagnostic, parsed: Option<&ParsedAgent<'_>>, text: &str) -> String {
    let position = Position {
        line: found.line,
        column: found.column,
    };
    let offset = position.offset_in(text);
    let fields = parsed.map_or(&[][..], |agent| &agent.fields);
    let value = match fields.iter().find(|field| field.span.contains(&offset)) {
        Some(field) => field.value.to_string(),
        None => source::lines(text)
            .find(|line| line.next > offset)
            .map_or("", |line| line.text)
            .to_owned(),
    };
    format!("{} {value}", found.message)
}
