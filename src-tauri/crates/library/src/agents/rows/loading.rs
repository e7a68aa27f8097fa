//! Decides who offers each agent to a model, or why nobody does.

use rolecall_formats::format::Loader;

use super::Row;
use crate::sources::discovery::NotLoaded;

pub(super) fn mark(rows: &mut [Row]) {
    for row in rows {
        row.not_loaded = obstacle(row);
        if row.not_loaded.is_none() {
            row.loaded_by.push(Loader::of(row.tool));
        }
    }
}

fn obstacle(row: &Row) -> Option<NotLoaded> {
    match row {
        _ if row.collection().is_some() => Some(NotLoaded::NotInstalled),
        _ if row.source.obstacle.is_some() => row.source.obstacle,
        _ if row.is_refused() => Some(NotLoaded::Refused),
        _ if row.shadowed_by.is_some() => Some(NotLoaded::Shadowed),
        _ if !row.enabled => Some(NotLoaded::Off),
        _ if !row.is_offered => Some(NotLoaded::NotOffered),
        _ => None,
    }
}
