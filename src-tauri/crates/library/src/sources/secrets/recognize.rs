//! Which names and values look like secrets.

use std::ops::Range;
use std::path::Path;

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
const SHORTEST_SECRET: usize = 12;
/// The same for a value that mixes letters with digits or signs, and so is no word.
pub(super) const SHORTEST_MIXED_SECRET: usize = 8;
/// Bounds the search for the `@` that ends a URL's `user:password`.
pub(super) const LONGEST_LOGIN: usize = 512;

/// The texts to hide for a variable, a header or a setting.
pub(super) fn secrets_in(name: &str, value: &str) -> Vec<String> {
    let mut parts: Vec<&str> = secret_settings(value)
        .map(|(_, range)| &value[range])
        .collect();
    if is_secret_name(name) && !is_path(value) {
        parts.push(without_scheme(value.trim()));
        // A tool may number or indent the lines of a key, and a variable may hold a list of keys.
        let pieces = value.split(['\n', ',']).map(str::trim);
        parts.extend(pieces.filter(|piece| !piece.contains(' ')));
    }
    let mut secrets: Vec<_> = parts.into_iter().map(str::to_owned).collect();
    for (user, password) in url_logins(value) {
        // A login with no password is a token, if it is long enough to be no user's name.
        let token = Some(user).filter(|user| user.len() >= 2 * SHORTEST_SECRET);
        if let Some(secret) = password.or(token) {
            secrets.push(percent_decoded(&value[secret.clone()]));
            secrets.push(value[secret].to_owned());
        }
    }
    secrets.retain(|secret| is_distinctive(secret) && !is_reference(secret));
    let escaped: Vec<_> = secrets.iter().map(|secret| json_escaped(secret)).collect();
    [secrets, escaped].concat()
}

/// The name and the place of each secret that `text` sets, as JSON, YAML, TOML, a shell, a URL's query or a
/// command line would write it.
pub(super) fn secret_settings(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    let mut searched = 0;
    words(text).filter_map(move |word| {
        let name = &text[word.clone()];
        if word.start < searched || !is_secret_name(name) {
            return None;
        }
        let range = value_at(text, value_start(text, &word)?);
        searched = range.end;
        let value = &text[range.clone()];
        let is_plain = matches!(value, "" | "true" | "false" | "null")
            || (value.len() < SHORTEST_MIXED_SECRET && value.parse::<f64>().is_ok());
        (!is_plain && !is_reference(value) && !is_path(value))
            .then(|| (name.trim_start_matches('-'), range))
    })
}

/// The passwords in the URLs of any text. Only characters that a URL leaves unescaped count, so that neither a
/// template nor a piece of a shell command is ever hidden.
pub(super) fn url_passwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_literal = |c: char| c.is_ascii_alphanumeric() || "-._~%+=!*^".contains(c);
    url_logins(text)
        .filter_map(|(_, password)| password)
        .filter(move |range| !range.is_empty() && text[range.clone()].chars().all(is_literal))
}

/// Whether `c` cannot be part of a URL's `user:password@host`.
pub(super) fn ends_authority(c: char) -> bool {
    c.is_whitespace() || matches!(c, '/' | '"')
}

/// The user and the password of each URL that has a login.
fn url_logins(text: &str) -> impl Iterator<Item = (Range<usize>, Option<Range<usize>>)> {
    text.match_indices("://").filter_map(|(at, separator)| {
        let start = at + separator.len();
        let rest = &text[start..text.floor_char_boundary(start + LONGEST_LOGIN)];
        let login = rest.split(ends_authority).next()?.rsplit_once('@')?.0;
        let end = start + login.len();
        Some(match login.find(':') {
            Some(colon) => (start..start + colon, Some(start + colon + 1..end)),
            None => (start..end, None),
        })
    })
}

fn is_secret_name(name: &str) -> bool {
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

/// The runs of characters that a name can be made of.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let mut end = 0;
    text.as_bytes()
        .chunk_by(move |a, b| is_in_name(a) == is_in_name(b))
        .filter_map(move |run| {
            end += run.len();
            is_in_name(&run[0]).then(|| end - run.len()..end)
        })
}

/// Where the value begins, if the word at `name` is given one.
fn value_start(text: &str, name: &Range<usize>) -> Option<usize> {
    let after = &text[name.end..];
    let unquoted = after.strip_prefix(['"', '\'']).unwrap_or(after);
    let separated = unquoted.trim_start_matches(' ');
    let value = if let Some(value) = separated.strip_prefix('=') {
        value.trim_start_matches(' ')
    } else if let Some(value) = separated.strip_prefix(':') {
        // In a sentence, a colon after "key" sets nothing.
        let before = text[..name.start].trim_end_matches(' ');
        if before.ends_with(char::is_alphanumeric) {
            return None;
        }
        value.trim_start_matches(' ')
    } else if text[name.clone()].starts_with("--") {
        // The next item of a list, in JSON or YAML, or the next word of a command.
        let next = unquoted.trim_start_matches([',', ' ', '\t', '\n']);
        Some(next.trim_start_matches("- ")).filter(|next| !next.starts_with('-'))?
    } else {
        return None;
    };
    Some(text.len() - value.len())
}

/// The value that begins at `start`, without its quotes or a leading `Bearer`.
fn value_at(text: &str, start: usize) -> Range<usize> {
    let written = &text[start..];
    let quote = ["\"\"\"", "'''", "\"", "'"]
        .into_iter()
        .find(|quote| written.starts_with(quote));
    let value = without_scheme(&written[quote.map_or(0, str::len)..]);
    let mut is_escaped = false;
    let ends_value = |c: char| match quote {
        Some(quote) => {
            let ends = c == '\n' || (quote.starts_with(c) && !is_escaped);
            is_escaped = c == '\\' && !is_escaped;
            ends
        }
        None => c.is_whitespace() || "\"',;&{}[]".contains(c),
    };
    let start = text.len() - value.len();
    start..start + value.find(ends_value).unwrap_or(value.len())
}

fn without_scheme(value: &str) -> &str {
    ["Bearer ", "bearer ", "Basic ", "Token ", "token "]
        .iter()
        .find_map(|scheme| value.strip_prefix(scheme))
        .unwrap_or(value)
}

fn is_distinctive(value: &str) -> bool {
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
fn is_reference(value: &str) -> bool {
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

/// The path of a key's file is no secret, and a person has to see it. A key in Base64 can begin with a slash
/// too, but does not go on to name a folder that exists.
fn is_path(value: &str) -> bool {
    let path = Path::new(value);
    let is_real_folder = |folder: &Path| folder.parent().is_some() && folder.is_dir();
    ["~/", "./", "../"]
        .iter()
        .any(|start| value.starts_with(start))
        || (path.is_absolute() && path.ancestors().any(is_real_folder))
}

fn percent_decoded(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece
            .get(..2)
            .and_then(|digits| u8::from_str_radix(digits, 16).ok())
        {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece[2..].bytes())),
            None => bytes.extend(format!("%{piece}").bytes()),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn json_escaped(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}
