//! What every write of a native definition goes through: its validation, its name and its place.

use std::path::{Path, PathBuf};

use rolecall_formats::convert::export::target_name;
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::discovery::{Source, format_of_content, native_format};
use rolecall_formats::format::{Format, Scope, Tool};
use rolecall_formats::keyword::Keyword;
use rolecall_formats::message::Message;
use rolecall_formats::native::{self, Reading};
use rolecall_formats::{digest, name, source};

use super::{Authoring, WriteOperation, Written};
use crate::agents::rows::{Agents, Row};
use crate::features::validate::{Checker, Input};
use crate::sources::kinds::KindRegistry;
use crate::store::disk::path_text;
use crate::store::write::{self, Change, Writer};
use crate::{Error, ErrorCode, Result};

impl Authoring<'_> {
    /// Reads `input` as `scope` would, and refuses it for any error. What remains are warnings.
    pub(crate) fn validate_for_scope(&self, input: &Input, scope: Scope) -> Result<Reading> {
        self.scope_folder(scope)?;
        let mut reading = native::read_bytes(native_format(scope), "", &input.bytes);
        reading.diagnostics =
            Checker::load(self.project)?.check(&reading, &source::decode(&input.bytes).text);
        match reading.diagnostics.iter().any(Diagnostic::is_error) {
            true => Err(Error {
                hint: fitting_scopes(input, scope),
                ..refusal(&input.label, reading.diagnostics)
            }),
            false => Ok(reading),
        }
    }

    /// Writes what [`validate_for_scope`](Self::validate_for_scope) accepted.
    pub(crate) fn save(
        &self,
        writer: &Writer<'_>,
        reading: Reading,
        scope: Scope,
        path: &Path,
        expected: Option<&str>,
        content: &[u8],
    ) -> Result<Written> {
        let change = Change {
            name: Some(&reading.name),
            path,
            expected,
            content: Some(content),
        };
        KindRegistry::new(self.project).register(&reading.definition, || writer.apply(change))?;
        let destination_path = path_text(path);
        Ok(Written {
            operation: WriteOperation::Write,
            name: reading.name,
            scope,
            content_digest: Some(digest::of_bytes(content)),
            warnings: reading
                .diagnostics
                .into_iter()
                .map(|it| it.in_file(&destination_path))
                .collect(),
            destination_path,
        })
    }

    /// Fails if a file in `scope` other than `own` holds `name`, since both would then be invalid.
    pub(crate) fn require_free(&self, name: &str, scope: Scope, own: Option<&Path>) -> Result<()> {
        let holders = self.holders(name, scope)?;
        match holders.first() {
            Some(other) if !holders.iter().any(|holder| Some(&**holder) == own) => {
                let message = format!("`{name}` already exists, in {}", other.display());
                Err(Error::new(ErrorCode::Conflict, message)
                    .with_hint("choose another name, or change that file"))
            }
            _ => Ok(()),
        }
    }

    /// The one file in `scope` that holds `name`. Among several, a digest can choose.
    pub(super) fn holder(
        &self,
        name: &str,
        scope: Scope,
        expected_digest: Option<&str>,
    ) -> Result<Option<PathBuf>> {
        let mut holders = self.holders(name, scope)?;
        if holders.len() < 2 {
            return Ok(holders.pop());
        }
        let is_expected = |path: &&PathBuf| {
            let bytes = write::read_existing(path).ok().flatten();
            bytes.is_some_and(|bytes| Some(&*digest::of_bytes(bytes)) == expected_digest)
        };
        holders
            .iter()
            .find(is_expected)
            .cloned()
            .map(Some)
            .ok_or_else(|| {
                let files = holders
                    .iter()
                    .map(|path| path_text(path))
                    .collect::<Vec<_>>()
                    .join(", ");
                Error::new(
                    ErrorCode::Conflict,
                    format!("several files hold the name `{name}`: {files}"),
                )
                .with_hint("choose one by giving its SHA-256 as `--expected-digest`")
            })
    }

    fn holders(&self, name: &str, scope: Scope) -> Result<Vec<PathBuf>> {
        let folder = self.scope_folder(scope)?;
        let rows = Agents::new(self.project).rows()?;
        let named = rows
            .iter()
            .filter(|row| row.name == name && row.claims_name && row.tool.is_none());
        Ok(named
            .map(|row| PathBuf::from(&row.source_path))
            .filter(|path| path.starts_with(&folder))
            .collect())
    }

    pub(super) fn usual_path(&self, name: &str, scope: Scope) -> Result<PathBuf> {
        // An Amplify name may be any text, but its folder's must be safe.
        let stem = check_name(name)
            .map(|()| name.to_owned())
            .or_else(|error| name::derive(name).ok_or(error))?;
        let folder = self.scope_folder(scope)?;
        Ok(if native_format(scope) == Format::Amplify {
            folder.join(stem).join("AGENT.md")
        } else {
            folder.join(format!("{stem}.md"))
        })
    }

    pub(super) fn scope_folder(&self, scope: Scope) -> Result<PathBuf> {
        match Source::native(scope, self.project) {
            Some(source) if !source.is_writable => {
                Err(
                    Error::new(ErrorCode::Usage, "built-in agents cannot be changed").with_hint(
                        "to use your own version instead, copy it: `rolecall agents duplicate NAME NAME --scope amplify-project`",
                    ),
                )
            }
            Some(source) => Ok(source.root),
            None => Err(Error::new(
                ErrorCode::Blocked,
                format!("AMPLIFY_AGENTS_DIR has replaced the scope `{scope}`"),
            )
            .with_hint("use the scope `amplify-user`")),
        }
    }
}

/// The error of a write that validation stopped.
pub(crate) fn refusal(label: &str, diagnostics: Vec<Diagnostic>) -> Error {
    let cause = diagnostics
        .iter()
        .find(|found| found.is_error())
        .map_or("", |first| &first.message);
    Error::new(
        ErrorCode::Invalid,
        format!("the agent is invalid, so nothing was written: {cause}"),
    )
    .with_diagnostics(
        diagnostics
            .into_iter()
            .map(|found| found.in_file(label))
            .collect(),
    )
}

/// Where `input` belongs, when it is a sound file of the format that `scope` does not hold.
fn fitting_scopes(input: &Input, scope: Scope) -> Option<Message> {
    let own = native::read_bytes(format_of_content(&input.bytes), "", &input.bytes);
    own.definition
        .and(require_format(own.format, scope, &own.name).err()?.hint)
}

pub(super) fn row_at<'a>(rows: &'a [Row], source_path: &str) -> Result<&'a Row> {
    let row = rows.iter().find(|row| row.source_path == source_path);
    row.ok_or_else(|| {
        Error::new(
            ErrorCode::NotFound,
            format!("{source_path} is no longer there"),
        )
    })
}

pub(super) fn formats_of(scope: Scope) -> &'static [Format] {
    if native_format(scope) == Format::Amplify {
        &[Format::Amplify]
    } else {
        &[Format::Openwaggle, Format::Pi]
    }
}

pub(super) fn check_name(name: &str) -> Result<()> {
    name::check(name).map_err(|rule| {
        Error::new(
            ErrorCode::Invalid,
            format!("`{name}` is not a valid name: {rule}"),
        )
        .with_hint(format!(
            "try `{}`",
            name::derive(name).as_deref().unwrap_or("my-agent")
        ))
    })
}

/// [`check_name`], and that `tool` takes the name as it is.
pub(super) fn check_name_in(tool: Option<Tool>, name: &str) -> Result<()> {
    check_name(name)?;
    let Some(tool) = tool.filter(|&tool| target_name(name, tool).as_deref() != Some(name)) else {
        return Ok(());
    };
    let message = format!("{} does not take the name `{name}`", tool.title());
    Err(Error::new(ErrorCode::Invalid, message).with_hint("use lower-case words between hyphens"))
}

pub(super) fn require_format(format: Format, scope: Scope, name: &str) -> Result<()> {
    if formats_of(scope).contains(&format) {
        return Ok(());
    }
    let fitting = Scope::ALL
        .iter()
        .filter(|&&it| it != Scope::BuiltIn && formats_of(it).contains(&format));
    let fitting: Vec<String> = fitting.map(|scope| format!("`{scope}`")).collect();
    Err(Error::new(
        ErrorCode::Invalid,
        format!("`{name}` keeps its {format} format, which the scope `{scope}` does not hold"),
    )
    .with_hint(format!("use the scope {}", fitting.join(" or "))))
}
