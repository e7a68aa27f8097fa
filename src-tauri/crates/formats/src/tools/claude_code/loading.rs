//! What the tool loads.

use super::ClaudeCode;
use crate::adapter::Loading;

impl Loading for ClaudeCode {}
