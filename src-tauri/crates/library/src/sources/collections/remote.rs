//! Where a collection is fetched from. A person or a cloned lock file supplies the text, so it is checked here once.

use std::fmt;
use std::path::Path;

use crate::store::disk::path_text;
use crate::{Error, ErrorCode, Result};

/// The transports that git has built in. Any other name would start a helper program.
pub(super) const SCHEMES: [&str; 5] = ["https", "http", "ssh", "git", "file"];

/// A URL or an absolute path that is safe to hand to git. It prints without its credentials.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Remote {
    url: String,
    /// As it was typed, when that held credentials.
    private_url: Option<String>,
}

impl Remote {
    /// Reads what a person typed: a URL, a local folder, or `OWNER/REPO` for GitHub.
    pub fn from_typed(typed: &str) -> Result<Self> {
        let typed = typed.trim();
        require_plain(typed)?;
        if typed.contains("://") {
            return Self::from_stored(typed);
        }
        if let Ok(folder) = dunce::canonicalize(typed) {
            return Self::from_stored(&path_text(&folder));
        }
        if is_github_shorthand(typed) {
            return Self::from_stored(&format!("https://github.com/{typed}"));
        }
        if typed
            .strip_prefix("github.com/")
            .is_some_and(is_github_shorthand)
        {
            return Self::from_stored(&format!("https://{typed}"));
        }
        if is_scp_style(typed) {
            return Self::from_stored(typed);
        }
        let message = format!("there is no folder {}", hide_credentials(typed));
        Err(Error::new(ErrorCode::NotFound, message).with_hint(USAGE))
    }

    /// Reads a URL or an absolute path, as a lock file or the database has it.
    pub fn from_stored(text: &str) -> Result<Self> {
        require_plain(text)?;
        if let Some((scheme, rest)) = text.split_once("://") {
            return Self::of_url(scheme, rest);
        }
        // Opening a network share would send the user's login to its host.
        let is_share = text.starts_with("\\\\") || text.starts_with("//");
        let is_folder = Path::new(text).is_absolute() && !is_share;
        if !is_folder && !is_scp_style(text) {
            return Err(refusal(text, "it is neither a URL nor an absolute path"));
        }
        Ok(Self {
            url: text.to_owned(),
            private_url: None,
        })
    }

    fn of_url(scheme: &str, rest: &str) -> Result<Self> {
        let whole = format!("{scheme}://{rest}");
        if !SCHEMES.contains(&scheme) {
            return Err(refusal(&whole, NEEDS_HELPER));
        }
        let (login, place) = split_login(rest);
        if rest.starts_with('-') || place.starts_with('-') {
            return Err(refusal(&whole, LOOKS_LIKE_OPTION));
        }
        // Some hosts take a token as a query.
        let place = match scheme {
            "https" | "http" => place.split(['?', '#']).next().unwrap_or(place),
            _ => place,
        };
        // Over SSH the user is part of the address. Over HTTP it is often the token itself.
        let user = login.and_then(|login| login.split(':').next());
        let url = match user.filter(|_| scheme == "ssh") {
            Some(user) => format!("{scheme}://{user}@{place}"),
            None => format!("{scheme}://{place}"),
        };
        Ok(Self {
            private_url: (url != whole).then_some(whole),
            url: url.trim_end_matches('/').to_owned(),
        })
    }

    /// Without credentials.
    pub fn as_str(&self) -> &str {
        &self.url
    }

    /// With the credentials that were typed, for git alone.
    pub(super) fn for_git(&self) -> &str {
        self.private_url.as_deref().unwrap_or(&self.url)
    }

    pub(super) fn has_credentials(&self) -> bool {
        self.private_url.is_some()
    }

    /// `text` without any part of the credentials, which git or the server may have repeated.
    pub(super) fn redact(&self, text: &str) -> String {
        /// A shorter piece, such as the user `me`, would match inside ordinary words.
        const SHORTEST_SECRET: usize = 4;

        let mut text = text
            .split(' ')
            .map(hide_credentials)
            .collect::<Vec<_>>()
            .join(" ");
        let private = self.private_url.as_deref().unwrap_or_default();
        for piece in private.split([':', '/', '@', '?', '&', '=', '#']) {
            if piece.len() >= SHORTEST_SECRET && !self.url.contains(piece) {
                text = text.replace(piece, "***");
            }
        }
        text
    }

    /// Names for a collection from here, the best first: the repository's, then with its owner's before it.
    pub(super) fn suggested_names(&self) -> Vec<String> {
        let path = self.url.trim_end_matches(".git");
        let mut parts = path
            .rsplit(['/', '\\', ':'])
            .filter(|part| !part.is_empty());
        let (repository, owner) = (parts.next().unwrap_or_default(), parts.next());
        let with_owner = owner.map(|owner| format!("{owner}-{repository}"));
        let names = [Some(repository.to_owned()), with_owner]
            .into_iter()
            .flatten();
        names
            .filter_map(|name| rolecall_formats::name::derive(&name))
            .collect()
    }
}

impl fmt::Display for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.url)
    }
}

/// Refuses a branch, tag or commit that git could take for an option or a refspec.
pub(crate) fn require_plain_ref(name: &str) -> Result<()> {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "._-/+@".contains(letter);
    if name.starts_with(char::is_alphanumeric)
        && name.chars().all(is_allowed)
        && !name.contains("..")
    {
        return Ok(());
    }
    let message = format!(
        "`{}` is not the name of a branch, tag or commit",
        name.escape_debug()
    );
    Err(Error::new(ErrorCode::Invalid, message))
}

pub(crate) fn is_commit_id(text: &str) -> bool {
    text.len() == 40
        && text
            .bytes()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

const USAGE: &str =
    "give an https or ssh URL, OWNER/REPO for GitHub, or the folder of a git repository";
const NEEDS_HELPER: &str = "git would run a helper program for it";
const LOOKS_LIKE_OPTION: &str = "it could be taken for an option";

fn require_plain(text: &str) -> Result<()> {
    let names_helper = text
        .split_once("::")
        .is_some_and(|(before, _)| !before.contains(['/', '[']));
    if text.is_empty() || text.contains(char::is_control) {
        Err(refusal(text, "it is empty or holds a control character"))
    } else if text.starts_with('-') {
        Err(refusal(text, LOOKS_LIKE_OPTION))
    } else if names_helper {
        Err(refusal(text, NEEDS_HELPER))
    } else {
        Ok(())
    }
}

fn refusal(text: &str, why: &str) -> Error {
    let shown = hide_credentials(text).replace(char::is_control, " ");
    Error::new(
        ErrorCode::Invalid,
        format!("will not fetch `{shown}`: {why}"),
    )
    .with_hint(USAGE)
}

/// What follows `://`, as the part before `@` and the host with its path. A password may hold a bare `/` or `@`.
fn split_login(rest: &str) -> (Option<&str>, &str) {
    let authority = rest.split('/').next().unwrap_or(rest);
    let is_port = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_host = authority.starts_with('[')
        || authority
            .split_once(':')
            .is_none_or(|(_, port)| is_port(port));
    let searched = if authority.contains('@') || is_host {
        authority
    } else {
        rest
    };
    match searched.rfind('@') {
        Some(at) => (Some(&rest[..at]), &rest[at + 1..]),
        None => (None, rest),
    }
}

fn hide_credentials(text: &str) -> String {
    match text.split_once("://") {
        Some((scheme, rest)) => format!("{scheme}://{}", split_login(rest).1),
        None => split_login(text).1.to_owned(),
    }
}

fn is_github_shorthand(text: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|letter: char| letter.is_ascii_alphanumeric() || letter == '_')
            && name
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || "._-".contains(letter))
    };
    text.split_once('/').is_some_and(|(owner, repository)| {
        is_name(owner) && !owner.contains('.') && is_name(repository)
    })
}

/// Such as `git@host:owner/repository`.
fn is_scp_style(text: &str) -> bool {
    let Some((address, path)) = text.split_once(':') else {
        return false;
    };
    let host = address.rsplit('@').next().unwrap_or(address);
    // One letter is a Windows drive, and a later `@` means that the colon began a password.
    host.len() > 1
        && !address.contains(['/', '\\', ' '])
        && !host.starts_with('-')
        && !path.starts_with('-')
        && !path.contains('@')
}
