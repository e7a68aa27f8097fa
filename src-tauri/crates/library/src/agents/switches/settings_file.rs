//! One of a tool's settings files, while rules are added to it and taken out.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::format::Tool;
use rolecall_formats::switch::Switch;
use rolecall_formats::switch::json::{self, Originals};
use rolecall_formats::{digest, source};
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

use super::SettingsChange;
use crate::store::database::Json;
use crate::store::disk::path_text;
use crate::store::write::{self, Change, Staged, Writer, layout};
use crate::{Error, ErrorCode, Project, Result};

const REPAIR_IT: &str = "the file was left as it is: repair it, then try again";

pub(super) struct SettingsFile {
    pub path: PathBuf,
    pub is_personal: bool,
    tool: Tool,
    switch: &'static dyn Switch,
    /// As it was read. `None` if there is no file.
    bytes: Option<Vec<u8>>,
    /// With the changes so far.
    pub text: Option<String>,
    pub is_changed: bool,
    traces: Traces,
    diff: String,
}

/// What a switch must know in order to leave no trace when it is turned back.
#[derive(Default, Serialize, Deserialize)]
struct Traces {
    originals: Originals,
    created_folder: bool,
}

impl SettingsFile {
    pub fn open(
        project: &Project,
        tool: Tool,
        switch: &'static dyn Switch,
        path: &Path,
    ) -> Result<Self> {
        let bytes = read_whole(path, switch)?;
        let sql = "SELECT originals FROM switched_file WHERE project_id = ? AND path = ?";
        let traces = project.store().read(|db| {
            let key = (project.id(), stored_path(project, path));
            let found = db.query_row(sql, key, |row| row.get::<_, Json<Traces>>(0));
            Ok(found.optional()?.map(|it| it.0))
        })?;
        let mut file = Self {
            path: path.to_owned(),
            is_personal: false,
            tool,
            switch,
            text: None,
            bytes: None,
            is_changed: false,
            traces: traces.unwrap_or_default(),
            diff: String::new(),
        };
        if let Some(bytes) = &bytes {
            if bytes.len() > source::MAX_FILE_BYTES {
                return Err(file.unusable(source::too_large("the file", source::MAX_FILE_BYTES)));
            }
            let decoded = source::decode(bytes);
            if let Some(problem) = decoded.problem {
                return Err(file.unusable(problem));
            }
            file.text = Some(decoded.text.into_owned());
        }
        Ok(Self { bytes, ..file })
    }

    pub fn switch_off(&mut self, names: &[&str]) -> Result<()> {
        let switch = self.switch;
        if self.text.is_none() {
            self.traces.created_folder = self.path.parent().is_some_and(|it| !it.exists());
        }
        let (text, originals) = (self.text.as_deref(), &mut self.traces.originals);
        let rules = switch.addition(names);
        let edited = json::add(text, switch.syntax(), &rules, &switch.seed(), originals);
        let edited = edited.map_err(|problem| self.unusable(*problem))?;
        self.require_obeyed(&edited)?;
        self.require_room(&edited, names.len())?;
        self.change_to(Some(edited), '+', names);
        Ok(())
    }

    /// A rule in a file that the tool ignores would switch nothing.
    fn require_obeyed(&self, text: &str) -> Result<()> {
        let settings = self.switch.syntax().parse(text).unwrap_or_default();
        let Some(cause) = self.switch.why_ignored(&self.path, &settings) else {
            return Ok(());
        };
        let message = format!(
            "nothing was switched, because {} ignores all of {}: {cause}",
            self.tool.title(),
            self.path.display(),
        );
        Err(Error::new(ErrorCode::Invalid, message).with_hint(REPAIR_IT))
    }

    /// Rules in a file that is too large to read could not be taken out again.
    fn require_room(&self, text: &str, count: usize) -> Result<()> {
        let bytes = layout::encoded_like(self.bytes.as_deref().unwrap_or_default(), text);
        if bytes.len() <= source::MAX_FILE_BYTES {
            return Ok(());
        }
        let subject = format!("with {count} more rules, {}", self.path.display());
        let problem = source::too_large(&subject, source::MAX_FILE_BYTES);
        let message = format!("nothing was switched: {}", problem.message);
        Err(Error::new(ErrorCode::Invalid, message).with_hint("switch fewer agents off"))
    }

    /// Takes out the rules against any of `names`, and returns those that had one.
    pub fn switch_on<'n>(&mut self, names: &[&'n str]) -> Result<Vec<&'n str>> {
        let (switch, Some(text)) = (self.switch, &self.text) else {
            return Ok(Vec::new());
        };
        let (rules, originals) = (switch.removal(names), &self.traces.originals);
        let edited = json::remove(text, switch.syntax(), &rules, &switch.seed(), originals);
        let edited = edited.map_err(|problem| self.unusable(*problem))?;
        let denied = switch.names_switched_off(text);
        let freed: Vec<_> = (names.iter().copied())
            .filter(|name| denied.contains(*name))
            .collect();
        if !freed.is_empty() {
            self.change_to(edited, '-', &freed);
        }
        Ok(freed)
    }

    fn change_to(&mut self, text: Option<String>, sign: char, names: &[&str]) {
        if text == self.text {
            return;
        }
        for line in format!("{:#}", self.switch.addition(names)).lines() {
            self.diff += &format!("{sign}{line}\n");
        }
        self.text = text;
        self.is_changed = true;
    }

    pub fn describe(&self) -> SettingsChange {
        SettingsChange {
            path: path_text(&self.path),
            diff: self.diff.clone(),
            is_personal: self.is_personal,
        }
    }

    pub fn stage(&self, writer: &Writer<'_>) -> Result<Staged> {
        let old = self.bytes.as_deref();
        let encode = |text| layout::encoded_like(old.unwrap_or_default(), text);
        let content = self.text.as_deref().map(encode);
        writer.stage(Change {
            name: None,
            path: &self.path,
            expected: old.map(digest::of_bytes).as_deref(),
            content: content.as_deref(),
        })
    }

    pub fn save_traces(&self, project: &Project, db: &Connection) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO switched_file VALUES (?, ?, ?)";
        let traces = serde_json::to_string(&self.traces)?;
        db.execute(
            sql,
            (project.id(), stored_path(project, &self.path), traces),
        )?;
        Ok(())
    }

    /// Removes the folder that was made for a file which is now gone.
    pub fn remove_created_folder(&self) {
        let is_unneeded = self.text.is_none() && self.traces.created_folder;
        if let Some(folder) = self.path.parent().filter(|_| is_unneeded) {
            // This fails when the folder holds anything else, which then stays.
            let _ = fs::remove_dir(folder);
        }
    }

    fn unusable(&self, problem: Diagnostic) -> Error {
        let message = format!(
            "nothing was switched, because {} cannot use {}: {} (line {})",
            self.tool.title(),
            self.path.display(),
            lowercase_first(&problem.message),
            problem.line,
        );
        // The line is not shown, since a settings file may hold keys.
        Error::new(ErrorCode::Invalid, message).with_hint(REPAIR_IT)
    }
}

/// A tool that saves in place leaves its file empty or cut off for a moment, so such a file gets time to fill.
fn read_whole(path: &Path, switch: &dyn Switch) -> Result<Option<Vec<u8>>> {
    const TRIES: u32 = 25;
    const PAUSE: Duration = Duration::from_millis(10);

    let is_whole = |bytes: &Vec<u8>| {
        let settings = switch.syntax().parse(&source::decode(bytes).text);
        settings.is_some_and(|it| it.is_object())
    };
    for _ in 1..TRIES {
        let bytes = write::read_existing(path)?;
        if bytes.as_ref().is_none_or(is_whole) {
            return Ok(bytes);
        }
        thread::sleep(PAUSE);
    }
    write::read_existing(path)
}

fn stored_path(project: &Project, path: &Path) -> String {
    path_text(path.strip_prefix(project.repository()).unwrap_or(path))
}

fn lowercase_first(text: &str) -> String {
    let mut characters = text.chars();
    let first = characters.next().into_iter().flat_map(char::to_lowercase);
    first.chain(characters).collect()
}
