//! The secrets in a variable, a header or a text of settings.

use std::ops::Range;
use std::path::Path;

use rolecall_formats::secret::{
    SHORTEST_MIXED_SECRET, SHORTEST_SECRET, is_distinctive, is_reference, is_secret_name,
    url_logins, without_scheme,
};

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
