//! Ranked search over a project's rows.
