//! The folders and variables that the library works with, handed in by a shell or a test.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use etcetera::BaseStrategy;

use crate::{Error, ErrorCode, Result};

#[derive(Debug, Clone)]
pub struct Environment {
    pub home: PathBuf,
    /// Holds both databases.
    pub data_dir: PathBuf,
    /// Holds what can be fetched again.
    pub cache_dir: PathBuf,
    pub variables: BTreeMap<OsString, OsString>,
}

impl Environment {
    pub const DATA_DIR_VARIABLE: &str = "ROLECALL_DATA_DIR";
    /// Set for everything that a session starts, to that session's ID.
    pub const SESSION_VARIABLE: &str = "ROLECALL_SESSION";

    pub fn from_process() -> Result<Self> {
        let folders = etcetera::base_strategy::choose_native_strategy().map_err(|cause| {
            Error::new(ErrorCode::NotFound, cause.to_string()).with_hint("set HOME")
        })?;
        let mut environment = Self {
            // Projects are known by their real paths, and the home folder may be one.
            home: dunce::canonicalize(folders.home_dir())
                .unwrap_or_else(|_| folders.home_dir().to_owned()),
            data_dir: folders.data_dir().join("rolecall"),
            cache_dir: folders.cache_dir().join("rolecall"),
            variables: std::env::vars_os().collect(),
        };
        if let Some(chosen) = environment.path(Self::DATA_DIR_VARIABLE) {
            environment.data_dir = chosen;
        }
        Ok(environment)
    }

    /// A variable's value. An empty one counts as unset.
    pub fn var(&self, name: &str) -> Option<&OsStr> {
        self.raw_var(name).filter(|value| !value.is_empty())
    }

    /// A variable's value, even an empty one. Windows ignores the case of names, and spells `PATH` as `Path`.
    pub fn raw_var(&self, name: &str) -> Option<&OsStr> {
        self.find_var(name, cfg!(windows))
    }

    fn find_var(&self, name: &str, ignores_case: bool) -> Option<&OsStr> {
        let value = if ignores_case {
            let mut variables = self.variables.iter();
            variables.find_map(|(key, value)| key.eq_ignore_ascii_case(name).then_some(value))
        } else {
            self.variables.get(OsStr::new(name))
        };
        value.map(OsString::as_os_str)
    }

    /// A variable's value as an absolute path.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        std::path::absolute(self.var(name)?).ok()
    }

    /// The session that this process runs inside, whose authority bounds it.
    pub fn bound_session(&self) -> Option<String> {
        self.var(Self::SESSION_VARIABLE)
            .map(|id| id.to_string_lossy().into_owned())
    }

    /// Refuses to `action` (such as "change a setting") from inside a session.
    pub fn require_person(&self, action: &str) -> Result<()> {
        match self.bound_session() {
            None => Ok(()),
            Some(_) => Err(
                Error::new(ErrorCode::Forbidden, format!("a session cannot {action}"))
                    .with_hint("do it from your own terminal, or in the app"),
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_in_any_case_only_where_the_system_ignores_case() {
        let environment = Environment {
            home: PathBuf::new(),
            data_dir: PathBuf::new(),
            cache_dir: PathBuf::new(),
            variables: [("Path".into(), "tools".into())].into(),
        };
        assert_eq!(environment.find_var("PATH", true), Some("tools".as_ref()));
        assert_eq!(environment.find_var("PATH", false), None);
    }
}
