//! What the tool loads.

use super::Pi;
use crate::adapter::Loading;

impl Loading for Pi {}
