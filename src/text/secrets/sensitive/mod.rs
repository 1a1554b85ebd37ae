//! Finds text that is masked but never reported. A false positive here hides one value and blocks nothing.
//!
//! Recognition must work without a path, because tool results, logs and quotes have none.

mod arguments;
mod blocks;
mod files;
mod literals;
mod named;
mod random;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::build_cue_search;
use super::value::contains_code;
pub use files::{FileFormat, read_secret_file};

/// Reads the sensitive substrings of a text that belong to a cue.
#[derive(Clone, Copy)]
enum ValueReader {
    Named,
    Command,
    Other(fn(&str, Range<usize>) -> Vec<&str>),
}

/// Substrings of a text, unordered and possibly overlapping.
pub struct SensitiveValues<'a> {
    pub values: Vec<&'a str>,
    /// The values that a command takes as its password. The caller reports the random ones.
    pub command_passwords: Vec<&'a str>,
}

/// Each reader with its cues, separated by `|`.
const READERS: &[(&str, ValueReader)] = &[
    ("pass|pw|secret|token|key|credential|salt|pepper|auth|login|connect|pdo|mysqli", ValueReader::Named),
    ("sequelize|create_user|create_superuser|jwt.|btoa|b64encode", ValueReader::Named),
    ("\".toCharArray(", ValueReader::Other(literals::read_character_array)),
    ("sensitive", ValueReader::Other(named::read_sensitive_variable)),
    ("authorization|cookie", ValueReader::Other(arguments::read_header)),
    ("://", ValueReader::Other(arguments::read_url_credential)),
    ("identified ", ValueReader::Other(arguments::read_sql_password)),
    ("<<", ValueReader::Other(blocks::read_heredoc)),
];

static CUES: LazyLock<(AhoCorasick, Vec<ValueReader>)> = LazyLock::new(|| {
    let general = READERS.iter().flat_map(|(cues, reader)| cues.split('|').map(|cue| (cue, *reader)));
    let commands = arguments::list_command_cues().map(|cue| (cue, ValueReader::Command));
    let (cues, readers): (Vec<_>, Vec<_>) = general.chain(commands).unzip();
    (build_cue_search(cues), readers)
});

pub fn find_sensitive_values(text: &str, format: FileFormat) -> SensitiveValues<'_> {
    let (search, readers) = &*CUES;
    let mut values = Vec::new();
    let mut command_passwords = Vec::new();
    let mut last_value = 0..0;
    for cue in search.find_iter(text) {
        if !last_value.contains(&cue.start()) {
            match readers[cue.pattern().as_usize()] {
                ValueReader::Named => values.extend(named::read_named_value(text, cue.range(), format)),
                ValueReader::Command => {
                    let passwords = arguments::read_command(text, cue.range());
                    command_passwords.extend_from_slice(&passwords);
                    values.extend(passwords);
                }
                ValueReader::Other(read) => values.extend(read(text, cue.range())),
            }
            last_value = values.last().and_then(|value| text.substr_range(value)).unwrap_or_default().into();
        }
    }
    values.extend(files::read_credential_records(text));
    values.extend(blocks::read_kubernetes_secrets(text));
    values.retain(|value| !contains_code(value));
    values.extend(random::find_random_strings(text));
    SensitiveValues { values, command_passwords }
}
