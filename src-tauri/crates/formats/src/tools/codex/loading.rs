//! What the tool loads.

use super::Codex;
use crate::adapter::Loading;

impl Loading for Codex {}
