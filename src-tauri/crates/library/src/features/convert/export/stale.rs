//! Copies that allow more than their agents now do.

use rolecall_formats::convert::Disposition;
use rolecall_formats::convert::copy::Difference;
use rolecall_formats::format::Tool;

use super::destination::Destination;
use super::item::{ExportStatus, Planned, Record, StaleCopy};
use super::plan::{NewCopy, Planner};
use crate::Result;
use crate::agents::rows::Row;

impl Planner<'_> {
    /// Narrowing a synced agent makes more of what its copy has always been able to do count as a gain. If
    /// that copy was accepted as wider, and the new one adds nothing to it, there is nothing new to accept.
    pub(super) fn has_standing_consent(
        &self,
        planned: &Planned<'_>,
        row: &Row,
        file: &Destination<'_>,
        copy: &NewCopy,
    ) -> bool {
        if copy.unaccepted.is_empty() || !self.coverage.is_sync_source(row) {
            return false;
        }
        let was_accepted = file.record.is_some_and(|it| !it.accepted.is_empty());
        let mut fields = planned.item.fields.iter();
        let gains_by_merge = fields
            .any(|it| it.source_field == "$merge" && it.disposition == Disposition::Incompatible);
        let difference = || difference_from_own_copy(planned.item.target, file, copy);
        was_accepted
            && !gains_by_merge
            && difference().is_some_and(|it| it.only_in_export.is_empty())
    }

    /// A copy that is held back must not leave an earlier one that allows more. That one is replaced if the
    /// new text adds nothing to it, which needs no consent, and is removed otherwise.
    pub(super) fn narrow_stale_copy(
        &self,
        planned: &mut Planned<'_>,
        file: &Destination<'_>,
        copy: NewCopy,
    ) -> Result<()> {
        let difference = difference_from_own_copy(planned.item.target, file, &copy);
        let Some(difference) = difference.filter(|it| !it.only_in_copy.is_empty()) else {
            return Ok(());
        };
        if !difference.only_in_export.is_empty() {
            return self.remove_if_wider(planned, file, &copy);
        }
        self.stage(planned, file, Some(&copy.text))?;
        planned.record = Some(Record::Keep(file.name.to_owned(), copy.record));
        report(planned, StaleCopy::Narrowed, &difference);
        Ok(())
    }

    pub(super) fn remove_if_wider(
        &self,
        planned: &mut Planned<'_>,
        file: &Destination<'_>,
        copy: &NewCopy,
    ) -> Result<()> {
        let difference = difference_from_own_copy(planned.item.target, file, copy);
        let Some(difference) = difference.filter(|it| !it.only_in_copy.is_empty()) else {
            return Ok(());
        };
        self.stage(planned, file, None)?;
        planned.record = Some(Record::Forget(file.name.to_owned()));
        report(planned, StaleCopy::Removed, &difference);
        Ok(())
    }
}

/// The status of an item whose only business was to leave no wider copy.
pub(super) fn status_of(stale_copy: Option<StaleCopy>) -> ExportStatus {
    match stale_copy {
        Some(StaleCopy::Narrowed) => ExportStatus::Written,
        Some(StaleCopy::Removed) => ExportStatus::Removed,
        None => ExportStatus::Unchanged,
    }
}

/// What the file there allows that its agent does not, apart from what was accepted.
pub(super) fn excess(target: Tool, file: &Destination<'_>, copy: &NewCopy) -> Vec<String> {
    let Some(existing) = file.existing.as_ref().filter(|_| file.record.is_some()) else {
        return Vec::new();
    };
    if file.holds(&copy.record.digest) {
        return copy.unaccepted.clone();
    }
    let difference = Difference::between(target, &existing.text, &copy.text).unwrap_or_default();
    // A file that lacks something of a new copy may lack that copy's gains too.
    if difference.only_in_copy.is_empty() && difference.only_in_export.is_empty() {
        copy.unaccepted.clone()
    } else {
        difference.only_in_copy
    }
}

/// `None` unless the file is an untouched copy of the same agent.
fn difference_from_own_copy(
    target: Tool,
    file: &Destination<'_>,
    copy: &NewCopy,
) -> Option<Difference> {
    let is_own = file.is_untouched() && file.record?.name == copy.record.name;
    let existing = file.existing.as_ref().filter(|_| is_own)?;
    Difference::between(target, &existing.text, &copy.text)
}

fn report(planned: &mut Planned<'_>, fate: StaleCopy, difference: &Difference) {
    let allowed = difference.only_in_copy.join(", ");
    let consequence = format!(". The earlier copy, which allows {allowed}, is {fate}");
    let cause = planned.item.detail.take().unwrap_or_default();
    planned.item.detail = Some(cause.then(consequence));
    planned.item.stale_copy = Some(fate);
}
