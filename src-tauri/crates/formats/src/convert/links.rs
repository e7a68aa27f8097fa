//! Relative links in instructions, which lead elsewhere once the file is in another folder.

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use super::{Cause, Disposition, FieldFate};
use crate::edit::{self, Edit};
use crate::prose;

/// Each link costs a look at the disk, and no real agent has this many.
const MAX_LINKS: usize = 500;

/// The links of one text that lead to a file from the folder that it was written in.
#[derive(Debug, Clone, Default)]
pub struct Links(Vec<Link>);

#[derive(Debug, Clone)]
struct Link {
    /// The path in the text, without any `#anchor`.
    span: Range<usize>,
    file: PathBuf,
}

impl Links {
    /// A link that leads nowhere from `source` is an example, or is meant from the project's root.
    pub fn find(text: &str, source: &Path, exists: &dyn Fn(&Path) -> bool) -> Self {
        let folder = source.parent().unwrap_or(source);
        let link = |span: Range<usize>| {
            let file = normalize(&folder.join(text[span.clone()].replace("%20", " ")));
            exists(&file).then_some(Link { span, file })
        };
        Self(relative_paths(text).into_iter().filter_map(link).collect())
    }

    /// `text` for a file at `destination`, and what changed. Without one, the links are only reported.
    pub fn rewrite<'a>(
        &self,
        text: &'a str,
        destination: Option<&Path>,
    ) -> (Cow<'a, str>, Option<FieldFate>) {
        let folder = destination.and_then(Path::parent).map(normalize);
        let (mut edits, mut changed, mut broken) = (Vec::new(), Vec::new(), Vec::new());
        for Link { span, file } in &self.0 {
            let written = &text[span.clone()];
            let folder = folder.as_deref();
            if folder.is_some_and(|folder| normalize(&folder.join(written)) == *file) {
                continue;
            }
            match folder.and_then(|folder| path_between(folder, file)) {
                Some(path) => {
                    edits.push(Edit::new(span.clone(), path.replace(' ', "%20")));
                    changed.push(written);
                }
                None => broken.push(written),
            }
        }
        let (cause, links) = match (&broken[..], &changed[..]) {
            ([], []) => return (text.into(), None),
            ([], _) => (Cause::LinkRewritten, changed),
            _ => (Cause::LinkBroken, broken),
        };
        let detail = format!("{}: {}", cause.summary(), links.join(", "));
        let fate = FieldFate::new("$body", Disposition::Mapped, detail);
        (
            edit::apply(text, &edits).into(),
            Some(fate.because(cause).about(links)),
        )
    }
}

/// Where the text has a relative path as the target of a link, a link definition or a `#file:` reference.
fn relative_paths(text: &str) -> Vec<Range<usize>> {
    const OPENINGS: [&str; 3] = ["](", "]: ", "#file:"];

    let mut found = Vec::new();
    let has = |opening: &&str| memchr::memmem::find(text.as_bytes(), opening.as_bytes()).is_some();
    if !OPENINGS.iter().any(has) {
        return found;
    }
    for (line, _) in prose::lines(text).filter(|(_, language)| language.is_none()) {
        for opening in OPENINGS {
            let starts = line.text.match_indices(opening).take(MAX_LINKS);
            let paths = starts.filter_map(|(at, _)| path_at(line.text, at + opening.len()));
            found.extend(paths.map(|it| line.span.start + it.start..line.span.start + it.end));
        }
        if found.len() >= MAX_LINKS {
            break;
        }
    }
    found.sort_by_key(|span| span.start);
    found
}

fn path_at(line: &str, start: usize) -> Option<Range<usize>> {
    let is_bracketed = line[start..].starts_with('<');
    let start = start + usize::from(is_bracketed);
    let rest = &line[start..];
    let ends = |c: char| "()[]<>#?`\"".contains(c) || (c.is_whitespace() && !is_bracketed);
    let path = &rest[..rest.find(ends).unwrap_or(rest.len())];
    // A `#file:` reference may end a sentence.
    let path = path.trim_end_matches(['.', ',', ';']);
    let is_relative =
        !path.is_empty() && !path.starts_with(['/', '\\', '~']) && !path.contains(':');
    is_relative.then(|| start..start + path.len())
}

/// `path` without `.` and `..`, as a Markdown reader resolves it.
fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            _ => normal.push(part),
        }
    }
    normal
}

/// The way from `folder` to `file`, with forward slashes. `None` between two drives.
fn path_between(folder: &Path, file: &Path) -> Option<String> {
    let mut steps = Vec::new();
    for ancestor in folder.ancestors() {
        if let Ok(below) = file.strip_prefix(ancestor) {
            steps.extend(below.iter().map(|part| part.to_string_lossy()));
            return Some(steps.join("/"));
        }
        steps.push("..".into());
    }
    None
}
