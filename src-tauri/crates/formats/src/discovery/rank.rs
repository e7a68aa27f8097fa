//! The usual order in which a tool's sources win a name, lowest first.

pub const MANAGED: u16 = 10;
/// Of the working folder. Each folder further up comes one later.
pub const PROJECT: u16 = 100;
pub const USER: u16 = 1_000;
pub const BUILT_IN: u16 = 2_000;
/// Each plugin has a rank of its own from here on.
pub const PLUGIN: u16 = 3_000;
pub const LAST: u16 = u16::MAX;

/// The rank that lies `steps` after `first`.
pub fn after(first: u16, steps: usize) -> u16 {
    first.saturating_add(steps.try_into().unwrap_or(u16::MAX))
}
