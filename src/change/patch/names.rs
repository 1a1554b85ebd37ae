//! Parses the file names in patch headers, which may be quoted, prefixed and followed by timestamps.

use jiff::Timestamp;

use crate::change::git;

/// Returns the path in `a/NAME b/NAME`, or `None` for a rename, whose paths are on later lines.
pub fn parse_git_header_path(header: &str) -> Option<String> {
    // Both names have the same length, so the middle space separates them even if they contain spaces.
    let (old, new) = header.split_at_checked(header.len() / 2)?;
    let old = unquote_path(old);
    let new = unquote_path(new.strip_prefix(' ')?);
    if old == new {
        return Some(new);
    }
    let name = strip_first_component(&new)?;
    (strip_first_component(&old)? == name).then(|| name.to_owned())
}

/// Returns the paths in the fields after `---` and `+++`, with `None` on the side where the file is absent.
pub fn parse_header_paths(old: &str, new: &str) -> (Option<String>, Option<String>) {
    let parse_field = |field: &str| {
        let (name, timestamp) = field.split_once('\t').unwrap_or((field, ""));
        // `diff -N` dates a missing file at the epoch, in the local time zone.
        let is_absent =
            name == "/dev/null" || Timestamp::strptime("%F %T%.f %z", timestamp).is_ok_and(Timestamp::is_zero);
        (unquote_path(name).trim_start_matches("./").to_owned(), is_absent)
    };
    let (old, is_created) = parse_field(old);
    let (new, is_deleted) = parse_field(new);

    // In `diff -u app.py app.py.new`, the second file is an edited copy, so the first gives the path.
    let is_copy = new.strip_prefix(&old).is_some_and(|suffix| suffix.starts_with(['.', '~', '_', '-']));
    let selected_name = if new == "/dev/null" || is_copy { &old } else { &new };
    let has_git_prefix = old != new
        && [&old, &new].iter().all(|name| ["a/", "b/", "/dev/null"].iter().any(|prefix| name.starts_with(prefix)));
    let compares_directories = old != new && strip_first_component(&old) == strip_first_component(&new);
    let path = strip_first_component(selected_name)
        .filter(|_| has_git_prefix || compares_directories)
        .unwrap_or(selected_name);
    ((!is_created).then(|| path.to_owned()), (!is_deleted).then(|| path.to_owned()))
}

fn strip_first_component(name: &str) -> Option<&str> {
    name.split_once('/').map(|(_, rest)| rest)
}

/// Reverses git's C-style quoting of `name`.
pub fn unquote_path(name: &str) -> String {
    let Some(quoted) = name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else { return name.to_owned() };
    let mut bytes = quoted.bytes();
    let mut decoded = Vec::new();
    while let Some(byte) = bytes.next() {
        let escaped_byte = if byte == b'\\' { bytes.next() } else { None };
        decoded.push(match escaped_byte {
            Some(first_digit @ b'0'..=b'3') => {
                bytes.by_ref().take(2).fold(first_digit & 7, |value, digit| value * 8 + (digit & 7))
            }
            // These letters escape the control codes 7 to 13.
            Some(letter) => b"abtnvfr".iter().position(|code| *code == letter).map_or(letter, |index| 7 + index as u8),
            None => byte,
        });
    }
    git::decode_path(&decoded)
}
