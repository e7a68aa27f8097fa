//! The intersection of allowlists whose items may cover one another, as a server covers its tools.

use super::{Cut, Limiter};

/// What every present list allows, in the order of the first, or `None` when none restricts.
/// Each item of the definition or the options that is lost goes to `cut`.
pub(super) fn intersect<T: Clone + ToString>(
    field: &str,
    lists: &[(Limiter, Option<&[T]>)],
    covers: impl Fn(&T, &T) -> bool,
    cut: &mut Vec<Cut>,
) -> Option<Vec<T>> {
    let present = || {
        lists
            .iter()
            .filter_map(|(limiter, list)| Some((*limiter, (*list)?)))
    };
    let holds = |list: &[T], item: &T| list.iter().any(|granted| covers(granted, item));
    present().next()?;

    let mut allowed = Vec::new();
    for (asker, list) in present() {
        for item in list {
            match present().find(|(_, other)| !holds(other, item)) {
                None if !holds(&allowed, item) => allowed.push(item.clone()),
                Some((by, _)) if matches!(asker, Limiter::Definition | Limiter::Option) => {
                    let lost = Cut {
                        field: field.to_owned(),
                        value: item.to_string(),
                        by,
                    };
                    if !cut.contains(&lost) {
                        cut.push(lost);
                    }
                }
                _ => {}
            }
        }
    }
    Some(allowed)
}
