//! What the tool loads.

use super::QwenCode;
use crate::adapter::Loading;

impl Loading for QwenCode {}
