//! Workflow runs beside their critical path.

use crate::{Bench, Result};

pub fn run(_: &Bench) -> Result<()> {
    Err("this area has no measurements yet".into())
}
