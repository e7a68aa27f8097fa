//! What the tool loads.

use super::Layered;
use crate::adapter::Loading;

impl Loading for Layered {}
