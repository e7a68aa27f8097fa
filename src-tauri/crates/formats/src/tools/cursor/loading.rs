//! What the tool loads.

use super::Cursor;
use crate::adapter::Loading;

impl Loading for Cursor {}
