//! What the tool loads.

use super::GeminiCli;
use crate::adapter::Loading;

impl Loading for GeminiCli {}
