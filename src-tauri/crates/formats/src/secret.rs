//! Which names and values look like secrets.

use std::ops::Range;

/// A name is a secret's when one of its words ends like this, as in `PGPASSWORD` and `SECRET_KEY_BASE`.
const SECRET_ENDINGS: &[&str] = &[
    "AUTHORIZATION",
    "COOKIE",
    "CREDENTIAL",
    "CREDENTIALS",
    "KEY",
    "KEYS",
    "PASSPHRASE",
    "PASSWD",
    "PASSWORD",
    "SECRET",
    "SECRETS",
    "TOKEN",
];
/// These count only as whole words, since ordinary words end like them.
const SECRET_WORDS: &[&str] = &[
    "AUTH", "BEARER", "DSN", "HEADERS", "JWT", "PASS", "PAT", "PW", "PWD", "SALT", "WEBHOOK",
];
/// A name that ends in one of these says something about a secret, as `TOKEN_FILE` does.
const DESCRIBING_WORDS: &[&str] = &[
    "COMMAND", "DIR", "DOMAIN", "ENDPOINT", "FILE", "HELPER", "HOST", "METHOD", "MODE", "NAME",
    "PATH", "PROVIDER", "SOCK", "TYPE", "URI", "URL", "USER", "USERNAME", "VAR",
];

/// A shorter value, such as the password `postgres`, may also be a word that has to stay readable.
pub const SHORTEST_SECRET: usize = 12;
/// The same for a value that mixes letters with digits or signs, and so is no word.
pub const SHORTEST_MIXED_SECRET: usize = 8;
/// Bounds the search for the `@` that ends a URL's `user:password`.
pub const LONGEST_LOGIN: usize = 512;

/// The passwords in the URLs of any text. Only characters that a URL leaves unescaped count, so that neither a
/// template nor a piece of a shell command is ever hidden.
pub fn url_passwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_literal = |c: char| c.is_ascii_alphanumeric() || "-._~%+=!*^".contains(c);
    url_logins(text)
        .filter_map(|(_, password)| password)
        .filter(move |range| !range.is_empty() && text[range.clone()].chars().all(is_literal))
}

/// Whether `c` cannot be part of a URL's `user:password@host`.
pub fn ends_authority(c: char) -> bool {
    c.is_whitespace() || matches!(c, '/' | '"')
}

/// The user and the password of each URL that has a login.
pub fn url_logins(text: &str) -> impl Iterator<Item = (Range<usize>, Option<Range<usize>>)> {
    memchr::memmem::find_iter(text.as_bytes(), "://").filter_map(|at| {
        let start = at + "://".len();
        let rest = &text[start..text.floor_char_boundary(start + LONGEST_LOGIN)];
        let login = rest.split(ends_authority).next()?.rsplit_once('@')?.0;
        let end = start + login.len();
        Some(match login.find(':') {
            Some(colon) => (start..start + colon, Some(start + colon + 1..end)),
            None => (start..end, None),
        })
    })
}

pub fn is_secret_name(name: &str) -> bool {
    let words = name_words(name);
    let has = |wanted: &str| words.iter().any(|word| word == wanted);
    let is_secret = |word: &String| {
        let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
        SECRET_WORDS.contains(&word) || SECRET_ENDINGS.iter().any(|end| word.ends_with(end))
    };
    let describes = words
        .last()
        .is_some_and(|last| DESCRIBING_WORDS.contains(&last.as_str()));
    // Git's `GIT_CONFIG_KEY_0` holds the name of a setting. A webhook's URL is its own key.
    if name.starts_with("GIT_CONFIG_KEY_") || (describes && !has("WEBHOOK")) {
        return false;
    }
    words.iter().any(is_secret)
}

/// The words of `API_KEY`, `x-api-key` or `apiKey`, in capitals.
fn name_words(name: &str) -> Vec<String> {
    let (mut spaced, mut follows_lowercase) = (String::new(), false);
    for c in name.chars() {
        if c.is_uppercase() && follows_lowercase {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
        follows_lowercase = c.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_uppercase).collect()
}

pub fn without_scheme(value: &str) -> &str {
    ["Bearer ", "bearer ", "Basic ", "Token ", "token "]
        .iter()
        .find_map(|scheme| value.strip_prefix(scheme))
        .unwrap_or(value)
}

pub fn is_distinctive(value: &str) -> bool {
    let is_mixed = value.contains(char::is_alphabetic)
        && value.contains(|c: char| !c.is_alphabetic() && !"-_ ".contains(c));
    value.len()
        >= if is_mixed {
            SHORTEST_MIXED_SECRET
        } else {
            SHORTEST_SECRET
        }
}

/// Whether `value` only says where the secret is kept, as `${TOKEN}` and `{env:TOKEN}` do.
pub fn is_reference(value: &str) -> bool {
    let is_variable = |name: &str| {
        !name.starts_with(|c: char| c.is_ascii_digit())
            && name
                .chars()
                .all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
    };
    ["${", "{env:", "{file:"]
        .iter()
        .any(|start| value.starts_with(start))
        || value.strip_prefix('$').is_some_and(is_variable)
}
