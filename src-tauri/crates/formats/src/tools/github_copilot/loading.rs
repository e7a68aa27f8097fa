//! What the tool loads.

use super::GithubCopilot;
use crate::adapter::Loading;

impl Loading for GithubCopilot {}
